//! How a target moves from one record to the next.

use glam::DVec3;

use crate::geometry::extent::Extent;
use crate::geometry::rotation::{angle_bound, slerp};
use crate::geometry::solid::Solid;
use crate::geometry::transform::Transform;
use crate::rewind::body::{Body, Onward};
use crate::rewind::limb::Hitboxes;

/// A target as one record has it.
#[derive(Clone, Copy)]
pub(crate) struct Keyframe<'a> {
    pub body: &'a Body,
    pub hitboxes: Hitboxes<'a>,
}

/// A sphere whose centre moves along a segment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweptSphere {
    pub from: DVec3,
    pub span: DVec3,
    pub radius: f64,
}

/// A target between two records. A fraction of 0 is the first record, and 1 the second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion<'a> {
    /// As the first record has it.
    pub body: &'a Body,
    pub from: Transform,
    pub to: Transform,
    pub hitboxes: Hitboxes<'a>,
    /// As many as `hitboxes`. They are those again, if the second record's are of other kinds.
    pub next_hitboxes: Hitboxes<'a>,
    /// The body that `next_hitboxes` are from.
    last_shape: &'a Body,
}

impl<'a> Motion<'a> {
    #[inline]
    pub fn new(first: Keyframe<'a>, second: Keyframe<'a>) -> Self {
        let last_shape = if first.body.onward == Onward::Morphs { second } else { first };
        Self {
            body: first.body,
            from: first.body.transform(),
            to: second.body.transform(),
            hitboxes: first.hitboxes,
            next_hitboxes: last_shape.hitboxes,
            last_shape: last_shape.body,
        }
    }

    /// A box in its own frame that holds it all the way.
    #[inline]
    pub fn local_extent(&self) -> Extent {
        let (now, next) = (self.body.local_extent(), self.last_shape.local_extent());
        Extent::between(now.min().min(next.min()), now.max().max(next.max()))
    }

    /// A moving sphere that holds it.
    #[inline]
    pub fn sphere(&self) -> SweptSphere {
        /// Covers the rounding of the 32-bit boxes, in metres.
        const MARGIN: f64 = 0.002;
        let (now, next) = (self.body.local_extent(), self.last_shape.local_extent());
        let center = now.center.as_dvec3();
        let next_center = next.center.as_dvec3();
        let radius = now.half.as_dvec3().length_squared().max(next.half.as_dvec3().length_squared()).sqrt();
        // A turn swings the sphere's centre off the straight line.
        let half_angle = 0.5 * angle_bound(self.from.rotation, self.to.rotation);
        let lever = center.length_squared().max(next_center.length_squared()).sqrt();
        let swing = half_angle * (lever * half_angle + center.distance(next_center));
        let from = self.from.to_world(center);
        SweptSphere { from, span: self.to.to_world(next_center) - from, radius: radius + MARGIN + swing }
    }

    /// Its own frame, a fraction of the way.
    #[inline]
    pub fn transform(&self, fraction: f64) -> Transform {
        let (from, to) = (self.from, self.to);
        Transform {
            position: from.position + (to.position - from.position) * fraction,
            rotation: if from.rotation == to.rotation {
                from.rotation
            } else {
                slerp(from.rotation, to.rotation, fraction)
            },
        }
    }

    /// A hitbox's centre in the target's own frame, and its form, a fraction of the way.
    pub fn hitbox(&self, index: usize, fraction: f64) -> (DVec3, Solid) {
        let (center, solid) = Solid::of(&self.hitboxes.shape(index));
        let (next_center, next_solid) = Solid::of(&self.next_hitboxes.shape(index));
        (center + (next_center - center) * fraction, solid.blend(&next_solid, fraction))
    }

    /// The hitbox that is nearest to a point in the target's own frame, and the distance to its surface, which is
    /// negative inside. A tie goes to the first.
    pub fn nearest_hitbox(&self, fraction: f64, point: DVec3) -> Option<(usize, f64)> {
        let distances = (0..self.hitboxes.len()).map(|index| {
            let (center, solid) = self.hitbox(index, fraction);
            (index, solid.distance(point - center))
        });
        distances.min_by(|(_, a), (_, b)| a.total_cmp(b))
    }
}
