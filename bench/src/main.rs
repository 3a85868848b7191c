//! Tracerline against its peers. Each workload is a module that returns a [`Section`] of the report.

mod rays;
mod report;
mod timing;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::report::Section;

/// Measures Tracerline against its peers, interleaved in one run.
#[derive(Parser)]
#[command(name = "bench/run", bin_name = "bench/run")]
struct Options {
    /// Print JSON in place of tables
    #[arg(long)]
    json: bool,
    /// Embree 4's shared library; without it, Embree is skipped
    #[arg(long, value_name = "FILE")]
    embree: Option<PathBuf>,
    /// Our vector instructions, such as avx2 [default: the widest]
    #[arg(long, value_name = "NAME")]
    width: Option<String>,
    /// Levels to measure besides the arena
    #[arg(value_name = "LEVEL")]
    levels: Vec<PathBuf>,
}

const WORKLOADS: &[fn(&Options) -> anyhow::Result<Section>] = &[rays::measure];

fn main() -> ExitCode {
    let options = Options::parse();
    match WORKLOADS.iter().map(|measure| measure(&options)).collect() {
        Ok(sections) => {
            println!("{}", if options.json { report::json(sections) } else { report::text(sections) });
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::from(2)
        }
    }
}
