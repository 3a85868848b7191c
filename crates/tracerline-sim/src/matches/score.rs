//! What the server credited to each bot.

use std::collections::BTreeMap;

use tracerline::{Hit, Speed, Weapon};

use super::agreement::share;
use super::{HitDelay, Percentiles};
use crate::bots::HEAD;

/// One bot's hits. It carries one weapon.
#[derive(Debug)]
pub(super) struct Score {
    /// That the server has accepted.
    pub shots: u64,
    weapon: String,
    instant: bool,
    direct_hits: u64,
    headshots: u64,
    /// To others.
    damage: f64,
    /// From each hit's own time to its report, in seconds.
    delays: Vec<f64>,
}

impl Score {
    pub fn new(weapon: &Weapon) -> Self {
        let instant = matches!(weapon.speed, Speed::Instant);
        Self {
            shots: 0,
            weapon: weapon.name.clone(),
            instant,
            direct_hits: 0,
            headshots: 0,
            damage: 0.0,
            delays: Vec::new(),
        }
    }

    /// Takes a hit that the server reported at `now`.
    pub fn add(&mut self, hit: &Hit, now: f64) {
        self.delays.push(now - hit.time);
        self.direct_hits += u64::from(!hit.splash);
        self.headshots += u64::from(!hit.splash && hit.zone == HEAD);
        if hit.target != hit.source.shot.shooter {
            self.damage += hit.damage;
        }
    }
}

pub(super) fn hit_delay(scores: &[&Score]) -> HitDelay {
    let Percentiles { p50, p99, hits } = delays(scores.iter().copied());
    HitDelay { p50, p99, hits, instant: delays(scores.iter().copied().filter(|score| score.instant)) }
}

/// The mean damage of the bots that carry each weapon.
pub(super) fn damage_per_bot(scores: &[&Score]) -> BTreeMap<String, f64> {
    let mut sums: BTreeMap<&str, (f64, f64)> = BTreeMap::new();
    for score in scores {
        let (damage, bots) = sums.entry(&score.weapon).or_default();
        *damage += score.damage;
        *bots += 1.0;
    }
    sums.into_iter().map(|(weapon, (damage, bots))| (weapon.into(), damage / bots)).collect()
}

/// The damage of `cheats` over that of as many honest bots with their weapons. One with no such rival is left out.
pub(super) fn damage_ratio(cheats: &[&Score], honest: &[&Score]) -> Option<f64> {
    let means = damage_per_bot(honest);
    let pairs = cheats.iter().filter_map(|cheat| Some((cheat.damage, means.get(&cheat.weapon)?)));
    let (dealt, fair) = pairs.fold((0.0, 0.0), |(dealt, fair), (damage, mean)| (dealt + damage, fair + mean));
    (fair > 0.0).then(|| dealt / fair)
}

pub(super) fn head_share(scores: &[&Score]) -> Option<f64> {
    share(scores.iter().map(|score| score.headshots).sum(), scores.iter().map(|score| score.direct_hits).sum())
}

fn delays<'a>(scores: impl Iterator<Item = &'a Score>) -> Percentiles {
    let mut delays: Vec<f64> = scores.flat_map(|score| &score.delays).copied().collect();
    delays.sort_by(f64::total_cmp);
    let milliseconds = |percent: usize| {
        let rank = (percent * delays.len()).div_ceil(100);
        Some((delays[rank.checked_sub(1)?] * 1e6).round() / 1e3)
    };
    Percentiles { p50: milliseconds(50), p99: milliseconds(99), hits: delays.len() as u64 }
}
