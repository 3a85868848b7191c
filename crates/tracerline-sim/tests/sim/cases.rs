//! Every scenario under `tests/cases` holds, also with other seeds and after weeks of uptime.

use std::path::{Path, PathBuf};

use tracerline_sim::{LogEvent, Scenario};

fn cases(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    assert!(!paths.is_empty());
    paths
}

fn all_hold(folder: &str) {
    let mut failures = Vec::new();
    for path in cases(folder) {
        let text = std::fs::read_to_string(&path).unwrap();
        for setting in ["", "seed = 2", "seed = 3", "start = 3000000.25"] {
            let key = setting.split('=').next().unwrap();
            if !setting.is_empty() && text.lines().any(|line| line.starts_with(key)) {
                continue;
            }
            let scenario = Scenario::from_toml(format!("{setting} {text}"), &path).unwrap();
            let verdicts = scenario.run(|_| {}).unwrap();
            assert!(!verdicts.is_empty(), "{path:?} expects nothing");
            failures.extend(verdicts.iter().filter(|verdict| !verdict.held).map(|verdict| {
                let nearest = verdict.nearest.as_ref().map_or(String::new(), |event| format!("\n    nearest: {event}"));
                format!(
                    "{}:{} {setting}: {}; found {}{nearest}",
                    path.display(),
                    verdict.line,
                    verdict.expected,
                    verdict.found
                )
            }));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn abilities() {
    all_hold("abilities");
}

#[test]
fn claims() {
    all_hold("claims");
}

#[test]
fn core() {
    all_hold("core");
}

#[test]
fn network() {
    all_hold("network");
}

#[test]
fn recovery() {
    all_hold("recovery");
}

#[test]
fn screens() {
    all_hold("screens");
}

#[test]
fn weapons() {
    all_hold("weapons");
}

#[test]
fn world() {
    all_hold("world");
}

/// Each hit's shooter, shot, pellet, target, zone and kind, in order, with its damage.
fn hits(text: &str, path: &Path) -> Vec<(String, f64)> {
    let mut hits = Vec::new();
    let log = |event: &LogEvent| {
        if event.text("event") == Some("hit") {
            let (names, numbers) = (
                ["shooter", "target", "zone"].map(|key| event.text(key)),
                ["shot", "pellet"].map(|key| event.number(key)),
            );
            hits.push((format!("{:?}", (names, numbers, event.flag("splash"))), event.number("damage").unwrap()));
        }
    };
    Scenario::from_toml(text, path).unwrap().run(log).unwrap();
    hits.sort_by(|a, b| a.0.cmp(&b.0));
    hits
}

#[test]
fn claims_change_no_hit_where_screens_are_exact() {
    let (mut compared, mut failures) = (0, Vec::new());
    for path in ["core", "network", "weapons", "world"].into_iter().flat_map(cases) {
        let text = std::fs::read_to_string(&path).unwrap();
        let (without, with) = (hits(&text, &path), hits(&format!("claims = true\n{text}"), &path));
        let is_same = |(a, b): (&(String, f64), &(String, f64))| a.0 == b.0 && (a.1 - b.1).abs() <= 0.005 * a.1;
        if without.len() != with.len() || !without.iter().zip(&with).all(is_same) {
            failures.push(format!("{}:\n    without: {without:?}\n    with: {with:?}", path.display()));
        }
        compared += without.len();
    }
    assert!(failures.is_empty() && compared > 100, "{compared} hits\n{}", failures.join("\n"));
}

#[test]
fn wrong_expectations_fail() {
    let text = r#"
        weapon.rifle = { speed = 900, damage = 25 }
        player = [{ name = "A", at = [0, 0, 0] }, { name = "B", at = [20, 0, 0] }]
        fire = [{ by = "A", weapon = "rifle", time = 0.5, toward = [20, 0, 0] }]
        expect = [
          { event = "hit", at = [19.515, 0, 0], damage = 25.1, time = 0.5225, shot = {} },
          { event = "hit", at = [19.515, 0.015, 0] },
          { event = "hit", damage = 25.2 },
          { event = "hit", time = 0.523 },
          { event = "hit", at = [{ min = 19.6 }, {}, {}] },
          { event = "hit", count = 2 },
          { event = "hit", count = { max = 0 } },
          { event = "hit", material = "default" },
        ]
    "#;
    let verdicts = Scenario::from_toml(text, "wrong.toml").unwrap().run(|_| {}).unwrap();
    assert_eq!(
        verdicts.iter().map(|verdict| verdict.held).collect::<Vec<_>>(),
        [true, false, false, false, false, false, false, false]
    );
    assert_eq!((verdicts[2].line, verdicts[2].nearest.as_ref().unwrap().number("damage")), (8, Some(25.0)));
}

/// A fingerprint covers every key, and recordings and shot messages name weapons by it.
#[test]
fn the_files_of_release_0_1_are_read_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/0.1");
    let weapons = tracerline_sim::read_weapons(&folder.join("weapons.toml")).unwrap();
    let fingerprints: Vec<_> = weapons.iter().filter_map(|(id, _)| weapons.fingerprint(id)).collect();
    assert_eq!(fingerprints, [0x7964_fd66, 0xc91a_0645, 0x48ef_b42c, 0xfb14_72ac]);
    let verdicts = Scenario::read(folder.join("scenario.toml")).unwrap().run(|_| {}).unwrap();
    assert_eq!(verdicts.iter().map(|verdict| verdict.held).collect::<Vec<_>>(), [true; 4]);
}

#[test]
fn the_keys_of_release_0_2_are_read() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/0.2");
    for (file, expectations) in [("scenario.toml", 2), ("choices.toml", 9)] {
        let verdicts = Scenario::read(folder.join(file)).unwrap().run(|_| {}).unwrap();
        assert_eq!(verdicts.iter().map(|verdict| verdict.held).collect::<Vec<_>>(), vec![true; expectations], "{file}");
    }
}
