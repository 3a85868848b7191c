//! The names behind a recording's ids and hashes.

use std::collections::{BTreeMap, HashMap};

use tracerline::{ActorId, Material, Weapon, Zone};

#[rustfmt::skip]
const COMMON: &[&str] = &[
    "default", "head", "neck", "body", "chest", "torso", "stomach", "pelvis", "arm", "hand", "leg", "foot", "limb",
];

#[derive(Debug)]
pub(crate) struct Names {
    hashed: HashMap<u32, String>,
    /// An id may pass from one player to the next, so each name has the time from which it holds.
    pub actors: BTreeMap<u32, Vec<(f64, String)>>,
}

impl Default for Names {
    fn default() -> Self {
        let mut names = Self { hashed: HashMap::new(), actors: BTreeMap::new() };
        COMMON.iter().for_each(|name| names.learn(name));
        names
    }
}

impl Names {
    pub fn learn(&mut self, name: &str) {
        self.hashed.insert(Zone::named(name).0, name.into());
    }

    pub fn learn_weapon(&mut self, weapon: &Weapon) {
        let cues = weapon.styles.values().chain([&weapon.impacts]).flat_map(BTreeMap::keys);
        weapon.zones.keys().chain(weapon.materials.keys()).chain(cues).for_each(|name| self.learn(name));
    }

    pub fn name_actor(&mut self, actor: ActorId, name: String, since: f64) {
        self.actors.entry(actor.0).or_default().push((since, name));
    }

    pub fn actor(&self, actor: ActorId, time: f64) -> String {
        let names = self.actors.get(&actor.0).map_or(&[][..], Vec::as_slice);
        let name = names.iter().rfind(|(since, _)| *since < time).or(names.first());
        name.map_or_else(|| format!("actor {}", actor.0), |(_, name)| name.clone())
    }

    pub fn zone(&self, zone: Zone) -> String {
        self.hashed.get(&zone.0).cloned().unwrap_or_else(|| format!("zone {:08x}", zone.0))
    }

    pub fn material(&self, material: Material) -> String {
        if material == Material::DEFAULT {
            return "cover".into();
        }
        self.hashed.get(&material.0).cloned().unwrap_or_else(|| format!("material {:08x}", material.0))
    }
}

/// Marks a name within a sentence, by Unicode's isolates. The page keeps its direction and its length to itself.
pub(crate) fn isolated(name: &str) -> String {
    format!("\u{2068}{}\u{2069}", without_isolates(name))
}

pub(crate) fn without_isolates(text: &str) -> String {
    text.replace(|letter| ('\u{2066}'..='\u{2069}').contains(&letter), "")
}
