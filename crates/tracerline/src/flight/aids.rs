//! Questions about a weapon's flight that games and their bots ask before they fire.

use glam::DVec3;

use crate::base::error::Error;
use crate::base::id::WeaponId;
use crate::base::limits;
use crate::flight::aiming::{Intercept, NEAREST, Trajectory};
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::tracing::{Flight, NextTrace};
use crate::geometry::level::Level;
use crate::geometry::ray_batch::RayBatch;
use crate::model::contact::Outcome;
use crate::model::environment::Environment;
use crate::model::leg::Leg;
use crate::model::weapon::entry::WeaponEntry;
use crate::model::weapon::table::Weapons;

/// A point on a predicted flight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ArcPoint {
    /// Seconds since the launch.
    pub time: f64,
    /// Where the pellet is.
    pub position: [f64; 3],
    /// Its velocity as it arrives there.
    pub velocity: [f64; 3],
    /// Metres flown.
    pub path: f64,
    /// What it does there, if it meets cover.
    pub outcome: Option<Outcome>,
}

/// How to aim.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The unit vector to fire along.
    pub direction: [f64; 3],
    /// Seconds until the bullet arrives.
    pub time: f64,
}

/// Predicts a weapon's flights, with the code that flies real shots but with no spread or pattern.
///
/// ```
/// use tracerline::{Ballistics, Environment, Speed, Trajectory, Weapon, Weapons};
///
/// let mut weapons = Weapons::new();
/// let plasma = weapons.add(Weapon::new("plasma", Speed::Finite(50.0), 20.0))?;
/// let ballistics = Ballistics::new(&weapons, plasma, Environment::default())?;
/// // A target 40 m away, crossing at 30 m/s.
/// let lead = ballistics.aim([0.0; 3], [40.0, 0.0, 0.0], [0.0, 0.0, 30.0], Trajectory::Flat)?.unwrap();
/// assert!((lead.time - 1.0).abs() < 1e-4 && (lead.direction[2] - 0.6).abs() < 1e-4);
/// # Ok::<(), tracerline::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Ballistics<'a> {
    entry: &'a WeaponEntry,
    environment: Environment,
    speed: f64,
    /// The part of the shooter's velocity that is added at launch.
    inherited: DVec3,
}

impl<'a> Ballistics<'a> {
    /// For a shot at full speed by a shooter that stands still.
    pub fn new(weapons: &'a Weapons, weapon: WeaponId, environment: Environment) -> Result<Self, Error> {
        let entry = weapons.entry(weapon)?;
        Ok(Self { entry, environment: environment.check()?, speed: entry.speed, inherited: DVec3::ZERO })
    }

    /// For a charged weapon at this speed.
    pub fn with_speed(self, speed: f64) -> Result<Self, Error> {
        Ok(Self { speed: limits::within("the shot's speed", speed, self.entry.min_speed(), self.entry.speed)?, ..self })
    }

    /// For a shooter that moves at this velocity.
    pub fn with_velocity(self, velocity: [f64; 3]) -> Result<Self, Error> {
        let velocity = limits::vector("the shooter's velocity", velocity, limits::MAX_BODY_SPEED)?;
        Ok(Self { inherited: velocity * self.entry.weapon.inherit_velocity, ..self })
    }

    /// Replaces `points` with the whole flight through the level, for a throw indicator. Lines between the points
    /// stay within 1 cm of the curve.
    pub fn arc(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        level: &mut dyn Level,
        points: &mut Vec<ArcPoint>,
    ) -> Result<(), Error> {
        let mut flight = Flight::new(&self.checked_launch(origin, direction)?, self.dynamics());
        points.clear();
        points.push(point_on(&flight.curve, 0.0));
        loop {
            let end = flight.chord().end;
            match flight.next() {
                NextTrace::Ray(ray) => flight.answer(RayBatch::cast_one(level, ray), || self.dynamics()),
                NextTrace::Contact(&contact) => {
                    let arrival = point_on(&flight.curve, end);
                    points.push(ArcPoint { position: contact.at.into(), outcome: Some(contact.outcome), ..arrival });
                    let Some(leg) = contact.next else { return Ok(()) };
                    flight = Flight::new(&leg, self.dynamics());
                }
                NextTrace::Open => {
                    points.push(point_on(&flight.curve, end));
                    if !flight.next_chord(self.dynamics()) {
                        return Ok(());
                    }
                }
            }
        }
    }

    /// Where a shot in open air is when it has come `distance` metres along the line of the barrel, for range tables
    /// and sights. `None` if its flight ends sooner.
    pub fn down_range(&self, origin: [f64; 3], direction: [f64; 3], distance: f64) -> Result<Option<ArcPoint>, Error> {
        let leg = self.checked_launch(origin, direction)?;
        let barrel = limits::direction("the direction", direction)?;
        let plane = leg.position + barrel * limits::within("the distance", distance, 0.0, limits::MAX_COORDINATE)?;
        let mut curve = Curve::new(&leg, self.dynamics());
        if distance == 0.0 {
            return Ok(Some(point_on(&curve, 0.0)));
        }
        loop {
            // The drop makes the path a little longer than the distance, so a table can still end at the weapon's range.
            let forgiven = if curve.last { 1e-3 * distance / curve.velocity(curve.end).length().max(1.0) } else { 0.0 };
            for chord in curve.chords(curve.start, curve.end + forgiven) {
                if let Some(time) = curve.crossing(plane, -barrel, chord.start, chord.end) {
                    return Ok(Some(point_on(&curve, time)));
                }
            }
            if curve.last {
                return Ok(None);
            }
            curve.advance_to(curve.end, self.dynamics());
        }
    }

    /// The aim that reaches a target which is now at `target` and keeps its `velocity`, through open air, with drag
    /// and wind. `None` if no flight reaches it within the weapon's range and lifetime.
    ///
    /// Its work is bounded: it also gives `None` after 250,000 steps of drag, which only an extreme weapon needs.
    pub fn aim(
        &self,
        origin: [f64; 3],
        target: [f64; 3],
        velocity: [f64; 3],
        trajectory: Trajectory,
    ) -> Result<Option<Solution>, Error> {
        let offset = limits::position("the target", target)? - limits::position("the origin", origin)?;
        let velocity = limits::vector("the target's velocity", velocity, limits::MAX_BODY_SPEED)?;
        let line = limits::direction("the line from the origin to the target", offset.into())?;
        let offset = if offset.length() < NEAREST { line * NEAREST } else { offset };
        let problem =
            Intercept { dynamics: self.dynamics(), speed: self.speed, inherited: self.inherited, offset, velocity };
        let aim = problem.solve(trajectory);
        Ok(aim.map(|aim| Solution { direction: aim.normalize().into(), time: aim.length() }))
    }

    fn dynamics(&self) -> Dynamics<'_> {
        Dynamics::new(self.entry, &self.environment)
    }

    fn checked_launch(&self, origin: [f64; 3], direction: [f64; 3]) -> Result<Leg, Error> {
        let origin = limits::position("the origin", origin)?;
        let direction = limits::direction("the direction", direction)?;
        Ok(Leg::new(origin, direction * self.speed + self.inherited))
    }
}

fn point_on(curve: &Curve, time: f64) -> ArcPoint {
    let position = curve.position(time).into();
    let velocity = curve.velocity(time).into();
    ArcPoint { time, position, velocity, path: curve.path_at(time), outcome: None }
}
