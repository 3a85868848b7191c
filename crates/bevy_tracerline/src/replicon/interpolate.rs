//! Poses a remote client's actors for the view time.

use bevy::math::Affine3A;
use bevy::prelude::*;
use tracerline::ActorId;

use super::PosePacket;
use crate::pose::MAX_BONES;
use crate::space::{Places, scale_and_rotation};
use crate::{Actor, Actors, Life, LocalPlayer, SentBone, ViewTime};

/// The most poses that are kept for one actor.
const MOST_POSES: usize = 256;
/// Poses are kept for this long after the view has passed them, in seconds.
const KEPT: f64 = 0.25;

/// An actor as the server recorded and sent it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SentPose {
    /// The server time.
    pub time: f64,
    /// In the world.
    pub translation: Vec3,
    /// In the world.
    pub rotation: Quat,
    /// The local rotation of each [`SentBone`], depth first.
    pub bones: Vec<Quat>,
    /// Where this differs between two poses, the actor did not move smoothly from one to the other.
    pub life: Life,
}

/// Makes the pose to draw. Insert your own to replace the default, [`Self::linear`].
///
/// It gets an actor's poses, oldest first and never none, the view time, and the pose to fill in. The server rewinds
/// along straight lines, so hits agree with the screen only as far as the picture does.
#[derive(Resource)]
pub struct PoseInterpolator(Box<dyn Fn(&[SentPose], f64, &mut SentPose) + Send + Sync>);

impl Default for PoseInterpolator {
    fn default() -> Self {
        Self::new(Self::linear)
    }
}

impl PoseInterpolator {
    /// From any function with the arguments of [`Self::linear`].
    pub fn new(interpolate: impl Fn(&[SentPose], f64, &mut SentPose) + Send + Sync + 'static) -> Self {
        Self(Box::new(interpolate))
    }

    /// Moves straight between the two poses round `time`, and holds still before the first and after the last.
    pub fn linear(poses: &[SentPose], time: f64, drawn: &mut SentPose) {
        let after = poses.partition_point(|pose| pose.time <= time);
        let Some(from) = poses.get(after.saturating_sub(1)) else { return };
        let to = poses.get(after).filter(|to| to.life.continues(&from.life) && to.bones.len() == from.bones.len());
        let to = to.unwrap_or(from);
        let share = if to.time > from.time { ((time - from.time) / (to.time - from.time)) as f32 } else { 0.0 };
        (drawn.time, drawn.life) = (time, from.life);
        drawn.translation = from.translation.lerp(to.translation, share);
        drawn.rotation = from.rotation.slerp(to.rotation, share);
        drawn.bones.clear();
        drawn.bones.extend(from.bones.iter().zip(&to.bones).map(|(from, &to)| from.slerp(to, share)));
    }
}

/// On a remote client's actor: the poses that have come for it, from just before the view time. Oldest first, never none.
#[derive(Component, Debug)]
pub struct SentPoses(Vec<SentPose>);

impl std::ops::Deref for SentPoses {
    type Target = [SentPose];

    fn deref(&self) -> &[SentPose] {
        &self.0
    }
}

/// On a remote client's actor: the game moves its `Transform` itself, from its [`SentPoses`].
///
/// The plugin still sets its [`Life`] and turns its [`SentBone`]s. The server cannot rebuild such a picture, so it needs
/// claims on.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct OwnSmoothing;

pub(super) fn receive(
    mut commands: Commands,
    mut packets: ResMut<Messages<PosePacket>>,
    actors: Res<Actors>,
    mut received: Query<&mut SentPoses>,
    mut view: ResMut<ViewTime>,
) {
    for PosePacket { time, poses } in packets.drain().filter(|packet| packet.time.is_finite()) {
        view.observe(time);
        for packed in poses {
            let Some(entity) = actors.entity(ActorId(packed.actor)) else { continue };
            let pose = SentPose {
                time,
                translation: packed.position.unpack(),
                rotation: packed.rotation.unpack(),
                bones: packed.bones.iter().take(MAX_BONES).map(|bone| bone.unpack()).collect(),
                life: packed.life,
            };
            let Ok(mut received) = received.get_mut(entity) else {
                commands.entity(entity).try_insert(SentPoses(vec![pose]));
                continue;
            };
            if let Err(index) = received.0.binary_search_by(|other| other.time.total_cmp(&time)) {
                received.0.insert(index, pose);
            }
            if received.0.len() > MOST_POSES {
                received.0.remove(0);
            }
        }
    }
}

pub(super) fn pose_actors(
    (view, interpolator): (Res<ViewTime>, Res<PoseInterpolator>),
    mut actors: Query<(Entity, &mut SentPoses, &mut Life, Option<&ChildOf>, Has<LocalPlayer>, Has<OwnSmoothing>)>,
    mut transforms: ParamSet<(Query<&mut Transform>, Places)>,
    parts: Query<(Option<&Children>, Has<SentBone>, Has<Actor>)>,
    mut drawn: Local<SentPose>,
    mut carried: Local<Vec<(Entity, Entity, Affine3A)>>,
) {
    let Some(time) = view.get() else { return };
    for (entity, mut received, mut life, parent, local, smoothed) in &mut actors {
        let passed = received.0.partition_point(|pose| pose.time < time - KEPT);
        received.0.drain(..passed.saturating_sub(1));
        if local {
            // Its body is predicted, so it learns of a death or a respawn at once.
            received.0.last().into_iter().for_each(|newest| _ = life.set_if_neq(newest.life));
            continue;
        }
        (interpolator.0)(&received.0, time, &mut drawn);
        life.set_if_neq(drawn.life);
        let mut transforms = transforms.p0();
        match (parent, transforms.get_mut(entity)) {
            _ if smoothed => {}
            (Some(parent), _) => {
                let place = Affine3A::from_rotation_translation(drawn.rotation, drawn.translation);
                carried.push((entity, parent.parent(), place));
            }
            (None, Ok(mut transform)) => {
                let scale = transform.scale;
                transform.set_if_neq(Transform { translation: drawn.translation, rotation: drawn.rotation, scale });
            }
            (None, Err(_)) => {}
        }
        turn_bones(entity, &mut drawn.bones.iter(), &parts, &mut transforms);
    }
    // Poses are in the world, so an actor that has a parent waits until that has moved.
    for (entity, parent, place) in carried.drain(..) {
        let local = transforms.p1().of(parent).map_or(place, |above| above.inverse() * place);
        if let Ok(mut transform) = transforms.p0().get_mut(entity) {
            transform.translation = local.translation.into();
            transform.rotation = scale_and_rotation(&local).1;
        }
    }
}

fn turn_bones(
    entity: Entity,
    bones: &mut std::slice::Iter<'_, Quat>,
    parts: &Query<(Option<&Children>, Has<SentBone>, Has<Actor>)>,
    transforms: &mut Query<&mut Transform>,
) {
    let Ok((Some(children), ..)) = parts.get(entity) else { return };
    for &child in children {
        if bones.len() == 0 {
            return;
        }
        let (Ok((_, sent, false)), Ok(mut transform)) = (parts.get(child), transforms.get_mut(child)) else { continue };
        if sent && let Some(&rotation) = bones.next() {
            transform.rotation = rotation;
        }
        turn_bones(child, bones, parts, transforms);
    }
}
