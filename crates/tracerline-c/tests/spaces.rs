//! A game in any units and axes, mirrored or not, gets what the core gets in its own.
#![allow(unsafe_code, reason = "it calls the C API")]

use std::ffi::c_void;
use std::{ptr, slice};

use glam::{DMat3, DQuat, DVec3};
use tracerline::*;
use tracerline_c::*;

const WEAPONS: &str = "[weapon.scatter]
    speed = 90
    damage = 5
    pellets = 48
    spread = 9
    gravity_scale = 1
    ricochet = { angle = 60, count = 1, restitution = 0.8 }";
const BODY: DVec3 = DVec3::new(1.0, 0.5, -12.0);
const EYE: DVec3 = DVec3::new(0.25, 1.0, 0.5);
const AIM: DVec3 = DVec3::new(0.75, -0.25, -12.5);
const CENTERS: [DVec3; 2] = [DVec3::new(0.5, 0.25, 0.0), DVec3::new(-0.75, 0.0, 0.25)];
const HALVES: [DVec3; 2] = [DVec3::new(1.0, 0.125, 0.5), DVec3::new(0.125, 1.0, 0.0)];

fn turns() -> [DQuat; 3] {
    [[0.3, 0.5, 0.4], [0.6, -0.2, 0.7], [-0.4, 0.3, 0.9]].map(|axis| DQuat::from_scaled_axis(axis.into()))
}

/// A plane, in whichever space it is given.
#[derive(Clone, Copy)]
struct Slope {
    point: DVec3,
    normal: DVec3,
}

const SLOPE: Slope = Slope { point: DVec3::new(0.0, -1.0, -15.0), normal: DVec3::new(0.36, 0.8, 0.48) };

impl Slope {
    fn distance(&self, origin: DVec3, direction: DVec3, length: f64) -> Option<f64> {
        let approach = direction.dot(self.normal);
        Some((self.point - origin).dot(self.normal) / approach).filter(|d| approach < 0.0 && (0.0..=length).contains(d))
    }

    unsafe extern "C" fn cast(user: *mut c_void, rays: *const TlRay, hits: *mut TlRayHit, count: usize) {
        // SAFETY: `user` is a slope, and both arrays have `count` elements.
        let (slope, rays, hits) = unsafe {
            (*user.cast::<Self>(), slice::from_raw_parts(rays, count), slice::from_raw_parts_mut(hits, count))
        };
        for (ray, hit) in rays.iter().zip(hits) {
            if let Some(distance) = slope.distance(from(ray.origin), from(ray.direction), ray.length) {
                *hit = TlRayHit { hit: 1, distance, normal: to(slope.normal), ..TlRayHit::default() };
            }
        }
    }
}

impl Level for Slope {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        for (ray, hit) in rays.iter().zip(hits) {
            let found = |distance| RayHit::new(distance, self.normal.into(), Material::DEFAULT, 0);
            *hit = self.distance(ray.origin.into(), ray.direction.into(), ray.length).map(found);
        }
    }
}

fn to(DVec3 { x, y, z }: DVec3) -> TlVec3 {
    TlVec3 { x, y, z }
}

fn from(TlVec3 { x, y, z }: TlVec3) -> DVec3 {
    DVec3 { x, y, z }
}

/// A pellet, the zone that it hit or 0, the place, and the direction of a hit or the normal of a strike.
type Finding = (u16, u32, DVec3, DVec3);

fn in_the_core() -> Vec<Finding> {
    let weapons = Weapons::from_toml(WEAPONS).unwrap();
    let [body, cuboid, capsule] = turns();
    let ends = [-1.0, 1.0].map(|side| (CENTERS[1] + capsule * HALVES[1] * side).as_vec3().into());
    let hitboxes = [
        Hitbox::cuboid(Zone(1), CENTERS[0].as_vec3().into(), HALVES[0].as_vec3().into(), cuboid.as_quat().into()),
        Hitbox::capsule(Zone(2), ends[0], ends[1], 0.25),
    ];
    let mut target = Target::new(ActorId(2), BODY.into(), &hitboxes);
    target.rotation = body.as_quat().into();
    let mut resolver = Resolver::new(weapons.clone(), ResolverSettings::default()).unwrap();
    [0.0, 1.0].into_iter().for_each(|time| resolver.record(time, &[target]).unwrap());
    let shot = Shooter::new(ActorId(1)).fire(&weapons, &Fire::new(WeaponId(0), 0.0, EYE.into(), AIM.into()));
    resolver.fire(&shot.unwrap().unwrap(), &Terms::default()).unwrap();
    resolver.step(&mut { SLOPE });
    let finding = |event: &Event| match *event {
        Event::Hit(hit) => (hit.source.pellet, hit.zone.0, hit.at.into(), hit.direction.into()),
        Event::Strike(strike) => (strike.source.pellet, 0, strike.at.into(), strike.normal.into()),
        other => panic!("{other:?}"),
    };
    resolver.events().iter().map(finding).collect()
}

/// Fires weapon 0 at one target through the C API.
fn resolve(
    space: TlSpace,
    file: &str,
    target: TlTarget,
    hitboxes: &[TlHitbox],
    fire: TlFire,
    slope: Option<Slope>,
) -> Vec<TlEvent> {
    let ok = |status: TlStatus| assert_eq!(status, TlStatus::Ok);
    let poses = TlPoses {
        size: size_of::<TlPoses>() as u32,
        target_stride: size_of::<TlTarget>() as u16,
        hitbox_stride: size_of::<TlHitbox>() as u16,
        target_count: 1,
        hitbox_count: hitboxes.len() as u32,
        targets: &TlTarget { id: 2, hitbox_count: hitboxes.len() as u32, ..target },
        hitboxes: hitboxes.as_ptr(),
    };
    let level = slope.as_ref().map(|slope| TlLevel {
        size: size_of::<TlLevel>() as u32,
        ray_stride: size_of::<TlRay>() as u16,
        hit_stride: size_of::<TlRayHit>() as u16,
        cast: Some(Slope::cast),
        user: ptr::from_ref(slope).cast_mut().cast(),
        ..TlLevel::default()
    });
    let (mut context, mut resolver, mut shooter) = (tl_context_create(), 0, 0);
    let (mut shots, mut events, mut count) = (ptr::null(), ptr::null(), 0);
    // SAFETY: every pointer is to a local, or came from the library.
    unsafe {
        ok(tl_set_space(context, &TlSpace { size: size_of::<TlSpace>() as u32, ..space }));
        ok(tl_weapons_load(context, file.as_ptr(), file.len()));
        ok(tl_resolver_create(context, ptr::null(), ptr::null(), &mut resolver));
        ok(tl_shooter_create(context, 1, 0, &mut shooter));
        [0.0, 1.0].into_iter().for_each(|time| ok(tl_record(context, resolver, time, &poses)));
        ok(tl_fire(context, shooter, &TlFire { size: size_of::<TlFire>() as u32, ..fire }, ptr::null_mut()));
        ok(tl_shots(context, shooter, size_of::<TlShot>(), &mut shots, &mut count));
        ok(tl_fire_shot(context, resolver, (*shots).bytes, (*shots).length, ptr::null()));
        ok(tl_resolver_step(context, resolver, level.as_ref().map_or(ptr::null(), ptr::from_ref)));
        ok(tl_events(context, resolver, size_of::<TlEvent>(), &mut events, &mut count));
        let events = slice::from_raw_parts(events, count).to_vec();
        ok(tl_context_destroy(&mut context));
        events
    }
}

/// The same scene as a game would hold it. Its rotations come from matrices, so no sign rule is assumed here.
fn in_a_game(space: TlSpace) -> Vec<Finding> {
    let axis = |code: u32| DVec3::AXES[(code as usize - 1) % 3] * if code <= 3 { 1.0 } else { -1.0 };
    let (basis, units) =
        (DMat3::from_cols(axis(space.right), axis(space.up), -axis(space.forward)), space.units_per_metre);
    let place = |point: DVec3| basis * point * units;
    let [body, cuboid, capsule] = turns().map(|turn| {
        let DQuat { x, y, z, w } = DQuat::from_mat3(&(basis * DMat3::from_quat(turn) * basis.transpose()));
        TlQuat { x, y, z, w }
    });
    let hitboxes = [
        TlHitbox {
            shape: TlShape::Cuboid as u32,
            zone: 1,
            center: to(place(CENTERS[0])),
            half: to(place(HALVES[0]).abs()),
            rotation: cuboid,
            radius: 0.0,
        },
        TlHitbox {
            shape: TlShape::Capsule as u32,
            zone: 2,
            center: to(place(CENTERS[1])),
            half: to(place(HALVES[1])),
            rotation: capsule,
            radius: 0.25 * units,
        },
    ];
    let target = TlTarget { position: to(place(BODY)), rotation: body, ..TlTarget::default() };
    let fire = TlFire { origin: to(place(EYE)), direction: to(basis * AIM), ..TlFire::default() };
    let slope = Slope { point: place(SLOPE.point), normal: basis * SLOPE.normal };
    let back = |vector: TlVec3| basis.transpose() * from(vector);
    let events = resolve(space, WEAPONS, target, &hitboxes, fire, Some(slope));
    let finding = |event: &TlEvent| {
        (event.source.pellet, event.zone, back(event.at) / units, back(event.direction) + back(event.normal))
    };
    events.iter().map(finding).collect()
}

#[test]
fn all_48_sets_of_axes_get_the_cores_spread_hits_and_bounces() {
    let expected = in_the_core();
    for zone in 0..=2 {
        assert!(
            expected.iter().filter(|finding| finding.1 == zone).count() >= 3,
            "the scene must exercise zone {zone}"
        );
    }
    let triples = (0..216).map(|index| [index % 6 + 1, index / 6 % 6 + 1, index / 36 + 1]);
    let triples: Vec<_> = triples.filter(|[a, b, c]| a % 3 != b % 3 && b % 3 != c % 3 && a % 3 != c % 3).collect();
    assert_eq!(triples.len(), 48);
    for [right, up, forward] in triples {
        for units_per_metre in [1.0, 100.0, 39.37] {
            let space = TlSpace { size: 0, right, up, forward, units_per_metre };
            let found = in_a_game(space);
            assert_eq!(found.len(), expected.len(), "{space:?}");
            for (found, expected) in found.iter().zip(&expected) {
                let close = found.2.abs_diff_eq(expected.2, 1e-4) && found.3.abs_diff_eq(expected.3, 1e-6);
                assert!(
                    (found.0, found.1) == (expected.0, expected.1) && close,
                    "{space:?}: {found:?}, not {expected:?}"
                );
            }
        }
    }
}

/// In Unreal a yaw of +90° turns forward (+X) to the right (+Y), and its quaternion is (0, 0, sin 45°, cos 45°).
#[test]
fn an_unreal_yaw_turns_a_hitbox_to_the_right() {
    let [right, up, forward] = [TlAxis::PlusY, TlAxis::PlusZ, TlAxis::PlusX].map(|axis| axis as u32);
    let unreal = TlSpace { size: 0, right, up, forward, units_per_metre: 100.0 };
    let half = std::f64::consts::FRAC_1_SQRT_2;
    let rotation = TlQuat { x: 0.0, y: 0.0, z: half, w: half };
    let target = TlTarget { position: to(DVec3::X * 1000.0), rotation, ..TlTarget::default() };
    let nose = [TlHitbox { center: to(DVec3::X * 200.0), radius: 50.0, ..TlHitbox::default() }];
    let hits = |y: f64| {
        let fire = TlFire { origin: to(DVec3::Y * y), direction: to(DVec3::X), ..TlFire::default() };
        resolve(unreal, "weapon.rifle = { speed = 900, damage = 25 }", target, &nose, fire, None)
    };
    assert!(matches!(hits(200.0)[..], [hit] if from(hit.at).abs_diff_eq(DVec3::new(950.0, 200.0, 0.0), 0.01)));
    assert!(hits(-200.0).is_empty());
}
