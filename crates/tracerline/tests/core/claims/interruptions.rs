//! What may happen to a match while a pellet waits.

use tracerline::*;

use crate::claims::duel::*;
use crate::game::*;
use crate::mock_level::Blocks;
use crate::rig::*;

/// Ticks after the shot at which the server's bolt has reached `BOB` and its shooter's word has not come.
const WAITING: u32 = 29;
/// Ticks from before the shot's arrival until after its end.
const MOMENTS: [u32; 9] = [5, 15, 22, 26, WAITING, 31, 33, 36, 50];

#[test]
fn when_the_shooter_leaves_the_server_decides_at_once_and_watchers_go_on() {
    for (setup, victims, seen) in
        [(seen_miss(BOLT), &[(BOB, false)][..], Shown::Blood), (seen_hit(BOLT), &[], Shown::Decal)]
    {
        let games = play_with(&setup, |game, _| {
            game.run(WAITING);
            assert!(game.events.is_empty());
            game.netcode.leave();
            game.run(1);
            assert_eq!(game.events.len(), 1);
        });
        for game in games {
            game.assert_victims(victims);
            assert_eq!(shown(&game.watcher_saw), [seen], "{}", game.case());
        }
    }
}

#[test]
fn whoever_takes_the_shooters_id_claims_for_her_own_shots_only() {
    for ticks in [5, WAITING] {
        let game = play_by(Route::Linked, &seen_hit(BOLT), |game, old| {
            game.run(ticks);
            game.linked().rejoin(ANN);
            game.netcode.give(&[GUN]);
            game.run(8);
            game.linked().shooter.forge_claim(old, 0, 0.5, (BOB, 0), BODY).unwrap();
            game.run(20);
            game.fire(|_| {});
        });
        game.assert_victims(&[(BOB, true)]);
        assert_eq!(game.hits()[0].source.shot, game.accepted()[1].id());
    }
}

#[test]
fn a_late_joiner_sees_the_outcome_once_and_no_tracer_through_the_victim() {
    let hit = Setup { record: Scene::still(&[bob(0.0)]), ..seen_hit(BOLT) };
    for (setup, seen) in [(hit, Shown::Blood), (seen_miss(BOLT), Shown::Decal)] {
        for ticks in [2, 15, 22, 26, WAITING] {
            let mut game = play_by(Route::Linked, &setup, |game, _| {
                game.run(ticks);
                game.linked().rejoin(CAT);
            });
            // One who comes after the moment of the impact need not be shown it.
            let saw = shown(&game.watcher_saw);
            assert!(saw == [seen] || (saw.is_empty() && ticks > 22), "after {ticks} ticks: {saw:?}");
            assert!(seen == Shown::Decal || game.watcher_drew_to < 20.5);
            assert!(game.linked().watcher.tracers().is_empty(), "a tracer is left hanging");
        }
    }
}

#[test]
fn relevance_tells_a_watcher_near_the_victim_or_the_wall_and_nobody_else() {
    for keys in GUNS {
        for (drawn, at, expected) in [
            (0.46, [20.0, 0.0, 4.0], &[Shown::Blood][..]),
            (0.58, [20.0, 0.0, 4.0], &[Shown::Decal]),
            (0.58, [31.0, 0.0, 4.0], &[Shown::Decal]),
            (0.46, [20.0, 0.0, 50.0], &[]),
        ] {
            let mut setup =
                Setup { level: wall_at(30.0), ..still_duel(keys, &[bob(0.52), ball(CAT, at)], &[bob(drawn)]) };
            setup.settings.relevance = Some(6.0);
            let game = play_by(Route::Linked, &setup, |_, _| {});
            assert_eq!(shown(&game.watcher_saw), expected, "{}, watching from {at:?}", game.case());
        }
    }
}

#[test]
fn a_change_to_the_level_loses_no_granted_hit() {
    let everywhere = Bounds { min: [-50.0; 3], max: [50.0; 3] };
    for (keys, ticks) in MOMENTS.into_iter().flat_map(|ticks| [(BOLT, ticks), (ARROW, ticks)]) {
        for (setup, victims, seen) in
            [(seen_hit(keys), &[(BOB, true)][..], Shown::Blood), (seen_miss(keys), &[], Shown::Decal)]
        {
            let games = play_with(&setup, |game, _| {
                game.run(ticks);
                game.netcode.level_changed(everywhere);
            });
            for game in games {
                game.assert_victims(victims);
                assert_eq!((game.events.len(), shown(&game.watcher_saw)), (1, vec![seen]), "{}, {ticks}", game.case());
            }
        }
    }
}

#[test]
fn a_wall_that_goes_up_or_down_ahead_of_a_waiting_pellet_counts() {
    for (before, after) in [(Blocks::default(), wall_at(28.0)), (wall_at(28.0), Blocks::default())] {
        let games = play_with(&Setup { level: before, ..seen_miss(BOLT) }, |game, _| {
            game.run(WAITING);
            game.setup.level = after.clone();
            game.netcode.level_changed(wall_at(28.0).blocks[0].0);
        });
        for game in games {
            assert_eq!(strikes(&game.events).len(), after.blocks.len());
            assert_eq!(shown(&game.watcher_saw), vec![Shown::Decal; after.blocks.len()], "{}", game.case());
        }
    }
}

#[test]
fn a_pause_uses_up_none_of_the_deadline() {
    for ticks in MOMENTS {
        let games = play_with(&seen_hit(BOLT), |game, _| {
            game.run(ticks);
            game.paused = true;
            game.run(120);
            game.paused = false;
        });
        for game in games {
            game.assert_victims(&[(BOB, true)]);
            assert_eq!([&game.shooter_saw, &game.watcher_saw].map(|effects| shown(effects)), [[Shown::Blood]; 2]);
        }
    }
}

#[test]
fn a_jump_of_the_shooters_view_loses_no_hit() {
    for (ticks, jump) in MOMENTS.into_iter().flat_map(|ticks| [(ticks, 0.1), (ticks, -0.1)]) {
        let games = play_with(&seen_hit(BOLT), |game, _| {
            game.run(ticks);
            game.setup.view_lag -= jump;
            game.netcode.jump_to(game.aim().time);
        });
        for game in games {
            let case = format!("{}, by {jump} after {ticks}", game.case());
            assert_eq!((game.victims(), shown(&game.shooter_saw)), (vec![(BOB, true)], vec![Shown::Blood]), "{case}");
        }
    }
}
