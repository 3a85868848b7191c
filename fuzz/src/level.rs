//! What must hold of any level that was read.

use tracerline::{Level, Ray};
use tracerline_level::{LevelError, Mesh, TriangleLevel, VectorWidth};

/// Larger levels take long to build and reach no more code.
const MAX_TRIANGLES: usize = 2000;

/// A refusal must be one line. A mesh must make a level that gives sound hits, the same at every vector width.
pub fn check_level(read: Result<Mesh, LevelError>) {
    let mesh = match read {
        Ok(mesh) => mesh,
        Err(error) => return assert!(!error.to_string().contains('\n'), "{error}"),
    };
    assert!(mesh.area().is_finite() && mesh.bounds().is_some());
    if mesh.triangle_count() > MAX_TRIANGLES {
        return;
    }

    let from_origin_to = |corner| Ray::new([0.0; 3], corner, 1e10);
    let down_from = |corner| Ray::new(corner, [0.0, -1.0, 0.0], 1.0);
    let corners = mesh.triangles().flat_map(|triangle| triangle.corners).take(12);
    let rays: Vec<_> = corners.flat_map(|corner| [from_origin_to(corner), down_from(corner)]).collect();

    let mut level = TriangleLevel::new(&mesh);
    let mut widest = vec![None; rays.len()];
    level.cast(&rays, &mut widest);
    for (ray, hit) in rays.iter().zip(&widest) {
        let Some(hit) = hit else { continue };
        assert!((0.0..=ray.length).contains(&hit.distance));
        assert!((hit.normal.iter().map(|part| part * part).sum::<f64>() - 1.0).abs() < 1e-6, "{hit:?}");
        assert!(level.part_of(hit.surface).is_some());
    }
    for width in VectorWidth::available() {
        let mut hits = vec![None; rays.len()];
        level.set_vector_width(width);
        level.cast(&rays, &mut hits);
        assert_eq!(hits, widest, "{}", width.name());
    }
}
