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
const TRIAL_SHOTS: usize = 16_000;

/// Fires at the steady rate that keeps `size.projectiles` in the air.
pub fn shots(stage: &Stage, size: Size, ticks: usize) -> anyhow::Result<ShotList> {
    let mut crowd = Crowd::new(stage, size.targets)?;
    let per_tick = size.projectiles as f64 / mean_flight(stage, &crowd.poses())?;
    let due = |tick: usize| (tick as f64 * per_tick) as usize;
    let (mut guns, mut shots) = (Guns::new(stage), Vec::new());
    for tick in 0..ticks {
        shots.push(guns.fire(due(tick + 1) - due(tick), tick, &crowd.poses())?);
        crowd.advance(1);
    }
    ShotList::new(&stage.weapons, shots)
}

/// For how many ticks' ends a shot is in the air, among targets that stand still.
fn mean_flight(stage: &Stage, poses: &[Figure]) -> anyhow::Result<f64> {
    let mut resolver = Resolver::new(stage.weapons.clone(), ResolverSettings::default())?;
    let targets = targets(poses);
    resolver.record(0.0, &targets)?;
    for shot in Guns::new(stage).fire(TRIAL_SHOTS, 0, poses)? {
        resolver.fire(&shot, &Terms::default())?;
    }
    let (mut tick, mut flown) = (0, 0);
    while resolver.in_flight() > 0 {
        tick += 1;
        resolver.record(time_of(tick), &targets)?;
        resolver.step(&mut &stage.level);
        flown += resolver.in_flight();
    }
    Ok(flown as f64 / TRIAL_SHOTS as f64)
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
