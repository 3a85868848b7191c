//! Hashing with no random state. Keys come from the game or its server, never from a client.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::base::id::ActorId;

pub(crate) type Map<K, V> = HashMap<K, V, BuildHasherDefault<WordHasher>>;
pub(crate) type ByActor<V> = HashMap<ActorId, V, BuildHasherDefault<ActorHasher>>;

/// A table at most half full clears its tombstones in place, where a fuller one would reallocate.
pub(crate) fn reserved_map<V>(entries: usize) -> ByActor<V> {
    ByActor::with_capacity_and_hasher(2 * entries + 2, BuildHasherDefault::default())
}

/// Keeps runs of ids side by side in a table, so that a few dozen of them take a few cache lines.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ActorHasher(u32);

impl Hasher for ActorHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0 = self.0 << 8 | u32::from(byte));
    }

    #[inline]
    fn write_u32(&mut self, id: u32) {
        self.0 = id;
    }

    /// The table takes its place from the low bits, and a tag from the top seven.
    #[inline]
    fn finish(&self) -> u64 {
        let run = u64::from(self.0 >> 6).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (run ^ run >> 32).wrapping_add(u64::from(self.0 & 63) * (1 << 57 | 1))
    }
}

/// One step of SplitMix64. Pellet spread and fingerprints depend on these exact bits.
#[inline]
pub(crate) fn mix(state: u64) -> u64 {
    let mut bits = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WordHasher(u64);

impl Hasher for WordHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn finish(&self) -> u64 {
        self.0 ^ (self.0 >> 32)
    }
}
