//! Level rays: the built-in level against parry3d and Embree.

mod casters;
mod embree;
mod workload;

use anyhow::{Context, ensure};
use libloading::Library;
use serde_json::{Value, json};
use tracerline_level::{Mesh, TriangleLevel, VectorWidth, arena};

use self::casters::{Caster, Ours, Parry, PeerInput};
use self::embree::Embree;
use crate::Options;
use crate::report::Section;
use crate::timing::{Timing, interleave};

const RAYS: usize = 100_000;
const ROUNDS: usize = 21;

/// Rays to a call. The first is the one in the ratios; the others show what small batches cost.
const BATCHES: [(&str, usize); 3] = [(OURS, 256), ("ours_by_16", 16), ("ours_by_1", 1)];
const OURS: &str = "ours";

/// The peers work in 32 bits, so a ray that grazes an edge may land elsewhere.
const LEAST_AGREEMENT: f64 = 0.999;

struct Contender {
    name: &'static str,
    nanoseconds: Timing,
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
    fn ratio(&self, rival: &str) -> Option<f64> {
        let median = |name| Some(self.contenders.iter().find(|contender| contender.name == name)?.nanoseconds.median);
        Some(median(rival)? / median(OURS)?)
    }
}

pub fn measure(options: &Options) -> anyhow::Result<Section> {
    let width = choose_width(options.width.as_deref())?;
    let embree = options.embree.as_deref().map(embree::load).transpose().context("cannot load Embree")?;
    let mut levels = vec![("arena".to_owned(), arena())];
    for path in &options.levels {
        levels.push((path.file_name().unwrap_or_default().display().to_string(), Mesh::read(path)?));
    }
    let results = levels.iter().map(|(name, mesh)| measure_level(name, mesh, width, embree).context(name.clone()));
    let results = results.collect::<anyhow::Result<Vec<_>>>()?;

    let worst = |rival| results.iter().filter_map(|level| level.ratio(rival)).min_by(f64::total_cmp);
    Ok(Section {
        name: "rays",
        ratios: vec![("rays_vs_parry", worst("parry")), ("rays_vs_embree", worst("embree"))],
        details: json!({
            "width": width.name(),
            "rays": RAYS,
            "batch": BATCHES[0].1,
            "levels": results.iter().map(details).collect::<Value>(),
        }),
        table: table(&results, width),
    })
}

fn choose_width(name: Option<&str>) -> anyhow::Result<VectorWidth> {
    let widths = VectorWidth::available();
    widths.iter().copied().find(|width| name.is_none_or(|name| name == width.name())).with_context(|| {
        format!("--width must be one of {}", widths.iter().map(|width| width.name()).collect::<Vec<_>>().join(", "))
    })
}

fn measure_level(name: &str, mesh: &Mesh, width: VectorWidth, embree: Option<&Library>) -> anyhow::Result<LevelResult> {
    let mut level = TriangleLevel::new(mesh);
    level.set_vector_width(width);
    let rays = workload::shots(mesh, &level, RAYS)?;
    let input = PeerInput::new(mesh, &rays);

    let mut casters: Vec<(&str, Box<dyn Caster>)> = Vec::new();
    for (name, batch) in BATCHES {
        casters.push((name, Box::new(Ours { level: &level, rays: &rays, batch })));
    }
    casters.push(("parry", Box::new(Parry::new(&input)?)));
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
        let Timing { median, low, high } = *nanoseconds;
        (*name, json!({ "nanoseconds": median, "quartiles": [low, high], "agreement": agreement }))
    });
    json!({
        "name": level.name,
        "triangles": level.triangles,
        "hit_share": level.hit_share,
        "vs_parry": level.ratio("parry"),
        "vs_embree": level.ratio("embree"),
        "casters": contenders.collect::<Value>(),
    })
}

fn table(results: &[LevelResult], width: VectorWidth) -> String {
    let mut table = format!(
        "Level rays: nanoseconds a ray, as median (quartiles) of {ROUNDS} rounds; {}, {} rays a call\n{:<18}",
        width.name(),
        BATCHES[0].1,
        "level",
    );
    table.extend(results[0].contenders.iter().map(|contender| format!("{:>18}", contender.name)));
    table += "  vs parry  vs embree\n";
    for level in results {
        table += &format!("{:<18}", level.name);
        for Contender { nanoseconds: Timing { median, low, high }, .. } in &level.contenders {
            table += &format!("{:>18}", format!("{median:.0} ({low:.0}-{high:.0})"));
        }
        let [parry, embree] =
            ["parry", "embree"].map(|rival| level.ratio(rival).map_or("skipped".into(), |ratio| format!("{ratio:.2}")));
        table += &format!("{parry:>10}{embree:>11}\n");
    }
    table
}
