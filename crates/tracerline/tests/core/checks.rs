//! What the server refuses, clamps and amends.

use tracerline::*;

use crate::mock_level::{Blocks, Habit};
use crate::rig::*;

fn verdict_on(prepare: impl FnOnce(&mut Rig), cheat: impl FnOnce(&mut Fire)) -> Option<Reason> {
    let mut rig = Rig::new(RIFLE);
    rig.run(120);
    prepare(&mut rig);
    rig.fire(cheat);
    rig.run(30);
    let refusal = rig.refusals().pop();
    assert_eq!(hits(&rig.events).len(), usize::from(refusal.is_none()));
    if let Some(refusal) = refusal {
        assert_eq!(rig.seen(ANN, |effect| matches!(effect, Effect::Refuse { reason, .. } if *reason == refusal)), 1);
        assert_eq!((rig.server.client_counts(ANN).unwrap().refused(refusal), rig.seen(BOB, |_| true)), (1, 0));
    }
    refusal
}

#[test]
fn each_refusal_has_its_reason_reaches_the_shooter_and_is_counted() {
    assert_eq!(verdict_on(|_| {}, |_| {}), None);
    assert_eq!(verdict_on(|_| {}, |fire| fire.time += 0.3), Some(Reason::Future));
    assert_eq!(verdict_on(|_| {}, |fire| fire.time -= 2.0), Some(Reason::Stale));
    assert_eq!(verdict_on(|_| {}, |fire| fire.origin[0] = 0.99), None);
    assert_eq!(verdict_on(|_| {}, |fire| fire.origin[0] = 1.02), Some(Reason::Origin));
    let wall = |rig: &mut Rig| rig.level = Blocks::walls(Habit::FrontFaces, &[(0.5, 0.6, "steel")]);
    assert_eq!(verdict_on(wall, |fire| fire.origin[0] = 0.7), Some(Reason::Origin));
    assert_eq!(verdict_on(|rig| rig.server.give(ANN, &[]).unwrap(), |_| {}), Some(Reason::Weapon));
}

#[test]
fn a_shot_counts_only_within_the_trade_window_and_again_after_a_respawn() {
    let died = |ago: f64| move |rig: &mut Rig| rig.server.died(ANN, rig.now - ago).unwrap();
    assert_eq!(verdict_on(died(0.05), |_| {}), None);
    assert_eq!(verdict_on(died(0.16), |_| {}), Some(Reason::Dead));
    assert_eq!(verdict_on(died(0.3), |fire| fire.time -= 0.2), Some(Reason::Dead));
    let reborn = |rig: &mut Rig| {
        died(1.0)(rig);
        rig.server.respawned(ANN, rig.now - 0.2).unwrap();
    };
    assert_eq!(verdict_on(reborn, |_| {}), None);
}

#[test]
fn a_rewind_is_clamped_to_what_the_round_trip_explains() {
    for (limit, longest) in [(None, 0.1 + 0.25), (Some(0.05), 0.05)] {
        let mut rig = Rig::new("speed = 900\ndamage = 25\nmax_rewind = 1.5");
        rig.run(120);
        rig.server.limit_rewind(ANN, limit).unwrap();
        rig.fire(|fire| fire.time -= 1.0);
        rig.run(4);
        assert!(matches!(rig.events[0], Event::Shot { clamped: true, .. }));
        assert_near(rig.now - rig.accepted()[0].time(), longest, 0.02);
    }
}

#[test]
fn backdating_banks_no_burst_beyond_the_rewind_window() {
    let mut rig = Rig::new(RIFLE);
    rig.run(180);
    for index in 0..18 {
        rig.fire(|fire| fire.time += 0.1 * f64::from(index - 17));
    }
    rig.run(30);
    // Two are within the 0.37 s that the link explains, and one more is late by no more than jitter.
    assert_eq!((rig.accepted().len(), rig.refusals()), (3, vec![Reason::Rate; 15]));
}

#[test]
fn a_full_resolver_refuses_and_says_so() {
    let mut settings = ServerSettings::default();
    settings.resolver.max_pellets = 12;
    let mut rig = Rig::with(gun("speed = 1\ndamage = 1\npellets = 8"), settings);
    for _ in 0..2 {
        rig.fire(|_| {});
        rig.run(10);
    }
    assert_eq!((rig.refusals(), rig.server.in_flight()), (vec![Reason::Overload], 8));
}

#[test]
fn the_game_refuses_scales_restyles_and_tags() {
    let mut rig = Rig::new("speed = 900\ndamage = 25\nstyles.fire = { target = 'scorch' }");
    let mut rules = |request: &mut Request| {
        (request.terms.damage_scale, request.terms.tag, request.style) = (2.0, 77, Some(Style::named("fire")));
        if request.shot().id().number == 1 {
            request.refuse();
        }
    };
    for tag in [5, 6] {
        rig.fire(|fire| fire.tag = tag);
        rig.run_with(30, &mut rules);
    }
    assert!(matches!(hits(&rig.events)[..], [Hit { damage: 50.0, source: Source { tag: 77, .. }, .. }]));
    assert_eq!(
        rig.seen(CAT, |effect| matches!(effect, Effect::Impact(impact) if impact.cue == Cue::named("scorch"))),
        1
    );
    assert_eq!(rig.seen(ANN, |effect| matches!(effect, Effect::Confirm { tag: 5, hit, .. } if hit.damage == 50.0)), 1);
    assert_eq!(rig.seen(ANN, |effect| matches!(effect, Effect::Refuse { tag: 6, reason: Reason::Game, .. })), 1);
    assert_eq!(rig.seen(ANN, |effect| matches!(effect, Effect::Retract { .. })), 1);
}

#[test]
fn a_spread_is_held_to_the_least_that_the_game_allows() {
    for (claimed, least, flown) in
        [(0.0, 1.0, None), (0.0, f64::NAN, None), (0.1, 0.5, Some(1.0)), (0.5, 0.5, Some(1.0)), (2.0, 1.0, Some(4.0))]
    {
        let mut rig = Rig::new("speed = 900\ndamage = 25\nspread = 2");
        rig.fire(|fire| fire.spread_scale = claimed);
        rig.run_with(10, &mut |request: &mut Request| request.least_spread_scale = least);
        assert_eq!(rig.accepted()[0].spread(), flown);
    }
}

#[test]
fn a_claimed_velocity_is_held_to_the_recorded_one() {
    let mut rig = Rig::new("speed = 34\ndamage = 1\ninherit_velocity = 1");
    let shot = rig.fire(|fire| fire.velocity = [500.0, 0.0, 0.0]);
    rig.run(60);
    // Standing still, she is allowed the tolerance of 5 m/s.
    assert_near(hits(&rig.events)[0].time - shot.time(), 19.5 / 39.0, 1e-6);
    assert_eq!([shot, rig.accepted()[0]].map(|shot| shot.shooter_velocity()), [[500.0, 0.0, 0.0], [5.0, 0.0, 0.0]]);
}

#[test]
fn skipped_numbers_use_up_the_allowance() {
    let mut rig = Rig::new(RIFLE);
    // A second server has taken her first five shots, so the real one never hears of them.
    let mut decoy = Rig::new(RIFLE);
    for _ in 0..5 {
        decoy.fire(|fire| fire.ignore_rate = true);
    }
    decoy.run(10);
    rig.run(10);
    std::mem::swap(&mut rig.player(ANN).client, &mut decoy.player(ANN).client);
    for (number, wait) in [(5, 12), (6, 24), (7, 12)] {
        assert_eq!(rig.fire(|fire| fire.ignore_rate = true).id().number, number);
        rig.run(wait);
    }
    assert_eq!((rig.refusals(), rig.accepted()[0].id().number), (vec![Reason::Rate; 2], 7));
}

#[test]
fn a_flood_is_dropped_unread_and_counted() {
    let mut rig = Rig::new(RIFLE);
    let packet = rig.packets.iter().rfind(|(id, up, _)| *id == CAT && *up).unwrap().2.clone();
    let taken = (0..1000).filter(|_| rig.server.receive(CAT, &packet).is_ok()).count();
    assert_eq!((taken, rig.server.client_counts(CAT).unwrap().flood_packets), (32, 968));
    rig.players.retain(|player| player.id != CAT);
    for _ in 0..1000 {
        rig.fire(|fire| fire.ignore_rate = true);
    }
    for _ in 0..90 {
        let before = rig.events.len();
        rig.run(1);
        assert!(rig.events.len() - before <= 129, "a step judges a bounded number of requests");
    }
    assert_eq!((rig.accepted().len(), rig.refusals().len()), (1, 999));
}
