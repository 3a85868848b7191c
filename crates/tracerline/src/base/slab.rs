//! Values at stable indices.

use std::ops::{Index, IndexMut};

use crate::base::prefetch::prefetch;

/// So many slot numbers fill a cache line.
const SLOTS_PER_LINE: usize = 16;

/// Values at stable indices. The slot freed last is used next, which keeps the working set small.
///
/// A freed slot keeps its old value until it is reused, so that a lookup needs no occupancy check.
#[derive(Debug)]
pub(crate) struct Slab<T> {
    values: Vec<T>,
    /// Slots of `values`, each at most once. It has room for all of them, so that `remove` never allocates.
    free: Vec<u32>,
}

impl<T> Slab<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { values: Vec::with_capacity(capacity), free: Vec::with_capacity(capacity) }
    }

    /// The slots in use.
    pub fn len(&self) -> usize {
        self.values.len() - self.free.len()
    }

    /// Every slot that has ever been used, the freed ones too.
    pub fn slots(&self) -> &[T] {
        &self.values
    }

    /// Starts to fetch the list of the slots that are used next.
    #[inline]
    pub fn prefetch_free(&self) {
        prefetch(&self.free[self.free.len().saturating_sub(SLOTS_PER_LINE)..]);
    }

    /// Starts to fetch the slot that will be used after so many others.
    #[inline]
    pub fn prefetch_vacant(&self, after: usize) {
        if let Some(&slot) = self.free.iter().rev().nth(after) {
            self.prefetch_slot(slot);
        }
    }

    #[inline]
    pub fn prefetch_slot(&self, slot: u32) {
        if let Some(value) = self.values.get(slot as usize) {
            prefetch(std::slice::from_ref(value));
        }
    }

    pub fn slots_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    #[inline]
    pub fn insert(&mut self, value: T) -> u32 {
        if let Some(slot) = self.free.pop() {
            self[slot] = value;
            return slot;
        }
        if self.values.len() == self.values.capacity() {
            self.values.reserve_exact(growth(self.values.len()));
            self.free.reserve_exact(self.values.capacity());
        }
        self.values.push(value);
        self.values.len() as u32 - 1
    }

    /// The slot is in use.
    pub fn remove(&mut self, slot: u32) {
        debug_assert!((slot as usize) < self.values.len() && self.len() > 0);
        debug_assert_ne!(self.free.last(), Some(&slot), "the slot was freed twice");
        self.free.push(slot);
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    fn index(&self, slot: u32) -> &T {
        &self.values[slot as usize]
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.values[slot as usize]
    }
}

/// By how much a list grows that only some pellets need. Doubling would waste more than most of them use.
pub(crate) fn growth(len: usize) -> usize {
    len / 4 + 16
}
