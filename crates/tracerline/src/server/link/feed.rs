//! One client's share of the journal: what it is still to be sent, and what it is known to have.

use std::collections::VecDeque;

use super::journal::{Item, Journal, News};
use super::sent::{Content, Sent};
use super::snippets::Snippets;
use crate::store::prefetch;
use crate::wire::{CUE_REACH, Writer};

/// News that is older than this is not sent again, in seconds.
const RESEND_FOR: f64 = 1.0;
/// How many of a shooter's cues are searched for one that the client has.
const BASELINE_DEPTH: usize = 24;
/// So few unacknowledged endings cost little, and go into every packet.
const FEW_ENDINGS: usize = 3;
/// The most items that wait to be sent again.
const MAX_WAITING: usize = 2048;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Unsent,
    Sent,
    /// An ending that went without its cue. If it is lost the tracer flies on, so it is repeated unasked.
    Watched,
    Lost,
    Arrived,
}

#[derive(Clone, Copy, Debug, Default)]
struct Status {
    cue: u32,
    state: State,
    sends: u8,
}

/// The packet that is being written.
pub(super) struct Page<'a> {
    pub writer: &'a mut Writer,
    pub snippets: &'a mut Snippets,
    pub sent: &'a mut Sent,
    pub tick: i64,
    pub first_cue: u32,
    /// How many weapons the client knows once it has this packet.
    pub weapons: usize,
}

#[derive(Debug)]
pub(super) struct Feed {
    seat: usize,
    /// Beside the journal's ring, for the items from `first` up to `cursor`.
    statuses: Vec<Status>,
    first: u64,
    cursor: u64,
    lost: VecDeque<u64>,
    watched: Vec<u64>,
    /// The watched endings that this send has still to repeat.
    repeats: Vec<u64>,
    pub next_cue: u32,
    pub given_up: u64,
}

impl Feed {
    pub fn new(seat: usize, journal: &Journal) -> Self {
        Self {
            seat,
            statuses: vec![Status::default(); journal.capacity()],
            first: journal.head(),
            cursor: journal.head(),
            lost: VecDeque::with_capacity(MAX_WAITING),
            watched: Vec::with_capacity(MAX_WAITING),
            repeats: Vec::with_capacity(MAX_WAITING),
            next_cue: 0,
            given_up: 0,
        }
    }

    #[inline]
    pub fn arrived(&mut self, journal: &Journal, index: u64, cue: u32) {
        if index >= journal.oldest() {
            self.statuses[journal.position(index)] = Status { cue, state: State::Arrived, sends: 0 };
        }
    }

    pub fn lose(&mut self, journal: &Journal, index: u64) {
        let status = &mut self.statuses[journal.position(index)];
        match status.state {
            _ if index < journal.oldest() => self.given_up += 1,
            State::Watched => status.sends = 1,
            State::Sent if self.lost.len() == MAX_WAITING => self.given_up += 1,
            State::Sent => {
                status.state = State::Lost;
                self.lost.push_back(index);
            }
            State::Unsent | State::Lost | State::Arrived => {}
        }
    }

    /// Fetches the statuses that acknowledgements and the next send will use.
    pub fn prefetch(&self, journal: &Journal) {
        let cursor = journal.position(self.cursor);
        prefetch(&self.statuses[cursor.saturating_sub(160)..self.statuses.len().min(cursor + 32)]);
        prefetch(&self.watched);
    }

    /// Chooses the endings to repeat. Returns whether that is all of those that may have been lost.
    pub fn begin_send(&mut self, journal: &Journal, now: f64, lossy: bool) -> bool {
        self.given_up += journal.oldest().saturating_sub(self.cursor);
        (self.first, self.cursor) = (self.first.max(journal.oldest()), self.cursor.max(journal.oldest()));
        self.watched.retain(|&index| {
            let open = index < journal.oldest() || self.statuses[journal.position(index)].state == State::Watched;
            let fresh = fresh(journal, index, now).is_some();
            self.given_up += u64::from(open && !fresh);
            open && fresh
        });
        let all = lossy || self.watched.len() <= FEW_ENDINGS;
        self.repeats.clear();
        self.repeats
            .extend(self.watched.iter().filter(|&&index| all || self.statuses[journal.position(index)].sends < 2));
        self.repeats.len() == self.watched.len()
    }

    /// Writes repeats, then what was lost, then what is new. Returns whether all of it fitted.
    pub fn write(&mut self, journal: &Journal, now: f64, page: &mut Page<'_>) -> bool {
        while let Some(&index) = self.repeats.last() {
            if journal.get(index).is_some_and(|item| !self.write_item(journal, index, item, page)) {
                return false;
            }
            self.repeats.pop();
        }
        while let Some(&index) = self.lost.front() {
            match fresh(journal, index, now) {
                Some(_) if self.statuses[journal.position(index)].state != State::Lost => {}
                Some(item) if !self.write_item(journal, index, item, page) => return false,
                Some(_) => {}
                None => self.given_up += 1,
            }
            self.lost.pop_front();
        }
        while self.cursor < journal.head() {
            self.statuses[journal.position(self.cursor)] = Status::default();
            if journal.is_for(self.cursor, self.seat) {
                match fresh(journal, self.cursor, now) {
                    Some(item) if !self.write_item(journal, self.cursor, item, page) => return false,
                    Some(_) => {}
                    None => self.given_up += 1,
                }
            }
            self.cursor += 1;
        }
        true
    }

    #[inline(always)]
    fn write_item(&mut self, journal: &Journal, index: u64, item: &Item, page: &mut Page<'_>) -> bool {
        let before = self.statuses[journal.position(index)];
        let mut status = Status { cue: self.next_cue, state: State::Sent, sends: before.sends.saturating_add(1) };
        let fitted = page.sent.has_room()
            && match &item.news {
                News::Cue { shot, in_air } => {
                    let baseline = if *in_air { None } else { self.baseline(journal, index, page) };
                    let (snippets, tick) = (&mut *page.snippets, page.tick);
                    usize::from(shot.weapon.0) < page.weapons
                        && page.writer.fit(|writer| {
                            let Some((back, base)) = baseline else {
                                return writer.whole_cue(shot, *in_air, tick);
                            };
                            writer.cue_head(back);
                            snippets.write(writer, (index, base, tick), |writer| {
                                if let Some(Item { news: News::Cue { shot: baseline, .. }, .. }) = journal.get(base) {
                                    writer.cue_body(shot, baseline, tick);
                                }
                            });
                        })
                }
                News::Ending(ending) => {
                    let back = item.cue.and_then(|cue| self.reach(journal, cue, page));
                    // With its cue, and in each packet that held its cue: the client has both or neither.
                    let cue = item.cue.filter(|_| back.is_some()).map(|cue| self.statuses[journal.position(cue)]);
                    let with_cue = cue.is_some_and(|cue| cue.state == State::Sent && cue.sends == status.sends);
                    if before.state == State::Watched || (!with_cue && self.watched.len() < MAX_WAITING) {
                        status.state = State::Watched;
                    }
                    page.writer.fit(|writer| {
                        writer.ending_head(ending.shot, back);
                        page.snippets.write(writer, (index, 0, 0), |writer| writer.ending(ending));
                    })
                }
            };
        if fitted {
            if status.state == State::Watched && before.state != State::Watched {
                self.watched.push(index);
            }
            self.statuses[journal.position(index)] = status;
            page.sent.add(Content::News { index, cue: self.next_cue });
            self.next_cue = self.next_cue.wrapping_add(matches!(item.news, News::Cue { .. }).into());
        }
        fitted
    }

    /// The shooter's newest earlier cue that the client is sure to have: how far back it lies, and its index.
    #[inline(always)]
    fn baseline(&self, journal: &Journal, mut index: u64, page: &Page<'_>) -> Option<(u32, u64)> {
        for _ in 0..BASELINE_DEPTH {
            let distance = journal.distance_to_cue(index);
            index -= distance;
            if distance == 0 || index < self.first {
                break;
            } else if let Some(back) = self.reach(journal, index, page) {
                return Some((back, index));
            }
        }
        None
    }

    /// How far back a cue lies, if the client is sure to have it when it reads this packet.
    #[inline]
    fn reach(&self, journal: &Journal, index: u64, page: &Page<'_>) -> Option<u32> {
        let status = self.statuses[journal.position(index)];
        let back = self.next_cue.wrapping_sub(status.cue).wrapping_sub(1);
        // A packet holds fewer cues than the reach.
        let sure = match status.state {
            State::Arrived => CUE_REACH,
            State::Sent => self.next_cue.wrapping_sub(page.first_cue),
            _ => 0,
        };
        (back < sure && index >= self.first).then_some(back)
    }
}

#[inline]
fn fresh(journal: &Journal, index: u64, now: f64) -> Option<&Item> {
    journal.get(index).filter(|item| item.time >= now - RESEND_FOR)
}
