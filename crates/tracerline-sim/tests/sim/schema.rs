//! `docs/weapons.schema.json` says what the reader does: the same keys, limits, choices and defaults.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use tracerline::{FileError, WeaponId, Weapons};

fn toml(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(toml).collect::<Vec<_>>().join(", ")),
        Value::Object(keys) => format!("{{ {} }}", lines(keys).join(", ")),
        other => other.to_string(),
    }
}

fn lines(keys: &Map<String, Value>) -> Vec<String> {
    keys.iter().map(|(key, value)| format!("{key} = {}", toml(value))).collect()
}

/// A value that the schema allows, with only what it requires.
fn sample(schema: &Value) -> Value {
    if let Some(first) = schema.pointer("/anyOf/0") {
        return sample(first);
    }
    match schema["type"].as_str() {
        None => schema["enum"][0].clone(),
        Some("string") => json!("other"),
        Some("boolean") => json!(true),
        Some("array") => schema["items"].as_array().into_iter().flatten().map(sample).collect(),
        Some("object") => required(schema).map(|key| (key, sample(&schema["properties"][key]))).collect(),
        _ => schema["maximum"].clone(),
    }
}

fn required(schema: &Value) -> impl Iterator<Item = &str> {
    schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn with(table: &Value, key: impl Into<String>, value: Value) -> Value {
    let mut table = table.clone();
    table[key.into()] = value;
    table
}

/// Reads a file that holds the given value at the place that is being checked.
type Read<'a> = &'a dyn Fn(Value) -> Result<Weapons, FileError>;

#[track_caller]
fn assert_edge(read: Read, inside: Value, beyond: Value) {
    assert_eq!(read(inside.clone()).err(), None, "{inside}");
    assert!(read(beyond.clone()).is_err(), "{beyond} is taken");
}

/// Returns how many values it has checked.
fn check(schema: &Value, read: Read) -> usize {
    if let Some(choices) = schema["anyOf"].as_array() {
        return choices.iter().filter(|choice| choice["pattern"].is_null()).map(|choice| check(choice, read)).sum();
    }
    match schema["type"].as_str() {
        Some("object") if schema["properties"].is_object() => return check_keys(schema, read),
        Some("object") => return check_names(schema, read),
        Some("array") => return check_array(schema, read),
        Some("boolean") => assert_edge(read, json!(true), json!("true")),
        Some("string") => assert_edge(read, json!("other"), json!(1)),
        Some(kind) => {
            let (min, max) = (schema["minimum"].as_f64().unwrap(), schema["maximum"].as_f64().unwrap());
            let step = if kind == "integer" { 1.0 } else { 1e-4 };
            assert_edge(read, json!(min), json!(min - step));
            assert_edge(read, json!(max), json!(max + step));
            assert_eq!(read(json!(max - 0.5)).is_err(), kind == "integer", "{schema}");
        }
        None => {
            for word in schema["enum"].as_array().unwrap() {
                assert_edge(read, json!(word.as_str().unwrap().to_uppercase()), json!("zzz"));
            }
            let refusal = read(json!("zzz")).unwrap_err();
            if refusal.cause.starts_with("is not a choice") {
                assert_eq!(listed(&refusal).len(), schema["enum"].as_array().unwrap().len());
            }
        }
    }
    1
}

fn listed(refusal: &FileError) -> BTreeSet<&str> {
    refusal.cause.split_once("expected one of: ").expect(&refusal.cause).1.split(", ").collect()
}

fn check_keys(schema: &Value, read: Read) -> usize {
    let (least, properties) = (sample(schema), schema["properties"].as_object().unwrap());
    let refusal = read(with(&least, "zzz", json!(1))).unwrap_err();
    let mut known = listed(&refusal);
    // Each model of drag has its own keys.
    known.retain(|&key| !properties.contains_key("model") || properties.contains_key(key));
    assert_eq!(known, properties.keys().map(String::as_str).collect());
    for key in required(schema) {
        let mut lacking = least.clone();
        lacking.as_object_mut().unwrap().remove(key);
        assert_edge(read, least.clone(), lacking);
    }
    let fingerprint = |table: Value| read(table).unwrap().fingerprint(WeaponId(0));
    let check_key = |(key, property): (&String, &Value)| {
        if let Some(default) = property.get("default") {
            assert_eq!(fingerprint(with(&least, key, default.clone())), fingerprint(least.clone()), "{key}");
        }
        check(property, &|value| read(with(&companions(&least, key), key, value)))
    };
    properties.iter().map(check_key).sum()
}

/// The rules between keys are the reader's alone. This adds what a key needs to reach all of its own values.
fn companions(table: &Value, key: &str) -> Value {
    match key {
        "burst" => with(table, "rate", json!(60_000)),
        "on_target" => with(table, "ricochet", json!({ "angle": 90, "count": 1, "restitution": 1 })),
        _ => table.clone(),
    }
}

fn check_names(schema: &Value, read: Read) -> usize {
    let entry = &schema["additionalProperties"];
    if let Some(most) = schema["maxProperties"].as_u64() {
        let table = |count: u64| (0..count).map(|number| (format!("n{number}"), sample(entry))).collect();
        assert_edge(read, table(most), table(most + 1));
    }
    check(entry, &|value| read(json!({ "name": value })))
}

fn check_array(schema: &Value, read: Read) -> usize {
    if let Some(parts) = schema["items"].as_array() {
        assert_edge(read, sample(schema), json!([1, 1, 1]));
        let with_part = |index: usize, value: Value| {
            let mut pair = sample(schema);
            pair[index] = value;
            read(pair)
        };
        return parts.iter().enumerate().map(|(index, part)| check(part, &|value| with_part(index, value))).sum();
    }
    let entry = |number: u64| match sample(&schema["items"]) {
        // The lengths of `falloff` must rise.
        Value::Array(_) => json!([number as f64 / 8.0, 1]),
        other => other,
    };
    let most = schema["maxItems"].as_u64().unwrap();
    assert_edge(read, (0..most).map(entry).collect(), (0..=most).map(entry).collect());
    check(&schema["items"], &|value| read(json!([value])))
}

#[test]
fn the_schema_and_the_reader_agree() {
    let schema: Value = serde_json::from_str(include_str!("../../../../docs/weapons.schema.json")).unwrap();
    let read = |file: Value| Weapons::from_toml(lines(file.as_object().unwrap()).join("\n"));
    // Its fingerprint holds the file's materials.
    let other = json!({
        "speed": 1, "damage": 1, "penetration": 1, "ricochet": { "angle": 90, "count": 1, "restitution": 1 }
    });
    let (weapon, material) = (&schema["properties"]["weapon"], &schema["properties"]["material"]);
    let checked =
        check_keys(&weapon["additionalProperties"], &|gun| read(json!({ "weapon": { "gun": gun, "other": other } })))
            + check(material, &|materials| read(json!({ "weapon": { "other": other }, "material": materials })));
    assert!(checked > 50, "{checked}");

    let file = |count: u64| {
        let weapons = (0..count).map(|number| (format!("n{number}"), json!({ "speed": 1, "damage": 1 })));
        json!({ "weapon": weapons.collect::<Value>() })
    };
    let most = weapon["maxProperties"].as_u64().unwrap();
    assert_edge(&read, file(most), file(most + 1));
    assert_edge(&read, file(weapon["minProperties"].as_u64().unwrap()), file(0));
    let top_keys = schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(listed(&read(json!({ "zzz": 1 })).unwrap_err()), top_keys);
}
