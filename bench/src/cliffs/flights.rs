//! The field's bullets on a resolver and in a pool, while something happens that they have little to do with.

use std::hint::black_box;

use anyhow::ensure;
use fastrand::Rng;
use tracerline::{
    ActorId, Bounds, Environment, Frame, NoLevel, PoolSettings, Resolver, ResolverSettings, Shooter, Shot, Terms,
    TracerPool,
};

use super::field::{self, PLAYERS, TICKS, WARM_UP, WIDTH};
use crate::timing::seconds_of;
use crate::workload::{targets, time_of};

const MAX_PELLETS: usize = 24_000;
const LEAST_PELLETS: usize = 15_000;
const CHANGES: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub enum Disturbance {
    /// 20 km away on all three axes.
    ParkedTarget,
    /// It leaves the field upwards and sideways at 60 m/s, once the timing has begun.
    RisingTarget,
    /// That is twice the poses, and twice the intervals to sweep.
    TwoRecords,
    Level(Changes),
}

/// Where the level changes in every tick, in boxes of 1 m.
#[derive(Clone, Copy, PartialEq)]
pub enum Changes {
    Far,
    /// On the field's ground, where the odd bullet crosses one.
    Near,
}

impl Changes {
    fn boxes(self) -> Vec<Bounds> {
        let (mut rng, away) = (Rng::with_seed(2), if self == Self::Far { 2000.0 } else { 0.0 });
        let corners = (0..CHANGES).map(|_| [away + WIDTH * rng.f64(), -1.0, WIDTH * rng.f64()]);
        corners.map(|min| Bounds { min, max: min.map(|side| side + 1.0) }).collect()
    }
}

/// By the tick at which they are fired.
pub fn shots() -> anyhow::Result<Vec<Vec<Shot>>> {
    let (weapons, mut rng) = (field::weapons()?, Rng::with_seed(1));
    let mut shooters = Vec::from_iter((0..PLAYERS as u32).map(|player| Shooter::new(ActorId(player))));
    let mut shots = vec![Vec::new(); TICKS];
    for (tick, shots) in shots.iter_mut().enumerate() {
        for (player, pose) in field::poses(tick as f64).iter().enumerate() {
            if let Some(fire) = field::fire(player, tick, pose, &mut rng) {
                shots.extend(shooters[player].fire(&weapons, &fire)?);
            }
        }
    }
    Ok(shots)
}

pub fn server(shots: &[Vec<Shot>], disturbance: Option<Disturbance>) -> anyhow::Result<Vec<f64>> {
    let mut settings = ResolverSettings::default();
    settings.max_pellets = MAX_PELLETS;
    let (mut resolver, mut seconds) = (Resolver::new(field::weapons()?, settings)?, Vec::new());
    let boxes = if let Some(Disturbance::Level(changes)) = disturbance { changes.boxes() } else { Vec::new() };
    for (tick, shots) in shots.iter().enumerate() {
        let (poses, halfway) = (field::poses(tick as f64), field::poses(tick as f64 - 0.5));
        let (mut poses, halfway) = (targets(&poses), targets(&halfway));
        let away = match disturbance {
            Some(Disturbance::ParkedTarget) => 20_000.0,
            Some(Disturbance::RisingTarget) => 35.0 * time_of(tick.saturating_sub(WARM_UP)),
            _ => 0.0,
        };
        let last = &mut poses[PLAYERS - 1];
        last.position = last.position.map(|along| along + away);
        seconds.push(seconds_of(|| {
            boxes.iter().try_for_each(|&bounds| resolver.level_changed(bounds))?;
            if disturbance == Some(Disturbance::TwoRecords) {
                resolver.record(time_of(tick) - 0.5 * time_of(1), &halfway)?;
            }
            resolver.record(time_of(tick), &poses)?;
            shots.iter().try_for_each(|shot| resolver.fire(shot, &Terms::default()))?;
            resolver.step(&mut NoLevel);
            black_box(resolver.events());
            Ok(())
        })?);
    }
    ensure!(resolver.in_flight() >= LEAST_PELLETS, "only {} pellets are in the air", resolver.in_flight());
    Ok(seconds.split_off(WARM_UP))
}

pub fn client(shots: &[Vec<Shot>], changes: Option<Changes>) -> anyhow::Result<Vec<f64>> {
    let mut settings = PoolSettings::default();
    (settings.capacity, settings.max_pellets) = (MAX_PELLETS, 2 * MAX_PELLETS);
    let (mut pool, mut seconds) = (TracerPool::new(field::weapons()?, Environment::default(), settings)?, Vec::new());
    let boxes = changes.map(Changes::boxes).unwrap_or_default();
    for (tick, shots) in shots.iter().enumerate() {
        seconds.push(seconds_of(|| {
            boxes.iter().try_for_each(|&bounds| pool.level_changed(bounds))?;
            shots.iter().try_for_each(|shot| pool.show(shot))?;
            draw(&mut pool, tick, &mut NoLevel)
        })?);
    }
    ensure!(pool.tracers().len() >= LEAST_PELLETS, "only {} tracers are drawn", pool.tracers().len());
    Ok(seconds.split_off(WARM_UP))
}

pub fn draw(pool: &mut TracerPool, tick: usize, level: &mut dyn tracerline::Level) -> anyhow::Result<()> {
    pool.trace(time_of(tick), level)?;
    pool.update(&Frame::new(time_of(tick), &[]))?;
    black_box((pool.tracers(), pool.effects()));
    Ok(())
}
