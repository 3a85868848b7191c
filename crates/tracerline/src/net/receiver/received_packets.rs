//! Which of the server's packets have come.

use crate::base::quantise;
use crate::net::messages::downlink::DownHeader;
use crate::net::messages::uplink::MAX_PACKETS_ACKED;
use crate::net::protocol::precedes;

/// A packet that is older than the newest by more than this is ignored, in seconds.
const OUTDATED: f64 = 2.0;

#[derive(Debug)]
pub(crate) struct ReceivedPackets {
    /// Its sequence and its timestamp never go back.
    pub newest: DownHeader,
    /// A bit for each of the 64 packets before the newest. The lowest is for the one just before.
    pub earlier: u64,
    /// The last packet that repeated every ending that may have been lost. Never after the newest.
    last_repair: u32,
}

impl ReceivedPackets {
    pub fn new(first: &DownHeader) -> Self {
        Self { newest: *first, earlier: 0, last_repair: first.sequence }
    }

    /// Whether the packet is new, and recent enough to be read and acknowledged.
    pub fn wants(&self, header: &DownHeader) -> bool {
        if precedes(self.newest.sequence, header.sequence) {
            return header.timestamp >= self.newest.timestamp;
        }
        let back = self.newest.sequence.wrapping_sub(header.sequence);
        (1..MAX_PACKETS_ACKED).contains(&back)
            && self.earlier & 1 << (back - 1) == 0
            && quantise::time_of(self.newest.timestamp - header.timestamp) <= OUTDATED
    }

    /// Takes the first packet, or one that is wanted. Returns whether it is the newest so far.
    pub fn insert(&mut self, header: &DownHeader) -> bool {
        if precedes(header.sequence, self.newest.sequence) {
            let back = self.newest.sequence.wrapping_sub(header.sequence);
            debug_assert!(back < MAX_PACKETS_ACKED);
            self.earlier |= 1 << (back - 1);
            return false;
        }
        let ahead = header.sequence.wrapping_sub(self.newest.sequence);
        if ahead > 0 {
            // The one that was the newest gets a bit, and those in between get none.
            self.earlier = (self.earlier << 1 | 1).unbounded_shl(ahead - 1);
        }
        self.newest = *header;
        true
    }

    /// Says that the newest packet repeated every ending that may have been lost.
    pub fn note_repair(&mut self) {
        self.last_repair = self.newest.sequence;
    }

    /// An ending goes out in two sends running, so only two losses running since the last repair can hide one.
    pub fn may_lack_endings(&self) -> bool {
        let since_repair = self.newest.sequence.wrapping_sub(self.last_repair);
        let lost = !self.earlier & !u64::MAX.unbounded_shl(since_repair);
        lost & lost >> 1 != 0
    }
}
