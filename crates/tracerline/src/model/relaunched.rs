//! A relaunch as it is flown and told: rounded first, as a shot is, so that every machine flies on from the same bits.

use glam::DVec3;

use crate::base::quantise::{self, Point};
use crate::model::course::CourseChange;
use crate::model::leg::{Leg, Wear};
use crate::model::weapon::entry::{INSTANT_SPEED, WeaponEntry};
use crate::model::weapon::validate::MAX_SPEED;

const PATH_STEPS_PER_METRE: f64 = 4.0;
pub(crate) const ENERGY_STEPS: f64 = u16::MAX as f64;
/// The length that stands for an instant pellet's velocity, in metres a second.
const INSTANT_STAND_IN: f64 = 1000.0;

/// It needs no earlier ending, but for those that changed the owner or the weapon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Relaunched {
    pub offset: Offset,
    /// Centimetres a second.
    pub velocity: [i32; 3],
    /// Flown so far, in steps of a quarter of a metre.
    pub path: u32,
    /// Its energy is a whole number of [`ENERGY_STEPS`].
    pub wear: Wear,
    pub course: CourseChange,
}

/// A point of the grid, counted from a shot's origin. That takes fewer bits than the point itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Offset(pub [i32; 3]);

impl Offset {
    pub const MAX: i32 = 2 * Point::MAX;

    pub fn between(origin: Point, point: Point) -> Self {
        Self([0, 1, 2].map(|axis| point.0[axis] - origin.0[axis]))
    }

    pub fn position(self, origin: Point) -> DVec3 {
        Point([0, 1, 2].map(|axis| (origin.0[axis] + self.0[axis]).clamp(-Point::MAX, Point::MAX))).position()
    }
}

impl Relaunched {
    /// Rounds all of a leg but its age and its position, for which `offset` stands.
    pub fn nearest(leg: &Leg, offset: Offset, entry: &WeaponEntry) -> Self {
        let velocity = if entry.is_instant() {
            leg.velocity.normalize_or_zero() * INSTANT_STAND_IN
        } else {
            leg.velocity.clamp_length_max(MAX_SPEED)
        };
        let Wear { bounces, penetrations, resting, .. } = leg.wear;
        let energy = (leg.wear.energy * ENERGY_STEPS).round().max(1.0) / ENERGY_STEPS;
        Self {
            offset,
            velocity: quantise::velocity_steps(velocity),
            path: (leg.path * PATH_STEPS_PER_METRE).round() as u32,
            wear: Wear { energy, bounces, penetrations, resting, ..Wear::NONE },
            course: CourseChange::default(),
        }
    }

    /// The first step that is not before an age, but for rounding.
    pub fn progress(age: f64, steps_per_second: f64) -> u64 {
        (age * steps_per_second - 1e-3).ceil() as u64
    }

    /// `origin` and `entry` are those of the shot.
    pub fn leg(&self, age: f64, origin: Point, entry: &WeaponEntry) -> Leg {
        let velocity = quantise::velocity_of(self.velocity);
        Leg {
            age,
            position: self.offset.position(origin),
            velocity: if entry.is_instant() { velocity.normalize_or(DVec3::X) * INSTANT_SPEED } else { velocity },
            path: f64::from(self.path) / PATH_STEPS_PER_METRE,
            wear: self.wear,
        }
    }
}
