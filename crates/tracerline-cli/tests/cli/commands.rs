//! `match`, `run`, `check` and `range`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::folder::Folder;

const RIFLE: &str = "[weapon.rifle]\nspeed = 500\ndamage = 40\ngravity_scale = 1\nfalloff = [[0, 1.0], [1000, 0.0]]\n";
const SQUARE: &str = "usemtl glass\nv 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nf 1 2 3 4\n";

fn duel(damage: u32) -> String {
    format!(
        "weapon.rifle = {{ speed = 900, damage = 25 }}
        player = [{{ name = 'A', at = [0, 0, 0] }}, {{ name = 'B', at = [20, 0, 0] }}]
        fire = [{{ by = 'A', weapon = 'rifle', time = 0.5, toward = [20, 0, 0] }}]
        expect = [{{ event = 'hit', damage = {damage} }}]"
    )
}

#[test]
fn a_match_prints_every_figure_and_the_same_arguments_give_the_same_digest() {
    let folder = Folder::with(&[]);
    let figures = folder.json("match --players 6 --seconds 1");
    let keys = "/shots_fired /shots_accepted /shots_rejected /pellets /hits /agreement /shown /duplicate_effects
        /false_impacts /bytes_per_shot /server_tick_us/p50 /server_tick_us/p99 /client_frame_us/max /pool/capacity
        /pool/peak /pool/evicted /pool/live_at_end /kept /unseen /hit_counts/heads_seen /hit_delay_ms/p50
        /hit_delay_ms/p99 /hit_delay_ms/instant/hits";
    for key in keys.split_whitespace() {
        assert!(figures.pointer(key).is_some_and(Value::is_number), "{key}");
    }
    let (status, table, error) = folder.run("--players 6 --seconds 1");
    assert_eq!((status, error.as_str()), (0, ""));
    assert!(table.contains(figures["digest"].as_str().unwrap()), "{table}");
}

#[test]
fn each_way_of_drawing_plays_a_match_of_its_own() {
    let folder = Folder::with(&[]);
    let options = ["--smoothing=newest", "--smoothing=extrapolated", "--animation=local", "--animation=still"];
    let options = options.into_iter().chain(["--view-error=0.08", "--ping-spread=0.1", "--relevance=1", "--seed=1"]);
    let outcomes: BTreeSet<String> = options
        .map(|option| folder.json(&format!("match --players 8 --seconds 2 {option}")))
        .map(|figures| format!("{} {}", figures["digest"], figures["shown"]))
        .collect();
    assert_eq!(outcomes.len(), 8, "{outcomes:?}");

    let arguments = "match --players 8 --seconds 2 --smoothing newest --ping-spread 0.1";
    let (figures, table) = (folder.json(arguments), folder.run(arguments).1);
    let (kept, counts) = (figures["kept"].as_f64().unwrap(), &figures["hit_counts"]);
    let kept = format!("{kept:.4}: {} of {} hits", counts["kept"], counts["seen"]);
    for words in [&kept, "100 to 200 ms ping", "heads kept", "unseen", "hit delay"] {
        assert!(table.contains(words), "{words} in {table}");
    }
}

#[test]
fn claims_and_cheats_have_their_figures_and_rows() {
    let folder = Folder::with(&[]);
    let arguments = "match --players 12 --seconds 2 --claims --cheats 2 --slack 0.3 --window 0.05";
    let (figures, table) = (folder.json(arguments), folder.run(arguments).1);
    for key in ["damage_ratio", "suspected", "suspected_within_100_shots", "head_share", "honest_head_share"] {
        assert!(figures["cheats"][key].is_number(), "{key} in {figures}");
    }
    let made = ["claims", "cheats"].map(|key| format!("{} made", figures[key]["made"]));
    for words in [&made[0], &made[1], "within 0.3 m and 0.05 s", "of 2 suspected", "times the damage"] {
        assert!(table.contains(words), "{words} in {table}");
    }
    let (status, _, error) = folder.run("match --slack 0.3");
    assert!(status == 2 && error.contains("--claims"), "{error}");
}

#[test]
fn run_exits_with_1_when_an_expectation_fails_and_still_logs_every_event() {
    let folder = Folder::with(&[("right.toml", &duel(25)), ("wrong.toml", &duel(30))]);
    assert_eq!(folder.run("run right.toml").0, 0);
    let (status, table, _) = folder.run("run right.toml wrong.toml");
    assert!(status == 1 && table.contains("FAILED  line 4") && table.ends_with("1 held, 1 failed\n"), "{table}");
    let (status, log, _) = folder.run("run wrong.toml --json");
    let events: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let hit = events.iter().find(|event| event["event"] == "hit").unwrap();
    assert_eq!(
        (status, &hit["shooter"], &hit["target"], hit["damage"].as_f64()),
        (1, &json!("A"), &json!("B"), Some(25.0))
    );
}

#[test]
fn check_describes_levels_and_weapons_and_warns_of_an_absent_material() {
    let weapons = format!("{RIFLE}impacts = {{ glas = 'shatter' }}");
    let folder = Folder::with(&[("pane.obj", SQUARE), ("guns.toml", &weapons)]);
    let level =
        json!({ "triangles": 2, "area": 6.0, "min": [0.0, 0.0, 0.0], "max": [2.0, 3.0, 0.0], "materials": ["glass"] });
    assert_eq!(folder.json("check pane.obj"), level);
    assert_eq!(folder.json("check guns.toml")["weapons"]["rifle"]["speed"], 500.0);
    let (status, _, warning) = folder.run("check guns.toml --level pane.obj");
    assert!(status == 0 && warning.contains("`glas`"), "{warning}");
}

#[test]
fn each_command_prints_the_warnings_of_the_files_that_it_reads() {
    let folder = Folder::with(&[
        ("nav.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\nrd_cs 19"),
        ("arms.toml", "[weapon.gun]\nspeed = 900\ndamage = 25\n[weapon.gun.zones]\nrate = 60"),
        ("duel.toml", "level = 'nav.obj'\nweapons = 'arms.toml'\nplayer = [{ name = 'A', at = [0, 0, 0] }]"),
    ]);
    let (level, weapons) =
        ("nav.obj: line 5: skipped a statement", "arms.toml: line 5: `weapon.gun.zones.rate` is taken");
    for (command, said) in [
        ("check nav.obj", &[level][..]),
        ("check arms.toml --level nav.obj", &[weapons, level]),
        ("range arms.toml gun", &[weapons]),
        ("match --players 2 --seconds 0.1 --weapons arms.toml", &[weapons]),
        ("run duel.toml", &[weapons, level]),
    ] {
        let (status, _, warnings) = folder.run(command);
        assert_eq!((status, warnings.lines().count()), (0, said.len()), "{command}: {warnings}");
        assert!(said.iter().all(|words| warnings.contains(words)), "{command}: {warnings}");
    }
}

#[test]
fn a_level_that_would_take_gigabytes_to_play_on_is_refused() {
    let strip = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": 3_300_000}],
    });
    let scenario = "level = 'vast.gltf'\nplayer = [{ name = 'A', at = [0, 0, 0] }]";
    let folder = Folder::with(&[("vast.gltf", &strip.to_string()), ("vast.toml", scenario)]);
    for command in ["match --level vast.gltf --record a.tlr", "run vast.toml --record b.tlr"] {
        let (status, _, message) = folder.run(command);
        assert!(status == 2 && message.contains("most is for the level's triangles"), "{command}: {message}");
    }
}

#[test]
fn check_lists_the_keys_of_abilities() {
    let weapons = include_str!("../../../tracerline-sim/tests/formats/0.2/weapons.toml");
    let folder = Folder::with(&[("guns.toml", weapons)]);
    let listed = folder.json("check guns.toml");
    for (weapon, key, value) in [
        ("missile", "thrust", json!({ "acceleration": 20.0, "max_speed": 30.0 })),
        ("missile", "homing", json!({ "turn": 180.0 })),
        ("missile", "remote", json!(true)),
        ("sticky", "on_cover", json!("stick")),
        ("bouncer", "on_target", json!("bounce")),
        ("bouncer", "children", json!("bomblet")),
        ("bomblet", "affects", json!("all")),
        ("mine", "proximity", json!({ "radius": 1.5, "arming": 0.2 })),
        ("wave", "radius_growth", json!(1.0)),
        ("disc", "priority", json!(["head"])),
        ("disc", "hits_shooter", json!(true)),
        ("disc", "no_ricochet", json!(["cloth"])),
    ] {
        assert_eq!(listed["weapons"][weapon][key], value, "{key}");
    }
}

#[test]
fn range_gives_the_parabola_and_a_plot_in_which_names_stay_text() {
    let folder = Folder::with(&[("guns.toml", &RIFLE.replace("rifle", "'<b>&'"))]);
    let rows = folder.json("range guns.toml <b>& --step 250 --plot plot.svg");
    assert_eq!(rows.as_array().unwrap().len(), 3);
    for (key, expected) in
        [("range", 500.0), ("time", 1.0), ("speed", 500.096), ("drop", 4.903), ("drift", 0.0), ("damage", 20.0)]
    {
        assert!((rows[2][key].as_f64().unwrap() - expected).abs() < 0.005, "{key} in {}", rows[2]);
    }
    let plot = folder.read("plot.svg");
    assert!(plot.contains("&lt;b&gt;&amp;") && !plot.contains("<b>") && plot.matches("<polyline").count() == 3);
}

#[test]
fn bad_input_exits_with_2_and_one_line_that_names_the_cause() {
    let files = [("guns.toml", RIFLE), ("bad.toml", &format!("{RIFLE}sped = 1")), ("bad.obj", "v 0 0 0\nf 1 2 3\n")];
    let folder = Folder::with(&files);
    folder.refuses("check bad.toml --json", &["bad.toml", "line 6", "sped", "`speed`"]);
    folder.refuses("match --weapons bad.toml", &["bad.toml", "line 6"]);
    folder.refuses("match --level bad.obj", &["bad.obj", "line 2"]);
    folder.refuses("match --loss 2", &["loss", "2"]);
    folder.refuses("match --ping NaN", &["ping", "NaN"]);
    folder.refuses("match --view-error -0.1", &["view-error is -0.1", "from 0 to 1"]);
    folder.refuses("match --ping-spread inf", &["ping-spread is inf"]);
    folder.refuses("match --relevance NaN", &["relevance is NaN"]);
    folder.refuses("match --cheats 1", &["--cheats needs --claims"]);
    folder.refuses("match --claims --players 4 --cheats 5", &["cheats is 5", "from 0 to 4"]);
    folder.refuses("match --claims --slack -1", &["slack", "-1"]);
    folder.refuses("match --claims --window NaN", &["window", "NaN"]);
    folder.refuses("run absent.toml", &["absent.toml"]);
    folder.refuses("check guns.txt", &["guns.txt", ".toml"]);
    folder.refuses("range guns.toml rifel", &["guns.toml", "`rifle`"]);
    folder.refuses("range guns.toml rifle --step 0", &["--step"]);
    folder.refuses("range guns.toml rifle --plot absent/plot.svg", &["absent/plot.svg"]);
}
