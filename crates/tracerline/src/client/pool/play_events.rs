//! Plays a pellet's events up to the age that is drawn: its turns, its effects and its end.

use crate::client::effect::Effect;
use crate::client::pool::path::{NextPlay, Path};
use crate::client::pool::path_event::{FoundBy, PathEventKind, Showing, Visibility};
use crate::client::pool::prediction::withdraw_unconfirmed;
use crate::client::pool::retention::MEMORY;
use crate::client::pool::simple;
use crate::client::pool::store::ShotStore;
use crate::client::pool::watermarks::Watermarks;
use crate::flight::curve::Curve;
use crate::model::contact::Outcome;

/// Plays a path from its launch, since any of its events may have changed. None is shown twice.
pub(crate) fn play_events(path: &mut Path<'_>, watermarks: &Watermarks, effects: &mut Vec<Effect>) {
    let confirmed_until = watermarks.confirmed_until(path.shot);
    if path.events.iter().any(|event| event.invalidated || event.found_by == FoundBy::Prediction) {
        withdraw_unconfirmed(path, confirmed_until);
        drop_mistakes(path, effects);
    }
    return_to_launch(path);

    let Path { shot, pellet, dynamics, events, playhead, .. } = path;
    let source = shot.source(pellet);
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
            if event.kind == PathEventKind::Release || !pellet.is_flying() {
                continue;
            }
            if event.age > pellet.age {
                playhead.next_play.no_later_than(event.age);
                continue;
            }
            playhead.move_to(event.age, *dynamics);
            pellet.landed = Some(event.release_cause());
            pellet.end = event.age;
            // It stays active, or its shot would be forgotten before the outcome has come.
            if pellet.age < event.age + MEMORY {
                playhead.next_play = NextPlay::NEXT_FRAME;
            }
            return;
        }
        playhead.place.first_event = playhead.place.first_event.min(event.age);

        if pellet.is_flying() {
            if event.age > pellet.age {
                playhead.next_play.no_later_than(event.age);
                continue;
            }
            playhead.move_to(event.age, *dynamics);
        } else if event.kind != PathEventKind::Blast {
            // It lies beyond the flight's end, which only the blast may follow.
            if event.found_by != FoundBy::Server {
                event.retract(source, effects);
            }
            continue;
        }

        let at = event.at.unwrap_or(playhead.place.position);
        if event.showing == Showing::Pending {
            let visibility = watermarks.visibility(event, shot, pellet.age);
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
            playhead.curve = Curve::new(&leg, *dynamics);
            playhead.turned = true;
            if !matches!(event.kind, PathEventKind::Impact(_, Outcome::Pierced)) {
                playhead.place.streak_from = event.age;
            }
        } else if event.ends_flight() && pellet.is_flying() {
            pellet.landed = Some(event.release_cause());
            pellet.end = event.age;
            playhead.place.position = at;
        }
    }
}

/// What [`play_events`] comes to for a simple pellet that has reached its one event, which ends its flight.
#[inline(never)]
pub(crate) fn play_simple_end(store: &mut ShotStore, index: u32, watermarks: &Watermarks, effects: &mut Vec<Effect>) {
    let pellet = &mut store.pellets[index];
    let Some(event) = simple::end_event(pellet, &store.walls) else { return };
    let shot = &store.shots[pellet.shot];
    pellet.landed = Some(event.release_cause());
    pellet.end_visibility = watermarks.visibility(&event, shot, pellet.age);
    if pellet.end_visibility == Visibility::Shown {
        let place = simple::place(pellet, shot, &store.environment, &store.walls);
        let entry = store.weapons.known(shot.shot.weapon);
        // Only this player's own impacts are predicted, and its pellets are never simple.
        event.show(place.position, place.velocity, shot.source(pellet), entry, false, effects);
    }
}

fn return_to_launch(path: &mut Path<'_>) {
    if path.playhead.turned || path.playhead.curve.start > 0.0 {
        path.playhead.curve = Curve::new(&path.launch(), path.dynamics);
        path.playhead.turned = false;
    }
    path.pellet.landed = None;
    path.playhead.next_play = NextPlay::NEVER;
    path.playhead.place.streak_from = 0.0;
    path.playhead.place.first_event = f64::INFINITY;
}

/// Retracts and drops the invalidated events: predictions at once, and strikes that tracing has passed and not found.
fn drop_mistakes(path: &mut Path<'_>, effects: &mut Vec<Effect>) {
    let source = path.shot.source(path.pellet);
    path.events.retain_mut(|event| {
        let mistaken = event.invalidated && (event.found_by == FoundBy::Prediction || event.age < path.pellet.traced);
        if mistaken {
            event.retract(source, effects);
        }
        !mistaken
    });
}
