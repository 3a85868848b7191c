//! What is kept of a pellet for as long as it takes claims.

use crate::base::id::ShotId;
use crate::base::quantise;
use crate::flight::curve::{Curve, Dynamics};
use crate::model::claim::Tolerance;
use crate::model::leg::Leg;
use crate::rewind::sweep::Touch;
use crate::rewind::window::Window;

#[derive(Clone, Copy, Debug)]
pub(crate) struct OpenPellet {
    /// Its place among the resolver's pellets, and its shooter's among the testimonies.
    pub slot: u32,
    pub shooter: u32,
    pub shot: ShotId,
    pub timestamp: i64,
    pub tolerance: Tolerance,
    pub window: Window,
    /// Of its weapon.
    pub steps_per_second: f64,
    /// The word on an age is overdue once the newest record is this far beyond it.
    pub patience: f64,
    /// The start of its leg, from which its earlier arcs are found again.
    pub leg: Leg,
    /// No claim can hit before this age: its leg began there, or it hit something.
    pub settled: f64,
    pub passed: Passed,
    /// It is heard once for each target that it can hit, so that guessing gains nothing.
    pub claims_left: u32,
    /// Up to this age a claim was refused, so what the server finds stands.
    pub overruled_until: f64,
    /// Up to this age it has passed near to nobody that its shooter has not spoken of.
    pub clear_until: f64,
    /// The target that it waits at, which it need not find again.
    pub waits_at: Option<Touch>,
    /// The progress of the hold that viewers have been told of, until it is undone.
    pub held: Option<u64>,
    pub stage: Stage,
}

/// The server's own findings that a pellet has flown past since it was settled. They stand if a claim is refused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Passed {
    Nothing,
    /// The shooter saw it miss. `since` is the age of the first.
    Missed {
        since: f64,
    },
    /// The shooter saw it hit the last of them a little later, and that claim is judged when the pellet gets there.
    Deferred {
        since: f64,
    },
}

impl Passed {
    pub fn since(self) -> Option<f64> {
        match self {
            Self::Nothing => None,
            Self::Missed { since } | Self::Deferred { since } => Some(since),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    /// In its first step, after which its shot goes out to viewers.
    New,
    Flying,
    /// It has no timer, and is on the book's list of waits.
    Waiting,
}

impl OpenPellet {
    /// The arc of its leg that holds an age, which is `current` or an earlier one.
    pub fn curve_at(&self, age: f64, current: &Curve, dynamics: Dynamics<'_>) -> Curve {
        if age >= current.start {
            return *current;
        }
        let mut curve = Curve::new(&self.leg, dynamics);
        curve.advance_to(age, dynamics);
        curve
    }

    /// Nothing that the pellet has passed before this age can be taken up again.
    pub fn settle(&mut self, age: f64) {
        self.settled = age;
        self.passed = Passed::Nothing;
    }

    pub fn is_deferred(&self) -> bool {
        matches!(self.passed, Passed::Deferred { .. })
    }

    pub fn is_overdue(&self, age: f64, newest: f64) -> bool {
        newest >= self.deadline(age)
    }

    /// When the word on an age is overdue.
    pub fn deadline(&self, age: f64) -> f64 {
        quantise::time_of(self.timestamp) + age + self.patience
    }
}
