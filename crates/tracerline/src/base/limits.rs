//! The ranges of the numbers that a game passes in, and the checks for them.

use glam::DVec3;

use crate::base::error::Error;

/// The largest coordinate, in metres.
pub(crate) const MAX_COORDINATE: f64 = 1e6;
/// The largest time, in seconds. Unix times fit.
pub(crate) const MAX_TIME: f64 = 4e9;
/// The largest speed of a shooter, a target or the wind, in metres a second.
pub(crate) const MAX_BODY_SPEED: f64 = 10_000.0;
/// The most targets in one record.
pub(crate) const MAX_TARGETS: usize = 65_536;
/// The most hitboxes of one target.
pub(crate) const MAX_HITBOXES: usize = 256;
/// The largest size of any configured queue or pool.
pub(crate) const MAX_CAPACITY: usize = 1 << 22;

/// Gives the value back if it is from `min` to `max`, which a NaN never is.
#[inline]
pub(crate) fn within(what: &'static str, value: f64, min: f64, max: f64) -> Result<f64, Error> {
    if value >= min && value <= max { Ok(value) } else { Err(Error::OutOfRange { what, value, min, max }) }
}

pub(crate) fn count(what: &'static str, value: usize, min: usize, max: usize) -> Result<usize, Error> {
    within(what, value as f64, min as f64, max as f64).map(|_| value)
}

pub(crate) fn capacity(what: &'static str, value: usize) -> Result<usize, Error> {
    count(what, value, 1, MAX_CAPACITY)
}

pub(crate) fn time(what: &'static str, value: f64) -> Result<f64, Error> {
    within(what, value, -MAX_TIME, MAX_TIME)
}

/// A time that may repeat the previous one, but not precede it.
pub(crate) fn not_before(what: &'static str, value: f64, previous: f64) -> Result<f64, Error> {
    if time(what, value)? < previous { Err(Error::OutOfOrder { what, time: value, previous }) } else { Ok(value) }
}

/// A vector with no component beyond ±`largest`.
#[inline]
pub(crate) fn vector(what: &'static str, value: [f64; 3], largest: f64) -> Result<DVec3, Error> {
    // One test passes a good vector. Only a bad one is gone through, to name the component.
    if !DVec3::from(value).abs().cmple(DVec3::splat(largest)).all() {
        for component in value {
            within(what, component, -largest, largest)?;
        }
    }
    Ok(value.into())
}

#[inline]
pub(crate) fn position(what: &'static str, value: [f64; 3]) -> Result<DVec3, Error> {
    vector(what, value, MAX_COORDINATE)
}

/// Any finite vector but zero, as a unit vector.
pub(crate) fn direction(what: &'static str, value: [f64; 3]) -> Result<DVec3, Error> {
    let vector = vector(what, value, f64::MAX)?;
    let largest = vector.abs().max_element();
    if largest == 0.0 {
        return Err(Error::ZeroLength(what));
    }
    // Scaled first, so that neither huge nor tiny components are lost in the square.
    Ok((vector / largest).normalize())
}
