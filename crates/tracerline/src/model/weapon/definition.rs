//! A weapon as a designer describes it.

use std::collections::BTreeMap;

use crate::model::weapon::abilities::{Affects, Burst, Homing, OnCover, OnTarget, Proximity, Thrust};

/// What a weapon fires. The fields are the keys of a weapons file, in metres, seconds and degrees.
///
/// ```
/// use tracerline::{Speed, Weapon, Weapons};
///
/// let mut shotgun = Weapon::new("shotgun", Speed::Finite(400.0), 9.0);
/// shotgun.pellets = 8;
/// shotgun.spread = 3.0;
/// shotgun.zones.insert("head".into(), 1.5);
/// let id = Weapons::new().add(shotgun)?;
/// # Ok::<(), tracerline::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weapon {
    /// The name that [`Weapons::id`](crate::Weapons::id) finds it by.
    pub name: String,
    /// The speed at the muzzle; of a charged weapon, the greatest.
    pub speed: Speed,
    /// For each pellet.
    pub damage: f64,
    /// Shots a minute. Default 600.
    pub rate: f64,
    /// The flight ends after this much path. Default 1000.
    pub range: f64,
    /// The flight ends after this long. Default 10.
    pub lifetime: f64,
    /// The fraction of gravity that pulls on it. Default 0.
    pub gravity_scale: f64,
    /// Widens the bullet against targets, never against cover. Default 0.
    pub radius: f64,
    /// Bullets in one shot. Default 1.
    pub pellets: u32,
    /// The half angle of the cone that pellets leave in. Default 0.
    pub spread: f64,
    /// How far a shot's time may lie behind its arrival at the server. Default 0.5.
    pub max_rewind: f64,
    /// Others see it this fraction of the way from their view time to their body time. Default 0.
    pub lead: f64,
    /// Damage multipliers by zone; 1 for a zone not named.
    pub zones: BTreeMap<String, f64>,
    /// Impact cues by material, with `"default"` for the rest.
    pub impacts: BTreeMap<String, String>,
    /// By style, the cues that replace those of `impacts`.
    pub styles: BTreeMap<String, BTreeMap<String, String>>,
    /// Path length and damage multiplier, by rising length: linear between, flat outside.
    pub falloff: Vec<[f64; 2]>,
    /// Air resistance.
    pub drag: Option<Drag>,
    /// Spread that grows under fire.
    pub heat: Option<Heat>,
    /// Metres of a material of resistance 1 that it passes through. Default 0.
    pub penetration: f64,
    /// The materials that it can pass through. Any other stops it.
    pub materials: BTreeMap<String, Resistance>,
    /// Targets passed through, with no loss. Default 0.
    pub pierce: u32,
    /// Bouncing off cover.
    pub ricochet: Option<Ricochet>,
    /// Damage around the place where the flight ends.
    pub splash: Option<Splash>,
    /// Makes it a charged weapon: each shot chooses a speed from this up to `speed`.
    pub min_speed: Option<f64>,
    /// The fraction of the shooter's velocity that is added at launch. Default 0.
    pub inherit_velocity: f64,
    /// A motor.
    pub thrust: Option<Thrust>,
    /// Steering towards the shot's lock.
    pub homing: Option<Homing>,
    /// Its shooter may ask for it to burst. Default false.
    pub remote: bool,
    /// The targets that it acts on. Default enemies.
    pub affects: Affects,
    /// What it does at a target. By default it stops.
    pub on_target: OnTarget,
    /// What it does at cover that stops it. By default it ends.
    pub on_cover: OnCover,
    /// A fuse that a target sets off by coming near.
    pub proximity: Option<Proximity>,
    /// The name of a weapon that is fired where a flight ends.
    pub children: Option<String>,
    /// One pellet each, in degrees right and up. Adding the weapon sets `pellets` to their number.
    pub pattern: Vec<[f64; 2]>,
    /// Fire in bursts.
    pub burst: Option<Burst>,
    /// After a shot, every weapon of this group waits for its interval.
    pub rate_group: Option<String>,
    /// Metres a second by which `radius` grows. Default 0.
    pub radius_growth: f64,
    /// Zones that win over the one first touched, if the path goes on to meet them in that target. The first wins most.
    pub priority: Vec<String>,
    /// It can hit its owner after its first bounce. Default false.
    pub hits_shooter: bool,
    /// The materials that it never bounces off.
    pub no_ricochet: Vec<String>,
}

impl Weapon {
    /// A weapon with every other field at its default.
    pub fn new(name: impl Into<String>, speed: Speed, damage: f64) -> Self {
        Self {
            name: name.into(),
            speed,
            damage,
            rate: 600.0,
            range: 1000.0,
            lifetime: 10.0,
            gravity_scale: 0.0,
            radius: 0.0,
            pellets: 1,
            spread: 0.0,
            max_rewind: 0.5,
            lead: 0.0,
            zones: BTreeMap::new(),
            impacts: BTreeMap::new(),
            styles: BTreeMap::new(),
            falloff: Vec::new(),
            drag: None,
            heat: None,
            penetration: 0.0,
            materials: BTreeMap::new(),
            pierce: 0,
            ricochet: None,
            splash: None,
            min_speed: None,
            inherit_velocity: 0.0,
            thrust: None,
            homing: None,
            remote: false,
            affects: Affects::Enemies,
            on_target: OnTarget::Stop,
            on_cover: OnCover::Stop,
            proximity: None,
            children: None,
            pattern: Vec::new(),
            burst: None,
            rate_group: None,
            radius_growth: 0.0,
            priority: Vec::new(),
            hits_shooter: false,
            no_ricochet: Vec::new(),
        }
    }

    /// Seconds between two shots of a held trigger.
    pub fn interval(&self) -> f64 {
        60.0 / self.rate
    }

    /// A pellet's radius at an age.
    pub fn radius_at(&self, age: f64) -> f64 {
        self.radius + self.radius_growth * age
    }

    /// One pellet's damage after `path` metres, before zones, cover and ricochets.
    pub fn damage_at(&self, path: f64) -> f64 {
        let next = self.falloff.partition_point(|&[from_path, _]| from_path <= path);
        let multiplier = match (self.falloff[..next].last(), self.falloff.get(next)) {
            (Some(&[near_path, near]), Some(&[far_path, far])) => {
                near + (far - near) * (path - near_path) / (far_path - near_path)
            }
            (Some(&[_, only]), None) | (None, Some(&[_, only])) => only,
            (None, None) => 1.0,
        };
        self.damage * multiplier
    }
}

/// How fast a bullet leaves the gun.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    /// The whole flight takes no time.
    Instant,
    /// Metres a second.
    Finite(f64),
}

/// Air resistance, against the bullet's velocity through the wind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Drag {
    /// The standard flat-based bullet.
    G1 {
        /// The ballistic coefficient in lb/in², as on the box.
        bc: f64,
    },
    /// The standard boat-tailed bullet.
    G7 {
        /// The ballistic coefficient in lb/in², as on the box.
        bc: f64,
    },
    /// Deceleration in proportion to speed, whatever the air's density.
    Linear {
        /// Speed falls by a factor of e in `1 / per_second` seconds.
        per_second: f64,
    },
}

/// Spread that grows with each shot and cools between bursts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heat {
    /// Degrees added to the spread after each shot.
    pub per_shot: f64,
    /// The most that heat adds, in degrees.
    pub max: f64,
    /// Degrees lost each second.
    pub cooling: f64,
    /// Seconds after a shot before cooling starts.
    pub delay: f64,
}

impl Heat {
    /// Heat that starts to cool as soon as a shot is fired.
    pub const fn new(per_shot: f64, max: f64, cooling: f64) -> Self {
        Self { per_shot, max, cooling, delay: 0.0 }
    }
}

/// How a material resists a bullet that passes through it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resistance {
    /// One metre costs `resistance / penetration` of the bullet's first energy.
    pub resistance: f64,
    /// For sheets modelled with one face. Without it, the far side is found with rays.
    pub thickness: Option<f64>,
}

impl Resistance {
    /// A solid, whose far side is found with rays.
    pub const fn new(resistance: f64) -> Self {
        Self { resistance, thickness: None }
    }
}

/// Bouncing off cover.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ricochet {
    /// The steepest angle between path and surface that bounces, in degrees.
    pub angle: f64,
    /// The most bounces in one flight.
    pub count: u32,
    /// A bounce multiplies the speed by this, and the damage by its square.
    pub restitution: f64,
}

impl Ricochet {
    /// Up to `count` bounces, at up to `angle` degrees from the surface.
    pub const fn new(angle: f64, count: u32, restitution: f64) -> Self {
        Self { angle, count, restitution }
    }
}

/// Damage around the place where a flight ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Splash {
    /// The distance at which the damage has fallen to 0.
    pub radius: f64,
    /// The damage at the centre.
    pub damage: f64,
}

impl Splash {
    /// Damage that falls evenly from the centre to the radius.
    pub const fn new(radius: f64, damage: f64) -> Self {
        Self { radius, damage }
    }
}
