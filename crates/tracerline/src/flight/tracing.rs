//! Traces a flight through the level, one chord at a time. It asks for rays and is handed the answers, so that many
//! flights can share a batch.

use glam::DVec3;

use super::chord::CHORD_ERROR;
use super::probe::{Finding, Probe};
use super::response::{Approach, CLEARANCE};
use super::{Chord, Contact, Curve, Dynamics, Leg, Wear};
use crate::{Bounds, Level, Outcome, Ray, RayHit};

/// A back face this soon after an exit means that the pellet went straight from one solid into another.
const THICKEST_BACKING: f64 = 2.0;
const LONGEST_OVERLAP: f64 = 0.05;

/// A box outside which no ray of a flight can meet the level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CoverBounds(Bounds);

impl CoverBounds {
    pub fn of(level: &dyn Level) -> Self {
        let everywhere = Bounds { min: [f64::NEG_INFINITY; 3], max: [f64::INFINITY; 3] };
        Self(level.bounds().map_or(everywhere, |bounds| bounds.grown(2.0 * LONGEST_OVERLAP)))
    }
}

/// What lies at the end of the current chord.
pub(crate) enum Next<'a> {
    /// Not known until the level has answered this.
    Ray(Ray),
    Open,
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
    pub curve: Curve,
    pub chord: Chord,
    pub wear: Wear,
    /// Metres flown at the start of the leg.
    leg_path: f64,
    /// The arc is cut into so many chords of this many seconds, the same on every machine.
    chords: u32,
    step: f64,
    heading: DVec3,
    length: f64,
    /// The chord has been aimed again, at where the curve itself meets a surface.
    reaimed: bool,
    phase: Phase,
}

impl Flight {
    pub fn new(leg: &Leg, dynamics: Dynamics<'_>) -> Self {
        Self::resume(&Curve::new(leg, dynamics), leg.wear, leg.path, leg.age)
    }

    /// Takes up an arc at `age`.
    #[inline(always)]
    pub fn resume(curve: &Curve, wear: Wear, leg_path: f64, age: f64) -> Self {
        let from = curve.position(age);
        let mut flight = Self {
            curve: *curve,
            chord: Chord { start: age, end: age, from, to: from },
            wear,
            leg_path,
            chords: 1,
            step: 0.0,
            heading: DVec3::X,
            length: 0.0,
            reaimed: false,
            phase: Phase::Untraced,
        };
        flight.cut_arc();
        flight.plan_chord();
        flight
    }

    #[inline]
    pub fn next(&self) -> Next<'_> {
        match &self.phase {
            Phase::Untraced => Next::Ray(self.ray()),
            Phase::Probing(contact, probe) => Next::Ray(probe.ray(contact.at, self.heading)),
            Phase::Clear => Next::Open,
            Phase::Blocked(contact) => Next::Contact(contact),
        }
    }

    /// Whether it is just as [`Self::resume`] would make it.
    #[inline]
    pub fn is_fresh(&self) -> bool {
        matches!(self.phase, Phase::Untraced) && !self.reaimed
    }

    /// Takes the answer to the ray that [`Self::next`] asked for.
    #[inline]
    pub fn answer(&mut self, hit: Option<RayHit>, dynamics: Dynamics<'_>) {
        match (&self.phase, hit) {
            (Phase::Untraced, None) => self.phase = Phase::Clear,
            (Phase::Untraced, Some(hit)) => self.meet_level(hit, dynamics),
            (&Phase::Probing(contact, probe), _) => self.probe(contact, probe, hit, dynamics),
            (Phase::Clear | Phase::Blocked(_), _) => {}
        }
    }

    /// Spares the ray of a chord that lies outside all cover. If the rest of the arc does too, the chord takes it in.
    #[inline]
    pub fn pass_outside(&mut self, cover: &CoverBounds) {
        let (Chord { start, from, to, .. }, bounds) = (self.chord, &cover.0);
        let beyond = |axis: usize| {
            let (min, max) = (bounds.min[axis], bounds.max[axis]);
            (from[axis] > max && to[axis] > max) || (from[axis] < min && to[axis] < min)
        };
        if matches!(self.phase, Phase::Untraced) && (beyond(0) || beyond(1) || beyond(2)) {
            self.phase = Phase::Clear;
            if self.curve.misses(start, self.curve.end, bounds) {
                (self.chord.end, self.chord.to) = (self.curve.end, self.curve.position(self.curve.end));
            }
        }
    }

    /// Goes on to the next chord of the same leg, whatever this one met. False if the flight has run out.
    #[inline]
    pub fn next_chord(&mut self, dynamics: Dynamics<'_>) -> bool {
        if self.chord.end >= self.curve.end {
            if self.curve.last {
                return false;
            }
            self.curve.reach(self.curve.end, dynamics);
            self.wear.emerged = false;
            self.cut_arc();
        }
        (self.chord.start, self.chord.from) = (self.chord.end, self.chord.to);
        self.plan_chord();
        true
    }

    /// Goes on from `age` with no rays for what lies before it, and drops what was traced beyond.
    pub fn skip_to(&mut self, age: f64, dynamics: Dynamics<'_>) {
        let mut curve = self.curve;
        curve.reach(age, dynamics);
        let wear = Wear { emerged: self.wear.emerged && curve.start == self.curve.start, ..self.wear };
        *self = Self::resume(&curve, wear, self.leg_path, age.max(curve.start).min(curve.end));
    }

    #[inline]
    fn cut_arc(&mut self) {
        let seconds = self.curve.end - self.curve.start;
        self.chords = self.curve.chords_in(seconds);
        self.step = seconds / f64::from(self.chords);
    }

    #[inline]
    fn plan_chord(&mut self) {
        let index = ((self.chord.start - self.curve.start) / self.step + 1e-6) as u32 + 1;
        self.reaimed = false;
        self.aim_chord(if index < self.chords {
            self.curve.start + self.step * f64::from(index)
        } else {
            self.curve.end
        });
    }

    #[inline]
    fn aim_chord(&mut self, end: f64) {
        (self.chord.end, self.chord.to) = (end, self.curve.position(end));
        let span = self.chord.to - self.chord.from;
        (self.length, self.phase) = (span.length(), Phase::Clear);
        if self.length > 1e-9 {
            (self.heading, self.phase) = (span * self.length.recip(), Phase::Untraced);
        }
    }

    /// It overlaps the next chord's ray, so that rounding opens no gap for a surface to hide in.
    #[inline]
    fn ray(&self) -> Ray {
        let expires = self.curve.last && self.chord.end >= self.curve.end;
        let overlap = if expires { 0.0 } else { (0.02 * self.length).clamp(0.5 * CLEARANCE, LONGEST_OVERLAP) };
        Ray { origin: self.chord.from.into(), direction: self.heading.into(), length: self.length + overlap }
    }

    #[inline(never)]
    fn meet_level(&mut self, hit: RayHit, dynamics: Dynamics<'_>) {
        let Chord { start, end, from, .. } = self.chord;
        let from_behind = DVec3::from(hit.normal).dot(self.heading) > 0.0;
        let normal = DVec3::from(hit.normal) * if from_behind { -1.0 } else { 1.0 };
        let at = from + self.heading * hit.distance;
        let mut age = start + (end - start) * (hit.distance / self.length).min(1.0);
        if self.curve.bend > 0.0
            && let Some(exact) = self.curve.crossing(at, normal, start, end)
        {
            // At a shallow angle a chord's small error moves the point far along the surface, and bounces add errors up.
            let allowed = if dynamics.entry.weapon.ricochet.is_some() { 0.002 } else { CHORD_ERROR };
            if !self.reaimed && self.curve.position(exact).distance(at) > allowed {
                self.reaimed = true;
                return self.aim_chord(exact);
            }
            age = exact;
        }
        let (material, surface) = (hit.material, hit.surface);
        let mut contact =
            Contact { age, at, normal, material, surface, mover: None, outcome: Outcome::Stopped, next: None };
        let thickness = dynamics.entry.resistance(material).and_then(|material| material.thickness);
        let just_emerged = self.wear.emerged && start == self.curve.start && hit.distance < THICKEST_BACKING;
        let inside = from_behind && just_emerged && thickness.is_none();
        if inside {
            (contact.age, contact.at) = (start, from);
        }
        (self.chord.end, self.chord.to) = (contact.age, contact.at);
        if dynamics.entry.weapon.ricochet.is_none() && dynamics.entry.resistance(material).is_none() {
            self.phase = Phase::Blocked(contact);
            return;
        }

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

    #[inline(never)]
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
        Approach { heading: self.heading, ..Approach::on(&self.curve, contact.age, self.wear, self.leg_path) }
    }
}
