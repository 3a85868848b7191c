//! Writes the page: its markup, its scripts, an index of the shots, and then the blocks of data.

use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::json;

use super::{SHOTS_IN_A_BLOCK, pack};
use crate::{Report, ShotSummary};

/// Modules, each after those that it imports.
const SCRIPTS: [&str; 9] = [
    include_str!("../../page/vector.js"),
    include_str!("../../page/dom.js"),
    include_str!("../../page/data.js"),
    include_str!("../../page/poses.js"),
    include_str!("../../page/level.js"),
    include_str!("../../page/views.js"),
    include_str!("../../page/shot.js"),
    include_str!("../../page/list.js"),
    include_str!("../../page/main.js"),
];

pub(crate) fn write(report: &Report, mut out: impl Write) -> io::Result<()> {
    write!(out, "{}<style>\n{}</style>\n", include_str!("../../page/head.html"), include_str!("../../page/style.css"))?;
    out.write_all(include_bytes!("../../page/body.html"))?;
    // It runs while the blocks after it are still loading. Inline modules cannot import each other, so they become one.
    writeln!(out, r#"<script type="module" async>"#)?;
    for line in SCRIPTS.into_iter().flat_map(str::lines).filter(|line| !line.starts_with("import ")) {
        writeln!(out, "{}", line.strip_prefix("export ").unwrap_or(line))?;
    }
    writeln!(out, "</script>")?;
    for (id, block) in [&("index".into(), index(report))].into_iter().chain(&report.page.blocks) {
        writeln!(out, r#"<script type="text/plain" id="data-{id}">{block}</script>"#)?;
    }
    out.flush()
}

/// What the page needs before it shows anything: the figures, and the list in columns.
fn index(Report { figures, shots, warnings, page }: &Report) -> String {
    let mut words = StringTable::default();
    // Unix times are counted from the first step.
    let epoch = if page.start.abs() > 1e6 { page.start } else { 0.0 };
    let columns = json!({
        "time": column(shots, |shot| milliseconds(shot.time - epoch)),
        "shooter": column(shots, |shot| words.intern(&shot.shooter)),
        "number": column(shots, |shot| shot.number),
        "weapon": column(shots, |shot| words.intern(&shot.weapon)),
        "target": column(shots, |shot| shot.target.as_deref().map(|name| words.intern(name))),
        "outcome": column(shots, |shot| shot.outcome),
        "verdict": column(shots, |shot| &shot.verdict),
        "damage": column(shots, |shot| (100.0 * shot.damage).round() as i64),
        "rewind": column(shots, |shot| shot.rewind.map(milliseconds)),
        "clamped": column(shots, |shot| u8::from(shot.clamped)),
        "disagrees": column(shots, |shot| u8::from(shot.disagrees)),
    });
    pack(&json!({
        "title": page.title, "figures": figures, "warnings": warnings, "words": words.strings, "shots": columns,
        "actors": page.names.actors, "up": page.up.to_array(), "poseTimes": page.pose_times,
        "shotsInBlock": SHOTS_IN_A_BLOCK,
    }))
}

fn column<'a, T>(shots: &'a [ShotSummary], cell: impl FnMut(&'a ShotSummary) -> T) -> Vec<T> {
    shots.iter().map(cell).collect()
}

fn milliseconds(seconds: f64) -> i64 {
    (1000.0 * seconds).round() as i64
}

/// The names in the list. Each is stored once, and a cell holds its index.
#[derive(Default)]
struct StringTable<'a> {
    strings: Vec<&'a str>,
    indices: HashMap<&'a str, usize>,
}

impl<'a> StringTable<'a> {
    fn intern(&mut self, text: &'a str) -> usize {
        *self.indices.entry(text).or_insert_with(|| {
            self.strings.push(text);
            self.strings.len() - 1
        })
    }
}
