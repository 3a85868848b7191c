//! Weapon definitions, and the append-only table that holds them.

pub(crate) mod abilities;
pub(crate) mod definition;
pub(crate) mod entry;
#[cfg(feature = "toml")]
pub(crate) mod file;
pub(crate) mod fingerprint;
#[cfg(feature = "toml")]
pub(crate) mod slips;
pub(crate) mod table;
pub(crate) mod validate;
