//! What abilities need of a target's surface: a place to stick to, a side to bounce off, and the zones behind it.

use glam::DVec3;

use crate::base::id::ActorId;
use crate::base::limits::MAX_BODY_SPEED;
use crate::base::name::{Material, Zone};
use crate::model::anchor::Anchor;
use crate::rewind::history::History;
use crate::rewind::narrowphase::CoverTouch;
use crate::rewind::query::pose::TargetPose;
use crate::rewind::sweep::Touch;

/// A velocity is read this many seconds early, since nothing moves after the newest record.
const JUST_BEFORE: f64 = 1e-4;

/// Where an [`Anchor`] is at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Perch {
    pub position: DVec3,
    pub normal: DVec3,
    /// Its carrier's.
    pub life: u32,
}

impl History {
    pub(crate) fn pose_of(&self, target: ActorId, time: f64) -> Option<TargetPose<'_>> {
        let moment = self.moment(time)?;
        Some(moment.pose(moment.interval.record.index_of(target)?))
    }

    /// How fast a target's position moves. It is zero across a teleport.
    pub(crate) fn velocity_of(&self, target: ActorId, time: f64) -> DVec3 {
        let velocity = self.pose_of(target, time - JUST_BEFORE).and_then(|pose| {
            let motion = pose.motion();
            Some((motion.to.position - motion.from.position) / (pose.interval.next?.time - pose.interval.record.time))
        });
        velocity.unwrap_or_default().clamp_length_max(MAX_BODY_SPEED)
    }

    /// The place on a target that is nearest to a point.
    pub(crate) fn anchor_at(&self, target: ActorId, time: f64, point: DVec3) -> Option<Anchor> {
        let pose = self.pose_of(target, time)?;
        let motion = pose.motion();
        let local = motion.transform(pose.fraction).to_local(point);
        let (hitbox, _) = motion.nearest_hitbox(pose.fraction, local)?;
        let (center, solid) = motion.hitbox(hitbox, pose.fraction);
        Some(Anchor::new(target, hitbox as u8, &solid, local - center))
    }

    /// `None` if the carrier or its hitbox is not there.
    pub(crate) fn perch(&self, anchor: &Anchor, time: f64) -> Option<Perch> {
        let pose = self.pose_of(anchor.carrier, time)?;
        let motion = pose.motion();
        let hitbox = Some(usize::from(anchor.hitbox)).filter(|&hitbox| hitbox < motion.hitboxes.len())?;
        let (center, solid) = motion.hitbox(hitbox, pose.fraction);
        let (point, normal) = anchor.on(&solid);
        let transform = motion.transform(pose.fraction);
        Some(Perch {
            position: transform.to_world(center + point),
            normal: transform.rotation * normal,
            life: pose.life(),
        })
    }

    /// The same touch, with the target taken as a mover that nothing passes through.
    pub(crate) fn as_cover(&self, touch: &Touch, time: f64, heading: DVec3) -> Touch {
        let perch = self.anchor_at(touch.target, time, touch.point).and_then(|anchor| self.perch(&anchor, time));
        let normal = perch.map_or(-heading, |perch| perch.normal);
        let velocity = self.velocity_of(touch.target, time);
        Touch {
            cover: Some(CoverTouch { material: Material::TARGET, normal, velocity, depth: f64::INFINITY }),
            ..*touch
        }
    }

    /// The best of `zones` that a pellet would meet if it flew straight on through the target that it has touched,
    /// with the metres to there. `None` unless that is better than the touch's own.
    pub(crate) fn better_zone(
        &self,
        touch: &Touch,
        time: f64,
        heading: DVec3,
        radius: f64,
        zones: &[Zone],
    ) -> Option<(Zone, f64)> {
        let pose = self.pose_of(touch.target, time)?;
        let motion = pose.motion();
        let transform = motion.transform(pose.fraction);
        let from = transform.to_local(touch.at);
        let length = 2.0 * (motion.sphere().radius + radius);
        let span = transform.rotation.conjugate() * heading * length;
        zones.iter().take_while(|&&zone| zone != touch.zone).find_map(|&zone| {
            let hitboxes = (0..motion.hitboxes.len()).filter(|&index| motion.hitboxes.zone(index) == zone);
            let entries = hitboxes.filter_map(|index| {
                let (center, solid) = motion.hitbox(index, pose.fraction);
                solid.enter(from - center, span, radius)
            });
            entries.reduce(f64::min).map(|fraction| (zone, fraction * length))
        })
    }
}
