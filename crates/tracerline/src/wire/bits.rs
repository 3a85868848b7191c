//! Bit streams, lowest bit first, and the codes for numbers of varying size.

use super::{PROTOCOL_VERSION, require};
use crate::Error;

/// More than the longest message, so that one can be written first and taken back if it does not fit.
const OVERRUN_BYTES: usize = 512;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cursor {
    byte: usize,
    pending: u64,
    pending_bits: u32,
}

/// A short run of bits, ready to be copied.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Snippet {
    words: [u64; 2],
    count: u32,
}

#[derive(Debug)]
pub(crate) struct Writer {
    buffer: Vec<u8>,
    limit: usize,
    cursor: Cursor,
}

impl Writer {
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
        let before = self.cursor;
        write(self);
        let fits = self.cursor.byte + 2 <= self.limit;
        if !fits {
            self.cursor = before;
        }
        fits
    }

    /// Starts again, and gives what `write` writes, if that is short enough.
    #[inline(never)]
    pub fn snippet(&mut self, write: &dyn Fn(&mut Self)) -> Option<Snippet> {
        self.cursor = Cursor::default();
        self.buffer[..16].fill(0);
        write(self);
        let count = 8 * self.cursor.byte as u32 + self.cursor.pending_bits;
        let bits = u128::from_le_bytes(*self.buffer.first_chunk()?);
        (count <= 120).then_some(Snippet { words: [bits as u64, (bits >> 64) as u64], count })
    }

    #[inline]
    pub fn paste(&mut self, &Snippet { words: [low, high], count }: &Snippet) {
        let Cursor { byte, pending, pending_bits } = self.cursor;
        let (bits, total) = ((u128::from(high) << 64 | u128::from(low)) << (pending_bits & 7), pending_bits + count);
        let bytes = (bits | u128::from(pending)).to_le_bytes();
        self.buffer[byte..byte + 16].copy_from_slice(&bytes);
        let whole = total as usize / 8;
        self.cursor = Cursor { byte: byte + whole, pending: bytes[whole % 16].into(), pending_bits: total & 7 };
    }

    pub fn len(&self) -> usize {
        self.cursor.byte + usize::from(self.cursor.pending_bits > 0)
    }

    pub fn finish(&mut self) -> &[u8] {
        self.bits(0, 0);
        &self.buffer[..self.len()]
    }

    /// The low `count` bits of `value`: at most 56.
    #[inline]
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
        self.bits(width.into(), 6);
        self.bits(value, width.saturating_sub(1));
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

#[derive(Clone, Debug)]
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// Checks that nothing but zero padding is left.
    pub fn finish(&self) -> Result<(), Error> {
        require(self.position.div_ceil(8) == self.bytes.len() && self.peek() == 0, "bits follow the end")
    }

    #[inline]
    pub fn bits(&mut self, count: u32) -> Result<u64, Error> {
        let value = self.peek() & low_bits(count);
        self.position += count as usize;
        require(self.position <= 8 * self.bytes.len(), "they end too soon").map(|()| value)
    }

    #[inline]
    pub fn flag(&mut self) -> Result<bool, Error> {
        Ok(self.bits(1)? == 1)
    }

    pub fn word(&mut self) -> Result<u32, Error> {
        Ok(self.bits(32)? as u32)
    }

    pub fn long(&mut self) -> Result<u64, Error> {
        Ok(self.bits(32)? | self.bits(32)? << 32)
    }

    pub fn float(&mut self) -> Result<f64, Error> {
        self.long().map(f64::from_bits)
    }

    pub fn floats(&mut self) -> Result<[f64; 3], Error> {
        Ok([self.float()?, self.float()?, self.float()?])
    }

    #[inline]
    pub fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<Option<T>, Error> {
        if self.flag()? { read(self).map(Some) } else { Ok(None) }
    }

    #[inline]
    pub fn small<T: TryFrom<u64>>(&mut self, order: u32) -> Result<T, Error> {
        let zeros = self.peek().trailing_zeros().min(50);
        self.bits(zeros + 1)?;
        let width = zeros + order;
        require(width < 50, TOO_LARGE)?;
        narrow((1 << width | self.bits(width)?) - (1 << order))
    }

    #[inline]
    pub fn sized<T: TryFrom<u64>>(&mut self) -> Result<T, Error> {
        let width = self.bits(6)? as u32;
        require(width <= 56, TOO_LARGE)?;
        narrow(if width == 0 { 0 } else { 1 << (width - 1) | self.bits(width - 1)? })
    }

    /// A vector added to `base`, each of whose components must then be within `largest`.
    #[inline]
    pub fn vector<const N: usize>(&mut self, base: [i32; N], largest: i32) -> Result<[i32; N], Error> {
        let head = self.bits(5 + N as u32)?;
        let mut values = base;
        for (index, value) in values.iter_mut().enumerate() {
            let width = if head >> (5 + index) & 1 == 1 { head as u32 & 31 } else { 0 };
            let sum = i64::from(*value) + unzigzag(self.bits(width)?);
            require(sum.abs() <= largest.into(), "a vector is out of range")?;
            *value = sum as i32;
        }
        Ok(values)
    }

    /// At least the next 57 bits, with zeros past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or_default();
        let word = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 8];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        u64::from_le_bytes(word) >> (self.position % 8)
    }
}

const TOO_LARGE: &str = "a number is too large";

/// Interleaves signs, so that numbers near zero are small.
#[inline]
pub(super) fn zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> 63) as u64
}

#[inline]
pub(super) fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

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
