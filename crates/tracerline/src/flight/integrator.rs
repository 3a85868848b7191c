//! One Runge-Kutta step of a flight with drag, as a cubic in time.

use glam::DVec3;

use crate::flight::drag;
use crate::model::environment::Environment;
use crate::model::weapon::definition::Drag;

/// In seconds.
const LONGEST_STEP: f64 = 0.125;

pub(crate) struct IntegrationStep {
    pub seconds: f64,
    /// The position's terms in the first, second and third power of the time.
    pub terms: [DVec3; 3],
}

#[inline(never)]
pub(crate) fn integrate(velocity: DVec3, drag: Drag, gravity: DVec3, environment: &Environment) -> IntegrationStep {
    let wind = DVec3::from(environment.wind);
    let acceleration = |velocity: DVec3| {
        let through_air = velocity - wind;
        gravity - through_air * drag::rate(drag, environment, through_air.length())
    };
    let airspeed = (velocity - wind).length();
    let loss = drag::step_loss(drag, environment, airspeed);
    let step_at = |airspeed: f64| (loss / drag::rate(drag, environment, airspeed)).min(LONGEST_STEP);
    // A slow bullet's drag grows as it falls, so the step allows for the speed that it may gain.
    let step = step_at(airspeed + gravity.length() * step_at(airspeed));

    let first = acceleration(velocity);
    let second = acceleration(velocity + first * (0.5 * step));
    let third = acceleration(velocity + second * (0.5 * step));
    let fourth = acceleration(velocity + third * step);
    // The cubic that has the step's position and velocity at both of its ends.
    let square = (first + second + third) * 0.5 - (first + (second + third) * 2.0 + fourth) / 6.0;
    let cube = (fourth - first) / (6.0 * step);
    IntegrationStep { seconds: step, terms: [velocity, square, cube] }
}
