//! The hit report of a match.

mod docket;
mod reading;

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use tracerline::Tolerance;

use crate::page::Page;
use crate::source::Source;
use crate::{RecordingError, ShotOutcome};
use reading::Reading;

/// Why each shot of a match hit or missed. It tells of the stored events, whatever this release would find.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The match in numbers.
    pub figures: Figures,
    /// Every shot, in the order that the recordings first mention them, which is nearly that of time.
    pub shots: Vec<ShotSummary>,
    /// Such as that a file was cut off.
    pub warnings: Vec<String>,
    pub(crate) page: Page,
}

/// A match in numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// From the server's first step to its last.
    pub seconds: f64,
    /// Shots that counted.
    pub shots_accepted: u64,
    /// Of those, the ones whose time was moved up.
    pub shots_clamped: u64,
    /// Shots that the server refused.
    pub shots_rejected: u64,
    /// Of the accepted shots.
    pub pellets: u64,
    /// Direct and splash.
    pub hits: u64,
    /// Of the pellets that hit on their shooter's screen or on the server, the share with the same first target and
    /// zone on both. `None` if no such screen was recorded.
    pub agreement: Option<f64>,
    /// Shots with a pellet on which the two differ.
    pub disagreements: u64,
    /// A hash of the stored events.
    pub digest: String,
    /// The release that made the recording.
    pub recorded_by: String,
}

/// One line of a report's list.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShotSummary {
    /// Its shooter's view time.
    pub time: f64,
    /// Its shooter's name.
    pub shooter: String,
    /// Counts that shooter's shots.
    pub number: u32,
    /// Its weapon's name.
    pub weapon: String,
    /// What it came to.
    pub outcome: ShotOutcome,
    /// Such as "missed B's head by 4 cm; the rewind was clamped by 60 ms".
    pub verdict: String,
    /// The name of the target that it is most about: one that it hurt, or else missed.
    pub target: Option<String>,
    /// All that it did, splash included.
    pub damage: f64,
    /// How far back the server went for it, in seconds.
    pub rewind: Option<f64>,
    /// Whether its time was moved up.
    pub clamped: bool,
    /// How far its shooter's claims were believed. `None` if it took no claims.
    pub tolerance: Option<Tolerance>,
    /// Whether its shooter's screen and the server differ on a pellet's first target or its zone, or on what stopped it.
    pub disagrees: bool,
}

impl Report {
    /// Reads a server's recording, with any that its clients made. `progress` is given the share that is done.
    pub fn read(paths: &[impl AsRef<Path>], mut progress: impl FnMut(f64)) -> Result<Self, RecordingError> {
        let sources = paths.iter().enumerate().map(|(file, path)| Ok((f64::MIN, file, Source::open(path.as_ref())?)));
        let mut open: Vec<(f64, usize, Source)> = sources.collect::<Result<_, _>>()?;
        let (mut reading, mut done) = (Reading::default(), Vec::new());
        // The file that is furthest behind goes next, so that only a few seconds of the match are in memory.
        while let Some(index) = (0..open.len()).min_by(|&a, &b| open[a].0.total_cmp(&open[b].0)) {
            let (clock, file, source) = &mut open[index];
            match source.next()? {
                Some(entry) => {
                    if let Some(time) = reading.take(entry, *file).map_err(|cause| source.error(cause))? {
                        *clock = clock.max(time);
                        progress(source.share_read());
                    }
                }
                None => done.push(open.remove(index).2),
            }
        }
        let no_server =
            || done.first().map_or_else(|| RecordingError::new(Path::new(""), "no file"), Source::no_server);
        let mut report = reading.finish(paths).ok_or_else(no_server)?;
        report.warnings.extend(done.iter().filter_map(Source::warning));
        let names = paths.iter().filter_map(|path| Some(path.as_ref().file_name()?.to_string_lossy()));
        report.page.title = names.collect::<Vec<_>>().join(", ");
        Ok(report)
    }

    /// Writes the report as one page that needs no other file and no network.
    pub fn write_html(&self, writer: impl Write) -> io::Result<()> {
        crate::page::write(self, writer)
    }
}
