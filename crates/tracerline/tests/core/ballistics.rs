//! Drag, wind and air against known answers.

use tracerline::*;

use crate::mock_level::{Blocks, Habit};
use crate::rig::*;

/// Time, speed, drop and drift of a level shot.
fn at_range(keys: &str, range: f64, change: impl FnOnce(&mut Environment)) -> [f64; 4] {
    let (weapons, mut environment) =
        (gun(&format!("damage = 1\ngravity_scale = 1\nrange = 5000\n{keys}")), Environment::default());
    change(&mut environment);
    let point =
        Ballistics::new(&weapons, GUN, environment).unwrap().down_range([0.0; 3], EAST, range).unwrap().unwrap();
    [point.time, distance(point.velocity, [0.0; 3]), -point.position[1], point.position[2]]
}

/// The figures are py-ballisticcalc's, in a crosswind of 4 m/s.
#[test]
fn real_loads_fly_as_a_ballistic_calculator_says() {
    for (model, bc, speed, range, expected) in [
        ("G1", 0.15, 360, 300.0, [1.06792, 237.478, 4.94262, 0.93835]),
        ("G7", 0.151, 940, 500.0, [0.74797, 476.386, 2.21714, 0.86423]),
        ("G7", 0.243, 790, 1000.0, [2.06463, 314.723, 15.6010, 3.19525]),
        ("G1", 0.67, 887, 1000.0, [1.53661, 480.893, 9.54002, 1.63687]),
    ] {
        let keys = format!("speed = {speed}\ndrag = {{ model = '{model}', bc = {bc} }}");
        let found = at_range(&keys, range, |air| air.wind = [0.0, 0.0, 4.0]);
        found.iter().zip(expected).for_each(|(found, expected)| assert_near(*found, expected, 0.003 * expected));
    }
}

#[test]
fn linear_drag_follows_its_closed_form() {
    let [time, _, drop, _] = at_range("speed = 50\ndrag = { model = 'linear', per_second = 0.5 }", 75.0, |_| {});
    assert_near(time, 2.0 * 4.0_f64.ln(), 1e-5);
    assert_near(drop, 9.81 / 0.5 * (time - 1.5), 1e-4);
}

#[test]
fn half_the_air_is_twice_the_coefficient_and_no_air_is_a_vacuum() {
    let load = |bc: f64| format!("speed = 800\ndrag = {{ model = 'G7', bc = {bc} }}");
    let thin = at_range(&load(0.2), 700.0, |air| air.air_density *= 0.5);
    assert_eq!(thin, at_range(&load(0.4), 700.0, |_| {}));
    assert_near(at_range(&load(0.2), 800.0, |air| air.air_density = 0.0)[2], 9.81 / 2.0, 1e-6);
}

#[test]
fn the_tick_rate_changes_no_bit_of_a_flight() {
    let weapons = gun("speed = 300\ndamage = 1\ngravity_scale = 1\ndrag = { model = 'G1', bc = 0.1 }
        ricochet = { angle = 90, count = 3, restitution = 0.7 }");
    let corridor = &mut Blocks::walls(Habit::FrontFaces, &[(60.0, 61.0, "steel"), (-11.0, -10.0, "steel")]);
    let fire = Fire::new(GUN, 0.0, [0.0; 3], [1.0, 0.03, 0.02]);
    let [slow, usual, fast] = [0.7, 60.0, 997.0].map(|rate| fly(&weapons, &fire, corridor, rate, |_| vec![]));
    assert!(usual.len() == 4 && slow == usual && fast == usual);
}

#[test]
fn the_range_is_measured_along_the_curve() {
    // Straight up at 20 m/s, it turns at 20.387 m, and has flown 30 m when it has fallen 9.613 m from there.
    for (direction, drag) in
        [([0.0, 1.0, 0.0], ""), ([1.0, 3.0, 0.0], ""), ([1.0, 1.0, 0.0], "drag = { model = 'G1', bc = 0.01 }")]
    {
        let (weapons, mut arc) =
            (gun(&format!("speed = 20\ndamage = 1\ngravity_scale = 1\nrange = 30\n{drag}")), vec![]);
        let ballistics = Ballistics::new(&weapons, GUN, Environment::default()).unwrap();
        ballistics.arc([0.0; 3], direction, &mut NoLevel, &mut arc).unwrap();
        assert_near(arc.windows(2).map(|pair| distance(pair[0].position, pair[1].position)).sum(), 30.0, 0.02);
        if direction[0] == 0.0 {
            assert_near(arc[arc.len() - 1].position[1], 20.387 - 9.613, 0.001);
        }
    }
}

#[test]
fn any_axis_can_be_up() {
    let keys = "speed = 300\ndrag = { model = 'G1', bc = 0.1 }";
    let (y_up, z_up) = (at_range(keys, 200.0, |_| {}), at_range(keys, 200.0, |air| air.gravity = [0.0, 0.0, -9.81]));
    assert_near(y_up[2], -z_up[3], 1e-9);
}
