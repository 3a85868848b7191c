//! How weapons and impacts look.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tracerline::{Cue, Source, Style};

use crate::WeaponTable;

/// How shots are drawn. Colours above 1 glow, on a camera with bloom.
#[derive(Resource, Clone, Debug, Default)]
pub struct Looks {
    /// By the weapon's name.
    pub weapons: HashMap<String, WeaponLook>,
    /// A colour that replaces the weapon's while the shooter has that style.
    pub styles: HashMap<Style, LinearRgba>,
    /// By the cue that the weapons file names.
    pub impacts: HashMap<Cue, Burst>,
    /// For a weapon that is not listed.
    pub default_weapon: WeaponLook,
    /// For a cue that is not listed.
    pub default_impact: Burst,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

impl Looks {
    /// A pellet's look, in its style.
    pub fn of(&self, table: &WeaponTable, source: &Source) -> WeaponLook {
        let look = *self.weapons.get(table.name(source.weapon)).unwrap_or(&self.default_weapon);
        let styled = source.style.and_then(|style| self.styles.get(&style));
        WeaponLook { color: styled.copied().unwrap_or(look.color), ..look }
    }
}

/// A weapon's tracer, flash and blast. Sizes are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeaponLook {
    /// Of the tracer and the flash.
    pub color: LinearRgba,
    /// The tracer's width; 0 for none. Far away it is widened, so that it stays in sight.
    pub width: f32,
    /// The longest that its streak gets.
    pub length: f32,
    /// Seconds for which the streak glows on, as a beam's or a rocket's does.
    pub linger: f32,
    /// The size of the muzzle flash; 0 for none.
    pub flash: f32,
    /// For a weapon with splash. Its decal is not drawn.
    pub blast: Burst,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

impl Default for WeaponLook {
    fn default() -> Self {
        let blast = Burst { flash: 4.0, sparks: 60, speed: 14.0, puffs: 8, puff_size: 1.6, life: 0.8, ..default() };
        Self {
            color: LinearRgba::rgb(8.0, 4.0, 1.2),
            width: 0.06,
            length: f32::MAX,
            linger: 0.0,
            flash: 0.35,
            blast,
            __non_exhaustive: (),
        }
    }
}

/// An impact or a blast. Sizes are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Burst {
    /// Of the flash and the sparks.
    pub color: LinearRgba,
    /// The size of the flash; 0 for none.
    pub flash: f32,
    /// How many sparks fly.
    pub sparks: u8,
    /// The speed of the fastest, in metres a second.
    pub speed: f32,
    /// How many puffs of dust or smoke rise.
    pub puffs: u8,
    /// Their colour. They do not glow.
    pub puff_color: LinearRgba,
    /// Their size.
    pub puff_size: f32,
    /// About how long the sparks last, in seconds. Puffs last twice as long.
    pub life: f32,
    /// The mark that it leaves.
    pub decal: Option<Decal>,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

impl Default for Burst {
    fn default() -> Self {
        Self {
            color: LinearRgba::rgb(7.0, 3.2, 0.9),
            flash: 0.4,
            sparks: 7,
            speed: 6.0,
            puffs: 1,
            puff_color: LinearRgba::new(0.25, 0.23, 0.22, 0.5),
            puff_size: 0.35,
            life: 0.35,
            decal: Some(Decal::default()),
            __non_exhaustive: (),
        }
    }
}

/// A flat mark. It moves with what it is on, and goes when that breaks, dies or is despawned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decal {
    /// Its picture.
    pub shape: DecalShape,
    /// It is not lit.
    pub color: LinearRgba,
    /// Across, in metres.
    pub size: f32,
    /// In seconds.
    pub life: f32,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

impl Default for Decal {
    fn default() -> Self {
        Self {
            shape: DecalShape::Hole,
            color: LinearRgba::new(0.005, 0.005, 0.005, 0.95),
            size: 0.2,
            life: 20.0,
            __non_exhaustive: (),
        }
    }
}

/// The built-in pictures of a [`Decal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecalShape {
    /// A chipped hole.
    Hole,
    /// Cracks in glass.
    Crack,
    /// A splash.
    Splat,
}
