//! The predicted arc, the launch angle and the lead, each checked by firing.

use fastrand::Rng;
use glam::DVec3;
use tracerline::*;

use crate::mock_level::Planes;
use crate::rig::*;

#[test]
fn the_predicted_arc_bounces_where_the_grenade_does() {
    let weapons =
        gun("speed = 20\ndamage = 1\ngravity_scale = 1\nricochet = { angle = 90, count = 30, restitution = 0.5 }");
    let shot = shot(&weapons, ANN, &Fire::new(GUN, 0.0, [0.0, 2.0, 0.0], [1.0, 0.6, 0.2]));
    let (floor, mut arc) = (&mut Planes(vec![DVec3::Y], 0), Vec::new());
    let ballistics = Ballistics::new(&weapons, GUN, Environment::default()).unwrap();
    ballistics.arc(shot.origin(), shot.direction(), floor, &mut arc).unwrap();
    arc.retain(|point| point.outcome.is_some());
    let real = strikes(&fly(&weapons, &Fire::new(GUN, 0.0, shot.origin(), shot.direction()), floor, 60.0, |_| vec![]));
    assert_eq!((arc.len(), real.len(), real[5].outcome), (6, 6, Outcome::Stopped));
    assert!(arc.iter().zip(&real).all(|(point, strike)| distance(point.position, strike.at) < 1e-6));
}

#[test]
fn the_two_launch_angles_are_those_of_the_textbook() {
    let weapons = gun("speed = 30\ndamage = 1\ngravity_scale = 1");
    let ballistics = Ballistics::new(&weapons, GUN, Environment::default()).unwrap();
    let aim = |range: f64, arc| ballistics.aim([0.0; 3], [range, 0.0, 0.0], [0.0; 3], arc).unwrap();
    let flat = 0.5 * (9.81 * 60.0 / 900.0_f64).asin();
    assert_near(aim(60.0, Trajectory::Flat).unwrap().direction[1], flat.sin(), 1e-5);
    assert_near(aim(60.0, Trajectory::High).unwrap().direction[1], flat.cos(), 1e-5);
    // The longest throw is 900 / 9.81 = 91.7 m.
    assert_eq!([91.0, 92.0].map(|range| aim(range, Trajectory::Flat).is_some()), [true, false]);
}

#[test]
fn a_lead_hits_a_small_moving_target_through_drag() {
    const COIN: [Hitbox; 1] = [Hitbox::sphere(Zone(0), [0.0; 3], 0.02)];
    let loads = [
        ("speed = 800\ndrag = { model = 'G7', bc = 0.2 }", 600.0, Trajectory::Flat),
        ("speed = 70\ndrag = { model = 'linear', per_second = 0.3 }", 90.0, Trajectory::Flat),
        ("speed = 40\ndrag = { model = 'G1', bc = 0.05 }", 50.0, Trajectory::High),
    ];
    for (seed, (keys, range, arc)) in (0..60).zip(loads.iter().cycle()) {
        let mut random = Rng::with_seed(seed);
        let mut vector = |size: f64| DVec3::from([1.0, 0.1, 1.0].map(|axis| axis * size * (2.0 * random.f64() - 1.0)));
        let (weapons, start, velocity) =
            (gun(&format!("damage = 1\ngravity_scale = 1\n{keys}")), vector(*range), vector(4.0));
        let ballistics = Ballistics::new(&weapons, GUN, Environment::default()).unwrap();
        let lead = ballistics.aim([0.0; 3], start.into(), velocity.into(), *arc).unwrap().expect("it is in reach");
        let poses = |time: f64| vec![Target::new(BOB, (start + velocity * time).into(), &COIN)];
        let found = hits(&fly(&weapons, &Fire::new(GUN, 0.0, [0.0; 3], lead.direction), &mut NoLevel, 20.0, poses));
        assert!(matches!(found[..], [hit] if (hit.time - lead.time).abs() < 0.005), "seed {seed}");
    }
}

#[test]
fn a_target_at_almost_no_distance_is_aimed_straight_at() {
    for keys in ["speed = 'instant'", "speed = 30\ngravity_scale = 1", "speed = 900\ndrag = { model = 'G7', bc = 0.2 }"]
    {
        let weapons = gun(&format!("damage = 1\n{keys}"));
        let ballistics = Ballistics::new(&weapons, GUN, Environment::default()).unwrap();
        for gap in [5e-324, 1e-200, 1e-160, 1e-12] {
            let aim = ballistics.aim([0.0; 3], [gap, 0.0, 0.0], [0.0; 3], Trajectory::Flat).unwrap().unwrap();
            assert!(distance(aim.direction, EAST) < 1e-6 && aim.time < 1e-9, "{keys} at {gap}: {aim:?}");
        }
    }
}

#[test]
fn a_lob_of_minutes_is_solved_and_an_extreme_weapon_is_given_up_on() {
    let lob = |keys: &str, air_density: f64, range: f64| {
        let weapons = gun(&format!("damage = 1\nlifetime = 600\nrange = 100000\n{keys}"));
        let mut environment = Environment::default();
        environment.air_density = air_density;
        Ballistics::new(&weapons, GUN, environment).unwrap().aim(
            [0.0; 3],
            [range, 0.0, 0.0],
            [0.0; 3],
            Trajectory::High,
        )
    };
    let shell = lob("speed = 800\ngravity_scale = 1\ndrag = { model = 'G7', bc = 5 }", 1.225, 15_000.0);
    assert!(shell.unwrap().unwrap().time > 100.0);
    let dust = "speed = 100000\ngravity_scale = 100\ndrag = { model = 'G1', bc = 0.001 }";
    assert_eq!(lob(dust, 100.0, 100.0), Ok(None));
}
