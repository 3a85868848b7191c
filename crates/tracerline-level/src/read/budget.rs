//! Holds the memory that reading one level takes under its limit.

use std::cell::Cell;
use std::io;

use crate::Cause;
use crate::limits::MAX_MEMORY_BYTES;

/// The bytes that are in use. Whatever grows with a file is entered here before it is allocated.
#[derive(Default)]
pub struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    /// The bytes that are left.
    pub fn room(&self) -> usize {
        MAX_MEMORY_BYTES - self.spent.get()
    }

    /// For memory that is freed again before more is spent.
    pub fn check(&self, bytes: usize) -> Result<(), Cause> {
        if bytes <= self.room() { Ok(()) } else { Err(Self::exhausted()) }
    }

    pub fn spend(&self, bytes: usize) -> Result<(), Cause> {
        self.check(bytes).map(|()| self.spent.set(self.spent.get() + bytes))
    }

    pub fn refund(&self, bytes: usize) {
        self.spent.set(self.spent.get() - bytes);
    }

    /// Makes room for just `more` items.
    pub fn reserve<T>(&self, list: &mut Vec<T>, more: usize) -> Result<(), Cause> {
        self.spend(more.saturating_mul(size_of::<T>()))?;
        list.try_reserve_exact(more).map_err(|_| Cause::Io(io::ErrorKind::OutOfMemory.into()))
    }

    pub fn push<T>(&self, list: &mut Vec<T>, item: T) -> Result<(), Cause> {
        if list.len() == list.capacity() {
            self.reserve(list, growth(list.len()))?;
        }
        list.push(item);
        Ok(())
    }

    /// A list of `length` default items.
    pub fn defaults<T: Default>(&self, length: usize) -> Result<Vec<T>, Cause> {
        let mut list = Vec::new();
        self.reserve(&mut list, length)?;
        list.resize_with(length, T::default);
        Ok(list)
    }

    pub fn exhausted() -> Cause {
        Cause::TooLarge { what: "bytes of memory to read it", limit: MAX_MEMORY_BYTES }
    }
}

/// The items by which a full list grows. Doubling could waste half of the budget.
pub fn growth(length: usize) -> usize {
    length / 8 + 1
}
