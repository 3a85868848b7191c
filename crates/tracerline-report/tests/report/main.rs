//! Recordings, as the replay and the report read them.

mod causes;
mod changes;
mod claims;
mod damage;
mod duel;
mod format;
mod game;
#[path = "../../../tracerline-sim/tests/meddler/mod.rs"]
mod meddler;
mod replay;
mod support;
mod verdicts;
mod writing;
