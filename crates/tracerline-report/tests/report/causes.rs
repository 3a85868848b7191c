//! What a verdict is about: blasts, screens that differ, bystanders, changed flights and flights with no end.

use tracerline::*;
use tracerline_report::ShotOutcome::{self, *};
use tracerline_report::{Report, ShotSummary};
use tracerline_sim::Scenario;

use crate::support::*;
use crate::verdicts::{HEAD, check, wall};

/// A fires along +X from the origin, at time 0.5.
fn duel(weapon: &str, shooter: &str, others: &str, rest: &str) -> Vec<u8> {
    let text = format!(
        r#"duration = 4
           weapon.gun = {{ damage = 20, {weapon} }}
           player = [{{ name = "A", at = [0, 0, 0], {shooter} }}, {others}]
           fire = [{{ by = "A", weapon = "gun", time = 0.5, direction = [1, 0, 0] }}]
           {rest}"#
    );
    run(Scenario::from_toml(text, "case.toml").unwrap())
}

#[track_caller]
fn expect(recording: &[u8], outcome: ShotOutcome, target: Option<&str>, sentence: &str) -> ShotSummary {
    let shot = report(recording).unwrap().shots.remove(0);
    assert_eq!((shot.verdict.as_str(), shot.outcome, shot.target.as_deref()), (sentence, outcome, target));
    shot
}

const ROCKET: &str = "speed = 50, range = 20, splash = { radius = 4, damage = 80 }";

#[test]
fn a_blast_names_all_in_its_reach() {
    let crowd = r#"{ name = "Near", at = [20, 0, 1.5] }, { name = "Hid", at = [20, 0, -2.5] },
                   { name = "Far", at = [20, 0, 3.5] }, { name = "Out", at = [20, 0, 6] }"#;
    let screen = "block = [{ min = [15, -5, -1.2], max = [25, 5, -1] }]";
    let sentence = "burst 1 m from Near's body; its splash hit Near and Far for 80 damage; \
                    cover shielded Hid from its splash";
    expect(&duel(ROCKET, "", crowd, screen), Splash, Some("Near"), sentence);
    let sentence = "burst 2 m from Hid's body; cover shielded Hid from its splash";
    expect(&duel(ROCKET, "", r#"{ name = "Hid", at = [20, 0, -2.5] }"#, screen), Blocked, Some("Hid"), sentence);
}

#[test]
fn a_rocket_that_grazes_someone_says_so_and_is_about_whom_it_hurt() {
    let others = r#"{ name = "B", at = [10, 0, 0.6] }, { name = "C", at = [20, 0, 2.5] }"#;
    expect(
        &duel(ROCKET, "", others, ""),
        Splash,
        Some("C"),
        "missed B's body by 10 cm; its splash hit C for 40 damage",
    );
}

#[test]
fn cover_on_the_screen_alone_is_a_disagreement() {
    let body = r#"{ name = "B", at = [20, 0, 0] }"#;
    let door = |material: &str| {
        format!(
            r#"material.wood = {{ resistance = 1 }}
               block = [{{ min = [10, -2, -3], max = [11, 2, 3], velocity = [0, 0, -6], material = "{material}" }}]"#
        )
    };
    // Its screen is 0.2 s late, and the wood is too thick for the bullet.
    for (weapon, material) in [("speed = 900", "steel"), ("speed = 900, penetration = 0.5", "wood")] {
        let recording = duel(weapon, "ping = 0.1, sees_late = 0.2", body, &door(material));
        let sentence = format!(
            "hit B's body for 20 damage; \
             the shooter's screen showed it stopped by moving {material}, drawn 1.2 m from the server's pose"
        );
        assert!(expect(&recording, Hit, Some("B"), &sentence).disagrees);
        assert_eq!(report(&recording).unwrap().figures.agreement, Some(0.0));
    }
    let through = duel("speed = 900, penetration = 5", "sees_late = 0.2", body, &door("wood"));
    assert!(!expect(&through, Hit, Some("B"), "hit B's body for 20 damage").disagrees);
}

#[test]
fn another_zone_is_a_disagreement() {
    let target = r#"at = [20, 0, 0], hitboxes = [{ zone = "head", center = [0, 0.3, 0], radius = 0.15 },
                                                 { zone = "body", center = [0, 0, 0], radius = 0.15 }]"#;
    let sentence = "hit B's body for 20 damage; \
                    the shooter's screen showed a hit on B's head, drawn 30 cm from the server's pose";
    for speed in ["speed = 900", r#"speed = "instant""#] {
        check(speed, "ping = 0.1, sees_off = [0, -0.3, 0]", target, "", Hit, sentence);
        check(speed, "ping = 0.1, sees_off = [0, -0.1, 0]", target, "", Hit, "hit B's body for 20 damage");
    }
}

#[test]
fn a_flight_that_the_recording_cuts_off_has_no_verdict() {
    let aside = format!(r#"{{ name = "B", at = [5, 0, 0.16], {HEAD} }}"#);
    let sentence = "was still in flight when the recording ended; until then it missed B's head by 4 cm";
    expect(&duel("speed = 10", "", &aside, ""), Unresolved, Some("B"), sentence);
    let mine = r#"speed = 10, on_cover = "stick", splash = { radius = 1, damage = 9 }"#;
    expect(&duel(mine, "", "", &wall(3.0, "")), Unresolved, None, "had not burst when the recording ended");
    let sentence = "hit B's body for 20 damage; it was still in flight when the recording ended";
    expect(&duel("speed = 10, pierce = 1", "", r#"{ name = "B", at = [5, 0, 0] }"#, ""), Hit, Some("B"), sentence);

    // Wherever a match is cut, even within a step, a shot has its true outcome or none.
    let whole = recorded(|recorder| _ = play(Some(recorder), |game| game.seconds = 2.0));
    let truth = report(&whole).unwrap().shots;
    let mut unresolved = 0;
    for lost in (1..chunks(&whole).len() / 4).step_by(2) {
        let cut = edited(&whole, |chunks| chunks.truncate(chunks.len() - lost));
        for shot in report(&cut).map_or(Vec::new(), |report| report.shots) {
            let same = truth.iter().find(|same| (&same.shooter, same.number) == (&shot.shooter, shot.number)).unwrap();
            assert!([same.outcome, Unresolved].contains(&shot.outcome), "{shot:?} {same:?}");
            unresolved += u32::from(shot.outcome != same.outcome);
        }
    }
    assert!(unresolved > 0);
}

#[test]
fn a_bystander_is_not_the_one_who_was_missed() {
    let gun = r#"speed = "instant", range = 300"#;
    for place in ["-1.2, 0, 0", "0, 0, 0.7", "0.4, 0, -0.7", "3, 0, 1.2"] {
        let others = format!(r#"{{ name = "By", at = [{place}] }}, {{ name = "B", at = [40, 0, 1.4] }}"#);
        expect(&duel(gun, "", &others, ""), Miss, Some("B"), "missed B's body by 90 cm");
    }
    let beside = r#"{ name = "By", at = [0, 0, 1] }"#;
    expect(&duel(gun, "", beside, ""), Miss, None, "had nobody in its line of fire and ran out of range");
    let far_behind = r#"{ name = "B", at = [10, 0, 0.75] }, { name = "Far", at = [200, 0, 4.5] }"#;
    expect(&duel(gun, "", far_behind, ""), Miss, Some("B"), "missed B's body by 25 cm");
}

#[test]
fn every_verdict_names_the_cover_on_its_way() {
    let cover = r#"material = { wood.resistance = 1, glass.resistance = 1 }
        block = [{ min = [5, -5, -5], max = [5.1, 5, 5], material = "wood" },
                 { min = [8, -5, -5], max = [8.1, 5, 5], material = "glass" },
                 { min = [15, -5, -5], max = [16, 5, 5], material = "steel" }]"#;
    let (gun, after) = (r#"speed = "instant", penetration = 0.4"#, "after passing through wood and glass");
    for (weapon, place, outcome, sentence) in [
        ("", "20, 0, 0", Blocked, format!("was stopped by steel 4.5 m short of B's body, {after}")),
        ("", "0, 0, 50", Miss, format!("passed nobody within 5 m and was stopped by steel, {after}")),
        (", pellets = 2", "12, 0, 0", Hit, "2 of its 2 pellets hit B for 20 damage, through wood and glass".into()),
    ] {
        let recording = duel(&format!("{gun}{weapon}"), "", &format!(r#"{{ name = "B", at = [{place}] }}"#), cover);
        expect(&recording, outcome, (outcome != Miss).then_some("B"), &sentence);
    }
}

#[test]
fn a_relaunched_pellet_goes_by_its_new_weapon_and_owner() {
    let others = r#"{ name = "B", at = [12, 0, 0], team = "blue" }"#;
    // It comes back 1 m to the side of A, wider, and for longer than its first weapon lasts.
    let change = |rest: &str| {
        format!(
            r#"weapon.wide = {{ speed = 10, damage = 1, radius = 0.2, lifetime = 2 }}
               change = [{{ shooter = "A", time = 1.5, to = "relaunch", velocity = [-10, 0, 1], {rest} }}]"#
        )
    };
    let recording =
        duel("speed = 10, lifetime = 1.1", r#"team = "red""#, others, &change(r#"owner = "B", weapon = "wide""#));
    expect(&recording, Miss, Some("A"), "missed A's body by 30 cm; the game relaunched it as wide for B after 1 s");
    let friend = format!(r#"{others}, {{ name = "C", at = [5, 0, 0.7], team = "blue" }}"#);
    let recording =
        duel("speed = 10, lifetime = 1.1", r#"team = "red""#, &friend, &change(r#"owner = "B", weapon = "gun""#));
    let sentence = "passed through C's body, since they are teammates; the game relaunched it for B after 1 s";
    expect(&recording, Miss, Some("C"), sentence);
}

/// A plane through the origin that falls by 60° towards +X.
struct Cliff;

impl Level for Cliff {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        let normal = [0.75_f64.sqrt(), 0.5, 0.0];
        let along_normal = |vector: [f64; 3]| vector[0] * normal[0] + vector[1] * normal[1];
        for (ray, hit) in rays.iter().zip(hits) {
            let distance = -along_normal(ray.origin) / along_normal(ray.direction);
            let meets = along_normal(ray.direction) < 0.0 && (0.0..=ray.length).contains(&distance);
            *hit = meets.then(|| RayHit::new(distance, normal, Material::named("rock"), 0));
        }
    }
}

/// The game itself fires one shot, at a body that stands still.
fn alone(weapon: &str, from: [f64; 3], body: [f64; 3], level: &mut dyn Level, rules: &mut impl Rules) -> Vec<u8> {
    let weapons = Weapons::from_toml(format!("weapon.gun = {{ damage = 20, lifetime = 2, {weapon} }}")).unwrap();
    let shot = Shooter::new(ActorId(1)).fire(&weapons, &Fire::new(WeaponId(0), 0.0, from, [1.0, 0.0, 0.0]));
    let mut server = Server::new(weapons, ServerSettings::default()).unwrap();
    recorded(|recorder| {
        server.set_recorder(recorder).unwrap();
        recorder.add_name("rock");
        recorder.name_actor(ActorId(2), "B");
        server.fire(&shot.unwrap().unwrap(), &Terms::default()).unwrap();
        let hitboxes = [Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.5)];
        for now in (0..70).map(|tick| f64::from(tick) / 30.0) {
            server.record(now, &[Target::new(ActorId(2), body, &hitboxes)]).unwrap();
            server.step_with(now, level, rules).unwrap();
        }
    })
}

#[test]
fn hops_down_a_slope_are_no_bounces() {
    let pebble = "speed = 0.1, gravity_scale = 1, ricochet = { angle = 90, count = 3, restitution = 0.3 }";
    let recording =
        alone(pebble, [0.01, 0.01, 0.0], [3.0, -27.0_f64.sqrt(), 1.0], &mut Cliff, &mut |_: &mut Request| {});
    expect(&recording, Miss, Some("B"), "missed B's body by 50 cm, after sliding down rock");
}

struct Immune;

impl Rules for Immune {
    fn meet(&mut self, encounter: &mut Encounter<'_>) {
        encounter.pass();
    }
}

#[test]
fn the_games_rules_are_told_from_cover() {
    let recording = alone("speed = 20", [0.0; 3], [10.0, 0.0, 0.0], &mut NoLevel, &mut Immune);
    expect(&recording, Miss, Some("B"), "reached B's body, but the game's rules kept it from hitting");
    let recording = alone(ROCKET, [0.0; 3], [20.0, 0.0, 2.5], &mut NoLevel, &mut Immune);
    expect(&recording, Miss, Some("B"), "burst 2 m from B's body; the game's rules spared B its splash");
}

#[test]
fn a_screen_of_another_match_gets_a_warning() {
    let side = |server: bool, ticks: std::ops::Range<u32>| {
        let mut game = crate::game::Game::new();
        game.play(0..ticks.start);
        file(&recorded(|recorder| {
            if server {
                game.server.set_recorder(recorder).unwrap()
            } else {
                game.client.set_recorder(recorder)
            }
            game.play(ticks);
        }))
    };
    let warnings = |client| Report::read(&[side(true, 0..120), side(false, client)], |_| {}).unwrap().warnings;
    assert_eq!(warnings(0..120), [""; 0]);
    // None of its shots has the number of one of the server's.
    let warnings = warnings(200..260);
    assert!(warnings[0].ends_with("lacks 10 of its 10 shots; are the files of one match?"), "{warnings:?}");
}
