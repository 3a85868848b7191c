//! The bits of a shooter's claims.

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId};
use crate::base::name::Zone;
use crate::base::zigzag::{unzigzag, zigzag};
use crate::model::claim::{Claim, ClaimBatch, MAX_OPEN_CLAIMS};
use crate::net::bits::{BitReader, BitWriter};
use crate::net::messages::shot::check_timestamp;
use crate::net::protocol::require;

/// No claim takes more bytes, and neither does all the rest of a batch.
pub(crate) const LONGEST_CLAIM: usize = 48;

impl BitWriter {
    /// Claims follow, and then [`Self::end_claims`].
    pub fn begin_claims(&mut self, next_shot: u32, first_claim: u16) {
        self.sized(next_shot.into());
        self.bits(first_claim.into(), 16);
    }

    pub fn claim(&mut self, claim: &Claim, next_shot: u32) {
        self.flag(true);
        self.small(next_shot.wrapping_sub(claim.shot.number).into(), 2);
        self.small(claim.pellet.into(), 0);
        self.small(claim.progress, 12);
        self.actor(claim.target);
        self.small(claim.life.into(), 1);
        self.option(claim.zone, |writer, zone| writer.word(zone.0));
    }

    /// The time comes last, since it depends on how many claims have fitted.
    pub fn end_claims(&mut self, vouched: i64, packet_timestamp: i64) {
        self.flag(false);
        self.small(zigzag(packet_timestamp - vouched), 0);
    }
}

impl BitReader<'_> {
    pub fn claims(&mut self, shooter: ActorId, packet_timestamp: i64, batch: &mut ClaimBatch) -> Result<(), Error> {
        batch.next_shot = self.sized()?;
        batch.first_claim = self.bits(16) as u16;
        batch.claims.clear();
        while self.flag() {
            require(batch.claims.len() < MAX_OPEN_CLAIMS, "there are too many claims")?;
            batch.claims.push(Claim {
                shot: ShotId { shooter, number: batch.next_shot.wrapping_sub(self.small(2)?) },
                pellet: self.pellet()?,
                progress: self.small(12)?,
                target: self.actor()?,
                life: self.small(1)?,
                zone: self.flag().then(|| Zone(self.word())),
            });
        }
        batch.vouched = check_timestamp(packet_timestamp - unzigzag(self.small(0)?))?;
        Ok(())
    }
}
