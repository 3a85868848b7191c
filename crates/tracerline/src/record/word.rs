//! A shooter's word, as the resolver was given it. It lets a match with claims be flown again without its packets.

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::name::Zone;
use crate::base::quantise::MAX_TIMESTAMP;
use crate::model::claim::{Claim, ClaimBatch};
use crate::model::weapon::table::Weapons;
use crate::record::field::{Get, Input, Put};
use crate::record::layout::record;
use crate::server::resolver::Resolver;

record!(Claim { shot, pellet, progress, target, life, zone });

/// What was new in one of a shooter's batches of claims.
#[derive(Clone, Debug)]
pub struct Word {
    shooter: ActorId,
    batch: ClaimBatch,
}

/// A hit that a shooter says that its screen showed.
#[derive(Clone, Copy, Debug)]
pub struct ClaimedHit {
    pub shot: ShotId,
    pub pellet: u16,
    pub target: ActorId,
    pub zone: Zone,
    /// The pellet's age, in its weapon's steps.
    pub progress: u64,
}

impl Word {
    pub fn hits(&self) -> impl Iterator<Item = ClaimedHit> {
        let claims = self.batch.claims.iter();
        claims.filter_map(|&Claim { shot, pellet, progress, target, zone, .. }| {
            Some(ClaimedHit { shot, pellet, target, zone: zone?, progress })
        })
    }

    /// Multiplies each claim's age by its shot's factor, for a release that counts ages in other steps.
    pub fn scale_ages(&mut self, factor: impl Fn(ShotId) -> f64) {
        for claim in &mut self.batch.claims {
            claim.progress = (claim.progress as f64 * factor(claim.shot)).round() as u64;
        }
    }

    pub fn give_to(&self, resolver: &mut Resolver) -> Result<(), Error> {
        resolver.take_claims(self.shooter, &self.batch).map(drop)
    }
}

/// How many steps of a claim's age make a second, in this release.
pub fn steps_per_second(weapons: &Weapons, weapon: WeaponId) -> Option<f64> {
    weapons.entry(weapon).ok().map(|entry| entry.steps_per_second())
}

/// Whether a weapon's shots take claims at all.
pub fn takes_claims(weapons: &Weapons, weapon: WeaponId) -> bool {
    weapons.entry(weapon).is_ok_and(|entry| entry.takes_claims())
}

/// A [`Word`] that borrows its claims, to be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NewWord<'a> {
    shooter: ActorId,
    next_shot: u32,
    vouched: i64,
    first_claim: u16,
    claims: &'a [Claim],
}

impl<'a> NewWord<'a> {
    /// Leaves out the claims before the number `next_claim`, which the resolver has had.
    pub fn of(shooter: ActorId, batch: &'a ClaimBatch, next_claim: Option<u16>) -> Self {
        let &ClaimBatch { next_shot, vouched, first_claim, ref claims } = batch;
        let known = next_claim.map_or(0, |next| (next.wrapping_sub(first_claim) as i16).max(0) as u16);
        let claims = claims.get(known.into()..).unwrap_or_default();
        Self { shooter, next_shot, vouched, first_claim: first_claim.wrapping_add(known), claims }
    }

    /// Itself, if it only vouches. To give the resolver such a word twice in a row changes nothing.
    pub fn without_claims(self) -> Option<NewWord<'static>> {
        let Self { shooter, next_shot, vouched, first_claim, claims } = self;
        claims.is_empty().then_some(NewWord { shooter, next_shot, vouched, first_claim, claims: &[] })
    }
}

impl Put for NewWord<'_> {
    fn put(&self, out: &mut Vec<u8>) {
        (self.shooter, self.next_shot, self.vouched).put(out);
        (self.first_claim, self.claims).put(out);
    }
}

impl Get for Word {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        let (shooter, next_shot, vouched) = input.get()?;
        let (first_claim, claims) = input.get()?;
        let batch = ClaimBatch { next_shot, vouched, first_claim, claims };
        // The resolver trusts the timestamp, and that a shooter speaks only of its own shots.
        let is_sound = (-MAX_TIMESTAMP..=MAX_TIMESTAMP).contains(&vouched)
            && batch.claims.iter().all(|claim| claim.shot.shooter == shooter);
        is_sound.then_some(Self { shooter, batch })
    }
}
