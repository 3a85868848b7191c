//! Joins a pellet's stored events with curves. Each leg starts at a stored place, so the picture is the recorded one.

use std::borrow::Cow;

use glam::DVec3;
use tracerline::playback::{Knot, OpenFlight};
use tracerline::{Material, Outcome, Resistance, Speed, Strike};

use super::Study;

/// How far a flight that cover or its range ended is followed on, to see whom it was going to, in metres.
const DENIED: f64 = 30.0;
const DENIED_SECONDS: f64 = 0.5;
/// Enough to pass through a body.
const THROUGH: f64 = 1.5;

/// What ended a flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Target,
    Cover,
    /// Its range or its lifetime.
    Spent,
    /// The recording ended first.
    Unfinished,
}

#[derive(Debug)]
pub(crate) struct Flight {
    /// Never empty.
    pub knots: Vec<Knot>,
    pub end: End,
    /// The first cover that stopped or turned it.
    pub obstacle: Option<Strike>,
    /// How it would have gone on from that cover, or from the end of its range.
    pub beyond: Vec<Knot>,
    /// How it would have gone on through the target that stopped it.
    through: Vec<Knot>,
}

impl Flight {
    pub(super) fn join(study: &Study<'_>, pellet: u16, course: &OpenFlight<'_>) -> Self {
        let (case, weapon, shot) = (study.case, study.weapon, study.case.shot());
        // An instant flight is shorter than the rounding of its time.
        let age_of = |from: &Knot, time: f64, at: [f64; 3]| match weapon.speed {
            Speed::Instant => {
                from.age + DVec3::from(at).distance(from.position.into()) / DVec3::from(from.velocity).length()
            }
            Speed::Finite(_) => (time - shot.time()).max(from.age),
        };
        let (knots, beyond, through) = Default::default();
        let mut flight = Self { knots, end: End::Spent, obstacle: None, beyond, through };
        let (mut from, mut energy) = (course.launch(&shot, pellet), 1.0);
        for strike in case.strikes.iter().filter(|strike| strike.source.pellet == pellet) {
            let arrival = flight.fly_to(course, from, age_of(&from, strike.time, strike.at), strike.at);
            if strike.outcome != Outcome::Pierced && flight.obstacle.is_none() {
                flight.obstacle = Some(*strike);
                course.fly(arrival, DENIED, arrival.age + DENIED_SECONDS, &mut flight.beyond);
            }
            from = match strike.outcome {
                Outcome::Stopped => return Self { end: End::Cover, ..flight },
                Outcome::Bounced => bounce(study, arrival, strike),
                Outcome::Pierced => pierce(study, arrival, strike, &mut energy),
            };
        }
        if let Some(hit) = case.direct_hits(pellet).nth(weapon.pierce as usize) {
            let arrival = flight.fly_to(course, from, age_of(&from, hit.time, hit.at), hit.at);
            course.fly(arrival, THROUGH, arrival.age + DENIED_SECONDS, &mut flight.through);
            return Self { end: End::Target, ..flight };
        }
        if case.flown().is_none() {
            // No server traced it, so it is drawn through open air.
            course.fly(from, 2.0 * DENIED, 2.0, &mut flight.knots);
            return flight;
        }
        let resolved = study.scene.server.newest_frame - shot.time() + 1e-6;
        course.fly(from, f64::MAX, resolved, &mut flight.knots);
        let last = flight.last();
        if last.age >= resolved {
            flight.end = End::Unfinished;
        } else if flight.obstacle.is_none() {
            course.fly(Knot { age: 0.0, path: 0.0, ..last }, DENIED, DENIED_SECONDS, &mut flight.beyond);
            flight.beyond.iter_mut().for_each(|knot| knot.age += last.age);
        }
        flight
    }

    pub fn last(&self) -> Knot {
        self.knots[self.knots.len() - 1]
    }

    pub(super) fn through_its_target(&self) -> Cow<'_, [Knot]> {
        if self.through.is_empty() {
            Cow::Borrowed(&self.knots)
        } else {
            [&self.knots[..], &self.through].concat().into()
        }
    }

    fn fly_to(&mut self, course: &OpenFlight<'_>, from: Knot, age: f64, position: [f64; 3]) -> Knot {
        let first = self.knots.len();
        course.fly(from, f64::MAX, age, &mut self.knots);
        let arrival = Knot { age, position, ..self.last() };
        self.knots.truncate((self.knots.len() - 1).max(first + 1));
        self.knots.push(arrival);
        arrival
    }
}

fn bounce(study: &Study<'_>, arrival: Knot, strike: &Strike) -> Knot {
    const MOMENT: f64 = 1e-4;
    let normal = DVec3::from(strike.normal);
    let surface_velocity = strike.mover.and_then(|mover| {
        let place = |time: f64| study.scene.server.motion_at(mover, time).map(|(motion, share)| motion.frame(share));
        let ((position, rotation), (later, turned)) = (place(strike.time)?, place(strike.time + MOMENT)?);
        let at = DVec3::from(strike.at);
        Some((later + turned * (rotation.conjugate() * (at - position)) - at) / MOMENT)
    });
    let carried = normal * surface_velocity.unwrap_or_default().dot(normal);
    let restitution = study
        .weapon
        .ricochet
        .filter(|_| study.weapon.speed != Speed::Instant)
        .map_or(1.0, |ricochet| ricochet.restitution);
    let relative = DVec3::from(arrival.velocity) - carried;
    let rebound = (relative - normal * (2.0 * relative.dot(normal).min(0.0))) * restitution;
    Knot { velocity: (rebound + carried).into(), ..arrival }
}

fn pierce(study: &Study<'_>, arrival: Knot, strike: &Strike, energy: &mut f64) -> Knot {
    let (weapon, velocity) = (study.weapon, DVec3::from(arrival.velocity));
    let heading = velocity.normalize_or(DVec3::X);
    let material = weapon.materials.iter().find(|(name, _)| Material::named(name) == strike.material);
    let Some((_, &Resistance { resistance, thickness, .. })) = material else { return arrival };
    let deepest = *energy * weapon.penetration / resistance;
    let (depth, inside) = match (thickness, strike.mover) {
        (Some(thickness), None) => (thickness / heading.dot(strike.normal.into()).abs().max(1e-6), 0.0),
        _ => far_side(study, strike, heading, deepest).map_or((0.0, 0.0), |depth| (depth, depth)),
    };
    let left = (*energy - depth * resistance / weapon.penetration).max(1e-6);
    let slowing = if weapon.speed == Speed::Instant { 1.0 } else { (left / std::mem::replace(energy, left)).sqrt() };
    Knot {
        age: arrival.age + inside / (velocity.length() * 0.5 * (1.0 + slowing)),
        position: (DVec3::from(strike.at) + heading * inside).into(),
        velocity: (velocity * slowing).into(),
        path: arrival.path + inside,
    }
}

/// How deep the cover was: a mover by its hitbox, and the level by the server's own ray to its far side, which went
/// on from just inside or came back from beyond.
fn far_side(study: &Study<'_>, strike: &Strike, heading: DVec3, deepest: f64) -> Option<f64> {
    const ON_LINE: f64 = 1e-3;
    let entry = DVec3::from(strike.at);
    if let Some(mover) = strike.mover {
        let (motion, share) = study.scene.server.motion_at(mover, strike.time)?;
        let (hitbox, _) = motion.nearest(share, entry)?;
        let mut depths = [0.0, deepest.min(100.0)];
        for _ in 0..24 {
            let middle = 0.5 * (depths[0] + depths[1]);
            depths[usize::from(motion.gap(hitbox, share, entry + heading * middle).0 > 0.0)] = middle;
        }
        return Some(depths[1]);
    }
    let (patches, arrived) = (study.scene.patches, study.case.arrived);
    let asked = patches.range(patches.partition_point(|patch| patch.clock < arrived)..);
    let depths = asked.take_while(|patch| patch.clock <= strike.time.max(arrived) + 0.25).filter_map(|patch| {
        let along = patch.heading.dot(heading);
        let (inwards, start) = (patch.heading * along.signum(), patch.at - patch.heading * patch.hit.distance);
        let depth = (patch.at - entry).dot(inwards);
        let on_line = along.abs() > 0.99 && (entry + inwards * depth).distance(patch.at) < ON_LINE;
        let probes = along < 0.0 || start.distance(entry) < ON_LINE;
        (on_line && probes && depth > 0.1 * ON_LINE && depth <= deepest + ON_LINE).then_some(depth)
    });
    depths.min_by(f64::total_cmp)
}
