//! Weapons files.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::error::Error;
use crate::base::toml_reader::{self, FileError, Memory, Node, hint};
use crate::model::weapon::abilities::{Affects, Burst, Homing, OnCover, OnTarget, Proximity, Thrust};
use crate::model::weapon::definition::{Drag, Heat, Resistance, Ricochet, Speed, Splash, Weapon};
use crate::model::weapon::slips;
use crate::model::weapon::table::{MAX_GENERATIONS, MAX_WEAPONS, Weapons};
use crate::model::weapon::validate;

const MAX_WARNINGS: usize = 20;
/// What a weapon's copy of a material takes beside its name, in bytes.
const BYTES_PER_MATERIAL: usize = 160;

/// What the `[material.*]` tables of one or more files say.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Materials {
    resistances: BTreeMap<String, Resistance>,
    no_ricochet: BTreeSet<String>,
}

impl Materials {
    /// The bytes that these weapons' copies of them take.
    fn memory_for(&self, weapons: &[(&str, Node<'_>)]) -> usize {
        let copies = |key: &str| weapons.iter().filter(|(_, node)| node.get(key).is_some()).take(MAX_WEAPONS).count();
        let size = |name: &String| name.len() + BYTES_PER_MATERIAL;
        let resistances = copies("penetration").saturating_mul(self.resistances.keys().map(size).sum());
        resistances.saturating_add(copies("ricochet").saturating_mul(self.no_ricochet.iter().map(size).sum()))
    }
}

impl Weapons {
    /// Reads a weapons file, in UTF-8 or UTF-16. Ids follow the file's order. Log its
    /// [`warnings`](Self::warnings).
    ///
    /// ```
    /// let weapons = tracerline::Weapons::from_toml("weapon.rifle = { speed = 900, damage = 25 }")?;
    /// assert!(weapons.id("rifle").is_some());
    /// # Ok::<(), tracerline::FileError>(())
    /// ```
    pub fn from_toml(file: impl AsRef<[u8]>) -> Result<Self, FileError> {
        toml_reader::read(file.as_ref(), &[], &Memory::default(), |root| {
            Self::check_top_keys(root)?;
            let mut materials = Materials::default();
            Self::read_materials(root, &mut materials)?;
            let mut weapons = Self::new();
            weapons.read_weapons(root, &materials)?;
            if weapons.is_empty() {
                return Err(root.error("the file has no weapon; start one with a line such as [weapon.rifle]"));
            }
            Ok(weapons)
        })
    }

    /// What is valid in the file that this table was read from, but probably not meant: a weapon's key that has become
    /// a zone, for example. There are at most 20.
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &FileError> {
        self.warnings.iter()
    }

    /// Checks that a file holds only weapons and materials.
    #[doc(hidden)]
    pub fn check_top_keys(root: &Node<'_>) -> Result<(), FileError> {
        slips::check_top(root)
    }

    /// Adds the `[material.*]` tables of a larger file to `materials`.
    #[doc(hidden)]
    pub fn read_materials(root: &Node<'_>, materials: &mut Materials) -> Result<(), FileError> {
        for (name, node) in root.optional("material", Node::entries)?.unwrap_or_default() {
            slips::check_material(name, &node)?;
            let resistance = node.optional("resistance", Node::number)?;
            let thickness = node.optional("thickness", Node::number)?;
            let material = Resistance { resistance: resistance.unwrap_or(0.0), thickness };
            validate::resistance(&material).map_err(|invalid| node.error_at(&invalid.key, invalid.cause))?;
            // A material with no resistance stops every bullet, even if an earlier file gave it one.
            match resistance {
                Some(_) => materials.resistances.insert(name.into(), material),
                None => materials.resistances.remove(name),
            };
            match node.optional("ricochet", Node::flag)? {
                Some(false) => materials.no_ricochet.insert(name.into()),
                Some(true) | None => materials.no_ricochet.remove(name),
            };
        }
        Ok(())
    }

    /// Adds the `[weapon.*]` tables of a larger file.
    #[doc(hidden)]
    pub fn read_weapons(&mut self, root: &Node<'_>, materials: &Materials) -> Result<(), FileError> {
        let tables = root.optional("weapon", Node::entries)?.unwrap_or_default();
        root.spend(materials.memory_for(&tables), "a copy of the materials for each weapon")?;
        for (name, node) in &tables {
            let mut weapon = read_weapon(name, node)?;
            // Other weapons leave them out, so that a change to a material keeps their fingerprints.
            if weapon.penetration > 0.0 {
                weapon.materials.clone_from(&materials.resistances);
            }
            if weapon.ricochet.is_some() {
                weapon.no_ricochet = materials.no_ricochet.iter().cloned().collect();
            }
            self.add(weapon).map_err(|error| match error {
                Error::InvalidWeapon { key, cause, .. } => node.error_at(&key, cause),
                other => node.error(format!("cannot be added: {other}")),
            })?;
            self.warn(slips::weapon_warnings(node));
        }
        root.get("material").iter().for_each(|materials| self.warn(slips::material_warnings(materials)));
        // A child may stand later in the file than its parent.
        tables.iter().filter_map(|(_, node)| node.get("children")).try_for_each(|node| self.check_children(&node))
    }

    fn warn(&mut self, warnings: impl Iterator<Item = FileError>) {
        self.warnings.extend(warnings.take(MAX_WARNINGS - self.warnings.len()));
    }

    fn check_children(&self, node: &Node<'_>) -> Result<(), FileError> {
        let name = node.text()?;
        let Some(child) = self.id(name) else {
            let known = self.iter().map(|(_, weapon)| weapon.name.as_str());
            return Err(node.error(format!("is not a weapon of this file; {}", hint(name, known))));
        };
        let mut descendants = std::iter::successors(Some(child), |&parent| self.children_of(parent));
        if descendants.nth(MAX_GENERATIONS.into()).is_some() {
            return Err(node.error(format!("leads round in a circle, or through over {MAX_GENERATIONS} generations")));
        }
        Ok(())
    }
}

fn read_weapon(name: &str, node: &Node<'_>) -> Result<Weapon, FileError> {
    slips::check_weapon(name, node)?;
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
        ("radius_growth", &mut weapon.radius_growth),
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
    read_abilities(node, &mut weapon)?;
    Ok(weapon)
}

fn read_abilities(node: &Node<'_>, weapon: &mut Weapon) -> Result<(), FileError> {
    const AFFECTS: &[(&str, Affects)] =
        &[("enemies", Affects::Enemies), ("allies", Affects::Allies), ("all", Affects::All)];
    const ON_TARGET: &[(&str, OnTarget)] =
        &[("stop", OnTarget::Stop), ("stick", OnTarget::Stick), ("bounce", OnTarget::Bounce)];
    const ON_COVER: &[(&str, OnCover)] = &[("stop", OnCover::Stop), ("stick", OnCover::Stick)];
    weapon.thrust = node.optional("thrust", read_thrust)?;
    weapon.homing = node.optional("homing", read_homing)?;
    weapon.proximity = node.optional("proximity", read_proximity)?;
    weapon.burst = node.optional("burst", read_burst)?;
    weapon.remote = node.optional("remote", Node::flag)?.unwrap_or_default();
    weapon.hits_shooter = node.optional("hits_shooter", Node::flag)?.unwrap_or_default();
    weapon.affects = node.optional("affects", |word| read_choice(word, AFFECTS))?.unwrap_or_default();
    weapon.on_target = node.optional("on_target", |word| read_choice(word, ON_TARGET))?.unwrap_or_default();
    weapon.on_cover = node.optional("on_cover", |word| read_choice(word, ON_COVER))?.unwrap_or_default();
    weapon.children = node.optional("children", Node::text)?.map(Into::into);
    weapon.rate_group = node.optional("rate_group", Node::text)?.map(Into::into);
    let offsets = node.optional("pattern", Node::items)?.unwrap_or_default();
    weapon.pattern = offsets.iter().map(Node::numbers).collect::<Result<_, _>>()?;
    let zones = node.optional("priority", Node::items)?.unwrap_or_default();
    weapon.priority = zones.iter().map(|zone| zone.text().map(Into::into)).collect::<Result<_, _>>()?;
    Ok(())
}

fn read_choice<T: Copy>(node: &Node<'_>, choices: &[(&str, T)]) -> Result<T, FileError> {
    let word = node.text()?;
    match choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
        Some(&(_, choice)) => Ok(choice),
        None => Err(node.error(format!("is not a choice; {}", hint(word, choices.iter().map(|&(name, _)| name))))),
    }
}

fn read_thrust(node: &Node<'_>) -> Result<Thrust, FileError> {
    node.allow(&["acceleration", "max_speed"])?;
    Ok(Thrust::new(node.require("acceleration")?.number()?, node.require("max_speed")?.number()?))
}

fn read_homing(node: &Node<'_>) -> Result<Homing, FileError> {
    node.allow(&["turn"])?;
    Ok(Homing::new(node.require("turn")?.number()?))
}

fn read_proximity(node: &Node<'_>) -> Result<Proximity, FileError> {
    node.allow(&["radius", "arming"])?;
    Ok(Proximity::new(node.require("radius")?.number()?, node.optional("arming", Node::number)?.unwrap_or(0.0)))
}

fn read_burst(node: &Node<'_>) -> Result<Burst, FileError> {
    node.allow(&["count", "pause"])?;
    Ok(Burst::new(read_count(&node.require("count")?)?, node.require("pause")?.number()?))
}

fn read_speed(node: &Node<'_>) -> Result<Speed, FileError> {
    match node.text() {
        Ok(text) if text.eq_ignore_ascii_case("instant") => Ok(Speed::Instant),
        Ok(text) if !text.contains(|letter: char| letter.is_ascii_digit()) => {
            Err(node.expected("a number without quotes, or \"instant\""))
        }
        _ => node.number().map(Speed::Finite),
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
