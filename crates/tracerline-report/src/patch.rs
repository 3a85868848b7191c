//! What the recorded rays tell of the level.

use glam::DVec3;
use tracerline::{Ray, RayHit};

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
    pub fn all(clock: f64, rays: &[(Ray, Option<RayHit>)]) -> impl Iterator<Item = Self> {
        rays.iter().filter_map(move |&(ray, hit)| {
            let (hit, heading) = (hit.filter(|hit| hit.distance <= ray.length + 1e-3)?, DVec3::from(ray.direction));
            Some(Self { clock, at: DVec3::from(ray.origin) + heading * hit.distance, heading, hit })
        })
    }

    pub fn normal(&self) -> DVec3 {
        DVec3::from(self.hit.normal).normalize_or(-self.heading)
    }
}
