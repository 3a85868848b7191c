//! The first- and third-person camera, and recoil.

use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy_tracerline::{Gun, LevelRays, Life, LocalPlayer, ShotEffect, Viewer, WeaponTable};

use super::Frame;
use super::controls::Intent;
use super::scenery::HAZE;
use crate::game::body::{CHEST, EYE};
use crate::game::movement::Body;
use crate::game::protocol::Fighter;
use crate::game::weapons::{GUNS, gun_named};
use crate::options::Options;

/// From the eye.
const SHOULDER: Vec3 = Vec3::new(0.8, 0.45, 3.0);
/// Radians for each shot of each gun.
const KICKS: [f32; GUNS.len()] = [0.007, 0.045, 0.04, 0.03, 0.04, 0.02];
const SIGHT: f32 = 150.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (recoil.before(Frame::Place), follow.in_set(Frame::Aim)));
}

fn spawn(mut commands: Commands, options: Res<Options>) {
    commands.spawn((
        (Camera3d::default(), Viewer, Transform::from_xyz(0.0, 9.0, 24.0).looking_at(Vec3::ZERO, Vec3::Y)),
        Projection::from(PerspectiveProjection { fov: 1.15, near: 0.05, ..default() }),
        (Hdr, Tonemapping::AcesFitted, Bloom { intensity: 0.22, ..Bloom::NATURAL }),
        if options.low { Msaa::Off } else { Msaa::Sample4 },
        DistanceFog { color: HAZE.into(), falloff: FogFalloff::Exponential { density: 0.005 }, ..default() },
    ));
}

fn recoil(
    mut intent: ResMut<Intent>,
    mut effects: MessageReader<ShotEffect>,
    players: Query<(), With<LocalPlayer>>,
    table: Res<WeaponTable>,
    time: Res<Time>,
) {
    for effect in effects.read() {
        if let ShotEffect::Muzzle { shooter: Some(shooter), source, .. } = *effect
            && players.contains(shooter)
        {
            intent.recoil += gun_named(table.name(source.weapon)).map_or(0.0, |gun| KICKS[gun]);
        }
    }
    intent.recoil.smooth_nudge(&0.0, 7.0, time.delta_secs());
}

fn follow(
    mut camera: Single<&mut Transform, With<Viewer>>,
    player: Single<(&Body, &Life, &mut Gun), With<LocalPlayer>>,
    others: Query<(&GlobalTransform, &Life), (With<Fighter>, Without<LocalPlayer>)>,
    intent: Res<Intent>,
    level: LevelRays,
) {
    let (body, life, mut gun) = player.into_inner();
    let (eye, look) = (body.feet + EYE, Quat::from_euler(EulerRot::YXZ, body.yaw, body.pitch, 0.0));
    **camera = Transform::from_translation(eye).with_rotation(look);
    gun.direction = None;
    if !intent.third_person && life.is_alive() {
        return;
    }
    let (back, reach) = (look * Dir3::new_unchecked(SHOULDER.normalize()), SHOULDER.length());
    camera.translation += back * level.ray(eye, back, reach + 0.2).map_or(reach, |wall| (wall.distance - 0.2).max(0.0));

    // Shots start at the eye, so they are aimed at whatever is under the crosshair, beyond the fighter itself.
    let forward = camera.forward();
    let start = camera.translation + forward * (eye - camera.translation).dot(*forward);
    let fighters = others.iter().filter(|(_, life)| life.is_alive()).filter_map(|(other, _)| {
        let offset = other.translation() + CHEST - start;
        let miss = offset.reject_from_normalized(*forward);
        (miss.xz().length() < 0.45 && miss.y.abs() < 1.0).then_some(offset.dot(*forward)).filter(|&ahead| ahead > 0.0)
    });
    let distance = fighters.fold(level.ray(start, forward, SIGHT).map_or(SIGHT, |hit| hit.distance), f32::min);
    gun.direction = Some(start + forward * distance.max(1.0) - eye);
}
