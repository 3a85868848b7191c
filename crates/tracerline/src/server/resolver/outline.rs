//! Points round the edge of a hitbox as a blast sees it. Where cover hides only part of it, one of them shows.

use glam::DVec3;

use crate::geometry::solid::Solid;

/// The points lie this share of the way out, so that a line to one surely enters the hitbox.
const INSET: f64 = 0.97;
/// A capsule has points across it about so many metres apart, at up to so many places between its ends.
const SPACING: f64 = 0.25;
const MAX_RUNGS: u32 = 7;
/// No outline has more points.
pub(crate) const MAX_POINTS: usize = 27;

/// `eye` and the points are relative to the solid's centre.
pub(crate) fn visit_outline(solid: &Solid, eye: DVec3, mut visit: impl FnMut(DVec3)) {
    match *solid {
        Solid::Capsule { half_axis, radius } => {
            let view = eye.normalize_or(DVec3::X);
            let side = half_axis.cross(view).try_normalize().or(DVec3::Y.cross(view).try_normalize());
            let side = side.unwrap_or(DVec3::X) * (INSET * radius);
            // Across the view, towards the end that `half_axis` points to.
            let tip = view.cross(side);
            let length = 2.0 * half_axis.length();
            if length < radius {
                for diagonal in [tip + side, tip - side].map(|sum| sum * std::f64::consts::FRAC_1_SQRT_2) {
                    let end = half_axis + diagonal;
                    [end, -end].into_iter().for_each(&mut visit);
                }
            }
            for end in [half_axis + tip, half_axis + side, half_axis - side] {
                [end, -end].into_iter().for_each(&mut visit);
            }
            let rungs = ((length / SPACING) as u32).min(MAX_RUNGS);
            let rungs = if length < radius { rungs.min(1) } else { rungs };
            for rung in 1..=rungs {
                let middle = half_axis * (2.0 * f64::from(rung) / f64::from(rungs + 1) - 1.0);
                [middle, middle + side, middle - side].into_iter().for_each(&mut visit);
            }
        }
        Solid::Cuboid { half, rotation } => {
            for index in 0..27 {
                let steps = [index % 3, index / 3 % 3, index / 9].map(|step| f64::from(step - 1));
                visit(rotation * (half * DVec3::from(steps) * INSET));
            }
        }
    }
}
