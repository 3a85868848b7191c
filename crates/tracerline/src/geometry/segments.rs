//! Finds, in vector lanes, the segments that a box may touch.

use fearless_simd::prelude::*;
use fearless_simd::{Level as Instructions, dispatch, f32x16};
use glam::Vec3A;

use crate::geometry::boxes::{LANES, touching_lanes};
use crate::geometry::extent::{Extent, FatSegment, Hull};

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct SegmentLanes {
    middle: [[f32; LANES]; 3],
    half_span: [[f32; LANES]; 3],
    margin: [f32; LANES],
    owner: [u32; LANES],
}

/// A list of segments, each with the number by which its maker knows it.
#[derive(Debug)]
pub(crate) struct Segments {
    /// The lanes beyond `len` are stale.
    blocks: Vec<SegmentLanes>,
    len: usize,
    hull: Hull,
    instructions: Instructions,
}

impl Segments {
    /// No box touches it.
    pub const NOTHING: FatSegment =
        FatSegment { middle: Vec3A::ZERO, half_span: Vec3A::ZERO, margin: f32::NEG_INFINITY };

    pub fn with_capacity(segments: usize) -> Self {
        let blocks = Vec::with_capacity(segments.div_ceil(LANES));
        Self { blocks, len: 0, hull: Hull::EMPTY, instructions: Instructions::new() }
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.hull = Hull::EMPTY;
    }

    #[inline(always)]
    pub fn push(&mut self, owner: u32, segment: &FatSegment) {
        if self.len == self.blocks.len() * LANES {
            self.blocks.push(SegmentLanes::default());
        }
        self.write(self.len, owner, segment);
        self.len += 1;
    }

    /// For a list that has each owner's one segment at the owner's own number, and is never pushed to.
    #[inline(always)]
    pub fn set(&mut self, owner: u32, segment: &FatSegment) {
        while self.len <= owner as usize {
            self.push(self.len as u32, &Self::NOTHING);
        }
        self.write(owner as usize, owner, segment);
    }

    #[inline(always)]
    fn write(&mut self, place: usize, owner: u32, segment: &FatSegment) {
        let (block, lane) = (&mut self.blocks[place / LANES], place % LANES);
        for axis in 0..3 {
            block.middle[axis][lane] = segment.middle[axis];
            block.half_span[axis][lane] = segment.half_span[axis];
        }
        block.margin[lane] = segment.margin;
        block.owner[lane] = owner;
        self.hull = self.hull.join(segment.hull());
    }

    /// Adds to `owners` that of each segment which may touch the box, in the order that they were pushed.
    pub fn find(&self, extent: &Extent, owners: &mut Vec<u32>) {
        if self.hull.overlaps(extent.hull()) {
            dispatch!(self.instructions, simd => self.find_in_lanes(simd, extent, owners));
        }
    }

    #[inline(always)]
    fn find_in_lanes<S: Simd>(&self, simd: S, extent: &Extent, owners: &mut Vec<u32>) {
        let (center, half) = (extent.center.to_array(), extent.half.to_array());
        for (index, block) in self.blocks[..self.len.div_ceil(LANES)].iter().enumerate() {
            let x = f32x16::load_array_ref(simd, &block.middle[0]) - center[0];
            let y = f32x16::load_array_ref(simd, &block.middle[1]) - center[1];
            let z = f32x16::load_array_ref(simd, &block.middle[2]) - center[2];
            let along_x = f32x16::load_array_ref(simd, &block.half_span[0]);
            let along_y = f32x16::load_array_ref(simd, &block.half_span[1]);
            let along_z = f32x16::load_array_ref(simd, &block.half_span[2]);
            let margin = f32x16::load_array_ref(simd, &block.margin);
            let padded = [margin + half[0], margin + half[1], margin + half[2]];
            let mut lanes = touching_lanes([x, y, z], padded, [along_x, along_y, along_z]);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                if index * LANES + lane < self.len {
                    owners.push(block.owner[lane % LANES]);
                }
                lanes &= lanes - 1;
            }
        }
    }
}
