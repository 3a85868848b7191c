//! The test that decides a hit. It is scalar and uses only the 64-bit operations that every platform rounds alike.
//!
//! Corners are sheared into a frame in which the ray is the depth axis. A shared corner lands on the same point for
//! all its triangles, and the side of an edge on which the ray passes is found exactly, so there are no cracks.

use glam::DVec3;
use tracerline::Ray;

use self::Axis::{X, Y, Z};
use crate::mesh::Corners;

/// A surface this close to either end of a ray is hit, so that none slips between the chords of a curve.
const END_TOLERANCE: f64 = 1e-9;

/// Rays from further away hit nothing, which keeps the 32-bit tests from overflowing.
const MAX_ORIGIN: f64 = 1e12;

/// The ray with a unit direction, or `None` if it can hit nothing.
#[inline(always)]
pub fn usable(ray: &Ray) -> Option<Ray> {
    let in_range = DVec3::from(ray.origin).abs().element_sum() <= MAX_ORIGIN;
    if !(in_range && ray.length > 0.0 && ray.length.is_finite()) {
        return None;
    }
    let direction = DVec3::from(ray.direction);
    if (direction.length_squared() - 1.0).abs() < 1e-12 {
        return Some(*ray);
    }
    direction.try_normalize().map(|unit| Ray { direction: unit.into(), ..*ray })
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
    distance_per_depth: f64,
    length: f64,
}

impl ExactRay {
    #[inline(always)]
    pub fn new(ray: &Ray) -> Self {
        let Ray { origin, direction, length } = ray;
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
    pub fn distance_to(&self, corners: &Corners) -> Option<f64> {
        let (a, b, c) = (self.shear(&corners[0]), self.shear(&corners[1]), self.shear(&corners[2]));
        let (u, v, w) = (side_of_edge(b, c), side_of_edge(c, a), side_of_edge(a, b));
        let total = u + v + w;
        let outside = ((u < 0.0) | (v < 0.0) | (w < 0.0)) & ((u > 0.0) | (v > 0.0) | (w > 0.0));
        // A triangle seen edge-on has a total of zero, and so a NaN here, which is in no range.
        let distance = (a.z + (v * (b.z - a.z) + w * (c.z - a.z)) / total) * self.distance_per_depth;
        let in_range = (distance >= -END_TOLERANCE) & (distance <= self.length + END_TOLERANCE);
        let from_start = if distance > 0.0 { distance } else { 0.0 };
        (in_range & !outside).then_some(if from_start < self.length { from_start } else { self.length })
    }

    #[inline(always)]
    fn shear(&self, corner: &[f64; 3]) -> DVec3 {
        let depth = corner[self.axes[2] as usize] - self.origin[2];
        let x = (corner[self.axes[0] as usize] - self.origin[0]) - self.slope[0] * depth;
        let y = (corner[self.axes[1] as usize] - self.origin[1]) - self.slope[1] * depth;
        DVec3::new(x, y, depth)
    }
}

/// Twice the signed area between the ray and an edge, with the right sign and about ten right digits.
#[inline(always)]
fn side_of_edge(from: DVec3, to: DVec3) -> f64 {
    let (left, right) = (from.x * to.y, from.y * to.x);
    let area = left - right;
    if area.abs() >= left.abs() * 1e-6 {
        return area;
    }
    area + (product_error(from.x, to.y) - product_error(from.y, to.x))
}

/// What rounding takes from `a * b`, found exactly by Dekker's splitting.
#[cold]
fn product_error(a: f64, b: f64) -> f64 {
    let halves = |value: f64| {
        let scaled = value * f64::from((1 << 27) + 1);
        let high = scaled - (scaled - value);
        (high, value - high)
    };
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    ((a_high * b_high - a * b) + a_high * b_low + a_low * b_high) + a_low * b_low
}
