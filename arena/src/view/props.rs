//! The looks of the doors, the glass and the power-up.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_tracerline::{Burst, Cover, EffectPools};

use super::OVERCHARGE_COLOR;
use super::models::{Paints, Sketch, grey};
use crate::game::map::{DOOR_SIZE, PANE_SIZE, POWER_UP_AT};
use crate::game::protocol::{Door, Pane, PowerUp};

pub fn plugin(app: &mut App) {
    app.add_observer(dress_pane)
        .add_observer(dress_door)
        .add_observer(dress_power_up)
        .add_systems(Update, (shatter, spin));
}

fn dress_pane(new: On<Add, Pane>, mut commands: Commands, mut materials: ResMut<Assets<StandardMaterial>>) {
    let glass = materials.add(StandardMaterial {
        base_color: Color::linear_rgba(0.3, 0.8, 1.0, 0.2),
        emissive: LinearRgba::rgb(0.05, 0.3, 0.4),
        perceptual_roughness: 0.1,
        alpha_mode: AlphaMode::Blend,
        ..default()
    });
    commands.entity(new.entity).insert((MeshMaterial3d(glass), NotShadowCaster, Visibility::Hidden));
}

fn shatter(mut panes: Query<(&Transform, &mut Visibility, Has<Cover>), With<Pane>>, mut pools: ResMut<EffectPools>) {
    let shards = Burst {
        color: LinearRgba::rgb(1.5, 4.0, 5.0),
        flash: 0.0,
        sparks: 10,
        speed: 3.0,
        puffs: 0,
        life: 0.9,
        ..default()
    };
    for (transform, mut visibility, whole) in &mut panes {
        if visibility.set_if_neq(if whole { Visibility::Inherited } else { Visibility::Hidden }) && !whole {
            for _ in 0..16 {
                let part = Vec3::new(fastrand::f32(), fastrand::f32(), 0.5) - 0.5;
                pools.burst(&shards, transform.translation + part * PANE_SIZE, Vec3::ZERO);
            }
        }
    }
}

fn dress_door(new: On<Add, Door>, mut commands: Commands, paints: Res<Paints>, mut meshes: ResMut<Assets<Mesh>>) {
    let mut door = Sketch::default();
    door.block(Vec3::ZERO, DOOR_SIZE, LinearRgba::rgb(0.35, 0.05, 0.04));
    door.block([0.0, -1.2, 0.0], [DOOR_SIZE.x - 0.1, 0.5, DOOR_SIZE.z + 0.01], grey(0.03));
    for x in [-1.8, -0.25, 0.0, 0.25, 1.8] {
        let height = if f32::abs(x) > 1.0 { 2.8 } else { 0.9 };
        door.light([x, 0.1, 0.0], [0.1, height, DOOR_SIZE.z + 0.012], LinearRgba::rgb(4.0, 2.6, 0.2));
    }
    door.finish(&mut meshes).spawn(&mut commands, &paints, new.entity);
}

fn dress_power_up(
    new: On<Add, PowerUp>,
    mut commands: Commands,
    paints: Res<Paints>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let mut gem = Sketch::default();
    gem.light(Vec3::ZERO, Vec3::splat(0.5), OVERCHARGE_COLOR * 9.0);
    for axis in Vec3::AXES {
        gem.block(Vec3::ZERO, Vec3::splat(0.3) + axis * 0.26, grey(0.02));
    }
    let light = PointLight { color: OVERCHARGE_COLOR.into(), intensity: 250_000.0, range: 8.0, ..default() };
    commands.entity(new.entity).insert((light, Transform::from_translation(POWER_UP_AT)));
    gem.finish(&mut meshes).spawn(&mut commands, &paints, new.entity);
}

fn spin(mut power_ups: Query<(&PowerUp, &mut Transform, &mut Visibility)>, time: Res<Time>) {
    for (power_up, mut transform, mut visibility) in &mut power_ups {
        let now = time.elapsed_secs_wrapped();
        transform.rotation = Quat::from_euler(EulerRot::YXZ, 1.5 * now, 0.62, 0.78);
        transform.translation = POWER_UP_AT + Vec3::Y * 0.12 * ops::sin(2.0 * now);
        visibility.set_if_neq(if power_up.ready { Visibility::Inherited } else { Visibility::Hidden });
    }
}
