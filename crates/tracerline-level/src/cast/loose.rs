//! The 32-bit vector tests. They may pass what the ray misses, but never drop what it hits, so their rounding, which
//! differs between processors, changes no result.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::candidates::Candidates;
use super::exact::{Axis, ExactRay};
use crate::bvh::{LANES, LEAST_SLACK, Leaf, NO_TRIANGLE, Node, RELATIVE_SLACK};

/// Stands in for the inverse of zero, and leaves every product finite.
const MAX_INVERSE: f32 = 1e18;

#[derive(Clone, Copy, Default)]
pub struct LooseRay {
    inverse: [f32; 3],
    /// The distance to a plane is its coordinate times `inverse`, plus one of these.
    entry_offset: [f32; 3],
    exit_offset: [f32; 3],
    /// Bit `axis` is set if the ray runs backwards along it.
    pub octant: u32,
    /// Where the side that the ray meets first starts in a node's planes for each axis: 0 or `LANES`.
    near_side: [u8; 3],
    /// As in [`ExactRay`].
    axes: [Axis; 3],
    origin: [f32; 3],
    slope: [f32; 2],
    distance_per_depth: f32,
    slack: f32,
}

impl LooseRay {
    #[inline(always)]
    pub fn new(ray: &tracerline::Ray, exact: &ExactRay, centre: [f64; 3]) -> Self {
        let local = |axis: usize| (ray.origin[axis] - centre[axis]) as f32;
        let origin = [local(0), local(1), local(2)];
        let slack = (origin[0].abs() + origin[1].abs() + origin[2].abs()) * RELATIVE_SLACK + LEAST_SLACK;
        let axes = exact.axes;
        let mut loose = Self {
            axes,
            origin: [origin[axes[0] as usize], origin[axes[1] as usize], origin[axes[2] as usize]],
            slope: [exact.slope[0] as f32, exact.slope[1] as f32],
            distance_per_depth: exact.distance_per_depth as f32,
            slack,
            ..Self::default()
        };
        for (axis, start) in origin.into_iter().enumerate() {
            let inverse = (1.0 / ray.direction[axis] as f32).clamp(-MAX_INVERSE, MAX_INVERSE);
            loose.inverse[axis] = inverse;
            loose.entry_offset[axis] = -start * inverse - slack * inverse.abs();
            loose.exit_offset[axis] = -start * inverse + slack * inverse.abs();
            loose.near_side[axis] = u8::from(inverse.is_sign_negative()) * LANES as u8;
            loose.octant |= u32::from(inverse.is_sign_negative()) << axis;
        }
        loose
    }

    /// Where the ray enters and leaves each child's box, within `0..=reach`. It misses those that it leaves first.
    #[inline(always)]
    pub fn cross_boxes<S: Simd>(&self, simd: S, node: &Node, reach: f32) -> (f32x8<S>, f32x8<S>) {
        let (mut entry, mut exit) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, reach));
        for (axis, sides) in node.planes.iter().enumerate() {
            let (sides, near_side) = (sides.as_flattened(), usize::from(self.near_side[axis]) & LANES);
            let near = f32x8::from_slice(simd, &sides[near_side..][..LANES]);
            let far = f32x8::from_slice(simd, &sides[near_side ^ LANES..][..LANES]);
            entry = entry.max(near.mul_add(self.inverse[axis], self.entry_offset[axis]));
            exit = exit.min(far.mul_add(self.inverse[axis], self.exit_offset[axis]));
        }
        (entry, exit)
    }

    /// The triangles that the ray's line may pass through, other than the one that is `known` to be hit.
    #[inline(always)]
    pub fn candidates<S: Simd>(&self, simd: S, leaf: &Leaf, known: u32) -> Candidates {
        let (present, earliest) = self.sift(simd, leaf, known);
        Candidates::new(simd, present, earliest)
    }

    /// The same, for a caller that would rather branch.
    #[inline(always)]
    pub fn any_candidates<S: Simd>(&self, simd: S, leaf: &Leaf, known: u32) -> Option<Candidates> {
        let (present, earliest) = self.sift(simd, leaf, known);
        if present.any_true() { Some(Candidates::new(simd, present, earliest)) } else { None }
    }

    /// Which lanes are candidates, and a distance that each cannot be nearer than.
    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, leaf: &Leaf, known: u32) -> (mask32x8<S>, f32x8<S>) {
        let (a, b, c) = (self.shear(simd, leaf, 0), self.shear(simd, leaf, 1), self.shear(simd, leaf, 2));
        let (u, v, w) = (b.side_of_edge(c), c.side_of_edge(a), a.side_of_edge(b));

        // Each sheared coordinate is off by less than `error`, and each side has four of them as factors.
        let spread = a.spread().max(b.spread()).max(c.spread());
        let depth = a.depth.abs().max(b.depth.abs()).max(c.depth.abs());
        let error = (spread + depth).mul_add(RELATIVE_SLACK, self.slack);
        let doubt = error * 4.0 * (spread + error);

        let inside = u.min(v).min(w).simd_ge(-doubt) | u.max(v).max(w).simd_le(doubt);
        let triangles = u32x8::load_array_ref(simd, &leaf.triangles);
        let is_new = triangles.simd_ne(NO_TRIANGLE) & triangles.simd_ne(known);

        // Doubt in the three weights moves the hit along the triangle's depth. A metre of depth is under two of ray.
        let (to_b, to_c, per_total) = (b.depth - a.depth, c.depth - a.depth, (u + v + w).recip());
        let distance = v.mul_add(to_b, w * to_c).mul_add(per_total, a.depth) * self.distance_per_depth;
        let depth_error = (doubt * 3.0 * (to_b.abs() + to_c.abs())).mul_add(per_total.abs(), error);
        (inside & is_new, distance - depth_error * 2.0)
    }

    #[inline(always)]
    fn shear<S: Simd>(&self, simd: S, leaf: &Leaf, corner: usize) -> Sheared<S> {
        let x = f32x8::load_array_ref(simd, &leaf.coordinates[self.axes[0] as usize][corner]) - self.origin[0];
        let y = f32x8::load_array_ref(simd, &leaf.coordinates[self.axes[1] as usize][corner]) - self.origin[1];
        let depth = f32x8::load_array_ref(simd, &leaf.coordinates[self.axes[2] as usize][corner]) - self.origin[2];
        Sheared { x: depth.mul_sub(self.slope[0], x), y: depth.mul_sub(self.slope[1], y), depth }
    }
}

/// One corner of each of a leaf's triangles, as seen along the ray.
#[derive(Clone, Copy)]
struct Sheared<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
    depth: f32x8<S>,
}

impl<S: Simd> Sheared<S> {
    #[inline(always)]
    fn side_of_edge(self, to: Self) -> f32x8<S> {
        self.x.mul_sub(to.y, self.y * to.x)
    }

    #[inline(always)]
    fn spread(self) -> f32x8<S> {
        self.x.abs().max(self.y.abs())
    }
}
