//! The hard battle: 256 players with every preset, on unequal and lossy links, with relevance, claims and movers.
//!
//! It is played once with all clients. Each server is then timed alone, on the packets that it gets.

mod links;
mod movers;
mod rehearsal;

use std::hint::black_box;
use std::ops::Range;

use anyhow::Context;
use serde_json::json;
use tracerline::{ActorId, ClaimSettings, Event, Server, ServerSettings, Target};

use self::links::Arrivals;
use super::figures::Steadiness;
use super::network::{Lag, Outbox};
use super::script::Script;
use crate::chart::Panel;
use crate::report::{Headline, Section, Table, number};
use crate::rivals::rewinding::RewindingServer;
use crate::timing::{Spread, median_ticks, seconds_of};
use crate::workload::{Agreement, Hits, POSE_EVERY, Stage, TICK_RATE, targets, time_of};

const PLAYERS: usize = 256;
const RELEVANCE: f64 = 30.0;
/// The first grenades have burst by then.
const WARM_UP: usize = 240;
const ROUNDS: usize = 9;
const ROUND: usize = 30;
/// The rival knows no claims, and its bullets take a tick at a time through drag and cover.
const LEAST_AGREEMENT: f64 = 0.9;

struct Battle<'a> {
    script: Script<'a>,
    players: usize,
}

/// What a server has done.
#[derive(Default)]
struct Outcome {
    /// By tick.
    seconds: Vec<f64>,
    hits: Hits,
    bytes: usize,
    level_rays: u64,
}

pub fn measure(stage: &Stage) -> anyhow::Result<Section> {
    let (stage, ticks) = (&presets(stage)?, WARM_UP + ROUNDS * ROUND);
    let battle = Battle::new(stage, PLAYERS, ticks)?;
    let arrivals = [rehearsal::our_packets(&battle)?, rehearsal::their_packets(&battle)?];
    let mut outcomes: [Outcome; 2] = Default::default();
    let seconds: [_; 2] = median_ticks(|side| {
        outcomes[side] = [Battle::replay_ours, Battle::replay_theirs][side](&battle, &arrivals[side])?;
        Ok(outcomes[side].seconds.split_off(WARM_UP))
    })?;
    let agreement = battle.same_hits(&outcomes)?;

    let rounds =
        seconds.each_ref().map(|seconds| Vec::from_iter(seconds.chunks(ROUND).map(|round| round.iter().sum::<f64>())));
    let ratio = Spread::of(rounds[1].iter().zip(&rounds[0]).map(|(theirs, ours)| theirs / ours));
    let means = rounds.map(|rounds| Spread::of(rounds).scaled(1e6 / ROUND as f64));
    let steadiness = seconds.map(Steadiness::of);
    let (names, length) = (["ours", "rewinding"], ticks as f64 / TICK_RATE);
    let mut table =
        Table::new(["scheme", "µs a tick", "99th percentile", "bytes a second to a client", "level rays a second"]);
    for side in 0..2 {
        let Outcome { bytes, level_rays, .. } = outcomes[side];
        let rest = [steadiness[side].p99_us, bytes as f64 / PLAYERS as f64 / length, level_rays as f64 / length];
        table.row(names[side], [means[side].to_string()].into_iter().chain(rest.map(number)));
    }
    let shots = battle.script.shots.cues[WARM_UP..].iter().map(Vec::len).sum::<usize>() as f64;
    let text = format!(
        "Hard battle: {:.0} shots a second; median (quartiles) of {ROUNDS} rounds.\n\n{table}\n\
         Both name the same first target for {:.1} % of {} pellets that hit.\n",
        shots * TICK_RATE / (ROUNDS * ROUND) as f64,
        agreement.share * 100.0,
        agreement.hits,
    );
    let mut section = Section::new("hard", text);
    section.ratios =
        vec![Headline::new("hard_server_vs_rewinding", "hard battle: server time, rewinding over ours", ratio)];
    let what = "hard battle: our 99th-percentile tick over the mean";
    section.limits = vec![Headline::exact("hard_p99_over_mean", what, steadiness[0].p99_over_mean)];
    section.details =
        json!({ "ours": steadiness[0], "rewinding": steadiness[1], "ratio": ratio, "same_hits": agreement });
    section.panels =
        vec![Panel { title: "Hard battle: server, µs a tick", bars: names.into_iter().zip(means).collect() }];
    Ok(section)
}

/// The arena, with the weapons of the manual's presets.
fn presets(stage: &Stage) -> anyhow::Result<Stage> {
    let presets = include_str!("../../../../docs/weapons.md").split_once("## Presets");
    let block = presets.and_then(|(_, rest)| rest.split_once("```toml")).and_then(|(_, rest)| rest.split_once("```"));
    stage.with_weapons(block.context("the manual has no presets")?.0)
}

impl<'a> Battle<'a> {
    fn new(stage: &'a Stage, players: usize, ticks: usize) -> anyhow::Result<Self> {
        Ok(Self { script: Script::for_players(stage, players, &stage.weapon_ids(), ticks, ticks)?, players })
    }

    fn ticks(&self) -> Range<usize> {
        0..self.script.triggers.len()
    }

    /// Each one's id is its index, and the movers follow the players.
    fn targets(&self, tick: usize) -> Vec<Target<'_>> {
        let mut targets = targets(self.script.poses(tick));
        targets.extend(movers::at(tick, self.players as u32));
        targets
    }

    fn server(&self) -> anyhow::Result<Server> {
        let mut settings = ServerSettings::default();
        (settings.relevance, settings.resolver.claims) = (Some(RELEVANCE), Some(ClaimSettings::default()));
        let mut server = Server::new(self.script.stage.weapons.clone(), settings)?;
        for player in 0..self.players {
            server.join(ActorId(player as u32))?;
            server.give(ActorId(player as u32), self.script.weapon_of(player).as_slice())?;
        }
        Ok(server)
    }

    fn serve(
        &self,
        server: &mut Server,
        tick: usize,
        (packets, targets): (&[(usize, Vec<u8>)], &[Target]),
        mut send: impl FnMut(usize, &[u8]),
    ) -> anyhow::Result<()> {
        packets.iter().try_for_each(|(player, packet)| server.receive(ActorId(*player as u32), packet))?;
        if tick.is_multiple_of(POSE_EVERY) {
            server.record(time_of(tick), targets)?;
        }
        server.step(time_of(tick), &mut &self.script.stage.level)?;
        black_box(server.events());
        if Lag::BATTLE.server_sends(tick) {
            server.send(|to, packet| send(to.0 as usize, packet));
        }
        Ok(())
    }

    fn replay_ours(&self, arrivals: &Arrivals) -> anyhow::Result<Outcome> {
        let (mut server, mut outbox, mut outcome) = (self.server()?, Outbox::default(), Outcome::default());
        for tick in self.ticks() {
            let input = (&arrivals[tick][..], &self.targets(tick)[..]);
            outcome
                .seconds
                .push(seconds_of(|| self.serve(&mut server, tick, input, |to, packet| outbox.push(to, packet)))?);
            outcome.bytes += outbox.discard();
            let dropped = server.events().iter().find(|event| matches!(event, Event::Dropped { .. }));
            anyhow::ensure!(dropped.is_none(), "our server did not take the whole workload: {dropped:?}");
            self.script.shots.note_hits(server.events(), &mut outcome.hits)?;
        }
        Ok(Outcome { level_rays: server.rays_cast(), ..outcome })
    }

    fn replay_theirs(&self, arrivals: &Arrivals) -> anyhow::Result<Outcome> {
        let spreads = self.script.shots.spreads.clone();
        let mut server = RewindingServer::new(self.script.stage, spreads, self.players, Some(RELEVANCE as f32))?;
        let (mut outbox, mut outcome) = (Outbox::default(), Outcome::default());
        for tick in self.ticks() {
            let (targets, packets) = (self.targets(tick), arrivals[tick].iter().map(|(_, packet)| packet));
            let (sends, send) = (Lag::BATTLE.server_sends(tick), |to, packet: &[u8]| outbox.push(to, packet));
            outcome.seconds.push(seconds_of(|| Ok(server.tick(tick, &targets, packets, sends, send)?))?);
            outcome.bytes += outbox.discard();
        }
        Ok(Outcome { hits: server.findings.hits, level_rays: server.findings.level_rays, ..outcome })
    }

    /// The last second's shots are left out, since some of ours still wait for their claims.
    fn same_hits(&self, outcomes: &[Outcome; 2]) -> anyhow::Result<Agreement> {
        let late = self.script.shots.cues[self.ticks().end - TICK_RATE as usize..].iter().flatten().next();
        let first_late = late.context("nobody fired in the last second")?.first_pellet;
        let [ours, theirs] =
            outcomes.each_ref().map(|outcome| outcome.hits.iter().copied().filter(|hit| hit.0 < first_late).collect());
        Agreement::of_first_hits(LEAST_AGREEMENT, "rewinding", &ours, &theirs)
    }
}

#[cfg(test)]
mod tests {
    use tracerline_level::VectorWidth;

    use super::*;

    #[test]
    fn in_a_small_hard_battle_both_servers_find_the_same_hits() {
        let stage = presets(&Stage::new(VectorWidth::available()[0]).unwrap()).unwrap();
        let battle = Battle::new(&stage, 48, 240).unwrap();
        let ours = battle.replay_ours(&rehearsal::our_packets(&battle).unwrap()).unwrap();
        let theirs = battle.replay_theirs(&rehearsal::their_packets(&battle).unwrap()).unwrap();
        battle.same_hits(&[ours, theirs]).unwrap();
    }
}
