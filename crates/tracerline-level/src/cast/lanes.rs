//! Moves values between vector lanes.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::bvh::LANES;

/// Whether eight lanes can be reordered and packed in an instruction or two. If not, a plain loop is faster.
#[inline(always)]
pub fn are_cheap_to_move<S: Simd>() -> bool {
    S::f32s::LEN >= LANES
}

/// The lane at `position` in one of a node's orders.
#[inline(always)]
pub fn lane_at(order: u32, position: usize) -> usize {
    (order >> (4 * position)) as usize % LANES
}

#[inline(always)]
pub fn reorder<S: Simd>(simd: S, values: f32x8<S>, order: u32) -> f32x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return f32x8::load_array(simd, reorder_avx2(avx2, values.to_array(), order));
    }
    f32x8::from_fn(simd, |position| values[lane_at(order, position)])
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// The portable shuffle moves bytes, which takes several instructions in AVX2.
    #[inline(always)]
    fn reorder_avx2(avx2: Avx2, values: [f32; LANES], order: u32) -> [f32; LANES] {
        use fearless_simd::u32x8;
        let lanes = u32x8::splat(avx2, order) >> u32x8::load_array(avx2, [0, 4, 8, 12, 16, 20, 24, 28]);
        let moved = std::arch::x86_64::_mm256_permutevar8x32_ps(f32x8::load_array(avx2, values).into(), lanes.into());
        f32x8::simd_from(avx2, moved).to_array()
    }
);
