//! What a blast can see of a target, and what a direct hit does to its splash.

use tracerline::*;

use super::stage::*;
use crate::rig::*;

const BODY: Zone = Zone::named("body");
/// It bursts in the air at x = 10.
const SHELL: &str = "speed = 100\nrange = 10\ndamage = 0\nsplash = { radius = 4, damage = 80 }";

fn splash_at(metres: f64) -> f64 {
    80.0 * (1.0 - metres / 4.0)
}

#[test]
fn it_is_measured_to_the_edge_of_the_shadow() {
    static POST: [Hitbox; 1] = [Hitbox::capsule(BODY, [0.0, -0.3, 0.0], [0.0, 1.5, 0.0], 0.3)];
    static CRATE: [Hitbox; 1] = [Hitbox::cuboid(BODY, [0.0, 0.5, 0.0], [0.3, 1.0, 0.3], [0.0, 0.0, 0.0, 1.0])];
    for (built, hitboxes) in every_build().flat_map(|built| [(built, &POST), (built, &CRATE)]) {
        let target = [Target::new(BOB, [12.3, 0.0, 0.0], hitboxes)];
        // A wall halfway casts a shadow twice as high.
        for height in [0.15, 0.4, 0.7] {
            let low_wall = [([11.0, -5.0, -5.0], [11.1, height, 5.0], "steel")];
            let found = play(SHELL, built, &low_wall, &target);
            assert_near(found[0].damage, splash_at(2.0 * f64::hypot(1.0, height)), 1.0);
        }
        assert_damage(&play(SHELL, built, &[([11.0, -5.0, -5.0], [11.1, 1.0, 5.0], "steel")], &target), &[], built);
    }
}

#[test]
fn a_crouched_target_is_reached_over_a_wall_or_round_it() {
    for built in every_build() {
        let target = [ball(BOB, [12.5, 0.0, 0.0])];
        for (max, is_reached) in [([11.1, 0.15, 5.0], true), ([11.1, 5.0, 0.15], true), ([11.1, 0.22, 5.0], false)] {
            let found = play(SHELL, built, &[([11.0, -5.0, -5.0], max, "steel")], &target);
            // The line past the wall's edge meets the ball after 2.137 m.
            assert_damage(&found, &[(BOB, splash_at(2.137))][..usize::from(is_reached)], built);
        }
    }
}

#[test]
fn a_near_hitbox_that_is_half_hidden_comes_before_a_far_one_in_sight() {
    static PARTS: [Hitbox; 2] =
        [Hitbox::sphere(Zone::named("head"), [0.0, 2.0, 0.0], 0.2), Hitbox::sphere(BODY, [0.0; 3], 0.5)];
    for built in every_build() {
        let kerb = [([11.0, -5.0, -5.0], [11.1, 0.15, 5.0], "steel")];
        let found = play(SHELL, built, &kerb, &[Target::new(BOB, [12.5, 0.0, 0.0], &PARTS)]);
        assert_eq!((found.len(), found[0].zone), (1, BODY));
    }
}

#[test]
fn the_target_that_ends_the_flight_takes_the_greater_of_hit_and_splash() {
    let cases: [(&str, &[f64]); 4] = [
        ("damage = 0", &[0.0, 80.0]),
        ("damage = 30", &[30.0, 50.0]),
        ("damage = 80", &[80.0]),
        ("damage = 30\nzones = { body = 3 }", &[90.0]),
    ];
    for (keys, damages) in cases {
        let keys = format!("speed = 50\nsplash = {{ radius = 4, damage = 80 }}\n{keys}");
        let found = play(&keys, Built::Movers, &[], &[ball(BOB, [10.0, 0.0, 0.0])]);
        assert_damage(&found, &Vec::from_iter(damages.iter().map(|&damage| (BOB, damage))), Built::Movers);
    }
}

#[test]
fn a_pierced_target_takes_all_of_it() {
    let keys = "speed = 50\ndamage = 100\npierce = 1\nsplash = { radius = 4, damage = 80 }";
    let found = play(keys, Built::Movers, &[], &[ball(BOB, [10.0, 0.0, 0.0]), ball(CAT, [13.0, 0.0, 0.0])]);
    assert_damage(&found, &[(BOB, 100.0), (CAT, 100.0), (BOB, 40.0)], Built::Movers);
}
