//! Each silent mistake is counted and named, and a sound game is warned of nothing.

use tracerline::*;

use crate::game::{Route, Setup};
use crate::mock_level::{Blocks, Habit};
use crate::rig::*;

#[track_caller]
fn assert_only(warnings: impl Iterator<Item = Warning>, kind: WarningKind, count: u64, words: &[&str]) {
    let warnings = Vec::from_iter(warnings);
    assert_eq!(Vec::from_iter(warnings.iter().map(|warning| (warning.kind(), warning.count()))), [(kind, count)]);
    let text = warnings[0].to_string();
    assert!(words.iter().all(|word| text.contains(word)), "{text}");
}

/// Answers every ray with one distance.
struct Answering(f64);

impl Level for Answering {
    fn cast(&mut self, _: &[Ray], hits: &mut [Option<RayHit>]) {
        hits.fill(Some(RayHit::new(self.0, [0.0, 1.0, 0.0], Material::DEFAULT, 0)));
    }
}

#[test]
fn a_sound_game_is_warned_of_nothing() {
    let keys = "speed = 90\ndamage = 1\nspread = 1\nzones.body = 2\nheat = { per_shot = 0.1, max = 1, cooling = 0.5 }";
    let mut game = Setup::new(gun(keys)).start(Route::Linked);
    game.jitter = 3;
    for tick in 0..240 {
        game.netcode.limit_rewind(if tick < 120 { 0.5 } else { 0.2 });
        let aim = game.aim();
        game.netcode.hold_trigger(&aim);
        game.run(1);
    }
    assert!(game.hits().len() > 10);
    let linked = game.linked();
    let mut all = linked.server.warnings().chain(linked.shooter.warnings()).chain(linked.watcher.warnings());
    assert_eq!(all.next().map(|warning| warning.to_string()), None);
}

#[test]
fn a_refused_origin_says_how_far_off_it_was_or_that_there_was_no_pose() {
    let refused = |prepare: fn(&mut Rig), origin: [f64; 3]| {
        let mut rig = Rig::new(RIFLE);
        prepare(&mut rig);
        for _ in 0..2 {
            rig.run(30);
            rig.fire(|fire| fire.origin = origin);
        }
        rig.run(30);
        assert_eq!(rig.refusals(), [Reason::Origin; 2]);
        rig.server.warnings()
    };
    assert_only(refused(|rig| _ = rig.poses.remove(0), [0.0; 3]), WarningKind::NoPose, 2, &["actor 0", "no pose"]);
    assert_only(refused(|_| {}, [0.0, 1.7, 0.0]), WarningKind::Origin, 2, &["actor 0", "1.70 m", "`position`"]);
    let raised = |rig: &mut Rig| rig.poses[0].eye[1] = 1.7;
    assert_only(refused(raised, [2.0, 1.7, 0.0]), WarningKind::Origin, 2, &["2.00 m", "`origin_tolerance`"]);
    let wall = |rig: &mut Rig| rig.level = Blocks::walls(Habit::FrontFaces, &[(0.5, 0.6, "steel")]);
    assert_only(refused(wall, [0.7, 0.0, 0.0]), WarningKind::Origin, 2, &["cover"]);
}

#[test]
fn the_checks_alone_say_that_there_was_no_pose() {
    let (weapons, history) = (gun(RIFLE), History::new(1.0).unwrap());
    let mut checks = Checks::new(weapons.clone(), ServerSettings::default()).unwrap();
    checks.join(BOB, 0.0).and_then(|()| checks.give(BOB, &[GUN])).unwrap();
    checks.check(BOB, &shot(&weapons, BOB, &Fire::new(GUN, 0.0, [0.0; 3], EAST)), 0.0, &history, &mut NoLevel).unwrap();
    assert_only(checks.warnings(), WarningKind::NoPose, 1, &["actor 1"]);
}

#[test]
fn a_widened_spread_is_named_on_both_sides() {
    let mut rig = Rig::new("speed = 900\ndamage = 25\nspread = 2");
    rig.fire(|fire| fire.spread_scale = 0.25);
    rig.run(30);
    let words = ["0.500 to 2.000", "`least_spread_scale`"];
    assert_only(rig.server.warnings(), WarningKind::Spread, 1, &words);
    assert_only(rig.player(ANN).client.warnings(), WarningKind::Spread, 1, &words);
}

#[test]
fn a_zone_that_no_hitbox_has_is_named_once_and_zones_print_by_name() {
    let mut rig = Rig::new("speed = 900\ndamage = 25\nzones = { body = 2, Head = 3 }");
    for _ in 0..2 {
        rig.fire(|_| {});
        rig.run(30);
    }
    assert_only(rig.server.warnings(), WarningKind::Zone, 1, &["`gun`", "`Head`"]);
    assert_eq!(format!("{:?} {:?}", hits(&rig.events)[0].zone, Zone(7)), r#"Zone("body") Zone(7)"#);
    let names = ["Head", "leg", "tail"].map(|name| rig.server.weapons().zone_name(Zone::named(name)));
    assert_eq!(names, [Some("Head"), Some("leg"), None]);
}

#[test]
fn hits_that_are_replaced_unread_are_counted() {
    let weapons = gun("speed = 'instant'\ndamage = 1");
    let poses = [Target::new(BOB, [20.0, 0.0, 0.0], &BALL)];
    let shot = shot(&weapons, ANN, &Fire::new(GUN, 0.0, [0.0; 3], EAST));
    let mut server = Server::new(weapons.clone(), ServerSettings::default()).unwrap();
    let mut resolver = Resolver::new(weapons, ResolverSettings::default()).unwrap();
    server.record(0.0, &poses).and_then(|()| server.fire(&shot, &Terms::default())).unwrap();
    resolver.record(0.0, &poses).and_then(|()| resolver.fire(&shot, &Terms::default())).unwrap();
    // Only the first step finds anything.
    for _ in 0..3 {
        server.step(0.0, &mut NoLevel).unwrap();
        resolver.step(&mut NoLevel);
    }
    assert_only(server.warnings(), WarningKind::EventsUnread, 1, &["1 of them hits"]);
    assert_only(resolver.warnings(), WarningKind::EventsUnread, 1, &["after every step"]);
}

#[test]
fn a_nan_or_negative_distance_is_counted_and_a_far_one_is_not() {
    let weapons = gun(RIFLE);
    let shot = shot(&weapons, ANN, &Fire::new(GUN, 0.0, [0.0; 3], EAST));
    for (distance, text) in [(f64::NAN, Some("NaN")), (-2.0, Some("-2")), (-1e-4, None), (f64::INFINITY, None)] {
        let mut server = Server::new(weapons.clone(), ServerSettings::default()).unwrap();
        server.record(1.0, &[]).and_then(|()| server.fire(&shot, &Terms::default())).unwrap();
        server.step(1.0, &mut Answering(distance)).unwrap();
        let mut pool = TracerPool::new(weapons.clone(), Environment::default(), PoolSettings::default()).unwrap();
        pool.show(&shot).and_then(|()| pool.trace(0.0, &mut Answering(distance))).unwrap();
        if let Some(text) = text {
            assert_only(server.warnings(), WarningKind::RayAnswer, server.rays_cast(), &[text]);
            assert_only(pool.warnings(), WarningKind::RayAnswer, pool.counts().rays_cast, &[text]);
        } else {
            assert_eq!(server.warnings().chain(pool.warnings()).count(), 0);
        }
    }
}

#[test]
fn frames_with_no_tracing_are_named_but_not_tracing_in_a_slower_step() {
    for (keys, traces) in [(RIFLE, false), ("speed = 'instant'\ndamage = 1", false), (RIFLE, true)] {
        let weapons = gun(keys);
        let mut pool = TracerPool::new(weapons.clone(), Environment::default(), PoolSettings::default()).unwrap();
        pool.predict(&shot(&weapons, ANN, &Fire::new(GUN, 0.0, [0.0; 3], EAST)), 0).unwrap();
        for frame in 0..20 {
            let time = f64::from(frame) / 50.0;
            if traces && frame % 5 == 4 {
                pool.trace(time, &mut NoLevel).unwrap();
            }
            pool.update(&Frame::new(time, &[])).unwrap();
        }
        if traces {
            assert_eq!(pool.warnings().count(), 0);
        } else {
            assert_only(pool.warnings(), WarningKind::NotTraced, 7, &["`trace`"]);
        }
    }
}
