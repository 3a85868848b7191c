//! Level rays: the built-in level against parry3d and Embree.

mod casters;
mod embree;
mod workload;

use anyhow::{Context, ensure};
use libloading::Library;
use serde_json::{Value, json};
use tracerline_level::{Mesh, TriangleLevel, VectorWidth, arena};

pub use self::casters::PeerInput;
use self::casters::{Caster, Ours, Parry};
use self::embree::Embree;
use crate::Options;
use crate::chart::Panel;
use crate::report::{Headline, Section, Table};
use crate::timing::{Spread, interleave};

const RAYS: usize = 100_000;
const ROUNDS: usize = 21;

/// Rays to a call.
const BATCHES: [(&str, usize); 3] = [(OURS, 256), ("ours_by_16", 16), (SINGLY, 1)];
const SINGLY: &str = "ours_by_1";
const OURS: &str = "ours";

/// The peers work in 32 bits, so a ray that grazes an edge may land elsewhere.
const LEAST_AGREEMENT: f64 = 0.999;

struct Contender {
    name: &'static str,
    nanoseconds: Spread,
    /// The share of rays that end where ours do.
    agreement: f64,
}

struct LevelResult {
    name: String,
    triangles: usize,
    hit_share: f64,
    contenders: Vec<Contender>,
}

impl LevelResult {
    fn ratio(&self, rival: &str, ours: &str) -> Option<f64> {
        let median = |name| Some(self.contenders.iter().find(|contender| contender.name == name)?.nanoseconds.median);
        Some(median(rival)? / median(ours)?)
    }
}

pub fn measure(options: &Options, width: VectorWidth) -> anyhow::Result<Section> {
    let embree = options
        .embree
        .as_deref()
        .filter(|_| options.only.is_none())
        .map(embree::load)
        .transpose()
        .context("cannot load Embree")?;
    let mut levels = vec![("arena".to_owned(), arena())];
    for path in &options.levels {
        levels.push((path.file_name().unwrap_or_default().display().to_string(), Mesh::read(path)?));
    }
    let results = levels
        .iter()
        .map(|(name, mesh)| measure_level(name, mesh, width, embree, options.only.is_some()).context(name.clone()));
    let results = results.collect::<anyhow::Result<Vec<_>>>()?;

    let headline = |key, what, rival, ours| Headline {
        key,
        what,
        value: results.iter().filter_map(|level| level.ratio(rival, ours)).min_by(f64::total_cmp),
    };
    let ratios = [
        headline("rays_vs_parry", "level rays: parry3d over ours, worst level", "parry", OURS),
        headline("rays_vs_embree", "level rays: Embree over ours, worst level", "embree", OURS),
        headline("single_rays_vs_embree", "the same, with one ray a call", "embree", SINGLY),
    ];
    let charted = results[0].contenders.iter().filter(|contender| !contender.name.starts_with("ours_by"));
    let bars = charted.map(|contender| (contender.name, contender.nanoseconds));
    Ok(Section {
        name: "rays",
        ratios: if options.only.is_some() { Vec::new() } else { ratios.into() },
        limits: Vec::new(),
        details: json!({
            "width": width.name(),
            "rays": RAYS,
            "batch": BATCHES[0].1,
            "levels": results.iter().map(details).collect::<Value>(),
        }),
        table: table(&results, width),
        panels: vec![Panel { title: "Level rays in the arena, ns a ray", bars: bars.collect() }],
    })
}

fn measure_level(
    name: &str,
    mesh: &Mesh,
    width: VectorWidth,
    embree: Option<&Library>,
    ours_only: bool,
) -> anyhow::Result<LevelResult> {
    let mut level = TriangleLevel::new(mesh);
    level.set_vector_width(width);
    let rays = workload::shots(mesh, &level, RAYS)?;
    let input = PeerInput::new(mesh, &rays);

    let mut casters: Vec<(&str, Box<dyn Caster>)> = Vec::new();
    for (name, batch) in BATCHES {
        casters.push((name, Box::new(Ours { level: &level, rays: &rays, batch })));
    }
    if ours_only {
        casters.truncate(1);
    } else {
        casters.push(("parry", Box::new(Parry::new(&input)?)));
    }
    if let Some(library) = embree {
        casters.push(("embree", Box::new(Embree::new(library, &input)?)));
    }

    let (mut ours, mut distances) = (vec![0.0; RAYS], vec![0.0; RAYS]);
    casters[0].1.cast_all(&mut ours);
    let mut agreements = Vec::new();
    for (name, caster) in &mut casters {
        caster.cast_all(&mut distances);
        let agreement = share(ours.iter().zip(&distances).map(|(a, b)| a == b || (a - b).abs() < 0.01));
        ensure!(agreement >= LEAST_AGREEMENT, "{name} finds our hit for only {agreement} of the rays");
        agreements.push(agreement);
    }

    let timings = interleave(casters.len(), ROUNDS, |index| casters[index].1.cast_all(&mut distances));
    let contenders = casters.iter().zip(timings).zip(agreements).map(|(((name, _), seconds), agreement)| Contender {
        name,
        nanoseconds: seconds.scaled(1e9 / RAYS as f64),
        agreement,
    });
    Ok(LevelResult {
        name: name.to_owned(),
        triangles: mesh.triangle_count(),
        hit_share: share(ours.iter().map(|distance| distance.is_finite())),
        contenders: contenders.collect(),
    })
}

fn share(outcomes: impl Iterator<Item = bool>) -> f64 {
    outcomes.filter(|&outcome| outcome).count() as f64 / RAYS as f64
}

fn details(level: &LevelResult) -> Value {
    let contenders = level.contenders.iter().map(|Contender { name, nanoseconds, agreement }| {
        (*name, json!({ "nanoseconds": nanoseconds, "agreement": agreement }))
    });
    json!({
        "name": level.name,
        "triangles": level.triangles,
        "hit_share": level.hit_share,
        "vs_parry": level.ratio("parry", OURS),
        "vs_embree": level.ratio("embree", OURS),
        "casters": contenders.collect::<Value>(),
    })
}

fn table(results: &[LevelResult], width: VectorWidth) -> String {
    let names = results[0].contenders.iter().map(|contender| contender.name);
    let mut table = Table::new(["level"].into_iter().chain(names).chain(["vs parry", "vs embree"]));
    for level in results {
        let times = level.contenders.iter().map(|contender| contender.nanoseconds.to_string());
        let ratios = ["parry", "embree"]
            .map(|rival| level.ratio(rival, OURS).map_or("skipped".into(), |ratio| format!("{ratio:.2}")));
        table.row(&level.name, times.chain(ratios));
    }
    let (width, batch) = (width.name(), BATCHES[0].1);
    format!("Level rays: ns a ray, {batch} to a call, with {width}; median (quartiles) of {ROUNDS} rounds.\n\n{table}")
}
