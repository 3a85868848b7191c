//! The layout of the types that both halves share. The order of fields and the numbers of cases are the format.

use crate::base::id::{ActorId, ShotId, Team, WeaponId};
use crate::base::name::{Material, Style, Zone};
use crate::base::quantise::{Aim, MAX_SPREAD_STEPS, MAX_TIMESTAMP, MAX_VELOCITY_STEPS, Point};
use crate::geometry::level::{Bounds, Ray, RayHit};
use crate::model::contact::Outcome;
use crate::model::environment::Environment;
use crate::model::shot::{Lock, Shot, ShotOptions, Source};
use crate::model::verdict::Reason;
use crate::model::weapon::abilities::{Affects, Burst, Homing, OnCover, OnTarget, Proximity, Thrust};
use crate::model::weapon::definition::{Drag, Heat, Resistance, Ricochet, Speed, Splash, Weapon};
use crate::record::field::{Get, Input, Put};
use crate::record::layout::{choice, fixed, record};

fixed!(ActorId { 0 });
fixed!(Team { 0 });
fixed!(WeaponId { 0 });
fixed!(Material { 0 });
fixed!(Zone { 0 });
fixed!(Style { 0 });
fixed!(Point { 0 });
fixed!(Aim { 0 });
fixed!(ShotId { shooter, number });
fixed!(Bounds { min, max });
fixed!(Ray { origin, direction, length });

record!(ShotOptions { style, spread, speed, velocity, fuse = None, lock = None });
record!(Source { shot: ShotId, pellet, weapon, style, tag, owner = shot.shooter });
record!(RayHit { distance, normal, material, surface });
record!(Environment { gravity, wind, air_density, speed_of_sound, seed, friendly_fire });
record!(Heat { per_shot, max, cooling, delay });
record!(Resistance { resistance, thickness });
record!(Ricochet { angle, count, restitution });
record!(Splash { radius, damage });
record! {
    Weapon {
        name, speed, damage, rate, range, lifetime, gravity_scale, radius, pellets, spread, max_rewind, lead, zones,
        impacts, styles, falloff, drag, heat, penetration, materials, pierce, ricochet, splash, min_speed,
        inherit_velocity, thrust = None, homing = None, remote = false, affects = Affects::Enemies,
        on_target = OnTarget::Stop, on_cover = OnCover::Stop, proximity = None, children = None, pattern = Vec::new(),
        burst = None, rate_group = None, radius_growth = 0.0, priority = Vec::new(), hits_shooter = false,
        no_ricochet = Vec::new()
    }
}
record!(Thrust { acceleration, max_speed });
record!(Homing { turn });
record!(Proximity { radius, arming });
record!(Burst { count, pause });
choice!(Affects { Enemies = 0, Allies = 1, All = 2 });
choice!(OnTarget { Stop = 0, Stick = 1, Bounce = 2 });
choice!(OnCover { Stop = 0, Stick = 1 });

choice!(Outcome { Stopped = 0, Pierced = 1, Bounced = 2 });
choice!(Reason { Rate = 0, Origin = 1, Future = 2, Stale = 3, Dead = 4, Game = 5, Weapon = 6, Overload = 7, Repeat = 8 });

/// A shot is stored as its quantised numbers, never as its bytes on the wire. It grows through its options.
impl Put for Shot {
    fn put(&self, out: &mut Vec<u8>) {
        let Self { id, weapon, timestamp, origin, aim, options } = self;
        (id, weapon, timestamp).put(out);
        (origin, aim, options).put(out);
    }
}

impl Get for Shot {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        let (id, weapon, timestamp) = input.get()?;
        let (origin, aim, options) = input.get()?;
        Some(Self { id, weapon, timestamp, origin, aim, options }).filter(is_in_range)
    }
}

/// The rest of the core trusts a shot's numbers, so those from a file are checked here.
fn is_in_range(shot: &Shot) -> bool {
    let within = |steps: &[i32], most: i32| steps.iter().all(|step| (-most..=most).contains(step));
    (-MAX_TIMESTAMP..=MAX_TIMESTAMP).contains(&shot.timestamp)
        && within(&shot.origin.0, Point::MAX)
        && within(&shot.aim.0, Aim::MAX)
        && within(&shot.options.velocity, MAX_VELOCITY_STEPS)
        && shot.options.spread.is_none_or(|steps| steps <= MAX_SPREAD_STEPS)
}

impl Put for Speed {
    fn put(&self, out: &mut Vec<u8>) {
        let finite = match *self {
            Self::Instant => None,
            Self::Finite(speed) => Some(speed),
        };
        finite.put(out);
    }
}

impl Get for Speed {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        Option::get(input).map(|speed| speed.map_or(Self::Instant, Self::Finite))
    }
}

impl Put for Drag {
    fn put(&self, out: &mut Vec<u8>) {
        let (kind, number): (u8, f64) = match *self {
            Self::G1 { bc } => (0, bc),
            Self::G7 { bc } => (1, bc),
            Self::Linear { per_second } => (2, per_second),
        };
        (kind, number).put(out);
    }
}

impl Get for Drag {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        match input.get()? {
            (0_u8, bc) => Some(Self::G1 { bc }),
            (1, bc) => Some(Self::G7 { bc }),
            (2, per_second) => Some(Self::Linear { per_second }),
            _ => None,
        }
    }
}

impl Put for Lock {
    fn put(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Target(target) => (0_u8, target).put(out),
            Self::Steered => 1_u8.put(out),
        }
    }
}

impl Get for Lock {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        match input.get()? {
            0_u8 => input.get().map(Self::Target),
            1 => Some(Self::Steered),
            _ => None,
        }
    }
}
