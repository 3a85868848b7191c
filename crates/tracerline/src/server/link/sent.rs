//! The packets on their way to one client, and what each one holds.

use std::collections::VecDeque;

use crate::wire::{self, UpHeader};

const MAX_PACKETS: usize = 160;
const MAX_VERDICTS: usize = 4096;
/// The most verdicts in one packet.
const MAX_PER_PACKET: usize = 256;

#[derive(Clone, Copy, Debug)]
pub(super) enum Content {
    /// The sections of the packet with this sequence.
    News(u32),
    Verdict(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Packet {
    pub time: f64,
    /// The send that it was part of.
    pub round: u32,
    /// How many fingerprints the client has once it has this packet.
    pub weapons: usize,
    verdicts: usize,
    acknowledged: bool,
}

pub(super) enum Fate {
    Arrived,
    Lost,
}

#[derive(Debug)]
pub(super) struct Sent {
    packets: VecDeque<Packet>,
    verdicts: VecDeque<u32>,
    /// Verdicts of the packet that is being written.
    open: usize,
    pub next_sequence: u32,
}

impl Sent {
    pub fn new(first_sequence: u32) -> Self {
        Self {
            packets: VecDeque::with_capacity(MAX_PACKETS),
            verdicts: VecDeque::with_capacity(MAX_VERDICTS),
            open: 0,
            next_sequence: first_sequence,
        }
    }

    /// Gives up on the oldest packets until there is room to remember a send of so many.
    #[inline]
    pub fn make_room(&mut self, packets: usize, mut settle: impl FnMut(Content, Fate)) {
        while self.packets.len() + packets > MAX_PACKETS || self.verdicts.len() > MAX_VERDICTS / 2 {
            self.retire_oldest(&mut settle);
        }
    }

    /// For one more verdict.
    #[inline]
    pub fn has_room(&self) -> bool {
        self.open < MAX_PER_PACKET && self.verdicts.len() < MAX_VERDICTS
    }

    #[inline]
    pub fn add_verdict(&mut self, number: u32) {
        self.verdicts.push_back(number);
        self.open += 1;
    }

    pub fn close(&mut self, time: f64, round: u32, weapons: usize) {
        let verdicts = std::mem::take(&mut self.open);
        self.packets.push_back(Packet { time, round, weapons, verdicts, acknowledged: false });
        self.next_sequence = self.next_sequence.wrapping_add(1);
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
                settle(Content::News(sequence), Fate::Arrived);
                for &number in self.verdicts.range(start..start + packet.verdicts) {
                    settle(Content::Verdict(number), Fate::Arrived);
                }
                newest = Some(*packet).filter(|_| sequence == header.newest_received);
            }
            (sequence, start) = (sequence.wrapping_add(1), start + packet.verdicts);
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
        let sequence = self.next_sequence.wrapping_sub(self.packets.len() as u32);
        let Some(packet) = self.packets.pop_front() else { return };
        let verdicts = (0..packet.verdicts).filter_map(|_| self.verdicts.pop_front()).map(Content::Verdict);
        for content in verdicts.chain([Content::News(sequence)]).filter(|_| !packet.acknowledged) {
            settle(content, Fate::Lost);
        }
    }
}
