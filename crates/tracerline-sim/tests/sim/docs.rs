//! The examples in the docs work.

use std::path::Path;

use tracerline::Weapons;
use tracerline_sim::{Match, Scenario};

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)).unwrap().replace('\r', "")
}

fn last_block(page: &str, language: &str) -> String {
    read(page).rsplit_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0.into()
}

fn blocks(text: &str, language: &str) -> Vec<String> {
    let opening = format!("```{language}\n");
    text.split(&opening).skip(1).map(|rest| rest.split_once("```").unwrap().0.into()).collect()
}

/// The example checks what that code does.
#[test]
fn the_guide_shows_the_example() {
    let file = read("crates/tracerline-sim/examples/guide/game.rs");
    assert_eq!(blocks(&read("docs/guide.md"), "rust").join("\n"), file.split_once("use tracerline::*;\n\n").unwrap().1);
}

/// That example runs as the core's first doctest.
#[test]
fn the_readme_shows_the_example() {
    assert_eq!(last_block("README.md", "rust"), read("crates/tracerline/examples/three_players.rs"));
}

#[test]
fn the_presets_play_a_match() {
    let mut game = Match::default();
    let presets = Weapons::from_toml(last_block("docs/weapons.md", "toml")).unwrap();
    (game.players, game.seconds, game.weapons) = (presets.len(), 2.0, Some(presets));
    let figures = game.play(|_| {}).unwrap();
    assert!(figures.hits > 0 && figures.shots_accepted == figures.shots_fired);
}

#[test]
fn the_scenario_holds() {
    let verdicts = Scenario::from_toml(last_block("docs/scenarios.md", "toml"), "page").unwrap().run(|_| {}).unwrap();
    assert_eq!(verdicts.iter().map(|verdict| verdict.held).collect::<Vec<_>>(), [true; 2]);
}

/// The example checks what that code does.
#[test]
fn the_cookbook_shows_the_example_and_no_recipe_has_over_20_lines() {
    let page = read("docs/cookbook.md");
    for (language, file, end_of_heading) in
        [("toml", "weapons.toml", ".md.\n\n"), ("rust", "recipes.rs", "::weapon;\n\n")]
    {
        let file = read(&format!("crates/tracerline-sim/examples/abilities/{file}"));
        assert_eq!(blocks(&page, language).join("\n"), file.split_once(end_of_heading).unwrap().1);
    }
    for recipe in page.split("\n##") {
        assert!(blocks(recipe, "rust").concat().lines().count() <= 20, "{recipe}");
    }
}
