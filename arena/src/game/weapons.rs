//! The guns. How they fly is in the weapons file; magazines are the game's own rule.

use std::path::Path;

use bevy::prelude::*;
use bevy_tracerline::tracerline::Weapons;
use bevy_tracerline::{Style, WeaponTable};

use crate::Failure;
use crate::options::Options;

const BUILT_IN: &str = include_str!("../../assets/arena.weapons.toml");

/// The style of a shooter that has the power-up.
pub const OVERCHARGE: Style = Style::named("overcharge");
/// Seconds from putting one gun away to firing the next.
pub const SWITCH_SECONDS: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub struct GunRules {
    pub name: &'static str,
    pub magazine: u8,
    pub reload_seconds: f32,
}

pub const GUNS: [GunRules; 6] = [
    GunRules { name: "rifle", magazine: 40, reload_seconds: 1.3 },
    GunRules { name: "scatter", magazine: 6, reload_seconds: 1.6 },
    GunRules { name: "rail", magazine: 4, reload_seconds: 1.8 },
    GunRules { name: "grenade", magazine: 3, reload_seconds: 2.0 },
    GunRules { name: "missile", magazine: 2, reload_seconds: 2.5 },
    GunRules { name: "sticky", magazine: 4, reload_seconds: 2.5 },
];
/// A `--weapons` file must define so many of the first. The built-in file stands in for any other that it lacks.
const REQUIRED: usize = 4;

pub fn gun_named(name: &str) -> Option<usize> {
    GUNS.iter().position(|gun| gun.name == name)
}

/// Refuses a bad `--weapons` file before anything starts.
pub fn check_file(options: &Options) -> Result<(), Failure> {
    let Some(path) = &options.weapons else { return Ok(()) };
    let blame = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
    let weapons =
        Weapons::from_toml(std::fs::read(path).map_err(|cause| blame(&cause))?).map_err(|cause| blame(&cause))?;
    match GUNS[..REQUIRED].iter().find(|gun| weapons.id(gun.name).is_none()) {
        Some(gun) => Err(blame(&format!("the arena needs a [weapon.{}]", gun.name)).into()),
        None => Ok(()),
    }
}

/// Serves and watches the folder of the `--weapons` file.
pub fn asset_plugin(options: &Options) -> AssetPlugin {
    let file = options.weapons.as_ref().and_then(|path| path.canonicalize().ok());
    let folder = file.as_deref().and_then(Path::parent).map(|folder| folder.to_string_lossy().into_owned());
    AssetPlugin {
        watch_for_changes_override: Some(folder.is_some()),
        file_path: folder.unwrap_or_default(),
        ..default()
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(
        Startup,
        |mut table: ResMut<WeaponTable>, assets: Res<AssetServer>, options: Res<Options>| -> Result {
            let file = options.weapons.as_ref().and_then(|path| path.canonicalize().ok());
            match file.as_deref().and_then(Path::file_name) {
                Some(name) => {
                    for (_, weapon) in Weapons::from_toml(BUILT_IN)?.iter() {
                        if gun_named(&weapon.name) >= Some(REQUIRED) {
                            table.add(weapon.clone())?;
                        }
                    }
                    table.watch(assets.load(Path::new(name).to_path_buf()));
                }
                None => table.add_toml(BUILT_IN)?,
            }
            Ok(())
        },
    );
}
