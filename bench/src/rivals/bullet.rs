//! A bullet that moves and sweeps once a tick.

use std::hint::black_box;

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Vector;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;
use serde::{Deserialize, Serialize};
use tracerline::{Environment, Speed, Weapon, Weapons};
use tracerline_level::Mesh;

use super::{Hitboxes, narrow};
use crate::rays::PeerInput;
use crate::workload::{Hits, Spreads, TICK_RATE};

pub const TICK: f32 = 1.0 / TICK_RATE as f32;

/// "A shot was fired."
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cue {
    /// Numbers the shot and seeds its spread.
    pub first_pellet: u32,
    pub shooter: u16,
    pub weapon: u8,
    pub origin: [f32; 3],
    pub aim: [f32; 3],
}

/// How a bullet starts: all that another machine needs to fly its own copy.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "entities", derive(bevy::prelude::Component))]
pub struct Launch {
    /// Known only where it was fired.
    #[serde(skip)]
    pub pellet: u32,
    pub shooter: u16,
    pub weapon: u8,
    pub origin: [f32; 3],
    pub velocity: [f32; 3],
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Bullet {
    pub position: Vector,
    velocity: Vector,
    ticks_left: f32,
    pellet: u32,
    shooter: u16,
    weapon: u8,
}

struct Gun {
    speed: f32,
    gravity: Vector,
    ticks: f32,
    pellets: u32,
    /// The sine and the cosine of its widest turn in a tick.
    #[cfg(feature = "entities")]
    turn: (f32, f32),
    /// Its place in [`Rules::radii`].
    size: usize,
}

/// The level and the weapons.
pub struct Rules {
    pub level: TriMesh,
    guns: Vec<Gun>,
    /// The bullets' sizes, each once.
    pub radii: Vec<f32>,
}

/// What one machine's bullets have done.
#[derive(Debug, Default)]
pub struct Findings {
    pub hits: Hits,
    pub level_rays: u64,
}

/// An instant shot flies its whole range in one tick.
pub fn launch_speed(weapon: &Weapon) -> f64 {
    if let Speed::Finite(speed) = weapon.speed { speed } else { weapon.range * TICK_RATE }
}

impl Rules {
    pub fn new(mesh: &Mesh, weapons: &Weapons) -> anyhow::Result<Self> {
        let (mut guns, mut radii) = (Vec::new(), Vec::new());
        for (_, weapon) in weapons.iter() {
            let speed = launch_speed(weapon);
            let size = radii.iter().position(|&radius| radius == weapon.radius as f32).unwrap_or_else(|| {
                radii.push(weapon.radius as f32);
                radii.len() - 1
            });
            guns.push(Gun {
                speed: speed as f32,
                gravity: narrow(Environment::default().gravity) * weapon.gravity_scale as f32,
                ticks: (weapon.lifetime.min(weapon.range / speed) * TICK_RATE) as f32,
                pellets: weapon.pellets,
                #[cfg(feature = "entities")]
                turn: (weapon.homing.map_or(0.0, |homing| homing.turn.to_radians() as f32) * TICK).sin_cos(),
                size,
            });
        }
        Ok(Self { level: PeerInput::new(mesh, &[]).parry_mesh()?, guns, radii })
    }

    #[cfg(feature = "entities")]
    pub fn speed(&self, weapon: usize) -> f32 {
        self.guns[weapon].speed
    }

    pub fn launches<'a>(&self, cue: &Cue, spreads: &'a Spreads) -> impl Iterator<Item = Launch> + use<'a> {
        let Cue { first_pellet, shooter, weapon, origin, aim } = *cue;
        let Gun { speed, pellets, .. } = self.guns[usize::from(weapon)];
        (first_pellet..first_pellet + pellets).map(move |pellet| {
            let velocity = ((Vector::from(aim) + spreads[pellet as usize]) * speed).into();
            Launch { pellet, shooter, weapon, origin, velocity }
        })
    }
}

impl Bullet {
    pub fn new(launch: &Launch, rules: &Rules) -> Self {
        let Launch { pellet, shooter, weapon, origin, velocity } = *launch;
        let ticks_left = rules.guns[usize::from(weapon)].ticks;
        Self { position: origin.into(), velocity: velocity.into(), ticks_left, pellet, shooter, weapon }
    }

    /// Turns for one tick towards where a target will be.
    #[cfg(feature = "entities")]
    #[inline]
    pub fn steer(&mut self, rules: &Rules, point: Vector, velocity: Vector) {
        let Gun { speed, turn: (sine, cosine), .. } = rules.guns[usize::from(self.weapon)];
        let way = point - self.position;
        let wanted = (way + velocity * (way.length() / speed).min(2.0)).normalize_or_zero();
        let forward = self.velocity / speed;
        let along = wanted.dot(forward);
        let heading = if along >= cosine {
            wanted
        } else {
            forward * cosine + (wanted - forward * along).normalize_or_zero() * sine
        };
        self.velocity = heading * speed;
    }

    /// Flies for one tick, and returns whether it is still in the air.
    #[inline]
    pub fn fly(&mut self, rules: &Rules, hitboxes: &Hitboxes, findings: &mut Findings) -> bool {
        let gun = &rules.guns[usize::from(self.weapon)];
        let ray = Ray::new(self.position, (self.velocity + gun.gravity * (0.5 * TICK)) * TICK);
        let end = ray.origin + ray.dir;
        // Far cheaper than a cast that finds nothing, for a bullet that is above everything.
        let bounds = Aabb::new(ray.origin.min(end), ray.origin.max(end));

        let (mut share, mut landed) = (self.ticks_left.min(1.0), false);
        if bounds.intersects(&rules.level.local_aabb()) {
            findings.level_rays += 1;
            if let Some(strike) = rules.level.cast_local_ray(&ray, share, false) {
                (share, landed) = (strike, true);
            }
        }
        if let Some((target, touch)) = hitboxes.cast(gun.size, &ray, &bounds, share, self.shooter) {
            findings.hits.push((self.pellet, target));
            (share, landed) = (touch, true);
        }
        self.position = ray.point_at(share);
        self.velocity += gun.gravity * TICK;
        self.ticks_left -= 1.0;
        if landed {
            // Where the game would show an impact.
            black_box(self.position);
        }
        !landed && self.ticks_left > 0.0
    }
}
