//! Most clients get the same bits for a cue or an ending, so those are coded once and copied.

use crate::wire::{Snippet, Writer};

const ENTRIES: usize = 256;

/// An item of the journal, the baseline that it is coded against, and the packet's tick.
pub(super) type Key = (u64, u64, i64);

#[derive(Debug)]
pub(super) struct Snippets {
    entries: Box<[(Key, Option<Snippet>); ENTRIES]>,
    scratch: Writer,
}

impl Snippets {
    pub fn new() -> Self {
        Self { entries: Box::new([((u64::MAX, 0, 0), None); ENTRIES]), scratch: Writer::new(0) }
    }

    #[inline]
    pub fn write(&mut self, writer: &mut Writer, key: Key, code: impl Fn(&mut Writer)) {
        let entry = &mut self.entries[key.0.wrapping_add(key.1.wrapping_mul(36)) as usize % ENTRIES];
        if entry.0 != key {
            *entry = (key, self.scratch.snippet(&code));
        }
        match &entry.1 {
            Some(snippet) => writer.paste(snippet),
            None => code(writer),
        }
    }
}
