//! Joins the workloads' results.

use serde_json::{Map, Value};

/// One workload's results.
pub struct Section {
    /// Its key in the JSON.
    pub name: &'static str,
    /// How many times better than a rival we are; `None` if the rival was skipped.
    pub ratios: Vec<(&'static str, Option<f64>)>,
    pub details: Value,
    pub table: String,
}

pub fn json(sections: Vec<Section>) -> String {
    let ratios = sections.iter().flat_map(|section| &section.ratios).map(|&(key, ratio)| (key, ratio)).collect();
    let mut report = Map::from_iter([("ratios".to_owned(), ratios)]);
    report.extend(sections.into_iter().map(|section| (section.name.to_owned(), section.details)));
    format!("{:#}", Value::Object(report))
}

pub fn text(sections: Vec<Section>) -> String {
    let tables = sections.iter().map(|section| section.table.clone());
    let ratios = sections.iter().flat_map(|section| &section.ratios).map(|(key, ratio)| match ratio {
        Some(ratio) => format!("{key:<24}{ratio:.2}"),
        None => format!("{key:<24}skipped"),
    });
    tables.chain(ratios).collect::<Vec<_>>().join("\n")
}
