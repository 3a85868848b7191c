//! Swept hits on moving hitboxes, against a plain walk along the flight.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use tracerline::*;

use crate::dancers::*;
use crate::rig::*;

const RANGE: f64 = 12.0;
/// A graze that is shallower than this may go either way.
const GRAZE: f64 = 0.003;

#[test]
fn the_first_hit_is_the_one_that_a_walk_finds() {
    let mut hit_count = 0;
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let (speed, radius) = ([15.0, 60.0, 900.0][random.usize(..3)], [0.0, 0.15][random.usize(..2)]);
        let weapons = gun(&format!("speed = {speed}\ndamage = 1\nrange = {RANGE}\nradius = {radius}"));
        let dancers: Vec<_> = (0..random.usize(1..6)).map(|_| dance(random, 22)).collect();
        let fire = Fire::new(GUN, 0.1 * random.f64(), [0.0; 3], (dancers[0][1].position + vector(random, 0.7)).into());
        let poses = |time: f64| {
            let target = |(poses, id): (&'_ Vec<Pose>, u32)| {
                let index = (time * RATE).round() as usize;
                let mut target = Target::new(ActorId(id), poses[index].position.into(), &[]);
                target.rotation = quaternion(poses[index].rotation);
                target.hitboxes = &dancers[id as usize - 1][index].hitboxes;
                target
            };
            dancers.iter().zip(1..).map(target).collect()
        };
        let found = hits(&fly(&weapons, &fire, &mut NoLevel, RATE, poses));

        let shot = shot(&weapons, ANN, &fire);
        let gap_at = |dancer: &[Pose], hitbox: usize, path: f64| {
            gap(dancer, hitbox, shot.time() + path / speed, DVec3::from(shot.direction()) * path) - radius
        };
        let end = found.first().map_or(RANGE, |hit| (hit.time - shot.time()) * speed);
        for (dancer, hitbox) in dancers.iter().flat_map(|dancer| (0..3).map(move |hitbox| (dancer, hitbox))) {
            let mut path = 0.0;
            while path < end {
                let gap = gap_at(dancer, hitbox, path);
                assert!(gap > -GRAZE, "seed {seed}: it passed {gap} m into a hitbox after {path} m");
                path += (0.2 * gap).max(0.002);
            }
        }
        if let Some(hit) = found.first() {
            let gap = gap_at(&dancers[hit.target.0 as usize - 1], hit.zone.0 as usize, end);
            assert!(gap.abs() < GRAZE && found.len() == 1, "seed {seed}: it hit {gap} m off the surface");
            hit_count += 1;
        }
    }
    assert!((120..380).contains(&hit_count), "{hit_count} hits");
}

#[test]
fn a_ray_that_starts_inside_a_hitbox_hits_it() {
    let turned = quaternion(DQuat::from_rotation_y(0.7));
    for speed in ["900", "'instant'"] {
        for hitbox in [
            Hitbox::sphere(Zone(0), [0.1; 3], 0.5),
            Hitbox::capsule(Zone(0), [0.1, -1.0, 0.0], [0.1, 1.0, 0.0], 0.3),
            Hitbox::cuboid(Zone(0), [-0.1; 3], [0.4; 3], turned),
        ] {
            let (weapons, hitboxes) = (gun(&format!("speed = {speed}\ndamage = 1")), [hitbox]);
            let poses = |_| vec![Target::new(BOB, [0.0; 3], &hitboxes)];
            let found = hits(&fly(&weapons, &Fire::new(GUN, 0.0, [0.0; 3], EAST), &mut NoLevel, 60.0, poses));
            assert_eq!(found.iter().map(|hit| (hit.time, hit.at)).collect::<Vec<_>>(), [(0.0, [0.0; 3])]);
        }
    }
}

#[test]
fn a_crowd_far_from_the_origin_is_pierced_in_order() {
    let far = [30_000.0, -20_000.0, 31_000.0];
    let place = |id: u32| [far[0] + 400.0 - 2.0 * f64::from(id), far[1] + 0.499, far[2]];
    let crowd = |_| (1..=150).map(|id| Target::new(ActorId(id), place(id), &BALL)).collect();
    let weapons = gun("speed = 900\ndamage = 1\npierce = 139");
    let found = hits(&fly(&weapons, &Fire::new(GUN, 0.0, far, EAST), &mut NoLevel, 60.0, crowd));
    assert!(found.iter().map(|hit| hit.target.0).eq((11..=150).rev()));
}
