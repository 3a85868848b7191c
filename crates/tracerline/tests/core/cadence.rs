//! Bursts and rate groups, on the shooter and in the server's checks.

use tracerline::*;

use crate::game::{Game, ROUTES, Route, SHOT_LAG, Setup, TICK, Uplink};
use crate::rig::*;
use crate::trigger::pull;

const WEAPONS: &str = "
weapon.a_burst = { speed = 900, damage = 1, burst = { count = 3, pause = 0.5 }, rate_group = 'hands' }
weapon.b_slow = { speed = 900, damage = 1, rate = 60, rate_group = 'hands' }
weapon.c_burst = { speed = 900, damage = 2, burst = { count = 3, pause = 0.5 }, rate_group = 'hands' }
weapon.d_apart = { speed = 900, damage = 1, rate = 400, burst = { count = 5, pause = 0.2 } }";
const BURST: WeaponId = WeaponId(0);
const SLOW: WeaponId = WeaponId(1);
const OTHER_BURST: WeaponId = WeaponId(2);
const APART: WeaponId = WeaponId(3);
const ALL: [WeaponId; 4] = [BURST, SLOW, OTHER_BURST, APART];

fn weapons() -> Weapons {
    Weapons::from_toml(WEAPONS).unwrap()
}

fn game(route: Route) -> Game {
    let mut game = Setup::new(weapons()).start(route);
    game.netcode.give(&ALL);
    game
}

/// The times of the shots in 2 s, in milliseconds, if `input` gives the weapon and the trigger for each time.
fn times(frame_rate: u32, input: impl Fn(f64) -> (WeaponId, bool)) -> Vec<u32> {
    let (weapons, mut shooter) = (weapons(), Shooter::new(ANN));
    let frames = (0..=2 * frame_rate).map(|frame| f64::from(frame) / f64::from(frame_rate));
    let shots = frames.flat_map(|time| pull(&mut shooter, &weapons, input(time).0, input(time).1, time));
    shots.map(|time| (1000.0 * time).round() as u32).collect()
}

/// Whether an honest shooter could have fired these, if each may be `early` by so many seconds.
fn is_honest(shots: &[Shot], early: f64) -> bool {
    let (weapons, mut shooter) = (weapons(), Shooter::new(ANN));
    let mut previous = f64::NEG_INFINITY;
    shots.iter().all(|shot| {
        let ready_at = shooter.ready_at(shot.weapon());
        // Rounding may take a little from the pause after a burst that was cut short.
        let rested = if shot.time() - previous > 0.499 { previous + 0.5 } else { f64::NEG_INFINITY };
        previous = shot.time().max(ready_at).max(rested);
        shooter.fire(&weapons, &Fire::new(shot.weapon(), previous, [0.0; 3], EAST)).unwrap().unwrap();
        shot.time() >= ready_at - early
    })
}

#[test]
fn a_held_trigger_fires_bursts_and_a_tap_fires_one_at_any_frame_rate() {
    for frame_rate in [2, 7, 20, 144] {
        assert_eq!(times(frame_rate, |_| (BURST, true)), [0, 100, 200, 700, 800, 900, 1400, 1500, 1600]);
        assert_eq!(times(frame_rate, |time| (BURST, time == 0.0 || time == 1.0)), [0, 100, 200, 1000, 1100, 1200]);
    }
}

#[test]
fn a_single_pull_on_a_client_is_finished_by_its_trigger() {
    let mut rig = Rig::with(weapons(), ServerSettings::default());
    rig.fire(|_| {});
    for _ in 0..60 {
        rig.run(1);
        let aim = rig.aim();
        rig.player(ANN).client.trigger(false, &aim).unwrap();
    }
    assert_eq!((hits(&rig.events).len(), rig.refusals()), (3, vec![]));
}

#[test]
fn a_burst_that_is_cut_short_starts_afresh_only_after_its_pause() {
    let (weapons, mut shooter) = (weapons(), Shooter::new(ANN));
    let fires = |time| shooter.fire(&weapons, &Fire::new(BURST, time, [0.0; 3], EAST)).unwrap().is_some();
    let pulls = [0.0, 0.1, 0.55, 0.65, 1.05, 1.15, 1.65, 1.75, 1.85, 1.95];
    assert_eq!(pulls.map(fires), [true, true, true, false, true, true, true, true, true, false]);
}

#[test]
fn a_group_waits_for_the_weapon_that_fired_and_switching_skips_no_pause() {
    assert_eq!(
        times(60, |time| (if time < 0.1 { SLOW } else { BURST }, true)),
        [0, 1000, 1100, 1200, 1700, 1800, 1900]
    );
    assert_eq!(times(60, |time| (if time < 0.15 { BURST } else { SLOW }, true)), [0, 100, 200, 1200]);
    assert_eq!(times(60, |time| (if time < 0.15 { BURST } else { OTHER_BURST }, true))[..4], [0, 100, 200, 700]);
    assert_eq!(times(60, |time| (if time < 0.1 { SLOW } else { APART }, true))[..2], [0, 100]);
}

#[test]
fn a_cooldown_survives_an_upgrade() {
    let mut rig = Rig::new("speed = 900\ndamage = 25\nrate = 30\nrate_group = 'gun'");
    let first = rig.fire(|_| {});
    rig.run(20);
    let mut upgrade = rig.server.weapons().get(GUN).unwrap().clone();
    upgrade.damage = 50.0;
    let id = rig.server.add_weapon(upgrade.clone()).unwrap();
    rig.players.iter_mut().for_each(|player| _ = player.client.add_weapon(upgrade.clone()).unwrap());
    rig.server.give(ANN, &[id]).unwrap();
    rig.run(20);
    assert_near(rig.player(ANN).client.ready_at(id), first.time() + 2.0, 0.001);
    let mut aim = rig.aim();
    aim.weapon = id;
    assert_eq!(rig.player(ANN).client.fire(&aim), Ok(None));
    rig.fire(|fire| (fire.weapon, fire.ignore_rate) = (id, true));
    rig.run(125);
    rig.fire(|fire| fire.weapon = id);
    rig.run(20);
    let damage = Vec::from_iter(hits(&rig.events).iter().map(|hit| hit.damage));
    assert_eq!((damage, rig.refusals()), (vec![25.0, 50.0], vec![Reason::Rate]));
}

#[test]
fn an_honest_player_is_never_refused_under_jitter_and_loss() {
    for (route, seed) in ROUTES.into_iter().flat_map(|route| (0..8).map(move |seed| (route, seed))) {
        let (mut game, mut random) = (game(route), fastrand::Rng::with_seed(seed));
        game.jitter = 3;
        // With the lower limit every shot is late.
        game.netcode.limit_rewind([0.5, 0.1][seed as usize % 2]);
        let mut fired = 0;
        for _ in 0..50 {
            let (weapon, is_held) = (ALL[random.usize(..4)], random.u8(..4) > 0);
            // A shorter gap between her calls would be a hitch, to be made up for.
            for _ in 0..random.u32(if is_held { 1..40 } else { 32..50 }) {
                let mut aim = game.aim();
                aim.weapon = weapon;
                fired += if is_held { game.netcode.hold_trigger(&aim).len() } else { 0 };
                game.uplink = if random.u8(..10) == 0 { Uplink::Losing } else { Uplink::Open };
                game.run(1);
            }
        }
        game.uplink = Uplink::Open;
        game.run(30);
        assert!(fired > 25);
        assert_eq!((game.accepted().len(), game.refusals()), (fired, vec![]), "{route:?}, seed {seed}");
    }
}

#[test]
fn an_outage_costs_no_shot_that_came_on_time() {
    for (route, ticks) in ROUTES.into_iter().flat_map(|route| (20..90).step_by(7).map(move |ticks| (route, ticks))) {
        let mut game = game(route);
        for tick in 0..240 {
            game.uplink = if (30..30 + ticks).contains(&tick) { Uplink::Losing } else { Uplink::Open };
            let aim = game.aim();
            game.netcode.hold_trigger(&aim);
            game.run(1);
        }
        let mut refused = game.verdicts.iter().filter(|verdict| verdict.refusal.is_some());
        assert!(game.accepted().len() >= 10);
        assert!(refused.all(|verdict| verdict.at - verdict.shot.time() > SHOT_LAG + 0.1), "{route:?}, {ticks} ticks");
    }
}

#[test]
fn a_cheat_gets_no_shot_that_an_honest_player_could_not_fire() {
    for (route, seed) in ROUTES.into_iter().flat_map(|route| (0..12).map(move |seed| (route, seed))) {
        let (mut game, mut random) = (game(route), fastrand::Rng::with_seed(seed));
        for _ in 0..60 {
            let weapon = [BURST, BURST, OTHER_BURST, OTHER_BURST, SLOW][random.usize(..5)];
            game.fire(|fire| (fire.weapon, fire.ignore_rate) = (weapon, true));
            game.run([1, 6, 6, 6, 12, 29, 30, 60][random.usize(..8)]);
        }
        game.run(30);
        assert!(!game.accepted().is_empty() && !game.refusals().is_empty());
        assert!(is_honest(&game.accepted(), 0.001), "{route:?}, seed {seed}");
    }
}

#[test]
fn back_dated_shots_that_each_start_a_burst_are_flown_a_pause_apart() {
    for route in ROUTES {
        let mut game = Setup { view_lag: 1.8, ..Setup::new(weapons()) }.start(route);
        game.netcode.limit_rewind(0.1);
        let start = game.aim().time;
        // By their own times they are 0.5 s apart, but she sends them at the full rate.
        for index in 0..4 {
            game.fire(|fire| fire.time = start + 0.5 * f64::from(index));
            game.run((0.1 / TICK).round() as u32);
        }
        game.run(30);
        let flown = game.accepted();
        assert!(!flown.is_empty() && flown.windows(2).all(|pair| pair[1].time() - pair[0].time() > 0.499), "{route:?}");
    }
}

#[test]
fn a_held_trigger_falls_into_step_again_after_shots_out_of_turn() {
    for (route, frame) in ROUTES.into_iter().flat_map(|route| [3, 9, 20].map(|frame| (route, frame))) {
        let mut game = game(route);
        for index in 0..600 {
            let aim = game.aim();
            game.netcode.hold_trigger(&aim);
            if index == frame {
                (0..2).for_each(|_| _ = game.fire(|fire| fire.ignore_rate = true));
            }
            game.run(1);
        }
        let last_refusal = game.verdicts.iter().rfind(|verdict| verdict.refusal.is_some()).unwrap();
        assert!(last_refusal.at < 5.0, "{route:?}, frame {frame}: {last_refusal:?}");
    }
}

#[test]
fn a_pause_under_the_interval_is_refused() {
    let error = Weapons::from_toml("weapon.gun = { speed = 9, damage = 1, burst = { count = 3, pause = 0.05 } }");
    let message = error.unwrap_err().to_string();
    assert!(message.contains("pause") && message.contains("0.1"), "{message}");
}
