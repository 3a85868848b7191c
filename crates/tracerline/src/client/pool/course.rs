//! What is known of an eventful pellet's path. Local rays, predictions and the server's endings all edit it, in any order.

use glam::DVec3;

use crate::base::slab::Slab;
use crate::client::effect::Struck;
use crate::client::pool::mark::{Finder, Happening, PathEvent, Showing};
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::response::Approach;
use crate::flight::stretch::CoverBounds;
use crate::flight::tracing::{Flight, NextTrace};
use crate::geometry::level::{Bounds, Ray};
use crate::model::contact::Outcome;
use crate::model::ending::{Ending, EndingKind};
use crate::model::leg::{Leg, Wear};
use crate::model::shot::Shot;
use crate::rewind::history::History;
use crate::rewind::sweep::{FriendFilter, Sweep};

/// More than any flight within the weapons' limits has, so only a broken server reaches it.
const MAX_MARKS: usize = 512;
/// Ages this many steps apart may be the same, as two machines found them.
const SLACK_STEPS: f64 = 8.0;

/// Traces the level ahead of the tracer, until the flight's end is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathTrace {
    pub flight: Flight,
    /// The age at which its leg began; negative for the first.
    leg_age: f64,
}

/// How far a pellet's path is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Survey {
    /// The age up to which the level has been traced; infinite once the flight's end is known.
    pub traced: f64,
    /// From this age on the server tells of every strike.
    blind_from: f64,
    pub scout: Option<u32>,
    launch_velocity: DVec3,
}

impl Survey {
    #[inline]
    pub fn new(launch: &Leg, traced: f64) -> Self {
        Self { traced, blind_from: f64::INFINITY, scout: None, launch_velocity: launch.velocity }
    }
}

/// One pellet's marks and scout, taken out to be worked on.
pub(crate) struct Course<'a> {
    pub shot: &'a Shot,
    pub pellet: u16,
    pub dynamics: Dynamics<'a>,
    /// By age.
    pub marks: &'a mut Vec<PathEvent>,
    pub scouts: &'a mut Slab<PathTrace>,
    pub survey: &'a mut Survey,
    /// Whether the marks have changed.
    pub edited: bool,
}

impl Course<'_> {
    #[inline]
    pub fn launch(&self) -> Leg {
        Leg::new(self.shot.origin.position(), self.survey.launch_velocity)
    }

    /// Starts again, for a shot that the server has amended.
    pub fn relaunch(&mut self) {
        self.survey.launch_velocity = Leg::launch(self.shot, self.pellet, self.dynamics).velocity;
        self.trace_again(0.0);
    }

    /// Traces on until the age `until` is known, or a ray is needed. `first_arc` serves while there is no scout.
    #[inline]
    pub fn trace(&mut self, until: f64, cover: &CoverBounds, first_arc: &Curve) -> Option<Ray> {
        while self.survey.traced < until {
            let traced = self.survey.traced;
            let start = || PathTrace { flight: Flight::resume(first_arc, Wear::NONE, 0.0, traced), leg_age: -1.0 };
            let scout = *self.survey.scout.get_or_insert_with(|| self.scouts.insert(start()));
            self.scouts[scout].flight.pass_outside(cover);
            let PathTrace { flight, leg_age } = &self.scouts[scout];
            let (ray, contact) = match flight.next() {
                NextTrace::Ray(ray) => (Some(ray), None),
                NextTrace::Contact(contact) => (None, Some(PathEvent::of_contact(contact, Finder::Level))),
                NextTrace::Open => (None, None),
            };
            let known = if ray.is_some() { flight.chord().start } else { flight.chord().end };
            let reached =
                |turn: &&PathEvent| turn.age <= known || contact.as_ref().is_some_and(|contact| contact.matches(turn));
            if let Some(&PathEvent { next, .. }) = self.next_server_turn(*leg_age).filter(reached) {
                self.follow(next.as_ref());
            } else if ray.is_some() && flight.chord().start < self.survey.blind_from {
                return ray;
            } else if ray.is_some() {
                self.scouts[scout].flight.answer(None, || self.dynamics);
            } else if let Some(contact) = contact {
                self.meet(contact, scout);
            } else if self.scouts[scout].flight.next_chord(self.dynamics) {
                self.survey.traced = known;
            } else {
                self.add(PathEvent::new(known, Happening::Expiry, None, Finder::Level));
                self.follow(None);
            }
        }
        // On the first arc a scout holds nothing that cannot be worked out again, so its memory is lent to the next.
        let idle = |&mut scout: &mut u32| {
            let PathTrace { flight, leg_age } = &self.scouts[scout];
            *leg_age < 0.0 && flight.curve.start == 0.0 && flight.is_fresh()
        };
        self.survey.scout.take_if(idle).into_iter().for_each(|scout| self.scouts.remove(scout));
        None
    }

    /// Takes the server's word.
    pub fn end(&mut self, ending: &Ending) {
        if ending.kind == EndingKind::ServerTraced {
            let age = ending.age(self.dynamics.entry);
            self.survey.blind_from = self.survey.blind_from.min(age);
            return self.trace_again(age);
        }
        let Some(mut mark) = PathEvent::of_ending(ending, self.dynamics.entry) else { return };
        let repeats = |known: &PathEvent| {
            (known.finder, known.age, known.what, known.next) == (mark.finder, mark.age, mark.what, mark.next)
        };
        if self.marks.len() >= MAX_MARKS || self.marks.iter().any(repeats) {
            return;
        }
        let mut changed_from =
            if mark.target().is_some() || mark.what == Happening::Blast { f64::INFINITY } else { mark.age };
        if let Some(index) = self.marks.iter().position(|guess| guess.finder != Finder::Server && guess.matches(&mark))
        {
            let guess = self.marks.remove(index);
            mark.showing = guess.showing;
            if !guess.invalidated && guess.finder == Finder::Level && guess.next == mark.next {
                (mark.at, mark.normal, changed_from) = (guess.at, guess.normal, f64::INFINITY);
            } else if guess.target().is_none() {
                changed_from = changed_from.min(guess.age);
            }
        }
        // The server's pellet got this far, so nothing stopped it sooner.
        let sooner = mark.age - self.slack();
        for stop in self.marks.iter_mut().filter(|stop| stop.ends_flight() && !stop.invalidated && stop.age < sooner) {
            match stop.finder {
                Finder::Prediction => stop.invalidated = true,
                Finder::Level if stop.what != Happening::Expiry => changed_from = changed_from.min(stop.age),
                Finder::Level | Finder::Server => {}
            }
        }
        self.insert(mark);
        self.trace_again(changed_from);
    }

    /// Tests the shooter's own pellet between two ages against the poses on its screen.
    pub fn predict(&mut self, mut from: f64, to: f64, friends: &FriendFilter, poses: &History) {
        let (launch, weapon) = (self.shot.time(), &self.dynamics.entry.weapon);
        while let Some((approach, touch)) = self.find_on_path(from, to, |leg, curve, start, end| {
            let sweep = Some(Sweep { launch, curve, start, end, radius: weapon.radius, grid: None })
                .filter(|_| !leg.wear.resting)?;
            let touch = poses.sweep(&sweep, |body, _| {
                let struck = self.marks.iter().any(|mark| mark.target() == Some(body.id));
                body.id != friends.shooter && !friends.spares(body) && !struck
            })?;
            Some((Approach::on(curve, touch.age, leg.wear, leg.path), touch))
        }) {
            if let Some(contact) = approach.meet_mover(&touch, self.dynamics) {
                let mark = PathEvent::of_contact(&contact, Finder::Prediction);
                // Each mover is predicted once, and not at all if the server's word came first.
                if !self.marks.iter().any(|known| known.matches(&mark)) {
                    self.insert(mark);
                    if mark.next.is_some() {
                        self.trace_again(mark.age);
                    }
                }
                return;
            }
            let earlier = self.marks.iter().filter(|mark| mark.target().is_some() && !mark.invalidated).count();
            let outcome = if earlier < weapon.pierce as usize { Outcome::Pierced } else { Outcome::Stopped };
            let what = Happening::Impact(Struck::Target(touch.target), outcome);
            self.insert(PathEvent::new(touch.age, what, Some(touch.at), Finder::Prediction));
            if outcome == Outcome::Stopped {
                return;
            }
            from = touch.age;
        }
    }

    /// Doubts each prediction that `wrong` accepts.
    pub fn withdraw(&mut self, wrong: impl Fn(&PathEvent) -> bool) {
        let mut changed_from = f64::INFINITY;
        for mark in
            self.marks.iter_mut().filter(|mark| mark.finder == Finder::Prediction && !mark.invalidated && wrong(mark))
        {
            mark.invalidated = true;
            changed_from = if mark.next.is_some() { changed_from.min(mark.age) } else { changed_from };
        }
        self.trace_again(changed_from);
    }

    /// Traces it again if it is yet to cross the box, beyond the age that has been drawn.
    pub fn level_changed(&mut self, bounds: &Bounds, drawn: f64) {
        let crosses = |_: &Leg, curve: &Curve, start: f64, end: f64| curve.crosses(start, end, bounds).then_some(());
        if self.find_on_path(drawn, f64::INFINITY, crosses).is_some() {
            self.trace_again(drawn);
        }
    }

    /// Gives up what this machine's rays found from an age on.
    #[inline]
    pub fn trace_again(&mut self, from: f64) {
        if from > self.survey.traced || from == f64::INFINITY {
            return;
        }
        self.give_up(from);
    }

    fn give_up(&mut self, from: f64) {
        self.edited = true;
        self.marks.retain_mut(|mark| {
            let given_up = mark.finder == Finder::Level && mark.age >= from;
            mark.invalidated |= given_up;
            !given_up || mark.is_shown()
        });
        let turn =
            self.marks.iter().rev().filter(|mark| !mark.invalidated && mark.age <= from).find_map(|mark| mark.next);
        let mut flight = Flight::new(&turn.unwrap_or_else(|| self.launch()), self.dynamics);
        flight.skip_to(from, self.dynamics);
        self.send_scout(PathTrace { flight, leg_age: turn.map_or(-1.0, |leg| leg.age) });
    }

    /// Offers the arcs between two ages, as far as the path is known and the flight lasts, until one gives a result.
    fn find_on_path<T>(
        &self,
        from: f64,
        to: f64,
        mut test: impl FnMut(&Leg, &Curve, f64, f64) -> Option<T>,
    ) -> Option<T> {
        let mut turns =
            self.marks.iter().filter(|mark| !mark.invalidated && (mark.next.is_some() || mark.ends_flight()));
        let (mut leg, to) = (self.launch(), to.min(self.survey.traced));
        loop {
            let turn = turns.next();
            let end = turn.map_or(to, |turn| turn.age.min(to));
            if end >= from.max(leg.age) && turn.is_none_or(|turn| turn.age > from || turn.next.is_none()) {
                let (mut curve, mut start) = (Curve::new(&leg, self.dynamics), from.max(leg.age));
                loop {
                    curve.reach(start, self.dynamics);
                    if let Some(found) = test(&leg, &curve, start.min(curve.end), end.min(curve.end)) {
                        return Some(found);
                    }
                    if curve.end >= end || curve.last {
                        break;
                    }
                    start = curve.end;
                }
            }
            leg = turn.filter(|turn| turn.age <= to)?.next?;
        }
    }

    #[inline]
    fn next_server_turn(&self, leg_age: f64) -> Option<&PathEvent> {
        let ahead = |mark: &&PathEvent| mark.next.map_or(mark.ends_flight(), |leg| leg.age > leg_age);
        self.marks.iter().filter(|mark| mark.finder == Finder::Server).find(ahead)
    }

    fn meet(&mut self, contact: PathEvent, scout: u32) {
        let beyond = contact.age + self.slack();
        let outflown =
            contact.ends_flight() && self.marks.iter().any(|mark| mark.finder == Finder::Server && mark.age > beyond);
        if outflown || contact.age >= self.survey.blind_from || self.marks.len() >= MAX_MARKS {
            // The server's level has no such cover, so the next chord is taken as clear.
            self.scouts[scout].flight.skip_to(contact.age, self.dynamics);
            self.scouts[scout].flight.answer(None, || self.dynamics);
        } else {
            self.add(contact);
            self.follow(contact.next.as_ref());
        }
    }

    #[inline]
    fn follow(&mut self, leg: Option<&Leg>) {
        if let Some(leg) = leg {
            return self.send_scout(PathTrace { flight: Flight::new(leg, self.dynamics), leg_age: leg.age });
        }
        self.survey.traced = f64::INFINITY;
        self.survey.scout.take().into_iter().for_each(|scout| self.scouts.remove(scout));
    }

    fn send_scout(&mut self, scout: PathTrace) {
        self.survey.scout.into_iter().for_each(|old| self.scouts.remove(old));
        (self.survey.traced, self.survey.scout) = (scout.flight.chord().start, Some(self.scouts.insert(scout)));
    }

    /// An impact that was shown on the old path is not shown again on the new one.
    fn add(&mut self, mut mark: PathEvent) {
        let found_again = self.marks.iter().position(|old| old.invalidated && old.matches(&mark));
        mark.showing = found_again.map_or(Showing::Due, |index| self.marks.remove(index).showing);
        self.insert(mark);
    }

    fn insert(&mut self, mark: PathEvent) {
        self.marks.insert(self.marks.partition_point(|earlier| earlier.age <= mark.age), mark);
        self.edited = true;
    }

    fn slack(&self) -> f64 {
        SLACK_STEPS / self.dynamics.entry.steps_per_second()
    }
}
