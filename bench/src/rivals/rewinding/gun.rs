//! A weapon, with all that can be worked out beforehand.

use anyhow::Context;
use parry3d::math::Vector;
use tracerline::{Ballistics, Drag, Environment, Resistance, Ricochet, Speed, Splash, Weapon, Weapons, Zone};
use tracerline_level::Mesh;

use crate::rivals::bullet::launch_speed;
use crate::rivals::narrow;
use crate::workload::TICK_RATE;

/// Drag is looked up, with a row for every so many metres a second.
const SPEED_STEP: f32 = 2.0;

pub struct Gun {
    pub weapon: Weapon,
    pub gravity: Vector,
    pub ticks: f32,
    /// The furthest that it can fly, in metres.
    pub reach: f32,
    pub interval_ticks: f32,
    pub rewind_ticks: usize,
    pub ricochet: Option<(Ricochet, f32)>,
    pub splash: Option<Splash>,
    /// By the level's triangle. Empty if it pierces nothing.
    pub resistances: Vec<Option<Resistance>>,
    zones: Vec<(Zone, f32)>,
    /// The fraction of its speed that it loses in a second.
    drag: Vec<f32>,
}

impl Gun {
    pub fn new(weapon: &Weapon, mesh: &Mesh) -> anyhow::Result<Self> {
        let speed = launch_speed(weapon);
        let rows = (0..(1.2 * speed) as usize / SPEED_STEP as usize + 50)
            .map(|row| (row as f64 + 0.5) * f64::from(SPEED_STEP));
        let drag = weapon.drag.map(|drag| rows.map(|speed| drag_rate(drag, speed)).collect()).transpose()?;
        let pierced = mesh.triangles().filter(|_| weapon.penetration > 0.0);
        Ok(Self {
            gravity: narrow(Environment::default().gravity) * weapon.gravity_scale as f32,
            ticks: if weapon.speed == Speed::Instant { 1.0 } else { (weapon.lifetime * TICK_RATE) as f32 },
            reach: weapon.range.min(speed * weapon.lifetime) as f32,
            interval_ticks: (weapon.interval() * TICK_RATE) as f32,
            rewind_ticks: (weapon.max_rewind * TICK_RATE) as usize,
            ricochet: weapon.ricochet.map(|ricochet| (ricochet, ricochet.angle.to_radians().sin() as f32)),
            splash: weapon.splash,
            resistances: pierced.map(|triangle| weapon.materials.get(triangle.material).copied()).collect(),
            zones: weapon.zones.iter().map(|(zone, &multiplier)| (Zone::named(zone), multiplier as f32)).collect(),
            drag: drag.unwrap_or_default(),
            weapon: weapon.clone(),
        })
    }

    #[inline]
    pub fn acceleration(&self, velocity: Vector) -> Vector {
        let Some(fastest) = self.drag.last() else { return self.gravity };
        self.gravity - velocity * *self.drag.get((velocity.length() / SPEED_STEP) as usize).unwrap_or(fastest)
    }

    pub fn damage(&self, path: f32, zone: Zone) -> f32 {
        let multiplier = self.zones.iter().find(|(known, _)| *known == zone).map_or(1.0, |zone| zone.1);
        self.weapon.damage_at(path.into()) as f32 * multiplier
    }
}

/// Read off a short flight, so that the rival needs no copy of the standard tables.
fn drag_rate(drag: Drag, speed: f64) -> anyhow::Result<f32> {
    let (mut weapon, mut weapons) = (Weapon::new("probe", Speed::Finite(speed), 1.0), Weapons::new());
    weapon.drag = Some(drag);
    let id = weapons.add(weapon)?;
    let ballistics = Ballistics::new(&weapons, id, Environment::default())?;
    let point = ballistics.down_range([0.0; 3], [1.0, 0.0, 0.0], 1e-4 * speed)?.context("the probe fell short")?;
    Ok(((speed - point.velocity[0]) / (speed * point.time)) as f32)
}
