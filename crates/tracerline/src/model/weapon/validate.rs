//! The limits on a weapon's definition.

use crate::base::error::Error;
use crate::base::text;
use crate::model::weapon::abilities::{OnCover, OnTarget};
use crate::model::weapon::definition::{Drag, Resistance, Speed, Weapon};

pub(crate) const MAX_SPEED: f64 = 100_000.0;
pub(crate) const MAX_PELLETS: u32 = 1024;
/// No pellet gets older, however often it is relaunched.
pub(crate) const MAX_LIFETIME: f64 = 600.0;
const MIN_SPEED: f64 = 0.001;
const MAX_DAMAGE: f64 = 1e9;
const MAX_MULTIPLIER: f64 = 1e6;
const MAX_RANGE: f64 = 100_000.0;
const MAX_NAME_BYTES: usize = 256;
const MAX_ENTRIES: usize = 1024;

/// What is wrong with a definition.
pub(crate) struct InvalidKey {
    /// The path of the key at fault, such as `["ricochet", "angle"]`.
    pub key: Vec<String>,
    pub cause: String,
}

pub(crate) fn weapon(weapon: &Weapon) -> Result<(), Error> {
    let checked = [firing, flight, damage, abilities].iter().try_for_each(|check| check(weapon));
    checked.map_err(|InvalidKey { key, cause }| Error::InvalidWeapon { weapon: weapon.name.clone(), key, cause })
}

pub(crate) fn resistance(material: &Resistance) -> Result<(), InvalidKey> {
    number(&["resistance"], material.resistance, 0.0, MAX_MULTIPLIER)?;
    material.thickness.map_or(Ok(()), |thickness| number(&["thickness"], thickness, 0.0, 100.0))
}

fn firing(weapon: &Weapon) -> Result<(), InvalidKey> {
    name("name", &weapon.name)?;
    number(&["rate"], weapon.rate, 0.01, 60_000.0)?;
    number(&["pellets"], weapon.pellets.into(), 1.0, MAX_PELLETS.into())?;
    number(&["spread"], weapon.spread, 0.0, 180.0)?;
    number(&["max_rewind"], weapon.max_rewind, 0.0, 10.0)?;
    number(&["lead"], weapon.lead, 0.0, 1.0)?;
    if let Some(heat) = weapon.heat {
        number(&["heat", "per_shot"], heat.per_shot, 0.0, 180.0)?;
        number(&["heat", "max"], heat.max, 0.0, 180.0)?;
        number(&["heat", "cooling"], heat.cooling, 0.0, MAX_MULTIPLIER)?;
        number(&["heat", "delay"], heat.delay, 0.0, 600.0)?;
    }
    entries("pattern", weapon.pattern.len())?;
    for &[right, up] in &weapon.pattern {
        number(&["pattern"], right, -180.0, 180.0)?;
        number(&["pattern"], up, -90.0, 90.0)?;
    }
    if !weapon.pattern.is_empty() && ![1, weapon.pattern.len()].contains(&(weapon.pellets as usize)) {
        let cause = format!("is {}, but `pattern` has {} pellets; remove it", weapon.pellets, weapon.pattern.len());
        return fault(&["pellets"], cause);
    }
    if let Some(burst) = weapon.burst {
        number(&["burst", "count"], burst.count.into(), 1.0, 1000.0)?;
        number(&["burst", "pause"], burst.pause, weapon.interval(), 6000.0)?;
    }
    weapon.rate_group.iter().try_for_each(|group| name("rate_group", group))?;
    entries("impacts", weapon.impacts.len())?;
    entries("styles", weapon.styles.values().map(|cues| cues.len().max(1)).sum())
}

fn flight(weapon: &Weapon) -> Result<(), InvalidKey> {
    number(&["range"], weapon.range, 0.001, MAX_RANGE)?;
    number(&["lifetime"], weapon.lifetime, 0.001, MAX_LIFETIME)?;
    number(&["gravity_scale"], weapon.gravity_scale, -100.0, 100.0)?;
    number(&["inherit_velocity"], weapon.inherit_velocity, 0.0, 1.0)?;
    match weapon.speed {
        Speed::Finite(speed) => {
            number(&["speed"], speed, MIN_SPEED, MAX_SPEED)?;
            number(&["min_speed"], weapon.min_speed.unwrap_or(speed), MIN_SPEED, speed)?;
        }
        Speed::Instant => {
            let needs_time = [
                ("gravity_scale", weapon.gravity_scale != 0.0),
                ("drag", weapon.drag.is_some()),
                ("min_speed", weapon.min_speed.is_some()),
                ("inherit_velocity", weapon.inherit_velocity != 0.0),
                ("thrust", weapon.thrust.is_some()),
                ("homing", weapon.homing.is_some()),
                ("remote", weapon.remote),
                ("proximity", weapon.proximity.is_some()),
                ("radius_growth", weapon.radius_growth != 0.0),
                ("on_target", weapon.on_target == OnTarget::Stick),
                ("on_cover", weapon.on_cover == OnCover::Stick),
            ];
            if let Some((key, _)) = needs_time.iter().find(|(_, given)| *given) {
                return fault(&[key], "has no effect on an instant weapon; remove it or give a speed".into());
            }
        }
    }
    match weapon.drag {
        Some(Drag::G1 { bc } | Drag::G7 { bc }) => number(&["drag", "bc"], bc, 0.001, 100.0)?,
        Some(Drag::Linear { per_second }) => number(&["drag", "per_second"], per_second, 0.0, 20.0)?,
        None => {}
    }
    if let Some(ricochet) = weapon.ricochet {
        number(&["ricochet", "angle"], ricochet.angle, 0.0, 90.0)?;
        number(&["ricochet", "count"], ricochet.count.into(), 0.0, 200.0)?;
        number(&["ricochet", "restitution"], ricochet.restitution, 0.0, 1.0)?;
    }
    number(&["penetration"], weapon.penetration, 0.0, 1000.0)?;
    for (name, material) in &weapon.materials {
        resistance(material).or_else(|InvalidKey { key, cause }| fault(&["materials", name, &key.join(".")], cause))?;
    }
    entries("materials", weapon.materials.len())
}

fn damage(weapon: &Weapon) -> Result<(), InvalidKey> {
    number(&["damage"], weapon.damage, 0.0, MAX_DAMAGE)?;
    number(&["radius"], weapon.radius, 0.0, 100.0)?;
    number(&["pierce"], weapon.pierce.into(), 0.0, 200.0)?;
    entries("zones", weapon.zones.len())?;
    for (zone, &multiplier) in &weapon.zones {
        number(&["zones", zone], multiplier, 0.0, MAX_MULTIPLIER)?;
    }
    entries("falloff", weapon.falloff.len())?;
    for &[path, multiplier] in &weapon.falloff {
        number(&["falloff"], path, 0.0, MAX_RANGE)?;
        number(&["falloff"], multiplier, 0.0, MAX_MULTIPLIER)?;
    }
    if let Some(pair) = weapon.falloff.windows(2).find(|pair| pair[1][0] <= pair[0][0]) {
        return fault(&["falloff"], format!("must have rising lengths, but {} follows {}", pair[1][0], pair[0][0]));
    }
    if let Some(splash) = weapon.splash {
        number(&["splash", "radius"], splash.radius, 0.001, 1000.0)?;
        number(&["splash", "damage"], splash.damage, 0.0, MAX_DAMAGE)?;
    }
    Ok(())
}

fn abilities(weapon: &Weapon) -> Result<(), InvalidKey> {
    if let Some(thrust) = weapon.thrust {
        number(&["thrust", "acceleration"], thrust.acceleration, 0.0, 10_000.0)?;
        number(&["thrust", "max_speed"], thrust.max_speed, MIN_SPEED, MAX_SPEED)?;
    }
    if let Some(homing) = weapon.homing {
        number(&["homing", "turn"], homing.turn, 0.0, 3600.0)?;
    }
    if let Some(fuse) = weapon.proximity {
        number(&["proximity", "radius"], fuse.radius, 0.001, 1000.0)?;
        number(&["proximity", "arming"], fuse.arming, 0.0, 600.0)?;
    }
    if let Some(children) = &weapon.children {
        name("children", children)?;
        if *children == weapon.name {
            return fault(&["children"], "names this same weapon, whose shots would never end".into());
        }
    }
    if weapon.ricochet.is_none() && weapon.on_target == OnTarget::Bounce {
        return fault(&["on_target"], "is \"bounce\", which needs a `ricochet` to go by".into());
    }
    number(&["radius_growth"], weapon.radius_growth, 0.0, 1000.0)?;
    entries("priority", weapon.priority.len())?;
    entries("no_ricochet", weapon.no_ricochet.len())
}

fn name(key: &str, name: &str) -> Result<(), InvalidKey> {
    if name.is_empty() || name.len() > MAX_NAME_BYTES {
        return fault(&[key], format!("must be 1 to {MAX_NAME_BYTES} bytes long"));
    }
    Ok(())
}

fn number(key: &[&str], value: f64, min: f64, max: f64) -> Result<(), InvalidKey> {
    if value >= min && value <= max {
        Ok(())
    } else {
        fault(key, format!("is {}, but must be from {min} to {max}", text::number(value)))
    }
}

fn entries(key: &str, count: usize) -> Result<(), InvalidKey> {
    if count <= MAX_ENTRIES {
        Ok(())
    } else {
        fault(&[key], format!("has {count} entries; the limit is {MAX_ENTRIES}"))
    }
}

fn fault(key: &[&str], cause: String) -> Result<(), InvalidKey> {
    Err(InvalidKey { key: key.iter().map(ToString::to_string).collect(), cause })
}
