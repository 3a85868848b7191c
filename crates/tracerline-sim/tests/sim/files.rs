//! Mistakes in scenarios, and the files that they name.

use tracerline::Weapons;
use tracerline_sim::{Scenario, absent_materials};

const START: &str = "weapon.rifle = { speed = 900, damage = 25 }\n[[player]]\nname = 'Ann'\nat = [0, 0, 0]\n";
const FIRE: &str = "[[fire]]\nby = 'Ann'\nweapon = 'rifle'\ntime = 0.5\n";

fn refusal(text: &str) -> String {
    Scenario::from_toml(text, "s.toml").and_then(|scenario| scenario.run(|_| {})).unwrap_err().to_string()
}

#[test]
fn a_mistake_names_the_file_the_line_the_key_and_the_cause() {
    for (rest, message) in [
        ("pign = 0.1", "line 5: `player[0].pign` is not a known key; did you mean `ping`?"),
        ("loss = 2", "line 5: `player[0].loss` is 2, but must be from 0 to 1"),
        ("sees_late = -0.1", "line 5: `player[0].sees_late` is -0.1, but must be from 0 to 60"),
        ("sees_off = [0, 20000, 0]", "line 5: `player[0].sees_off[1]` is 20000, but must be from -10000 to 10000"),
        ("ping = nan", "line 5: `player[0].ping` must be a finite number, but is nan"),
        ("joins = 2\nleaves = 1", "line 6: `player[0].leaves` comes before `joins`"),
        ("path = []", "line 2: `player[0]` needs either `at` or `path`, and not both"),
        ("hitboxes = [{ a = [0, 0, 0], radius = 1 }]", "line 5: `player[0].hitboxes[0].b` is required"),
        ("[[player]]\nname = 'Ann'", "line 6: `player[1].name` is the name of an earlier player"),
        ("[[block]]\nmin = [1, 1, 1]\nmax = [0, 2, 2]", "line 7: `block[0].max` must be at least `min` on every axis"),
        ("[[expect]]\nevent = 'impakt'", "line 6: `expect[0].event` can never match; did you mean `impact`?"),
        ("[[expect]]\ntarget = 'Anne'", "line 6: `expect[0].target` names no player; did you mean `Ann`?"),
        ("[[expect]]\nweapon = 'rifel'", "line 6: `expect[0].weapon` names no weapon; did you mean `rifle`?"),
        ("[[expect]]\ncount = -1", "line 6: `expect[0].count` must be a whole number, 0 or more, but is -1"),
        (FIRE, "line 5: `fire[0]` needs either `toward` or `direction`, and not both"),
        (&format!("{FIRE}toward = [0, 0, 0]"), "line 5: `fire[0]` cannot be fired: the shot's direction has no length"),
    ] {
        assert_eq!(refusal(&format!("{START}{rest}")), format!("s.toml: {message}"));
    }
    let runaway = "[[block]]\nmin = [999000, 0, 0]\nmax = [999001, 1, 1]\nvelocity = [1000, 0, 0]";
    assert!(refusal(&format!("{START}{runaway}")).starts_with("s.toml: cannot be played: a target's position"));
    assert!(refusal("").contains("`player` must list from 1"));
    assert!(
        refusal(&format!("level = 'absent.glb'\n{START}"))
            .contains("line 1: `level` names a file that cannot be used: absent.glb")
    );
}

#[test]
fn a_slip_in_a_scenario_is_shown_with_its_right_spelling() {
    for (rest, right) in [
        ("ping = 150ms", "ping = 0.15"),
        ("muzzle = (0, -.2, 0)", "muzzle = [0, -0.2, 0]"),
        ("muzzle = 0, 1, 0", "muzzle = [0, 1, 0]"),
        ("team = Red Army", "team = \"Red Army\""),
        ("level = \"C:\\maps\\yard.obj\"", "level = 'C:\\maps\\yard.obj'"),
        ("[fire]", "[[fire]]"),
        ("path = [\n{ time = 0,5, at = [0, 0, 0] },\n]", "{ time = 0.5, at = [0, 0, 0] },"),
    ] {
        let refusal = refusal(&format!("{START}{rest}"));
        assert!(refusal.ends_with(&format!("write `{right}`")), "{refusal}");
    }
}

#[test]
fn a_scenario_that_would_take_gigabytes_is_refused_before_it_plays() {
    let crowd: String = (0..100).map(|number| format!("[[player]]\nname = 'p{number}'\nat = [0, 0, 0]\n")).collect();
    assert!(refusal(&format!("pool = 1000000\n{crowd}")).ends_with("most is for a `pool` for each player"));
    let movers = "[[block]]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\nvelocity = [0, 0, 0]\n".repeat(5000);
    assert!(refusal(&format!("tick_rate = 1000\n{START}{movers}")).contains("the poses that are recorded"));
    assert!(refusal(&format!("level = '{}'\n{START}", "x".repeat(100_000))).len() < 500);

    let long_list = format!("expect = [{}]\n{START}", "{ count = 0 },".repeat(70_000));
    assert!(Scenario::from_toml(long_list, "s.toml").is_ok());
}

#[test]
fn a_mistake_in_claims_is_named() {
    let (good, off) = ("{ target = 'Ann', zone = 'body' }", "line 10: `fire[0].claim` needs `claims` to be on");
    for (claims, claim, message) in [
        ("", good, off),
        ("claims = false", good, off),
        ("claims = 1", good, "line 1: `claims` must be true, false or a table"),
        ("claims = { slak = 1 }", good, "line 1: `claims.slak` is not a known key; did you mean `slack`?"),
        ("claims = { slack = -1 }", good, "line 1: `claims.slack` is -1, but must be from 0 to 10"),
        ("claims = { window = 2 }", good, "line 1: `claims.window` is 2, but must be from 0 to 1"),
        ("claims = { deadline = 2 }", good, "line 1: `claims.deadline` is 2, but must be from 0 to 1"),
        ("claims = { horizon = 61 }", good, "line 1: `claims.horizon` is 61, but must be from 0 to 60"),
        ("claims = true", "true", "line 10: `fire[0].claim` must be a table"),
        ("claims = true", "{ target = 'Ann' }", "line 10: `fire[0].claim.zone` is required"),
        (
            "claims = true",
            "{ target = 'Anne', zone = 'body' }",
            "`fire[0].claim.target` names no player; did you mean `Ann`?",
        ),
        (
            "claims = true",
            "{ target = 'Ann', zone = 'bodi' }",
            "`fire[0].claim.zone` names no zone of that player; did you mean `body`?",
        ),
    ] {
        let refusal = refusal(&format!("{claims}\n{START}{FIRE}claim = {claim}\ndirection = [1, 0, 0]"));
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn a_weapons_file_is_found_beside_the_scenario_and_shares_its_materials() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("arms.toml"), "weapon.drill = { speed = 400, damage = 100, penetration = 0.4 }")
        .unwrap();
    let text = r#"
        weapons = "arms.toml"
        material.wood = { resistance = 1 }
        block = [{ min = [5, -1, -1], max = [5.1, 1, 1], material = "wood" }]
        player = [{ name = "A", at = [0, 0, 0] }, { name = "B", at = [9, 0, 0] }]
        fire = [{ by = "A", weapon = "drill", time = 0.1, direction = [1, 0, 0] }]
        expect = [{ event = "hit", damage = 75 }]
    "#;
    assert!(Scenario::from_toml(text, folder.path().join("s.toml")).unwrap().run(|_| {}).unwrap()[0].held);

    std::fs::write(folder.path().join("arms.toml"), "\nweapon.drill = { speed = 400 }").unwrap();
    let message = Scenario::from_toml(text, folder.path().join("s.toml")).unwrap_err().to_string();
    assert!(message.ends_with("arms.toml: line 2: `weapon.drill.damage` is required"), "{message}");
}

#[test]
fn a_material_that_the_level_lacks_gets_one_warning() {
    let text = "weapon.a = { speed = 1, damage = 1, impacts = { glas = 'x', wood = 'y', target = 'z', default = 'w' } }
                weapon.b = { speed = 1, damage = 1, styles.hot = { glas = 'x' } }";
    let warnings = absent_materials(&Weapons::from_toml(text).unwrap(), ["glass", "wood"]);
    assert_eq!(warnings, ["weapon `a` names the material `glas`, which the level lacks; did you mean `glass`?"]);
}

/// Recordings and shot messages name weapons by their fingerprints.
#[test]
fn the_keys_for_abilities_of_release_0_2_are_read() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/0.2");
    let verdicts = Scenario::read(folder.join("changes.toml")).unwrap().run(|_| {}).unwrap();
    assert_eq!(verdicts.iter().map(|verdict| verdict.held).collect::<Vec<_>>(), [true; 7], "{verdicts:?}");
    let weapons = tracerline_sim::read_weapons(&folder.join("weapons.toml")).unwrap();
    let fingerprints: Vec<_> = weapons.iter().filter_map(|(id, _)| weapons.fingerprint(id)).collect();
    assert_eq!(
        fingerprints,
        [0x8733_435e, 0x5804_9bc4, 0x1f1c_ea51, 0x7227_c2cc, 0xfe30_ccd5, 0xb9de_a036, 0xf6ce_05c0]
    );
}
