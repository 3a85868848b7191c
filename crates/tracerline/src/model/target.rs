//! Targets, as the game passes them in.

use crate::base::id::{ActorId, Team};
use crate::base::name::Material;
use crate::geometry::shape::Hitbox;

/// One actor's pose at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target<'a> {
    /// Who it is. A shot never hits its shooter.
    pub id: ActorId,
    /// Where its hitboxes are measured from.
    pub position: [f64; 3],
    /// A quaternion, `[x, y, z, w]`, that turns its hitboxes about `position`. Default none.
    pub rotation: [f32; 4],
    /// Up to 256. They move smoothly between two records that list the same kinds of shape in the same order.
    pub hitboxes: &'a [Hitbox],
    /// Where its own shots start, in the world. Default `position`.
    pub eye: [f64; 3],
    /// Change it at each respawn. A hit names the life that it struck.
    pub life: u32,
    /// Its side, if it has one.
    pub team: Option<Team>,
    /// It jumped here since the last record, and was nowhere in between.
    pub teleported: bool,
    /// Makes it a mover: cover of this material that is rewound, such as a door, a lift or a shield.
    pub material: Option<Material>,
    /// What it rides or stands on. Its own shots pass through that.
    pub rides: Option<ActorId>,
}

impl<'a> Target<'a> {
    /// A target with every other field at its default.
    pub fn new(id: ActorId, position: [f64; 3], hitboxes: &'a [Hitbox]) -> Self {
        Self {
            id,
            position,
            rotation: [0.0, 0.0, 0.0, 1.0],
            hitboxes,
            eye: position,
            life: 0,
            team: None,
            teleported: false,
            material: None,
            rides: None,
        }
    }
}
