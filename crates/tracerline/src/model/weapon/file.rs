//! Weapons files.

use std::collections::BTreeMap;

use crate::base::error::Error;
use crate::base::toml_reader::{self, FileError, Node, hint};
use crate::model::weapon::definition::{Drag, Heat, Resistance, Ricochet, Speed, Splash, Weapon};
use crate::model::weapon::table::Weapons;
use crate::model::weapon::validate;

#[rustfmt::skip]
const WEAPON_KEYS: &[&str] = &[
    "speed", "damage", "rate", "range", "lifetime", "gravity_scale", "radius", "pellets", "spread", "max_rewind",
    "lead", "zones", "impacts", "styles", "falloff", "drag", "heat", "penetration", "pierce", "ricochet", "splash",
    "min_speed", "inherit_velocity",
];

impl Weapons {
    /// Reads a weapons file, in UTF-8 or UTF-16. Ids follow the file's order.
    ///
    /// ```
    /// let weapons = tracerline::Weapons::from_toml("weapon.rifle = { speed = 900, damage = 25 }")?;
    /// assert!(weapons.id("rifle").is_some());
    /// # Ok::<(), tracerline::FileError>(())
    /// ```
    pub fn from_toml(file: impl AsRef<[u8]>) -> Result<Self, FileError> {
        toml_reader::read(file.as_ref(), |root| {
            root.allow(&["weapon", "material"])?;
            let mut materials = BTreeMap::new();
            Self::read_materials(root, &mut materials)?;
            let mut weapons = Self::new();
            weapons.read_weapons(root, &materials)?;
            if weapons.is_empty() {
                return Err(root.error("the file has no weapon; start one with a line such as [weapon.rifle]"));
            }
            Ok(weapons)
        })
    }

    /// Adds the `[material.*]` tables of a larger file to `materials`.
    #[doc(hidden)]
    pub fn read_materials(root: &Node<'_>, materials: &mut BTreeMap<String, Resistance>) -> Result<(), FileError> {
        for (name, node) in root.optional("material", Node::entries)?.unwrap_or_default() {
            node.allow(&["resistance", "thickness"])?;
            let resistance = node.optional("resistance", Node::number)?;
            let thickness = node.optional("thickness", Node::number)?;
            let material = Resistance { resistance: resistance.unwrap_or(0.0), thickness };
            validate::resistance(&material).map_err(|invalid| node.error_at(&invalid.key, invalid.cause))?;
            // A material with no resistance stops every bullet, even if an earlier file gave it one.
            match resistance {
                Some(_) => materials.insert(name.into(), material),
                None => materials.remove(name),
            };
        }
        Ok(())
    }

    /// Adds the `[weapon.*]` tables of a larger file.
    #[doc(hidden)]
    pub fn read_weapons(&mut self, root: &Node<'_>, materials: &BTreeMap<String, Resistance>) -> Result<(), FileError> {
        for (name, node) in root.optional("weapon", Node::entries)?.unwrap_or_default() {
            let mut weapon = read_weapon(name, &node)?;
            // Other weapons leave them out, so that a change to a material keeps their fingerprints.
            if weapon.penetration > 0.0 {
                weapon.materials.clone_from(materials);
            }
            self.add(weapon).map_err(|error| match error {
                Error::InvalidWeapon { key, cause, .. } => node.error_at(&key, cause),
                other => node.error(format!("cannot be added: {other}")),
            })?;
        }
        Ok(())
    }
}

fn read_weapon(name: &str, node: &Node<'_>) -> Result<Weapon, FileError> {
    node.allow(WEAPON_KEYS)?;
    let mut weapon = Weapon::new(name, read_speed(&node.require("speed")?)?, node.require("damage")?.number()?);
    for (key, field) in [
        ("rate", &mut weapon.rate),
        ("range", &mut weapon.range),
        ("lifetime", &mut weapon.lifetime),
        ("gravity_scale", &mut weapon.gravity_scale),
        ("radius", &mut weapon.radius),
        ("spread", &mut weapon.spread),
        ("max_rewind", &mut weapon.max_rewind),
        ("lead", &mut weapon.lead),
        ("penetration", &mut weapon.penetration),
        ("inherit_velocity", &mut weapon.inherit_velocity),
    ] {
        *field = node.optional(key, Node::number)?.unwrap_or(*field);
    }
    for (key, field) in [("pellets", &mut weapon.pellets), ("pierce", &mut weapon.pierce)] {
        *field = node.optional(key, read_count)?.unwrap_or(*field);
    }
    weapon.min_speed = node.optional("min_speed", Node::number)?;
    weapon.zones = node.optional("zones", |zones| read_map(zones, Node::number))?.unwrap_or_default();
    weapon.impacts = node.optional("impacts", read_cues)?.unwrap_or_default();
    weapon.styles = node.optional("styles", |styles| read_map(styles, read_cues))?.unwrap_or_default();
    let points = node.optional("falloff", Node::items)?.unwrap_or_default();
    weapon.falloff = points.iter().map(Node::numbers).collect::<Result<_, _>>()?;
    weapon.drag = node.optional("drag", read_drag)?;
    weapon.heat = node.optional("heat", read_heat)?;
    weapon.ricochet = node.optional("ricochet", read_ricochet)?;
    weapon.splash = node.optional("splash", read_splash)?;
    Ok(weapon)
}

fn read_speed(node: &Node<'_>) -> Result<Speed, FileError> {
    match node.text() {
        Ok(text) if text.eq_ignore_ascii_case("instant") => Ok(Speed::Instant),
        Ok(_) => Err(node.expected("a number without quotes, or \"instant\"")),
        Err(_) => node.number().map(Speed::Finite),
    }
}

fn read_count(node: &Node<'_>) -> Result<u32, FileError> {
    node.whole()?.try_into().map_err(|_| node.expected("far smaller"))
}

fn read_map<'a, T>(
    node: &Node<'a>,
    read: impl Fn(&Node<'a>) -> Result<T, FileError>,
) -> Result<BTreeMap<String, T>, FileError> {
    node.entries()?.into_iter().map(|(key, value)| Ok((key.into(), read(&value)?))).collect()
}

fn read_cues(node: &Node<'_>) -> Result<BTreeMap<String, String>, FileError> {
    read_map(node, |cue| cue.text().map(Into::into))
}

fn read_drag(node: &Node<'_>) -> Result<Drag, FileError> {
    node.allow(&["model", "bc", "per_second"])?;
    let model = node.require("model")?;
    let parameter = |key: &str| node.allow(&["model", key]).and_then(|()| node.require(key)?.number());
    match model.text()?.to_ascii_lowercase().as_str() {
        "g1" => Ok(Drag::G1 { bc: parameter("bc")? }),
        "g7" => Ok(Drag::G7 { bc: parameter("bc")? }),
        "linear" => Ok(Drag::Linear { per_second: parameter("per_second")? }),
        other => Err(model.error(format!("is not a drag model; {}", hint(other, ["G1", "G7", "linear"])))),
    }
}

fn read_heat(node: &Node<'_>) -> Result<Heat, FileError> {
    node.allow(&["per_shot", "max", "cooling", "delay"])?;
    Ok(Heat {
        per_shot: node.require("per_shot")?.number()?,
        max: node.require("max")?.number()?,
        cooling: node.require("cooling")?.number()?,
        delay: node.optional("delay", Node::number)?.unwrap_or(0.0),
    })
}

fn read_ricochet(node: &Node<'_>) -> Result<Ricochet, FileError> {
    node.allow(&["angle", "count", "restitution"])?;
    Ok(Ricochet {
        angle: node.require("angle")?.number()?,
        count: read_count(&node.require("count")?)?,
        restitution: node.require("restitution")?.number()?,
    })
}

fn read_splash(node: &Node<'_>) -> Result<Splash, FileError> {
    node.allow(&["radius", "damage"])?;
    Ok(Splash { radius: node.require("radius")?.number()?, damage: node.require("damage")?.number()? })
}
