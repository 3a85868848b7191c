//! Flies a pellet through open air, so that a report can join up its stored events.

use crate::base::error::Error;
use crate::base::id::WeaponId;
use crate::base::limits;
use crate::flight::curve::{Curve, Dynamics};
use crate::model::environment::Environment;
use crate::model::leg::Leg;
use crate::model::shot::Shot;
use crate::model::weapon::table::Weapons;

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

/// One weapon's flights in one match.
#[derive(Clone, Copy)]
pub struct OpenFlight<'a>(Dynamics<'a>);

impl<'a> OpenFlight<'a> {
    pub fn new(weapons: &'a Weapons, weapon: WeaponId, environment: &'a Environment) -> Result<Self, Error> {
        environment.check()?;
        Ok(Self(Dynamics::new(weapons.entry(weapon)?, environment)))
    }

    pub fn launch(&self, shot: &Shot, pellet: u16) -> Knot {
        let leg = Leg::launch(shot, pellet, self.0);
        Knot { age: 0.0, position: leg.position.into(), velocity: leg.velocity.into(), path: 0.0 }
    }

    /// Appends `from`, and the flight from there for `metres` of path, until the age `until`, or to its end. Lines
    /// between the knots stay within 3 mm of the curve.
    pub fn fly(&self, from: Knot, metres: f64, until: f64, knots: &mut Vec<Knot>) {
        knots.push(from);
        if !self.can_fly_from(&from) {
            return;
        }
        let leg = Leg { age: from.age, path: from.path, ..Leg::new(from.position.into(), from.velocity.into()) };
        let mut curve = Curve::new(&leg, self.0);
        let goal = from.path + metres;
        while curve.start < until && knots.len() < MOST_KNOTS {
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
                knots.push(Knot { age, position, velocity, path: far.min(goal) });
                if far >= goal {
                    return;
                }
                before = age;
            }
            if curve.last || end >= until {
                return;
            }
            curve.advance_to(curve.end, self.0);
        }
    }

    /// A knot comes from a file, so it may be one that no flight of this weapon has.
    fn can_fly_from(&self, knot: &Knot) -> bool {
        let entry = self.0.entry;
        limits::vector("a place", knot.position, 2.0 * limits::MAX_COORDINATE).is_ok()
            && limits::vector("a velocity", knot.velocity, 2.0 * entry.speed + 1e6).is_ok()
            && (0.0..entry.weapon.lifetime).contains(&knot.age)
            && (0.0..entry.weapon.range).contains(&knot.path)
    }
}
