//! Lays the hierarchy out in wide nodes and leaves.

use glam::{DVec3, Vec3A};

use super::binary::{BinaryTree, Branch, Content, Gathered};
use super::piece::{Aabb, Piece};
use super::split::Group;
use super::{Bvh, LANES, Leaf, Link, NO_TRIANGLE, Node};
use crate::mesh::Corners;

const EMPTY_NODE: Node =
    Node { planes: [[[f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]]; 3], links: [0; LANES], order: [0; 8] };

impl Bvh {
    pub fn new(triangle_count: usize, corners_of: impl Fn(usize) -> Corners) -> Self {
        // The mean, unlike the middle of the bounds, stays with the detail when a stray triangle lies far off.
        let sum: DVec3 = (0..triangle_count).map(|index| DVec3::from(corners_of(index)[0])).sum();
        let centre = sum / triangle_count.max(1) as f64;
        let local: Vec<_> = (0..triangle_count)
            .map(|index| corners_of(index).map(|corner| (DVec3::from(corner) - centre).as_vec3a()))
            .collect();

        // Three distinct corners in a line stay in: such a sliver may be what seals a T-junction.
        let pieces = (0..triangle_count)
            .filter(|&index| matches!(corners_of(index), [a, b, c] if a != b && b != c && c != a))
            .map(|index| Piece { bounds: Aabb::around(local[index]), triangle: index as u32 });
        let mut bvh = Self { centre: centre.into(), nodes: Vec::new(), leaves: Vec::new() };
        let tree = BinaryTree::new(Group { pieces: pieces.collect(), spare: triangle_count }, &local);
        bvh.add_node(&tree, tree.root(), 0, &local);
        bvh
    }

    fn add_node(&mut self, tree: &BinaryTree, branch: &Branch, depth: usize, local: &[[Vec3A; 3]]) -> Link {
        let index = self.nodes.len();
        let Gathered { children, far_to_near } = tree.gather(branch, depth);
        self.nodes.push(Node { order: far_to_near.map(pack_order), ..EMPTY_NODE });
        for (lane, child) in children.into_iter().enumerate() {
            for (axis, [low, high]) in self.nodes[index].planes.iter_mut().enumerate() {
                (low[lane], high[lane]) = (child.bounds.min[axis], child.bounds.max[axis]);
            }
            let link = match &child.content {
                Content::Leaf(range) => self.add_leaf(&tree.triangles[range.clone()], local),
                Content::Fork { .. } => self.add_node(tree, child, depth + 1, local),
            };
            self.nodes[index].links[lane] = link.0;
        }
        Link::node(index)
    }

    fn add_leaf(&mut self, triangles: &[u32], local: &[[Vec3A; 3]]) -> Link {
        let mut leaf = Leaf { coordinates: [[[0.0; LANES]; 3]; 3], triangles: [NO_TRIANGLE; LANES] };
        for (lane, &triangle) in triangles.iter().enumerate() {
            leaf.triangles[lane] = triangle;
            for (corner, point) in local[triangle as usize].into_iter().enumerate() {
                for axis in 0..3 {
                    leaf.coordinates[axis][corner][lane] = point[axis];
                }
            }
        }
        self.leaves.push(leaf);
        Link::leaf(self.leaves.len() - 1)
    }
}

fn pack_order(lanes: Vec<u32>) -> u32 {
    let unused = lanes.len() as u32..LANES as u32;
    lanes.into_iter().chain(unused).rev().fold(0, |packed, lane| packed << 4 | lane)
}
