//! Targets and shooters that are inside cover.

use tracerline::*;

use super::stage::*;
use crate::mock_level::{HABITS, Planes};
use crate::rig::*;

/// Each crosses 5 m of hedge, or 0.5 m of wood.
const GUNS: [&str; 4] = [
    "speed = 900\ndamage = 100\npenetration = 0.5",
    "speed = 40\ndamage = 100\npenetration = 0.5",
    "speed = \"instant\"\ndamage = 100\npenetration = 0.5",
    "speed = 400\ndamage = 100\npenetration = 0.5\nradius = 0.1\nricochet = { angle = 10, count = 1, restitution = 1 }",
];

#[track_caller]
fn check(more_keys: &str, blocks: &[Block], places: &[f64], expected: &[(ActorId, f64)]) {
    let targets: Vec<_> = [BOB, CAT].into_iter().zip(places).map(|(id, &x)| ball(id, [x, 0.0, 0.0])).collect();
    for built in every_build() {
        for keys in GUNS {
            assert_damage(&play(&format!("{keys}\n{more_keys}"), built, blocks, &targets), expected, built);
        }
    }
}

#[test]
fn a_target_takes_the_energy_that_is_left_where_it_is() {
    check("", &[wall(10.0, 13.0, "hedge")], &[11.5], &[(BOB, 80.0)]);
    check("pierce = 1", &[wall(10.0, 13.0, "hedge")], &[11.5, 16.0], &[(BOB, 80.0), (CAT, 40.0)]);
    check("", &[wall(5.0, 5.1, "wood"), wall(10.0, 13.0, "hedge")], &[11.5], &[(BOB, 60.0)]);
}

#[test]
fn cover_that_cannot_be_crossed_is_entered_as_far_as_the_energy_lasts() {
    let thicket = [wall(10.0, 30.0, "hedge")];
    check("pierce = 2", &thicket, &[11.5, 14.5], &[(BOB, 80.0), (CAT, 20.0)]);
    check("", &thicket, &[11.5, 14.5], &[(BOB, 80.0)]);
    check("", &thicket, &[15.6], &[]);
    check("range = 12", &thicket, &[12.6], &[]);
}

#[test]
fn a_shooter_inside_cover_pays_for_its_way_out() {
    check("", &[wall(-1.0, 2.0, "hedge")], &[10.0], &[(BOB, 60.0)]);
    check("", &[wall(-1.0, 2.0, "hedge"), wall(5.0, 6.0, "hedge")], &[10.0], &[(BOB, 40.0)]);
    check("pierce = 1", &[wall(-1.0, 8.0, "hedge")], &[2.5, 10.0], &[(BOB, 60.0)]);
}

#[test]
fn a_shooter_between_two_hedges_pays_only_for_the_one_ahead() {
    check("", &[wall(-2.0, -1.0, "hedge"), wall(1.0, 2.0, "hedge")], &[10.0], &[(BOB, 80.0)]);
}

#[test]
fn a_diver_fires_out_of_a_pool_with_a_floor_in_short_chords() {
    let weapons = gun(&format!("speed = 20\ngravity_scale = 1\ndamage = 100\npenetration = 0.5{MATERIALS}"));
    let pool = [([-9.0, -2.0, -9.0], [9.0, -1.0, 9.0], "steel"), ([-9.0, -1.0, -9.0], [9.0, 3.0, 9.0], "hedge")];
    for habit in HABITS {
        let fire = Fire::new(GUN, 0.0, [0.0; 3], [0.0, 1.0, 0.0]);
        let events = fly(&weapons, &fire, &mut level(habit, &pool), 60.0, |_| vec![ball(BOB, [0.0, 5.0, 0.0])]);
        assert_damage(&hits(&events), &[(BOB, 40.0)], Built::Level(habit));
    }
}

#[test]
fn a_slow_pellet_meets_a_swimmer_where_that_is_by_then() {
    // From 10 m/s it stops in 5 m, so it is 3.75 m inside after 0.5 s.
    let weapons = gun(&format!("speed = 10\ndamage = 100\npenetration = 0.5{MATERIALS}"));
    let swimmer = |time: f64| vec![ball(BOB, [14.25, 0.0, 4.0 * (time - 1.5).min(0.0)])];
    for rate in [10.0, 60.0] {
        let mut water = level(HABITS[0], &[wall(10.0, 30.0, "hedge")]);
        let found = hits(&fly(&weapons, &Fire::new(GUN, 0.0, [0.0; 3], EAST), &mut water, rate, swimmer));
        assert_near(found[0].time, 1.5, 0.001);
        assert_near(found[0].damage, 25.0, 0.1);
    }
}

#[test]
fn a_plate_inside_cover_still_shields() {
    let blocks = [wall(10.0, 13.0, "hedge"), wall(10.5, 10.6, "steel")];
    for built in [Built::Level(HABITS[0]), Built::Level(HABITS[1]), Built::Movers] {
        assert_damage(&play(GUNS[0], built, &blocks, &[ball(BOB, [12.0, 0.0, 0.0])]), &[], built);
    }
}

#[test]
fn a_target_is_hit_behind_a_face_that_has_no_far_side() {
    let weapons = gun(&format!("{}\n[material.default]\nresistance = 0.1", GUNS[0]));
    for side in [1.0, -1.0] {
        let mut sheet = Planes(vec![glam::DVec3::X * side], 0);
        let fire = Fire::new(GUN, 0.0, [-3.0, 0.0, 0.0], EAST);
        let events = fly(&weapons, &fire, &mut sheet, 60.0, |_| vec![ball(BOB, [1.5, 0.0, 0.0])]);
        assert_damage(&hits(&events), &[(BOB, 80.0)], Built::Level(HABITS[0]));
    }
}

#[test]
fn a_blast_is_on_the_target_inside_or_else_at_the_entry() {
    let keys = format!("{}\nsplash = {{ radius = 1, damage = 1 }}{MATERIALS}", GUNS[1]);
    for (x, expected) in [(12.5, 12.0), (20.0, 10.0)] {
        let mut rig = Rig::new(&keys);
        (rig.level, rig.poses[1]) = (level(HABITS[0], &[wall(10.0, 30.0, "hedge")]), ball(BOB, [x, 0.0, 0.0]));
        rig.run(30);
        rig.fire(|_| {});
        rig.run(90);
        let is_there = |at: [f64; 3]| distance(at, [expected, 0.0, 0.0]) < 0.02;
        assert!(rig.events.iter().any(|event| matches!(event, Event::Blast(blast) if is_there(blast.at))));
        for viewer in [ANN, CAT] {
            assert_eq!(rig.seen(viewer, |effect| matches!(effect, Effect::Blast { at, .. } if is_there(*at))), 1);
            assert_eq!(rig.seen(viewer, |effect| matches!(effect, Effect::Blast { .. })), 1);
        }
    }
}
