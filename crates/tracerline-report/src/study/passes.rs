//! Finds where a flight comes nearest to moving hitboxes.

use glam::DVec3;
use tracerline::playback::{Knot, TargetPath, nearest_fraction};
use tracerline::{ActorId, Hit, TargetPose, Zone};

use super::search::minimise;
use super::timeline::{Interval, Timeline};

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
        Self { target: hit.target, hitbox, zone: hit.zone, gap: 0.0, age: hit.time - fired, at, surface: at }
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
    at: DVec3,
}

/// A straight piece of flight within one interval. A place on it is given by `along`, from 0 to 1.
#[derive(Clone, Copy)]
struct Piece {
    start: Sample,
    end: Sample,
}

impl Piece {
    /// The part of the line between two knots that lies in the interval.
    fn new(from: &Knot, to: &Knot, interval: &Interval<'_>) -> Self {
        let sample = |age: f64| {
            let along = if to.age > from.age { (age - from.age) / (to.age - from.age) } else { 0.0 };
            let at = DVec3::from(from.position).lerp(to.position.into(), along);
            Sample { age, fraction: interval.fraction(age), at }
        };
        Self { start: sample(from.age.max(interval.start)), end: sample(to.age.min(interval.end)) }
    }

    fn sample(&self, along: f64) -> Sample {
        let Self { start, end } = self;
        Sample {
            age: start.age + (end.age - start.age) * along,
            fraction: start.fraction + (end.fraction - start.fraction) * along,
            at: start.at.lerp(end.at, along),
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

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub timeline: &'a Timeline,
    /// When the shot was fired.
    pub fired: f64,
    /// The pellet's.
    pub radius: f64,
    /// The widest gap that counts.
    pub max_gap: f64,
}

impl<'a> Search<'a> {
    /// The pass with the least gap, among the targets that `filter` accepts. A tie goes to the highest id.
    pub fn nearest(&self, knots: &[Knot], filter: impl Fn(&TargetPose<'_>) -> bool) -> Option<Pass> {
        let mut candidates = self.candidates(knots, filter);
        candidates.sort_unstable_by(|a, b| a.least_gap.total_cmp(&b.least_gap));
        let mut best: Option<Pass> = None;
        for candidate in &candidates {
            let max_gap = best.map_or(self.max_gap, |best| best.gap);
            if candidate.least_gap > max_gap {
                break;
            }
            if let Some(pass) = self.measure(candidate, max_gap)
                && best.is_none_or(|best| pass.gap < best.gap || pass.target >= best.target)
            {
                best = Some(pass);
            }
        }
        best
    }

    /// Every pass that is near enough. A target may have several.
    pub fn all(&self, knots: &[Knot], filter: impl Fn(&TargetPose<'_>) -> bool) -> Vec<Pass> {
        let candidates = self.candidates(knots, filter);
        candidates.iter().filter_map(|candidate| self.measure(candidate, self.max_gap)).collect()
    }

    fn candidates(&self, knots: &[Knot], filter: impl Fn(&TargetPose<'_>) -> bool) -> Vec<Candidate<'a>> {
        let (Some(first), Some(last)) = (knots.first(), knots.last()) else { return Vec::new() };
        let mut candidates = Vec::new();
        let mut pieces = Vec::new();
        for interval in self.timeline.intervals(self.fired, first.age, last.age) {
            let Some(poses) = interval.poses() else { continue };
            let first_knot = knots.partition_point(|knot| knot.age < interval.start).saturating_sub(1);
            let pairs = knots[first_knot..].windows(2).take_while(|pair| pair[0].age <= interval.end);
            pieces.clear();
            pieces.extend(pairs.map(|pair| Piece::new(&pair[0], &pair[1], &interval)));
            let ends = pieces.iter().flat_map(|piece| [piece.start.at, piece.end.at]);
            let min = ends.clone().fold(DVec3::MAX, DVec3::min);
            let max = ends.fold(DVec3::MIN, DVec3::max);
            for pose in poses {
                let Some((center, radius)) = TargetPath::bounding_sphere(&pose) else { continue };
                let radii = radius + self.radius;
                let outside_box = (min - center).max(center - max).max_element();
                if outside_box - radii > self.max_gap || !filter(&pose) || !interval.knows_way_of(pose.id()) {
                    continue;
                }
                for &piece in &pieces {
                    let least_gap = piece.closest_approach(center, center).distance - radii;
                    if least_gap <= self.max_gap {
                        candidates.push(Candidate { least_gap, pose, piece });
                    }
                }
            }
        }
        candidates
    }

    /// The candidate's nearest hitbox, if its gap is at most `max_gap`.
    fn measure(&self, Candidate { pose, piece, .. }: &Candidate<'_>, mut max_gap: f64) -> Option<Pass> {
        let path = TargetPath::of(pose);
        let mut best = None;
        for (hitbox, zone) in path.zones().enumerate() {
            let (first_center, first_radius) = path.hitbox_sphere(hitbox, 0.0);
            let (last_center, last_radius) = path.hitbox_sphere(hitbox, 1.0);
            let radius = first_radius.max(last_radius) + swing(&path, first_center.length());
            let [first, last] = [piece.start.fraction, piece.end.fraction]
                .map(|fraction| path.to_world(first_center.lerp(last_center, fraction), fraction));
            let approach = piece.closest_approach(first, last);
            if approach.distance - radius - self.radius > max_gap {
                continue;
            }
            // The distance from a line to a convex shape has one dip, which lies abreast of the shape's sphere.
            let abreast = radius / approach.relative_length.max(1e-9);
            let distance_at = |along: f64| {
                let sample = piece.sample(along);
                path.distance(hitbox, sample.fraction, sample.at)
            };
            let along = minimise(distance_at, (approach.along - abreast).max(0.0), (approach.along + abreast).min(1.0));
            let gap = distance_at(along) - self.radius;
            if gap <= max_gap {
                let Sample { age, fraction, at } = piece.sample(along);
                let surface = path.nearest(hitbox, fraction, at);
                best = Some(Pass { target: pose.id(), hitbox, zone, gap, age, at, surface });
                max_gap = gap;
            }
        }
        best
    }
}

/// The most that a target's turn takes a point off its straight line, at this distance from the target's position.
fn swing(path: &TargetPath<'_>, lever: f64) -> f64 {
    let cosine = path.half_turn_cosine();
    // The sag of the arc, with some room for a limb that moves as it turns.
    lever * (1.0 - cosine) + 0.02 * (1.0 - cosine * cosine).sqrt() + 1e-3
}
