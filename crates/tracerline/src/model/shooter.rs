//! Turns a trigger into numbered shots at a weapon's exact rate.

use glam::DVec3;

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::limits;
use crate::base::name::Style;
use crate::base::quantise::{self, Aim, Point};
use crate::base::time::LONGEST_FRAME;
use crate::model::heat::Barrel;
use crate::model::shot::{Shot, ShotOptions};
use crate::model::weapon::entry::WeaponEntry;
use crate::model::weapon::table::Weapons;

/// A shot may be this many seconds early, which forgives the rounding in a sum of frame times.
const RATE_TOLERANCE: f64 = 1e-6;

/// A shooter's aim at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fire {
    /// What to fire.
    pub weapon: WeaponId,
    /// The shooter's view time; for the server's own shooters, the time of the newest record.
    pub time: f64,
    /// Where the rays start: the eye, not the drawn muzzle.
    pub origin: [f64; 3],
    /// Of any length but zero.
    pub direction: [f64; 3],
    /// Chooses among the weapon's impact cues.
    pub style: Option<Style>,
    /// Multiplies the spread, heat included: under 1 when aiming, over 1 when moving. Default 1.
    pub spread_scale: f64,
    /// For a weapon with a `min_speed`; by default its full speed.
    pub speed: Option<f64>,
    /// The shooter's velocity, for a weapon with `inherit_velocity`.
    pub velocity: [f64; 3],
    /// The game's own value, such as a prediction key. It comes back on this client's effects for the shot.
    pub tag: u64,
    /// Fires even if the weapon is not ready. The server still checks the rate; this is for testing that it does.
    pub ignore_rate: bool,
}

impl Fire {
    /// An aim with every other field at its default.
    pub fn new(weapon: WeaponId, time: f64, origin: [f64; 3], direction: [f64; 3]) -> Self {
        Self {
            weapon,
            time,
            origin,
            direction,
            style: None,
            spread_scale: 1.0,
            speed: None,
            velocity: [0.0; 3],
            tag: 0,
            ignore_rate: false,
        }
    }

    fn check(&self, entry: &WeaponEntry) -> Result<AimSample, Error> {
        limits::within("the spread scale", self.spread_scale, 0.0, 1e6)?;
        if let Some(speed) = self.speed {
            limits::within("the shot's speed", speed, entry.min_speed(), entry.speed)?;
        }
        Ok(AimSample {
            time: limits::time("the shot's time", self.time)?,
            origin: limits::position("the shot's origin", self.origin)?,
            direction: limits::direction("the shot's direction", self.direction)?,
            velocity: limits::vector("the shooter's velocity", self.velocity, limits::MAX_BODY_SPEED)?,
        })
    }
}

/// The part of a [`Fire`] that changes smoothly between frames.
#[derive(Clone, Copy, Debug)]
struct AimSample {
    time: f64,
    origin: DVec3,
    direction: DVec3,
    velocity: DVec3,
}

impl AimSample {
    /// The aim at a time between this one and `next`.
    fn interpolate(&self, next: &Self, time: f64) -> Self {
        let fraction = if time < next.time { (time - self.time) / (next.time - self.time) } else { 1.0 };
        Self {
            time,
            origin: self.origin.lerp(next.origin, fraction),
            direction: self.direction.lerp(next.direction, fraction).normalize_or(next.direction),
            velocity: self.velocity.lerp(next.velocity, fraction),
        }
    }
}

/// A trigger, as the last call of [`Shooter::trigger`] left it.
#[derive(Clone, Copy, Debug)]
enum Trigger {
    Released,
    Held(AimSample),
}

/// One shooter's state on one weapon.
#[derive(Clone, Copy, Debug)]
struct Gun {
    weapon: WeaponId,
    /// The earliest time of its next shot.
    ready_at: f64,
    barrel: Barrel,
    trigger: Trigger,
}

/// One actor's trigger finger: it numbers the shots, and keeps each weapon's rate and heat.
///
/// A client has one inside. Make your own for the server's bots and turrets, or for a game that skips the link.
///
/// ```
/// use tracerline::{ActorId, Fire, Shooter, Speed, Weapon, Weapons};
///
/// let mut weapons = Weapons::new();
/// let rifle = weapons.add(Weapon::new("rifle", Speed::Finite(900.0), 25.0))?;
/// let mut turret = Shooter::new(ActorId(7));
/// let mut times = Vec::new();
/// for frame in [0.0, 0.25] {
///     let aim = Fire::new(rifle, frame, [0.0; 3], [1.0, 0.0, 0.0]);
///     turret.trigger(&weapons, true, &aim, |shot| times.push(shot.time()))?;
/// }
/// assert_eq!(times, [0.0, 0.1, 0.2]);
/// # Ok::<(), tracerline::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shooter {
    next: ShotId,
    /// One for each weapon that it has used.
    guns: Vec<Gun>,
}

impl Shooter {
    /// A shooter whose first shot is number 0.
    pub fn new(id: ActorId) -> Self {
        Self::starting_at(ShotId { shooter: id, number: 0 })
    }

    /// A shooter that takes over an id whose earlier shots may still be in the air.
    pub fn starting_at(first: ShotId) -> Self {
        Self { next: first, guns: Vec::with_capacity(16) }
    }

    /// The id that the next shot will have.
    pub fn next_shot(&self) -> ShotId {
        self.next
    }

    /// The earliest time at which the weapon fires again; minus infinity if it has never fired.
    pub fn ready_at(&self, weapon: WeaponId) -> f64 {
        self.guns.iter().find(|gun| gun.weapon == weapon).map_or(f64::NEG_INFINITY, |gun| gun.ready_at)
    }

    /// Pulls the trigger once. A pull that comes too early fires nothing.
    pub fn fire(&mut self, weapons: &Weapons, fire: &Fire) -> Result<Option<Shot>, Error> {
        let entry = weapons.entry(fire.weapon)?;
        let aim = fire.check(entry)?;
        let ready = fire.ignore_rate || aim.time + RATE_TOLERANCE >= self.ready_at(fire.weapon);
        Ok(ready.then(|| self.shoot(entry, fire, aim)))
    }

    /// Automatic fire. Call it every frame with the state of the trigger.
    ///
    /// While the trigger is down, shots fall at exact multiples of the weapon's interval. Those that fell due since
    /// the last call are aimed from where the shooter was at their own times. Returns how many were fired.
    pub fn trigger(
        &mut self,
        weapons: &Weapons,
        down: bool,
        fire: &Fire,
        fired: impl FnMut(Shot),
    ) -> Result<usize, Error> {
        self.trigger_at_most(usize::MAX, weapons, down, fire, fired)
    }

    /// As [`Self::trigger`], for a caller that has room for only so many shots.
    pub(crate) fn trigger_at_most(
        &mut self,
        most: usize,
        weapons: &Weapons,
        down: bool,
        fire: &Fire,
        mut fired: impl FnMut(Shot),
    ) -> Result<usize, Error> {
        let entry = weapons.entry(fire.weapon)?;
        let now = fire.check(entry)?;
        let gun = self.gun(fire.weapon);
        // A fresh pull owes no shots for the time before it, and neither does one after a stall or a jump back.
        let before = match gun.trigger {
            Trigger::Held(last) if (0.0..=LONGEST_FRAME).contains(&(now.time - last.time)) => last,
            Trigger::Held(_) | Trigger::Released => now,
        };
        gun.trigger = if down { Trigger::Held(now) } else { Trigger::Released };
        let mut count = 0;
        while down && count < most {
            let due = self.ready_at(fire.weapon).max(before.time);
            if due > now.time + RATE_TOLERANCE {
                break;
            }
            fired(self.shoot(entry, fire, before.interpolate(&now, due)));
            count += 1;
        }
        Ok(count)
    }

    /// After a jump in time, held triggers start afresh.
    pub(crate) fn forget_held_triggers(&mut self) {
        for gun in &mut self.guns {
            gun.trigger = Trigger::Released;
        }
    }

    fn shoot(&mut self, entry: &WeaponEntry, fire: &Fire, aim: AimSample) -> Shot {
        let weapon = &entry.weapon;
        let timestamp = quantise::timestamp_of(aim.time);
        let gun = self.gun(fire.weapon);
        // Heat goes by the rounded time, which is all that the server's check has.
        let sent_time = quantise::time_of(timestamp);
        let spread = gun.barrel.spread(weapon, sent_time) * fire.spread_scale;
        gun.barrel.fire(weapon, sent_time);
        // A shot that was forgiven for being early does not bring the next one forward.
        let interval_start = if fire.ignore_rate { aim.time } else { aim.time.max(gun.ready_at) };
        gun.ready_at = interval_start + weapon.interval();
        let options = ShotOptions {
            style: fire.style,
            spread: quantise::spread_steps(spread, weapon.spread),
            speed: fire.speed.filter(|&speed| speed < entry.speed).map(quantise::speed_steps),
            velocity: if weapon.inherit_velocity > 0.0 { quantise::velocity_steps(aim.velocity) } else { [0; 3] },
        };
        let id = self.next;
        self.next.number = id.number.wrapping_add(1);
        let origin = Point::nearest(aim.origin);
        Shot { id, weapon: fire.weapon, timestamp, origin, aim: Aim::nearest(aim.direction), options }
    }

    /// Adds one at a weapon's first use.
    fn gun(&mut self, weapon: WeaponId) -> &mut Gun {
        let index = self.guns.iter().position(|gun| gun.weapon == weapon).unwrap_or(self.guns.len());
        if index == self.guns.len() {
            self.guns.push(Gun {
                weapon,
                ready_at: f64::NEG_INFINITY,
                barrel: Barrel::COLD,
                trigger: Trigger::Released,
            });
        }
        &mut self.guns[index]
    }
}
