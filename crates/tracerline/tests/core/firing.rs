//! Rate, spread, heat and launch speed.

use glam::DVec3;
use tracerline::*;

use crate::mock_level::{Blocks, Habit};
use crate::rig::*;

/// Where each pellet meets a wall 10 m east.
fn pattern(weapons: &Weapons, fire: &Fire) -> Vec<Strike> {
    strikes(&fly(weapons, fire, &mut Blocks::walls(Habit::BackFaces, &[(10.0, 11.0, "steel")]), 60.0, |_| vec![]))
}

#[test]
fn a_held_trigger_keeps_its_rate_at_any_frame_rate_and_each_shot_has_its_own_origin() {
    let weapons = gun("speed = 900\ndamage = 1\nrate = 1100");
    for frame_rate in [2, 7, 30, 60, 144, 1000] {
        let (mut shooter, mut shots) = (Shooter::new(ANN), Vec::new());
        for frame in 0..=10 * frame_rate {
            let time = f64::from(frame) / f64::from(frame_rate);
            let fire = Fire::new(GUN, time, [0.0, 0.0, 8.0 * time], EAST);
            shooter.trigger(&weapons, true, &fire, |shot| shots.push(shot)).unwrap();
        }
        assert_eq!(shots.len(), 184, "at {frame_rate} frames a second");
        for (shot, index) in shots.iter().zip(0..) {
            let due = f64::from(index) * 60.0 / 1100.0;
            assert_near(shot.time(), due, 0.00025);
            assert_near(shot.origin()[2], 8.0 * due, 0.005);
        }
    }
}

#[test]
fn an_honest_trigger_is_never_refused_at_any_ping() {
    for (rate, delay) in [(70, 0), (1100, 3), (7001, 9), (333, 20)] {
        let mut rig = Rig::new(&format!("speed = 900\ndamage = 1\nrate = {rate}"));
        rig.delay = delay;
        let mut fired = 0;
        for tick in 0..360 {
            let aim = rig.aim();
            fired += rig.player(ANN).client.trigger(tick < 300, &aim).unwrap().len();
            rig.run(1);
        }
        assert_eq!((rig.accepted().len(), fired), (fired, 1 + rate * 299 / 3600), "{rate} a minute");
    }
}

#[test]
fn the_flash_and_the_tracer_come_in_the_frame_of_the_pull_and_an_early_pull_fires_nothing() {
    let mut rig = Rig::new(RIFLE);
    let (aim, view_time, poses) = (rig.aim(), rig.view_time(), rig.poses.clone());
    let ann = &mut rig.player(ANN).client;
    assert_eq!([(); 2].map(|()| ann.fire(&aim).unwrap().is_some()), [true, false]);
    ann.update(&Frame::new(view_time, &poses)).unwrap();
    assert!(matches!(ann.effects(), [Effect::Muzzle { .. }, Effect::Activate { .. }]) && ann.tracers()[0].own);
    assert_near(ann.ready_at(GUN), view_time + 0.1, 1e-9);
}

#[test]
fn pellets_are_uniform_over_the_solid_angle() {
    let weapons = gun("speed = 400\ndamage = 1\npellets = 1024\nspread = 60");
    let found = pattern(&weapons, &Fire::new(GUN, 0.0, [0.0; 3], EAST));
    let mut bins = [0; 8];
    for strike in &found {
        let direction = DVec3::from(strike.at).normalize();
        assert!(direction.x >= 0.5 - 1e-9);
        bins[4 * usize::from(direction.x < 0.75)
            + 2 * usize::from(direction.y < 0.0)
            + usize::from(direction.z < 0.0)] += 1;
    }
    assert!(found.len() == 1024 && bins.iter().all(|count| (96..160).contains(count)), "{bins:?}");
}

#[test]
fn heat_widens_a_burst_after_a_true_first_shot_and_then_cools() {
    let weapons = gun("speed = 900\ndamage = 1\nheat = { per_shot = 0.5, max = 1.2, cooling = 2, delay = 0.2 }");
    let mut shooter = Shooter::new(ANN);
    let spreads = [0.0, 0.1, 0.2, 0.3, 0.9, 3.0]
        .map(|time| shooter.fire(&weapons, &Fire::new(GUN, time, [0.0; 3], EAST)).unwrap().unwrap().spread());
    assert_eq!(spreads, [None, Some(0.5), Some(1.0), Some(1.2), Some(0.4), None]);
}

#[test]
fn charge_and_the_shooters_velocity_set_the_launch_and_other_weapons_pay_no_bytes_for_them() {
    let (bow, rifle) = (gun("speed = 80\nmin_speed = 20\ndamage = 1\ninherit_velocity = 0.5"), gun(RIFLE));
    let still = Fire::new(GUN, 0.0, [0.0; 3], EAST);
    let mut running = still;
    running.velocity = [10.0, 0.0, 4.0];
    assert_eq!(shot(&rifle, ANN, &running), shot(&rifle, ANN, &still));

    running.speed = Some(35.0);
    let strike = pattern(&bow, &running)[0];
    assert_near(strike.time, 10.0 / 40.0, 1e-9);
    assert_near(strike.at[2], 0.5, 1e-9);
    running.speed = Some(19.0);
    assert!(matches!(Shooter::new(ANN).fire(&bow, &running), Err(Error::OutOfRange { what: "the shot's speed", .. })));
}

#[test]
fn a_pattern_is_the_same_for_every_shot_whichever_axis_is_up_and_spread_is_added_to_it() {
    let offset = 10.0 * 5_f64.to_radians().tan();
    let keys = "speed = 'instant'\ndamage = 1\npattern = [[0, 0], [5, 0], [0, -5]]";
    // Gravity, and the pellets' places.
    let worlds = [
        ([0.0, -9.81, 0.0], [[10.0, 0.0, 0.0], [10.0, 0.0, offset], [10.0, -offset, 0.0]]),
        ([0.0; 3], [[10.0, 0.0, 0.0], [10.0, 0.0, offset], [10.0, -offset, 0.0]]),
        ([0.0, 0.0, -9.81], [[10.0, 0.0, 0.0], [10.0, -offset, 0.0], [10.0, 0.0, -offset]]),
    ];
    let places = |keys: &str, gravity| {
        let (weapons, mut settings) = (gun(keys), ResolverSettings::default());
        settings.environment.gravity = gravity;
        let mut resolver = Resolver::new(weapons.clone(), settings).unwrap();
        resolver.record(1.0, &[]).unwrap();
        resolver.fire(&shot(&weapons, ANN, &Fire::new(GUN, 0.0, [0.0; 3], EAST)), &Terms::default()).unwrap();
        resolver.step(&mut Blocks::walls(Habit::BackFaces, &[(10.0, 11.0, "steel")]));
        let mut found = strikes(resolver.events());
        found.sort_by_key(|strike| strike.source.pellet);
        [0, 1, 2].map(|pellet| found[pellet].at)
    };
    for (gravity, expected) in worlds {
        for (spread, errors) in [(0.0, 0.0..0.001), (0.5, 0.001..0.09)] {
            let found = places(&format!("{keys}\nspread = {spread}"), gravity);
            assert!((0..3).all(|pellet| errors.contains(&distance(found[pellet], expected[pellet]))), "{found:?}");
        }
    }
    // Fired straight down, it keeps its shape.
    let [centre, right, below] = places(keys, [9.81, 0.0, 0.0]);
    assert_near(distance(centre, right), offset, 0.001);
    assert_near(distance(right, below), offset * 2_f64.sqrt(), 0.001);
}
