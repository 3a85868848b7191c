//! With a screen that draws just what was recorded, claims change no hit.

use fastrand::Rng;
use glam::DVec3;
use tracerline::*;

use crate::claims::duel::*;
use crate::dancers::vector;
use crate::game::*;
use crate::mock_level::{Blocks, Habit};
use crate::rig::*;

const WEAPONS: [&str; 7] = [
    "speed = 'instant'\npierce = 2",
    "speed = 900\npenetration = 1\ngravity_scale = 1\ndrag = { model = 'G7', bc = 0.2 }",
    "speed = 400\npellets = 8\nspread = 2",
    "speed = 40\nradius = 0.1",
    "speed = 60\npierce = 1\ndrag = { model = 'linear', per_second = 1 }",
    "speed = 80\nricochet = { angle = 90, count = 2, restitution = 0.9 }",
    "speed = 30\nsplash = { radius = 3, damage = 10 }",
];

/// Six men and a door weave about between `ANN` and a wall.
fn crowd(random: &mut Rng) -> Scene {
    let paths = [(); 7].map(|()| (vector(random, 1.0) * DVec3::new(6.0, 0.5, 1.5), vector(random, 3.0)));
    Scene::moving(move |time| {
        let pose = |(index, (center, pace)): (usize, &(DVec3, DVec3))| {
            let sway = DVec3::new((pace.x * time).sin(), 0.0, 2.0 * (pace.z * time + pace.y).sin());
            let position = (DVec3::new(15.0, 0.5, 0.0) + *center + sway).into();
            if index == 6 { door(position) } else { Target::new(ActorId(10 + index as u32), position, &MAN) }
        };
        paths.iter().enumerate().map(pose).collect()
    })
}

fn hits_of(route: Route, setup: &Setup, seed: u64) -> Vec<Hit> {
    let (mut game, mut random) = (setup.start(route), Rng::with_seed(seed));
    game.jitter = 2;
    for _ in 0..30 {
        let aim = DVec3::from(setup.record.at(game.aim().time + 0.1)[random.usize(..6)].position);
        game.fire(|fire| fire.direction = (aim - DVec3::Y * 0.4 + vector(&mut random, 0.4)).into());
        game.run(7);
    }
    game.run(150);
    let mut hits = game.hits();
    hits.sort_by_key(|hit| (hit.source.shot, hit.source.pellet, hit.target, hit.splash));
    hits
}

#[test]
fn claims_change_no_hit() {
    let (mut claimed, mut differences) = (0, Vec::new());
    for seed in 0..42 {
        let keys = format!("damage = 25\nrange = 45\n{}\n[material.wood]\nresistance = 1", WEAPONS[seed as usize % 7]);
        let record = crowd(&mut Rng::with_seed(seed));
        let mut setup = duel(&keys, record.clone(), record);
        let wood = if keys.contains("penetration") { 5.0 } else { -5.0 };
        setup.level = Blocks::walls(Habit::BackFaces, &[(wood, wood + 0.1, "wood"), (24.0, 25.0, "steel")]);
        let route = ROUTES[seed as usize % 2];
        let (with, without) = (hits_of(route, &setup, seed), hits_of(route, &without_claims(&setup), seed));
        claimed += with.iter().filter(|hit| hit.claimed).count();
        let same = |a: &Hit, b: &Hit| {
            (a.source, a.target, a.zone, a.splash) == (b.source, b.target, b.zone, b.splash)
                && (a.damage - b.damage).abs() < 0.05
                && distance(a.at, b.at) < 0.02
        };
        for (these, those, name) in [(&with, &without, "gained"), (&without, &with, "lost")] {
            let unmatched = these.iter().filter(|a| !those.iter().any(|b| same(a, b)));
            differences.extend(unmatched.map(|hit| format!("seed {seed} {name} {hit:?}")));
        }
    }
    assert!(differences.is_empty() && claimed > 500, "{claimed} claimed\n{}", differences.join("\n"));
}
