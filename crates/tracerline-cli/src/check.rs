//! `tracerline check`.

use std::fmt::Debug;
use std::path::Path;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use tracerline::text::excerpt;
use tracerline::{Drag, Speed, Weapon, Weapons};
use tracerline_sim::{SimError, absent_materials};

use crate::arguments::CheckArguments;
use crate::files::{read_level, read_weapons};
use crate::output::{Failure, Output, row, tell};

/// The most materials that the table names. `--json` has them all.
const MOST_LISTED: usize = 100;

#[derive(Serialize)]
struct LevelSummary<'a> {
    triangles: usize,
    area: f64,
    min: [f64; 3],
    max: [f64; 3],
    materials: &'a [&'a str],
}

#[derive(Serialize)]
struct WeaponsSummary<'a> {
    #[serde(serialize_with = "one_at_a_time")]
    weapons: &'a Weapons,
}

/// Each weapon lists its file's materials, so all descriptions together can take gigabytes.
fn one_at_a_time<S: Serializer>(weapons: &&Weapons, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(descriptions(weapons))
}

fn descriptions(weapons: &Weapons) -> impl Iterator<Item = (&str, Value)> {
    weapons.iter().map(|(id, weapon)| {
        let mut keys = describe(weapon);
        keys["fingerprint"] = json!(weapons.fingerprint(id).map(|fingerprint| format!("{fingerprint:08x}")));
        (weapon.name.as_str(), keys)
    })
}

pub fn check(arguments: &CheckArguments, output: &mut Output) -> Result<(), Failure> {
    let extension = arguments.file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        "toml" => check_weapons(&arguments.file, arguments.level.as_deref(), output),
        "obj" | "gltf" | "glb" if arguments.level.is_none() => check_level(&arguments.file, output),
        "obj" | "gltf" | "glb" => Err(Failure::setting("--level goes with a weapons file, not with another level")),
        _ => {
            Err(SimError::file(&arguments.file, "is not a weapons file (.toml) or a level (.glb, .gltf, .obj)").into())
        }
    }
}

fn check_level(path: &Path, output: &mut Output) -> Result<(), Failure> {
    let mesh = read_level(path)?;
    let (min, max) = mesh.bounds().map(|bounds| (bounds.min, bounds.max)).unwrap_or_default();
    let (triangles, area, materials) = (mesh.triangle_count(), mesh.area(), mesh.materials().collect::<Vec<&str>>());
    Ok(output.report(&LevelSummary { triangles, area, min, max, materials: &materials }, || {
        let mut listed: Vec<_> = materials.iter().take(MOST_LISTED).map(|name| excerpt(name)).collect();
        if materials.len() > MOST_LISTED {
            listed.push(format!("and {} more", materials.len() - MOST_LISTED).into());
        }
        vec![
            row("triangles", triangles),
            row("area", format!("{area:.3} m²")),
            row("min", format!("{min:.3?}")),
            row("max", format!("{max:.3?}")),
            row("materials", listed.join(", ")),
        ]
    })?)
}

fn check_weapons(path: &Path, level: Option<&Path>, output: &mut Output) -> Result<(), Failure> {
    let weapons = read_weapons(path)?;
    if let Some(level) = level.map(read_level).transpose()? {
        absent_materials(&weapons, level.materials()).iter().for_each(|warning| tell("warning", warning));
    }
    Ok(output.report(&WeaponsSummary { weapons: &weapons }, || table(&weapons))?)
}

/// A column for each key that every weapon needs, then the other keys that are not at their defaults.
fn table(weapons: &Weapons) -> Vec<Vec<String>> {
    const COLUMNS: [&str; 6] = ["fingerprint", "speed", "damage", "rate", "range", "pellets"];
    let plain = describe(&Weapon::new("", Speed::Instant, 0.0));
    let text = |value: &Value| {
        value.as_f64().map_or_else(|| value.as_str().unwrap_or_default().into(), |number| number.to_string())
    };
    let rows = descriptions(weapons).map(|(name, keys)| {
        let others = keys.as_object().into_iter().flatten();
        let others = others.filter(|&(key, value)| !COLUMNS.contains(&key.as_str()) && plain[key] != *value);
        let others: Vec<&str> = others.map(|(key, _)| key.as_str()).collect();
        [name.into()].into_iter().chain(COLUMNS.map(|key| text(&keys[key]))).chain([others.join(", ")]).collect()
    });
    let heading = ["weapon"].into_iter().chain(COLUMNS).chain(["also sets"]).map(String::from).collect();
    [heading].into_iter().chain(rows).collect()
}

fn describe(weapon: &Weapon) -> Value {
    let materials = weapon.materials.iter().map(|(name, material)| {
        (name.clone(), json!({ "resistance": material.resistance, "thickness": material.thickness }))
    });
    let mut keys = json!({
        "speed": if let Speed::Finite(speed) = weapon.speed { json!(speed) } else { json!("instant") },
        "damage": weapon.damage,
        "rate": weapon.rate,
        "range": weapon.range,
        "lifetime": weapon.lifetime,
        "gravity_scale": weapon.gravity_scale,
        "radius": weapon.radius,
        "pellets": weapon.pellets,
        "spread": weapon.spread,
        "pattern": weapon.pattern,
        "burst": weapon.burst.map(|burst| json!({ "count": burst.count, "pause": burst.pause })),
        "rate_group": weapon.rate_group,
        "max_rewind": weapon.max_rewind,
        "lead": weapon.lead,
        "zones": weapon.zones,
        "impacts": weapon.impacts,
        "styles": weapon.styles,
        "falloff": weapon.falloff,
        "drag": match weapon.drag {
            Some(Drag::G1 { bc }) => json!({ "model": "G1", "bc": bc }),
            Some(Drag::G7 { bc }) => json!({ "model": "G7", "bc": bc }),
            Some(Drag::Linear { per_second }) => json!({ "model": "linear", "per_second": per_second }),
            _ => Value::Null,
        },
        "heat": weapon.heat.map(|heat| {
            json!({ "per_shot": heat.per_shot, "max": heat.max, "cooling": heat.cooling, "delay": heat.delay })
        }),
        "penetration": weapon.penetration,
        "materials": materials.collect::<Map<String, Value>>(),
        "pierce": weapon.pierce,
        "ricochet": weapon.ricochet.map(|ricochet| {
            json!({ "angle": ricochet.angle, "count": ricochet.count, "restitution": ricochet.restitution })
        }),
        "splash": weapon.splash.map(|splash| json!({ "radius": splash.radius, "damage": splash.damage })),
        "min_speed": weapon.min_speed,
        "inherit_velocity": weapon.inherit_velocity,
    });
    for (key, value) in abilities(weapon) {
        keys[key] = value;
    }
    keys
}

fn abilities(weapon: &Weapon) -> [(&'static str, Value); 12] {
    // A weapons file spells each choice as its variant, in lower case.
    let word = |choice: &dyn Debug| json!(format!("{choice:?}").to_lowercase());
    let thrust =
        weapon.thrust.map(|thrust| json!({ "acceleration": thrust.acceleration, "max_speed": thrust.max_speed }));
    let proximity = weapon.proximity.map(|fuse| json!({ "radius": fuse.radius, "arming": fuse.arming }));
    [
        ("thrust", json!(thrust)),
        ("homing", json!(weapon.homing.map(|homing| json!({ "turn": homing.turn })))),
        ("remote", json!(weapon.remote)),
        ("affects", word(&weapon.affects)),
        ("on_target", word(&weapon.on_target)),
        ("on_cover", word(&weapon.on_cover)),
        ("proximity", json!(proximity)),
        ("children", json!(weapon.children)),
        ("radius_growth", json!(weapon.radius_growth)),
        ("priority", json!(weapon.priority)),
        ("hits_shooter", json!(weapon.hits_shooter)),
        ("no_ricochet", json!(weapon.no_ricochet)),
    ]
}
