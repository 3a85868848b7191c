//! The targets' recent poses.

use fearless_simd::Level as Instructions;

use crate::base::error::Error;
use crate::base::id::ActorId;
use crate::base::limits::{self, MAX_HITBOXES, MAX_TARGETS};
use crate::base::name::Zone;
use crate::base::prefetch::prefetch;
use crate::base::time::SIMULTANEOUS;
use crate::model::target::Target;
use crate::rewind::body::Body;
use crate::rewind::limb::MAX_NUMBERS;
use crate::rewind::pose_record::{Interval, Record};
use crate::rewind::rigs::Rigs;

const MAX_RECORDS: usize = 2048;
const MAX_SECONDS: f64 = 60.0;
/// A record has room for all of its hitboxes' numbers to move, up to so many. Beyond that it grows with use.
const RESERVED_NUMBERS: usize = 1 << 14;

/// The targets' recent poses. A server has one inside; a game needs its own only to use the link alone.
///
/// A game can ask it about the targets as a shooter saw them: [`pose_at`](Self::pose_at),
/// [`poses_at`](Self::poses_at), [`cast_ray`](Self::cast_ray) and [`targets_near`](Self::targets_near). These allocate
/// nothing, know nothing of the level, and see just what a shot sees:
///
/// - Between two records, positions and hitboxes move in straight lines, and rotations turn the short way.
/// - A target that the next record leaves out, teleports or gives a new `life` holds still until that record.
/// - The oldest record stands for all earlier times, and the newest for all later ones. To refuse such a time, compare
///   it with [`oldest_time`](Self::oldest_time) and [`newest_time`](Self::newest_time).
#[derive(Clone, Debug)]
pub struct History {
    /// By rising time, and at most [`MAX_RECORDS`]. Each but the newest is linked to the next.
    pub(crate) records: Vec<Record>,
    /// The vector instructions that this processor has.
    pub(crate) instructions: Instructions,
    rigs: Rigs,
    /// The next record, while it is checked.
    staged: Record,
    /// Forgotten records, kept for their memory.
    spare: Vec<Record>,
    seconds: f64,
}

impl History {
    /// Keeps the last `seconds` of records, and at most 2,048 of them.
    pub fn new(seconds: f64) -> Result<Self, Error> {
        // With no seconds to keep, it only ever holds the last two records.
        let capacity = if seconds == 0.0 { 2 } else { 256 };
        Ok(Self {
            records: Vec::with_capacity(capacity),
            instructions: Instructions::new(),
            rigs: Rigs::new(),
            staged: Record::default(),
            spare: Vec::with_capacity(capacity),
            seconds: limits::within("the history's length", seconds, 0.0, MAX_SECONDS)?,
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

    /// The time of the first record that it still has.
    pub fn oldest_time(&self) -> Option<f64> {
        self.records.first().map(|record| record.time)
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
    }

    /// Checks `targets` by making them the staged record. They are some of `all`, which only says how much room to make.
    pub(crate) fn stage<'a>(
        &mut self,
        time: f64,
        targets: impl Iterator<Item = &'a Target<'a>>,
        all: &[Target<'_>],
    ) -> Result<(), Error> {
        limits::count("the number of targets", all.len(), 0, MAX_TARGETS)?;
        self.rigs.begin_record(self.oldest_time().unwrap_or(f64::INFINITY));
        if self.staged.bodies.capacity() < all.len() {
            self.make_room(all);
        }
        let (record, newest) = (&mut self.staged, self.records.last());
        record.begin(time);
        // A little more than the last, since a vector that ran out would double.
        let expected = newest.map_or(0, |newest| newest.numbers.len());
        if record.numbers.capacity() < expected + expected / 32 {
            record.numbers.reserve_exact(expected + expected / 16);
        }
        for target in targets {
            record.add(target, newest, &mut self.rigs)?;
        }
        record.finish(&self.rigs)
    }

    /// Room for all, so that a later record with more of them allocates nothing.
    #[cold]
    fn make_room(&mut self, all: &[Target<'_>]) {
        let hitboxes: usize = all.iter().map(|target| target.hitboxes.len().min(MAX_HITBOXES)).sum();
        self.rigs.reserve(all.len(), hitboxes);
        self.staged.begin(0.0);
        self.staged.bodies.reserve(all.len());
        self.staged.numbers.reserve_exact((hitboxes * MAX_NUMBERS).min(RESERVED_NUMBERS));
        self.staged.boxes.resize(all.len());
    }

    /// Makes the staged record the newest.
    pub(crate) fn commit(&mut self) {
        let record = std::mem::replace(&mut self.staged, self.spare.pop().unwrap_or_default());
        if let Some(previous) = self.records.last_mut() {
            previous.link(&record, &self.rigs);
        }
        self.records.push(record);
        self.rigs.keep_record();
    }

    /// Adds a target of the staged record to the newest, if it is valid and not there yet. A commit must follow.
    pub(crate) fn fill_in(&mut self, target: &Target<'_>) {
        let Some(record) = self.records.last_mut() else { return };
        if record.body(target.id).is_none() && record.add(target, Some(&self.staged), &mut self.rigs).is_ok() {
            let finished = record.finish(&self.rigs);
            debug_assert!(finished.is_ok(), "only an id that comes twice is refused");
            // The bodies have moved, and the record before names them by their places.
            if let [.., previous, newest] = &mut self.records[..] {
                previous.link(newest, &self.rigs);
            }
        }
    }

    /// Those of all hitboxes in the newest record.
    pub(crate) fn newest_zones(&self) -> impl Iterator<Item = Zone> {
        let newest = self.records.last().into_iter();
        newest.flat_map(|record| record.bodies.iter().flat_map(|body| record.hitboxes(body, &self.rigs).zones()))
    }

    /// Keeps the record in force at `time`, and the later ones, as far as that leaves room for one more.
    pub(crate) fn forget_before(&mut self, time: f64) {
        let superseded = self.records.iter().skip(1).take_while(|next| next.time <= time + SIMULTANEOUS).count();
        let too_many = (self.records.len() + 1).saturating_sub(MAX_RECORDS);
        self.spare.extend(self.records.drain(..superseded.max(too_many)));
    }

    pub(crate) fn clear(&mut self) {
        self.spare.append(&mut self.records);
    }

    /// The record in force at `time`; the oldest stands in for all time before it.
    #[inline]
    pub(crate) fn index_at(&self, time: f64) -> usize {
        self.records.iter().rposition(|record| record.time <= time + SIMULTANEOUS).unwrap_or(0)
    }

    /// The record at `index`, and the one after it.
    #[inline]
    pub(crate) fn interval(&self, index: usize) -> Option<Interval<'_>> {
        Some(Interval { record: self.records.get(index)?, next: self.records.get(index + 1), rigs: &self.rigs })
    }

    /// An actor as it was at `time`, or else as it was first recorded after that, or else last before.
    #[inline]
    pub(crate) fn body_near(&self, id: ActorId, time: f64) -> Option<&Body> {
        let index = self.index_at(time);
        if let Some(body) = self.records.get(index)?.body(id) {
            return Some(body);
        }
        let (earlier, later) = self.records.split_at(index);
        later.iter().chain(earlier.iter().rev()).find_map(|record| record.body(id))
    }

    /// Starts to fetch the likely places of what [`Self::trail`] will give, which lie far apart.
    #[inline]
    pub(crate) fn prefetch_trail(&self, id: ActorId, time: f64) {
        for record in &self.records[self.index_at(time)..] {
            if let Some(body) = record.bodies.get(record.likely_index(id)) {
                prefetch(std::slice::from_ref(&body.id));
            }
        }
    }

    /// An actor's poses from the record in force at `time` on, each with its time. There are two at least, where there
    /// are two records, so that they give a velocity.
    pub(crate) fn trail(&self, id: ActorId, time: f64) -> impl Iterator<Item = (f64, Option<&Body>)> {
        let first = self.index_at(time).min(self.records.len().saturating_sub(2));
        self.records[first..].iter().map(move |record| (record.time, record.body(id)))
    }
}
