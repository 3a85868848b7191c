//! Finds where a flight comes nearest to moving hitboxes.

use glam::DVec3;
use tracerline::playback::{Knot, nearest_fraction};
use tracerline::{ActorId, Hit, Zone};

use super::timeline::{Motion, Span};
use super::{Body, Timeline};

/// A pellet at its nearest to one target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    pub target: ActorId,
    pub hitbox: usize,
    pub zone: Zone,
    /// Between the pellet's surface and the hitbox's; negative where they overlap.
    pub gap: f64,
    pub age: f64,
    pub at: DVec3,
    /// The hitbox's nearest point.
    pub surface: DVec3,
}

impl Pass {
    pub(super) fn of_hit(hit: &Hit, fired: f64, timeline: &Timeline) -> Self {
        let (at, motion) = (DVec3::from(hit.at), timeline.motion_at(hit.target, hit.time));
        let hitbox = motion.and_then(|(motion, share)| motion.nearest(share, at)).map_or(0, |(index, _)| index);
        Self { target: hit.target, hitbox, zone: hit.zone, gap: 0.0, age: hit.time - fired, at, surface: at }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Search {
    /// When the shot was fired.
    pub time: f64,
    /// The pellet's.
    pub radius: f64,
    /// The widest gap that counts.
    pub reach: f64,
}

/// A straight piece of flight against one target.
struct Candidate<'a> {
    least_gap: f64,
    motion: Motion<'a>,
    piece: Piece,
}

#[derive(Clone, Copy)]
struct Piece {
    ages: [f64; 2],
    /// Of the target's motion.
    shares: [f64; 2],
    ends: [DVec3; 2],
}

impl Piece {
    fn new(from: &Knot, to: &Knot, span: &Span<'_>) -> Self {
        let ages = [from.age.max(span.start), to.age.min(span.end)];
        let place = |age: f64| {
            let share = if to.age > from.age { (age - from.age) / (to.age - from.age) } else { 0.0 };
            DVec3::from(from.position).lerp(to.position.into(), share)
        };
        Self { ages, shares: ages.map(|age| span.share(age)), ends: ages.map(place) }
    }

    /// The age, the motion's share and the place, a share of the way along.
    fn at(&self, along: f64) -> (f64, f64, DVec3) {
        let mix = |[from, to]: [f64; 2]| from + (to - from) * along;
        (mix(self.ages), mix(self.shares), self.ends[0].lerp(self.ends[1], along))
    }

    /// How near it comes to a point that moves in a line meanwhile, and the part of it within `reach` of that moment.
    fn approach(&self, point: impl Fn(f64) -> DVec3, reach: f64) -> (f64, [f64; 2]) {
        let [from, to] = [0, 1].map(|end| self.ends[end] - point(self.shares[end]));
        let along = nearest_fraction(-from, to - from);
        let width = reach / from.distance(to).max(1e-9);
        (from.lerp(to, along).length(), [(along - width).max(0.0), (along + width).min(1.0)])
    }
}

impl Search {
    pub fn nearest(&self, knots: &[Knot], timeline: &Timeline, counts: impl Fn(&Body) -> bool) -> Option<Pass> {
        let mut candidates = self.candidates(knots, timeline, counts);
        candidates.sort_unstable_by(|a, b| a.least_gap.total_cmp(&b.least_gap));
        let mut best: Option<Pass> = None;
        for candidate in &candidates {
            let reach = best.map_or(self.reach, |best| best.gap);
            if candidate.least_gap > reach {
                break;
            }
            best = self.measure(candidate, reach).or(best);
        }
        best
    }

    /// Every pass within reach. A target may have several.
    pub fn all(&self, knots: &[Knot], timeline: &Timeline, counts: impl Fn(&Body) -> bool) -> Vec<Pass> {
        let candidates = self.candidates(knots, timeline, counts);
        candidates.iter().filter_map(|candidate| self.measure(candidate, self.reach)).collect()
    }

    fn candidates<'a>(
        &self,
        knots: &[Knot],
        timeline: &'a Timeline,
        counts: impl Fn(&Body) -> bool,
    ) -> Vec<Candidate<'a>> {
        let (mut candidates, mut pieces) = (Vec::new(), Vec::new());
        let (Some(first), Some(last)) = (knots.first(), knots.last()) else { return candidates };
        for span in timeline.spans(self.time, [first.age, last.age]) {
            let start = knots.partition_point(|knot| knot.age < span.start).saturating_sub(1);
            let pairs = knots[start..].windows(2).take_while(|pair| pair[0].age <= span.end);
            pieces.clear();
            pieces.extend(pairs.map(|pair| Piece::new(&pair[0], &pair[1], &span)));
            let ends = || pieces.iter().flat_map(|piece: &Piece| piece.ends);
            let (min, max) = (ends().fold(DVec3::MAX, DVec3::min), ends().fold(DVec3::MIN, DVec3::max));
            for motion in span.motions() {
                let Motion { from, to } = motion;
                let size = from.radius.max(to.radius) + self.radius;
                let apart = (min - from.center.max(to.center)).max(from.center.min(to.center) - max).max_element();
                if apart - 2.0 * size > self.reach || from.solids.is_empty() || !counts(from) {
                    continue;
                }
                let size = size + motion.swing(from.center.distance(from.position));
                for &piece in &pieces {
                    let least_gap = piece.approach(|share| from.center.lerp(to.center, share), 0.0).0 - size;
                    if least_gap <= self.reach {
                        candidates.push(Candidate { least_gap, motion, piece });
                    }
                }
            }
        }
        candidates
    }

    /// The candidate's nearest hitbox, if that is within `reach`.
    fn measure(&self, &Candidate { motion, piece, .. }: &Candidate<'_>, reach: f64) -> Option<Pass> {
        let mut best: Option<Pass> = None;
        for (hitbox, solid) in motion.from.solids.iter().enumerate() {
            let (reach, last) = (best.map_or(reach, |best| best.gap), motion.solid(hitbox, 1.0)?);
            let size = solid.form.reach().max(last.form.reach()) + motion.swing(solid.center.length());
            let center = |share: f64| motion.to_world(solid.center.lerp(last.center, share), share);
            let (distance, part) = piece.approach(center, size);
            if distance - size - self.radius > reach {
                continue;
            }
            let gap_at = |along: f64| {
                let (_, share, at) = piece.at(along);
                motion.gap(hitbox, share, at).0
            };
            let (age, share, at) = piece.at(least(gap_at, part));
            let (gap, surface) = motion.gap(hitbox, share, at);
            if gap - self.radius <= reach {
                let (target, zone) = (motion.from.id, solid.zone);
                best = Some(Pass { target, hitbox, zone, gap: gap - self.radius, age, at, surface });
            }
        }
        best
    }
}

/// A golden-section search. The distance from a line to a convex shape has one least value.
fn least(value: impl Fn(f64) -> f64, [mut low, mut high]: [f64; 2]) -> f64 {
    const RATIO: f64 = 0.618_033_988_749_895;
    let (mut left, mut right) = (high - RATIO * (high - low), low + RATIO * (high - low));
    let (mut at_left, mut at_right) = (value(left), value(right));
    for _ in 0..16 {
        if at_left <= at_right {
            (high, right, at_right) = (right, left, at_left);
            left = high - RATIO * (high - low);
            at_left = value(left);
        } else {
            (low, left, at_left) = (left, right, at_right);
            right = low + RATIO * (high - low);
            at_right = value(right);
        }
    }
    0.5 * (low + high)
}
