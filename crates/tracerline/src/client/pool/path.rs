//! A complex pellet's path: a list of events that level traces, predictions and the server's endings edit in any order.

use glam::{DVec3, Vec3};

use crate::base::chains::Chain;
use crate::base::slab::Slab;
use crate::client::pool::altered::Altered;
use crate::client::pool::maybe_index::MaybeIndex;
use crate::client::pool::past_events::PastEvents;
use crate::client::pool::path_event::{FoundBy, PathEvent, PathEventKind};
use crate::client::pool::pellet::{Place, PoolPellet};
use crate::client::pool::retention::MEMORY;
use crate::client::pool::shot::StoredShot;
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::tracing::Flight;
use crate::geometry::level::Bounds;
use crate::model::course::Course;
use crate::model::ending::{Ending, EndingKind};
use crate::model::leg::Leg;
use crate::model::shot::Source;
use crate::model::weapon::table::Weapons;

/// More than any flight within the weapons' limits has, so only a broken server reaches it.
const MAX_EVENTS: usize = 512;
/// A path with more events than this forgets its old turns of homing.
const MANY_EVENTS: usize = 24;
/// Ages this many of an ending's steps apart may be the same, as two machines found them.
const SLACK_STEPS: f64 = 8.0;

/// The age at which a path's events must next be played. It is a number, so that every frame's test is one comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NextPlay(f64);

impl NextPlay {
    /// The events have changed, or one of them waits for the server.
    pub const NEXT_FRAME: Self = Self(f64::NEG_INFINITY);
    /// All that are known have been played.
    pub const NEVER: Self = Self(f64::INFINITY);

    #[inline(always)]
    pub fn is_due(self, age: f64) -> bool {
        age >= self.0
    }

    pub fn no_later_than(&mut self, age: f64) {
        self.0 = self.0.min(age);
    }
}

/// A point of a flight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub age: f64,
    pub at: DVec3,
}

/// How far a path has been played.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Playhead {
    pub place: Place,
    /// The age of that place, as of the last frame.
    pub drawn_age: f64,
    /// The age at which it stands while the server waits for its shooter; infinite if it does not.
    pub held_at: f64,
    pub next_play: NextPlay,
    /// The age up to which this player's own pellet has been swept against the poses on screen.
    pub swept_until: f64,
    /// The arc that `place` is on.
    pub curve: Curve,
    /// The curve is not that of the pellet's launch.
    pub turned: bool,
    /// The normal of the cover at the place's first event; zero if that is not on cover.
    pub first_normal: Vec3,
    /// The blast that the game has been given.
    pub blast: Option<Spot>,
}

impl Playhead {
    /// Moves on along the current leg.
    #[inline]
    pub fn move_to(&mut self, age: f64, dynamics: Dynamics<'_>) {
        self.curve.advance_to(age, dynamics);
        self.place.position = self.curve.position(age);
        self.place.velocity = self.curve.velocity(age);
    }
}

/// Traces the level along one leg, ahead of the tracer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathTrace {
    pub flight: Flight,
    /// The age of the turn that began its leg, or [`Self::FIRST_LEG`]. Turns up to this age are behind it.
    pub leg_age: f64,
}

impl PathTrace {
    /// Before every age, since even a turn at age 0 lies ahead of the launch.
    pub const FIRST_LEG: f64 = -1.0;
}

/// How a path is being traced.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathTracing {
    /// From this age on the server tells of every strike, and no rays are cast. Infinite until it says so.
    pub server_traced_from: f64,
    /// The slot of its [`PathTrace`]. `None` once the end is known, and between two traces of the first arc.
    pub trace: Option<u32>,
}

impl PathTracing {
    pub const NEW: Self = Self { server_traced_from: f64::INFINITY, trace: None };
}

/// What only a complex pellet has, as the store keeps it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredPath {
    pub playhead: Playhead,
    pub tracing: PathTracing,
    pub events: Chain,
    pub past: PastEvents,
    /// The slot of its [`Altered`].
    pub altered: MaybeIndex,
}

/// One complex pellet, taken out of the store to be worked on.
pub(crate) struct Path<'a> {
    pub shot: &'a StoredShot,
    pub pellet: &'a mut PoolPellet,
    /// Those of its launch.
    pub dynamics: Dynamics<'a>,
    pub weapons: &'a Weapons,
    /// Given if any event is a change.
    pub altered: &'a mut MaybeIndex,
    /// Those of all pellets.
    pub all_altered: &'a mut Slab<Altered>,
    /// Sorted by age.
    pub events: &'a mut Vec<PathEvent>,
    /// Those that are not among them, since this edit does not need them.
    pub past: &'a PastEvents,
    pub playhead: &'a mut Playhead,
    pub tracing: &'a mut PathTracing,
    /// Those of all pellets.
    pub traces: &'a mut Slab<PathTrace>,
    /// The events have changed, so the next frame must play them again.
    pub edited: bool,
}

impl<'a> Path<'a> {
    #[inline]
    pub fn altered(&self) -> Option<&Altered> {
        self.altered.get().map(|slot| &self.all_altered[slot])
    }

    /// Gives it an [`Altered`] unless it has one.
    pub fn altered_mut(&mut self) -> &mut Altered {
        let slot = self.altered.get().unwrap_or_else(|| self.all_altered.insert(Altered::new(self.first_course())));
        *self.altered = MaybeIndex::some(slot);
        &mut self.all_altered[slot]
    }

    #[inline]
    pub fn first_course(&self) -> Course {
        Course {
            weapon: self.shot.shot.weapon,
            owner: self.shot.owner,
            lifetime: self.dynamics.lifetime,
            heading: None,
        }
    }

    /// The course that the relaunches up to an age have given it.
    pub fn course_at(&self, age: f64) -> Course {
        let earlier = self.events.iter().filter(|event| !event.invalidated && event.age <= age);
        earlier.fold(self.first_course(), |course, event| match event.kind {
            PathEventKind::Relaunch(change) => course.after(change, event.age, self.weapons),
            _ => course,
        })
    }

    #[inline(always)]
    pub fn dynamics_at(&self, age: f64) -> Dynamics<'a> {
        if self.altered.get().is_none() {
            self.dynamics
        } else {
            Dynamics::on(&self.course_at(age), self.weapons, self.dynamics.environment)
        }
    }

    /// As it is at the playhead.
    #[inline]
    pub fn source(&self) -> Source {
        let source = self.shot.source(self.pellet);
        self.altered().map_or(source, |altered| altered.course.stamp(source))
    }

    /// Has its tracer ease over, if the path is about to change at an age that has been drawn.
    pub fn ease_from(&mut self, age: f64) {
        if self.pellet.handle().is_some() && self.pellet.is_flying() && age < self.pellet.age {
            let drawn = (self.playhead.place, self.playhead.drawn_age);
            self.altered_mut().jumped_from.get_or_insert(drawn);
        }
    }
    #[inline]
    pub fn launch(&self) -> Leg {
        Leg::new(self.shot.shot.origin.position(), self.pellet.launch_velocity)
    }

    /// Starts again, for a shot that the server has amended.
    pub fn launch_again(&mut self) {
        self.playhead.turned = true;
        self.pellet.launch_velocity = Leg::launch(&self.shot.shot, self.pellet.index, self.dynamics).velocity;
        self.trace_again(0.0);
    }

    /// Takes the server's word, in place of whatever this machine had found that agrees or disagrees with it.
    pub fn take_ending(&mut self, ending: &Ending) {
        if ending.kind == EndingKind::ServerTraced {
            let age = ending.age(self.dynamics.entry);
            self.tracing.server_traced_from = self.tracing.server_traced_from.min(age);
            self.trace_again(age);
            return;
        }
        let Some(mut event) = PathEvent::of_ending(ending, self.shot.shot.origin, self.dynamics.entry) else { return };
        if self.events.len() > MANY_EVENTS {
            self.forget_old_steering();
        }
        if self.is_full() || self.events.iter().any(|known| known.repeats(&event) || known.releases(&event)) {
            return;
        }
        if !self.admits(&event) {
            return;
        }
        self.events.retain(|hold| !event.releases(hold));
        if event.is_about_a_hold() {
            // The shooter knows what it has seen.
            if !self.shot.is_own() {
                self.insert(event);
            }
            return;
        }
        let mut turned_from = self.replace_guess(&mut event);
        if event.is_change() {
            self.altered_mut();
        }
        if event.is_change()
            && event.next.is_some()
            && let Some(age) = turned_from
        {
            let age = age.min(self.drop_predicted_steering(event.age));
            self.ease_from(age);
            turned_from = Some(age);
        }
        let stopped_from = self.overrule_stops(&event);
        self.insert(event);
        if let Some(age) = turned_from.into_iter().chain(stopped_from).reduce(f64::min) {
            self.trace_again(age);
        }
    }

    /// Traces it again if it is yet to cross the box, beyond the age that has been drawn.
    pub fn level_changed(&mut self, bounds: &Bounds) {
        let drawn = self.pellet.age;
        let crosses = |_: &Leg, curve: &Curve, start: f64, end: f64| curve.crosses(start, end, bounds).then_some(());
        if self.find_on_arcs(drawn, f64::INFINITY, crosses).is_some() {
            self.trace_again(drawn);
        }
    }

    /// Gives up what this machine's rays found from an age on.
    pub fn trace_again(&mut self, from: f64) {
        if from > self.pellet.traced {
            return;
        }
        self.edited = true;
        self.events.retain_mut(|event| {
            if event.found_by != FoundBy::LevelTrace || event.age < from {
                return true;
            }
            // One that was shown stays, to be found again or retracted.
            event.invalidated = true;
            event.is_shown()
        });
        let earlier = self.events.iter().filter(|event| !event.invalidated && event.age <= from);
        let last_turn = earlier.rev().find_map(|event| event.next);
        let leg_age = last_turn.map_or(PathTrace::FIRST_LEG, |leg| leg.age);
        let dynamics = self.dynamics_at(leg_age);
        let mut flight = Flight::new(&last_turn.unwrap_or_else(|| self.launch()), dynamics);
        flight.skip_to(from, dynamics);
        self.start_trace(PathTrace { flight, leg_age });
    }

    /// Offers `test` each arc between two ages, as far as the path is known and the flight lasts, until one passes.
    pub fn find_on_arcs<T>(
        &self,
        from: f64,
        to: f64,
        mut test: impl FnMut(&Leg, &Curve, f64, f64) -> Option<T>,
    ) -> Option<T> {
        let to = to.min(self.pellet.traced);
        let mut leg_ends =
            self.events.iter().filter(|event| !event.invalidated && (event.next.is_some() || event.ends_flight()));
        let mut leg = self.launch();
        loop {
            let leg_end = leg_ends.next();
            let start = from.max(leg.age);
            let end = leg_end.map_or(to, |event| event.age.min(to));
            // The very moment of a turn belongs to the leg after it.
            let already_left = leg_end.is_some_and(|event| event.age <= from && event.next.is_some());
            if start <= end
                && !already_left
                && let Some(found) = self.find_on_leg(&leg, start, end, &mut test)
            {
                return Some(found);
            }
            leg = leg_end.filter(|event| event.age <= to)?.next?;
        }
    }

    /// Its state at an age as far as its events tell, traced or not. `None` if it has ended by then.
    pub fn leg_at(&self, age: f64) -> Option<Leg> {
        let mut earlier = self.events.iter().filter(|event| !event.invalidated && event.age <= age);
        let leg =
            earlier.try_fold(self.launch(), |leg, event| (!event.ends_flight()).then(|| event.next.unwrap_or(leg)))?;
        self.find_on_leg(&leg, age, age, &mut |leg, curve, start, _| {
            (start == age && leg.age <= age).then(|| curve.leg_at(age, leg.wear))
        })
    }

    /// Goes on tracing with another trace, in place of any that it has.
    pub fn start_trace(&mut self, trace: PathTrace) {
        self.drop_trace();
        self.pellet.traced = trace.flight.chord().start;
        self.tracing.trace = Some(self.traces.insert(trace));
    }

    #[inline]
    pub fn drop_trace(&mut self) {
        if let Some(trace) = self.tracing.trace.take() {
            self.traces.remove(trace);
        }
    }

    pub fn insert(&mut self, event: PathEvent) {
        let position = self.events.partition_point(|earlier| earlier.age <= event.age);
        self.events.insert(position, event);
        self.edited = true;
    }

    pub fn is_full(&self) -> bool {
        self.events.len() + self.past.count as usize >= MAX_EVENTS
    }

    /// How far two machines' ages for one event may differ.
    pub fn slack(&self) -> f64 {
        SLACK_STEPS / self.dynamics.entry.steps_per_second()
    }

    /// Lets the server's event take over from this machine's guess at it, if there is one, so that it is shown once.
    /// Returns the age from which the path is no longer the one that was traced.
    fn replace_guess(&mut self, event: &mut PathEvent) -> Option<f64> {
        // Hits and blasts do not turn a pellet.
        let on_cover = event.target().is_none() && event.kind != PathEventKind::Blast;
        let guessed = self.events.iter().position(|guess| guess.found_by != FoundBy::Server && guess.matches(event));
        let Some(position) = guessed else { return on_cover.then_some(event.age) };
        let guess = self.events.remove(position);
        event.showing = guess.showing;
        event.sinks_for = if event.next.is_none() { guess.sinks_for } else { 0.0 };
        let was_traced = guess.found_by == FoundBy::LevelTrace || guess.only_steers();
        if was_traced && !guess.invalidated && guess.next == event.next {
            // The server agrees, and this machine's numbers have not been rounded for the wire.
            event.at = guess.at;
            event.normal = guess.normal;
            return None;
        }
        on_cover.then_some(event.age.min(guess.age))
    }

    /// The server has turned the pellet at this age in a way that was not foreseen, so all is foreseen anew from there.
    /// Returns the age of the first turn that was predicted; infinite if there is none.
    pub fn drop_predicted_steering(&mut self, age: f64) -> f64 {
        let is_predicted = |event: &PathEvent| event.found_by == FoundBy::Prediction && event.only_steers();
        let first = self.events.iter().find(|event| is_predicted(event)).map_or(f64::INFINITY, |event| event.age);
        self.events.retain(|event| !is_predicted(event));
        let turns = self.events.iter().filter(|event| event.is_change());
        let last_told = turns.map(|event| event.age).fold(age, f64::max);
        self.altered_mut().steering.guidance.resume_after(last_told);
        first
    }

    /// Each relaunch says all about the flight from there on, so those before one that is long past are not needed.
    fn forget_old_steering(&mut self) {
        let old = self.events.iter().rfind(|event| event.only_steers() && event.age < self.pellet.age - MEMORY);
        let Some(kept) = old.map(|event| event.age) else { return };
        self.events.retain(|event| !event.only_steers() || event.age >= kept);
    }

    /// The server's pellet got as far as this event, so nothing stopped it sooner.
    /// Returns the first age at which this machine's level did.
    fn overrule_stops(&mut self, told: &PathEvent) -> Option<f64> {
        let reached = told.age - self.slack();
        let mut first_wall = None;
        for stop in
            self.events.iter_mut().filter(|stop| stop.ends_flight() && !stop.invalidated && stop.spent_at() < reached)
        {
            match stop.found_by {
                // A command is rewound past any turn, but not past a hit or an end.
                FoundBy::Prediction if stop.is_change() && told.next.is_some() => {}
                FoundBy::Prediction => stop.invalidated = true,
                FoundBy::LevelTrace if stop.kind != PathEventKind::Expiry => first_wall = first_wall.or(Some(stop.age)),
                FoundBy::LevelTrace | FoundBy::Server => {}
            }
        }
        first_wall
    }

    #[inline]
    fn find_on_leg<T>(
        &self,
        leg: &Leg,
        mut start: f64,
        end: f64,
        test: &mut impl FnMut(&Leg, &Curve, f64, f64) -> Option<T>,
    ) -> Option<T> {
        let dynamics = self.dynamics_at(leg.age);
        let mut curve = Curve::new(leg, dynamics);
        loop {
            curve.advance_to(start, dynamics);
            let found = test(leg, &curve, start.min(curve.end), end.min(curve.end));
            if found.is_some() || curve.end >= end || curve.last {
                return found;
            }
            start = curve.end;
        }
    }
}
