//! Prints what a crate promises, from rustdoc's JSON: one fact on each line, so that a break is a line that is gone.

use std::collections::BTreeSet;
use std::error::Error;
use std::{env, fs};

use public_api::PublicApi;
use regex_lite::Regex;
use serde_json::Value;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// The compiler implements these, but stable Rust cannot name them.
const UNSTABLE_TRAITS: [&str; 3] = ["Freeze", "StructuralPartialEq", "UnsafeUnpin"];

fn main() -> Fallible<()> {
    let path = env::args().nth(1).ok_or("usage: list-api RUSTDOC_JSON")?;
    let json: Value = serde_json::from_slice(&fs::read(&path)?)?;
    let api = public_api::Builder::from_rustdoc_json(&path).omit_blanket_impls(true).build()?;
    let mut facts = signatures(&api)?;
    let index = &json["index"];
    for item in api.items() {
        facts.extend(closed_lists(&index[item.id().0.to_string()], index));
    }
    for fact in facts {
        println!("{fact}");
    }
    Ok(())
}

/// Every public item at its path, with its signature, and every trait that a type implements.
fn signatures(api: &PublicApi) -> Fallible<BTreeSet<String>> {
    // Types are printed with the private modules that define them, which may move. Only an item's own path is kept.
    let own_path =
        Regex::new(r"^(#\[\S+\] )*pub ((async|const|enum|fn|macro|mod|static|struct|trait|type|use) )*[\w:]+")?;
    let modules = Regex::new(r"\b([a-z_][a-z_0-9]*::)+")?;
    let trait_impls: BTreeSet<_> =
        api.items().filter(|item| is_trait_impl(&item.to_string())).map(|item| item.id()).collect();
    let mut lines = BTreeSet::new();
    for item in api.items() {
        let line = item.to_string();
        let (head, rest) = line.split_at(own_path.find(&line).map_or(0, |found| found.end()));
        let line = format!("{head}{}", modules.replace_all(rest, ""));
        let follows_from_its_trait =
            line.contains("fn ") && item.parent_id().is_some_and(|id| trait_impls.contains(&id));
        let is_bare_impl = line.starts_with("impl") && !is_trait_impl(&line);
        // A type may gain a trait that it lacks.
        let is_negative_impl = line.starts_with("impl") && line.contains(" !");
        let is_unstable = UNSTABLE_TRAITS.iter().any(|name| line.contains(&format!(" {name} for ")));
        if !(follows_from_its_trait || is_bare_impl || is_negative_impl || is_unstable) {
            lines.insert(line);
        }
    }
    Ok(lines)
}

fn is_trait_impl(line: &str) -> bool {
    line.starts_with("impl") && line.contains(" for ")
}

/// The lists that a program may spell out in full, so that one more member breaks it as one fewer does.
fn closed_lists(item: &Value, index: &Value) -> Vec<String> {
    let (name, inner) = (name_of(item), &item["inner"]);
    let mut facts = Vec::new();
    if let Some(fields) = closed_fields(item, &inner["struct"]["kind"]["plain"], index) {
        facts.push(format!("all fields of {name}: {fields}"));
    }
    if let Some(variants) = members(&inner["enum"]["variants"], index) {
        if is_exhaustive(item) && inner["enum"]["has_stripped_variants"] == false {
            facts.push(format!("all variants of {name}: {}", names(&variants)));
        }
        for variant in variants {
            if let Some(fields) = closed_fields(variant, &variant["inner"]["variant"]["kind"]["struct"], index) {
                facts.push(format!("all fields of {name}::{}: {fields}", name_of(variant)));
            }
        }
    }
    if let Some(mut required) = members(&inner["trait"]["items"], index) {
        required.retain(|member| member["inner"]["function"]["has_body"] != true);
        facts.push(format!("all required items of {name}: [{}]", names(&required)));
        if inner["trait"]["is_dyn_compatible"] == true {
            facts.push(format!("dyn {name}"));
        }
    }
    facts
}

/// The fields of a struct or a variant that a program can build with a literal.
fn closed_fields(item: &Value, body: &Value, index: &Value) -> Option<String> {
    let fields = members(&body["fields"], index)?;
    (is_exhaustive(item) && body["has_stripped_fields"] == false).then(|| names(&fields))
}

fn is_exhaustive(item: &Value) -> bool {
    !item["attrs"].as_array().is_some_and(|attributes| attributes.contains(&"non_exhaustive".into()))
}

fn members<'a>(ids: &Value, index: &'a Value) -> Option<Vec<&'a Value>> {
    Some(ids.as_array()?.iter().map(|id| &index[id.to_string()]).collect())
}

fn name_of(item: &Value) -> &str {
    item["name"].as_str().unwrap_or_default()
}

fn names(items: &[&Value]) -> String {
    let mut names: Vec<&str> = items.iter().map(|item| name_of(item)).collect();
    names.sort_unstable();
    names.join(", ")
}
