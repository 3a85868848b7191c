//! What is timed. The peers get their rays already in their own form, and a mesh with shared vertices.

use std::collections::HashMap;
use std::hint::black_box;

use parry3d::shape::{CompositeShapeRef, TriMesh};
use tracerline::{Level, Ray};
use tracerline_level::{Mesh, TriangleLevel};

pub trait Caster {
    /// Finds each ray's nearest hit and its normal, and writes the distance: infinite for a miss.
    fn cast_all(&mut self, distances: &mut [f32]);
}

pub struct Ours<'a> {
    pub level: &'a TriangleLevel,
    pub rays: &'a [Ray],
    pub batch: usize,
}

impl Caster for Ours<'_> {
    fn cast_all(&mut self, distances: &mut [f32]) {
        let mut hits = vec![None; self.batch];
        for (rays, distances) in self.rays.chunks(self.batch).zip(distances.chunks_mut(self.batch)) {
            hits.fill(None);
            self.level.cast(rays, &mut hits[..rays.len()]);
            for (distance, hit) in distances.iter_mut().zip(black_box(&hits)) {
                *distance = hit.map_or(f32::INFINITY, |hit| hit.distance as f32);
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct PeerRay {
    pub origin: [f32; 3],
    pub direction: [f32; 3],
    pub length: f32,
}

/// A level and its rays in 32-bit floats.
pub struct PeerInput {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub rays: Vec<PeerRay>,
}

impl PeerInput {
    pub fn new(mesh: &Mesh, rays: &[Ray]) -> Self {
        let narrow = |point: [f64; 3]| point.map(|value| value as f32);
        let (mut vertices, mut index_of) = (Vec::new(), HashMap::new());
        let mut index = |vertex: [f32; 3]| {
            *index_of.entry(vertex.map(f32::to_bits)).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() as u32 - 1
            })
        };
        let triangles = mesh.triangles().map(|triangle| triangle.corners.map(narrow).map(&mut index)).collect();
        let narrow_ray = |ray: &Ray| PeerRay {
            origin: narrow(ray.origin),
            direction: narrow(ray.direction),
            length: ray.length as f32,
        };
        Self { vertices, triangles, rays: rays.iter().map(narrow_ray).collect() }
    }

    pub fn parry_mesh(&self) -> anyhow::Result<TriMesh> {
        Ok(TriMesh::new(self.vertices.iter().map(|&vertex| vertex.into()).collect(), self.triangles.clone())?)
    }
}

pub struct Parry<'a> {
    mesh: TriMesh,
    rays: &'a [PeerRay],
}

impl<'a> Parry<'a> {
    pub fn new(input: &'a PeerInput) -> anyhow::Result<Self> {
        Ok(Self { mesh: input.parry_mesh()?, rays: &input.rays })
    }
}

impl Caster for Parry<'_> {
    fn cast_all(&mut self, distances: &mut [f32]) {
        for (ray, distance) in self.rays.iter().zip(distances) {
            let line = parry3d::query::Ray::new(ray.origin.into(), ray.direction.into());
            // Faster than `cast_local_ray_and_get_normal`, whose box tests do not use vector instructions.
            let hit = CompositeShapeRef(&self.mesh).cast_local_ray(&line, ray.length, false);
            let hit = hit.map(|(triangle, distance)| (distance, self.mesh.triangle(triangle).normal()));
            *distance = black_box(&hit).map_or(f32::INFINITY, |(distance, _)| distance);
        }
    }
}
