//! Movers: recorded targets that are cover. They block lines of sight, and turn or stop pellets as the level does.

use glam::DVec3;

use crate::flight::chord::Chord;
use crate::flight::curve::Dynamics;
use crate::flight::response::{Approach, CLEARANCE};
use crate::model::contact::{Contact, Outcome};
use crate::rewind::body::Body;
use crate::rewind::history::History;
use crate::rewind::sweep::{ChordSweep, Touch};

impl History {
    /// The fraction of a line of sight at which it first meets a mover that `meets` accepts.
    pub(crate) fn mover_between(
        &self,
        from: DVec3,
        to: DVec3,
        time: f64,
        meets: impl Fn(&Body, f64) -> bool,
    ) -> Option<f64> {
        /// The line is swept as a flight of so many seconds, in which nothing moves.
        const INSTANT: f64 = 1e-9;
        let interval = self.interval(self.index_at(time)).filter(|interval| interval.record.has_movers)?;
        let chord = Chord { start: 0.0, end: INSTANT, from, to };
        let sweep = ChordSweep { launch: time, chord: &chord, bow: DVec3::ZERO, radius: 0.0, grid: None };
        let touch = self.sweep_chord(interval, sweep, &|body, time| body.material.is_some() && meets(body, time))?;
        Some(touch.age / INSTANT)
    }
}

impl Touch {
    /// The contact by which it stops the pellet, if it is a touch of a mover.
    pub fn stop(&self) -> Option<Contact> {
        let cover = self.cover?;
        Some(Contact {
            age: self.age,
            at: self.at,
            normal: cover.normal,
            material: cover.material,
            surface: 0,
            mover: Some(self.target),
            outcome: Outcome::Stopped,
            next: None,
            sinks_for: 0.0,
        })
    }
}

/// Whether a pellet that is inside cover can meet a body. Of the movers there, it heeds those that it cannot enter.
pub(crate) fn is_met_inside_cover(body: &Body, dynamics: Dynamics<'_>) -> bool {
    body.material.is_none_or(|material| dynamics.entry.resistance(material).is_none())
}

impl Approach {
    /// What the pellet does to a recorded target that it touches here, if that is a mover.
    pub fn meet_mover(&self, touch: &Touch, dynamics: Dynamics<'_>) -> Option<Contact> {
        let (cover, mut contact) = touch.cover.zip(touch.stop())?;
        let can_enter = self.max_depth(cover.material, dynamics).is_some();
        let starts_inside = can_enter && touch.age == 0.0;
        let bounced = !starts_inside && self.bounce(&mut contact, cover.velocity, dynamics);
        if !bounced && can_enter {
            self.cross(&mut contact, cover.depth, cover.depth + CLEARANCE, dynamics);
            self.sink(&mut contact, cover.depth, dynamics);
        }
        self.stick(&mut contact, dynamics);
        Some(contact)
    }
}
