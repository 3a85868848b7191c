//! Ids, errors, limits, quantising, hashes, the reading of text files, and containers that reuse their memory.

pub(crate) mod by_id;
pub(crate) mod chains;
pub(crate) mod error;
pub(crate) mod hash;
pub(crate) mod id;
pub(crate) mod inline_vec;
pub(crate) mod limits;
pub(crate) mod name;
pub(crate) mod prefetch;
pub(crate) mod quantise;
pub(crate) mod slab;
pub(crate) mod slot_index;
pub mod text;
pub(crate) mod time;
#[cfg(feature = "toml")]
pub mod toml_reader;
pub(crate) mod zigzag;
