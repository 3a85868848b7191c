//! A pool's simple pellets show just what its complex ones do.

use fastrand::Rng;
use tracerline::*;

use crate::mock_level::{Blocks, Habit};
use crate::rig::*;

const WEAPONS: [&str; 5] = [
    "speed = 'instant'",
    "speed = 900\nrange = 25",
    "speed = 40\ngravity_scale = 1\nlifetime = 1\nlead = 0.5",
    "speed = 60\npellets = 5\nspread = 4\npierce = 1",
    "speed = 30\ngravity_scale = 0.3\nsplash = { radius = 2, damage = 5 }",
];

/// Each frame's tracers and effects, from late, repeated and unordered news.
fn watch(keys: &str, seed: u64) -> Vec<(Vec<Tracer>, Vec<Effect>)> {
    let (weapons, mut random) = (gun(&format!("damage = 1\n{keys}")), Rng::with_seed(seed));
    let mut level = Blocks::walls(Habit::FrontFaces, &[(18.0, 19.0, "steel"), (30.0, 31.0, "steel")]);
    let mut resolver = Resolver::new(weapons.clone(), ResolverSettings::default()).unwrap();
    let mut settings = PoolSettings::default();
    settings.capacity = 4 << random.u32(..4);
    let mut pool = TracerPool::new(weapons.clone(), Environment::default(), settings).unwrap();
    let poses = [Target::new(BOB, [10.0, 0.0, 0.0], &BALL), Target::new(CAT, [14.0, 0.0, 0.5], &BALL)];
    let (mut shooter, mut shots, mut endings, mut frames) = (Shooter::new(ANN), Vec::new(), Vec::new(), Vec::new());
    for tick in 0..200 {
        let now = f64::from(tick) / 60.0;
        resolver.record(now, &poses).unwrap();
        let direction = [1.0, 0.2 * random.f64() - 0.05, 0.2 * random.f64() - 0.1];
        if let Some(shot) = shooter.fire(&weapons, &Fire::new(GUN, now, [0.0; 3], direction)).unwrap() {
            resolver.fire(&shot, &Terms::default()).unwrap();
            shots.extend([0; 2].map(|_| (tick + random.u32(..30), shot)));
        }
        if tick == 100 {
            let (gone, _) = level.blocks.remove(0);
            resolver.level_changed(gone).and_then(|()| pool.level_changed(gone)).unwrap();
        }
        resolver.step(&mut level);
        endings.extend(resolver.endings().iter().flat_map(|&ending| [0; 2].map(|_| (tick + random.u32(..30), ending))));

        shots.iter().filter(|news| news.0 == tick).for_each(|(_, shot)| pool.show(shot).unwrap());
        endings.iter().filter(|news| news.0 == tick).for_each(|(_, ending)| pool.end(ending));
        if seed.is_multiple_of(2) {
            pool.settle(now - 0.3).unwrap();
        }
        let muzzles = [(ANN, [0.3, -0.2, 0.2])];
        let mut frame = Frame::new(now - 0.1, &[]);
        (frame.body_time, frame.muzzles, frame.listener) = (now, &muzzles, Some([8.0, 1.0, 0.0]));
        pool.trace(frame.view_time, &mut level).and_then(|()| pool.update(&frame)).unwrap();
        frames.push((pool.tracers().to_vec(), pool.effects().to_vec()));
    }
    frames
}

#[test]
fn a_weapon_that_could_penetrate_but_never_does_looks_the_same() {
    let (mut impacts, mut retractions) = (0, 0);
    for (keys, seed) in WEAPONS.iter().flat_map(|keys| (0..12).map(move |seed| (keys, seed))) {
        let (simple, complex) = (watch(keys, seed), watch(&format!("penetration = 1\n{keys}"), seed));
        for (frame, (simple, complex)) in simple.iter().zip(&complex).enumerate() {
            assert_eq!(simple, complex, "frame {frame} of seed {seed} with {keys}");
            impacts += simple.1.iter().filter(|effect| is_impact(effect)).count();
            retractions += simple.1.iter().filter(|effect| matches!(effect, Effect::Retract { .. })).count();
        }
    }
    assert!(impacts > 1000 && retractions > 10, "{impacts} impacts, {retractions} retractions");
}

/// Each frame's tracers, and all impacts, of one shot at a wall and a floor.
fn fly_shotgun(keys: &str, environment: Environment, direction: [f64; 3]) -> (Vec<Vec<Tracer>>, Vec<Impact>) {
    let weapons = gun(&format!("damage = 1\npellets = 12\ngravity_scale = 1\n{keys}"));
    let mut level = Blocks::walls(Habit::FrontFaces, &[(40.0, 41.0, "steel")]);
    let mut pool = TracerPool::new(weapons.clone(), environment, PoolSettings::default()).unwrap();
    pool.show(&shot(&weapons, ANN, &Fire::new(GUN, 0.0, [0.0; 3], direction))).unwrap();
    let (mut frames, mut impacts) = (Vec::new(), Vec::new());
    for now in (0..200).map(|tick| f64::from(tick) / 60.0) {
        pool.trace(now, &mut level).and_then(|()| pool.update(&Frame::new(now, &[]))).unwrap();
        frames.push(pool.tracers().to_vec());
        impacts.extend(pool.effects().iter().filter_map(|effect| match effect {
            Effect::Impact(impact) => Some(*impact),
            _ => None,
        }));
    }
    impacts.sort_by_key(|impact| impact.source.pellet);
    (frames, impacts)
}

#[test]
fn pellets_that_share_their_drag_are_drawn_within_five_centimetres_of_their_flights() {
    const SHOTGUNS: [&str; 4] = [
        "speed = 400\nspread = 3\nrange = 80\ndrag = { model = 'G1', bc = 0.04 }",
        "speed = 380\nspread = 25\nlifetime = 3\ndrag = { model = 'G1', bc = 0.01 }",
        "speed = 800\nspread = 1\nlifetime = 2\ndrag = { model = 'G7', bc = 0.2 }",
        "speed = 60\nspread = 15\nlifetime = 3\ndrag = { model = 'linear', per_second = 0.8 }",
    ];
    let (mut random, mut compared) = (Rng::with_seed(1), [0, 0]);
    for keys in SHOTGUNS.iter().cycle().take(40) {
        let mut environment = Environment::default();
        environment.wind = [0.0, 0.0, if random.bool() { 0.0 } else { 15.0 * random.f64() }];
        let direction = [if random.bool() { 1.0 } else { -1.0 }, random.f64() - 0.4, 0.0];
        let (shared, shared_impacts) = fly_shotgun(keys, environment, direction);
        let (exact, exact_impacts) = fly_shotgun(&format!("penetration = 1\n{keys}"), environment, direction);
        for (shared, exact) in shared.iter().zip(&exact) {
            for tracer in shared {
                let Some(same) = exact.iter().find(|exact| exact.source == tracer.source) else { continue };
                let off = distance(tracer.head.map(f64::from), same.head.map(f64::from));
                assert!(off < 0.05, "{off} m at {} s with {keys}", tracer.age);
                compared[0] += 1;
            }
        }
        assert_eq!(shared_impacts.len(), exact_impacts.len(), "{keys}");
        for (shared, exact) in shared_impacts.iter().zip(&exact_impacts) {
            assert_near(distance(shared.at, exact.at), 0.0, 0.05);
            compared[1] += 1;
        }
    }
    assert!(compared[0] > 10_000 && compared[1] > 100, "{compared:?}");
}
