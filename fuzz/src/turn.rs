//! What the fuzzer's bytes mean.

use tracerline::{Target, WeaponId};

use crate::duel::poses;

const MAX_TICKS: usize = 48;

/// Each tick takes an order, an offset, a length and that many bytes from the input.
pub struct Turn<'a> {
    pub order: u8,
    offset: usize,
    bytes: &'a [u8],
}

impl<'a> Turn<'a> {
    pub fn all(mut input: &'a [u8]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || Self::take(&mut input)).take(MAX_TICKS)
    }

    /// How long it lasts, in seconds.
    pub fn seconds(&self) -> f64 {
        if self.order & 4 == 0 { 0.04 } else { 0.7 }
    }

    /// One in four is unknown, and fires nothing.
    pub fn weapon(&self) -> WeaponId {
        WeaponId(u16::from(self.order >> 4 & 3))
    }

    /// The poses on a screen: as recorded, or off by less or more than the slack.
    pub fn drawn(&self) -> [Target<'static>; 2] {
        poses([0.0, 0.0, 1.05, 3.0][usize::from(self.order >> 6)])
    }

    /// One of its bytes, which also decide what is done to flights; 0 beyond the last.
    pub fn choice(&self, index: usize) -> u8 {
        self.bytes.get(index).copied().unwrap_or(0)
    }

    fn take(input: &mut &'a [u8]) -> Option<Self> {
        let (&[order, offset, length], rest) = input.split_first_chunk()?;
        let (bytes, rest) = rest.split_at(usize::from(length).min(rest.len()));
        *input = rest;
        Some(Self { order, offset: offset.into(), bytes })
    }

    /// Random bytes seldom get past a header, so most orders start from the honest packet.
    pub fn tamper(&self, honest: &[u8]) -> Vec<u8> {
        let (mut packet, offset) = (honest.to_vec(), self.offset.min(honest.len()));
        match self.order & 3 {
            0 => {}
            1 => packet[offset..].iter_mut().zip(self.bytes).for_each(|(byte, mask)| *byte ^= mask),
            2 => drop(packet.splice(offset.., self.bytes.iter().copied())),
            _ => drop(packet.splice(offset..offset, self.bytes.iter().copied())),
        }
        packet
    }
}
