//! The packets on their way to one client, and what each one holds.

use std::collections::VecDeque;

use crate::store::prefetch;
use crate::wire::{self, UpHeader};

const MAX_PACKETS: usize = 128;
const MAX_CONTENTS: usize = 4096;
/// The most cues, endings and verdicts in one packet.
const MAX_PER_PACKET: usize = 512;

#[derive(Clone, Copy, Debug)]
pub(super) enum Content {
    /// An item of the journal. A cue also has its index among this connection's cues.
    News {
        index: u64,
        cue: u32,
    },
    Verdict(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Packet {
    pub time: f64,
    /// The send that it was part of.
    pub round: u32,
    /// How many fingerprints the client has once it has this packet.
    pub weapons: usize,
    contents: usize,
    acknowledged: bool,
}

pub(super) enum Fate {
    Arrived,
    Lost,
}

#[derive(Debug)]
pub(super) struct Sent {
    packets: VecDeque<Packet>,
    contents: VecDeque<Content>,
    /// Contents of the packet that is being written.
    open: usize,
    pub next_sequence: u32,
}

impl Sent {
    pub fn new(first_sequence: u32) -> Self {
        Self {
            packets: VecDeque::with_capacity(MAX_PACKETS),
            contents: VecDeque::with_capacity(MAX_CONTENTS),
            open: 0,
            next_sequence: first_sequence,
        }
    }

    /// Gives up on the oldest packets until there is room to remember one more.
    pub fn make_room(&mut self, mut settle: impl FnMut(Content, Fate)) {
        while self.packets.len() == MAX_PACKETS || self.contents.len() + MAX_PER_PACKET > MAX_CONTENTS {
            self.retire_oldest(&mut settle);
        }
    }

    #[inline]
    pub fn has_room(&self) -> bool {
        self.open < MAX_PER_PACKET
    }

    #[inline]
    pub fn add(&mut self, content: Content) {
        self.contents.push_back(content);
        self.open += 1;
    }

    pub fn close(&mut self, time: f64, round: u32, weapons: usize) {
        let contents = std::mem::take(&mut self.open);
        self.packets.push_back(Packet { time, round, weapons, contents, acknowledged: false });
        self.next_sequence = self.next_sequence.wrapping_add(1);
    }

    pub fn prefetch(&self) {
        prefetch(self.packets.as_slices().0);
        prefetch(self.contents.as_slices().0);
    }

    pub fn was_sent(&self, sequence: u32) -> bool {
        wire::precedes(sequence, self.next_sequence)
    }

    /// Settles what the header acknowledges, and what it shows to be lost. Gives the newest packet that it
    /// acknowledges, unless that was known, and whether anything was lost.
    pub fn acknowledge(&mut self, header: &UpHeader, mut settle: impl FnMut(Content, Fate)) -> (Option<Packet>, bool) {
        let (mut sequence, mut start, mut newest) =
            (self.next_sequence.wrapping_sub(self.packets.len() as u32), 0, None);
        for packet in &mut self.packets {
            if wire::precedes(header.newest_received, sequence) {
                break;
            }
            if !packet.acknowledged && header.acknowledges(sequence) {
                packet.acknowledged = true;
                self.contents.range(start..start + packet.contents).for_each(|&content| settle(content, Fate::Arrived));
                newest = Some(*packet).filter(|_| sequence == header.newest_received);
            }
            (sequence, start) = (sequence.wrapping_add(1), start + packet.contents);
        }
        // The packets of one send overtake each other freely, so only a later send shows a loss.
        let overtaken = |packet: &Packet| newest.is_some_and(|newest| wire::precedes(packet.round, newest.round));
        let mut lost = false;
        while let Some(oldest) = self.packets.front().filter(|oldest| oldest.acknowledged || overtaken(oldest)) {
            lost |= !oldest.acknowledged;
            self.retire_oldest(&mut settle);
        }
        (newest, lost)
    }

    fn retire_oldest(&mut self, settle: &mut impl FnMut(Content, Fate)) {
        if let Some(packet) = self.packets.pop_front() {
            let contents = self.contents.drain(..packet.contents);
            if !packet.acknowledged {
                contents.for_each(|content| settle(content, Fate::Lost));
            }
        }
    }
}
