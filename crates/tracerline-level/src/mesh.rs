//! Triangles with materials, grouped in parts.

use std::collections::HashMap;

use glam::DVec3;
use tracerline::Bounds;

use crate::limits::{MAX_COORDINATE, MAX_NAME_BYTES, MAX_TRIANGLES};
use crate::{Cause, LevelError};

pub(crate) type Corners = [[f64; 3]; 3];

const MAX_WARNINGS: usize = 20;

/// A group of triangles of one material that can be switched off and on. Parts are numbered from 0 as they are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Part(pub u32);

/// One triangle of a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Triangle<'a> {
    /// Anticlockwise, seen from the side that the normal points to.
    pub corners: [[f64; 3]; 3],
    /// The name of its material.
    pub material: &'a str,
    /// The part that it belongs to.
    pub part: Part,
}

/// The triangles of a level, in metres.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub(crate) triangles: Vec<(Corners, Part)>,
    material_of_part: Vec<usize>,
    materials: Vec<String>,
    material_by_name: HashMap<String, usize>,
    warnings: Vec<String>,
}

impl Mesh {
    /// A mesh with no triangles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds triangles as one new part. An empty material name means `"default"`.
    ///
    /// # Errors
    /// If there are none, or anything is past the [`limits`](crate::limits). The mesh is then unchanged.
    pub fn add(
        &mut self,
        material: &str,
        triangles: impl IntoIterator<Item = [[f64; 3]; 3]>,
    ) -> Result<Part, LevelError> {
        check_material_name(material)?;
        let part = self.next_part();
        let count_before = self.triangles.len();
        if let Err(cause) = triangles.into_iter().try_for_each(|corners| self.push(corners, part)) {
            self.triangles.truncate(count_before);
            return Err(cause.into());
        }
        if self.triangles.len() == count_before {
            return Err(Cause::NoTriangles.into());
        }
        Ok(self.open_part(material))
    }

    /// Adds a closed box, wound outwards, as one new part.
    ///
    /// # Errors
    /// As for [`add`](Self::add), and if `min` is above `max`.
    pub fn add_box(&mut self, material: &str, bounds: Bounds) -> Result<Part, LevelError> {
        if (0..3).any(|axis| bounds.min[axis] > bounds.max[axis]) {
            return Err(Cause::InvertedBox.into());
        }
        self.add(material, box_triangles(bounds))
    }

    /// How many triangles there are, those of no area included.
    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// The triangles' total area, in square metres.
    pub fn area(&self) -> f64 {
        self.triangles.iter().fold(0.0, |sum, (corners, _)| sum + winding_vector(corners).length() / 2.0)
    }

    /// The box round all triangles, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        let bounds = self.triangles.iter().fold(NO_BOUNDS, |bounds, (corners, _)| enclose(bounds, corners));
        (!self.triangles.is_empty()).then_some(bounds)
    }

    /// The names of the materials in use, in order of first use.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.materials.iter().map(String::as_str)
    }

    /// Every triangle. A hit's `surface` is a position in this sequence.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = Triangle<'_>> + Clone {
        self.triangles.iter().map(|&(corners, part)| Triangle {
            corners,
            material: &self.materials[self.material_of_part[part.0 as usize]],
            part,
        })
    }

    /// What was skipped or left out of the file that it was read from, each as one line that names the place.
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.warnings.iter().map(String::as_str)
    }

    pub(crate) fn warn(&mut self, message: impl FnOnce() -> String) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(message());
            self.warnings.dedup();
        }
    }

    fn next_part(&self) -> Part {
        Part(self.material_of_part.len() as u32)
    }

    /// Starts a part. The caller gives it a triangle before it opens another.
    pub(crate) fn open_part(&mut self, material: &str) -> Part {
        let name = if material.is_empty() { "default" } else { material };
        let index = self.material_by_name.get(name).copied().unwrap_or(self.materials.len());
        if index == self.materials.len() {
            self.materials.push(name.to_owned());
            self.material_by_name.insert(name.to_owned(), index);
        }
        let part = self.next_part();
        self.material_of_part.push(index);
        part
    }

    pub(crate) fn push(&mut self, corners: Corners, part: Part) -> Result<(), Cause> {
        check_triangle_count(self.triangles.len() + 1)?;
        corners.as_flattened().iter().copied().try_for_each(check_coordinate)?;
        self.triangles.push((corners, part));
        Ok(())
    }
}

pub(crate) fn check_triangle_count(count: usize) -> Result<(), Cause> {
    Cause::check_limit(count, MAX_TRIANGLES, "triangles")
}

pub(crate) fn check_material_name(name: &str) -> Result<(), Cause> {
    Cause::check_limit(name.len(), MAX_NAME_BYTES, "bytes in a material's name")
}

pub(crate) fn check_coordinate(value: f64) -> Result<(), Cause> {
    if value.abs() <= MAX_COORDINATE { Ok(()) } else { Err(Cause::BadCoordinate(value)) }
}

/// Along the normal, and twice the area long.
#[inline(always)]
pub(crate) fn winding_vector(corners: &Corners) -> DVec3 {
    let (a, b, c) = (DVec3::from(corners[0]), DVec3::from(corners[1]), DVec3::from(corners[2]));
    (b - a).cross(c - a)
}

pub(crate) const NO_BOUNDS: Bounds = Bounds { min: [f64::INFINITY; 3], max: [f64::NEG_INFINITY; 3] };

pub(crate) fn enclose(bounds: Bounds, corners: &Corners) -> Bounds {
    let [a, b, c] = corners.map(DVec3::from);
    Bounds { min: a.min(b).min(c).min(bounds.min.into()).into(), max: a.max(b).max(c).max(bounds.max.into()).into() }
}

pub(crate) fn box_triangles(bounds: Bounds) -> impl Iterator<Item = Corners> {
    // Bit `axis` of a corner's number picks `max` on that axis.
    const FACES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corner = move |number: usize| [0, 1, 2].map(|axis| [bounds.min, bounds.max][number >> axis & 1][axis]);
    FACES.into_iter().map(move |face| face.map(corner)).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
}
