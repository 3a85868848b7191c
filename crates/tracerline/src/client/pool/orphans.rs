//! Endings that came before their shots.

use std::collections::VecDeque;

use crate::base::id::ShotId;
use crate::client::pool::retention::MEMORY;
use crate::model::ending::Ending;

/// Beyond this many, the oldest are dropped.
const MAX_ORPHANS: usize = 1024;

#[derive(Debug)]
struct Orphan {
    ending: Ending,
    /// The view time of the first frame after it came. `None` until that frame.
    since: Option<f64>,
}

#[derive(Debug)]
pub(crate) struct Orphans {
    /// Oldest first. None is of a shot that the store has.
    waiting: VecDeque<Orphan>,
    /// How many were dropped for lack of room.
    pub dropped: u64,
}

impl Orphans {
    pub fn new() -> Self {
        Self { waiting: VecDeque::with_capacity(MAX_ORPHANS), dropped: 0 }
    }

    pub fn push(&mut self, ending: &Ending) {
        if self.waiting.len() == MAX_ORPHANS {
            self.waiting.pop_front();
            self.dropped += 1;
        }
        self.waiting.push_back(Orphan { ending: *ending, since: None });
    }

    /// Takes out the oldest ending of a shot.
    #[inline]
    pub fn pop(&mut self, shot: ShotId) -> Option<Ending> {
        let position = self.waiting.iter().position(|orphan| orphan.ending.shot == shot)?;
        self.waiting.remove(position).map(|orphan| orphan.ending)
    }

    /// Drops those that have waited for [`MEMORY`]. Call it in each frame.
    pub fn expire(&mut self, view_time: f64) {
        self.waiting.retain_mut(|orphan| {
            let since = *orphan.since.get_or_insert(view_time);
            since > view_time - MEMORY
        });
    }

    /// Starts their wait again, since the view time has jumped.
    pub fn view_jumped(&mut self) {
        for orphan in &mut self.waiting {
            orphan.since = None;
        }
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }
}
