//! Flies a pellet through open air, so that a report can join up its stored events.

use glam::DVec3;

use crate::base::error::Error;
use crate::base::id::WeaponId;
use crate::base::limits;
use crate::base::name::Material;
use crate::base::quantise::Heading;
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::response::Approach;
use crate::model::contact::{Contact, Outcome};
use crate::model::environment::Environment;
use crate::model::leg::{Leg, Wear};
use crate::model::shot::Shot;
use crate::model::weapon::table::Weapons;
use crate::model::weapon::validate::MAX_LIFETIME;

/// Bounds the work that a damaged recording can ask for.
const MOST_KNOTS: usize = 1 << 14;

/// A pellet's state at one age.
#[derive(Clone, Copy, Debug)]
pub struct Knot {
    pub age: f64,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    /// Metres flown.
    pub path: f64,
}

/// A pellet's flight by one weapon.
#[derive(Clone, Copy)]
pub struct OpenFlight<'a> {
    dynamics: Dynamics<'a>,
    /// The path from which the weapon's range counts.
    first_path: f64,
}

impl<'a> OpenFlight<'a> {
    pub fn new(weapons: &'a Weapons, shot: &Shot, environment: &'a Environment) -> Result<Self, Error> {
        environment.check()?;
        weapons.entry(shot.weapon)?;
        Ok(Self { dynamics: Dynamics::of(shot, weapons, environment), first_path: 0.0 })
    }

    /// The flight by a weapon whose range and lifetime start at a knot.
    pub fn afresh(&self, weapons: &'a Weapons, weapon: WeaponId, from: &Knot) -> Self {
        let entry = weapons.entry(weapon).unwrap_or(self.dynamics.entry);
        let lifetime = (from.age + entry.weapon.lifetime).min(MAX_LIFETIME);
        Self { dynamics: Dynamics { entry, lifetime, ..self.dynamics }, first_path: from.path }
    }

    /// The flight of a homing pellet that turns to a direction.
    pub fn turning_to(&self, direction: DVec3) -> Self {
        let heading = direction.try_normalize().map(Heading::nearest);
        Self { dynamics: Dynamics { heading, ..self.dynamics }, ..*self }
    }

    pub fn launch(&self, shot: &Shot, pellet: u16) -> Knot {
        let leg = Leg::launch(shot, pellet, self.dynamics);
        Knot { age: 0.0, position: leg.position.into(), velocity: leg.velocity.into(), path: 0.0 }
    }

    pub fn is_out_of_range(&self, knot: &Knot) -> bool {
        knot.path - self.first_path >= 0.999 * self.dynamics.entry.weapon.range
    }

    /// The velocity with which a pellet leaves a surface, and whether that is a hop down a slope and no bounce.
    pub fn rebound(&self, velocity: DVec3, normal: DVec3, material: Material, surface: DVec3) -> Option<(DVec3, bool)> {
        let heading = velocity.normalize_or(-normal);
        let approach = Approach { heading, velocity, path: 0.0, room: 1.0, wear: Wear::NONE, hop: None };
        let mut contact = Contact {
            age: 0.0,
            at: DVec3::ZERO,
            normal,
            material,
            surface: 0,
            mover: None,
            outcome: Outcome::Stopped,
            next: None,
            sinks_for: 0.0,
        };
        approach.bounce(&mut contact, surface, self.dynamics);
        contact.next.filter(|leg| !leg.wear.resting).map(|leg| (leg.velocity, leg.wear.bounces == 0))
    }

    /// Appends `from`, and the flight from there for `metres` of path, until the age `until`, or to its end. Lines
    /// between the knots stay within 3 mm of the curve. Returns whether it is still in flight at `until`.
    pub fn fly(&self, from: Knot, metres: f64, until: f64, knots: &mut Vec<Knot>) -> bool {
        knots.push(from);
        if !self.can_fly_from(&from) {
            return false;
        }
        let launch = Leg::new(from.position.into(), from.velocity.into());
        let leg = Leg { age: from.age, path: from.path - self.first_path, ..launch };
        let mut curve = Curve::new(&leg, self.dynamics);
        while curve.start < until {
            if !self.follow_arc(&curve, leg.path + metres, until, knots) || knots.len() >= MOST_KNOTS {
                return false;
            }
            if curve.last || curve.end >= until {
                return !curve.last || curve.end > until;
            }
            curve.advance_to(curve.end, self.dynamics);
        }
        true
    }

    /// Returns false if it reaches the path `goal`, and ends there.
    fn follow_arc(&self, curve: &Curve, goal: f64, until: f64, knots: &mut Vec<Knot>) -> bool {
        let (start, end) = (curve.start, curve.end.min(until));
        // A chord stays within 1 cm of the curve, and one of half the length within a quarter of that.
        let pieces =
            if curve.max_acceleration == 0.0 { 1 } else { 2 * curve.chords_in(end - start).min(MOST_KNOTS as u32) };
        let mut before = start;
        for piece in 1..=pieces {
            let mut age = start + (end - start) * f64::from(piece) / f64::from(pieces);
            let (near, far) = (curve.path_at(before), curve.path_at(age));
            if far > goal {
                age = before + (age - before) * (goal - near) / (far - near);
            }
            let position = curve.position(age).into();
            let velocity = curve.velocity(age).into();
            knots.push(Knot { age, position, velocity, path: self.first_path + far.min(goal) });
            if far >= goal {
                return false;
            }
            before = age;
        }
        true
    }

    /// A knot comes from a file, so it may be one that no flight of this weapon has.
    fn can_fly_from(&self, knot: &Knot) -> bool {
        let entry = self.dynamics.entry;
        limits::vector("a place", knot.position, 2.0 * limits::MAX_COORDINATE).is_ok()
            && limits::vector("a velocity", knot.velocity, 2.0 * entry.speed + 1e6).is_ok()
            && (0.0..self.dynamics.lifetime).contains(&knot.age)
            && (0.0..entry.weapon.range).contains(&(knot.path - self.first_path))
    }
}
