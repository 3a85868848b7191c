//! Keeps the bits of items that have been coded in this send, for clients whose sections differ.

use crate::net::bits::{BitWriter, Excerpt};

/// A power of two.
const PLACES: usize = 2048;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Key {
    /// The low bits of the item's index.
    item: u32,
    /// How far back the shot lies that it is coded against; 0 for none.
    back: u32,
    send: u64,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct CodedItem {
    key: Key,
    bits: Excerpt,
}

#[derive(Debug)]
pub(crate) struct CodedItems {
    /// The newest wins a place.
    places: Vec<CodedItem>,
    /// Counts the sends, from 1.
    send: u64,
}

impl CodedItems {
    pub fn new() -> Self {
        Self { places: vec![CodedItem::default(); PLACES], send: 1 }
    }

    pub fn begin_send(&mut self) {
        self.send += 1;
    }

    /// Writes what `code` would, which must depend on nothing but the item, `back` and the send.
    #[inline]
    pub fn write(&mut self, item: u64, back: u64, writer: &mut BitWriter, code: impl FnOnce(&mut BitWriter)) {
        let key = Key { item: item as u32, back: back as u32, send: self.send };
        let place = &mut self.places[item.wrapping_add(back.wrapping_mul(0x9e37_79b9)) as usize % PLACES];
        if place.key == key {
            return writer.excerpt(&place.bits);
        }
        if let Some(bits) = writer.keep(code) {
            *place = CodedItem { key, bits };
        }
    }
}
