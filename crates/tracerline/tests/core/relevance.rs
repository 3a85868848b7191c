//! Under relevance a viewer hears of a pellet before that comes near it, however it got into the pellet's way.

use tracerline::*;

use crate::rig::*;

const DISTANCE: f64 = 10.0;

/// `ANN` fires south along x = 0, and `CAT` is where `place` says for each second since. Gives how far the pellet was
/// from `CAT` when that first drew it.
fn first_seen(place: impl Fn(f64) -> [f64; 3]) -> Option<f64> {
    let mut settings = ServerSettings::default();
    settings.relevance = Some(DISTANCE);
    let mut rig = Rig::with(gun("speed = 20\ndamage = 1\nlifetime = 6"), settings);
    rig.poses[2] = Target::new(CAT, place(0.0), &BALL);
    rig.run(5);
    rig.fire(|fire| fire.direction = [0.0, 0.0, 1.0]);
    (0..400).find_map(|tick| {
        let at = place(f64::from(tick) / 60.0);
        let teleported = distance(at, rig.poses[2].position) > 1.0;
        rig.poses[2] = Target::new(CAT, at, &BALL);
        rig.poses[2].teleported = teleported;
        rig.run(1);
        let tracer = rig.player(CAT).client.tracers().first().copied()?;
        Some(distance(tracer.head.map(f64::from), at))
    })
}

#[test]
fn one_who_stands_runs_or_respawns_into_the_way_is_told_in_time() {
    let stands = first_seen(|_| [9.0, 0.0, 100.0]);
    let runs = first_seen(|time| [45.0 - 8.0 * time, 0.0, 100.0]);
    let respawns = first_seen(|time| [if time < 3.5 { 200.0 } else { 5.0 }, 0.0, 100.0]);
    for seen in [stands, runs, respawns] {
        assert!(seen.is_some_and(|from| from > DISTANCE), "{:?}", [stands, runs, respawns]);
    }
}

#[test]
fn one_who_stays_out_of_the_way_or_comes_after_the_pellet_is_not_told() {
    assert_eq!(first_seen(|_| [11.0, 0.0, 100.0]), None);
    assert_eq!(first_seen(|time| [16.0, 0.0, 60.0 + 8.0 * time]), None);
    assert_eq!(first_seen(|time| [if time < 3.5 { 200.0 } else { 5.0 }, 0.0, 30.0]), None);
}
