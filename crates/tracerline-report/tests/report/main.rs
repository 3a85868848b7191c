//! Recordings, as the replay and the report read them.

mod claims;
mod damage;
mod duel;
mod format;
mod game;
mod replay;
mod support;
mod verdicts;
mod writing;
