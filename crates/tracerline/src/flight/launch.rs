//! A pellet's first leg: its shot's aim, turned by the pattern and scattered by the spread.

use glam::DVec3;

use crate::base::hash::mix;
use crate::base::quantise;
use crate::flight::curve::Dynamics;
use crate::model::leg::Leg;
use crate::model::shot::Shot;
use crate::model::weapon::entry::half_sine;

impl Leg {
    pub fn launch(shot: &Shot, pellet: u16, dynamics: Dynamics<'_>) -> Self {
        let entry = dynamics.entry;
        let weapon = &entry.weapon;
        let spread = shot.spread().unwrap_or(weapon.spread);
        let mut direction = shot.aim.direction();
        if let Some(&offset) = weapon.pattern.get(usize::from(pellet)) {
            direction = turn(direction, offset, dynamics.environment.gravity.into());
        }
        if spread > 0.0 {
            let shot_bits = u64::from(shot.id.shooter.0) << 32 | u64::from(shot.id.number);
            let seed = mix(mix(mix(dynamics.environment.seed) ^ shot_bits) ^ u64::from(pellet));
            let half_sine = shot.spread().map_or(entry.spread_sine, half_sine);
            direction = scatter(direction, half_sine, seed);
        }
        // Bytes may give a speed that the weapon does not have.
        let speed = shot.speed().unwrap_or(entry.speed).clamp(entry.min_speed(), entry.speed);
        let inherited = quantise::velocity_of(shot.options.velocity) * weapon.inherit_velocity;
        Self::new(shot.origin.position(), direction * speed + inherited)
    }
}

/// `forward`, turned so many degrees right and then up. Up is against gravity, or +Y where there is none.
#[inline(never)]
fn turn(forward: DVec3, degrees: [f64; 2], gravity: DVec3) -> DVec3 {
    // A shot straight up or down has no right of its own, so any will do.
    let right = forward.cross((-gravity).normalize_or(DVec3::Y)).try_normalize();
    let right = right.unwrap_or_else(|| forward.any_orthonormal_vector());
    let [(yaw_sine, yaw_cosine), (pitch_sine, pitch_cosine)] = degrees.map(|angle| libm::sincos(angle.to_radians()));
    (forward * yaw_cosine + right * yaw_sine) * pitch_cosine + right.cross(forward) * pitch_sine
}

/// A direction that is uniform over the solid angle of the cone round `axis`.
/// `half_sine` is the sine of half the angle from the axis to its edge.
fn scatter(axis: DVec3, half_sine: f64, seed: u64) -> DVec3 {
    let [radial, around] = [seed >> 32, seed & 0xffff_ffff].map(|bits| bits as f64 / (1_u64 << 32) as f64);
    // One minus the cosine of the angle from the axis. A cap's area grows evenly with it.
    let versine = 2.0 * radial * half_sine * half_sine;
    let sideways = (versine * (2.0 - versine)).sqrt();
    let (sine, cosine) = libm::sincos(std::f64::consts::TAU * around);
    let right = axis.cross(if axis.y.abs() < 0.9 { DVec3::Y } else { DVec3::X }).normalize();
    axis * (1.0 - versine) + (right * cosine + axis.cross(right) * sine) * sideways
}
