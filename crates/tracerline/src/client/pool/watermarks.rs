//! How much of the server's timeline has come, and so which effects are shown, wait, or are too late.

use crate::base::quantise::TIME_ROUNDING;
use crate::client::pool::path_event::Visibility;
use crate::client::pool::shot::{Ownership, StoredShot};

/// An effect that is later than this is not shown, in seconds.
pub(crate) const TOO_LATE: f64 = 1.25;
/// How far ahead of the view time flights are traced, in seconds.
pub(crate) const TRACE_AHEAD: f64 = 0.1;
/// After a stall, what passed in it is dropped but for so many of its last seconds.
const AFTER_STALL: f64 = 0.35;
/// If the endings' watermark leaps by more than this, in seconds, the link has stalled.
const LONG_SILENCE: f64 = 1.0;

/// All are server times. The first two never go back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watermarks {
    /// Every ending up to this time has come. `None` if the game never says, and then nothing waits for it.
    pub endings: Option<f64>,
    /// Every confirmation up to this time has come.
    pub verdicts: f64,
    /// Nothing from before this time is shown: it passed in a stall.
    pub quiet_before: f64,
    /// The age up to which this player's pellets take claims. `None` if the server takes none.
    pub claim_horizon: Option<f64>,
    /// Every confirmation that depends on this player's claims has come, up to this time.
    pub claims: f64,
}

impl Watermarks {
    pub const NONE: Self = Self {
        endings: None,
        verdicts: f64::NEG_INFINITY,
        quiet_before: f64::NEG_INFINITY,
        claim_horizon: None,
        claims: f64::NEG_INFINITY,
    };

    pub fn raise_endings(&mut self, time: f64) {
        let before = self.endings.unwrap_or(time);
        if time - before > LONG_SILENCE {
            self.quiet_before = self.quiet_before.max(time - AFTER_STALL - TRACE_AHEAD);
        }
        self.endings = Some(before.max(time));
    }

    pub fn raise_verdicts(&mut self, time: f64) {
        self.verdicts = self.verdicts.max(time);
    }

    /// The frame at this view time came long after the last.
    pub fn frame_stalled(&mut self, view_time: f64) {
        self.quiet_before = self.quiet_before.max(view_time - AFTER_STALL);
    }

    /// After a jump back, an earlier stall must not silence what is now to come.
    pub fn view_jumped(&mut self, view_time: f64) {
        self.quiet_before = self.quiet_before.min(view_time - AFTER_STALL);
    }

    /// The age up to which the server has said all that it will about the shooter's own shot.
    #[inline]
    pub fn confirmed_until(&self, shot: &StoredShot) -> f64 {
        match shot.ownership {
            Ownership::OwnUnanswered => f64::NEG_INFINITY,
            Ownership::OwnAccepted
                if shot.takes_claims && self.claim_horizon.is_some_and(|horizon| self.claims - shot.time < horizon) =>
            {
                self.verdicts.min(self.claims) - shot.time
            }
            Ownership::OwnAccepted | Ownership::Other => self.verdicts - shot.time - f64::from(shot.server_lag),
        }
    }

    /// Whether to show an effect of the age `age`, in a frame that has its pellet at the age `drawn`.
    /// Another player's that is `tentative` waits until the server has told of that moment.
    #[inline(always)]
    pub fn visibility(&self, age: f64, tentative: bool, shot: &StoredShot, drawn: f64) -> Visibility {
        let time = shot.time + age;
        let quiet = shot.quiet_until.is_some_and(|until| age < until) || time < self.quiet_before;
        if quiet || drawn - age > TOO_LATE {
            return Visibility::Skipped;
        }
        // A hit that is still on its way would make this an impact on the wall behind the victim.
        let hit_may_come = self.endings.is_some_and(|watermark| time > watermark + TIME_ROUNDING);
        if tentative && !shot.is_own() && hit_may_come {
            return Visibility::Pending;
        }
        Visibility::Shown
    }
}
