//! The state from which a stretch of flight follows.

use glam::DVec3;

use crate::model::weapon::definition::Weapon;

/// A pellet's state at launch, or just after cover turned it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leg {
    /// Seconds since the shot's time.
    pub age: f64,
    pub position: DVec3,
    pub velocity: DVec3,
    /// Metres flown so far.
    pub path: f64,
    pub wear: Wear,
}

/// What cover has done to a pellet so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wear {
    /// The fraction that piercing has left: 1 at the launch, and always above 0.
    pub energy: f64,
    pub bounces: u8,
    pub penetrations: u8,
    /// The leg began at the far side of a solid.
    pub emerged: bool,
    /// It has bounced to a stop, and lies there until its lifetime ends.
    pub resting: bool,
}

impl Wear {
    pub const NONE: Self = Self { energy: 1.0, bounces: 0, penetrations: 0, emerged: false, resting: false };

    /// What is left of a pellet's damage after cover and ricochets.
    pub fn damage_left(&self, weapon: &Weapon) -> f64 {
        let restitution = weapon.ricochet.map_or(1.0, |ricochet| ricochet.restitution);
        // Not `powi`, whose rounding differs between platforms.
        (0..self.bounces).fold(self.energy, |left, _| left * restitution * restitution)
    }
}

impl Leg {
    /// A launch.
    pub fn new(position: DVec3, velocity: DVec3) -> Self {
        Self { age: 0.0, position, velocity, path: 0.0, wear: Wear::NONE }
    }
}
