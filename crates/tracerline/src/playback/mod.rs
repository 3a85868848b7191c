//! Reads recordings, and hashes events. Shared with this project's report and test kit; not part of the public API.
#![allow(missing_docs)]

mod course;
mod digest;
mod entry;
mod reader;

pub use crate::store::find_by_id;
pub use crate::world::SIMULTANEOUS;
pub use crate::world::solid::{Solid, turn, unit_rotation};
pub use course::{Course, Knot};
pub use digest::Digest;
pub use entry::{Entry, Pose, Ruling, same_event, with_weapon};
pub use reader::{ReadError, Reader, Shortfall};
