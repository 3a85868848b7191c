//! Reads every actor's pose from the hierarchy.
//!
//! It composes `Transform`s itself, because `GlobalTransform` is a frame old in the fixed schedules.

use std::ops::Range;

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tracerline::{ActorId, History, Material, Target, Team};

use crate::hitbox::Form;
use crate::problem::Problems;
use crate::space::{Places, scale_and_rotation};
use crate::{Actor, ActorNumber, Cover, Eye, Hitbox, Life, Muzzle, Problem, Rides, SentBone};

pub(crate) const MAX_BONES: usize = 64;

/// A position as it is sent, in 1/1024 m. Unpacking and packing it again changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PackedPosition([i32; 3]);

impl PackedPosition {
    pub fn new(position: Vec3) -> Self {
        Self((position * 1024.0).round().as_ivec3().into())
    }

    pub fn unpack(self) -> Vec3 {
        IVec3::from(self.0).as_vec3() / 1024.0
    }
}

/// A rotation as it is sent. Each part fits two bytes as a varint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PackedRotation([i16; 4]);

impl PackedRotation {
    pub fn new(rotation: Quat) -> Self {
        Self(rotation.to_array().map(|part| (part * 8191.0).round() as i16))
    }

    pub fn unpack(self) -> Quat {
        Quat::from_vec4(Vec4::from(self.0.map(f32::from)).normalize_or(Vec4::W))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Pose {
    pub entity: Entity,
    pub id: ActorId,
    pub life: Life,
    pub position: Vec3,
    pub rotation: Quat,
    /// The rotation as it is sent.
    pub packed_rotation: PackedRotation,
    pub eye: Vec3,
    pub forward: Vec3,
    pub muzzle: Option<Vec3>,
    pub material: Option<Material>,
    pub bones: Range<usize>,
    team: Option<Team>,
    rides: Option<ActorId>,
    teleported: bool,
    hitboxes: Range<usize>,
}

/// Every actor at one moment, by rising id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Poses {
    pub time: f64,
    pub actors: Vec<Pose>,
    pub bones: Vec<PackedRotation>,
    /// Relative to their actors.
    forms: Vec<Form>,
    hitboxes: Vec<tracerline::Hitbox>,
    earlier_lives: Vec<(ActorId, Life)>,
    /// Always empty. It keeps its room from one call to the next.
    spare_targets: Vec<Target<'static>>,
}

impl Poses {
    pub fn get(&self, id: ActorId) -> Option<&Pose> {
        self.actors.binary_search_by_key(&id, |pose| pose.id).ok().map(|index| &self.actors[index])
    }

    /// An actor's hitboxes in the world.
    pub fn forms(&self, pose: &Pose) -> impl Iterator<Item = Form> {
        let affine = Affine3A::from_rotation_translation(pose.rotation, pose.position);
        self.forms[pose.hitboxes.clone()].iter().map(move |form| form.through(&affine))
    }

    fn add_hitbox(&mut self, pose: &mut Pose, hitbox: Hitbox) {
        self.forms.push(hitbox.form());
        self.hitboxes.push(hitbox.to_core());
        pose.hitboxes.end += 1;
    }

    /// Passes the poses to the core. If it refuses them, the actors at fault are reported and left out.
    pub fn submit(
        &mut self,
        problems: &mut Problems,
        mut take: impl FnMut(&[Target<'_>]) -> Result<(), tracerline::Error>,
    ) -> bool {
        let mut targets: Vec<Target<'_>> = std::mem::take(&mut self.spare_targets);
        targets.extend(self.actors.iter().map(|pose| pose.target(&self.hitboxes)));
        let mut result = take(&targets);
        if result.is_err() {
            let mut previous = None;
            self.actors.retain(|pose| {
                let checked = match previous.replace(pose.id) {
                    Some(id) if id == pose.id => Err(tracerline::Error::IdInUse(id)),
                    _ => History::new(0.0).and_then(|mut trial| trial.record(0.0, &[pose.target(&self.hitboxes)])),
                };
                problems.check(checked.map_err(|cause| Problem::Actor { entity: pose.entity, cause })).is_some()
            });
            targets.clear();
            targets.extend(self.actors.iter().map(|pose| pose.target(&self.hitboxes)));
            result = take(&targets);
        }
        // Collecting in place hands the same allocation back with a new lifetime.
        targets.clear();
        self.spare_targets = targets.into_iter().map(|target| Target::new(target.id, target.position, &[])).collect();
        problems.check(result).is_some()
    }
}

impl Pose {
    /// Its bones and hitboxes will be the next in `poses`.
    fn new(entity: Entity, id: ActorId, mut position: Vec3, mut rotation: Quat, rounded: bool, poses: &Poses) -> Self {
        let packed_rotation = PackedRotation::new(rotation);
        // Packing would hide a NaN from the core's checks.
        if rounded && position.is_finite() {
            (position, rotation) = (PackedPosition::new(position).unpack(), packed_rotation.unpack());
        }
        Self {
            entity,
            id,
            life: Life::default(),
            position,
            rotation,
            packed_rotation,
            eye: position,
            forward: rotation * Vec3::NEG_Z,
            muzzle: None,
            material: None,
            bones: poses.bones.len()..poses.bones.len(),
            team: None,
            rides: None,
            teleported: false,
            hitboxes: poses.forms.len()..poses.forms.len(),
        }
    }

    fn target<'a>(&self, hitboxes: &'a [tracerline::Hitbox]) -> Target<'a> {
        let mut target = Target::new(self.id, self.position.as_dvec3().into(), &hitboxes[self.hitboxes.clone()]);
        target.rotation = self.rotation.into();
        target.eye = self.eye.as_dvec3().into();
        target.life = self.life.number();
        (target.team, target.rides, target.material) = (self.team, self.rides, self.material);
        target.teleported = self.teleported;
        target
    }
}

/// The physics bodies that are recorded as cover, as an actor with [`Cover`] is.
#[derive(Resource, Default)]
pub(crate) struct Movers {
    pub bodies: Vec<Mover>,
    /// Relative to their bodies, and already scaled.
    pub hitboxes: Vec<Hitbox>,
}

pub(crate) struct Mover {
    pub entity: Entity,
    pub id: ActorId,
    pub material: Material,
    pub hitboxes: Range<usize>,
}

type ActorData = (Entity, &'static Actor, &'static ActorNumber, &'static Life);
type PartData = (&'static Transform, Option<&'static Children>, Option<&'static Hitbox>);

#[derive(SystemParam)]
pub(crate) struct Rigs<'w, 's> {
    actors: Query<'w, 's, (ActorData, Option<&'static Cover>, Option<&'static Rides>)>,
    parts: Query<'w, 's, (PartData, Has<Eye>, Has<Muzzle>, Has<SentBone>, Has<Actor>)>,
    numbers: Query<'w, 's, &'static ActorNumber>,
    places: Places<'w, 's>,
    movers: Res<'w, Movers>,
}

/// One actor, while its descendants are read.
struct Walk<'a> {
    poses: &'a mut Poses,
    pose: Pose,
    rounded: bool,
}

impl Rigs<'_, '_> {
    /// With `rounded`, actors and their sent bones are read at the precision that they are sent in.
    pub fn read(&self, poses: &mut Poses, time: f64, rounded: bool) {
        poses.time = time;
        poses.earlier_lives.clear();
        poses.earlier_lives.extend(poses.actors.drain(..).map(|pose| (pose.id, pose.life)));
        poses.bones.clear();
        poses.forms.clear();
        poses.hitboxes.clear();
        for ((entity, actor, number, &life), cover, rides) in &self.actors {
            let Some(place) = self.places.of(entity) else { continue };
            let (id, (scale, rotation)) = (number.id(), scale_and_rotation(&place));
            let mut pose = Pose::new(entity, id, place.translation.into(), rotation, rounded, poses);
            let earlier = poses.earlier_lives.binary_search_by_key(&id, |&(id, _)| id);
            pose.teleported = earlier.is_ok_and(|index| !life.continues(&poses.earlier_lives[index].1));
            (pose.life, pose.team, pose.material) = (life, actor.team, cover.map(Cover::material));
            pose.rides = rides.and_then(|rides| self.numbers.get(rides.0).ok()).map(|number| number.id());
            let mut walk = Walk { poses, pose, rounded };
            self.visit(entity, Affine3A::from_scale(scale), &mut walk);
            let Walk { pose, .. } = walk;
            poses.actors.push(pose);
        }
        self.read_movers(poses);
        poses.actors.sort_unstable_by_key(|pose| (pose.id, pose.entity));
    }

    fn read_movers(&self, poses: &mut Poses) {
        for mover in &self.movers.bodies {
            let Some(place) = self.places.of(mover.entity) else { continue };
            let (_, rotation) = scale_and_rotation(&place);
            let mut pose = Pose::new(mover.entity, mover.id, place.translation.into(), rotation, false, poses);
            pose.material = Some(mover.material);
            self.movers.hitboxes[mover.hitboxes.clone()].iter().for_each(|&hitbox| poses.add_hitbox(&mut pose, hitbox));
            poses.actors.push(pose);
        }
    }

    /// `place` is the parent's, relative to the actor.
    fn visit(&self, entity: Entity, mut place: Affine3A, walk: &mut Walk<'_>) {
        let Ok(((&transform, children, hitbox), eye, muzzle, bone, actor)) = self.parts.get(entity) else { return };
        let Walk { poses, pose, rounded } = walk;
        if entity != pose.entity {
            if actor {
                return;
            }
            let mut transform = transform;
            if bone && pose.bones.len() < MAX_BONES {
                let packed = PackedRotation::new(transform.rotation);
                poses.bones.push(packed);
                pose.bones.end += 1;
                if *rounded {
                    transform.rotation = packed.unpack();
                }
            }
            place *= transform.compute_affine();
        }
        if let Some(hitbox) = hitbox.filter(|_| pose.life.is_alive()).map(|hitbox| hitbox.through(&place)) {
            poses.add_hitbox(pose, hitbox);
        }
        if eye {
            pose.eye = pose.position + pose.rotation * Vec3::from(place.translation);
            pose.forward = pose.rotation * place.transform_vector3(Vec3::NEG_Z);
        }
        if muzzle {
            pose.muzzle = Some(pose.position + pose.rotation * Vec3::from(place.translation));
        }
        for &child in children.into_iter().flatten() {
            self.visit(child, place, walk);
        }
    }
}
