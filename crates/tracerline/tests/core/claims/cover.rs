//! No claim reaches through cover, or skips what the pellet surely meets.

use tracerline::*;

use crate::claims::duel::*;
use crate::game::*;
use crate::mock_level::Blocks;
use crate::rig::*;

fn movers_struck(game: &Game) -> Vec<Option<ActorId>> {
    strikes(&game.events).iter().map(|strike| strike.mover).collect()
}

#[test]
fn no_claim_reaches_through_a_thin_wall_or_a_thin_mover() {
    // He is far behind it, within the slack of it, and on her screen even in front of it.
    for (x, drawn_x) in [(15.0, 20.0), (19.42, 20.0), (19.42, 19.88), (19.47, 19.95)] {
        for keys in GUNS {
            let screen = [ball(BOB, [drawn_x, 0.0, 0.0])];
            let walled = Setup {
                level: wall_at(x),
                her_level: Some(Blocks::default()),
                ..still_duel(keys, &[bob(0.0)], &screen)
            };
            let shut = still_duel(keys, &[bob(0.0), door([x, 0.0, 0.0])], &screen);
            for (setup, mover) in [(walled, None), (shut, Some(DOOR))] {
                for game in play(&setup) {
                    game.assert_victims(&[]);
                    assert_eq!(movers_struck(&game), [mover]);
                }
            }
        }
    }
}

#[test]
fn the_slack_does_not_reach_sideways_through_a_wall_or_a_mover() {
    const ALONG: [Hitbox; 1] = [Hitbox::cuboid(BODY, [0.0; 3], [3.0, 3.0, 0.01], [0.0, 0.0, 0.0, 1.0])];
    for keys in GUNS {
        let mut walled = still_duel(keys, &[bob(0.6)], &[bob(0.48)]);
        walled.level.blocks.push((Bounds { min: [17.0, -3.0, 0.04], max: [23.0, 3.0, 0.06] }, Material::DEFAULT));
        let mut shield = door([20.0, 0.0, 0.05]);
        shield.hitboxes = &ALONG;
        for game in [walled, still_duel(keys, &[bob(0.6), shield], &[bob(0.48)])].iter().flat_map(play) {
            game.assert_victims(&[]);
        }
    }
}

#[test]
fn no_claim_skips_a_target_that_is_surely_met() {
    for keys in GUNS {
        for x in [10.0, 19.0] {
            let dan = |aside: f64| ball(DAN, [x, 0.0, aside]);
            for game in play(&still_duel(keys, &[bob(0.0), dan(0.5 - SLACK - 0.03)], &[bob(0.0)])) {
                game.assert_victims(&[(DAN, false)]);
            }
            for game in play(&still_duel(keys, &[bob(0.0), dan(0.5 - SLACK + 0.03)], &[bob(0.0), dan(0.51)])) {
                game.assert_victims(&[(BOB, true)]);
            }
        }
    }
}

#[test]
fn a_grazed_mover_is_passed_or_struck_as_on_the_screen() {
    for keys in GUNS {
        let scene = |aside: f64| [bob(0.0), door([15.0, 0.0, aside])];
        for game in play(&still_duel(keys, &scene(0.95), &scene(1.05))) {
            game.assert_victims(&[(BOB, true)]);
            assert_eq!(movers_struck(&game), []);
        }
        for game in play(&still_duel(keys, &scene(0.95), &scene(0.9))) {
            game.assert_victims(&[]);
            assert_eq!(movers_struck(&game), [Some(DOOR)]);
        }
    }
}

#[test]
fn a_door_that_shuts_within_the_window_may_be_passed_and_one_that_was_shut_before_may_not() {
    for keys in GUNS {
        for (shut_for, expected) in [(0.05, &[(BOB, true)][..]), (0.2, &[])] {
            let shuts = time_to(keys, 15.0) - shut_for;
            let record = Scene::moving(move |time| {
                vec![bob(0.0), door([15.0, 0.0, (1.0 - 8.0 * (time - shuts)).clamp(0.0, 2.0)])]
            });
            for game in play(&duel(keys, record, Scene::still(&[bob(0.0)]))) {
                game.assert_victims(expected);
            }
        }
    }
}

#[test]
fn a_claim_cannot_skip_the_wall_that_its_pellet_bounces_off() {
    let keys = format!("{BOLT}\nricochet = {{ angle = 90, count = 1, restitution = 1 }}");
    let setup = still_duel(&keys, &[bob(0.0)], &[bob(0.0)]);
    for game in play(&Setup { level: wall_at(19.42), her_level: Some(Blocks::default()), ..setup }) {
        game.assert_victims(&[]);
    }
}
