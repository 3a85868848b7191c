//! `tracerline run`.

use std::io::{self, Write};
use std::path::Path;

use tracerline_sim::{Scenario, Verdict};

use crate::arguments::RunArguments;
use crate::output::{Failure, Output, tell};
use crate::recording::Recording;

pub fn run(arguments: &RunArguments, output: &mut Output) -> Result<(), Failure> {
    if output.json && arguments.scenarios.len() > 1 {
        return Err(Failure::setting("--json takes one scenario at a time"));
    }
    if arguments.record.is_some() && arguments.scenarios.len() > 1 {
        return Err(Failure::setting("--record takes one scenario at a time"));
    }
    // All are read first, so that a mistake in the last does not wait for the others to play.
    let mut scenarios: Vec<Scenario> = arguments.scenarios.iter().map(Scenario::read).collect::<Result<_, _>>()?;
    let recording = Recording::open(arguments.record.as_deref(), &arguments.scenarios)?;
    recording.recorder().iter().zip(&mut scenarios).for_each(|(recorder, scenario)| scenario.set_recorder(recorder));
    let (mut held, mut failed) = (0, 0);
    for (path, scenario) in arguments.scenarios.iter().zip(&scenarios) {
        scenario.warnings().iter().for_each(|warning| tell("warning", format!("{}: {warning}", path.display())));
        let mut written: io::Result<()> = Ok(());
        let verdicts = scenario.run(|event| {
            if output.json && written.is_ok() {
                written = writeln!(output, "{event}");
            }
        })?;
        written?;
        let failures = verdicts.iter().filter(|verdict| !verdict.held).count();
        (held, failed) = (held + verdicts.len() - failures, failed + failures);
        print_verdicts(path, &verdicts, output)?;
    }
    recording.finish();
    if !output.json {
        output.line(format!("{held} held, {failed} failed"))?;
    }
    if failed == 0 { Ok(()) } else { Err(Failure::Expectation) }
}

fn print_verdicts(path: &Path, verdicts: &[Verdict], output: &mut Output) -> io::Result<()> {
    if output.json {
        for Verdict { line, expected, found, .. } in verdicts.iter().filter(|verdict| !verdict.held) {
            tell("failed", format!("{}: line {line}: {expected}; found {found}", path.display()));
        }
        return Ok(());
    }
    output.line(path.display())?;
    for Verdict { line, expected, found, held, nearest, .. } in verdicts {
        if *held {
            output.line(format!("  held    line {line}: {expected}"))?;
        } else {
            output.line(format!("  FAILED  line {line}: {expected}; found {found}"))?;
        }
        nearest.iter().try_for_each(|event| output.line(format!("          nearest: {event}")))?;
    }
    output.flush()
}
