//! What the game provides, its level and its targets, and the tests of a bullet against the targets.

mod broadphase;
mod grid;
mod history;
mod level;
mod pose;
pub(crate) mod solid;
mod sweep;
mod target;
mod watch;

pub use history::History;
pub use level::{Bounds, Level, NoLevel, Ray, RayHit};
pub(crate) use pose::Body;
pub(crate) use solid::enter_box;
pub use sweep::SIMULTANEOUS;
pub(crate) use sweep::{Sweep, Touch, Viewpoint};
pub use target::{Hitbox, Shape, Target};
pub(crate) use watch::{Watch, clock};
