//! What holds a slow pellet up, and how one goes on down a surface that does not.
//!
//! It goes down in hops of about 2 cm, since every leg is a free flight. A hop lasts over [`SHORTEST_HOP`], so a
//! contact that comes sooner is with a second surface: a corner, or the other side of a gully.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec3;

/// A hop leaves its surface at the speed that gravity gives in so many seconds.
const PUSH_SECONDS: f64 = 0.05;
/// A contact that comes sooner than this after the last, and less far below it, uses up a bounce. That bounds the work.
const SHORTEST_HOP: f64 = 0.1;
const SHORTEST_DROP: f64 = 0.05;
/// A surface whose normal points up by less than this is a wall, which a hop does not come back to.
const LEAST_LEAN: f64 = 0.01;

/// The flight since a pellet last left cover.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hop {
    pub seconds: f64,
    pub span: DVec3,
    /// The velocity that it left with.
    pub velocity: DVec3,
}

/// A surface that a pellet touches, as gravity has it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slope {
    normal: DVec3,
    up: DVec3,
    /// The speed at which a hop leaves it.
    push: f64,
}

/// What a pellet does on a slope, in place of a bounce.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slip {
    /// It goes on at this velocity, and keeps its bounces.
    Free(DVec3),
    /// It goes on at this velocity, but uses up a bounce.
    Cornered(DVec3),
    /// Two surfaces hold it up between them.
    Wedged,
}

impl Slope {
    /// `None` where a pellet can rest: on a floor of at most 45°, and anywhere without gravity.
    pub fn steep(normal: DVec3, gravity: DVec3) -> Option<Self> {
        let up = (-gravity).try_normalize()?;
        // The margin is for an engine's rounding of a ramp of just 45°.
        let is_floor = normal.dot(up) >= FRAC_1_SQRT_2 - 1e-6;
        (!is_floor).then(|| Self { normal, up, push: gravity.length() * PUSH_SECONDS })
    }

    /// Whether it lies under the pellet at all.
    pub fn leans(&self) -> bool {
        self.normal.dot(self.up) > LEAST_LEAN
    }

    /// `None` if the pellet bounces. `spent` says that a bounce would leave it too little speed for that.
    pub fn slip(&self, velocity: DVec3, spent: bool, hop: Option<Hop>) -> Option<Slip> {
        let closing = -velocity.dot(self.normal);
        let skims = self.leans() && closing <= 1.25 * self.push;
        if !skims && !spent {
            return None;
        }
        // One that is already sliding keeps its speed. Any other leaves straight off the surface.
        let slides = skims && velocity.length() > 1.5 * self.push;
        let along = if slides { velocity + self.normal * closing } else { DVec3::ZERO };
        let onward = along + self.normal * self.push;
        let Some(hop) = hop.filter(|hop| hop.seconds < SHORTEST_HOP && -hop.span.dot(self.up) < SHORTEST_DROP) else {
            return Some(Slip::Free(onward));
        };
        if let Some(slip) = self.in_gully(&hop) {
            return Some(slip);
        }
        // Along a gully that is nearly level, it must lose its speed.
        let descends = -along.dot(self.up) > FRAC_1_SQRT_2 * along.length();
        match (slides && !descends, spent) {
            (true, false) => None,
            (true, true) => Some(Slip::Cornered(self.normal * self.push)),
            (false, _) => Some(Slip::Cornered(onward)),
        }
    }

    /// A hop that left straight off its surface gives that surface's normal, and so the crease between the two.
    fn in_gully(&self, hop: &Hop) -> Option<Slip> {
        if (hop.velocity.length() - self.push).abs() > 1e-9 * self.push {
            return None;
        }
        let other = hop.velocity / self.push;
        let crease = self.normal.cross(other).try_normalize()?;
        let (here, there, between) = (self.normal.dot(self.up), other.dot(self.up), self.normal.dot(other));
        let both_bear = here >= there * between && there >= here * between;
        let rise = crease.dot(self.up);
        if rise.abs() <= FRAC_1_SQRT_2 {
            return both_bear.then_some(Slip::Wedged);
        }
        let out = (self.normal + other).normalize_or_zero();
        Some(Slip::Cornered((out - crease * (2.0 * rise)) * self.push))
    }
}
