//! The storm: 100,000 projectiles among 256 moving targets, on a server with no clients.

mod game;
mod script;

use anyhow::{Context, ensure};
use clap::ValueEnum;
use clap::builder::PossibleValue;
use serde::Serialize;
use serde_json::{Value, json};

use self::game::{Memory, Round, Storm};
use crate::chart::Panel;
use crate::report::{Headline, Section, Table, number};
use crate::rivals::Scheme;
use crate::timing::{Meter, Spread, turns};
use crate::workload::{Stage, TICK_RATE};

#[derive(Clone, Copy, Debug)]
pub struct Size {
    name: &'static str,
    projectiles: usize,
    targets: usize,
}

const FULL: Size = Size { name: "full", projectiles: 100_000, targets: 256 };
const SIZES: [Size; 3] =
    [FULL, Size { name: "tenth", projectiles: 10_000, ..FULL }, Size { name: "crowded", targets: 2560, ..FULL }];
pub const SIDES: [Scheme; 2] = [Scheme::Ours, Scheme::ByHand];

/// A little over the plasma's lifetime. The hits of these ticks are the ones that are compared.
const WARM_UP: usize = 186;
const ROUNDS: usize = 11;
const ROUND: usize = 12;
const TICKS: usize = WARM_UP + ROUNDS * ROUND;

#[derive(Serialize)]
struct Figures {
    tick_us: Spread,
    live: f64,
    rays_per_second: f64,
    allocations_per_second: f64,
    heap_bytes: usize,
    bytes_per_projectile: f64,
}

impl Figures {
    fn new(size: Size, rounds: &[Round], memory: Memory) -> anyhow::Result<Self> {
        let mean = |figure: fn(&Round) -> f64| rounds.iter().map(figure).sum::<f64>() / rounds.len() as f64;
        let live = mean(|round| round.live);
        ensure!((live / size.projectiles as f64 - 1.0).abs() < 0.03, "{live:.0} in the air, not {}", size.projectiles);
        Ok(Self {
            tick_us: Spread::of(rounds.iter().map(|round| round.seconds * 1e6)),
            live,
            rays_per_second: mean(|round| round.rays) * TICK_RATE,
            allocations_per_second: mean(|round| round.allocations) * TICK_RATE,
            heap_bytes: memory.all,
            bytes_per_projectile: memory.projectiles as f64 / live,
        })
    }
}

impl ValueEnum for Size {
    fn value_variants<'a>() -> &'a [Self] {
        &SIZES
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(format!("{} among {} targets", self.projectiles, self.targets)))
    }
}

pub fn measure(stage: &Stage) -> anyhow::Result<Section> {
    let (mut storms, mut agreements) = (Vec::new(), Vec::new());
    for size in SIZES {
        let mut storm = Storm::new(stage, size, TICKS)?;
        SIDES.into_iter().try_for_each(|side| storm.play(side, WARM_UP, Meter::stopped()).map(drop))?;
        agreements.push(storm.same_hits().context(size.name)?);
        storms.push(storm);
    }
    let mut rounds: [[Vec<Round>; 2]; 3] = Default::default();
    for round in 0..ROUNDS {
        for (size, side) in turns(SIZES.len() * SIDES.len(), round).map(|turn| (turn / 2, turn % 2)) {
            rounds[size][side].push(storms[size].play(SIDES[side], ROUND, Meter::running())?);
        }
    }

    let mut rows = Vec::new();
    for ((size, storm), rounds) in SIZES.into_iter().zip(storms).zip(&rounds) {
        for ((side, rounds), memory) in SIDES.into_iter().zip(rounds).zip(storm.memory()?) {
            rows.push((size, side.name(), Figures::new(size, rounds, memory)?));
        }
    }
    let [[ours, by_hand], [tenth, _], [crowded, _]] = &rounds;
    let ratio = |a: &[Round], b: &[Round]| Spread::of(a.iter().zip(b).map(|(a, b)| a.seconds / b.seconds));
    let (vs_parry, growth, targets) = (ratio(by_hand, ours), ratio(ours, tenth), ratio(crowded, ours));
    let memory = rows[0].2.heap_bytes as f64 / rows[2].2.heap_bytes as f64;
    let least = agreements.iter().map(|agreement| agreement.share).fold(1.0, f64::min);

    let mut section = section(&rows);
    section.table += &format!(
        "\nBoth find at least {:.1} % of the same hits.\n\
         Ten times the projectiles take {} times our heap, and ten times the targets take {targets} times our time.\n",
        least * 100.0,
        number(memory),
    );
    section.ratios = vec![
        Headline::new("storm_vs_parry", "storm: server time, by hand over ours", vs_parry),
        Headline::new("growth_10x", "storm: our time for 100,000 over 10,000", growth),
    ];
    let (what, bytes) = ("storm: our heap for each projectile", rows[0].2.bytes_per_projectile);
    section.limits = vec![Headline::exact("bytes_per_projectile", what, bytes)];
    section.details["vs_parry"] = json!(vs_parry);
    section.details["growth_10x"] = json!({ "time": growth, "heap": memory, "targets": targets });
    section.details["same_hits"] =
        SIZES.iter().zip(agreements).map(|(size, found)| (size.name, json!(found))).collect();
    let bars = rows[..2].iter().map(|(_, side, figures)| (*side, figures.tick_us)).collect();
    section.panels.push(Panel { title: "Storm: server, µs a tick", bars });
    Ok(section)
}

/// One side of one storm, and nothing else: the same work at every run.
pub fn measure_alone(stage: &Stage, side: Scheme, size: Option<Size>) -> anyhow::Result<Section> {
    let size = size.unwrap_or(FULL);
    let mut storm = Storm::new(stage, size, TICKS)?;
    storm.play(side, WARM_UP, Meter::stopped())?;
    let rounds = (0..ROUNDS).map(|_| storm.play(side, ROUND, Meter::running())).collect::<anyhow::Result<Vec<_>>>()?;
    let [ours, by_hand] = storm.memory()?;
    let memory = if side == Scheme::Ours { ours } else { by_hand };
    Ok(section(&[(size, side.name(), Figures::new(size, &rounds, memory)?)]))
}

fn section(rows: &[(Size, &str, Figures)]) -> Section {
    let mut table =
        Table::new(["scheme", "in the air", "targets", "µs a tick", "level rays a second", "heap, MB", "bytes each"]);
    let mut details = Value::Null;
    for (size, side, figures) in rows {
        let Figures { tick_us, live, rays_per_second, heap_bytes, bytes_per_projectile, .. } = *figures;
        let rest = [rays_per_second, heap_bytes as f64 / 1e6, bytes_per_projectile].map(number);
        table.row(side, [number(live), size.targets.to_string(), tick_us.to_string()].into_iter().chain(rest));
        details[size.name][side] = json!(figures);
    }
    Section { details, ..Section::new("storm", format!("Storm: median (quartiles) of {ROUNDS} rounds.\n\n{table}")) }
}
