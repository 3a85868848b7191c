//! What holds still in a target's hitboxes is kept once, in a rig. Each record has only the numbers that move.
//!
//! A rig never changes. A target gets a new one when more of it moves, or far less.

use std::ops::Range;

use crate::base::error::Error;
use crate::base::limits::MAX_HITBOXES;
use crate::base::slab::growth;
use crate::geometry::enclosure::Enclosure;
use crate::geometry::extent::Extent;
use crate::geometry::shape::Hitbox;
use crate::rewind::limb::{Hitboxes, Limb};

/// A rig has room for a power of two of limbs, and is reused by any target that needs as much.
const SIZES: usize = MAX_HITBOXES.ilog2() as usize + 1;
/// Ends a list of free rigs.
const NO_RIG: u32 = u32::MAX;
/// Each rig is looked at once in so many records, to see whether it has calmed down.
const REVIEW_EVERY: u32 = 4;
/// A new rig is worth its memory if it spares each record more than so many numbers.
const WORTH_SPARING: usize = 8;

/// Names one target's hitboxes in one record.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Posture {
    pub rig: u32,
    /// Where its moving numbers start among the record's.
    first_number: u32,
}

/// A target's hitboxes in the record before.
#[derive(Clone, Copy)]
pub(crate) struct Before<'a> {
    pub posture: Posture,
    /// Those of the whole record.
    pub numbers: &'a [f32],
}

#[derive(Clone, Debug)]
struct Rig {
    /// Round the limbs that do not move.
    still: Enclosure,
    limbs: Range<u32>,
    /// How many numbers each record has for it.
    moving: u32,
    next_free: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Rigs {
    rigs: Vec<Rig>,
    /// By rig, the time of the last record that has it. Infinite while it is free.
    last_used: Vec<f64>,
    limbs: Vec<Limb>,
    /// By size, the first free rig.
    free: [u32; SIZES],
    /// Those that were made for a record that has not been kept yet.
    unkept: Vec<u32>,
    /// Counts the records, and wraps.
    records: u32,
}

impl Rigs {
    pub fn new() -> Self {
        let (rigs, last_used, limbs, unkept) = Default::default();
        Self { rigs, last_used, limbs, free: [NO_RIG; SIZES], unkept, records: 0 }
    }

    /// Makes room for so many targets, and for the rigs that they will have had a moment ago.
    pub fn reserve(&mut self, targets: usize, hitboxes: usize) {
        let room = |count: usize, few: usize| 2 * count + (4 * count).min(few);
        let rigs = room(targets, 256);
        self.rigs.reserve_exact(rigs.saturating_sub(self.rigs.len()));
        self.last_used.reserve_exact(rigs.saturating_sub(self.last_used.len()));
        self.unkept.reserve_exact((2 * targets).saturating_sub(self.unkept.len()));
        self.limbs.reserve_exact(room(hitboxes, 4096).saturating_sub(self.limbs.len()));
    }

    /// Frees the rigs that no record from the time `oldest` on has.
    pub fn begin_record(&mut self, oldest: f64) {
        for rig in self.unkept.drain(..) {
            self.last_used[rig as usize] = f64::NEG_INFINITY;
        }
        for (index, last_used) in self.last_used.iter_mut().enumerate().filter(|(_, last_used)| **last_used < oldest) {
            let rig = &mut self.rigs[index];
            rig.next_free = std::mem::replace(&mut self.free[size_of_rig(rig.limbs.len())], index as u32);
            *last_used = f64::INFINITY;
        }
        self.records = self.records.wrapping_add(1);
    }

    pub fn keep_record(&mut self) {
        self.unkept.clear();
    }

    /// `numbers` are those of the posture's record.
    #[inline]
    pub fn hitboxes<'a>(&'a self, posture: Posture, numbers: &'a [f32]) -> Hitboxes<'a> {
        let Rig { limbs, moving, .. } = &self.rigs[posture.rig as usize];
        Hitboxes {
            limbs: &self.limbs[limbs.start as usize..limbs.end as usize],
            moving: &numbers[posture.first_number as usize..][..*moving as usize],
        }
    }

    /// Checks and stores a target's hitboxes for the record of `time`, whose `numbers` get those that move. Also gives a
    /// box round them.
    #[inline]
    pub fn store(
        &mut self,
        hitboxes: &[Hitbox],
        before: Option<Before<'_>>,
        time: f64,
        numbers: &mut Vec<f32>,
    ) -> Result<(Posture, Extent), Error> {
        let first_number = numbers.len();
        let mut has_calmed = false;
        if let Some(Before { posture: Posture { rig, .. }, .. }) = before
            && let Some(extent) = self.fit(rig, hitboxes, numbers)
        {
            let is_reviewed = self.records.wrapping_add(rig).is_multiple_of(REVIEW_EVERY);
            has_calmed = is_reviewed && before.is_some_and(|before| is_calmer(before, &numbers[first_number..]));
            if !has_calmed {
                let last_used = &mut self.last_used[rig as usize];
                *last_used = last_used.max(time);
                return Ok((Posture { rig, first_number: first_number as u32 }, extent));
            }
        }
        numbers.truncate(first_number);
        let extent = Enclosure::of(hitboxes)?;
        let rig = self.add(hitboxes, before, has_calmed, numbers);
        self.last_used[rig as usize] = time;
        Ok((Posture { rig, first_number: first_number as u32 }, extent))
    }

    /// Writes the moving numbers, and gives a box if the hitboxes are valid and differ from the rig in no others.
    #[inline]
    fn fit(&self, rig: u32, hitboxes: &[Hitbox], numbers: &mut Vec<f32>) -> Option<Extent> {
        let rig = &self.rigs[rig as usize];
        let limbs = &self.limbs[rig.limbs.start as usize..rig.limbs.end as usize];
        let (mut enclosure, first_number) = (rig.still, numbers.len());
        numbers.resize(first_number + rig.moving as usize, 0.0);
        let moving = &mut numbers[first_number..];
        for (limb, hitbox) in limbs.iter().zip(hitboxes) {
            if !limb.fits(hitbox) {
                return None;
            }
            if limb.moving != 0 {
                enclosure.add(&hitbox.shape);
                limb.write_moving(&hitbox.shape, moving);
            }
        }
        (limbs.len() == hitboxes.len() && enclosure.is_surely_valid()).then(|| enclosure.extent())
    }

    /// In the new rig, what has just moved moves. So does what moved before, unless that has calmed down.
    #[inline(never)]
    fn add(
        &mut self,
        hitboxes: &[Hitbox],
        before: Option<Before<'_>>,
        has_calmed: bool,
        numbers: &mut Vec<f32>,
    ) -> u32 {
        let rig = self.take_free(hitboxes.len());
        let start = self.rigs[rig as usize].limbs.start;
        let (mut still, first_number) = (Enclosure::EMPTY, numbers.len());
        for (index, hitbox) in hitboxes.iter().enumerate() {
            let old = before.map(|before| self.hitboxes(before.posture, before.numbers));
            let old = old.filter(|old| old.len() == hitboxes.len() && old.limbs[index].is_of_the_kind(&hitbox.shape));
            let moving = old.map_or(0, |old| {
                let moved = Limb::new(&Hitbox::new(old.zone(index), old.shape(index)), 0, 0).moved_in(hitbox);
                if has_calmed { moved } else { moved | old.limbs[index].moving }
            });
            let limb = Limb::new(hitbox, moving, (numbers.len() - first_number) as u16);
            numbers.resize(numbers.len() + moving.count_ones() as usize, 0.0);
            limb.write_moving(&hitbox.shape, &mut numbers[first_number..]);
            if moving == 0 {
                still.add(&hitbox.shape);
            }
            self.limbs[start as usize + index] = limb;
        }
        let (limbs, moving) = (start..start + hitboxes.len() as u32, (numbers.len() - first_number) as u32);
        self.rigs[rig as usize] = Rig { still, limbs, moving, next_free: NO_RIG };
        self.unkept.push(rig);
        rig
    }

    fn take_free(&mut self, limbs: usize) -> u32 {
        let size = size_of_rig(limbs);
        if let Some(rig) = self.rigs.get(self.free[size] as usize) {
            return std::mem::replace(&mut self.free[size], rig.next_free);
        }
        let (start, room) = (self.limbs.len(), 1 << size);
        if start + room > self.limbs.capacity() {
            self.limbs.reserve_exact(room + growth(start));
        }
        self.limbs.resize(start + room, Limb::UNUSED);
        self.rigs.push(Rig {
            still: Enclosure::EMPTY,
            limbs: start as u32..start as u32,
            moving: 0,
            next_free: NO_RIG,
        });
        self.last_used.push(f64::INFINITY);
        self.rigs.len() as u32 - 1
    }
}

fn size_of_rig(limbs: usize) -> usize {
    limbs.next_power_of_two().ilog2() as usize
}

/// Whether most of a rig's moving numbers are as they were in the record before.
fn is_calmer(before: Before<'_>, moving: &[f32]) -> bool {
    let earlier = &before.numbers[before.posture.first_number as usize..];
    let unmoved = moving.iter().zip(earlier).filter(|(now, then)| now == then).count();
    unmoved > WORTH_SPARING.max(moving.len() / 2)
}
