use tracerline::Bounds;
use tracerline_level::{Cause, Mesh, Part};

use crate::support::*;

#[test]
fn a_box_is_closed_and_wound_outwards() {
    let bounds = Bounds { min: [-1.0, 0.0, 2.0], max: [1.0, 3.0, 6.0] };
    let mut mesh = Mesh::new();
    mesh.add_box("wood", bounds).unwrap();
    assert_eq!((mesh.triangle_count(), mesh.area(), mesh.bounds()), (12, 52.0, Some(bounds)));
    assert!(is_closed(&corners(&mesh)));
    assert!((volume(&corners(&mesh)) - 24.0).abs() < 1e-12);
}

#[test]
fn materials_are_listed_once_and_parts_count_up() {
    let mut mesh = Mesh::new();
    let parts = ["wood", "", "wood"].map(|material| mesh.add_box(material, UNIT_BOX).unwrap());
    assert_eq!(parts, [Part(0), Part(1), Part(2)]);
    assert!(mesh.materials().eq(["wood", "default"]));
}

#[test]
fn a_refused_part_changes_nothing() {
    let mut mesh = Mesh::new();
    for bad in [f64::NAN, f64::INFINITY, -2e9] {
        let error = mesh.add("wood", [[[0.0; 3]; 3], [[bad; 3]; 3]]).unwrap_err();
        assert!(matches!(error.cause, Cause::BadCoordinate(_)));
    }
    assert!(matches!(mesh.add("wood", []).unwrap_err().cause, Cause::NoTriangles));
    let inverted = Bounds { min: UNIT_BOX.max, max: UNIT_BOX.min };
    assert!(matches!(mesh.add_box("wood", inverted).unwrap_err().cause, Cause::InvertedBox));
    assert_eq!(mesh, Mesh::new());
    assert_eq!(mesh.bounds(), None);
}
