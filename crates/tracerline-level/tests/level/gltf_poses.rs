use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec3;
use serde_json::{Value, json};
use tracerline::Bounds;

use crate::support::*;

/// Adds an accessor of floats, in a buffer of its own, and returns its index.
fn add(file: &mut Value, shape: &str, count: usize, numbers: &[f32]) -> usize {
    let mut push = |list: &str, item: Value| {
        file[list].as_array_mut().unwrap().push(item);
        file[list].as_array().unwrap().len() - 1
    };
    let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let buffer = push("buffers", json!({"uri": format!("data:;base64,{}", BASE64_STANDARD.encode(&bytes))}));
    let view = push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}));
    push("accessors", json!({"bufferView": view, "componentType": 5126, "count": count, "type": shape}))
}

/// The unit square, with targets that move it 4 along Z and 2 along X, and one for normals alone.
fn morphing() -> Value {
    let mut file = sample_json("square.gltf");
    let [z, x] = [[0.0, 0.0, 4.0], [2.0, 0.0, 0.0]].map(|offset| add(&mut file, "VEC3", 4, &offset.repeat(4)));
    file["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": z}, {"NORMAL": z}, {"POSITION": x}]);
    file
}

/// That square, 100 along X, with a skin whose joints stand 7 up and 7 up and 2 along. `weights` are for joints 0 and 1.
fn skinned(weights: [f32; 2]) -> Value {
    let mut file = morphing();
    for (set, weight) in weights.into_iter().enumerate() {
        let joints = add(&mut file, "VEC4", 4, &[set as f32, 99.0, 0.0, 0.0].repeat(4));
        let weights = add(&mut file, "VEC4", 4, &[weight, 0.0, 0.0, 0.0].repeat(4));
        let attributes = &mut file["meshes"][0]["primitives"][0]["attributes"];
        attributes[format!("JOINTS_{set}")] = joints.into();
        attributes[format!("WEIGHTS_{set}")] = weights.into();
    }
    file["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [100, 0, 0]},
        {"translation": [0, 7, 0], "children": [2]},
        {"translation": [2, 0, 0]},
    ]);
    file["skins"] = json!([{"joints": [1, 2]}]);
    file
}

#[track_caller]
fn assert_at(file: &Value, min: [f64; 3]) {
    let mesh = from_json(file).unwrap();
    assert_eq!(mesh.bounds(), Some(Bounds { min, max: [min[0] + 1.0, min[1] + 1.0, min[2]] }));
    assert_eq!(mesh.warnings().next(), None);
}

#[test]
fn default_morph_weights_count_and_a_nodes_own_come_first() {
    let mut file = morphing();
    assert_at(&file, [0.0; 3]);
    file["meshes"][0]["weights"] = json!([0.5, 1, -1]);
    assert_at(&file, [-2.0, 0.0, 2.0]);
    file["nodes"][0] = json!({"mesh": 0, "weights": [1, 0, 0], "scale": [1, 1, 2]});
    assert_at(&file, [0.0, 0.0, 8.0]);
}

#[test]
fn joints_place_a_skinned_mesh_and_its_own_node_does_not() {
    assert_at(&skinned([1.0, 0.0]), [0.0, 7.0, 0.0]);
    assert_at(&skinned([0.25, 0.75]), [1.5, 7.0, 0.0]);
    assert_at(&skinned([2.0, 2.0]), [1.0, 7.0, 0.0]);

    let mut file = skinned([0.0, 1.0]);
    let bind = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -3.0, 0.0, 1.0];
    file["skins"][0]["inverseBindMatrices"] = add(&mut file, "MAT4", 2, &bind.repeat(2)).into();
    file["meshes"][0]["weights"] = json!([1, 0, 0]);
    file["nodes"][2]["scale"] = json!([1, 1, -1]);
    assert_at(&file, [2.0, 4.0, -4.0]);
    assert_eq!(normal(corners(&from_json(&file).unwrap())[0]), DVec3::NEG_Z);

    file["nodes"][0]["skin"] = Value::Null;
    assert_at(&file, [100.0, 0.0, 4.0]);
}

#[test]
fn a_faulty_pose_is_left_out_with_a_warning() {
    for (list, index, key, value, said) in [
        ("nodes", 0, "skin", json!(-1), "nodes[0].skin: -1 is not a whole number"),
        ("nodes", 0, "skin", json!(4), "there is no skins[4]"),
        ("nodes", 0, "weights", json!("all"), "nodes[0].weights: invalid type"),
        ("nodes", 2, "children", json!([1]), "its own ancestor"),
        ("skins", 0, "joints", json!([1]), "there is no joint 1"),
        ("skins", 0, "joints", json!([1, 9]), "there is no nodes[9]"),
        ("skins", 0, "inverseBindMatrices", json!(0), "needs MAT4"),
        ("accessors", 4, "count", json!(3), "ends before vertex 3"),
        ("accessors", 5, "type", json!("VEC2"), "WEIGHTS_0 needs VEC4"),
    ] {
        let mut file = skinned([0.5, 0.5]);
        file[list][index][key] = value;
        let mesh = from_json(&file).unwrap();
        assert_eq!((mesh.triangle_count(), mesh.bounds().unwrap().min), (2, [100.0, 0.0, 0.0]));
        assert!(mesh.warnings().next().is_some_and(|warning| warning.contains(said)), "{said}: {mesh:?}");
    }
}
