//! A server's packet: a header, then fingerprints and verdicts, and the flags that follow its sections.

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId};
use crate::base::zigzag::{unzigzag, zigzag};
use crate::model::claim::{ClaimReceipt, MAX_HORIZON};
use crate::model::environment::Environment;
use crate::model::state::RepairNotice;
use crate::model::verdict::Verdict;
use crate::net::bits::{BitReader, BitWriter};
use crate::net::messages::shot::check_timestamp;
use crate::net::protocol::require;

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
    /// Given once the server has had claims from this client. Every verdict on them has been issued.
    pub receipt: Option<ClaimReceipt>,
    pub welcome: Option<Welcome>,
}

/// What a client needs before it can fire or draw. It is repeated until acknowledged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Welcome {
    /// How often the epochs have wrapped round.
    pub lap: u32,
    pub first_shot: ShotId,
    pub environment: Environment,
    /// Given if the server takes claims.
    pub claim_horizon: Option<f64>,
}

impl DownHeader {
    #[inline]
    pub fn write(&self, writer: &mut BitWriter) {
        writer.start();
        writer.bits(u64::from(self.epoch) | u64::from(self.sequence) << 8, 40);
        writer.timestamp(self.timestamp);
        writer.word(u32::from(self.next_request) | u32::from(self.next_verdict) << 16);
        writer.word(self.head);
        writer.option(self.receipt, |writer, receipt| {
            writer.bits(receipt.next_claim.into(), 16);
            writer.small(zigzag(self.timestamp - receipt.vouched), 11);
        });
        writer.option(self.welcome.as_ref(), write_welcome);
    }

    pub fn read(reader: &mut BitReader<'_>) -> Result<Self, Error> {
        let (epoch, sequence) = (reader.bits(8) as u8, reader.word());
        let timestamp = reader.timestamp()?;
        Ok(Self {
            epoch,
            sequence,
            timestamp,
            next_request: reader.bits(16) as u16,
            next_verdict: reader.bits(16) as u16,
            head: reader.word(),
            receipt: reader.option(|reader| {
                let next_claim = reader.bits(16) as u16;
                Ok(ClaimReceipt { next_claim, vouched: check_timestamp(timestamp - unzigzag(reader.small(11)?))? })
            })?,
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

fn write_welcome(writer: &mut BitWriter, welcome: &Welcome) {
    let Environment { gravity, wind, air_density, speed_of_sound, seed, friendly_fire } = welcome.environment;
    writer.small(welcome.lap.into(), 0);
    writer.shot_id(welcome.first_shot);
    writer.long(seed);
    writer.flag(friendly_fire);
    if writer.flag(welcome.environment != Environment { seed, friendly_fire, ..USUAL }) {
        for number in gravity.into_iter().chain(wind).chain([air_density, speed_of_sound]) {
            writer.float(number);
        }
    }
    writer.option(welcome.claim_horizon, BitWriter::float);
}

fn read_welcome(reader: &mut BitReader<'_>) -> Result<Welcome, Error> {
    let (lap, first_shot) = (reader.small(0)?, reader.shot_id()?);
    let mut environment = Environment { seed: reader.long(), friendly_fire: reader.flag(), ..USUAL };
    if reader.flag() {
        environment.gravity = reader.floats();
        environment.wind = reader.floats();
        environment.air_density = reader.float();
        environment.speed_of_sound = reader.float();
    }
    let environment = environment.check().map_err(|_| Error::Malformed("the environment is out of range"))?;
    let claim_horizon = reader.flag().then(|| reader.float());
    require(claim_horizon.is_none_or(|age| (0.0..=MAX_HORIZON).contains(&age)), "the claims' horizon is out of range")?;
    Ok(Welcome { lap, first_shot, environment, claim_horizon })
}

/// What a client is told of one of the server's weapons.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fingerprint {
    pub hash: u32,
    /// Time units between two shots of a held trigger. A client that lacks the weapon needs it too, to read on.
    pub fire_interval: u32,
}

// The kinds of messages that are no verdicts. The code has room for any number of kinds.
const FINGERPRINT: u64 = 0;
const REPAIR: u64 = 1;

/// What is said to one client alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DownMessage {
    /// `back` counts from the newest verdict issued.
    Verdict {
        back: u16,
        verdict: Verdict,
    },
    Fingerprint {
        index: u16,
        fingerprint: Fingerprint,
    },
    Repair(RepairNotice),
}

impl BitWriter {
    pub fn verdict_message(&mut self, back: u32, verdict: &Verdict, packet_timestamp: i64) {
        self.flag(true);
        self.small(back.into(), 1);
        self.verdict(verdict, packet_timestamp);
    }

    pub fn fingerprint_message(&mut self, index: usize, fingerprint: Fingerprint) {
        self.bits(0b10, 2);
        self.small(FINGERPRINT, 0);
        self.small(index as u64, 2);
        self.word(fingerprint.hash);
        self.small(fingerprint.fire_interval.into(), 9);
    }

    pub fn repair_message(&mut self, notice: RepairNotice) {
        self.bits(0b10, 2);
        self.small(REPAIR, 0);
        self.bits(notice.round.into(), 8);
        self.sized(notice.first_later.into());
        self.flag(notice.is_done);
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
    pub fn message(&mut self, client: ActorId, packet_timestamp: i64) -> Result<Option<DownMessage>, Error> {
        Ok(if self.flag() {
            Some(DownMessage::Verdict { back: self.small(1)?, verdict: self.verdict(client, packet_timestamp)? })
        } else if self.flag() {
            Some(match self.small(0)? {
                FINGERPRINT => {
                    let (index, hash) = (self.small(2)?, self.word());
                    DownMessage::Fingerprint { index, fingerprint: Fingerprint { hash, fire_interval: self.small(9)? } }
                }
                REPAIR => DownMessage::Repair(RepairNotice {
                    round: self.bits(8) as u8,
                    first_later: self.sized()?,
                    is_done: self.flag(),
                }),
                _ => return Err(Error::Malformed("a message is of no known kind")),
            })
        } else {
            self.align().map(|()| None)?
        })
    }
}
