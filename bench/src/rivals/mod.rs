//! The other ways to build projectiles, each made to win. They share one bullet, which casts with parry3d.

mod bullet;
pub mod by_hand;
#[cfg(feature = "entities")]
pub mod ecs;
mod hitboxes;

use parry3d::math::Vector;

pub use self::bullet::{Cue, Rules};
pub use self::hitboxes::Hitboxes;

/// The schemes with an entity for each bullet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Design {
    /// A bullet's launch is sent once; with `streamed`, its position follows in every packet.
    Replicated {
        streamed: bool,
    },
    Pooled,
    Cued,
}

pub fn narrow(vector: [f64; 3]) -> Vector {
    vector.map(|value| value as f32).into()
}
