//! Compares the schemes' hits, and times them.

use std::collections::HashSet;
use std::time::Duration;

use bevy::prelude::*;
use clap::ValueEnum;

use crate::contestant::{Contestant, Part};
use crate::scheme::{Counts, Scheme, Side, name_of};
use crate::script::{Load, ShotKey};

/// Long enough for the first bullets to have ended.
const WARM_UP: usize = 160;
/// In each turn. The first frames bring the scheme back into the caches, as if it had the machine to itself.
const UNTIMED_FRAMES: usize = 2;
const TIMED_FRAMES: usize = 4;
/// Each player's first so many shots are compared. They have ended after so many ticks.
const COMPARED: (u32, usize) = (20, 360);

/// The least share of its hits that a rival has in common with ours: by zone on figures that stand still, and by figure
/// on those that run. A rival meets a pose that jumps from tick to tick, and we sweep it.
pub fn agreement(is_frozen: bool) -> Result<f64> {
    let mut least: f64 = 1.0;
    for load in [Load::Slow(500), Load::Rifle] {
        let ours = find_hits(Scheme::Ours, load, is_frozen)?;
        for rival in Scheme::RIVALS {
            let theirs = find_hits(rival, load, is_frozen)?;
            let share = 2.0 * ours.intersection(&theirs).count() as f64 / (ours.len() + theirs.len()) as f64;
            if ours.len() < 100 || share < if is_frozen { 0.98 } else { 0.85 } {
                let (rival, count) = (name_of(&rival), ours.len());
                return Err(format!("at {load}, {rival} finds only {share:.3} of our {count} hits").into());
            }
            least = least.min(share);
        }
    }
    Ok(least)
}

fn find_hits(scheme: Scheme, load: Load, is_frozen: bool) -> Result<HashSet<(ShotKey, usize, Option<u32>)>> {
    let (shots, ticks) = COMPARED;
    let part = Part { scheme, side: Side::Server, load, ticks, port: 0, is_frozen, notes_hits: true };
    let mut server = Contestant::start(part)?;
    (0..ticks).try_for_each(|_| server.frame())?;
    let found = server.counts()?.found.into_iter().flatten().filter(|&((_, number), ..)| number < shots);
    Ok(found.map(|(shot, player, zone)| (shot, player, is_frozen.then_some(zone))).collect())
}

/// In microseconds a frame.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Spread {
    pub median: f64,
    pub low: f64,
    pub high: f64,
}

pub struct Timing {
    pub load: Load,
    /// The rivals' bullets in the last frame.
    pub in_flight: usize,
    /// For each scheme and side, a frame's time in each round.
    times: Vec<(Scheme, Side, Vec<f64>)>,
}

impl Timing {
    /// The schemes take short turns, so that all meet about the same noise. Within a turn, server and client alternate.
    pub fn take(load: Load, rounds: usize) -> Result<Self> {
        let ticks = WARM_UP + rounds * (UNTIMED_FRAMES + TIMED_FRAMES);
        let mut pairs = Vec::new();
        for &scheme in Scheme::value_variants() {
            let part = Part { scheme, side: Side::Server, load, ticks, port: 0, is_frozen: false, notes_hits: false };
            let server = Contestant::start(part)?;
            let client = Contestant::start(Part { side: Side::Client, port: server.port, ..part })?;
            pairs.push(([server, client], [Vec::new(), Vec::new()]));
        }
        pairs.iter_mut().try_for_each(|(pair, _)| play(pair, WARM_UP).map(drop))?;
        for _ in 0..rounds {
            for (pair, times) in &mut pairs {
                let before = play(pair, UNTIMED_FRAMES)?;
                let after = play(pair, TIMED_FRAMES)?;
                (0..2).for_each(|side| times[side].push((after[side] - before[side]) / TIMED_FRAMES as f64));
            }
        }
        let mut clients = Vec::new();
        for ([_, client], _) in &mut pairs {
            clients.push((client.part.scheme, client.counts()?));
        }
        let each = pairs.into_iter().flat_map(|(pair, times)| pair.into_iter().zip(times));
        let times = each.map(|(contestant, times)| (contestant.part.scheme, contestant.part.side, times)).collect();
        Ok(Self { load, in_flight: check_work(load, &clients)?, times })
    }

    /// Each round's time, less that of the empty scene in the same round.
    pub fn cost(&self, scheme: Scheme, side: Side) -> Spread {
        let times_of =
            |scheme| self.times.iter().filter(move |row| (row.0, row.1) == (scheme, side)).flat_map(|row| &row.2);
        let mut costs: Vec<f64> =
            times_of(scheme).zip(times_of(scheme.baseline())).map(|(own, empty)| own - empty).collect();
        costs.sort_by(f64::total_cmp);
        let at = |fraction: f64| costs[(fraction * (costs.len() - 1) as f64).round() as usize].round();
        Spread { median: at(0.5), low: at(0.25), high: at(0.75) }
    }
}

/// Gives each side's processor time so far.
fn play([server, client]: &mut [Contestant; 2], frames: usize) -> Result<[f64; 2]> {
    for _ in 0..frames {
        server.frame()?;
        client.frame()?;
    }
    // A thread's time is brought up to date when it goes to sleep.
    std::thread::sleep(Duration::from_micros(300));
    Ok([server.microseconds()?, client.microseconds()?])
}

/// Our clients must have had hits confirmed, and draw about as many bullets as the rivals. Gives that number.
fn check_work(load: Load, clients: &[(Scheme, Counts)]) -> Result<usize> {
    let rivals = clients.iter().filter(|(scheme, _)| Scheme::RIVALS.contains(scheme));
    let in_flight = rivals.map(|(_, counts)| counts.in_flight).max().unwrap_or_default();
    for (scheme, counts) in clients.iter().filter(|(scheme, _)| scheme.is_ours()) {
        if counts.hits == 0 || (counts.in_flight as f64) < 0.85 * in_flight as f64 {
            let scheme = name_of(scheme);
            return Err(
                format!("at {load}, a rival flies {in_flight}, but the client of {scheme} has {counts:?}").into()
            );
        }
    }
    Ok(in_flight)
}
