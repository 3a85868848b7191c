//! The battle: 64 players hold their triggers, under each scheme.

mod aim;
mod by_hand;
mod check;
pub mod claims;
mod figures;
mod game;
pub mod hard;
#[cfg(feature = "entities")]
pub mod missiles;
mod network;
mod ours;
mod script;
#[cfg(feature = "entities")]
mod with_bevy;

use std::ops::Range;

use anyhow::Context;
use serde_json::json;

use self::figures::{Figures, Loadout, Run, Steadiness};
use self::game::Game;
use self::network::Lag;
use self::script::Script;
use crate::report::{Headline, Section};
use crate::rivals::Scheme;
use crate::timing::{Meter, median_ticks, turns};
use crate::workload::Stage;

const PLAYERS: usize = 64;
/// Every weapon, in equal shares.
pub const ALL: &str = "all";

const CHECKED_TICKS: usize = 360;
/// The air and our pose history are full by then.
const WARM_UP: usize = 180;
const ROUNDS: usize = 9;
/// The slowest weapon's interval, so that every round has the same number of shots.
const ROUND: usize = 30;
const TICKS: usize = WARM_UP + ROUNDS * ROUND;

const STEADINESS_TICKS: usize = 1200;

/// With no `weapon`: all weapons, and then each alone.
pub fn measure(stage: &Stage, weapon: Option<&str>) -> anyhow::Result<Section> {
    let each = stage.weapons.iter().map(|(_, weapon)| weapon.name.as_str()).filter(|_| weapon.is_none());
    let scripts = [weapon.unwrap_or(ALL)].into_iter().chain(each).map(|name| script(stage, name));
    let scripts = scripts.collect::<anyhow::Result<Vec<_>>>()?;
    let agreements = check::same_hits(stage, &stage.weapon_ids(), CHECKED_TICKS)?;
    let loadouts = compare(stage, &scripts, &Scheme::ALL)?;
    let steadiness = steadiness(stage)?;

    let [server, client, bytes] = loadouts[0].ratios(Scheme::REPLICATED).context("replicated did not play")?;
    let [rewinding, ..] = loadouts[0].ratios(Scheme::Rewinding).context("rewinding did not play")?;
    let [_, by_hand, _] = loadouts[0].ratios(Scheme::ByHand).context("by_hand did not play")?;
    let mut section = Section::new("battle", figures::table(&loadouts) + &figures::notes(&agreements, &steadiness));
    section.ratios = vec![
        Headline::new("server_vs_replicated", "battle: server time, replicated over ours", server),
        Headline::new("client_vs_replicated", "battle: client time, replicated over ours", client),
        Headline::new("bytes_vs_replicated", "battle: bytes, replicated over ours", bytes),
        Headline::new("server_vs_rewinding", "battle: server time, rewinding over ours", rewinding),
        Headline::new("client_vs_by_hand", "battle: client time, by hand over ours", by_hand),
    ];
    let what = "battle: our 99th-percentile tick over the mean";
    section.limits = vec![Headline::exact("p99_over_mean", what, steadiness.p99_over_mean)];
    section.panels = loadouts[0].panels();
    section.details = json!({
        "same_hits": agreements.iter().map(|(scheme, found)| (scheme.name(), json!(found))).collect::<serde_json::Value>(),
        "steadiness": steadiness,
        "weapons": figures::details(&loadouts),
    });
    Ok(section)
}

/// One scheme with all weapons or with one, and nothing else: the same work at every run.
pub fn measure_alone(stage: &Stage, scheme: Scheme, weapon: Option<&str>) -> anyhow::Result<Section> {
    let loadouts = compare(stage, &[script(stage, weapon.unwrap_or(ALL))?], &[scheme])?;
    let mut section = Section::new("battle", figures::table(&loadouts));
    section.details = json!({ "weapons": figures::details(&loadouts) });
    Ok(section)
}

fn script<'a>(stage: &'a Stage, weapon: &'a str) -> anyhow::Result<(&'a str, Script<'a>)> {
    let loadout = if weapon == ALL { stage.weapon_ids() } else { vec![stage.weapon(weapon)?] };
    Ok((weapon, Script::new(stage, &loadout, TICKS, TICKS)?))
}

/// Plays every script under every scheme, a round of each in turn, beside each scheme's run with no shots.
fn compare(stage: &Stage, scripts: &[(&str, Script)], schemes: &[Scheme]) -> anyhow::Result<Vec<Loadout>> {
    let no_shots = Script::no_shots(stage, TICKS)?;
    let mut games: Vec<(Box<dyn Game>, Run)> = Vec::new();
    for scheme in schemes {
        for script in [&no_shots].into_iter().chain(scripts.iter().map(|(_, script)| script)) {
            let mut game = scheme.start(script, Lag::BATTLE)?;
            game.play(0..WARM_UP, &mut Meter::stopped())?;
            let run = Run::new(&*game);
            games.push((game, run));
        }
    }
    for round in 0..ROUNDS {
        for index in turns(games.len(), round) {
            let ((game, run), mut meter) = (&mut games[index], Meter::running());
            game.play(round_ticks(round), &mut meter)?;
            run.add_round(&**game, meter);
        }
    }

    let loadout = |(index, (name, script)): (usize, &(&str, Script))| {
        let cues = &script.shots.cues[WARM_UP..];
        let shots = cues.iter().map(Vec::len).sum();
        let pellets =
            script.shots.spreads.len() - cues.iter().flatten().next().map_or(0, |cue| cue.first_pellet as usize);
        let figures = |games: &[(_, Run)]| Figures::new(&games[1 + index].1, &games[0].1, shots, pellets);
        let schemes = schemes.iter().copied().zip(games.chunks(1 + scripts.len()).map(figures));
        Loadout::new(name, shots, pellets, schemes.collect())
    };
    Ok(scripts.iter().enumerate().map(loadout).collect())
}

fn round_ticks(round: usize) -> Range<usize> {
    WARM_UP + round * ROUND..WARM_UP + (round + 1) * ROUND
}

/// Our server's ticks, with nothing subtracted.
fn steadiness(stage: &Stage) -> anyhow::Result<Steadiness> {
    let end = WARM_UP + STEADINESS_TICKS;
    let script = Script::new(stage, &stage.weapon_ids(), end, end)?;
    let replay = |_| {
        let mut game = Scheme::Ours.start(&script, Lag::BATTLE)?;
        game.play(0..WARM_UP, &mut Meter::stopped())?;
        let time = |tick| {
            let mut meter = Meter::running();
            game.play(tick..tick + 1, &mut meter).map(|()| meter.server.seconds)
        };
        (WARM_UP..end).map(time).collect()
    };
    let [seconds] = median_ticks(replay)?;
    Ok(Steadiness::of(seconds))
}
