//! A million rays from inside closed meshes, each aimed at an edge or a corner, at every vector width.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use tracerline::Bounds;
use tracerline_level::{Mesh, TriangleLevel};

use crate::support::*;

const RAYS_PER_MESH: usize = 200_000;

/// Holds the cube from -1 to 1.
fn room() -> Vec<Corners> {
    let mut mesh = Mesh::new();
    mesh.add_box("stone", Bounds { min: [-4.0; 3], max: [4.0; 3] }).unwrap();
    corners(&mesh)
}

fn subdivided(triangles: Vec<Corners>, times: usize) -> Vec<Corners> {
    let middle = |a: [f64; 3], b: [f64; 3]| DVec3::from(a).midpoint(b.into()).to_array();
    let quarters = |[a, b, c]: Corners| {
        let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
    };
    (0..times).fold(triangles, |triangles, _| triangles.into_iter().flat_map(quarters).collect())
}

/// Ridges and hollows, so that many rays graze a fold.
fn cave(corner: DVec3) -> DVec3 {
    corner.normalize() * (9.0 + 4.0 * libm::sin(3.0 * corner.x) * libm::cos(2.0 * corner.y + corner.z))
}

fn assert_none_gets_out(triangles: Vec<Corners>, centre: DVec3, shape: impl Fn(DVec3) -> DVec3) {
    let triangles: Vec<Corners> =
        triangles.into_iter().map(|corners| corners.map(|corner| (centre + shape(corner.into())).into())).collect();
    assert!(is_closed(&triangles));
    let mut rng = Rng::with_seed(1);
    let aimed_ray = |_| {
        let (corners, edge) = (triangles[rng.usize(..triangles.len())].map(DVec3::from), rng.usize(..3));
        let target = corners[edge].lerp(corners[(edge + 1) % 3], [0.0, 0.5, rng.f64()][rng.usize(..3)]);
        // Whole numbers line many rays up with the edges exactly.
        let origin = centre + if rng.bool() { point(&mut rng) } else { point(&mut rng).round() };
        ray(origin, (target - origin).normalize(), 100.0)
    };
    let rays: Vec<_> = (0..RAYS_PER_MESH).map(aimed_ray).collect();
    let hits = cast(&mut TriangleLevel::new(&mesh_of(triangles)), &rays);
    assert_eq!(hits.iter().filter(|hit| hit.is_none()).count(), 0);
}

#[test]
fn a_tiled_room() {
    assert_none_gets_out(subdivided(room(), 3), DVec3::ZERO, |corner| corner);
}

#[test]
fn a_turned_room_with_t_junctions_sealed_by_slivers() {
    let split = |[a, b, c]: Corners| {
        let middle = DVec3::from(a).midpoint(b.into()).to_array();
        [[a, middle, c], [middle, b, c], [a, b, middle]]
    };
    // A turn that keeps the slivers' corners exactly in line.
    let turn = |corner: DVec3| DVec3::new(3.0 * corner.x + 4.0 * corner.z, corner.y, 3.0 * corner.z - 4.0 * corner.x);
    assert_none_gets_out(room().into_iter().flat_map(split).collect(), DVec3::ZERO, turn);
}

#[test]
fn a_cave() {
    assert_none_gets_out(subdivided(room(), 4), DVec3::ZERO, cave);
}

#[test]
fn a_cave_5_km_out() {
    assert_none_gets_out(subdivided(room(), 4), DVec3::new(5000.3, 12.0, -5000.7), cave);
}

#[test]
fn a_tilted_room_30_km_out() {
    let tilt = DQuat::from_xyzw(0.1, 0.5, 0.3, 0.8).normalize();
    assert_none_gets_out(subdivided(room(), 3), DVec3::new(-30_000.1, 900.0, 30_000.9), |corner| tilt * corner);
}
