//! How far the repair of one client's gap has got, and how many states it can take.

use crate::model::state::RepairNotice;
use crate::net::protocol::precedes;
use crate::net::sender::send_window::SendWindow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Idle,
    /// The live flights are being gone through.
    Restating,
    /// All are in the log, and some may not have arrived.
    Restated,
    /// All have arrived, as every packet says from this sequence on.
    Done(u32),
}

#[derive(Debug)]
pub(crate) struct Repair {
    stage: Stage,
    round: u8,
    first_later: u32,
    /// How much news had been given up when the last repair began.
    lost: u64,
    /// The item after the last state, and how many items of states have been queued since all were last under way.
    states_end: u64,
    queued: usize,
}

impl Repair {
    pub const NONE: Self = Self { stage: Stage::Idle, round: 0, first_later: 0, lost: 0, states_end: 0, queued: 0 };

    #[inline]
    pub fn notice(&self) -> Option<RepairNotice> {
        let is_done = matches!(self.stage, Stage::Done(_));
        (self.stage != Stage::Idle).then_some(RepairNotice {
            round: self.round,
            first_later: self.first_later,
            is_done,
        })
    }

    /// A repair that has begun is seen through first, or a link that keeps losing news would never get the last flight.
    #[inline]
    pub fn is_due(&self, news: &SendWindow) -> bool {
        news.given_up != self.lost && self.stage != Stage::Restating
    }

    pub fn begin(&mut self, news: &SendWindow, first_later: u32) {
        (self.stage, self.round) = (Stage::Restating, self.round.wrapping_add(1));
        (self.lost, self.first_later) = (news.given_up, first_later);
    }

    pub fn end_restating(&mut self) {
        self.stage = Stage::Restated;
    }

    /// Call it before a send that starts at this sequence.
    #[inline]
    pub fn finish_if_whole(&mut self, news: &SendWindow, sequence: u32) {
        if self.stage == Stage::Restated && news.settled_until() >= self.states_end && news.given_up == self.lost {
            self.stage = Stage::Done(sequence);
        }
    }

    #[inline]
    pub fn acknowledge(&mut self, sequence: u32) {
        if matches!(self.stage, Stage::Done(first) if !precedes(sequence, first)) {
            self.stage = Stage::Idle;
        }
    }

    /// The items of states that hold up further ones: those that are unsent, or that a silent client has not answered.
    pub fn waiting(&mut self, news: &SendWindow, is_silent: bool) -> usize {
        if news.settled_until() >= self.states_end || (news.sent_until() >= self.states_end && !is_silent) {
            self.queued = 0;
        }
        self.queued
    }

    pub fn note_states(&mut self, items: usize, end: u64) {
        self.queued += items;
        self.states_end = end;
    }
}
