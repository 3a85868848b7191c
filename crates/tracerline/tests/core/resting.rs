//! A pellet rests only on what holds it up.

use glam::DVec3;
use tracerline::*;

use crate::game::{ROUTES, Scene, Setup};
use crate::mock_level::{Blocks, HABITS, Planes};
use crate::rig::*;

const DOWN: DVec3 = DVec3::new(0.0, -9.81, 0.0);
const FUSE: f64 = 6.0;

fn grenade(speed: f64, count: u32, restitution: f64, more: &str) -> Weapons {
    gun(&format!(
        "speed = {speed}\ndamage = 0\ngravity_scale = 1\nlifetime = {FUSE}\nsplash = {{ radius = 1, damage = 1 }}
        ricochet = {{ angle = 90, count = {count}, restitution = {restitution} }}\n{more}"
    ))
}

fn block(min: [f64; 3], max: [f64; 3]) -> (Bounds, Material) {
    (Bounds { min, max }, Material::DEFAULT)
}

/// The normal of a plane through the origin that rises to the west, or at a negative angle to the east.
fn slope(degrees: f64) -> DVec3 {
    DVec3::new(degrees.to_radians().sin(), degrees.to_radians().cos(), 0.0)
}

fn blasts(effects: &[Effect]) -> Vec<[f64; 3]> {
    effects.iter().filter_map(|effect| if let Effect::Blast { at, .. } = effect { Some(*at) } else { None }).collect()
}

/// The strikes and the blast of one throw. A screen that is told nothing must show the same.
#[track_caller]
fn throw(weapons: &Weapons, gravity: DVec3, from: DVec3, aim: DVec3, level: &mut dyn Level) -> (Vec<Strike>, Blast) {
    let mut settings = ResolverSettings::default();
    settings.environment.gravity = gravity.into();
    let mut resolver = Resolver::new(weapons.clone(), settings).unwrap();
    let mut pool = TracerPool::new(weapons.clone(), settings.environment, PoolSettings::default()).unwrap();
    let shot = shot(weapons, ANN, &Fire::new(GUN, 0.0, from.into(), aim.into()));
    resolver.fire(&shot, &Terms::default()).and_then(|()| pool.show(&shot)).unwrap();
    let (mut events, mut effects) = (Vec::new(), Vec::new());
    for time in (0..200).map(|tick| f64::from(tick) / 30.0) {
        resolver.record(time, &[]).unwrap();
        resolver.step(level);
        events.extend_from_slice(resolver.events());
        pool.trace(time, level).and_then(|()| pool.update(&Frame::new(time, &[]))).unwrap();
        effects.extend_from_slice(pool.effects());
    }
    let (Some(&Event::Blast(blast)), found) = (events.last(), strikes(&events)) else { panic!("{events:?}") };
    assert!(found.len() < 250 && resolver.rays_cast() < 1500, "{} strikes, {} rays", found.len(), resolver.rays_cast());
    assert_eq!(effects.iter().filter(|effect| is_impact(effect)).count(), found.len());
    assert!(matches!(blasts(&effects)[..], [at] if distance(at, blast.at) < 1e-6));
    (found, blast)
}

#[test]
fn a_grenade_falls_from_a_wall_a_corner_and_a_ceiling_whichever_way_is_up() {
    let floor = ([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0]);
    let (east, south) = (([1.0, 0.0, -20.0], [2.0, 30.0, 20.0]), ([-20.0, 0.0, 1.0], [20.0, 30.0, 2.0]));
    let ceiling = ([-20.0, 8.92, -20.0], [20.0, 10.0, 20.0]);
    let rooms = [
        (vec![floor, east], [0.82, 12.0, 0.0]),
        (vec![floor, east, south], [0.7, 12.0, 0.7]),
        (vec![floor, east, south], [0.7, 12.0, 0.69]),
        (vec![floor, ceiling], [0.0, 1.0, 0.0]),
    ];
    for (habit, axis, sign) in HABITS.into_iter().flat_map(|habit| [(habit, 0, 1.0), (habit, 1, 1.0), (habit, 2, -1.0)])
    {
        let turn = |vector: [f64; 3]| DVec3::from(std::array::from_fn(|index| sign * vector[(index + axis) % 3]));
        for (room, aim) in &rooms {
            let turned =
                |&(a, b): &([f64; 3], [f64; 3])| block(turn(a).min(turn(b)).into(), turn(a).max(turn(b)).into());
            let mut level = Blocks { habit, blocks: room.iter().map(turned).collect(), rays: 0 };
            let (gravity, from) = (turn(DOWN.into()), turn([0.0, 1.6, 0.0]));
            let (found, blast) = throw(&grenade(12.0, 30, 0.45, ""), gravity, from, turn(*aim), &mut level);
            let height = |at: [f64; 3]| DVec3::from(at).dot(turn([0.0, 1.0, 0.0]));
            assert!(height(found[0].at) > 8.0 && height(blast.at) < 0.01, "{habit:?} {axis} {aim:?}: {blast:?}");
            assert_eq!(blast.time, FUSE);
        }
    }
}

#[test]
fn it_rests_on_a_slope_of_up_to_45_degrees_and_goes_down_a_steeper_one_with_its_bounces() {
    let drag = "drag = { model = 'linear', per_second = 0.3 }";
    for (gravity, more) in [(DOWN, ""), (DOWN, drag), (DOWN * 0.4, ""), (DOWN * 3.0, "")] {
        for (degrees, restitution) in [20.0, 45.0, 46.0, 60.0, 85.0].into_iter().flat_map(|at| [(at, 0.05), (at, 0.3)])
        {
            let from = DVec3::new(-4.0 / f64::to_radians(degrees).tan(), 4.0, 0.0) + slope(degrees) * 0.01;
            let mut level = Planes(vec![slope(degrees)], 0);
            let (found, blast) = throw(&grenade(0.3, 1, restitution, more), gravity, from, DOWN, &mut level);
            let case = format!("{degrees} degrees, {restitution}, {gravity}, {more}: {blast:?}");
            if degrees <= 45.0 {
                assert!(found.len() == 1 && blast.at[1] > 3.9, "{case}");
            } else {
                assert!(blast.at[1] < -10.0 && found.iter().all(|strike| strike.outcome == Outcome::Bounced), "{case}");
            }
            assert_eq!(blast.time, FUSE, "{case}");
        }
    }
}

#[test]
fn it_comes_to_rest_at_the_foot_of_a_slope_and_in_a_gully() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..150 {
        let west = 46.0 + 39.0 * random.f64();
        let east = [0.0, west, 46.0 + 44.0 * random.f64()][case % 3];
        let sides = [slope(west), slope(-east)];
        let (restitution, aim) = (0.05 + 0.5 * random.f64(), DVec3::new(random.f64() - 0.5, -1.0, random.f64()));
        let from = DVec3::new(-random.f64() / west.to_radians().tan(), 2.0, 0.0);
        let (found, blast) = throw(&grenade(2.0, 30, restitution, ""), DOWN, from, aim, &mut Planes(sides.into(), 0));
        let last = found.last().unwrap();
        let case = format!("{west} and {east} degrees, {restitution}: {} strikes, {last:?}", found.len());
        assert!(last.outcome == Outcome::Stopped && blast.time == FUSE && blast.at[1] < 0.3, "{case}");
        assert!(sides.iter().all(|side| side.dot(blast.at.into()) > 0.0), "{case}");
    }
}

#[test]
fn it_goes_down_a_gully_that_is_itself_steep() {
    for (degrees, tilt) in [(30.0, 55.0_f64), (50.0, 60.0), (70.0, 75.0)] {
        let turn = glam::DQuat::from_rotation_x(tilt.to_radians());
        let mut gully = Planes(vec![turn * slope(degrees), turn * slope(-degrees)], 0);
        let (_, blast) = throw(&grenade(0.5, 30, 0.3, ""), DOWN, turn * DVec3::new(0.01, 0.1, 0.0), DOWN, &mut gully);
        assert!(blast.at[1] < -10.0, "{degrees} {tilt}: {blast:?}");
    }
}

#[test]
fn it_stays_on_a_wall_with_no_restitution_or_no_gravity() {
    for (speed, restitution, gravity) in [(20.0, 0.0, DOWN), (0.8, 0.45, DVec3::ZERO)] {
        let mut level = Planes(vec![DVec3::NEG_X], 0);
        let (found, blast) = throw(&grenade(speed, 3, restitution, ""), gravity, DVec3::NEG_X, DVec3::X, &mut level);
        assert!(found.len() == 1 && blast.time == FUSE && distance(blast.at, found[0].at) < 0.002);
    }
}

#[test]
fn it_falls_when_what_holds_it_goes_and_only_then() {
    let (ground, shelf) = (block([-9.0, -6.0, -9.0], [9.0, -5.0, 9.0]), block([-2.0, -1.2, -2.0], [2.0, -1.0, 2.0]));
    let wall = block([0.6, -4.0, -2.0], [0.7, 2.0, 2.0]);
    let throws = [(shelf, 0.3, [0.0, -1.0, 0.0]), (shelf, 0.0, [0.0, -1.0, 0.0]), (wall, 0.0, EAST)];
    for (habit, route) in HABITS.into_iter().flat_map(|habit| ROUTES.map(|route| (habit, route))) {
        for ((holder, restitution, aim), goes) in throws.into_iter().flat_map(|throw| [(throw, true), (throw, false)]) {
            let mut setup = Setup::new(grenade(3.0, if restitution == 0.0 { 1 } else { 9 }, restitution, ""));
            (setup.level, setup.record) = (Blocks { habit, blocks: vec![ground, holder], rays: 0 }, Scene::still(&[]));
            setup.settings.resolver.claims = (habit == HABITS[1]).then(ClaimSettings::default);
            let mut game = setup.start(route);
            game.fire(|fire| fire.direction = aim);
            game.run(150);
            let before = strikes(&game.events).len();
            game.setup.level.blocks.truncate(if goes { 1 } else { 2 });
            game.netcode.level_changed(holder.0);
            game.run(260);

            let case = format!("{habit:?} {route:?} {restitution} {aim:?} {goes}");
            let Some(Event::Blast(blast)) = game.events.iter().find(|event| matches!(event, Event::Blast(_))) else {
                panic!("{case}")
            };
            let found = strikes(&game.events).len();
            assert_eq!((blast.at[1] < -4.99, found > before), (goes, goes), "{case}");
            assert_near(blast.time - game.accepted()[0].time(), FUSE, 1e-9);
            for saw in [&game.shooter_saw, &game.watcher_saw] {
                assert!(matches!(blasts(saw)[..], [at] if distance(at, blast.at) < 0.01), "{case}");
                assert_eq!(saw.iter().filter(|effect| is_impact(effect)).count(), found, "{case}");
                assert!(!saw.iter().any(|effect| matches!(effect, Effect::Retract { .. })), "{case}");
            }
        }
    }
}

#[test]
fn one_that_is_fired_from_inside_a_mover_or_from_a_wall_has_only_its_bounces() {
    const DOOR: [Hitbox; 1] = [Hitbox::cuboid(Zone(0), [0.0; 3], [1.5, 1.25, 0.1], [0.0, 0.0, 0.0, 1.0])];
    let mut door = Target::new(BOB, [0.0; 3], &DOOR);
    door.material = Some(Material::named("steel"));
    let bullet = "speed = 900\ndamage = 1\ngravity_scale = 1\nricochet = { angle = 10, count = 3, restitution = 0.6 }";
    let mut random = fastrand::Rng::with_seed(1);
    for weapons in [gun(bullet), grenade(20.0, 3, 0.5, "")].iter().cycle().take(60) {
        let mut vector = |size: [f64; 3]| size.map(|size| size * (2.0 * random.f64() - 1.0));
        let fire = Fire::new(GUN, 0.0, vector([1.0, 1.0, 0.09]), vector([1.0; 3]));
        let in_the_door = fly(weapons, &fire, &mut NoLevel, 30.0, |_| vec![door]);
        let wall = &mut Planes(vec![DVec3::X], 0);
        let on_a_wall = fly(weapons, &Fire::new(GUN, 0.0, [0.0; 3], fire.direction), wall, 30.0, |_| vec![]);
        assert!((1..=4).contains(&strikes(&in_the_door).len()) && strikes(&on_a_wall).len() <= 4);
    }
}
