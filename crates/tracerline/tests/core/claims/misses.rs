//! A miss is a claim too, and a refused claim leaves the server's own finding.

use tracerline::*;

use crate::claims::duel::*;
use crate::game::*;
use crate::rig::*;

#[test]
fn a_miss_on_the_screen_stays_a_miss_and_flies_on() {
    for keys in GUNS {
        play(&without_claims(&seen_miss(keys))).iter().for_each(|game| game.assert_victims(&[(BOB, false)]));
        for game in play(&seen_miss(keys)) {
            game.assert_victims(&[]);
            assert_eq!((strikes(&game.events).len(), game.made_and_refused()), (1, (0, 0)));
        }
    }
}

#[test]
fn a_miss_that_no_screen_could_show_is_a_hit() {
    for game in GUNS.iter().flat_map(|keys| play(&still_duel(keys, &[bob(0.3)], &[]))) {
        game.assert_victims(&[(BOB, false)]);
    }
}

#[test]
fn a_refused_zone_leaves_the_zone_that_the_server_found() {
    let man = |height: f64| [Target::new(BOB, [20.0, height, 0.0], &MAN)];
    // The pellet meets his legs, squarely or only just.
    for (keys, height) in GUNS.into_iter().flat_map(|keys| [(keys, 1.0), (keys, 1.52)]) {
        let setup = still_duel(keys, &man(height), &man(0.0));
        let own_finding = play(&without_claims(&setup))[0].hits();
        for game in play(&setup) {
            game.assert_victims(&[(BOB, false)]);
            assert_eq!((game.hits()[0].zone, game.made_and_refused()), (BODY, (1, 1)));
            assert_near(game.hits()[0].time, own_finding[0].time, 1e-4);
        }
    }
}

#[test]
fn a_refused_claim_brings_back_a_graze_that_the_pellet_had_passed() {
    for keys in GUNS {
        // Far enough apart for the arrow to be on a later arc, and for the server to have flown on.
        let grazed = ball(DAN, [6.0, 0.0, 0.46]);
        let setup = Setup {
            level: wall_at(32.0),
            ..still_duel(keys, &[grazed, ball(BOB, [30.0, 0.55, 0.55])], &[ball(BOB, [30.0, 0.0, 0.0])])
        };
        let own_finding = play(&without_claims(&setup))[0].hits();
        for game in play(&setup) {
            game.assert_victims(&[(DAN, false)]);
            assert_eq!((game.events.len(), game.made_and_refused()), (1, (1, 1)), "{}", game.case());
            assert!(distance(game.hits()[0].at, own_finding[0].at) < 0.001);
        }
    }
}

#[test]
fn a_refused_claim_leaves_a_finding_further_on() {
    for keys in GUNS {
        for game in play(&still_duel(keys, &[bob(0.46)], &[ball(DAN, [10.0, 0.0, 0.0]), bob(0.46)])) {
            game.assert_victims(&[(BOB, false)]);
        }
    }
}

#[test]
fn a_piercing_pellet_keeps_its_granted_hit_when_its_next_claim_is_refused() {
    let first = |aside: f64| ball(DAN, [10.0, 0.0, aside]);
    let phantom = ball(ActorId(9), [15.0, 0.0, 0.0]);
    for keys in GUNS {
        let keys = format!("{keys}\npierce = 2");
        for game in play(&still_duel(&keys, &[first(0.58), bob(0.0)], &[first(0.46), phantom, bob(0.0)])) {
            assert_eq!(Vec::from_iter(game.hits().iter().map(|hit| hit.target)), [DAN, BOB], "{}", game.case());
        }
    }
}

#[test]
fn a_refused_claim_costs_the_same_pellets_other_claims_nothing() {
    let phantom = ball(ActorId(9), [10.0, 0.0, 0.0]);
    for keys in GUNS {
        let keys = format!("{keys}\npierce = 1");
        for game in play(&still_duel(&keys, &[bob(0.58)], &[phantom, bob(0.46)])) {
            game.assert_victims(&[(BOB, true)]);
            assert_eq!(game.made_and_refused(), (2, 1));
        }
    }
}
