//! Codes runs of the log. Clients that ask for the same run, and have the same baselines, get a copy.

use std::ops::Range;

use crate::model::weapon::table::Weapons;
use crate::net::bits::BitWriter;
use crate::net::messages::news::Baseline;
use crate::net::sender::news_log::{News, NewsLog};

/// How many of a shooter's shots are searched for one that the client has.
const BASELINE_DEPTH: usize = 24;
/// The most sections, and bytes of them, that one send keeps for other clients.
const MAX_KEPT: usize = 256;
const MAX_KEPT_BYTES: usize = 1 << 17;

/// What a section is to hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SectionSpec {
    pub items: Range<u64>,
    pub only_endings: bool,
    /// The client is sure to have those of these items that were for it.
    pub known: Range<u64>,
}

/// The packet that is being written.
pub(crate) struct Page<'a> {
    pub log: &'a NewsLog,
    pub weapons: &'a Weapons,
    pub writer: &'a mut BitWriter,
    pub seat: usize,
    pub sequence: u32,
    pub timestamp: i64,
    /// How many weapons the client knows once it has this packet.
    pub known_weapons: usize,
    /// How many more shots and endings it may take.
    pub messages: usize,
}

/// How much of an spec a section holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Written {
    /// The first item that did not fit.
    pub reached: u64,
    /// Those that go without their shots.
    pub endings: u32,
    messages: usize,
}

#[derive(Debug)]
struct Kept {
    spec: SectionSpec,
    written: Written,
    bytes: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct Sections {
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
    pub fn write(&mut self, spec: &SectionSpec, page: &mut Page<'_>) -> Written {
        let usable = |kept: &&Kept| {
            kept.spec == *spec && kept.bytes.len() <= page.writer.room() && kept.written.messages <= page.messages
        };
        let written = if page.known_weapons < page.weapons.len() || !page.log.is_public(&spec.items) {
            code(spec, Some(page.seat), page.writer.room(), page)
        } else if let Some(kept) = self.kept.iter().find(usable) {
            page.writer.bytes(&self.bytes[kept.bytes.clone()]);
            kept.written
        } else {
            self.write_and_keep(spec, page)
        };
        page.messages -= written.messages;
        written
    }

    fn write_and_keep(&mut self, spec: &SectionSpec, page: &mut Page<'_>) -> Written {
        // An eighth is left over, so that it also fits behind other clients' verdicts.
        let (start, room) = (page.writer.len(), page.writer.room().min(page.writer.limit() / 8 * 7));
        let written = code(spec, None, room, page);
        let (bytes, at) = (&page.writer.finish()[start..], self.bytes.len());
        if written.reached > spec.items.start && self.kept.len() < MAX_KEPT && at + bytes.len() <= MAX_KEPT_BYTES {
            self.bytes.extend_from_slice(bytes);
            self.kept.push(Kept { spec: spec.clone(), written, bytes: at..self.bytes.len() });
        }
        written
    }
}

/// Writes a section of at most `room` bytes, for one seat or for any. An empty one is left out.
#[inline(never)]
fn code(spec: &SectionSpec, seat: Option<usize>, room: usize, page: &mut Page<'_>) -> Written {
    let (log, weapons, timestamp, end) = (page.log, page.weapons, page.timestamp, page.writer.len() + room);
    let wanted = |&index: &u64| log.is_for(index, seat) && (!spec.only_endings || log.is_ending(index));
    let has = |cue: &u64| {
        (spec.known.contains(cue) || (*cue >= spec.items.start && !spec.only_endings)) && log.is_for(*cue, seat)
    };
    let (mut next, mut written) = (None, Written { reached: spec.items.end, endings: 0, messages: 0 });
    for index in spec.items.clone().filter(wanted) {
        let news = log.news(index);
        let unarmed = matches!(news, News::Shot { shot, .. } if usize::from(shot.weapon.0) >= page.known_weapons);
        let write = |writer: &mut BitWriter| {
            match next {
                Some(next) => writer.skip(index - next),
                None => writer.begin_section(log.head() - index),
            }
            match news {
                News::Shot { shot, in_air, hits, hit_count } => {
                    let earlier = std::iter::successors(log.shot_before(index), |&cue| log.shot_before(cue));
                    let found = earlier.take(if *in_air { 0 } else { BASELINE_DEPTH }).find(has);
                    let baseline = found.and_then(|cue| match log.news(cue) {
                        News::Shot { shot, .. } => Some(Baseline {
                            back: index - cue,
                            shot,
                            fire_interval: weapons.known(shot.weapon).fire_interval,
                        }),
                        News::Ending(_) => None,
                    });
                    writer.shot_message(shot, *in_air, baseline, &hits[..usize::from(*hit_count)], timestamp);
                }
                News::Ending(ending) => {
                    writer.later_ending(ending, log.shot_before(index).filter(has).map(|cue| index - cue));
                }
            }
        };
        if unarmed || written.messages + news.messages() > page.messages || !page.writer.fit_before(end, write) {
            written.reached = index;
            break;
        }
        next = Some(index + 1);
        written.messages += news.messages();
        written.endings += u32::from(log.is_ending(index));
    }
    if next.is_some() {
        page.writer.end_section();
    }
    written
}
