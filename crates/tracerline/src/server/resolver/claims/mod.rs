//! Shooters' claims: keeping them, making pellets wait for them, and judging them.
//!
//! A pellet that takes claims flies as any other does, until something is about to come of it. Then it consults its
//! shooter's word, and waits if that has not come and could change the outcome.

pub(crate) mod book;
pub(crate) mod conduct;
pub(crate) mod consult;
pub(crate) mod finding;
pub(crate) mod hearing;
pub(crate) mod open_pellet;
pub(crate) mod testimony;
