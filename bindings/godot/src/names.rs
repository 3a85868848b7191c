//! The core holds names as hashes. This remembers them, so that scripts get text back.

use std::collections::HashMap;

use godot::prelude::*;
use tracerline::{Material, Recorder, Style, WeaponId, Weapons};

use crate::failure::{Failure, Fallible};

pub struct Names {
    texts: HashMap<u32, StringName>,
    ids: HashMap<StringName, u32>,
    /// By weapon id.
    weapons: Vec<StringName>,
    /// Our own few: signals, outcomes and reasons.
    words: Vec<(&'static str, StringName)>,
    empty: StringName,
    recorder: Option<Recorder>,
}

impl Names {
    pub fn of(weapons: &Weapons) -> Self {
        let mut names = Self {
            texts: HashMap::new(),
            ids: HashMap::new(),
            weapons: Vec::new(),
            words: Vec::new(),
            empty: StringName::default(),
            recorder: None,
        };
        names.id(&"default".into());
        names.id(&"target".into());
        names.learn(weapons);
        names
    }

    pub fn id(&mut self, name: &StringName) -> u32 {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let text = name.to_string();
        let id = Material::named(&text).0;
        self.recorder.iter().for_each(|recorder| recorder.add_name(&text));
        self.ids.insert(name.clone(), id);
        self.texts.insert(id, name.clone());
        id
    }

    /// Empty for a name that this machine has never seen.
    pub fn text(&self, id: Option<u32>) -> &StringName {
        id.and_then(|id| self.texts.get(&id)).unwrap_or(&self.empty)
    }

    pub fn word(&mut self, word: &'static str) -> &StringName {
        let index = self.words.iter().position(|(known, _)| *known == word).unwrap_or_else(|| {
            self.words.push((word, word.into()));
            self.words.len() - 1
        });
        &self.words[index].1
    }

    pub fn style_id(&mut self, name: &StringName) -> Option<Style> {
        (!name.is_empty()).then(|| Style(self.id(name)))
    }

    pub fn style(&self, style: Option<Style>) -> &StringName {
        self.text(style.map(|style| style.0))
    }

    pub fn weapon(&self, id: Option<WeaponId>) -> &StringName {
        id.and_then(|id| self.weapons.get(usize::from(id.0))).unwrap_or(&self.empty)
    }

    /// The table's weapon of this name.
    pub fn weapon_id(&self, weapons: &Weapons, name: &StringName) -> Fallible<WeaponId> {
        let mut with_name = (0..).zip(&self.weapons).filter(|(_, known)| *known == name).map(|(id, _)| WeaponId(id));
        // Only the table knows which of several definitions is in force.
        let found = match (with_name.next(), with_name.next()) {
            (only, None) => only,
            _ => weapons.id(&name.to_string()),
        };
        found.ok_or_else(|| {
            Failure::new(godot::global::Error::ERR_DOES_NOT_EXIST, format!("no weapon is named `{name}`"))
        })
    }

    /// Learns the weapons that have been appended to a table.
    pub fn learn(&mut self, weapons: &Weapons) {
        for (_, weapon) in weapons.iter().skip(self.weapons.len()) {
            let cues =
                weapon.styles.values().chain([&weapon.impacts]).flatten().flat_map(|(material, cue)| [material, cue]);
            for name in cues.chain(weapon.zones.keys()).chain(weapon.styles.keys()).chain(weapon.materials.keys()) {
                self.id(&name.as_str().into());
            }
            self.weapons.push(weapon.name.as_str().into());
        }
    }

    /// Tells a recording of every name, now and later.
    pub fn set_recorder(&mut self, recorder: Recorder) {
        self.texts.values().for_each(|name| recorder.add_name(&name.to_string()));
        self.recorder = Some(recorder);
    }
}
