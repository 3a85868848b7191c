use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tracerline_level::{Cause, LevelError, Mesh};

use crate::support::*;

/// Reads a sample with the value at a JSON pointer replaced or added.
fn changed(file: &str, pointer: &str, value: Value) -> Result<Mesh, LevelError> {
    let mut json = sample_json(file);
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    json.pointer_mut(parent).unwrap()[key] = value;
    from_json(&json)
}

#[test]
fn bad_indices_and_counts_name_their_key() {
    for (pointer, value, message) in [
        ("/scene", json!(1), "scene: there is no scenes[1]"),
        ("/scenes/0/nodes", json!([5]), "scenes[0].nodes: there is no nodes[5]"),
        ("/nodes/0/children", json!([5]), "nodes[0].children: there is no nodes[5]"),
        ("/nodes/0/mesh", json!(5), "nodes[0].mesh: there is no meshes[5]"),
        ("/nodes/0/mesh", json!(-1), "line 1: -1 is not a whole number"),
        ("/nodes/0/mesh", json!(0.5), "line 1: 0.5 is not a whole number"),
        ("/nodes/0/scale", json!([1e300, 1, 1]), "meshes[0].primitives[0]: the coordinate 1e300"),
        ("/meshes/0/primitives/0/material", json!(5), "primitives[0].material: there is no materials[5]"),
        ("/meshes/0/primitives/0/indices", json!(5), "primitives[0].indices: there is no accessors[5]"),
        ("/meshes/0/primitives/0/mode", json!(7), "primitives[0].mode: 7 is not a mode"),
        ("/meshes/0/primitives/0/mode", json!(1), "no triangles"),
        ("/accessors/0/count", json!(3), "meshes[0].primitives[0]: there is no vertex 3"),
        ("/accessors/0/count", json!(0), "meshes[0].primitives[0]: there is no vertex 0"),
        ("/accessors/0/count", json!(u32::MAX), "accessors[0]: 4294967295 elements from byte 0 do not fit"),
        ("/accessors/0/byteOffset", json!(1), "accessors[0]: 4 elements from byte 1 do not fit"),
        ("/accessors/0/bufferView", json!(5), "accessors[0].bufferView: there is no bufferViews[5]"),
        ("/accessors/0/type", json!("VEC2"), "POSITION needs VEC3"),
        ("/accessors/0/componentType", json!(1), "accessors[0].componentType: 1 is not a component type"),
        ("/accessors/1/componentType", json!(5122), "accessors[1].componentType: indices must be unsigned"),
        ("/accessors/1/count", json!(5), "5 corners do not make whole triangles"),
        ("/bufferViews/0/byteStride", json!(4), "bufferViews[0].byteStride: 4 is less than the 12 bytes"),
        ("/bufferViews/0/byteLength", json!(999), "bufferViews[0]: it ends beyond buffers[0]"),
        ("/bufferViews/0/buffer", json!(5), "bufferViews[0].buffer: there is no buffers[5]"),
        ("/buffers/0/uri", Value::Null, "buffers[0]: it has no uri"),
        ("/buffers/0/uri", json!("data:;base64,@@"), "buffers[0].uri: the data URI is not base64"),
        ("/materials/0/name", json!("x".repeat(1025)), "material: more than the limit of 1024 bytes"),
        ("/asset/version", json!("1.0"), "asset.version: glTF \"1.0\" is not supported"),
    ] {
        assert_refused(changed("square.gltf", pointer, value), message);
    }
    let sparse = |pointer, value| changed("sparse_strip_and_fan.gltf", pointer, value);
    assert_refused(sparse("/accessors/0/count", json!(3)), "accessors[0].sparse.indices: they must rise");
    assert_refused(sparse("/accessors/0/sparse/count", json!(2)), "accessors[0].sparse.indices: 2 elements");
    assert_refused(sparse("/accessors/0/sparse/count", json!(u32::MAX)), "limit of 100000000 sparse entries");
    assert_refused(changed("quantized_instances.gltf", "/accessors/1/count", json!(1)), "differ in count");
    assert_refused(Mesh::from_gltf(b"{\n\"nodes\": [,", |_| unreachable!()), "line 2: not valid JSON");
}

#[test]
fn a_nan_position_is_refused() {
    let uri = format!("data:;base64,{}", BASE64_STANDARD.encode([&f32::NAN.to_le_bytes()[..], &[0; 56]].concat()));
    assert_refused(changed("square.gltf", "/buffers/0/uri", uri.into()), "primitives[0]: the coordinate NaN");
}

#[test]
fn required_extensions_that_cannot_be_read_are_refused_by_name() {
    for (name, is_read, cure) in [
        ("KHR_draco_mesh_compression", cfg!(feature = "draco"), "the feature `draco`"),
        ("EXT_meshopt_compression", cfg!(feature = "meshopt"), "the feature `meshopt`"),
        ("ACME_voxels", false, "export the level without it"),
    ] {
        match changed("square.gltf", "/extensionsRequired", json!(["EXT_texture_webp", name])) {
            Ok(_) => assert!(is_read),
            Err(error) => {
                assert!(!is_read && error.to_string().contains(cure), "{error}");
                assert!(matches!(error.cause, Cause::UnsupportedExtension(refused) if refused == name));
            }
        }
    }
    let mut undeclared = sample_json("square.gltf");
    undeclared["meshes"][0]["primitives"][0]["extensions"] = json!({"KHR_draco_mesh_compression": {}});
    assert_eq!(from_json(&undeclared).unwrap().area(), 1.0);
    undeclared["accessors"][0]["bufferView"] = Value::Null;
    assert_refused(from_json(&undeclared), "KHR_draco_mesh_compression");
}

#[test]
fn node_cycles_are_refused() {
    assert_refused(changed("square.gltf", "/nodes/0/children", json!([0])), "nodes[0] is its own ancestor");
    let ring = json!([{"children": [1]}, {"children": [2]}, {"children": [1], "mesh": 0}]);
    assert_refused(changed("square.gltf", "/nodes", ring), "nodes[2].children: nodes[1] is its own ancestor");
}

#[test]
fn small_files_that_describe_huge_scenes_are_refused() {
    let doubling = |last: Value| (1..200).map(|child| json!({"children": [child, child]})).chain([last]).collect();
    assert_refused(changed("square.gltf", "/nodes", doubling(json!({"mesh": 0}))), "more than the limit of 10000000");
    assert_refused(changed("square.gltf", "/nodes", doubling(json!({}))), "more than the limit of 10000000 nodes");

    let mut zeros = sample_json("square.gltf");
    zeros["accessors"][1] = json!({"componentType": 5125, "count": u32::MAX, "type": "SCALAR"});
    assert_refused(from_json(&zeros), "nodes[0]: more than the limit of 10000000 triangles");
}

#[test]
fn a_buffer_must_be_a_relative_file() {
    for uri in [
        "https://example.invalid/a.bin",
        "file:///maps/a.bin",
        "/maps/a.bin",
        "%2Fmaps/a.bin",
        "C:\\maps\\a.bin",
        "\\\\server\\a.bin",
        "maps/nul.bin",
        "COM1",
        "",
    ] {
        let error = changed("square.gltf", "/buffers/0/uri", uri.into()).unwrap_err();
        assert!(matches!(error.cause, Cause::ForbiddenUri(_)), "{uri}: {error}");
    }
}

#[test]
fn a_glb_cut_anywhere_is_refused() {
    let whole = include_bytes!("../files/square.glb");
    for length in 0..whole.len() {
        let mut cut = whole[..length].to_vec();
        assert!(Mesh::from_gltf(&cut, |_| unreachable!()).is_err());
        if let Some(declared) = cut.get_mut(8..12) {
            declared.copy_from_slice(&(length as u32).to_le_bytes());
            assert!(Mesh::from_gltf(&cut, |_| unreachable!()).is_err());
        }
    }
}
