//! The report as one HTML file.
//!
//! Its data are blocks of JSON, deflated and in Base64, which the page unpacks only when it needs them. So a long match
//! opens quickly, and no text from a recording is ever seen by the HTML parser. `page/data.js` reads what this writes.

mod detail;
mod html;
mod list;
mod numbers;
mod polyline;
mod rows;
mod scenery;

use base64::Engine;
use glam::DVec3;
use serde::Serialize;
use tracerline::Environment;
use tracerline::playback::Pose;

use crate::ShotSummary;
use crate::names::Names;
use crate::study::Study;
use crate::verdict::Verdict;
use detail::Detail;
pub(crate) use html::write;
use list::List;
use rows::Rows;
use scenery::Scenery;

const SHOTS_IN_A_BLOCK: usize = 256;
const RECORDS_IN_A_BLOCK: usize = 64;

#[derive(Debug)]
pub(crate) struct Page {
    pub title: String,
    /// By the id of their element.
    blocks: Vec<(String, String)>,
    /// The time of each block of poses.
    pose_times: Vec<f64>,
    names: Names,
    up: DVec3,
    list: List,
}

#[derive(Default)]
pub(crate) struct PageBuilder {
    pub scenery: Scenery,
    list: List,
    blocks: Vec<(String, String)>,
    pose_times: Vec<f64>,
    /// The open block of poses: for each record its time, and the changes of each target's row.
    records: Vec<(f64, Vec<Vec<i64>>)>,
    /// It starts afresh with each block, so that the page can unpack one alone. So does `drawn_rows`.
    server_rows: Rows,
    /// How many blocks of shots are closed.
    shot_blocks: usize,
    /// The open block of shots.
    details: Vec<Detail>,
    drawn_rows: Rows,
}

impl PageBuilder {
    pub fn add_poses(&mut self, time: f64, poses: &[Pose]) {
        let rows = poses.iter().map(|pose| self.server_rows.changes(pose.bare.id.0, pose)).collect();
        self.records.push((time, rows));
        if self.records.len() == RECORDS_IN_A_BLOCK {
            self.close_poses();
        }
    }

    pub fn add_shot(&mut self, study: &Study<'_>, verdict: &Verdict, summary: &ShotSummary, names: &Names) {
        self.list.add(study, verdict, summary, names);
        self.details.push(Detail::new(study, verdict, &mut self.drawn_rows));
        if self.details.len() == SHOTS_IN_A_BLOCK {
            self.close_shots();
        }
    }

    /// `start` is the time of the first step.
    pub fn finish(mut self, environment: &Environment, names: Names, start: f64) -> Page {
        self.close_poses();
        self.close_shots();
        // Unix times are counted from the first step.
        self.list.count_from(if start.abs() > 1e6 { start } else { 0.0 });
        self.blocks.insert(0, ("level".into(), pack(&self.scenery.finish())));
        let up = (-DVec3::from(environment.gravity)).normalize_or(DVec3::Y);
        Page { title: String::new(), blocks: self.blocks, pose_times: self.pose_times, names, up, list: self.list }
    }

    fn close_poses(&mut self) {
        let Some(&(time, _)) = self.records.first() else { return };
        self.blocks.push((format!("poses-{}", self.pose_times.len()), pack(&std::mem::take(&mut self.records))));
        self.pose_times.push(time);
        self.server_rows = Rows::default();
    }

    fn close_shots(&mut self) {
        self.blocks.push((format!("shots-{}", self.shot_blocks), pack(&std::mem::take(&mut self.details))));
        self.shot_blocks += 1;
        self.drawn_rows = Rows::default();
    }
}

/// A block of data.
fn pack(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("every key is text or a number");
    base64::engine::general_purpose::STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, 3))
}
