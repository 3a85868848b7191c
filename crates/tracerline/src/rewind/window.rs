//! A pellet against the poses that targets had a little before and after it passed.

use glam::DVec3;

use crate::base::id::ActorId;
use crate::base::name::Zone;
use crate::base::time::SIMULTANEOUS;
use crate::flight::curve::Curve;
use crate::geometry::extent::FatSegment;
use crate::geometry::segment::nearest_fraction;
use crate::geometry::shape::Shape;
use crate::geometry::solid::Solid;
use crate::geometry::transform::Transform;
use crate::rewind::body::{Body, Onward};
use crate::rewind::history::History;
use crate::rewind::motion::Motion;
use crate::rewind::pose_record::Interval;

/// A target is taken to move at most this fast after the newest record, in metres a second.
const UNRECORDED_SPEED: f64 = 10.0;

/// A short, straight part of a pellet's path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passage {
    pub from: DVec3,
    pub span: DVec3,
    /// The pellet's.
    pub radius: f64,
}

/// Where a passage comes nearest to a zone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fit {
    /// Of the pose.
    pub time: f64,
    /// Beyond the pellet's radius. It is 0 if they touch, and then `along` is where they first do.
    pub gap: f64,
    /// From 0 to 1 along the passage.
    pub along: f64,
    /// The hitbox's nearest point.
    pub point: DVec3,
}

/// The seconds before and after a hit's time from which a pose may be taken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub back: f64,
    pub ahead: f64,
}

/// One target's poses round a time, as far as they follow smoothly from its pose then.
#[derive(Clone, Copy)]
pub(crate) struct PoseTrack<'a> {
    history: &'a History,
    /// The record in force at `time`.
    index: usize,
    time: f64,
    pub body: &'a Body,
}

impl<'a> PoseTrack<'a> {
    pub fn new(history: &'a History, target: ActorId, time: f64) -> Option<Self> {
        let index = history.index_at(time);
        Some(Self { history, index, time, body: history.records.get(index)?.body(target)? })
    }

    /// How near a passage comes to a zone, `offset` seconds from the track's time or as near to that as the track goes.
    pub fn fit_at(&self, passage: &Passage, zone: Zone, offset: f64) -> Option<Fit> {
        let time = self.reach(offset);
        let (motion, fraction) = self.pose(time)?;
        let transform = motion.transform(fraction);
        let mut best: Option<Fit> = None;
        for hitbox in hitboxes_of(&motion, zone) {
            let fit = fit(passage, &transform, motion.hitbox(hitbox, fraction), time);
            if best.is_none_or(|best| (fit.gap, fit.along) < (best.gap, best.along)) {
                best = Some(fit);
            }
        }
        best
    }

    /// The moment in a window at which a passage comes nearest to a zone, if that is within `slack`.
    pub fn best_fit(&self, passage: &Passage, zone: Zone, window: Window, slack: f64) -> Option<Fit> {
        let times = self.reach(-window.back)..self.reach(window.ahead);
        let fat = FatSegment::new(passage.from, passage.from + passage.span, passage.radius + slack);
        let mut best: Option<(Fit, f64)> = None;
        for index in self.history.index_at(times.start)..=self.history.index_at(times.end) {
            let interval = self.history.interval(index)?;
            let Some(place) = interval.record.index_of(self.body.id) else { continue };
            if !fat.touches(&interval.record.boxes.get(place)) {
                continue;
            }
            let motion = interval.motion(&interval.record.bodies[place]);
            for hitbox in hitboxes_of(&motion, zone) {
                let time = nearest_time(passage, interval, &motion, hitbox).clamp(times.start, times.end);
                let fraction = interval.fraction_after(time - interval.record.time);
                let (center, solid) = motion.hitbox(hitbox, fraction);
                let transform = motion.transform(fraction);
                let offset = transform.to_world(center) - passage.from;
                let from_center = offset.distance(passage.span * nearest_fraction(offset, passage.span));
                let limit = best.map_or(slack, |(best, _)| best.gap);
                if from_center - solid.reach() - passage.radius > limit {
                    continue;
                }
                // Of the moments at which they touch, the one that meets a hitbox most squarely.
                let fit = fit(passage, &transform, (center, solid), time);
                if fit.gap <= limit && best.is_none_or(|(best, least)| (fit.gap, from_center) < (best.gap, least)) {
                    best = Some((fit, from_center));
                }
            }
        }
        best.map(|(fit, _)| fit)
    }

    /// Whether a line through `at` meets the target throughout a window, even if it is moved sideways by `slack`.
    pub fn surely_meets(&self, at: DVec3, direction: DVec3, radius: f64, window: Window, slack: f64) -> bool {
        let times = self.reach(-window.back)..self.reach(window.ahead);
        let records = &self.history.records[self.history.index_at(times.start)..=self.history.index_at(times.end)];
        // A moving target is furthest off at the ends, so those go first.
        let mut moments = [times.start, times.end].into_iter().chain(records.iter().skip(1).map(|record| record.time));
        let (right, up) = direction.any_orthonormal_pair();
        let diagonal = std::f64::consts::FRAC_1_SQRT_2;
        let sideways = [right, up, (right + up) * diagonal, (right - up) * diagonal];
        moments.all(|time| {
            self.pose(time).is_some_and(|(motion, fraction)| {
                let meets = |shift: DVec3| meets_line(&motion, fraction, at + shift, direction, radius);
                sideways.iter().all(|&way| meets(way * slack) && meets(way * -slack))
            })
        })
    }

    /// The time `offset` seconds away, or the last on the way there before a teleport, a new life or a gap.
    fn reach(&self, offset: f64) -> f64 {
        let (records, wanted) = (&self.history.records, self.time + offset);
        let moves_on =
            |index: usize| records[index].body(self.body.id).is_some_and(|body| body.onward != Onward::Stays);
        let mut index = self.index;
        while index > 0 && records[index].time > wanted + SIMULTANEOUS {
            if !moves_on(index - 1) {
                return records[index].time.min(self.time);
            }
            index -= 1;
        }
        while let Some(next) = records.get(index + 1).filter(|next| next.time <= wanted + SIMULTANEOUS) {
            if !moves_on(index) {
                return (next.time - 2.0 * SIMULTANEOUS).max(self.time);
            }
            index += 1;
        }
        wanted
    }

    fn pose(&self, time: f64) -> Option<(Motion<'a>, f64)> {
        let interval = self.history.interval(self.history.index_at(time))?;
        let motion = interval.motion(interval.record.body(self.body.id)?);
        Some((motion, interval.fraction_after(time - interval.record.time)))
    }
}

/// A stretch of an arc, and how near it must come to a target to count as passing it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vicinity<'a> {
    /// The shot's time.
    pub launch: f64,
    pub curve: &'a Curve,
    pub start: f64,
    pub end: f64,
    pub distance: f64,
    pub window: Window,
}

impl History {
    /// An age at which a pellet passes near to a body that `meets` accepts, in some pose of the window.
    pub(crate) fn find_pass(&self, vicinity: &Vicinity<'_>, meets: impl Fn(&Body, f64) -> bool) -> Option<f64> {
        let Vicinity { launch, start, end, window, .. } = *vicinity;
        let first = self.index_at(launch + start - window.back);
        let last = self.index_at(launch + end + window.ahead);
        // The poses of the pellet's own time are the likeliest, so those go first.
        let own = self.index_at(launch + 0.5 * (start + end));
        (own..=last).chain((first..own).rev()).find_map(|index| self.pass_in(self.interval(index)?, vicinity, &meets))
    }

    /// The last such age for the poses between two records.
    fn pass_in(
        &self,
        interval: Interval<'_>,
        vicinity: &Vicinity<'_>,
        meets: &impl Fn(&Body, f64) -> bool,
    ) -> Option<f64> {
        let Interval { record, next, .. } = interval;
        let Vicinity { launch, curve, window, .. } = *vicinity;
        let start = (record.time - window.ahead - launch).clamp(vicinity.start, vicinity.end);
        let end = next.map_or(vicinity.end, |next| next.time + window.back - launch).clamp(start, vicinity.end);
        let unrecorded = if next.is_some() { 0.0 } else { (launch + end + window.ahead - record.time).max(0.0) };
        let sag = 0.125 * curve.max_acceleration * (end - start) * (end - start);
        let (from, to) = (curve.position(start), curve.position(end));
        let segment = FatSegment::new(from, to, vicinity.distance + sag + UNRECORDED_SPEED * unrecorded);
        let mut last: Option<f64> = None;
        self.visit_candidates(record, None, &segment, |place| {
            if meets(&record.bodies[place], record.time) {
                let center = record.boxes.get(place).center.as_dvec3();
                let age = start + (end - start) * nearest_fraction(center - from, to - from);
                last = Some(last.map_or(age, |last| last.max(age)));
            }
        });
        last
    }
}

fn hitboxes_of<'a>(motion: &Motion<'a>, zone: Zone) -> impl Iterator<Item = usize> + use<'a> {
    motion.hitboxes.zones().enumerate().filter(move |&(_, its_zone)| its_zone == zone).map(|(index, _)| index)
}

fn fit(passage: &Passage, transform: &Transform, (center, solid): (DVec3, Solid), time: f64) -> Fit {
    let from = transform.to_local(passage.from) - center;
    let span = transform.rotation.conjugate() * passage.span;
    let touch = solid.enter(from, span, passage.radius);
    let along = touch.unwrap_or_else(|| solid.nearest_along(from, span));
    let nearest = solid.nearest(from + span * along);
    let gap = if touch.is_some() { 0.0 } else { (nearest.distance(from + span * along) - passage.radius).max(0.0) };
    Fit { time, gap, along, point: transform.to_world(center + nearest) }
}

/// When, between two records, a hitbox's centre comes nearest to the line of a passage.
fn nearest_time(passage: &Passage, interval: Interval<'_>, motion: &Motion<'_>, hitbox: usize) -> f64 {
    let Some(next) = interval.next else { return interval.record.time };
    let center = |transform: &Transform, shape: &Shape| transform.to_world(Solid::of(shape).0);
    let from = center(&motion.from, &motion.hitboxes.shape(hitbox));
    let travel = center(&motion.to, &motion.next_hitboxes.shape(hitbox)) - from;
    let direction = passage.span.normalize_or_zero();
    let across = |vector: DVec3| vector - direction * vector.dot(direction);
    let fraction = nearest_fraction(across(passage.from - from), across(travel));
    interval.record.time + fraction * (next.time - interval.record.time)
}

fn meets_line(motion: &Motion<'_>, fraction: f64, point: DVec3, direction: DVec3, radius: f64) -> bool {
    let transform = motion.transform(fraction);
    let (point, direction) = (transform.to_local(point), transform.rotation.conjugate() * direction);
    (0..motion.hitboxes.len()).any(|hitbox| {
        let (center, solid) = motion.hitbox(hitbox, fraction);
        let half_span = direction * (point.distance(center) + solid.reach() + radius);
        solid.enter(point - center - half_span, half_span * 2.0, radius).is_some()
    })
}
