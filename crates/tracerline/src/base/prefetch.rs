//! Asks for memory before it is needed.
//!
//! A game's own work empties the caches between two calls. Waiting for each line in turn then costs several times
//! more than the work itself, while asking for them together does not.

const CACHE_LINE: usize = 64;
/// More than this would push out what it had fetched first.
const MOST_BYTES: usize = 128 << 10;

/// How near to the processor the memory is brought.
#[derive(Clone, Copy)]
enum Cache {
    /// For a line or two that are needed at once.
    First,
    /// For lists, which would not fit in the first.
    Second,
}

/// Starts to load the items into the cache, unless there are too many to stay there.
#[inline]
pub(crate) fn prefetch<T>(items: &[T]) {
    if size_of_val(items) <= MOST_BYTES {
        let start = items.as_ptr().cast::<i8>();
        let lines = (start.addr() % CACHE_LINE + size_of_val(items)).div_ceil(CACHE_LINE);
        prefetch_lines(start, lines, Cache::Second);
    }
}

/// Starts to load `items[index]`, for an inner loop: it has no branch, and an index out of range is harmless.
#[inline(always)]
pub fn prefetch_item<T>(items: &[T], index: usize) {
    const { assert!(align_of::<T>() >= CACHE_LINE, "an item must start a cache line") };
    prefetch_lines(items.as_ptr().wrapping_add(index).cast(), size_of::<T>() / CACHE_LINE, Cache::First);
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch_lines(start: *const i8, lines: usize, cache: Cache) {
    use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline(always)]
        fn prefetch_line(_sse2: Sse2, address: *const i8, cache: Cache) {
            match cache {
                Cache::First => _mm_prefetch::<_MM_HINT_T0>(address),
                Cache::Second => _mm_prefetch::<_MM_HINT_T1>(address),
            }
        }
    );

    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        for line in 0..lines {
            prefetch_line(sse2, start.wrapping_add(line * CACHE_LINE), cache);
        }
    }
}

/// Stable Rust has no such hint for other processors.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn prefetch_lines(_start: *const i8, _lines: usize, _cache: Cache) {}
