//! The other ways to build projectiles, each made to win. All cast with parry3d.

mod bullet;
pub mod by_hand;
#[cfg(feature = "entities")]
pub mod ecs;
mod hitboxes;
pub mod rewinding;
mod scheme;

use parry3d::math::Vector;

pub use self::bullet::{Cue, Findings, Rules};
pub use self::hitboxes::Hitboxes;
#[cfg(feature = "entities")]
pub use self::scheme::Design;
pub use self::scheme::Scheme;

pub fn narrow(vector: [f64; 3]) -> Vector {
    vector.map(|value| value as f32).into()
}
