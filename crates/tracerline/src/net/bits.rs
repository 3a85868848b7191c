//! Bit streams, lowest bit first, and the codes for numbers of varying size.

use crate::base::error::Error;
use crate::base::zigzag::{unzigzag, zigzag};
use crate::net::protocol::{MAX_PACKET_BYTES, PROTOCOL_VERSION, require};

/// More than the longest message, so that one can be written first and taken back if it does not fit.
const OVERRUN_BYTES: usize = 512;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cursor {
    byte: usize,
    pending: u64,
    pending_bits: u32,
}

/// The most bits that are written at once.
const CHUNK_BITS: u32 = 56;

/// A few bits that have been written, and can be again at any place.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Excerpt {
    chunks: [u64; 5],
    bits: u32,
}

#[derive(Debug)]
pub(crate) struct BitWriter {
    buffer: Vec<u8>,
    limit: usize,
    cursor: Cursor,
}

impl BitWriter {
    pub fn new(limit: usize) -> Self {
        Self { buffer: vec![0; limit + OVERRUN_BYTES], limit, cursor: Cursor::default() }
    }

    /// Writes the version byte and at most `longest` more to the end of the caller's `bytes`.
    pub fn append(bytes: &mut Vec<u8>, longest: usize, write: impl FnOnce(&mut Self)) {
        let cursor = Cursor { byte: bytes.len(), ..Cursor::default() };
        bytes.resize(cursor.byte + longest + 9, 0);
        let mut writer = Self { limit: bytes.len(), buffer: std::mem::take(bytes), cursor };
        writer.bits(PROTOCOL_VERSION.into(), 8);
        write(&mut writer);
        writer.buffer.truncate(writer.len());
        *bytes = writer.buffer;
    }

    /// Starts again, with the version byte.
    pub fn start(&mut self) {
        self.cursor = Cursor::default();
        self.bits(PROTOCOL_VERSION.into(), 8);
    }

    /// Writes one message, or nothing if that would leave no room for the packet's last bits.
    #[inline]
    pub fn fit(&mut self, write: impl FnOnce(&mut Self)) -> bool {
        self.fit_before(self.limit - 1, write)
    }

    /// Writes one message, or nothing if that and three more bits would not end before the byte `end`.
    #[inline]
    pub fn fit_before(&mut self, end: usize, write: impl FnOnce(&mut Self)) -> bool {
        let before = self.cursor;
        write(self);
        let fits = self.cursor.byte + 2 <= end;
        if !fits {
            self.cursor = before;
        }
        fits
    }

    /// Writes one message, and gives its bits unless they are too many.
    #[inline]
    pub fn keep(&mut self, write: impl FnOnce(&mut Self)) -> Option<Excerpt> {
        let start = self.cursor;
        write(self);
        let bits = 8 * (self.cursor.byte - start.byte) as u32 + self.cursor.pending_bits - start.pending_bits;
        let mut excerpt = Excerpt { bits, ..Excerpt::default() };
        let chunks = excerpt.chunks.get_mut(..bits.div_ceil(CHUNK_BITS) as usize)?;
        for (chunk, byte) in chunks.iter_mut().zip((start.byte..).step_by(CHUNK_BITS as usize / 8)) {
            *chunk = u64::from_le_bytes(*self.buffer[byte..].first_chunk()?) >> start.pending_bits;
        }
        Some(excerpt)
    }

    #[inline]
    pub fn excerpt(&mut self, excerpt: &Excerpt) {
        let mut left = excerpt.bits;
        for &chunk in &excerpt.chunks[..left.div_ceil(CHUNK_BITS) as usize] {
            self.bits(chunk, left.min(CHUNK_BITS));
            left = left.saturating_sub(CHUNK_BITS);
        }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    /// Whole bytes that are free, beside the packet's last.
    #[inline]
    pub fn room(&self) -> usize {
        self.limit.saturating_sub(self.len() + 1)
    }

    /// Pads the byte with zeros.
    #[inline]
    pub fn align(&mut self) {
        self.bits(0, self.cursor.pending_bits.wrapping_neg() & 7);
    }

    /// The writer is aligned, and has room.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.buffer[self.cursor.byte..][..bytes.len()].copy_from_slice(bytes);
        self.cursor.byte += bytes.len();
    }

    pub fn len(&self) -> usize {
        self.cursor.byte + usize::from(self.cursor.pending_bits > 0)
    }

    pub fn finish(&mut self) -> &[u8] {
        self.bits(0, 0);
        &self.buffer[..self.len()]
    }

    /// The low `count` bits of `value`: at most 56.
    #[inline(always)]
    pub fn bits(&mut self, value: u64, count: u32) {
        let Cursor { byte, pending, pending_bits } = self.cursor;
        let (pending, total) = (pending | (value & low_bits(count)) << pending_bits, pending_bits + count);
        self.buffer[byte..byte + 8].copy_from_slice(&pending.to_le_bytes());
        self.cursor =
            Cursor { byte: byte + total as usize / 8, pending: pending >> (total & !7), pending_bits: total & 7 };
    }

    #[inline]
    pub fn flag(&mut self, value: bool) -> bool {
        self.bits(value.into(), 1);
        value
    }

    pub fn word(&mut self, value: u32) {
        self.bits(value.into(), 32);
    }

    pub fn long(&mut self, value: u64) {
        self.bits(value, 32);
        self.bits(value >> 32, 32);
    }

    pub fn float(&mut self, value: f64) {
        self.long(value.to_bits());
    }

    #[inline]
    pub fn option<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.flag(value.is_some());
        if let Some(value) = value {
            write(self, value);
        }
    }

    /// An exponential Golomb code: `order + 1` bits for a value under `2^order`, and two more for each doubling.
    #[inline]
    pub fn small(&mut self, value: u64, order: u32) {
        let shifted = value + (1 << order);
        let width = shifted.ilog2();
        let zeros = width - order;
        if zeros + 1 + width <= 56 {
            self.bits((shifted << 1 | 1) << zeros, zeros + 1 + width);
        } else {
            self.bits(1 << zeros, zeros + 1);
            self.bits(shifted, width);
        }
    }

    /// Six bits of length, then the value below its top bit.
    #[inline]
    pub fn sized(&mut self, value: u64) {
        let width = width_of(value);
        if width <= 51 {
            return self.bits(value << 6 | u64::from(width), 6 + width.saturating_sub(1));
        }
        self.bits(width.into(), 6);
        self.bits(value, width - 1);
    }

    /// One width for all components, then each one that is not zero.
    #[inline]
    pub fn vector<const N: usize>(&mut self, values: [i32; N]) {
        let coded = values.map(|value| zigzag(value.into()));
        let width = width_of(coded.iter().fold(0, |all, value| all | value));
        let present = coded.iter().rev().fold(0, |present, &value| present << 1 | u64::from(value != 0));
        self.bits(u64::from(width) | present << 5, 5 + N as u32);
        coded.iter().for_each(|&value| self.bits(value, if value == 0 { 0 } else { width }));
    }
}

/// Past the end it reads zeros, which end every list. [`Self::finish`] then tells.
#[derive(Clone, Debug)]
pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
    /// The last eight bytes, with zeros in front if there are fewer.
    last: u64,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let short = || bytes.iter().fold(0, |word, &byte| word >> 8 | u64::from(byte) << 56);
        Self { bytes, position: 0, last: bytes.last_chunk().map_or_else(short, |&last| u64::from_le_bytes(last)) }
    }

    /// Checks that all that has been read was there.
    pub fn check(&self) -> Result<(), Error> {
        require(self.position <= 8 * self.bytes.len(), "they end too soon")
    }

    /// Checks too that nothing but zero padding is left.
    pub fn finish(&self) -> Result<(), Error> {
        self.check()?;
        require(self.position.div_ceil(8) == self.bytes.len() && self.peek() == 0, "bits follow the end")
    }

    #[inline]
    pub fn align(&mut self) -> Result<(), Error> {
        require(self.bits(self.position.wrapping_neg() as u32 & 7) == 0, "padding is not zero")
    }

    #[inline(always)]
    pub fn bits(&mut self, count: u32) -> u64 {
        let value = self.peek() & low_bits(count);
        self.position += count as usize;
        value
    }

    #[inline(always)]
    pub fn flag(&mut self) -> bool {
        let byte = self.bytes.get(self.position / 8).copied().unwrap_or(0) >> (self.position % 8);
        self.position += 1;
        byte & 1 == 1
    }

    pub fn word(&mut self) -> u32 {
        self.bits(32) as u32
    }

    pub fn long(&mut self) -> u64 {
        self.bits(32) | self.bits(32) << 32
    }

    pub fn float(&mut self) -> f64 {
        f64::from_bits(self.long())
    }

    pub fn floats(&mut self) -> [f64; 3] {
        [self.float(), self.float(), self.float()]
    }

    #[inline]
    pub fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<Option<T>, Error> {
        if self.flag() { read(self).map(Some) } else { Ok(None) }
    }

    #[inline(always)]
    pub fn small<T: TryFrom<u64>>(&mut self, order: u32) -> Result<T, Error> {
        let zeros = self.peek().trailing_zeros();
        if zeros + order >= 50 {
            return Err(self.overlong());
        }
        self.position += zeros as usize + 1;
        narrow((1 << (zeros + order) | self.bits(zeros + order)) - (1 << order))
    }

    #[inline]
    pub fn sized<T: TryFrom<u64>>(&mut self) -> Result<T, Error> {
        let width = self.bits(6) as u32;
        require(width <= 56, TOO_LARGE)?;
        narrow(if width == 0 { 0 } else { 1 << (width - 1) | self.bits(width - 1) })
    }

    /// A vector added to `base`, each of whose components must then be within `largest`.
    #[inline(always)]
    pub fn vector<const N: usize>(&mut self, base: [i32; N], largest: i32) -> Result<[i32; N], Error> {
        let head = self.bits(5 + N as u32);
        let mut values = base;
        for (index, value) in values.iter_mut().enumerate() {
            let width = if head >> (5 + index) & 1 == 1 { head as u32 & 31 } else { 0 };
            let sum = i64::from(*value) + unzigzag(self.bits(width));
            require(sum.abs() <= largest.into(), "a vector is out of range")?;
            *value = sum as i32;
        }
        Ok(values)
    }

    /// At least the next 57 bits, with zeros past the end.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = self.position / 8;
        match self.bytes.get(start..start + 8).and_then(|word| word.try_into().ok()) {
            Some(word) => u64::from_le_bytes(word) >> (self.position % 8),
            None => self.last.unbounded_shr((self.position + 64 - 8 * self.bytes.len()) as u32),
        }
    }

    #[cold]
    fn overlong(&self) -> Error {
        Error::Malformed(if self.position + 50 > 8 * self.bytes.len() { "they end too soon" } else { TOO_LARGE })
    }
}

const TOO_LARGE: &str = "a number is too large";

#[inline]
fn narrow<T: TryFrom<u64>>(value: u64) -> Result<T, Error> {
    T::try_from(value).map_err(|_| Error::Malformed(TOO_LARGE))
}

#[inline]
fn low_bits(count: u32) -> u64 {
    (1 << count) - 1
}

#[inline]
fn width_of(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

/// Opens bytes from the other side, after checking their size and version.
pub(crate) fn open_packet(bytes: &[u8]) -> Result<BitReader<'_>, Error> {
    match bytes {
        [] => Err(Error::Malformed("there are none")),
        [PROTOCOL_VERSION, ..] if bytes.len() > MAX_PACKET_BYTES => Err(Error::Malformed("longer than 8,192 bytes")),
        [PROTOCOL_VERSION, rest @ ..] => Ok(BitReader::new(rest)),
        &[theirs, ..] => Err(Error::Version { ours: PROTOCOL_VERSION, theirs }),
    }
}
