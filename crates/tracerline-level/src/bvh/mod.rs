//! An eight-wide bounding volume hierarchy in 32-bit floats. It only rules triangles out; it never decides a hit.

mod build;
mod split;

/// Children of a node, and triangles of a leaf.
pub const LANES: usize = 8;

/// The most nodes on a path from the root, which bounds a ray's stack.
pub const MAX_DEPTH: usize = 17;

/// Set in a link to a leaf; clear in a link to a node.
pub const LEAF_BIT: u32 = 1 << 31;

/// In a leaf's unused lanes.
pub const NO_TRIANGLE: u32 = u32::MAX;

/// How far rounding can move a point in the 32-bit tests, with room to spare: 16 roundings of its largest coordinate.
pub const RELATIVE_SLACK: f32 = 8.0 * f32::EPSILON;

/// The slack near the centre, in metres.
pub const LEAST_SLACK: f32 = 1e-6;

#[derive(Clone)]
pub struct Bvh {
    /// What the 32-bit coordinates are measured from, so that a level far from the origin is as fast as a near one.
    pub centre: [f64; 3],
    /// The root is the first.
    pub nodes: Vec<Node>,
    pub leaves: Vec<Leaf>,
}

#[derive(Clone)]
#[repr(C, align(64))]
pub struct Node {
    /// The children's boxes by axis, then low or high side. An unused lane's box is inside out.
    pub planes: [[[f32; LANES]; 2]; 3],
    pub links: [u32; LANES],
    /// The lanes from far to near, in four bits for each octant of directions. Bit `axis` of an octant means backwards.
    pub order: [u32; LANES],
}

#[derive(Clone)]
#[repr(C, align(64))]
pub struct Leaf {
    /// By axis, then corner.
    pub coordinates: [[[f32; LANES]; 3]; 3],
    pub triangles: [u32; LANES],
}
