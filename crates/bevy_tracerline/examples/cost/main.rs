//! Measures the plugin's whole cost in a headless app, beside an entity for each bullet. `bench/bevy` runs it.

mod battle;
mod contestant;
mod figure;
mod measure;
mod ours;
mod report;
mod rival;
mod scheme;
mod script;

use std::path::PathBuf;
use std::process::ExitCode;

use bevy::prelude::*;
use clap::Parser;

use crate::measure::{Timing, agreement};
use crate::report::Report;
use crate::script::Load;

/// Measures Tracerline inside a headless Bevy app, on Linux: its whole cost beside two rivals.
#[derive(Parser)]
#[command(bin_name = "bench/bevy", disable_help_subcommand = true)]
struct Options {
    /// Print JSON, and not tables
    #[arg(long)]
    json: bool,
    /// Numbers of slow bullets, or rifle
    #[arg(long, value_delimiter = ',', default_value = "500,2000,10000,rifle")]
    loads: Vec<Load>,
    /// Of four timed frames
    #[arg(long, default_value_t = 161, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Rewrite this page's tables, and the chart beside it
    #[arg(long, value_name = "PAGE", num_args = 0..=1, default_missing_value = "docs/performance.md")]
    publish: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(hide = true)]
    Play(contestant::Part),
}

fn processor() -> Result<String> {
    let facts = std::fs::read_to_string("/proc/cpuinfo").map_err(|error| format!("it needs Linux's /proc: {error}"))?;
    let model = facts.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    Ok(model.map_or(std::env::consts::ARCH, |(_, name)| name).to_owned())
}

fn run(options: Options) -> Result {
    if let Some(Command::Play(part)) = options.command {
        return part.play();
    }
    let machine = processor()?;
    let mut report = Report { same_hits: [agreement(true)?, agreement(false)?], timings: Vec::new(), machine };
    for load in options.loads {
        eprintln!("timing {load}");
        report.timings.push(Timing::take(load, options.rounds.into())?);
    }
    if options.json {
        println!("{:#}", report.json());
    } else {
        print!("{}", report.tables());
    }
    options.publish.map_or(Ok(()), |page| report.publish(&page))
}

fn main() -> ExitCode {
    let Err(error) = run(Options::parse()) else { return ExitCode::SUCCESS };
    // The lines after the first are a backtrace.
    eprintln!("error: {}", error.to_string().lines().next().unwrap_or_default());
    ExitCode::FAILURE
}
