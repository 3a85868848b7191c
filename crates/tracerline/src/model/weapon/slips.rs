//! Slips in a weapons file that are valid TOML, and mean something else than their author thinks.

use crate::base::text::excerpt;
use crate::base::toml_reader::{FileError, Node, as_key};

#[rustfmt::skip]
pub(crate) const WEAPON_KEYS: &[&str] = &[
    "speed", "damage", "rate", "range", "lifetime", "gravity_scale", "radius", "pellets", "spread", "max_rewind",
    "lead", "zones", "impacts", "styles", "falloff", "drag", "heat", "penetration", "pierce", "ricochet", "splash",
    "min_speed", "inherit_velocity", "thrust", "homing", "remote", "affects", "on_target", "on_cover", "proximity",
    "children", "pattern", "burst", "rate_group", "radius_growth", "priority", "hits_shooter",
];
pub(crate) const MATERIAL_KEYS: &[&str] = &["resistance", "thickness", "ricochet"];

/// The keys of a weapon whose values could pass for cues. The others could be materials, as `lead` is.
const WORD_KEYS: &[&str] = &["speed", "affects", "on_target", "on_cover", "children", "rate_group"];
/// The materials that mean something in every game.
const RESERVED_MATERIALS: [(&str, &str); 2] = [("default", "all other materials"), ("target", "targets")];
const MOVE_IT: &str = "move it up, under the weapon's own [weapon.NAME] line";

/// Refuses a weapon, or a weapon's key, that stands at the top of the file.
pub(crate) fn check_top(root: &Node<'_>) -> Result<(), FileError> {
    for (name, node) in root.entries()?.into_iter().filter(|(name, _)| !["weapon", "material"].contains(name)) {
        if node.get("speed").is_some() && !name.to_ascii_lowercase().starts_with("weapon") {
            return Err(node.error(format!("is not a known key; for a weapon, write `[weapon.{}]`", key(name))));
        }
        if WEAPON_KEYS.contains(&name) {
            return Err(node.error("belongs to no weapon; put a line such as `[weapon.rifle]` above it"));
        }
    }
    root.allow(&["weapon", "material"])
}

/// Checks the keys of `[weapon.name]`.
pub(crate) fn check_weapon(name: &str, node: &Node<'_>) -> Result<(), FileError> {
    if !node.is_table() && (name == "name" || WEAPON_KEYS.contains(&name)) {
        return Err(node.error("belongs to no weapon; name one in the line above, as in `[weapon.rifle]`"));
    }
    let has_speed = node.get("speed").is_some();
    let is_weapon = |table: &Node<'_>| table.get("speed").is_some() || (!has_speed && table.get("damage").is_some());
    check_dots("weapon", name, node, WEAPON_KEYS, is_weapon)?;
    node.allow(WEAPON_KEYS)?;
    for (table, is_zones) in named_tables(node) {
        for (name, entry) in table.entries()? {
            let is_missed = ["speed", "damage"].contains(&name) && node.get(name).is_none();
            let is_misfit = if is_zones { !entry.is_number() } else { !entry.is_text() };
            if is_missed || (is_misfit && WEAPON_KEYS.contains(&name)) {
                return Err(entry.error(format!("is a key of the weapon; {MOVE_IT}")));
            }
            if let Some(whole) = entry.dotted_name(name, |value| !value.is_table()) {
                return Err(entry.error(format!("is split at a dot; a name with one needs quotes: `{}`", key(&whole))));
            }
        }
    }
    Ok(())
}

/// Checks the keys of `[material.name]`.
pub(crate) fn check_material(name: &str, node: &Node<'_>) -> Result<(), FileError> {
    check_dots("material", name, node, MATERIAL_KEYS, |table| {
        MATERIAL_KEYS.iter().any(|key| table.get(key).is_some())
    })?;
    let mut strays = node.entries()?.into_iter().filter(|(key, _)| !MATERIAL_KEYS.contains(key));
    match strays.find(|(key, _)| WEAPON_KEYS.contains(key)) {
        Some((_, entry)) => Err(entry.error(format!("is a key of a weapon, not of a material; {MOVE_IT}"))),
        None => node.allow(MATERIAL_KEYS),
    }
}

/// `[weapon.5.56mm]` is a table `56mm` inside the weapon `5`.
fn check_dots(
    kind: &str,
    name: &str,
    node: &Node<'_>,
    known: &[&str],
    is_of_kind: impl Fn(&Node<'_>) -> bool,
) -> Result<(), FileError> {
    for (next, child) in node.entries()?.into_iter().filter(|(key, _)| !known.contains(key)) {
        let rest = if is_of_kind(&child) { Some(next.into()) } else { child.dotted_name(next, &is_of_kind) };
        if let Some(rest) = rest {
            let whole = key(&format!("{}.{}", excerpt(name), excerpt(&rest)));
            return Err(child.error(format!("is split at a dot; a name with one needs quotes: `[{kind}.{whole}]`")));
        }
    }
    Ok(())
}

/// What is valid, but probably not meant, in a weapon that has been read.
pub(crate) fn weapon_warnings(node: &Node<'_>) -> impl Iterator<Item = FileError> {
    named_tables(node).into_iter().flat_map(|(table, is_zones)| {
        table.entries().unwrap_or_default().into_iter().filter_map(move |(name, entry)| {
            let (keys, what) = if is_zones { (WEAPON_KEYS, "zone") } else { (WORD_KEYS, "material") };
            if keys.iter().any(|key| key.eq_ignore_ascii_case(name)) {
                return Some(entry.error(format!("is taken as a {what}; if it is the weapon's key, {MOVE_IT}")));
            }
            if is_zones { None } else { misspelt_material(&table, name, &entry) }
        })
    })
}

/// The same for a file's `material` table.
pub(crate) fn material_warnings(materials: &Node<'_>) -> impl Iterator<Item = FileError> {
    let entries = materials.entries().unwrap_or_default().into_iter();
    let defaults =
        entries.filter(|(name, _)| name.eq_ignore_ascii_case("default") && materials.get("default").is_none());
    defaults
        .map(|(_, node)| node.error("is taken as a material of that name; for cover that names none, write `default`"))
}

fn misspelt_material(table: &Node<'_>, name: &str, entry: &Node<'_>) -> Option<FileError> {
    let typed = excerpt(name).trim().to_lowercase();
    let is_meant = |reserved: &str| table.get(reserved).is_none() && strsim::osa_distance(&typed, reserved) <= 1;
    let (reserved, meaning) = RESERVED_MATERIALS.into_iter().find(|(reserved, _)| is_meant(reserved))?;
    Some(entry.error(format!("is taken as a material of that name; for {meaning}, write `{reserved}`")))
}

/// A weapon's tables whose keys are names that the game chooses, and whether each holds zones, and not materials.
fn named_tables<'a>(weapon: &Node<'a>) -> Vec<(Node<'a>, bool)> {
    let styles = weapon.get("styles").and_then(|styles| styles.entries().ok()).unwrap_or_default();
    let cues = weapon.get("impacts").into_iter().chain(styles.into_iter().map(|(_, cues)| cues));
    let tables = weapon.get("zones").map(|zones| (zones, true)).into_iter().chain(cues.map(|cues| (cues, false)));
    tables.filter(|(table, _)| table.is_table()).collect()
}

fn key(name: &str) -> String {
    as_key(&excerpt(name))
}
