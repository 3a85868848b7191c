//! One frame's outgoing packets.

use std::ops::Range;

/// They share one buffer, so that steady play allocates nothing.
#[derive(Debug)]
pub(crate) struct Packets<To> {
    bytes: Vec<u8>,
    packets: Vec<(To, Range<usize>)>,
}

impl<To> Default for Packets<To> {
    fn default() -> Self {
        Self { bytes: Vec::new(), packets: Vec::new() }
    }
}

impl<To: Copy> Packets<To> {
    pub fn push(&mut self, to: To, packet: &[u8]) {
        self.packets.push((to, self.bytes.len()..self.bytes.len() + packet.len()));
        self.bytes.extend_from_slice(packet);
    }

    pub fn iter(&self) -> impl Iterator<Item = (To, &[u8])> {
        self.packets.iter().map(|(to, range)| (*to, &self.bytes[range.clone()]))
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.packets.clear();
    }
}
