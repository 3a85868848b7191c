//! What the server did with a shot, for the overlay.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tracerline::ActorId;

use crate::hitbox::Form;
use crate::pose::{Pose, Poses};

/// A shot that passes further than this from an actor was not aimed at it, in metres.
const NEAR: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Mark {
    Ray(Vec3, Vec3),
    Hitbox(Form),
}

/// Marks for this app's overlay, from its own server or from a remote one.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Evidence(pub Vec<Mark>);

/// The target that a shot was most likely meant for.
pub(crate) fn aimed_at(poses: &Poses, shooter: ActorId, origin: Vec3, direction: Vec3) -> Option<&Pose> {
    let miss = |pose: &Pose| {
        let offset = pose.position.midpoint(pose.eye) - origin;
        offset.distance(direction * offset.dot(direction).max(0.0))
    };
    let others = poses.actors.iter().filter(|pose| pose.id != shooter && pose.material.is_none());
    others.filter(|pose| pose.life.is_alive() && miss(pose) < NEAR).min_by(|a, b| miss(a).total_cmp(&miss(b)))
}
