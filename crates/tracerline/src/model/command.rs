//! What a shooter asks for one of its own shots that is in flight.

use crate::base::id::ShotId;
use crate::base::quantise::Point;
use crate::model::shot::Shot;

/// The most in one packet, and the most that a client keeps waiting.
pub(crate) const MAX_COMMANDS: usize = 64;

/// A repeat changes nothing, so a command needs no acknowledgement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Command {
    pub shot: ShotId,
    /// The shooter's view time.
    pub timestamp: i64,
    pub kind: CommandKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CommandKind {
    Detonate,
    /// With no point it only says that the shot may fly on as it was.
    Steer(Option<Point>),
}

impl Command {
    /// Fills places that are never read.
    pub const UNUSED: Self = Self { shot: Shot::UNUSED.id, timestamp: 0, kind: CommandKind::Detonate };
}
