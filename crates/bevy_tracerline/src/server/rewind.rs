//! The actors as they were, for the game's own queries.

use bevy::ecs::system::SystemParam;
use bevy::math::DQuat;
use bevy::prelude::*;
use tracerline::{History, Ray, TargetPose, Zone};

use super::TracerlineServer;
use crate::Actors;
use crate::space::vec3;

/// The core's longest ray and widest radius, in metres.
const FURTHEST: f32 = 4e6;

/// A hitbox that [`Rewind`] has found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RewoundHit {
    /// Whose it is.
    pub actor: Entity,
    /// Its zone.
    pub zone: Zone,
    /// How far the ray went, or how far the hitbox was from the point: negative if that was inside.
    pub distance: f32,
    /// On the hitbox, where it then was.
    pub at: Vec3,
}

/// The actors as the server recorded them, for melee or chain lightning. The level is not in it.
///
/// A time is in the elapsed seconds of `Time<Fixed>`, such as a shot's or a client's `ViewTime`. Actors that have been
/// despawned or have respawned since are left out. A query with a NaN in it finds nothing, and so does one on a remote
/// client. An observer of a `ShotRequest` or an `Encounter` cannot use it.
#[derive(SystemParam)]
pub struct Rewind<'w> {
    server: Res<'w, TracerlineServer>,
    actors: Res<'w, Actors>,
}

impl Rewind<'_> {
    /// Where an actor was, and how it was turned.
    pub fn place(&self, time: f64, actor: Entity) -> Option<Isometry3d> {
        let id = self.server.poses.actors.iter().find(|pose| pose.entity == actor)?.id;
        let pose = self.history()?.pose_at(id, time).ok()?.filter(|pose| self.entity(pose).is_some())?;
        Some(Isometry3d::new(vec3(pose.position()), DQuat::from_array(pose.rotation()).as_quat()))
    }

    /// The first hitbox on a ray, among the actors that `filter` accepts. With a `radius` it is a sphere cast.
    pub fn cast(
        &self,
        time: f64,
        ray: Ray3d,
        length: f32,
        radius: f32,
        mut filter: impl FnMut(Entity) -> bool,
    ) -> Option<RewoundHit> {
        let ray = Ray::new(ray.origin.as_dvec3().into(), ray.direction.as_dvec3().into(), bounded(length));
        let accepts = |pose: &TargetPose<'_>| self.entity(pose).is_some_and(&mut filter);
        let hit = self.history()?.cast_ray(ray, bounded(radius), time, accepts).ok()??;
        let actor = self.actors.entity(hit.target)?;
        Some(RewoundHit { actor, zone: hit.zone, distance: hit.distance as f32, at: vec3(hit.at) })
    }

    /// The nearest hitbox of each actor that has one within `radius` of a point.
    pub fn near(&self, time: f64, point: Vec3, radius: f32) -> impl Iterator<Item = RewoundHit> {
        let accepts = |pose: &TargetPose<'_>| self.entity(pose).is_some();
        let (point, radius) = (point.as_dvec3().into(), bounded(radius));
        let found = self.history().and_then(|history| history.targets_near(point, radius, time, accepts).ok());
        found.into_iter().flatten().filter_map(|near| {
            let actor = self.actors.entity(near.target)?;
            Some(RewoundHit { actor, zone: near.zone, distance: near.distance as f32, at: vec3(near.at) })
        })
    }

    fn history(&self) -> Option<&History> {
        Some(self.server.for_queries()?.history())
    }

    /// It reads the newest record and not `Life`, which the game's system may want to write.
    fn entity(&self, then: &TargetPose<'_>) -> Option<Entity> {
        self.server.poses.get(then.id()).filter(|now| now.life.number() == then.life())?;
        self.actors.entity(then.id())
    }
}

/// An endless length is cut. A NaN stays, for the core to refuse.
fn bounded(metres: f32) -> f64 {
    metres.clamp(f32::NEG_INFINITY, FURTHEST).into()
}
