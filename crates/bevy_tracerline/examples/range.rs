//! A shooting range. A and D turn, Space fires, O shows the overlay. It needs the `render` feature.
use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_tracerline::*;

const WEAPONS: &str = r#"
[weapon.rifle]
speed = 90
damage = 20
rate = 480
spread = 0.5
zones = { head = 2.5 }
"#;

#[derive(Component)]
struct Health(f32);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, TracerlinePlugins))
        .add_systems(Startup, setup)
        .add_systems(Update, control)
        .add_systems(FixedUpdate, (pace, take_damage))
        .run()
}

fn setup(
    mut commands: Commands,
    mut weapons: ResMut<WeaponTable>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    weapons.add_toml(WEAPONS)?;
    let mut model = |mesh: Mesh, color: Color| (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(color)));
    commands.spawn((DirectionalLight::default(), Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));

    // The level: any mesh that is marked as cover.
    let grey = Color::srgb(0.3, 0.3, 0.35);
    commands.spawn((Cover::default(), model(Plane3d::new(Vec3::Y, Vec2::splat(30.0)).into(), grey)));
    commands.spawn((
        Cover::default(),
        model(Cuboid::new(30.0, 8.0, 1.0).into(), grey),
        Transform::from_xyz(0.0, 4.0, -18.0),
    ));

    // The player: shots start at its eye, and are seen to leave its muzzle.
    commands.spawn((
        LocalPlayer,
        Gun::new("rifle"),
        Visibility::default(),
        children![
            (Eye, Camera3d::default(), Hdr, Tonemapping::AcesFitted, Transform::from_xyz(0.0, 1.4, 0.0)),
            (Muzzle, Transform::from_xyz(0.3, 1.15, -1.0)),
        ],
    ));

    // The targets: hitboxes go on the actor or on its bones.
    let red = Color::srgb(0.9, 0.25, 0.1);
    for z in [-8.0, -11.0, -14.0] {
        let head =
            (Hitbox::sphere("head", 0.2), model(Sphere::new(0.2).into(), red), Transform::from_xyz(0.0, 1.0, 0.0));
        commands.spawn((
            Actor::default(),
            Health(100.0),
            Hitbox::capsule("body", 0.35, 0.9),
            model(Capsule3d::new(0.35, 0.9).into(), red),
            Transform::from_xyz(0.0, 0.8, z),
            children![head],
        ));
    }
    Ok(())
}

fn control(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut overlay: ResMut<Overlay>,
    player: Single<(&mut Transform, &mut Gun), With<LocalPlayer>>,
) {
    let (mut transform, mut gun) = player.into_inner();
    let turn = f32::from(keys.pressed(KeyCode::KeyA)) - f32::from(keys.pressed(KeyCode::KeyD));
    transform.rotate_y(turn * time.delta_secs());
    gun.held = keys.pressed(KeyCode::Space);
    overlay.enabled ^= keys.just_pressed(KeyCode::KeyO);
}

fn pace(mut targets: Query<&mut Transform, With<Health>>, time: Res<Time>) {
    for mut transform in &mut targets {
        transform.translation.x = 3.0 * ops::sin(0.6 * time.elapsed_secs() + transform.translation.z);
    }
}

/// Only the server writes hits, so this is the same in single player and on any server.
fn take_damage(mut commands: Commands, mut hits: MessageReader<Hit>, mut targets: Query<&mut Health>) {
    for hit in hits.read() {
        let Ok(mut health) = targets.get_mut(hit.target) else { continue };
        health.0 -= hit.damage;
        info!("{} is hit, and has {} left", hit.target, health.0);
        if health.0 <= 0.0 {
            commands.entity(hit.target).try_despawn();
        }
    }
}
