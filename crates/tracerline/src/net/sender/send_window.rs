//! One client's part of the log: the runs of it that the client is not yet known to have.

use std::ops::Range;

use crate::base::inline_vec::InlineVec;
use crate::net::messages::news::BASELINE_REACH;
use crate::net::sender::news_log::NewsLog;
use crate::net::sender::sections::{OpenPacket, SectionSpec, Sections, Selection};

/// So few unacknowledged endings cost little, and go into every packet.
const FEW_ENDINGS: u32 = 3;
/// Beyond this many runs, the oldest is given up.
pub(crate) const MAX_RUNS: usize = 512;
/// Room is reserved for so many. Only a client that falls silent has more, and it then grows.
const RESERVED_RUNS: usize = 128;

/// Items that are in flight, of which some go again.
#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    items: Range<u64>,
    selection: Selection,
}

/// Consecutive items of the log. It is never empty.
#[derive(Clone, Copy, Debug)]
struct Run {
    start: u64,
    end: u64,
    state: RunState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RunState {
    /// It is yet to be sent, or was lost.
    Queued,
    /// With its packet's sequence, how many urgent endings it has there, whether it has a turn of homing, and whether
    /// those have gone a second time.
    InFlight { sequence: u32, endings: u32, steers: bool, repeated: bool },
}

impl Run {
    fn queued(items: Range<u64>) -> Self {
        Self { start: items.start, end: items.end, state: RunState::Queued }
    }

    fn is_in(&self, packet: u32) -> bool {
        matches!(self.state, RunState::InFlight { sequence, .. } if sequence == packet)
    }

    fn endings_in_flight(&self) -> u32 {
        match self.state {
            RunState::Queued => 0,
            RunState::InFlight { endings, .. } => endings,
        }
    }
}

#[derive(Debug)]
pub(crate) struct SendWindow {
    pub client_slot: usize,
    /// In the log's order, and with no overlap.
    runs: InlineVec<Run, 8>,
    /// The client may lack any item before this one.
    first: u64,
    /// Each item before this one has been put in a run.
    queued: u64,
    /// No item from this one on has been sent.
    sent: u64,
    /// How many shots and endings it will never get.
    pub given_up: u64,
}

impl SendWindow {
    pub fn new(client_slot: usize, log: &NewsLog) -> Self {
        let runs = InlineVec::with_capacity(RESERVED_RUNS, Run::queued(0..0));
        Self { client_slot, runs, first: log.head(), queued: log.head(), sent: log.head(), given_up: 0 }
    }

    /// Every item before this one has been sent.
    pub fn sent_until(&self) -> u64 {
        self.sent
    }

    /// Every item before this one has been acknowledged or given up.
    #[inline]
    pub fn settled_until(&self) -> u64 {
        self.runs.first().map_or(self.queued, |run| run.start)
    }

    #[inline]
    pub fn acknowledge(&mut self, packet: u32) {
        self.runs.retain(|run| !run.is_in(packet));
    }

    pub fn lose(&mut self, packet: u32) {
        for run in self.runs.iter_mut().filter(|run| run.is_in(packet)) {
            run.state = RunState::Queued;
        }
    }

    /// Queues what is new, and lists in `repeats` the items whose endings go again, the oldest last. Returns whether
    /// those are all the endings that may have been lost.
    #[inline]
    pub fn begin_send(&mut self, log: &NewsLog, lossy: bool, repeats: &mut Vec<Repeat>) -> bool {
        self.queue_new_items(log);
        if self.runs.first().is_some_and(|run| run.start < log.fresh()) {
            // What is in flight may still arrive.
            self.give_up(log, |run| if run.state == RunState::Queued { log.fresh() } else { 0 });
        }
        debug_assert!(self.runs.iter().all(|run| run.start < run.end));
        debug_assert!(self.runs.is_sorted_by(|earlier, later| earlier.end <= later.start));
        self.choose_repeats(log.fresh(), lossy, repeats)
    }

    /// Writes the repeats, then the runs that are queued. Returns whether all of it fitted.
    #[inline]
    pub fn write(&mut self, repeats: &mut Vec<Repeat>, sections: &mut Sections, packet: &mut OpenPacket<'_>) -> bool {
        while let Some(Repeat { items, selection }) = repeats.last_mut() {
            items.start = sections.write(&self.spec(items.clone(), *selection), packet).reached;
            if !items.is_empty() {
                return false;
            }
            repeats.pop();
        }
        self.make_room(packet.log);
        for position in 0..self.runs.len() {
            let Run { start, end, state: RunState::Queued } = self.runs[position] else { continue };
            let written = sections.write(&self.spec(start..end, Selection::All), packet);
            if written.reached == start {
                return false;
            }
            let state = RunState::InFlight {
                sequence: packet.sequence,
                endings: written.endings,
                steers: written.steers,
                repeated: false,
            };
            self.runs[position] = Run { start, end: written.reached, state };
            self.sent = self.sent.max(written.reached);
            if written.reached < end {
                self.runs.insert(position + 1, Run::queued(written.reached..end));
                return false;
            }
        }
        true
    }

    #[inline]
    fn queue_new_items(&mut self, log: &NewsLog) {
        let new = self.queued..log.head();
        self.queued = new.end;
        match self.runs.last_mut() {
            Some(last) if last.state == RunState::Queued && last.end == new.start => last.end = new.end,
            _ if new.is_empty() => {}
            _ => {
                self.make_room(log);
                self.runs.push(Run::queued(new));
            }
        }
    }

    /// Endings go a second time in the next send. On a lossy link, or while they are few, urgent ones go in every send.
    #[inline]
    fn choose_repeats(&mut self, fresh: u64, lossy: bool, repeats: &mut Vec<Repeat>) -> bool {
        let open_endings: u32 = self.runs.iter().filter(|run| run.end > fresh).map(Run::endings_in_flight).sum();
        let repeats_all = lossy || open_endings <= FEW_ENDINGS;
        let mut covers = true;
        repeats.clear();
        for run in self.runs.iter_mut().rev().filter(|run| run.end > fresh) {
            let RunState::InFlight { endings, steers, repeated, .. } = &mut run.state else { continue };
            if *endings == 0 && (*repeated || !*steers) {
                continue;
            }
            if *repeated && !repeats_all {
                covers = false;
                continue;
            }
            let selection = if *steers && !*repeated { Selection::SecondSend } else { Selection::Urgent };
            *repeated = true;
            let start = run.start.max(fresh);
            match repeats.last_mut() {
                Some(later) if later.items.start == run.end && later.selection == selection => {
                    later.items.start = start
                }
                _ => repeats.push(Repeat { items: start..run.end, selection }),
            }
        }
        covers
    }

    #[inline]
    fn spec(&self, items: Range<u64>, selection: Selection) -> SectionSpec {
        let remembered_from = self.first.max(self.sent.saturating_sub(BASELINE_REACH));
        SectionSpec { items, selection, known: remembered_from..self.settled_until() }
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
        for run in self.runs.iter_mut() {
            let end = run.end.min(before(run));
            if run.start < end {
                self.given_up += log.count_for(run.start..end, self.client_slot);
                self.first = self.first.max(end);
                run.start = end;
            }
        }
        self.runs.retain(|run| run.start < run.end);
    }
}
