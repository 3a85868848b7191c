//! A pool that shows 64 shotguns of 30 pellets, in the open, so that every pellet flies its whole range.

use tracerline::{ActorId, Environment, Fire, NoLevel, PoolSettings, Shooter, TracerPool, WeaponId, Weapons};

use super::flights::draw;
use crate::timing::seconds_of;
use crate::workload::time_of;

const SHOOTERS: usize = 64;
const TICKS_A_SHOT: usize = 30;
const WARM_UP: usize = 210;

pub fn replay(drag: bool) -> anyhow::Result<Vec<f64>> {
    let keys = "speed = 400\ndamage = 3\nrate = 120\nrange = 80\npellets = 30\nspread = 3\ngravity_scale = 1";
    // That of buckshot.
    let drag = if drag { "drag = { model = 'G1', bc = 0.04 }" } else { "" };
    let weapons = Weapons::from_toml(format!("[weapon.shotgun]\n{keys}\n{drag}"))?;
    let mut pool = TracerPool::new(weapons.clone(), Environment::default(), PoolSettings::default())?;
    let mut shooters = Vec::from_iter((0..SHOOTERS as u32).map(|id| Shooter::new(ActorId(id))));
    let mut seconds = Vec::new();
    for tick in 0..WARM_UP + 3 * TICKS_A_SHOT {
        let mut shots = Vec::new();
        for (id, shooter) in shooters.iter_mut().enumerate().filter(|(id, _)| (id + tick) % TICKS_A_SHOT == 0) {
            let (sine, cosine) = (id as f64).sin_cos();
            shots
                .extend(shooter.fire(&weapons, &Fire::new(WeaponId(0), time_of(tick), [0.0; 3], [cosine, 0.0, sine]))?);
        }
        seconds.push(seconds_of(|| {
            shots.iter().try_for_each(|shot| pool.show(shot))?;
            draw(&mut pool, tick, &mut NoLevel)
        })?);
    }
    Ok(seconds.split_off(WARM_UP))
}
