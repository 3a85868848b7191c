use fastrand::Rng;
use glam::DVec3;
use tracerline::Material;
use tracerline_level::{TriangleLevel, arena};

use crate::support::*;

#[test]
fn it_has_its_size_and_materials() {
    let mesh = arena();
    let bounds = mesh.bounds().unwrap();
    assert!(mesh.triangle_count() >= 20_000);
    assert!(
        [0, 2].iter().all(|&axis| bounds.min[axis] == -bounds.max[axis] && (75.0..80.0).contains(&bounds.max[axis]))
    );
    let mut materials: Vec<_> = mesh.materials().collect();
    materials.sort_unstable();
    assert_eq!(materials, ["concrete", "glass", "ground", "steel", "wood"]);
    assert!(corners(&mesh).into_iter().all(|corners| normal(corners) != DVec3::ZERO));
}

#[test]
fn glass_is_in_single_panes_and_all_else_is_solid() {
    let mesh = arena();
    for part in mesh.triangles().collect::<Vec<_>>().chunk_by(|a, b| a.part == b.part) {
        let triangles: Vec<_> = part.iter().map(|triangle| triangle.corners).collect();
        if part[0].material == "glass" {
            assert_eq!(triangles.len(), 2);
        } else {
            assert!(is_closed(&triangles) && volume(&triangles) > 0.0, "{:?}", part[0]);
        }
    }
}

#[test]
fn most_of_it_is_open_ground_and_the_wall_stops_level_shots() {
    let (mut level, mut rng) = (TriangleLevel::new(&arena()), Rng::with_seed(1));
    let spots: Vec<_> = (0..2000).map(|_| point(&mut rng) * 74.9).collect();
    let drops: Vec<_> = spots.iter().map(|spot| ray(spot.with_y(20.0), DVec3::NEG_Y, 30.0)).collect();
    let on_ground =
        cast(&mut level, &drops).into_iter().flatten().filter(|hit| hit.material == Material::named("ground"));
    assert!(on_ground.inspect(|hit| assert_eq!(hit.distance, 20.0)).count() > 1700);

    let shots: Vec<_> =
        spots.iter().map(|spot| ray(spot.with_y(1.6), point(&mut rng).with_y(0.0).normalize(), 300.0)).collect();
    assert!(cast(&mut level, &shots).iter().all(Option::is_some));
}

#[test]
fn it_and_its_hits_are_the_same_on_every_platform() {
    let mesh = arena();
    let shot = |step: u32| {
        let wave = |rate: f64| libm::sin(f64::from(step) * rate);
        ray([70.0 * wave(1.1), 5.0 + 4.0 * wave(2.3), 70.0 * wave(3.7)], [wave(5.1), 0.2 * wave(6.7), wave(7.9)], 200.0)
    };
    let hits = cast(&mut TriangleLevel::new(&mesh), &(0..20_000).map(shot).collect::<Vec<_>>());
    let hit_numbers =
        hits.into_iter().flatten().flat_map(|hit| [hit.distance, hit.surface as f64].into_iter().chain(hit.normal));
    let numbers = corners(&mesh).into_iter().flatten().flatten().chain(hit_numbers);
    let hash =
        numbers.fold(0_u64, |hash, number| (hash.rotate_left(5) ^ number.to_bits()).wrapping_mul(0x0100_0000_01b3));
    assert_eq!(hash, 0x4abf_2dd2_57dd_266f, "{hash:#x}");
}
