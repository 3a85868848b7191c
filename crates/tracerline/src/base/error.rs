//! Why a call was refused.

use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::text::excerpt;

/// Why a call was refused. A call that returns an error has changed nothing but a counter.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN, infinite or outside its limits.
    #[error("{what} is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// The argument or field.
        what: &'static str,
        /// What was given.
        value: f64,
        /// The least that is allowed.
        min: f64,
        /// The most that is allowed.
        max: f64,
    },
    /// A direction or a rotation has no length.
    #[error("{0} has no length")]
    ZeroLength(&'static str),
    /// A time lies before one that was given earlier.
    #[error("{what} is {time}, which does not follow the previous one, {previous}")]
    OutOfOrder {
        /// The argument.
        what: &'static str,
        /// What was given.
        time: f64,
        /// What was given before.
        previous: f64,
    },
    /// The weapon table has no such entry.
    #[error("weapon {} is not in the table", .0.0)]
    UnknownWeapon(WeaponId),
    /// No client has joined with this id, or it has left.
    #[error("actor {} is not a connected client", .0.0)]
    UnknownClient(ActorId),
    /// The id is in use: by another target of the same record, or by a connected client.
    #[error("actor id {} is already in use", .0.0)]
    IdInUse(ActorId),
    /// The very same shot has just been fired.
    #[error("shot {} of actor {} has been fired already", .0.number, .0.shooter.0)]
    FiredAlready(ShotId),
    /// The shot has ended, or was never fired, or has no such pellet.
    #[error("shot {} of actor {} is not in flight", .0.number, .0.shooter.0)]
    NotInFlight(ShotId),
    /// The flight, or its weapon, does not allow what was asked.
    #[error("not allowed: {0}")]
    NotAllowed(&'static str),
    /// A weapon's definition is not valid.
    #[error("weapon `{}`: `{}` {cause}", excerpt(weapon), excerpt(&key.join(".")))]
    InvalidWeapon {
        /// The weapon's name.
        weapon: String,
        /// The path of the key at fault, such as `["ricochet", "angle"]`.
        key: Vec<String>,
        /// What is wrong with it.
        cause: String,
    },
    /// The server's table has no weapon with this definition.
    #[error("the server has no weapon `{0}` with this definition; load the same weapons on both sides")]
    WeaponMismatch(String),
    /// This machine's table has no weapon with the fingerprint that the other side uses.
    #[error("no weapon here has the fingerprint {0:08x}; load the same weapons on both sides")]
    MissingWeapon(u32),
    /// The bytes were written by another version of the protocol.
    #[error("the other side speaks protocol version {theirs}, and this build speaks version {ours}")]
    Version {
        /// This build's version.
        ours: u8,
        /// The version in the bytes.
        theirs: u8,
    },
    /// The bytes are not a valid packet, shot, ending or batch of claims.
    #[error("malformed bytes: {0}")]
    Malformed(&'static str),
    /// The client has not yet heard from the server.
    #[error("the server's first packet has not arrived yet")]
    NotConnected,
    /// Claims were given to a resolver that was made without them.
    #[error("claims are off; set `claims` in the resolver's settings")]
    ClaimsOff,
    /// A bounded queue or table has no room.
    #[error("no room: `{limit}` is {capacity}")]
    Full {
        /// The setting or constant that gives the bound.
        limit: &'static str,
        /// Its value.
        capacity: usize,
    },
}
