//! How numbers, text and lists are laid out in a recording. It shares nothing with the wire, which may change.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use crate::base::zigzag::{unzigzag, zigzag};

/// The layouts that recordings have had. Only the last is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// A record is just its fields, so none could be added.
    One = 1,
    /// A record starts with its length, chunks are deflated, and poses and rays take fewer bytes.
    Two = 2,
}

impl Format {
    pub const LATEST: Self = Self::Two;

    pub fn numbered(number: u32) -> Option<Self> {
        [Self::One, Self::Two].into_iter().find(|&format| format as u32 == number)
    }
}

/// A value that can be written to a recording.
pub(crate) trait Put {
    fn put(&self, out: &mut Vec<u8>);
}

/// A value that can be read from a recording.
pub(crate) trait Get: Sized {
    /// Takes a value off the front of `input`. `None` if the bytes are not one.
    fn get(input: &mut Input<'_>) -> Option<Self>;
}

/// Appends what `fill` writes, after its length in bytes.
pub(crate) fn put_section(out: &mut Vec<u8>, fill: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    // Nearly every length takes one byte, so that much is kept for it.
    out.push(0);
    fill(out);
    let end = out.len();
    let length = end - start - 1;
    if length < MORE_BYTES.into() {
        out[start] = length as u8;
        return;
    }
    // A longer one is written at the end, and then moved to the front.
    length.put(out);
    out[start] = out.remove(end);
    let further_bytes = out.len() - end;
    out[start + 1..].rotate_right(further_bytes);
}

/// The unread bytes of a chunk, an entry or a record.
#[derive(Debug)]
pub(crate) struct Input<'a> {
    bytes: &'a [u8],
    format: Format,
}

impl<'a> Input<'a> {
    pub fn new(bytes: &'a [u8], format: Format) -> Self {
        Self { bytes, format }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn bytes_left(&self) -> usize {
        self.bytes.len()
    }

    pub fn get<T: Get>(&mut self) -> Option<T> {
        T::get(self)
    }

    /// Takes a field that was added after format 1. A recording from before then gives `default`.
    #[allow(dead_code, reason = "only a record that has gained a field calls it")]
    pub fn get_or<T: Get>(&mut self, default: T) -> Option<T> {
        if self.format == Format::One || self.bytes.is_empty() { Some(default) } else { self.get() }
    }

    /// Takes what [`put_section`] wrote.
    pub fn section(&mut self) -> Option<Self> {
        let length: usize = self.get()?;
        Some(Self::new(self.bytes.split_off(..length)?, self.format))
    }

    /// Gives a record's fields to `read`. Any that it leaves are those of a later release, and are passed over.
    pub fn record<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        match self.format {
            Format::One => read(self),
            Format::Two => read(&mut self.section()?),
        }
    }

    /// Passes over a record of an unknown kind. Format 1 has none, and would not say where it ends.
    pub fn skip_record(&mut self) -> Option<()> {
        match self.format {
            Format::One => None,
            Format::Two => self.section().map(drop),
        }
    }
}

/// Whole numbers are in LEB128: seven bits in each byte, lowest first, with this bit set in all bytes but the last.
const MORE_BYTES: u8 = 0x80;

impl Put for u64 {
    fn put(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= MORE_BYTES.into() {
            out.push(rest as u8 | MORE_BYTES);
            rest >>= 7;
        }
        out.push(rest as u8);
    }
}

impl Get for u64 {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte: u8 = input.get()?;
            value |= u64::from(byte & !MORE_BYTES) << shift;
            if byte < MORE_BYTES {
                return Some(value);
            }
        }
        None
    }
}

/// Lays out a type as another that it turns into and back.
macro_rules! through {
    ($($name:ty => $stored:ty, $to:expr, $from:expr;)*) => {$(
        impl Put for $name {
            fn put(&self, out: &mut Vec<u8>) {
                let to: fn(Self) -> $stored = $to;
                to(*self).put(out);
            }
        }

        impl Get for $name {
            fn get(input: &mut Input<'_>) -> Option<Self> {
                let from: fn($stored) -> Option<Self> = $from;
                from(input.get()?)
            }
        }
    )*};
}

through! {
    u16 => u64, u64::from, |wide| wide.try_into().ok();
    u32 => u64, u64::from, |wide| wide.try_into().ok();
    NonZeroU32 => u32, NonZeroU32::get, NonZeroU32::new;
    usize => u64, |count| count as u64, |wide| wide.try_into().ok();
    bool => u64, u64::from, |wide| (wide < 2).then_some(wide == 1);
    i64 => u64, zigzag, |folded| Some(unzigzag(folded));
    i32 => i64, i64::from, |wide| wide.try_into().ok();
    // Round numbers end in zeros, which then cost nothing.
    f64 => u64, |number| number.to_bits().swap_bytes(), |bits| Some(f64::from_bits(bits.swap_bytes()));
}

impl Put for u8 {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(*self);
    }
}

impl Get for u8 {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        input.bytes.split_off_first().copied()
    }
}

impl<T: Put + ?Sized> Put for &T {
    fn put(&self, out: &mut Vec<u8>) {
        T::put(self, out);
    }
}

impl<T: Put> Put for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }
}

impl<T: Get> Get for Option<T> {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        Some(if bool::get(input)? { Some(T::get(input)?) } else { None })
    }
}

impl<T: Put, const N: usize> Put for [T; N] {
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|value| value.put(out));
    }
}

impl<T: Get + Copy + Default, const N: usize> Get for [T; N] {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        let mut values = [T::default(); N];
        for value in &mut values {
            *value = input.get()?;
        }
        Some(values)
    }
}

impl<T: Put> Put for [T] {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        self.iter().for_each(|value| value.put(out));
    }
}

impl<T: Put> Put for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.as_slice().put(out);
    }
}

impl<T: Get> Get for Vec<T> {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        // Nothing is reserved, so a false count costs no memory.
        let count: usize = input.get()?;
        (0..count).map(|_| input.get()).collect()
    }
}

impl Put for str {
    fn put(&self, out: &mut Vec<u8>) {
        self.as_bytes().put(out);
    }
}

impl Put for String {
    fn put(&self, out: &mut Vec<u8>) {
        self.as_str().put(out);
    }
}

impl Get for String {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        Self::from_utf8(input.get()?).ok()
    }
}

impl<T: Put> Put for BTreeMap<String, T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        self.iter().for_each(|pair| pair.put(out));
    }
}

impl<T: Get> Get for BTreeMap<String, T> {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        Vec::get(input).map(Self::from_iter)
    }
}

/// Lays out tuples as their parts, in order.
macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<$($part: Put),*> Put for ($($part,)*) {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$index.put(out);)*
            }
        }

        impl<$($part: Get),*> Get for ($($part,)*) {
            fn get(input: &mut Input<'_>) -> Option<Self> {
                Some(($($part::get(input)?,)*))
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
