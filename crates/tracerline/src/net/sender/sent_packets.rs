//! The packets on their way to one client, and the verdicts that each one holds.

use std::collections::VecDeque;

use crate::base::inline_vec::InlineVec;
use crate::net::messages::uplink::UpHeader;
use crate::net::protocol::precedes;
use crate::net::sender::reliable_queue::ReliableQueue;
use crate::net::sender::send_window::SendWindow;

const MAX_PACKETS: usize = 160;
const MAX_VERDICTS: usize = 4096;
/// The most verdicts in one packet.
const MAX_PER_PACKET: u16 = 256;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SentPacket {
    pub time: f64,
    /// The send that it was part of.
    send: u32,
    /// How many fingerprints the client has once it has this packet.
    pub weapons: u16,
    verdicts: u16,
    acknowledged: bool,
}

/// What an acknowledgement has shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Acknowledged {
    /// The newest packet that it names, unless that was known to have arrived.
    pub newest: Option<SentPacket>,
    pub any_lost: bool,
}

#[derive(Debug)]
pub(crate) struct SentPackets {
    /// With consecutive sequences, up to the one before `next_sequence`.
    packets: InlineVec<SentPacket, 8>,
    /// The numbers of their verdicts in the same order, and then those of the packet that is being written.
    verdicts: VecDeque<u32>,
    /// How many verdicts the packet that is being written has.
    open: u16,
    pub next_sequence: u32,
}

impl SentPackets {
    pub fn new(first_sequence: u32) -> Self {
        Self {
            packets: InlineVec::with_capacity(MAX_PACKETS, SentPacket::default()),
            verdicts: VecDeque::with_capacity(MAX_VERDICTS / 4),
            open: 0,
            next_sequence: first_sequence,
        }
    }

    /// Takes the oldest packets as lost until there is room to remember a send of so many.
    #[inline]
    pub fn make_room(&mut self, packets: usize, news: &mut SendWindow, verdicts: &mut ReliableQueue) {
        while self.packets.len() + packets > MAX_PACKETS || self.verdicts.len() > MAX_VERDICTS / 2 {
            self.retire(1, news, verdicts);
        }
    }

    /// For one more verdict.
    #[inline]
    pub fn has_room(&self) -> bool {
        self.open < MAX_PER_PACKET && self.verdicts.len() < MAX_VERDICTS
    }

    #[inline]
    pub fn add_verdict(&mut self, number: u32) {
        debug_assert!(self.has_room());
        self.verdicts.push_back(number);
        self.open += 1;
    }

    /// Remembers the packet that has just been written.
    #[inline]
    pub fn close(&mut self, time: f64, send: u32, weapons: usize) {
        let verdicts = std::mem::take(&mut self.open);
        self.packets.push(SentPacket { time, send, weapons: weapons as u16, verdicts, acknowledged: false });
        self.next_sequence = self.next_sequence.wrapping_add(1);
    }

    pub fn was_sent(&self, sequence: u32) -> bool {
        precedes(sequence, self.next_sequence)
    }

    /// Tells the news and the verdicts what the header acknowledges, and what it shows to be lost.
    #[inline]
    pub fn acknowledge(
        &mut self,
        header: &UpHeader,
        news: &mut SendWindow,
        verdicts: &mut ReliableQueue,
    ) -> Acknowledged {
        let mut sequence = self.oldest_sequence();
        let mut first_verdict = 0;
        let mut newest = None;
        for packet in self.packets.iter_mut() {
            if precedes(header.newest_received, sequence) {
                break;
            }
            let next_verdict = first_verdict + usize::from(packet.verdicts);
            if !packet.acknowledged && header.acknowledges(sequence) {
                packet.acknowledged = true;
                news.acknowledge(sequence);
                for index in first_verdict..next_verdict {
                    verdicts.acknowledge(self.verdicts[index]);
                }
                if sequence == header.newest_received {
                    newest = Some(*packet);
                }
            }
            sequence = sequence.wrapping_add(1);
            first_verdict = next_verdict;
        }
        // The packets of one send overtake each other freely, so only a later send shows a loss.
        let overtaken = |packet: &SentPacket| newest.is_some_and(|newest| precedes(packet.send, newest.send));
        let settled = self.packets.iter().take_while(|packet| packet.acknowledged || overtaken(packet)).count();
        Acknowledged { newest, any_lost: self.retire(settled, news, verdicts) }
    }

    /// Forgets so many of the oldest. Those that were not acknowledged are lost; returns whether there were any.
    #[inline]
    fn retire(&mut self, count: usize, news: &mut SendWindow, verdicts: &mut ReliableQueue) -> bool {
        let mut sequence = self.oldest_sequence();
        let mut any_lost = false;
        for packet in &self.packets[..count] {
            let numbers = (0..packet.verdicts).filter_map(|_| self.verdicts.pop_front());
            if packet.acknowledged {
                numbers.for_each(drop);
            } else {
                numbers.for_each(|number| verdicts.lose(number));
                news.lose(sequence);
                any_lost = true;
            }
            sequence = sequence.wrapping_add(1);
        }
        self.packets.remove_first(count);
        any_lost
    }

    #[inline]
    fn oldest_sequence(&self) -> u32 {
        self.next_sequence.wrapping_sub(self.packets.len() as u32)
    }
}
