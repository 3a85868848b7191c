//! 640 players in the open, 10 m apart, who run in circles and fire slow bullets every way.

use std::f64::consts::TAU;

use fastrand::Rng;
use tracerline::{Fire, WeaponId, Weapons};
use tracerline_sim::{Figure, Pose};

use crate::workload::{eye, time_of};

pub const PLAYERS: usize = 640;
pub const WIDTH: f64 = 260.0;
const IN_A_ROW: usize = 26;
/// The air and the history are full by then.
pub const WARM_UP: usize = 150;
pub const TICKS: usize = WARM_UP + 90;

/// Its rate keeps about 16,000 in the air.
pub fn weapons() -> anyhow::Result<Weapons> {
    Ok(Weapons::from_toml("weapon.bolt = { speed = 60, damage = 1, rate = 900, lifetime = 2, gravity_scale = 0.2 }")?)
}

/// They run at 5 m/s. The tick need not be whole.
pub fn poses(tick: f64) -> Vec<Figure> {
    let pose = |player: usize| {
        let turned = time_of(1) * tick * 1.25 + player as f64;
        let [x, z] = [player % IN_A_ROW, player / IN_A_ROW].map(|place| place as f64 * WIDTH / IN_A_ROW as f64);
        let feet = [x + 4.0 * turned.cos(), 0.0, z + 4.0 * turned.sin()].map(|along| along as f32);
        Figure::new(&Pose { feet, yaw: -turned as f32, crouch: 0.0, stride: 0.3 * (8.0 * turned).sin() as f32 })
    };
    (0..PLAYERS).map(pose).collect()
}

/// A player's shot in this tick, if it has one. They take turns.
pub fn fire(player: usize, tick: usize, pose: &Figure, rng: &mut Rng) -> Option<Fire> {
    let (sine, cosine) = (rng.f64() * TAU).sin_cos();
    let fire = Fire::new(WeaponId(0), time_of(tick), eye(pose), [cosine, 0.1 * rng.f64(), sine]);
    (tick + player).is_multiple_of(4).then_some(fire)
}
