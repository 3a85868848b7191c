use glam::DVec3;
use serde_json::{Value, json};
use tracerline::Bounds;
use tracerline_level::Mesh;

use crate::support::*;

const SQUARE: [Corners; 2] =
    [[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]], [[0.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]]];

fn square_with(key: &str, value: Value) -> Mesh {
    let mut json = sample_json("square.gltf");
    json[key] = value;
    from_json(&json).unwrap()
}

#[test]
fn text_and_binary_give_the_same_square() {
    let mesh = Mesh::read(sample("square.glb")).unwrap();
    assert_eq!(corners(&mesh), SQUARE);
    assert!(mesh.materials().eq(["glass"]));

    let text = include_str!("../files/square.gltf");
    let respelt = [
        text.replace("\"count\": 4", "\"count\": 4.0").into(),
        text.replace('=', "%3D").into(),
        text.replace("glass", " glass ").into(),
    ];
    for bytes in encodings(text).into_iter().chain(respelt) {
        assert_eq!(Mesh::from_gltf(&bytes, |path| panic!("asked for {path}")).unwrap(), mesh);
    }
}

#[test]
fn strided_sparse_strips_and_fans_face_one_way_and_lines_add_nothing() {
    let mesh = Mesh::read(sample("sparse_strip_and_fan.gltf")).unwrap();
    assert_eq!((mesh.area(), mesh.bounds()), (2.0, Some(Bounds { min: [0.0; 3], max: [1.0, 1.0, 0.0] })));
    assert!(
        mesh.triangles()
            .map(|triangle| (triangle.part.0, normal(triangle.corners)))
            .eq([0, 0, 1, 1].map(|part| (part, DVec3::Z)))
    );
    assert!(mesh.materials().eq(["default"]));
}

#[test]
fn a_sparse_accessor_with_no_view_starts_from_zeros() {
    let mut json = sample_json("sparse_strip_and_fan.gltf");
    json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(corners(&from_json(&json).unwrap())[1], [[0.0; 3], [1.0, 1.0, 0.0], [0.0; 3]]);
}

#[test]
fn quantized_instances_are_placed_inside_their_node() {
    let mesh = Mesh::read(sample("quantized_instances.gltf")).unwrap();
    let expected = [
        [[10.0, 0.0, 0.0], [11.0, 0.0, 0.0], [10.0, -1.0, 0.0]],
        [[10.0, 0.0, 5.0], [8.0, 0.0, 5.0], [10.0, 2.0, 5.0]],
    ];
    assert_eq!(corners(&mesh), expected);
    assert!(mesh.triangles().map(|triangle| triangle.part.0).eq([0, 1]));
}

#[test]
fn transforms_nest_and_keep_64_bits() {
    let shift = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1];
    let turn = [0.0, 0.0, 0.707, 0.707];
    let parent = json!({"translation": [30000.0001, 0, 0], "rotation": turn, "scale": [2, 2, 2], "children": [1]});
    let bounds = square_with("nodes", json!([parent, {"matrix": shift, "mesh": 0}])).bounds().unwrap();
    assert!(DVec3::new(29998.0001, 6.0, 0.0).distance(bounds.min.into()) < 1e-9);
    assert!(DVec3::new(30000.0001, 8.0, 0.0).distance(bounds.max.into()) < 1e-9);
}

#[test]
fn mirrors_keep_the_outside_outside() {
    for (scale, outwards) in [([-1, 1, 1], DVec3::Z), ([1, 1, -1], DVec3::NEG_Z), ([-1, -1, 1], DVec3::Z)] {
        let mesh = square_with("nodes", json!([{"scale": scale, "children": [1]}, {"mesh": 0}]));
        assert_eq!(normal(corners(&mesh)[0]), outwards);
    }
}

#[test]
fn only_the_default_scene_is_read() {
    let mut json = sample_json("square.gltf");
    json["nodes"] = json!([{"mesh": 0}, {"children": [2, 2]}, {"mesh": 0}]);
    json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1]}, {}]);
    assert_eq!(from_json(&json).unwrap().triangle_count(), 2);
    json["scene"] = json!(1);
    assert_eq!(from_json(&json).unwrap().triangle_count(), 4);
    json["scenes"] = json!([]);
    assert_eq!(from_json(&json).unwrap().triangle_count(), 6);
}

#[test]
fn a_very_deep_graph_is_read() {
    let chain = (1..100_000).map(|child| json!({"children": [child]}));
    assert_eq!(corners(&square_with("nodes", chain.chain([json!({"mesh": 0})]).collect())), SQUARE);
}

#[test]
fn what_does_not_touch_geometry_is_not_looked_at() {
    for (key, value) in [
        (
            "extensionsRequired",
            json!(["EXT_texture_webp", "KHR_texture_basisu", "KHR_materials_unlit", "KHR_lights_punctual"]),
        ),
        ("extensionsUsed", json!(["KHR_draco_mesh_compression", "ACME_anything"])),
        ("images", json!([{"uri": "missing.png"}])),
        ("animations", json!([{"channels": [{"sampler": 0, "target": {"path": "pointer"}}], "samplers": []}])),
    ] {
        assert_eq!(corners(&square_with(key, value)), SQUARE);
    }
    let used = sample_json("square.gltf")["buffers"][0].clone();
    assert_eq!(corners(&square_with("buffers", json!([used, {"uri": "animations.bin"}]))), SQUARE);
}
