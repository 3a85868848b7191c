//! The client's end of the link: requests out, and each shot, ending and verdict in once.

use std::collections::VecDeque;
use std::iter::Peekable;

use crate::base::error::Error;
use crate::base::id::WeaponId;
use crate::base::limits;
use crate::base::quantise;
use crate::client::pool::outbox::ClaimOutbox;
use crate::model::command::Command;
use crate::model::shot::Shot;
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;
use crate::net::bits::{BitWriter, open_packet};
use crate::net::messages::claims::LONGEST_CLAIM;
use crate::net::messages::downlink::{DownHeader, Welcome};
use crate::net::messages::uplink::{UpHeader, UpMessage};
use crate::net::protocol::{DEFAULT_PACKET_BYTES, MAX_OPEN_REQUESTS, check_packet_size, precedes};
use crate::net::receiver::connection::{ClaimStatus, ServerConnection};
use crate::net::receiver::contents::{Contents, UNKNOWN_SHOT};
use crate::net::receiver::delivery::Delivery;
use crate::net::receiver::restart::RestartWatch;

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
    /// `None` until the first welcome.
    connection: Option<ServerConnection>,
    /// At most `max_deliveries`.
    inbox: VecDeque<Delivery>,
    max_deliveries: usize,
    /// Those of the packet that was last decoded.
    contents: Contents,
    writer: BitWriter,
    restart: RestartWatch,
    bad_packets: u64,
}

impl ClientLink {
    /// A link that waits for the server's first packet.
    pub fn new(weapons: Weapons, settings: ClientLinkSettings) -> Result<Self, Error> {
        let capacity = limits::count("max_deliveries", settings.max_deliveries, 4096, limits::MAX_CAPACITY)?;
        Ok(Self {
            weapons,
            connection: None,
            inbox: VecDeque::with_capacity(capacity),
            max_deliveries: capacity,
            contents: Contents::new(),
            writer: BitWriter::new(check_packet_size(settings.max_packet_bytes)?),
            restart: RestartWatch::default(),
            bad_packets: 0,
        })
    }

    /// Appends a weapon in mid-match.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId, Error> {
        let id = self.weapons.add(weapon)?;
        if let Some(connection) = &mut self.connection {
            connection.baselines.match_weapons(&self.weapons);
        }
        Ok(id)
    }

    /// Checks that this machine has every weapon that the server has told of so far.
    pub fn check_weapons(&self) -> Result<(), Error> {
        let connection = self.connection.as_ref().ok_or(Error::NotConnected)?;
        match connection.baselines.weapons.iter().find(|weapon| weapon.local.is_none()) {
            Some(missing) => Err(Error::MissingWeapon(missing.fingerprint.hash)),
            None => Ok(()),
        }
    }

    /// The time of the newest record that the server has resolved, for a [`ViewClock`](crate::ViewClock).
    pub fn server_time(&self) -> Option<f64> {
        self.connection.as_ref().map(|connection| quantise::time_of(connection.packets.newest.timestamp))
    }

    /// How many requests the server has neither accepted nor refused yet.
    pub fn unanswered(&self) -> usize {
        self.connection.as_ref().map_or(0, |connection| connection.requests.unanswered())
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
        let (header, welcome) = match self.decode(packet) {
            Ok(Some(decoded)) => decoded,
            Ok(None) => return Ok(()),
            Err(error) => {
                self.bad_packets += 1;
                return Err(error);
            }
        };
        // The packet may also answer every open request, and bring a welcome, both ends of a repair and two watermarks.
        let room = self.contents.deliveries() + MAX_OPEN_REQUESTS + 5;
        if self.inbox.len() + room > self.max_deliveries {
            return Err(Error::Full { limit: "max_deliveries", capacity: self.max_deliveries });
        }
        let mut taker = taker.filter(|_| self.inbox.is_empty());
        let deliver = &mut |delivery: Delivery| match &mut taker {
            Some(taker) => taker(delivery),
            None => self.inbox.push_back(delivery),
        };
        self.restart = RestartWatch::default();
        if let Some(welcome) = welcome {
            deliver(Delivery::Welcome { first_shot: welcome.first_shot, environment: welcome.environment });
            self.connection = Some(ServerConnection::new(&header, &welcome));
        }
        if let Some(connection) = &mut self.connection {
            connection.take(&header, &self.contents, &self.weapons, deliver);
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
        let connection = self.connection.as_mut().ok_or(Error::NotConnected)?;
        let expected = connection.requests.next_shot();
        if shot.id.shooter != expected.shooter {
            return Err(Error::UnknownClient(shot.id.shooter));
        }
        limits::within("the shot's number", shot.id.number.into(), expected.number.into(), expected.number.into())?;
        let weapon = connection.baselines.server_weapon(shot.weapon).ok_or(Error::UnknownWeapon(shot.weapon))?;
        connection.requests.push(Shot { weapon, ..*shot });
        Ok(())
    }

    /// Gives at least one packet, once the server has been heard from. Call it at the game's send rate.
    pub fn send(&mut self, view_time: f64, send: impl FnMut(&[u8])) -> Result<(), Error> {
        self.send_with(view_time, None, std::iter::empty(), send)
    }

    /// The first packet also has the claims, with the timestamp up to which there are no others. Commands follow the
    /// requests, whose shots they may name.
    pub(crate) fn send_with<'a>(
        &mut self,
        view_time: f64,
        mut claims: Option<(&ClaimOutbox, i64)>,
        commands: impl Iterator<Item = &'a Command>,
        mut send: impl FnMut(&[u8]),
    ) -> Result<(), Error> {
        let timestamp = quantise::timestamp_of(limits::time("the view time", view_time)?);
        let Some(connection) = &self.connection else { return Ok(()) };
        let mut unjudged = connection.requests.unjudged().peekable();
        let mut commands = commands.peekable();
        let mut header = connection.header(timestamp);
        for _ in 0..MAX_PACKETS {
            header.write(&mut self.writer);
            if let Some((outbox, vouched)) = claims.take() {
                write_claims(&mut self.writer, &header, outbox, connection.requests.next_shot().number, vouched);
            }
            header.offset += write_requests(&mut self.writer, &header, &mut unjudged);
            while unjudged.peek().is_none()
                && commands
                    .next_if(|command| self.writer.fit(|writer| writer.command_message(command, timestamp)))
                    .is_some()
            {}
            self.writer.up_message(UpMessage::End);
            send(self.writer.finish());
            if unjudged.peek().is_none() && commands.peek().is_none() {
                break;
            }
        }
        Ok(())
    }

    /// `None` while deliveries wait, since what it says holds only after them.
    pub(crate) fn claim_status(&self) -> Option<&ClaimStatus> {
        self.connection.as_ref().filter(|_| self.inbox.is_empty()).map(|connection| &connection.claims)
    }

    /// How many more requests fit, if the server has this weapon.
    pub(crate) fn room_for(&self, weapon: WeaponId) -> Result<usize, Error> {
        let entry = self.weapons.entry(weapon)?;
        let connection = self.connection.as_ref().ok_or(Error::NotConnected)?;
        connection.baselines.server_weapon(weapon).ok_or_else(|| Error::WeaponMismatch(entry.weapon.name.clone()))?;
        match connection.requests.room() {
            0 => Err(Error::Full { limit: "unanswered requests", capacity: MAX_OPEN_REQUESTS }),
            room => Ok(room),
        }
    }

    /// Reads and checks a whole packet. Gives its welcome too if it begins a connection, and `None` if it is to be ignored.
    fn decode(&mut self, packet: &[u8]) -> Result<Option<(DownHeader, Option<Welcome>)>, Error> {
        let mut reader = open_packet(packet)?;
        let header = DownHeader::read(&mut reader)?;
        reader.check()?;
        if let Some(connection) = &self.connection {
            let newest = &connection.packets.newest;
            if connection.owns(&header) && connection.packets.wants(&header) {
                connection.baselines.prefetch(newest.head);
                let client = connection.requests.next_shot().shooter;
                let read = self.contents.read(&mut reader, &header, client, Some(&connection.baselines));
                // Later packets have pushed its baselines out, so it will be sent again.
                if precedes(header.sequence, newest.sequence) && read == Err(UNKNOWN_SHOT) {
                    return Ok(None);
                }
                return read.map(|()| Some((header, None)));
            }
            // A straggler must not take this connection's place.
            let seems_outdated = connection.owns(&header) || header.timestamp <= newest.timestamp;
            if seems_outdated && !self.restart.is_convinced_by(&header) {
                return Ok(None);
            }
        }
        let Some(welcome) = header.welcome else { return Ok(None) };
        self.contents.read(&mut reader, &header, welcome.first_shot.shooter, None)?;
        Ok(Some((header, Some(welcome))))
    }
}

/// They take about half of the packet at most.
fn write_claims(writer: &mut BitWriter, header: &UpHeader, outbox: &ClaimOutbox, next_shot: u32, vouched: i64) {
    writer.up_message(UpMessage::Claims);
    writer.begin_claims(next_shot, outbox.first());
    let end = (writer.limit() - LONGEST_CLAIM) / 2;
    let mut count = 0;
    for (claim, _) in outbox.claims() {
        if !writer.fit_before(end, |writer| writer.claim(claim, next_shot)) {
            break;
        }
        count += 1;
    }
    writer.end_claims(outbox.vouched_with(count, vouched), header.timestamp);
}

/// Each request is coded against the one before it. Returns how many fitted.
fn write_requests<'a>(
    writer: &mut BitWriter,
    header: &UpHeader,
    requests: &mut Peekable<impl Iterator<Item = &'a Shot>>,
) -> u16 {
    let mut previous = None;
    let mut count = 0;
    while let Some(&shot) = requests.peek() {
        let fitted = writer.fit(|writer| writer.request(shot, previous, header.timestamp));
        if !fitted {
            break;
        }
        previous = requests.next();
        count += 1;
    }
    count
}
