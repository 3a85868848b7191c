//! A change of the level that no flight crosses changes no event.

use tracerline::*;

use super::stage::*;
use crate::mock_level::HABITS;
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
