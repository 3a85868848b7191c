//! The short cuts that a resolver takes with thousands of pellets change no event.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use tracerline::*;

use crate::mock_level::Blocks;
use crate::rig::*;

const WEAPONS: &str = "
    weapon.plasma = { speed = 50, damage = 1, lifetime = 1.5, gravity_scale = 0.2, radius = 0.2, pellets = 4, spread = 9 }
    weapon.lob = { speed = 14, damage = 1, lifetime = 2.5, gravity_scale = 1, pierce = 2, ricochet = { angle = 90, count = 3, restitution = 0.6 } }
    weapon.balloon = { speed = 25, damage = 1, lifetime = 2, gravity_scale = -0.5, drag = { model = 'linear', per_second = 1 } }
    weapon.rifle = { speed = 700, damage = 1, range = 200, gravity_scale = 1, drag = { model = 'G1', bc = 0.1 } }";
const BODY: [Hitbox; 2] = [
    Hitbox::capsule(Zone(0), [0.0; 3], [0.0, 1.5, 0.0], 0.4),
    Hitbox::cuboid(Zone(1), [1.2, 1.0, 0.0], [0.8, 0.3, 0.1], [0.0, 0.0, 0.0, 1.0]),
];

struct Bounded(Blocks, Bounds);

impl Level for Bounded {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        self.0.cast(rays, hits);
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(self.1)
    }
}

/// They run and spin. One climbs away from the rest, one visits a far place, and one is parked further still.
fn poses(centre: DVec3, time: f64) -> Vec<Target<'static>> {
    let target = |id: u32| {
        let turn = DQuat::from_rotation_y(f64::from(id) + 3.0 * time / f64::from(id + 4));
        let mut place = centre + turn * DVec3::X * f64::from(id + 4) * 0.4;
        place.y += if id == 1 { 6.0 * time } else { f64::from(id % 3) };
        place.z += if id == 2 && (1.0..1.5).contains(&time) { 5000.0 } else { 0.0 };
        place += if id == 3 { 900.0 } else { 0.0 };
        let mut target = Target::new(ActorId(id), place.into(), &BODY);
        (target.rotation, target.teleported) = (DQuat::from_rotation_y(9.0 * time).as_quat().into(), id == 2);
        target
    };
    (0..70).map(target).collect()
}

/// Every event, when a step comes after each `records` records.
fn play(seed: u64, centre: DVec3, start: f64, records: u32, level: &mut dyn Level) -> Vec<String> {
    let (weapons, mut random) = (Weapons::from_toml(WEAPONS).unwrap(), Rng::with_seed(seed));
    let mut settings = ResolverSettings::default();
    settings.history = 10.0;
    let mut resolver = Resolver::new(weapons.clone(), settings).unwrap();
    let (mut events, mut peak) = (Vec::new(), 0);
    for tick in 0..=150 {
        let time = f64::from(tick) / 30.0;
        resolver.record(start + time, &poses(centre, time)).unwrap();
        for index in 0..if tick < 60 { 40 } else { 0 } {
            let mut vector = |size: [f64; 3]| DVec3::from(size.map(|size| size * (2.0 * random.f64() - 1.0)));
            let (origin, direction) = (centre + DVec3::Y * 8.0 + vector([45.0, 7.0, 45.0]), vector([1.0, 0.4, 1.0]));
            // Some are for the parked target.
            let (origin, direction) = match index {
                0..4 => {
                    (DVec3::from(poses(centre, time + 0.2)[3].position) - DVec3::X * 8.0, DVec3::new(1.0, 0.1, 0.0))
                }
                _ => (origin, direction),
            };
            let fired = start + (time + 0.2 * random.f64() - 0.1).abs();
            let fire = Fire::new(WeaponId(index as u16 % 4), fired, origin.into(), direction.into());
            resolver.fire(&shot(&weapons, ActorId(100 + 40 * tick + index), &fire), &Terms::default()).unwrap();
        }
        peak = peak.max(resolver.in_flight());
        if tick % records == 0 && tick > 0 {
            resolver.step(level);
            events.extend(resolver.events().iter().map(|event| format!("{event:?}")));
        }
    }
    assert!(peak > 2000 && resolver.in_flight() == 0);
    events.sort();
    events
}

/// With one step at the very end no pellet sleeps, and so each is swept all its way.
#[test]
fn the_watch_the_grid_and_the_levels_bounds_miss_nothing() {
    // The third starts just before the low 32 bits of a tick wrap round.
    for (seed, centre, start) in [(1, DVec3::ZERO, 0.0), (2, DVec3::splat(-31_000.0), 3e6), (3, DVec3::ZERO, 715_827.0)]
    {
        let floor = Bounds {
            min: (centre - DVec3::new(30.0, 1.0, 30.0)).into(),
            max: (centre + DVec3::new(30.0, 0.0, 30.0)).into(),
        };
        let mut plain = Blocks { blocks: vec![(floor, Material::DEFAULT)], ..Blocks::default() };
        let mut bounded = Bounded(plain.clone(), floor);
        // Each seed has its own number of records in a step.
        let quick = play(seed, centre, start, seed as u32, &mut bounded);
        let thorough = play(seed, centre, start, 150, &mut plain);
        assert!(thorough.iter().filter(|event| event.starts_with("Hit")).count() > 50);
        assert!(thorough.iter().any(|event| event.starts_with("Hit") && event.contains("target: ActorId(3)")));
        assert_eq!(quick.iter().zip(&thorough).find(|(quick, thorough)| quick != thorough), None, "seed {seed}");
        assert!(quick.len() == thorough.len() && 5 * bounded.0.rays < plain.rays);
    }
}
