//! Where a pellet meets cover, and what becomes of it.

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
    /// Seconds since the shot's time.
    pub age: f64,
    pub at: DVec3,
    /// A unit vector that faces the pellet.
    pub normal: DVec3,
    pub material: Material,
    /// The game's id for the piece of level; 0 on a mover.
    pub surface: u64,
    /// `None` on the level.
    pub mover: Option<ActorId>,
    pub outcome: Outcome,
    /// `None` where the flight ends. A pellet that has stopped has one only if it rests there.
    pub next: Option<Leg>,
    /// For so many seconds it goes on inside cover that stops it, and can meet targets there.
    pub sinks_for: f64,
}
