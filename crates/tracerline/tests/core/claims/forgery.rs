//! Claims that no screen showed.

use tracerline::*;

use crate::claims::duel::*;
use crate::game::*;
use crate::rig::*;

fn forge(game: &mut Game, shot: &Shot, age: f64, target: ActorId, zone: Zone) {
    game.linked().shooter.forge_claim(shot, 0, age, (target, 0), zone).unwrap();
}

#[test]
fn a_team_mate_an_ignored_target_and_a_vehicle_cannot_be_claimed() {
    let [mut ann, mut mate, mut rider] = [ball(ANN, [0.0; 3]), bob(0.0), ball(ANN, [0.0; 3])];
    (ann.team, mate.team, rider.rides) = (Some(Team(1)), Some(Team(1)), Some(BOB));
    for keys in GUNS {
        let mut friends = still_duel(keys, &[ann, mate], &[bob(0.0)]);
        friends.settings.resolver.environment.friendly_fire = false;
        let ignored = play_with(&still_duel(keys, &[bob(0.0)], &[bob(0.0)]), |game, _| {
            game.rules = Box::new(|request| request.terms.ignore[0] = Some(BOB));
        });
        let ridden = play(&still_duel(keys, &[rider, bob(0.0)], &[bob(0.0)]));
        for game in [play(&friends), ignored, ridden].iter().flatten() {
            assert_eq!((game.victims(), game.made_and_refused()), (vec![], (1, 1)), "{}", game.case());
        }
    }
}

#[test]
fn nor_can_the_shooter_a_mover_a_stranger_or_a_zone_that_the_target_lacks() {
    let record = [bob(0.58), door([10.0, 0.0, 1.05])];
    for (x, target, zone, is_granted) in [
        (20.0, BOB, BODY, true),
        (0.0, ANN, BODY, false),
        (10.0, DOOR, BODY, false),
        (20.0, DAN, BODY, false),
        (20.0, BOB, HEAD, false),
    ] {
        let setup = still_duel(BOLT, &record, &record);
        let game = play_by(Route::Linked, &setup, |game, shot| forge(game, shot, x / 40.0, target, zone));
        assert_eq!(
            (game.events.len(), game.made_and_refused()),
            (usize::from(is_granted), (1, u64::from(!is_granted)))
        );
    }
}

#[test]
fn repeated_claims_hit_each_target_once() {
    for keys in [BOLT.to_string(), format!("{BOLT}\npierce = 5")] {
        let game = play_by(Route::Linked, &seen_hit(&keys), |game, shot| {
            (0..100).for_each(|index| forge(game, shot, 0.499 + 0.00002 * f64::from(index), BOB, BODY));
        });
        game.assert_victims(&[(BOB, true)]);
    }
}

#[test]
fn many_guesses_gain_nothing_beyond_the_tolerance_and_cost_the_next_shot_nothing() {
    let record = [bob(0.5 + SLACK + 0.02), ball(DAN, [0.0, 20.0, 0.58])];
    let setup = still_duel(BOLT, &record, &[ball(DAN, [0.0, 20.0, 0.46])]);
    let game = play_by(Route::Linked, &setup, |game, shot| {
        for tick in 0..60 {
            (0..50).for_each(|index| forge(game, shot, 0.4 + f64::from(tick * 50 + index) / 15_000.0, BOB, BODY));
            game.run(1);
        }
        game.run(90);
        game.fire(|fire| fire.direction = [0.0, 1.0, 0.0]);
    });
    game.assert_victims(&[(DAN, true)]);
}

#[test]
fn a_false_claim_cannot_take_back_a_miss_once_the_pellet_has_ended() {
    let game = play_by(Route::Linked, &seen_miss(BOLT), |game, shot| {
        while game.events.is_empty() {
            game.run(1);
        }
        forge(game, shot, 0.5, BOB, BODY);
    });
    assert_eq!((game.victims(), game.made_and_refused()), (vec![], (1, 1)));
}

#[test]
fn a_claim_is_refused_after_its_deadline_though_its_pellet_still_flies() {
    // She lets the pellet pass, and only a second later, while it still flies, finds that she wants the hit.
    let keys = "speed = 20\ndamage = 25\nrange = 60";
    let setup = still_duel(keys, &[ball(BOB, [2.0, 0.0, 0.58])], &[]);
    let game = play_by(Route::Linked, &setup, |game, shot| {
        game.run(70);
        forge(game, shot, 0.1, BOB, BODY);
    });
    game.assert_victims(&[]);
}

#[test]
fn a_claim_ahead_of_its_pellet_brings_the_hit_no_sooner() {
    let setup = still_duel(BOLT, &[bob(0.58)], &[]);
    let game = play_by(Route::Linked, &setup, |game, shot| forge(game, shot, 0.5, BOB, BODY));
    game.assert_victims(&[(BOB, true)]);
    assert!(game.reported_at[0] >= game.hits()[0].time - 1e-6);
}

#[test]
fn a_claim_for_a_refused_shot_does_nothing() {
    for route in ROUTES {
        let mut game = seen_hit(BULLET).start(route);
        game.rules = Box::new(Request::refuse);
        game.fire(|_| {});
        game.run(30);
        game.rules = Box::new(|_| {});
        game.fire(|fire| fire.direction = [-1.0, 0.0, 0.0]);
        game.run(90);
        assert_eq!((game.events.len(), game.refusals()), (0, vec![Reason::Game]));
    }
}
