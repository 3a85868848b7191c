//! A server's packet: a header, then cues, endings and verdicts.

use super::{Reader, Writer};
use crate::shot::Verdict;
use crate::{ActorId, Ending, Environment, Error, Shot, ShotId};

/// How many cues back a message may refer.
pub(crate) const CUE_REACH: u32 = 1024;
/// How many cues a client remembers. More than the reach, so that a packet that was overtaken can still be read.
pub(crate) const CUE_MEMORY: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DownHeader {
    /// Tells this connection from an earlier one with the same id.
    pub epoch: u8,
    pub sequence: u32,
    /// Every flight has been resolved up to this time.
    pub tick: i64,
    /// The low bits of: the next request to be judged, the next verdict to be issued, and this packet's first cue.
    pub next_request: u16,
    pub next_verdict: u16,
    pub first_cue: u16,
    pub welcome: Option<Welcome>,
}

/// What a client needs before it can fire or draw. It is repeated until acknowledged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Welcome {
    pub first_shot: ShotId,
    pub environment: Environment,
}

impl DownHeader {
    pub fn write(&self, writer: &mut Writer) {
        writer.start();
        writer.bits(u64::from(self.epoch) | u64::from(self.sequence) << 8, 40);
        writer.tick(self.tick);
        for counter in [self.next_request, self.next_verdict, self.first_cue] {
            writer.bits(counter.into(), 16);
        }
        writer.option(self.welcome, |writer, Welcome { first_shot, environment }| {
            writer.shot_id(first_shot);
            writer.long(environment.seed);
            writer.flag(environment.friendly_fire);
            let usual = Environment { seed: environment.seed, friendly_fire: environment.friendly_fire, ..USUAL };
            if writer.flag(environment != usual) {
                let air = [environment.air_density, environment.speed_of_sound];
                environment
                    .gravity
                    .iter()
                    .chain(&environment.wind)
                    .chain(&air)
                    .for_each(|&number| writer.float(number));
            }
        });
    }

    pub fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self {
            epoch: reader.bits(8)? as u8,
            sequence: reader.word()?,
            tick: reader.tick()?,
            next_request: reader.bits(16)? as u16,
            next_verdict: reader.bits(16)? as u16,
            first_cue: reader.bits(16)? as u16,
            welcome: reader.option(read_welcome)?,
        })
    }
}

/// Part of the format, so it does not follow `Environment::default`.
const USUAL: Environment = Environment {
    gravity: [0.0, -9.81, 0.0],
    wind: [0.0; 3],
    air_density: 1.225,
    speed_of_sound: 340.294,
    seed: 0,
    friendly_fire: false,
};

fn read_welcome(reader: &mut Reader<'_>) -> Result<Welcome, Error> {
    let first_shot = reader.shot_id()?;
    let mut environment = Environment { seed: reader.long()?, friendly_fire: reader.flag()?, ..USUAL };
    if reader.flag()? {
        (environment.gravity, environment.wind) = (reader.floats()?, reader.floats()?);
        (environment.air_density, environment.speed_of_sound) = (reader.float()?, reader.float()?);
    }
    let environment = environment.check().map_err(|_| Error::Malformed("the environment is out of range"))?;
    Ok(Welcome { first_shot, environment })
}

/// A message's kind is a run of zeros ended by a one, so the common kinds are short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum MessageKind {
    Cue,
    Ending,
    Verdict,
    /// Followed by two flags: `covers` and `last`.
    End,
    Fingerprint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Message {
    /// `in_air` asks for no flash and no easing.
    Cue {
        shot: Shot,
        in_air: bool,
    },
    Ending(Ending),
    /// `back` counts from the newest verdict issued.
    Verdict {
        back: u16,
        verdict: Verdict,
    },
    Fingerprint {
        index: u16,
        fingerprint: u32,
    },
    /// `covers`: the packets of this send hold every ending that may have been lost. `last`: nothing more is waiting.
    End {
        covers: bool,
        last: bool,
    },
}

impl Writer {
    #[inline]
    fn kind(&mut self, kind: MessageKind) {
        self.bits(1 << kind as u32, kind as u32 + 1);
    }

    /// A cue with no baseline. One with a baseline always has its flash, which saves the flag.
    pub fn whole_cue(&mut self, shot: &Shot, in_air: bool, packet_tick: i64) {
        self.kind(MessageKind::Cue);
        self.flag(false);
        self.shot_id(shot.id);
        self.flag(in_air);
        self.shot(shot, None, packet_tick);
    }

    /// `back` counts this connection's cues: 0 for the one just before. [`Self::cue_body`] follows.
    #[inline]
    pub fn cue_head(&mut self, back: u32) {
        self.kind(MessageKind::Cue);
        self.flag(true);
        self.small(back.into(), 7);
    }

    pub fn cue_body(&mut self, shot: &Shot, baseline: &Shot, packet_tick: i64) {
        self.small(shot.id.number.wrapping_sub(baseline.id.number).into(), 2);
        self.shot(shot, Some(baseline), packet_tick);
    }

    /// `cue` is how far back the client has the shot. [`Self::ending`] follows.
    #[inline]
    pub fn ending_head(&mut self, shot: ShotId, cue: Option<u32>) {
        self.kind(MessageKind::Ending);
        if !self.flag(cue == Some(0)) {
            self.option(cue, |writer, back| writer.small(back.into(), 7));
            if cue.is_none() {
                self.shot_id(shot);
            }
        }
    }

    pub fn verdict_message(&mut self, back: u32, verdict: &Verdict, packet_tick: i64) {
        self.kind(MessageKind::Verdict);
        self.small(back.into(), 1);
        self.verdict(verdict, packet_tick);
    }

    pub fn fingerprint_message(&mut self, index: usize, fingerprint: u32) {
        self.kind(MessageKind::Fingerprint);
        self.small(index as u64, 2);
        self.word(fingerprint);
    }

    pub fn end_message(&mut self, covers: bool, last: bool) {
        self.kind(MessageKind::End);
        self.flag(covers);
        self.flag(last);
    }
}

impl Reader<'_> {
    /// `cue` finds the cue that lies so far back.
    #[inline]
    pub fn message(
        &mut self,
        client: ActorId,
        packet_tick: i64,
        cue: impl Fn(u32) -> Option<Shot>,
    ) -> Result<Message, Error> {
        let earlier = |back: u32| {
            let found = if back < CUE_REACH { cue(back) } else { None };
            found.ok_or(Error::Malformed("a message refers to a cue that this client does not have"))
        };
        if self.flag()? {
            let baseline = self.option(|reader| earlier(reader.small(7)?))?;
            let (id, in_air) = match baseline {
                Some(Shot { id, .. }) => (ShotId { number: id.number.wrapping_add(self.small(2)?), ..id }, false),
                None => (self.shot_id()?, self.flag()?),
            };
            Ok(Message::Cue { shot: self.shot(id, baseline.as_ref(), packet_tick)?, in_air })
        } else if self.flag()? {
            let back = if self.flag()? { Some(0) } else { self.option(|reader| reader.small(7))? };
            let shot = match back {
                Some(back) => earlier(back)?.id,
                None => self.shot_id()?,
            };
            self.ending(shot).map(Message::Ending)
        } else if self.flag()? {
            Ok(Message::Verdict { back: self.small(1)?, verdict: self.verdict(client, packet_tick)? })
        } else if self.flag()? {
            Ok(Message::End { covers: self.flag()?, last: self.flag()? })
        } else if self.flag()? {
            Ok(Message::Fingerprint { index: self.small(2)?, fingerprint: self.word()? })
        } else {
            Err(Error::Malformed("a message is of no known kind"))
        }
    }
}
