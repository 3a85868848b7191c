use std::path::{Path, PathBuf};

use fastrand::Rng;
use glam::DVec3;
use serde_json::Value;
use tracerline::{Bounds, Level, Ray, RayHit};
use tracerline_level::{LevelError, Mesh, TriangleLevel, VectorWidth};

pub type Corners = [[f64; 3]; 3];

pub const UNIT_BOX: Bounds = Bounds { min: [0.0; 3], max: [1.0; 3] };

pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name)
}

pub fn sample_json(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(sample(name)).unwrap()).unwrap()
}

pub fn from_json(json: &Value) -> Result<Mesh, LevelError> {
    Mesh::from_gltf(json.to_string().as_bytes(), |path| panic!("asked for {path}"))
}

pub fn mesh_of(triangles: impl IntoIterator<Item = Corners>) -> Mesh {
    let mut mesh = Mesh::new();
    mesh.add("stone", triangles).unwrap();
    mesh
}

pub fn corners(mesh: &Mesh) -> Vec<Corners> {
    mesh.triangles().map(|triangle| triangle.corners).collect()
}

pub fn normal(corners: Corners) -> DVec3 {
    let [a, b, c] = corners.map(DVec3::from);
    (b - a).cross(c - a).normalize_or_zero()
}

/// Positive if the triangles are wound outwards.
pub fn volume(triangles: &[Corners]) -> f64 {
    triangles.iter().map(|corners| corners.map(DVec3::from)).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// Whether every edge is met by as many that run the other way.
pub fn is_closed(triangles: &[Corners]) -> bool {
    let bits = |corner: [f64; 3]| corner.map(|value| (value + 0.0).to_bits());
    let edges = triangles.iter().map(|corners| corners.map(bits)).flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
    let (mut forwards, mut backwards): (Vec<_>, Vec<_>) = edges.map(|(from, to)| ((from, to), (to, from))).unzip();
    forwards.sort_unstable();
    backwards.sort_unstable();
    forwards == backwards
}

/// In the cube from -1 to 1.
pub fn point(rng: &mut Rng) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| rng.f64() * 2.0 - 1.0))
}

pub fn ray(origin: impl Into<[f64; 3]>, direction: impl Into<[f64; 3]>, length: f64) -> Ray {
    Ray::new(origin.into(), direction.into(), length)
}

/// Casts at every vector width, and checks that they agree.
pub fn cast(level: &mut TriangleLevel, rays: &[Ray]) -> Vec<Option<RayHit>> {
    let mut answers = VectorWidth::available().into_iter().map(|width| {
        level.set_vector_width(width);
        let mut hits = vec![None; rays.len()];
        level.cast(rays, &mut hits);
        (width, hits)
    });
    let (_, widest) = answers.next().unwrap();
    answers.for_each(|(width, hits)| assert!(hits == widest, "{} differs", width.name()));
    widest
}

pub fn cast_one(level: &mut TriangleLevel, ray: Ray) -> Option<RayHit> {
    cast(level, &[ray])[0]
}

#[track_caller]
pub fn assert_refused(result: Result<Mesh, LevelError>, expected: &str) {
    let message = result.map(|mesh| mesh.triangle_count()).expect_err(expected).to_string();
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}

/// The same text as editors save it.
pub fn encodings(text: &str) -> [Vec<u8>; 6] {
    let marked = format!("\u{feff}{text}");
    [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into(),
    ]
}
