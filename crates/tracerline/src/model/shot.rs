//! A shot, and the pellet of it that an event is about.

use std::num::NonZeroU32;

use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::name::Style;
use crate::base::quantise::{self, Aim, Point};
use crate::model::weapon::definition::Weapon;

/// One pull of a trigger: a small value from which every machine works out the same flight.
///
/// A [`Shooter`](crate::Shooter) makes it, already quantised. [`Shot::to_bytes`] turns it into bytes for the game's own messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    pub(crate) id: ShotId,
    pub(crate) weapon: WeaponId,
    pub(crate) timestamp: i64,
    pub(crate) origin: Point,
    pub(crate) aim: Aim,
    pub(crate) options: ShotOptions,
}

/// What most shots leave at its default, and then pay one bit for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ShotOptions {
    pub style: Option<Style>,
    /// Thousandths of a degree, where it is not the weapon's own.
    pub spread: Option<u32>,
    /// Millimetres a second, where it is not the weapon's own.
    pub speed: Option<u32>,
    /// The shooter's, in centimetres a second.
    pub velocity: [i32; 3],
    /// Its lifetime in time units, where that is not the weapon's own.
    pub fuse: Option<NonZeroU32>,
    pub lock: Option<Lock>,
}

/// What a shot of a weapon with `homing` turns towards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lock {
    /// A target, for as long as it keeps its life and its hitboxes.
    Target(ActorId),
    /// A point that its shooter keeps giving, with `steer`.
    Steered,
}

impl Shot {
    /// Fills places that are never read.
    pub(crate) const UNUSED: Self = Self {
        id: ShotId { shooter: ActorId(0), number: 0 },
        weapon: WeaponId(0),
        timestamp: 0,
        origin: Point([0; 3]),
        aim: Aim([0; 2]),
        options: ShotOptions { style: None, spread: None, speed: None, velocity: [0; 3], fuse: None, lock: None },
    };

    /// Its shooter and number.
    pub fn id(&self) -> ShotId {
        self.id
    }

    /// What fired it.
    pub fn weapon(&self) -> WeaponId {
        self.weapon
    }

    /// When it was fired, on the server's timeline.
    pub fn time(&self) -> f64 {
        quantise::time_of(self.timestamp)
    }

    /// Where its rays start.
    pub fn origin(&self) -> [f64; 3] {
        self.origin.position().into()
    }

    /// The unit vector at the centre of its spread.
    pub fn direction(&self) -> [f64; 3] {
        self.aim.direction().into()
    }

    /// The shooter's style when it was fired.
    pub fn style(&self) -> Option<Style> {
        self.options.style
    }

    /// Its spread in degrees, where heat or the game made that differ from its weapon's.
    pub fn spread(&self) -> Option<f64> {
        self.options.spread.map(quantise::degrees_of)
    }

    /// Its shooter's velocity, of which the weapon's `inherit_velocity` is added to its own.
    pub fn shooter_velocity(&self) -> [f64; 3] {
        quantise::velocity_of(self.options.velocity).into()
    }

    /// Its speed, where a charged weapon fired it at less than full speed.
    pub fn speed(&self) -> Option<f64> {
        self.options.speed.map(quantise::speed_of)
    }

    /// Its lifetime in seconds, where its shooter set a shorter one than its weapon's.
    pub fn fuse(&self) -> Option<f64> {
        self.options.fuse.map(|units| quantise::time_of(units.get().into()))
    }

    /// What it homes on.
    pub fn lock(&self) -> Option<Lock> {
        self.options.lock
    }

    #[inline]
    pub(crate) fn lifetime(&self, weapon: &Weapon) -> f64 {
        self.fuse().map_or(weapon.lifetime, |fuse| fuse.min(weapon.lifetime))
    }
}

/// The pellet that an event or an effect is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// Its shot.
    pub shot: ShotId,
    /// Which of the shot's pellets.
    pub pellet: u16,
    /// What fired it, or what it has been relaunched as.
    pub weapon: WeaponId,
    /// The shooter's style when it was fired.
    pub style: Option<Style>,
    /// The value that the game gave the shot on this machine; 0 if it gave none.
    pub tag: u64,
    /// Who has the credit: the shooter, unless the shot's terms, its parent or a relaunch say otherwise.
    pub owner: ActorId,
}

impl Source {
    pub(crate) fn of(shot: &Shot, pellet: u16, tag: u64) -> Self {
        Self { shot: shot.id, pellet, weapon: shot.weapon, style: shot.options.style, tag, owner: shot.id.shooter }
    }
}
