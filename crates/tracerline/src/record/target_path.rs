//! Follows a target from one record to the next, so that a report can search for where a pellet came nearest to it.

use glam::DVec3;

use crate::base::name::Zone;
use crate::rewind::motion::Motion;
use crate::rewind::query::pose::TargetPose;

/// A target's way through the interval that a pose lies in. A fraction of 0 is its start, and 1 its end.
///
/// A query by time cannot give that end, where the next record is in force, and would find the target anew for each
/// of a search's many questions.
#[derive(Clone, Copy, Debug)]
pub struct TargetPath<'a>(Motion<'a>);

impl<'a> TargetPath<'a> {
    pub fn of(pose: &TargetPose<'a>) -> Self {
        Self(pose.motion())
    }

    /// The centre and radius of a sphere that holds the target all the way. It is far cheaper than [`Self::of`].
    #[inline]
    pub fn bounding_sphere(pose: &TargetPose<'_>) -> Option<(DVec3, f64)> {
        let extent = pose.interval.record.boxes.get(pose.index);
        (!extent.is_nothing()).then(|| (extent.center.as_dvec3(), extent.half.length().into()))
    }

    /// One for each hitbox. The other calls take an index among these.
    pub fn zones(&self) -> impl ExactSizeIterator<Item = Zone> + use<'a> {
        self.0.hitboxes.zones()
    }

    /// Takes a point from the target's own frame to the world.
    pub fn to_world(self, point: DVec3, fraction: f64) -> DVec3 {
        self.0.transform(fraction).to_world(point)
    }

    /// Takes a point from the world to the target's own frame.
    pub fn to_local(self, point: DVec3, fraction: f64) -> DVec3 {
        self.0.transform(fraction).to_local(point)
    }

    /// The cosine of half the angle through which it turns.
    pub fn half_turn_cosine(&self) -> f64 {
        self.0.from.rotation.dot(self.0.to.rotation).abs().min(1.0)
    }

    /// The centre, in the target's own frame, and the radius of a sphere that holds a hitbox.
    pub fn hitbox_sphere(&self, hitbox: usize, fraction: f64) -> (DVec3, f64) {
        let (center, solid) = self.0.hitbox(hitbox, fraction);
        (center, solid.reach())
    }

    /// From a hitbox's surface to a point in the world; negative if that is inside.
    pub fn distance(&self, hitbox: usize, fraction: f64, point: DVec3) -> f64 {
        let (center, solid) = self.0.hitbox(hitbox, fraction);
        solid.distance(self.to_local(point, fraction) - center)
    }

    /// The hitbox that is nearest to a point in the world. A tie goes to the first.
    pub fn nearest_hitbox(&self, fraction: f64, point: DVec3) -> Option<usize> {
        self.0.nearest_hitbox(fraction, self.to_local(point, fraction)).map(|(hitbox, _)| hitbox)
    }

    /// A hitbox's point that is nearest to a point in the world.
    pub fn nearest(&self, hitbox: usize, fraction: f64, point: DVec3) -> DVec3 {
        let (center, solid) = self.0.hitbox(hitbox, fraction);
        self.to_world(center + solid.nearest(self.to_local(point, fraction) - center), fraction)
    }
}
