//! A pellet or its splash at a target, a mover or a field, before anything has come of it.

use crate::base::error::Error;
use crate::base::id::{ActorId, Team};
use crate::base::limits;
use crate::base::name::{Material, Zone};
use crate::model::change::Change;
use crate::model::shot::Source;
use crate::model::weapon::table::Weapons;
use crate::server::terms::MAX_DAMAGE_SCALE;

/// What [`Rules::meet`](crate::Rules::meet) is asked about. If the rules do nothing, the weapon decides.
#[derive(Debug)]
pub struct Encounter<'a> {
    /// The pellet.
    pub source: Source,
    /// Its owner's team.
    pub team: Option<Team>,
    /// When.
    pub time: f64,
    /// What it has met.
    pub target: ActorId,
    /// The life that that was in.
    pub life: u32,
    /// The hitbox's zone.
    pub zone: Zone,
    /// `None` for a target. A field has [`Material::FIELD`].
    pub material: Option<Material>,
    /// The pellet's centre; for splash, the hitbox's nearest point.
    pub at: [f64; 3],
    /// The pellet's; zero for splash.
    pub velocity: [f64; 3],
    /// What it would do there, before [`Self::scale_damage`].
    pub damage: f64,
    /// Whether it is the pellet's splash, and not the pellet.
    pub splash: bool,
    pub(crate) weapons: &'a Weapons,
    pub(crate) decision: Decision,
}

/// What the rules have said.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    pub(crate) damage_scale: f64,
    pub(crate) passes: bool,
    pub(crate) change: Option<Change>,
}

impl Decision {
    pub(crate) const NONE: Self = Self { damage_scale: 1.0, passes: false, change: None };
}

impl Encounter<'_> {
    /// Lets it through, with no damage and no impact. The pellet does not meet that target again, and a mover that
    /// lets splash through shields nobody from it.
    pub fn pass(&mut self) {
        self.decision.passes = true;
    }

    /// Multiplies the damage from here on, splash included; for splash, that of this one hit.
    pub fn scale_damage(&mut self, factor: f64) -> Result<(), Error> {
        let factor = limits::within("the damage's factor", factor, 0.0, MAX_DAMAGE_SCALE)?;
        self.decision.damage_scale = (self.decision.damage_scale * factor).min(MAX_DAMAGE_SCALE);
        Ok(())
    }

    /// Changes the flight here, in place of the hit or the strike. If the pellet flies on, it passes that target.
    pub fn change(&mut self, change: Change) -> Result<(), Error> {
        if self.splash {
            return Err(Error::NotAllowed("splash has no flight left to change"));
        }
        change.check(self.weapons, self.source.weapon)?;
        self.decision.change = Some(change);
        Ok(())
    }

    /// Says again what a recording's rules said.
    #[doc(hidden)]
    pub fn repeat(&mut self, Decision { damage_scale, passes, change }: Decision) -> Result<(), Error> {
        self.decision.passes = passes;
        self.scale_damage(damage_scale)?;
        change.map_or(Ok(()), |change| self.change(change))
    }
}
