//! A straight piece of a flight, by which relevance finds the viewers that are near to it.

use glam::Vec3A;

use crate::base::id::ShotId;
use crate::flight::curve::Curve;

/// A stretch stays about this near to its arc, in metres.
const SAG: f64 = 0.25;
const MAX_STRETCHES_OF_AN_ARC: f64 = 16.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    pub shot: ShotId,
    pub from: Vec3A,
    pub to: Vec3A,
    /// In how many seconds the pellet is at each end. Zero for what it has flown.
    pub due: [f32; 2],
}

impl Stretch {
    /// Gives the stretches of an arc between two ages, for a pellet whose age is `age` now.
    #[inline]
    pub fn cut(shot: ShotId, curve: &Curve, [start, end]: [f64; 2], age: f64, mut visit: impl FnMut(Self)) {
        let needed = (end - start) * (curve.max_acceleration / (8.0 * SAG)).sqrt();
        let count = needed.min(MAX_STRETCHES_OF_AN_ARC) as u32 + 1;
        let mut before = (start, curve.position(start).as_vec3a());
        for index in 1..=count {
            let cut = start + (end - start) * f64::from(index) / f64::from(count);
            let to = curve.position(cut).as_vec3a();
            visit(Self { shot, from: before.1, to, due: [before.0, cut].map(|due| (due - age).max(0.0) as f32) });
            before = (cut, to);
        }
    }
}
