//! What a held trigger makes up for and what it does not: switches, taps, hitches and wrong times.

use tracerline::*;

use crate::game::{ROUTES, Setup};
use crate::rig::*;

const SECOND: WeaponId = WeaponId(1);

fn two_rifles() -> Weapons {
    gun(&format!("{RIFLE}\n[weapon.second]\n{RIFLE}"))
}

/// The times of the shots that one call gives.
pub fn pull(shooter: &mut Shooter, weapons: &Weapons, weapon: WeaponId, down: bool, time: f64) -> Vec<f64> {
    let (aim, mut times) = (Fire::new(weapon, time, [0.0; 3], EAST), Vec::new());
    shooter.trigger(weapons, down, &aim, |shot| times.push(shot.time())).unwrap();
    times
}

/// `ANN`'s shots and warnings in 130 frames, if she calls with the trigger down in some and not at all in the rest.
fn calling_in(calls: impl Fn(u32) -> bool) -> (usize, Vec<WarningKind>) {
    let (mut rig, mut fired) = (Rig::new(RIFLE), 0);
    for frame in 0..130 {
        let aim = rig.aim();
        if calls(frame) {
            fired += rig.player(ANN).client.trigger(true, &aim).unwrap().len();
        }
        rig.run(1);
    }
    (fired, rig.player(ANN).client.warnings().map(|warning| warning.kind()).collect())
}

#[test]
fn a_weapon_that_was_switched_from_owes_no_shots_when_it_comes_back() {
    let weapons = two_rifles();
    for (frame_rate, second_is_down) in [(5, true), (60, true), (60, false), (1000, true)] {
        let mut shooter = Shooter::new(ANN);
        // Every other 0.4 s.
        for frame in 0..4 * frame_rate {
            let (time, turn) = (f64::from(frame) / f64::from(frame_rate), frame * 5 / (2 * frame_rate));
            let (weapon, down) = if turn % 2 == 0 { (GUN, true) } else { (SECOND, second_is_down) };
            let times = pull(&mut shooter, &weapons, weapon, down, time);
            assert!(times.iter().all(|&shot| shot > 0.4 * f64::from(turn) - 0.001), "{times:?} at {time}");
        }
        assert!(shooter.next_shot().number >= 15);
    }
}

#[test]
fn two_triggers_that_are_held_together_both_keep_their_rates() {
    let weapons = two_rifles();
    // The second is called at the same time, a little later, and in every third frame.
    for (offset, every) in [(0.0, 1), (0.001, 1), (0.0, 3)] {
        let (mut shooter, mut fired) = (Shooter::new(ANN), [0, 0]);
        for frame in 0..=231 {
            let time = f64::from(frame) / 23.0;
            fired[0] += pull(&mut shooter, &weapons, GUN, true, time).len();
            if frame % every == 0 {
                fired[1] += pull(&mut shooter, &weapons, SECOND, true, time + offset).len();
            }
        }
        // Its first gap looks like a switch, which costs 0.03 s.
        assert_eq!(fired, [101, 101], "{offset} s later, in one frame of {every}");
    }
}

#[test]
fn five_taps_are_five_shots_though_the_trigger_is_called_only_while_it_is_down() {
    for frames_down in [2, 5] {
        assert_eq!(calling_in(|frame| frame % 27 < frames_down), (5, vec![]));
    }
}

#[test]
fn taps_of_one_frame_cannot_be_told_from_a_slow_caller_and_are_warned_of() {
    assert_eq!(calling_in(|frame| frame % 27 == 0), (19, vec![WarningKind::TriggerGap]));
}

#[test]
fn a_game_that_calls_less_often_than_it_draws_keeps_its_rate() {
    for every in [1, 2, 3, 6] {
        assert_eq!(calling_in(|frame| frame % every == 0), (22, vec![]), "one frame in {every}");
    }
    assert_eq!(calling_in(|frame| [0, 2, 5].contains(&(frame % 7))), (22, vec![]));
    assert_eq!(calling_in(|frame| frame % 18 == 0).0, 22);
}

#[test]
fn a_hitch_is_made_up_for() {
    let mut rig = Rig::new(RIFLE);
    let mut fired = Vec::new();
    for pace in [1.0 / 60.0, 1.0 / 60.0, 0.4, 1.0 / 60.0] {
        let aim = rig.aim();
        fired.push(rig.player(ANN).client.trigger(true, &aim).unwrap().len());
        rig.pace = pace;
        rig.run(1);
    }
    assert_eq!((fired, rig.player(ANN).client.warnings().count()), (vec![1, 0, 0, 4], 0));
}

#[test]
fn a_shot_an_hour_ahead_costs_only_itself() {
    let weapons = gun("speed = 900\ndamage = 25\nheat = { per_shot = 0.01, max = 1, cooling = 1 }");
    for (route, strays) in ROUTES.into_iter().flat_map(|route| [(route, 60..61), (route, 0..1), (route, 60..80)]) {
        let mut game = Setup::new(weapons.clone()).start(route);
        let (mut honest, mut wrong) = (Vec::new(), 0);
        for frame in 0..180 {
            let mut aim = game.aim();
            if strays.contains(&frame) {
                aim.time += 3600.0;
                wrong += game.netcode.hold_trigger(&aim).len();
            } else {
                honest.extend(game.netcode.hold_trigger(&aim));
            }
            game.run(1);
        }
        game.run(30);
        let future = game.refusals().iter().filter(|&&reason| reason == Reason::Future).count();
        assert!(future == wrong && (30..=31).contains(&(honest.len() + wrong)), "{route:?}, {strays:?}");
        // After several, she cannot know just how long the server makes her wait.
        assert!(honest.len() - game.accepted().len() <= usize::from(wrong > 1), "{route:?}: {:?}", game.refusals());
        assert_eq!(honest.last().unwrap().spread(), None, "the barrel cools");
    }
}

#[test]
fn a_client_is_ready_again_after_a_shot_an_hour_ahead_but_waits_after_a_short_jump_back() {
    let mut rig = Rig::new(RIFLE);
    rig.fire(|fire| fire.time += 3600.0);
    rig.run(30);
    let (aim, now) = (rig.aim(), rig.view_time());
    assert!(rig.player(ANN).client.ready_at(GUN) <= now);
    rig.fire(|_| {});
    let ann = &mut rig.player(ANN).client;
    ann.jump_to(now - 1.0).unwrap();
    assert_near(ann.ready_at(GUN), now + 0.1, 1e-9);
    assert_eq!(ann.fire(&Fire::new(GUN, now - 1.0, aim.origin, EAST)), Ok(None));
    rig.run(30);
    assert_eq!((rig.refusals(), rig.accepted().len()), (vec![Reason::Future], 1));
}
