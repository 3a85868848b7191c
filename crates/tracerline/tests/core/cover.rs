//! Penetration and ricochet, through a game's own ray answers.

use glam::DVec3;
use tracerline::*;

use crate::mock_level::{Blocks, HABITS, Habit, Planes};
use crate::rig::*;

const DRILL: &str = "speed = 800\ndamage = 100\npenetration = 0.5
[material.wood]\nresistance = 1\n[material.brick]\nresistance = 2\n[material.glass]\nresistance = 2\nthickness = 0.01";

/// The damage that reaches a target at x = 20, and each strike's x and outcome.
fn drill(habit: Habit, walls: &[(f64, f64, &str)], direction: [f64; 3]) -> (f64, Vec<(f64, Outcome)>) {
    let target = direction.map(|part| 20.0 * part / direction[0]);
    let (fire, mut level) = (Fire::new(GUN, 0.0, [0.0; 3], direction), Blocks::walls(habit, walls));
    let events = fly(&gun(DRILL), &fire, &mut level, 60.0, |_| vec![Target::new(BOB, target, &BALL)]);
    assert!(level.rays <= 1 + 19 * walls.len(), "{} rays", level.rays);
    let strikes = strikes(&events).into_iter().map(|strike| ((strike.at[0] * 100.0).round() / 100.0, strike.outcome));
    (hits(&events).iter().map(|hit| hit.damage).sum(), strikes.collect())
}

#[test]
fn a_wall_costs_its_thickness_along_the_path_in_every_engine() {
    for habit in HABITS {
        for thickness in [0.005, 0.1, 0.3] {
            let wall = [(10.0, 10.0 + thickness, "wood")];
            assert_near(drill(habit, &wall, EAST).0, 100.0 * (1.0 - thickness / 0.5), 0.01);
            assert_near(drill(habit, &wall, [4.0, 0.0, 3.0]).0, 100.0 * (1.0 - 1.25 * thickness / 0.5), 0.01);
        }
    }
}

#[test]
fn a_pellet_stops_where_it_entered_what_it_cannot_cross() {
    for habit in HABITS {
        for wall in [(10.0, 10.6, "wood"), (10.0, 10.3, "brick"), (10.0, 10.01, "steel"), (10.0, 18.0, "wood")] {
            assert_eq!(drill(habit, &[wall], EAST), (0.0, vec![(10.0, Outcome::Stopped)]), "{habit:?} {wall:?}");
        }
    }
}

#[test]
fn two_close_walls_of_one_mesh_are_two_walls() {
    for habit in HABITS {
        let (damage, strikes) = drill(habit, &[(10.0, 10.1, "wood"), (10.15, 10.25, "wood")], EAST);
        assert_eq!(strikes, [(10.0, Outcome::Pierced), (10.15, Outcome::Pierced)], "{habit:?}");
        assert_near(damage, 60.0, 0.01);
    }
}

#[test]
fn a_backing_wall_counts_too() {
    for habit in HABITS {
        for gap in [0.0, 0.001] {
            let (damage, strikes) = drill(habit, &[(10.0, 10.1, "wood"), (10.1 + gap, 10.2 + gap, "wood")], EAST);
            assert!((damage - 60.0).abs() < 0.5 && strikes.len() <= 2, "{habit:?}: {damage} {strikes:?}");
        }
        // No ray can find the joint if every ray from inside a solid stops at once.
        let expected = if habit == Habit::SolidInside { 60.0 } else { 40.0 };
        assert_near(drill(habit, &[(10.0, 10.1, "wood"), (10.1, 10.2, "brick")], EAST).0, expected, 0.5);
        assert_eq!(drill(habit, &[(10.0, 10.1, "wood"), (10.1, 10.12, "steel")], EAST).0, 0.0, "{habit:?}");
    }
}

#[test]
fn a_sheet_costs_its_thickness_over_the_cosine() {
    assert_near(drill(Habit::FrontFaces, &[(10.0, 10.0, "glass")], [3.0, 4.0, 0.0]).0, 100.0 - 4.0 / 0.6, 0.01);
}

#[test]
fn speed_falls_with_the_root_of_the_energy() {
    let mut level = Blocks::walls(Habit::BackFaces, &[(10.0, 10.375, "wood"), (110.375, 111.0, "steel")]);
    let found = strikes(&fly(&gun(DRILL), &Fire::new(GUN, 0.0, [0.0; 3], EAST), &mut level, 60.0, |_| vec![]));
    assert_near(found[1].time - found[0].time, 100.0 / 400.0, 0.001);
    assert_eq!((found[0].surface, found[1].surface), (1, 2));
}

#[test]
fn only_a_shallow_angle_ricochets() {
    let weapons = gun("speed = 500\ndamage = 50\nricochet = { angle = 15, count = 1, restitution = 0.5 }");
    for (degrees, outcome) in [(14.9_f64, Outcome::Bounced), (15.1, Outcome::Stopped)] {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let fire = Fire::new(GUN, 0.0, [-10.0 * cosine, 10.0 * sine, 0.0], [cosine, -sine, 0.0]);
        let mirrored = |_| vec![Target::new(BOB, [10.0 * cosine, 10.0 * sine, 0.0], &BALL)];
        let events = fly(&weapons, &fire, &mut Planes(vec![DVec3::Y], 0), 60.0, mirrored);
        assert_eq!(strikes(&events)[0].outcome, outcome);
        let damage: f64 = hits(&events).iter().map(|hit| hit.damage).sum();
        assert_eq!(damage, if outcome == Outcome::Bounced { 12.5 } else { 0.0 });
    }
}

#[test]
fn work_in_a_wedge_is_bounded_and_nothing_gets_out() {
    let weapons =
        gun("speed = 40\ndamage = 1\ngravity_scale = 1\nricochet = { angle = 90, count = 200, restitution = 1 }");
    for opening in [0.001, 0.05, 1.0] {
        let sides = [1.0, -1.0].map(|side| DVec3::new(side, opening, 0.0).normalize());
        let mut wedge = Planes(sides.into(), 0);
        let fire = Fire::new(GUN, 0.0, [0.0, 5.0, 0.0], [0.3, -1.0, 0.1]);
        let found = strikes(&fly(&weapons, &fire, &mut wedge, 60.0, |_| vec![]));
        assert!((2..=201).contains(&found.len()) && wedge.1 < 1000, "{} strikes, {} rays", found.len(), wedge.1);
        assert!(found.iter().all(|strike| sides.iter().all(|side| side.dot(strike.at.into()) > -1e-6)));
    }
}

#[test]
fn a_stack_of_free_walls_is_bounded() {
    let weapons = gun("speed = 800\ndamage = 1\npenetration = 1\n[material.mist]\nresistance = 0");
    let walls: Vec<_> = (1..200).map(|x| (f64::from(x), f64::from(x) + 0.1, "mist")).collect();
    let mut level = Blocks::walls(Habit::BackFaces, &walls);
    let found = strikes(&fly(&weapons, &Fire::new(GUN, 0.0, [0.0; 3], EAST), &mut level, 60.0, |_| vec![]));
    assert_eq!((found.len(), found[32].outcome), (33, Outcome::Stopped));
}

#[test]
fn nonsense_from_a_level_does_no_harm() {
    struct Fixed(RayHit);
    impl Level for Fixed {
        fn cast(&mut self, _: &[Ray], hits: &mut [Option<RayHit>]) {
            hits.fill(Some(self.0));
        }
    }
    let weapons = gun(&format!("ricochet = {{ angle = 40, count = 200, restitution = 1 }}\n{DRILL}"));
    for distance in [f64::NAN, f64::INFINITY, -5.0, 0.0, 1e-9, 0.1] {
        for normal in [[f64::NAN; 3], [0.0; 3], [f64::MAX; 3], EAST, [0.0, 1.0, 0.0]] {
            let mut level = Fixed(RayHit::new(distance, normal, Material::named("wood"), 0));
            let found = strikes(&fly(&weapons, &Fire::new(GUN, 0.0, [0.0; 3], EAST), &mut level, 60.0, |_| vec![]));
            assert_eq!(found.is_empty(), !(0.0..1.0).contains(&distance));
            assert!(found.iter().all(|strike| strike.at.iter().chain(&strike.normal).all(|part| part.is_finite())));
        }
    }
}
