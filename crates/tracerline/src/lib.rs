//! Projectiles for multiplayer games.

mod name;
#[doc(hidden)]
pub mod text;
mod world;

pub use name::{Cue, Material, Style, Zone};
pub use world::{Bounds, Level, NoLevel, Ray, RayHit};
