//! Collects rays, so that the level is asked for many at once.

use glam::DVec3;

use crate::{Level, Ray, RayHit};

#[derive(Debug)]
pub(crate) struct RayBatch {
    rays: Vec<Ray>,
    hits: Vec<Option<RayHit>>,
    owners: Vec<u32>,
    /// Rays cast so far.
    pub cast: u64,
}

impl RayBatch {
    /// The level never gets more rays than this in one call, so a batch stays in the cache.
    pub const CAPACITY: usize = 512;

    pub fn new() -> Self {
        Self {
            rays: Vec::with_capacity(Self::CAPACITY),
            hits: Vec::with_capacity(Self::CAPACITY),
            owners: Vec::with_capacity(Self::CAPACITY),
            cast: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rays.is_empty()
    }

    #[inline]
    pub fn push(&mut self, owner: u32, ray: Ray) {
        self.rays.push(ray);
        self.owners.push(owner);
    }

    /// Asks for a line of sight. One too short to have a direction is clear, and is left out.
    pub fn push_between(&mut self, owner: u32, from: DVec3, to: DVec3) {
        let length = from.distance(to);
        if length > 0.005 {
            self.push(owner, Ray { origin: from.into(), direction: ((to - from) / length).into(), length });
        }
    }

    pub fn cast_one(level: &mut dyn Level, ray: Ray) -> Option<RayHit> {
        let mut hits = [None];
        level.cast(&[ray], &mut hits);
        hits[0].and_then(|hit| mend(&ray, hit))
    }

    /// Empties the batch, and gives each ray's owner and answer.
    pub fn cast(&mut self, level: &mut dyn Level, mut answer: impl FnMut(u32, Option<RayHit>)) {
        for (rays, owners) in self.rays.chunks(Self::CAPACITY).zip(self.owners.chunks(Self::CAPACITY)) {
            self.hits.clear();
            self.hits.resize(rays.len(), None);
            level.cast(rays, &mut self.hits);
            for ((ray, hit), &owner) in rays.iter().zip(&self.hits).zip(owners) {
                answer(owner, hit.and_then(|hit| mend(ray, hit)));
            }
        }
        self.cast += self.rays.len() as u64;
        self.rays.clear();
        self.owners.clear();
    }
}

/// Engines round, and give no normal for a ray that starts inside a collider. A distance off the ray is a miss.
fn mend(ray: &Ray, hit: RayHit) -> Option<RayHit> {
    let rounding = 1e-3 + 1e-6 * ray.length;
    (-rounding..=ray.length + rounding).contains(&hit.distance).then(|| RayHit {
        distance: hit.distance.clamp(0.0, ray.length),
        normal: DVec3::from(hit.normal).normalize_or(-DVec3::from(ray.direction)).into(),
        ..hit
    })
}
