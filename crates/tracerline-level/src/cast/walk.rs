//! One ray's way through the hierarchy, a step at a time.

use fearless_simd::Simd;

use tracerline::{Ray, prefetch_item};

use super::Scene;
use super::candidates::Candidates;
use super::exact::ExactRay;
use super::loose::LooseRay;
use super::nearest::Nearest;
use super::stack::Stack;
use crate::bvh::{Leaf, Link};

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Walk {
    /// The ray's index in its batch.
    pub ray: usize,
    loose: LooseRay,
    exact: ExactRay,
    /// The node or leaf to visit next.
    link: Link,
    /// The triangle of that leaf that is next for the exact test, and those that wait behind it.
    candidate: u32,
    candidates: Candidates,
    pub nearest: Nearest,
    stack: Stack,
}

impl Walk {
    /// Returns the link to visit first.
    #[inline(always)]
    pub fn start(&mut self, scene: &Scene, index: usize, ray: &Ray) -> Link {
        self.ray = index;
        self.exact = ExactRay::new(ray);
        self.loose = LooseRay::new(ray, &self.exact, scene.bvh.centre);
        self.link = Link::ROOT;
        self.nearest = Nearest::none(ray);
        self.stack.reset();
        self.link
    }

    /// Returns the link to visit next.
    #[inline(always)]
    pub fn visit_node<S: Simd>(&mut self, simd: S, scene: &Scene) -> Link {
        let node = &scene.bvh.nodes[self.link.index()];
        let (entry, exit) = self.loose.cross_boxes(simd, node, self.nearest.reach);
        self.stack.push_children(simd, node, self.loose.octant, entry, exit);
        self.advance()
    }

    /// Without asking a turn ahead, waiting for leaves and faces is a third of a ray's time.
    #[inline(always)]
    pub fn prefetch_leaf(&self, scene: &Scene) {
        prefetch_item(&scene.bvh.leaves, self.link.index());
    }

    /// Whether the leaf has any triangle for [`decide`](Self::decide).
    #[inline(always)]
    pub fn sift_leaf<S: Simd>(&mut self, simd: S, scene: &Scene) -> bool {
        let leaf = &scene.bvh.leaves[self.link.index()];
        self.candidates = self.loose.candidates(simd, leaf, self.nearest.triangle);
        self.prepare_candidate(simd, scene, leaf)
    }

    #[inline(always)]
    fn prepare_candidate<S: Simd>(&mut self, simd: S, scene: &Scene, leaf: &Leaf) -> bool {
        let (lane, has_one) = self.candidates.pop(simd, self.nearest.reach);
        // With none, the last one is asked for again, which costs less than a branch.
        self.candidate = std::hint::select_unpredictable(has_one, leaf.triangles[lane], self.candidate);
        prefetch_item(&scene.faces, self.candidate as usize);
        has_one
    }

    /// Puts one candidate to the exact test. Returns whether there are more.
    #[inline(always)]
    pub fn decide<S: Simd>(&mut self, simd: S, scene: &Scene) -> bool {
        self.nearest.try_triangle(simd, scene, &self.exact, self.candidate);
        self.prepare_candidate(simd, scene, &scene.bvh.leaves[self.link.index()])
    }

    #[inline(always)]
    pub fn forget_beyond_nearest<S: Simd>(&mut self, simd: S) {
        self.stack.drop_beyond(simd, self.nearest.reach);
    }

    /// Returns the link to visit next.
    #[inline(always)]
    pub fn advance(&mut self) -> Link {
        self.link = self.stack.pop();
        self.link
    }
}
