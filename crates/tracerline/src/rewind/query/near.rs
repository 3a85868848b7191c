//! The targets near a point at a time.

use glam::DVec3;

use crate::base::error::Error;
use crate::base::id::ActorId;
use crate::base::limits;
use crate::base::name::Zone;
use crate::geometry::extent::FatSegment;
use crate::geometry::solid::Solid;
use crate::geometry::transform::Transform;
use crate::rewind::body::Body;
use crate::rewind::history::History;
use crate::rewind::query::pose::TargetPose;
use crate::rewind::query::ray::MAX_DISTANCE;

/// A target near a point, and its hitbox that is nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearTarget {
    /// Who it is.
    pub target: ActorId,
    /// The life that it was in.
    pub life: u32,
    /// The hitbox's index among the target's.
    pub hitbox: usize,
    /// The hitbox's zone.
    pub zone: Zone,
    /// From the point to the hitbox's surface; negative if the point is inside.
    pub distance: f64,
    /// The hitbox's nearest point; the point itself, if that is inside.
    pub at: [f64; 3],
}

/// A hitbox near a point.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "server"), expect(dead_code, reason = "only splash looks beyond the nearest point"))]
pub(crate) struct NearHitbox {
    pub zone: Zone,
    /// Its nearest point.
    pub point: DVec3,
    /// Has its origin at the solid's centre.
    pub frame: Transform,
    pub solid: Solid,
}

impl History {
    /// The targets and movers that `filter` accepts and that have a hitbox within `radius` of `point` at `time`.
    /// Each comes once, by rising id.
    ///
    /// ```
    /// use tracerline::{ActorId, History, Hitbox, Target, Zone};
    ///
    /// let body = [Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.5)];
    /// let crowd = [(1, 0.0), (2, 4.0), (3, -2.0), (4, 9.0)].map(|(id, x)| Target::new(ActorId(id), [x, 0.0, 0.0], &body));
    /// let mut history = History::new(2.0)?;
    /// history.record(0.0, &crowd)?;
    /// // Lightning jumps from actor 1 to the nearest other within 5 m.
    /// let in_range = history.targets_near([0.0; 3], 5.0, 0.0, |pose| pose.id() != ActorId(1))?;
    /// let next = in_range.min_by(|a, b| a.distance.total_cmp(&b.distance)).unwrap();
    /// assert_eq!((next.target, next.distance), (ActorId(3), 1.5));
    /// # Ok::<(), tracerline::Error>(())
    /// ```
    pub fn targets_near(
        &self,
        point: [f64; 3],
        radius: f64,
        time: f64,
        filter: impl FnMut(&TargetPose<'_>) -> bool,
    ) -> Result<impl Iterator<Item = NearTarget>, Error> {
        let point = limits::position("the query's point", point)?;
        let radius = limits::within("the query's radius", radius, 0.0, MAX_DISTANCE)?;
        let ball = FatSegment::new(point, point, radius);
        let candidates =
            self.poses_at(time)?.filter(move |pose| ball.touches(&pose.interval.record.boxes.get(pose.index)));
        let nearest = candidates.filter(filter).filter_map(move |pose| pose.nearest_hitbox(point));
        Ok(nearest.filter(move |near| near.distance <= radius))
    }

    /// Visits every hitbox within `radius` of `point` at `time`, and not only each target's nearest, which cover may
    /// hide.
    pub(crate) fn visit_hitboxes_near(
        &self,
        point: DVec3,
        radius: f64,
        time: f64,
        mut visit: impl FnMut(&Body, NearHitbox),
    ) {
        let Some(moment) = self.moment(time) else { return };
        moment.interval.record.boxes.visit(self.instructions, &FatSegment::new(point, point, radius), |index| {
            let motion = moment.pose(index).motion();
            let transform = motion.transform(moment.fraction);
            let local = transform.to_local(point);
            for (index, zone) in motion.hitboxes.zones().enumerate() {
                let (center, solid) = motion.hitbox(index, moment.fraction);
                let nearest = center + solid.nearest(local - center);
                if nearest.distance(local) < radius {
                    let frame = Transform { position: transform.to_world(center), ..transform };
                    visit(motion.body, NearHitbox { zone, point: transform.to_world(nearest), frame, solid });
                }
            }
        });
    }
}

impl TargetPose<'_> {
    /// A tie goes to the first. `None` if it has no hitboxes.
    fn nearest_hitbox(&self, point: DVec3) -> Option<NearTarget> {
        let motion = self.motion();
        let transform = motion.transform(self.fraction);
        let local = transform.to_local(point);
        let (hitbox, distance) = motion.nearest_hitbox(self.fraction, local)?;
        let (center, solid) = motion.hitbox(hitbox, self.fraction);
        let at = transform.to_world(center + solid.nearest(local - center)).into();
        Some(NearTarget {
            target: self.id(),
            life: self.life(),
            hitbox,
            zone: motion.hitboxes.zone(hitbox),
            distance,
            at,
        })
    }
}
