//! Quaternions: checking a game's, and turning from one to another.

use glam::{DQuat, Quat, Vec4};

use crate::base::error::Error;
use crate::base::limits;

/// With a cosine above this between two quaternions, a straight blend is as good as an arc, and needs no sines.
const NEARLY_EQUAL: f64 = 0.998;

/// A game's quaternion, widened and of unit length.
#[inline]
pub(crate) fn unit_rotation(rotation: [f32; 4]) -> DQuat {
    Quat::from_array(rotation).as_dquat().normalize()
}

/// At least the angle between two rotations, the short way, and at most 11 % more.
#[inline]
pub(crate) fn angle_bound(from: DQuat, to: DQuat) -> f64 {
    // The angle is from 2 to π/√2 times the distance between the nearer pair of quaternions.
    2.23 * (from - to).length_squared().min((from + to).length_squared()).sqrt()
}

/// Turns at an even rate, the short way. It takes its sines from `libm`, so every platform gives the same bits.
pub(crate) fn slerp(from: DQuat, to: DQuat, fraction: f64) -> DQuat {
    let cosine = from.dot(to);
    let to = if cosine < 0.0 { -to } else { to };
    let mut from_weight = 1.0 - fraction;
    let mut to_weight = fraction;
    if cosine.abs() < NEARLY_EQUAL {
        let angle = libm::acos(cosine.abs());
        from_weight = libm::sin(from_weight * angle);
        to_weight = libm::sin(to_weight * angle);
    }
    (from * from_weight + to * to_weight).normalize()
}

/// Whether a quaternion can be brought to unit length.
#[inline]
pub(crate) fn is_rotation(rotation: [f32; 4]) -> bool {
    (1e-12..=1e12).contains(&Vec4::from(rotation).length_squared())
}

#[inline]
pub(crate) fn check_rotation(what: &'static str, rotation: [f32; 4]) -> Result<(), Error> {
    if is_rotation(rotation) { Ok(()) } else { name_the_fault(what, rotation) }
}

#[cold]
fn name_the_fault(what: &'static str, rotation: [f32; 4]) -> Result<(), Error> {
    for component in rotation {
        limits::within(what, component.into(), -1e5, 1e5)?;
    }
    Err(Error::ZeroLength(what))
}
