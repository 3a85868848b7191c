//! A triangle as the exact test and a hit need it, in two cache lines.

use tracerline::Material;

use crate::Part;
use crate::mesh::{Corners, winding_vector};

#[derive(Clone)]
#[repr(align(64))]
pub struct Face {
    /// By axis, then corner, and the first corner again, so that each lane and the next make an edge.
    pub outline: [[f64; 4]; 3],
    /// Zero for a sliver of no area.
    pub normal: [f64; 3],
    pub part: Part,
    pub material: Material,
}

impl Face {
    pub fn new(corners: &Corners, part: Part, material: Material) -> Self {
        let outline = [0, 1, 2].map(|axis| [0, 1, 2, 0].map(|corner| corners[corner][axis]));
        Self { outline, normal: unit(winding_vector(corners).into()).unwrap_or_default(), part, material }
    }

    pub fn corners(&self) -> Corners {
        [0, 1, 2].map(|corner| self.outline.map(|axis| axis[corner]))
    }
}

/// `None` if the vector is not finite, or is so short that its square has lost digits.
pub fn unit(vector: [f64; 3]) -> Option<[f64; 3]> {
    let vector = glam::DVec3::from(vector);
    vector.length_squared().is_normal().then(|| vector.normalize().into())
}
