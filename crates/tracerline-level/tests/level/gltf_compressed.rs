//! The `hill` files are one mesh: plain, through Draco's encoder, and through gltfpack. The `posed` ones have a skin and
//! a morph target, and use Draco's sequential coding and `KHR_meshopt_compression`. `files/hills.mjs` makes them.

use fastrand::Rng;
use glam::DVec3;
use tracerline_level::Mesh;

use crate::support::*;

const FILES: [(&str, &str); 4] = [
    ("hill_draco.glb", "hill.glb"),
    ("hill_meshopt.glb", "hill.glb"),
    ("hill_posed_draco.glb", "hill_posed.glb"),
    ("hill_posed_meshopt.glb", "hill_posed.glb"),
];

#[test]
fn a_compressed_file_has_the_triangles_of_the_plain_one() {
    let centre = |corners: &Corners| corners.map(DVec3::from).iter().sum::<DVec3>() / 3.0;
    for (compressed, plain) in FILES {
        let [mesh, plain] = [compressed, plain].map(|name| Mesh::read(sample(name)).unwrap());
        assert_eq!((mesh.triangle_count(), mesh.warnings().len()), (32, 0), "{compressed}");
        assert!(mesh.materials().eq(["turf"]));
        for wanted in corners(&plain) {
            let is_same = |found: &Corners| {
                centre(found).distance(centre(&wanted)) < 0.01 && normal(*found).distance(normal(wanted)) < 0.01
            };
            assert!(corners(&mesh).iter().any(is_same), "{compressed} lacks {wanted:?}");
        }
    }
}

#[test]
fn damaged_data_is_refused_or_read_and_never_panics() {
    let mut rng = Rng::with_seed(1);
    for (name, _) in FILES {
        let whole = std::fs::read(sample(name)).unwrap();
        let data = whole.windows(4).position(|word| word == b"BIN\0").unwrap() + 4;
        let refusals = (0..500).filter_map(|_| {
            let mut damaged = whole.clone();
            damaged[rng.usize(data..whole.len())] = rng.u8(..);
            Mesh::from_gltf(&damaged, |_| unreachable!()).err()
        });
        assert!(refusals.filter(|error| error.to_string().contains("data cannot be decoded")).count() > 5, "{name}");
    }
}
