//! The packets on their way to one client, and the verdicts that each one holds.

use std::collections::VecDeque;

use crate::base::inline_vec::InlineVec;
use crate::net::messages::uplink::UpHeader;
use crate::net::protocol::precedes;

const MAX_PACKETS: usize = 160;
const MAX_VERDICTS: usize = 4096;
/// The most verdicts in one packet.
const MAX_PER_PACKET: u16 = 256;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Content {
    /// The sections of the packet with this sequence.
    News(u32),
    Verdict(u32),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Packet {
    pub time: f64,
    /// The send that it was part of.
    pub round: u32,
    /// How many fingerprints the client has once it has this packet.
    pub weapons: u16,
    verdicts: u16,
    acknowledged: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fate {
    Arrived,
    Lost,
}

#[derive(Debug)]
pub(crate) struct SentPackets {
    packets: InlineVec<Packet, 8>,
    verdicts: VecDeque<u32>,
    /// Verdicts of the packet that is being written.
    open: u16,
    pub next_sequence: u32,
}

impl SentPackets {
    pub fn new(first_sequence: u32) -> Self {
        Self {
            packets: InlineVec::with_capacity(MAX_PACKETS, Packet::default()),
            verdicts: VecDeque::with_capacity(MAX_VERDICTS),
            open: 0,
            next_sequence: first_sequence,
        }
    }

    /// Gives up on the oldest packets until there is room to remember a send of so many.
    #[inline]
    pub fn make_room(&mut self, packets: usize, mut settle: impl FnMut(Content, Fate)) {
        while self.packets.len() + packets > MAX_PACKETS || self.verdicts.len() > MAX_VERDICTS / 2 {
            self.retire(1, &mut settle);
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

    #[inline]
    pub fn close(&mut self, time: f64, round: u32, weapons: usize) {
        let verdicts = std::mem::take(&mut self.open);
        self.packets.push(Packet { time, round, weapons: weapons as u16, verdicts, acknowledged: false });
        self.next_sequence = self.next_sequence.wrapping_add(1);
    }

    pub fn was_sent(&self, sequence: u32) -> bool {
        precedes(sequence, self.next_sequence)
    }

    /// Settles what the header acknowledges, and what it shows to be lost. Gives the newest packet that it
    /// acknowledges, unless that was known, and whether anything was lost.
    #[inline]
    pub fn acknowledge(&mut self, header: &UpHeader, mut settle: impl FnMut(Content, Fate)) -> (Option<Packet>, bool) {
        let (mut sequence, mut start, mut newest) = (self.oldest_sequence(), 0, None);
        for packet in self.packets.iter_mut() {
            if precedes(header.newest_received, sequence) {
                break;
            }
            let verdicts = start..start + usize::from(packet.verdicts);
            if !packet.acknowledged && header.acknowledges(sequence) {
                packet.acknowledged = true;
                settle(Content::News(sequence), Fate::Arrived);
                verdicts.clone().for_each(|index| settle(Content::Verdict(self.verdicts[index]), Fate::Arrived));
                newest = Some(*packet).filter(|_| sequence == header.newest_received);
            }
            (sequence, start) = (sequence.wrapping_add(1), verdicts.end);
        }
        // The packets of one send overtake each other freely, so only a later send shows a loss.
        let overtaken = |packet: &Packet| newest.is_some_and(|newest| precedes(packet.round, newest.round));
        let settled = self.packets.iter().take_while(|packet| packet.acknowledged || overtaken(packet)).count();
        (newest, self.retire(settled, &mut settle))
    }

    /// Forgets so many of the oldest. Returns whether any of them was lost.
    #[inline]
    fn retire(&mut self, count: usize, settle: &mut impl FnMut(Content, Fate)) -> bool {
        let (mut sequence, mut lost) = (self.oldest_sequence(), false);
        for packet in &self.packets[..count] {
            for number in (0..packet.verdicts).filter_map(|_| self.verdicts.pop_front()) {
                if !packet.acknowledged {
                    settle(Content::Verdict(number), Fate::Lost);
                }
            }
            if !packet.acknowledged {
                settle(Content::News(sequence), Fate::Lost);
            }
            (sequence, lost) = (sequence.wrapping_add(1), lost || !packet.acknowledged);
        }
        self.packets.remove_first(count);
        lost
    }

    #[inline]
    fn oldest_sequence(&self) -> u32 {
        self.next_sequence.wrapping_sub(self.packets.len() as u32)
    }
}
