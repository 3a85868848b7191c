//! Asks for memory before it is needed.
//!
//! A game's own work empties the caches between two calls. Waiting for each line in turn then costs several times
//! more than the work itself, while asking for them together does not.

/// More than this would push out what it had fetched first.
const MOST_BYTES: usize = 128 << 10;

/// Starts to load the items into the cache, unless there are too many to stay there.
#[inline]
pub(crate) fn prefetch<T>(items: &[T]) {
    if size_of_val(items) <= MOST_BYTES {
        prefetch_bytes(items.as_ptr().cast(), size_of_val(items));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn prefetch_bytes(start: *const i8, bytes: usize) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    const CACHE_LINE: usize = 64;

    fearless_simd::kernel!(
        #[inline(always)]
        fn prefetch_line(_sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T1>(address);
        }
    );

    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        let lines = (start.addr() % CACHE_LINE + bytes).div_ceil(CACHE_LINE);
        (0..lines).for_each(|line| prefetch_line(sse2, start.wrapping_add(line * CACHE_LINE)));
    }
}

/// Stable Rust has no such hint for other processors.
#[cfg(not(target_arch = "x86_64"))]
#[inline]
fn prefetch_bytes(_start: *const i8, _bytes: usize) {}
