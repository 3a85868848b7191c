//! Weapons files as assets, and the table that they are appended to.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use tracerline::{Error, Weapon, WeaponId, Weapons};

use crate::problem::Problems;
use crate::{Problem, TracerlineSystems};

/// A weapons file, such as `guns.weapons.toml`. Pass its handle to [`WeaponTable::watch`].
#[derive(Asset, TypePath, Clone, Debug)]
pub struct WeaponFile(pub Weapons);

/// Every weapon definition that this app has had. It only grows, so shots in flight keep theirs.
///
/// ```
/// let mut table = bevy_tracerline::WeaponTable::default();
/// table.add_toml("weapon.rifle = { speed = 900, damage = 25 }")?;
/// table.add_toml("weapon.rifle = { speed = 900, damage = 30 }")?;
/// let newest = table.id("rifle").and_then(|id| table.get(id));
/// assert_eq!((table.len(), newest.map(|rifle| rifle.damage)), (2, Some(30.0)));
/// # Ok::<(), bevy::prelude::BevyError>(())
/// ```
#[derive(Resource, Debug, Default, Deref)]
pub struct WeaponTable {
    #[deref]
    weapons: Weapons,
    /// Each with whether it has been read, or has failed to load, since it last changed.
    files: Vec<(Handle<WeaponFile>, bool)>,
}

impl WeaponTable {
    /// Appends a file's weapons when it has loaded, and again each time that it changes.
    pub fn watch(&mut self, file: Handle<WeaponFile>) {
        self.files.push((file, false));
    }

    /// Appends a definition. From now on its name means this one.
    pub fn add(&mut self, weapon: Weapon) -> Result<WeaponId, Error> {
        self.weapons.add(weapon)
    }

    /// Appends the weapons of a file's text.
    pub fn add_toml(&mut self, text: &str) -> Result {
        Ok(self.append(&Weapons::from_toml(text)?)?)
    }

    /// The name of a shot's weapon; empty if the table has no such entry.
    pub fn name(&self, weapon: WeaponId) -> &str {
        self.get(weapon).map_or("", |weapon| &weapon.name)
    }

    fn append(&mut self, weapons: &Weapons) -> Result<(), Error> {
        for warning in weapons.warnings() {
            warn!("in the weapons file, {warning}");
        }
        weapons.iter().try_for_each(|(_, weapon)| self.add(weapon.clone()).map(drop))
    }

    /// `None`, with no problem, while a file that may hold the name has yet to load.
    pub(crate) fn find(&self, name: &str) -> Result<Option<WeaponId>, Problem> {
        match self.id(name) {
            None if self.files.iter().all(|&(_, read)| read) => Err(Problem::UnknownWeapon(name.into())),
            found => Ok(found),
        }
    }

    /// The definitions beyond the first `known`. Adding them in this order keeps every table's ids the same.
    pub(crate) fn beyond(&self, known: usize) -> impl Iterator<Item = Weapon> {
        self.iter().skip(known).map(|(_, weapon)| weapon.clone())
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<WeaponTable>();
    // A game that keeps its weapons in code needs no `AssetPlugin`.
    if app.world().contains_resource::<AssetServer>() {
        app.init_asset::<WeaponFile>()
            .register_asset_loader(Loader)
            .add_systems(PreUpdate, append_files.in_set(TracerlineSystems::Receive));
    }
}

fn append_files(
    mut table: ResMut<WeaponTable>,
    (files, assets): (Res<Assets<WeaponFile>>, Res<AssetServer>),
    mut events: MessageReader<AssetEvent<WeaponFile>>,
    mut problems: ResMut<Problems>,
) {
    for event in events.read() {
        let changed = table.files.iter_mut().filter(|(file, _)| event.is_added(file) || event.is_modified(file));
        changed.for_each(|(_, read)| *read = false);
    }
    for index in 0..table.files.len() {
        let (handle, false) = &table.files[index] else { continue };
        let file = files.get(handle);
        table.files[index].1 = file.is_some() || assets.load_state(handle).is_failed();
        if let Some(file) = file {
            problems.check(table.append(&file.0));
        }
    }
}

#[derive(TypePath)]
struct Loader;

impl AssetLoader for Loader {
    type Asset = WeaponFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<WeaponFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(WeaponFile(Weapons::from_toml(bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["weapons.toml"]
    }
}
