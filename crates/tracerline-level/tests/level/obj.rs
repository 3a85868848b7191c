use fastrand::Rng;
use glam::DVec3;
use tracerline::Bounds;
use tracerline_level::limits::MAX_FACE_CORNERS;
use tracerline_level::{LevelError, Mesh};

use crate::support::*;

const YARD: &str = include_str!("../files/yard.obj");
const VERTICES: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn read(text: &str) -> Result<Mesh, LevelError> {
    Mesh::from_obj(text.as_bytes())
}

fn face(outline: &[[f64; 3]]) -> Mesh {
    let vertices: String = outline.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect();
    let numbers: String = (1..=outline.len()).map(|number| format!(" {number}")).collect();
    read(&format!("{vertices}f{numbers}")).unwrap()
}

#[test]
fn a_file_with_every_kind_of_record() {
    let mesh = Mesh::read(sample("yard.obj")).unwrap();
    assert_eq!((mesh.triangle_count(), mesh.area()), (7, 16.0 + 3.0 + 0.75));
    assert_eq!(mesh.bounds(), Some(Bounds { min: [0.0; 3], max: [4.0, 2.0, 4.0] }));
    assert!(mesh.materials().eq(["default", "béton", "glass"]));
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let latin_1: Vec<u8> = format!("# © Müller\n{YARD}").chars().map(|letter| letter as u8).collect();
    let mixed = [b"# \xa9\n", YARD.as_bytes()].concat();
    for bytes in encodings(YARD).into_iter().chain([latin_1, mixed, YARD.replace(' ', " \t").into()]) {
        assert_eq!(Mesh::from_obj(&bytes).unwrap(), read(YARD).unwrap());
    }
    assert_eq!(read(&format!("\u{feff}{VERTICES}f 1 2 3")).unwrap().area(), 0.5);
}

#[test]
fn a_comment_neither_continues_nor_cuts_a_name() {
    let mesh = read(&format!("# C:\\maps\\\n{VERTICES}usemtl Material #25 # red\nf 1 2 3#top")).unwrap();
    assert!(mesh.materials().eq(["Material #25"]));
}

#[test]
fn a_backslash_continues_a_line_but_swallows_no_statement() {
    let plain = read(&format!("{VERTICES}f 1 2 3")).unwrap();
    for line in
        ["mtllib C:\\maps\\", "o C:\\maps\\", "g a \\\nb\\", "usemap \\", "mtllib a.mtl \\\n b.mtl", "g a \\\nf"]
    {
        assert_eq!(read(&format!("{line}\n{VERTICES}{line}\nf 1 2 \\\n3 \\")).unwrap(), plain, "{line}");
    }
    assert!(read(&format!("{VERTICES}usemtl old\\\nwood\\\nf 1 2 3")).unwrap().materials().eq(["old wood"]));
}

#[test]
fn keywords_may_be_in_capitals() {
    let mesh = read(&format!("{}USEMTL Oak #2\nF 1 2 3", VERTICES.to_uppercase())).unwrap();
    assert!(mesh.area() == 0.5 && mesh.materials().eq(["Oak #2"]));
}

#[test]
fn unknown_statements_are_skipped_with_a_warning_if_the_file_is_plainly_an_obj() {
    let mesh = read(&format!("rd_cs 19\n{VERTICES}f 1 2 3\nrd_bbox 0 0 0 1 1 1\nrd_cs 20")).unwrap();
    assert_eq!(mesh.area(), 0.5);
    assert!(mesh.warnings().eq(["line 1: skipped 3 statements that OBJ does not have: rd_cs, rd_bbox"]));
    assert_eq!(read(YARD).unwrap().warnings().len(), 0);

    assert_refused(read("solid wall\nfacet normal 0 0 1"), "line 1: \"solid\" is not an OBJ statement");
    assert_refused(read("ply\nend_header\n0 0 0"), "line 1: \"ply\" is not an OBJ statement");
    assert_refused(read(&format!("{VERTICES}face 1 2 3")), "line 4: \"face\" is not an OBJ statement");
}

#[test]
fn a_face_may_come_before_its_vertices() {
    assert_eq!(read(&format!("f 1 2 3\n{VERTICES}")).unwrap().area(), 0.5);
}

#[test]
fn each_material_of_each_object_and_group_is_a_part() {
    let steps = ["usemtl a", "usemtl b", "usemtl a", "g left", "o other", "g left", "usemtl unused\nusemtl a"];
    let mesh = read(&steps.iter().fold(VERTICES.to_owned(), |text, step| text + step + "\nf 1 2 3\n")).unwrap();
    assert!(mesh.triangles().map(|triangle| triangle.part.0).eq([0, 1, 0, 2, 3, 4, 4]));
    assert!(mesh.materials().eq(["a", "b"]));
}

#[test]
fn concave_faces_keep_their_area_their_winding_and_every_edge() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        // A bar chart: whole numbers put many corners in line, and equal bars repeat a corner.
        let heights: Vec<f64> = (0..rng.usize(2..60)).map(|_| rng.u8(1..5).into()).collect();
        let tops = heights.iter().zip(0..).flat_map(|(&y, x)| [[f64::from(x), y], [f64::from(x + 1), y]]);
        let flat = tops.chain([[heights.len() as f64, 0.0], [1.0, 0.0], [0.0, 0.0]]);
        let (axis, sign) = (rng.usize(..3), if rng.bool() { 1.0 } else { -1.0 });
        let mut outline: Vec<_> = flat
            .map(|[x, y]| (DVec3::AXES[(axis + 1) % 3] * x * sign + DVec3::AXES[(axis + 2) % 3] * y).to_array())
            .collect();
        let start = rng.usize(..outline.len());
        outline.rotate_left(start);

        let mesh = face(&outline);
        assert_eq!((mesh.triangle_count(), mesh.area()), (outline.len() - 2, heights.iter().sum()), "{outline:?}");
        let mut triangles = corners(&mesh);
        assert!(triangles.iter().all(|&corners| normal(corners)[axis] * sign <= 0.0));
        triangles.extend(outline[1..].windows(2).map(|edge| [outline[0], edge[1], edge[0]]));
        assert!(is_closed(&triangles));
    }
}

#[test]
fn a_ring_keeps_its_hole() {
    let outer = [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0]];
    let inner = [[1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
    let mesh = face(&[outer, inner].concat().iter().map(|&[x, y]| [x.into(), y.into(), 0.0]).collect::<Vec<_>>());
    assert_eq!((mesh.triangle_count(), mesh.area()), (8, 8.0));
}

#[test]
fn a_face_of_no_area_still_counts() {
    let mesh = face(&[0.0, 1.0, 2.0, 3.0, 1.0].map(|x| [x, 0.0, 0.0]));
    assert_eq!((mesh.triangle_count(), mesh.area()), (3, 0.0));
}

#[test]
fn mistakes_name_their_line_and_cause() {
    for (statement, cause) in [
        ("f 1 2 4", "there is no vertex 4"),
        ("f 0 1 2", "there is no vertex 0"),
        ("f -1 -2 -4", "there is no vertex -4"),
        ("f 1 2 99999999999999999999", "\"99999999999999999999\" is not a vertex number"),
        ("f 1 \\\n2", "a face needs 3 corners"),
        ("v 1 2", "a vertex needs 3 coordinates"),
        ("v 1,5 2 3", "\"1,5\" is not a number; use a decimal point"),
        ("v 1 nan 3", "the coordinate NaN"),
        ("v 1e999 0 0", "the coordinate inf"),
        ("v1 2 3", "\"v1\" is not an OBJ statement"),
        ("-1 2 3", "\"-1\" is not an OBJ statement"),
        ("\u{200b}v 1 2 3", "\"\\u{200b}v\" is not an OBJ statement"),
        ("<<<<<<< ours", "\"<<<<<<<\" is not an OBJ statement"),
        (&format!("usemtl {}", "x".repeat(1025)), "more than the limit of 1024 bytes"),
        ("surf 0 1 0 1 1 2 3", "free-form surfaces"),
        (&format!("f{}", " 1".repeat(MAX_FACE_CORNERS + 1)), "more than the limit of 4096 corners"),
    ] {
        assert_refused(read(&format!("{VERTICES}{statement}").replace('\n', "\r\n")), &format!("line 4: {cause}"));
    }
    assert_refused(read(&format!("{VERTICES}l 1 2 3")), "no triangles");
    assert_refused(Mesh::from_obj(b"\xff\xfev\0 "), "line 1: the text is not UTF-8 or UTF-16");
}
