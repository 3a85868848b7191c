//! A ray against the targets at a time.

use glam::DVec3;

use crate::base::error::Error;
use crate::base::id::ActorId;
use crate::base::limits;
use crate::base::name::Zone;
use crate::geometry::extent::FatSegment;
use crate::geometry::level::Ray;
use crate::rewind::history::History;
use crate::rewind::query::pose::TargetPose;

/// The longest ray and the widest radius of a query, in metres. It spans the world from corner to corner.
pub(crate) const MAX_DISTANCE: f64 = 4.0 * limits::MAX_COORDINATE;

/// The first hitbox on a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TargetHit {
    /// Whose it is.
    pub target: ActorId,
    /// The life that the target was in.
    pub life: u32,
    /// Its index among the target's hitboxes.
    pub hitbox: usize,
    /// Its zone.
    pub zone: Zone,
    /// How far the ray went: 0 to its length, and 0 if it starts in touch.
    pub distance: f64,
    /// The point of the hitbox that is touched; the ray's origin, if that is inside.
    pub at: [f64; 3],
    /// The hitbox's outward unit normal there.
    pub normal: [f64; 3],
}

impl History {
    /// The first hitbox that a ray meets at `time`, among the targets and movers that `filter` accepts.
    ///
    /// With a `radius` above 0 it is a sphere cast, against movers too. The direction may have any length but zero.
    /// Ties go to the lowest id, then to the first hitbox.
    ///
    /// ```
    /// use tracerline::{ActorId, History, Hitbox, Ray, Target, Zone};
    ///
    /// let body = [Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.5)];
    /// let (attacker, victim) = (ActorId(1), ActorId(2));
    /// let mut history = History::new(2.0)?;
    /// for (time, z) in [(0.0, -3.0), (1.0, 3.0)] {
    ///     history.record(time, &[Target::new(attacker, [0.0; 3], &body), Target::new(victim, [2.0, 0.0, z], &body)])?;
    /// }
    /// // A punch with a fist of 0.25 m, at the attacker's view time.
    /// let punch = Ray::new([0.0; 3], [1.0, 0.0, 0.0], 2.0);
    /// let hit = history.cast_ray(punch, 0.25, 0.5, |pose| pose.id() != attacker)?.unwrap();
    /// assert_eq!((hit.target, hit.distance, hit.at), (victim, 1.25, [1.5, 0.0, 0.0]));
    /// # Ok::<(), tracerline::Error>(())
    /// ```
    pub fn cast_ray(
        &self,
        ray: Ray,
        radius: f64,
        time: f64,
        mut filter: impl FnMut(&TargetPose<'_>) -> bool,
    ) -> Result<Option<TargetHit>, Error> {
        let origin = limits::position("the ray's origin", ray.origin)?;
        let direction = limits::direction("the ray's direction", ray.direction)?;
        let length = limits::within("the ray's length", ray.length, 0.0, MAX_DISTANCE)?;
        let radius = limits::within("the ray's radius", radius, 0.0, MAX_DISTANCE)?;
        let Some(moment) = self.checked_moment(time)? else { return Ok(None) };

        let cast = SphereCast { origin, direction, length, radius };
        let segment = FatSegment::new(origin, origin + direction * length, radius);
        let mut first: Option<TargetHit> = None;
        moment.interval.record.boxes.visit(self.instructions, &segment, |index| {
            let pose = moment.pose(index);
            if filter(&pose) {
                cast.keep_first_hit(&pose, &mut first);
            }
        });
        Ok(first)
    }
}

/// A ray that has been checked.
struct SphereCast {
    origin: DVec3,
    /// A unit vector.
    direction: DVec3,
    length: f64,
    radius: f64,
}

impl SphereCast {
    /// Replaces `first` wherever one of the target's hitboxes comes sooner.
    fn keep_first_hit(&self, pose: &TargetPose<'_>, first: &mut Option<TargetHit>) {
        let motion = pose.motion();
        let transform = motion.transform(pose.fraction);
        let origin = transform.to_local(self.origin);
        let span = transform.rotation.conjugate() * self.direction * self.length;
        for (index, zone) in motion.hitboxes.zones().enumerate() {
            let (center, solid) = motion.hitbox(index, pose.fraction);
            let Some(along) = solid.enter(origin - center, span, self.radius) else { continue };
            let distance = along * self.length;
            if first.is_some_and(|earlier| earlier.distance <= distance) {
                continue;
            }
            let ball = origin - center + span * along;
            let touched = solid.nearest(ball);
            // A ball on a box's edge has a normal of its own. A thin ray has none, and takes a face's.
            let normal = if ball.distance(touched) > 1e-6 { (ball - touched).normalize() } else { solid.normal(ball) };
            *first = Some(TargetHit {
                target: pose.id(),
                life: pose.life(),
                hitbox: index,
                zone,
                distance,
                at: transform.to_world(center + touched).into(),
                normal: (transform.rotation * normal).into(),
            });
        }
    }
}
