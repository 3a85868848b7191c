//! An eight-wide bounding volume hierarchy in 32-bit floats. It only rules triangles out; it never decides a hit.

mod binary;
mod build;
mod piece;
mod split;

/// Children of a node, and triangles of a leaf.
pub const LANES: usize = 8;

/// The most nodes on a path from the root, which bounds a ray's stack.
pub const MAX_DEPTH: usize = 17;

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
    /// Each a [`Link`].
    pub links: [u32; LANES],
    /// For each octant of directions, the lanes from far to near, four bits each. Bit `axis` of an octant is set for
    /// rays that run backwards along that axis.
    pub order: [u32; 8],
}

#[derive(Clone)]
#[repr(C, align(64))]
pub struct Leaf {
    /// By axis, then corner.
    pub coordinates: [[[f32; LANES]; 3]; 3],
    pub triangles: [u32; LANES],
}

/// Where a ray goes next: a kind in the top two bits, and an index.
#[derive(Clone, Copy, Default)]
pub struct Link(pub u32);

impl Link {
    pub const NODE_KIND: u32 = 1;
    pub const LEAF_KIND: u32 = 2;
    pub const END_KIND: u32 = 3;
    const INDEX_BITS: u32 = 30;

    pub const ROOT: Self = Self::node(0);
    /// Nothing is left to visit.
    pub const END: Self = Self(Self::END_KIND << Self::INDEX_BITS);

    const fn node(index: usize) -> Self {
        Self(Self::NODE_KIND << Self::INDEX_BITS | index as u32)
    }

    const fn leaf(index: usize) -> Self {
        Self(Self::LEAF_KIND << Self::INDEX_BITS | index as u32)
    }

    #[inline(always)]
    pub fn kind(self) -> u32 {
        self.0 >> Self::INDEX_BITS
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 % (1 << Self::INDEX_BITS)) as usize
    }
}
