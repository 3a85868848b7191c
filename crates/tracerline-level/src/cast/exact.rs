//! The test that decides a hit. It uses only the 64-bit operations that every platform rounds alike.
//!
//! Corners are sheared into a frame in which the ray is the depth axis. A shared corner lands on the same point for
//! all its triangles, and the side of an edge on which the ray passes is found exactly, so there are no cracks.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use glam::DVec3;
use tracerline::Ray;

use self::Axis::{X, Y, Z};
use super::face::{Face, unit};

/// A surface this close to either end of a ray is hit, so that none slips between the chords of a curve.
const END_TOLERANCE: f64 = 1e-9;

/// Rays from further away hit nothing, which keeps the 32-bit tests from overflowing.
const MAX_ORIGIN: f64 = 1e12;

/// The ray with a unit direction, or `None` if it can hit nothing.
#[inline(always)]
pub fn usable(ray: &Ray) -> Option<Ray> {
    // The product is NaN for an infinite length, which is cheaper than a test of its own.
    let in_range = DVec3::from(ray.origin).abs().element_sum() + ray.length * 0.0 <= MAX_ORIGIN;
    if !(in_range && ray.length > 0.0) {
        return None;
    }
    let direction = DVec3::from(ray.direction);
    if (direction.length_squared() - 1.0).abs() < 1e-12 {
        return Some(*ray);
    }
    unit(ray.direction).map(|direction| Ray::new(ray.origin, direction, ray.length))
}

/// An index that needs no bounds check.
#[derive(Clone, Copy, Default)]
pub enum Axis {
    #[default]
    X,
    Y,
    Z,
}

#[derive(Clone, Copy, Default)]
pub struct ExactRay {
    /// The two axes across the ray, then the one that it runs most nearly along.
    pub axes: [Axis; 3],
    /// How far the ray moves along the first two `axes` for each metre along the third.
    pub slope: [f64; 2],
    /// In the order of `axes`.
    origin: [f64; 3],
    pub distance_per_depth: f64,
    length: f64,
}

impl ExactRay {
    #[inline(always)]
    pub fn new(ray: &Ray) -> Self {
        let Ray { origin, direction, length, .. } = ray;
        let (x, y, z) = (direction[0].abs(), direction[1].abs(), direction[2].abs());
        // A table, because a branch on the direction would be mispredicted for every other ray.
        const AXES: [[Axis; 3]; 4] = [[Y, Z, X], [Z, X, Y], [X, Y, Z], [X, Y, Z]];
        let axes = AXES[usize::from(y > x) + 2 * usize::from((z > x) & (z > y))];
        let distance_per_depth = 1.0 / direction[axes[2] as usize];
        Self {
            axes,
            slope: [direction[axes[0] as usize] * distance_per_depth, direction[axes[1] as usize] * distance_per_depth],
            origin: [origin[axes[0] as usize], origin[axes[1] as usize], origin[axes[2] as usize]],
            distance_per_depth,
            length: *length,
        }
    }

    /// How far along the ray the triangle is, if the ray meets it.
    #[inline(always)]
    pub fn distance_to<S: Simd>(&self, simd: S, face: &Face) -> Option<f64> {
        let depth = f64x4::load_array_ref(simd, &face.outline[self.axes[2] as usize]) - self.origin[2];
        let x = (f64x4::load_array_ref(simd, &face.outline[self.axes[0] as usize]) - self.origin[0])
            - depth * self.slope[0];
        let y = (f64x4::load_array_ref(simd, &face.outline[self.axes[1] as usize]) - self.origin[1])
            - depth * self.slope[1];
        let sides = sides_of_edges(simd, x, y);
        let outside = sides.simd_lt(0.0).any_true() & sides.simd_gt(0.0).any_true();

        // Each corner weighs as much as the side of the edge opposite it.
        let ([a, b, c, _], [weight_c, weight_a, weight_b, _]) = (depth.to_array(), sides.to_array());
        let total = weight_a + weight_b + weight_c;
        // A triangle seen edge-on has a total of zero, and so a NaN here, which is in no range.
        let distance = (a + (weight_b * (b - a) + weight_c * (c - a)) / total) * self.distance_per_depth;
        let in_range = (distance >= -END_TOLERANCE) & (distance <= self.length + END_TOLERANCE);
        let from_start = if distance > 0.0 { distance } else { 0.0 };
        (in_range & !outside).then_some(if from_start < self.length { from_start } else { self.length })
    }
}

/// Twice the signed area between the ray and each edge, with the right sign and about ten right digits.
#[inline(always)]
fn sides_of_edges<S: Simd>(simd: S, x: f64x4<S>, y: f64x4<S>) -> f64x4<S> {
    let (next_x, next_y) = (x.rotate_elements_left::<1>(), y.rotate_elements_left::<1>());
    let (left, right) = (x * next_y, y * next_x);
    let areas = left - right;
    // The last lane joins a corner to itself, and is exactly zero.
    let least_trusted = left.abs() * f64x4::load_array(simd, [1e-6, 1e-6, 1e-6, 0.0]);
    if areas.abs().simd_ge(least_trusted).all_true() {
        return areas;
    }
    areas + (product_error(x, next_y) - product_error(y, next_x))
}

/// What rounding takes from `a * b`, found exactly by Dekker's splitting.
#[inline(always)]
fn product_error<S: Simd>(a: f64x4<S>, b: f64x4<S>) -> f64x4<S> {
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    ((a_high * b_high - a * b) + a_high * b_low + a_low * b_high) + a_low * b_low
}

/// Two parts of 26 bits each, whose products need no rounding.
#[inline(always)]
fn halves<S: Simd>(value: f64x4<S>) -> (f64x4<S>, f64x4<S>) {
    let scaled = value * f64::from((1 << 27) + 1);
    let high = scaled - (scaled - value);
    (high, value - high)
}
