//! The client's end of the link: requests out, and each cue, ending and verdict in once.

mod contents;
mod seen;
mod session;

use std::collections::VecDeque;
use std::iter::Peekable;

use crate::shot::quantise;
use crate::wire::{self, DEFAULT_PACKET_BYTES, DownHeader, MAX_OPEN_REQUESTS, UpHeader, Writer};
use crate::{Confirm, Ending, Environment, Error, Reason, Shot, ShotId, Weapon, WeaponId, Weapons, limits};
use contents::{Contents, UNKNOWN_CUE};
use session::Session;

/// The most packets in one send. Requests beyond them wait.
const MAX_PACKETS: usize = 8;

/// The bounds of a [`ClientLink`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClientLinkSettings {
    /// 256 to 8,192. Default 900.
    pub max_packet_bytes: usize,
    /// Deliveries that wait to be taken. At least 4,096. Default 16,384.
    pub max_deliveries: usize,
}

impl Default for ClientLinkSettings {
    fn default() -> Self {
        Self { max_packet_bytes: DEFAULT_PACKET_BYTES, max_deliveries: 16_384 }
    }
}

/// Something that the server has said. Each comes once, but cues, endings and verdicts come in any order.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Delivery {
    /// A connection has begun. Forget any earlier one.
    #[non_exhaustive]
    Welcome {
        /// This player's id, and the number of its first shot.
        first_shot: ShotId,
        /// The server's.
        environment: Environment,
    },
    /// Another player's shot.
    #[non_exhaustive]
    Shot {
        /// The shot.
        shot: Shot,
        /// It was fired before this viewer came or was near, and gets no flash.
        in_air: bool,
    },
    /// Another player's shot, with a weapon that this machine lacks.
    #[non_exhaustive]
    MissingWeapon {
        /// The shot.
        shot: ShotId,
        /// The fingerprint of the server's definition.
        fingerprint: u32,
    },
    /// How a pellet's flight ended or turned.
    Ending(Ending),
    /// This player's shot counts.
    Accepted(ShotId),
    /// This player's shot counts, in this form: clamped, restyled or held to a limit. `Accepted` follows.
    Amended(Shot),
    /// This player's shot does not count.
    Refused(ShotId, Reason),
    /// This player's pellet did damage.
    Confirmed(Confirm),
    /// Every ending of the delivered shots up to this server time has been delivered.
    EndingsUntil(f64),
    /// Every confirmation for the accepted shots up to this server time has been delivered.
    VerdictsUntil(f64),
}

/// The client's end of the link: it turns shots into packets, and packets into deliveries.
///
/// A [`Client`](crate::Client) has one inside. Use it alone if the game draws bullets its own way.
#[derive(Debug)]
pub struct ClientLink {
    weapons: Weapons,
    session: Option<Session>,
    inbox: VecDeque<Delivery>,
    max_deliveries: usize,
    contents: Contents,
    writer: Writer,
    bad_packets: u64,
}

impl ClientLink {
    /// A link that waits for the server's first packet.
    pub fn new(weapons: Weapons, settings: ClientLinkSettings) -> Result<Self, Error> {
        let capacity = limits::count("max_deliveries", settings.max_deliveries, 4096, limits::MAX_CAPACITY)?;
        Ok(Self {
            weapons,
            session: None,
            inbox: VecDeque::with_capacity(capacity),
            max_deliveries: capacity,
            contents: Contents::new(),
            writer: Writer::new(wire::check_packet_size(settings.max_packet_bytes)?),
            bad_packets: 0,
        })
    }

    /// Appends a weapon in mid-match.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId, Error> {
        let id = self.weapons.add(weapon)?;
        self.session.iter_mut().for_each(|session| session.match_weapons(&self.weapons));
        Ok(id)
    }

    /// Checks that this machine has every weapon that the server has told of so far.
    pub fn check_weapons(&self) -> Result<(), Error> {
        let missing =
            self.session.as_ref().ok_or(Error::NotConnected)?.weapons.iter().find(|(_, local)| local.is_none());
        missing.map_or(Ok(()), |&(fingerprint, _)| Err(Error::MissingWeapon(fingerprint.hash)))
    }

    /// The time of the newest record that the server has resolved, for a [`ViewClock`](crate::ViewClock).
    pub fn server_time(&self) -> Option<f64> {
        self.session.as_ref().map(|session| quantise::time_of(session.newest.tick))
    }

    /// How many requests the server has neither accepted nor refused yet.
    pub fn unanswered(&self) -> usize {
        self.session.as_ref().map_or(0, |session| session.requests.iter().filter(|(_, refused)| !refused).count())
    }

    /// Packets that were dropped as malformed or of another version.
    pub fn bad_packets(&self) -> u64 {
        self.bad_packets
    }

    /// Takes one packet from the server. A bad one is dropped whole and counted; a repeated or outdated one is ignored.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), Error> {
        self.receive_with(packet, None::<fn(Delivery)>)
    }

    /// Gives the packet's deliveries straight to `taker`, if there is one and none are waiting.
    #[inline]
    pub(super) fn receive_with(&mut self, packet: &[u8], taker: Option<impl FnMut(Delivery)>) -> Result<(), Error> {
        let Some(header) = self.decode(packet).inspect_err(|_| self.bad_packets += 1)? else { return Ok(()) };
        // The packet may answer every open request.
        let room = self.contents.deliveries() + MAX_OPEN_REQUESTS + 3;
        if self.inbox.len() + room > self.max_deliveries {
            return Err(Error::Full { limit: "max_deliveries", capacity: self.max_deliveries });
        }
        let mut taker = taker.filter(|_| self.inbox.is_empty());
        let deliver = &mut |delivery: Delivery| match &mut taker {
            Some(taker) => taker(delivery),
            None => self.inbox.push_back(delivery),
        };
        if let Some(welcome) =
            header.welcome.filter(|_| self.session.as_ref().is_none_or(|session| !session.owns(&header)))
        {
            deliver(Delivery::Welcome { first_shot: welcome.first_shot, environment: welcome.environment });
            self.session = Some(Session::new(&header, welcome.first_shot));
        }
        if let Some(session) = &mut self.session {
            session.take(&header, &self.contents, &self.weapons, deliver);
        }
        Ok(())
    }

    /// The next thing that the server has said.
    pub fn next_delivery(&mut self) -> Option<Delivery> {
        self.inbox.pop_front()
    }

    /// Asks the server to fire a shot. It is repeated in every send until the server has judged it.
    ///
    /// The shots must be consecutive, from the one that the welcome names.
    pub fn request(&mut self, shot: &Shot) -> Result<(), Error> {
        self.room_for(shot.weapon)?;
        let session = self.session.as_mut().ok_or(Error::NotConnected)?;
        let expected = session.next_shot();
        if shot.id.shooter != expected.shooter {
            return Err(Error::UnknownClient(shot.id.shooter));
        }
        limits::within("the shot's number", shot.id.number.into(), expected.number.into(), expected.number.into())?;
        let weapon = session.server_weapon(shot.weapon).ok_or(Error::UnknownWeapon(shot.weapon))?;
        session.requests.push_back((Shot { weapon, ..*shot }, false));
        Ok(())
    }

    /// Gives at least one packet, once the server has been heard from. Call it at the game's send rate.
    pub fn send(&mut self, view_time: f64, mut send: impl FnMut(&[u8])) -> Result<(), Error> {
        let tick = quantise::tick_of(limits::time("the view time", view_time)?);
        let Some(session) = &self.session else { return Ok(()) };
        let mut unjudged = session.requests.range(session.judged..).map(|(shot, _)| shot).peekable();
        let mut header = session.header(tick);
        for _ in 0..MAX_PACKETS {
            header.offset += write_requests(&mut self.writer, &header, &mut unjudged);
            send(self.writer.finish());
            if unjudged.peek().is_none() {
                break;
            }
        }
        Ok(())
    }

    /// How many more requests fit, if the server has this weapon.
    pub(super) fn room_for(&self, weapon: WeaponId) -> Result<usize, Error> {
        let entry = self.weapons.entry(weapon)?;
        let session = self.session.as_ref().ok_or(Error::NotConnected)?;
        session.server_weapon(weapon).ok_or_else(|| Error::WeaponMismatch(entry.weapon.name.clone()))?;
        match MAX_OPEN_REQUESTS - session.requests.len() {
            0 => Err(Error::Full { limit: "unanswered requests", capacity: MAX_OPEN_REQUESTS }),
            room => Ok(room),
        }
    }

    /// Reads and checks a whole packet. `None` if it is to be ignored.
    fn decode(&mut self, packet: &[u8]) -> Result<Option<DownHeader>, Error> {
        let mut reader = wire::open(packet)?;
        let header = DownHeader::read(&mut reader)?;
        reader.check()?;
        let session = self.session.as_ref().filter(|session| session.owns(&header));
        let succeeds = |_: &wire::Welcome| self.session.as_ref().is_none_or(|old| header.tick > old.newest.tick);
        let client = match (session, header.welcome.filter(succeeds)) {
            (Some(session), _) if session.wants(&header) => session.next_shot().shooter,
            (None, Some(welcome)) => welcome.first_shot.shooter,
            _ => return Ok(None),
        };
        session.iter().for_each(|session| session.prefetch_cues());
        let overtaken = session.is_some_and(|session| wire::precedes(header.sequence, session.newest.sequence));
        match self.contents.read(&mut reader, &header, client, session) {
            // Later packets have pushed its baselines out, so it will be sent again.
            Err(error) if overtaken && error == UNKNOWN_CUE => Ok(None),
            result => result.map(|()| Some(header)),
        }
    }
}

/// Each request is coded against the one before it. Returns how many fitted.
fn write_requests<'a>(
    writer: &mut Writer,
    header: &UpHeader,
    requests: &mut Peekable<impl Iterator<Item = &'a Shot>>,
) -> u16 {
    header.write(writer);
    let (mut previous, mut count) = (None, 0);
    while let Some(shot) = requests.next_if(|shot| writer.fit(|writer| writer.request(shot, previous, header.tick))) {
        (previous, count) = (Some(shot), count + 1);
    }
    writer.flag(false);
    count
}
