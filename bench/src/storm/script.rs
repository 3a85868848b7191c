//! The storm's shots: plasma from the targets' eyes, in every direction, level and upwards.

use std::f64::consts::TAU;

use fastrand::Rng;
use tracerline::{ActorId, Fire, Resolver, ResolverSettings, Shooter, Shot, Terms};
use tracerline_sim::Figure;

use super::Size;
use crate::workload::{Crowd, ShotList, Stage, eye, targets, time_of};

const MAX_PITCH_DEGREES: f64 = 30.0;
/// With more targets the same number fire, so that only the targets differ.
const SHOOTERS: usize = 256;
const TRIAL_TICKS: usize = 160;
const TRIAL_SHOTS_A_TICK: usize = 100;

/// Fires at the steady rate that keeps `size.projectiles` in the air.
pub fn shots(stage: &Stage, size: Size, ticks: usize) -> anyhow::Result<ShotList> {
    let mut crowd = Crowd::new(stage, size.targets)?;
    let per_tick = size.projectiles as f64 / mean_flight(stage, size)?;
    let due = |tick: usize| (tick as f64 * per_tick) as usize;
    let (mut guns, mut shots) = (Guns::new(stage), Vec::new());
    for tick in 0..ticks {
        shots.push(guns.fire(due(tick + 1) - due(tick), tick, &crowd.poses())?);
        crowd.advance(1);
    }
    ShotList::new(&stage.weapons, shots)
}

/// For how many ticks' ends a shot is in the air.
fn mean_flight(stage: &Stage, size: Size) -> anyhow::Result<f64> {
    let mut resolver = Resolver::new(stage.weapons.clone(), ResolverSettings::default())?;
    let (mut crowd, mut guns) = (Crowd::new(stage, size.targets)?, Guns::new(stage));
    let (mut tick, mut flown) = (0, 0);
    while tick < TRIAL_TICKS || resolver.in_flight() > 0 {
        let poses = crowd.poses();
        resolver.record(time_of(tick), &targets(&poses))?;
        resolver.step(&mut &stage.level);
        flown += resolver.in_flight();
        for shot in guns.fire(if tick < TRIAL_TICKS { TRIAL_SHOTS_A_TICK } else { 0 }, tick, &poses)? {
            resolver.fire(&shot, &Terms::default())?;
        }
        crowd.advance(1);
        tick += 1;
    }
    Ok(flown as f64 / (TRIAL_TICKS * TRIAL_SHOTS_A_TICK) as f64)
}

struct Guns<'a> {
    stage: &'a Stage,
    shooters: Vec<Shooter>,
    rng: Rng,
}

impl<'a> Guns<'a> {
    fn new(stage: &'a Stage) -> Self {
        Self {
            stage,
            shooters: (0..SHOOTERS as u32).map(|id| Shooter::new(ActorId(id))).collect(),
            rng: Rng::with_seed(1),
        }
    }

    fn fire(&mut self, count: usize, tick: usize, poses: &[Figure]) -> anyhow::Result<Vec<Shot>> {
        let plasma = self.stage.weapon("plasma")?;
        let mut shots = Vec::with_capacity(count);
        for _ in 0..count {
            let shooter = self.rng.usize(..SHOOTERS);
            let (yaw, pitch) = (self.rng.f64() * TAU, (self.rng.f64() * MAX_PITCH_DEGREES).to_radians());
            let direction = [yaw.cos() * pitch.cos(), pitch.sin(), yaw.sin() * pitch.cos()];
            let mut fire = Fire::new(plasma, time_of(tick), eye(&poses[shooter]), direction);
            fire.ignore_rate = true;
            shots.extend(self.shooters[shooter].fire(&self.stage.weapons, &fire)?);
        }
        Ok(shots)
    }
}
