//! Hash tables with no random state, and the stable mixing of bits.
//!
//! The tables' hasher is quick, but anyone can find keys that collide. So a key is an id that the game or its server
//! chose, or a shot's number, which a client can only count up. Never key a table by a value that a client is free to
//! pick. The hasher also differs between platforms and versions, so no result may depend on a table's order.

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::id::ActorId;

pub(crate) type Map<K, V> = FxHashMap<K, V>;
pub(crate) type ByActor<V> = Map<ActorId, V>;

/// A table that never allocates again while it holds at most `entries`.
pub(crate) fn reserved_map<V>(entries: usize) -> ByActor<V> {
    // A table at most half full clears its tombstones in place, where a fuller one would reallocate.
    ByActor::with_capacity_and_hasher(2 * entries + 2, FxBuildHasher)
}

/// One step of SplitMix64. Pellet spread and fingerprints depend on these exact bits.
#[inline]
pub(crate) fn mix(state: u64) -> u64 {
    let mut bits = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
