//! Finds a slab's slot by its key.

use std::hash::{Hash, Hasher};

use crate::base::hash::WordHasher;
use crate::base::prefetch::prefetch;

const END: u32 = u32::MAX;

/// A hash table whose memory is all reserved, but which spreads over only as much of it as its entries need.
/// A reserved `HashMap` scatters a few entries over megabytes, and each lookup then misses the cache.
#[derive(Debug)]
pub(crate) struct SlotIndex<K> {
    heads: Vec<u32>,
    /// By slot: its key, and the next slot of its bucket.
    links: Vec<(K, u32)>,
}

impl<K: Copy + Eq + Hash> SlotIndex<K> {
    pub fn with_capacity(slots: usize) -> Self {
        let mut heads = Vec::with_capacity((2 * slots).next_power_of_two());
        heads.push(END);
        Self { heads, links: Vec::with_capacity(slots) }
    }

    pub fn prefetch(&self) {
        prefetch(&self.heads);
        prefetch(&self.links);
    }

    /// Of two slots with one key, the one that was inserted later.
    #[inline]
    pub fn get(&self, key: K) -> Option<u32> {
        let mut slot = self.heads[self.bucket(key)];
        loop {
            let &(found, next) = self.links.get(slot as usize)?;
            if found == key {
                return Some(slot);
            }
            slot = next;
        }
    }

    /// The slot is a removed one, or the lowest that has never been used.
    #[inline]
    pub fn insert(&mut self, key: K, slot: u32) {
        if slot as usize == self.links.len() {
            self.links.push((key, END));
            if 2 * self.links.len() > self.heads.len() {
                self.double();
            }
        }
        let bucket = self.bucket(key);
        self.links[slot as usize] = (key, std::mem::replace(&mut self.heads[bucket], slot));
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        let (key, next) = self.links[slot as usize];
        let (bucket, mut before) = (self.bucket(key), END);
        while *self.after(bucket, before) != slot {
            before = *self.after(bucket, before);
        }
        *self.after(bucket, before) = next;
    }

    #[cold]
    fn double(&mut self) {
        let half = self.heads.len();
        self.heads.resize(2 * half, END);
        for bucket in 0..half {
            let (mut slot, mut tails) = (std::mem::replace(&mut self.heads[bucket], END), [END; 2]);
            while let Some(link) = self.links.get_mut(slot as usize) {
                let (key, next) = (link.0, std::mem::replace(&mut link.1, END));
                let bucket = self.bucket(key);
                *self.after(bucket, std::mem::replace(&mut tails[bucket / half], slot)) = slot;
                slot = next;
            }
        }
    }

    /// The link that leaves a slot, or the bucket's head.
    #[inline]
    fn after(&mut self, bucket: usize, slot: u32) -> &mut u32 {
        self.links.get_mut(slot as usize).map_or(&mut self.heads[bucket], |link| &mut link.1)
    }

    #[inline]
    fn bucket(&self, key: K) -> usize {
        let mut hasher = WordHasher::default();
        key.hash(&mut hasher);
        hasher.finish() as usize & (self.heads.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::slab::Slab;

    #[test]
    fn it_finds_what_a_list_finds() {
        let (mut index, mut slab, mut list) = (SlotIndex::with_capacity(8), Slab::with_capacity(8), Vec::new());
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let key = random.u32(..300);
            assert_eq!(index.get(key), list.iter().copied().rfind(|&slot| slab[slot] == key));
            if list.is_empty() || random.u8(..5) < 3 {
                list.push(slab.insert(key));
                index.insert(key, list[list.len() - 1]);
            } else {
                let slot = list.remove(random.usize(..list.len()));
                index.remove(slot);
                slab.remove(slot);
            }
        }
    }
}
