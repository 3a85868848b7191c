//! Finds where a flight comes nearest to moving hitboxes.

use glam::DVec3;
use tracerline::playback::{Knot, TargetPath, nearest_fraction};
use tracerline::{ActorId, Hit, TargetPose, Zone};

use super::course::{Course, Courses};
use super::search::{first_where, minimise};
use super::timeline::{Interval, Timeline};

/// Whoever a pellet passes within so many metres of its start stands beside its shooter.
pub(super) const BESIDE: f64 = 0.5;
/// Beyond that, the line of fire widens by so much on each side for each metre.
const LINE_OF_FIRE: f64 = 0.5;

/// A pellet at its nearest to one target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    pub target: ActorId,
    /// An index among the target's.
    pub hitbox: usize,
    pub zone: Zone,
    /// Between the pellet's surface and the hitbox's; negative where they overlap.
    pub gap: f64,
    pub age: f64,
    /// Metres flown by then, if it was found by a search.
    pub path: f64,
    /// The pellet's centre.
    pub at: DVec3,
    /// The hitbox's nearest point.
    pub surface: DVec3,
}

impl Pass {
    pub(super) fn of_hit(hit: &Hit, fired: f64, timeline: &Timeline) -> Self {
        let at = DVec3::from(hit.at);
        // A hit names only its zone, which several hitboxes may share. A claimed one may lie nearer to another zone.
        let nearest_of_zone = |(path, fraction): (TargetPath<'_>, f64)| {
            let of_zone = path.zones().enumerate().filter(|&(_, zone)| zone == hit.zone);
            let distances = of_zone.map(|(hitbox, _)| (hitbox, path.distance(hitbox, fraction, at)));
            distances.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(hitbox, _)| hitbox)
        };
        let hitbox = timeline.path_at(hit.target, hit.time).and_then(nearest_of_zone).unwrap_or(0);
        Self { target: hit.target, hitbox, zone: hit.zone, gap: 0.0, age: hit.time - fired, path: 0.0, at, surface: at }
    }

    /// Whether anyone could have meant to hit that target: it is not behind or beside the shooter.
    fn is_in_line_of_fire(&self) -> bool {
        self.path > BESIDE && self.gap <= LINE_OF_FIRE * (self.path - BESIDE)
    }

    /// The least is the likeliest to have been aimed at. By the gap alone a bystander near the shooter would win, and
    /// by the angle alone someone far behind the real target, so this lies between the two.
    pub(super) fn aim_error(&self) -> f64 {
        self.gap / self.path.max(BESIDE).sqrt()
    }

    /// As [`Timeline::path_at`] for its target and age, if the target has its hitbox there.
    pub(super) fn path_in<'a>(&self, timeline: &'a Timeline, fired: f64) -> Option<(TargetPath<'a>, f64)> {
        timeline.path_at(self.target, fired + self.age).filter(|(path, _)| self.hitbox < path.zones().len())
    }
}

/// A moment of a flight.
#[derive(Clone, Copy)]
struct Sample {
    age: f64,
    /// How far the targets have come from one snapshot to the next.
    fraction: f64,
    path: f64,
    at: DVec3,
    /// The pellet's.
    radius: f64,
}

/// A straight piece of flight within one interval. A place on it is given by `along`, from 0 to 1.
#[derive(Clone, Copy)]
struct Piece {
    start: Sample,
    end: Sample,
}

impl Piece {
    /// The part of the line between two knots that lies in the interval.
    fn new(from: &Knot, to: &Knot, interval: &Interval<'_>, radius_at: impl Fn(f64) -> f64) -> Self {
        let sample = |age: f64| {
            let along = if to.age > from.age { (age - from.age) / (to.age - from.age) } else { 0.0 };
            let at = DVec3::from(from.position).lerp(to.position.into(), along);
            let path = from.path + (to.path - from.path) * along;
            Sample { age, fraction: interval.fraction(age), path, at, radius: radius_at(age) }
        };
        Self { start: sample(from.age.max(interval.start)), end: sample(to.age.min(interval.end)) }
    }

    fn sample(&self, along: f64) -> Sample {
        let Self { start, end } = self;
        Sample {
            age: start.age + (end.age - start.age) * along,
            fraction: start.fraction + (end.fraction - start.fraction) * along,
            path: start.path + (end.path - start.path) * along,
            at: start.at.lerp(end.at, along),
            radius: start.radius + (end.radius - start.radius) * along,
        }
    }

    /// Against a point that meanwhile moves in a line from `first` to `last`.
    fn closest_approach(&self, first: DVec3, last: DVec3) -> ClosestApproach {
        let from = self.start.at - first;
        let to = self.end.at - last;
        let along = nearest_fraction(-from, to - from);
        ClosestApproach { along, distance: from.lerp(to, along).length(), relative_length: from.distance(to) }
    }
}

struct ClosestApproach {
    along: f64,
    distance: f64,
    /// The piece's length, as the moving point sees it.
    relative_length: f64,
}

/// A piece of flight and a target that the broadphase could not rule out.
struct Candidate<'a> {
    /// No hitbox's gap is under this.
    least_gap: f64,
    pose: TargetPose<'a>,
    piece: Piece,
}

/// Which targets count, for a pellet on a course.
pub(super) trait Filter: Fn(&TargetPose<'_>, &Course<'_>) -> bool {}

impl<F: Fn(&TargetPose<'_>, &Course<'_>) -> bool> Filter for F {}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub timeline: &'a Timeline,
    /// When the shot was fired.
    pub fired: f64,
    pub courses: &'a Courses<'a>,
    /// Gaps are from the pellet's surface, and not from its centre.
    pub from_rim: bool,
    /// The widest gap that counts.
    pub max_gap: f64,
}

impl<'a> Search<'a> {
    /// The same search with another widest gap.
    pub fn within(self, max_gap: f64) -> Self {
        Self { max_gap, ..self }
    }

    /// The pass with the least gap. A tie goes to the highest id.
    pub fn nearest(&self, knots: &[Knot], filter: impl Filter) -> Option<Pass> {
        let mut candidates = self.candidates(knots, filter);
        candidates.sort_unstable_by(|a, b| a.least_gap.total_cmp(&b.least_gap));
        nearest_of(&candidates, self.max_gap)
    }

    /// The nearest pass of the target that the pellet is likeliest to have been meant for.
    pub fn likeliest(&self, knots: &[Knot], filter: impl Filter) -> Option<Pass> {
        let mut candidates = self.candidates(knots, filter);
        candidates.sort_unstable_by(|a, b| a.pose.id().cmp(&b.pose.id()).then(a.least_gap.total_cmp(&b.least_gap)));
        let mut targets: Vec<_> = candidates.chunk_by(|a, b| a.pose.id() == b.pose.id()).collect();
        targets.sort_by(|a, b| a[0].least_gap.total_cmp(&b[0].least_gap));
        let mut best: Option<Pass> = None;
        for candidates in targets {
            let furthest = candidates.iter().map(|candidate| candidate.piece.end.path).fold(BESIDE, f64::max);
            let max_gap = best.map_or(self.max_gap, |best| best.aim_error().max(0.0) * furthest.sqrt());
            let pass = nearest_of(candidates, max_gap.min(self.max_gap)).filter(Pass::is_in_line_of_fire);
            best = best.into_iter().chain(pass).min_by(|a, b| a.aim_error().total_cmp(&b.aim_error()));
        }
        best
    }

    /// Every pass that is near enough. A target may have several.
    pub fn all(&self, knots: &[Knot], filter: impl Filter) -> Vec<Pass> {
        self.candidates(knots, filter).iter().filter_map(|candidate| candidate.measure(self.max_gap)).collect()
    }

    /// Where the pellet first comes near enough to each hitbox. A hitbox may have several.
    pub fn entries(&self, knots: &[Knot], filter: impl Filter) -> Vec<Pass> {
        let mut entries = Vec::new();
        for candidate in self.candidates(knots, filter) {
            let path = TargetPath::of(&candidate.pose);
            for (hitbox, zone) in path.zones().enumerate() {
                let Some(dip) = candidate.dip(&path, hitbox, self.max_gap) else { continue };
                let along = first_where(|along| candidate.gap(&path, hitbox, along) <= self.max_gap, dip);
                entries.push(candidate.pass(&path, (hitbox, zone), along));
            }
        }
        entries
    }

    fn candidates(&self, knots: &[Knot], filter: impl Filter) -> Vec<Candidate<'a>> {
        let (Some(first), Some(last)) = (knots.first(), knots.last()) else { return Vec::new() };
        let mut candidates = Vec::new();
        let mut pieces = Vec::new();
        for interval in self.timeline.intervals(self.fired, first.age, last.age) {
            let Some(poses) = interval.poses() else { continue };
            let first_knot = knots.partition_point(|knot| knot.age < interval.start).saturating_sub(1);
            let pairs = knots[first_knot..].windows(2).take_while(|pair| pair[0].age <= interval.end);
            pieces.clear();
            pieces.extend(pairs.map(|pair| {
                let course = self.courses.at(pair[0].age);
                let radius_at = |age| if self.from_rim { course.radius_at(age) } else { 0.0 };
                (Piece::new(&pair[0], &pair[1], &interval, radius_at), course)
            }));
            let ends = pieces.iter().flat_map(|(piece, _)| [piece.start.at, piece.end.at]);
            let min = ends.clone().fold(DVec3::MAX, DVec3::min);
            let max = ends.fold(DVec3::MIN, DVec3::max);
            let widest = pieces.iter().map(|(piece, _)| piece.end.radius).fold(0.0, f64::max);
            for pose in poses {
                let Some((center, radius)) = TargetPath::bounding_sphere(&pose) else { continue };
                let outside_box = (min - center).max(center - max).max_element();
                if outside_box - radius - widest > self.max_gap || !interval.knows_way_of(pose.id()) {
                    continue;
                }
                for &(piece, course) in &pieces {
                    let least_gap = piece.closest_approach(center, center).distance - radius - widest;
                    if least_gap <= self.max_gap && filter(&pose, course) {
                        candidates.push(Candidate { least_gap, pose, piece });
                    }
                }
            }
        }
        candidates
    }
}

/// The candidates come by rising `least_gap`.
fn nearest_of(candidates: &[Candidate<'_>], max_gap: f64) -> Option<Pass> {
    let mut best: Option<Pass> = None;
    for candidate in candidates {
        let max_gap = best.map_or(max_gap, |best| best.gap);
        if candidate.least_gap > max_gap {
            break;
        }
        if let Some(pass) = candidate.measure(max_gap)
            && best.is_none_or(|best| pass.gap < best.gap || pass.target >= best.target)
        {
            best = Some(pass);
        }
    }
    best
}

impl Candidate<'_> {
    /// Its nearest hitbox, if that gap is at most `max_gap`.
    fn measure(&self, max_gap: f64) -> Option<Pass> {
        let path = TargetPath::of(&self.pose);
        let mut best: Option<Pass> = None;
        for (hitbox, zone) in path.zones().enumerate() {
            if let Some(along) = self.dip(&path, hitbox, best.map_or(max_gap, |best| best.gap)) {
                best = Some(self.pass(&path, (hitbox, zone), along));
            }
        }
        best
    }

    /// Where on the piece a hitbox is nearest, if that gap is at most `max_gap`.
    fn dip(&self, path: &TargetPath<'_>, hitbox: usize, max_gap: f64) -> Option<f64> {
        let piece = &self.piece;
        let (first_center, first_radius) = path.hitbox_sphere(hitbox, 0.0);
        let (last_center, last_radius) = path.hitbox_sphere(hitbox, 1.0);
        let radius = first_radius.max(last_radius) + swing(path, first_center.length());
        let [first, last] = [piece.start.fraction, piece.end.fraction]
            .map(|fraction| path.to_world(first_center.lerp(last_center, fraction), fraction));
        let approach = piece.closest_approach(first, last);
        if approach.distance - radius - piece.end.radius > max_gap {
            return None;
        }
        // The distance from a line to a convex shape has one dip, which lies abreast of the shape's sphere.
        let abreast = radius / approach.relative_length.max(1e-9);
        let gap = |along: f64| self.gap(path, hitbox, along);
        let along = minimise(gap, (approach.along - abreast).max(0.0), (approach.along + abreast).min(1.0));
        (gap(along) <= max_gap).then_some(along)
    }

    fn gap(&self, path: &TargetPath<'_>, hitbox: usize, along: f64) -> f64 {
        let sample = self.piece.sample(along);
        path.distance(hitbox, sample.fraction, sample.at) - sample.radius
    }

    fn pass(&self, target: &TargetPath<'_>, (hitbox, zone): (usize, Zone), along: f64) -> Pass {
        let Sample { age, fraction, path, at, .. } = self.piece.sample(along);
        let (gap, surface) = (self.gap(target, hitbox, along), target.nearest(hitbox, fraction, at));
        Pass { target: self.pose.id(), hitbox, zone, gap, age, path, at, surface }
    }
}

/// The most that a target's turn takes a point off its straight line, at this distance from the target's position.
fn swing(path: &TargetPath<'_>, lever: f64) -> f64 {
    let cosine = path.half_turn_cosine();
    // The sag of the arc, with some room for a limb that moves as it turns.
    lever * (1.0 - cosine) + 0.02 * (1.0 - cosine * cosine).sqrt() + 1e-3
}
