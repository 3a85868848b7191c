//! The triangles of a leaf that await the exact test, to be taken nearest first.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};

use crate::bvh::LANES;

const LANE_BITS: i32 = LANES as i32 - 1;
const ABSENT: i32 = i32::MAX;

/// For each, the bits of a distance that it cannot be nearer than, with its lane in place of the last three.
#[derive(Clone, Copy, Default)]
pub struct Candidates([i32; LANES]);

impl Candidates {
    /// A NaN in `earliest` means that nothing is known.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, present: mask32x8<S>, earliest: f32x8<S>) -> Self {
        let earliest = earliest.simd_gt(0.0).select(earliest, f32x8::splat(simd, 0.0));
        let keys = (earliest.to_bits().cast_signed() & !LANE_BITS) | i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        Self(present.select(keys, i32x8::splat(simd, ABSENT)).to_array())
    }

    /// Removes the nearest. Returns its lane, and whether there was one that may lie within `reach`.
    #[inline(always)]
    pub fn pop<S: Simd>(&mut self, simd: S, reach: f32) -> (usize, bool) {
        let keys = i32x8::load_array_ref(simd, &self.0);
        let nearest = keys.reduce_min();
        self.0 = keys.simd_eq(nearest).select(i32x8::splat(simd, ABSENT), keys).to_array();
        ((nearest & LANE_BITS) as usize, nearest & !LANE_BITS <= reach.to_bits().cast_signed())
    }
}
