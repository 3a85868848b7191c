//! Homing, on the server and on screens.

use glam::DVec3;
use tracerline::*;

use super::{Range, changes};
use crate::rig::{ANN, BOB, CAT, Rig, distance, hits};

const MISSILE: &str = "speed = 30\ndamage = 60\nhoming = { turn = 180 }";

#[test]
fn it_hits_a_runner_whichever_way_it_is_fired() {
    let mut random = fastrand::Rng::with_seed(1);
    let extras = [
        "",
        "gravity_scale = 1",
        "thrust = { acceleration = 20, max_speed = 45 }",
        "drag = { model = 'linear', per_second = 0.1 }",
    ];
    for case in 0..80 {
        let mut range = Range::new(&format!("{MISSILE}\n{}", extras[case % extras.len()]));
        let mut vector = || DVec3::new(random.f64() - 0.5, random.f64() - 0.5, random.f64() - 0.5);
        let (direction, velocity) = (vector(), vector() * 12.0);
        range.fire(|fire| (fire.direction, fire.lock) = (direction.into(), Some(Lock::Target(BOB))));
        while range.resolver.in_flight() > 0 {
            range.poses[1].position = (DVec3::X * 60.0 + velocity * range.now()).into();
            range.run(1);
        }
        assert!(matches!(hits(&range.events)[..], [hit] if hit.time < 5.0), "case {case}: {:?}", hits(&range.events));
    }
}

#[test]
fn it_turns_at_its_rate_and_keeps_its_speed() {
    let mut range = Range::new("speed = 30\ndamage = 1\nhoming = { turn = 90 }");
    range.poses[1].position = [-500.0, 0.0, 100.0];
    let shot = range.fire(|fire| fire.lock = Some(Lock::Target(BOB)));
    range.run(60);
    assert!(distance(range.only(shot).velocity, [0.0, 0.0, 30.0]) < 0.1, "{:?}", range.only(shot));
}

#[test]
fn a_lock_is_lost_with_its_targets_life() {
    let mut range = Range::new(MISSILE);
    range.poses[1].position = [90.0, 0.0, 0.0];
    let shot = range.fire(|fire| fire.lock = Some(Lock::Target(BOB)));
    range.run(20);
    (range.poses[1].life, range.poses[1].position) = (1, [90.0, 0.0, 50.0]);
    range.run(40);
    assert!(changes(&range.events).is_empty());
    range.resolver.change(shot, None, 1.0, Change::Lock(BOB)).unwrap();
    range.run(240);
    assert_eq!(hits(&range.events).len(), 1);
}

#[test]
fn chasing_a_dodger_takes_under_200_bytes_a_second_and_is_drawn_where_it_flies() {
    let sent_to_cat = |rig: &Rig| {
        rig.packets.iter().filter(|(to, up, _)| *to == CAT && !up).map(|(.., bytes)| bytes.len()).sum::<usize>()
    };
    let mut bytes = Vec::new();
    for lock in [None, Some(Lock::Target(BOB))] {
        let mut rig = Rig::new("speed = 30\ndamage = 1\nhoming = { turn = 180 }\npierce = 1\nlifetime = 6");
        let shot = rig.fire(|fire| (fire.direction, fire.lock) = ([1.0, 1.0, 0.0], lock)).id();
        let (mut flown, mut furthest) = (Vec::new(), 0.0_f64);
        for tick in 0..330_usize {
            rig.poses[1].position = [25.0, 0.0, 3.0 * (rig.now * 4.0).sin()];
            rig.run(1);
            flown.push(rig.server.projectiles_at(rig.now).unwrap().of(shot).next().map(|found| found.position));
            // A screen is nine ticks behind, and a late tracer has caught up after as many again.
            if let Some(Some(there)) = tick.checked_sub(9).filter(|&then| then > 12).map(|then| flown[then]) {
                let [tracer] = rig.player(CAT).client.tracers() else { panic!("tick {tick}") };
                furthest = furthest.max(distance(tracer.head.map(f64::from), there));
            }
        }
        assert!(furthest < 0.01, "{furthest}");
        bytes.push(sent_to_cat(&rig));
    }
    assert!((100..1100).contains(&(bytes[1] - bytes[0])), "{bytes:?}");
}

#[test]
fn a_steered_missile_flies_on_the_server_as_on_its_shooters_screen_and_smoothly_on_others() {
    let mut rig = Rig::new(MISSILE);
    let shot = rig.fire(|fire| fire.lock = Some(Lock::Steered));
    let mut drawn: [Vec<Tracer>; 2] = Default::default();
    for tick in 0..150 {
        let angle = f64::from(tick) * 0.03;
        rig.player(ANN).client.steer(shot.id(), [200.0 * angle.cos(), 50.0, 200.0 * angle.sin()]).unwrap();
        rig.run(1);
        for (viewer, drawn) in [ANN, CAT].into_iter().zip(&mut drawn) {
            drawn.extend(rig.player(viewer).client.tracers());
        }
    }
    let turns = changes(&rig.events);
    assert!(turns.len() > 15);
    for drawn in &drawn {
        for pair in drawn.windows(2) {
            let step = distance(pair[0].head.map(f64::from), pair[1].head.map(f64::from));
            assert!((step - 0.5).abs() < 0.02 && pair[0].handle == pair[1].handle, "{pair:?}");
        }
        for turn in &turns[1..turns.len() - 1] {
            let age = turn.time - shot.time();
            let nearest = drawn
                .iter()
                .min_by(|a, b| (f64::from(a.age) - age).abs().total_cmp(&(f64::from(b.age) - age).abs()))
                .unwrap();
            let there = DVec3::from(turn.at) + DVec3::from(turn.velocity) * (f64::from(nearest.age) - age);
            assert!(distance(nearest.head.map(f64::from), there.into()) < 0.02, "{turn:?}");
        }
    }
}

#[test]
fn a_silent_pilot_holds_its_missile_back_for_no_longer_than_the_rewind() {
    let mut rig = Rig::new(MISSILE);
    let shot = rig.fire(|fire| fire.lock = Some(Lock::Steered));
    rig.run(10);
    rig.player(ANN).is_heard = false;
    while hits(&rig.events).is_empty() {
        rig.run(1);
        assert!(rig.now < shot.time() + 0.25 + 0.5 + 0.02);
    }
}

#[test]
fn a_missile_that_allows_no_rewind_is_still_steered() {
    let mut rig = Rig::new(&format!("{MISSILE}\nmax_rewind = 0"));
    let shot = rig.fire(|fire| (fire.direction, fire.lock) = ([0.0, 1.0, 0.0], Some(Lock::Steered)));
    rig.run(30);
    rig.player(ANN).client.steer(shot.id(), [20.0, 0.0, 0.0]).unwrap();
    rig.run(240);
    assert_eq!(hits(&rig.events).len(), 1);
}
