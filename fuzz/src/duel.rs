//! Two players with a wall between them, and what must hold of their hits.

use std::collections::HashSet;
use std::sync::LazyLock;

use tracerline::*;
use tracerline_level::{Mesh, TriangleLevel};

pub const MAX_PELLETS: usize = 256;
const BODY: [Hitbox; 1] = [Hitbox::sphere(Zone(0), [0.0; 3], 1.0)];
const WEAPONS: &str = "
    weapon.rifle = { speed = 300, damage = 1, range = 60, rate = 1800, penetration = 1, pierce = 1, heat = { per_shot = 1, max = 3, cooling = 9 } }
    weapon.rail = { speed = 'instant', damage = 1, rate = 1800, pellets = 3, spread = 9, ricochet = { angle = 90, count = 2, restitution = 1 } }
    weapon.bomb = { speed = 90, min_speed = 9, damage = 1, rate = 1800, lifetime = 0.3, gravity_scale = 1, inherit_velocity = 1, lead = 1, drag = { model = 'G1', bc = 0.1 }, splash = { radius = 9, damage = 1 } }
    material.wood = { resistance = 1 }";
const ABILITY_WEAPONS: &str = "
    weapon.missile = { speed = 5, damage = 1, rate = 1800, lifetime = 1, penetration = 1, thrust = { acceleration = 9, max_speed = 20 }, homing = { turn = 360 }, remote = true, splash = { radius = 9, damage = 1 } }
    weapon.sticky = { speed = 30, damage = 1, rate = 1800, lifetime = 1, penetration = 1, on_target = 'stick', on_cover = 'stick', remote = true, children = 'bomblet' }
    weapon.bomblet = { speed = 9, damage = 1, rate = 1800, lifetime = 0.5, gravity_scale = 1, pattern = [[0, 0], [90, 9]], radius_growth = 1, on_target = 'bounce', ricochet = { angle = 90, count = 3, restitution = 0.5 }, proximity = { radius = 1, arming = 0.2 }, affects = 'all', splash = { radius = 9, damage = 1 } }
    material.wood = { resistance = 1 }";
pub const WALL: Bounds = Bounds { min: [3.0, -9.0, -9.0], max: [3.1, 9.0, 9.0] };

pub static CONTENT: LazyLock<(Weapons, TriangleLevel)> = LazyLock::new(|| content(WEAPONS));
pub static ABILITIES: LazyLock<(Weapons, TriangleLevel)> = LazyLock::new(|| content(ABILITY_WEAPONS));

fn content(weapons: &str) -> (Weapons, TriangleLevel) {
    let mut mesh = Mesh::new();
    mesh.add_box("wood", WALL).unwrap();
    (Weapons::from_toml(weapons).unwrap(), TriangleLevel::new(&mesh))
}

/// Both players, raised by `height`. Their eyes stay where they are.
pub fn poses(height: f64) -> [Target<'static>; 2] {
    [0, 1].map(|id| {
        let mut target = Target::new(ActorId(id), [6.0 * f64::from(id), 0.0, 0.0], &BODY);
        target.position[1] = height;
        target
    })
}

/// The damage that has been dealt.
#[derive(Default)]
pub struct Damage(HashSet<(ShotId, u16, ActorId, bool)>);

impl Damage {
    /// No claim may raise it, or have it dealt twice.
    pub fn deal(&mut self, hit: &Hit) {
        assert!(hit.damage <= 1.0 && hit.at.iter().all(|part| part.is_finite()));
        assert!(self.0.insert((hit.source.shot, hit.source.pellet, hit.target, hit.splash)), "{hit:?} is dealt twice");
    }
}
