//! What the recorded rays tell of the level.

use glam::DVec3;
use tracerline::RayHit;
use tracerline::playback::Cast;

/// A place where a ray met the level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    /// The time of the step that asked.
    pub clock: f64,
    pub at: DVec3,
    /// The ray's direction.
    pub heading: DVec3,
    pub hit: RayHit,
}

impl Patch {
    pub fn all(clock: f64, casts: &[Cast]) -> impl Iterator<Item = Self> {
        casts.iter().filter_map(move |&cast| {
            let Cast::Hit(ray, hit) = cast else { return None };
            let heading = DVec3::from(ray.direction);
            let at = DVec3::from(ray.origin) + heading * hit.distance;
            (hit.distance <= ray.length + 1e-3).then_some(Self { clock, at, heading, hit })
        })
    }

    pub fn normal(&self) -> DVec3 {
        DVec3::from(self.hit.normal).normalize_or(-self.heading)
    }
}
