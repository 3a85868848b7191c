//! Reads recordings. Shared with this project's replay and report; not part of the public API.
#![allow(missing_docs)]

mod course;
mod entry;
mod reader;

pub use course::{Course, Knot};
pub use entry::{Entry, Pose, Ruling, same_event, with_weapon};
pub use reader::{ReadError, Reader, Shortfall};
