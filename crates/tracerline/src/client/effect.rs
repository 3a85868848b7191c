//! What a client gives the game to draw.

use crate::base::id::{ActorId, ShotId};
use crate::base::name::{Cue, Material};
use crate::model::contact::Outcome;
use crate::model::shot::Source;
use crate::model::verdict::{Confirm, Reason};

/// Names one use of one slot of the pool. After its release it is stale, and harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TracerHandle {
    /// Under the pool's capacity, so it can index a game's own pool of models or trails.
    pub slot: u32,
    /// Counts the slot's uses.
    pub generation: u32,
}

/// One bullet in one frame. Its positions are relative to the frame's `origin`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tracer {
    /// The bullet.
    pub head: [f32; 3],
    /// The end of its streak, which never reaches behind the muzzle or the last bounce.
    pub tail: [f32; 3],
    /// Metres a second. For an instant shot it is the unit direction.
    pub velocity: [f32; 3],
    /// Seconds of flight, as drawn.
    pub age: f32,
    /// Its slot in the pool.
    pub handle: TracerHandle,
    /// Its shot, pellet, weapon and style.
    pub source: Source,
    /// Whether this machine's player fired it.
    pub own: bool,
}

/// Something to show or play, once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// A shot leaves its gun.
    #[non_exhaustive]
    Muzzle {
        /// The shot. Its `pellet` is 0.
        source: Source,
        /// The drawn muzzle, or else the shot's origin.
        at: [f64; 3],
        /// The unit vector that it is fired along.
        direction: [f64; 3],
    },
    /// A slot of the pool starts to show a pellet. Reset whatever the game keeps for that slot.
    #[non_exhaustive]
    Activate {
        /// The pellet.
        source: Source,
        /// The slot.
        handle: TracerHandle,
    },
    /// A slot of the pool is free again.
    #[non_exhaustive]
    Release {
        /// The pellet.
        source: Source,
        /// The slot.
        handle: TracerHandle,
        /// Why.
        cause: ReleaseCause,
    },
    /// A pellet meets cover or a target. It comes even if the tracer was evicted.
    Impact(Impact),
    /// What a pellet showed at a place did not happen: its impact, its blast, or both. Remove its decal.
    #[non_exhaustive]
    Retract {
        /// The pellet.
        source: Source,
        /// The place that its impact or its blast gave.
        at: [f64; 3],
    },
    /// A pellet with splash bursts, in the frame of its impact. This player's own, or one with a `lead`, may be retracted.
    #[non_exhaustive]
    Blast {
        /// The pellet.
        source: Source,
        /// Where.
        at: [f64; 3],
    },
    /// Another player's pellet passes the listener.
    #[non_exhaustive]
    NearMiss {
        /// The pellet.
        source: Source,
        /// Where it is nearest.
        at: [f64; 3],
    },
    /// The server found that a pellet which this player owns did damage. Show the hit marker.
    #[non_exhaustive]
    Confirm {
        /// What it did.
        hit: Confirm,
        /// The tag that the shot was fired with.
        tag: u64,
    },
    /// The server refused this player's shot. Its tracers are withdrawn, and its impacts and blasts retracted.
    #[non_exhaustive]
    Refuse {
        /// The shot.
        shot: ShotId,
        /// Why.
        reason: Reason,
        /// The tag that the shot was fired with.
        tag: u64,
    },
    /// A shot cannot be drawn, because this machine lacks its weapon. Other shots are not affected.
    #[non_exhaustive]
    MissingWeapon {
        /// The shot.
        shot: ShotId,
        /// The fingerprint of the server's definition.
        fingerprint: u32,
    },
}

/// Why a tracer's slot was freed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReleaseCause {
    /// It met something that stopped it.
    Impact,
    /// Its range or its lifetime ran out.
    Expired,
    /// The pool needed its slot.
    Evicted,
    /// The server refused its shot, or the game released it.
    Cancelled,
    /// The server's game, its shooter or its proximity fuse ended it.
    Ended,
}

/// A pellet meeting cover or a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The pellet.
    pub source: Source,
    /// The effect that the weapon names for this material and style.
    pub cue: Cue,
    /// Where.
    pub at: [f64; 3],
    /// The surface's unit normal; on a target, the way that the pellet came from.
    pub normal: [f64; 3],
    /// The unit vector along which the pellet arrived.
    pub direction: [f64; 3],
    /// What it met.
    pub struck: Struck,
    /// What became of the pellet.
    pub outcome: Outcome,
    /// It is this player's own, and the server has not confirmed it yet. It may be retracted.
    pub predicted: bool,
}

/// What a pellet met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Struck {
    /// A target that takes damage.
    Target(ActorId),
    /// The level.
    #[non_exhaustive]
    Level {
        /// What it is made of.
        material: Material,
        /// The level's own id for it.
        surface: u64,
    },
    /// Recorded cover, such as a door.
    #[non_exhaustive]
    Mover {
        /// What it is made of.
        material: Material,
        /// Which one.
        id: ActorId,
    },
}

impl Struck {
    /// The material that chose the cue; [`Material::TARGET`] for a target.
    pub fn material(&self) -> Material {
        match *self {
            Self::Target(_) => Material::TARGET,
            Self::Level { material, .. } | Self::Mover { material, .. } => material,
        }
    }
}
