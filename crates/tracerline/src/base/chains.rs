//! Many short lists in one block of memory.

use crate::base::slab::Slab;

/// The head of one list in [`Chains`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chain(u32);

impl Chain {
    /// It lies past every slot, so the bounds check of a lookup is also the test for it.
    pub const EMPTY: Self = Self(u32::MAX);
}

/// Singly linked lists that share one slab. Whoever holds a [`Chain`] must clear or take it, or its links stay in use.
#[derive(Debug)]
pub(crate) struct Chains<T> {
    /// Each link in use is in exactly one list.
    links: Slab<ChainLink<T>>,
}

#[derive(Clone, Copy, Debug)]
struct ChainLink<T> {
    value: T,
    rest: Chain,
}

impl<T: Copy> Chains<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { links: Slab::with_capacity(capacity) }
    }

    pub fn push_front(&mut self, chain: &mut Chain, value: T) {
        *chain = Chain(self.links.insert(ChainLink { value, rest: *chain }));
    }

    pub fn iter(&self, mut chain: Chain) -> impl Iterator<Item = &T> {
        std::iter::from_fn(move || {
            let link = self.links.slots().get(chain.0 as usize)?;
            chain = link.rest;
            Some(&link.value)
        })
    }

    /// Puts a value before the first one that `is_later`, or else last.
    pub fn insert_before(&mut self, chain: &mut Chain, value: T, is_later: impl Fn(&T) -> bool) {
        let place = self.iter(*chain).take_while(|&earlier| !is_later(earlier)).count();
        self.edit_from(chain, place, |chains, rest| chains.push_front(rest, value));
    }

    /// Drops all but the first values.
    pub fn truncate(&mut self, chain: &mut Chain, length: usize) {
        self.edit_from(chain, length, Self::clear);
    }

    /// Works on the list that follows so many values, if there are as many.
    fn edit_from(&mut self, chain: &mut Chain, skipped: usize, edit: impl FnOnce(&mut Self, &mut Chain)) {
        let Some(last_skipped) = skipped.checked_sub(1) else { return edit(self, chain) };
        let mut links = std::iter::successors(Some(*chain), |link| Some(self.links.slots().get(link.0 as usize)?.rest));
        let Some(Chain(before)) = links.nth(last_skipped).filter(|&link| link != Chain::EMPTY) else { return };
        let mut rest = self.links[before].rest;
        edit(self, &mut rest);
        self.links[before].rest = rest;
    }

    pub fn clear(&mut self, chain: &mut Chain) {
        while self.pop_front(chain).is_some() {}
    }

    /// Moves the list into `values`, replacing what that held.
    #[inline]
    pub fn take(&mut self, chain: &mut Chain, values: &mut Vec<T>) {
        values.clear();
        while let Some(value) = self.pop_front(chain) {
            values.push(value);
        }
    }

    /// Makes a new list of `values`, in their order.
    #[inline]
    pub fn put(&mut self, values: &[T]) -> Chain {
        let mut chain = Chain::EMPTY;
        for &value in values.iter().rev() {
            self.push_front(&mut chain, value);
        }
        chain
    }

    #[inline]
    pub fn pop_front(&mut self, chain: &mut Chain) -> Option<T> {
        let ChainLink { value, rest } = *self.links.slots().get(chain.0 as usize)?;
        self.links.remove(chain.0);
        *chain = rest;
        Some(value)
    }
}
