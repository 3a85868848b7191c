//! Shots, endings, claims and commands as self-contained bytes, for games that replicate them their own way.

use crate::base::error::Error;
use crate::base::id::{ActorId, WeaponId};
use crate::model::claim::ClaimBatch;
use crate::model::command::{Command, MAX_COMMANDS};
use crate::model::ending::Ending;
use crate::model::shot::Shot;
use crate::model::weapon::table::Weapons;
use crate::net::bits::{BitWriter, open_packet};
use crate::net::messages::change::LONGEST_COMMAND;
use crate::net::messages::claims::LONGEST_CLAIM;

const LONGEST_BYTES: usize = 192;

impl Shot {
    /// Appends the shot to `bytes`, with its weapon's fingerprint: about 28 bytes.
    pub fn to_bytes(&self, weapons: &Weapons, bytes: &mut Vec<u8>) -> Result<(), Error> {
        let fingerprint = weapons.entry(self.weapon)?.fingerprint;
        BitWriter::append(bytes, LONGEST_BYTES, |writer| {
            writer.word(fingerprint);
            writer.shot_id(self.id);
            writer.timestamp(self.timestamp);
            writer.shot(&Self { weapon: WeaponId(0), ..*self }, None, self.timestamp);
        });
        Ok(())
    }

    /// Reads what [`Shot::to_bytes`] wrote, on any machine that has the same weapon.
    pub fn from_bytes(weapons: &Weapons, bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = open_packet(bytes)?;
        let (fingerprint, id, timestamp) = (reader.word(), reader.shot_id()?, reader.timestamp()?);
        let shot = reader.shot(id, None, timestamp)?;
        reader.finish()?;
        Ok(Self { weapon: weapons.with_fingerprint(fingerprint).ok_or(Error::MissingWeapon(fingerprint))?, ..shot })
    }
}

impl Ending {
    /// Appends the ending to `bytes`: about 8 bytes for a hit.
    pub fn to_bytes(&self, bytes: &mut Vec<u8>) {
        BitWriter::append(bytes, LONGEST_BYTES, |writer| {
            writer.shot_id(self.shot);
            writer.ending(self);
        });
    }

    /// Reads what [`Ending::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = open_packet(bytes)?;
        let shot = reader.shot_id()?;
        let ending = reader.ending(shot)?;
        reader.finish().map(|()| ending)
    }
}

impl ClaimBatch {
    pub fn write_bytes(&self, bytes: &mut Vec<u8>) {
        BitWriter::append(bytes, LONGEST_CLAIM * (self.claims.len() + 1), |writer| {
            writer.timestamp(self.vouched);
            writer.begin_claims(self.next_shot, self.first_claim);
            self.claims.iter().for_each(|claim| writer.claim(claim, self.next_shot));
            writer.end_claims(self.vouched, self.vouched);
        });
    }

    pub fn read_bytes(&mut self, shooter: ActorId, bytes: &[u8]) -> Result<(), Error> {
        let mut reader = open_packet(bytes)?;
        let timestamp = reader.timestamp()?;
        reader.claims(shooter, timestamp, self)?;
        reader.finish()
    }
}

impl Command {
    /// There are at most [`MAX_COMMANDS`].
    pub fn write_bytes<'a>(commands: impl Iterator<Item = &'a Self> + Clone, bytes: &mut Vec<u8>) {
        let timestamp = commands.clone().next().map_or(0, |first| first.timestamp);
        BitWriter::append(bytes, LONGEST_COMMAND * (commands.clone().count() + 1), |writer| {
            writer.timestamp(timestamp);
            for command in commands {
                writer.flag(true);
                writer.command(command, timestamp);
            }
            writer.flag(false);
        });
    }

    /// Returns how many there are.
    pub fn read_bytes(shooter: ActorId, bytes: &[u8], commands: &mut [Self; MAX_COMMANDS]) -> Result<usize, Error> {
        let mut reader = open_packet(bytes)?;
        let timestamp = reader.timestamp()?;
        let mut count = 0;
        while reader.flag() {
            *commands.get_mut(count).ok_or(Error::Malformed("there are too many commands"))? =
                reader.command(shooter, timestamp)?;
            count += 1;
        }
        reader.finish().map(|()| count)
    }
}
