//! Joins the workloads' results.

use std::fmt::{self, Display};

use serde_json::{Map, Value};

use crate::chart::Panel;
use crate::timing::Spread;

/// One workload's results.
pub struct Section {
    /// Its key in the JSON.
    pub name: &'static str,
    /// `None` if the rival was skipped.
    pub ratios: Vec<(&'static str, Option<f64>)>,
    pub details: Value,
    pub table: String,
    pub panels: Vec<Panel>,
}

impl Section {
    pub fn new(name: &'static str, table: String) -> Self {
        Self { name, ratios: Vec::new(), details: Value::Null, table, panels: Vec::new() }
    }
}

pub fn json(sections: &[Section]) -> String {
    let ratios = sections.iter().flat_map(|section| &section.ratios).map(|&(key, ratio)| (key, ratio)).collect();
    let mut report = Map::from_iter([("ratios".to_owned(), ratios)]);
    report.extend(sections.iter().map(|section| (section.name.to_owned(), section.details.clone())));
    format!("{:#}", Value::Object(report))
}

pub fn text(sections: &[Section]) -> String {
    let tables = sections.iter().map(|section| section.table.clone());
    let ratios = sections.iter().flat_map(|section| &section.ratios).map(|(key, ratio)| match ratio {
        Some(ratio) => format!("{key:<24}{ratio:.2}"),
        None => format!("{key:<24}skipped"),
    });
    tables.chain(ratios).collect::<Vec<_>>().join("\n")
}

/// With three figures at least.
pub fn number(value: f64) -> String {
    let decimals = usize::from(value.abs() < 100.0) + usize::from(value.abs() < 10.0);
    format!("{value:.decimals$}")
}

impl Display for Spread {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} ({}–{})", number(self.median), number(self.low), number(self.high))
    }
}

/// Prints as Markdown whose columns line up.
pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new<'a>(headings: impl IntoIterator<Item = &'a str>) -> Self {
        Self { rows: vec![headings.into_iter().map(str::to_owned).collect()] }
    }

    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        self.rows.push([name.to_owned()].into_iter().chain(cells).collect());
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width =
            |column| self.rows.iter().filter_map(move |row| row.get(column)).map(|cell: &String| cell.chars().count());
        let widths: Vec<_> = (0..self.rows[0].len()).map(|column| width(column).max().unwrap_or(0)).collect();
        let rule = widths.iter().map(|&width| "-".repeat(width)).collect();
        for row in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]) {
            row.iter().zip(&widths).try_for_each(|(cell, width)| write!(out, "| {cell:<width$} "))?;
            writeln!(out, "|")?;
        }
        Ok(())
    }
}
