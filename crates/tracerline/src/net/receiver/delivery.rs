//! What a client learns from the server.

use crate::base::id::ShotId;
use crate::model::ending::Ending;
use crate::model::environment::Environment;
use crate::model::shot::Shot;
use crate::model::verdict::{Confirm, Reason};

/// Something that the server has said. Each comes once, but shots, endings and verdicts come in any order.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Delivery {
    /// A connection has begun. Forget any earlier one.
    #[non_exhaustive]
    Welcome {
        /// This player's id, and the number of its first shot.
        first_shot: ShotId,
        /// The server's.
        environment: Environment,
    },
    /// Another player's shot.
    #[non_exhaustive]
    Shot {
        /// The shot.
        shot: Shot,
        /// It was fired before this viewer came or was near, and gets no flash. An ending follows for each pellet,
        /// which tells a tracer pool where that is now.
        in_air: bool,
    },
    /// News has been lost. Each shot that still flies comes again, with an ending for each pellet.
    #[non_exhaustive]
    RepairBegun {
        /// This player's shots from this one on are too new for that.
        first_later: ShotId,
    },
    /// Another player's shot still flies. It may have been delivered before.
    StillFlying(Shot),
    /// The shots that were known when the repair began, and have not come again, have ended.
    RepairDone,
    /// Another player's shot, with a weapon that this machine lacks.
    #[non_exhaustive]
    MissingWeapon {
        /// The shot.
        shot: ShotId,
        /// The fingerprint of the server's definition.
        fingerprint: u32,
    },
    /// How a pellet's flight ended or turned.
    Ending(Ending),
    /// This player's shot counts.
    Accepted(ShotId),
    /// This player's shot counts, in this form: clamped, restyled or held to a limit. `Accepted` follows.
    Amended(Shot),
    /// This player's shot does not count.
    Refused(ShotId, Reason),
    /// This player's pellet did damage.
    Confirmed(Confirm),
    /// Every ending of the delivered shots up to this server time has been delivered.
    EndingsUntil(f64),
    /// Every confirmation for the accepted shots up to this server time has been delivered.
    VerdictsUntil(f64),
}
