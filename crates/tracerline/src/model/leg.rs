//! The state from which a stretch of flight follows.

use glam::DVec3;

use crate::model::weapon::definition::Weapon;

/// A pellet's state at launch, or just after cover turned it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leg {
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
    pub energy: f64,
    pub bounces: u8,
    pub penetrations: u8,
    /// The leg began at the far side of a solid.
    pub emerged: bool,
    pub resting: bool,
}

impl Wear {
    pub const NONE: Self = Self { energy: 1.0, bounces: 0, penetrations: 0, emerged: false, resting: false };

    /// What is left of a pellet's damage after cover and ricochets.
    pub fn damage_left(&self, weapon: &Weapon) -> f64 {
        let restitution = weapon.ricochet.map_or(1.0, |ricochet| ricochet.restitution);
        (0..self.bounces).fold(self.energy, |left, _| left * restitution * restitution)
    }
}

impl Leg {
    pub fn new(position: DVec3, velocity: DVec3) -> Self {
        Self { age: 0.0, position, velocity, path: 0.0, wear: Wear::NONE }
    }
}
