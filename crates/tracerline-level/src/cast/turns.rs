//! What each walk does next, kept in bits so that recording it takes no branch.

use crate::bvh::Link;

/// The lower of each slot's two bits.
const LOW_BITS: u64 = u64::MAX / 3;

/// Two bits for each slot: the kind of its next link, or zero.
#[derive(Default)]
pub struct Turns(u64);

impl Turns {
    pub const MAX_SLOTS: usize = 32;

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    /// The slot must have been taken.
    #[inline(always)]
    pub fn file(&mut self, slot: usize, next: Link) {
        self.0 |= u64::from(next.kind()) << (2 * slot);
    }

    /// Removes and returns the slots whose next link is of this kind.
    #[inline(always)]
    pub fn take(&mut self, kind: u32) -> Slots {
        let differences = self.0 ^ (LOW_BITS * u64::from(kind));
        let slots = !(differences | differences >> 1) & LOW_BITS;
        self.0 &= !(slots * 3);
        Slots(slots)
    }
}

/// A set of slots, spaced as in [`Turns`].
#[derive(Clone, Copy, Default)]
pub struct Slots(u64);

impl Slots {
    /// `count` is from 1 to [`Turns::MAX_SLOTS`].
    #[inline(always)]
    pub fn first(count: usize) -> Self {
        Self(LOW_BITS >> (2 * (Turns::MAX_SLOTS - count)))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub fn add_if(&mut self, condition: bool, slot: usize) {
        self.0 |= u64::from(condition) << (2 * slot);
    }
}

impl Iterator for Slots {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let slot = (self.0 != 0).then_some(self.0.trailing_zeros() as usize / 2)?;
        self.0 &= self.0 - 1;
        Some(slot)
    }
}
