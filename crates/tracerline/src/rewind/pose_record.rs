//! One record of poses, and the interval from it to the next.

use crate::base::by_id::{find_by_id, sort_by_id};
use crate::base::error::Error;
use crate::base::id::ActorId;
use crate::geometry::boxes::Boxes;
use crate::geometry::extent::Extent;
use crate::model::target::Target;
use crate::rewind::body::{Body, Onward};
use crate::rewind::limb::Hitboxes;
use crate::rewind::motion::{Keyframe, Motion};
use crate::rewind::rigs::{Before, Rigs};

/// Every target at one moment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub time: f64,
    /// By rising id, and none twice.
    pub bodies: Vec<Body>,
    /// Those numbers of the hitboxes that their rigs do not hold.
    pub numbers: Vec<f32>,
    /// At each body's index, a box that holds it until the next record.
    pub boxes: Boxes,
    pub has_movers: bool,
    /// The first body's.
    lowest_id: u32,
}

impl Record {
    /// Empties it. It is not in order again until [`Self::finish`].
    pub fn begin(&mut self, time: f64) {
        self.time = time;
        self.bodies.clear();
        self.numbers.clear();
    }

    /// `like` is a record in which the target's hitboxes are probably much the same.
    #[inline]
    pub fn add(&mut self, target: &Target<'_>, like: Option<&Self>, rigs: &mut Rigs) -> Result<(), Error> {
        target.check_but_hitboxes()?;
        let before = like.and_then(|like| {
            let body = find_by_id(&like.bodies, target.id, self.bodies.len(), |body| body.id)?;
            Some(Before { posture: body.posture, numbers: &like.numbers })
        });
        let (posture, extent) = rigs.store(target.hitboxes, before, self.time, &mut self.numbers)?;
        self.bodies.push(Body::new(target, posture, extent));
        Ok(())
    }

    /// Puts the bodies in order, and works out the fields that follow from them.
    pub fn finish(&mut self, rigs: &Rigs) -> Result<(), Error> {
        sort_by_id(&mut self.bodies, |body| body.id)?;
        self.boxes.resize(self.bodies.len());
        for (index, body) in self.bodies.iter().enumerate() {
            let has_hitboxes = rigs.hitboxes(body.posture, &self.numbers).len() > 0;
            self.boxes.set(index, if has_hitboxes { body.extent() } else { Extent::NOTHING });
        }
        self.lowest_id = self.bodies.first().map_or(0, |body| body.id.0);
        self.has_movers = self.bodies.iter().any(|body| body.material.is_some());
        Ok(())
    }

    /// Joins each body to its pose in the next record. Both are sorted by id, so one walk pairs them.
    pub fn link(&mut self, next: &Self, rigs: &Rigs) {
        debug_assert!(self.time < next.time);
        let mut next_index = 0;
        for (index, body) in self.bodies.iter_mut().enumerate() {
            while next.bodies.get(next_index).is_some_and(|other| other.id < body.id) {
                next_index += 1;
            }
            let is_it = |later: &&Body| later.id == body.id && later.life == body.life && !later.teleported;
            let Some(later) = next.bodies.get(next_index).filter(is_it) else { continue };
            body.next = next_index as u16;
            if body.onward != Onward::Stays {
                continue;
            }
            let morphs = body.posture.rig == later.posture.rig
                || rigs.hitboxes(body.posture, &self.numbers).morph_into(next.hitboxes(later, rigs));
            body.onward = if morphs { Onward::Morphs } else { Onward::Moves };
            let extent = self.boxes.get(index);
            if !extent.is_nothing() {
                self.boxes.set(index, body.swept_extent(later, extent, next.boxes.get(next_index)));
            }
        }
    }

    /// `body` is one of its own.
    #[inline]
    pub fn hitboxes<'a>(&'a self, body: &Body, rigs: &'a Rigs) -> Hitboxes<'a> {
        rigs.hitboxes(body.posture, &self.numbers)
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
    pub rigs: &'a Rigs,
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
        let first = Keyframe { body, hitboxes: self.record.hitboxes(body, self.rigs) };
        let second = self.next.filter(|_| body.onward != Onward::Stays).map_or(first, |next| {
            let body = &next.bodies[usize::from(body.next)];
            Keyframe { body, hitboxes: next.hitboxes(body, self.rigs) }
        });
        debug_assert_eq!(second.body.id, body.id);
        Motion::new(first, second)
    }
}
