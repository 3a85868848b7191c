//! One client's part of the log: the runs of it that the client is not yet known to have.

use std::ops::Range;

use crate::base::inline_vec::InlineVec;
use crate::net::messages::news::BASELINE_REACH;
use crate::net::sender::news_log::NewsLog;
use crate::net::sender::sections::{Page, SectionSpec, Sections};

/// So few unacknowledged endings cost little, and go into every packet.
const FEW_ENDINGS: u32 = 3;
/// Beyond this many runs, the oldest is given up.
pub(crate) const MAX_RUNS: usize = 512;

#[derive(Clone, Copy, Debug, Default)]
struct Run {
    start: u64,
    end: u64,
    /// The packet that it is in; `None` while it waits to be sent, or sent again.
    packet: Option<u32>,
    /// How many endings it has in that packet, and whether they have gone a second time.
    endings: u32,
    repeated: bool,
}

#[derive(Debug)]
pub(crate) struct SendWindow {
    pub seat: usize,
    /// In the log's spec.
    runs: InlineVec<Run, 8>,
    /// The client may lack any item before this one.
    first: u64,
    /// Each item before these has been put in a run, and has been sent.
    queued: u64,
    sent: u64,
    pub given_up: u64,
}

impl SendWindow {
    pub fn new(seat: usize, log: &NewsLog) -> Self {
        let (runs, head) = (InlineVec::with_capacity(MAX_RUNS, Run::default()), log.head());
        Self { seat, runs, first: head, queued: head, sent: head, given_up: 0 }
    }

    #[inline]
    pub fn arrived(&mut self, packet: u32) {
        self.runs.retain(|run| run.packet != Some(packet));
    }

    pub fn lose(&mut self, packet: u32) {
        for run in self.runs.iter_mut().filter(|run| run.packet == Some(packet)) {
            (run.packet, run.endings) = (None, 0);
        }
    }

    /// Queues what is new, and lists in `repeats` the items whose endings go again, the oldest last. Returns whether
    /// those are all the endings that may have been lost.
    #[inline]
    pub fn begin_send(&mut self, log: &NewsLog, lossy: bool, repeats: &mut Vec<Range<u64>>) -> bool {
        let (start, end) = (std::mem::replace(&mut self.queued, log.head()), log.head());
        if let Some(waiting) = self.runs.last_mut().filter(|run| run.packet.is_none() && run.end == start) {
            waiting.end = end;
        } else if start < end {
            self.make_room(log);
            self.runs.push(Run { start, end, ..Run::default() });
        }
        if self.runs.first().is_some_and(|run| run.start < log.fresh()) {
            self.give_up(log, |run| if run.packet.is_none() { log.fresh() } else { 0 });
        }

        let open = self.runs.iter_mut().filter(|run| run.end > log.fresh());
        let (all, mut covers) = (lossy || open.map(|run| run.endings).sum::<u32>() <= FEW_ENDINGS, true);
        repeats.clear();
        for run in self.runs.iter_mut().rev().filter(|run| run.endings > 0 && run.end > log.fresh()) {
            let start = run.start.max(log.fresh());
            if std::mem::replace(&mut run.repeated, true) && !all {
                covers = false;
            } else if let Some(later) = repeats.last_mut().filter(|later| later.start == run.end) {
                later.start = start;
            } else {
                repeats.push(start..run.end);
            }
        }
        covers
    }

    /// Writes the repeats, then the runs that wait. Returns whether all of it fitted.
    #[inline]
    pub fn write(&mut self, repeats: &mut Vec<Range<u64>>, sections: &mut Sections, page: &mut Page<'_>) -> bool {
        while let Some(items) = repeats.last_mut() {
            items.start = sections.write(&self.spec(items.clone(), true), page).reached;
            if !items.is_empty() {
                return false;
            }
            repeats.pop();
        }
        self.make_room(page.log);
        for position in 0..self.runs.len() {
            let Run { start, end, packet: None, .. } = self.runs[position] else { continue };
            let written = sections.write(&self.spec(start..end, false), page);
            let (reached, packet) = (written.reached, Some(page.sequence));
            if reached > start {
                self.runs[position] = Run { start, end: reached, packet, endings: written.endings, repeated: false };
                self.sent = self.sent.max(reached);
                if reached < end {
                    self.runs.insert(position + 1, Run { start: reached, end, ..Run::default() });
                }
            }
            if reached < end {
                return false;
            }
        }
        true
    }

    #[inline]
    fn spec(&self, items: Range<u64>, only_endings: bool) -> SectionSpec {
        let sure_until = self.runs.first().map_or(self.queued, |run| run.start);
        SectionSpec { items, only_endings, known: self.first.max(self.sent.saturating_sub(BASELINE_REACH))..sure_until }
    }

    #[inline]
    fn make_room(&mut self, log: &NewsLog) {
        if self.runs.len() == MAX_RUNS {
            let oldest = self.runs[0].end;
            self.give_up(log, |_| oldest);
        }
    }

    /// Drops from each run the items before the one that `before` names.
    #[cold]
    fn give_up(&mut self, log: &NewsLog, before: impl Fn(&Run) -> u64) {
        self.runs.retain(|run| {
            let end = run.end.min(before(run));
            if run.start < end {
                self.given_up += log.count_for(run.start..end, self.seat);
                (self.first, run.start) = (self.first.max(end), end);
            }
            run.start < run.end
        });
    }
}
