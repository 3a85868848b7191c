//! Weapon definitions, and the append-only table that holds them.

mod definition;
mod entry;
#[cfg(feature = "toml")]
mod file;
mod table;
mod validate;

pub use definition::{Drag, Heat, Resistance, Ricochet, Speed, Splash, Weapon};
pub(crate) use entry::{Entry, INSTANT_SPEED, half_sine};
pub(crate) use table::MAX_WEAPONS;
pub use table::Weapons;
pub(crate) use validate::{MAX_PELLETS, MAX_SPEED};
