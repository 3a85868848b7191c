//! The nodes and leaves that a ray has still to visit, the nearest on top.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::lanes;
use crate::bvh::{LANES, Link, MAX_DEPTH, Node};

/// Each node on the way down leaves all but one of its children behind.
pub const CAPACITY: usize = (MAX_DEPTH * (LANES - 1) + 2).next_power_of_two();

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Stack {
    len: usize,
    // Whole vectors are stored, so there is room for one beyond the top.
    links: [u32; CAPACITY + LANES],
    entries: [f32; CAPACITY + LANES],
}

impl Default for Stack {
    #[inline(always)]
    fn default() -> Self {
        Self { len: 0, links: [0; CAPACITY + LANES], entries: [0.0; CAPACITY + LANES] }
    }
}

impl Stack {
    #[inline(always)]
    pub fn reset(&mut self) {
        (self.links[0], self.entries[0], self.len) = (Link::END.0, 0.0, 1);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Link {
        self.len -= 1;
        Link(self.links[self.len % CAPACITY])
    }

    /// Pushes the children whose boxes the ray enters before it leaves them.
    #[inline(always)]
    pub fn push_children<S: Simd>(&mut self, simd: S, node: &Node, octant: u32, entry: f32x8<S>, exit: f32x8<S>) {
        let order = node.order[octant as usize % 8];
        if lanes::are_cheap_to_move::<S>() {
            let links = lanes::reorder(simd, f32x8::from_bits(u32x8::load_array_ref(simd, &node.links)), order);
            let (entry, exit) = (lanes::reorder(simd, entry, order), lanes::reorder(simd, exit, order));
            return self.push_lanes(links.to_bits(), entry, entry.simd_le(exit));
        }
        let (crossed, entries) = (entry.simd_le(exit).to_bitmask(), entry.to_array());
        let mut len = self.len;
        for position in 0..LANES {
            let lane = lanes::lane_at(order, position);
            (self.links[len % CAPACITY], self.entries[len % CAPACITY]) = (node.links[lane], entries[lane]);
            len += (crossed >> lane & 1) as usize;
        }
        self.len = len;
    }

    /// Drops whatever begins beyond `reach`.
    #[inline(always)]
    pub fn drop_beyond<S: Simd>(&mut self, simd: S, reach: f32) {
        let old_len = std::mem::take(&mut self.len);
        if !lanes::are_cheap_to_move::<S>() {
            for at in 0..old_len {
                (self.links[self.len], self.entries[self.len]) = (self.links[at], self.entries[at]);
                self.len += usize::from(self.entries[at] <= reach);
            }
            return;
        }
        let mut start = 0;
        while start < old_len {
            let at = start % CAPACITY;
            let links = u32x8::from_slice(simd, &self.links[at..at + LANES]);
            let entries = f32x8::from_slice(simd, &self.entries[at..at + LANES]);
            let in_use = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_lt((old_len - start) as u32);
            self.push_lanes(links, entries, entries.simd_le(reach) & in_use);
            start += LANES;
        }
    }

    #[inline(always)]
    fn push_lanes<S: Simd>(&mut self, links: u32x8<S>, entries: f32x8<S>, keep: mask32x8<S>) {
        let at = self.len % CAPACITY;
        links.compress(keep).store_slice(&mut self.links[at..at + LANES]);
        entries.compress(keep).store_slice(&mut self.entries[at..at + LANES]);
        self.len = at + keep.to_bitmask().count_ones() as usize;
    }
}
