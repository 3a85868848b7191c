//! The fixed set of tracer slots, and whom to evict when it is full.

use crate::base::prefetch::prefetch;
use crate::client::effect::TracerHandle;
use crate::client::pool::maybe_index::MaybeIndex;

#[derive(Clone, Copy, Debug)]
struct TracerSlot {
    /// Counts its uses. Only a handle of this generation is live.
    generation: u32,
    /// The pellet that it shows. With none, it is in the free list, and the fields below mean nothing.
    pellet: MaybeIndex,
    /// Which of the two lists it is in, and its neighbours there.
    own: bool,
    older: MaybeIndex,
    newer: MaybeIndex,
    /// Its place among this frame's tracers, once it has been drawn.
    drawn_at: MaybeIndex,
}

/// A doubly linked list of slots in use, in the order that they were taken. It has both ends, or neither.
#[derive(Clone, Copy, Debug)]
struct SlotList {
    oldest: MaybeIndex,
    newest: MaybeIndex,
}

#[derive(Debug)]
pub(crate) struct TracerSlots {
    slots: Vec<TracerSlot>,
    free: Vec<u32>,
    /// Other players' tracers.
    others: SlotList,
    own: SlotList,
}

impl TracerSlots {
    pub fn new(capacity: usize) -> Self {
        let none = MaybeIndex::NONE;
        let unused = TracerSlot { generation: 0, pellet: none, own: false, older: none, newer: none, drawn_at: none };
        let empty = SlotList { oldest: none, newest: none };
        Self { slots: vec![unused; capacity], free: (0..capacity as u32).rev().collect(), others: empty, own: empty }
    }

    /// Starts to fetch the slots that are likely to be in use, since the lowest are used first.
    pub fn prefetch(&self) {
        let live = self.slots.len() - self.free.len();
        prefetch(&self.slots[..self.slots.len().min(live + live / 2)]);
        prefetch(&self.free[self.free.len().saturating_sub(16)..]);
    }

    pub fn free(&self) -> usize {
        self.free.len()
    }

    /// The pellet to evict for a new tracer. Another player's tracer never displaces this player's.
    pub fn victim(&self, for_own: bool) -> Option<u32> {
        let slot = match self.others.oldest.get() {
            Some(slot) => slot,
            None if for_own => self.own.oldest.get()?,
            None => return None,
        };
        self.slots[slot as usize].pellet.get()
    }

    pub fn take(&mut self, pellet: u32, own: bool) -> Option<TracerHandle> {
        let index = self.free.pop()?;
        let list = if own { &mut self.own } else { &mut self.others };
        let older = list.newest;
        list.newest = MaybeIndex::some(index);
        match older.get() {
            Some(older) => self.slots[older as usize].newer = list.newest,
            None => list.oldest = list.newest,
        }
        let slot = &mut self.slots[index as usize];
        debug_assert!(slot.pellet == MaybeIndex::NONE);
        *slot = TracerSlot {
            generation: slot.generation.wrapping_add(1),
            pellet: MaybeIndex::some(pellet),
            own,
            older,
            newer: MaybeIndex::NONE,
            drawn_at: MaybeIndex::NONE,
        };
        Some(TracerHandle { slot: index, generation: slot.generation })
    }

    pub fn release(&mut self, handle: TracerHandle) {
        debug_assert!(self.pellet(handle).is_some());
        let TracerSlot { own, older, newer, .. } = self.slots[handle.slot as usize];
        let list = if own { &mut self.own } else { &mut self.others };
        match older.get() {
            Some(older) => self.slots[older as usize].newer = newer,
            None => list.oldest = newer,
        }
        match newer.get() {
            Some(newer) => self.slots[newer as usize].older = older,
            None => list.newest = older,
        }
        self.slots[handle.slot as usize].pellet = MaybeIndex::NONE;
        self.free.push(handle.slot);
    }

    #[inline]
    pub fn set_drawn_at(&mut self, handle: TracerHandle, position: usize) {
        self.slots[handle.slot as usize].drawn_at = MaybeIndex::some(position as u32);
    }

    /// The pellet that a handle shows, unless it is stale.
    #[inline]
    pub fn pellet(&self, handle: TracerHandle) -> Option<u32> {
        let slot = self.slots.get(handle.slot as usize)?;
        if slot.generation == handle.generation { slot.pellet.get() } else { None }
    }

    /// A handle's place among this frame's tracers, unless it is stale.
    pub fn drawn_at(&self, handle: TracerHandle) -> Option<usize> {
        self.pellet(handle)?;
        self.slots[handle.slot as usize].drawn_at.get().map(|position| position as usize)
    }
}
