//! Builds the hierarchy from the top down.

use glam::{DVec3, Vec3A};

use super::split::{Aabb, Group, Halves, Item};
use super::{Bvh, LANES, LEAF_BIT, LEAST_SLACK, Leaf, MAX_DEPTH, NO_TRIANGLE, Node, RELATIVE_SLACK};
use crate::limits::MAX_TRIANGLES;
use crate::mesh::Corners;

/// From this depth on groups are split evenly, which brings the largest level down to leaves within `MAX_DEPTH`.
const EVEN_DEPTH: usize = MAX_DEPTH - MAX_TRIANGLES.ilog(LANES) as usize;

const EMPTY_NODE: Node =
    Node { planes: [[[f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]]; 3], links: [0; LANES], order: [0; LANES] };

impl Bvh {
    pub fn new(triangle_count: usize, corners_of: impl Fn(usize) -> Corners) -> Self {
        // The mean, unlike the middle of the bounds, stays with the detail when a stray triangle lies far off.
        let sum: DVec3 = (0..triangle_count).map(|index| DVec3::from(corners_of(index)[0])).sum();
        let centre = sum / triangle_count.max(1) as f64;
        let local = |index: usize| corners_of(index).map(|corner| (DVec3::from(corner) - centre).as_vec3a());

        // Three distinct corners in a line stay in: such a sliver may be what seals a T-junction.
        let items = (0..triangle_count)
            .filter(|&index| matches!(corners_of(index), [a, b, c] if a != b && b != c && c != a))
            .map(|index| Item { bounds: padded_bounds(local(index)), triangle: index as u32 });
        let mut bvh = Self { centre: centre.into(), nodes: Vec::new(), leaves: Vec::new() };
        bvh.add_node(Group::new(items.collect()), 0, &local);
        bvh
    }

    fn add_node(&mut self, group: Group, depth: usize, local: &impl Fn(usize) -> [Vec3A; 3]) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(EMPTY_NODE);
        let (children, order) = divide(group, depth >= EVEN_DEPTH);
        self.nodes[index].order = order;
        for (lane, child) in children.into_iter().enumerate() {
            for (axis, [low, high]) in self.nodes[index].planes.iter_mut().enumerate() {
                (low[lane], high[lane]) = (child.bounds.min[axis], child.bounds.max[axis]);
            }
            self.nodes[index].links[lane] =
                if child.fits_leaf() { self.add_leaf(&child, local) } else { self.add_node(child, depth + 1, local) };
        }
        index as u32
    }

    fn add_leaf(&mut self, group: &Group, local: &impl Fn(usize) -> [Vec3A; 3]) -> u32 {
        let mut leaf = Leaf { coordinates: [[[0.0; LANES]; 3]; 3], triangles: [NO_TRIANGLE; LANES] };
        for (lane, item) in group.items.iter().enumerate() {
            leaf.triangles[lane] = item.triangle;
            for (corner, point) in local(item.triangle as usize).into_iter().enumerate() {
                for axis in 0..3 {
                    leaf.coordinates[axis][corner][lane] = point[axis];
                }
            }
        }
        self.leaves.push(leaf);
        (self.leaves.len() - 1) as u32 | LEAF_BIT
    }
}

fn padded_bounds([a, b, c]: [Vec3A; 3]) -> Aabb {
    let (min, max) = (a.min(b).min(c), a.max(b).max(c));
    let slack = min.abs().max(max.abs()).max_element() * RELATIVE_SLACK + LEAST_SLACK;
    Aabb { min: min - slack, max: max + slack }
}

/// Splits the largest piece until a node is full. Returns the pieces and the node's `order`.
fn divide(group: Group, evenly: bool) -> (Vec<Group>, [u32; LANES]) {
    let size = |group: &Group| if evenly { group.items.len() as f32 } else { group.bounds.half_area() };
    let mut pieces = vec![group];
    let mut far_to_near: [Vec<usize>; 8] = std::array::from_fn(|_| vec![0]);
    while pieces.len() < LANES {
        let splittable = (0..pieces.len()).filter(|&lane| !pieces[lane].fits_leaf());
        let Some(lane) = splittable.max_by(|&a, &b| size(&pieces[a]).total_cmp(&size(&pieces[b]))) else { break };
        let piece = std::mem::replace(&mut pieces[lane], Group::new(Vec::new()));
        let Halves { axis, low, high } = if evenly { piece.split_evenly() } else { piece.split_by_area() };
        for (octant, lanes) in far_to_near.iter_mut().enumerate() {
            let low_position = lanes.iter().take_while(|&&other| other != lane).count();
            lanes.insert(low_position + (octant >> axis & 1), pieces.len());
        }
        pieces[lane] = low;
        pieces.push(high);
    }
    let order = std::array::from_fn(|position| {
        let lanes = far_to_near.iter().map(|lanes| lanes.get(position).copied().unwrap_or(position) as u32);
        lanes.rev().fold(0, |packed, lane| packed << 4 | lane)
    });
    (pieces, order)
}
