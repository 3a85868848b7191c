//! A server's packet, read and checked whole before any of it is used.

use super::session::Session;
use crate::shot::Verdict;
use crate::weapon::MAX_WEAPONS;
use crate::wire::{self, DownHeader, EarlyHit, Fingerprint, MAX_MESSAGES, Message, Next, Reader};
use crate::{ActorId, Ending, Error, Shot, WeaponId};

pub(super) const UNKNOWN_CUE: Error = Error::Malformed("a message refers to a cue that this client does not have");

#[derive(Clone, Copy, Debug)]
pub(super) struct Cue {
    /// Its number among the server's items.
    pub index: u32,
    pub shot: Shot,
    /// It gets no flash and no easing.
    pub in_air: bool,
    /// How many of the packet's early hits are its own.
    pub hits: u16,
}

#[derive(Debug)]
pub(super) struct Contents {
    /// Those that follow the ones the client has.
    pub fingerprints: Vec<Fingerprint>,
    /// Each with how far before the newest verdict it was issued.
    pub verdicts: Vec<(u16, Verdict)>,
    pub cues: Vec<Cue>,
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
            cues: Vec::with_capacity(MAX_MESSAGES),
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
        reader: &mut Reader<'_>,
        header: &DownHeader,
        client: ActorId,
        session: Option<&Session>,
    ) -> Result<(), Error> {
        self.fingerprints.clear();
        self.verdicts.clear();
        self.cues.clear();
        self.hits.clear();
        self.endings.clear();
        while let Some(message) = reader.message(client, header.tick)? {
            self.check_room()?;
            match message {
                Message::Verdict { back, verdict } => self.verdicts.push((back, verdict)),
                Message::Fingerprint { index, fingerprint } => {
                    let (index, weapons) = (usize::from(index), self.weapons(session));
                    wire::require(index <= weapons && index < MAX_WEAPONS, "a fingerprint is out of turn")?;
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
        reader: &mut Reader<'_>,
        behind: u32,
        header: &DownHeader,
        session: Option<&Session>,
    ) -> Result<(), Error> {
        let (start, first_cue, mut offset) = (header.head.wrapping_sub(behind), self.cues.len(), 0);
        loop {
            let next = reader.next_in_section()?;
            if next == Next::End {
                return Ok(());
            }
            wire::require(offset < behind, "a section runs past the newest item")?;
            if let Next::Skip(items) = next {
                offset += items;
                continue;
            }
            self.check_room()?;
            let (index, cues) = (start.wrapping_add(offset), &self.cues[first_cue..]);
            let find = |back: u32| match offset.checked_sub(back) {
                Some(earlier) => {
                    let found = cues.binary_search_by_key(&earlier, |cue| cue.index.wrapping_sub(start));
                    Some(&cues[found.ok()?].shot)
                }
                None => session?.cue(index.wrapping_sub(back)),
            };
            let earlier = reader.back()?.map(|back| find(back).ok_or(UNKNOWN_CUE)).transpose()?;
            if next == Next::Cue {
                let (shot, in_air) = reader.cue(earlier, |weapon| self.beat(weapon, session), header.tick)?;
                let armed = usize::from(shot.weapon.0) < self.weapons(session);
                wire::require(armed, "a cue's weapon has had no fingerprint")?;
                let first_hit = self.hits.len();
                while let Some(hit) = reader.early_hit()? {
                    self.check_room()?;
                    self.hits.push(hit);
                }
                self.cues.push(Cue { index, shot, in_air, hits: (self.hits.len() - first_hit) as u16 });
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

    /// The weapon is that of a cue which has been checked.
    #[inline]
    fn beat(&self, weapon: WeaponId, session: Option<&Session>) -> u32 {
        let (known, index) = (session.map_or(&[][..], |session| &session.weapons), usize::from(weapon.0));
        known.get(index).map_or_else(|| self.fingerprints[index - known.len()].beat, |(known, _)| known.beat)
    }

    #[inline]
    fn messages(&self) -> usize {
        self.fingerprints.len() + self.verdicts.len() + self.cues.len() + self.hits.len() + self.endings.len()
    }

    #[inline]
    fn check_room(&self) -> Result<(), Error> {
        wire::require(self.messages() < MAX_MESSAGES, "there are too many messages")
    }
}
