//! A server's packet, read and checked whole before any of it is used.

use crate::base::error::Error;
use crate::base::id::{ActorId, WeaponId};
use crate::model::ending::Ending;
use crate::model::shot::Shot;
use crate::model::verdict::Verdict;
use crate::model::weapon::table::MAX_WEAPONS;
use crate::net::bits::BitReader;
use crate::net::messages::downlink::{DownHeader, Fingerprint, Message};
use crate::net::messages::news::{EarlyHit, SectionItem};
use crate::net::protocol::{MAX_MESSAGES, require};
use crate::net::receiver::session::Session;

pub(crate) const UNKNOWN_SHOT: Error = Error::Malformed("a message refers to a shot that this client does not have");

#[derive(Clone, Copy, Debug)]
pub(crate) struct ReceivedShot {
    /// Its number among the server's items.
    pub index: u32,
    pub shot: Shot,
    /// It gets no flash and no easing.
    pub in_air: bool,
    /// How many of the packet's early hits are its own.
    pub hits: u16,
}

#[derive(Debug)]
pub(crate) struct Contents {
    /// Those that follow the ones the client has.
    pub fingerprints: Vec<Fingerprint>,
    /// Each with how far before the newest verdict it was issued.
    pub verdicts: Vec<(u16, Verdict)>,
    pub shots: Vec<ReceivedShot>,
    pub hits: Vec<EarlyHit>,
    pub endings: Vec<(u32, Ending)>,
    /// The packets of this send hold every ending that may have been lost.
    pub covers: bool,
    /// Nothing more is waiting.
    pub last: bool,
}

impl Contents {
    pub fn new() -> Self {
        Self {
            fingerprints: Vec::with_capacity(MAX_MESSAGES),
            verdicts: Vec::with_capacity(MAX_MESSAGES),
            shots: Vec::with_capacity(MAX_MESSAGES),
            hits: Vec::with_capacity(MAX_MESSAGES),
            endings: Vec::with_capacity(MAX_MESSAGES),
            covers: false,
            last: false,
        }
    }

    /// At most how many deliveries they make. A confirmed hit makes two.
    pub fn deliveries(&self) -> usize {
        self.messages() + self.verdicts.len()
    }

    /// Reads all that follows the header. `session` is `None` for a connection's first packet.
    pub fn read(
        &mut self,
        reader: &mut BitReader<'_>,
        header: &DownHeader,
        client: ActorId,
        session: Option<&Session>,
    ) -> Result<(), Error> {
        self.fingerprints.clear();
        self.verdicts.clear();
        self.shots.clear();
        self.hits.clear();
        self.endings.clear();
        while let Some(message) = reader.message(client, header.timestamp)? {
            self.check_room()?;
            match message {
                Message::Verdict { back, verdict } => self.verdicts.push((back, verdict)),
                Message::Fingerprint { index, fingerprint } => {
                    let (index, weapons) = (usize::from(index), self.weapons(session));
                    require(index <= weapons && index < MAX_WEAPONS, "a fingerprint is out of turn")?;
                    self.fingerprints.extend(Some(fingerprint).filter(|_| index == weapons));
                }
            }
        }
        while let Some(behind) = reader.begin_section()? {
            self.read_section(reader, behind, header, session)?;
        }
        (self.covers, self.last) = (reader.flag(), reader.flag());
        reader.finish()
    }

    fn read_section(
        &mut self,
        reader: &mut BitReader<'_>,
        behind: u32,
        header: &DownHeader,
        session: Option<&Session>,
    ) -> Result<(), Error> {
        let (start, first_shot, mut offset) = (header.head.wrapping_sub(behind), self.shots.len(), 0);
        loop {
            let next = reader.next_in_section()?;
            if next == SectionItem::End {
                return Ok(());
            }
            require(offset < behind, "a section runs past the newest item")?;
            if let SectionItem::Skip(items) = next {
                offset += items;
                continue;
            }
            self.check_room()?;
            let (index, shots) = (start.wrapping_add(offset), &self.shots[first_shot..]);
            let find = |back: u32| match offset.checked_sub(back) {
                Some(earlier) => {
                    let found = shots.binary_search_by_key(&earlier, |cue| cue.index.wrapping_sub(start));
                    Some(&shots[found.ok()?].shot)
                }
                None => session?.shot_message(index.wrapping_sub(back)),
            };
            let earlier = reader.back()?.map(|back| find(back).ok_or(UNKNOWN_SHOT)).transpose()?;
            if next == SectionItem::Shot {
                let (shot, in_air) =
                    reader.shot_message(earlier, |weapon| self.fire_interval(weapon, session), header.timestamp)?;
                let armed = usize::from(shot.weapon.0) < self.weapons(session);
                require(armed, "a shot's weapon has had no fingerprint")?;
                let first_hit = self.hits.len();
                while let Some(hit) = reader.early_hit()? {
                    self.check_room()?;
                    self.hits.push(hit);
                }
                self.shots.push(ReceivedShot { index, shot, in_air, hits: (self.hits.len() - first_hit) as u16 });
            } else {
                let shot = earlier.map_or_else(|| reader.shot_id(), |shot| Ok(shot.id))?;
                self.endings.push((index, reader.ending(shot)?));
            }
            offset += 1;
        }
    }

    #[inline]
    fn weapons(&self, session: Option<&Session>) -> usize {
        session.map_or(0, |session| session.weapons.len()) + self.fingerprints.len()
    }

    /// The weapon is that of a shot which has been checked.
    #[inline]
    fn fire_interval(&self, weapon: WeaponId, session: Option<&Session>) -> u32 {
        let (known, index) = (session.map_or(&[][..], |session| &session.weapons), usize::from(weapon.0));
        known
            .get(index)
            .map_or_else(|| self.fingerprints[index - known.len()].fire_interval, |(known, _)| known.fire_interval)
    }

    #[inline]
    fn messages(&self) -> usize {
        self.fingerprints.len() + self.verdicts.len() + self.shots.len() + self.hits.len() + self.endings.len()
    }

    #[inline]
    fn check_room(&self) -> Result<(), Error> {
        require(self.messages() < MAX_MESSAGES, "there are too many messages")
    }
}
