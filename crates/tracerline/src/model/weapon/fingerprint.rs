//! The hash by which machines match their weapons. Packets and recordings hold it, so no weapon's may ever change.

use std::collections::BTreeMap;

use crate::base::hash::mix;
use crate::base::name::hash_name;
use crate::model::weapon::abilities::{Affects, OnCover, OnTarget};
use crate::model::weapon::definition::{Drag, Speed, Weapon};

pub(crate) fn fingerprint(weapon: &Weapon) -> u32 {
    // No `..`: a new field must be given a place in the fingerprint.
    #[rustfmt::skip]
    let Weapon {
        name, speed, damage, rate, range, lifetime, gravity_scale, radius, pellets, spread, max_rewind, lead, zones,
        impacts, styles, falloff, drag, heat, penetration, materials, pierce, ricochet, splash, min_speed,
        inherit_velocity, thrust, homing, remote, affects, on_target, on_cover, proximity, children, pattern, burst,
        rate_group, radius_growth, priority, hits_shooter, no_ricochet,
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
    if let Some(heat) = heat {
        hash.add("heat", &[heat.per_shot, heat.max, heat.cooling, heat.delay]);
    }
    if let Some(ricochet) = ricochet {
        hash.add("ricochet", &[ricochet.angle, ricochet.count.into(), ricochet.restitution]);
    }
    if let Some(splash) = splash {
        hash.add("splash", &[splash.radius, splash.damage]);
    }
    for (zone, &multiplier) in zones {
        hash.add(zone, &[multiplier]);
    }
    for (name, material) in materials {
        hash.add(name, &[material.resistance, material.thickness.unwrap_or(-1.0)]);
    }
    hash.add_cues("impacts", impacts);
    for (style, cues) in styles {
        hash.add_cues(style, cues);
    }
    // The keys below came after the first release, so at their defaults they add nothing.
    hash.add_if("thrust", thrust.map(|thrust| [thrust.acceleration, thrust.max_speed]));
    hash.add_if("homing", homing.map(|homing| [homing.turn]));
    hash.add_if("proximity", proximity.map(|fuse| [fuse.radius, fuse.arming]));
    hash.add_if("burst", burst.map(|burst| [burst.count.into(), burst.pause]));
    hash.add_if("radius_growth", (*radius_growth != 0.0).then_some([*radius_growth]));
    pattern.iter().for_each(|offset| hash.add("pattern", offset));
    for (label, is_set) in [
        ("remote", *remote),
        ("hits_shooter", *hits_shooter),
        ("affects allies", *affects == Affects::Allies),
        ("affects all", *affects == Affects::All),
        ("sticks to targets", *on_target == OnTarget::Stick),
        ("bounces off targets", *on_target == OnTarget::Bounce),
        ("sticks to cover", *on_cover == OnCover::Stick),
    ] {
        hash.add_if(label, is_set.then_some([]));
    }
    hash.add_names("children", children.as_slice());
    hash.add_names("rate_group", rate_group.as_slice());
    hash.add_names("priority", priority);
    hash.add_names("no_ricochet", no_ricochet);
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

    fn add_if<const N: usize>(&mut self, label: &str, numbers: Option<[f64; N]>) {
        numbers.iter().for_each(|numbers| self.add(label, numbers));
    }

    fn add_names(&mut self, label: &str, names: &[String]) {
        names.iter().for_each(|name| self.add(label, &[hash_name(name).into()]));
    }

    fn add_cues(&mut self, label: &str, cues: &BTreeMap<String, String>) {
        self.add(label, &[cues.len() as f64]);
        for (material, cue) in cues {
            self.add(material, &[hash_name(cue).into()]);
        }
    }
}
