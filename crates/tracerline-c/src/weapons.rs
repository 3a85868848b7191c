//! The context's weapon table, and names.

use std::ffi::c_char;

use tracerline::{Error, Material, Speed, WeaponId, Weapons};

use crate::abi::{self, Out, plain};
use crate::context::{TlContext, on_context};
use crate::status::{Fallible, TlStatus};

/// What a game's own code most often needs to know of a weapon.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlWeapon {
    /// `sizeof(TlWeapon)`.
    pub size: u32,
    /// `tl_name` of its name.
    pub name: u32,
    /// A hash of the whole definition, the same on every machine.
    pub fingerprint: u32,
    /// Bullets in one shot.
    pub pellets: u32,
    /// At the muzzle; infinite if it is instant.
    pub speed: f64,
    /// The least speed of a charged weapon; otherwise `speed`.
    pub min_speed: f64,
    /// For each pellet.
    pub damage: f64,
    /// Seconds between two shots.
    pub interval: f64,
    /// The flight ends after this much path.
    pub range: f64,
    /// Or after this many seconds.
    pub lifetime: f64,
    /// The cone's half angle, in degrees.
    pub spread: f64,
    /// How many seconds a shot's time may lie behind its arrival.
    pub max_rewind: f64,
    /// 0 if it has no splash.
    pub splash_radius: f64,
    /// At the centre of the splash.
    pub splash_damage: f64,
    /// The bullet's own.
    pub radius: f64,
    /// Multiplies the environment's gravity.
    pub gravity_scale: f64,
    /// The fraction of its shooter's velocity that a bullet takes with it.
    pub inherit_velocity: f64,
    /// The `turn` of its `homing`, in degrees a second; 0 if it has none.
    pub homing_turn: f64,
    /// The `radius` of its `proximity` fuse; 0 if it has none.
    pub proximity_radius: f64,
    /// 1 if its shooter may detonate it.
    pub remote: u32,
    /// Always 0.
    pub reserved: u32,
}
plain!(TlWeapon, splash_radius: f64);

pub(crate) fn weapon_id(weapon: u32) -> Fallible<WeaponId> {
    let unknown = |_| TlStatus::NotFound.because(format!("weapon {weapon} is not in the table"));
    u16::try_from(weapon).map(WeaponId).map_err(unknown)
}

pub(crate) unsafe fn weapon_ids(weapons: *const u32, count: usize) -> Fallible<Vec<WeaponId>> {
    // SAFETY: the header's terms.
    unsafe { abi::numbers(weapons, count, "the list of weapons") }?.iter().copied().map(weapon_id).collect()
}

/// The id of a material, zone, style or cue: the 32-bit FNV-1a hash of its UTF-8 bytes. 0 for null or bad UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_name(name: *const c_char) -> u32 {
    // SAFETY: the header's terms.
    unsafe { abi::name(name) }.map_or(0, |name| Material::named(name).0)
}

/// Appends the weapons of a weapons file, in UTF-8 or UTF-16, to the table of the context and all its handles.
///
/// It may be called in mid-match: shots in flight keep their old definitions. The file is always in metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_weapons_load(context: *mut TlContext, file: *const u8, length: usize) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_context(context, |context| {
            let mut shared = context.shared_mut()?;
            let loaded = Weapons::from_toml(abi::numbers(file, length, "the file")?)
                .map_err(|error| TlStatus::File.because(error.to_string()))?;
            // Tried on a copy first, so that a file is taken whole or not at all.
            let mut table = shared.weapons.clone();
            loaded.iter().try_for_each(|(_, weapon)| table.add(weapon.clone()).map(drop))?;
            shared.weapons = table;
            context.each_part(|part| loaded.iter().try_for_each(|(_, weapon)| part.add_weapon(weapon.clone())))
        })
    }
}

/// The id of the definition that was last loaded under this name. Ids count from 0, and hold for the whole context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_weapon_find(context: *mut TlContext, name: *const c_char, weapon: *mut u32) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_context(context, |context| {
            let (weapon, name) = (Out::required(weapon, "the weapon's place")?, abi::name(name)?);
            let id = context.shared().weapons.id(name);
            weapon.set(id.ok_or_else(|| TlStatus::NotFound.because(format!("no weapon is named `{name}`")))?.0.into());
            Ok(())
        })
    }
}

/// How many definitions have been loaded. Every id under that is a weapon's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_weapon_count(context: *mut TlContext, count: *mut u32) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_context(context, |context| {
            Out::required(count, "count").map(|count| count.set(context.shared().weapons.len() as u32))
        })
    }
}

/// Describes a weapon, in the game's units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_weapon_info(context: *mut TlContext, weapon: u32, info: *mut TlWeapon) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_context(context, |context| {
            let (shared, id) = (context.shared(), weapon_id(weapon)?);
            let (space, weapons) = (&shared.space, &shared.weapons);
            let (weapon, fingerprint) = weapons.get(id).zip(weapons.fingerprint(id)).ok_or(Error::UnknownWeapon(id))?;
            let speed = if let Speed::Finite(speed) = weapon.speed { speed } else { f64::INFINITY };
            let described = TlWeapon {
                size: 0,
                name: Material::named(&weapon.name).0,
                fingerprint,
                pellets: weapon.pellets,
                speed: space.length_out(speed),
                min_speed: space.length_out(weapon.min_speed.unwrap_or(speed)),
                damage: weapon.damage,
                interval: weapon.interval(),
                range: space.length_out(weapon.range),
                lifetime: weapon.lifetime,
                spread: weapon.spread,
                max_rewind: weapon.max_rewind,
                splash_radius: space.length_out(weapon.splash.map_or(0.0, |splash| splash.radius)),
                splash_damage: weapon.splash.map_or(0.0, |splash| splash.damage),
                radius: space.length_out(weapon.radius),
                gravity_scale: weapon.gravity_scale,
                inherit_velocity: weapon.inherit_velocity,
                homing_turn: weapon.homing.map_or(0.0, |homing| homing.turn),
                proximity_radius: space.length_out(weapon.proximity.map_or(0.0, |fuse| fuse.radius)),
                remote: weapon.remote.into(),
                reserved: 0,
            };
            abi::write(info, described)
        })
    }
}
