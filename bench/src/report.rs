//! Joins the workloads' results.

use std::env::consts::{ARCH, OS};
use std::fmt::{self, Display};

use serde_json::{Value, json};

use crate::chart::Panel;
use crate::timing::Spread;

/// One workload's results.
pub struct Section {
    /// Its key in the JSON.
    pub name: &'static str,
    pub ratios: Vec<Headline>,
    /// Figures of our own, with no rival.
    pub limits: Vec<Headline>,
    pub details: Value,
    pub table: String,
    pub panels: Vec<Panel>,
}

impl Section {
    pub fn new(name: &'static str, table: String) -> Self {
        Self { name, ratios: Vec::new(), limits: Vec::new(), details: Value::Null, table, panels: Vec::new() }
    }
}

/// A line of the summary.
pub struct Headline {
    pub key: &'static str,
    pub what: &'static str,

    /// `None` if the rival was skipped.
    pub value: Option<f64>,
}

impl Headline {
    pub fn new(key: &'static str, what: &'static str, spread: Spread) -> Self {
        Self::exact(key, what, spread.median)
    }

    pub fn exact(key: &'static str, what: &'static str, value: f64) -> Self {
        Self { key, what, value: Some(value) }
    }
}

/// The sections of one run.
pub type Run = Vec<Section>;

/// A headline's values over all runs, by rising size.
fn values(runs: &[Run], key: &str) -> Vec<f64> {
    let headlines = runs.iter().flatten().flat_map(|section| section.ratios.iter().chain(&section.limits));
    let mut values =
        Vec::from_iter(headlines.filter(|headline| headline.key == key).filter_map(|headline| headline.value));
    values.sort_by(f64::total_cmp);
    values
}

/// The headlines are the medians of all runs, and the details those of the first.
pub fn json(runs: &[Run]) -> String {
    let medians = |list: fn(&Section) -> &Vec<Headline>| {
        let median = |values: Vec<f64>| values.get(values.len() / 2).copied();
        runs[0]
            .iter()
            .flat_map(list)
            .map(|headline| (headline.key, median(values(runs, headline.key))))
            .collect::<Value>()
    };
    let mut report = json!({
        "ratios": medians(|section| &section.ratios),
        "limits": medians(|section| &section.limits),
        "machine": machine(),
    });
    runs[0].iter().for_each(|section| report[section.name] = section.details.clone());
    format!("{report:#}")
}

pub fn text(runs: &[Run]) -> String {
    runs[0].iter().map(|section| section.table.clone()).chain([summary(runs)]).collect::<Vec<_>>().join("\n")
}

pub fn summary(runs: &[Run]) -> String {
    let ratios = runs[0].iter().flat_map(|section| &section.ratios);
    let heading = if runs.len() == 1 { "measured".to_owned() } else { format!("range of {} runs", runs.len()) };
    let mut table = Table::new(["key", "what", &heading]);
    for Headline { key, what, .. } in ratios.chain(runs[0].iter().flat_map(|section| &section.limits)) {
        table.row(&format!("`{key}`"), [what.to_string(), range(&values(runs, key))]);
    }
    let table = if table.rows.len() > 1 { format!("{table}\n") } else { String::new() };
    format!("{table}Measured on one thread of {}.\n", machine())
}

fn range(values: &[f64]) -> String {
    match (values.first().map(|&least| number(least)), values.last().map(|&most| number(most))) {
        (Some(least), Some(most)) if least == most => least,
        (Some(least), Some(most)) => format!("{least}–{most}"),
        _ => "skipped".into(),
    }
}

/// Only Linux tells which processor it is.
fn machine() -> String {
    let facts = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let fact = |name| {
        let mut facts = facts.lines().filter_map(|line| line.split_once(':'));
        facts.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    };
    let family = fact("cpu family").map_or(String::new(), |family| format!(" (family {family})"));
    format!("{}{family}, {ARCH} {OS}", fact("model name").unwrap_or("an unknown processor"))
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
