//! Casts a batch of rays.
//!
//! A lone ray spends most of its time waiting: each step needs the last one's answer, and its branches are
//! unpredictable. So several rays take turns. Those at a node all take a step, then those at a leaf, and so on. No
//! step branches on its answer, and the processor overlaps the steps of different rays.

mod candidates;
mod exact;
mod face;
mod lanes;
mod lone;
mod loose;
mod nearest;
mod stack;
#[cfg(test)]
mod tests;
mod turns;
mod walk;

use fearless_simd::{Level, Simd, dispatch};
use tracerline::{Ray, RayHit};

pub use self::face::Face;
use self::turns::{Slots, Turns};
use self::walk::Walk;
use crate::bvh::{Bvh, Link};

#[derive(Clone)]
pub struct Scene {
    pub bvh: Bvh,
    pub faces: Vec<Face>,
    /// By part.
    pub solid: Vec<bool>,
}

pub fn cast(instructions: Level, scene: &Scene, rays: &[Ray], hits: &mut [Option<RayHit>]) {
    let count = rays.len().min(hits.len());
    let (rays, hits) = (&rays[..count], &mut hits[..count]);
    // Walks live on the call stack and must be cleared first, so a small batch gets few.
    match count {
        0..3 => dispatch!(instructions, simd => lone::cast_each(simd, scene, rays, hits)),
        3..8 => cast_with::<4>(instructions, scene, rays, hits),
        8..64 => cast_with::<12>(instructions, scene, rays, hits),
        _ => cast_with::<{ Turns::MAX_SLOTS }>(instructions, scene, rays, hits),
    }
}

#[inline(never)]
fn cast_with<const WALKS: usize>(instructions: Level, scene: &Scene, rays: &[Ray], hits: &mut [Option<RayHit>]) {
    let mut walks = [Walk::default(); WALKS];
    cast_in_turns(instructions, scene, rays, hits, &mut walks);
}

#[inline(never)]
fn cast_in_turns(instructions: Level, scene: &Scene, rays: &[Ray], hits: &mut [Option<RayHit>], walks: &mut [Walk]) {
    dispatch!(instructions, simd => take_turns(simd, scene, rays, hits, walks));
}

#[inline(always)]
fn take_turns<S: Simd>(simd: S, scene: &Scene, rays: &[Ray], hits: &mut [Option<RayHit>], walks: &mut [Walk]) {
    let mut waiting = rays.iter().enumerate();
    let mut turns = Turns::default();
    let mut idle = Slots::first(walks.len());
    let mut undecided = Slots::default();
    loop {
        for slot in idle {
            for (index, ray) in waiting.by_ref() {
                let Some(ray) = exact::usable(ray) else {
                    hits[index] = None;
                    continue;
                };
                turns.file(slot, walks[slot].start(scene, index, &ray));
                break;
            }
        }
        if turns.is_empty() && undecided.is_empty() {
            return;
        }

        // Other work comes between asking for a leaf or a face and using it.
        let at_leaf = turns.take(Link::LEAF_KIND);
        for slot in at_leaf {
            walks[slot].prefetch_leaf(scene);
        }
        for slot in turns.take(Link::NODE_KIND) {
            turns.file(slot, walks[slot].visit_node(simd, scene));
        }
        undecided = visit_leaves(simd, scene, walks, &mut turns, at_leaf, undecided);

        idle = turns.take(Link::END_KIND);
        for slot in idle {
            let walk = &walks[slot];
            hits[walk.ray] = walk.nearest.hit(scene, &rays[walk.ray]);
        }
    }
}

/// Decides one candidate for each of `deciding`, and finds those of `arriving`. Returns the walks that have any left.
#[inline(always)]
fn visit_leaves<S: Simd>(
    simd: S,
    scene: &Scene,
    walks: &mut [Walk],
    turns: &mut Turns,
    arriving: Slots,
    deciding: Slots,
) -> Slots {
    let mut undecided = Slots::default();
    for slot in deciding {
        undecided.add_if(walks[slot].decide(simd, scene), slot);
    }
    for slot in arriving {
        undecided.add_if(walks[slot].sift_leaf(simd, scene), slot);
    }
    for slot in deciding.without(undecided) {
        walks[slot].forget_beyond_nearest(simd);
        turns.file(slot, walks[slot].advance());
    }
    for slot in arriving.without(undecided) {
        turns.file(slot, walks[slot].advance());
    }
    undecided
}
