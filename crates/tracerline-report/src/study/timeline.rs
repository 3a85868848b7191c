//! Recent poses: those that the server recorded, or those that one client drew.
//!
//! One [`History`] cannot hold them. A flight may outlast its limits, and a client's frames have gaps and may jump back
//! in time. So the timeline says which snapshot follows which, and a history of just those two moves the targets.

use std::cell::OnceCell;
use std::collections::VecDeque;

use tracerline::playback::{Pose, SIMULTANEOUS, TargetPath};
use tracerline::{ActorId, History, Target, TargetPose};

/// A drawn pose with none after it holds for this long, which covers the rounding of a shot's time.
const DRAWN_HOLD: f64 = 1e-3;

/// Who a snapshot is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Server,
    /// A client's frame, by its number. Those in which it drew nothing near its pellets are missing.
    Frame(u64),
}

impl Origin {
    fn follows(self, previous: Self) -> bool {
        match previous {
            Self::Server => self == Self::Server,
            Self::Frame(number) => self == Self::Frame(number.wrapping_add(1)),
        }
    }
}

/// The poses at one moment, as the recording has them.
#[derive(Debug)]
pub(crate) struct Snapshot {
    pub time: f64,
    pub origin: Origin,
    /// By rising id.
    pub poses: Vec<Pose>,
    /// These poses at time 0, and those that follow at time 1. It is made when a shot first needs it.
    history: OnceCell<Option<Box<History>>>,
}

impl Snapshot {
    fn pose(&self, id: ActorId) -> Option<&Pose> {
        self.poses.binary_search_by_key(&id, |pose| pose.bare.id).ok().map(|index| &self.poses[index])
    }

    fn targets(&self) -> Vec<Target<'_>> {
        self.poses.iter().map(Pose::target).collect()
    }

    /// `None` if it has a pose that a server would refuse, so that no shot is measured against nonsense.
    fn history_until(&self, next: Option<&Self>) -> Option<Box<History>> {
        let mut history = History::new(0.0).ok()?;
        history.record(0.0, &self.targets()).ok()?;
        if let Some(next) = next {
            history.record(1.0, &next.targets()).ok()?;
        }
        Some(Box::new(history))
    }
}

#[derive(Debug)]
pub(crate) struct Timeline {
    /// By rising time.
    pub snapshots: VecDeque<Snapshot>,
    /// How far the recording is known to go.
    pub known_until: f64,
    /// The time that [`Self::release_before`] was last given.
    released_until: f64,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { snapshots: VecDeque::new(), known_until: f64::MIN, released_until: f64::MIN }
    }
}

impl Timeline {
    /// Gives all the poses that it now has for that moment.
    pub fn add(&mut self, time: f64, origin: Origin, mut poses: Vec<Pose>) -> &[Pose] {
        // A client's view time may jump back, and the later frames then give way.
        while self.snapshots.pop_back_if(|last| last.time > time).is_some() {}
        // A client adds to its last frame when a pellet turns out to have passed someone since.
        if let Some(same) = self.snapshots.pop_back_if(|last| last.origin == origin && last.time == time) {
            poses.extend(same.poses);
        }
        if let Some(previous) = self.snapshots.back_mut() {
            // What follows it has changed.
            previous.history.take();
        }
        poses.sort_by_key(|pose| pose.bare.id);
        self.known_until = self.known_until.max(time);
        self.snapshots.push_back(Snapshot { time, origin, poses, history: OnceCell::new() });
        &self.snapshots[self.snapshots.len() - 1].poses
    }

    pub fn forget_before(&mut self, time: f64) {
        while self.snapshots.get(1).is_some_and(|next| next.time < time) {
            self.snapshots.pop_front();
        }
    }

    /// Frees the histories of the snapshots before `time`, which are twice their size. No answer changes, since one
    /// that is needed again is made again.
    pub fn release_before(&mut self, time: f64) {
        let first = self.snapshots.partition_point(|snapshot| snapshot.time < self.released_until);
        for snapshot in self.snapshots.range_mut(first..).take_while(|snapshot| snapshot.time < time) {
            snapshot.history.take();
        }
        self.released_until = time;
    }

    /// A target as the snapshot in force at `time` has it.
    pub(super) fn last_pose(&self, id: ActorId, time: f64) -> Option<TargetPose<'_>> {
        self.intervals(time, 0.0, 0.0).find_map(|interval| interval.pose(id))
    }

    /// The same without its hitboxes, for its team and its mount.
    pub(super) fn bare_pose(&self, id: ActorId, time: f64) -> Option<&Target<'static>> {
        self.intervals(time, 0.0, 0.0).find_map(|interval| interval.snapshot.pose(id)).map(|pose| &pose.bare)
    }

    /// A target's way through the interval that holds `time`, and the fraction of that which has passed.
    pub(super) fn path_at(&self, id: ActorId, time: f64) -> Option<(TargetPath<'_>, f64)> {
        let mut intervals = self.intervals(time, 0.0, 0.0);
        intervals.find_map(|interval| Some((TargetPath::of(&interval.pose(id)?), interval.fraction(0.0))))
    }

    /// Those that overlap the stretch between two ages of a shot that was fired at `fired`.
    pub(super) fn intervals(&self, fired: f64, from: f64, to: f64) -> impl Iterator<Item = Interval<'_>> {
        let begun = self.snapshots.partition_point(|snapshot| snapshot.time - fired <= from + SIMULTANEOUS);
        let intervals = (begun.saturating_sub(1)..self.snapshots.len()).map(move |index| self.interval(index, fired));
        intervals.take_while(move |interval| interval.start <= to).filter(move |interval| interval.end >= from)
    }

    fn interval(&self, index: usize, fired: f64) -> Interval<'_> {
        let snapshot = &self.snapshots[index];
        let next = self.snapshots.get(index + 1).filter(|next| next.origin.follows(snapshot.origin));
        let snapshot_age = snapshot.time - fired;
        // The server's oldest record stands in for all time before it, and its newest for all time after.
        let start = match snapshot.origin {
            Origin::Server if index == 0 => f64::MIN,
            _ => snapshot_age - SIMULTANEOUS,
        };
        let end = match (next, snapshot.origin) {
            (Some(next), _) => next.time - fired - SIMULTANEOUS,
            (None, Origin::Server) => f64::MAX,
            (None, Origin::Frame(_)) => snapshot_age + DRAWN_HOLD,
        };
        Interval { start, end, snapshot_age, snapshot, next }
    }
}

/// The time for which one snapshot is in force, in ages of one shot.
#[derive(Clone, Copy)]
pub(super) struct Interval<'a> {
    pub start: f64,
    pub end: f64,
    snapshot_age: f64,
    snapshot: &'a Snapshot,
    next: Option<&'a Snapshot>,
}

impl<'a> Interval<'a> {
    /// How far the targets have come towards the next snapshot at an age, from 0 to 1.
    pub fn fraction(&self, age: f64) -> f64 {
        if self.next.is_none() {
            return 0.0;
        }
        ((age - self.snapshot_age) / (self.end - self.snapshot_age).max(1e-9)).clamp(0.0, 1.0)
    }

    /// Every target as it is at the start, even one whose way from there is not known.
    pub fn poses(self) -> Option<impl Iterator<Item = TargetPose<'a>>> {
        self.history()?.poses_at(0.0).ok()
    }

    fn pose(self, id: ActorId) -> Option<TargetPose<'a>> {
        self.history()?.pose_at(id, 0.0).ok()?.filter(|_| self.knows_way_of(id))
    }

    fn history(self) -> Option<&'a History> {
        self.snapshot.history.get_or_init(|| self.snapshot.history_until(self.next)).as_deref()
    }

    /// A client went on drawing a target that its next frame leaves out, but the recording does not say where.
    pub fn knows_way_of(&self, id: ActorId) -> bool {
        self.snapshot.origin == Origin::Server || self.next.is_none_or(|next| next.pose(id).is_some())
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use tracerline::{Hitbox, Zone};

    use super::*;

    fn ball(x: f32) -> Hitbox {
        Hitbox::sphere(Zone(0), [x, 0.0, 0.0], 0.1)
    }

    fn pose(id: u32, x: f64, hitboxes: &[Hitbox]) -> Vec<Pose> {
        vec![Pose { bare: Target::new(ActorId(id), [x, 0.0, 0.0], &[]), hitboxes: hitboxes.into() }]
    }

    fn first_hitbox_x(timeline: &Timeline, id: u32, time: f64) -> Option<f64> {
        let (path, fraction) = timeline.path_at(ActorId(id), time)?;
        let center: DVec3 = path.to_world(path.hitbox_sphere(0, fraction).0, fraction);
        Some((1000.0 * center.x).round() / 1000.0)
    }

    #[test]
    fn a_change_in_the_kind_of_one_hitbox_holds_all_of_them_still() {
        let rod = Hitbox::capsule(Zone(0), [0.0; 3], [1.0; 3], 0.1);
        let shield = Hitbox::cuboid(Zone(0), [0.0; 3], [1.0; 3], [0.0, 0.0, 0.0, 1.0]);
        for (second, halfway) in [(rod, 1.0), (shield, 0.0)] {
            let mut timeline = Timeline::default();
            timeline.add(0.0, Origin::Server, pose(1, 0.0, &[ball(0.0), ball(0.0)]));
            timeline.add(1.0, Origin::Server, pose(1, 0.0, &[ball(2.0), second]));
            assert_eq!(first_hitbox_x(&timeline, 1, 0.5), Some(halfway));
        }
    }

    #[test]
    fn it_reaches_further_back_than_one_history_can() {
        let mut timeline = Timeline::default();
        for second in (0..3000).map(f64::from) {
            timeline.add(second, Origin::Server, pose(1, second, &[ball(0.0)]));
        }
        assert_eq!(first_hitbox_x(&timeline, 1, 3.5), Some(3.5));
    }

    #[test]
    fn poses_that_come_after_a_question_change_its_answer() {
        let mut screen = Timeline::default();
        screen.add(0.0, Origin::Frame(7), pose(1, 0.0, &[ball(0.0)]));
        assert_eq!([0.0, 0.5].map(|time| first_hitbox_x(&screen, 1, time)), [Some(0.0), None]);
        screen.add(1.0, Origin::Frame(8), pose(2, 0.0, &[ball(0.0)]));
        assert_eq!(first_hitbox_x(&screen, 1, 0.5), None);
        screen.add(1.0, Origin::Frame(8), pose(1, 4.0, &[ball(0.0)]));
        assert_eq!(first_hitbox_x(&screen, 1, 0.5), Some(2.0));
    }
}
