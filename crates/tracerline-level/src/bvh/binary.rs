//! A binary tree over the triangles, and the cheapest way to gather it into wide nodes.

use std::ops::Range;

use glam::Vec3A;

use super::piece::Aabb;
use super::split::{Group, Halves};
use super::{LANES, MAX_DEPTH};

/// The binary levels that one wide node can always take in.
const LEVELS_PER_NODE: usize = LANES.ilog2() as usize;

const MAX_HEIGHT: usize = MAX_DEPTH * LEVELS_PER_NODE;

#[derive(Default)]
pub struct BinaryTree {
    branches: Vec<Branch>,
    pub triangles: Vec<u32>,
}

pub struct Branch {
    pub bounds: Aabb,
    pub content: Content,
    height: usize,
    /// The least total area of wide nodes below, if the branch may take `index + 1` lanes of the node above.
    costs: [f32; LANES],
}

pub enum Content {
    Leaf(Range<usize>),
    Fork { axis: usize, low: usize, high: usize },
}

/// The children of one wide node.
#[derive(Default)]
pub struct Gathered<'a> {
    pub children: Vec<&'a Branch>,
    /// For each octant of directions, the children's lanes from far to near.
    pub far_to_near: [Vec<u32>; 8],
}

impl BinaryTree {
    pub fn new(group: Group, corners: &[[Vec3A; 3]]) -> Self {
        let mut tree = Self::default();
        tree.grow(group, corners, 0);
        tree
    }

    pub fn root(&self) -> &Branch {
        &self.branches[self.branches.len() - 1]
    }

    fn grow(&mut self, group: Group, corners: &[[Vec3A; 3]], depth: usize) -> usize {
        let branch = if group.pieces.len() <= LANES {
            let start = self.triangles.len();
            self.triangles.extend(group.pieces.iter().map(|piece| piece.triangle));
            let padded = group.pieces.iter().map(|piece| piece.padded_bounds(&corners[piece.triangle as usize]));
            let bounds = padded.fold(Aabb::EMPTY, Aabb::union);
            Branch { bounds, content: Content::Leaf(start..self.triangles.len()), height: 0, costs: [0.0; LANES] }
        } else {
            let has_spare_depth = depth + (group.pieces.len().ilog2() as usize) < MAX_HEIGHT;
            let Halves { axis, low, high } =
                if has_spare_depth { group.split_by_area(corners) } else { group.split_evenly() };
            let (low, high) = (self.grow(low, corners, depth + 1), self.grow(high, corners, depth + 1));
            let bounds = self.branches[low].bounds.union(self.branches[high].bounds);
            let as_node = bounds.half_area() + self.share_lanes(low, high, LANES).0;
            Branch {
                bounds,
                content: Content::Fork { axis, low, high },
                height: 1 + self.branches[low].height.max(self.branches[high].height),
                costs: std::array::from_fn(|index| as_node.min(self.share_lanes(low, high, index + 1).0)),
            }
        };
        self.branches.push(branch);
        self.branches.len() - 1
    }

    /// The least cost of two branches that share some lanes, and how many of them the low one gets.
    fn share_lanes(&self, low: usize, high: usize, lanes: usize) -> (f32, usize) {
        let (low, high) = (&self.branches[low].costs, &self.branches[high].costs);
        let shares = (1..lanes).map(|for_low| (low[for_low - 1] + high[lanes - for_low - 1], for_low));
        shares.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::INFINITY, 0))
    }

    /// The children of the wide node made from `branch`, which lies `depth` nodes below the root.
    pub fn gather<'a>(&'a self, branch: &'a Branch, depth: usize) -> Gathered<'a> {
        // A tree that could outgrow a ray's stack gives up the cheapest shape for the shallowest.
        let evenly = branch.height + (depth + 1) * LEVELS_PER_NODE > MAX_HEIGHT;
        let mut gathered = Gathered::default();
        self.spread(branch, LANES, evenly, &mut gathered);
        gathered
    }

    fn spread<'a>(&'a self, branch: &'a Branch, lanes: usize, evenly: bool, gathered: &mut Gathered<'a>) {
        let start = gathered.children.len();
        let pays_to_open = |low, high| self.share_lanes(low, high, lanes).0 <= branch.costs[lanes - 1];
        match branch.content {
            Content::Fork { axis, low, high } if lanes > 1 && (evenly || pays_to_open(low, high)) => {
                let for_low = if evenly { lanes / 2 } else { self.share_lanes(low, high, lanes).1 };
                self.spread(&self.branches[low], for_low, evenly, gathered);
                let low_count = gathered.children.len() - start;
                self.spread(&self.branches[high], lanes - for_low, evenly, gathered);
                for (octant, order) in gathered.far_to_near.iter_mut().enumerate() {
                    if octant >> axis & 1 == 0 {
                        order[start..].rotate_left(low_count);
                    }
                }
            }
            _ => {
                gathered.children.push(branch);
                gathered.far_to_near.iter_mut().for_each(|order| order.push(start as u32));
            }
        }
    }
}
