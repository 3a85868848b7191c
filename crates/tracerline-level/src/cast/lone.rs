//! Casts a ray that has no others to take turns with.
//!
//! It branches on every answer, so that the processor can guess the next step and need not wait for it.

use fearless_simd::prelude::*;
use tracerline::{Ray, RayHit, prefetch_item};

use super::Scene;
use super::exact::{self, ExactRay};
use super::loose::LooseRay;
use super::nearest::Nearest;
use super::stack::CAPACITY;
use crate::bvh::{LANES, Link};

/// A node or leaf that is still to be visited. The bits of its distance come first, so these sort by that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting(u64);

impl Waiting {
    /// The distance is not negative.
    #[inline(always)]
    fn new(distance: f32, link: u32) -> Self {
        Self(u64::from(distance.abs().to_bits()) << 32 | u64::from(link))
    }

    #[inline(always)]
    fn link(self) -> Link {
        Link(self.0 as u32)
    }

    #[inline(always)]
    fn lies_beyond(self, reach: f32) -> bool {
        (self.0 >> 32) as u32 > reach.to_bits()
    }
}

#[inline(always)]
pub fn cast_each<S: Simd>(simd: S, scene: &Scene, rays: &[Ray], hits: &mut [Option<RayHit>]) {
    for (ray, hit) in rays.iter().zip(hits) {
        *hit = match exact::usable(ray) {
            Some(usable) => find_nearest(simd, scene, &usable).hit(scene, ray),
            None => None,
        };
    }
}

#[inline(always)]
fn find_nearest<S: Simd>(simd: S, scene: &Scene, ray: &Ray) -> Nearest {
    let exact = ExactRay::new(ray);
    let loose = LooseRay::new(ray, &exact, scene.bvh.centre);
    let mut nearest = Nearest::none(ray);
    let (mut stack, mut len) = ([Waiting(0); CAPACITY], 0);
    let mut link = Link::ROOT;
    loop {
        if link.kind() == Link::NODE_KIND {
            let node = &scene.bvh.nodes[link.index()];
            let (entry, exit) = loose.cross_boxes(simd, node, nearest.reach);
            let mut crossed = entry.simd_le(exit).to_bitmask();
            if crossed != 0 {
                let (entries, bottom) = (entry.to_array(), len);
                let lane = crossed.trailing_zeros() as usize % LANES;
                crossed &= crossed - 1;
                link = Link(node.links[lane]);
                if crossed == 0 {
                    continue;
                }
                let mut first = Waiting::new(entries[lane], link.0);
                while crossed != 0 {
                    let lane = crossed.trailing_zeros() as usize % LANES;
                    crossed &= crossed - 1;
                    let other = Waiting::new(entries[lane], node.links[lane]);
                    // Sinks through this node's other children, so that the nearest is on top.
                    let mut sinking = first.max(other);
                    first = first.min(other);
                    for below in &mut stack[bottom..len] {
                        (*below, sinking) = (sinking.max(*below), sinking.min(*below));
                    }
                    stack[len] = sinking;
                    len += 1;
                }
                link = first.link();
                continue;
            }
        } else {
            let leaf = &scene.bvh.leaves[link.index()];
            if let Some(mut candidates) = loose.any_candidates(simd, leaf, nearest.triangle) {
                while let (lane, true) = candidates.pop(simd, nearest.reach) {
                    prefetch_item(&scene.faces, leaf.triangles[lane] as usize);
                    nearest.try_triangle(simd, scene, &exact, leaf.triangles[lane]);
                }
            }
        }
        loop {
            if len == 0 {
                return nearest;
            }
            len -= 1;
            if !stack[len].lies_beyond(nearest.reach) {
                break;
            }
        }
        link = stack[len].link();
    }
}
