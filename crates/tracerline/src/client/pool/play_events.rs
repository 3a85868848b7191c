//! Plays a pellet's events up to the age that is drawn: its turns, its effects and its end.

use crate::client::effect::{Effect, ReleaseCause};
use crate::client::pool::blast::{self, Progress};
use crate::client::pool::inside::complete_told_events;
use crate::client::pool::path::{NextPlay, Path, Spot};
use crate::client::pool::path_event::{FoundBy, PathEvent, PathEventKind, Showing, Visibility};
use crate::client::pool::prediction::withdraw_unconfirmed;
use crate::client::pool::retention::MEMORY;
use crate::client::pool::simple;
use crate::client::pool::store::ShotStore;
use crate::client::pool::watermarks::Watermarks;
use crate::flight::curve::{Curve, Dynamics};
use crate::model::contact::Outcome;

/// The blast of a pellet that goes on inside cover for more seconds than this waits, as it may yet hit someone there.
const LONG_SINKING: f64 = 0.02;

/// A pellet that is at most this fast, in metres a second, stands still while it is held. A faster one is only a streak,
/// and is hidden.
const SEEN_AS_A_THING: f64 = 50.0;

/// Plays a path from its launch, since any of its events may have changed. None is shown twice.
pub(crate) fn play_events(path: &mut Path<'_>, watermarks: &Watermarks, effects: &mut Vec<Effect>) {
    let (stood, was_drawn) = (path.playhead.place, path.pellet.is_flying() && path.pellet.handle().is_some());
    play_flight_and_blast(path, watermarks, effects);
    // The word of an end has come late. Its blast is shown where it was, but its tracer does not jump back there.
    if was_drawn && path.pellet.landed == Some(ReleaseCause::Ended) && path.pellet.end < path.playhead.drawn_age {
        path.playhead.place = stood;
    }
}

#[inline]
fn play_flight_and_blast(path: &mut Path<'_>, watermarks: &Watermarks, effects: &mut Vec<Effect>) {
    let earlier_effects = effects.len();
    let (stood, was_held) = (path.playhead.place, path.playhead.held_at < f64::INFINITY);
    let mut progress = play_flight(path, watermarks, effects);
    if was_held && matches!(progress, Progress::Flying) && path.pellet.handle().is_some() {
        let age = path.pellet.age;
        path.altered_mut().jumped_from = Some((stood, age));
    }
    if !bursts(path) && path.playhead.blast.is_none() {
        return;
    }
    blast::follow_retractions(path, &effects[earlier_effects..]);
    if blast::is_mistaken(path, progress) {
        blast::retract(path, effects);
        // The impact that went with it may have been right but for its place.
        progress = play_flight(path, watermarks, effects);
    }
    blast::show(path, progress, watermarks, effects);
}

/// Whether the weapon that it ends with has splash.
#[inline]
fn bursts(path: &Path<'_>) -> bool {
    path.dynamics_at(f64::INFINITY).entry.weapon.splash.is_some()
}

/// Takes back all that a pellet has shown.
pub(crate) fn retract_all(path: &mut Path<'_>, effects: &mut Vec<Effect>) {
    blast::retract(path, effects);
    let source = path.source();
    for event in path.events.iter_mut() {
        event.retract(source, effects);
    }
}

/// Plays all but the blast.
fn play_flight(path: &mut Path<'_>, watermarks: &Watermarks, effects: &mut Vec<Effect>) -> Progress {
    let confirmed_until = watermarks.confirmed_until(path.shot);
    if path.events.iter().any(|event| event.invalidated || event.found_by == FoundBy::Prediction) {
        withdraw_unconfirmed(path, confirmed_until);
        drop_mistakes(path, effects);
    }
    if path.dynamics.entry.weapon.penetration > 0.0 {
        complete_told_events(path);
    }
    return_to_launch(path);

    let (bursts, mut course, mut dynamics, mut anchor) = (bursts(path), path.first_course(), path.dynamics, None);
    let Path { shot, pellet, events, playhead, weapons, altered, all_altered, .. } = path;
    let mut altered = altered.get().map(|slot| &mut all_altered[slot]);
    let mut source = shot.source(pellet);
    let told_blast = if bursts { blast::told(events) } else { None };
    let mut progress = Progress::Flying;
    // Cover that stops a pellet hides the last of its flight, which lasts until this age.
    let mut spent_at = f64::NEG_INFINITY;
    for event in events.iter_mut() {
        if event.invalidated {
            playhead.next_play = NextPlay::NEXT_FRAME;
            continue;
        }
        // With no watermarks, no word is awaited for longer than a finished shot is remembered.
        if event.found_by == FoundBy::Prediction && (watermarks.endings.is_some() || pellet.age < event.age + MEMORY) {
            playhead.next_play = NextPlay::NEXT_FRAME;
        }
        if event.is_about_a_hold() {
            // So that its shot is remembered until the outcome of a wait inside cover has come.
            if event.kind == PathEventKind::Hold && event.age <= spent_at && pellet.age < event.age + MEMORY {
                playhead.next_play = NextPlay::NEXT_FRAME;
            }
            if event.kind == PathEventKind::Release || !pellet.is_flying() {
                continue;
            }
            if event.age > pellet.age {
                playhead.next_play.no_later_than(event.age);
                continue;
            }
            playhead.move_to(event.age, dynamics);
            // It stays active, or its shot would be forgotten before the outcome has come.
            let is_awaited = pellet.age < event.age + MEMORY;
            if is_awaited {
                playhead.next_play = NextPlay::NEXT_FRAME;
            }
            if is_awaited && dynamics.entry.speed <= SEEN_AS_A_THING {
                playhead.held_at = event.age;
            } else {
                pellet.landed = Some(event.release_cause());
                pellet.end = event.age;
            }
            progress = Progress::Held;
            break;
        }
        // A homing pellet turns from its first moment, and still leaves from the muzzle.
        if event.age < playhead.place.first_event && !event.only_steers() {
            playhead.place.first_event = event.age;
            playhead.first_normal = event.normal.unwrap_or_default().as_vec3();
        }

        if pellet.is_flying() {
            if event.age > pellet.age {
                playhead.next_play.no_later_than(event.age);
                continue;
            }
            // A turn that has nothing left to show needs no place, and a leg with drag is dear to fly again.
            if event.next.is_none() || (event.is_impact() && event.showing == Showing::Pending) {
                playhead.move_to(event.age, dynamics);
            }
        } else if is_inside_last_cover(event, spent_at) {
            if event.age > pellet.age {
                playhead.next_play.no_later_than(event.age);
                continue;
            }
        } else {
            // It lies beyond the flight's end.
            if event.found_by != FoundBy::Server {
                event.retract(source, effects);
            }
            continue;
        }

        let carried_at = altered.as_deref().zip(anchor).and_then(|(altered, anchor)| altered.carried_at(anchor));
        let at = carried_at.filter(|_| !event.is_impact()).or(event.at).unwrap_or(playhead.place.position);
        let tentative = if bursts {
            blast::is_tentative(event, at, shot.lead, told_blast)
        } else {
            event.found_by == FoundBy::LevelTrace
        };
        if event.showing == Showing::Pending && event.is_impact() {
            let visibility = watermarks.visibility(event.age, tentative, shot, pellet.age);
            event.showing = Showing::new(visibility, at);
            match visibility {
                Visibility::Pending => playhead.next_play = NextPlay::NEXT_FRAME,
                Visibility::Shown => {
                    let predicted = shot.is_own() && event.found_by != FoundBy::Server && event.age > confirmed_until;
                    event.show(at, playhead.place.velocity, source, dynamics.entry, predicted, effects);
                }
                Visibility::Skipped => {}
            }
        }

        if let Some(leg) = event.next {
            anchor = None;
            match event.kind {
                PathEventKind::Attach(attached) => anchor = Some(attached),
                PathEventKind::Relaunch(change) => {
                    course = course.after(change, event.age, weapons);
                    (dynamics, source) = (Dynamics::on(&course, weapons, dynamics.environment), course.stamp(source));
                }
                _ => {}
            }
            playhead.curve = Curve::new(&leg, dynamics);
            playhead.turned = true;
            if !matches!(event.kind, PathEventKind::Impact(_, Outcome::Pierced)) && !event.only_steers() {
                playhead.place.streak_from = event.age;
            }
        } else if event.ends_flight() {
            if pellet.is_flying() {
                pellet.landed = Some(event.release_cause());
                pellet.end = event.age;
                playhead.place.position = at;
            }
            spent_at = event.spent_at();
            // It stays active while it may hit someone, or its shot would be forgotten too soon.
            if pellet.age < spent_at {
                playhead.next_play.no_later_than(spent_at);
            }
            let age = if event.sinks_for > LONG_SINKING { spent_at } else { event.age };
            let vanishes = !bursts || event.kind == PathEventKind::Ended { bursts: false };
            progress =
                if vanishes { Progress::Vanished } else { Progress::Ended { spot: Spot { age, at }, tentative } };
        }
    }
    if let Some(altered) = &mut altered {
        (altered.course, altered.anchor) = (course, anchor);
    }
    progress
}

/// What [`play_events`] comes to for a simple pellet with no splash that has reached its one event, its end.
#[inline(never)]
pub(crate) fn play_simple_end(store: &mut ShotStore, index: u32, watermarks: &Watermarks, effects: &mut Vec<Effect>) {
    let pellet = &mut store.pellets[index];
    let Some(event) = simple::end_event(pellet, &store.walls) else { return };
    let shot = &store.shots[pellet.shot];
    pellet.landed = Some(event.release_cause());
    pellet.end_visibility = if event.is_impact() {
        watermarks.visibility(event.age, event.found_by == FoundBy::LevelTrace, shot, pellet.age)
    } else {
        Visibility::Skipped
    };
    if pellet.end_visibility == Visibility::Shown {
        let place = simple::place(pellet, shot, &store.environment, &store.profiles, &store.walls);
        let entry = store.weapons.known(shot.shot.weapon);
        // Only this player's own impacts are predicted, and its pellets are never simple.
        event.show(place.position, place.velocity, shot.source(pellet), entry, false, effects);
    }
}

/// Whether an event after the tracer has landed is an impact inside the cover that stopped it.
fn is_inside_last_cover(event: &PathEvent, spent_at: f64) -> bool {
    let is_placed_impact =
        matches!(event.kind, PathEventKind::Impact(..)) && event.at.is_some() && event.next.is_none();
    is_placed_impact && (event.found_by == FoundBy::Server || event.age <= spent_at)
}

fn return_to_launch(path: &mut Path<'_>) {
    let first_needed = path.events.first().map_or(path.pellet.age, |event| event.age.min(path.pellet.age));
    if path.playhead.turned || path.playhead.curve.start > first_needed {
        path.playhead.curve = Curve::new(&path.launch(), path.dynamics);
        path.playhead.turned = false;
    }
    path.pellet.landed = None;
    path.playhead.held_at = f64::INFINITY;
    path.playhead.next_play = NextPlay::NEVER;
    path.playhead.place.streak_from = 0.0;
    if path.past.count == 0 {
        path.playhead.place.first_event = f64::INFINITY;
    }
}

/// Retracts and drops the invalidated events: predictions at once, and strikes that tracing has passed and not found.
fn drop_mistakes(path: &mut Path<'_>, effects: &mut Vec<Effect>) {
    let source = path.source();
    path.events.retain_mut(|event| {
        let mistaken = event.invalidated && (event.found_by == FoundBy::Prediction || event.age < path.pellet.traced);
        if mistaken {
            event.retract(source, effects);
        }
        !mistaken
    });
}
