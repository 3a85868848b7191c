//! A ring of poses, with a box round each target for the time from one record to the next.

use std::collections::VecDeque;

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::glamx::Vec4;
use parry3d::math::{Rotation, Vector};
use parry3d::query::Ray;
use tracerline::{Hitbox, Target, Zone};

use crate::rivals::hitboxes::{Moving, Placed};
use crate::rivals::narrow;
use crate::workload::POSE_EVERY;

/// A little more than the longest rewind.
const RECORDS: usize = 18;
/// A target's box is measured once, and this much larger serves all of its animations, in metres.
const ANIMATION: f32 = 0.15;

#[derive(Clone, Copy)]
pub struct Root {
    pub position: Vector,
    rotation: Rotation,
    pub eye: Vector,
    first_hitbox: usize,
    hitboxes: usize,
    pub is_cover: bool,
}

/// The boxes of four targets, by axis.
#[derive(Clone, Copy)]
struct FourBoxes {
    min: [Vec4; 3],
    max: [Vec4; 3],
}

/// Each target's id is its index.
struct Record {
    roots: Vec<Root>,
    hitboxes: Vec<Hitbox>,
    boxes: Vec<FourBoxes>,
    all: Aabb,
}

/// A bullet meets a target.
#[derive(Clone, Copy)]
pub struct Touch {
    pub target: u16,
    pub zone: Zone,
    pub share: f32,
    pub is_cover: bool,
}

#[derive(Default)]
pub struct Ring {
    records: VecDeque<Record>,
    /// The tick of the newest.
    pub newest: usize,
    /// By target, a box about its position that holds it whichever way it faces.
    sizes: Vec<Aabb>,
}

impl Ring {
    pub fn record(&mut self, tick: usize, targets: &[Target]) {
        self.sizes.extend(targets.iter().skip(self.sizes.len()).map(measure));
        let reused = if self.records.len() == RECORDS { self.records.pop_front() } else { None };
        let empty = || Record { roots: Vec::new(), hitboxes: Vec::new(), boxes: Vec::new(), all: Aabb::new_invalid() };
        let mut record = reused.unwrap_or_else(empty);
        record.roots.clear();
        record.hitboxes.clear();
        for target in targets {
            record.roots.push(Root {
                position: narrow(target.position),
                rotation: Rotation::from_array(target.rotation),
                eye: narrow(target.eye),
                first_hitbox: record.hitboxes.len(),
                hitboxes: target.hitboxes.len(),
                is_cover: target.material.is_some(),
            });
            record.hitboxes.extend_from_slice(target.hitboxes);
        }
        if let Some(previous) = self.records.back_mut() {
            previous.enclose(&record, &self.sizes);
        }
        self.records.push_back(record);
        self.newest = tick;
    }

    /// The targets in the record that is in force at a tick.
    pub fn roots(&self, tick: usize) -> &[Root] {
        &self.records[self.index_at(tick)].roots
    }

    /// The first target on a bullet's way from a tick to the next, which is not after the newest record.
    #[inline]
    pub fn cast(&self, tick: usize, ray: &Ray, width: f32, limit: f32, spares: impl Fn(u16) -> bool) -> Option<Touch> {
        let index = self.index_at(tick);
        let (record, next) = (&self.records[index], self.records.get(index + 1)?);
        let end = ray.point_at(limit);
        let way = Aabb::new(ray.origin.min(end), ray.origin.max(end)).loosened(width);
        if !way.intersects(&record.all) {
            return None;
        }
        let start = (tick % POSE_EVERY) as f32 / POSE_EVERY as f32;
        let mut first: Option<Touch> = None;
        for (four, boxes) in record.boxes.iter().enumerate() {
            let overlaps = |axis: usize| {
                boxes.min[axis].cmple(Vec4::splat(way.maxs[axis])) & boxes.max[axis].cmpge(Vec4::splat(way.mins[axis]))
            };
            let mut near = (overlaps(0) & overlaps(1) & overlaps(2)).bitmask();
            while near != 0 {
                let target = 4 * four + near.trailing_zeros() as usize;
                near &= near - 1;
                if !spares(target as u16) {
                    let limit = first.map_or(limit, |touch| touch.share);
                    first = record.rewind(next, target, start, ray, width, limit, &self.sizes[target]).or(first);
                }
            }
        }
        first
    }

    fn index_at(&self, tick: usize) -> usize {
        let back = self.newest.saturating_sub(tick).div_ceil(POSE_EVERY);
        self.records.len().saturating_sub(1 + back)
    }
}

impl Record {
    fn enclose(&mut self, next: &Self, sizes: &[Aabb]) {
        let nothing = FourBoxes { min: [Vec4::INFINITY; 3], max: [Vec4::NEG_INFINITY; 3] };
        self.boxes.clear();
        self.boxes.resize(self.roots.len().div_ceil(4), nothing);
        self.all = Aabb::new_invalid();
        for (target, ((from, to), size)) in self.roots.iter().zip(&next.roots).zip(sizes).enumerate() {
            let way = Aabb::new(from.position.min(to.position) + size.mins, from.position.max(to.position) + size.maxs);
            self.all.merge(&way);
            for axis in 0..3 {
                self.boxes[target / 4].min[axis][target % 4] = way.mins[axis];
                self.boxes[target / 4].max[axis][target % 4] = way.maxs[axis];
            }
        }
    }

    /// Takes the ray into one target's frame, for the tick that begins the fraction `start` of the way to `next`.
    #[expect(clippy::too_many_arguments, reason = "one ray and one target")]
    fn rewind(
        &self,
        next: &Self,
        target: usize,
        start: f32,
        ray: &Ray,
        width: f32,
        limit: f32,
        size: &Aabb,
    ) -> Option<Touch> {
        let (from, to, length) = (&self.roots[target], &next.roots[target], 1.0 / POSE_EVERY as f32);
        let width = if from.is_cover { 0.0 } else { width };
        let origin = ray.origin - from.position.lerp(to.position, start);
        let relative = Ray::new(origin, ray.dir - (to.position - from.position) * length);
        let nearest =
            |ray: &Ray, point: Vector| ((point - ray.origin).dot(ray.dir) / ray.dir.length_squared()).clamp(0.0, 1.0);
        let passes = |ray: &Ray, point: Vector, reach: f32| {
            ray.point_at(nearest(ray, point)).distance_squared(point) <= (reach + width) * (reach + width)
        };
        parry3d::query::RayCast::cast_local_ray(&size.loosened(width), &relative, limit, true)?;
        let back = from.rotation.lerp(to.rotation, start + length * nearest(&relative, size.center())).conjugate();
        let local = Ray::new(back * relative.origin, back * relative.dir);

        let mut first: Option<Touch> = None;

        for (now, later) in
            self.hitboxes[from.first_hitbox..][..from.hitboxes].iter().zip(&next.hitboxes[to.first_hitbox..])
        {
            let (placed, next_placed) = (Placed::local(now.shape), Placed::local(later.shape));
            if !passes(&local, placed.center, placed.reach() + ANIMATION) {
                continue;
            }
            let [begins, ends] = [start, start + length].map(|fraction| placed.blend(&next_placed, fraction));
            let moving = Moving { from: begins, to: ends, owner: target as u16 };
            if let Some(share) = moving.cast_ahead(&local, width, first.map_or(limit, |touch| touch.share)) {
                first = Some(Touch { target: moving.owner, zone: now.zone, share, is_cover: from.is_cover });
            }
        }
        first
    }
}

fn measure(target: &Target) -> Aabb {
    let boxes = target.hitboxes.iter().map(|hitbox| Placed::local(hitbox.shape).bounds());
    let all = boxes.fold(Aabb::new_invalid(), |all, one| all.merged(&one)).loosened(ANIMATION);
    let side = all.mins.abs().max(all.maxs.abs()).with_y(0.0).length();
    // It may have been crouching.
    let top = if target.material.is_some() { all.maxs.y } else { all.maxs.y.max(1.85) };
    Aabb::new(Vector::new(-side, all.mins.y, -side), Vector::new(side, top, side))
}
