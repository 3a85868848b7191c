//! Where the pellets in flight are.

use std::fmt;

use glam::DVec3;

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, Team};
use crate::base::limits;
use crate::base::time::SIMULTANEOUS;
use crate::geometry::level::Bounds;
use crate::model::shot::Source;
use crate::server::resolver::flights::Flights;

/// A pellet in flight, at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projectile {
    /// Its shot, pellet, weapon and owner.
    pub source: Source,
    /// Its owner's.
    pub team: Option<Team>,
    /// Seconds since its shot.
    pub age: f64,
    /// Where it is.
    pub position: [f64; 3],
    /// Zero while it rests or is stuck.
    pub velocity: [f64; 3],
    /// The target or the mover that it is stuck to.
    pub carrier: Option<ActorId>,
}

/// The pellets that are in flight now, as they are at one time. It leaves out those fired after that.
///
/// An earlier time reaches back as far as a change would. A later one carries them on, but not past cover that they
/// are known to meet. Only [`Self::of`] is spared a look at every pellet.
#[derive(Clone, Copy)]
pub struct Projectiles<'a> {
    flights: &'a Flights,
    time: f64,
}

impl<'a> Projectiles<'a> {
    pub(crate) fn new(flights: &'a Flights, time: f64) -> Result<Self, Error> {
        Ok(Self { flights, time: limits::time("the query's time", time)? })
    }

    /// Every one.
    pub fn all(self) -> impl Iterator<Item = Projectile> + 'a {
        self.flights.live().filter_map(move |slot| self.projectile(slot))
    }

    /// Those of one shot. There are none once it has ended.
    pub fn of(self, shot: ShotId) -> impl Iterator<Item = Projectile> + 'a {
        self.flights.pellets_of(shot).filter_map(move |slot| self.projectile(slot))
    }

    /// Those in a sphere.
    pub fn near(self, center: [f64; 3], radius: f64) -> Result<impl Iterator<Item = Projectile> + 'a, Error> {
        let center = limits::position("the query's point", center)?;
        limits::within("the query's radius", radius, 0.0, f64::MAX)?;
        Ok(self.all().filter(move |projectile| center.distance(projectile.position.into()) <= radius))
    }

    /// Those in a box.
    pub fn within(self, bounds: Bounds) -> Result<impl Iterator<Item = Projectile> + 'a, Error> {
        let Bounds { min, max } = bounds.check()?;
        Ok(self.all().filter(move |projectile| {
            let position = DVec3::from(projectile.position);
            position.cmpge(min.into()).all() && position.cmple(max.into()).all()
        }))
    }

    fn projectile(self, slot: u32) -> Option<Projectile> {
        let pellets = &self.flights.pellets;
        let (pellet, dynamics) = (&pellets.all[slot], self.flights.dynamics(slot));
        let asked = Some(self.time - pellet.launch()).filter(|&age| age >= -SIMULTANEOUS)?;
        let has_contact = pellets.contact(slot).is_some();
        let (mut curve, age) =
            pellets.arc_at(slot, if has_contact { asked.min(pellet.traced) } else { asked }, dynamics);
        if !has_contact {
            curve.advance_to(age, dynamics);
        }
        let age = age.min(curve.end);
        let perch = pellets.perch(slot, age, &self.flights.history);
        let anchor = pellets.controls(slot).and_then(|controls| controls.anchor).filter(|_| perch.is_some());
        Some(Projectile {
            source: pellet.source(pellets.extras(slot)),
            team: pellet.team,
            age,
            position: perch.map_or(curve.position(age), |perch| perch.position).into(),
            velocity: curve.velocity(age).into(),
            carrier: anchor.map(|(anchor, _)| anchor.carrier),
        })
    }
}

impl fmt::Debug for Projectiles<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.all()).finish()
    }
}
