//! The targets' recent poses, and the tests of a pellet against them as they were.

pub(crate) mod history;
pub(crate) mod mover;
pub(crate) mod pose;
pub(crate) mod sweep;
