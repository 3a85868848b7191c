//! Turns the battle's runs into figures and tables.

use serde::Serialize;
use serde_json::{Value, json};

use super::game::{Counts, Game};
use super::{PLAYERS, ROUND, ROUNDS};
use crate::chart::Panel;
use crate::report::{Table, number};
use crate::rivals::Scheme;
use crate::timing::{Cost, Meter, Spread};
use crate::workload::{Agreement, TICK_RATE};

const TIMED_TICKS: f64 = (ROUNDS * ROUND) as f64;
const SECONDS: f64 = TIMED_TICKS / TICK_RATE;

/// One game's timed rounds.
pub struct Run {
    meters: Vec<Meter>,
    /// The counts and the hits before the first round, and after each.
    totals: Vec<(Counts, usize)>,
}

impl Run {
    pub fn new(game: &dyn Game) -> Self {
        Self { meters: Vec::new(), totals: vec![(game.counts(), game.hits().len())] }
    }

    pub fn add_round(&mut self, game: &dyn Game, meter: Meter) {
        self.meters.push(meter);
        self.totals.push((game.counts(), game.hits().len()));
    }

    /// A server's microseconds a tick, a client's a frame, and the bytes a second to a client.
    pub fn round(&self, round: usize) -> [f64; 3] {
        let (meter, ticks, clients) = (&self.meters[round], ROUND as f64, PLAYERS as f64);
        let bytes = self.totals[round + 1].0.bytes_to_clients - self.totals[round].0.bytes_to_clients;
        [meter.server.seconds * 1e6, meter.clients.seconds * 1e6 / clients, bytes as f64 * TICK_RATE / clients]
            .map(|total| total / ticks)
    }

    fn count(&self, count: fn(&Counts) -> u64) -> f64 {
        (count(&self.totals[ROUNDS].0) - count(&self.totals[0].0)) as f64
    }

    fn allocations(&self, side: fn(&Meter) -> Cost) -> f64 {
        self.meters.iter().map(|meter| side(meter).allocations as f64).sum()
    }
}

/// One scheme with one loadout. Times, `bytes_per_second` and allocations are less the run with no shots.
#[derive(Serialize)]
pub struct Figures {
    #[serde(skip)]
    rounds: Vec<[f64; 3]>,
    server_us: Spread,
    client_us: Spread,
    bytes_per_second: Spread,
    no_shots_server_us: f64,
    no_shots_client_us: f64,
    /// Every byte to a client, headers too, over the shots.
    bytes_per_shot: f64,
    hit_share: f64,
    server_spawns_per_second: f64,
    own_spawns_per_second: f64,
    other_spawns_per_second: f64,
    server_allocations_per_second: f64,
    client_allocations_per_second: f64,
    server_rays_per_second: f64,
    client_rays_per_second: f64,
}

impl Figures {
    pub fn new(run: &Run, idle: &Run, shots: usize, pellets: usize) -> Self {
        let net = |round| [0, 1, 2].map(|figure| run.round(round)[figure] - idle.round(round)[figure]);
        let rounds: Vec<_> = (0..ROUNDS).map(net).collect();
        let [server_us, client_us, bytes_per_second] =
            [0, 1, 2].map(|figure| Spread::of(rounds.iter().map(|round| round[figure])));
        let no_shots = |figure: usize| Spread::of((0..ROUNDS).map(|round| idle.round(round)[figure])).median;
        let allocations = |side| (run.allocations(side) - idle.allocations(side)) / SECONDS;
        let clients = PLAYERS as f64;
        Self {
            rounds,
            server_us,
            client_us,
            bytes_per_second,
            no_shots_server_us: no_shots(0),
            no_shots_client_us: no_shots(1),
            bytes_per_shot: run.count(|counts| counts.bytes_to_clients) / clients / shots as f64,
            hit_share: (run.totals[ROUNDS].1 - run.totals[0].1) as f64 / pellets as f64,
            server_spawns_per_second: run.count(|counts| counts.server_spawns) / SECONDS,
            own_spawns_per_second: run.count(|counts| counts.own_spawns) / SECONDS / clients,
            other_spawns_per_second: run.count(|counts| counts.other_spawns) / SECONDS / clients,
            server_allocations_per_second: allocations(|meter| meter.server),
            client_allocations_per_second: allocations(|meter| meter.clients) / clients,
            server_rays_per_second: run.count(|counts| counts.server_rays) / SECONDS,
            client_rays_per_second: run.count(|counts| counts.client_rays) / SECONDS / clients,
        }
    }

    fn costs(&self) -> [Spread; 3] {
        [self.server_us, self.client_us, self.bytes_per_second]
    }
}

/// All weapons, or one alone.
pub struct Loadout {
    name: String,
    shots_per_second: f64,
    pellets_per_second: f64,
    schemes: Vec<(Scheme, Figures)>,
}

impl Loadout {
    pub fn new(name: &str, shots: usize, pellets: usize, schemes: Vec<(Scheme, Figures)>) -> Self {
        let [shots_per_second, pellets_per_second] = [shots, pellets].map(|count| count as f64 / SECONDS);
        Self { name: name.to_owned(), shots_per_second, pellets_per_second, schemes }
    }

    /// A rival's server time, client time and bytes over ours, round by round.
    pub fn ratios(&self, rival: Scheme) -> Option<[Spread; 3]> {
        let rounds = |wanted| Some(&self.schemes.iter().find(|(scheme, _)| *scheme == wanted)?.1.rounds);
        let pairs = rounds(rival)?.iter().zip(rounds(Scheme::Ours)?);
        let ratio = |figure: usize| Spread::of(pairs.clone().map(|(theirs, ours)| theirs[figure] / ours[figure]));
        (rival != Scheme::Ours).then(|| [0, 1, 2].map(ratio))
    }

    pub fn panels(&self) -> Vec<Panel> {
        let titles = ["Battle: server, µs a tick", "Battle: client, µs a frame", "Battle: bytes a second to a client"];
        let bars =
            |figure: usize| self.schemes.iter().map(move |(scheme, found)| (scheme.name(), found.costs()[figure]));
        (0..3).map(|figure| Panel { title: titles[figure], bars: bars(figure).collect() }).collect()
    }
}

#[derive(Serialize)]
pub struct Steadiness {
    pub mean_us: f64,
    pub p99_us: f64,
    pub p99_over_mean: f64,
}

impl Steadiness {
    pub fn of(mut seconds: Vec<f64>) -> Self {
        seconds.sort_by(f64::total_cmp);
        let (mean, p99) = (seconds.iter().sum::<f64>() / seconds.len() as f64, seconds[seconds.len() * 99 / 100]);
        Self { mean_us: mean * 1e6, p99_us: p99 * 1e6, p99_over_mean: p99 / mean }
    }
}

pub fn details(loadouts: &[Loadout]) -> Value {
    let details = |loadout: &Loadout| {
        let schemes = loadout.schemes.iter().map(|(scheme, figures)| (scheme.name(), json!(figures)));
        let ratios = loadout.schemes.iter().filter_map(|&(scheme, _)| {
            let [server, client, bytes] = loadout.ratios(scheme)?;
            Some((scheme.name(), json!({ "server": server, "client": client, "bytes": bytes })))
        });
        json!({
            "shots_per_second": loadout.shots_per_second,
            "pellets_per_second": loadout.pellets_per_second,
            "ratios": ratios.collect::<Value>(),
            "schemes": schemes.collect::<Value>(),
        })
    };
    loadouts.iter().map(|loadout| (loadout.name.clone(), details(loadout))).collect()
}

pub fn table(loadouts: &[Loadout]) -> String {
    let all = &loadouts[0];
    let mut costs = Table::new(["scheme", "server, µs a tick", "client, µs a frame", "bytes a second", "bytes a shot"]);
    let mut rates = Table::new([
        "a second",
        "spawns: server",
        "client, own",
        "client, others'",
        "allocations: server",
        "client",
        "level rays: server",
        "client",
    ]);
    for (scheme, found) in &all.schemes {
        costs.row(
            scheme.name(),
            found.costs().map(|cost| cost.to_string()).into_iter().chain([number(found.bytes_per_shot)]),
        );
        let counts = [
            found.server_spawns_per_second,
            found.own_spawns_per_second,
            found.other_spawns_per_second,
            found.server_allocations_per_second,
            found.client_allocations_per_second,
            found.server_rays_per_second,
            found.client_rays_per_second,
        ];
        rates.row(scheme.name(), counts.map(|count| (count.round() as i64).to_string()));
    }
    let mut text = format!(
        "Battle: {:.0} shots and {:.0} pellets a second, of which {:.0} % hit; median (quartiles) of {ROUNDS} rounds.\n\n\
         {costs}\n{rates}",
        all.shots_per_second,
        all.pellets_per_second,
        all.schemes[0].1.hit_share * 100.0,
    );
    if all.schemes.len() > 1 {
        let rivals = all.schemes[1..].iter().map(|&(scheme, _)| scheme);
        let mut ratios = Table::new(["weapons"].into_iter().chain(rivals.clone().map(Scheme::name)));
        for loadout in loadouts {
            let cell = |ratios: [Spread; 3]| ratios.map(|ratio| format!("{:.1}", ratio.median)).join(" / ");
            ratios.row(&loadout.name, rivals.clone().filter_map(|rival| loadout.ratios(rival)).map(cell));
        }
        text += &format!("\nA rival's cost over ours: server / client / bytes.\n\n{ratios}");
    }
    text
}

pub fn notes(agreements: &[(Scheme, Agreement)], steadiness: &Steadiness) -> String {
    let least = agreements.iter().map(|(_, agreement)| agreement.share).fold(1.0, f64::min);
    let Steadiness { mean_us, p99_us, .. } = steadiness;
    format!(
        "\nEvery scheme finds at least {:.1} % of the same {} hits.\n\
         Our server's tick, with nothing subtracted, has a mean of {mean_us:.0} µs and a 99th percentile of {p99_us:.0} µs.\n",
        least * 100.0,
        agreements[0].1.hits,
    )
}
