//! Joins a pellet's stored events with curves. Each leg starts at a stored place, so the picture is the recorded one.

use std::borrow::Cow;

use glam::DVec3;
use tracerline::playback::{Knot, OpenFlight};
use tracerline::{ChangeKind, Changed, Hit, Outcome, Speed, Strike};

use super::cover::{bounce, pierce};
use super::scene::Subject;

/// How far a flight that cover or its range ended is followed on, to see whom it was going to, in metres.
const BEYOND_METRES: f64 = 30.0;
const BEYOND_SECONDS: f64 = 0.5;
/// Enough to pass through a body.
const THROUGH_METRES: f64 = 1.5;

/// What ended a flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Target,
    Cover,
    /// Its range or its lifetime.
    Spent,
    /// The game, its shooter or its proximity fuse.
    Ended,
    /// It stuck to a target or a mover, and goes where that does.
    Carried,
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
    pub(super) fn join(subject: &Subject<'_>, pellet: u16, open_air: &OpenFlight<'_>) -> Self {
        let Subject { case, weapon, .. } = *subject;
        let shot = case.shot();
        let mut flight =
            Self { knots: Vec::new(), end: End::Spent, obstacle: None, beyond: Vec::new(), through: Vec::new() };
        let mut from = open_air.launch(&shot, pellet);
        let mut energy = 1.0;
        let relaunched = case.changes.iter().rfind(|change| change.source.pellet == pellet && flies_on(change));
        let is_on_last_leg = |hit: &&Hit| relaunched.is_none_or(|change| hit.time >= change.time);
        let final_hit = case.direct_hits(pellet).skip(weapon.pierce as usize).find(is_on_last_leg);
        let mut strikes = case.strikes.iter().filter(|strike| strike.source.pellet == pellet).peekable();
        let mut changes = case.changes.iter().filter(|change| change.source.pellet == pellet).peekable();
        while let Some(strike) = strikes.next() {
            while let Some(change) = changes.next_if(|change| change.time < strike.time) {
                from = flight.change(subject, open_air, from, change);
            }
            let arrival = flight.fly_to(open_air, from, age_at(subject, &from, strike.time, strike.at), strike.at);
            let next = match strike.outcome {
                Outcome::Stopped => None,
                Outcome::Bounced => Some(bounce(subject, arrival, strike)),
                Outcome::Pierced => Some(pierce(subject, arrival, strike, &mut energy)),
            };
            let last_hit = if next.is_some() { final_hit } else { case.direct_hits(pellet).last() };
            if let Some(hit) = last_hit.filter(|hit| strikes.peek().is_none() && is_inside(hit, strike, next)) {
                let path = arrival.path + DVec3::from(hit.at).distance(strike.at.into());
                let age = age_at(subject, &arrival, hit.time, hit.at);
                flight.knots.push(Knot { age, position: hit.at, path, ..arrival });
                if final_hit.is_some() {
                    return flight.end_on_target(open_air);
                }
            }
            if strike.outcome != Outcome::Pierced && flight.obstacle.is_none() {
                flight.obstacle = Some(*strike);
                let last = flight.last();
                open_air.fly(last, BEYOND_METRES, last.age + BEYOND_SECONDS, &mut flight.beyond);
            }
            if next.is_none() && changes.peek().is_none() {
                return Self { end: End::Cover, ..flight };
            }
            from = next.unwrap_or(Knot { velocity: [0.0; 3], ..arrival });
        }
        for change in changes.filter(|change| final_hit.is_none_or(|hit| change.time < hit.time)) {
            from = flight.change(subject, open_air, from, change);
        }
        if flight.end != End::Spent {
            return flight;
        }

        if let Some(hit) = final_hit {
            flight.fly_to(open_air, from, age_at(subject, &from, hit.time, hit.at), hit.at);
            return flight.end_on_target(open_air);
        }
        if case.flown().is_none() {
            // No server traced it, so it is drawn through open air.
            open_air.fly(from, 2.0 * BEYOND_METRES, 2.0, &mut flight.knots);
            return flight;
        }
        let last_hit = case.direct_hits(pellet).last().map_or(f64::MIN, |hit| age_at(subject, &from, hit.time, hit.at));
        let resolved = subject.resolved_age().max(last_hit);
        open_air.fly(from, f64::MAX, resolved, &mut flight.knots);
        let last = flight.last();
        if last.age >= resolved {
            flight.end = End::Unfinished;
        } else if flight.obstacle.is_none() {
            // Its range or its lifetime is used up, so it flies on as a new pellet would.
            open_air.fly(Knot { age: 0.0, path: 0.0, ..last }, BEYOND_METRES, BEYOND_SECONDS, &mut flight.beyond);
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

    fn end_on_target(mut self, open_air: &OpenFlight<'_>) -> Self {
        let last = self.last();
        open_air.fly(last, THROUGH_METRES, last.age + BEYOND_SECONDS, &mut self.through);
        Self { end: End::Target, ..self }
    }

    /// Flies on to a change, and returns the start of the leg that follows it.
    fn change(&mut self, subject: &Subject<'_>, open_air: &OpenFlight<'_>, from: Knot, change: &Changed) -> Knot {
        let age = age_at(subject, &from, change.time, change.at);
        let arrival = match self.end {
            // The ride is no flight, so the picture ends where it stuck.
            End::Carried if !flies_on(change) => return from,
            End::Carried => Knot { age, position: change.at, ..from },
            _ => self.fly_to(open_air, from, age, change.at),
        };
        self.end = match change.kind {
            ChangeKind::Ended | ChangeKind::Burst => End::Ended,
            ChangeKind::Attached => End::Carried,
            _ => End::Spent,
        };
        Knot { velocity: change.velocity, ..arrival }
    }

    /// Flies on to a stored event, whose place takes that of the last knot.
    fn fly_to(&mut self, open_air: &OpenFlight<'_>, from: Knot, age: f64, position: [f64; 3]) -> Knot {
        let first = self.knots.len();
        open_air.fly(from, f64::MAX, age, &mut self.knots);
        let arrival = Knot { age, position, ..self.last() };
        self.knots.truncate((self.knots.len() - 1).max(first + 1));
        self.knots.push(arrival);
        arrival
    }
}

fn flies_on(change: &Changed) -> bool {
    !matches!(change.kind, ChangeKind::Ended | ChangeKind::Burst | ChangeKind::Attached)
}

/// Whether a hit lies in the cover of a pellet's last strike, before its `exit` if it has one. Places decide, since an
/// instant flight is shorter than the rounding of its time.
fn is_inside(hit: &Hit, strike: &Strike, exit: Option<Knot>) -> bool {
    let way_in = DVec3::from(hit.at) - DVec3::from(strike.at);
    let depth = exit.map_or(f64::MAX, |exit| DVec3::from(exit.position).distance(strike.at.into()));
    hit.time >= strike.time && way_in.dot(strike.normal.into()) < 0.0 && way_in.length() < depth
}

/// A pellet's age at a stored event, on a leg that starts at `from`.
fn age_at(subject: &Subject<'_>, from: &Knot, time: f64, at: [f64; 3]) -> f64 {
    match subject.weapon.speed {
        // An instant flight is shorter than the rounding of its time.
        Speed::Instant => {
            from.age + DVec3::from(at).distance(from.position.into()) / DVec3::from(from.velocity).length()
        }
        Speed::Finite(_) => (time - subject.case.shot().time()).max(from.age),
    }
}
