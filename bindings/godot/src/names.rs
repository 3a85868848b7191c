//! The core holds names as hashes. This remembers them, so that scripts get text back.

use std::collections::HashMap;

use godot::prelude::*;
use tracerline::{Material, Style, Weapon, WeaponId, Weapons};

pub struct Names {
    texts: HashMap<u32, StringName>,
    ids: HashMap<StringName, u32>,
}

impl Default for Names {
    fn default() -> Self {
        let mut names = Self { texts: HashMap::new(), ids: HashMap::new() };
        names.id(&"default".into());
        names.id(&"target".into());
        names
    }
}

impl Names {
    pub fn id(&mut self, name: &StringName) -> u32 {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let id = Material::named(&name.to_string()).0;
        self.ids.insert(name.clone(), id);
        self.texts.insert(id, name.clone());
        id
    }

    /// Empty for a name that this machine has never seen.
    pub fn text(&self, id: u32) -> StringName {
        self.texts.get(&id).cloned().unwrap_or_default()
    }

    pub fn style_id(&mut self, name: &StringName) -> Option<Style> {
        (!name.is_empty()).then(|| Style(self.id(name)))
    }

    pub fn style_text(&self, style: Option<Style>) -> StringName {
        style.map(|style| self.text(style.0)).unwrap_or_default()
    }

    pub fn weapon_text(&self, weapons: &Weapons, id: WeaponId) -> StringName {
        weapons.get(id).map(|weapon| self.text(Material::named(&weapon.name).0)).unwrap_or_default()
    }

    pub fn learn(&mut self, weapon: &Weapon) {
        let cues =
            weapon.styles.values().chain([&weapon.impacts]).flatten().flat_map(|(material, cue)| [material, cue]);
        let keys = weapon.zones.keys().chain(weapon.styles.keys()).chain(weapon.materials.keys());
        for name in cues.chain(keys).chain([&weapon.name]) {
            self.id(&name.as_str().into());
        }
    }
}
