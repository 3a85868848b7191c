//! This player's claims, from when its screen shows them until the server has them.

use crate::model::claim::{Claim, ClaimBatch, MAX_OPEN_CLAIMS};

/// So many still make a batch that is short enough to be read.
const MAX_IN_BYTES: usize = 128;

#[derive(Debug)]
pub(crate) struct ClaimOutbox {
    /// Each with a timestamp that is before it. At most [`MAX_OPEN_CLAIMS`], numbered on from `first`.
    claims: Vec<(Claim, i64)>,
    first: u16,
    /// The number after that of this player's last shot.
    pub next_shot: u32,
    /// Room to gather a batch in.
    batch: ClaimBatch,
}

impl ClaimOutbox {
    pub fn new() -> Self {
        Self { claims: Vec::with_capacity(MAX_OPEN_CLAIMS), first: 0, next_shot: 0, batch: ClaimBatch::reserved() }
    }

    /// For a new connection.
    pub fn clear(&mut self) {
        self.claims.clear();
        self.first = 0;
    }

    pub fn first(&self) -> u16 {
        self.first
    }

    pub fn claims(&self) -> &[(Claim, i64)] {
        &self.claims
    }

    /// With no room it drops the oldest, which is long overdue.
    pub fn push(&mut self, claim: Claim, before: i64) {
        if self.claims.len() == MAX_OPEN_CLAIMS {
            self.acknowledge(self.first.wrapping_add(1));
        }
        self.claims.push((claim, before));
    }

    /// Drops the claims before the one with this number.
    pub fn acknowledge(&mut self, next_claim: u16) {
        let count = usize::from(next_claim.wrapping_sub(self.first));
        if count <= self.claims.len() {
            self.claims.drain(..count);
            self.first = next_claim;
        }
    }

    /// How far a batch can vouch that has only so many of the claims.
    pub fn vouched_with(&self, count: usize, vouched: i64) -> i64 {
        self.claims[count..].iter().fold(vouched, |vouched, &(_, before)| vouched.min(before))
    }

    /// Moves claims to the end of `bytes`, for a channel that loses nothing.
    pub fn write_bytes(&mut self, vouched: i64, bytes: &mut Vec<u8>) {
        let count = self.claims.len().min(MAX_IN_BYTES);
        self.batch.vouched = self.vouched_with(count, vouched);
        self.batch.next_shot = self.next_shot;
        self.batch.first_claim = self.first;
        self.batch.claims.clear();
        self.batch.claims.extend(self.claims[..count].iter().map(|&(claim, _)| claim));
        self.batch.write_bytes(bytes);
        self.acknowledge(self.first.wrapping_add(count as u16));
    }
}
