//! Triangles, and pieces of them, as the builder sees them.

use glam::{DVec3, Vec3A};

use super::{LEAST_SLACK, RELATIVE_SLACK};

#[derive(Clone, Copy)]
pub struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// In proportion to the chance that a ray meets the box.
    pub fn half_area(self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO);
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    pub fn centre(self) -> Vec3A {
        (self.min + self.max) * 0.5
    }
}

/// The part of a triangle that lies within `bounds`.
#[derive(Clone, Copy)]
pub struct Piece {
    pub bounds: Aabb,
    pub triangle: u32,
}

impl Piece {
    /// Its box, grown by as much as rounding may have moved the triangle.
    pub fn padded_bounds(&self, corners: &[Vec3A; 3]) -> Aabb {
        let magnitude = corners[0].abs().max(corners[1].abs()).max(corners[2].abs()).max_element();
        let slack = magnitude * RELATIVE_SLACK + LEAST_SLACK;
        Aabb { min: self.bounds.min - slack, max: self.bounds.max + slack }
    }

    /// The parts below and above a plane that passes through its box.
    pub fn cut(&self, corners: &[Vec3A; 3], axis: usize, plane: f32) -> [Self; 2] {
        let crossings = [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(|(from, to)| {
            let (from, to): (DVec3, DVec3) = (corners[from].as_dvec3(), corners[to].as_dvec3());
            let share = (f64::from(plane) - from[axis]) / (to[axis] - from[axis]);
            (0.0..=1.0).contains(&share).then(|| (from + (to - from) * share).as_vec3a())
        });
        let seam = Aabb::around(crossings);
        [true, false].map(|is_low| {
            let side =
                seam.union(Aabb::around(corners.iter().copied().filter(|corner| (corner[axis] < plane) == is_low)));
            let within = |point: Vec3A| point.max(self.bounds.min).min(self.bounds.max);
            Self { bounds: Aabb { min: within(side.min), max: within(side.max) }, triangle: self.triangle }
        })
    }
}
