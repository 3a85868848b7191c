//! What a pellet flies by, from its launch or a relaunch until the next.

use crate::base::id::{ActorId, WeaponId};
use crate::base::quantise::Heading;

use crate::model::shot::Source;
use crate::model::weapon::table::Weapons;
use crate::model::weapon::validate::MAX_LIFETIME;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Course {
    pub weapon: WeaponId,
    /// Who has the credit.
    pub owner: ActorId,
    /// The age at which it runs out.
    pub lifetime: f64,
    /// What a homing pellet turns to.
    pub heading: Option<Heading>,
}

/// What a relaunch does to a [`Course`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct CourseChange {
    pub heading: Option<Heading>,
    /// Given if it changes.
    pub owner: Option<ActorId>,
    /// The fingerprint of a new weapon.
    pub weapon: Option<u32>,
}

impl CourseChange {
    pub fn steering(heading: Heading) -> Self {
        Self { heading: Some(heading), owner: None, weapon: None }
    }

    /// Whether it only turns a homing pellet, so that any later relaunch makes it needless.
    pub fn only_steers(&self) -> bool {
        self.heading.is_some() && self.owner.is_none() && self.weapon.is_none()
    }
}

impl Course {
    /// The source of a pellet that is on it.
    #[inline]
    pub fn stamp(&self, source: Source) -> Source {
        Source { weapon: self.weapon, owner: self.owner, ..source }
    }

    /// The course after a relaunch at `age`. It keeps its weapon if this machine lacks the new one.
    pub fn after(self, change: CourseChange, age: f64, weapons: &Weapons) -> Self {
        let mut next = Self { owner: change.owner.unwrap_or(self.owner), heading: change.heading, ..self };
        let is_alike = |&new: &WeaponId| weapons.known(new).is_instant() == weapons.known(self.weapon).is_instant();
        if let Some(weapon) = change.weapon.and_then(|hash| weapons.with_fingerprint(hash)).filter(is_alike) {
            next.weapon = weapon;
            next.lifetime = (age + weapons.known(weapon).weapon.lifetime).min(MAX_LIFETIME);
        }
        next
    }
}
