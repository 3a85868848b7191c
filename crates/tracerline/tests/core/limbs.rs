//! A history keeps each limb as it was given, though it stores only what moves.

use fastrand::Rng;
use tracerline::*;

use crate::rig::*;

fn number(random: &mut Rng) -> f32 {
    0.1 + random.f32()
}

fn any_hitbox(random: &mut Rng) -> Hitbox {
    let ([a, b], zone) = ([(); 2].map(|()| [(); 3].map(|()| number(random))), Zone(random.u32(..3)));
    match random.u8(..3) {
        0 => Hitbox::sphere(zone, a, b[0]),
        1 => Hitbox::capsule(zone, a, b, number(random)),
        _ => Hitbox::cuboid(zone, a, b, [0.0, 0.0, 0.0, 1.0]),
    }
}

fn twitch(hitbox: &mut Hitbox, random: &mut Rng) {
    let axis = random.usize(..3);
    match (&mut hitbox.shape, random.u8(..3)) {
        (Shape::Sphere { radius, .. } | Shape::Capsule { radius, .. }, 0) => *radius = number(random),
        (Shape::Cuboid { rotation, .. }, 0) => *rotation = glam::Quat::from_rotation_x(number(random)).into(),
        (Shape::Capsule { b: point, .. } | Shape::Cuboid { half: point, .. }, 1) => point[axis] = number(random),
        (
            Shape::Sphere { center: point, .. } | Shape::Capsule { a: point, .. } | Shape::Cuboid { center: point, .. },
            _,
        ) => {
            point[axis] = number(random);
        }
        _ => unreachable!(),
    }
}

fn animate(body: &mut Vec<Hitbox>, is_lively: bool, random: &mut Rng) {
    match random.u8(..60) {
        0 => *body = (0..random.u8(..20)).map(|_| any_hitbox(random)).collect(),
        1 => body.iter_mut().take(2).for_each(|hitbox| *hitbox = any_hitbox(random)),
        _ if is_lively => body.iter_mut().for_each(|hitbox| twitch(hitbox, random)),
        2..20 => body.iter_mut().take(1).for_each(|hitbox| twitch(hitbox, random)),
        _ => {}
    }
}

fn hitboxes_at(history: &History, time: f64) -> Vec<String> {
    history.poses_at(time).unwrap().map(|pose| format!("{:?}", Vec::from_iter(pose.hitboxes()))).collect()
}

#[test]
fn every_kept_record_gives_the_hitboxes_of_a_history_that_has_no_other() {
    for seed in 0..8 {
        let (mut random, mut history) = (Rng::with_seed(seed), History::new(10.0).unwrap());
        let mut bodies: [Vec<Hitbox>; 4] = std::array::from_fn(|_| (0..12).map(|_| any_hitbox(&mut random)).collect());
        let mut expected = Vec::new();
        for tick in 0..200 {
            bodies.iter_mut().for_each(|body| animate(body, tick % 40 < 15, &mut random));
            let present = (0..).zip(&bodies).filter(|_| random.u8(..20) > 0);
            let mut targets = Vec::from_iter(present.map(|(id, body)| Target::new(ActorId(id), [0.0; 3], body)));
            // Nothing then blends, so the numbers are the given ones to the bit.
            targets.iter_mut().for_each(|target| target.teleported = true);
            if random.u8(..10) == 0 {
                let twice = [&targets[..], &[Target::new(ActorId(9), [0.0; 3], &BALL); 2]].concat();
                assert!(history.record(tick as f64, &twice).is_err());
            }
            let mut alone = History::new(10.0).unwrap();
            history.record(tick as f64, &targets).and_then(|()| alone.record(tick as f64, &targets)).unwrap();
            expected.push(hitboxes_at(&alone, tick as f64));
            let past = tick - random.usize(..=tick.min(10));
            assert_eq!(hitboxes_at(&history, past as f64), expected[past], "record {past} of {tick}, seed {seed}");
        }
    }
}
