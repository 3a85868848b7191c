//! Homing: a pellet looks at its goal several times a second, and is relaunched with a new heading if it needs one.
//!
//! The server and the shooter's prediction share these rules, so the same goals give both the same flight.

use glam::DVec3;

use crate::base::quantise::{self, Heading};
use crate::flight::integrator::turn_to;
use crate::geometry::shape::Shape;
use crate::geometry::solid::Solid;

/// Time units from one look to the next: an eighth of a second.
pub(crate) const LOOK_INTERVAL: i64 = 375;
/// A pellet that chases a target is relaunched once in so many seconds on average, which bounds its bytes.
const RELAUNCH_INTERVAL: f64 = 0.3;
/// In its last seconds it may borrow so many relaunches.
const LAST_SECONDS: f64 = 0.5;
const BORROWED: f64 = 2.0;
/// A heading is good enough if it misses by under so many metres, and so many more for each metre of the way.
const ALLOWED_MISS: f64 = 0.08;
const ALLOWED_MISS_PER_METRE: f64 = 0.02;
/// It leads a target by at most so many seconds.
const LONGEST_LEAD: f64 = 2.0;
/// A heading lies at most this far off, in radians, so that there is no doubt which way to turn.
const WIDEST_HEADING: f64 = 2.8;
/// A look that lies this share of an interval before an age is taken to be at that age.
const ROUNDING: f64 = 0.001;

/// What a pellet homes on, at the moment of a look.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    Target {
        point: DVec3,
        velocity: DVec3,
    },
    /// A player is waiting to see it turn, so it may be relaunched at every look.
    Point(DVec3),
}

/// One pellet's looks and relaunches so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Guidance {
    pub looks: u32,
    /// The age by which its relaunches are paid for.
    paid_by: f64,
}

impl Guidance {
    pub fn next_look(&self) -> f64 {
        quantise::time_of(i64::from(self.looks) * LOOK_INTERVAL)
    }

    /// Takes the next look as done.
    pub fn pass_look(&mut self) {
        self.looks += 1;
    }

    /// Leaves out the looks before an age.
    pub fn skip_to(&mut self, age: f64) {
        self.looks = self.looks.max((age / quantise::time_of(LOOK_INTERVAL) - ROUNDING).ceil() as u32);
    }

    /// Takes up its looks again after a relaunch at this age.
    pub fn resume_after(&mut self, age: f64) {
        self.looks = (age / quantise::time_of(LOOK_INTERVAL) + ROUNDING) as u32 + 1;
        self.paid_by = age + RELAUNCH_INTERVAL;
    }

    /// The heading to relaunch with at the next look, if the `current` one will not do. `turn` is in degrees a second.
    pub fn steer(
        &mut self,
        position: DVec3,
        velocity: DVec3,
        current: Option<Heading>,
        turn: f64,
        goal: Goal,
    ) -> Option<Heading> {
        let forward = velocity.try_normalize().filter(|_| turn > 0.0)?;
        let speed = velocity.length();
        let way = match goal {
            Goal::Target { point, velocity } => lead(point - position, velocity, speed),
            Goal::Point(point) => point - position,
        };
        let wanted = heading_to(forward, way, speed / turn.to_radians())?;
        let (_, error) = turn_to(current.map_or(forward, Heading::direction), wanted);
        let distance = way.length();
        if error * distance <= ALLOWED_MISS + ALLOWED_MISS_PER_METRE * distance {
            return None;
        }
        if matches!(goal, Goal::Target { .. }) {
            let borrowed = if distance < LAST_SECONDS * speed { BORROWED } else { 0.0 };
            if self.next_look() < self.paid_by - borrowed * RELAUNCH_INTERVAL {
                return None;
            }
            self.paid_by = self.paid_by.max(self.next_look()) + RELAUNCH_INTERVAL;
        }
        Some(Heading::nearest(wanted))
    }
}

/// The way to where a target will be when a pellet of this speed gets there.
fn lead(way: DVec3, velocity: DVec3, speed: f64) -> DVec3 {
    let closing = speed * speed - velocity.length_squared();
    let seconds = if closing > 0.0 {
        let fleeing = way.dot(velocity);
        (fleeing + (fleeing * fleeing + closing * way.length_squared()).sqrt()) / closing
    } else {
        way.length() / speed
    };
    way + velocity * seconds.min(LONGEST_LEAD)
}

/// The direction in which a pellet leaves its tightest circle, of this radius, to fly straight to the end of `way`.
fn heading_to(forward: DVec3, way: DVec3, radius: f64) -> Option<DVec3> {
    let (axis, angle) = turn_to(forward, way.try_normalize()?);
    let side = axis.cross(forward);
    let (ahead, aside) = (way.dot(forward), way.dot(side));
    let from_center = (ahead * ahead + (aside - radius) * (aside - radius)).sqrt();
    let turn = if from_center > radius {
        let tangent = libm::atan2(ahead, radius - aside) - libm::acos(radius / from_center);
        // It is at least `angle`, so a lesser one has wrapped round.
        if tangent < angle - 1.0 { tangent + std::f64::consts::TAU } else { tangent }
    } else if ahead > 0.0 {
        // It cannot reach the point, but a wide target or a proximity fuse may forgive that.
        2.0 * angle
    } else {
        // Turning now would only circle the point for ever.
        0.0
    };
    let (sine, cosine) = libm::sincos(turn.min(WIDEST_HEADING));
    Some(forward * cosine + side * sine)
}

/// The point of a target that homing pellets fly to, in its own frame: the centre of its most central hitbox.
pub(crate) fn aim_point(shapes: impl ExactSizeIterator<Item = Shape> + Clone) -> Option<DVec3> {
    let centers = shapes.map(|shape| Solid::of(&shape).0);
    let mean = centers.clone().sum::<DVec3>() / centers.len() as f64;
    centers.min_by(|a, b| a.distance_squared(mean).total_cmp(&b.distance_squared(mean)))
}
