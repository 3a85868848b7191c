//! The grids that a shot is rounded to before it is flown. Recordings store these steps, so no grid may change.

use std::num::NonZeroU32;

use glam::DVec3;

use crate::base::limits;

/// Frames at 30, 50, 60, 100 and 120 Hz and whole milliseconds all fall on this grid.
pub(crate) const TIME_UNITS_PER_SECOND: f64 = 3000.0;
const STEPS_PER_METRE: f64 = 200.0;
/// From one [`Point`] to the next, in metres.
pub(crate) const GRID_STEP: f64 = 1.0 / STEPS_PER_METRE;
const SPREAD_STEPS_PER_DEGREE: f64 = 1000.0;
/// Millimetres a second, for a shot's own speed.
const SPEED_STEPS_PER_UNIT: f64 = 1000.0;
/// Centimetres a second, for its shooter's velocity.
const VELOCITY_STEPS_PER_UNIT: f64 = 100.0;

/// The most that rounding changes the time between two shots.
pub(crate) const TIME_ROUNDING: f64 = 1.01 / TIME_UNITS_PER_SECOND;
pub(crate) const MAX_TIMESTAMP: i64 = (limits::MAX_TIME * TIME_UNITS_PER_SECOND) as i64;
pub(crate) const MAX_SPREAD_STEPS: u32 = (180.0 * SPREAD_STEPS_PER_DEGREE) as u32;
pub(crate) const MAX_VELOCITY_STEPS: i32 = (limits::MAX_BODY_SPEED * VELOCITY_STEPS_PER_UNIT) as i32;

pub(crate) fn timestamp_of(time: f64) -> i64 {
    nearest(time * TIME_UNITS_PER_SECOND)
}

pub(crate) fn time_of(timestamp: i64) -> f64 {
    timestamp as f64 / TIME_UNITS_PER_SECOND
}

pub(crate) fn fuse_units(seconds: f64) -> NonZeroU32 {
    NonZeroU32::new(timestamp_of(seconds) as u32).unwrap_or(NonZeroU32::MIN)
}

/// `None` where it rounds to the weapon's own spread.
pub(crate) fn spread_steps(degrees: f64, weapons_own: f64) -> Option<u32> {
    let steps = |degrees: f64| ((degrees * SPREAD_STEPS_PER_DEGREE).round() as u32).min(MAX_SPREAD_STEPS);
    Some(steps(degrees)).filter(|&spread| spread != steps(weapons_own))
}

pub(crate) fn degrees_of(steps: u32) -> f64 {
    f64::from(steps) / SPREAD_STEPS_PER_DEGREE
}

pub(crate) fn speed_steps(speed: f64) -> u32 {
    (speed * SPEED_STEPS_PER_UNIT).round() as u32
}

pub(crate) fn speed_of(steps: u32) -> f64 {
    f64::from(steps) / SPEED_STEPS_PER_UNIT
}

pub(crate) fn velocity_steps(velocity: DVec3) -> [i32; 3] {
    velocity.to_array().map(|component| (component * VELOCITY_STEPS_PER_UNIT).round() as i32)
}

pub(crate) fn velocity_of(steps: [i32; 3]) -> DVec3 {
    DVec3::from(steps.map(f64::from)) / VELOCITY_STEPS_PER_UNIT
}

/// A position on the 5 mm grid. Each coordinate is within ±`MAX`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Point(pub [i32; 3]);

impl Point {
    pub const MAX: i32 = (limits::MAX_COORDINATE * STEPS_PER_METRE) as i32;

    pub fn nearest(position: DVec3) -> Self {
        let most = i64::from(Self::MAX);
        Self(position.to_array().map(|metres| nearest(metres * STEPS_PER_METRE).clamp(-most, most) as i32))
    }

    pub fn position(self) -> DVec3 {
        DVec3::from(self.0.map(f64::from)) / STEPS_PER_METRE
    }
}

/// A direction, as a point on an octahedron whose lower half is folded out flat: within 4.1 µrad. Each coordinate
/// is within ±`MAX`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Aim(pub [i32; 2]);

impl Aim {
    pub const MAX: i32 = (1 << 19) - 1;

    pub fn nearest(direction: DVec3) -> Self {
        let point = direction / direction.abs().element_sum();
        let flat = if point.y < 0.0 { fold([point.x, point.z]) } else { [point.x, point.z] };
        Self(flat.map(|coordinate| nearest(coordinate * f64::from(Self::MAX)) as i32))
    }

    pub fn direction(self) -> DVec3 {
        let flat = self.0.map(|steps| f64::from(steps) / f64::from(Self::MAX));
        let height = f64::from(Self::MAX - self.0[0].abs() - self.0[1].abs()) / f64::from(Self::MAX);
        let [x, z] = if height < 0.0 { fold(flat) } else { flat };
        DVec3::new(x, height, z).normalize()
    }
}

/// A coarser [`Aim`], within 2.1 mrad. Each coordinate is within ±`MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Heading(pub [i16; 2]);

impl Heading {
    pub const MAX: i16 = 1023;
    const AIM_STEPS: f64 = Aim::MAX as f64 / Self::MAX as f64;

    pub fn nearest(direction: DVec3) -> Self {
        Self(Aim::nearest(direction).0.map(|steps| nearest(f64::from(steps) / Self::AIM_STEPS) as i16))
    }

    pub fn direction(self) -> DVec3 {
        Aim(self.0.map(|steps| nearest(f64::from(steps) * Self::AIM_STEPS) as i32)).direction()
    }
}

/// Mirrors a point between the inner diamond of the square and its corners. It is its own inverse.
fn fold([x, z]: [f64; 2]) -> [f64; 2] {
    [(1.0 - z.abs()).copysign(x), (1.0 - x.abs()).copysign(z)]
}

/// Rounds half away from zero. `round` is a library call on plain x86-64.
#[inline]
fn nearest(value: f64) -> i64 {
    (value + 0.5_f64.copysign(value)) as i64
}
