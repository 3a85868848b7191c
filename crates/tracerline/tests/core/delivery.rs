//! What reaches whom, and when.

use tracerline::*;

use crate::rig::*;

#[test]
fn a_client_that_acknowledges_nothing_is_dropped_with_a_reason() {
    let mut settings = ServerSettings::default();
    settings.link.max_backlog = 16;
    let mut rig = Rig::with(gun("speed = 900\ndamage = 1\npellets = 4"), settings);
    rig.player(ANN).hears = false;
    for _ in 0..6 {
        rig.fire(|_| {});
        rig.run(7);
    }
    let dropped = |event: &&Event| matches!(event, Event::Dropped { client: ANN, reason: DropReason::Backlog, .. });
    assert_eq!((rig.events.iter().filter(dropped).count(), rig.server.client_counts(ANN)), (1, None));
}

#[test]
fn a_confirmation_outlasts_an_outage_that_a_shot_message_does_not() {
    let mut rig = Rig::new(RIFLE);
    rig.players.iter_mut().for_each(|player| player.hears = false);
    rig.fire(|fire| fire.tag = 9);
    rig.run(300);
    rig.players.iter_mut().for_each(|player| player.hears = true);
    rig.run(60);
    assert_eq!(rig.seen(ANN, |effect| matches!(effect, Effect::Confirm { tag: 9, .. })), 1);
    assert_eq!((rig.seen(ANN, is_impact), rig.seen(BOB, |_| true)), (1, 0));
    assert_eq!(rig.server.client_counts(BOB).unwrap().news_lost, 2);
}

#[test]
fn minutes_of_silence_break_nothing() {
    let mut rig = Rig::new(RIFLE);
    rig.players.iter_mut().for_each(|player| (player.hears, player.is_heard) = (false, false));
    rig.run(70_000);
    rig.players.iter_mut().for_each(|player| (player.hears, player.is_heard) = (true, true));
    rig.fire(|_| {});
    rig.run(60);
    assert_eq!((rig.seen(ANN, is_confirm), rig.seen(BOB, is_muzzle), rig.seen(CAT, is_impact)), (1, 1, 1));
}

#[test]
fn the_counters_of_requests_shots_and_verdicts_wrap() {
    let mut rig = Rig::new("speed = 'instant'\ndamage = 1\nrate = 60000");
    let (mut fired, mut confirmed, mut shown) = (0, 0, 0);
    for tick in 0..4100 {
        let aim = rig.aim();
        fired += rig.player(ANN).client.trigger(tick < 4000, &aim).unwrap().len();
        rig.run(1);
        (confirmed, shown) = (confirmed + rig.seen(ANN, is_confirm), shown + rig.seen(BOB, is_impact));
        rig.players.iter_mut().for_each(|player| player.effects.clear());
    }
    assert!(fired > usize::from(u16::MAX));
    assert_eq!((hits(&rig.events).len(), confirmed, shown), (fired, fired, fired));
}

#[test]
fn pause_and_slow_motion_change_no_hit() {
    let mut rig = Rig::new("speed = 39\ndamage = 1");
    let shot = rig.fire(|_| {});
    rig.run(15);
    let head = rig.player(CAT).client.tracers()[0].head;
    rig.pace = 0.0;
    rig.run(600);
    assert_eq!(rig.player(CAT).client.tracers()[0].head, head);
    rig.pace = 0.1 / 60.0;
    rig.run(400);
    assert_near(hits(&rig.events)[0].time - shot.time(), 0.5, 1e-9);
    assert_eq!((rig.seen(ANN, is_confirm), rig.seen(CAT, is_impact)), (1, 1));
}

#[test]
fn relevance_follows_the_flight_and_not_the_shooter() {
    let mut settings = ServerSettings::default();
    settings.relevance = Some(10.0);
    for (direction, expected) in [([0.1, 0.0, 1.0], (0, 1)), ([1.0, 0.1, 0.0], (1, 0)), ([0.0, 1.0, 0.0], (0, 0))] {
        let mut rig = Rig::with(gun("speed = 60\ndamage = 1\ngravity_scale = 0.1"), settings);
        rig.fire(|fire| fire.direction = direction);
        rig.run(120);
        let activated = |effect: &Effect| matches!(effect, Effect::Activate { .. });
        assert_eq!((rig.seen(BOB, activated), rig.seen(CAT, activated)), expected);
    }
}

#[test]
fn the_game_can_hide_a_shot_from_one_viewer() {
    struct NotCat;
    impl Rules for NotCat {
        fn shows(&mut self, _: &Shot, viewer: ActorId) -> bool {
            viewer != CAT
        }
    }
    let mut rig = Rig::new(RIFLE);
    rig.fire(|_| {});
    rig.run_with(60, &mut NotCat);
    assert_eq!((rig.seen(BOB, is_impact), rig.seen(CAT, |_| true)), (1, 0));
}

#[test]
fn a_turret_fires_with_no_client() {
    let mut rig = Rig::new(RIFLE);
    let turret = shot(rig.server.weapons(), ActorId(900), &Fire::new(GUN, rig.now, [5.0, 0.0, 0.0], EAST));
    rig.server.fire(&turret, &Terms::default()).unwrap();
    rig.run(30);
    assert_eq!((rig.accepted(), hits(&rig.events)[0].target), (vec![turret], BOB));
    assert_eq!([ANN, BOB, CAT].map(|id| (rig.seen(id, is_muzzle), rig.seen(id, is_impact))), [(1, 1); 3]);
}

#[test]
fn weapons_match_by_fingerprint_and_a_mismatch_is_named() {
    let mut rig = Rig::new(RIFLE);
    let fingerprint = rig.server.weapons().fingerprint(GUN).unwrap();
    rig.join(CAT, gun("speed = 901\ndamage = 25"));
    rig.run(10);
    rig.fire(|_| {});
    rig.run(30);
    assert_eq!(rig.seen(CAT, |effect| matches!(effect, Effect::MissingWeapon { .. })), 1);
    let (aim, rifle) = (rig.aim(), rig.server.weapons().get(GUN).unwrap().clone());
    let cat = &mut rig.player(CAT).client;
    assert_eq!(cat.check_weapons(), Err(Error::MissingWeapon(fingerprint)));
    assert_eq!(cat.fire(&aim), Err(Error::WeaponMismatch("gun".into())));

    assert_eq!((cat.add_weapon(rifle), cat.check_weapons()), (Ok(WeaponId(1)), Ok(())));
    rig.fire(|_| {});
    rig.run(30);
    assert_eq!(rig.seen(CAT, |effect| matches!(effect, Effect::Muzzle { source, .. } if source.weapon.0 == 1)), 1);
}

#[test]
fn a_shot_in_flight_keeps_the_definition_that_fired_it() {
    let mut rig = Rig::new("speed = 30\ndamage = 5");
    rig.fire(|_| {});
    rig.run(10);
    let stronger = Weapon::new("gun", Speed::Finite(900.0), 50.0);
    let id = rig.server.add_weapon(stronger.clone()).unwrap();
    rig.server.give(ANN, &[id]).unwrap();
    rig.players.iter_mut().for_each(|player| assert_eq!(player.client.add_weapon(stronger.clone()), Ok(id)));
    rig.run(5);
    rig.fire(|fire| fire.weapon = id);
    rig.run(60);
    assert_eq!(hits(&rig.events).iter().map(|hit| hit.damage).collect::<Vec<_>>(), [50.0, 5.0]);
    assert_eq!(rig.server.weapons().id("gun"), Some(id));
}

#[test]
fn more_hits_than_the_backlog_holds_are_confirmed_as_sums() {
    let mut settings = ServerSettings::default();
    settings.link.max_backlog = 64;
    let keys = "speed = 100\ndamage = 1\npellets = 100\nrange = 16\nsplash = { radius = 15, damage = 3 }";
    let mut rig = Rig::with(gun(keys), settings);
    rig.poses.extend((0..10).map(|place| Target::new(ActorId(10 + place), [20.0, 2.0, f64::from(place)], &BALL)));
    rig.run(20);
    rig.fire(|_| {});
    rig.run(60);
    let damage = |effect: &Effect| if let Effect::Confirm { hit, .. } = effect { f64::from(hit.damage) } else { 0.0 };
    let (hits, confirmed) = (hits(&rig.events), rig.player(ANN).effects.iter().map(damage).sum::<f64>());
    assert_eq!(hits.len(), 1100);
    assert_near(confirmed, hits.iter().map(|hit| hit.damage).sum(), 0.01);
    assert!(rig.server.client_counts(ANN).is_some());
}
