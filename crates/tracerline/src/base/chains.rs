//! Many short lists in one block of memory.

use crate::base::slab::Slab;

/// The head of one list in [`Chains`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chain(u32);

impl Chain {
    pub const EMPTY: Self = Self(u32::MAX);
}

/// Many short lists in one block of memory.
#[derive(Debug)]
pub(crate) struct Chains<T> {
    links: Slab<(T, Chain)>,
}

impl<T: Copy> Chains<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { links: Slab::with_capacity(capacity) }
    }

    pub fn push_front(&mut self, chain: &mut Chain, value: T) {
        *chain = Chain(self.links.insert((value, *chain)));
    }

    pub fn iter(&self, mut chain: Chain) -> impl Iterator<Item = &T> {
        std::iter::from_fn(move || {
            let (value, next) = self.links.slots().get(chain.0 as usize)?;
            chain = *next;
            Some(value)
        })
    }

    pub fn clear(&mut self, chain: &mut Chain) {
        while *chain != Chain::EMPTY {
            self.links.remove(chain.0);
            *chain = self.links[chain.0].1;
        }
    }

    /// Moves the list into `values`, replacing what that held.
    #[inline]
    pub fn take(&mut self, chain: &mut Chain, values: &mut Vec<T>) {
        values.clear();
        while let Some((value, next)) = self.links.slots().get(chain.0 as usize) {
            values.push(*value);
            let taken = std::mem::replace(chain, *next);
            self.links.remove(taken.0);
        }
    }

    #[inline]
    pub fn put(&mut self, values: &[T]) -> Chain {
        let mut chain = Chain::EMPTY;
        for &value in values.iter().rev() {
            self.push_front(&mut chain, value);
        }
        chain
    }
}
