//! A target's pose at a time.

use std::fmt;

use crate::base::error::Error;
use crate::base::id::{ActorId, Team};
use crate::base::limits;
use crate::base::name::Material;
use crate::rewind::body::Body;
use crate::rewind::history::History;
use crate::rewind::motion::Motion;
use crate::rewind::pose_record::Interval;
use crate::rewind::query::hitbox::{WorldHitbox, WorldShape};

/// One target at one moment. It is a view into a [`History`], and works out only what it is asked for.
#[derive(Clone, Copy)]
pub struct TargetPose<'a> {
    pub(crate) interval: Interval<'a>,
    /// The target's index in the interval's first record.
    pub(crate) index: usize,
    /// How much of the interval has passed, from 0 to 1.
    pub(crate) fraction: f64,
}

impl History {
    /// A target as it was at `time`. `None` if the record in force then does not have it.
    ///
    /// ```
    /// use tracerline::{ActorId, History, Target};
    ///
    /// let mut history = History::new(2.0)?;
    /// history.record(0.0, &[Target::new(ActorId(1), [0.0, 0.0, 0.0], &[])])?;
    /// history.record(1.0, &[Target::new(ActorId(1), [8.0, 0.0, 0.0], &[])])?;
    /// let pose = history.pose_at(ActorId(1), 0.25)?.unwrap();
    /// assert_eq!(pose.position(), [2.0, 0.0, 0.0]);
    /// # Ok::<(), tracerline::Error>(())
    /// ```
    pub fn pose_at(&self, target: ActorId, time: f64) -> Result<Option<TargetPose<'_>>, Error> {
        let Some(moment) = self.checked_moment(time)? else { return Ok(None) };
        let index = moment.interval.record.bodies.binary_search_by_key(&target, |body| body.id);
        Ok(index.ok().map(|index| moment.pose(index)))
    }

    /// Every target as it was at `time`, by rising id.
    ///
    /// ```
    /// use tracerline::{ActorId, History, Hitbox, Target, WorldShape, Zone};
    ///
    /// let head = [Hitbox::sphere(Zone::named("head"), [0.0, 1.5, 0.0], 0.25)];
    /// let mut history = History::new(2.0)?;
    /// history.record(0.0, &[Target::new(ActorId(1), [8.0, 0.0, 0.0], &head)])?;
    /// let hitboxes = history.poses_at(0.0)?.flat_map(|pose| pose.hitboxes());
    /// let shapes: Vec<WorldShape> = hitboxes.map(|hitbox| hitbox.shape).collect();
    /// assert_eq!(shapes, [WorldShape::Sphere { center: [8.0, 1.5, 0.0], radius: 0.25 }]);
    /// # Ok::<(), tracerline::Error>(())
    /// ```
    pub fn poses_at(&self, time: f64) -> Result<impl Iterator<Item = TargetPose<'_>>, Error> {
        let moment = self.checked_moment(time)?;
        let mut indices = 0..moment.map_or(0, |moment| moment.interval.record.bodies.len());
        Ok(std::iter::from_fn(move || Some(moment?.pose(indices.next()?))))
    }

    /// `None` if there are no records.
    pub(crate) fn moment(&self, time: f64) -> Option<Moment<'_>> {
        let interval = self.interval(self.index_at(time))?;
        Some(Moment { interval, fraction: interval.fraction_after(time - interval.record.time) })
    }

    pub(crate) fn checked_moment(&self, time: f64) -> Result<Option<Moment<'_>>, Error> {
        Ok(self.moment(limits::time("the query's time", time)?))
    }
}

/// A time, as a place between two records.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub interval: Interval<'a>,
    pub fraction: f64,
}

impl<'a> Moment<'a> {
    #[inline]
    pub fn pose(self, index: usize) -> TargetPose<'a> {
        TargetPose { interval: self.interval, index, fraction: self.fraction }
    }
}

impl<'a> TargetPose<'a> {
    /// Who it is.
    #[inline]
    pub fn id(&self) -> ActorId {
        self.body().id
    }

    /// The life that it was in. Compare it with the present one before dealing damage.
    #[inline]
    pub fn life(&self) -> u32 {
        self.body().life
    }

    /// Its side, if it had one.
    #[inline]
    pub fn team(&self) -> Option<Team> {
        self.body().team
    }

    /// What it is made of, if it is a mover.
    #[inline]
    pub fn material(&self) -> Option<Material> {
        self.body().material
    }

    /// Where its hitboxes are measured from.
    pub fn position(&self) -> [f64; 3] {
        self.motion().transform(self.fraction).position.into()
    }

    /// A unit quaternion, `[x, y, z, w]`.
    pub fn rotation(&self) -> [f64; 4] {
        self.motion().transform(self.fraction).rotation.into()
    }

    /// Its hitboxes in the world, in the order in which they were recorded.
    pub fn hitboxes(&self) -> impl ExactSizeIterator<Item = WorldHitbox> + use<'a> {
        let motion = self.motion();
        let fraction = self.fraction;
        let transform = motion.transform(fraction);
        motion.hitboxes.zones().enumerate().map(move |(index, zone)| {
            let (center, solid) = motion.hitbox(index, fraction);
            WorldHitbox { zone, shape: WorldShape::new(transform, center, solid) }
        })
    }

    #[inline]
    pub(crate) fn body(&self) -> &'a Body {
        &self.interval.record.bodies[self.index]
    }

    #[inline]
    pub(crate) fn motion(&self) -> Motion<'a> {
        self.interval.motion(self.body())
    }
}

impl fmt::Debug for TargetPose<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("TargetPose")
            .field("id", &self.id())
            .field("life", &self.life())
            .field("position", &self.position())
            .finish_non_exhaustive()
    }
}
