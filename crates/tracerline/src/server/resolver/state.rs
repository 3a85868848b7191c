//! How a shot's pellets stand, for a viewer that has missed some of their flights.

use crate::base::quantise::Point;
use crate::model::course::CourseChange;
use crate::model::ending::{Ending, EndingKind};
use crate::model::relaunched::Offset;
use crate::model::shot::Shot;
use crate::model::state::FlightState;
use crate::model::weapon::validate::MAX_LIFETIME;
use crate::server::resolver::Resolver;
use crate::server::resolver::flights::Flights;

/// A viewer works out so many seconds of an unturned flight itself, which takes no rays and spares the bytes of an arc.
const WORKED_OUT: f64 = 2.0;
/// A viewer starts to trace at least so many seconds before any cover.
const RUN_UP: f64 = 0.001;
/// The most that an ending's bits hold. Only an instant weapon's steps come near it.
const MAX_PROGRESS: u64 = 1 << 49;

impl Resolver {
    /// Replaces `states` with an ending for each of a shot's pellets, and another for each that is stuck. Returns
    /// whether any is in flight.
    pub(crate) fn states_of(&self, shot: &Shot, states: &mut Vec<Ending>) -> bool {
        let pellets = self.weapons().known(shot.weapon).weapon.pellets as u16;
        states.clear();
        states.extend((0..pellets).map(|pellet| Ending { shot: shot.id, pellet, progress: 0, kind: EndingKind::Gone }));
        let mut flies = false;
        for slot in self.flights.pellets_of(shot.id) {
            let pellet = &self.flights.pellets.all[slot];
            // The game may have used the id twice.
            if pellet.timestamp == shot.timestamp
                && pellet.index < pellets
                && let Some(state) = self.flights.state(slot, shot)
            {
                states[usize::from(pellet.index)] = state;
                states.extend(self.flights.attachment(slot));
                flies = true;
            }
        }
        flies
    }
}

impl Flights {
    /// `None` if it is inside the cover that stops it.
    fn state(&self, slot: u32, shot: &Shot) -> Option<Ending> {
        let (pellet, extras, dynamics) = (&self.pellets.all[slot], self.pellets.extras(slot), self.dynamics(slot));
        let age = pellet.age_at(self.resolved).min(pellet.traced - RUN_UP).max(0.0);
        let (arc, turned_at) = if extras.inside.is_some() {
            let exit = self.pellets.contact(slot)?.next?;
            (Some(exit), exit.age)
        } else {
            (extras.arc.filter(|_| extras.turned || extras.leg_age > 0.0 || age > WORKED_OUT), extras.leg_age)
        };
        let weapon = &dynamics.entry.weapon;
        let is_rearmed = pellet.weapon != shot.weapon || dynamics.lifetime != shot.lifetime(weapon);
        let state = FlightState {
            arc,
            turned_at: (turned_at.min(MAX_LIFETIME) as f32).next_down().max(0.0),
            course: CourseChange {
                heading: dynamics.heading,
                owner: Some(pellet.owner(extras)).filter(|&owner| owner != shot.id.shooter),
                weapon: is_rearmed.then_some(dynamics.entry.fingerprint),
            },
            rearmed_at: if is_rearmed { (dynamics.lifetime - weapon.lifetime).max(0.0) as f32 } else { 0.0 },
            server_traced: extras.server_traced,
        };
        let progress = ((age * self.weapons.known(shot.weapon).steps_per_second()) as u64).min(MAX_PROGRESS);
        Some(Ending { shot: shot.id, pellet: pellet.index, progress, kind: EndingKind::State(state) })
    }

    /// It has the age at which the pellet stuck, so that any later change follows it, but the place where it is now.
    fn attachment(&self, slot: u32) -> Option<Ending> {
        let (pellet, controls) = (&self.pellets.all[slot], self.pellets.controls(slot)?);
        let (anchor, _) = controls.anchor?;
        let perch = self.pellets.perch(slot, pellet.age_at(self.resolved), &self.history);
        let at = perch.map(|perch| perch.position).or(self.pellets.extras(slot).arc.map(|arc| arc.position))?;
        let kind = EndingKind::Attached { offset: Offset::between(pellet.origin, Point::nearest(at)), anchor };
        Some(Ending {
            shot: pellet.shot,
            pellet: pellet.index,
            progress: controls.next_progress.saturating_sub(1),
            kind,
        })
    }
}
