//! Finds a slab's slot by its key.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::base::prefetch::prefetch;

/// Ends a bucket's list. It lies past every slot, so the bounds check of `links` is also the test for it.
const END: u32 = u32::MAX;

/// A hash table whose memory is all reserved, but which spreads over only as much of it as its entries need.
/// A reserved `HashMap` scatters a few entries over megabytes, and each lookup then misses the cache.
///
/// What [`hash`](crate::base::hash) says of keys holds here too.
#[derive(Debug)]
pub(crate) struct SlotIndex<K> {
    /// Each bucket's newest slot. Their number is a power of two, and at least twice that of `links`.
    heads: Vec<u32>,
    /// One for each slot that has ever been used. That of a removed slot is stale, and in no bucket's list.
    links: Vec<SlotLink<K>>,
}

#[derive(Clone, Copy, Debug)]
struct SlotLink<K> {
    key: K,
    /// The next older slot of its bucket.
    next: u32,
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
            let link = self.links.get(slot as usize)?;
            if link.key == key {
                return Some(slot);
            }
            slot = link.next;
        }
    }

    /// Every slot with this key, the latest first.
    pub fn all(&self, key: K) -> impl Iterator<Item = u32> {
        let bucket = std::iter::successors(Some(self.heads[self.bucket(key)]), |&slot| {
            Some(self.links.get(slot as usize)?.next)
        });
        bucket.filter(move |&slot| self.links.get(slot as usize).is_some_and(|link| link.key == key))
    }

    /// The slot is a removed one, or the lowest that has never been used.
    #[inline]
    pub fn insert(&mut self, key: K, slot: u32) {
        debug_assert!(slot as usize <= self.links.len());
        if slot as usize == self.links.len() {
            self.links.push(SlotLink { key, next: END });
            if 2 * self.links.len() > self.heads.len() {
                self.double();
            }
        }
        let bucket = self.bucket(key);
        self.links[slot as usize] = SlotLink { key, next: self.heads[bucket] };
        self.heads[bucket] = slot;
    }

    /// The slot is in the table.
    #[inline]
    pub fn remove(&mut self, slot: u32) {
        let SlotLink { key, next } = self.links[slot as usize];
        let bucket = self.bucket(key);
        let mut before = END;
        while *self.after(bucket, before) != slot {
            before = *self.after(bucket, before);
            debug_assert_ne!(before, END, "the slot is not in the table");
        }
        *self.after(bucket, before) = next;
    }

    /// Splits each bucket in two by the hash's next bit, keeping the order of its slots.
    #[cold]
    fn double(&mut self) {
        let half = self.heads.len();
        self.heads.resize(2 * half, END);
        for old_bucket in 0..half {
            let mut slot = std::mem::replace(&mut self.heads[old_bucket], END);
            // The last slot so far of the lower bucket, and of the upper one.
            let mut tails = [END; 2];
            while let Some(&SlotLink { key, next }) = self.links.get(slot as usize) {
                let bucket = self.bucket(key);
                let tail = &mut tails[bucket / half];
                *self.after(bucket, *tail) = slot;
                self.links[slot as usize].next = END;
                *tail = slot;
                slot = next;
            }
        }
    }

    /// What follows `slot` in a bucket's list. What follows `END` is the bucket's head.
    #[inline]
    fn after(&mut self, bucket: usize, slot: u32) -> &mut u32 {
        match self.links.get_mut(slot as usize) {
            Some(link) => &mut link.next,
            None => &mut self.heads[bucket],
        }
    }

    #[inline]
    fn bucket(&self, key: K) -> usize {
        debug_assert!(self.heads.len().is_power_of_two());
        FxBuildHasher.hash_one(key) as usize & (self.heads.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::id::{ActorId, ShotId};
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

    #[test]
    fn runs_of_shots_spread_over_the_buckets() {
        for (shooters, id_step) in [(1, 1), (64, 1), (64, 1 << 16), (4096, 1)] {
            let mut index = SlotIndex::with_capacity(4096);
            let mut counts = vec![0; 8192];
            let shot = |slot: u32| ShotId { shooter: ActorId(slot % shooters * id_step), number: slot / shooters };
            (0..4096).for_each(|slot| index.insert(shot(slot), slot));
            (0..4096).for_each(|slot| counts[index.bucket(shot(slot))] += 1);
            let longest = counts.into_iter().max().unwrap();
            assert!(longest <= 8, "{shooters} shooters, {id_step} apart: {longest}");
        }
    }
}
