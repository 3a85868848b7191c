//! Which pellets wait for their shooter's word, and for how long.

use tracerline::*;

use crate::claims::duel::*;
use crate::game::*;
use crate::rig::*;

#[test]
fn a_pellet_near_nobody_never_waits() {
    for keys in GUNS {
        let setup = Setup { level: wall_at(24.0), ..still_duel(keys, &[bob(4.0)], &[bob(4.0)]) };
        let alone = &play(&without_claims(&setup))[0];
        for game in play_with(&setup, |game, _| fall_silent(game, 120)) {
            assert_eq!((&game.events, &game.reported_at), (&alone.events, &alone.reported_at), "{}", game.case());
        }
    }
}

#[test]
fn an_instant_weapon_gets_no_added_delay() {
    for setup in [seen_hit(RAIL), seen_miss(RAIL), still_duel(RAIL, &[bob(0.0)], &[bob(0.0)])] {
        for game in play(&setup) {
            assert_eq!(game.reported_at, [game.verdicts[0].at]);
        }
    }
}

#[test]
fn a_slow_pellet_waits_no_longer_than_its_shooters_word_takes() {
    for game in [seen_hit(BOLT), seen_miss(BOLT), seen_hit(ARROW), seen_miss(ARROW)].iter().flat_map(play) {
        let time = match game.events[..] {
            [Event::Hit(Hit { time, .. }) | Event::Strike(Strike { time, .. })] => time,
            _ => panic!("{:?}", game.events),
        };
        assert!(game.reported_at[0] <= time + SHOT_LAG + TICK, "{}", game.case());
    }
}

#[test]
fn at_the_deadline_the_server_decides_once_and_a_late_word_changes_nothing() {
    for keys in [BOLT, ARROW] {
        for (setup, victims) in [(seen_miss(keys), &[(BOB, false)][..]), (seen_hit(keys), &[])] {
            for game in play_with(&setup, |game, _| fall_silent(game, 90)) {
                game.assert_victims(victims);
                let due = time_to(keys, 20.0) + SHOT_LAG + claim_settings().deadline;
                assert_eq!(game.events.len(), 1);
                assert!((due - TICK..due + 0.15).contains(&game.reported_at[0]), "{}", game.case());
                let (made, refused) = game.made_and_refused();
                assert_eq!(made, refused);
            }
        }
    }
}

#[test]
fn a_word_of_any_lateness_gives_one_outcome_and_lateness_never_adds_a_hit() {
    for route in ROUTES {
        let outcomes = Vec::from_iter((30..75).step_by(2).map(|ticks| {
            let game = play_by(route, &seen_hit(BOLT), |game, _| fall_silent(game, ticks));
            assert_eq!(game.events.len(), 1, "silent for {ticks} ticks");
            game.hits().len()
        }));
        assert!(outcomes.is_sorted_by(|a, b| a >= b) && outcomes[0] == 1 && outcomes.ends_with(&[0]), "{outcomes:?}");
    }
}

#[test]
fn silence_gives_what_a_server_without_claims_finds() {
    let keys = "speed = 40\ndamage = 9\nrange = 40\npellets = 32\nspread = 3\npierce = 1";
    let record = [bob(0.2), ball(DAN, [25.0, 0.3, 0.0]), door([15.0, 0.0, 1.3])];
    let setup = Setup { level: wall_at(30.0), ..still_duel(keys, &record, &[bob(0.3)]) };
    let findings = |game: &Game| {
        let hits = game.hits().into_iter().map(|hit| (hit.source.pellet, Some(hit.target)));
        let mut all =
            Vec::from_iter(hits.chain(strikes(&game.events).iter().map(|one| (one.source.pellet, one.mover))));
        all.sort_unstable();
        all
    };
    let alone = findings(&play(&without_claims(&setup))[0]);
    for game in play_with(&setup, |game, _| fall_silent(game, 150)) {
        assert_eq!(findings(&game), alone);
    }
}

#[test]
fn beyond_the_horizon_a_pellet_is_the_servers_and_never_waits() {
    for mut setup in [seen_hit(BOLT), seen_miss(BOLT)] {
        setup.settings.resolver.claims.as_mut().unwrap().horizon = 0.3;
        let alone = &play(&without_claims(&setup))[0];
        for game in play(&setup) {
            assert_eq!((game.victims(), &game.reported_at), (alone.victims(), &alone.reported_at));
        }
    }
}

#[test]
fn the_games_own_shots_never_wait() {
    let mut game = seen_miss(BOLT).start(Route::Linked);
    let turret = shot(&game.setup.weapons, ActorId(9), &Fire::new(GUN, game.now, [1.0, 0.0, 0.0], EAST));
    let mut terms = Terms::default();
    terms.claims = Some(Tolerance::default());
    game.linked().server.fire(&turret, &terms).unwrap();
    game.run(60);
    assert_near(game.reported_at[0], game.hits()[0].time, TICK);
}
