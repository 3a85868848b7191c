//! A pellet's path through the air, as a run of cubic arcs.

use glam::DVec3;

use super::{Environment, Leg, drag};
use crate::Drag;
use crate::weapon::Entry;

/// The longest step of the integration, in seconds.
const LONGEST_ARC: f64 = 0.125;

/// Everything but the shot that a flight depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dynamics<'a> {
    pub entry: &'a Entry,
    pub environment: &'a Environment,
}

impl Dynamics<'_> {
    pub fn gravity(&self) -> DVec3 {
        DVec3::from(self.environment.gravity) * self.entry.weapon.gravity_scale
    }
}

/// One arc of a leg, from which the following ones can be found.
///
/// Without drag the whole leg is one arc. With it, each arc is one Runge-Kutta step whose length depends only on the
/// pellet's state, so no tick or frame rate shows in the result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Curve {
    start: f64,
    end: f64,
    /// The position's polynomial in the time since `start`, lowest power first.
    terms: [DVec3; 4],
}

impl Curve {
    pub fn new(leg: &Leg, dynamics: Dynamics<'_>) -> Self {
        if leg.wear.resting {
            return Self::parabola(leg.age, leg.position, DVec3::ZERO, DVec3::ZERO);
        }
        Self::arc(leg.age, leg.position, leg.velocity, dynamics)
    }

    /// Moves on to the arc that holds `age`.
    #[inline]
    pub fn reach(&mut self, age: f64, dynamics: Dynamics<'_>) {
        while age >= self.end {
            *self = Self::arc(self.end, self.position(self.end), self.velocity(self.end), dynamics);
        }
    }

    pub fn end(&self) -> f64 {
        self.end
    }

    #[inline]
    pub fn position(&self, age: f64) -> DVec3 {
        let ([constant, linear, square, cube], time) = (self.terms, age - self.start);
        constant + (linear + (square + cube * time) * time) * time
    }

    #[inline]
    pub fn velocity(&self, age: f64) -> DVec3 {
        let ([_, linear, square, cube], time) = (self.terms, age - self.start);
        linear + (square * 2.0 + cube * (3.0 * time)) * time
    }

    /// The greatest acceleration between two ages.
    pub fn bend(&self, from: f64, to: f64) -> f64 {
        let squared = |age: f64| (self.terms[2] * 2.0 + self.terms[3] * (6.0 * (age - self.start))).length_squared();
        squared(from).max(squared(to)).sqrt()
    }

    /// The age at which the curve passes from the front of a plane to its back, if it does between the two ages.
    pub fn crossing(&self, point: DVec3, normal: DVec3, mut before: f64, mut after: f64) -> Option<f64> {
        let [constant, linear, square, cube] =
            [self.terms[0] - point, self.terms[1], self.terms[2], self.terms[3]].map(|term| term.dot(normal));
        let height = |age: f64| {
            let time = age - self.start;
            constant + (linear + (square + cube * time) * time) * time
        };
        if height(before) <= 0.0 || height(after) > 0.0 {
            return None;
        }
        for _ in 0..8 {
            let middle = 0.5 * (before + after);
            *(if height(middle) > 0.0 { &mut before } else { &mut after }) = middle;
        }
        Some(before + (after - before) * height(before) / (height(before) - height(after)))
    }

    fn parabola(start: f64, position: DVec3, velocity: DVec3, gravity: DVec3) -> Self {
        Self { start, end: f64::INFINITY, terms: [position, velocity, gravity * 0.5, DVec3::ZERO] }
    }

    fn arc(start: f64, position: DVec3, velocity: DVec3, dynamics: Dynamics<'_>) -> Self {
        match dynamics.entry.weapon.drag {
            Some(drag) => Self::integrate(start, position, velocity, drag, dynamics),
            None => Self::parabola(start, position, velocity, dynamics.gravity()),
        }
    }

    fn integrate(start: f64, position: DVec3, velocity: DVec3, drag: Drag, dynamics: Dynamics<'_>) -> Self {
        let (environment, gravity) = (dynamics.environment, dynamics.gravity());
        let wind = DVec3::from(environment.wind);
        let acceleration = |velocity: DVec3| {
            let through_air = velocity - wind;
            gravity - through_air * drag::rate(drag, environment, through_air.length())
        };
        let airspeed = (velocity - wind).length();
        let loss = drag::step_loss(drag, environment, airspeed);
        let step_at = |airspeed: f64| (loss / drag::rate(drag, environment, airspeed)).min(LONGEST_ARC);
        // A slow bullet's drag grows as it falls, so the step allows for the speed that it may gain.
        let step = step_at(airspeed + gravity.length() * step_at(airspeed));

        let first = acceleration(velocity);
        let second = acceleration(velocity + first * (0.5 * step));
        let third = acceleration(velocity + second * (0.5 * step));
        let fourth = acceleration(velocity + third * step);
        // The cubic that has the step's position and velocity at both of its ends.
        let square = (first + second + third) * 0.5 - (first + (second + third) * 2.0 + fourth) / 6.0;
        let cube = (fourth - first) / (6.0 * step);
        Self { start, end: start + step, terms: [position, velocity, square, cube] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Speed, Weapon};

    #[test]
    fn the_arcs_of_any_load_follow_a_far_finer_integration() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..200 {
            let (speed, bc) = (60.0 + 1400.0 * random.f64(), 0.01 * 100_f64.powf(random.f64()));
            let drag = if random.bool() { Drag::G1 { bc } } else { Drag::G7 { bc } };
            let weapon =
                Weapon { drag: Some(drag), gravity_scale: 1.0, ..Weapon::new("load", Speed::Finite(speed), 1.0) };
            let (entry, wind) = (&Entry::new(weapon).unwrap(), DVec3::Z * 10.0 * random.f64());
            let environment = &Environment { wind: wind.into(), ..Environment::default() };
            let dynamics = Dynamics { entry, environment };
            let acceleration = |velocity: DVec3| {
                dynamics.gravity() - (velocity - wind) * drag::rate(drag, environment, velocity.distance(wind))
            };

            let (mut position, mut velocity, step) = (DVec3::ZERO, DVec3::X * speed, 1e-4);
            let mut curve = Curve::new(&Leg::new(position, velocity), dynamics);
            for index in 1..=30_000 {
                let midway = velocity + acceleration(velocity) * (0.5 * step);
                (position, velocity) = (position + midway * step, velocity + acceleration(midway) * step);
                if index % 1000 == 0 {
                    let age = f64::from(index) * step;
                    curve.reach(age, dynamics);
                    let errors = [
                        (curve.position(age) - position) / position,
                        (curve.velocity(age) - velocity) / velocity.length(),
                    ];
                    assert!(errors.iter().all(|error| error.abs().max_element() < 0.001), "case {case}: {errors:?}");
                }
            }
        }
    }
}
