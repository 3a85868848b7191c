//! A list that is usually short.

use std::ops::{Deref, DerefMut};

/// Up to `N` items lie inside its owner, where reading them costs no further cache or page miss. More lie in memory
/// that was reserved at the start, which the usual small vectors would allocate only then.
#[derive(Debug)]
pub(crate) struct InlineVec<T, const N: usize> {
    len: usize,
    /// Holds the items while `len <= N`, and is stale otherwise.
    inline: [T; N],
    /// Holds all the items while `len > N`, and is stale otherwise.
    spilled: Vec<T>,
}

impl<T: Copy, const N: usize> InlineVec<T, N> {
    /// `filler` stands in the unused places, and is never read.
    pub fn with_capacity(capacity: usize, filler: T) -> Self {
        Self { len: 0, inline: [filler; N], spilled: Vec::with_capacity(capacity) }
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if let Some(place) = self.inline.get_mut(self.len) {
            *place = item;
        } else {
            self.push_spilled(item);
        }
        self.len += 1;
    }

    pub fn insert(&mut self, index: usize, item: T) {
        self.push(item);
        self[index..].rotate_right(1);
    }

    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        let items = &mut **self;
        let mut kept = 0;
        for index in 0..items.len() {
            if keep(&mut items[index]) {
                items[kept] = items[index];
                kept += 1;
            }
        }
        self.truncate(kept);
    }

    #[inline]
    pub fn remove_first(&mut self, count: usize) {
        self.copy_within(count.., 0);
        self.truncate(self.len - count);
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        if self.len > N {
            self.truncate_spilled(len);
        }
        self.len = self.len.min(len);
    }

    #[cold]
    fn push_spilled(&mut self, item: T) {
        if self.len == N {
            self.spilled.clear();
            self.spilled.extend_from_slice(&self.inline);
        }
        debug_assert_eq!(self.spilled.len(), self.len);
        self.spilled.push(item);
    }

    #[cold]
    fn truncate_spilled(&mut self, len: usize) {
        debug_assert_eq!(self.spilled.len(), self.len);
        // In case what is left fits inline again.
        self.inline.copy_from_slice(&self.spilled[..N]);
        self.spilled.truncate(len);
    }
}

impl<T, const N: usize> Deref for InlineVec<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        if self.len <= N { &self.inline[..self.len] } else { &self.spilled }
    }
}

impl<T, const N: usize> DerefMut for InlineVec<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        if self.len <= N { &mut self.inline[..self.len] } else { &mut self.spilled }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_what_a_vector_holds() {
        let (mut inline, mut list) = (InlineVec::<u32, 4>::with_capacity(64, 0), Vec::new());
        let mut random = fastrand::Rng::with_seed(1);
        for item in 0..5000 {
            let index = random.usize(..=list.len());
            match random.u8(..12) {
                0 => (inline.truncate(index), list.truncate(index)),
                1 => (inline.remove_first(index), drop(list.drain(..index))),
                2 => (inline.retain(|kept| *kept % 3 != item % 3), list.retain(|kept| kept % 3 != item % 3)),
                3..6 => (inline.insert(index, item), list.insert(index, item)),
                _ => (inline.push(item), list.push(item)),
            };
            assert_eq!(*inline, *list);
        }
    }
}
