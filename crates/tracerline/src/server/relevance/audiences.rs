//! Who has been told of each shot, and what a viewer that hears of it late must be told too.

use std::collections::VecDeque;

use crate::base::chains::{Chain, Chains};
use crate::base::id::{ActorId, ShotId};
use crate::base::slab::Slab;
use crate::base::slot_index::SlotIndex;
use crate::model::ending::Ending;
use crate::model::shot::Shot;
use crate::server::link::ServerLink;

/// A finished shot is kept this long, since a change to the level can still bring it an ending.
const LINGER: f64 = 1.0;
/// A viewer that hears of a shot this long after the others gets no flash for it.
const FLASH_WINDOW: f64 = 0.3;

#[derive(Clone, Copy, Debug)]
struct LiveShot {
    shot: Shot,
    accepted_at: f64,
    endings: Chain,
    /// Pellets.
    flying: u32,
    announced: bool,
}

#[derive(Debug)]
pub(crate) struct Audiences {
    shots: Slab<LiveShot>,
    slot_of: SlotIndex<ShotId>,
    /// For each slot, a bit for each seat that has been told.
    told: Vec<u64>,
    endings: Chains<Ending>,
    lingering: VecDeque<(f64, u32)>,
    newly_told: Vec<u64>,
}

impl Audiences {
    pub fn new(shots: usize, max_clients: usize) -> Self {
        let words = max_clients.div_ceil(64);
        Self {
            shots: Slab::with_capacity(2 * shots),
            slot_of: SlotIndex::with_capacity(2 * shots),
            told: Vec::with_capacity(2 * shots * words),
            endings: Chains::with_capacity(shots),
            lingering: VecDeque::with_capacity(shots),
            newly_told: vec![0; words],
        }
    }

    pub fn add(&mut self, shot: &Shot, pellets: u32, now: f64) -> u32 {
        let slot = self.shots.insert(LiveShot {
            shot: *shot,
            accepted_at: now,
            endings: Chain::EMPTY,
            flying: pellets,
            announced: false,
        });
        self.told.resize(self.shots.slots().len() * self.newly_told.len(), 0);
        let words = self.words(slot);
        self.told[words].fill(0);
        self.slot_of.insert(shot.id, slot);
        slot
    }

    pub fn slot(&self, id: ShotId) -> Option<u32> {
        self.slot_of.get(id)
    }

    pub fn slots(&self) -> u32 {
        self.shots.slots().len() as u32
    }

    /// Tells each viewer that has not been told and that `shows` accepts, with the shot's endings so far. `shows` is
    /// given a viewer's seat and id. With `newcomers`, only those seats are told, and they get no flash.
    #[inline]
    pub fn offer(
        &mut self,
        slot: u32,
        now: f64,
        newcomers: Option<&[u64]>,
        link: &mut ServerLink,
        mut shows: impl FnMut(&Shot, usize, ActorId) -> bool,
    ) {
        let (words, known) = (self.words(slot), &mut self.shots[slot]);
        let told = &mut self.told[words];
        let viewers = newcomers.unwrap_or(link.seats().taken());
        for ((new, told), viewers) in self.newly_told.iter_mut().zip(&*told).zip(viewers) {
            *new = if known.flying > 0 { viewers & !told } else { 0 };
        }
        link.seats().retain(&mut self.newly_told, |seat, viewer| shows(&known.shot, seat, viewer));
        told.iter_mut().zip(&self.newly_told).for_each(|(told, new)| *told |= new);
        let fresh = !std::mem::replace(&mut known.announced, true);
        if fresh || self.newly_told.iter().any(|&word| word != 0) {
            link.shot_to(
                &known.shot,
                newcomers.is_some() || now > known.accepted_at + FLASH_WINDOW,
                fresh,
                &self.newly_told,
            );
            self.endings.iter(known.endings).for_each(|ending| link.ending_to(ending, &self.newly_told));
        }
    }

    /// Passes an ending on to those who have been told of its shot, and keeps it for those who are yet to be.
    pub fn end(&mut self, ending: &Ending, link: &mut ServerLink) {
        let Some(slot) = self.slot(ending.shot) else { return };
        if self.shots[slot].announced {
            link.ending_to(ending, &self.told[self.words(slot)]);
        }
        if self.shots[slot].flying > 0 {
            self.endings.push_front(&mut self.shots[slot].endings, *ending);
        }
    }

    /// One of the shot's pellets has ended.
    pub fn finish(&mut self, id: ShotId, now: f64) {
        let Some(slot) = self.slot(id).filter(|&slot| self.shots[slot].flying > 0) else { return };
        self.shots[slot].flying -= 1;
        if self.shots[slot].flying > 0 {
            return;
        }
        self.endings.clear(&mut self.shots[slot].endings);
        if self.lingering.len() == self.lingering.capacity() {
            self.forget_oldest();
        }
        self.lingering.push_back((now, slot));
    }

    pub fn forget_before(&mut self, now: f64) {
        while self.lingering.front().is_some_and(|&(finished, _)| finished < now - LINGER) {
            self.forget_oldest();
        }
    }

    /// Whoever takes the seat next has been told nothing.
    pub fn vacate(&mut self, seat: usize) {
        self.told
            .iter_mut()
            .skip(seat / 64)
            .step_by(self.newly_told.len())
            .for_each(|word| *word &= !(1 << (seat % 64)));
    }

    fn forget_oldest(&mut self) {
        if let Some((_, slot)) = self.lingering.pop_front() {
            self.slot_of.remove(slot);
            self.shots.remove(slot);
        }
    }

    fn words(&self, slot: u32) -> std::ops::Range<usize> {
        let first = slot as usize * self.newly_told.len();
        first..first + self.newly_told.len()
    }
}
