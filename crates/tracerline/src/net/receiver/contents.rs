//! A server's packet, read and checked whole before any of it is used.

use crate::base::error::Error;
use crate::base::id::{ActorId, WeaponId};
use crate::model::ending::Ending;
use crate::model::shot::Shot;
use crate::model::state::{RepairNotice, Telling};
use crate::model::verdict::Verdict;
use crate::model::weapon::table::MAX_WEAPONS;
use crate::net::bits::BitReader;
use crate::net::messages::downlink::{DownHeader, DownMessage, Fingerprint};
use crate::net::messages::news::{EarlyEnding, SectionItem};
use crate::net::protocol::{MAX_MESSAGES, require};
use crate::net::receiver::baselines::Baselines;

pub(crate) const UNKNOWN_SHOT: Error = Error::Malformed("a message refers to a shot that this client does not have");

#[derive(Clone, Copy, Debug)]
pub(crate) struct ReceivedShot {
    /// Its number among the server's items.
    pub index: u32,
    pub shot: Shot,
    pub telling: Telling,
    /// How many of the packet's early endings are its own.
    pub early_endings: u16,
}

/// It has at most [`MAX_MESSAGES`] of all kinds together, so none of its lists ever grows.
#[derive(Debug)]
pub(crate) struct Contents {
    /// Those that follow the ones the client has.
    pub fingerprints: Vec<Fingerprint>,
    /// Each with the low bits of its number.
    pub verdicts: Vec<(u16, Verdict)>,
    /// The weapon of each has had its fingerprint, in this packet or an earlier one.
    pub shots: Vec<ReceivedShot>,
    /// Those of each shot in turn.
    pub early_endings: Vec<EarlyEnding>,
    /// Each with its number among the server's items.
    pub endings: Vec<(u32, Ending)>,
    pub notice: Option<RepairNotice>,
    /// The packets of this send hold every ending that may have been lost.
    pub repairs: bool,
    /// Nothing more is waiting.
    pub last: bool,
}

impl Contents {
    pub fn new() -> Self {
        Self {
            fingerprints: Vec::with_capacity(MAX_MESSAGES),
            verdicts: Vec::with_capacity(MAX_MESSAGES),
            shots: Vec::with_capacity(MAX_MESSAGES),
            early_endings: Vec::with_capacity(MAX_MESSAGES),
            endings: Vec::with_capacity(MAX_MESSAGES),
            notice: None,
            repairs: false,
            last: false,
        }
    }

    /// At most how many deliveries they make. A confirmed ending makes two.
    pub fn deliveries(&self) -> usize {
        self.messages() + self.verdicts.len()
    }

    /// Reads all that follows the header. `baselines` is `None` for a connection's first packet.
    pub fn read(
        &mut self,
        reader: &mut BitReader<'_>,
        header: &DownHeader,
        client: ActorId,
        baselines: Option<&Baselines>,
    ) -> Result<(), Error> {
        self.fingerprints.clear();
        self.verdicts.clear();
        self.shots.clear();
        self.early_endings.clear();
        self.endings.clear();
        self.notice = None;
        while let Some(message) = reader.message(client, header.timestamp)? {
            self.check_room()?;
            match message {
                DownMessage::Verdict { back, verdict } => {
                    let number = header.next_verdict.wrapping_sub(back).wrapping_sub(1);
                    self.verdicts.push((number, verdict));
                }
                DownMessage::Repair(notice) => {
                    require(self.notice.replace(notice).is_none(), "there are two notices of repair")?
                }
                DownMessage::Fingerprint { index, fingerprint } => {
                    let index = usize::from(index);
                    let next = self.weapon_count(baselines);
                    require(index <= next && index < MAX_WEAPONS, "a fingerprint is out of turn")?;
                    // An earlier one is a repeat.
                    if index == next {
                        self.fingerprints.push(fingerprint);
                    }
                }
            }
        }
        while let Some(behind) = reader.begin_section()? {
            self.read_section(reader, behind, header, baselines)?;
        }
        self.repairs = reader.flag();
        self.last = reader.flag();
        reader.finish()
    }

    /// Reads a run of items, which starts so far behind the server's head.
    fn read_section(
        &mut self,
        reader: &mut BitReader<'_>,
        behind: u32,
        header: &DownHeader,
        baselines: Option<&Baselines>,
    ) -> Result<(), Error> {
        let start = header.head.wrapping_sub(behind);
        let first_shot = self.shots.len();
        let mut offset = 0;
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
            let index = start.wrapping_add(offset);
            let earlier = match reader.back()? {
                Some(back) if back <= offset => Some(find_in_section(&self.shots[first_shot..], start, offset - back)?),
                Some(back) => {
                    Some(baselines.and_then(|known| known.shot(index.wrapping_sub(back))).ok_or(UNKNOWN_SHOT)?)
                }
                None => None,
            };
            if next == SectionItem::Shot {
                let fire_interval = |weapon: WeaponId| self.fire_interval(weapon, baselines);
                let (shot, telling) = reader.shot_message(earlier, fire_interval, header.timestamp)?;
                let has_fingerprint = usize::from(shot.weapon.0) < self.weapon_count(baselines);
                require(has_fingerprint, "a shot's weapon has had no fingerprint")?;
                let early_endings = self.read_early_endings(reader)?;
                self.shots.push(ReceivedShot { index, shot, telling, early_endings });
            } else {
                let shot = match earlier {
                    Some(shot) => shot.id,
                    None => reader.shot_id()?,
                };
                self.endings.push((index, reader.ending(shot)?));
            }
            offset += 1;
        }
    }

    /// Returns how many there are.
    #[inline]
    fn read_early_endings(&mut self, reader: &mut BitReader<'_>) -> Result<u16, Error> {
        let before = self.early_endings.len();
        while let Some(ending) = reader.early_ending()? {
            self.check_room()?;
            self.early_endings.push(ending);
        }
        Ok((self.early_endings.len() - before) as u16)
    }

    /// How many of the server's weapons are known, with those of this packet.
    #[inline]
    fn weapon_count(&self, baselines: Option<&Baselines>) -> usize {
        baselines.map_or(0, |known| known.weapons.len()) + self.fingerprints.len()
    }

    /// The weapon is that of a shot which has been checked.
    #[inline]
    fn fire_interval(&self, weapon: WeaponId, baselines: Option<&Baselines>) -> u32 {
        let earlier = baselines.map_or(&[][..], |known| &known.weapons);
        let index = usize::from(weapon.0);
        match earlier.get(index) {
            Some(weapon) => weapon.fingerprint.fire_interval,
            None => self.fingerprints[index - earlier.len()].fire_interval,
        }
    }

    #[inline]
    fn messages(&self) -> usize {
        self.fingerprints.len() + self.verdicts.len() + self.shots.len() + self.early_endings.len() + self.endings.len()
    }

    #[inline]
    fn check_room(&self) -> Result<(), Error> {
        require(self.messages() < MAX_MESSAGES, "there are too many messages")
    }
}

/// The shot at an offset in the section that starts at the item `start`, among those read of it so far.
#[inline]
fn find_in_section(shots: &[ReceivedShot], start: u32, offset: u32) -> Result<&Shot, Error> {
    match shots.binary_search_by_key(&offset, |received| received.index.wrapping_sub(start)) {
        Ok(position) => Ok(&shots[position].shot),
        Err(_) => Err(UNKNOWN_SHOT),
    }
}
