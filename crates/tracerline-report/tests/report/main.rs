//! Recordings, as the replay and the report read them.

mod damage;
mod format;
mod game;
mod replay;
mod support;
mod verdicts;
mod writing;
