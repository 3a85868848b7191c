//! Traces a flight through the level, one chord at a time. It asks for rays and is handed the answers, so that many
//! flights can share a batch.

use glam::DVec3;

use super::chord::CHORD_ERROR;
use super::probe::{Finding, Probe};
use super::response::{Approach, CLEARANCE};
use super::{Chord, Contact, Curve, Dynamics, Leg, Wear};
use crate::world::Touch;
use crate::{Outcome, Ray, RayHit};

/// A back face this soon after an exit means that the pellet went straight from one solid into another.
const THICKEST_BACKING: f64 = 2.0;

/// What lies at the end of the current chord.
pub(crate) enum Next<'a> {
    /// Not known until the level has answered this.
    Ray(Ray),
    Open,
    /// The range or the lifetime runs out.
    Expiry,
    Contact(&'a Contact),
}

#[derive(Clone, Copy, Debug)]
enum Phase {
    Untraced,
    Probing(Contact, Probe),
    Clear,
    Blocked(Contact),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Flight {
    pub chord: Chord,
    pub wear: Wear,
    curve: Curve,
    /// Metres flown at the start of the chord, and of the leg.
    path: f64,
    leg_path: f64,
    heading: DVec3,
    expires: bool,
    /// The chord has been aimed again, at where the curve itself meets a surface.
    reaimed: bool,
    phase: Phase,
}

impl Flight {
    pub fn new(leg: &Leg, dynamics: Dynamics<'_>) -> Self {
        Self::resume(leg, leg.age, leg.path, dynamics)
    }

    /// Takes up a leg at a chord that starts at `age`, after `path` metres.
    pub fn resume(leg: &Leg, age: f64, path: f64, dynamics: Dynamics<'_>) -> Self {
        let mut curve = Curve::new(leg, dynamics);
        curve.reach(age, dynamics);
        let from = curve.position(age);
        let mut flight = Self {
            chord: Chord { start: age, end: age, from, to: from },
            wear: leg.wear,
            curve,
            path,
            leg_path: leg.path,
            heading: leg.velocity.normalize_or(DVec3::X),
            expires: false,
            reaimed: false,
            phase: Phase::Untraced,
        };
        flight.plan_chord(dynamics);
        flight
    }

    pub fn next(&self) -> Next<'_> {
        match &self.phase {
            Phase::Untraced => Next::Ray(self.ray()),
            Phase::Probing(contact, probe) => Next::Ray(probe.ray(contact.at, self.heading)),
            Phase::Clear if self.expires => Next::Expiry,
            Phase::Clear => Next::Open,
            Phase::Blocked(contact) => Next::Contact(contact),
        }
    }

    /// Takes the answer to the ray that [`Self::next`] asked for.
    pub fn answer(&mut self, hit: Option<RayHit>, dynamics: Dynamics<'_>) {
        match (self.phase, hit) {
            (Phase::Untraced, None) => self.phase = Phase::Clear,
            (Phase::Untraced, Some(hit)) => self.meet_level(hit, dynamics),
            (Phase::Probing(contact, probe), _) => self.probe(contact, probe, hit, dynamics),
            (Phase::Clear | Phase::Blocked(_), _) => {}
        }
    }

    /// Goes on to the next chord of the same leg, whatever this one met. False if the flight has run out.
    pub fn next_chord(&mut self, dynamics: Dynamics<'_>) -> bool {
        if self.expires {
            return false;
        }
        self.restart_at(self.chord.end, dynamics);
        true
    }

    /// Drops what was traced beyond `age`, so that it is traced again.
    pub fn restart_at(&mut self, age: f64, dynamics: Dynamics<'_>) {
        let age = age.clamp(self.chord.start, self.chord.end);
        self.path = self.path_at(age);
        (self.chord.from, self.chord.start) = (self.chord.position(age), age);
        self.plan_chord(dynamics);
    }

    /// Passes over the chords that end by `age`, with no rays.
    pub fn skip_to(&mut self, age: f64, dynamics: Dynamics<'_>) {
        while self.chord.end <= age && self.next_chord(dynamics) {}
    }

    /// Drops the part of an untraced chord before `age`, and keeps its end, so later chords are those of other machines.
    pub fn trim_to(&mut self, age: f64) {
        self.path = self.path_at(age);
        self.chord = self.chord.between(age, self.chord.end);
        if self.chord.from == self.chord.to {
            self.phase = Phase::Clear;
        }
    }

    pub fn path_at(&self, age: f64) -> f64 {
        self.path + self.chord.from.distance(self.chord.position(age))
    }

    pub fn velocity(&self, age: f64) -> DVec3 {
        self.curve.velocity(age)
    }

    /// What is left of a pellet's damage after cover and ricochets.
    pub fn damage_left(&self, dynamics: Dynamics<'_>) -> f64 {
        let restitution = dynamics.entry.weapon.ricochet.map_or(1.0, |ricochet| ricochet.restitution);
        (0..self.wear.bounces).fold(self.wear.energy, |left, _| left * restitution * restitution)
    }

    /// A point in the open just before a contact.
    pub fn stand_off(&self, contact: &Contact) -> DVec3 {
        self.approach(contact).stand_off(contact)
    }

    /// What the pellet does to a recorded mover that it touches on this chord.
    pub fn meet_mover(&self, touch: &Touch, dynamics: Dynamics<'_>) -> Option<Contact> {
        let cover = touch.cover?;
        let mut contact = Contact {
            age: touch.age,
            at: touch.at,
            normal: cover.normal,
            material: cover.material,
            surface: 0,
            mover: Some(touch.target),
            outcome: Outcome::Stopped,
            next: None,
        };
        let approach = self.approach(&contact);
        if !approach.bounce(&mut contact, cover.velocity, dynamics)
            && approach.reach(cover.material, dynamics).is_some()
        {
            approach.cross(&mut contact, cover.depth, cover.depth + CLEARANCE, dynamics);
        }
        Some(contact)
    }

    fn plan_chord(&mut self, dynamics: Dynamics<'_>) {
        let (weapon, start) = (&dynamics.entry.weapon, self.chord.start);
        self.curve.reach(start, dynamics);
        let mut end = self.curve.end().min(weapon.lifetime).max(start);
        let chords = ((end - start) * (self.curve.bend(start, end) / (8.0 * CHORD_ERROR)).sqrt()).ceil();
        if chords > 1.0 {
            end = start + (end - start) / chords;
        }
        self.expires = end >= weapon.lifetime;
        let (length, range_left) = (self.chord.from.distance(self.curve.position(end)), weapon.range - self.path);
        if length >= range_left && !self.wear.resting {
            end = if range_left > 0.0 { start + (end - start) * (range_left / length) } else { start };
            self.expires = true;
        }
        self.reaimed = false;
        self.aim_chord(end);
    }

    fn aim_chord(&mut self, end: f64) {
        (self.chord.end, self.chord.to) = (end, self.curve.position(end));
        let span = self.chord.to - self.chord.from;
        let length = span.length();
        self.phase = Phase::Clear;
        if length > 1e-9 {
            (self.heading, self.phase) = (span / length, Phase::Untraced);
        }
    }

    /// It overlaps the next chord's ray, so that rounding opens no gap for a surface to hide in.
    fn ray(&self) -> Ray {
        let length = self.chord.from.distance(self.chord.to);
        let overlap = if self.expires { 0.0 } else { (0.02 * length).clamp(0.5 * CLEARANCE, 0.05) };
        Ray { origin: self.chord.from.into(), direction: self.heading.into(), length: length + overlap }
    }

    fn meet_level(&mut self, hit: RayHit, dynamics: Dynamics<'_>) {
        let Chord { start, end, from, to } = self.chord;
        let from_behind = DVec3::from(hit.normal).dot(self.heading) > 0.0;
        let normal = DVec3::from(hit.normal) * if from_behind { -1.0 } else { 1.0 };
        let at = from + self.heading * hit.distance;
        let mut age = start + (end - start) * (hit.distance / from.distance(to)).min(1.0);
        if let Some(exact) = self.curve.crossing(at, normal, start, end).filter(|_| self.curve.bend(start, end) > 0.0) {
            // At a shallow angle a chord's small error moves the point far along the surface, and bounces add errors up.
            let allowed = if dynamics.entry.weapon.ricochet.is_some() { 0.002 } else { CHORD_ERROR };
            if !self.reaimed && self.curve.position(exact).distance(at) > allowed {
                (self.reaimed, self.expires) = (true, false);
                return self.aim_chord(exact);
            }
            age = exact;
        }
        let (material, surface) = (hit.material, hit.surface);
        let mut contact =
            Contact { age, at, normal, material, surface, mover: None, outcome: Outcome::Stopped, next: None };
        let thickness = dynamics.entry.resistance(material).and_then(|material| material.thickness);
        let just_emerged = self.wear.emerged && self.path == self.leg_path && hit.distance < THICKEST_BACKING;
        let inside = from_behind && just_emerged && thickness.is_none();
        if inside {
            (contact.age, contact.at) = (start, from);
        }
        (self.chord.end, self.chord.to, self.expires) = (contact.age, contact.at, false);

        let approach = self.approach(&contact);
        let bounced = !inside && hit.distance > 0.0 && approach.bounce(&mut contact, DVec3::ZERO, dynamics);
        match (approach.reach(material, dynamics).filter(|_| !bounced), thickness) {
            (None, _) => {}
            (Some(_), Some(thickness)) => approach.cross_sheet(&mut contact, thickness, dynamics),
            (Some(_), None) if inside => approach.cross(&mut contact, hit.distance, hit.distance + CLEARANCE, dynamics),
            (Some(reach), None) => {
                let gap = if just_emerged { hit.distance } else { f64::INFINITY };
                self.phase = Phase::Probing(contact, Probe::new(reach, gap));
                return;
            }
        }
        self.phase = Phase::Blocked(contact);
    }

    fn probe(&mut self, mut contact: Contact, mut probe: Probe, hit: Option<RayHit>, dynamics: Dynamics<'_>) {
        let finding = probe.answer(hit, self.heading, contact.material);
        if let Finding::Exit { depth, resume, material } = finding {
            // A far side of another material may be that of a backing wall that the rays could not tell apart.
            let approach = self.approach(&contact);
            if approach.reach(material, dynamics).is_some_and(|reach| depth <= reach) {
                approach.cross(&mut contact, depth, resume, dynamics);
            }
        }
        self.phase = match finding {
            Finding::Undecided => Phase::Probing(contact, probe),
            _ => Phase::Blocked(contact),
        };
    }

    fn approach(&self, contact: &Contact) -> Approach {
        let path = self.path + self.chord.from.distance(contact.at);
        let (velocity, room) = (self.curve.velocity(contact.age), 0.5 * (path - self.leg_path));
        Approach { heading: self.heading, velocity, path, room, wear: self.wear }
    }
}
