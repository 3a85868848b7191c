//! Sections: the runs of cues and endings that end a server's packet.
//!
//! Items are numbered across all clients, so one section's bytes serve every client that is as far along.

use super::bits::{unzigzag, zigzag};
use super::{Reader, Writer, require};
use crate::shot::EndingKind;
use crate::{ActorId, Ending, Error, Shot, ShotId, WeaponId};

/// The most items that a server keeps, and so the furthest that a section starts behind the newest.
pub(crate) const MAX_NEWS: usize = 1 << 16;
/// A message refers to no cue that lies further than this behind the newest item that the client has been sent.
pub(crate) const CUE_REACH: u64 = 1024;
/// How many items back a client remembers cues. More than the reach, so that an overtaken packet can still be read.
pub(crate) const CUE_MEMORY: usize = 2048;
/// A shot this many ticks from where a held trigger would put it is coded as that difference.
const NEAR_BEAT: i64 = 7;

/// A hit that was known before its cue was first sent, and goes as a part of that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct EarlyHit {
    pellet: u16,
    stops: bool,
    progress: u32,
    target: ActorId,
}

impl EarlyHit {
    pub const UNUSED: Self = Self { pellet: 0, stops: false, progress: 0, target: ActorId(0) };

    pub fn of(ending: &Ending) -> Option<Self> {
        let EndingKind::Hit { target, stops, at: None } = ending.kind else { return None };
        Some(Self { pellet: ending.pellet, stops, progress: ending.progress.try_into().ok()?, target })
    }

    #[inline]
    pub fn ending(self, shot: ShotId) -> Ending {
        let kind = EndingKind::Hit { target: self.target, stops: self.stops, at: None };
        Ending { shot, pellet: self.pellet, progress: self.progress.into(), kind }
    }
}

/// An earlier cue of the same shooter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Baseline<'a> {
    /// How many items before this one it lies: 1 or more.
    pub back: u64,
    pub shot: &'a Shot,
    /// Its weapon's ticks between two shots.
    pub beat: u32,
}

/// What comes next in a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    Cue,
    Ending,
    /// So many items that the section leaves out.
    Skip(u32),
    End,
}

/// When a held trigger fires the shot that comes so many after the baseline.
#[inline]
fn on_the_beat(baseline: &Shot, shots: u32, beat: u32) -> i64 {
    baseline.tick + i64::from(shots.min(1 << 16)) * i64::from(beat)
}

impl Writer {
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

    /// A cue with a baseline always has its flash, which saves the flag.
    #[inline]
    pub fn cue(&mut self, shot: &Shot, in_air: bool, baseline: Option<Baseline<'_>>, hits: &[EarlyHit], tick: i64) {
        if let Some(Baseline { back, shot: baseline, beat }) = baseline {
            let shots = shot.id.number.wrapping_sub(baseline.id.number);
            self.bits(0b11, 2);
            self.small(back - 1, 7);
            self.small(shots.wrapping_sub(1).into(), 2);
            let off_beat = shot.tick - on_the_beat(baseline, shots, beat);
            if self.flag(off_beat.abs() <= NEAR_BEAT) {
                self.small(zigzag(off_beat), 0);
            } else {
                self.shot_time(shot, tick);
            }
            self.shot_launch(shot, Some(baseline));
        } else {
            self.bits(0b01, 2);
            self.shot_id(shot.id);
            self.flag(in_air);
            self.shot(shot, None, tick);
        }
        for hit in hits {
            self.flag(true);
            self.small(hit.pellet.into(), 0);
            self.small(hit.progress.into(), 12);
            self.actor(hit.target);
            self.flag(hit.stops);
        }
        self.flag(false);
    }

    /// `cue` is how many items back the client has its shot.
    #[inline]
    pub fn later_ending(&mut self, ending: &Ending, cue: Option<u64>) {
        self.bits(0b10, 2);
        self.option(cue, |writer, back| writer.small(back - 1, 7));
        if cue.is_none() {
            self.shot_id(ending.shot);
        }
        self.ending(ending);
    }
}

impl Reader<'_> {
    /// How far behind the server's next item the next section starts, if there is one.
    pub fn begin_section(&mut self) -> Result<Option<u32>, Error> {
        self.option(|reader| reader.small::<u16>(5).map(|behind| u32::from(behind) + 1))
    }

    #[inline]
    pub fn next_in_section(&mut self) -> Result<Next, Error> {
        Ok(if self.flag() {
            Next::Cue
        } else if self.flag() {
            Next::Ending
        } else if self.flag() {
            Next::Skip(u32::from(self.small::<u16>(2)?) + 1)
        } else {
            self.align().map(|()| Next::End)?
        })
    }

    /// How many items back lies the cue that this cue or ending refers to, if it does.
    #[inline]
    pub fn back(&mut self) -> Result<Option<u32>, Error> {
        self.option(|reader| reader.small::<u32>(7).map(|back| back.saturating_add(1)))
    }

    /// Follows [`Self::back`]. Gives the shot, and whether it is already in the air.
    #[inline]
    pub fn cue(
        &mut self,
        baseline: Option<&Shot>,
        beat: impl FnOnce(WeaponId) -> u32,
        packet_tick: i64,
    ) -> Result<(Shot, bool), Error> {
        let Some(baseline) = baseline else {
            let (id, in_air) = (self.shot_id()?, self.flag());
            return Ok((self.shot(id, None, packet_tick)?, in_air));
        };
        let shots = self.small::<u32>(2)?.wrapping_add(1);
        let tick = if self.flag() {
            let off_beat = unzigzag(self.small(0)?);
            require(off_beat.abs() <= NEAR_BEAT, "a shot is too far from its beat")?;
            super::shot::check_tick(on_the_beat(baseline, shots, beat(baseline.weapon)) + off_beat)?
        } else {
            self.shot_time(packet_tick)?
        };
        let id = ShotId { number: baseline.id.number.wrapping_add(shots), ..baseline.id };
        Ok((self.shot_launch(id, tick, Some(baseline))?, false))
    }

    /// Follows [`Self::cue`], until it gives `None`.
    #[inline]
    pub fn early_hit(&mut self) -> Result<Option<EarlyHit>, Error> {
        self.option(|reader| {
            let (pellet, progress, target) = (reader.pellet()?, reader.small(12)?, reader.actor()?);
            Ok(EarlyHit { pellet, progress, target, stops: reader.flag() })
        })
    }
}
