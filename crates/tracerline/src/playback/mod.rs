//! Reads recordings, and hashes events. Shared with this project's report and test kit; not part of the public API.
#![allow(missing_docs)]

mod course;
mod digest;
mod entry;
mod reader;

pub use crate::world::solid::{Solid, turn};
pub use course::{Course, Knot};
pub use digest::Digest;
pub use entry::{Entry, Pose, Ruling, same_event, with_weapon};
pub use reader::{ReadError, Reader, Shortfall};
