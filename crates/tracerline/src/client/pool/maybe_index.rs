//! An optional index that takes four bytes, where `Option<u32>` takes eight.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MaybeIndex(u32);

impl MaybeIndex {
    pub const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn some(index: u32) -> Self {
        debug_assert!(index != u32::MAX);
        Self(index)
    }

    #[inline(always)]
    pub fn get(self) -> Option<u32> {
        if self == Self::NONE { None } else { Some(self.0) }
    }
}
