//! The client's end of the link: requests out, and each shot, ending and verdict in once.

use std::collections::VecDeque;
use std::iter::Peekable;

use crate::base::error::Error;
use crate::base::id::WeaponId;
use crate::base::limits;
use crate::base::quantise;
use crate::model::shot::Shot;
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;
use crate::net::bits::{BitWriter, open_packet};
use crate::net::messages::downlink::{DownHeader, Welcome};
use crate::net::messages::uplink::UpHeader;
use crate::net::protocol::{DEFAULT_PACKET_BYTES, MAX_OPEN_REQUESTS, check_packet_size, precedes};
use crate::net::receiver::contents::{Contents, UNKNOWN_SHOT};
use crate::net::receiver::delivery::Delivery;
use crate::net::receiver::session::Session;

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
    writer: BitWriter,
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
            writer: BitWriter::new(check_packet_size(settings.max_packet_bytes)?),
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
        self.session.as_ref().map(|session| quantise::time_of(session.newest.timestamp))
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
    pub(crate) fn receive_with(&mut self, packet: &[u8], taker: Option<impl FnMut(Delivery)>) -> Result<(), Error> {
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
        let timestamp = quantise::timestamp_of(limits::time("the view time", view_time)?);
        let Some(session) = &self.session else { return Ok(()) };
        let mut unjudged = session.requests.range(session.judged..).map(|(shot, _)| shot).peekable();
        let mut header = session.header(timestamp);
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
    pub(crate) fn room_for(&self, weapon: WeaponId) -> Result<usize, Error> {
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
        let mut reader = open_packet(packet)?;
        let header = DownHeader::read(&mut reader)?;
        reader.check()?;
        let session = self.session.as_ref().filter(|session| session.owns(&header));
        let succeeds = |_: &Welcome| self.session.as_ref().is_none_or(|old| header.timestamp > old.newest.timestamp);
        let client = match (session, header.welcome.filter(succeeds)) {
            (Some(session), _) if session.wants(&header) => session.next_shot().shooter,
            (None, Some(welcome)) => welcome.first_shot.shooter,
            _ => return Ok(None),
        };
        session.iter().for_each(|session| session.prefetch_shots());
        let overtaken = session.is_some_and(|session| precedes(header.sequence, session.newest.sequence));
        match self.contents.read(&mut reader, &header, client, session) {
            // Later packets have pushed its baselines out, so it will be sent again.
            Err(error) if overtaken && error == UNKNOWN_SHOT => Ok(None),
            result => result.map(|()| Some(header)),
        }
    }
}

/// Each request is coded against the one before it. Returns how many fitted.
fn write_requests<'a>(
    writer: &mut BitWriter,
    header: &UpHeader,
    requests: &mut Peekable<impl Iterator<Item = &'a Shot>>,
) -> u16 {
    header.write(writer);
    let (mut previous, mut count) = (None, 0);
    while let Some(shot) =
        requests.next_if(|shot| writer.fit(|writer| writer.request(shot, previous, header.timestamp)))
    {
        (previous, count) = (Some(shot), count + 1);
    }
    writer.flag(false);
    count
}
