//! The hierarchy and the loose tests must change no bit of what the exact test alone would find.

use fastrand::Rng;
use glam::DVec3;
use tracerline::{Level, Material, Ray};

use super::Face;
use super::exact::{ExactRay, usable};
use crate::bvh::{Bvh, LANES, Link, MAX_DEPTH};
use crate::mesh::Corners;
use crate::{Mesh, Part, TriangleLevel, VectorWidth};

fn point(rng: &mut Rng) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| rng.f64() * 2.0 - 1.0))
}

fn power_of_ten(rng: &mut Rng, low: f64, high: f64) -> f64 {
    libm::exp10(low + (high - low) * rng.f64())
}

/// Specks, needles and kilometre sheets, or triangles on a grid, which tie and lie edge-on to rays.
fn awkward_triangles(rng: &mut Rng) -> Vec<Corners> {
    let offset = (point(rng) * power_of_ten(rng, 0.0, 6.0)).round();
    let on_grid = rng.bool();
    let count = rng.usize(1..400);
    let triangle = |_| {
        let centre = offset + point(rng) * 20.0;
        [(); 3].map(|()| {
            let corner = if on_grid {
                (centre + point(rng) * 2.0).round()
            } else {
                centre + point(rng) * power_of_ten(rng, -3.0, 3.0)
            };
            corner.to_array()
        })
    };
    (0..count).map(triangle).collect()
}

/// At a corner or an edge, from near or far, and often along an axis or in the triangle's plane.
fn awkward_ray(rng: &mut Rng, triangles: &[Corners]) -> Ray {
    let [a, b, c] = triangles[rng.usize(..triangles.len())].map(DVec3::from);
    let target = a + (b - a) * [0.0, 0.5, rng.f64()][rng.usize(..3)];
    let direction = [point(rng), point(rng).round(), b - a, c - target][rng.usize(..4)].normalize_or(DVec3::X);
    let distance = power_of_ten(rng, -3.0, 5.0);
    let length = [distance, 2.0 * distance, 1e5][rng.usize(..3)];
    Ray::new((target - direction * distance).into(), direction.into(), length)
}

fn nearest_of_all(surfaces: &[(Face, u64)], ray: &Ray) -> Option<(u64, u64)> {
    let exact = ExactRay::new(&usable(ray)?);
    let mut hits = Vec::new();
    fearless_simd::dispatch!(fearless_simd::Level::new(), simd => for (face, index) in surfaces {
        hits.extend(exact.distance_to(simd, face).map(|distance| (distance.to_bits(), *index)));
    });
    hits.into_iter().min()
}

fn assert_like_brute_force(triangles: &[Corners], rng: &mut Rng) {
    let rays: Vec<_> = (0..1000).map(|_| awkward_ray(rng, triangles)).collect();
    let surfaces = triangles.iter().zip(0..).filter(|([a, b, c], _)| a != b && b != c && c != a);
    let surfaces: Vec<_> =
        surfaces.map(|(corners, index)| (Face::new(corners, Part(0), Material::DEFAULT), index)).collect();
    let expected: Vec<_> = rays.iter().map(|ray| nearest_of_all(&surfaces, ray)).collect();
    let mut mesh = Mesh::new();
    mesh.add("stone", triangles.iter().copied()).unwrap();
    let mut level = TriangleLevel::new(&mesh);
    for width in VectorWidth::available() {
        level.set_vector_width(width);
        let batch = [1, 3, 20, 1000][rng.usize(..4)];
        let mut hits = vec![None; rays.len()];
        rays.chunks(batch).zip(hits.chunks_mut(batch)).for_each(|(rays, hits)| level.cast(rays, hits));
        for ((ray, hit), expected) in rays.iter().zip(hits).zip(&expected) {
            assert_eq!(hit.map(|hit| (hit.distance.to_bits(), hit.surface)), *expected, "{} {ray:?}", width.name());
        }
    }
}

#[test]
fn every_width_and_batch_size_finds_what_brute_force_does() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        assert_like_brute_force(&awkward_triangles(&mut rng), &mut rng);
    }
}

fn depth(bvh: &Bvh, node: usize) -> usize {
    let links = bvh.nodes[node].links.into_iter().map(Link).filter(|link| link.kind() == Link::NODE_KIND);
    1 + links.map(|link| depth(bvh, link.index())).max().unwrap_or(0)
}

#[test]
fn lopsided_and_stacked_meshes_fit_the_stack() {
    let corner_cut = |size: f64| [[size, 0.0, 0.0], [0.0, size, 0.0], [0.0, 0.0, size]];
    let both_corners = |step: usize| [1.0, -1.0].map(|sign| corner_cut(sign * 1e-5 * libm::pow(1.03, step as f64)));
    let nested: Vec<_> = (0..1000).flat_map(both_corners).collect();
    let stacked = vec![corner_cut(1.0); LANES.pow(3) + 1];
    for triangles in [nested, stacked] {
        assert!(depth(&Bvh::new(triangles.len(), |index| triangles[index]), 0) <= MAX_DEPTH);
        assert_like_brute_force(&triangles, &mut Rng::with_seed(1));
    }
}
