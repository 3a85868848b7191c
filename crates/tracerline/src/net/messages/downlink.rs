//! A server's packet: a header, then fingerprints and verdicts, and the flags that follow its sections.

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId};
use crate::model::environment::Environment;
use crate::model::verdict::Verdict;
use crate::net::bits::{BitReader, BitWriter};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DownHeader {
    /// Tells this connection from an earlier one with the same id.
    pub epoch: u8,
    pub sequence: u32,
    /// Every flight has been resolved up to this time.
    pub timestamp: i64,
    /// The low bits of: the next request to be judged, the next verdict to be issued, and the server's next item.
    pub next_request: u16,
    pub next_verdict: u16,
    pub head: u32,
    pub welcome: Option<Welcome>,
}

/// What a client needs before it can fire or draw. It is repeated until acknowledged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Welcome {
    pub first_shot: ShotId,
    pub environment: Environment,
}

impl DownHeader {
    #[inline]
    pub fn write(&self, writer: &mut BitWriter) {
        writer.start();
        writer.bits(u64::from(self.epoch) | u64::from(self.sequence) << 8, 40);
        writer.timestamp(self.timestamp);
        writer.word(u32::from(self.next_request) | u32::from(self.next_verdict) << 16);
        writer.word(self.head);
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

    pub fn read(reader: &mut BitReader<'_>) -> Result<Self, Error> {
        Ok(Self {
            epoch: reader.bits(8) as u8,
            sequence: reader.word(),
            timestamp: reader.timestamp()?,
            next_request: reader.bits(16) as u16,
            next_verdict: reader.bits(16) as u16,
            head: reader.word(),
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

fn read_welcome(reader: &mut BitReader<'_>) -> Result<Welcome, Error> {
    let first_shot = reader.shot_id()?;
    let mut environment = Environment { seed: reader.long(), friendly_fire: reader.flag(), ..USUAL };
    if reader.flag() {
        (environment.gravity, environment.wind) = (reader.floats(), reader.floats());
        (environment.air_density, environment.speed_of_sound) = (reader.float(), reader.float());
    }
    let environment = environment.check().map_err(|_| Error::Malformed("the environment is out of range"))?;
    Ok(Welcome { first_shot, environment })
}

/// What a client is told of one of the server's weapons.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fingerprint {
    pub hash: u32,
    /// Time units between two shots of a held trigger. A client that lacks the weapon needs it too, to read on.
    pub fire_interval: u32,
}

/// What is said to one client alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Message {
    /// `back` counts from the newest verdict issued.
    Verdict {
        back: u16,
        verdict: Verdict,
    },
    Fingerprint {
        index: u16,
        fingerprint: Fingerprint,
    },
}

impl BitWriter {
    pub fn verdict_message(&mut self, back: u32, verdict: &Verdict, packet_timestamp: i64) {
        self.flag(true);
        self.small(back.into(), 1);
        self.verdict(verdict, packet_timestamp);
    }

    pub fn fingerprint_message(&mut self, index: usize, fingerprint: Fingerprint) {
        self.bits(0b10, 2);
        self.small(index as u64, 2);
        self.word(fingerprint.hash);
        self.small(fingerprint.fire_interval.into(), 9);
    }

    /// Sections follow.
    #[inline]
    pub fn end_messages(&mut self) {
        self.bits(0, 2);
        self.align();
    }

    /// `covers`: the packets of this send hold every ending that may have been lost. `last`: nothing more is waiting.
    #[inline]
    pub fn end_packet(&mut self, covers: bool, last: bool) {
        self.bits(u64::from(covers) << 1 | u64::from(last) << 2, 3);
    }
}

impl BitReader<'_> {
    /// `None` after the last.
    #[inline]
    pub fn message(&mut self, client: ActorId, packet_timestamp: i64) -> Result<Option<Message>, Error> {
        Ok(if self.flag() {
            Some(Message::Verdict { back: self.small(1)?, verdict: self.verdict(client, packet_timestamp)? })
        } else if self.flag() {
            let (index, hash) = (self.small(2)?, self.word());
            Some(Message::Fingerprint { index, fingerprint: Fingerprint { hash, fire_interval: self.small(9)? } })
        } else {
            self.align().map(|()| None)?
        })
    }
}
