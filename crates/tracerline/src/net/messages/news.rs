//! Sections: the runs of shots and endings that end a server's packet.
//!
//! Items are numbered across all clients, so one section's bytes serve every client that is as far along.

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::zigzag::{unzigzag, zigzag};
use crate::model::ending::{Ending, EndingKind};
use crate::model::shot::Shot;
use crate::model::state::Telling;
use crate::net::bits::{BitReader, BitWriter};
use crate::net::messages::shot::check_timestamp;
use crate::net::protocol::require;

/// The most items that a server keeps, and so the furthest that a section starts behind the newest.
pub(crate) const MAX_NEWS: usize = 1 << 16;
/// A message refers to no shot that lies further than this behind the newest item that the client has been sent.
pub(crate) const BASELINE_REACH: u64 = 1024;
/// How many items back a client remembers shots. More than the reach, so that an overtaken packet can still be read.
pub(crate) const SHOT_MEMORY: usize = 2048;
/// A shot this many time units from where a held trigger would put it is coded as that difference.
const NEAR_INTERVAL: i64 = 7;

/// A hit or a hold that was known before its shot was first sent, and goes as a part of that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct EarlyEnding {
    pellet: u16,
    kind: EarlyKind,
    progress: u32,
    /// Not read for a hold.
    target: ActorId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum EarlyKind {
    Stops,
    Pierces,
    Held,
}

impl EarlyEnding {
    pub const UNUSED: Self = Self { pellet: 0, kind: EarlyKind::Held, progress: 0, target: ActorId(0) };

    pub fn of(ending: &Ending) -> Option<Self> {
        let (kind, target) = match ending.kind {
            EndingKind::Hit { target, stops: true, at: None } => (EarlyKind::Stops, target),
            EndingKind::Hit { target, stops: false, at: None } => (EarlyKind::Pierces, target),
            EndingKind::Held => (EarlyKind::Held, ActorId(0)),
            _ => return None,
        };
        Some(Self { pellet: ending.pellet, kind, progress: ending.progress.try_into().ok()?, target })
    }

    #[inline]
    pub fn ending(self, shot: ShotId) -> Ending {
        let kind = match self.kind {
            EarlyKind::Held => EndingKind::Held,
            hit => EndingKind::Hit { target: self.target, stops: hit == EarlyKind::Stops, at: None },
        };
        Ending { shot, pellet: self.pellet, progress: self.progress.into(), kind }
    }
}

/// An earlier shot of the same shooter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Baseline<'a> {
    /// How many items before this one it lies: 1 or more.
    pub back: u64,
    pub shot: &'a Shot,
    /// Its weapon's time units between two shots.
    pub fire_interval: u32,
}

/// What comes next in a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SectionItem {
    Shot,
    Ending,
    /// So many items that the section leaves out.
    Skip(u32),
    End,
}

/// When a held trigger fires the shot that comes so many after the baseline.
#[inline]
fn held_trigger_time(baseline: &Shot, shots: u32, fire_interval: u32) -> i64 {
    baseline.timestamp + i64::from(shots.min(1 << 16)) * i64::from(fire_interval)
}

impl BitWriter {
    /// `behind` counts from the number that the server's next item will get.
    pub fn begin_section(&mut self, behind: u64) {
        self.flag(true);
        self.small(behind - 1, 5);
    }

    #[inline]
    pub fn skip(&mut self, items: u64) {
        if items > 0 {
            self.bits(0b100, 3);
            self.small(items - 1, 2);
        }
    }

    pub fn end_section(&mut self) {
        self.bits(0, 3);
        self.align();
    }

    /// A shot with a baseline always has its flash, which saves the flag.
    #[inline]
    pub fn shot_message(
        &mut self,
        shot: &Shot,
        telling: Telling,
        baseline: Option<Baseline<'_>>,
        endings: &[EarlyEnding],
        timestamp: i64,
    ) {
        if let Some(Baseline { back, shot: baseline, fire_interval }) = baseline {
            let shots = shot.id.number.wrapping_sub(baseline.id.number);
            self.bits(0b11, 2);
            self.small(back - 1, 7);
            self.small(shots.wrapping_sub(1).into(), 2);
            let off_interval = shot.timestamp - held_trigger_time(baseline, shots, fire_interval);
            if self.flag(off_interval.abs() <= NEAR_INTERVAL) {
                self.small(zigzag(off_interval), 0);
            } else {
                self.shot_time(shot, timestamp);
            }
            self.shot_launch(shot, Some(baseline));
        } else {
            self.bits(0b01, 2);
            self.shot_id(shot.id);
            if self.flag(telling != Telling::Fired) {
                self.flag(telling == Telling::Again);
            }
            self.shot(shot, None, timestamp);
        }
        for ending in endings {
            self.flag(true);
            self.small(ending.pellet.into(), 0);
            if !self.flag(ending.kind == EarlyKind::Stops) {
                self.flag(ending.kind == EarlyKind::Pierces);
            }
            if ending.kind != EarlyKind::Held {
                self.actor(ending.target);
            }
            self.progress(ending.progress.into(), ending.kind == EarlyKind::Held);
        }
        self.flag(false);
    }

    /// `shot_back` is how many items back the client has its shot.
    #[inline]
    pub fn later_ending(&mut self, ending: &Ending, shot_back: Option<u64>) {
        self.bits(0b10, 2);
        self.option(shot_back, |writer, back| writer.small(back - 1, 7));
        if shot_back.is_none() {
            self.shot_id(ending.shot);
        }
        self.ending(ending);
    }
}

impl BitReader<'_> {
    /// How far behind the server's next item the next section starts, if there is one.
    pub fn begin_section(&mut self) -> Result<Option<u32>, Error> {
        self.option(|reader| reader.small::<u16>(5).map(|behind| u32::from(behind) + 1))
    }

    #[inline]
    pub fn next_in_section(&mut self) -> Result<SectionItem, Error> {
        Ok(if self.flag() {
            SectionItem::Shot
        } else if self.flag() {
            SectionItem::Ending
        } else if self.flag() {
            SectionItem::Skip(u32::from(self.small::<u16>(2)?) + 1)
        } else {
            self.align().map(|()| SectionItem::End)?
        })
    }

    /// How many items back lies the shot that this shot or ending refers to, if it does.
    #[inline]
    pub fn back(&mut self) -> Result<Option<u32>, Error> {
        self.option(|reader| reader.small::<u32>(7).map(|back| back.saturating_add(1)))
    }

    /// Follows [`Self::back`]. Gives the shot, and why it is told.
    #[inline]
    pub fn shot_message(
        &mut self,
        baseline: Option<&Shot>,
        fire_interval: impl FnOnce(WeaponId) -> u32,
        packet_timestamp: i64,
    ) -> Result<(Shot, Telling), Error> {
        let Some(baseline) = baseline else {
            let id = self.shot_id()?;
            let telling = if !self.flag() {
                Telling::Fired
            } else if self.flag() {
                Telling::Again
            } else {
                Telling::InAir
            };
            return Ok((self.shot(id, None, packet_timestamp)?, telling));
        };
        let shots = self.small::<u32>(2)?.wrapping_add(1);
        let timestamp = if self.flag() {
            let off_interval = unzigzag(self.small(0)?);
            require(off_interval.abs() <= NEAR_INTERVAL, "a shot is too far from its fire interval")?;
            check_timestamp(held_trigger_time(baseline, shots, fire_interval(baseline.weapon)) + off_interval)?
        } else {
            self.shot_time(packet_timestamp)?
        };
        let id = ShotId { number: baseline.id.number.wrapping_add(shots), ..baseline.id };
        Ok((self.shot_launch(id, timestamp, Some(baseline))?, Telling::Fired))
    }

    /// Follows [`Self::shot_message`], until it gives `None`.
    #[inline]
    pub fn early_ending(&mut self) -> Result<Option<EarlyEnding>, Error> {
        self.option(|reader| {
            let pellet = reader.pellet()?;
            let kind = if reader.flag() {
                EarlyKind::Stops
            } else if reader.flag() {
                EarlyKind::Pierces
            } else {
                EarlyKind::Held
            };
            let target = if kind == EarlyKind::Held { ActorId(0) } else { reader.actor()? };
            let progress = reader.progress(kind == EarlyKind::Held)?;
            let progress = progress.try_into().map_err(|_| Error::Malformed("an age is out of range"))?;
            Ok(EarlyEnding { pellet, kind, progress, target })
        })
    }
}
