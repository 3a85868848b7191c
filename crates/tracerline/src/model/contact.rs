//! A pellet meeting cover.

use glam::DVec3;

use crate::base::id::ActorId;
use crate::base::name::Material;
use crate::model::leg::Leg;

/// What became of a bullet that met cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// It went no further. A bouncing bullet may rest there until its lifetime ends.
    Stopped,
    /// It passed through.
    Pierced,
    /// It ricocheted.
    Bounced,
}

/// A pellet meeting cover.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub age: f64,
    pub at: DVec3,
    /// Faces the pellet.
    pub normal: DVec3,
    pub material: Material,
    pub surface: u64,
    pub mover: Option<ActorId>,
    pub outcome: Outcome,
    /// `None` where the flight ends.
    pub next: Option<Leg>,
}
