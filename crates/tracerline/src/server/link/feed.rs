//! One client's share of the journal: the runs of it that the client is not yet known to have.

use std::ops::Range;

use super::journal::Journal;
use super::sections::{Order, Page, Sections};
use crate::wire::CUE_REACH;

/// So few unacknowledged endings cost little, and go into every packet.
const FEW_ENDINGS: u32 = 3;
/// Beyond this many runs, the oldest is given up.
pub(super) const MAX_RUNS: usize = 512;

#[derive(Clone, Debug)]
struct Run {
    items: Range<u64>,
    /// The packet that it is in; `None` while it waits to be sent, or sent again.
    packet: Option<u32>,
    /// Its endings have gone a second time.
    repeated: bool,
}

#[derive(Debug)]
pub(super) struct Feed {
    pub seat: usize,
    /// In the journal's order.
    runs: Vec<Run>,
    /// The client may lack any item before this one.
    first: u64,
    /// Each item before these has been put in a run, and has been sent.
    queued: u64,
    sent: u64,
    pub given_up: u64,
}

impl Feed {
    pub fn new(seat: usize, journal: &Journal) -> Self {
        let (runs, head) = (Vec::with_capacity(MAX_RUNS), journal.head());
        Self { seat, runs, first: head, queued: head, sent: head, given_up: 0 }
    }

    #[inline]
    pub fn arrived(&mut self, packet: u32) {
        self.runs.retain(|run| run.packet != Some(packet));
    }

    pub fn lose(&mut self, packet: u32) {
        for run in &mut self.runs {
            run.packet = run.packet.filter(|&sent_in| sent_in != packet);
        }
    }

    /// Queues what is new, and lists in `repeats` the items whose endings go again, the oldest last. Returns whether
    /// those are all the endings that may have been lost.
    #[inline]
    pub fn begin_send(&mut self, journal: &Journal, lossy: bool, repeats: &mut Vec<Range<u64>>) -> bool {
        if self.queued < journal.head() {
            self.make_room(journal);
            self.runs.push(Run { items: self.queued..journal.head(), packet: None, repeated: false });
            self.queued = journal.head();
        }
        self.runs.dedup_by(|later, run| {
            let joins = run.packet.is_none() && later.packet.is_none() && run.items.end == later.items.start;
            run.items.end = if joins { later.items.end } else { run.items.end };
            joins
        });
        while let Some(run) = self.runs.iter().position(|run| run.packet.is_none() && run.items.start < journal.fresh())
        {
            self.give_up(run, journal.fresh(), journal);
        }

        let fresh = |run: &Run| run.items.start.max(journal.fresh())..run.items.end.max(journal.fresh());
        let endings = |run: &Run| run.packet.map_or(0, |_| journal.endings_among(&fresh(run)));
        let (all, mut covers) = (lossy || self.runs.iter().map(endings).sum::<u32>() <= FEW_ENDINGS, true);
        repeats.clear();
        for run in self.runs.iter_mut().rev().filter(|run| endings(run) > 0) {
            if std::mem::replace(&mut run.repeated, true) && !all {
                covers = false;
            } else if let Some(later) = repeats.last_mut().filter(|later| later.start == run.items.end) {
                later.start = fresh(run).start;
            } else {
                repeats.push(fresh(run));
            }
        }
        covers
    }

    /// Writes the repeats, then the runs that wait. Returns whether all of it fitted.
    #[inline]
    pub fn write(&mut self, repeats: &mut Vec<Range<u64>>, sections: &mut Sections, page: &mut Page<'_>) -> bool {
        while let Some(items) = repeats.last_mut() {
            items.start = sections.write(&self.order(items.clone(), true), page);
            if !items.is_empty() {
                return false;
            }
            repeats.pop();
        }
        self.make_room(page.journal);
        for position in 0..self.runs.len() {
            let Run { items, packet: None, .. } = self.runs[position].clone() else { continue };
            let reached = sections.write(&self.order(items.clone(), false), page);
            if reached > items.start {
                self.runs[position] = Run { items: items.start..reached, packet: Some(page.sequence), repeated: false };
                self.sent = self.sent.max(reached);
                if reached < items.end {
                    self.runs.insert(position + 1, Run { items: reached..items.end, packet: None, repeated: false });
                }
            }
            if reached < items.end {
                return false;
            }
        }
        true
    }

    #[inline]
    fn order(&self, items: Range<u64>, only_endings: bool) -> Order {
        let sure_until = self.runs.first().map_or(self.queued, |run| run.items.start);
        Order { items, only_endings, known: self.first.max(self.sent.saturating_sub(CUE_REACH))..sure_until }
    }

    #[inline]
    fn make_room(&mut self, journal: &Journal) {
        if self.runs.len() == MAX_RUNS {
            self.give_up(0, u64::MAX, journal);
        }
    }

    #[cold]
    fn give_up(&mut self, position: usize, before: u64, journal: &Journal) {
        let items = &mut self.runs[position].items;
        let end = items.end.min(before);
        self.given_up += journal.count_for(items.start..end, self.seat);
        (self.first, items.start) = (self.first.max(end), end);
        if items.is_empty() {
            self.runs.remove(position);
        }
    }
}
