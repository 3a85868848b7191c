//! The fixed set of tracer slots, and whom to evict when it is full.

use crate::base::prefetch::prefetch;
use crate::client::effect::TracerHandle;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Slot {
    generation: u32,
    /// The pellet that it shows, or `NONE`.
    pellet: u32,
    own: bool,
    older: u32,
    newer: u32,
    /// Its place among this frame's tracers.
    drawn_at: u32,
}

/// The oldest and the newest of a list of live slots.
#[derive(Clone, Copy, Debug)]
struct Queue {
    oldest: u32,
    newest: u32,
}

#[derive(Debug)]
pub(crate) struct Slots {
    slots: Vec<Slot>,
    free: Vec<u32>,
    /// Other players' tracers, then this player's.
    queues: [Queue; 2],
}

impl Slots {
    pub fn new(capacity: usize) -> Self {
        let unused = Slot { generation: 0, pellet: NONE, own: false, older: NONE, newer: NONE, drawn_at: NONE };
        let empty = Queue { oldest: NONE, newest: NONE };
        Self { slots: vec![unused; capacity], free: (0..capacity as u32).rev().collect(), queues: [empty; 2] }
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
        let queues = &self.queues[..1 + usize::from(for_own)];
        queues.iter().find_map(|queue| self.slots.get(queue.oldest as usize)).map(|slot| slot.pellet)
    }

    pub fn take(&mut self, pellet: u32, own: bool) -> Option<TracerHandle> {
        let index = self.free.pop()?;
        let queue = &mut self.queues[usize::from(own)];
        let older = std::mem::replace(&mut queue.newest, index);
        *self.slots.get_mut(older as usize).map_or(&mut queue.oldest, |slot| &mut slot.newer) = index;
        let slot = &mut self.slots[index as usize];
        *slot = Slot { generation: slot.generation.wrapping_add(1), pellet, own, older, newer: NONE, drawn_at: NONE };
        Some(TracerHandle { slot: index, generation: slot.generation })
    }

    pub fn release(&mut self, handle: TracerHandle) {
        let Slot { own, older, newer, .. } = self.slots[handle.slot as usize];
        let queue = &mut self.queues[usize::from(own)];
        *self.slots.get_mut(older as usize).map_or(&mut queue.oldest, |slot| &mut slot.newer) = newer;
        *self.slots.get_mut(newer as usize).map_or(&mut queue.newest, |slot| &mut slot.older) = older;
        self.slots[handle.slot as usize].pellet = NONE;
        self.free.push(handle.slot);
    }

    pub fn set_drawn_at(&mut self, handle: TracerHandle, index: usize) {
        self.slots[handle.slot as usize].drawn_at = index as u32;
    }

    /// The pellet that a live handle shows, and its place among this frame's tracers.
    pub fn get(&self, handle: TracerHandle) -> Option<(u32, usize)> {
        let slot = self.slots.get(handle.slot as usize)?;
        (slot.generation == handle.generation && slot.pellet != NONE).then_some((slot.pellet, slot.drawn_at as usize))
    }
}
