//! Checks that several fuzz targets share.

mod claims;
mod duel;
mod level;
mod packets;
mod turn;

pub use claims::play_claims;
pub use level::check_level;
pub use packets::{Direction, play};
