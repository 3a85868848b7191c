//! What the server tells a shooter about its own shots.

use std::fmt;

use crate::base::id::{ActorId, ShotId};
use crate::base::name::Zone;
use crate::model::ending::{Ending, EndingKind};
use crate::model::shot::Shot;

/// Why the server refused a shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// It came sooner than the weapon's rate allows.
    Rate,
    /// It started too far from the shooter's eye, or beyond cover.
    Origin,
    /// Its time has not come yet.
    Future,
    /// It is hopelessly old.
    Stale,
    /// Its shooter was dead, or it arrived too long after the death.
    Dead,
    /// The game's own rules refused it.
    Game,
    /// The game has not given its shooter that weapon.
    Weapon,
    /// The server has no room for more pellets in flight.
    Overload,
    /// It has come before, or after a later one. Only a game that carries shots its own way meets this.
    Repeat,
}

impl Reason {
    /// Every reason, in the order of their codes on the wire.
    pub const ALL: &[Self] = &[
        Self::Rate,
        Self::Origin,
        Self::Future,
        Self::Stale,
        Self::Dead,
        Self::Game,
        Self::Weapon,
        Self::Overload,
        Self::Repeat,
    ];

    /// Its name in lower case, such as `"rate"`.
    pub fn name(self) -> &'static str {
        ["rate", "origin", "future", "stale", "dead", "game", "weapon", "overload", "repeat"][self as usize]
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// The server's word to a shooter that one of its pellets did damage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Confirm {
    /// The shot.
    pub shot: ShotId,
    /// Which of its pellets.
    pub pellet: u16,
    /// Who was hit.
    pub target: ActorId,
    /// Where on the target.
    pub zone: Zone,
    /// How much damage the server found.
    pub damage: f32,
    /// Whether it was splash, and not a direct hit.
    pub splash: bool,
}

/// These are repeated until they arrive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Refused(ShotId, Reason),
    /// Accepted, but not as it was fired: clamped, restyled, or held to a limit.
    Amended(Shot),
    /// With the progress of a direct hit, and whether the pellet stopped there.
    Confirmed(Confirm, u64, bool),
    /// A hit of another's shot, which this client owns.
    Credited(Confirm),
}

impl Verdict {
    /// Adds another's damage to its own, if both confirm the same of one shot. Returns whether it did.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let ((Self::Confirmed(sum, ..), Self::Confirmed(added, ..)) | (Self::Credited(sum), Self::Credited(added))) =
            (self, other)
        else {
            return false;
        };
        let is_alike = *sum == Confirm { pellet: sum.pellet, damage: sum.damage, ..*added };
        if is_alike {
            sum.damage = (sum.damage + added.damage).min(f32::MAX);
        }
        is_alike
    }

    /// A direct hit's confirmation doubles as its ending.
    pub fn ending(&self) -> Option<Ending> {
        match *self {
            Self::Confirmed(Confirm { shot, pellet, target, splash: false, .. }, progress, stops) => {
                Some(Ending { shot, pellet, progress, kind: EndingKind::Hit { target, stops, at: None } })
            }
            _ => None,
        }
    }
}
