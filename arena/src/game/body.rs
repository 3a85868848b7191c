//! A fighter's bones and hitboxes, the same on every machine.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_tracerline::{Eye, Gun, Hitbox, SentBone};

use super::movement::Body;
use super::protocol::Fighter;
use super::weapons::GUNS;

pub const EYE: Vec3 = Vec3::new(0.0, 1.62, 0.0);
pub const CHEST: Vec3 = Vec3::new(0.0, 1.2, 0.0);
/// Metres in which the legs swing there and back.
pub const STRIDE: f32 = 3.0;

#[derive(Component, Clone, Copy, Debug)]
pub struct Skeleton {
    /// Carries the head, the arms and the gun.
    pub aim: Entity,
    pub legs: [Entity; 2],
}

pub fn plugin(app: &mut App) {
    app.add_observer(add_bones);
}

fn add_bones(new: On<Add, Fighter>, mut commands: Commands) {
    let mut bone = |at: Vec3, hitbox: Hitbox| {
        commands.spawn((ChildOf(new.entity), SentBone, Transform::from_translation(at), hitbox)).id()
    };
    let aim = bone(EYE, Hitbox::sphere("head", 0.21).at(Vec3::Y * 0.04));
    let leg = Hitbox::capsule("legs", 0.14, 0.62).at(Vec3::Y * -0.45);
    let legs = [-0.14, 0.14].map(|side| bone(Vec3::new(side, 0.9, 0.0), leg));
    commands.entity(aim).insert(Eye);
    let torso = Hitbox::cuboid("body", Vec3::new(0.76, 0.64, 0.44)).at(CHEST);
    commands.entity(new.entity).insert((torso, Skeleton { aim, legs }, Gun::new(GUNS[0].name)));
}

/// Places and animates the fighters whose bodies this machine moves. The plugin poses the rest.
pub fn animate(fighters: Query<(Entity, &Body, &Skeleton)>, mut transforms: Query<&mut Transform>) {
    for (entity, body, skeleton) in &fighters {
        if let Ok([mut root, mut aim, mut left, mut right]) =
            transforms.get_many_mut([entity, skeleton.aim, skeleton.legs[0], skeleton.legs[1]])
        {
            let swing = ops::sin(body.stride / STRIDE * TAU) * 0.11 * body.velocity.xz().length();
            *root = Transform::from_translation(body.feet).with_rotation(Quat::from_rotation_y(body.yaw));
            aim.rotation = Quat::from_rotation_x(body.pitch);
            (left.rotation, right.rotation) = (Quat::from_rotation_x(swing), Quat::from_rotation_x(-swing));
        }
    }
}

/// The yaw and the pitch that look along `direction`.
pub fn angles(direction: Vec3) -> Vec2 {
    Vec2::new(ops::atan2(-direction.x, -direction.z), ops::atan2(direction.y, direction.xz().length()))
}
