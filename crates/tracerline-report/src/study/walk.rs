//! Walks a pellet's stored events in time order, and flies from each to the next. So the picture is the recorded one.

use glam::DVec3;
use tracerline::playback::{Knot, OpenFlight};
use tracerline::{Change, ChangeOutcome, Changed, Event, Hit, OnTarget, Outcome, Speed, Strike};

use super::course::Courses;
use super::cover::{bounce, pierce};
use super::flight::{Contact, End, Flight, Manner};
use super::pellet::SAME_AGE;
use super::scene::Subject;

/// How far a flight that cover or its range ended is followed on, to see whom it was going to, in metres.
const BEYOND_METRES: f64 = 30.0;
const BEYOND_SECONDS: f64 = 0.5;
/// Enough to pass through a body.
const THROUGH_METRES: f64 = 1.5;
/// Nothing tells where a shot that was not flown would have ended, so only so much of its aim is drawn.
const AIM_METRES: f64 = 0.3;
/// A shorter leg's error, in seconds, is only rounding, and says nothing of the pellet's velocity.
const TELLING_LEG: f64 = 0.05;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Flying,
    /// Its homing turns it, to a heading that the recording does not have.
    Turning,
    Resting,
    Carried,
    Over(End),
}

struct Walk<'a> {
    subject: Subject<'a>,
    pellet: u16,
    open_air: OpenFlight<'a>,
    flight: Flight<'a>,
    state: State,
    /// The start of the leg that it is on.
    from: Knot,
    /// Where it entered the cover that it has just struck, and that surface's normal.
    entry: Option<(Knot, DVec3)>,
    /// What piercing has left of it, from 1.
    energy: f64,
    /// Those that count against its weapon's `pierce`.
    hits: u32,
}

pub(super) fn join<'a>(subject: Subject<'a>, pellet: u16, open_air: OpenFlight<'a>) -> Flight<'a> {
    let from = open_air.launch(&subject.case.shot(), pellet);
    let mut flight = Flight {
        knots: vec![from],
        courses: Courses::new(&subject),
        contacts: Vec::new(),
        changes: Vec::new(),
        end: End::NotFlown,
        beyond: Vec::new(),
        through: Vec::new(),
    };
    if subject.case.flown().is_none() {
        open_air.fly(from, AIM_METRES, BEYOND_SECONDS, &mut flight.beyond);
        return flight;
    }
    let mut walk =
        Walk { subject, pellet, open_air, flight, state: State::Flying, from, entry: None, energy: 1.0, hits: 0 };
    let events = events_in_order(&subject, pellet);
    for (index, (_, event)) in events.iter().enumerate() {
        match event {
            // A shooter's detonation is rewound to, and undoes the bounces after it.
            _ if matches!(walk.state, State::Over(_)) => break,
            Event::Strike(strike) => walk.strike(strike),
            Event::Hit(hit) => walk.hit(hit, index + 1 == events.len()),
            Event::Changed(change) => walk.change(change),
            _ => {}
        }
    }
    Flight { end: walk.finish(), ..walk.flight }
}

/// Each with its time. Those of one time stay as the server found them.
fn events_in_order<'a>(subject: &Subject<'a>, pellet: u16) -> Vec<(f64, &'a Event)> {
    let of_pellet = |event: &'a Event| {
        let (source, time) = match event {
            Event::Strike(strike) => (strike.source, strike.time),
            Event::Hit(hit) if !hit.splash => (hit.source, hit.time),
            Event::Changed(change) => (change.source, change.time),
            _ => return None,
        };
        (source.pellet == pellet).then_some((time, event))
    };
    let mut events: Vec<_> = subject.case.events.iter().filter_map(of_pellet).collect();
    events.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    events
}

impl Walk<'_> {
    fn strike(&mut self, strike: &Strike) {
        let arrival = self.fly_to(strike.time, strike.at, DVec3::ZERO);
        let weapon = self.flight.courses.last().weapon;
        let (onward, manner) = match strike.outcome {
            Outcome::Stopped => (Knot { velocity: [0.0; 3], ..arrival }, Manner::Stopped),
            Outcome::Bounced => bounce(&self.subject, &self.open_air, arrival, strike),
            Outcome::Pierced => (pierce(&self.subject, weapon, arrival, strike, &mut self.energy), Manner::Pierced),
        };
        if manner != Manner::Pierced && self.flight.obstacle().is_none() {
            self.open_air.fly(arrival, BEYOND_METRES, arrival.age + BEYOND_SECONDS, &mut self.flight.beyond);
        }
        if manner == Manner::Stopped {
            self.state = State::Resting;
        }
        self.flight.contacts.push(Contact { age: arrival.age, strike: *strike, manner });
        self.entry = (strike.outcome != Outcome::Bounced).then_some((arrival, strike.normal.into()));
        self.from = onward;
    }

    fn hit(&mut self, hit: &Hit, is_last_event: bool) {
        match self.knot_in_cover(hit) {
            Some(knot) => self.flight.knots.push(knot),
            None => self.from = self.fly_to(hit.time, hit.at, hit.direction.into()),
        }
        self.hits += 1;
        let weapon = self.flight.courses.last().weapon;
        if is_last_event && self.hits > weapon.pierce && weapon.on_target != OnTarget::Stick {
            let last = self.flight.last();
            self.open_air.fly(last, THROUGH_METRES, last.age + BEYOND_SECONDS, &mut self.flight.through);
            self.state = State::Over(End::Target);
        }
    }

    /// If the hit lies in the cover of the last strike. Places decide, since an instant flight is shorter than the
    /// rounding of its time.
    fn knot_in_cover(&self, hit: &Hit) -> Option<Knot> {
        let (entry, normal) = self.entry?;
        let way_in = DVec3::from(hit.at) - DVec3::from(entry.position);
        let depth = DVec3::from(self.from.position).distance(entry.position.into());
        let is_inside = way_in.dot(normal) < 0.0 && (self.state == State::Resting || way_in.length() < depth);
        let age = self.age_at(&entry, hit.time, hit.at);
        is_inside.then(|| Knot { age, position: hit.at, path: entry.path + way_in.length(), ..entry })
    }

    fn change(&mut self, change: &Changed) {
        let arrival = match self.state {
            // To lie still or to ride is no flight, so the picture ends where that began.
            State::Resting | State::Carried => {
                Knot { age: self.age_at(&self.from, change.time, change.at), position: change.at, ..self.from }
            }
            _ if change.kind == ChangeOutcome::Steered => self.fly_to(change.time, change.at, change.velocity.into()),
            _ => self.fly_to(change.time, change.at, DVec3::ZERO),
        };
        self.from = Knot { velocity: change.velocity, ..arrival };
        self.entry = None;
        self.flight.changes.push((arrival.age, *change));
        if change.kind == ChangeOutcome::Relaunched {
            self.relaunch(change);
        }
        self.state = match change.kind {
            ChangeOutcome::Ended | ChangeOutcome::Burst => State::Over(End::Ended),
            ChangeOutcome::Attached => State::Carried,
            ChangeOutcome::Steered => State::Turning,
            _ => State::Flying,
        };
    }

    fn relaunch(&mut self, change: &Changed) {
        let before = *self.flight.courses.last();
        // Only the game's order tells whether it was given the same weapon afresh.
        let orders = self.subject.case.orders_for(self.pellet).filter_map(|order| match order.change {
            Change::Relaunch(relaunch) => Some(((order.time - change.time).abs(), relaunch)),
            _ => None,
        });
        let order = orders.min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, relaunch)| relaunch);
        let is_afresh = change.source.weapon != before.weapon_id || order.is_some_and(|order| order.weapon.is_some());
        if is_afresh {
            self.open_air = self.open_air.afresh(self.subject.scene.weapons, change.source.weapon, &self.from);
            self.energy = 1.0;
        }
        if is_afresh || order.is_some_and(|order| order.owner.is_some()) {
            self.hits = 0;
        }
        self.flight.courses.relaunch(&self.subject, self.from.age, change);
    }

    /// Flies on from the last event.
    fn finish(&mut self) -> End {
        let blast = self.subject.case.blast(self.pellet);
        let course = *self.flight.courses.last();
        match self.state {
            State::Over(end) => return end,
            State::Resting | State::Carried if course.weapon.splash.is_some() && blast.is_none() => {
                return End::Waiting;
            }
            State::Resting => return End::Cover,
            State::Carried => return End::Carried,
            State::Flying | State::Turning => {}
        }
        if let Some(blast) = blast {
            self.fly_to(blast.time, blast.at, DVec3::ZERO);
        } else if self.open_air.fly(self.from, f64::MAX, self.subject.resolved_age(), &mut self.flight.knots) {
            return End::Flying;
        }
        let last = self.flight.last();
        if self.flight.obstacle().is_none() {
            let renewed = self.open_air.afresh(self.subject.scene.weapons, course.weapon_id, &last);
            renewed.fly(last, BEYOND_METRES, last.age + BEYOND_SECONDS, &mut self.flight.beyond);
        }
        if self.open_air.is_out_of_range(&last) { End::Range } else { End::Lifetime }
    }

    /// Flies on to a stored event, and gives the knot there. `heading` is the pellet's by then, or zero if not known.
    fn fly_to(&mut self, time: f64, position: [f64; 3], heading: DVec3) -> Knot {
        let age = self.age_at(&self.from, time, position);
        let way = DVec3::from(position) - DVec3::from(self.from.position);
        if self.state == State::Resting {
            self.fall(age, way.length());
        }
        let open_air = match self.state {
            State::Turning => self.open_air.turning_to(heading.try_normalize().unwrap_or(way)),
            _ => self.open_air,
        };
        let first = self.flight.knots.len();
        open_air.fly(self.from, f64::MAX, age, &mut self.flight.knots);
        let last = self.flight.last();
        if self.flight.knots.len() == first + 1 || last.age < age - SAME_AGE {
            self.flight.knots.push(Knot { age, position, ..last });
        } else {
            bend(&mut self.flight.knots[first..], age, position);
        }
        self.entry = None;
        self.flight.last()
    }

    /// The level has let go of it. No event says when, but it has fallen so far by this age.
    fn fall(&mut self, age: f64, metres: f64) {
        let scale = self.flight.courses.last().weapon.gravity_scale;
        let gravity = (DVec3::from(self.subject.scene.environment.gravity) * scale).length();
        self.from.age = self.from.age.max(age - (2.0 * metres / gravity).sqrt());
        self.state = State::Flying;
    }

    /// The age at a stored event, on a leg that starts at `from`.
    fn age_at(&self, from: &Knot, time: f64, at: [f64; 3]) -> f64 {
        let seconds = match self.subject.weapon.speed {
            // An instant flight is shorter than the rounding of its time.
            Speed::Instant => DVec3::from(at).distance(from.position.into()) / DVec3::from(from.velocity).length(),
            Speed::Finite(_) => time - self.subject.case.shot().time() - from.age,
        };
        from.age + if seconds.is_finite() { seconds.max(0.0) } else { 0.0 }
    }
}

/// Makes a leg end at a stored place. It started at one too, so the error is in its velocity, and grows with its age.
fn bend(leg: &mut [Knot], age: f64, place: [f64; 3]) {
    let [first, .., last] = leg else { return };
    let error = DVec3::from(place) - DVec3::from(last.position);
    let (start, seconds) = (first.age, age - first.age);
    (last.age, last.position) = (age, place);
    if seconds < TELLING_LEG {
        return;
    }
    last.velocity = (DVec3::from(last.velocity) + error / seconds).into();
    let inner = 1..leg.len() - 1;
    for knot in &mut leg[inner] {
        knot.position = (DVec3::from(knot.position) + error * ((knot.age - start) / seconds)).into();
    }
}
