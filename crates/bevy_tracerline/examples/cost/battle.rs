//! The scene that every scheme runs in: a level of Avian's bodies, 64 animated figures, and crates that move.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

use crate::figure::{Figure, Gait};

pub const PLAYERS: usize = 64;
pub const TICK: Duration = Duration::from_nanos(16_666_667);
pub const EYE: Vec3 = Vec3::new(0.0, 1.6, 0.0);
const CELL: f32 = 14.0;

/// The tick that the scene shows. Every place follows from it.
#[derive(Resource)]
pub struct Battle {
    pub tick: usize,
    pub is_frozen: bool,
}

#[derive(Component)]
pub struct Crate(pub usize);

/// Moves the figures and the crates, in `FixedUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Movement;

pub fn seconds(tick: usize) -> f64 {
    (TICK * tick as u32).as_secs_f64()
}

fn middle(player: usize) -> Vec3 {
    Vec3::new((player % 8) as f32 - 3.5, 0.0, (player / 8) as f32 - 3.5) * CELL
}

impl Battle {
    /// Each runs round the middle of its own cell, at 5 m/s.
    pub fn place(&self, player: usize, tick: usize) -> Transform {
        let run = if self.is_frozen { 0.0 } else { 1.25 * seconds(tick) as f32 };
        let turn = Quat::from_rotation_y(player as f32 + run);
        Transform::from_translation(middle(player) + turn * Vec3::X * 4.0).with_rotation(turn)
    }

    fn place_crate(&self, index: usize) -> Transform {
        let angle = 0.5 * seconds(self.tick) as f32 + index as f32;
        let at = middle(3 * index) + Vec3::new(6.0 * angle.cos(), 1.0, 6.0 * angle.sin());
        Transform::from_translation(at).with_rotation(Quat::from_rotation_y(angle))
    }

    /// Each `update` of the app is one frame and one tick.
    pub fn into_app(self, crates: usize) -> Result<App> {
        let mut app = App::new();
        let one_thread = TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(1) };
        app.add_plugins((MinimalPlugins.set(one_thread), TransformPlugin, AssetPlugin::default(), AnimationPlugin))
            .add_plugins(PhysicsPlugins::default())
            .insert_resource(Time::<Fixed>::from_duration(TICK))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .add_systems(FixedUpdate, advance.in_set(Movement));
        let world = app.world_mut();
        build_level(world);
        let gait = Gait::new(world)?;
        for player in 0..PLAYERS {
            gait.spawn(world, player, self.place(player, 0), self.is_frozen);
        }
        for index in 0..crates {
            world.spawn((Crate(index), RigidBody::Kinematic, Collider::cuboid(1.0, 1.0, 1.0), self.place_crate(index)));
        }
        world.insert_resource(self);
        Ok(app)
    }
}

fn advance(
    mut battle: ResMut<Battle>,
    mut figures: Query<(&Figure, &mut Transform), Without<Crate>>,
    mut crates: Query<(&Crate, &mut Transform)>,
) {
    battle.tick += 1;
    for (figure, mut transform) in &mut figures {
        *transform = battle.place(figure.player, battle.tick);
    }
    for (&Crate(index), mut transform) in &mut crates {
        *transform = battle.place_crate(index);
    }
}

fn build_level(world: &mut World) {
    let mut random = fastrand::Rng::with_seed(16);
    let mut add_box = |at: Vec3, size: Vec3| {
        world.spawn((RigidBody::Static, Collider::cuboid(size.x, size.y, size.z), Transform::from_translation(at)));
    };
    add_box(Vec3::Y * -0.5, Vec3::new(124.0, 1.0, 124.0));
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        add_box(side * 61.0 + Vec3::Y * 3.0, Vec3::new(122.0, 6.0, 122.0) - side.abs() * 121.0);
    }
    // Cover stands in the middle and at the corner of each cell, where nobody runs.
    for player in 0..PLAYERS {
        for offset in [Vec3::ZERO, Vec3::new(0.5, 0.0, 0.5) * CELL] {
            let fractions = Vec3::new(random.f32(), random.f32(), random.f32());
            let size = Vec3::new(0.5, 0.8, 0.5) + fractions * Vec3::new(1.5, 3.2, 1.5);
            add_box(middle(player) + offset + Vec3::Y * size.y / 2.0, size);
        }
    }
}
