//! Every shooter's testimony and every pellet that takes claims. It brings the two together.

use glam::DVec3;

use crate::base::error::Error;
use crate::base::hash::ByActor;
use crate::base::id::{ActorId, ShotId};
use crate::base::slab::Slab;
use crate::base::slot_index::SlotIndex;
use crate::geometry::ray_batch::RayBatch;
use crate::model::claim::{ClaimBatch, ClaimReceipt, ClaimSettings};
use crate::model::leg::Leg;
use crate::model::shot::Shot;
use crate::model::weapon::entry::WeaponEntry;
use crate::net::protocol::precedes;
use crate::rewind::window::Window;
use crate::server::resolver::claims::conduct::ClaimCounts;
use crate::server::resolver::claims::finding::Finding;
use crate::server::resolver::claims::open_pellet::{OpenPellet, Passed, Stage};
use crate::server::resolver::claims::testimony::{ClaimState, Testimony};
use crate::server::terms::Terms;

/// As many as a link can have clients.
const MAX_SHOOTERS: usize = 4096;
/// How long a claim waits for its shot, in seconds.
const LONGEST_EARLY: f64 = 1.0;

/// Every step looks at every wait, so this has all that it needs to know.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wait {
    open: u32,
    pub slot: u32,
    shooter: u32,
    pub shot: ShotId,
    timestamp: i64,
    /// The age that the word must reach.
    pub needs: f64,
    /// The newest record's time at which it ends in any case. A claim makes that at once.
    ends: f64,
}

#[derive(Debug)]
pub(crate) struct ClaimBook {
    pub settings: ClaimSettings,
    pub testimonies: Slab<Testimony>,
    testimony_of: ByActor<u32>,
    /// The testimonies that have claims which are not delivered yet.
    undelivered: Vec<u32>,
    pub open: Slab<OpenPellet>,
    open_of: SlotIndex<(ShotId, u16)>,
    /// Just those of the open pellets whose stage is [`Stage::Waiting`].
    waits: Vec<Wait>,
    /// For the lines of sight from claimed hits to their hitboxes.
    pub batch: RayBatch,
    /// Those of this step, once a recording has asked for them.
    pub findings: Option<Vec<Finding>>,
    /// Room to read a batch into.
    decoded: ClaimBatch,
}

impl ClaimBook {
    pub fn new(settings: ClaimSettings, pellets: usize) -> Self {
        Self {
            settings,
            testimonies: Slab::with_capacity(256),
            testimony_of: ByActor::default(),
            undelivered: Vec::with_capacity(256),
            open: Slab::with_capacity(pellets),
            open_of: SlotIndex::with_capacity(pellets),
            waits: Vec::with_capacity(pellets),
            batch: RayBatch::new(),
            findings: None,
            decoded: ClaimBatch::reserved(),
        }
    }

    /// The place of a shooter's testimony, which is begun if it has none.
    pub fn enrol(&mut self, shooter: ActorId) -> Result<u32, Error> {
        if let Some(&index) = self.testimony_of.get(&shooter) {
            return Ok(index);
        }
        if self.testimonies.len() == MAX_SHOOTERS {
            return Err(Error::Full { limit: "shooters with claims", capacity: MAX_SHOOTERS });
        }
        let index = self.testimonies.insert(Testimony::new());
        self.testimony_of.insert(shooter, index);
        Ok(index)
    }

    /// None of the shooter's pellets may be open.
    pub fn forget(&mut self, shooter: ActorId) {
        if let Some(index) = self.testimony_of.remove(&shooter) {
            self.undelivered.retain(|&undelivered| undelivered != index);
            self.testimonies.remove(index);
        }
    }

    pub fn counts(&self, shooter: ActorId) -> Option<&ClaimCounts> {
        self.testimony_of.get(&shooter).map(|&index| &self.testimonies[index].conduct.counts)
    }

    pub fn take(&mut self, shooter: ActorId, batch: &ClaimBatch) -> Result<Option<ClaimReceipt>, Error> {
        let index = self.enrol(shooter)?;
        if self.testimonies[index].take(batch) && !self.undelivered.contains(&index) {
            self.undelivered.push(index);
        }
        Ok(self.testimonies[index].receipt())
    }

    pub fn take_bytes(&mut self, shooter: ActorId, bytes: &[u8]) -> Result<(), Error> {
        let mut batch = std::mem::take(&mut self.decoded);
        let taken = batch.read_bytes(shooter, bytes).and_then(|()| self.take(shooter, &batch));
        self.decoded = batch;
        taken.map(drop)
    }

    /// What all pellets of a shot start with, but for their slots and legs. `shooter` is what [`Self::enrol`] gave.
    pub fn template(
        &self,
        shot: &Shot,
        shooter: u32,
        terms: &Terms,
        entry: &WeaponEntry,
        newest: Option<f64>,
    ) -> OpenPellet {
        let tolerance = terms.claims.unwrap_or_default();
        let lag = newest.map_or(0.0, |newest| (newest - shot.time()).max(0.0));
        let rewind_left = terms.rewind_left.min(entry.weapon.max_rewind - lag).max(0.0);
        OpenPellet {
            slot: 0,
            shooter,
            shot: shot.id,
            timestamp: shot.timestamp,
            tolerance,
            window: Window { back: tolerance.window.min(rewind_left), ahead: tolerance.window },
            steps_per_second: entry.steps_per_second(),
            patience: lag + self.settings.deadline,
            leg: Leg::new(DVec3::ZERO, DVec3::ZERO),
            settled: 0.0,
            passed: Passed::Nothing,
            claims_left: entry.weapon.pierce + 1,
            overruled_until: f64::NEG_INFINITY,
            clear_until: 0.0,
            waits_at: None,
            held: None,
            stage: Stage::New,
        }
    }

    /// Starts to take claims for a pellet, and gives its index among the open ones.
    pub fn open(&mut self, pellet: u16, open: OpenPellet) -> u32 {
        let index = self.open.insert(open);
        self.open_of.insert((open.shot, pellet), index);
        self.testimonies[open.shooter].next_fired = Some(open.shot.number.wrapping_add(1));
        index
    }

    /// Leaves the rest of a pellet's flight to the server, and refuses the claims that it still has.
    pub fn close(&mut self, index: u32) {
        let open = &self.open[index];
        debug_assert!(open.stage != Stage::Waiting);
        let is_its = |state: ClaimState| matches!(state, ClaimState::Delivered { open, .. } if open == index);
        self.testimonies[open.shooter].refuse(|pending| is_its(pending.state));
        self.open_of.remove(index);
        self.open.remove(index);
    }

    /// Gives each new claim to its pellet. If that is not waiting, `wake` is given its slot.
    pub fn deliver(&mut self, newest: f64, mut wake: impl FnMut(u32)) {
        let Self { settings, testimonies, undelivered, open, open_of, waits, .. } = self;
        undelivered.retain(|&index| {
            let testimony = &mut testimonies[index];
            let next_fired = testimony.next_fired;
            let mut any_early = false;
            testimony.refuse(|pending| {
                let since = match pending.state {
                    ClaimState::New => newest,
                    ClaimState::Early { since } => since,
                    ClaimState::Delivered { .. } => return false,
                };
                let claim = &pending.claim;
                let Some(found) = open_of.get((claim.shot, claim.pellet)) else {
                    let is_over = next_fired.is_some_and(|next| precedes(claim.shot.number, next));
                    let waits = !is_over && newest < since + LONGEST_EARLY;
                    pending.state = ClaimState::Early { since };
                    any_early |= waits;
                    return !waits;
                };
                let age = claim.progress as f64 / open[found].steps_per_second;
                if age > settings.horizon {
                    return true;
                }
                pending.state = ClaimState::Delivered { open: found, age };
                match waits.iter_mut().find(|wait| wait.open == found) {
                    Some(wait) => wait.ends = f64::NEG_INFINITY,
                    None => wake(open[found].slot),
                }
                false
            });
            any_early
        });
    }

    pub fn wait(&mut self, index: u32, needs: f64) {
        let open = &mut self.open[index];
        open.stage = Stage::Waiting;
        let OpenPellet { slot, shooter, shot, timestamp, .. } = *open;
        self.waits.push(Wait { open: index, slot, shooter, shot, timestamp, needs, ends: open.deadline(needs) });
    }

    /// Ends the wait of each pellet whose word has come or is overdue, and gives its slot.
    pub fn resume(&mut self, newest: f64, mut wake: impl FnMut(u32)) {
        let is_over = |wait: &mut Wait| {
            newest >= wait.ends || self.testimonies[wait.shooter].vouched_age(wait.shot, wait.timestamp) >= wait.needs
        };
        for wait in self.waits.extract_if(.., is_over) {
            self.open[wait.open].stage = Stage::Flying;
            wake(wait.slot);
        }
    }

    /// Ends a pellet's wait at once. Returns whether it was waiting.
    pub fn stop_waiting(&mut self, index: u32) -> bool {
        self.waits.retain(|wait| wait.open != index);
        std::mem::replace(&mut self.open[index].stage, Stage::Flying) == Stage::Waiting
    }

    /// The age of an open pellet's next claim of a hit.
    pub fn next_claim_age(&self, index: u32) -> Option<f64> {
        self.testimonies[self.open[index].shooter].next_claim(index).map(|(_, _, age)| age)
    }

    pub fn waits(&self) -> &[Wait] {
        &self.waits
    }
}
