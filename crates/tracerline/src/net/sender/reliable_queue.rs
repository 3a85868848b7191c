//! One client's verdicts, repeated until it acknowledges them.

use std::collections::VecDeque;

use crate::model::verdict::Verdict;

/// On a lossy link, this many of the newest go into every packet until they are acknowledged.
const EAGER: usize = 32;
/// A verdict goes in so many sends running.
const SENDS: u8 = 2;
/// So many of the newest are searched for a confirmation to add to.
const SEARCH_DEPTH: usize = 256;
/// Room is reserved for so many. Only a client that is silent or hits a crowd has more, and it then grows.
const RESERVED: usize = 256;

#[derive(Clone, Copy, Debug)]
struct OpenVerdict {
    verdict: Verdict,
    acknowledged: bool,
    /// In how many more sends it goes, even on a link that loses nothing.
    sends_due: u8,
}

#[derive(Debug)]
pub(crate) struct ReliableQueue {
    /// The first is never acknowledged.
    open: VecDeque<OpenVerdict>,
    /// The number of the first in `open`.
    first: u32,
    capacity: usize,
    /// A verdict did not fit, so the client can never be told everything.
    pub overflowed: bool,
}

impl ReliableQueue {
    pub fn new(capacity: usize) -> Self {
        Self { open: VecDeque::with_capacity(capacity.min(RESERVED)), first: 0, capacity, overflowed: false }
    }

    pub fn next_number(&self) -> u32 {
        self.first.wrapping_add(self.open.len() as u32)
    }

    pub fn push(&mut self, verdict: Verdict) {
        self.overflowed |= self.open.len() == self.capacity;
        if !self.overflowed {
            self.open.push_back(OpenVerdict { verdict, acknowledged: false, sends_due: SENDS });
        }
    }

    /// Takes a confirmation, and never overflows. Once the queue is half full, splash is summed for each shot and
    /// target. The last quarter is kept for other verdicts, so by then any confirmation is summed or else left out.
    pub fn push_or_sum(&mut self, verdict: Verdict) {
        let is_full = self.open.len() >= self.capacity - self.capacity / 4;
        // A direct hit's is also its pellet's ending, so it is kept apart for as long as it can be.
        let sums = is_full || (self.open.len() >= self.capacity / 2 && verdict.ending().is_none());
        let mut unsent = self.open.iter_mut().rev().take(SEARCH_DEPTH).take_while(|open| open.sends_due == SENDS);
        let is_summed = sums && unsent.any(|open| open.verdict.absorb(&verdict));
        if !is_summed && !is_full {
            self.push(verdict);
        }
    }

    pub fn acknowledge(&mut self, number: u32) {
        if let Some(open) = self.get(number) {
            open.acknowledged = true;
        }
        while self.open.pop_front_if(|open| open.acknowledged).is_some() {
            self.first = self.first.wrapping_add(1);
        }
        if self.open.is_empty() {
            // Starts the ring at its beginning again, which keeps the memory in use small.
            self.open.clear();
        }
    }

    pub fn lose(&mut self, number: u32) {
        if let Some(open) = self.get(number) {
            open.sends_due = open.sends_due.max(1);
        }
    }

    /// Offers each verdict that is due, from `*position` on, until `write` has no room. Returns whether all fitted.
    ///
    /// `write` is given its number, and how far that lies before the newest.
    pub fn write_due(
        &mut self,
        position: &mut usize,
        lossy: bool,
        mut write: impl FnMut(u32, u32, &Verdict) -> bool,
    ) -> bool {
        let count = self.open.len();
        while let Some(open) = self.open.get_mut(*position) {
            let back = count - 1 - *position;
            if !open.acknowledged && (open.sends_due > 0 || (lossy && back < EAGER)) {
                if !write(self.first.wrapping_add(*position as u32), back as u32, &open.verdict) {
                    return false;
                }
                open.sends_due = open.sends_due.saturating_sub(1);
            }
            *position += 1;
        }
        true
    }

    fn get(&mut self, number: u32) -> Option<&mut OpenVerdict> {
        self.open.get_mut(number.wrapping_sub(self.first) as usize)
    }
}
