//! Casts a batch of rays.
//!
//! A lone ray spends most of its time waiting: each step needs the last one's answer, and its branches are
//! unpredictable. So several rays take turns. Those at a node all take a step, then those at a leaf, and so on. No
//! step branches on its answer, and the processor overlaps the steps of different rays.

mod exact;
mod loose;
mod stack;
mod walk;

use fearless_simd::{Level, Simd, dispatch};
use tracerline::{Material, Ray, RayHit};

use self::stack::END;
use self::walk::Walk;
use crate::Part;
use crate::bvh::{Bvh, LEAF_BIT};
use crate::mesh::Corners;

#[derive(Clone)]
pub struct Scene {
    pub bvh: Bvh,
    pub faces: Vec<Face>,
    /// By part.
    pub solid: Vec<bool>,
}

#[derive(Clone)]
pub struct Face {
    pub corners: Corners,
    pub part: Part,
    pub material: Material,
}

pub fn cast(instructions: Level, scene: &Scene, rays: &[Ray], hits: &mut [Option<RayHit>]) {
    let count = rays.len().min(hits.len());
    let (rays, hits) = (&rays[..count], &mut hits[..count]);
    // Walks live on the call stack and must be cleared first, so a small batch gets few.
    match count {
        0 => {}
        1 => cast_with::<1>(instructions, scene, rays, hits),
        2..8 => cast_with::<4>(instructions, scene, rays, hits),
        8..64 => cast_with::<12>(instructions, scene, rays, hits),
        _ => cast_with::<32>(instructions, scene, rays, hits),
    }
}

#[inline(never)]
fn cast_with<const WALKS: usize>(instructions: Level, scene: &Scene, rays: &[Ray], hits: &mut [Option<RayHit>]) {
    let mut walks: [Walk; WALKS] = std::array::from_fn(|_| Walk::default());
    cast_in_turns(instructions, scene, rays, hits, &mut walks);
}

#[inline(never)]
fn cast_in_turns(instructions: Level, scene: &Scene, rays: &[Ray], hits: &mut [Option<RayHit>], walks: &mut [Walk]) {
    dispatch!(instructions, simd => take_turns(simd, scene, rays, hits, walks));
}

#[inline(always)]
fn take_turns<S: Simd>(simd: S, scene: &Scene, rays: &[Ray], hits: &mut [Option<RayHit>], walks: &mut [Walk]) {
    let mut waiting = rays.iter().enumerate();
    let mut idle = Set(u64::MAX >> (64 - walks.len()));
    let mut next = NextSteps::default();
    loop {
        for slot in idle {
            for (index, ray) in waiting.by_ref() {
                let Some(ray) = exact::usable(ray) else {
                    hits[index] = None;
                    continue;
                };
                walks[slot].start(scene, index, &ray);
                next.at_node.add_if(true, slot);
                break;
            }
        }
        if next.at_node.0 | next.at_leaf.0 == 0 {
            return;
        }

        for slot in next.at_node.drain() {
            next.file(slot, walks[slot].visit_node(simd, scene));
        }
        visit_leaves(simd, scene, walks, &mut next);

        idle = next.finished.drain();
        for slot in idle {
            let walk = &walks[slot];
            hits[walk.ray] = walk.hit(scene, &rays[walk.ray]);
        }
    }
}

#[inline(always)]
fn visit_leaves<S: Simd>(simd: S, scene: &Scene, walks: &mut [Walk], next: &mut NextSteps) {
    let at_leaf = next.at_leaf.drain();
    let mut with_candidates = Set::default();
    for slot in at_leaf {
        with_candidates.add_if(walks[slot].sift_leaf(simd, scene), slot);
    }
    let mut undecided = with_candidates;
    while undecided.0 != 0 {
        for slot in undecided.drain() {
            undecided.add_if(walks[slot].decide(scene), slot);
        }
    }
    for slot in with_candidates {
        walks[slot].forget_beyond_nearest(simd);
    }
    for slot in at_leaf {
        next.file(slot, walks[slot].advance());
    }
}

#[derive(Default)]
struct NextSteps {
    at_node: Set,
    at_leaf: Set,
    finished: Set,
}

impl NextSteps {
    #[inline(always)]
    fn file(&mut self, slot: usize, link: u32) {
        self.at_node.add_if(link < END, slot);
        self.at_leaf.add_if(link >= LEAF_BIT, slot);
        self.finished.add_if(link == END, slot);
    }
}

/// A bit for each walk.
#[derive(Clone, Copy, Default)]
struct Set(u64);

impl Set {
    #[inline(always)]
    fn add_if(&mut self, condition: bool, slot: usize) {
        self.0 |= u64::from(condition) << slot;
    }

    #[inline(always)]
    fn drain(&mut self) -> Self {
        std::mem::take(self)
    }
}

impl Iterator for Set {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let slot = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(slot)
    }
}
