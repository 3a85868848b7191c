//! Counts what this thread takes from the heap.
#![allow(unsafe_code, reason = "wraps the system's allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// Not atomics, which would slow the rivals' allocations.
thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static HELD: Cell<isize> = const { Cell::new(0) };
}

/// Allocations and reallocations so far.
pub fn allocations() -> u64 {
    ALLOCATIONS.get()
}

/// The bytes that dropping a value gives back: all that it had reserved, used or not.
pub fn freed_by<T>(value: T) -> usize {
    let before = HELD.get();
    drop(value);
    (before - HELD.get()).max(0) as usize
}

struct Counting;

fn count(allocations: u64, bytes: isize) {
    ALLOCATIONS.set(ALLOCATIONS.get() + allocations);
    HELD.set(HELD.get() + bytes);
}

// SAFETY: every call goes unchanged to the system's allocator, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(1, size as isize - layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, -(layout.size() as isize));
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    #[test]
    fn reserved_capacity_counts() {
        let before = super::allocations();
        let mut numbers = black_box(Vec::<u32>::with_capacity(10));
        numbers.reserve_exact(1000);
        assert_eq!(super::allocations() - before, 2);
        assert_eq!(super::freed_by(numbers), 4000);
    }
}
