//! A pellet's way inside one piece of cover, where it can still meet targets.
//!
//! It goes straight, and each metre costs the same energy, so it slows at a steady rate.

use glam::DVec3;

use crate::base::name::Material;
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::response::Approach;
use crate::model::contact::Contact;
use crate::model::leg::Leg;

/// Cover thinner than this hides nobody: a target in it is met at its far side. In metres.
const THINNEST: f64 = 0.005;

/// What cover does to a pellet, from the leg with which that enters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interior {
    /// The age at which the pellet comes out, or is spent.
    pub end: f64,
    deceleration: f64,
    /// The energy that a metre costs.
    cost: f64,
}

impl Interior {
    /// From a strike at `age` and `at` to the leg that leaves the far side.
    pub fn crossed(approach: &Approach, age: f64, at: DVec3, exit: &Leg) -> Option<(Leg, Self)> {
        let (depth, seconds) = (at.distance(exit.position), exit.age - age);
        if depth < THINNEST || seconds <= 0.0 {
            return None;
        }
        let speed = approach.velocity.length();
        let velocity = (exit.position - at) * (speed / depth);
        let interior = Self {
            end: exit.age,
            deceleration: (speed - exit.velocity.length()).max(0.0) / seconds,
            cost: (approach.wear.energy - exit.wear.energy) / depth,
        };
        Some((Leg { age, position: at, velocity, path: approach.path, wear: approach.wear }, interior))
    }

    /// From a strike at `age` and `at`, for the `seconds` that the pellet goes on in cover that stops it.
    pub fn stopping(
        approach: &Approach,
        age: f64,
        at: DVec3,
        material: Material,
        seconds: f64,
        dynamics: Dynamics<'_>,
    ) -> Option<(Leg, Self)> {
        if seconds <= 0.0 {
            return None;
        }
        let Approach { velocity, path, wear, .. } = *approach;
        let cost = cost_of(material, dynamics)?;
        let slowing = if dynamics.entry.is_instant() { 0.0 } else { 0.5 * cost / wear.energy };
        let interior = Self { end: age + seconds, deceleration: velocity.length_squared() * slowing, cost };
        Some((Leg { age, position: at, velocity, path, wear }, interior))
    }

    pub fn curve(&self, entry: &Leg) -> Curve {
        Curve::accelerating(entry, self.end, entry.velocity.normalize_or_zero() * -self.deceleration)
    }

    /// The energy that the pellet has lost `depth` metres inside.
    #[cfg(feature = "server")]
    pub fn spent(&self, depth: f64) -> f64 {
        self.cost * depth
    }
}

impl Approach {
    /// Lets a pellet that `contact` has stopped go on inside, until it is spent or has gone `depth` metres.
    pub fn sink(&self, contact: &mut Contact, depth: f64, dynamics: Dynamics<'_>) {
        if contact.next.is_none() {
            contact.sinks_for = self.sinking_time(contact.age, contact.material, depth, dynamics).unwrap_or(0.0);
        }
    }

    /// The seconds from `age` until the pellet is spent in a solid, or has gone `depth` metres. `None` if it stays out.
    pub fn sinking_time(&self, age: f64, material: Material, depth: f64, dynamics: Dynamics<'_>) -> Option<f64> {
        let weapon = &dynamics.entry.weapon;
        let depth = depth.min(self.max_depth(material, dynamics)?).min(weapon.range - self.path);
        let cost = cost_of(material, dynamics).filter(|_| depth >= THINNEST)?;
        let energy_left = if dynamics.entry.is_instant() { 1.0 } else { 1.0 - depth * cost / self.wear.energy };
        let mean_speed = self.velocity.length() * 0.5 * (1.0 + energy_left.max(0.0).sqrt());
        Some((depth / mean_speed).min(weapon.lifetime - age).max(0.0))
    }
}

fn cost_of(material: Material, dynamics: Dynamics<'_>) -> Option<f64> {
    Some(dynamics.entry.resistance(material)?.resistance / dynamics.entry.weapon.penetration)
}
