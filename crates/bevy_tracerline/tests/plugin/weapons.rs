use std::path::Path;

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::prelude::*;
use bevy_tracerline::*;

use crate::support::*;

const STRONGER_ORB: &str = "weapon.orb = { speed = 10, damage = 35, range = 30 }";

fn table(app: &mut App) -> Mut<'_, WeaponTable> {
    app.world_mut().resource_mut()
}

/// Assets load on other threads, so this waits with the game's clock stopped.
fn wait_for(app: &mut App, done: impl Fn(&mut App) -> bool) {
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let arrived = (0..30_000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(1));
        app.update();
        done(app)
    });
    assert!(arrived);
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
}

const FILE: &str = "guns.weapons.toml";

/// An app, and what writes its weapons file.
fn with_file() -> (App, AssetServer, impl Fn(&str)) {
    let (mut app, folder) = (bare(FRAME), Dir::default());
    let root = folder.clone();
    let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    app.register_asset_source(AssetSourceId::Default, source).add_plugins((
        AssetPlugin::default(),
        TracerlinePlugins,
        game,
    ));
    keep::<bevy::asset::AssetLoadFailedEvent<WeaponFile>>(&mut app, Last);
    let assets = app.world().resource::<AssetServer>().clone();
    (ready(app), assets, move |text: &str| folder.insert_asset_text(Path::new(FILE), text))
}

#[test]
fn a_file_that_fails_to_load_leaves_its_guns_named_until_it_is_mended() {
    let (mut app, assets, write) = with_file();
    write("weapon.bow = { speed = 50, damgae = 7 }");
    table(&mut app).watch(assets.load(FILE));
    wait_for(&mut app, |app| !app.seen::<bevy::asset::AssetLoadFailedEvent<WeaponFile>>().is_empty());
    app.dummy([0.0, 0.0, -5.0], ());
    let player = armed(&mut app);
    *app.part::<Arsenal>(player) = Arsenal::new(["bow"]);
    app.shoot("bow");
    app.frames(4);
    assert_eq!(app.seen::<Problem>(), [Problem::UnknownWeapon("bow".into())]);

    write("weapon.bow = { speed = 50, damage = 7 }");
    assets.reload(FILE);
    wait_for(&mut app, |app| table(app).id("bow").is_some());
    app.frames(16);
    assert_eq!(app.muzzles(), 0, "the old pull is forgotten");
    app.shoot("bow");
    app.frames(16);
    assert_eq!(app.damage(), [7.0]);
}

#[test]
fn a_reloaded_file_appends_and_a_shot_in_flight_keeps_its_definition() {
    let (mut app, assets, write) = with_file();
    write("weapon.orb = { speed = 10, damage = 25, range = 30 }");
    table(&mut app).watch(assets.load(FILE));
    wait_for(&mut app, |app| table(app).len() == 4);
    app.dummy([0.0, 0.0, -10.0], ());
    armed(&mut app);
    app.shoot("orb");
    app.frames(16);

    write("weapon.orb = { speed = 10, damgae = 1 }");
    assets.reload(FILE);
    wait_for(&mut app, |app| !app.seen::<bevy::asset::AssetLoadFailedEvent<WeaponFile>>().is_empty());
    let error = app.seen::<bevy::asset::AssetLoadFailedEvent<WeaponFile>>()[0].error.to_string();
    assert!(error.contains(FILE) && error.contains("damgae"), "{error}");

    write(STRONGER_ORB);
    assets.reload(FILE);
    wait_for(&mut app, |app| table(app).len() == 5);
    app.frames(8);
    app.shoot("orb");
    app.frames(96);
    assert_eq!((app.damage(), app.problems()), (vec![25.0, 35.0], vec![]));
}

#[test]
fn a_client_that_lacks_a_definition_is_told_for_those_shots_only() {
    let mut game = Match::new(2);
    table(&mut game.server).add_toml(STRONGER_ORB).unwrap();
    table(&mut game.clients[0]).add_toml(STRONGER_ORB).unwrap();
    game.play(16);
    for weapon in ["orb", "rifle"] {
        game.clients[0].shoot(weapon);
        game.play(96);
    }
    assert_eq!((game.server.damage(), game.clients[0].muzzles(), game.clients[1].muzzles()), (vec![35.0, 10.0], 2, 1));
    let problems = game.clients[1].problems();
    assert!(problems.len() == 1 && problems[0].contains("load the same weapons on both sides"), "{problems:?}");

    game.clients[1].shoot("orb");
    game.play(32);
    assert_eq!(game.clients[1].seen::<Problem>()[1..], [Problem::NotGiven]);
}

#[test]
fn no_shot_is_lost_while_a_reload_reaches_one_side_first() {
    for first_on_server in [true, false] {
        let mut game = Match::new(4);
        game.clients[0].gun().held = true;
        for on_server in [first_on_server, !first_on_server] {
            game.play(24);
            let app = if on_server { &mut game.server } else { &mut game.clients[0] };
            table(app).add_toml("weapon.rifle = { speed = 100, damage = 11, rate = 600 }").unwrap();
        }
        game.play(48);
        game.clients[0].gun().held = false;
        game.play(32);
        let damage = game.server.damage();
        assert_eq!((damage.len(), damage[0], damage[damage.len() - 1]), (game.clients[0].muzzles(), 10.0, 11.0));
        assert!(damage.len() >= 15 && game.clients[0].problems().is_empty());
    }
}

#[test]
fn a_player_fires_only_what_it_was_given() {
    let mut game = Match::new(2);
    game.server.world_mut().entity_mut(game.players[0]).remove::<Arsenal>();
    for weapon in ["rail", "rifle", "banjo"] {
        game.clients[0].shoot(weapon);
        game.play(32);
    }
    assert_eq!(game.server.damage(), [10.0]);
    assert_eq!(game.clients[0].seen::<Problem>(), [Problem::NotGiven, Problem::UnknownWeapon("banjo".into())]);
}
