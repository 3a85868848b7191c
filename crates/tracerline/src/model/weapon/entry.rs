//! A checked weapon, with its names hashed and its fingerprint taken.

use std::collections::BTreeMap;

use crate::base::error::Error;
use crate::base::hash::mix;
use crate::base::name::{Cue, Material, Style, Zone, hash_name};
use crate::base::quantise;
use crate::model::weapon::definition::{Drag, Resistance, Speed, Weapon};
use crate::model::weapon::validate;

/// An instant shot flies at this speed, so that it needs no code of its own. Its longest flight takes 0.1 µs.
pub(crate) const INSTANT_SPEED: f64 = 1e12;

#[derive(Debug)]
pub(crate) struct WeaponEntry {
    pub weapon: Weapon,
    pub fingerprint: u32,
    pub speed: f64,
    /// Time units between two shots of a held trigger.
    pub fire_interval: u32,
    /// The sine of the steepest angle that ricochets.
    pub ricochet_sine: f64,
    /// The [`half_sine`] of its spread.
    pub spread_sine: f64,
    zones: Vec<(Zone, f64)>,
    materials: Vec<(Material, Resistance)>,
    cues: Vec<((Option<Style>, Material), Cue)>,
}

impl WeaponEntry {
    pub fn new(weapon: Weapon) -> Result<Self, Error> {
        validate::weapon(&weapon)?;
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
            zones: weapon.zones.iter().map(|(zone, &multiplier)| (Zone::named(zone), multiplier)).collect(),
            materials: weapon.materials.iter().map(|(name, &material)| (Material::named(name), material)).collect(),
            cues: cues.collect(),
            weapon,
        })
    }

    pub fn is_instant(&self) -> bool {
        self.weapon.speed == Speed::Instant
    }

    pub fn zone_multiplier(&self, zone: Zone) -> f64 {
        find(&self.zones, zone).unwrap_or(1.0)
    }

    /// `None` if the material stops this weapon's bullets.
    pub fn resistance(&self, material: Material) -> Option<Resistance> {
        if self.weapon.penetration > 0.0 { find(&self.materials, material) } else { None }
    }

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

fn fingerprint(weapon: &Weapon) -> u32 {
    // No `..`: a new field must be given a place in the fingerprint.
    #[rustfmt::skip]
    let Weapon {
        name, speed, damage, rate, range, lifetime, gravity_scale, radius, pellets, spread, max_rewind, lead, zones,
        impacts, styles, falloff, drag, heat, penetration, materials, pierce, ricochet, splash, min_speed,
        inherit_velocity,
    } = weapon;
    let mut hash = FingerprintHasher(0);
    let speed = if let Speed::Finite(speed) = speed { *speed } else { 0.0 };
    hash.add(name, &[speed, *damage, *rate, *range, *lifetime, *gravity_scale, *radius, f64::from(*pellets)]);
    hash.add("", &[*spread, *max_rewind, *lead, *penetration, f64::from(*pierce), *inherit_velocity]);
    hash.add("min_speed", min_speed.as_slice());
    hash.add("falloff", falloff.as_flattened());
    match *drag {
        Some(Drag::G1 { bc }) => hash.add("G1", &[bc]),
        Some(Drag::G7 { bc }) => hash.add("G7", &[bc]),
        Some(Drag::Linear { per_second }) => hash.add("linear", &[per_second]),
        None => {}
    }
    heat.iter().for_each(|heat| hash.add("heat", &[heat.per_shot, heat.max, heat.cooling, heat.delay]));
    ricochet.iter().for_each(|bounce| hash.add("ricochet", &[bounce.angle, bounce.count.into(), bounce.restitution]));
    splash.iter().for_each(|splash| hash.add("splash", &[splash.radius, splash.damage]));
    zones.iter().for_each(|(zone, &multiplier)| hash.add(zone, &[multiplier]));
    for (name, material) in materials {
        hash.add(name, &[material.resistance, material.thickness.unwrap_or(-1.0)]);
    }
    hash.add_cues("impacts", impacts);
    styles.iter().for_each(|(style, cues)| hash.add_cues(style, cues));
    hash.0 as u32
}

struct FingerprintHasher(u64);

impl FingerprintHasher {
    fn add(&mut self, label: &str, numbers: &[f64]) {
        self.0 = mix(self.0 ^ u64::from(hash_name(label)));
        for number in numbers {
            // Adding zero turns -0 into 0.
            self.0 = mix(self.0 ^ (number + 0.0).to_bits());
        }
    }

    fn add_cues(&mut self, label: &str, cues: &BTreeMap<String, String>) {
        self.add(label, &[cues.len() as f64]);
        cues.iter().for_each(|(material, cue)| self.add(material, &[hash_name(cue).into()]));
    }
}
