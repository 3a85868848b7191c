//! Containers that reuse their memory, so that steady state allocates nothing.

mod chains;
mod hash;
mod slab;

pub(crate) use chains::{Chain, Chains};
pub(crate) use hash::{Map, Set, mix, reserved_map, reserved_set};
pub(crate) use slab::Slab;
