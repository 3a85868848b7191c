//! How the air slows the simple pellets of one shot, worked out once for all of them.
//!
//! Given how fast the air takes speed, a flight is linear in its launch velocity and in gravity. That rate is all but
//! the same for pellets that leave together, so each one's place is two sums. It is only drawn, and may be a little off.

use glam::{DVec2, DVec3, Vec2};

use crate::flight::chord::CHORD_ERROR;
use crate::flight::curve::Dynamics;
use crate::flight::drag;
use crate::flight::integrator::drag_step;
use crate::model::environment::Environment;
use crate::model::weapon::definition::Drag;

const MAX_KNOTS: usize = 24;
/// A knot follows the last once about this fraction of the speed is lost, or so many seconds have passed.
const KNOT_LOSS: f64 = 0.11;
const KNOT_SECONDS: f64 = 0.2;
/// Pellets share a profile while none can be further than this from its true place along its path, in metres.
const MAX_ERROR: f64 = 0.03;
/// The most of its speed that a pellet loses on one chord, and the most seconds.
const CHORD_LOSS: f64 = 0.5;
const LONGEST_CHORD: f64 = 0.25;

/// What a launch velocity through the air, and gravity, are each multiplied by at one age.
#[derive(Clone, Copy, Debug)]
struct Factors {
    position: DVec2,
    velocity: DVec2,
}

#[derive(Clone, Copy, Debug, Default)]
struct Knot {
    age: f32,
    position: Vec2,
    velocity: Vec2,
}

/// Why a profile goes no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exhausted {
    /// Its pellets have come to differ too much.
    Scattered,
    Full,
}

/// How far the pellets differ from the one that is integrated, and what has come of that.
#[derive(Clone, Copy, Debug, Default)]
struct Scatter {
    /// At most how much their airspeeds differ, for each unit of the velocity's two factors.
    airspeed: DVec2,
    speed_error: f64,
    error: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct DragProfile {
    len: usize,
    knots: [Knot; MAX_KNOTS],
    /// The age at which the flight runs out, as far as is known.
    pub end: f64,
    /// The seconds of each ray, and at most how fast the flight bends.
    pub chord_seconds: f64,
    pub sideways: f64,
    /// The launch velocity through the air that is integrated, and how far that has got.
    launch: DVec3,
    age: f64,
    factors: Factors,
    path: f64,
    scatter: Scatter,
}

impl DragProfile {
    /// For pellets with these launch velocities, of which there is at least one.
    pub fn new(velocities: impl Iterator<Item = DVec3> + Clone, drag: Drag, dynamics: Dynamics<'_>) -> Self {
        let (wind, gravity) = (DVec3::from(dynamics.environment.wind), dynamics.gravity());
        let through_air = velocities.map(|velocity| velocity - wind);
        let speed = through_air.clone().next().map_or(0.0, DVec3::length);
        let launch = through_air.clone().sum::<DVec3>().normalize_or(DVec3::X) * speed;
        let mut scatter = Scatter::default();
        // Linear drag takes the same share of any speed.
        for velocity in through_air.filter(|_| !matches!(drag, Drag::Linear { .. })) {
            let climb = gravity.dot(velocity - launch) / speed.max(1e-3);
            scatter.airspeed = scatter.airspeed.max(DVec2::new(velocity.length() - speed, climb).abs());
        }
        let rate = drag::rate(drag, dynamics.environment, speed);
        // Never zero, which would say that the speed along a chord is even.
        let sideways = gravity.length() + rate * wind.length() + 1e-6;
        let mut knots = [Knot::default(); MAX_KNOTS];
        knots[0].velocity = Vec2::X;
        Self {
            len: 1,
            knots,
            end: dynamics.lifetime,
            chord_seconds: (7.9 * CHORD_ERROR / sideways).sqrt().min(CHORD_LOSS / rate).min(LONGEST_CHORD),
            sideways,
            launch,
            age: 0.0,
            factors: Factors { position: DVec2::ZERO, velocity: DVec2::X },
            path: 0.0,
            scatter,
        }
    }

    /// Works it out up to an age, or to its end if that comes sooner.
    #[inline]
    pub fn reach(&mut self, age: f64, drag: Drag, dynamics: Dynamics<'_>) -> Result<(), Exhausted> {
        while self.age < age.min(self.end) {
            if self.scatter.error > MAX_ERROR {
                return Err(Exhausted::Scattered);
            } else if self.len == MAX_KNOTS {
                return Err(Exhausted::Full);
            }
            self.add_knot(drag, dynamics);
        }
        Ok(())
    }

    /// How far a pellet has come at an age that has been reached, and its velocity there.
    #[inline]
    pub fn motion(&self, launch_velocity: DVec3, gravity: DVec3, environment: &Environment, age: f64) -> [DVec3; 2] {
        let wind = DVec3::from(environment.wind);
        let Factors { position, velocity } = self.factors_at(age);
        let through_air = launch_velocity - wind;
        [
            wind * age + through_air * position.x + gravity * position.y,
            wind + through_air * velocity.x + gravity * velocity.y,
        ]
    }

    /// A cubic joins each two knots.
    #[inline]
    fn factors_at(&self, age: f64) -> Factors {
        let age = age as f32;
        let mut spans = self.knots[..self.len].windows(2).rev();
        let Some([from, to]) = spans.find(|span| span[0].age <= age) else {
            return Factors { position: DVec2::ZERO, velocity: DVec2::X };
        };
        let (time, per_second) = (age - from.age, (to.age - from.age).recip());
        let (fraction, mean) = (time * per_second, (to.position - from.position) * per_second);
        let square = mean * 3.0 - from.velocity * 2.0 - to.velocity;
        let cube = from.velocity + to.velocity - mean * 2.0;
        Factors {
            position: (from.position + (from.velocity + (square + cube * fraction) * fraction) * time).as_dvec2(),
            velocity: (from.velocity + (square * 2.0 + cube * (3.0 * fraction)) * fraction).as_dvec2(),
        }
    }

    #[inline(never)]
    fn add_knot(&mut self, drag: Drag, dynamics: Dynamics<'_>) {
        let (start, mut loss) = (self.age, 0.0);
        while loss < KNOT_LOSS && self.age < start + KNOT_SECONDS {
            loss += self.step(drag, dynamics);
        }
        let Factors { position, velocity } = self.factors;
        self.knots[self.len] =
            Knot { age: self.age as f32, position: position.as_vec2(), velocity: velocity.as_vec2() };
        self.len += 1;
    }

    /// The Runge-Kutta step of an arc, taken on the factors. Returns the fraction of the speed that it takes.
    #[inline]
    fn step(&mut self, drag: Drag, dynamics: Dynamics<'_>) -> f64 {
        let (environment, gravity) = (dynamics.environment, dynamics.gravity());
        let through_air = |factors: DVec2| self.launch * factors.x + gravity * factors.y;
        let rate = |factors: DVec2| drag::rate(drag, environment, through_air(factors).length());
        let change = |factors: DVec2| DVec2::Y - factors * rate(factors);
        let Factors { position, velocity } = self.factors;
        let seconds = drag_step(through_air(velocity).length(), drag, gravity.length(), environment);
        let first_rate = rate(velocity);
        let first = DVec2::Y - velocity * first_rate;
        let second = change(velocity + first * (0.5 * seconds));
        let third = change(velocity + second * (0.5 * seconds));
        let fourth = change(velocity + third * seconds);
        let next = Factors {
            position: position + (velocity + (first + second + third) * (seconds / 6.0)) * seconds,
            velocity: velocity + (first + (second + third) * 2.0 + fourth) * (seconds / 6.0),
        };

        let wind = DVec3::from(environment.wind);
        let [speed, next_speed] = [velocity, next.velocity].map(|factors| (through_air(factors) + wind).length());
        let flown = (through_air(next.position - position) + wind * seconds).length();
        let left = dynamics.entry.weapon.range - self.path;
        if (0.0..=flown).contains(&left) {
            let speed_there = (speed * speed + (next_speed * next_speed - speed * speed) * left / flown).sqrt();
            self.end = self.end.min(self.age + 2.0 * left / (speed + speed_there));
        }
        // Drag grows with about the square of the airspeed, and the factors allow for only its first power.
        self.scatter.speed_error += first_rate * self.scatter.airspeed.dot(velocity) * seconds;
        self.scatter.error += self.scatter.speed_error * seconds;
        (self.age, self.factors, self.path) = (self.age + seconds, next, self.path + flown);
        first_rate * seconds
    }
}
