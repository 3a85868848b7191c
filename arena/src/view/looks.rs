//! How shots look: tracers, impacts, grenades and the light that they throw.

use bevy::prelude::*;
use bevy_tracerline::{
    Burst, Cue, Decal, DecalShape, Looks, PooledBullet, ShotEffect, TracerlineSystems, Viewer, WeaponLook, WeaponTable,
};

use super::OVERCHARGE_COLOR;
use super::models::{Paints, Sketch, grey};
use crate::game::weapons::{GUNS, OVERCHARGE};

pub const GUN_COLORS: [LinearRgba; GUNS.len()] = [
    LinearRgba::rgb(1.0, 0.42, 0.05),
    LinearRgba::rgb(1.0, 0.05, 0.1),
    LinearRgba::rgb(0.05, 0.55, 1.0),
    LinearRgba::rgb(0.3, 1.0, 0.1),
    LinearRgba::rgb(1.0, 0.8, 0.3),
    LinearRgba::rgb(1.0, 0.1, 0.6),
];
/// The guns whose bullets have a model, with its size and how many there are.
const MODELS: [(usize, [f32; 3], usize); 3] =
    [(3, [0.16, 0.16, 0.26], 24), (4, [0.14, 0.14, 0.6], 12), (5, [0.2, 0.2, 0.2], 24)];
const FLASH_LIGHTS: usize = 4;
/// A muzzle flash further than this from the camera throws no light, in metres.
const LIT_WITHIN: f32 = 9.0;

/// One of a few lights that flashes and blasts take in turn.
#[derive(Component)]
struct FlashLight;

pub fn plugin(app: &mut App) {
    app.insert_resource(looks())
        .add_systems(Startup, fill_pools)
        .add_systems(PostUpdate, flash_lights.in_set(TracerlineSystems::Draw));
}

fn looks() -> Looks {
    let (plain, wall) = (WeaponLook::default(), Burst::default());
    let [rifle, scatter, rail, grenade, missile, sticky] = GUN_COLORS.map(|color| (color * 10.0).with_alpha(1.0));
    let plasma = (OVERCHARGE_COLOR * 14.0).with_alpha(1.0);
    let weapons = [
        ("rifle", WeaponLook { color: rifle, width: 0.07, linger: 0.08, ..plain }),
        ("scatter", WeaponLook { color: scatter, width: 0.05, flash: 0.5, ..plain }),
        ("rail", WeaponLook { color: rail, width: 0.1, linger: 0.6, ..plain }),
        ("grenade", WeaponLook { color: grenade * 0.5, width: 0.08, linger: 0.4, ..plain }),
        ("missile", WeaponLook { color: missile, width: 0.14, linger: 0.4, ..plain }),
        ("sticky", WeaponLook { color: sticky * 0.5, width: 0.05, ..plain }),
    ];
    let decal = |shape: DecalShape, color: LinearRgba, size: f32, life: f32| {
        Some(Decal { shape, color, size, life, ..default() })
    };
    let (ice, oil) = (LinearRgba::rgb(2.0, 5.0, 6.0), LinearRgba::rgb(9.0, 0.3, 0.2));
    let impacts = [
        ("wall", wall),
        (
            "glass",
            Burst { color: ice, puffs: 0, speed: 3.0, decal: decal(DecalShape::Crack, grey(1.3), 0.8, 30.0), ..wall },
        ),
        (
            "player",
            Burst {
                color: oil,
                sparks: 12,
                puff_color: LinearRgba::new(0.5, 0.0, 0.0, 0.7),
                decal: decal(DecalShape::Splat, LinearRgba::rgb(0.3, 0.0, 0.0), 0.2, 5.0),
                ..wall
            },
        ),
        (
            "plasma",
            Burst {
                color: plasma,
                flash: 0.9,
                sparks: 14,
                puffs: 0,
                decal: decal(DecalShape::Splat, plasma * 0.3, 0.3, 3.0),
                ..wall
            },
        ),
        ("bounce", Burst { flash: 0.0, sparks: 3, puffs: 0, decal: None, ..wall }),
    ];
    Looks {
        weapons: weapons.into_iter().map(|(name, look)| (name.into(), look)).collect(),
        styles: [(OVERCHARGE, plasma)].into(),
        impacts: impacts.into_iter().map(|(cue, burst)| (Cue::named(cue), burst)).collect(),
        ..default()
    }
}

fn fill_pools(mut commands: Commands, paints: Res<Paints>, mut meshes: ResMut<Assets<Mesh>>) {
    for (gun, [x, y, z], count) in MODELS {
        let (mut sketch, color) = (Sketch::default(), GUN_COLORS[gun]);
        sketch.block(Vec3::ZERO, [x, y, z], grey(0.1)).light(Vec3::ZERO, [x + 0.02, y + 0.02, 0.08], color * 10.0);
        let model = sketch.finish(&mut meshes);
        for _ in 0..count {
            let light = PointLight { color: color.into(), intensity: 30_000.0, range: 3.0, ..default() };
            let bullet = commands.spawn((PooledBullet::new(GUNS[gun].name), Visibility::Hidden)).id();
            commands.spawn((ChildOf(bullet), light));
            model.spawn(&mut commands, &paints, bullet);
        }
    }
    commands.spawn_batch(
        [(); FLASH_LIGHTS].map(|()| (FlashLight, PointLight { intensity: 0.0, ..default() }, Visibility::Hidden)),
    );
}

fn flash_lights(
    mut lights: Query<(&mut PointLight, &mut Transform, &mut Visibility), With<FlashLight>>,
    mut effects: MessageReader<ShotEffect>,
    camera: Single<&GlobalTransform, With<Viewer>>,
    (looks, table, time): (Res<Looks>, Res<WeaponTable>, Res<Time>),
) {
    for (mut light, _, mut visibility) in &mut lights {
        light.intensity.smooth_nudge(&0.0, 18.0, time.delta_secs());
        visibility.set_if_neq(if light.intensity > 1000.0 { Visibility::Inherited } else { Visibility::Hidden });
    }
    for effect in effects.read() {
        let (at, color, intensity, range) = match *effect {
            ShotEffect::Muzzle { source, at, direction, .. } if at.distance(camera.translation()) < LIT_WITHIN => {
                (at + 0.5 * direction, looks.of(&table, &source).color, 6000.0, 5.0)
            }
            ShotEffect::Blast { at, .. } => (at + Vec3::Y * 0.7, LinearRgba::rgb(14.0, 6.0, 1.5), 200_000.0, 12.0),
            _ => continue,
        };
        if let Some((mut light, mut transform, mut visibility)) =
            lights.iter_mut().min_by(|a, b| a.0.intensity.total_cmp(&b.0.intensity))
        {
            *light = PointLight { color: color.into(), intensity, range, ..default() };
            (transform.translation, *visibility) = (at, Visibility::Inherited);
        }
    }
}
