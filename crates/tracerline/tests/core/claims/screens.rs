//! What the shooter and a watcher are shown while the server waits, and after it.

use tracerline::*;

use crate::claims::duel::*;
use crate::game::*;
use crate::rig::*;

fn count(effects: &[Effect], is: impl Fn(&Effect) -> bool) -> usize {
    effects.iter().filter(|effect| is(effect)).count()
}

fn assert_tracers_released(effects: &[Effect]) {
    let activated = count(effects, |effect| matches!(effect, Effect::Activate { .. }));
    assert_eq!((activated, count(effects, |effect| matches!(effect, Effect::Release { .. }))), (1, 1));
}

#[test]
fn a_watcher_draws_no_tracer_through_the_victim_and_no_decal_behind_him() {
    for (keys, wall) in GUNS.into_iter().flat_map(|keys| [20.7, 21.0, 22.0, 24.0].map(|wall| (keys, wall))) {
        for (aside, silence) in [0.0, 0.44, 0.58].into_iter().flat_map(|aside| [(aside, 0), (aside, 10)]) {
            let setup = Setup { level: wall_at(wall), ..still_duel(keys, &[bob(aside)], &[bob(aside.min(0.46))]) };
            // A pellet that passes beside the recorded pose is drawn on, as far as its wall.
            let furthest = if aside < 0.5 { 20.0 } else { wall };
            for game in play_with(&setup, |game, _| fall_silent(game, silence)) {
                let case = format!("{}, wall at {wall}, {aside} aside", game.case());
                assert_eq!(shown(&game.watcher_saw), [Shown::Blood], "{case}");
                assert!((19.0..furthest).contains(&game.watcher_drew_to), "{case}: {}", game.watcher_drew_to);
                assert_tracers_released(&game.watcher_saw);
            }
        }
    }
}

#[test]
fn after_a_miss_everyone_is_shown_the_decal_once() {
    for keys in GUNS {
        for game in play(&seen_miss(keys)) {
            for effects in [&game.watcher_saw, &game.shooter_saw] {
                assert_eq!(shown(effects), [Shown::Decal], "{}", game.case());
                assert_tracers_released(effects);
            }
        }
    }
}

#[test]
fn a_watcher_is_shown_what_the_server_decides_at_the_deadline() {
    for (setup, expected) in [(seen_hit(BOLT), Shown::Decal), (seen_miss(BOLT), Shown::Blood)] {
        for game in play_with(&setup, |game, _| fall_silent(game, 90)) {
            assert_eq!(shown(&game.watcher_saw), [expected], "{}", game.case());
            assert_tracers_released(&game.watcher_saw);
        }
    }
}

#[test]
fn a_watcher_sees_a_piercing_pellet_stop_at_its_second_victim() {
    let dan = |aside: f64| ball(DAN, [12.0, 0.0, aside]);
    for keys in GUNS {
        let setup = still_duel(&format!("{keys}\npierce = 1"), &[dan(0.58), bob(0.44)], &[dan(0.46), bob(0.46)]);
        for game in play(&Setup { level: wall_at(24.0), ..setup }) {
            assert_eq!(shown(&game.watcher_saw), [Shown::Blood; 2], "{}", game.case());
            assert!(game.watcher_drew_to < 20.5, "{}: {}", game.case(), game.watcher_drew_to);
        }
    }
}

#[test]
fn the_shooter_keeps_a_granted_hit_even_if_her_word_is_late() {
    for (keys, silence) in GUNS.into_iter().flat_map(|keys| [(keys, 0), (keys, 14)]).chain([(BOLT, 40)]) {
        for game in play_with(&seen_hit(keys), |game, _| fall_silent(game, silence)) {
            assert_eq!(shown(&game.shooter_saw), [Shown::Blood], "{}, {silence}", game.case());
            assert_eq!(count(&game.shooter_saw, is_confirm), usize::from(game.route == Route::Linked));
        }
    }
}

#[test]
fn the_shooter_gets_one_retraction_for_a_refused_claim() {
    for keys in GUNS {
        for game in play(&still_duel(keys, &[bob(0.9)], &[bob(0.46)])) {
            assert_eq!(shown(&game.shooter_saw), [Shown::Blood, Shown::Retraction], "{}", game.case());
            assert_eq!((count(&game.shooter_saw, is_confirm), shown(&game.watcher_saw)), (0, vec![]));
        }
    }
}

#[test]
fn holds_and_their_ends_may_come_in_any_order_and_any_number_of_times() {
    let dan = |aside: f64| ball(DAN, [10.0, 0.0, aside]);
    let mut random = fastrand::Rng::with_seed(1);
    for (drawn, expected) in [(0.46, Shown::Blood), (0.58, Shown::Decal)] {
        // It waits at `DAN`, whom it misses, and again at `BOB`.
        let setup = still_duel(BOLT, &[dan(0.46), bob(0.52)], &[dan(0.58), bob(drawn)]);
        let mut game = play_by(Route::Unlinked, &Setup { level: wall_at(24.0), ..setup }, |_, _| {});
        let (fired, endings) = (game.accepted()[0], game.unlinked().endings.clone());
        assert_eq!(endings.len(), 4);
        for _ in 0..40 {
            let mut messages = Vec::from_iter(endings.iter().map(Some).chain([None]).cycle().take(10));
            random.shuffle(&mut messages);
            let mut settings = PoolSettings::default();
            (settings.capacity, settings.max_pellets) = (8, 8);
            let mut pool = TracerPool::new(gun(BOLT), Environment::default(), settings).unwrap();
            let mut effects = Vec::new();
            for frame in 0..180 {
                // All have come before the pellet is at the wall. Some come again after it.
                let message = match frame {
                    5..15 => Some(messages[frame - 5]),
                    60..70 => Some(messages[frame - 60]),
                    _ => None,
                };
                match message {
                    Some(Some(ending)) => pool.end(ending),
                    Some(None) => pool.show(&fired).unwrap(),
                    None => {}
                }
                let time = frame as f64 * TICK;
                pool.trace(time, &mut game.setup.level).and_then(|()| pool.update(&Frame::new(time, &[]))).unwrap();
                effects.extend_from_slice(pool.effects());
            }
            assert_eq!(shown(&effects), [expected], "{messages:#?}");
            assert_tracers_released(&effects);
        }
    }
}
