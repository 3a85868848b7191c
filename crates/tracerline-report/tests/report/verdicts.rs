//! Sentences for geometry whose answers are known. A fires along +X from the origin, at time 0.5.

use tracerline::{ActorId, Fire, Hitbox, Server, ServerSettings, Shooter, Target, Terms, WeaponId, Weapons, Zone};
use tracerline_report::ShotOutcome::{self, *};
use tracerline_sim::Scenario;

use crate::game::Wall;
use crate::support::*;

pub const HEAD: &str = r#"hitboxes = [{ zone = "head", center = [0, 0, 0], radius = 0.12 }]"#;

#[track_caller]
pub fn check(weapon: &str, shooter: &str, target: &str, rest: &str, outcome: ShotOutcome, sentence: &str) {
    for start in [0.0, 1.7e9] {
        let text = format!(
            r#"duration = 11
               start = {start}
               weapon.gun = {{ damage = 20, {weapon} }}
               material.wood = {{ resistance = 1 }}
               player = [{{ name = "A", at = [0, 0, 0], {shooter} }}, {{ name = "B", {target} }}]
               fire = [{{ by = "A", weapon = "gun", time = 0.5, direction = [1, 0, 0] }}]
               {rest}"#
        );
        let report = report(&run(Scenario::from_toml(text, "case.toml").unwrap())).unwrap();
        assert_eq!((verdicts(&report), report.shots[0].outcome), (vec![sentence], outcome), "from {start}");
        assert_eq!(report.shots[0].disagrees, sentence.contains("screen"));
    }
}

pub fn wall(x: f64, rest: &str) -> String {
    format!("block = [{{ min = [{x}, -5, -5], max = [{}, 5, 5], material = \"wood\", {rest} }}]", x + 0.1)
}

#[test]
fn hits_and_misses() {
    for speed in ["speed = 900", "speed = 20", r#"speed = "instant""#] {
        let at = |z: f64| format!("at = [20, 0, {z}], {HEAD}");
        check(speed, "ping = 0.1", &at(0.1), "", Hit, "hit B's head for 20 damage");
        check(speed, "ping = 0.1", &at(0.16), "", Miss, "missed B's head by 4 cm");
        check(speed, "host = true", &at(-0.122), "", Miss, "missed B's head by 2 mm");
        check(&format!("{speed}, radius = 0.1"), "ping = 0", &at(1.72), "", Miss, "missed B's head by 1.5 m");
        check(
            &format!("{speed}, range = 50"),
            "ping = 0",
            &at(9.0),
            "",
            Miss,
            "passed nobody within 5 m and ran out of range",
        );
    }
}

#[test]
fn a_flight_that_the_game_ends_goes_no_further() {
    let end = r#"change = [{ shooter = "A", time = 1, to = "end" }]"#;
    let target = format!("at = [7.12, 0, 0], {HEAD}");
    check(
        "speed = 10",
        "host = true",
        &target,
        end,
        Miss,
        "came within 2 m of B's head; the game ended it after 500 ms",
    );
}

#[test]
fn every_shape_and_a_falling_bullet() {
    let capsule = r#"at = [20, 0, 0], hitboxes = [{ zone = "leg", a = [0, -0.4, 0], b = [0, -1, 0], radius = 0.1 }]"#;
    check("speed = 900", "ping = 0", capsule, "", Miss, "missed B's leg by 30 cm");
    // Turned by 45°, a corner of the box reaches 0.283 m towards the flight.
    let pack =
        r#"at = [20, 0, 1], hitboxes = [{ zone = "pack", center = [0, 0, 0], half = [0.2, 0.2, 0.2], yaw = 45 }]"#;
    check("speed = 900", "ping = 0", pack, "", Miss, "missed B's pack by 72 cm");
    // It drops 0.196 m in 0.2 s.
    check(
        "speed = 100, gravity_scale = 1",
        "ping = 0",
        &format!("at = [20, 0, 0], {HEAD}"),
        "",
        Miss,
        "missed B's head by 8 cm",
    );
}

#[test]
fn a_clamped_rewind() {
    // The shot arrives 0.2 s late, and B crosses the line at 3 m/s just as it is fired.
    let runner = format!("path = [{{ time = 0, at = [20, 0, -1.5] }}, {{ time = 1, at = [20, 0, 1.5] }}], {HEAD}");
    let gun = |max_rewind: f64| format!(r#"speed = "instant", max_rewind = {max_rewind}"#);
    check(&gun(0.5), "ping = 0.1", &runner, "", Hit, "hit B's head for 20 damage");
    check(&gun(0.18), "ping = 0.1", &runner, "", Hit, "hit B's head for 20 damage; the rewind was clamped by 20 ms");
    let sentence = "missed B's head by 6 cm; the rewind was clamped by 60 ms; \
                    the shooter's screen showed a hit on B, drawn 18 cm from the server's pose";
    check(&gun(0.14), "ping = 0.1", &runner, "", Miss, sentence);

    let latecomer = format!("path = [{{ time = 0, at = [20, 0, -1.68] }}, {{ time = 1, at = [20, 0, 1.32] }}], {HEAD}");
    let sentence = "hit B's head for 20 damage; the rewind was clamped by 60 ms; \
                    the shooter's screen showed a miss, with B drawn 18 cm from the server's pose";
    check(&gun(0.14), "ping = 0.1", &latecomer, "", Hit, sentence);
}

#[test]
fn cover_and_range() {
    let (body, aside) = ("at = [20, 0, 0]", "at = [20, 0, 0.8]");
    for speed in ["speed = 900", r#"speed = "instant""#] {
        check(speed, "ping = 0.1", body, &wall(18.0, ""), Blocked, "was stopped by wood 1.5 m short of B's body");
        check(
            speed,
            "ping = 0.1",
            aside,
            &wall(18.0, ""),
            Miss,
            "was stopped by wood, and would have missed B's body by 30 cm",
        );
        check(speed, "ping = 0.1", aside, &wall(25.0, ""), Miss, "missed B's body by 30 cm");
        check(speed, "ping = 0.1", body, &wall(18.0, "vanishes = 0.1"), Hit, "hit B's body for 20 damage");
        let door = wall(18.0, "velocity = [0, 0, 1]");
        check(speed, "ping = 0.1", body, &door, Blocked, "was stopped by moving wood 1.5 m short of B's body");
        check(&format!("{speed}, range = 15"), "ping = 0", body, "", Miss, "ran out of range 4.5 m short of B's body");
        let piercing = format!("{speed}, penetration = 0.4");
        check(&piercing, "ping = 0", body, &wall(10.0, ""), Hit, "hit B's body for 15 damage, through wood");
    }
    let bouncing = "speed = 900, ricochet = { angle = 90, count = 1, restitution = 0.5 }";
    check(bouncing, "ping = 0", body, &wall(10.0, ""), Blocked, "bounced off wood 9.5 m short of B's body");
    check(bouncing, "ping = 0", "at = [-5, 0, 0]", &wall(10.0, ""), Hit, "hit B's body for 5 damage, off wood");
}

#[test]
fn a_slowed_bullet_meets_its_target_later() {
    // The wood halves its speed, so it is at x = 30 after 0.5 s, when B has sunk to 1 m below the line.
    let sinking = "path = [{ time = 0, at = [30, 1, 0] }, { time = 2, at = [30, -3, 0] }]";
    for (rest, cover) in [("", "wood"), ("velocity = [0, 0, 0.1]", "moving wood")] {
        check(
            "speed = 100, penetration = 0.13333333",
            "ping = 0",
            sinking,
            &wall(10.0, rest),
            Miss,
            &format!("missed B's body by 50 cm, after passing through {cover}"),
        );
    }
}

#[test]
fn so_it_does_where_the_games_physics_skips_back_faces() {
    let file = "weapon.gun = { speed = 100, damage = 1, penetration = 0.13333333 }\nmaterial.wood = { resistance = 1 }";
    let weapons = Weapons::from_toml(file).unwrap();
    let mut server = Server::new(weapons.clone(), ServerSettings::default()).unwrap();
    let shot = Shooter::new(ActorId(1)).fire(&weapons, &Fire::new(WeaponId(0), 0.0, [0.0; 3], [1.0, 0.0, 0.0]));
    let bytes = recorded(|recorder| {
        server.set_recorder(recorder).unwrap();
        server.fire(&shot.unwrap().unwrap(), &Terms::default()).unwrap();
        let body = [Hitbox::sphere(Zone(0xabc), [0.0; 3], 0.5)];
        for now in (0..330).map(|tick| f64::from(tick) / 30.0) {
            server.record(now, &[Target::new(ActorId(2), [30.0, -2.0 * now, 0.0], &body)]).unwrap();
            server.step(now, &mut Wall(fastrand::Rng::with_seed(1))).unwrap();
        }
    });
    assert_eq!(
        verdicts(&report(&bytes).unwrap()),
        ["missed actor 2's zone 00000abc by 50 cm, after passing through wood"]
    );
}

#[test]
fn splash_and_pellets() {
    let rocket = "speed = 50, range = 20, splash = { radius = 4, damage = 80 }";
    check(
        rocket,
        "ping = 0",
        "at = [20, 0, 2.5]",
        "",
        Splash,
        "burst 2 m from B's body; its splash hit B for 40 damage",
    );
    check(
        rocket,
        "ping = 0",
        "at = [20, 0, 5]",
        "",
        Miss,
        "burst 4.5 m from B's body; its splash fell 50 cm short of B",
    );
    let sentence = "was stopped by wood 1.5 m short of B's body; cover shielded B from its splash";
    check(rocket, "ping = 0", "at = [20, 0, 0]", &wall(18.0, ""), Blocked, sentence);
    check("speed = 400, pellets = 8", "ping = 0", "at = [5, 0, 0]", "", Hit, "8 of its 8 pellets hit B for 160 damage");
    let sentence = "none of its 8 pellets hit; the nearest missed B's body by 50 cm";
    check("speed = 400, pellets = 8", "ping = 0", "at = [5, 1, 0]", "", Miss, sentence);
}

#[test]
fn shots_that_did_not_count() {
    let (gun, body) = ("speed = 900", "at = [20, 0, 0]");
    check(gun, "ammo = 0", body, "", Refused, "was refused: the game's rules said no");
    check(gun, "outage = [0.4, 3]", body, "", Refused, "was refused: it was 2.5 s old when it arrived");
    check(gun, "outage = [0.4, 19]", body, "", Unresolved, "was never judged by the server");
    check("speed = 1, lifetime = 20", "ping = 0", body, "", Unresolved, "was still in flight when the recording ended");
    let friend = r#"at = [20, 0, 0], team = "red""#;
    check(gun, r#"team = "red""#, friend, "", Miss, "passed through B's body, since they are teammates");
    let sentence = "missed B, who had no hitboxes on the server; the rewind was clamped by 60 ms; \
                    the shooter's screen showed a hit on B";
    check("speed = 900, max_rewind = 0.14", "ping = 0.1", "at = [20, 0, 0], dies = 0.55", "", Miss, sentence);
}

#[test]
fn a_repeat() {
    // The link drops repeats before they are judged, so a refusal's reason is changed by hand. It is its last field.
    let text = r#"weapon.gun = { speed = 900, damage = 20 }
                  player = [{ name = "A", at = [0, 0, 0], ammo = 0 }]
                  fire = [{ by = "A", weapon = "gun", time = 0.5, direction = [1, 0, 0] }]"#;
    let bytes = with_entries_changed(&run(Scenario::from_toml(text, "case.toml").unwrap()), EVENTS, |fields| {
        if fields.starts_with(&[1, 1]) {
            *fields.last_mut().unwrap() = 8;
        }
    });
    assert_eq!(verdicts(&report(&bytes).unwrap()), ["was refused: it had come before, or came after a later shot"]);
}

#[test]
fn a_target_inside_cover() {
    for speed in ["speed = 900", "speed = 30", r#"speed = "instant""#] {
        for (far_side, shooter) in [(13, "ping = 0.1"), (13, "host = true"), (30, "ping = 0.1"), (30, "host = true")] {
            let stack = format!(r#"block = [{{ min = [10, -5, -5], max = [{far_side}, 5, 5], material = "wood" }}]"#);
            let weapon = format!("{speed}, penetration = 5");
            check(&weapon, shooter, "at = [11.5, 0, 0]", &stack, Hit, "hit B's body for 16 damage, through wood");
        }
    }
}

#[test]
fn a_wide_pellet_whose_centre_does_not_see_the_target() {
    let (bolt, sentence) =
        ("speed = 50, radius = 0.5", "reached B's body only with its rim, through cover or behind its start");
    for claims in ["", "claims = true\n"] {
        let alongside = format!("{claims}block = [{{ min = [5, -5, 0.1], max = [15, 5, 0.2] }}]");
        check(bolt, "ping = 0.1", "at = [10, 0, 0.8]", &alongside, Miss, sentence);
        check(bolt, "ping = 0.1", "at = [-0.7, 0, 0]", claims, Miss, sentence);
        let ahead = format!("{claims}{}", wall(10.0, ""));
        check(bolt, "ping = 0.1", "at = [10.7, 0, 0]", &ahead, Blocked, "was stopped by wood 20 cm short of B's body");
    }
}
