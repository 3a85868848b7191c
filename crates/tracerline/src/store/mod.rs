//! Containers that reuse their memory, so that steady state allocates nothing.

mod by_id;
mod chains;
mod hash;
mod index;
mod prefetch;
mod shelf;
mod slab;

pub use by_id::find_by_id;
pub(crate) use by_id::sort_by_id;
pub(crate) use chains::{Chain, Chains};
pub(crate) use hash::{ByActor, Map, mix, reserved_map};
pub(crate) use index::Index;
pub(crate) use prefetch::prefetch;
pub(crate) use shelf::Shelf;
pub(crate) use slab::Slab;

/// By how much a list grows that only some pellets need. Doubling would waste more than most of them use.
pub(crate) fn growth(len: usize) -> usize {
    len / 4 + 16
}
