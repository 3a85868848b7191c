//! A pool with 500 pellets that bounce between two walls, fifteen times a second.

use anyhow::ensure;
use tracerline::{
    ActorId, Effect, Environment, Fire, Level, Material, PoolSettings, Ray, RayHit, Shooter, TracerPool, WeaponId,
    Weapons,
};

use super::flights::draw;
use crate::timing::seconds_of;

const PELLETS: u32 = 500;
const TICKS_A_BOUNCE: usize = 4;
const TIMED_BOUNCES: usize = 6;

/// At x = ±1.
struct Walls;

impl Level for Walls {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        for (ray, hit) in rays.iter().zip(hits) {
            let side = ray.direction[0].signum();
            let distance = (side - ray.origin[0]) / ray.direction[0];
            *hit = (distance <= ray.length).then(|| RayHit::new(distance, [-side, 0.0, 0.0], Material::DEFAULT, 0));
        }
    }
}

/// The frames that follow so many bounces.
pub fn replay(bounces: usize) -> anyhow::Result<Vec<f64>> {
    let keys = "speed = 30, damage = 1, lifetime = 20, ricochet = { angle = 90, count = 200, restitution = 1 }";
    let weapons = Weapons::from_toml(format!("weapon.ball = {{ {keys} }}"))?;
    let mut pool = TracerPool::new(weapons.clone(), Environment::default(), PoolSettings::default())?;
    for number in 0..PELLETS {
        let origin = [1.9 * f64::from(number) / f64::from(PELLETS) - 0.95, 0.0, 0.0];
        let shot =
            Shooter::new(ActorId(number)).fire(&weapons, &Fire::new(WeaponId(0), 0.0, origin, [1.0, 0.0, 0.0]))?;
        shot.iter().try_for_each(|shot| pool.show(shot))?;
    }
    let (mut seconds, mut impacts) = (Vec::new(), 0);
    for tick in 0..=(bounces + TIMED_BOUNCES) * TICKS_A_BOUNCE {
        seconds.push(seconds_of(|| draw(&mut pool, tick, &mut Walls))?);
        impacts += pool.effects().iter().filter(|effect| matches!(effect, Effect::Impact(_))).count();
    }
    ensure!(impacts / PELLETS as usize == bounces + TIMED_BOUNCES, "{impacts} bounces were shown");
    Ok(seconds.split_off(bounces * TICKS_A_BOUNCE))
}
