//! Codes runs of the journal. Clients that ask for the same run, and have the same baselines, get a copy.

use std::ops::Range;

use super::journal::{Journal, News};
use crate::Weapons;
use crate::wire::{Baseline, Writer};

/// How many of a shooter's cues are searched for one that the client has.
const BASELINE_DEPTH: usize = 24;
/// The most sections, and bytes of them, that one send keeps for other clients.
const MAX_KEPT: usize = 256;
const MAX_KEPT_BYTES: usize = 1 << 17;

/// What a section is to hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Order {
    pub items: Range<u64>,
    pub only_endings: bool,
    /// The client is sure to have those of these items that were for it.
    pub known: Range<u64>,
}

/// The packet that is being written.
pub(super) struct Page<'a> {
    pub journal: &'a Journal,
    pub weapons: &'a Weapons,
    pub writer: &'a mut Writer,
    pub seat: usize,
    pub sequence: u32,
    pub tick: i64,
    /// How many weapons the client knows once it has this packet.
    pub known_weapons: usize,
    /// How many more cues and endings it may take.
    pub messages: usize,
}

/// How much of an order a section holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Written {
    /// The first item that did not fit.
    pub reached: u64,
    /// Those that go without their cues.
    pub endings: u32,
    messages: usize,
}

#[derive(Debug)]
struct Kept {
    order: Order,
    written: Written,
    bytes: Range<usize>,
}

#[derive(Debug)]
pub(super) struct Sections {
    kept: Vec<Kept>,
    bytes: Vec<u8>,
}

impl Sections {
    pub fn new() -> Self {
        Self { kept: Vec::with_capacity(MAX_KEPT), bytes: Vec::with_capacity(MAX_KEPT_BYTES) }
    }

    pub fn begin_send(&mut self) {
        self.kept.clear();
        self.bytes.clear();
    }

    /// Writes as much as fits.
    #[inline]
    pub fn write(&mut self, order: &Order, page: &mut Page<'_>) -> Written {
        let usable = |kept: &&Kept| {
            kept.order == *order && kept.bytes.len() <= page.writer.room() && kept.written.messages <= page.messages
        };
        let written = if page.known_weapons < page.weapons.len() || !page.journal.is_public(&order.items) {
            code(order, Some(page.seat), page.writer.room(), page)
        } else if let Some(kept) = self.kept.iter().find(usable) {
            page.writer.bytes(&self.bytes[kept.bytes.clone()]);
            kept.written
        } else {
            self.write_and_keep(order, page)
        };
        page.messages -= written.messages;
        written
    }

    fn write_and_keep(&mut self, order: &Order, page: &mut Page<'_>) -> Written {
        // An eighth is left over, so that it also fits behind other clients' verdicts.
        let (start, room) = (page.writer.len(), page.writer.room().min(page.writer.limit() / 8 * 7));
        let written = code(order, None, room, page);
        let (bytes, at) = (&page.writer.finish()[start..], self.bytes.len());
        if written.reached > order.items.start && self.kept.len() < MAX_KEPT && at + bytes.len() <= MAX_KEPT_BYTES {
            self.bytes.extend_from_slice(bytes);
            self.kept.push(Kept { order: order.clone(), written, bytes: at..self.bytes.len() });
        }
        written
    }
}

/// Writes a section of at most `room` bytes, for one seat or for any. An empty one is left out.
#[inline(never)]
fn code(order: &Order, seat: Option<usize>, room: usize, page: &mut Page<'_>) -> Written {
    let (journal, weapons, tick, end) = (page.journal, page.weapons, page.tick, page.writer.len() + room);
    let wanted = |&index: &u64| journal.is_for(index, seat) && (!order.only_endings || journal.is_ending(index));
    let has = |cue: &u64| {
        (order.known.contains(cue) || (*cue >= order.items.start && !order.only_endings)) && journal.is_for(*cue, seat)
    };
    let (mut next, mut written) = (None, Written { reached: order.items.end, endings: 0, messages: 0 });
    for index in order.items.clone().filter(wanted) {
        let news = journal.news(index);
        let unarmed = matches!(news, News::Cue { shot, .. } if usize::from(shot.weapon.0) >= page.known_weapons);
        let write = |writer: &mut Writer| {
            match next {
                Some(next) => writer.skip(index - next),
                None => writer.begin_section(journal.head() - index),
            }
            match news {
                News::Cue { shot, in_air, hits, hit_count } => {
                    let earlier = std::iter::successors(journal.cue_before(index), |&cue| journal.cue_before(cue));
                    let found = earlier.take(if *in_air { 0 } else { BASELINE_DEPTH }).find(has);
                    let baseline = found.and_then(|cue| match journal.news(cue) {
                        News::Cue { shot, .. } => {
                            Some(Baseline { back: index - cue, shot, beat: weapons.known(shot.weapon).beat })
                        }
                        News::Ending(_) => None,
                    });
                    writer.cue(shot, *in_air, baseline, &hits[..usize::from(*hit_count)], tick);
                }
                News::Ending(ending) => {
                    writer.later_ending(ending, journal.cue_before(index).filter(has).map(|cue| index - cue));
                }
            }
        };
        if unarmed || written.messages + news.messages() > page.messages || !page.writer.fit_before(end, write) {
            written.reached = index;
            break;
        }
        next = Some(index + 1);
        written.messages += news.messages();
        written.endings += u32::from(journal.is_ending(index));
    }
    if next.is_some() {
        page.writer.end_section();
    }
    written
}
