//! Bots: their bodies, what they see, and how they shoot.

mod bot;
mod cheat;
mod drawing;
mod figure;
mod grounds;
mod gunner;
mod known_poses;
mod screen;
mod smoother;
mod snapshot;
mod view_timer;
mod walker;

pub(crate) use bot::{Bot, Moment, weapon_of};
pub(crate) use drawing::Drawing;
pub use drawing::{Animation, Smoothing};
pub(crate) use figure::HEAD;
pub use figure::{Figure, Pose};
pub use grounds::Grounds;
pub(crate) use snapshot::Snapshot;
pub use walker::Walker;

use glam::DVec3;
use tracerline::{Level, Ray, RayHit};
use tracerline_level::TriangleLevel;

/// Bodies move, and the server ticks, this many times a second.
pub(crate) const TICK_RATE: f64 = 60.0;
/// Poses and packets go out in one tick of this many.
pub(crate) const TICKS_PER_SEND: i64 = 2;
/// How far behind the newest pose that is due a bot draws, in seconds.
pub(crate) const INTERPOLATION: f64 = 0.1;

fn cast<const N: usize>(mut level: &TriangleLevel, segments: [(DVec3, DVec3); N]) -> [Option<RayHit>; N] {
    let rays = segments.map(|(from, span)| Ray::new(from.into(), span.normalize_or(DVec3::Y).into(), span.length()));
    let mut hits = [None; N];
    level.cast(&rays, &mut hits);
    hits
}

fn sees(level: &TriangleLevel, from: DVec3, to: DVec3) -> bool {
    cast(level, [(from, to - from)])[0].is_none()
}

fn between(random: &mut fastrand::Rng, least: f64, most: f64) -> f64 {
    least + (most - least) * random.f64()
}
