//! How long finished shots are remembered, so that a repeated message shows nothing twice.

use std::collections::VecDeque;

use crate::base::slab::Slab;
use crate::client::pool::shot::{Ownership, ShotStage, StoredShot};
use crate::client::pool::watermarks::Watermarks;

/// How long a finished shot is remembered, in seconds.
pub(crate) const MEMORY: f64 = 2.5;
/// A shot that is only settling is forgotten once every ending has come up to this long after its end.
const SETTLING: f64 = 0.1;
/// A queue goes round all of its memory, so it starts with room for just so many shots, and grows with use.
const RESERVED: usize = 4096;

/// What brings the shots.
#[derive(Clone, Copy, Debug)]
enum Transport {
    /// The game's own replication, which may repeat anything.
    Repeating,
    /// The link, which delivers nothing twice. So most shots that finish after this view time need only settle.
    Link { settles_after: f64 },
}

/// A shot with no active pellet, as it was when it became so.
#[derive(Clone, Copy, Debug)]
struct FinishedShot {
    view_time: f64,
    slot: u32,
    finish: u32,
}

impl FinishedShot {
    /// False if an ending has revived the shot since.
    #[inline]
    fn is_current(&self, shots: &Slab<StoredShot>) -> bool {
        let shot = &shots[self.slot];
        shot.active_pellets == 0 && shot.finish == self.finish
    }
}

#[derive(Debug)]
pub(crate) struct Retention {
    transport: Transport,
    /// Kept until the endings' watermark has passed them. Oldest first.
    settling: VecDeque<FinishedShot>,
    /// Kept for [`MEMORY`]. Oldest first.
    remembered: VecDeque<FinishedShot>,
    /// How many times a shot has finished. It wraps.
    finishes: u32,
}

impl Retention {
    pub fn new(capacity: usize) -> Self {
        Self {
            transport: Transport::Repeating,
            settling: VecDeque::with_capacity(RESERVED.min(2 * capacity)),
            remembered: VecDeque::with_capacity(RESERVED.min(2 * capacity)),
            finishes: 0,
        }
    }

    /// Says that from now on nothing is delivered twice.
    pub fn trust_link(&mut self) {
        self.transport = Transport::Link { settles_after: f64::NEG_INFINITY };
    }

    /// For a while the server may yet tell of a strike on what the level has just lost.
    pub fn level_changed(&mut self, view_time: f64) {
        if let Transport::Link { settles_after } = &mut self.transport {
            *settles_after = settles_after.max(view_time + MEMORY);
        }
    }

    /// The server will tell again of shots that still flew a moment ago, and those must not be taken for new ones.
    pub fn expect_repeats(&mut self, view_time: f64) {
        self.level_changed(view_time);
        self.remembered.append(&mut self.settling);
    }

    /// Moves the times at which shots finished, along with the view time.
    pub fn shift_time(&mut self, seconds: f64) {
        for finished in &mut self.remembered {
            finished.view_time += seconds;
        }
        if let Transport::Link { settles_after } = &mut self.transport {
            *settles_after += seconds;
        }
    }

    /// Takes a shot whose last pellet has just become inactive.
    #[inline]
    pub fn finish(&mut self, slot: u32, shot: &mut StoredShot, view_time: f64) {
        debug_assert!(shot.active_pellets == 0);
        self.finishes = self.finishes.wrapping_add(1);
        shot.finish = self.finishes;
        let finished = FinishedShot { view_time, slot, finish: shot.finish };
        let no_repeats = matches!(self.transport, Transport::Link { settles_after } if view_time > settles_after);
        // A shot with a lead ends on screen before its time, so the watermark says nothing of its end.
        if no_repeats && !shot.is_own() && shot.lead == 0.0 {
            self.settling.push_back(finished);
        } else {
            self.remembered.push_back(finished);
        }
    }

    /// Gives up the slot of a shot that nothing more can come for.
    #[inline]
    pub fn pop_expired(&mut self, shots: &Slab<StoredShot>, view_time: f64, watermarks: &Watermarks) -> Option<u32> {
        let long_ago = view_time - MEMORY;
        let settled = watermarks.endings.map_or(long_ago, |watermark| long_ago.max(watermark - SETTLING));
        while let Some(finished) = self.settling.pop_front_if(|finished| finished.view_time <= settled) {
            if finished.is_current(shots) {
                return Some(finished.slot);
            }
        }
        while let Some(finished) = self.remembered.pop_front_if(|finished| finished.view_time < long_ago) {
            if !finished.is_current(shots) {
                continue;
            }
            if !awaits_verdict(&shots[finished.slot], finished.view_time, watermarks) {
                return Some(finished.slot);
            }
            self.remembered.push_back(FinishedShot { view_time, ..finished });
        }
        None
    }

    /// Gives up the slot of a shot early, to make room.
    pub fn pop_oldest(&mut self, shots: &Slab<StoredShot>) -> Option<u32> {
        loop {
            let finished = self.remembered.pop_front().or_else(|| self.settling.pop_front())?;
            if finished.is_current(shots) {
                return Some(finished.slot);
            }
        }
    }
}

/// Where there are watermarks, the server's word on this player's own shot is sure to come, and needs the shot's tag.
fn awaits_verdict(shot: &StoredShot, finished_at: f64, watermarks: &Watermarks) -> bool {
    if watermarks.endings.is_none() || shot.stage == ShotStage::Cancelled {
        return false;
    }
    match shot.ownership {
        Ownership::Other => false,
        Ownership::OwnUnanswered => true,
        Ownership::OwnAccepted => watermarks.verdicts < finished_at,
    }
}
