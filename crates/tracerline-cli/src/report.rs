//! `tracerline report` and `replay`.

use std::fs::File;
use std::io::BufWriter;

use tracerline_report::{Replay, Report};

use crate::arguments::{ReplayArguments, ReportArguments};
use crate::output::{Failure, Output, cannot_write, ratio, refuse_to_overwrite, row, tell, with_progress};

pub fn report(arguments: &ReportArguments, output: &mut Output) -> Result<(), Failure> {
    let path = arguments.output.clone().unwrap_or_else(|| arguments.recordings[0].with_extension("html"));
    refuse_to_overwrite(&path, &arguments.recordings)?;
    let report = with_progress("reading", |progress| Report::read(&arguments.recordings, progress))?;
    report.warnings.iter().for_each(|warning| tell("warning", warning));
    let written = File::create(&path).and_then(|file| report.write_html(BufWriter::new(file)));
    written.map_err(|error| cannot_write(&path, &error))?;
    let figures = &report.figures;
    let (accepted, clamped, rejected) = (figures.shots_accepted, figures.shots_clamped, figures.shots_rejected);
    Ok(output.report(figures, || {
        vec![
            row("shots", format!("{accepted} accepted ({clamped} clamped), {rejected} rejected")),
            row("hits", format!("{} from {} pellets", figures.hits, figures.pellets)),
            row("agreement", format!("{}; {} shots disagree", ratio(figures.agreement, 4), figures.disagreements)),
            row("report", path.display()),
        ]
    })?)
}

pub fn replay(arguments: &ReplayArguments, output: &mut Output) -> Result<(), Failure> {
    let replay = with_progress("replaying", |progress| Replay::run(&arguments.recording, progress))?;
    replay.warnings.iter().for_each(|warning| tell("warning", warning));
    output.report(&replay, || {
        let mut rows = vec![
            row("steps", replay.steps),
            row("events", format!("{} recorded, {} differ", replay.events, replay.differing)),
            row("recorded", format!("{} by release {}", replay.recorded_digest, replay.recorded_by)),
            row("digest", &replay.digest),
        ];
        rows.extend(
            (replay.differing > 0)
                .then(|| row("slight", format!("{} of those that differ", replay.differing_slightly))),
        );
        rows.extend(replay.differences.iter().map(|difference| row("differs", difference)));
        rows
    })?;
    if replay.differing == 0 { Ok(()) } else { Err(Failure::Expectation) }
}
