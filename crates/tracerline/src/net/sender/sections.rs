//! Codes runs of the log. Clients that ask for the same run, and have the same baselines, get a copy.

use std::ops::Range;

use crate::model::weapon::table::Weapons;
use crate::net::bits::BitWriter;
use crate::net::messages::news::Baseline;
use crate::net::sender::coded_items::CodedItems;
use crate::net::sender::news_log::{IfLost, News, NewsLog};

/// How many of a shooter's shots are searched for one that the client has.
const BASELINE_DEPTH: usize = 24;
/// The most sections, and bytes of them, that one send keeps for other clients.
const MAX_CACHED: usize = 256;
const MAX_CACHED_BYTES: usize = 1 << 17;
/// Once a send has coded so many sections, its clients differ enough for single items to be worth keeping.
const FEW_SECTIONS: usize = 4;

/// Which of a run's items go into a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selection {
    All,
    /// The urgent endings, and the turns of homing.
    SecondSend,
    Urgent,
}

/// What a section is to hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SectionSpec {
    pub items: Range<u64>,
    pub selection: Selection,
    /// The client is sure to have those of these items that were for it.
    pub known: Range<u64>,
}

/// The packet that is being written.
pub(crate) struct OpenPacket<'a> {
    pub log: &'a NewsLog,
    pub weapons: &'a Weapons,
    pub writer: &'a mut BitWriter,
    pub client_slot: usize,
    pub sequence: u32,
    pub timestamp: i64,
    /// How many weapons the client knows once it has this packet.
    pub known_weapons: usize,
    /// How many more shots and endings it may take.
    pub messages: usize,
}

/// How much of its spec a section holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Written {
    /// The first item that did not fit.
    pub reached: u64,
    /// The urgent ones.
    pub endings: u32,
    /// It has a turn of homing.
    pub steers: bool,
    messages: usize,
}

#[derive(Debug)]
struct CachedSection {
    spec: SectionSpec,
    written: Written,
    bytes: Range<usize>,
}

/// The sections that have been coded in this send.
#[derive(Debug)]
pub(crate) struct Sections {
    cached: Vec<CachedSection>,
    bytes: Vec<u8>,
    /// How many there have been, kept or not.
    coded: usize,
    items: CodedItems,
}

impl Sections {
    pub fn new() -> Self {
        Self {
            cached: Vec::with_capacity(MAX_CACHED),
            bytes: Vec::with_capacity(MAX_CACHED_BYTES),
            coded: 0,
            items: CodedItems::new(),
        }
    }

    pub fn begin_send(&mut self) {
        self.cached.clear();
        self.bytes.clear();
        self.coded = 0;
        self.items.begin_send();
    }

    /// Writes as much as fits.
    #[inline]
    pub fn write(&mut self, spec: &SectionSpec, packet: &mut OpenPacket<'_>) -> Written {
        let usable = |cached: &&CachedSection| {
            cached.spec == *spec
                && cached.bytes.len() <= packet.writer.room()
                && cached.written.messages <= packet.messages
        };
        let written = if packet.known_weapons < packet.weapons.len() || !packet.log.is_public(&spec.items) {
            self.code(spec, Some(packet.client_slot), packet.writer.room(), packet)
        } else if let Some(cached) = self.cached.iter().find(usable) {
            packet.writer.bytes(&self.bytes[cached.bytes.clone()]);
            cached.written
        } else {
            self.write_and_cache(spec, packet)
        };
        packet.messages -= written.messages;
        written
    }

    fn write_and_cache(&mut self, spec: &SectionSpec, packet: &mut OpenPacket<'_>) -> Written {
        // An eighth is left over, so that it also fits behind other clients' verdicts.
        let room = packet.writer.room().min(packet.writer.limit() / 8 * 7);
        let start = packet.writer.len();
        let written = self.code(spec, None, room, packet);
        let bytes = &packet.writer.finish()[start..];
        let at = self.bytes.len();
        if written.reached > spec.items.start && self.cached.len() < MAX_CACHED && at + bytes.len() <= MAX_CACHED_BYTES
        {
            self.bytes.extend_from_slice(bytes);
            self.cached.push(CachedSection { spec: spec.clone(), written, bytes: at..self.bytes.len() });
        }
        written
    }

    /// Writes a section of at most `room` bytes, for one client or for any. An empty one is left out.
    #[inline(never)]
    fn code(
        &mut self,
        spec: &SectionSpec,
        client_slot: Option<usize>,
        room: usize,
        packet: &mut OpenPacket<'_>,
    ) -> Written {
        let log = packet.log;
        let coder = ItemCoder { log, weapons: packet.weapons, spec, client_slot, timestamp: packet.timestamp };
        let end = packet.writer.len() + room;
        let knows_all_weapons = packet.known_weapons == packet.weapons.len();
        let mut written = Written { reached: spec.items.end, endings: 0, steers: false, messages: 0 };
        let mut previous: Option<u64> = None;
        self.coded += 1;
        for index in log.readers.items_for(spec.items.clone(), client_slot).filter(|&index| coder.selects(index)) {
            let lacks_weapon = !knows_all_weapons
                && matches!(log.news(index), News::Shot { shot, .. } if usize::from(shot.weapon.0) >= packet.known_weapons);
            let too_many = written.messages + log.messages(index) > packet.messages;
            let write = |writer: &mut BitWriter| {
                match previous {
                    Some(previous) => writer.skip(index - previous - 1),
                    None => writer.begin_section(log.head() - index),
                }
                let back = coder.reference(index).map_or(0, |shot| index - shot);
                if self.coded > FEW_SECTIONS {
                    self.items.write(index, back, writer, |writer| coder.write(index, back, writer));
                } else {
                    coder.write(index, back, writer);
                }
            };
            if lacks_weapon || too_many || !packet.writer.fit_before(end, write) {
                written.reached = index;
                break;
            }
            previous = Some(index);
            written.messages += log.messages(index);
            written.endings += u32::from(log.if_lost(index) == IfLost::TracerFliesOn);
            written.steers |= log.if_lost(index) == IfLost::TracerStrays;
        }
        if previous.is_some() {
            packet.writer.end_section();
        }
        written
    }
}

/// Codes the items of one section against the shots that its reader has.
struct ItemCoder<'a> {
    log: &'a NewsLog,
    weapons: &'a Weapons,
    spec: &'a SectionSpec,
    client_slot: Option<usize>,
    timestamp: i64,
}

impl ItemCoder<'_> {
    #[inline]
    fn selects(&self, index: u64) -> bool {
        match self.spec.selection {
            Selection::All => true,
            Selection::SecondSend => self.log.if_lost(index) != IfLost::NothingWrong,
            Selection::Urgent => self.log.if_lost(index) == IfLost::TracerFliesOn,
        }
    }

    /// Whether the reader has a shot: acknowledged, or earlier in this section.
    #[inline]
    fn reader_has(&self, shot: u64) -> bool {
        let in_section = shot >= self.spec.items.start && self.spec.selection == Selection::All;
        (self.spec.known.contains(&shot) || in_section) && self.log.readers.is_for(shot, self.client_slot)
    }

    /// The shot that an item is coded against, if the reader has one: an ending's own, or a shot's newest predecessor.
    #[inline]
    fn reference(&self, index: u64) -> Option<u64> {
        let mut shot = self.log.shot_before(index)?;
        // Only a shot that is told as it is fired can take any earlier one.
        let depth = if self.log.is_fired(index) { BASELINE_DEPTH } else { 1 };
        let oldest_known = self.spec.known.start.min(self.spec.items.start);
        for _ in 1..depth {
            if shot < oldest_known || self.reader_has(shot) {
                break;
            }
            shot = self.log.shot_before(shot)?;
        }
        self.reader_has(shot).then_some(shot)
    }

    /// Its reference lies so many items back; 0 for none.
    #[inline(never)]
    fn write(&self, index: u64, back: u64, writer: &mut BitWriter) {
        match self.log.news(index) {
            News::Shot { shot, telling, endings, ending_count } => {
                let baseline = match self.log.news(index - back) {
                    News::Shot { shot, .. } if back > 0 && self.log.is_fired(index) => {
                        Some(Baseline { back, shot, fire_interval: self.weapons.known(shot.weapon).fire_interval })
                    }
                    _ => None,
                };
                writer.shot_message(shot, *telling, baseline, &endings[..usize::from(*ending_count)], self.timestamp);
            }
            News::Ending(ending) => writer.later_ending(ending, Some(back).filter(|&back| back > 0)),
        }
    }
}
