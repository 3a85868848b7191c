//! A change of the level reaches every flight that crosses it, and no other.

use tracerline::*;

use super::stage::*;
use crate::mock_level::{Blocks, HABITS};
use crate::rig::*;

const GUNS: [&str; 5] = [
    "speed = 900\ndamage = 25",
    "speed = 70\ndamage = 25\nrange = 24",
    "speed = 300\ndamage = 25\npenetration = 0.3\npierce = 1\ndrag = { model = \"G1\", bc = 0.1 }",
    "speed = 40\ndamage = 25\nradius = 0.3\nsplash = { radius = 2, damage = 50 }",
    "speed = 25\ndamage = 25\nlifetime = 1.5\ngravity_scale = 1\nricochet = { angle = 90, count = 9, restitution = 0.3 }",
];

/// Every event and ending of a second of fire at runners just before a wall, with the changes in each tick.
fn volley(seed: u64, changes: impl Fn(u32) -> Option<Bounds>) -> (Vec<Event>, Vec<Ending>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let weapons = gun(&format!("{}{MATERIALS}", GUNS[seed as usize % GUNS.len()]));
    let floor = ([-20.0, -3.0, -20.0], [40.0, -2.0, 20.0], "steel");
    let back = 12.0 + 14.0 * random.f64();
    let blocks = [floor, wall(back, back + 1.0, "steel"), ([8.0, -2.0, 0.0], [9.0, 1.0, 9.0], "hedge")];
    let mut level = level(HABITS[random.usize(..HABITS.len())], &blocks);
    let mut resolver = Resolver::new(weapons.clone(), ResolverSettings::default()).unwrap();
    let (mut events, mut endings) = (Vec::new(), Vec::new());
    for tick in 0..160 {
        let time = f64::from(tick) / 60.0;
        let runner = |id: u32| ball(ActorId(id), [back - 0.6, -1.0, 1.5 * f64::from(id) - 5.0 + time.sin()]);
        resolver.record(time, &Vec::from_iter((1..6).map(runner))).unwrap();
        if tick < 60 {
            let direction = [back, 3.0 * random.f64() - 2.0, 8.0 * random.f64() - 4.0];
            let fire = Fire::new(GUN, time - 0.02 * random.f64(), [0.0; 3], direction);
            resolver.fire(&shot(&weapons, ActorId(100 + tick), &fire), &Terms::default()).unwrap();
        }
        resolver.step(&mut level);
        events.extend_from_slice(resolver.events());
        endings.extend_from_slice(resolver.endings());
        changes(tick).into_iter().for_each(|bounds| resolver.level_changed(bounds).unwrap());
    }
    (events, endings)
}

#[test]
fn a_change_that_no_flight_crosses_changes_nothing() {
    let mut compared = 0;
    for seed in 0..30 {
        // Under the floor, or behind the wall.
        let elsewhere = |tick: u32| {
            let mut random = fastrand::Rng::with_seed(seed << 16 | u64::from(tick));
            let (near, z) = (20.0 * random.f64(), 10.0 * random.f64() - 5.0);
            let min = if random.bool() { [near, -5.0, z] } else { [28.0 + near, -1.0, z] };
            // Few enough that the resolver keeps their boxes apart.
            (random.u8(..3) == 0).then_some(Bounds { min, max: min.map(|side| side + 1.0) })
        };
        let unchanged = volley(seed, |_| None);
        assert!(volley(seed, elsewhere) == unchanged, "seed {seed}");
        compared += hits(&unchanged.0).len();
    }
    assert!(compared > 300, "{compared} hits");
}

/// Where 300 slow pellets strike, on the server and on a screen, when 100 crates appear ahead of them in a tick.
fn strikes_on_crates(keys: &str, appear: u32) -> [Vec<(ShotId, u16, [f64; 3])>; 2] {
    let (weapons, mut random) =
        (gun(&format!("speed = 30\ndamage = 1\nlifetime = 2\n{keys}")), fastrand::Rng::with_seed(1));
    let mut resolver = Resolver::new(weapons.clone(), ResolverSettings::default()).unwrap();
    let mut pool = TracerPool::new(weapons.clone(), Environment::default(), PoolSettings::default()).unwrap();
    resolver.record(0.0, &[]).unwrap();
    for id in 0..300 {
        let origin = [0.0, 10.0 * random.f64(), 30.0 * random.f64()];
        let fired = shot(&weapons, ActorId(id), &Fire::new(GUN, 0.0, origin, [1.0, 0.1, 0.4 * random.f64() - 0.2]));
        resolver.fire(&fired, &Terms::default()).and_then(|()| pool.show(&fired)).unwrap();
    }
    let (mut level, mut found) = (Blocks::default(), [Vec::new(), Vec::new()]);
    for tick in 1..130 {
        let now = f64::from(tick) / 60.0;
        for _ in 0..if tick == appear { 100 } else { 0 } {
            let min = [16.0 + 12.0 * random.f64(), 10.0 * random.f64(), 30.0 * random.f64()];
            let bounds = Bounds { min, max: min.map(|side| side + 1.0) };
            level.blocks.push((bounds, Material::DEFAULT));
            resolver.level_changed(bounds).and_then(|()| pool.level_changed(bounds)).unwrap();
        }
        resolver.record(now, &[]).unwrap();
        resolver.step(&mut level);
        pool.trace(now, &mut level).and_then(|()| pool.update(&Frame::new(now, &[]))).unwrap();
        found[0].extend(
            strikes(resolver.events()).iter().map(|strike| (strike.source.shot, strike.source.pellet, strike.at)),
        );
        for effect in pool.effects() {
            if let Effect::Impact(impact) = effect {
                found[1].push((impact.source.shot, impact.source.pellet, impact.at));
            }
        }
    }
    found
}

#[test]
fn crates_that_appear_ahead_of_a_crowd_are_struck_as_if_they_had_always_been_there() {
    let drag = "gravity_scale = 0.3\npellets = 2\nspread = 2\ndrag = { model = 'linear', per_second = 0.2 }";
    for keys in ["", "gravity_scale = 0.5", drag, "gravity_scale = 0.3\npenetration = 1"] {
        for (always, later) in strikes_on_crates(keys, 1).iter().zip(strikes_on_crates(keys, 30)) {
            let is_found = |&&(shot, pellet, at): &&(ShotId, u16, [f64; 3])| {
                later.iter().any(|other| (other.0, other.1) == (shot, pellet) && distance(other.2, at) < 0.05)
            };
            // The chords are cut anew, so a pellet that grazes an edge by under 1 cm may go either way.
            let lost = always.len() - always.iter().filter(is_found).count();
            assert!(always.len() > 40 && lost <= 2, "{lost} of {} are lost with {keys}", always.len());
        }
    }
}
