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
    /// Figures of our own that have a bound.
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
    pub goal: Goal,
    /// `None` if the rival was skipped.
    pub value: Option<f64>,
    pub spread: Option<Spread>,
}

#[derive(Clone, Copy)]
pub enum Goal {
    AtLeast(f64),
    AtMost(f64),
}

impl Headline {
    pub fn new(key: &'static str, what: &'static str, goal: Goal, spread: Spread) -> Self {
        Self { spread: Some(spread), ..Self::exact(key, what, goal, spread.median) }
    }

    pub fn exact(key: &'static str, what: &'static str, goal: Goal, value: f64) -> Self {
        Self { key, what, goal, value: Some(value), spread: None }
    }

    fn cells(&self) -> [String; 3] {
        let measured = self.spread.map(|spread| spread.to_string()).or(self.value.map(number));
        let (goal, missed) = match self.goal {
            Goal::AtLeast(least) => (format!("at least {least}"), self.value.is_some_and(|value| value < least)),
            Goal::AtMost(most) => (format!("at most {most}"), self.value.is_some_and(|value| value > most)),
        };
        [self.what.into(), measured.unwrap_or("skipped".into()), goal + if missed { ": missed" } else { "" }]
    }
}

pub fn json(sections: &[Section]) -> String {
    let values = |list: fn(&Section) -> &Vec<Headline>| {
        sections.iter().flat_map(list).map(|headline| (headline.key, headline.value)).collect::<Value>()
    };
    let mut report = json!({
        "ratios": values(|section| &section.ratios),
        "limits": values(|section| &section.limits),
        "machine": machine(),
    });
    sections.iter().for_each(|section| report[section.name] = section.details.clone());
    format!("{report:#}")
}

pub fn text(sections: &[Section]) -> String {
    sections.iter().map(|section| section.table.clone()).chain([summary(sections)]).collect::<Vec<_>>().join("\n")
}

pub fn summary(sections: &[Section]) -> String {
    let ratios = sections.iter().flat_map(|section| &section.ratios);
    let mut table = Table::new(["key", "what", "measured", "goal"]);
    for headline in ratios.chain(sections.iter().flat_map(|section| &section.limits)) {
        table.row(&format!("`{}`", headline.key), headline.cells());
    }
    let table = if table.rows.len() > 1 { format!("{table}\n") } else { String::new() };
    format!("{table}Measured on one thread of {}.\n", machine())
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
