//! The results as JSON, as tables and as a chart.

use std::path::Path;

use bevy::prelude::*;
use serde_json::{Value, json};

use crate::measure::{Spread, Timing};
use crate::scheme::{Scheme, Side, name_of};

const SIDES: [Side; 2] = [Side::Server, Side::Client];
const COLUMNS: [(Scheme, &str); 5] = [
    (Scheme::Ours, "Tracerline"),
    (Scheme::OursWithCrates, "+ 20 moving crates"),
    (Scheme::OursWithTracedCrates, "+ 20 traced crates"),
    (Scheme::Entities, "entities"),
    (Scheme::EntitiesTuned, "entities, tuned"),
];
const MARKS: [&str; 2] = ["<!-- bevy -->", "<!-- /bevy -->"];

pub struct Report {
    /// On figures that stand still, and on those that run.
    pub same_hits: [f64; 2],
    pub timings: Vec<Timing>,
    pub machine: String,
}

fn over_ours(timing: &Timing, scheme: Scheme, side: Side) -> f64 {
    timing.cost(scheme, side).median / timing.cost(Scheme::Ours, side).median
}

impl Report {
    /// Each at its worst load and side: a key, what it is, and its value.
    fn ratios(&self) -> [(&'static str, &'static str, f64); 3] {
        let all =
            |scheme| self.timings.iter().flat_map(move |timing| SIDES.map(|side| over_ours(timing, scheme, side)));
        let least = |scheme| all(scheme).fold(f64::INFINITY, f64::min);
        [
            ("bevy_vs_entities", "entities over ours", least(Scheme::Entities)),
            ("bevy_vs_tuned", "tuned entities over ours", least(Scheme::EntitiesTuned)),
            (
                "moving_bodies",
                "ours with the moving crates over ours without",
                all(Scheme::OursWithCrates).fold(0.0, f64::max),
            ),
        ]
    }

    pub fn json(&self) -> Value {
        let mut all = json!({ "same_hits": { "frozen": self.same_hits[0], "running": self.same_hits[1] } });
        for timing in &self.timings {
            let load = &mut all["loads"][timing.load.to_string()];
            load["in_flight"] = json!(timing.in_flight);
            for side in SIDES {
                for (scheme, _) in COLUMNS {
                    load[name_of(&side)][name_of(&scheme)] = json!(timing.cost(scheme, side));
                }
            }
        }
        self.ratios().into_iter().for_each(|(key, _, value)| all["ratios"][key] = json!(value));
        all["machine"] = json!(self.machine);
        all
    }

    pub fn tables(&self) -> String {
        let mut text = "Microseconds a frame: the median, and the quartiles.\n\n".to_owned();
        text += &format!("| load | side | {} | tuned over ours |\n", COLUMNS.map(|(_, title)| title).join(" | "));
        text += &format!("|{}\n", "---|".repeat(COLUMNS.len() + 3));
        for timing in &self.timings {
            for side in SIDES {
                let cell = |Spread { median, low, high }| format!("{median} ({low}–{high})");
                let cells = COLUMNS.map(|(scheme, _)| cell(timing.cost(scheme, side))).join(" | ");
                let ratio = over_ours(timing, Scheme::EntitiesTuned, side);
                text += &format!("| {} | {} | {cells} | {ratio:.1} |\n", timing.load.title(), name_of(&side));
            }
        }
        text += "\n| key | what, at its worst | measured |\n|---|---|---|\n";
        for (key, what, value) in self.ratios() {
            text += &format!("| `{key}` | {what} | {value:.2} |\n");
        }
        let [frozen, running] = self.same_hits.map(|share| 100.0 * share);
        text += &format!("\nThe rivals share at least {frozen:.1} % of our hits on still figures, by zone, and ");
        text + &format!("{running:.1} % on figures that run.\nMeasured on {}.\n", self.machine)
    }

    /// Puts the tables between the page's marks, and the chart beside the page.
    pub fn publish(&self, page: &Path) -> Result {
        let text = std::fs::read_to_string(page).map_err(|error| format!("{}: {error}", page.display()))?;
        let [start, end] = MARKS;
        let parts = text.split_once(start).and_then(|(before, rest)| Some((before, rest.split_once(end)?.1)));
        let (before, after) = parts.ok_or_else(|| format!("{} lacks {start} and {end}", page.display()))?;
        std::fs::write(page, format!("{before}{start}\n{}\n{end}{after}", self.tables()))?;
        Ok(std::fs::write(page.with_file_name("bevy.svg"), self.chart())?)
    }

    fn chart(&self) -> String {
        const PANEL: usize = 154;
        let height = PANEL * self.timings.len() + 40;
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='856' height='{height}' viewBox='0 0 856 {height}'\n \
             font-family='sans-serif' font-size='13' fill='#1f2328' role='img'>\n\
             <title>The cost of bullets in Bevy</title>\n<rect width='100%' height='100%' fill='#fff'/>\n"
        );
        for (row, timing) in self.timings.iter().enumerate() {
            for (column, side) in SIDES.into_iter().enumerate() {
                let title = format!("{}: {}, µs a frame", timing.load.title(), name_of(&side));
                svg += &format!("<g transform='translate({} {})'>\n", 16 + 420 * column, 16 + PANEL * row);
                svg += &format!("<text y='13' font-weight='bold'>{title}</text>\n{}</g>\n", bars(timing, side));
            }
        }
        let note = "Shorter is better. Bars are medians, and lines span the quartiles.";
        svg + &format!("<text x='16' y='{}' fill='#59636e'>{note}</text>\n</svg>\n", height - 18)
    }
}

fn bars(timing: &Timing, side: Side) -> String {
    let longest = COLUMNS.map(|(scheme, _)| timing.cost(scheme, side).high).into_iter().fold(1.0, f64::max);
    let mut svg = String::new();
    for (row, (scheme, title)) in COLUMNS.into_iter().enumerate() {
        let cost = timing.cost(scheme, side);
        let [width, low, high] = [cost.median, cost.low, cost.high].map(|time| 215.0 * time.max(0.0) / longest);
        let (top, color) = (22 * (row + 1), if scheme.is_ours() { "#e8590c" } else { "#adb5bd" });
        svg += &format!("<g transform='translate(140 {top})'><text x='-8' y='13' text-anchor='end'>{title}</text>\n");
        svg += &format!("<rect width='{width:.1}' height='16' fill='{color}'/>");
        svg += &format!("<path d='M{low:.1} 8H{high:.1}' stroke='#1f2328'/>\n");
        svg += &format!("<text x='{high:.1}' dx='6' y='13'>{}</text></g>\n", cost.median);
    }
    svg
}
