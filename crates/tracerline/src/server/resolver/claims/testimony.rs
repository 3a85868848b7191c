//! What one shooter has said so far: its claims that are still to be judged, and how far it has vouched.

use crate::base::id::ShotId;
use crate::base::inline_vec::InlineVec;
use crate::base::quantise;
use crate::base::time::SIMULTANEOUS;
use crate::model::claim::{Claim, ClaimBatch, ClaimReceipt, MAX_OPEN_CLAIMS};
use crate::net::protocol::precedes;
use crate::server::resolver::claims::conduct::Conduct;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PendingClaim {
    pub claim: Claim,
    pub state: ClaimState,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ClaimState {
    /// No step has seen it.
    New,
    /// It has been ahead of its shot since this time.
    Early { since: f64 },
    /// It belongs to the open pellet with this index, which it names at this age.
    Delivered { open: u32, age: f64 },
}

/// How far a shooter has vouched that its screen showed nothing but what it claimed.
#[derive(Clone, Copy, Debug)]
struct Vouched {
    /// It holds for the shots before this one.
    next_shot: u32,
    timestamp: i64,
}

#[derive(Debug)]
pub(crate) struct Testimony {
    /// In the order in which they were made. At most [`MAX_OPEN_CLAIMS`].
    pending: InlineVec<PendingClaim, 2>,
    pub conduct: Conduct,
    /// The number after that of its last shot that took claims.
    pub next_fired: Option<u32>,
    next_claim: Option<u16>,
    vouched: Option<Vouched>,
}

impl Testimony {
    pub fn new() -> Self {
        Self {
            pending: InlineVec::with_capacity(
                MAX_OPEN_CLAIMS,
                PendingClaim { claim: Claim::UNUSED, state: ClaimState::New },
            ),
            conduct: Conduct::default(),
            next_fired: None,
            next_claim: None,
            vouched: None,
        }
    }

    /// Takes what is new in a batch, which may be a repeat, or older than the last. Returns whether it had new claims.
    pub fn take(&mut self, batch: &ClaimBatch) -> bool {
        let next_claim = self.next_claim.get_or_insert(batch.first_claim);
        // Numbers are left out only by a shooter that has had to drop claims.
        let known = usize::try_from(next_claim.wrapping_sub(batch.first_claim) as i16).unwrap_or(0);
        let new = batch.claims.get(known..).unwrap_or_default();
        let taken = &new[..new.len().min(MAX_OPEN_CLAIMS - self.pending.len())];
        *next_claim = batch.first_claim.wrapping_add((known + taken.len()) as u16);
        for &claim in taken {
            self.pending.push(PendingClaim { claim, state: ClaimState::New });
            self.conduct.counts.made += u64::from(claim.zone.is_some());
        }
        if taken.len() == new.len() {
            self.vouch(Vouched { next_shot: batch.next_shot, timestamp: batch.vouched });
        }
        !taken.is_empty()
    }

    /// A word that knows of more shots replaces the last, even with an earlier time: a new shot may be older than that.
    fn vouch(&mut self, new: Vouched) {
        let is_newer = |old: Vouched| {
            precedes(old.next_shot, new.next_shot) || (old.next_shot == new.next_shot && new.timestamp > old.timestamp)
        };
        if self.vouched.is_none_or(is_newer) {
            self.vouched = Some(new);
        }
    }

    pub fn receipt(&self) -> Option<ClaimReceipt> {
        Some(ClaimReceipt { next_claim: self.next_claim?, vouched: self.vouched?.timestamp })
    }

    /// The age up to which every claim for a shot of this timestamp has come.
    pub fn vouched_age(&self, shot: ShotId, timestamp: i64) -> f64 {
        match self.vouched {
            Some(vouched) if precedes(shot.number, vouched.next_shot) => {
                quantise::time_of(vouched.timestamp - timestamp) + SIMULTANEOUS
            }
            _ => f64::NEG_INFINITY,
        }
    }

    /// An open pellet's claims, each with its place in the list and its age.
    pub fn claims_of(&self, index: u32) -> impl Iterator<Item = (usize, &Claim, f64)> {
        self.pending.iter().enumerate().filter_map(move |(place, pending)| match pending.state {
            ClaimState::Delivered { open, age } if open == index => Some((place, &pending.claim, age)),
            _ => None,
        })
    }

    /// The first of them that claims a hit, and not a mover.
    pub fn next_claim(&self, index: u32) -> Option<(usize, &Claim, f64)> {
        self.claims_of(index).find(|(_, claim, _)| claim.zone.is_some())
    }

    /// Refuses the claims that `refuses` picks.
    pub fn refuse(&mut self, mut refuses: impl FnMut(&mut PendingClaim) -> bool) {
        self.pending.retain(|pending| {
            let is_refused = refuses(pending);
            self.conduct.counts.refused += u64::from(is_refused && pending.claim.zone.is_some());
            !is_refused
        });
    }

    /// Takes a claim off the list, to be judged.
    pub fn remove(&mut self, place: usize) {
        self.pending.copy_within(place + 1.., place);
        self.pending.truncate(self.pending.len() - 1);
    }
}
