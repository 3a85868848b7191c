//! Shapes, rays, boxes, the trait for the game's level, and the tests of a segment against them.

pub(crate) mod boxes;
pub(crate) mod enclosure;
pub(crate) mod extent;
pub(crate) mod grid;
pub(crate) mod level;
pub(crate) mod ray_batch;
pub(crate) mod rotation;
pub(crate) mod segment;
pub(crate) mod segments;
pub(crate) mod shape;
pub(crate) mod solid;
pub(crate) mod transform;
