//! What every scheme is given alike: the level, the weapons, the poses and the shots.

mod crowd;
mod hits;
mod shots;

use std::sync::Arc;

use anyhow::Context;
use tracerline::{WeaponId, Weapons};
use tracerline_level::{Mesh, TriangleLevel, VectorWidth, arena};

pub use self::crowd::{Crowd, eye, targets};
pub use self::hits::{Agreement, Hits};
pub use self::shots::{ShotList, Spreads};
use crate::rivals::Rules;

pub const TICK_RATE: f64 = 60.0;
/// In a battle, poses are replicated at 30 Hz. Between two of them, every scheme gets their blend.
pub const POSE_EVERY: usize = 2;

pub fn time_of(tick: usize) -> f64 {
    tick as f64 / TICK_RATE
}

/// The arena and the weapons, in our form and in the rivals'.
pub struct Stage {
    pub mesh: Mesh,
    pub level: TriangleLevel,
    pub weapons: Weapons,
    pub rules: Arc<Rules>,
}

impl Stage {
    pub fn new(width: VectorWidth) -> anyhow::Result<Self> {
        let mesh = arena();
        let mut level = TriangleLevel::new(&mesh);
        level.set_vector_width(width);
        let weapons = Weapons::from_toml(tracerline_sim::BATTLE_WEAPONS)?;
        Ok(Self { level, rules: Arc::new(Rules::new(&mesh, &weapons)?), weapons, mesh })
    }

    /// The same arena, with the weapons of another file.
    pub fn with_weapons(&self, file: &str) -> anyhow::Result<Self> {
        let weapons = Weapons::from_toml(file)?;
        let rules = Arc::new(Rules::new(&self.mesh, &weapons)?);
        Ok(Self { mesh: self.mesh.clone(), level: self.level.clone(), weapons, rules })
    }

    pub fn weapon(&self, name: &str) -> anyhow::Result<WeaponId> {
        self.weapons.id(name).with_context(|| {
            let names: Vec<_> = self.weapons.iter().map(|(_, weapon)| weapon.name.as_str()).collect();
            format!("no weapon is named {name}; there are {}", names.join(", "))
        })
    }

    pub fn weapon_ids(&self) -> Vec<WeaponId> {
        self.weapons.iter().map(|(id, _)| id).collect()
    }
}
