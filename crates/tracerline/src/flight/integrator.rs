//! One Runge-Kutta step of a flight with drag, thrust or homing, as a cubic in time.

use glam::DVec3;

use crate::base::quantise::Heading;
use crate::flight::drag;
use crate::model::environment::Environment;
use crate::model::weapon::definition::{Drag, Weapon};

/// In seconds.
const LONGEST_STEP: f64 = 0.125;
/// The last of a turn, or of a motor's push, is spread over at least so many seconds, so that steps stay few.
const SHORTEST_FINISH: f64 = 0.02;
/// The most that one step turns, in radians.
const WIDEST_TURN: f64 = 0.3;
/// A pellet that is this near to its heading, in radians, or to its top speed, as a fraction, has reached it.
const REACHED: f64 = 1e-4;

pub(crate) struct IntegrationStep {
    pub seconds: f64,
    /// The position's terms in the first, second and third power of the time.
    pub terms: [DVec3; 3],
}

#[inline(never)]
pub(crate) fn integrate(velocity: DVec3, drag: Drag, gravity: DVec3, environment: &Environment) -> IntegrationStep {
    let step = drag_step(airspeed(velocity, environment), drag, gravity.length(), environment);
    runge_kutta(velocity, step, |velocity| gravity - resistance(velocity, drag, environment))
}

/// For a weapon with thrust or homing. A step ends where the pellet reaches its top speed or its heading.
#[inline(never)]
pub(crate) fn integrate_powered(
    velocity: DVec3,
    weapon: &Weapon,
    heading: Option<Heading>,
    environment: &Environment,
) -> IntegrationStep {
    let gravity = DVec3::from(environment.gravity) * weapon.gravity_scale;
    let (speed, forward) = (velocity.length(), velocity.normalize_or_zero());
    let motor = weapon.thrust.filter(|thrust| thrust.acceleration > 0.0 && speed > 0.0);
    let motor = motor.filter(|thrust| speed < thrust.max_speed * (1.0 - REACHED));
    let (push, gain) = motor.map_or((0.0, 0.0), |thrust| (thrust.acceleration, thrust.max_speed - speed));
    let turn_rate = weapon.homing.map_or(0.0, |homing| homing.turn.to_radians());
    let turn = heading.filter(|_| turn_rate > 0.0 && speed > 0.0).map(|heading| turn_to(forward, heading.direction()));
    let (axis, angle) = turn.filter(|&(_, angle)| angle > REACHED).unwrap_or((DVec3::ZERO, 0.0));

    if gravity == DVec3::ZERO && weapon.drag.is_none() && angle == 0.0 {
        let seconds = if push > 0.0 { gain / push } else { f64::INFINITY };
        return IntegrationStep { seconds, terms: [velocity, forward * (0.5 * push), DVec3::ZERO] };
    }
    let mut step = weapon.drag.map_or(LONGEST_STEP, |drag| {
        drag_step(airspeed(velocity, environment), drag, gravity.length() + push, environment)
    });
    if push > 0.0 {
        step = step.min((gain / push).max(SHORTEST_FINISH));
    }
    if angle > WIDEST_TURN {
        step = step.min(WIDEST_TURN / turn_rate);
    } else if angle > 0.0 {
        step = step.min((angle / turn_rate).max(SHORTEST_FINISH));
    }
    let push = push.min(gain / step);
    let spin = axis * turn_rate.min(angle / step);
    runge_kutta(velocity, step, |velocity| {
        let air = weapon.drag.map_or(DVec3::ZERO, |drag| resistance(velocity, drag, environment));
        gravity - air + velocity.normalize_or_zero() * push + spin.cross(velocity)
    })
}

/// The unit axis and the angle of the shortest turn between two unit vectors.
pub(crate) fn turn_to(from: DVec3, to: DVec3) -> (DVec3, f64) {
    let across = from.cross(to);
    let axis = across.try_normalize().unwrap_or_else(|| from.any_orthonormal_vector());
    (axis, libm::atan2(across.length(), from.dot(to)))
}

#[inline(always)]
fn resistance(velocity: DVec3, drag: Drag, environment: &Environment) -> DVec3 {
    let through_air = velocity - DVec3::from(environment.wind);
    through_air * drag::rate(drag, environment, through_air.length())
}

#[inline(always)]
fn airspeed(velocity: DVec3, environment: &Environment) -> f64 {
    (velocity - DVec3::from(environment.wind)).length()
}

/// `gain` is the most that the speed can grow in a second.
#[inline(always)]
pub(crate) fn drag_step(airspeed: f64, drag: Drag, gain: f64, environment: &Environment) -> f64 {
    let loss = drag::step_loss(drag, environment, airspeed);
    let step_at = |airspeed: f64| (loss / drag::rate(drag, environment, airspeed)).min(LONGEST_STEP);
    // A slow bullet's drag grows as it falls, so the step allows for the speed that it may gain.
    step_at(airspeed + gain * step_at(airspeed))
}

#[inline(always)]
fn runge_kutta(velocity: DVec3, step: f64, acceleration: impl Fn(DVec3) -> DVec3) -> IntegrationStep {
    let first = acceleration(velocity);
    let second = acceleration(velocity + first * (0.5 * step));
    let third = acceleration(velocity + second * (0.5 * step));
    let fourth = acceleration(velocity + third * step);
    // The cubic that has the step's position and velocity at both of its ends.
    let square = (first + second + third) * 0.5 - (first + (second + third) * 2.0 + fourth) / 6.0;
    let cube = (fourth - first) / (6.0 * step);
    IntegrationStep { seconds: step, terms: [velocity, square, cube] }
}
