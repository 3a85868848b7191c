//! Tracerline against its peers. Each workload is a module that returns a [`Section`] of the report.

mod battle;
mod bots;
mod chart;
mod cliffs;
mod heap;
mod memory;
mod page;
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

use crate::page::Page;
use crate::report::Run;
use crate::rivals::Scheme;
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
    /// Rewrite the tables in this page, and draw the chart beside it
    #[arg(long, value_name = "PAGE.md", conflicts_with_all = ["parts", "only", "weapon"])]
    publish: Option<PathBuf>,
    /// Measure so many times, and give each ratio's range [default: 1, or 3 with --publish]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    runs: Option<u8>,
    /// Run one scheme alone, with the same work every time, for a profiler
    #[arg(long, value_name = "SCHEME")]
    only: Option<Scheme>,
    /// Play only the battle with this weapon, or with `all` in equal shares
    #[arg(long, value_name = "NAME")]
    weapon: Option<String>,
    /// With --only: which storm [default: full]
    #[arg(long, requires = "only")]
    size: Option<storm::Size>,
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
    /// 256 players with every preset, on unequal and lossy links
    Hard,
    /// Ordinary situations, against the same work without them
    Cliffs,
    /// What many targets and many clients take from the heap
    Memory,
    /// Our battle with claims, against the same without
    Claims,
    /// 1,000 homing missiles, against replicated entities
    Missiles,
    /// 100,000 projectiles among 256 targets
    Storm,
    /// The built-in level against parry3d and Embree
    Rays,
    /// The bytes of `tracerline match`, on lossy links
    Match,
}

impl Part {
    fn name(self) -> &'static str {
        match self {
            Self::Battle => "battle",
            Self::Hard => "hard",
            Self::Cliffs => "cliffs",
            Self::Memory => "memory",
            Self::Claims => "claims",
            Self::Missiles => "missiles",
            Self::Storm => "storm",
            Self::Rays => "rays",
            Self::Match => "match",
        }
    }

    fn has(self, scheme: Scheme) -> bool {
        match self {
            Self::Battle => true,
            Self::Hard | Self::Cliffs | Self::Memory | Self::Claims | Self::Missiles => false,
            Self::Storm => storm::SIDES.contains(&scheme),
            Self::Rays | Self::Match => scheme == Scheme::Ours,
        }
    }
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
    let (parts, width) = (choose_parts(options)?, choose_width(options.width.as_deref())?);
    for path in &options.levels {
        ensure!(path.is_file(), "{}: no such level", path.display());
    }
    let page = options.publish.as_deref().map(Page::find).transpose()?;
    let stage = Stage::new(width)?;
    let measure = |part: Part, run: u8| {
        // Only the first run gives the tables, so the others need not try each weapon alone.
        let weapon = options.weapon.as_deref().or((run > 0).then_some(battle::ALL));
        eprintln!("Measuring the {}", part.name());
        let section = match (part, options.only) {
            (Part::Battle, None) => battle::measure(&stage, weapon),
            (Part::Battle, Some(scheme)) => battle::measure_alone(&stage, scheme, weapon),
            (Part::Hard, _) => battle::hard::measure(&stage),
            (Part::Cliffs, _) => cliffs::measure(),
            (Part::Memory, _) => memory::measure(&stage),
            (Part::Claims, _) => battle::claims::measure(&stage),
            #[cfg(feature = "entities")]
            (Part::Missiles, _) => battle::missiles::measure(&stage),
            #[cfg(not(feature = "entities"))]
            (Part::Missiles, _) => Err(anyhow::anyhow!("they need the feature `entities`")),
            (Part::Storm, None) => storm::measure(&stage),
            (Part::Storm, Some(scheme)) => storm::measure_alone(&stage, scheme, options.size),
            (Part::Rays, _) => rays::measure(options, width),
            (Part::Match, _) => bots::measure(&stage),
        };
        section.context(part.name())
    };
    let count = options.runs.unwrap_or(if page.is_some() { 3 } else { 1 });
    let runs = (0..count).map(|run| parts.iter().map(|&part| measure(part, run)).collect());
    let runs: Vec<Run> = runs.collect::<anyhow::Result<_>>()?;

    println!("{}", if options.json { report::json(&runs) } else { report::text(&runs) });
    page.map_or(Ok(()), |page| page.publish(&runs))
}

fn choose_parts(options: &Options) -> anyhow::Result<Vec<Part>> {
    if let Some(scheme) = options.only {
        for part in &options.parts {
            ensure!(part.has(scheme), "{} takes no part in the {}", scheme.name(), part.name());
        }
    }
    let mut parts = Part::value_variants().to_vec();
    parts.retain(|part| options.parts.is_empty() || options.parts.contains(part));
    parts.retain(|part| options.only.is_none_or(|scheme| part.has(scheme)));
    ensure!(options.weapon.is_none() || parts.contains(&Part::Battle), "--weapon is only for the battle");
    ensure!(options.size.is_none() || parts.contains(&Part::Storm), "--size is only for the storm");
    Ok(parts)
}

fn choose_width(name: Option<&str>) -> anyhow::Result<VectorWidth> {
    let widths = VectorWidth::available();
    widths.iter().copied().find(|width| name.is_none_or(|name| name == width.name())).with_context(|| {
        format!("--width must be one of {}", widths.iter().map(|width| width.name()).collect::<Vec<_>>().join(", "))
    })
}
