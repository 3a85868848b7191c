//! Pellets with a radius.

use tracerline::*;

use super::stage::*;
use crate::mock_level::HABITS;
use crate::rig::*;

const BOLTS: [&str; 3] = [
    "speed = 25\ndamage = 20\nradius = 0.6\nrange = 30",
    "speed = 900\ndamage = 20\nradius = 0.6\nrange = 30",
    "speed = \"instant\"\ndamage = 20\nradius = 0.6\nrange = 30",
];

#[track_caller]
fn check(more_keys: &str, blocks: &[Block], places: &[[f64; 3]], expected: &[(ActorId, f64)]) {
    let targets: Vec<_> = [BOB, CAT].into_iter().zip(places).map(|(id, &at)| ball(id, at)).collect();
    for built in every_build() {
        for keys in BOLTS {
            assert_damage(&play(&format!("{keys}\n{more_keys}"), built, blocks, &targets), expected, built);
        }
    }
}

#[test]
fn nobody_is_hit_through_a_wall_ahead_or_alongside() {
    check("", &[wall(10.0, 10.05, "steel")], &[[10.6, 0.0, 0.0]], &[]);
    let alongside = [([5.0, -5.0, 0.1], [15.0, 5.0, 0.15], "steel")];
    check("", &alongside, &[[10.0, 0.0, 0.7]], &[]);
    check("", &alongside, &[[10.0, 0.0, 0.7], [10.2, 0.0, -1.0]], &[(CAT, 20.0)]);
}

#[test]
fn a_target_is_hit_once_the_centre_has_come_round_the_corner_or_through_the_wall() {
    check("", &[([5.0, -5.0, 0.1], [10.0, 5.0, 0.15], "steel")], &[[10.0, 0.0, 0.7]], &[(BOB, 20.0)]);
    check("penetration = 0.5", &[wall(10.0, 10.1, "wood")], &[[10.65, 0.0, 0.0]], &[(BOB, 16.0)]);
}

#[test]
fn nobody_is_hit_behind_the_start() {
    check("", &[], &[[-0.7, 0.0, 0.0]], &[]);
    check("", &[], &[[-0.7, 0.0, 0.0], [0.7, 0.0, 0.3]], &[(CAT, 20.0)]);
}

#[test]
fn one_that_comes_back_hits_behind_its_start() {
    let keys = "ricochet = { angle = 90, count = 1, restitution = 1 }";
    check(keys, &[wall(5.0, 6.0, "steel")], &[[-0.7, 0.0, 0.0]], &[(BOB, 20.0)]);
}

#[test]
fn a_falling_one_does_not_reach_through_the_floor() {
    let weapons = gun("speed = 12\ndamage = 20\nradius = 0.6\ngravity_scale = 1");
    let floor = [([-50.0, -0.05, -50.0], [50.0, 0.0, 50.0], "steel")];
    for (habit, step) in HABITS.into_iter().flat_map(|habit| (0..20).map(move |step| (habit, step))) {
        let fire = Fire::new(GUN, 0.0, [0.0, 1.0 + 0.01 * f64::from(step), 0.0], EAST);
        let events = fly(&weapons, &fire, &mut level(habit, &floor), 60.0, |_| vec![ball(BOB, [5.7, -0.6, 0.0])]);
        assert_eq!((hits(&events).len(), strikes(&events).len()), (0, 1), "{habit:?}");
    }
}
