//! One record of poses, and the interval from it to the next.

use crate::base::by_id::{find_by_id, sort_by_id};
use crate::base::error::Error;
use crate::base::id::ActorId;
use crate::geometry::boxes::Boxes;
use crate::geometry::shape::Hitbox;
use crate::model::target::Target;
use crate::rewind::body::Body;
use crate::rewind::motion::{Keyframe, Motion};

/// Every target at one moment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub time: f64,
    /// By rising id, and none twice.
    pub bodies: Vec<Body>,
    /// Each body names its own range of these.
    pub hitboxes: Vec<Hitbox>,
    /// At each body's index, a box that holds it until the next record.
    pub boxes: Boxes,
    pub has_movers: bool,
    /// The first body's.
    lowest_id: u32,
}

impl Record {
    /// Replaces all that it holds. After an error it must be filled again before it is used.
    pub fn fill<'a>(&mut self, time: f64, targets: impl Iterator<Item = &'a Target<'a>>) -> Result<(), Error> {
        self.time = time;
        self.bodies.clear();
        self.hitboxes.clear();
        for target in targets {
            self.add(target)?;
        }
        self.finish()
    }

    /// It is not in order again until [`Self::finish`].
    #[inline]
    pub fn add(&mut self, target: &Target<'_>) -> Result<(), Error> {
        self.bodies.push(Body::new(target, self.hitboxes.len())?);
        self.hitboxes.extend_from_slice(target.hitboxes);
        Ok(())
    }

    /// Puts the bodies in order, and works out the fields that follow from them.
    pub fn finish(&mut self) -> Result<(), Error> {
        sort_by_id(&mut self.bodies, |body| body.id)?;
        self.boxes.resize(self.bodies.len());
        for (index, body) in self.bodies.iter().enumerate() {
            self.boxes.set(index, body.extent);
        }
        self.lowest_id = self.bodies.first().map_or(0, |body| body.id.0);
        self.has_movers = self.bodies.iter().any(|body| body.material.is_some());
        Ok(())
    }

    /// Joins each body to its pose in the next record. Both are sorted by id, so one walk pairs them.
    pub fn link(&mut self, next: &Self) {
        debug_assert!(self.time < next.time);
        let mut next_index = 0;
        for (index, body) in self.bodies.iter_mut().enumerate() {
            while next.bodies.get(next_index).is_some_and(|other| other.id < body.id) {
                next_index += 1;
            }
            if let Some(later) = next.bodies.get(next_index)
                && later.id == body.id
                && let Some(extent) = body.link(later, next_index)
            {
                self.boxes.set(index, extent);
            }
        }
    }

    #[inline]
    pub fn index_of(&self, id: ActorId) -> Option<usize> {
        self.bodies.element_offset(self.body(id)?)
    }

    #[inline]
    pub fn body(&self, id: ActorId) -> Option<&Body> {
        find_by_id(&self.bodies, id, self.likely_index(id), |body| body.id)
    }

    /// Most games number their actors without gaps.
    #[inline]
    pub fn likely_index(&self, id: ActorId) -> usize {
        id.0.wrapping_sub(self.lowest_id) as usize
    }
}

/// The time from one record to the next.
#[derive(Clone, Copy)]
pub(crate) struct Interval<'a> {
    pub record: &'a Record,
    /// `None` after the newest record, when everything holds still.
    pub next: Option<&'a Record>,
}

impl<'a> Interval<'a> {
    /// How much of it has passed, from 0 to 1, so many seconds after its start.
    #[inline]
    pub fn fraction_after(self, seconds: f64) -> f64 {
        self.next.map_or(0.0, |next| (seconds / (next.time - self.record.time)).clamp(0.0, 1.0))
    }

    /// `body` is one of the first record's. If it is not linked to the next, it holds still.
    #[inline]
    pub fn motion(self, body: &'a Body) -> Motion<'a> {
        let first = Keyframe { body, all_hitboxes: &self.record.hitboxes };
        let second = match (self.next, body.next) {
            (Some(next), Some(index)) => Keyframe { body: &next.bodies[index as usize], all_hitboxes: &next.hitboxes },
            _ => first,
        };
        debug_assert_eq!(second.body.id, body.id);
        Motion::new(first, second)
    }
}
