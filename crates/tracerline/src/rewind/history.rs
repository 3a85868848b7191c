//! The targets' recent poses.

use fearless_simd::Level as Instructions;

use crate::base::by_id::{find_by_id, sort_by_id};
use crate::base::error::Error;
use crate::base::id::ActorId;
use crate::base::limits::{self, MAX_HITBOXES, MAX_TARGETS};
use crate::base::prefetch::prefetch;
use crate::base::time::SIMULTANEOUS;
use crate::geometry::boxes::Boxes;
use crate::geometry::shape::Hitbox;
use crate::model::target::Target;
use crate::rewind::pose::{Body, Motion};

const MAX_RECORDS: usize = 2048;

/// Every target at one moment, by rising id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub time: f64,
    pub bodies: Vec<Body>,
    pub hitboxes: Vec<Hitbox>,
    pub boxes: Boxes,
    pub has_movers: bool,
    lowest_id: u32,
}

impl Record {
    fn fill<'a>(&mut self, time: f64, targets: impl Iterator<Item = &'a Target<'a>>) -> Result<(), Error> {
        self.time = time;
        self.bodies.clear();
        self.hitboxes.clear();
        for target in targets {
            self.add(target)?;
        }
        self.finish()
    }

    #[inline]
    fn add(&mut self, target: &Target<'_>) -> Result<(), Error> {
        self.bodies.push(Body::new(target, self.hitboxes.len())?);
        self.hitboxes.extend_from_slice(target.hitboxes);
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Error> {
        sort_by_id(&mut self.bodies, |body| body.id)?;
        self.boxes.resize(self.bodies.len());
        self.bodies.iter().enumerate().for_each(|(index, body)| self.boxes.set(index, body.extent));
        self.lowest_id = self.bodies.first().map_or(0, |body| body.id.0);
        self.has_movers = self.bodies.iter().any(|body| body.material.is_some());
        Ok(())
    }

    fn link(&mut self, next: &Self) {
        let mut follower = 0;
        for (index, body) in self.bodies.iter_mut().enumerate() {
            while next.bodies.get(follower).is_some_and(|follower| follower.id < body.id) {
                follower += 1;
            }
            let same = next.bodies.get(follower).filter(|follower| follower.id == body.id);
            if let Some(extent) = same.and_then(|same| body.link(same, follower)) {
                self.boxes.set(index, extent);
            }
        }
    }

    #[inline]
    fn body(&self, id: ActorId) -> Option<&Body> {
        find_by_id(&self.bodies, id, self.guess(id), |body| body.id)
    }

    /// Most games number their actors without gaps.
    #[inline]
    fn guess(&self, id: ActorId) -> usize {
        id.0.wrapping_sub(self.lowest_id) as usize
    }

    /// A body that has no pose in the next record holds still until then.
    #[inline]
    pub fn motion<'a>(&'a self, body: &'a Body, next: Option<&'a Self>) -> Motion<'a> {
        let here = (body, &self.hitboxes[..]);
        let there = next.zip(body.next).map(|(next, index)| (&next.bodies[index as usize], &next.hitboxes[..]));
        Motion::new(here, there.unwrap_or(here))
    }
}

/// The targets' recent poses. A server has one inside; a game needs its own only to use the link alone.
#[derive(Clone, Debug)]
pub struct History {
    pub(crate) records: Vec<Record>,
    pub(crate) instructions: Instructions,
    /// The next record, while it is checked.
    staged: Record,
    spare: Vec<Record>,
    seconds: f64,
}

impl History {
    /// Keeps the last `seconds` of records, and at most 2,048 of them.
    pub fn new(seconds: f64) -> Result<Self, Error> {
        Ok(Self {
            records: Vec::with_capacity(256),
            instructions: Instructions::new(),
            staged: Record::default(),
            spare: Vec::with_capacity(256),
            seconds: limits::within("the history's length", seconds, 0.0, 60.0)?,
        })
    }

    /// Adds every target's pose at `time`, which must be later than the last record's.
    pub fn record(&mut self, time: f64, targets: &[Target<'_>]) -> Result<(), Error> {
        limits::time("the record's time", time)?;
        if let Some(previous) = self.newest_time().filter(|&previous| time <= previous) {
            return Err(Error::OutOfOrder { what: "the record's time", time, previous });
        }
        self.stage(time, targets.iter(), targets)?;
        // Judged before the new record is added, so that a long gap drops nothing that a flight has yet to cross.
        self.forget_before(self.newest_time().unwrap_or(time) - self.seconds);
        self.commit();
        Ok(())
    }

    /// The time of the last record.
    pub fn newest_time(&self) -> Option<f64> {
        self.records.last().map(|record| record.time)
    }

    /// Starts to fetch what the next record will need.
    pub(crate) fn prefetch(&self) {
        prefetch(&self.records);
        prefetch(&self.spare);
        prefetch(&self.staged.bodies);
        prefetch(&self.staged.hitboxes);
    }

    /// Checks some of `all` the targets by making them the staged record.
    pub(crate) fn stage<'a>(
        &mut self,
        time: f64,
        targets: impl Iterator<Item = &'a Target<'a>>,
        all: &[Target<'_>],
    ) -> Result<(), Error> {
        limits::count("the number of targets", all.len(), 0, MAX_TARGETS)?;
        let record = &mut self.staged;
        // Room for all, so that a later record with more of them allocates nothing.
        if record.bodies.capacity() < all.len() {
            let hitboxes: usize = all.iter().map(|target| target.hitboxes.len().min(MAX_HITBOXES)).sum();
            record.bodies.reserve(all.len() - record.bodies.len());
            record.hitboxes.reserve(hitboxes.saturating_sub(record.hitboxes.len()));
            record.boxes.resize(all.len());
        }
        record.fill(time, targets)
    }

    /// Makes the staged record the newest.
    pub(crate) fn commit(&mut self) {
        let record = std::mem::replace(&mut self.staged, self.spare.pop().unwrap_or_default());
        if let Some(previous) = self.records.last_mut() {
            previous.link(&record);
        }
        self.records.push(record);
    }

    /// Adds a target to the newest record, if it is valid and not there yet.
    pub(crate) fn fill_in(&mut self, target: &Target<'_>) {
        if let Some(record) = self.records.last_mut().filter(|record| record.body(target.id).is_none()) {
            _ = record.add(target).and_then(|()| record.finish());
        }
    }

    /// Keeps the record in force at `time`, and the later ones.
    pub(crate) fn forget_before(&mut self, time: f64) {
        let superseded = self.records.iter().skip(1).take_while(|next| next.time <= time + SIMULTANEOUS).count();
        self.spare.extend(self.records.drain(..superseded.max((self.records.len() + 1).saturating_sub(MAX_RECORDS))));
    }

    pub(crate) fn clear(&mut self) {
        self.spare.append(&mut self.records);
    }

    /// The record in force at `time`; the oldest stands in for all time before it.
    #[inline]
    pub(crate) fn index_at(&self, time: f64) -> usize {
        self.records.iter().rposition(|record| record.time <= time + SIMULTANEOUS).unwrap_or(0)
    }

    /// An actor as it was at `time`, or else as it was first recorded after that, or else last before.
    #[inline]
    pub(crate) fn body_near(&self, id: ActorId, time: f64) -> Option<&Body> {
        let index = self.index_at(time);
        let elsewhere = || {
            self.records[index..].iter().chain(self.records[..index].iter().rev()).find_map(|record| record.body(id))
        };
        self.records.get(index)?.body(id).or_else(elsewhere)
    }

    /// Starts to fetch the likely places of what [`Self::trail`] will give, which lie far apart.
    #[inline]
    pub(crate) fn prefetch_trail(&self, id: ActorId, time: f64) {
        for record in &self.records[self.index_at(time)..] {
            record.bodies.get(record.guess(id)).into_iter().for_each(|body| prefetch(std::slice::from_ref(body)));
        }
    }

    /// An actor's poses from the record in force at `time` on, each with its time. There are two at least, where there
    /// are two records, so that they give a velocity.
    pub(crate) fn trail(&self, id: ActorId, time: f64) -> impl Iterator<Item = (f64, Option<&Body>)> {
        let first = self.index_at(time).min(self.records.len().saturating_sub(2));
        self.records[first..].iter().map(move |record| (record.time, record.body(id)))
    }
}
