//! Asks for memory a turn before it is needed. Without this, waiting for leaves and faces is a third of a ray's time.

use fearless_simd::Simd;

/// Starts to load `items[index]` into the cache. An index out of range is harmless.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn prefetch<S: Simd, T>(simd: S, items: &[T], index: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    const CACHE_LINE: usize = 64;

    fearless_simd::kernel!(
        #[inline(always)]
        fn prefetch_line(_sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );

    if let Some(sse2) = simd.level().as_sse2() {
        let start = items.as_ptr().wrapping_add(index).cast::<i8>();
        for line in 0..size_of::<T>().div_ceil(CACHE_LINE) {
            prefetch_line(sse2, start.wrapping_add(line * CACHE_LINE));
        }
    }
}

/// Stable Rust has no such hint for other processors.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub fn prefetch<S: Simd, T>(_simd: S, _items: &[T], _index: usize) {}
