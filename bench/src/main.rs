//! Tracerline against its peers. Each workload is a module that returns a [`Section`] of the report.

mod battle;
mod chart;
mod heap;
mod rays;
mod report;
mod rivals;
mod storm;
mod timing;
mod workload;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::{Parser, ValueEnum};
use tracerline_level::VectorWidth;

use crate::report::Section;
use crate::workload::Stage;

/// Measures Tracerline against its peers, interleaved in one run.
#[derive(Parser)]
#[command(name = "bench/run", bin_name = "bench/run")]
struct Options {
    /// What to measure [default: all]
    #[arg(value_name = "PART")]
    parts: Vec<Part>,
    /// Print JSON in place of tables
    #[arg(long)]
    json: bool,
    /// Draw the results into an SVG file
    #[arg(long, value_name = "FILE", conflicts_with = "ours")]
    chart: Option<PathBuf>,
    /// Run only Tracerline, with the same work every time, for a profiler
    #[arg(long)]
    ours: bool,
    /// A level for the rays, besides the arena; may be repeated
    #[arg(long = "level", value_name = "FILE")]
    levels: Vec<PathBuf>,
    /// Embree 4's shared library; without it, Embree is skipped
    #[arg(long, value_name = "FILE")]
    embree: Option<PathBuf>,
    /// Our level's vector instructions, such as avx2 [default: the widest]
    #[arg(long, value_name = "NAME")]
    width: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// 64 players hold their triggers
    Battle,
    /// 100,000 projectiles among 256 targets
    Storm,
    /// The built-in level against parry3d and Embree
    Rays,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(options: &Options) -> anyhow::Result<()> {
    let width = choose_width(options.width.as_deref())?;
    for path in &options.levels {
        ensure!(path.is_file(), "{}: no such level", path.display());
    }
    let stage = Stage::new(width)?;
    let parts = Part::value_variants().iter().filter(|part| options.parts.is_empty() || options.parts.contains(part));
    let measure = |part: &Part| match (part, options.ours) {
        (Part::Battle, false) => battle::measure(&stage).context("battle"),
        (Part::Battle, true) => battle::measure_ours(&stage).context("battle"),
        (Part::Storm, false) => storm::measure(&stage).context("storm"),
        (Part::Storm, true) => storm::measure_ours(&stage).context("storm"),
        (Part::Rays, _) => rays::measure(options, width).context("rays"),
    };
    let sections: Vec<Section> = parts.map(measure).collect::<anyhow::Result<_>>()?;

    println!("{}", if options.json { report::json(&sections) } else { report::text(&sections) });
    if let Some(path) = &options.chart {
        let panels: Vec<_> = sections.iter().flat_map(|section| &section.panels).collect();
        std::fs::write(path, chart::svg(&panels)).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn choose_width(name: Option<&str>) -> anyhow::Result<VectorWidth> {
    let widths = VectorWidth::available();
    widths.iter().copied().find(|width| name.is_none_or(|name| name == width.name())).with_context(|| {
        format!("--width must be one of {}", widths.iter().map(|width| width.name()).collect::<Vec<_>>().join(", "))
    })
}
