use crate::folder::Folder;

const SMALL: &str = "match --players 4 --seconds 2";
const GUNS: &str = "weapon.rifle = { speed = 900, damage = 25 }";
const DUEL: &str = r#"weapon.rifle = { speed = 900, damage = 25 }
    player = [{ name = "A", at = [0, 0, 0] }, { name = "B", at = [20, 0, 0] }]
    fire = [{ by = "A", weapon = "rifle", time = 0.5, toward = [20, 0, 0] }]"#;

#[test]
fn a_recorded_match_is_replayed_and_reported() {
    let folder = Folder::with(&[("m.tlr", "an earlier file")]);
    let played = folder.json(&format!("{SMALL} --record m.tlr"));
    assert_eq!(folder.json("replay m.tlr")["digest"], played["digest"]);
    assert_eq!(folder.json("report m.tlr")["hits"], played["hits"]);
    assert!(folder.read("m.html").starts_with("<!doctype html>"));
}

#[test]
fn a_recorded_scenario_is_reported() {
    let folder = Folder::with(&[("duel.toml", DUEL)]);
    assert_eq!(folder.run("run duel.toml --record d.tlr").0, 0);
    let figures = folder.json("report d.tlr -o page.html");
    assert_eq!((&figures["hits"], &figures["agreement"]), (&1.into(), &1.0.into()));
}

#[test]
fn a_mistake_loses_no_file() {
    let folder = Folder::with(&[("duel.toml", DUEL), ("old", "kept"), ("guns.toml", GUNS)]);
    folder.refuses("run --record guns.toml duel.toml", &["guns.toml", "never replaced"]);
    folder.refuses("range guns.toml rifle --plot guns.toml", &["guns.toml", "reads that file"]);
    folder.refuses("run duel.toml --record duel.toml", &["duel.toml", "reads that file"]);
    folder.refuses("run duel.toml duel.toml --record old", &["one scenario"]);
    folder.refuses("match --players 0 --record old", &["players"]);
    folder.refuses("report duel.toml -o old", &["duel.toml", "not a Tracerline recording"]);
    folder.refuses("report old -o ./old", &["reads that file"]);
    folder.refuses("replay absent.tlr", &["absent.tlr"]);
    folder.refuses("match --record no/such/folder", &["no/such/folder", "cannot be written"]);
    assert_eq!(["duel.toml", "old", "guns.toml"].map(|name| folder.read(name)), [DUEL, "kept", GUNS]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_warning() {
    let folder = Folder::with(&[]);
    let (status, output, error) = folder.run(&format!("{SMALL} --record /dev/full"));
    assert_eq!((status, error.lines().count()), (0, 1));
    assert!(error.starts_with("warning: /dev/full: the recording has stopped"), "{error}");
    assert!(output.contains(folder.json(SMALL)["digest"].as_str().unwrap()));
}
