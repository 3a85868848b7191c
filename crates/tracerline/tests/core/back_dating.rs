//! A shot whose time is clamped must be one that an honest player could have fired at the clamped time.

use tracerline::*;

use crate::game::*;
use crate::mock_level::{Blocks, Habit};
use crate::rig::*;

const RUN: f64 = 8.0;
const ROCKET: &str = "speed = 30\ndamage = 0\nrate = 60\nsplash = { radius = 4, damage = 100 }";

/// `ANN` stands at the origin until a time, and then runs south.
fn running_from(start: f64) -> Scene {
    Scene::moving(move |time| vec![ball(ANN, [0.0, 0.0, RUN * (time - start).max(0.0)]), ball(BOB, [20.0, 0.0, 0.0])])
}

/// A cheat back-dates one shot, or its whole view.
fn cheats(setup: &Setup, age: f64) -> impl Iterator<Item = Game> {
    let views = [setup.clone(), Setup { view_lag: age - SHOT_LAG + setup.view_lag, ..setup.clone() }];
    views.into_iter().flat_map(|setup| ROUTES.map(|route| setup.start(route)))
}

#[test]
fn a_peek_cannot_be_fired_from_once_its_shooter_is_behind_the_wall() {
    for age in [0.6, 1.0, 1.9] {
        let time = SHOT_LAG - age;
        let mut setup = Setup { record: running_from(time), ..Setup::new(gun("speed = 'instant'\ndamage = 90")) };
        setup.level.blocks.push((Bounds { min: [1.0, -9.0, 0.5], max: [2.0, 9.0, 40.0] }, Material::DEFAULT));
        for mut game in cheats(&setup, age) {
            game.netcode.limit_rewind(0.1);
            game.fire(|fire| fire.time = time);
            game.run(30);
            assert_eq!((game.hits().len(), game.refusals()), (0, vec![Reason::Origin]), "{age} s old");
        }
    }
}

#[test]
fn an_honest_runner_whose_shots_are_all_clamped_loses_none() {
    for (route, limit) in ROUTES.into_iter().flat_map(|route| [(route, 0.0), (route, 0.1)]) {
        let mut game = Setup { record: running_from(-1.0), ..Setup::new(gun(RIFLE)) }.start(route);
        game.netcode.limit_rewind(limit);
        game.jitter = 2;
        let mut fired = 0;
        for _ in 0..180 {
            let mut fire = game.aim();
            // Her own body is predicted up to the time at which her packet will arrive.
            fire.origin[2] = RUN * (game.now + 0.05 + 1.0);
            fired += game.netcode.hold_trigger(&fire).len();
            game.run(1);
        }
        game.run(30);
        assert_eq!((game.accepted().len(), game.refusals()), (fired, vec![]), "{route:?}, {limit} s");
    }
}

#[test]
fn back_dated_shots_keep_the_rate_and_the_heat_of_their_clamped_times() {
    let weapons = gun("speed = 900\ndamage = 25\nheat = { per_shot = 1, max = 9, cooling = 4 }");
    for mut game in cheats(&Setup::new(weapons.clone()), 1.9) {
        game.netcode.limit_rewind(0.1);
        // So far apart, the barrel would have cooled between them.
        for index in 0..6 {
            game.fire(|fire| fire.time = SHOT_LAG - 1.9 + 0.3 * f64::from(index));
        }
        game.run(30);
        assert!((1..=3).contains(&game.accepted().len()), "{:?}", game.refusals());
        let mut honest = Shooter::new(ANN);
        for flown in game.accepted() {
            assert!(flown.time() >= honest.ready_at(GUN) - 0.001, "two shots within an interval");
            let mut fire = Fire::new(GUN, flown.time(), [0.0; 3], EAST);
            fire.ignore_rate = true;
            let spread = honest.fire(&weapons, &fire).unwrap().unwrap().spread();
            assert_near(flown.spread().unwrap_or(0.0), spread.unwrap_or(0.0), 0.002);
        }
    }
}

#[test]
fn no_mix_of_old_and_new_times_beats_the_rate() {
    for (route, seed) in ROUTES.into_iter().flat_map(|route| (0..10).map(move |seed| (route, seed))) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut game = Setup::new(gun(RIFLE)).start(route);
        game.netcode.limit_rewind([0.1, 0.5][seed as usize % 2]);
        // She saves her shots up, and sends those that are due in bursts.
        let mut time = -1.5;
        for _ in 0..12 {
            while time < game.now {
                game.fire(|fire| (fire.time, fire.ignore_rate) = (time, true));
                time += 0.1;
            }
            game.run(random.u32(1..100));
        }
        let times = Vec::from_iter(game.accepted().iter().map(Shot::time));
        assert!(times.len() > 12);
        for (index, start) in times.iter().enumerate() {
            // A late shot may crowd the next by one interval, and never by more.
            let is_paced = |(later, time): (usize, &f64)| time - start >= 0.1 * (later as f64 - 1.0) - 0.002;
            assert!(times[index..].iter().enumerate().all(is_paced), "{route:?}, seed {seed}: {times:?}");
        }
    }
}

#[test]
fn a_rocket_at_a_wall_hurts_its_shooter_whatever_time_it_is_given() {
    let own_damage =
        |game: &Game| game.hits().iter().filter(|hit| hit.target == ANN).map(|hit| hit.damage).sum::<f64>();
    let level = Blocks::walls(Habit::FrontFaces, &[(1.38, 2.0, "steel")]);
    // She stays until her rocket has burst.
    let setup = Setup { record: running_from(SHOT_LAG + 0.05), level, ..Setup::new(gun(ROCKET)) };
    for age in [SHOT_LAG, 0.6, 1.9] {
        for mut game in cheats(&setup, age) {
            game.netcode.limit_rewind(0.1);
            game.fire(|fire| fire.time = SHOT_LAG - age);
            game.run(150);
            assert_near(own_damage(&game), 78.0, 0.5);
        }
    }
    // Nor can she leave first, and fire from where she was.
    for mut game in cheats(&Setup { record: running_from(SHOT_LAG - 1.9), ..setup }, 1.9) {
        game.netcode.limit_rewind(0.1);
        game.fire(|fire| fire.time = SHOT_LAG - 1.9);
        game.run(150);
        assert_eq!((game.events.len(), game.refusals()), (0, vec![Reason::Origin]));
    }
}
