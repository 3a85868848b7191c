//! The missile's lock, the detonator and the barrier.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_tracerline::{Burst, EffectPools, Gun, LevelRays, Life, LocalPlayer, Lock, Viewer};

use super::{Frame, TEAM_COLORS};
use crate::game::body::CHEST;
use crate::game::protocol::{Barrier, Fighter, Wish};

/// The missile locks on an enemy within so many radians of the crosshair.
const LOCK_CONE: f32 = 0.35;

pub fn plugin(app: &mut App) {
    app.add_observer(dress_barrier)
        .add_observer(shatter_barrier)
        .add_systems(Update, ((press, lock_on).in_set(Frame::Aim), fade_barriers));
}

fn press(
    mut gun: Single<&mut Gun, With<LocalPlayer>>,
    (buttons, keys): (Res<ButtonInput<MouseButton>>, Res<ButtonInput<KeyCode>>),
    mut wishes: MessageWriter<Wish>,
) {
    if buttons.just_pressed(MouseButton::Right) || keys.just_pressed(KeyCode::KeyX) {
        gun.detonate();
    }
    if keys.just_pressed(KeyCode::KeyE) {
        wishes.write(Wish::RaiseBarrier);
    }
}

fn lock_on(
    player: Single<(&mut Gun, &Fighter), With<LocalPlayer>>,
    camera: Single<&Transform, With<Viewer>>,
    others: Query<(Entity, &Transform, &Fighter, &Life)>,
    level: LevelRays,
) {
    let (mut gun, own) = player.into_inner();
    let has_seeker = gun.weapon == "missile";
    let enemies = others.iter().filter(|(.., other, life)| has_seeker && other.team != own.team && life.is_alive());
    let in_sight = enemies.filter_map(|(enemy, place, ..)| {
        let (direction, length) = Dir3::new_and_length(place.translation + CHEST - camera.translation).ok()?;
        let angle = direction.angle_between(*camera.forward());
        (angle < LOCK_CONE && level.ray(camera.translation, direction, length).is_none()).then_some((enemy, angle))
    });
    gun.lock = in_sight.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(enemy, _)| Lock::Actor(enemy));
}

fn dress_barrier(
    new: On<Add, Barrier>,
    mut commands: Commands,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
) {
    let glow = materials.add(StandardMaterial { unlit: true, alpha_mode: AlphaMode::Blend, ..default() });
    let mesh = meshes.add(Cuboid::from_size(Barrier::SIZE));
    commands.entity(new.entity).insert((Mesh3d(mesh), MeshMaterial3d(glow), NotShadowCaster));
}

/// It thins as it takes damage.
fn fade_barriers(
    barriers: Query<(&Barrier, &MeshMaterial3d<StandardMaterial>), Changed<Barrier>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (barrier, material) in &barriers {
        let alpha = 0.06 + 0.2 * (barrier.health / Barrier::FULL_HEALTH).max(0.0);
        if let Some(mut material) = materials.get_mut(material) {
            material.base_color = (TEAM_COLORS[barrier.team % 2] * 1.5).with_alpha(alpha).into();
        }
    }
}

fn shatter_barrier(gone: On<Remove, Barrier>, barriers: Query<&Barrier>, mut pools: ResMut<EffectPools>) {
    let Ok(&Barrier { team, center, yaw, .. }) = barriers.get(gone.entity) else { return };
    let shards = Burst { color: TEAM_COLORS[team % 2] * 6.0, flash: 0.0, sparks: 8, speed: 2.0, puffs: 0, ..default() };
    for _ in 0..16 {
        let part = Vec3::new(fastrand::f32(), fastrand::f32(), 0.5) - 0.5;
        pools.burst(&shards, center + Quat::from_rotation_y(yaw) * (part * Barrier::SIZE), Vec3::ZERO);
    }
}
