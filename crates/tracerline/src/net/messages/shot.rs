//! A shot's bits: whole, or as its difference from an earlier shot of the same shooter.

use std::num::NonZeroU32;

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::name::Style;
use crate::base::quantise::{self, Aim, MAX_SPREAD_STEPS, MAX_TIMESTAMP, MAX_VELOCITY_STEPS, Point};
use crate::base::zigzag::{unzigzag, zigzag};
use crate::model::shot::{Lock, Shot, ShotOptions};
use crate::model::weapon::table::MAX_WEAPONS;
use crate::model::weapon::validate::MAX_SPEED;
use crate::net::bits::{BitReader, BitWriter};
use crate::net::protocol::require;

impl BitWriter {
    pub fn timestamp(&mut self, timestamp: i64) {
        self.sized(zigzag(timestamp));
    }

    #[inline]
    pub fn actor(&mut self, actor: ActorId) {
        self.small(actor.0.into(), 6);
    }

    pub fn shot_id(&mut self, id: ShotId) {
        self.actor(id.shooter);
        self.sized(id.number.into());
    }

    /// Everything but its id.
    #[inline]
    pub fn shot(&mut self, shot: &Shot, baseline: Option<&Shot>, packet_timestamp: i64) {
        self.shot_time(shot, packet_timestamp);
        self.shot_launch(shot, baseline);
    }

    #[inline]
    pub(crate) fn shot_time(&mut self, shot: &Shot, packet_timestamp: i64) {
        self.small(zigzag(packet_timestamp - shot.timestamp), 11);
    }

    #[inline]
    pub(crate) fn shot_launch(&mut self, shot: &Shot, baseline: Option<&Shot>) {
        let alike = baseline.is_some_and(|baseline| (baseline.weapon, baseline.options) == (shot.weapon, shot.options));
        if !self.flag(alike) {
            self.small(shot.weapon.0.into(), 2);
            self.shot_options(&shot.options);
        }
        let (origin, aim) = baseline.map(|baseline| (baseline.origin, baseline.aim)).unwrap_or_default();
        self.vector(difference(shot.origin.0, origin.0));
        self.vector(difference(shot.aim.0, aim.0));
    }

    fn shot_options(&mut self, options: &ShotOptions) {
        if self.flag(*options != ShotOptions::default()) {
            self.option(options.style, |writer, style| writer.word(style.0));
            self.option(options.spread, |writer, spread| writer.small(spread.into(), 11));
            self.option(options.speed, |writer, speed| writer.sized(speed.into()));
            self.option(Some(options.velocity).filter(|&velocity| velocity != [0; 3]), Self::vector);
            self.option(options.fuse, |writer, fuse| writer.small(fuse.get().into(), 12));
            self.option(options.lock, |writer, lock| {
                let target = if let Lock::Target(target) = lock { Some(target) } else { None };
                writer.option(target, Self::actor);
            });
        }
    }
}

impl BitReader<'_> {
    pub fn timestamp(&mut self) -> Result<i64, Error> {
        check_timestamp(unzigzag(self.sized()?))
    }

    #[inline]
    pub fn actor(&mut self) -> Result<ActorId, Error> {
        self.small(6).map(ActorId)
    }

    pub fn shot_id(&mut self) -> Result<ShotId, Error> {
        Ok(ShotId { shooter: self.actor()?, number: self.sized()? })
    }

    /// The weapon is an index into the server's table.
    #[inline]
    pub fn shot(&mut self, id: ShotId, baseline: Option<&Shot>, packet_timestamp: i64) -> Result<Shot, Error> {
        let timestamp = self.shot_time(packet_timestamp)?;
        self.shot_launch(id, timestamp, baseline)
    }

    #[inline]
    pub(crate) fn shot_time(&mut self, packet_timestamp: i64) -> Result<i64, Error> {
        check_timestamp(packet_timestamp - unzigzag(self.small(11)?))
    }

    #[inline(always)]
    pub(crate) fn shot_launch(&mut self, id: ShotId, timestamp: i64, baseline: Option<&Shot>) -> Result<Shot, Error> {
        let (weapon, options) = if self.flag() {
            let baseline = baseline.ok_or(Error::Malformed("a shot is like a baseline that it does not have"))?;
            (baseline.weapon, baseline.options)
        } else {
            (WeaponId(self.small(2)?), self.shot_options()?)
        };
        require(usize::from(weapon.0) < MAX_WEAPONS, "a weapon's index is out of range")?;
        let (origin, aim) = baseline.map(|baseline| (baseline.origin, baseline.aim)).unwrap_or_default();
        let origin = Point(self.vector(origin.0, Point::MAX)?);
        Ok(Shot { id, weapon, timestamp, origin, aim: Aim(self.vector(aim.0, Aim::MAX)?), options })
    }

    fn shot_options(&mut self) -> Result<ShotOptions, Error> {
        if !self.flag() {
            return Ok(ShotOptions::default());
        }
        let options = ShotOptions {
            style: self.flag().then(|| Style(self.word())),
            spread: self.option(|reader| reader.small(11))?,
            speed: self.option(Self::sized)?,
            velocity: self.option(|reader| reader.vector([0; 3], MAX_VELOCITY_STEPS))?.unwrap_or_default(),
            fuse: self.option(|reader| reader.small(12))?.and_then(NonZeroU32::new),
            lock: self
                .option(|reader| reader.option(Self::actor))?
                .map(|target| target.map_or(Lock::Steered, Lock::Target)),
        };
        require(options.spread <= Some(MAX_SPREAD_STEPS), "a spread is out of range")?;
        require(options.speed <= Some(quantise::speed_steps(MAX_SPEED)), "a speed is out of range")?;
        Ok(options)
    }
}

#[inline]
pub(crate) fn check_timestamp(timestamp: i64) -> Result<i64, Error> {
    require(timestamp.abs() <= MAX_TIMESTAMP, "a time is out of range").map(|()| timestamp)
}

#[inline]
fn difference<const N: usize>(value: [i32; N], base: [i32; N]) -> [i32; N] {
    std::array::from_fn(|index| value[index] - base[index])
}
