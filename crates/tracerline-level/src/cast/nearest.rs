//! The nearest triangle that a ray is known to hit.

use fearless_simd::Simd;
use glam::DVec3;
use tracerline::{Ray, RayHit};

use super::Scene;
use super::exact::ExactRay;
use super::face::unit;
use crate::bvh::NO_TRIANGLE;

/// Longer than any way to the level, and finite in 32 bits.
const MAX_REACH: f64 = 1e15;

#[derive(Clone, Copy, Default)]
pub struct Nearest {
    pub triangle: u32,
    /// `distance`, for the loose tests.
    pub reach: f32,
    distance: f64,
}

impl Nearest {
    #[inline(always)]
    pub fn none(ray: &Ray) -> Self {
        Self { triangle: NO_TRIANGLE, reach: ray.length.min(MAX_REACH) as f32, distance: ray.length }
    }

    /// Puts a triangle to the exact test.
    #[inline(always)]
    pub fn try_triangle<S: Simd>(&mut self, simd: S, scene: &Scene, ray: &ExactRay, triangle: u32) {
        let face = &scene.faces[triangle as usize];
        let distance = ray.distance_to(simd, face).unwrap_or(f64::INFINITY);
        let is_nearer = (distance < self.distance) | ((distance == self.distance) & (triangle < self.triangle));
        if is_nearer & scene.solid[face.part.0 as usize] {
            *self = Self { triangle, reach: distance as f32, distance };
        }
    }

    #[inline(always)]
    pub fn hit(&self, scene: &Scene, ray: &Ray) -> Option<RayHit> {
        let face = scene.faces.get(self.triangle as usize)?;
        // A sliver of no area has no normal of its own, so it faces the ray.
        let normal = if face.normal == [0.0; 3] { unit((-DVec3::from(ray.direction)).into())? } else { face.normal };
        Some(RayHit::new(self.distance, normal, face.material, self.triangle.into()))
    }
}
