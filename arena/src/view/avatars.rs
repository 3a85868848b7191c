//! The fighters' models and their guns.

use bevy::prelude::*;
use bevy_tracerline::{Burst, EffectPools, Life, LocalPlayer, Muzzle, ShotEffect};

use super::controls::Intent;
use super::looks::GUN_COLORS;
use super::models::{Model, Paints, Sketch, grey};
use super::{Frame, OVERCHARGE_COLOR, TEAM_COLORS};
use crate::game::body::{CHEST, Skeleton};
use crate::game::protocol::{Fighter, Loadout};
use crate::game::weapons::GUNS;

/// From the eye.
const GRIP: Vec3 = Vec3::new(0.23, -0.25, -0.52);
/// From the grip.
const BARREL: Vec3 = Vec3::new(0.0, 0.02, -0.6);

#[derive(Resource)]
struct Wardrobe {
    /// For each team: the torso, the head, the arms and a leg.
    bodies: [[Model; 4]; 2],
    /// Each plain and overcharged.
    guns: [[Model; 2]; GUNS.len()],
}

#[derive(Component)]
struct Avatar {
    /// What its own first-person camera must not see.
    body: Vec<Entity>,
    grip: Entity,
    gun: Vec<Entity>,
    /// How far the gun has jumped back, and how far it is lowered.
    kick: f32,
    lowered: f32,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Wardrobe>().add_systems(Update, (dress, show, hold_guns).chain().in_set(Frame::Aim));
}

impl FromWorld for Wardrobe {
    fn from_world(world: &mut World) -> Self {
        let meshes = &mut *world.resource_mut::<Assets<Mesh>>();
        Self {
            bodies: TEAM_COLORS.map(|color| body(color, meshes)),
            guns: std::array::from_fn(|index| {
                [GUN_COLORS[index], OVERCHARGE_COLOR].map(|color| gun(index, color, meshes))
            }),
        }
    }
}

fn body(color: LinearRgba, meshes: &mut Assets<Mesh>) -> [Model; 4] {
    let (armour, dark, white, glow) = (color * 0.85, grey(0.03), grey(0.75), color * 7.0);
    let sleeve = grey(0.06).mix(&color, 0.1);
    let [mut torso, mut head, mut arms, mut leg] = std::array::from_fn(|_| Sketch::default());
    torso.plate([0.0, 1.3, 0.0], [0.5, 0.38, 0.32], armour).block([0.0, 1.02, 0.0], [0.36, 0.26, 0.24], dark);
    torso.block([0.0, 0.9, 0.0], [0.44, 0.12, 0.28], white).block([0.0, 1.3, 0.2], [0.34, 0.4, 0.14], dark);
    torso.light([0.0, 1.33, -0.16], [0.2, 0.07, 0.02], glow);
    head.plate([0.0, 0.04, 0.0], [0.28, 0.28, 0.3], white).plate([0.0, 0.19, 0.03], [0.08, 0.06, 0.3], armour);
    head.light([0.0, 0.05, -0.11], [0.29, 0.07, 0.1], glow);
    for side in [-1.0, 1.0] {
        torso.plate([0.32 * side, 1.43, 0.0], [0.17, 0.17, 0.28], armour);
        torso.light([0.09 * side, 1.3, 0.27], [0.05, 0.3, 0.02], glow);
    }
    arms.limb([0.32, -0.25, 0.0], [0.3, -0.42, -0.14], 0.11, dark).limb(
        [0.3, -0.42, -0.14],
        GRIP - Vec3::Y * 0.08,
        0.085,
        sleeve,
    );
    let fore = GRIP + Vec3::new(-0.02, -0.08, -0.24);
    arms.limb([-0.3, -0.25, 0.0], [-0.12, -0.48, -0.3], 0.11, dark).limb([-0.12, -0.48, -0.3], fore, 0.07, sleeve);
    arms.plate(fore, Vec3::splat(0.075), armour);
    leg.block([0.0, -0.22, 0.0], [0.19, 0.42, 0.22], dark).plate([0.0, -0.62, 0.0], [0.21, 0.42, 0.24], armour);
    leg.block([0.0, -0.85, -0.04], [0.21, 0.1, 0.34], white);
    [torso, head, arms, leg].map(|mut sketch| sketch.finish(meshes))
}

fn gun(index: usize, color: LinearRgba, meshes: &mut Assets<Mesh>) -> Model {
    let (dark, steel, glow) = (grey(0.035), grey(0.4), color * 3.5);
    let mut gun = Sketch::default();
    gun.block([0.0, 0.0, -0.08], [0.07, 0.09, 0.4], dark).block([0.0, -0.09, 0.0], [0.045, 0.12, 0.06], dark);
    gun.light([0.0, 0.015, -0.1], [0.074, 0.008, 0.26], glow);
    match GUNS[index].name {
        "rifle" => {
            gun.block([0.0, 0.02, -0.44], [0.028, 0.028, 0.3], dark).block(
                [0.0, 0.02, -0.57],
                [0.042, 0.042, 0.06],
                steel,
            );
            gun.block([0.0, 0.02, -0.33], [0.06, 0.07, 0.18], steel).block(
                [0.0, -0.1, -0.15],
                [0.04, 0.14, 0.07],
                steel,
            );
            gun.block([0.0, 0.052, -0.08], [0.035, 0.016, 0.3], steel).light(
                [0.0, 0.066, -0.38],
                [0.008, 0.024, 0.01],
                glow,
            );
        }
        "scatter" => {
            gun.block([-0.026, 0.025, -0.38], [0.044, 0.044, 0.42], steel).block(
                [0.026, 0.025, -0.38],
                [0.044, 0.044, 0.42],
                steel,
            );
            gun.block([0.0, -0.03, -0.36], [0.11, 0.06, 0.18], dark).light(
                [0.0, 0.025, -0.5],
                [0.102, 0.05, 0.015],
                glow,
            );
        }
        "rail" => {
            gun.block([0.0, 0.05, -0.36], [0.04, 0.018, 0.5], steel).block(
                [0.0, -0.012, -0.36],
                [0.04, 0.018, 0.5],
                steel,
            );
            (0..5).for_each(|coil| _ = gun.light([0.0, 0.02, -0.31 - 0.06 * coil as f32], [0.056, 0.05, 0.014], glow));
        }
        _ => {
            gun.block([0.0, 0.02, -0.42], [0.1, 0.1, 0.34], steel).block([0.0, -0.01, -0.2], [0.15, 0.15, 0.14], dark);
            gun.light([0.0, 0.02, -0.54], [0.106, 0.106, 0.02], glow).light(
                [0.0, -0.01, -0.2],
                [0.155, 0.155, 0.015],
                glow,
            );
        }
    }
    gun.finish(meshes)
}

fn dress(
    mut commands: Commands,
    new: Query<(Entity, &Fighter, &Skeleton), Without<Avatar>>,
    wardrobe: Res<Wardrobe>,
    paints: Res<Paints>,
) {
    for (entity, fighter, skeleton) in &new {
        let [torso, head, arms, leg] = &wardrobe.bodies[fighter.team % 2];
        let parts = [(torso, entity), (head, skeleton.aim), (leg, skeleton.legs[0]), (leg, skeleton.legs[1])];
        let body = parts.into_iter().flat_map(|(model, bone)| model.spawn(&mut commands, &paints, bone)).collect();
        arms.spawn(&mut commands, &paints, skeleton.aim);
        let muzzle = children![(Muzzle, Transform::from_translation(BARREL))];
        let grip = commands.spawn((ChildOf(skeleton.aim), Transform::from_translation(GRIP), muzzle)).id();
        let gun = wardrobe.guns[0][0].spawn(&mut commands, &paints, grip);
        commands.entity(entity).insert(Avatar { body, grip, gun, kick: 0.0, lowered: 0.0 });
    }
}

fn show(
    fighters: Query<(Entity, &Fighter, &Avatar, &Life, &Transform, Has<LocalPlayer>)>,
    mut visibilities: Query<&mut Visibility>,
    intent: Res<Intent>,
    mut pools: ResMut<EffectPools>,
) {
    let mut set = |entity: Entity, shown: bool| {
        let wanted = if shown { Visibility::Inherited } else { Visibility::Hidden };
        visibilities.get_mut(entity).is_ok_and(|mut visibility| visibility.set_if_neq(wanted))
    };
    for (entity, fighter, avatar, life, transform, own) in &fighters {
        if set(entity, life.is_alive()) && !life.is_alive() {
            let color = TEAM_COLORS[fighter.team % 2] * 8.0;
            let burst =
                Burst { color, flash: 2.0, sparks: 50, speed: 7.0, puffs: 3, puff_size: 0.8, life: 0.7, ..default() };
            pools.burst(&burst, transform.translation + CHEST, Vec3::Y * 0.5);
        }
        avatar.body.iter().filter(|_| own).for_each(|&part| _ = set(part, intent.third_person));
    }
}

fn hold_guns(
    mut fighters: Query<(&mut Avatar, &Loadout, Has<LocalPlayer>)>,
    mut effects: MessageReader<ShotEffect>,
    (mut transforms, mut meshes): (Query<&mut Transform>, Query<&mut Mesh3d>),
    (wardrobe, intent, time): (Res<Wardrobe>, Res<Intent>, Res<Time>),
) {
    for effect in effects.read() {
        if let ShotEffect::Muzzle { shooter: Some(shooter), .. } = *effect
            && let Ok((mut avatar, ..)) = fighters.get_mut(shooter)
        {
            avatar.kick = 1.0;
        }
    }
    for (mut avatar, loadout, own) in &mut fighters {
        let index = if own { intent.input.gun.into() } else { loadout.in_hand % GUNS.len() };
        let Model { lit, glow } = &wardrobe.guns[index][usize::from(loadout.overcharged)];
        for (&part, wanted) in avatar.gun.iter().zip([lit, glow].into_iter().flatten()) {
            meshes.get_mut(part).into_iter().for_each(|mut mesh| _ = mesh.set_if_neq(Mesh3d(wanted.clone())));
        }
        avatar.kick.smooth_nudge(&0.0, 14.0, time.delta_secs());
        avatar.lowered.smooth_nudge(&f32::from(loadout.reloading), 10.0, time.delta_secs());
        if let Ok(mut grip) = transforms.get_mut(avatar.grip) {
            grip.translation = GRIP + Vec3::Z * 0.07 * avatar.kick;
            grip.rotation = Quat::from_rotation_x(0.08 * avatar.kick - 0.6 * avatar.lowered);
        }
    }
}
