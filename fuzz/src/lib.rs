//! Checks that several fuzz targets share.

mod level;
mod packets;

pub use level::check_level;
pub use packets::{Direction, play};
