//! A pellet's path through the air, as a run of cubic arcs.

use glam::DVec3;

use crate::base::quantise::Heading;
use crate::flight::chord::{CHANGE_MARGIN, CHORD_ERROR, Chord};
use crate::flight::integrator::{IntegrationStep, integrate, integrate_powered};
use crate::geometry::extent::FatSegment;
use crate::geometry::level::Bounds;
use crate::model::course::Course;
use crate::model::environment::Environment;
use crate::model::leg::{Leg, Wear};
use crate::model::shot::Shot;
use crate::model::weapon::entry::WeaponEntry;
use crate::model::weapon::table::Weapons;
use crate::model::weapon::validate::MAX_LIFETIME;

/// Bisection narrows a crossing by so many halvings, and a straight line does the rest.
const CROSSING_HALVINGS: u32 = 8;
/// A radius grows in steps of so many metres, but none of under so many seconds.
const GROWTH_STEP: f64 = 0.01;
const SHORTEST_GROWTH_STEP: f64 = 0.002;

/// Everything but the shot that a flight depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dynamics<'a> {
    pub entry: &'a WeaponEntry,
    pub environment: &'a Environment,
    /// The age at which the flight runs out.
    pub lifetime: f64,
    /// What a homing pellet turns to.
    pub heading: Option<Heading>,
}

impl<'a> Dynamics<'a> {
    /// Those of a pellet with no fuse, which has not been relaunched.
    #[inline(always)]
    pub fn new(entry: &'a WeaponEntry, environment: &'a Environment) -> Self {
        Self { entry, environment, lifetime: entry.weapon.lifetime, heading: None }
    }

    /// Those of a shot's launch. Its weapon is in the table.
    #[inline(always)]
    pub fn of(shot: &Shot, weapons: &'a Weapons, environment: &'a Environment) -> Self {
        let entry = weapons.known(shot.weapon);
        Self { entry, environment, lifetime: shot.lifetime(&entry.weapon), heading: None }
    }

    #[inline(always)]
    pub fn on(course: &Course, weapons: &'a Weapons, environment: &'a Environment) -> Self {
        Self { entry: weapons.known(course.weapon), environment, lifetime: course.lifetime, heading: course.heading }
    }
    /// Offers `sweep` the stretches between two ages in which the pellet's radius is taken as fixed, each with that
    /// radius, until one gives something. They lie on a grid of ages, so no result depends on when steps are taken.
    #[inline(always)]
    pub fn find_by_radius<T>(
        &self,
        mut start: f64,
        end: f64,
        mut sweep: impl FnMut(f64, f64, f64) -> Option<T>,
    ) -> Option<T> {
        let weapon = &self.entry.weapon;
        if weapon.radius_growth == 0.0 {
            return sweep(start, end, weapon.radius);
        }
        let seconds = (GROWTH_STEP / weapon.radius_growth).clamp(SHORTEST_GROWTH_STEP, MAX_LIFETIME);
        let mut index = (start / seconds).floor();
        loop {
            let until = ((index + 1.0) * seconds).max(start).min(end);
            let found = sweep(start, until, weapon.radius_at((index + 0.5) * seconds));
            if found.is_some() || until >= end {
                return found;
            }
            (start, index) = (until, index + 1.0);
        }
    }

    /// The greatest radius that [`Self::find_by_radius`] gives up to an age.
    #[inline]
    pub fn widest_by(&self, age: f64) -> f64 {
        let weapon = &self.entry.weapon;
        if weapon.radius_growth == 0.0 {
            weapon.radius
        } else {
            weapon.radius_at(age + SHORTEST_GROWTH_STEP) + GROWTH_STEP
        }
    }

    pub fn gravity(&self) -> DVec3 {
        DVec3::from(self.environment.gravity) * self.entry.weapon.gravity_scale
    }
}

/// One arc of a leg, from which the following ones can be found.
///
/// With only gravity the whole leg is one arc. Otherwise each arc is one Runge-Kutta step whose length depends only on the
/// pellet's state, so no tick or frame rate shows in the result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Curve {
    /// The ages between which it holds. `end` is never before `start`.
    pub start: f64,
    pub end: f64,
    /// The range or the lifetime runs out at its end.
    pub last: bool,
    /// Its greatest acceleration.
    pub max_acceleration: f64,
    /// Metres flown at its start.
    path: f64,
    /// The position's polynomial in the time since `start`, lowest power first.
    terms: [DVec3; 4],
}

impl Curve {
    /// A leg's first arc, cut short where the weapon's lifetime or range runs out.
    #[inline(always)]
    pub fn new(leg: &Leg, dynamics: Dynamics<'_>) -> Self {
        let weapon = &dynamics.entry.weapon;
        let mut curve = Self::endless(leg, dynamics);
        if curve.end >= dynamics.lifetime {
            curve.end = dynamics.lifetime.max(curve.start);
            curve.last = true;
        }
        if let Some(age) = curve.age_at_path(weapon.range).filter(|_| !leg.wear.resting) {
            curve.end = age;
            curve.last = true;
        }
        debug_assert!(curve.start <= curve.end);
        curve
    }

    /// The whole of a leg with no drag, whose end is known already.
    #[inline(always)]
    pub fn parabola(leg: &Leg, end: f64, dynamics: Dynamics<'_>) -> Self {
        debug_assert!(dynamics.entry.weapon.drag.is_none());
        let fall = dynamics.gravity() * 0.5;
        let terms = [leg.position, leg.velocity, fall, DVec3::ZERO];
        Self { start: leg.age, end, last: true, max_acceleration: 2.0 * fall.length(), path: leg.path, terms }
    }

    /// A leg that has one acceleration until `end`, whatever its weapon.
    pub fn accelerating(leg: &Leg, end: f64, acceleration: DVec3) -> Self {
        let terms = [leg.position, leg.velocity, acceleration * 0.5, DVec3::ZERO];
        Self { start: leg.age, end, last: true, max_acceleration: acceleration.length(), path: leg.path, terms }
    }

    /// The cubic that has these positions and velocities at its two ages. It leaves a straight line as if by the
    /// acceleration `sideways`, and its chords are cut for that alone.
    #[inline]
    pub fn joining([start, end]: [f64; 2], from: [DVec3; 2], to: [DVec3; 2], sideways: f64) -> Self {
        let per_second = (end - start).max(1e-12).recip();
        let mean_velocity = (to[0] - from[0]) * per_second;
        let square = (mean_velocity * 3.0 - from[1] * 2.0 - to[1]) * per_second;
        let cube = (from[1] + to[1] - mean_velocity * 2.0) * (per_second * per_second);
        Self { start, end, last: false, max_acceleration: sideways, path: 0.0, terms: [from[0], from[1], square, cube] }
    }

    /// Where a leg would be at `age`, if the weapon had no range and no lifetime. `None` if that takes too many arcs.
    pub fn position_beyond(leg: &Leg, age: f64, dynamics: Dynamics<'_>, arcs_left: &mut u32) -> Option<DVec3> {
        let mut curve = Self::endless(leg, dynamics);
        while age >= curve.end {
            *arcs_left = arcs_left.checked_sub(1)?;
            curve = Self::endless(&curve.leg_at(curve.end, Wear::NONE), dynamics);
        }
        Some(curve.position(age))
    }

    /// Moves on to the arc that holds `age`, or to the last.
    #[inline]
    pub fn advance_to(&mut self, age: f64, dynamics: Dynamics<'_>) {
        while age >= self.end && !self.last {
            self.next_arc(dynamics);
        }
    }

    #[inline(never)]
    fn next_arc(&mut self, dynamics: Dynamics<'_>) {
        *self = Self::new(&self.leg_at(self.end, Wear::NONE), dynamics);
    }

    /// The state at an age. At the arc's end, that is what the next arc follows from.
    #[inline]
    pub fn leg_at(&self, age: f64, wear: Wear) -> Leg {
        Leg { age, position: self.position(age), velocity: self.velocity(age), path: self.path_at(age), wear }
    }

    #[inline]
    pub fn position(&self, age: f64) -> DVec3 {
        let [constant, linear, square, cube] = self.terms;
        let time = age - self.start;
        constant + (linear + (square + cube * time) * time) * time
    }

    #[inline]
    pub fn velocity(&self, age: f64) -> DVec3 {
        let [_, linear, square, cube] = self.terms;
        let time = age - self.start;
        linear + (square * 2.0 + cube * (3.0 * time)) * time
    }

    #[inline]
    pub fn acceleration(&self, age: f64) -> DVec3 {
        self.terms[2] * 2.0 + self.terms[3] * (6.0 * (age - self.start))
    }

    /// How far it can stray, within this many seconds, from the parabola that it follows at any one age.
    #[inline]
    pub fn parabola_error(&self, seconds: f64) -> f64 {
        self.terms[3].abs().element_sum() * seconds * seconds * seconds
    }

    /// Into how many equal chords so many seconds of it must be cut.
    #[inline]
    pub fn chords_in(&self, seconds: f64) -> u32 {
        // A chord of t seconds lies at most a t² / 8 from a curve whose acceleration is a.
        let limit = 8.0 * CHORD_ERROR;
        if self.max_acceleration * seconds * seconds <= limit {
            1
        } else {
            (seconds * (self.max_acceleration / limit).sqrt()) as u32 + 1
        }
    }

    #[inline]
    pub fn chord(&self, start: f64, end: f64) -> Chord {
        Chord { start, end, from: self.position(start), to: self.position(end) }
    }

    /// The chords between two ages.
    #[inline]
    pub fn chords(&self, start: f64, end: f64) -> impl Iterator<Item = Chord> {
        let count = self.chords_in(end - start);
        // Most calls make one chord, and are spared the division.
        let step = if count == 1 { 0.0 } else { (end - start) / f64::from(count) };
        let mut before = start;
        (1..count + 1).map(move |index| {
            let after = if index == count { end } else { start + step * f64::from(index) };
            let chord = self.chord(before, after);
            before = after;
            chord
        })
    }

    /// A segment that holds it between two ages, and all within `radius` of it.
    #[inline(always)]
    pub fn fat_segment(&self, start: f64, end: f64, radius: f64) -> FatSegment {
        let sag = 0.125 * self.max_acceleration * (end - start) * (end - start);
        FatSegment::new(self.position(start), self.position(end), radius + sag)
    }

    /// Whether it is sure to stay out of a box between two ages. Its Bézier points enclose it.
    #[inline]
    pub fn misses(&self, start: f64, end: f64, bounds: &Bounds) -> bool {
        let Chord { from, to, .. } = self.chord(start, end);
        let third = (end - start) * (1.0 / 3.0);
        let points = [from, to, from + self.velocity(start) * third, to - self.velocity(end) * third];
        (0..3).any(|axis| {
            points.iter().all(|point| point[axis] > bounds.max[axis])
                || points.iter().all(|point| point[axis] < bounds.min[axis])
        })
    }

    /// Whether it comes near enough to the box, between two ages, for a change there to matter.
    pub fn crosses(&self, start: f64, end: f64, bounds: &Bounds) -> bool {
        !self.misses(start, end, &bounds.grown(CHANGE_MARGIN))
            && self.chords(start, end).any(|chord| chord.crosses(bounds))
    }

    /// The age at which the curve passes from the front of a plane to its back, if it does between the two ages.
    #[inline]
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
        if cube == 0.0 {
            // The form of the first root that loses no digits where the flight is nearly straight.
            let above = height(before);
            let climb = linear + 2.0 * square * (before - self.start);
            let seconds = 2.0 * above / ((climb * climb - 4.0 * square * above).max(0.0).sqrt() - climb);
            return Some(if (0.0..after - before).contains(&seconds) { before + seconds } else { after });
        }
        for _ in 0..CROSSING_HALVINGS {
            let middle = 0.5 * (before + after);
            if height(middle) > 0.0 {
                before = middle;
            } else {
                after = middle;
            }
        }
        Some(before + (after - before) * height(before) / (height(before) - height(after)))
    }

    /// Metres flown by an age.
    #[inline]
    pub fn path_at(&self, age: f64) -> f64 {
        let [_, launch, square, cube] = self.terms;
        let time = age - self.start;
        let speed = launch.length();
        // Its velocity changes by over a quarter of its speed, which is too much for Simpson's rule.
        let turns_sharply = 64.0 * square.length_squared() * time * time > speed * speed;
        let length = if square == DVec3::ZERO && cube == DVec3::ZERO {
            speed * time
        } else if turns_sharply && cube == DVec3::ZERO {
            parabola_length(launch, square * 2.0, time)
        } else {
            let middle_speed = self.velocity(age - 0.5 * time).length();
            let end_speed = self.velocity(age).length();
            (speed + 4.0 * middle_speed + end_speed) * (time * (1.0 / 6.0))
        };
        self.path + length
    }

    /// The age at which it has flown so many metres, if this arc gets that far.
    #[inline]
    fn age_at_path(&self, path: f64) -> Option<f64> {
        let squared_speed = self.terms[1].length_squared();
        let seconds = self.end - self.start;
        // Most arcs fall short even if all their acceleration adds to their speed, which takes no root to see.
        let spare = path - self.path - 0.5 * self.max_acceleration * seconds * seconds;
        if spare > 0.0 && squared_speed * seconds * seconds < spare * spare {
            return None;
        }
        if self.path >= path { Some(self.start) } else { self.search_for_path(path, squared_speed.sqrt()) }
    }

    /// Newton's method, kept within the ages that are known to lie on either side.
    #[inline(never)]
    fn search_for_path(&self, path: f64, speed: f64) -> Option<f64> {
        let mut before = self.start;
        let mut after = self.end;
        let mut age = (self.start + (path - self.path) / speed).min(self.end);
        for _ in 0..64 {
            let excess = self.path_at(age) - path;
            if excess.abs() < 1e-7 {
                break;
            } else if excess < 0.0 && age == self.end {
                return None;
            }
            if excess < 0.0 {
                before = age;
            } else {
                after = age;
            }
            let next = (age - excess / self.velocity(age).length()).min(self.end);
            age = if (before..=after).contains(&next) { next } else { 0.5 * (before + after) };
        }
        Some(age)
    }

    /// A leg's first arc, if the weapon had no range and no lifetime.
    #[inline(always)]
    fn endless(leg: &Leg, dynamics: Dynamics<'_>) -> Self {
        let IntegrationStep { seconds, terms: [linear, square, cube] } = match dynamics.entry.weapon.drag {
            _ if leg.wear.resting => IntegrationStep { seconds: f64::INFINITY, terms: [DVec3::ZERO; 3] },
            _ if dynamics.entry.is_powered => {
                integrate_powered(leg.velocity, &dynamics.entry.weapon, dynamics.heading, dynamics.environment)
            }
            Some(drag) => integrate(leg.velocity, drag, dynamics.gravity(), dynamics.environment),
            None => {
                IntegrationStep { seconds: f64::INFINITY, terms: [leg.velocity, dynamics.gravity() * 0.5, DVec3::ZERO] }
            }
        };
        let terms = [leg.position, linear, square, cube];
        // A cubic's acceleration changes in a straight line, so it is greatest at one end.
        let at_end = if cube == DVec3::ZERO { 0.0 } else { (square + cube * (3.0 * seconds)).length_squared() };
        let max_acceleration = 2.0 * at_end.max(square.length_squared()).sqrt();
        Self { start: leg.age, end: leg.age + seconds, last: false, max_acceleration, path: leg.path, terms }
    }
}

/// The length of a parabola's first `time` seconds, in closed form.
fn parabola_length(velocity: DVec3, gravity: DVec3, time: f64) -> f64 {
    let pull = gravity.length();
    let falling = velocity.dot(gravity) / pull;
    let across = (velocity.length_squared() - falling * falling).max(1e-18);
    let integral = |along: f64| along * (along * along + across).sqrt() + across * libm::asinh(along / across.sqrt());
    (integral(falling + pull * time) - integral(falling)) / (2.0 * pull)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flight::drag;
    use crate::model::weapon::definition::{Drag, Speed, Weapon};

    #[test]
    fn the_arcs_of_any_load_follow_a_far_finer_integration() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..200 {
            let (speed, bc) = (60.0 + 1400.0 * random.f64(), 0.01 * 100_f64.powf(random.f64()));
            let drag = if random.bool() { Drag::G1 { bc } } else { Drag::G7 { bc } };
            let weapon = Weapon {
                drag: Some(drag),
                gravity_scale: 1.0,
                range: 1e5,
                ..Weapon::new("load", Speed::Finite(speed), 1.0)
            };
            let (entry, wind) = (&WeaponEntry::new(weapon).unwrap(), DVec3::Z * 10.0 * random.f64());
            let environment = &Environment { wind: wind.into(), ..Environment::default() };
            let dynamics = Dynamics::new(entry, environment);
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
                    curve.advance_to(age, dynamics);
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
