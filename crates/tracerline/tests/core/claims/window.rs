//! The moments from which a claim may take its target's pose.

use tracerline::*;

use crate::claims::duel::*;
use crate::game::*;
use crate::rig::*;

/// A head that runs south at 10 m/s, and is on the line of fire at a time. The slack is worth 27 ms of that.
fn crossing(at: f64) -> Scene {
    Scene::moving(move |time| vec![Target::new(BOB, [20.0, 0.0, 10.0 * (time - at)], &MAN)])
}

/// The screen shows a headshot, and the record has the head there so many seconds earlier.
fn late_screen(keys: &str, late: f64) -> Setup {
    let record = crossing(time_to(keys, 20.0) - late);
    duel(keys, record.clone(), record.late(late))
}

#[test]
fn a_screen_may_be_late_or_early_by_the_window_and_no_more() {
    for keys in GUNS {
        for (late, granted) in
            [(0.05, true), (0.095, true), (-0.05, true), (-0.095, true), (0.14, false), (-0.14, false)]
        {
            for game in play(&late_screen(keys, late)) {
                assert_eq!(game.made_and_refused(), (1, u64::from(!granted)), "{}, {late} s late", game.case());
                assert_eq!(game.hits().len(), usize::from(granted));
            }
        }
    }
}

#[test]
fn the_window_stops_at_a_teleport_and_at_a_change_of_life() {
    for keys in GUNS {
        let arrival = time_to(keys, 20.0);
        // He leaves the line of fire just before the pellet comes, or enters it just after.
        for jump in [arrival - 0.04, arrival + 0.04] {
            for (teleports, respawns) in [(false, false), (true, false), (false, true)] {
                let record = Scene::moving(move |time| {
                    let mut pose = bob(if (time < jump) == (jump < arrival) { 0.0 } else { 3.0 });
                    pose.teleported = teleports && (jump..jump + TICK).contains(&time);
                    pose.life = u32::from(respawns && time >= jump);
                    vec![pose]
                });
                for drawn_life in 0..=u32::from(respawns) {
                    let mut drawn = bob(0.0);
                    drawn.life = drawn_life;
                    for game in play(&duel(keys, record.clone(), Scene::still(&[drawn]))) {
                        game.assert_victims(if teleports || respawns { &[] } else { &[(BOB, true)] });
                    }
                }
            }
        }
    }
}

#[test]
fn a_claim_on_an_earlier_life_does_not_choose_a_zone_of_the_next() {
    let mut reborn = bob(0.58);
    reborn.life = 1;
    for game in play(&still_duel(BULLET, &[reborn], &[bob(0.46)])) {
        assert_eq!((game.victims(), game.made_and_refused()), (vec![], (1, 1)));
    }
}

#[test]
fn the_window_stops_at_each_rewind_limit() {
    let limit = SHOT_LAG + 0.02;
    for (late, expected) in [(0.08, &[][..]), (0.03, &[(BOB, true)]), (-0.08, &[(BOB, true)])] {
        let of_the_client = play_with(&late_screen(RAIL, late), |game, _| game.netcode.limit_rewind(limit));
        let of_the_weapon = play(&late_screen(&format!("{RAIL}\nmax_rewind = {limit}"), late));
        of_the_client.iter().chain(&of_the_weapon).for_each(|game| game.assert_victims(expected));

        for (route, explained) in [(Route::Linked, 0.1), (Route::Unlinked, 0.2)] {
            let mut of_the_round_trip = late_screen(RAIL, late);
            of_the_round_trip.settings.link.max_interpolation = limit - explained;
            play_by(route, &of_the_round_trip, |_, _| {}).assert_victims(expected);
        }
    }
}

#[test]
fn a_clamped_shot_gets_no_claim_from_beyond_the_limit() {
    for keys in GUNS {
        for game in play_with(&late_screen(keys, 0.0), |game, _| game.netcode.limit_rewind(SHOT_LAG - 0.08)) {
            game.assert_victims(&[]);
        }
    }
}

#[test]
fn a_steady_lag_is_learnt_and_not_suspected() {
    let record = Scene::moving(|time| vec![ball(BOB, [20.0, 0.0, 6.0 * (2.0 * time).sin()])]);
    let screen = record.late(0.08);
    for route in ROUTES {
        let mut game = duel(RAIL, record.clone(), screen.clone()).start(route);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let [x, _, z] = screen.at(game.aim().time)[0].position;
            game.fire(|fire| fire.direction = [x, 0.0, z + 0.8 * (random.f64() - 0.5)]);
            game.run(7);
        }
        game.run(20);
        let counts = game.netcode.claim_counts();
        assert_eq!((game.hits().len(), counts.made, counts.refused, counts.suspected), (100, 100, 0, false));
        assert_near(counts.lag, 0.08, 0.04);
    }
}

#[test]
fn a_client_that_leans_on_the_slack_is_suspected() {
    for route in ROUTES {
        let mut game = still_duel(RAIL, &[bob(0.5 + 0.9 * SLACK)], &[bob(0.49)]).start(route);
        for _ in 0..100 {
            game.fire(|_| {});
            game.run(7);
        }
        assert!(game.netcode.claim_counts().suspected);
    }
}
