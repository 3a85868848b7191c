use fastrand::Rng;
use glam::DVec3;
use tracerline::{Level, Material, Ray};
use tracerline_level::{Cause, Mesh, Part, TriangleLevel};

use crate::support::*;

fn unit_box() -> TriangleLevel {
    let mut mesh = Mesh::new();
    mesh.add_box("wood", UNIT_BOX).unwrap();
    TriangleLevel::new(&mesh)
}

const AT_BOX: Ray = Ray::new([-2.0, 0.25, 0.5], [1.0, 0.0, 0.0], 10.0);

/// Meets the plane, then checks the edges: nothing like the level's own test.
fn textbook_distance(corners: Corners, ray: &Ray) -> Option<f64> {
    let ([a, b, c], normal) = (corners.map(DVec3::from), normal(corners));
    let (origin, direction) = (DVec3::from(ray.origin), DVec3::from(ray.direction));
    let distance = (a - origin).dot(normal) / direction.dot(normal);
    let point = origin + direction * distance;
    let is_inside =
        [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0);
    (is_inside && (0.0..=ray.length).contains(&distance)).then_some(distance)
}

#[test]
fn random_scenes_match_a_textbook_oracle() {
    let mut hit_count = 0;
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let centre = point(&mut rng) * [0.0, 5e3, 3e4][seed as usize % 3];
        let triangles: Vec<Corners> = (0..rng.usize(1..600))
            .map(|_| {
                let (middle, size) = (centre + point(&mut rng) * 20.0, rng.f64() * 8.0);
                [(); 3].map(|()| (middle + point(&mut rng) * size).into())
            })
            .collect();
        let rays: Vec<_> = (0..300)
            .map(|_| ray(centre + point(&mut rng) * 25.0, point(&mut rng).normalize(), rng.f64() * 80.0))
            .collect();
        for (ray, hit) in rays.iter().zip(cast(&mut TriangleLevel::new(&mesh_of(triangles.clone())), &rays)) {
            let all = triangles
                .iter()
                .zip(0..)
                .filter_map(|(&corners, index)| Some((textbook_distance(corners, ray)?, index)));
            let expected = all.min_by(|a, b| a.0.total_cmp(&b.0));
            assert_eq!(hit.map(|hit| hit.surface), expected.map(|(_, index)| index), "seed {seed}: {ray:?}");
            if let (Some(hit), Some((distance, index))) = (hit, expected) {
                assert!((hit.distance - distance).abs() < 1e-7);
                assert!(normal(triangles[index as usize]).distance(hit.normal.into()) < 1e-12);
                hit_count += 1;
            }
        }
    }
    assert!(hit_count > 1000);
}

#[test]
fn a_vast_tilted_ground_is_exact_for_tiny_and_huge_rays() {
    let ground = |x: f64, z: f64| DVec3::new(x, 0.03 * x - 0.01 * z, z);
    let [a, b, c, d] = [(-1e3, -1e3), (-1e3, 1e3), (1e3, 1e3), (1e3, -1e3)].map(|(x, z)| ground(x, z).to_array());
    let mut level = TriangleLevel::new(&mesh_of([[a, b, c], [a, c, d]]));
    let mut rng = Rng::with_seed(1);
    for distance in [0.001, 0.004, 50.0, 99_000.0].repeat(250) {
        let spot = ground(rng.f64() * 900.0, rng.f64() * 90.0);
        let direction = point(&mut rng).with_y(-0.1).normalize();
        let origin = spot - direction * distance;
        let hit = cast_one(&mut level, ray(origin, direction, distance + 1e-5)).unwrap();
        assert!((hit.distance - distance).abs() < 1e-7, "{} for {distance}", hit.distance);
        assert_eq!(cast_one(&mut level, ray(origin, direction, distance - 1e-5)), None);
        assert_eq!(cast_one(&mut level, ray(spot + direction * 0.001, direction, 1e5)), None);
    }
}

#[test]
fn both_faces_are_hit_and_the_normal_follows_the_winding() {
    let mut level = unit_box();
    let outside = cast_one(&mut level, AT_BOX).unwrap();
    assert_eq!((outside.distance, outside.normal, outside.material), (2.0, [-1.0, 0.0, 0.0], Material::named("wood")));
    let inside = cast_one(&mut level, Ray::new([0.25, 0.25, 0.5], AT_BOX.direction, AT_BOX.length)).unwrap();
    assert_eq!((inside.distance, inside.normal), (0.75, [1.0, 0.0, 0.0]));
}

#[test]
fn both_ends_of_a_ray_count() {
    let distance = |ray| cast_one(&mut unit_box(), ray).map(|hit| hit.distance);
    assert_eq!(distance(Ray::new(AT_BOX.origin, AT_BOX.direction, 2.0)), Some(2.0));
    assert_eq!(distance(Ray::new([0.0, 0.25, 0.5], AT_BOX.direction, AT_BOX.length)), Some(0.0));
    assert_eq!(distance(Ray::new(AT_BOX.origin, [7.0, 0.0, 0.0], f64::MAX)), Some(2.0));
}

#[test]
fn ties_go_to_the_first_solid_part() {
    let mut mesh = Mesh::new();
    let parts: Vec<_> = (0..20).map(|_| mesh.add_box("glass", UNIT_BOX).unwrap()).collect();
    let mut level = TriangleLevel::new(&mesh);
    let struck = |level: &mut TriangleLevel| cast_one(level, AT_BOX).and_then(|hit| level.part_of(hit.surface));
    for &part in &parts {
        assert_eq!(struck(&mut level), Some(part));
        assert_eq!(level.set_solid(part, false).unwrap(), UNIT_BOX);
    }
    assert_eq!(struck(&mut level), None);
    level.set_solid(parts[7], true).unwrap();
    assert_eq!(struck(&mut level), Some(parts[7]));

    assert!(matches!(level.set_solid(Part(20), true).unwrap_err().cause, Cause::UnknownPart));
    assert_eq!((level.part_of(240), level.part_of(u64::MAX)), (None, None));
}

#[test]
fn unusable_rays_miss_and_leave_their_neighbours_alone() {
    let mut bad = vec![
        Ray::new(AT_BOX.origin, [0.0; 3], AT_BOX.length),
        Ray::new([-1e300, 0.5, 0.5], AT_BOX.direction, f64::MAX),
    ];
    bad.extend([0.0, -1.0].map(|length| Ray::new([0.0, 0.25, 0.5], AT_BOX.direction, length)));
    for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        bad.push(Ray::new(AT_BOX.origin, AT_BOX.direction, value));
        bad.push(Ray::new([value, 0.25, 0.5], AT_BOX.direction, AT_BOX.length));
        bad.push(Ray::new(AT_BOX.origin, [1.0, value, 0.0], AT_BOX.length));
    }
    let rays: Vec<_> = bad.into_iter().flat_map(|bad| [bad, AT_BOX]).collect();
    for pair in cast(&mut unit_box(), &rays).chunks(2) {
        assert_eq!((pair[0], pair[1].map(|hit| hit.distance)), (None, Some(2.0)));
    }
}

#[test]
fn slices_of_different_lengths_are_answered_as_far_as_both_go() {
    let mut hits = [None; 3];
    unit_box().cast(&[AT_BOX], &mut hits);
    assert_eq!(hits.map(|hit| hit.is_some()), [true, false, false]);
    unit_box().cast(&[AT_BOX; 5], &mut hits);
    assert_eq!(hits.map(|hit| hit.is_some()), [true; 3]);
}

#[test]
fn a_level_with_no_surface_is_never_hit() {
    for mesh in [Mesh::new(), mesh_of([[[0.0, 0.25, 0.5]; 3]])] {
        assert_eq!(cast_one(&mut TriangleLevel::new(&mesh), AT_BOX), None);
    }
}

#[test]
fn specks_and_slivers_have_unit_normals() {
    let down = ray([0.0, 1.0, 0.0], DVec3::NEG_Y, 2.0);
    for size in [1e-3, 3e-81, 1e-120] {
        let speck = [[-size, 0.0, -size], [0.0, 0.0, size], [size, 0.0, -size]];
        let hit = cast_one(&mut TriangleLevel::new(&mesh_of([speck])), down).unwrap();
        assert!(DVec3::Y.distance(hit.normal.into()) < 1e-12, "{hit:?}");
    }
}

#[test]
fn threads_can_share_a_level() {
    let level = unit_box();
    let mut hits = [None; 2];
    std::thread::scope(|scope| {
        for hit in hits.chunks_mut(1) {
            let mut shared = &level;
            scope.spawn(move || shared.cast(&[AT_BOX], hit));
        }
    });
    assert_eq!(hits.map(|hit| hit.unwrap().distance), [2.0; 2]);
}

#[test]
fn casting_and_switching_allocate_nothing() {
    let (mut level, mut hits) = (unit_box(), [None; 500]);
    let allocations = allocation_counter::measure(|| {
        level.set_solid(Part(0), true).unwrap();
        for count in [1, 5, 30, 500] {
            level.cast(&[AT_BOX; 500][..count], &mut hits[..count]);
        }
    });
    assert_eq!(allocations.count_total, 0);
    assert!(hits.iter().all(Option::is_some));
}
