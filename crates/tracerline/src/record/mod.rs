//! Writes recordings. `docs/hit-report.md` describes the file; `playback` reads it.

mod chunk;
mod field;
mod poses;
mod recorder;
mod values;

pub(crate) use chunk::{MAGIC, MAX_CHUNK_BYTES, Tag, VERSION, checksum};
pub(crate) use field::{Get, Put, choice, fields};
pub(crate) use poses::{Grain, PoseCoder};
pub use recorder::Recorder;
