//! A checked weapon, with its names hashed and its fingerprint taken.

use crate::base::error::Error;
use crate::base::name::{Cue, Material, Style, Zone};
use crate::base::quantise;
use crate::model::weapon::abilities::OnTarget;
use crate::model::weapon::definition::{Resistance, Speed, Weapon};
use crate::model::weapon::fingerprint::fingerprint;
use crate::model::weapon::validate;

/// An instant shot flies at this speed, so that it needs no code of its own. Its longest flight takes 0.1 µs.
pub(crate) const INSTANT_SPEED: f64 = 1e12;

/// Every field follows from `weapon`, which has been checked and never changes.
#[derive(Debug)]
pub(crate) struct WeaponEntry {
    pub weapon: Weapon,
    pub fingerprint: u32,
    /// At the muzzle, in metres a second; [`INSTANT_SPEED`] for an instant weapon.
    pub speed: f64,
    /// Time units between two shots of a held trigger.
    pub fire_interval: u32,
    /// The sine of the steepest angle that ricochets.
    pub ricochet_sine: f64,
    /// The [`half_sine`] of its spread.
    pub spread_sine: f64,
    /// It has thrust or homing.
    pub is_powered: bool,
    /// The zones that win over others, the first most.
    pub priority: Vec<Zone>,
    no_ricochet: Vec<Material>,
    zones: Vec<(Zone, f64)>,
    materials: Vec<(Material, Resistance)>,
    /// A key with no style is from the weapon's `impacts`.
    cues: Vec<((Option<Style>, Material), Cue)>,
}

impl WeaponEntry {
    pub fn new(mut weapon: Weapon) -> Result<Self, Error> {
        validate::weapon(&weapon)?;
        if !weapon.pattern.is_empty() {
            weapon.pellets = weapon.pattern.len() as u32;
        }
        let styled = weapon.styles.iter().map(|(style, cues)| (Some(Style::named(style)), cues));
        let cues = styled.chain([(None, &weapon.impacts)]).flat_map(|(style, cues)| {
            cues.iter().map(move |(material, cue)| ((style, Material::named(material)), Cue::named(cue)))
        });
        Ok(Self {
            fingerprint: fingerprint(&weapon),
            speed: match weapon.speed {
                Speed::Instant => INSTANT_SPEED,
                Speed::Finite(speed) => speed,
            },
            fire_interval: quantise::timestamp_of(weapon.interval()) as u32,
            ricochet_sine: weapon.ricochet.map_or(0.0, |ricochet| libm::sin(ricochet.angle.to_radians())),
            spread_sine: half_sine(weapon.spread),
            is_powered: weapon.thrust.is_some() || weapon.homing.is_some(),
            priority: weapon.priority.iter().map(|zone| Zone::named(zone)).collect(),
            no_ricochet: weapon.no_ricochet.iter().map(|material| Material::named(material)).collect(),
            zones: weapon.zones.iter().map(|(zone, &multiplier)| (Zone::named(zone), multiplier)).collect(),
            materials: weapon.materials.iter().map(|(name, &material)| (Material::named(name), material)).collect(),
            cues: cues.collect(),
            weapon,
        })
    }

    pub fn is_instant(&self) -> bool {
        self.weapon.speed == Speed::Instant
    }

    /// Whether only gravity acts on its pellets.
    #[inline]
    pub fn flies_a_parabola(&self) -> bool {
        !self.is_powered && self.weapon.drag.is_none()
    }

    /// The least speed of a shot. It is under `speed` only for a charged weapon.
    #[inline]
    pub fn min_speed(&self) -> f64 {
        self.weapon.min_speed.unwrap_or(self.speed)
    }

    /// Whether a shooter's screen can follow its pellets well enough to claim their hits.
    pub fn takes_claims(&self) -> bool {
        let weapon = &self.weapon;
        weapon.homing.is_none() && weapon.proximity.is_none() && weapon.on_target != OnTarget::Bounce
    }

    pub fn bounces_off(&self, material: Material) -> bool {
        !self.no_ricochet.contains(&material)
    }

    pub fn zone_multiplier(&self, zone: Zone) -> f64 {
        find(&self.zones, zone).unwrap_or(1.0)
    }

    /// `None` if the material stops this weapon's bullets.
    pub fn resistance(&self, material: Material) -> Option<Resistance> {
        if self.weapon.penetration > 0.0 { find(&self.materials, material) } else { None }
    }

    /// A style's cues come before the weapon's own, and in each the material's before the default.
    pub fn cue(&self, style: Option<Style>, material: Material) -> Cue {
        let keys = [(style, material), (style, Material::DEFAULT), (None, material), (None, Material::DEFAULT)];
        keys.into_iter().find_map(|key| find(&self.cues, key)).unwrap_or(Cue::DEFAULT)
    }

    /// Endings count a flight's age in steps of at most 5 mm at the launch speed.
    pub fn steps_per_second(&self) -> f64 {
        200.0 * self.speed.max(100.0)
    }
}

/// The sine of half an angle in degrees.
pub(crate) fn half_sine(degrees: f64) -> f64 {
    libm::sin(0.5 * degrees.to_radians())
}

fn find<K: PartialEq, V: Copy>(pairs: &[(K, V)], key: K) -> Option<V> {
    pairs.iter().find(|(candidate, _)| *candidate == key).map(|&(_, value)| value)
}
