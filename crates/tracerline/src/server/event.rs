//! What the server reports after a step.

use crate::base::id::ActorId;
use crate::base::name::{Material, Zone};
use crate::model::contact::Outcome;
use crate::model::shot::{Shot, Source};
use crate::model::verdict::Reason;

/// What the server found in one step.
///
/// Shots and refusals come first, by time. Then come hits, strikes, blasts, changes and children's shots, by time,
/// shooter, number and pellet. Dropped clients come last.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A shot was accepted.
    #[non_exhaustive]
    Shot {
        /// As it is flown, after any clamping.
        shot: Shot,
        /// Its time was moved up, because it lay too far in the past.
        clamped: bool,
        /// The game's own value for it.
        tag: u64,
        /// Who has the credit.
        owner: ActorId,
    },
    /// A client's shot was refused.
    #[non_exhaustive]
    Refused {
        /// As the client fired it.
        shot: Shot,
        /// Why.
        reason: Reason,
    },
    /// A pellet did damage.
    Hit(Hit),
    /// A pellet met cover.
    Strike(Strike),
    /// A pellet with splash ended its flight. Its hits are events of their own.
    Blast(Blast),
    /// The link gave up on a client, which has now left.
    #[non_exhaustive]
    Dropped {
        /// Who.
        client: ActorId,
        /// Why.
        reason: DropReason,
    },
    /// A flight was changed: by the game, its shooter, its fuse, its homing or what it stuck to.
    Changed(Changed),
}

/// A change to a flight, as it was made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Changed {
    /// The pellet, with its weapon and its owner from now on.
    pub source: Source,
    /// When. A shooter's command can lie earlier than the last step's time.
    pub time: f64,
    /// Where.
    pub at: [f64; 3],
    /// How it flies on; zero if it does not.
    pub velocity: [f64; 3],
    /// What became of it.
    pub kind: ChangeOutcome,
    /// What carries it, if it has stuck to something.
    pub carrier: Option<ActorId>,
}

/// What a change has made of a flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeOutcome {
    /// It ended, with no splash and no children.
    Ended,
    /// It ended, with its splash and its children.
    Burst,
    /// The game relaunched it.
    Relaunched,
    /// Its homing gave it a new heading.
    Steered,
    /// It stuck to a target or a mover, or came to rest on one.
    Attached,
    /// It lost its carrier.
    Dropped,
}

/// Why the link gave up on a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DropReason {
    /// More confirmations and refusals were waiting for it than `max_backlog` allows.
    Backlog,
}

/// Damage to a target. It is never taken back.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What did it.
    pub source: Source,
    /// When. A late shot can hit earlier than the last step's time.
    pub time: f64,
    /// Who was hit.
    pub target: ActorId,
    /// The life that was hit. Ignore the hit if the target has respawned since.
    pub life: u32,
    /// The hitbox's zone.
    pub zone: Zone,
    /// With every multiplier applied.
    pub damage: f64,
    /// The bullet's centre; for splash, the nearest point of the hitbox.
    pub at: [f64; 3],
    /// The unit vector along which the bullet or the blast arrived.
    pub direction: [f64; 3],
    /// Whether it was splash, and not a direct hit.
    pub splash: bool,
    /// Whether it is what the shooter claimed, and not the server's own finding.
    pub claimed: bool,
    /// The pellet's age in its weapon's steps, and whether it stopped here.
    pub(crate) ending: (u64, bool),
    /// Whoever has the owner's id now is someone else.
    pub(crate) owner_has_left: bool,
}

/// A pellet meeting cover.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strike {
    /// What struck.
    pub source: Source,
    /// When.
    pub time: f64,
    /// Where.
    pub at: [f64; 3],
    /// The surface's unit normal, facing the pellet.
    pub normal: [f64; 3],
    /// What the cover is made of.
    pub material: Material,
    /// The level's id for what was struck; 0 for a mover.
    pub surface: u64,
    /// The recorded mover that was struck, if it was not the level.
    pub mover: Option<ActorId>,
    /// What became of the pellet.
    pub outcome: Outcome,
    /// What it would have done to a target there, for cover that can break.
    pub damage: f64,
}

/// The centre of a splash.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast {
    /// What burst.
    pub source: Source,
    /// When.
    pub time: f64,
    /// Where.
    pub at: [f64; 3],
}
