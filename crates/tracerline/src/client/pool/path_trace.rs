//! Traces a complex pellet's path through the level, and follows the server's word wherever it has that.

use crate::client::pool::path::{Path, PathTrace};
use crate::client::pool::path_event::{FoundBy, PathEvent};
use crate::flight::cover_bounds::CoverBounds;
use crate::flight::tracing::{Flight, NextTrace};
use crate::geometry::level::Ray;
use crate::model::leg::{Leg, Wear};

/// What a trace does about its current chord.
enum TraceStep {
    /// It has come to where the server says that the pellet turns onto this leg, or ends.
    FollowServer(Option<Leg>),
    /// The level must be asked.
    Cast(Ray),
    /// The server tells of every strike here and has told of none, so the chord is taken as clear.
    TrustServer,
    /// The chord ends on cover that the server's pellet did not meet. The flight goes on from this age.
    IgnoreCover(f64),
    /// The chord ends on cover.
    Strike(PathEvent),
    /// The chord is clear, up to this age. On to the next, unless the flight runs out there.
    Pass(f64),
}

/// Traces on until the age `until` is known, or a ray is needed. The answer goes to the path's trace.
#[inline]
pub(crate) fn trace_path(path: &mut Path<'_>, until: f64, cover: &CoverBounds) -> Option<Ray> {
    while path.pellet.traced < until {
        let trace = current_trace(path);
        let leg_age = path.traces[trace].leg_age;
        let dynamics = path.dynamics_at(leg_age);
        path.traces[trace].flight.pass_outside(cover);
        match next_step(path, &path.traces[trace]) {
            TraceStep::FollowServer(leg) => follow(path, leg.as_ref()),
            TraceStep::Cast(ray) => {
                if path.altered().is_some() {
                    path.altered_mut().traced_course = path.course_at(leg_age);
                }
                return Some(ray);
            }
            TraceStep::TrustServer => path.traces[trace].flight.take_as_clear(),
            TraceStep::IgnoreCover(age) => {
                let flight = &mut path.traces[trace].flight;
                flight.skip_to(age, dynamics);
                // Its ray would only meet the same cover again.
                flight.take_as_clear();
            }
            TraceStep::Strike(event) => end_leg(path, event),
            TraceStep::Pass(age) => {
                if path.traces[trace].flight.next_chord(dynamics) {
                    path.pellet.traced = age;
                } else {
                    end_leg(path, PathEvent::expiry(age));
                }
            }
        }
    }
    // Most pellets rest on their first arc, and one trace's memory then serves them all in turn.
    if path.altered().is_none() && path.tracing.trace.is_some_and(|trace| can_be_rebuilt(&path.traces[trace])) {
        path.drop_trace();
    }
    None
}

#[inline(always)]
fn next_step(path: &Path<'_>, trace: &PathTrace) -> TraceStep {
    let chord = trace.flight.chord();
    let server_turn = next_server_turn(path, trace.leg_age);
    match trace.flight.next() {
        NextTrace::Ray(ray) => match server_turn {
            Some(turn) if turn.age <= chord.start => TraceStep::FollowServer(turn.next),
            _ if chord.start < path.tracing.server_traced_from => TraceStep::Cast(ray),
            _ => TraceStep::TrustServer,
        },
        NextTrace::Contact(contact) => {
            let strike = PathEvent::of_contact(contact, FoundBy::LevelTrace);
            match server_turn {
                Some(turn) if turn.age <= chord.end || strike.matches(turn) => TraceStep::FollowServer(turn.next),
                _ if is_overruled(path, &strike) => TraceStep::IgnoreCover(strike.age),
                _ => TraceStep::Strike(strike),
            }
        }
        NextTrace::Open => match server_turn {
            Some(turn) if turn.age <= chord.end => TraceStep::FollowServer(turn.next),
            _ => TraceStep::Pass(chord.end),
        },
    }
}

/// The slot of the path's trace. A path that has none is on its first leg, and so is its playhead.
#[inline(always)]
fn current_trace(path: &mut Path<'_>) -> u32 {
    if let Some(trace) = path.tracing.trace {
        return trace;
    }
    let mut curve = path.playhead.curve;
    curve.advance_to(path.pellet.traced, path.dynamics);
    let flight = Flight::resume(&curve, Wear::NONE, 0.0, path.pellet.traced.min(curve.end));
    let trace = path.traces.insert(PathTrace { flight, leg_age: PathTrace::FIRST_LEG });
    path.tracing.trace = Some(trace);
    trace
}

/// Whether [`current_trace`] would make just this.
#[inline]
fn can_be_rebuilt(trace: &PathTrace) -> bool {
    trace.leg_age == PathTrace::FIRST_LEG && trace.flight.curve.start == 0.0 && trace.flight.is_fresh()
}

/// The first of the server's events that ends the flight, or that begins a leg after this one. A predicted change that
/// begins one counts too, since no ray can find it.
#[inline]
fn next_server_turn<'a>(path: &'a Path<'_>, leg_age: f64) -> Option<&'a PathEvent> {
    let is_told = |event: &&PathEvent| {
        event.found_by == FoundBy::Server || (event.is_change() && event.next.is_some() && !event.invalidated)
    };
    path.events.iter().filter(is_told).find(|event| match &event.next {
        Some(leg) => leg.age > leg_age,
        None => event.ends_flight(),
    })
}

/// Whether the server's level has no such cover. A path that is full takes no more strikes either.
fn is_overruled(path: &Path<'_>, strike: &PathEvent) -> bool {
    let beyond = strike.spent_at() + path.slack();
    let server_flew_on =
        strike.ends_flight() && path.events.iter().any(|event| event.found_by == FoundBy::Server && event.age > beyond);
    server_flew_on || strike.age >= path.tracing.server_traced_from || path.is_full()
}

fn end_leg(path: &mut Path<'_>, mut event: PathEvent) {
    // An impact that was shown on a path since given up is not shown again on this one. After a relaunch, a
    // bounce and a stop can be at one place.
    let is_alike = |old: &PathEvent| path.altered().is_none() || old.ends_flight() == event.ends_flight();
    if let Some(position) = path.events.iter().position(|old| old.invalidated && old.matches(&event) && is_alike(old)) {
        event.showing = path.events.remove(position).showing;
    }
    path.insert(event);
    follow(path, event.next.as_ref());
}

/// Traces on along the next leg, or stops if there is none.
#[inline]
fn follow(path: &mut Path<'_>, next: Option<&Leg>) {
    match next {
        Some(leg) => {
            path.start_trace(PathTrace { flight: Flight::new(leg, path.dynamics_at(leg.age)), leg_age: leg.age })
        }
        None => {
            path.pellet.finish_tracing();
            path.drop_trace();
        }
    }
}
