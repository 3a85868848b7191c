//! A hash of many flights and hits, and one of flights that change. `.ci/same-flights` checks them on aarch64 and wasm32 too.

mod meddler;

use glam::DVec3;
use tracerline::playback::Digest;
use tracerline::*;
use tracerline_level::{TriangleLevel, arena};

use crate::meddler::{ABILITIES, Meddler, assert_taken_or_refused, count_changes, props};

const PINNED: &str = "5927684a98392c14";
const PINNED_WITH_CHANGES: &str = "2fe69aca947d0da9";
const WEAPONS: &str = "
    [weapon.rifle]
    speed = 900
    damage = 25
    gravity_scale = 1
    drag = { model = 'G7', bc = 0.17 }
    heat = { per_shot = 0.3, max = 2, cooling = 1 }
    penetration = 1.5
    ricochet = { angle = 25, count = 3, restitution = 0.6 }
    falloff = [[5, 1.0], [60, 0.3]]
    [weapon.shotgun]
    speed = 350
    damage = 9
    pellets = 8
    spread = 4
    gravity_scale = 1
    drag = { model = 'G1', bc = 0.02 }
    lifetime = 1
    [weapon.rail]
    speed = 'instant'
    damage = 90
    pierce = 3
    penetration = 3
    [weapon.grenade]
    speed = 22
    damage = 30
    radius = 0.1
    lifetime = 2
    gravity_scale = 1
    inherit_velocity = 0.5
    drag = { model = 'linear', per_second = 0.1 }
    ricochet = { angle = 90, count = 20, restitution = 0.5 }
    splash = { radius = 5, damage = 80 }
    [weapon.plasma]
    speed = 45
    damage = 20
    radius = 0.1
    range = 60
    gravity_scale = 1
    [material]
    wood = { resistance = 1 }
    concrete = { resistance = 2 }
    glass = { resistance = 2, thickness = 0.01 }";
const PLAYERS: u32 = 24;

fn place(id: u32, time: f64) -> DVec3 {
    let (sine, cosine) = libm::sincos(f64::from(id) + 0.4 * time);
    DVec3::new(cosine, 0.0, sine) * f64::from(6 + 2 * id) + DVec3::Y * 1.5
}

#[test]
fn flights_and_hits_have_the_pinned_hash() {
    let weapons = Weapons::from_toml(WEAPONS).unwrap();
    let mut settings = ResolverSettings::default();
    settings.environment.wind = [3.0, 0.0, -2.0];
    let mut resolver = Resolver::new(weapons.clone(), settings).unwrap();
    let mut shooters = Vec::from_iter((0..PLAYERS).map(|id| Shooter::new(ActorId(id))));
    let (mut level, mut digest, mut counts) = (TriangleLevel::new(&arena()), Digest::default(), [0; 5]);
    for tick in 0..600 {
        let time = f64::from(tick) / 30.0;
        let [sine, cosine] = <[f64; 2]>::from(libm::sincos(time)).map(|part| part as f32);
        let hitboxes = [
            Hitbox::sphere(Zone(0), [0.0, 0.2 * sine, 0.0], 0.3),
            Hitbox::capsule(Zone(1), [0.0, -0.3, 0.0], [0.5 * cosine, -1.2, 0.0], 0.35),
            Hitbox::cuboid(Zone(2), [0.0, -0.5, 0.4], [0.4, 0.3, 0.1], [sine, 0.0, 0.0, cosine]),
        ];
        let target = |id| {
            let mut target = Target::new(ActorId(id), place(id, time).into(), &hitboxes);
            (target.rotation, target.material) =
                ([0.0, sine, 0.0, cosine], (id % 6 == 5).then_some(Material::named("wood")));
            target
        };
        resolver.record(time, &Vec::from_iter((0..PLAYERS).map(target))).unwrap();
        for (shooter, id) in shooters.iter_mut().zip(0..) {
            let (from, to) = (place(id, time), place((id + 1 + tick % 5) % PLAYERS, time) - DVec3::Y * 0.5);
            let mut fire = Fire::new(WeaponId(id as u16 % 5), time, from.into(), (to - from).into());
            fire.velocity = ((place(id, time + 0.1) - from) * 10.0).into();
            shooter.trigger(&weapons, true, &fire, |shot| resolver.fire(&shot, &Terms::default()).unwrap()).unwrap();
        }
        resolver.step(&mut level);
        for event in resolver.events() {
            digest.add(event);
            match event {
                Event::Hit(hit) => counts[usize::from(hit.splash)] += 1,
                Event::Strike(strike) => counts[2 + strike.outcome as usize] += 1,
                _ => {}
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 200), "hits, splashes, stops, penetrations and bounces: {counts:?}");
    assert_eq!(digest.hex(), PINNED);
}

#[test]
fn flights_that_change_have_the_pinned_hash() {
    const PLAYERS: u32 = 7;
    const BODY: [Hitbox; 2] = [
        Hitbox::sphere(Zone::named("head"), [0.0; 3], 0.3),
        Hitbox::capsule(Zone::named("body"), [0.0, -0.9, 0.0], [0.0, -1.0, 0.0], 0.8),
    ];
    let weapons = Weapons::from_toml(ABILITIES).unwrap();
    let mut resolver = Resolver::new(weapons.clone(), ResolverSettings::default()).unwrap();
    let mut shooters = Vec::from_iter((0..PLAYERS).map(|id| Shooter::new(ActorId(id))));
    // The first player's screen, which gives its commands.
    let mut pool = TracerPool::new(weapons.clone(), Environment::default(), PoolSettings::default()).unwrap();
    let (mut meddler, mut commanded) = (Meddler::new(1, &weapons, PLAYERS), Vec::new());
    let (mut level, mut digest, mut counts) = (TriangleLevel::new(&arena()), Digest::default(), [0; 7]);
    for tick in 0..900 {
        let time = f64::from(tick) / 30.0;
        let players = (0..PLAYERS).map(|id| Target::new(ActorId(id), place(id, time).into(), &BODY));
        let poses = Vec::from_iter(players.chain(props(time)));
        resolver.record(time, &poses).unwrap();
        for (shooter, id) in shooters.iter_mut().zip(0..) {
            let (from, to) = (place(id, time), DVec3::from(poses[((id + 1 + tick % 7) % 8) as usize].position));
            let weapon = WeaponId(((id + tick / 30) % weapons.len() as u32) as u16);
            let mut fire = Fire::new(weapon, time, from.into(), (to - from + DVec3::Y).into());
            meddler.aim(&mut fire);
            let Some(shot) = shooter.fire(&weapons, &fire).unwrap() else { continue };
            resolver.fire(&shot, &Terms::default()).unwrap();
            if id == 0 {
                pool.predict(&shot, 0).unwrap();
                commanded.push(shot.id());
            }
        }
        match meddler.command(&commanded) {
            Some((shot, Some(point))) => assert_taken_or_refused(pool.steer(shot, point)),
            Some((shot, None)) => assert_taken_or_refused(pool.detonate(shot, time)),
            None => {}
        }
        pool.trace(time, &mut level).and_then(|()| pool.update(&Frame::new(time, &poses))).unwrap();
        let mut commands = Vec::new();
        pool.take_commands(&mut commands);
        if !commands.is_empty() {
            resolver.receive_commands(ActorId(0), &commands).unwrap();
        }
        resolver.step_with(&mut level, &mut meddler);
        resolver
            .endings()
            .iter()
            .filter(|ending| ending.shot().shooter == ActorId(0))
            .for_each(|ending| pool.end(ending));
        resolver.events().iter().for_each(|event| digest.add(event));
        count_changes(resolver.events(), &mut counts);
        if let Some((shot, pellet, time, change)) = meddler.order(resolver.projectiles_at(time).unwrap(), time) {
            resolver.change(shot, pellet, time, change).unwrap();
        }
    }
    assert!(counts.iter().all(|&count| count > 0), "each kind of change, and children: {counts:?}");
    assert_eq!(digest.hex(), PINNED_WITH_CHANGES);
}
