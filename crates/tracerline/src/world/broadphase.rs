//! Finds, in vector lanes, the targets that a segment may touch.
//!
//! The test is loose by more than its rounding, so every vector width leads to the same hits.

use fearless_simd::prelude::*;
use fearless_simd::{Level as Instructions, dispatch, f32x16};
use glam::DVec3;

use super::pose::SweptSphere;

const LANES: usize = 16;
/// Blocks whose answers fit one mask.
const GROUP: usize = 64 / LANES;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Block {
    center: [[f32; LANES]; 3],
    half: [[f32; LANES]; 3],
}

/// One box for each target of a record, which holds it until the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Boxes {
    blocks: Vec<Block>,
}

impl Boxes {
    /// `None` stands for a target that has no hitboxes.
    pub fn fill(&mut self, spheres: impl ExactSizeIterator<Item = Option<SweptSphere>>) {
        self.blocks.clear();
        let nothing = Block { center: [[0.0; LANES]; 3], half: [[-1e20; LANES]; 3] };
        self.blocks.resize(spheres.len().div_ceil(LANES), nothing);
        for (index, sphere) in spheres.enumerate() {
            let Some(sphere) = sphere else { continue };
            let center = sphere.from + sphere.span * 0.5;
            let half = sphere.span.abs() * 0.5 + sphere.radius;
            let half = half + rounding(center, half);
            let block = &mut self.blocks[index / LANES];
            for axis in 0..3 {
                block.center[axis][index % LANES] = center[axis] as f32;
                block.half[axis][index % LANES] = half[axis] as f32;
            }
        }
    }

    /// Visits, in order, each box that a ball of `radius` may touch on its way.
    #[inline]
    pub fn visit(&self, instructions: Instructions, from: DVec3, to: DVec3, radius: f64, mut visit: impl FnMut(usize)) {
        let (middle, half_span) = ((from + to) * 0.5, (to - from) * 0.5);
        let margin = (radius + rounding(middle, half_span)) as f32;
        let (middle, half_span) = (middle.as_vec3().to_array(), half_span.as_vec3().to_array());
        for (group, blocks) in self.blocks.chunks(GROUP).enumerate() {
            let mut near = dispatch!(instructions, simd => overlaps(simd, blocks, middle, half_span, margin));
            while near != 0 {
                visit(group * 64 + near.trailing_zeros() as usize);
                near &= near - 1;
            }
        }
    }
}

fn rounding(center: DVec3, half: DVec3) -> f64 {
    1e-3 + 2e-6 * (center.abs() + half.abs()).max_element()
}

/// The separating-axis test of a segment against boxes. It has no division, so no NaN can arise.
#[inline(always)]
fn overlaps<S: Simd>(simd: S, blocks: &[Block], middle: [f32; 3], half_span: [f32; 3], margin: f32) -> u64 {
    let [along_x, along_y, along_z] = half_span;
    let [reach_x, reach_y, reach_z] = [along_x.abs(), along_y.abs(), along_z.abs()];
    let mut near = 0;
    for (index, block) in blocks.iter().enumerate() {
        let x = f32x16::load_array_ref(simd, &block.center[0]) - middle[0];
        let y = f32x16::load_array_ref(simd, &block.center[1]) - middle[1];
        let z = f32x16::load_array_ref(simd, &block.center[2]) - middle[2];
        let half_x = f32x16::load_array_ref(simd, &block.half[0]) + margin;
        let half_y = f32x16::load_array_ref(simd, &block.half[1]) + margin;
        let half_z = f32x16::load_array_ref(simd, &block.half[2]) + margin;
        let touches = x.abs().simd_le(half_x + reach_x)
            & y.abs().simd_le(half_y + reach_y)
            & z.abs().simd_le(half_z + reach_z)
            & (y * along_z - z * along_y).abs().simd_le(half_y * reach_z + half_z * reach_y)
            & (z * along_x - x * along_z).abs().simd_le(half_z * reach_x + half_x * reach_z)
            & (x * along_y - y * along_x).abs().simd_le(half_x * reach_y + half_y * reach_x);
        near |= touches.to_bitmask() << (index * LANES);
    }
    near
}
