//! The targets' recent poses, and the tests of a pellet or of a game's query against them as they were.

pub(crate) mod body;
pub(crate) mod history;
pub(crate) mod limb;
pub(crate) mod motion;
pub(crate) mod mover;
pub(crate) mod narrowphase;
pub(crate) mod pose_record;
pub(crate) mod query;
pub(crate) mod rigs;
pub(crate) mod surface;
pub(crate) mod sweep;
pub(crate) mod wide;
#[cfg(feature = "server")]
pub(crate) mod window;
