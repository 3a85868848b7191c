//! The append-only table of weapons.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::error::Error;
use crate::base::id::WeaponId;
use crate::base::name::Zone;
#[cfg(feature = "toml")]
use crate::base::toml_reader::FileError;
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::entry::WeaponEntry;

pub(crate) const MAX_WEAPONS: usize = 4096;
/// The most generations of children that one shot has.
pub(crate) const MAX_GENERATIONS: u8 = 4;

/// An append-only table of up to 4,096 immutable weapons.
///
/// To change a weapon in mid-match, add its new definition: shots in flight keep the old one. Machines match their
/// entries by fingerprint, so their tables need not be in the same order.
#[derive(Clone, Debug, Default)]
pub struct Weapons {
    /// By id. No two have the same fingerprint. Clones of the table share them.
    entries: Vec<Arc<WeaponEntry>>,
    /// By name, the entry that was last added.
    newest: BTreeMap<String, WeaponId>,
    /// About the file that it was read from.
    #[cfg(feature = "toml")]
    pub(crate) warnings: Vec<FileError>,
}

impl Weapons {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Checks and appends a definition. One that is already in the table keeps its id.
    pub fn add(&mut self, weapon: Weapon) -> Result<WeaponId, Error> {
        let entry = WeaponEntry::new(weapon)?;
        let name = entry.weapon.name.clone();
        let id = match self.with_fingerprint(entry.fingerprint) {
            Some(id) if self.known(id).weapon == entry.weapon => id,
            Some(id) => {
                let cause = format!("gives it the fingerprint of `{}`; rename it", self.known(id).weapon.name);
                return Err(Error::InvalidWeapon { weapon: name, key: vec!["name".into()], cause });
            }
            None if self.len() == MAX_WEAPONS => return Err(Error::Full { limit: "weapons", capacity: MAX_WEAPONS }),
            None => {
                self.entries.push(Arc::new(entry));
                WeaponId(self.len() as u16 - 1)
            }
        };
        self.newest.insert(name, id);
        Ok(id)
    }

    /// The definition that was last added under this name.
    pub fn id(&self, name: &str) -> Option<WeaponId> {
        self.newest.get(name).copied()
    }

    /// The definition with this id.
    pub fn get(&self, id: WeaponId) -> Option<&Weapon> {
        self.entry(id).ok().map(|entry| &entry.weapon)
    }

    /// A hash of the whole definition, the same on every machine.
    pub fn fingerprint(&self, id: WeaponId) -> Option<u32> {
        self.entry(id).ok().map(|entry| entry.fingerprint)
    }

    /// A zone's name, if a weapon of the table has it or it is a common one, such as `"body"`.
    pub fn zone_name(&self, zone: Zone) -> Option<&str> {
        let mut names = self.iter().flat_map(|(_, weapon)| weapon.zones.keys().chain(&weapon.priority));
        names.find(|name| Zone::named(name) == zone).map(String::as_str).or_else(|| zone.common_name())
    }

    /// Every definition, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (WeaponId, &Weapon)> {
        (0..).map(WeaponId).zip(self.entries.iter().map(|entry| &entry.weapon))
    }

    /// The number of definitions.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no definitions.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    pub(crate) fn entry(&self, id: WeaponId) -> Result<&WeaponEntry, Error> {
        match self.entries.get(usize::from(id.0)) {
            Some(entry) => Ok(entry),
            None => Err(Error::UnknownWeapon(id)),
        }
    }

    /// For an id that has already been checked against this table.
    #[inline]
    pub(crate) fn known(&self, id: WeaponId) -> &WeaponEntry {
        &self.entries[usize::from(id.0)]
    }

    /// The newest definition of the weapon that this one names as its `children`.
    pub(crate) fn children_of(&self, parent: WeaponId) -> Option<WeaponId> {
        self.id(self.known(parent).weapon.children.as_deref()?)
    }

    /// As [`Self::known`], to be kept.
    pub(crate) fn shared(&self, id: WeaponId) -> &Arc<WeaponEntry> {
        &self.entries[usize::from(id.0)]
    }

    /// Whether any weapon names this one as its `children`.
    pub(crate) fn is_a_child(&self, id: WeaponId) -> bool {
        let name = &self.known(id).weapon.name;
        self.entries.iter().any(|parent| parent.weapon.children.as_ref() == Some(name))
    }

    pub(crate) fn with_fingerprint(&self, fingerprint: u32) -> Option<WeaponId> {
        self.entries.iter().position(|entry| entry.fingerprint == fingerprint).map(|index| WeaponId(index as u16))
    }
}
