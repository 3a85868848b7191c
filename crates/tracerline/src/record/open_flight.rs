//! Flies a pellet through open air, so that a report can join up its stored events.

use crate::base::error::Error;
use crate::base::id::WeaponId;
use crate::base::limits;
use crate::flight::curve::{Curve, Dynamics};
use crate::model::environment::Environment;
use crate::model::leg::Leg;
use crate::model::shot::Shot;
use crate::model::weapon::table::Weapons;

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
        Ok(Self(Dynamics { entry: weapons.entry(weapon)?, environment }))
    }

    pub fn launch(&self, shot: &Shot, pellet: u16) -> Knot {
        let leg = Leg::launch(shot, pellet, self.0);
        Knot { age: 0.0, position: leg.position.into(), velocity: leg.velocity.into(), path: 0.0 }
    }

    /// Appends `from`, and the flight from there for `metres` of path, until the age `until`, or to its end. Lines
    /// between the knots stay within 3 mm of the curve.
    pub fn fly(&self, from: Knot, metres: f64, until: f64, knots: &mut Vec<Knot>) {
        const MOST_KNOTS: usize = 1 << 14;
        knots.push(from);
        let weapon = &self.0.entry.weapon;
        let sound = limits::vector("a place", from.position, 2.0 * limits::MAX_COORDINATE).is_ok()
            && limits::vector("a velocity", from.velocity, 2.0 * self.0.entry.speed + 1e6).is_ok();
        if !(sound && (0.0..weapon.lifetime).contains(&from.age) && (0.0..weapon.range).contains(&from.path)) {
            return;
        }
        let leg = Leg { age: from.age, path: from.path, ..Leg::new(from.position.into(), from.velocity.into()) };
        let (mut curve, goal) = (Curve::new(&leg, self.0), from.path + metres);
        while curve.start < until && knots.len() < MOST_KNOTS {
            let (start, end) = (curve.start, curve.end.min(until));
            let pieces = match curve.chords_in(end - start) {
                _ if curve.bend == 0.0 => 1,
                chords => 2 * chords.min(MOST_KNOTS as u32),
            };
            let mut before = start;
            for piece in 1..=pieces {
                let mut age = start + (end - start) * f64::from(piece) / f64::from(pieces);
                let (near, far) = (curve.path_at(before), curve.path_at(age));
                if far > goal {
                    age = before + (age - before) * (goal - near) / (far - near);
                }
                let (position, velocity) = (curve.position(age).into(), curve.velocity(age).into());
                knots.push(Knot { age, position, velocity, path: far.min(goal) });
                if far >= goal {
                    return;
                }
                before = age;
            }
            if curve.last || end >= until {
                return;
            }
            curve.reach(curve.end, self.0);
        }
    }
}
