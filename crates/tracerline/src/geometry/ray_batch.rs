//! Collects rays, so that the level is asked for many at once.

use glam::DVec3;

use crate::geometry::level::{Level, Ray, RayHit};

/// A line of sight under this many metres long is taken as clear.
const SHORTEST_SIGHT_LINE: f64 = 0.005;

#[derive(Debug)]
pub(crate) struct RayBatch {
    rays: Vec<Ray>,
    /// The answers to one call of the level.
    hits: Vec<Option<RayHit>>,
    /// For each ray, the number by which its caller knows it.
    owners: Vec<u32>,
    /// Rays cast so far.
    pub cast: u64,
    /// Answers so far whose distance was NaN or negative, and the last such distance.
    pub bad_answers: u64,
    pub last_bad_distance: f64,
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
            bad_answers: 0,
            last_bad_distance: 0.0,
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
        if length > SHORTEST_SIGHT_LINE {
            self.push(owner, Ray { origin: from.into(), direction: ((to - from) / length).into(), length });
        }
    }

    /// Whether the level leaves one line of sight clear. The batch must be empty.
    pub fn sees(&mut self, level: &mut dyn Level, from: DVec3, to: DVec3) -> bool {
        debug_assert!(self.is_empty());
        let mut clear = true;
        self.push_between(0, from, to);
        self.cast(level, |_, hit| clear = hit.is_none());
        clear
    }

    /// Asks for one ray, with no batch.
    pub fn cast_one(level: &mut dyn Level, ray: Ray) -> Option<RayHit> {
        let mut hits = [None];
        level.cast(&[ray], &mut hits);
        hits[0].and_then(|hit| sanitise(&ray, hit))
    }

    /// Empties the batch, and gives each ray's owner and answer.
    pub fn cast(&mut self, level: &mut dyn Level, mut answer: impl FnMut(u32, Option<RayHit>)) {
        self.cast_and_follow(level, |owner, hit| {
            answer(owner, hit);
            None
        });
    }

    /// Gives each ray's owner and answer. The rays that come back are the next batch, in the same order.
    #[inline]
    pub fn cast_and_follow(
        &mut self,
        level: &mut dyn Level,
        mut answer: impl FnMut(u32, Option<RayHit>) -> Option<Ray>,
    ) {
        debug_assert_eq!(self.rays.len(), self.owners.len());
        let count = self.rays.len();
        // The next batch overwrites this one from the front, and never overtakes the ray that is being answered.
        let mut kept = 0;
        for start in (0..count).step_by(Self::CAPACITY) {
            let rays = &self.rays[start..count.min(start + Self::CAPACITY)];
            self.hits.clear();
            self.hits.resize(rays.len(), None);
            level.cast(rays, &mut self.hits);
            for (index, hit) in (start..).zip(&self.hits) {
                let owner = self.owners[index];
                let sound = hit.and_then(|hit| sanitise(&self.rays[index], hit));
                // A hit beyond the ray's end is an honest miss.
                if let (Some(hit), None) = (hit, &sound)
                    && (hit.distance.is_nan() || hit.distance < 0.0)
                {
                    self.bad_answers += 1;
                    self.last_bad_distance = hit.distance;
                }
                if let Some(next) = answer(owner, sound) {
                    self.rays[kept] = next;
                    self.owners[kept] = owner;
                    kept += 1;
                }
            }
        }
        self.cast += count as u64;
        self.rays.truncate(kept);
        self.owners.truncate(kept);
    }
}

/// Engines round, and give no normal for a ray that starts inside a collider. A distance off the ray is a miss.
#[inline]
fn sanitise(ray: &Ray, hit: RayHit) -> Option<RayHit> {
    let rounding = 1e-3 + 1e-6 * ray.length;
    (-rounding..=ray.length + rounding).contains(&hit.distance).then(|| RayHit {
        distance: hit.distance.clamp(0.0, ray.length),
        normal: DVec3::from(hit.normal).normalize_or(-DVec3::from(ray.direction)).into(),
        ..hit
    })
}
