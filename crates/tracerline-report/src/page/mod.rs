//! The report as one HTML file.
//!
//! Its data are blocks of JSON, deflated and in Base64, which the page unpacks only when it needs them. So a long match
//! opens quickly, and no text from a recording is ever seen by the HTML parser. `page/data.js` reads what this writes.

mod detail;
mod rows;
mod scenery;

use std::collections::HashMap;
use std::io::{self, Write};

use base64::Engine;
use glam::DVec3;
use serde::Serialize;
use serde_json::json;
use tracerline::Environment;

use crate::names::Names;
use crate::study::{Body, Study, Verdict};
use crate::{Report, ShotSummary};
use detail::Detail;
use rows::Rows;
use scenery::Scenery;

const SHOTS_IN_A_BLOCK: usize = 256;
const RECORDS_IN_A_BLOCK: usize = 64;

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

#[derive(Debug)]
pub(crate) struct Page {
    pub title: String,
    /// By the id of their element.
    blocks: Vec<(String, String)>,
    /// The time of each block of poses.
    pose_times: Vec<f64>,
    names: Names,
    up: DVec3,
    start: f64,
}

#[derive(Default)]
pub(crate) struct PageBuilder {
    pub scenery: Scenery,
    blocks: Vec<(String, String)>,
    pose_times: Vec<f64>,
    records: Vec<(f64, Vec<Vec<i64>>)>,
    server_rows: Rows,
    shot_blocks: usize,
    details: Vec<Detail>,
    drawn_rows: Rows,
}

impl PageBuilder {
    pub fn add_poses(&mut self, time: f64, bodies: &[Body]) {
        self.records.push((time, bodies.iter().map(|body| self.server_rows.changes(body.id.0, body)).collect()));
        if self.records.len() == RECORDS_IN_A_BLOCK {
            self.close_poses();
        }
    }

    pub fn add_shot(&mut self, study: &Study<'_>, verdict: &Verdict, names: &Names) {
        self.details.push(Detail::new(study, verdict, names, &mut self.drawn_rows));
        if self.details.len() == SHOTS_IN_A_BLOCK {
            self.close_shots();
        }
    }

    pub fn finish(mut self, environment: &Environment, names: Names, start: f64) -> Page {
        self.close_poses();
        self.close_shots();
        self.blocks.insert(0, ("level".into(), pack(&self.scenery.finish())));
        let up = (-DVec3::from(environment.gravity)).normalize_or(DVec3::Y);
        Page { title: String::new(), blocks: self.blocks, pose_times: self.pose_times, names, up, start }
    }

    fn close_poses(&mut self) {
        let Some(&(time, _)) = self.records.first() else { return };
        self.blocks.push((format!("poses-{}", self.pose_times.len()), pack(&std::mem::take(&mut self.records))));
        self.pose_times.push(time);
        self.server_rows = Rows::default();
    }

    fn close_shots(&mut self) {
        self.blocks.push((format!("shots-{}", self.shot_blocks), pack(&std::mem::take(&mut self.details))));
        (self.shot_blocks, self.drawn_rows) = (self.shot_blocks + 1, Rows::default());
    }
}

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
    fn column<'a, T>(shots: &'a [ShotSummary], cell: impl FnMut(&'a ShotSummary) -> T) -> Vec<T> {
        shots.iter().map(cell).collect()
    }
    let (mut words, mut places): (Vec<&str>, HashMap<&str, usize>) = Default::default();
    let mut word = |text| *places.entry(text).or_insert_with(|| (words.push(text), words.len() - 1).1);
    let milliseconds = |seconds: f64| (1000.0 * seconds).round() as i64;
    // Unix times are counted from the first step.
    let epoch = if page.start.abs() > 1e6 { page.start } else { 0.0 };
    let columns = json!({
        "time": column(shots, |shot| milliseconds(shot.time - epoch)),
        "shooter": column(shots, |shot| word(shot.shooter.as_str())),
        "number": column(shots, |shot| shot.number),
        "weapon": column(shots, |shot| word(shot.weapon.as_str())),
        "target": column(shots, |shot| shot.target.as_deref().map(&mut word)),
        "outcome": column(shots, |shot| shot.outcome),
        "verdict": column(shots, |shot| &shot.verdict),
        "damage": column(shots, |shot| (100.0 * shot.damage).round() as i64),
        "rewind": column(shots, |shot| shot.rewind.map(milliseconds)),
        "clamped": column(shots, |shot| u8::from(shot.clamped)),
        "disagrees": column(shots, |shot| u8::from(shot.disagrees)),
    });
    pack(&json!({
        "title": page.title, "figures": figures, "warnings": warnings, "words": words, "shots": columns,
        "actors": page.names.actors, "up": page.up.to_array(), "poseTimes": page.pose_times,
        "shotsInBlock": SHOTS_IN_A_BLOCK,
    }))
}

fn pack(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("every key is text or a number");
    base64::engine::general_purpose::STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, 3))
}

/// The page keeps lengths as whole half-millimetres.
fn steps(metres: f64) -> i64 {
    (2000.0 * metres).clamp(-1e12, 1e12).round() as i64
}

fn point(at: impl Into<DVec3>) -> [i64; 3] {
    at.into().to_array().map(steps)
}
