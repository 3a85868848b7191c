//! Finds, in vector lanes, the targets that a segment may touch.
//!
//! The test is loose by more than its rounding, so every vector width leads to the same hits.

use fearless_simd::prelude::*;
use fearless_simd::{Level as Instructions, dispatch, f32x16};
use glam::{Vec3A, Vec4};

use crate::geometry::extent::{Extent, FatSegment, Hull};

pub(crate) const LANES: usize = 16;
/// So many blocks give one 64-bit mask of answers.
const BLOCKS_IN_A_MASK: usize = 64 / LANES;

/// The boxes of [`LANES`] targets, with one row for each axis.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct BoxLanes {
    center: [[f32; LANES]; 3],
    half: [[f32; LANES]; 3],
}

/// One box for each target of a record, which holds it until the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Boxes {
    /// The lanes beyond `len` hold boxes that nothing touches.
    blocks: Vec<BoxLanes>,
    len: usize,
}

impl Boxes {
    /// Makes room for so many boxes, all of which must then be set.
    pub fn resize(&mut self, count: usize) {
        let nothing = BoxLanes { center: [[0.0; LANES]; 3], half: [[Extent::NOTHING.half.x; LANES]; 3] };
        self.len = count;
        // A partly used block is made afresh, so that no old box stays in its spare lanes.
        self.blocks.truncate(count / LANES);
        self.blocks.resize(count.div_ceil(LANES), nothing);
    }

    #[inline]
    pub fn set(&mut self, index: usize, extent: Extent) {
        debug_assert!(index < self.len);
        let block = &mut self.blocks[index / LANES];
        for axis in 0..3 {
            block.center[axis][index % LANES] = extent.center[axis];
            block.half[axis][index % LANES] = extent.half[axis];
        }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Extent> {
        (0..self.len).map(|index| self.get(index))
    }

    #[inline]
    pub fn get(&self, index: usize) -> Extent {
        let BoxLanes { center, half } = &self.blocks[index / LANES];
        let lane = |rows: &[[f32; LANES]; 3]| {
            Vec3A::new(rows[0][index % LANES], rows[1][index % LANES], rows[2][index % LANES])
        };
        Extent { center: lane(center), half: lane(half) }
    }

    /// Round all of them. The boxes that nothing touches add nothing to it.
    pub fn hull(&self) -> Hull {
        let mut hull = Hull::EMPTY;
        for axis in 0..3 {
            let (mut min, mut max) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
            for block in &self.blocks {
                for (center, half) in block.center[axis].as_chunks().0.iter().zip(block.half[axis].as_chunks().0) {
                    min = min.min(Vec4::from_array(*center) - Vec4::from_array(*half));
                    max = max.max(Vec4::from_array(*center) + Vec4::from_array(*half));
                }
            }
            (hull.min[axis], hull.max[axis]) = (min.min_element(), max.max_element());
        }
        hull
    }

    /// Visits each box that the segment may touch, by rising index.
    #[inline]
    pub fn visit(&self, instructions: Instructions, segment: &FatSegment, mut visit: impl FnMut(usize)) {
        let middle = segment.middle.to_array();
        let half_span = segment.half_span.to_array();
        let margin = segment.margin;
        for (group, blocks) in self.blocks.chunks(BLOCKS_IN_A_MASK).enumerate() {
            let mut near = dispatch!(instructions, simd => overlaps(simd, blocks, middle, half_span, margin));
            while near != 0 {
                visit(group * 64 + near.trailing_zeros() as usize);
                near &= near - 1;
            }
        }
    }
}

/// The separating-axis test of a segment against boxes. It has no division, so no NaN can arise.
#[inline(always)]
fn overlaps<S: Simd>(simd: S, blocks: &[BoxLanes], middle: [f32; 3], half_span: [f32; 3], margin: f32) -> u64 {
    let [along_x, along_y, along_z] = half_span;
    let along = [f32x16::splat(simd, along_x), f32x16::splat(simd, along_y), f32x16::splat(simd, along_z)];
    let mut near = 0;
    for (index, block) in blocks.iter().enumerate() {
        let x = f32x16::load_array_ref(simd, &block.center[0]) - middle[0];
        let y = f32x16::load_array_ref(simd, &block.center[1]) - middle[1];
        let z = f32x16::load_array_ref(simd, &block.center[2]) - middle[2];
        let half_x = f32x16::load_array_ref(simd, &block.half[0]) + margin;
        let half_y = f32x16::load_array_ref(simd, &block.half[1]) + margin;
        let half_z = f32x16::load_array_ref(simd, &block.half[2]) + margin;
        near |= touching_lanes([x, y, z], [half_x, half_y, half_z], along) << (index * LANES);
    }
    near
}

/// The test of [`FatSegment::touches`] for a box and a segment in each lane, with a bit for each pair that may touch.
/// `offset` lies between their middles, and `half` is the box's with the segment's margin.
#[inline(always)]
pub(crate) fn touching_lanes<S: Simd>(offset: [f32x16<S>; 3], half: [f32x16<S>; 3], half_span: [f32x16<S>; 3]) -> u64 {
    let ([x, y, z], [half_x, half_y, half_z], [along_x, along_y, along_z]) = (offset, half, half_span);
    let (reach_x, reach_y, reach_z) = (along_x.abs(), along_y.abs(), along_z.abs());
    let touches = x.abs().simd_le(half_x + reach_x)
        & y.abs().simd_le(half_y + reach_y)
        & z.abs().simd_le(half_z + reach_z)
        & (y * along_z - z * along_y).abs().simd_le(half_y * reach_z + half_z * reach_y)
        & (z * along_x - x * along_z).abs().simd_le(half_z * reach_x + half_x * reach_z)
        & (x * along_y - y * along_x).abs().simd_le(half_x * reach_y + half_y * reach_x);
    touches.to_bitmask()
}
