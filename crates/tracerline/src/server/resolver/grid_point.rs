//! Rounds a place to the grid of shots without taking it through the level.

use glam::DVec3;

use crate::base::quantise::{GRID_STEP, Point};
use crate::flight::response::CLEARANCE;
use crate::geometry::level::{Level, Ray};
use crate::geometry::ray_batch::RayBatch;

/// A place this many metres off a surface is still off it when it has been rounded.
pub(crate) const CLEAR_OF_ROUNDING: f64 = 2.0 * GRID_STEP;

/// The point nearest to `wanted`, among the corners of its cell, that can be seen from `from`. Failing that, the nearest.
pub(crate) fn grid_point_in_sight(from: DVec3, wanted: DVec3, batch: &mut RayBatch, level: &mut dyn Level) -> Point {
    let mut is_in_sight = |point: &Point| {
        let Some(direction) = (point.position() - from).try_normalize() else { return true };
        // Floors and walls often lie just on the grid.
        let length = point.position().distance(from) + CLEARANCE;
        let mut is_clear = true;
        batch.push(0, Ray { origin: from.into(), direction: direction.into(), length });
        batch.cast(level, |_, hit| is_clear = hit.is_none());
        is_clear
    };
    let nearest = Point::nearest(wanted);
    if is_in_sight(&nearest) {
        return nearest;
    }
    let mut corners: [Point; 8] = std::array::from_fn(|corner| {
        let sides = [0, 1, 2].map(|axis| if corner >> axis & 1 == 1 { 0.5 } else { -0.5 });
        Point::nearest(wanted + DVec3::from(sides) * GRID_STEP)
    });
    corners.sort_unstable_by(|a, b| {
        a.position().distance(wanted).total_cmp(&b.position().distance(wanted)).then(a.0.cmp(&b.0))
    });
    corners.into_iter().find(is_in_sight).unwrap_or(nearest)
}
