//! The layout of the types that both halves share.

use crate::base::id::{ActorId, ShotId, Team, WeaponId};
use crate::base::name::{Material, Style, Zone};
use crate::base::quantise::{Aim, MAX_SPREAD_STEPS, MAX_TIMESTAMP, MAX_VELOCITY_STEPS, Point};
use crate::geometry::level::{Bounds, Ray, RayHit};
use crate::model::contact::Outcome;
use crate::model::environment::Environment;
use crate::model::shot::{Shot, ShotOptions, Source};
use crate::model::verdict::Reason;
use crate::model::weapon::definition::{Drag, Heat, Resistance, Ricochet, Speed, Splash, Weapon};
use crate::record::field::{Get, Put, choice, fields};

fields!(ActorId { 0 });
fields!(Team { 0 });
fields!(WeaponId { 0 });
fields!(Material { 0 });
fields!(Zone { 0 });
fields!(Style { 0 });
fields!(ShotId { shooter, number });
fields!(ShotOptions { style, spread, speed, velocity });
fields!(Source { shot, pellet, weapon, style, tag });
fields!(Bounds { min, max });
fields!(Ray { origin, direction, length });
fields!(RayHit { distance, normal, material, surface });
fields!(Environment { gravity, wind, air_density, speed_of_sound, seed, friendly_fire });
fields!(Heat { per_shot, max, cooling, delay });
fields!(Resistance { resistance, thickness });
fields!(Ricochet { angle, count, restitution });
fields!(Splash { radius, damage });
fields! {
    Weapon {
        name, speed, damage, rate, range, lifetime, gravity_scale, radius, pellets, spread, max_rewind, lead, zones,
        impacts, styles, falloff, drag, heat, penetration, materials, pierce, ricochet, splash, min_speed,
        inherit_velocity
    }
}
choice!(Outcome { Stopped = 0, Pierced = 1, Bounced = 2 });
choice!(Reason { Rate = 0, Origin = 1, Future = 2, Stale = 3, Dead = 4, Game = 5, Weapon = 6, Overload = 7 });

impl Put for Shot {
    fn put(&self, out: &mut Vec<u8>) {
        ((self.id, self.weapon), self.timestamp, self.origin.0, self.aim.0, self.options).put(out);
    }
}

impl Get for Shot {
    fn get(input: &mut &[u8]) -> Option<Self> {
        let ((id, weapon), timestamp, origin, aim, options) = Get::get(input)?;
        let shot = Self { id, weapon, timestamp, origin: Point(origin), aim: Aim(aim), options };
        let within = |steps: &[i32], most: i32| steps.iter().all(|step| (-most..=most).contains(step));
        let sound = (-MAX_TIMESTAMP..=MAX_TIMESTAMP).contains(&timestamp)
            && within(&origin, Point::MAX)
            && within(&aim, Aim::MAX)
            && within(&options.velocity, MAX_VELOCITY_STEPS)
            && options.spread.is_none_or(|steps| steps <= MAX_SPREAD_STEPS);
        sound.then_some(shot)
    }
}

impl Put for Speed {
    fn put(&self, out: &mut Vec<u8>) {
        (if let Self::Finite(speed) = self { Some(speed) } else { None }).put(out);
    }
}

impl Get for Speed {
    fn get(input: &mut &[u8]) -> Option<Self> {
        Option::get(input).map(|speed| speed.map_or(Self::Instant, Self::Finite))
    }
}

impl Put for Drag {
    fn put(&self, out: &mut Vec<u8>) {
        match *self {
            Self::G1 { bc } => (0_u8, bc),
            Self::G7 { bc } => (1, bc),
            Self::Linear { per_second } => (2, per_second),
        }
        .put(out);
    }
}

impl Get for Drag {
    fn get(input: &mut &[u8]) -> Option<Self> {
        match Get::get(input)? {
            (0_u8, bc) => Some(Self::G1 { bc }),
            (1, bc) => Some(Self::G7 { bc }),
            (2, per_second) => Some(Self::Linear { per_second }),
            _ => None,
        }
    }
}
