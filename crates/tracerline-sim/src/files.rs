//! Weapons from disk, and what they say that a level does not have.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use tracerline::text::excerpt;
use tracerline::toml_reader::{MAX_FILE_BYTES, hint};
use tracerline::{Weapon, WeaponId, Weapons};

use crate::SimError;

/// The weapons of the default match, as a weapons file.
pub const BUILT_IN_WEAPONS: &str = include_str!("../weapons/built-in.toml");
/// The weapons that the published figures are measured with, as a weapons file.
pub const BATTLE_WEAPONS: &str = include_str!("../weapons/battle.toml");

const MAX_WARNINGS: usize = 20;

/// Reads a weapons file.
pub fn read_weapons(path: &Path) -> Result<Weapons, SimError> {
    Weapons::from_toml(read_bounded(path)?).map_err(|error| SimError::file(path, error))
}

/// The weapon of this name among those that were read from `path`.
pub fn find_weapon<'a>(weapons: &'a Weapons, name: &str, path: &Path) -> Result<(WeaponId, &'a Weapon), SimError> {
    weapons.iter().find(|(_, weapon)| weapon.name == name).ok_or_else(|| {
        let hint = hint(name, weapons.iter().map(|(_, weapon)| weapon.name.as_str()));
        SimError::file(path, format!("has no weapon `{name}`; {hint}"))
    })
}

/// One warning for each material that a weapon names and that is not among a level's `materials`, up to 20.
pub fn absent_materials<'a>(weapons: &Weapons, materials: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let present: BTreeSet<&str> = materials.into_iter().collect();
    let (mut warned, mut warnings) = (BTreeSet::new(), Vec::new());
    for (_, weapon) in weapons.iter() {
        let cues = weapon.styles.values().chain([&weapon.impacts]).flat_map(|cues| cues.keys());
        for material in cues.chain(weapon.materials.keys()).map(String::as_str) {
            if !["default", "target"].contains(&material) && !present.contains(material) && warned.insert(material) {
                let hint = hint(material, present.iter().copied());
                let (name, material) = (excerpt(&weapon.name), excerpt(material));
                warnings
                    .push(format!("weapon `{name}` names the material `{material}`, which the level lacks; {hint}"));
            }
            if warnings.len() == MAX_WARNINGS {
                return warnings;
            }
        }
    }
    warnings
}

/// Reads just enough of a file to tell whether it is over the limit for TOML.
pub(crate) fn read_bounded(path: &Path) -> Result<Vec<u8>, SimError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| SimError::file(path, format!("cannot be read: {error}")))?;
    Ok(bytes)
}
