//! Pellets that a target or a mover carries.

use tracerline::*;

use super::{Range, changes, mover};
use crate::rig::{BOB, distance, strikes};

const BOMB: &str = "speed = 100\ndamage = 0\non_target = 'stick'\non_cover = 'stick'";

#[test]
fn a_bomb_follows_a_limb_that_swings_and_a_body_that_turns() {
    const HANGING: [Hitbox; 1] = [Hitbox::capsule(Zone::named("arm"), [0.0, 1.0, 0.0], [0.0, -1.0, 0.0], 0.1)];
    const RAISED: [Hitbox; 1] = [Hitbox::capsule(Zone::named("arm"), [0.0, 1.0, 0.0], [0.0, 1.0, 2.0], 0.1)];
    let mut range = Range::new(BOMB);
    range.poses[1].hitboxes = &HANGING;
    let shot = range.fire(|fire| fire.origin = [0.0, -0.5, 0.0]);
    range.run(30);
    assert_eq!(range.only(shot).carrier, Some(BOB));
    assert!(distance(range.only(shot).position, [19.9, -0.5, 0.0]) < 0.01);
    range.poses[1].hitboxes = &RAISED;
    range.run(2);
    assert!(distance(range.only(shot).position, [19.9, 1.0, 1.5]) < 0.01);
    range.poses[1].rotation = [0.0, 1.0, 0.0, 0.0];
    range.run(2);
    assert!(distance(range.only(shot).position, [20.1, 1.0, -1.5]) < 0.01);
}

#[test]
fn a_bomb_drops_when_its_carrier_goes_in_any_way_but_a_teleport() {
    for way in ["leaves", "respawns", "loses its hitboxes", "dies", "teleports"] {
        let mut range = Range::new(&format!("{BOMB}\ngravity_scale = 0.1"));
        range.add_floor(-2.0);
        let shot = range.fire(|_| {});
        range.run(30);
        match way {
            "leaves" => range.poses.truncate(1),
            "respawns" => (range.poses[1].life, range.poses[1].position) = (1, [50.0; 3]),
            "loses its hitboxes" => range.poses[1].hitboxes = &[],
            "dies" => range.resolver.died(BOB, 0.5).unwrap(),
            _ => (range.poses[1].teleported, range.poses[1].position) = (true, [20.0, 0.0, 30.0]),
        }
        range.run(150);
        let (place, drops) = if way == "teleports" { ([19.5, 0.0, 30.0], 0) } else { ([19.5, -2.0, 0.0], 1) };
        assert!(distance(range.only(shot).position, place) < 0.03, "{way}: {:?}", range.only(shot));
        assert_eq!(
            changes(&range.events).iter().filter(|changed| changed.kind == ChangeOutcome::Dropped).count(),
            drops
        );
    }
}

#[test]
fn a_bomb_that_is_knocked_off_a_mover_comes_loose() {
    let mut range = Range::new(BOMB);
    range.poses.push(mover(5, 10.0012, Material::DEFAULT));
    let shot = range.fire(|_| {});
    range.run(30);
    range.resolver.change(shot, None, 0.5, Change::Relaunch(Relaunch::new([0.0, 0.0, 2.0]))).unwrap();
    range.run(30);
    assert_eq!((range.only(shot).carrier, strikes(&range.events).len()), (None, 1));
    assert!(distance(range.only(shot).position, [9.9, 0.0, 1.0]) < 0.02);
}
