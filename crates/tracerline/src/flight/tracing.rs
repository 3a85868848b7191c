//! Traces a flight through the level, one chord at a time. It asks for rays and is handed the answers, so that many
//! flights can share a batch.

use glam::DVec3;

use crate::base::name::Material;
use crate::flight::chord::Chord;
use crate::flight::chord_walker::{ChordWalker, SurfacePoint};
use crate::flight::cover_bounds::CoverBounds;
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::enclosure::{Enclosure, Start};
use crate::flight::probe::{Finding, Probe};
use crate::flight::response::{Approach, CLEARANCE};
use crate::geometry::level::{Ray, RayHit};
use crate::model::contact::{Contact, Outcome};
use crate::model::leg::{Leg, Wear};
use crate::model::weapon::abilities::OnCover;

/// A back face this soon after an exit means that the pellet went straight from one solid into another.
const THICKEST_BACKING: f64 = 2.0;

/// What lies at the end of the current chord.
pub(crate) enum NextTrace<'a> {
    /// Not known until the level has answered this.
    Ray(Ray),
    /// Open air.
    Open,
    /// Cover, with what the pellet does there.
    Contact(&'a Contact),
}

/// How much is known of the current chord.
#[derive(Clone, Copy, Debug)]
enum Phase {
    /// Its ray has not been answered.
    Untraced,
    /// Its ray has given this answer, but the pellet may have started inside a solid.
    Launching(Option<RayHit>, Enclosure),
    /// It ends at a solid that the pellet may pierce, whose far side is being looked for.
    Probing(Contact, Probe),
    /// It meets nothing.
    Clear,
    /// It ends at cover, and the outcome there is settled.
    Blocked(Contact),
}

/// One leg of a pellet, traced as far as its current chord.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flight {
    pub curve: Curve,
    /// A chord of `curve`. Once it has met cover, it ends there.
    walker: ChordWalker,
    pub wear: Wear,
    /// Metres flown at the start of the leg.
    leg_path: f64,
    phase: Phase,
}

impl Flight {
    pub fn new(leg: &Leg, dynamics: Dynamics<'_>) -> Self {
        Self::resume(&Curve::new(leg, dynamics), leg.wear, leg.path, leg.age)
    }

    /// Takes up an arc at `age`.
    #[inline(always)]
    pub fn resume(curve: &Curve, wear: Wear, leg_path: f64, age: f64) -> Self {
        let walker = ChordWalker::new(curve, age);
        let phase = if walker.has_length() { Phase::Untraced } else { Phase::Clear };
        Self { curve: *curve, walker, wear, leg_path, phase }
    }

    /// As [`Self::resume`], without the copy of a whole flight.
    #[inline(always)]
    pub fn resume_in_place(&mut self, curve: &Curve, wear: Wear, leg_path: f64, age: f64) {
        self.walker = ChordWalker::new(curve, age);
        self.curve = *curve;
        self.wear = wear;
        self.leg_path = leg_path;
        self.start_chord();
    }

    #[inline]
    pub fn chord(&self) -> &Chord {
        &self.walker.chord
    }

    #[inline]
    pub fn next(&self) -> NextTrace<'_> {
        match &self.phase {
            Phase::Untraced => NextTrace::Ray(self.walker.ray(&self.curve)),
            Phase::Launching(_, enclosure) => NextTrace::Ray(enclosure.ray(self.chord().from, self.walker.heading)),
            Phase::Probing(contact, probe) => NextTrace::Ray(probe.ray(contact.at, self.walker.heading)),
            Phase::Clear => NextTrace::Open,
            Phase::Blocked(contact) => NextTrace::Contact(contact),
        }
    }

    /// Whether it is just as [`Self::resume`] would make it.
    #[inline]
    pub fn is_fresh(&self) -> bool {
        matches!(self.phase, Phase::Untraced) && !self.walker.reaimed
    }

    /// Takes the answer to the ray that [`Self::next`] asked for. Most need no dynamics.
    #[inline]
    pub fn answer<'a>(&mut self, hit: Option<RayHit>, dynamics: impl FnOnce() -> Dynamics<'a>) {
        match (&self.phase, hit) {
            (Phase::Untraced, _) if self.chord().start == 0.0 && !self.walker.reaimed => self.launch(hit, dynamics()),
            (&Phase::Launching(first, enclosure), _) => self.look_round(first, enclosure, hit, dynamics()),
            (Phase::Untraced, None) => self.phase = Phase::Clear,
            (Phase::Untraced, Some(hit)) => self.meet_level(hit, dynamics()),
            (&Phase::Probing(contact, probe), _) => self.probe(contact, probe, hit, dynamics()),
            (Phase::Clear | Phase::Blocked(_), _) => {}
        }
    }

    /// Takes the chord as clear, in place of an answer.
    pub fn take_as_clear(&mut self) {
        self.phase = Phase::Clear;
    }

    /// Spares the ray of a chord that lies outside all cover.
    #[inline(always)]
    pub fn pass_outside(&mut self, cover: &CoverBounds) {
        if matches!(self.phase, Phase::Untraced) && self.walker.passes_outside(&self.curve, cover) {
            self.phase = Phase::Clear;
        }
    }

    /// Goes on to the next chord of the same leg, whatever this one met. False if the flight has run out.
    #[inline]
    pub fn next_chord(&mut self, dynamics: Dynamics<'_>) -> bool {
        if self.chord().end >= self.curve.end {
            if self.curve.last {
                return false;
            }
            self.curve.advance_to(self.curve.end, dynamics);
            self.wear.emerged = false;
            self.walker.start_arc(&self.curve);
        }
        self.next_chord_of_arc();
        true
    }

    /// As [`Self::next_chord`], where the arc is known to have one more.
    #[inline(always)]
    pub fn next_chord_of_arc(&mut self) {
        self.walker.advance(&self.curve);
        self.start_chord();
    }

    /// Goes on from `age` with no rays for what lies before it, and drops what was traced beyond.
    pub fn skip_to(&mut self, age: f64, dynamics: Dynamics<'_>) {
        let mut curve = self.curve;
        curve.advance_to(age, dynamics);
        let wear = Wear { emerged: self.wear.emerged && curve.start == self.curve.start, ..self.wear };
        *self = Self::resume(&curve, wear, self.leg_path, age.max(curve.start).min(curve.end));
    }

    #[inline(always)]
    fn start_chord(&mut self) {
        self.phase = Phase::Untraced;
        if !self.walker.has_length() {
            self.phase = Phase::Clear;
        }
    }

    /// Takes the answer to a flight's first ray. Only a pellet that could pay its way out asks where it starts.
    #[inline]
    fn launch(&mut self, hit: Option<RayHit>, dynamics: Dynamics<'_>) {
        let start = if dynamics.entry.weapon.penetration > 0.0 && self.wear == Wear::NONE {
            Enclosure::begin(&self.walker.ray(&self.curve), hit, |material| self.reach(material, dynamics))
        } else {
            Start::InTheOpen
        };
        self.take_start(start, hit, dynamics);
    }

    #[inline(never)]
    fn look_round(&mut self, first: Option<RayHit>, enclosure: Enclosure, hit: Option<RayHit>, dynamics: Dynamics<'_>) {
        let heading = self.walker.heading;
        let length = enclosure.ray(self.chord().from, heading).length;
        let start = enclosure.answer(hit, heading, length, |material| self.reach(material, dynamics));
        self.take_start(start, first, dynamics);
    }

    /// `first` is the answer to the chord's own ray.
    #[inline]
    fn take_start(&mut self, start: Start, first: Option<RayHit>, dynamics: Dynamics<'_>) {
        match (start, first) {
            (Start::Undecided(enclosure), _) => self.phase = Phase::Launching(first, enclosure),
            (Start::InTheOpen, None) => self.phase = Phase::Clear,
            (Start::InTheOpen, Some(hit)) => self.meet_level(hit, dynamics),
            // What an engine with solid colliders would have answered at once.
            (Start::Inside(exit), _) => {
                let normal = (-self.walker.heading).into();
                self.meet_level(RayHit::new(0.0, normal, exit.material, exit.surface), dynamics);
            }
        }
    }

    /// How much of a solid the pellet can cross from the start of its arc. `None` for a sheet.
    fn reach(&self, material: Material, dynamics: Dynamics<'_>) -> Option<f64> {
        let approach = Approach::on(&self.curve, self.curve.start, self.wear, self.leg_path);
        let is_solid = dynamics.entry.resistance(material)?.thickness.is_none();
        approach.max_depth(material, dynamics).filter(|_| is_solid)
    }

    #[inline(never)]
    fn meet_level(&mut self, hit: RayHit, dynamics: Dynamics<'_>) {
        let Some(SurfacePoint { age, at, normal, from_behind }) = self.walker.meet(&hit, &self.curve, dynamics) else {
            return self.start_chord();
        };
        let Chord { start, from, .. } = self.walker.chord;
        let RayHit { material, surface, distance, .. } = hit;
        let mut contact = Contact {
            age,
            at,
            normal,
            material,
            surface,
            mover: None,
            outcome: Outcome::Stopped,
            next: None,
            sinks_for: 0.0,
        };
        let resistance = dynamics.entry.resistance(material);
        let thickness = resistance.and_then(|resistance| resistance.thickness);
        let just_emerged = self.wear.emerged && start == self.curve.start && distance < THICKEST_BACKING;
        // The ray met the far side of a solid, so the pellet has been in that since the chord began.
        let inside = from_behind && just_emerged && thickness.is_none();
        if inside {
            contact.age = start;
            contact.at = from;
        }
        self.walker.chord.end = contact.age;
        self.walker.chord.to = contact.at;
        // Most weapons can only stop, and need no approach worked out.
        let weapon = &dynamics.entry.weapon;
        if weapon.ricochet.is_none() && resistance.is_none() && weapon.on_cover == OnCover::Stop {
            self.phase = Phase::Blocked(contact);
            return;
        }

        let approach = self.approach(&contact);
        let bounced = !inside && distance > 0.0 && approach.bounce(&mut contact, DVec3::ZERO, dynamics);
        if !bounced && let Some(max_depth) = approach.max_depth(material, dynamics) {
            if let Some(thickness) = thickness {
                approach.cross_sheet(&mut contact, thickness, dynamics);
            } else if inside {
                approach.cross(&mut contact, distance, distance + CLEARANCE, dynamics);
                approach.sink(&mut contact, distance, dynamics);
            } else {
                // A pellet that starts inside has no entry whose back could be tested.
                let gap = if just_emerged || contact.age == 0.0 { distance } else { f64::INFINITY };
                self.phase = Phase::Probing(contact, Probe::new(max_depth, gap));
                return;
            }
        }
        approach.stick(&mut contact, dynamics);
        self.phase = Phase::Blocked(contact);
    }

    #[inline(never)]
    fn probe(&mut self, mut contact: Contact, mut probe: Probe, hit: Option<RayHit>, dynamics: Dynamics<'_>) {
        let finding = probe.answer(hit, self.walker.heading, contact.material);
        let approach = self.approach(&contact);
        match finding {
            Finding::Undecided => {
                self.phase = Phase::Probing(contact, probe);
                return;
            }
            Finding::TooThick => approach.sink(&mut contact, f64::INFINITY, dynamics),
            Finding::Exit { depth, resume, material } => {
                // A far side of another material may be that of a backing wall that the rays could not tell apart.
                if approach.max_depth(material, dynamics).is_some_and(|max_depth| depth <= max_depth) {
                    approach.cross(&mut contact, depth, resume, dynamics);
                }
                approach.sink(&mut contact, depth, dynamics);
            }
        }
        approach.stick(&mut contact, dynamics);
        self.phase = Phase::Blocked(contact);
    }

    fn approach(&self, contact: &Contact) -> Approach {
        Approach { heading: self.walker.heading, ..Approach::on(&self.curve, contact.age, self.wear, self.leg_path) }
    }
}
