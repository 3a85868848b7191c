//! What the server's game can do to a pellet in flight.

use crate::base::error::Error;
use crate::base::id::{ActorId, WeaponId};
use crate::base::limits;
use crate::model::weapon::table::Weapons;
use crate::model::weapon::validate::MAX_SPEED;

/// A change to a pellet in flight. Viewers are told of it as they are of a hit, and the tracer keeps its slot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// It ends, with no splash and no children.
    End,
    /// It ends as if its lifetime had run out, with its splash and its children.
    Burst,
    /// It flies on from where it is, in another way. One that is stuck or at rest comes loose.
    Relaunch(Relaunch),
    /// If its weapon has `homing`, it turns towards this target from now on.
    Lock(ActorId),
    /// If its weapon has `homing`, it turns towards this point from now on.
    Steer([f64; 3]),
}

/// How a pellet flies on after [`Change::Relaunch`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Relaunch {
    /// Metres a second. Of an instant weapon's, only the direction counts.
    pub velocity: [f64; 3],
    /// Who has the credit from now on. It spares that actor and its team, loses its lock, and can hit all others anew.
    pub owner: Option<ActorId>,
    /// The weapon that it flies by from now on, even the same one: range, lifetime, bounces and hits start afresh.
    /// An instant weapon and one with a speed cannot replace each other.
    pub weapon: Option<WeaponId>,
}

impl Relaunch {
    /// A relaunch that keeps the owner and the weapon.
    pub const fn new(velocity: [f64; 3]) -> Self {
        Self { velocity, owner: None, weapon: None }
    }
}

impl Change {
    /// Checks it for a pellet that flies by the weapon `current`.
    pub(crate) fn check(&self, weapons: &Weapons, current: WeaponId) -> Result<(), Error> {
        let is_instant = weapons.entry(current)?.is_instant();
        match *self {
            Self::End | Self::Burst | Self::Lock(_) => Ok(()),
            Self::Steer(point) => limits::position("the point to steer to", point).map(drop),
            Self::Relaunch(Relaunch { velocity, weapon, .. }) => {
                if weapons.entry(weapon.unwrap_or(current))?.is_instant() != is_instant {
                    return Err(Error::NotAllowed("an instant weapon and one with a speed cannot replace each other"));
                }
                if is_instant {
                    limits::direction("the relaunch's velocity", velocity).map(drop)
                } else {
                    limits::vector("the relaunch's velocity", velocity, MAX_SPEED).map(drop)
                }
            }
        }
    }
}
