//! The state from which a stretch of flight follows, and the first of them.

use glam::DVec3;

use super::Dynamics;
use crate::Shot;
use crate::shot::quantise;
use crate::store::mix;
use crate::weapon::half_sine;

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
    pub fn damage_left(&self, dynamics: Dynamics<'_>) -> f64 {
        let restitution = dynamics.entry.weapon.ricochet.map_or(1.0, |ricochet| ricochet.restitution);
        (0..self.bounces).fold(self.energy, |left, _| left * restitution * restitution)
    }
}

impl Leg {
    pub fn new(position: DVec3, velocity: DVec3) -> Self {
        Self { age: 0.0, position, velocity, path: 0.0, wear: Wear::NONE }
    }

    pub fn launch(shot: &Shot, pellet: u16, dynamics: Dynamics<'_>) -> Self {
        let (entry, weapon) = (dynamics.entry, &dynamics.entry.weapon);
        let spread = shot.spread().unwrap_or(weapon.spread);
        let mut direction = shot.aim.direction();
        if spread > 0.0 {
            let shot_bits = u64::from(shot.id.shooter.0) << 32 | u64::from(shot.id.number);
            let seed = mix(mix(mix(dynamics.environment.seed) ^ shot_bits) ^ u64::from(pellet));
            let half_sine = shot.spread().map_or(entry.spread_sine, half_sine);
            direction = scatter(direction, half_sine, seed);
        }
        // Bytes may claim a speed that the weapon does not have.
        let speed = shot.speed().unwrap_or(entry.speed).clamp(weapon.min_speed.unwrap_or(entry.speed), entry.speed);
        let inherited = quantise::velocity_of(shot.options.velocity) * weapon.inherit_velocity;
        Self::new(shot.origin.position(), direction * speed + inherited)
    }
}

/// A direction that is uniform over the solid angle of the cone round `axis`.
fn scatter(axis: DVec3, half_sine: f64, seed: u64) -> DVec3 {
    let [radial, around] = [seed >> 32, seed & 0xffff_ffff].map(|bits| bits as f64 / (1_u64 << 32) as f64);
    let versine = 2.0 * radial * half_sine * half_sine;
    let sideways = (versine * (2.0 - versine)).sqrt();
    let (sine, cosine) = libm::sincos(std::f64::consts::TAU * around);
    let right = axis.cross(if axis.y.abs() < 0.9 { DVec3::Y } else { DVec3::X }).normalize();
    axis * (1.0 - versine) + (right * cosine + axis.cross(right) * sine) * sideways
}
