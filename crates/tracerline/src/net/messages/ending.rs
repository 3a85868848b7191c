//! The bits of endings and verdicts.

use glam::DVec3;

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId};
use crate::base::limits;
use crate::base::name::{Material, Zone};
use crate::base::quantise::{Aim, Point};
use crate::model::contact::Outcome;
use crate::model::ending::{CoverEnding, Ending, EndingKind, HOLD_STEPS};
use crate::model::leg::{Leg, Wear};
use crate::model::verdict::{Confirm, Reason, Verdict};
use crate::model::weapon::entry::INSTANT_SPEED;
use crate::model::weapon::validate::MAX_PELLETS;
use crate::net::bits::{BitReader, BitWriter};
use crate::net::protocol::require;

// The kinds of endings other than hits, and of verdicts. Their codes have room for any number of kinds.
const COVER: u64 = 0;
const BLAST: u64 = 1;
const SERVER_TRACED: u64 = 2;
const HELD: u64 = 3;
const RELEASED: u64 = 4;
const RELAUNCHED: u64 = 5;
const ENDED: u64 = 6;
const ATTACHED: u64 = 7;
const CREDITED_HIT: u64 = 8;
const OWNED_BY: u64 = 9;
const STATE: u64 = 10;
const GONE: u64 = 11;

const DIRECT_HIT: u64 = 0;
const SPLASH: u64 = 1;
const REFUSED: u64 = 2;
const AMENDED: u64 = 3;
const CREDITED: u64 = 4;

impl BitWriter {
    /// Everything but its shot's id.
    #[inline]
    pub fn ending(&mut self, ending: &Ending) {
        self.small(ending.pellet.into(), 0);
        match ending.kind {
            EndingKind::Hit { target, stops, at } => {
                self.flag(true);
                self.actor(target);
                self.flag(stops);
                self.option(at, |writer, at| writer.vector(at.0));
            }
            EndingKind::Cover(cover) => {
                self.rare_ending(COVER);
                self.cover(&cover);
            }
            EndingKind::Blast { at } => {
                self.rare_ending(BLAST);
                self.vector(at.0);
            }
            EndingKind::ServerTraced => self.rare_ending(SERVER_TRACED),
            EndingKind::Held => self.rare_ending(HELD),
            EndingKind::Released => self.rare_ending(RELEASED),
            EndingKind::Relaunched(relaunched) => {
                self.rare_ending(RELAUNCHED);
                self.relaunched(&relaunched);
            }
            EndingKind::Ended { bursts } => {
                self.rare_ending(ENDED);
                self.flag(bursts);
            }
            EndingKind::Attached { offset, anchor } => {
                self.rare_ending(ATTACHED);
                self.vector(offset.0);
                self.anchor(&anchor);
            }
            EndingKind::CreditedHit { target, stops, at } => {
                self.rare_ending(CREDITED_HIT);
                self.actor(target);
                self.flag(stops);
                self.vector(at.0);
            }
            EndingKind::OwnedBy(owner) => {
                self.rare_ending(OWNED_BY);
                self.actor(owner);
            }
            EndingKind::State(state) => {
                self.rare_ending(STATE);
                self.state(&state);
            }
            EndingKind::Gone => self.rare_ending(GONE),
        }
        self.progress(ending.progress, matches!(ending.kind, EndingKind::Held | EndingKind::Released));
    }

    #[inline]
    pub fn progress(&mut self, progress: u64, of_a_hold: bool) {
        if of_a_hold {
            debug_assert!(progress.is_multiple_of(HOLD_STEPS));
            self.small(progress / HOLD_STEPS, 6);
        } else {
            self.small(progress, 12);
        }
    }

    pub fn verdict(&mut self, verdict: &Verdict, packet_timestamp: i64) {
        match verdict {
            Verdict::Refused(id, reason) => {
                self.small(REFUSED, 1);
                self.sized(id.number.into());
                self.small(*reason as u64, 2);
            }
            Verdict::Amended(shot) => {
                self.small(AMENDED, 1);
                self.sized(shot.id.number.into());
                self.shot(shot, None, packet_timestamp);
            }
            Verdict::Confirmed(confirm, progress, stops) => {
                self.small(if confirm.splash { SPLASH } else { DIRECT_HIT }, 1);
                self.sized(confirm.shot.number.into());
                self.confirm(confirm);
                if !confirm.splash {
                    self.small(*progress, 12);
                    self.flag(*stops);
                }
            }
            Verdict::Credited(confirm) => {
                self.small(CREDITED, 1);
                self.sized(confirm.shot.number.into());
                self.actor(confirm.shot.shooter);
                self.flag(confirm.splash);
                self.confirm(confirm);
            }
        }
    }

    fn confirm(&mut self, confirm: &Confirm) {
        self.small(confirm.pellet.into(), 0);
        self.actor(confirm.target);
        self.word(confirm.zone.0);
        self.word(confirm.damage.to_bits());
    }

    fn rare_ending(&mut self, kind: u64) {
        self.flag(false);
        self.small(kind, 1);
    }

    fn cover(&mut self, cover: &CoverEnding) {
        self.vector(cover.at.0);
        self.vector(cover.normal.0);
        self.word(cover.material.0);
        self.option(cover.mover, Self::actor);
        self.option(Some(cover.surface).filter(|&surface| surface != 0), Self::long);
        self.bits(cover.outcome as u64, 2);
        self.option(cover.next, Self::leg);
    }

    pub fn leg(&mut self, leg: Leg) {
        let vectors = leg.position.to_array().into_iter().chain(leg.velocity.to_array());
        vectors.chain([leg.age, leg.path, leg.wear.energy]).for_each(|number| self.float(number));
        self.bits(leg.wear.bounces.into(), 8);
        self.bits(leg.wear.penetrations.into(), 8);
        self.flag(leg.wear.emerged);
        self.flag(leg.wear.resting);
    }
}

impl BitReader<'_> {
    #[inline]
    pub fn ending(&mut self, shot: ShotId) -> Result<Ending, Error> {
        let pellet = self.pellet()?;
        let kind = if self.flag() {
            EndingKind::Hit { target: self.actor()?, stops: self.flag(), at: self.option(Self::point)? }
        } else {
            match self.small(1)? {
                COVER => EndingKind::Cover(self.cover()?),
                BLAST => EndingKind::Blast { at: self.point()? },
                SERVER_TRACED => EndingKind::ServerTraced,
                HELD => EndingKind::Held,
                RELEASED => EndingKind::Released,
                RELAUNCHED => EndingKind::Relaunched(self.relaunched()?),
                ENDED => EndingKind::Ended { bursts: self.flag() },
                ATTACHED => EndingKind::Attached { offset: self.offset()?, anchor: self.anchor()? },
                CREDITED_HIT => {
                    EndingKind::CreditedHit { target: self.actor()?, stops: self.flag(), at: self.point()? }
                }
                OWNED_BY => EndingKind::OwnedBy(self.actor()?),
                STATE => EndingKind::State(self.state()?),
                GONE => EndingKind::Gone,
                _ => return Err(Error::Malformed("an ending is of no known kind")),
            }
        };
        let progress = self.progress(matches!(kind, EndingKind::Held | EndingKind::Released))?;
        Ok(Ending { shot, pellet, progress, kind })
    }

    #[inline]
    pub fn progress(&mut self, of_a_hold: bool) -> Result<u64, Error> {
        if of_a_hold { self.small::<u32>(6).map(|steps| u64::from(steps) * HOLD_STEPS) } else { self.small(12) }
    }

    pub fn verdict(&mut self, shooter: ActorId, packet_timestamp: i64) -> Result<Verdict, Error> {
        let kind = self.small(1)?;
        let shot = ShotId { shooter, number: self.sized()? };
        match kind {
            DIRECT_HIT => Ok(Verdict::Confirmed(self.confirm(shot, false)?, self.small(12)?, self.flag())),
            SPLASH => Ok(Verdict::Confirmed(self.confirm(shot, true)?, 0, false)),
            REFUSED => {
                let reason =
                    Reason::ALL.get(self.small::<usize>(2)?).ok_or(Error::Malformed("a reason is not known"))?;
                Ok(Verdict::Refused(shot, *reason))
            }
            AMENDED => self.shot(shot, None, packet_timestamp).map(Verdict::Amended),
            CREDITED => {
                let (shooter, splash) = (self.actor()?, self.flag());
                self.confirm(ShotId { shooter, ..shot }, splash).map(Verdict::Credited)
            }
            _ => Err(Error::Malformed("a verdict is of no known kind")),
        }
    }

    fn confirm(&mut self, shot: ShotId, splash: bool) -> Result<Confirm, Error> {
        let confirm = Confirm {
            shot,
            pellet: self.pellet()?,
            target: self.actor()?,
            zone: Zone(self.word()),
            damage: f32::from_bits(self.word()),
            splash,
        };
        require((0.0..=f32::MAX).contains(&confirm.damage), "a damage is out of range").map(|()| confirm)
    }

    #[inline]
    pub(crate) fn pellet(&mut self) -> Result<u16, Error> {
        let pellet: u16 = self.small(0)?;
        require(u32::from(pellet) < MAX_PELLETS, "a pellet's index is out of range").map(|()| pellet)
    }

    pub fn point(&mut self) -> Result<Point, Error> {
        self.vector([0; 3], Point::MAX).map(Point)
    }

    fn cover(&mut self) -> Result<CoverEnding, Error> {
        const OUTCOMES: [Outcome; 3] = [Outcome::Stopped, Outcome::Pierced, Outcome::Bounced];
        Ok(CoverEnding {
            at: self.point()?,
            normal: Aim(self.vector([0; 2], Aim::MAX)?),
            material: Material(self.word()),
            mover: self.option(Self::actor)?,
            surface: if self.flag() { self.long() } else { 0 },
            outcome: *OUTCOMES.get(self.bits(2) as usize).ok_or(Error::Malformed("an outcome is not known"))?,
            next: self.option(Self::leg)?,
        })
    }

    pub fn leg(&mut self) -> Result<Leg, Error> {
        let (position, velocity) = (DVec3::from(self.floats()), DVec3::from(self.floats()));
        let [age, path, energy] = self.floats();
        let (bounces, penetrations) = (self.bits(8) as u8, self.bits(8) as u8);
        let wear = Wear { energy, bounces, penetrations, emerged: self.flag(), resting: self.flag() };
        let sane = position.length() <= 4.0 * limits::MAX_COORDINATE
            && velocity.length() <= 2.0 * INSTANT_SPEED
            && [age, path].iter().all(|number| (0.0..=1e6).contains(number))
            && (1e-9..=1.0).contains(&energy);
        require(sane, "a turned flight is out of range").map(|()| Leg { age, position, velocity, path, wear })
    }
}
