//! What the game provides: its level and its targets.

mod level;

pub use level::{Bounds, Level, NoLevel, Ray, RayHit};
