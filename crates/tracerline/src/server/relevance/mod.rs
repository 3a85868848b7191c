//! Which viewers are told of each shot, and when.

pub(crate) mod audiences;
pub(crate) mod eyes;
pub(crate) mod nearness;
pub(crate) mod surveys;
pub(crate) mod viewers;
