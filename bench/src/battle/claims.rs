//! What claims cost: our battle with them, against the same battle without.

use anyhow::ensure;
use serde_json::json;
use tracerline::ClaimSettings;

use super::figures::Run;
use super::game::Game;
use super::network::Lag;
use super::ours::Ours;
use super::{ALL, ROUNDS, WARM_UP, round_ticks, script};
use crate::report::{Headline, Section, Table};
use crate::timing::{Meter, Spread, turns};
use crate::workload::Stage;

pub fn measure(stage: &Stage) -> anyhow::Result<Section> {
    let (_, script) = script(stage, ALL)?;
    let mut games = Vec::new();
    for claims in [None, Some(ClaimSettings::default())] {
        let mut game = Ours::new(&script, Lag::BATTLE, claims)?;
        game.play(0..WARM_UP, &mut Meter::stopped())?;
        let run = Run::new(&game);
        games.push((game, run));
    }
    for round in 0..ROUNDS {
        for index in turns(games.len(), round) {
            let (game, run) = &mut games[index];
            let mut meter = Meter::running();
            game.play(round_ticks(round), &mut meter)?;
            run.add_round(game, meter);
        }
    }
    // A few hits still wait for their claims when the game is stopped.
    let [found, claimed] = [0, 1].map(|index| games[index].0.hits().len() as f64);
    ensure!(claimed >= 0.98 * found, "{claimed} hits with claims are too few against {found} without");

    let (off, on) = (&games[0].1, &games[1].1);
    let spreads = |figure_of: &dyn Fn(usize, usize) -> f64| {
        [0, 1, 2].map(|figure| Spread::of((0..ROUNDS).map(|round| figure_of(round, figure))))
    };
    let ratios = spreads(&|round, figure| on.round(round)[figure] / off.round(round)[figure]);
    let mut table = Table::new(["claims", "server, µs a tick", "client, µs a frame", "bytes a second"]);
    for (name, run) in [("off", off), ("on", on)] {
        table.row(name, spreads(&|round, figure| run.round(round)[figure]).map(|spread| spread.to_string()));
    }
    table.row("on over off", ratios.map(|spread| spread.to_string()));

    let [server, client, bytes] = ratios;
    let mut section = Section::new("claims", format!("Claims: median (quartiles) of {ROUNDS} rounds.\n\n{table}"));
    section.limits = vec![
        Headline::new("claims_server_cost", "claims: server time, on over off", server),
        Headline::new("claims_bytes_cost", "claims: bytes to clients, on over off", bytes),
    ];
    section.details = json!({ "server": server, "client": client, "bytes": bytes });
    Ok(section)
}
