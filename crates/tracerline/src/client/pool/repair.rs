//! Takes up flights from their states, and removes those that have ended unheard.

use crate::base::id::ShotId;
use crate::client::pool::TracerPool;
use crate::client::pool::path::Path;
use crate::client::pool::path_event::{FoundBy, PathEvent, PathEventKind, can_fly};
use crate::client::pool::pellet::TracerState;
use crate::client::pool::shot::ShotStage;
use crate::client::pool::store::ShotStore;
use crate::flight::curve::{Curve, Dynamics};
use crate::model::course::{Course, CourseChange};
use crate::model::leg::Leg;
use crate::model::shot::Shot;
use crate::model::state::FlightState;
use crate::net::protocol::precedes;

/// A path that is this near to a state, in metres and in metres a second, has missed nothing.
const SAME_STATE: f64 = 1e-3;

impl TracerPool {
    /// Takes a shot whose pellets' states are on their way. None of a new one's is traced or drawn until it has its own.
    pub(crate) fn await_states(&mut self, shot: &Shot) {
        // The only error is a lack of room, which is counted.
        if self.store.slot(shot.id).is_some() || self.show_in_air(shot).is_err() {
            return;
        }
        let Some(slot) = self.store.slot(shot.id) else { return };
        self.store.for_each_pellet(slot, |store, index| {
            let pellet = &mut store.pellets[index];
            if !pellet.has_state {
                pellet.tracer = TracerState::AwaitsState;
                // No frame moves a quiet pellet that has not been traced far enough.
                pellet.traced = f64::NEG_INFINITY;
            }
        });
    }

    /// Doubts every shot until the server has restated it, but for this player's from `first_later` on.
    pub(crate) fn doubt_shots(&mut self, first_later: ShotId) {
        if let Some(now) = self.view_time {
            self.store.retention.expect_repeats(now);
        }
        for shot in self.store.shots.slots_mut() {
            shot.doubted = !shot.is_own() || precedes(shot.shot.id.number, first_later.number);
        }
    }

    pub(crate) fn end_doubted_shots(&mut self) {
        for position in 0..self.store.active.len() {
            let index = self.store.active[position];
            let shot = &self.store.shots[self.store.pellets[index].shot];
            if shot.doubted && shot.stage != ShotStage::Cancelled {
                self.store.edit_path(index, |path| path.vanish());
            }
        }
    }
}

impl ShotStore {
    /// Takes a pellet's state at an age, or with `None` the word that it is gone.
    #[inline(never)]
    pub fn take_state(&mut self, index: u32, age: f64, state: Option<&FlightState>) {
        let pellet = &mut self.pellets[index];
        pellet.has_state = true;
        self.shots[pellet.shot].doubted = false;
        match state {
            Some(state) => self.edit_path(index, |path| path.restate(age, state)),
            None if pellet.active => self.edit_path(index, |path| path.vanish()),
            None => {}
        }
    }
}

impl Path<'_> {
    /// Fits a turn that the server has told of to the path's state, if it has one. Returns false if the turn is older.
    #[inline]
    pub fn admits(&mut self, turn: &PathEvent) -> bool {
        let Some(leg) = turn.next.filter(|_| self.pellet.has_state) else { return true };
        let Some(state) = self.events.iter_mut().find(|event| event.is_state()) else { return true };
        let is_newer = leg.age >= state.replaces_until.into();
        // A change may be rewound to before the state's arc.
        if is_newer && state.next.is_some_and(|arc| leg.age <= arc.age) {
            state.next = Some(leg);
        }
        is_newer
    }

    /// Ends it where it is drawn, with no effect, unless the server has said how it ends.
    fn vanish(&mut self) {
        self.stop_waiting();
        if !self.events.iter().any(|event| event.found_by == FoundBy::Server && event.ends_flight()) {
            self.insert(PathEvent::new(self.pellet.age, PathEventKind::Ended { bursts: false }, None, FoundBy::Server));
            self.pellet.finish_tracing();
            self.drop_trace();
        }
    }

    /// Flies on from a state, and casts no ray before the age `clear_until`.
    fn restate(&mut self, clear_until: f64, state: &FlightState) {
        let arc = state.arc.unwrap_or_else(|| self.launch());
        if !can_fly(&arc, 0.0, self.dynamics.entry) {
            return self.vanish();
        }
        self.stop_waiting();
        if !self.pellet.moved && !self.shot.is_own() {
            // Drawn before a bounce, its arc would lie under the floor. So it waits there for the view time.
            let waits_until = if state.course.heading.is_none() { state.turned_at } else { state.rearmed_at };
            self.pellet.age = f64::from(waits_until).min(arc.age);
        }
        let age = clear_until.max(arc.age);
        if state.server_traced {
            self.tracing.server_traced_from = self.tracing.server_traced_from.min(age);
        }
        // Its release may have been lost. One that still holds is told again.
        self.events.retain(|event| event.kind != PathEventKind::Hold || event.age > age);
        self.edited = true;
        let rearmed_at = f64::from(state.rearmed_at).min(arc.age);
        let course = self.first_course().after(state.course, rearmed_at, self.weapons);
        if !self.pellet.moved || !self.is_on(&arc, &course, age) {
            self.ease_from(0.0);
            self.forget_history(age, state.turned_at.into());
            if state.arc.is_some() || state.course != CourseChange::default() {
                self.insert_state(&arc, rearmed_at, state);
            }
            self.pellet.finish_tracing();
        }
        self.trace_again(age);
    }

    fn stop_waiting(&mut self) {
        if self.pellet.tracer == TracerState::AwaitsState {
            self.pellet.tracer = TracerState::Absent;
        }
    }

    /// Whether at this age it already flies as the server says.
    fn is_on(&self, arc: &Leg, course: &Course, age: f64) -> bool {
        let dynamics = Dynamics::on(course, self.weapons, self.dynamics.environment);
        let mut curve = Curve::new(arc, dynamics);
        curve.advance_to(age, dynamics);
        let own = self.course_at(age);
        (own.lifetime - course.lifetime).abs() < SAME_STATE
            && Course { lifetime: course.lifetime, ..own } == *course
            && self.leg_at(age).is_some_and(|leg| {
                leg.position.distance(curve.position(age)).max(leg.velocity.distance(curve.velocity(age))) < SAME_STATE
            })
    }

    /// Drops what this machine's rays found up to an age, and the server's turns that a state stands for.
    fn forget_history(&mut self, age: f64, turned_at: f64) {
        self.events.retain_mut(|event| match event.found_by {
            FoundBy::Server => !event.is_state() && event.next.is_none_or(|leg| leg.age >= turned_at),
            FoundBy::Prediction => true,
            FoundBy::LevelTrace if event.age > age => true,
            FoundBy::LevelTrace => {
                // A bounce may well have been right, but an end that was shown must be retracted.
                event.invalidated = true;
                event.is_shown() && event.ends_flight()
            }
        });
        if self.shot.is_own() && self.altered().is_some() {
            self.drop_predicted_steering(turned_at);
        }
    }

    /// The event lies as early as it can, so that playing the path flies nothing of what it stands for.
    fn insert_state(&mut self, arc: &Leg, rearmed_at: f64, state: &FlightState) {
        let kind = if state.course == CourseChange::default() {
            PathEventKind::Fall
        } else {
            self.altered_mut();
            PathEventKind::Relaunch(state.course)
        };
        let told = self.events.iter().filter(|event| event.found_by == FoundBy::Server);
        let next = told.filter_map(|event| event.next).find(|leg| leg.age <= arc.age).or(Some(*arc));
        let event = PathEvent::new(rearmed_at, kind, None, FoundBy::Server);
        self.insert(PathEvent { next, replaces_until: state.turned_at, ..event });
    }
}
