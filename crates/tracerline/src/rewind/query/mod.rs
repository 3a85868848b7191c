//! What a game can ask of the targets as they were at a time.

pub(crate) mod hitbox;
pub(crate) mod near;
pub(crate) mod pose;
pub(crate) mod ray;
