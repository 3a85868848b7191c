//! The rays: near-level shots in every direction, from eye height above a level's floors.

use std::f64::consts::TAU;

use anyhow::ensure;
use fastrand::Rng;
use tracerline::{Level, Ray, RayHit};
use tracerline_level::{Mesh, TriangleLevel};

const EYE_HEIGHT: f64 = 1.6;
const MAX_PITCH_DEGREES: f64 = 6.0;
const LENGTH: f64 = 1000.0;

/// The least upward part of a floor's normal.
const FLOOR_NORMAL: f64 = 0.7;

/// In random order, so that no ray finds the caches and branches warmed by a neighbour.
pub fn shots(mesh: &Mesh, level: &TriangleLevel, count: usize) -> anyhow::Result<Vec<Ray>> {
    let mut rng = Rng::with_seed(1);
    let [across, along] = [0, 2].map(|axis| built_up_range(mesh, axis));
    let top = mesh.bounds().map_or(0.0, |bounds| bounds.max[1]) + 1.0;
    let mut rays = Vec::with_capacity(count);
    for _ in 0..count * 100 {
        let [x, z] = [across, along].map(|[low, high]| low + (high - low) * rng.f64());
        for origin in eyes_below(level, [x, top, z]) {
            let (yaw, pitch) = (rng.f64() * TAU, ((rng.f64() * 2.0 - 1.0) * MAX_PITCH_DEGREES).to_radians());
            let direction = [yaw.cos() * pitch.cos(), pitch.sin(), yaw.sin() * pitch.cos()];
            rays.push(Ray::new(origin, direction, LENGTH));
        }
        if rays.len() >= count {
            break;
        }
    }
    ensure!(rays.len() >= count, "too few floors to stand on; +Y must be up");
    rng.shuffle(&mut rays);
    rays.truncate(count);
    Ok(rays)
}

/// Where all but the outer hundredths of the corners lie. Rays from a vast empty ground plane would be too easy.
fn built_up_range(mesh: &Mesh, axis: usize) -> [f64; 2] {
    let mut values: Vec<_> =
        mesh.triangles().flat_map(|triangle| triangle.corners.map(|corner| corner[axis])).collect();
    values.sort_by(f64::total_cmp);
    [values[values.len() / 100], values[values.len() * 99 / 100]]
}

/// An eye above each floor with headroom that lies straight below `point`.
fn eyes_below(level: &TriangleLevel, mut point: [f64; 3]) -> Vec<[f64; 3]> {
    let mut eyes = Vec::new();
    let mut under_open_sky = true;
    while let Some(hit) = look_down(level, point) {
        let floor = point[1] - hit.distance;
        if hit.normal[1] >= FLOOR_NORMAL && (under_open_sky || hit.distance > EYE_HEIGHT) {
            eyes.push([point[0], floor + EYE_HEIGHT, point[2]]);
        }
        (point[1], under_open_sky) = (floor - 0.001, false);
    }
    eyes
}

fn look_down(mut level: &TriangleLevel, origin: [f64; 3]) -> Option<RayHit> {
    let mut hit = [None];
    level.cast(&[Ray::new(origin, [0.0, -1.0, 0.0], 1e5)], &mut hit);
    hit[0]
}
