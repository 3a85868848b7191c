//! Checks that several fuzz targets share.

mod abilities;
mod claims;
mod commands;
mod duel;
mod level;
mod packets;
mod turn;

pub use claims::play_claims;
pub use commands::play_commands;
pub use level::check_level;
pub use packets::{Direction, play};
