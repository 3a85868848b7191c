//! What a viewer cannot work out from the shot and its own level.

use crate::base::hash::mix;
use crate::base::id::{ActorId, ShotId};
use crate::base::name::Material;
use crate::base::quantise::{Aim, Point};
use crate::model::anchor::Anchor;
use crate::model::contact::{Contact, Outcome};
use crate::model::leg::Leg;
use crate::model::relaunched::{Offset, Relaunched};
use crate::model::state::FlightState;
use crate::model::weapon::entry::WeaponEntry;
use crate::model::weapon::validate::MAX_LIFETIME;

/// A hold's age is rounded down to a multiple of so many steps, which is at most 32 cm, and saves six bits.
pub(crate) const HOLD_STEPS: u64 = 64;

/// Something that ended or turned a pellet's flight, which viewers must be told: a target, a mover, a part of the
/// level that changed, a blast, a change, or a wait for its shooter's claims.
///
/// The server's resolver makes it, and a tracer pool takes it. [`Ending::to_bytes`] lets the game carry it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ending {
    pub(crate) shot: ShotId,
    pub(crate) pellet: u16,
    /// The pellet's age, in its weapon's steps.
    pub(crate) progress: u64,
    pub(crate) kind: EndingKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EndingKind {
    /// `at` is left out while the viewer can find the place on its own copy of the flight.
    Hit {
        target: ActorId,
        stops: bool,
        at: Option<Point>,
    },
    Cover(CoverEnding),
    Blast {
        at: Point,
    },
    /// The level changed along this flight. From here on viewers ignore theirs, and are told of every strike.
    ServerTraced,
    /// The server waits for the shooter's word. Viewers draw the pellet no further than this, and show nothing here.
    Held,
    /// Undoes the hold of the same age. A hit that stops the pellet undoes it too.
    Released,
    /// A hit whose confirmation goes to another than the shooter, who therefore needs this too.
    CreditedHit {
        target: ActorId,
        stops: bool,
        at: Point,
    },
    /// The game or a fuse ended it. Viewers show any blast where they have the pellet.
    Ended {
        bursts: bool,
    },
    Relaunched(Relaunched),
    /// A target or a mover carries it from here on.
    Attached {
        offset: Offset,
        anchor: Anchor,
    },
    /// The whole shot is fired for this actor.
    OwnedBy(ActorId),
    /// For a viewer that has missed some of the flight.
    State(FlightState),
    /// For such a viewer too: it ended some time ago.
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CoverEnding {
    pub at: Point,
    pub normal: Aim,
    pub material: Material,
    pub surface: u64,
    pub mover: Option<ActorId>,
    pub outcome: Outcome,
    /// How the flight goes on, to the bit.
    pub next: Option<Leg>,
}

impl From<&Contact> for EndingKind {
    fn from(&Contact { at, normal, material, surface, mover, outcome, next, .. }: &Contact) -> Self {
        let (at, normal) = (Point::nearest(at), Aim::nearest(normal));
        Self::Cover(CoverEnding { at, normal, material, surface, mover, outcome, next })
    }
}

impl Ending {
    /// The shot that it belongs to.
    pub fn shot(&self) -> ShotId {
        self.shot
    }

    /// Which of the shot's pellets it belongs to.
    pub fn pellet(&self) -> u16 {
        self.pellet
    }

    #[inline]
    pub(crate) fn age(&self, entry: &WeaponEntry) -> f64 {
        (self.progress as f64 / entry.steps_per_second()).min(MAX_LIFETIME)
    }

    /// Whether it undoes `hold`.
    pub(crate) fn releases(&self, hold: &Self) -> bool {
        let undoes = match self.kind {
            EndingKind::Released => self.progress == hold.progress,
            EndingKind::Hit { stops, .. } | EndingKind::CreditedHit { stops, .. } => stops,
            _ => false,
        };
        undoes && hold.kind == EndingKind::Held && (hold.shot, hold.pellet) == (self.shot, self.pellet)
    }

    /// Orders the endings that one pellet has at one age.
    pub(crate) fn key(&self) -> u64 {
        let kind = match self.kind {
            EndingKind::Hit { target, .. } | EndingKind::CreditedHit { target, .. } => u64::from(target.0) << 2,
            EndingKind::Cover(cover) => 1 | cover.next.map_or(0, |leg| leg.age.to_bits() << 2),
            EndingKind::Blast { .. } => 2,
            EndingKind::ServerTraced => 3,
            EndingKind::Held => 7,
            EndingKind::Released => 11,
            EndingKind::Ended { .. } => 15,
            EndingKind::Relaunched(_) => 19,
            EndingKind::Attached { .. } => 23,
            EndingKind::OwnedBy(_) => 27,
            EndingKind::State(_) => 31,
            EndingKind::Gone => 35,
        };
        mix(mix(self.progress << 16 | u64::from(self.pellet)) ^ kind)
    }
}
