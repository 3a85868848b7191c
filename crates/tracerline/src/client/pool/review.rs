//! Plays an eventful pellet's marks up to the age that is drawn: its turns, its effects and its end.

use glam::DVec3;

use crate::base::quantise::TIME_ROUNDING;
use crate::client::effect::{Effect, Impact, ReleaseCause, Struck};
use crate::client::pool::course::Course;
use crate::client::pool::known::MEMORY;
use crate::client::pool::mark::{Finder, Happening, PathEvent, Showing};
use crate::client::pool::pellet::{KnownShot, PoolPellet, Progress};
use crate::flight::curve::Curve;
use crate::model::contact::Outcome;
use crate::model::shot::Source;
use crate::model::weapon::entry::WeaponEntry;

/// An effect that is later than this is not shown, in seconds.
pub(crate) const TOO_LATE: f64 = 1.25;
/// A predicted hit and the server's may be this far apart in time.
const HIT_MARGIN: f64 = 0.1;
/// The server's word on a mover may be lost and sent again, for up to a second.
const MOVER_MARGIN: f64 = 1.1;
/// A tracer has left the muzzle's line for the ray after this many metres or seconds, or by its first impact.
const CONVERGE_METRES: f64 = 20.0;
const CONVERGE_SECONDS: f64 = 0.3;

/// How much of the server's timeline this machine has heard about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watermarks {
    /// Every ending up to this time has come. `None` if the game never says.
    pub endings: Option<f64>,
    /// Every confirmation up to this time has come.
    pub verdicts: f64,
    /// Nothing from before this time is shown: it passed in a stall.
    pub quiet_before: f64,
}

impl Watermarks {
    pub const NOTHING: Self = Self { endings: None, verdicts: f64::NEG_INFINITY, quiet_before: f64::NEG_INFINITY };

    /// The age up to which the server has said all that it will about the shooter's own shot.
    pub fn confirmed_until(&self, shot: &KnownShot) -> f64 {
        if shot.accepted { self.verdicts - shot.time } else { f64::NEG_INFINITY }
    }

    /// Whether what happened at one age is no longer worth showing at another.
    #[inline]
    pub fn is_too_late(&self, shot: &KnownShot, happened: f64, drawn: f64) -> bool {
        let quiet = shot.quiet_until.is_some_and(|until| happened < until);
        quiet || shot.time + happened < self.quiet_before || drawn - happened > TOO_LATE
    }

    /// Until then, a hit that is still on its way could make an impact at this age one on the wall behind the victim.
    #[inline]
    pub fn has_heard(&self, shot: &KnownShot, age: f64) -> bool {
        self.endings.is_none_or(|heard| shot.time + age <= heard + TIME_ROUNDING)
    }
}

pub(crate) fn review(
    course: &mut Course<'_>,
    pellet: &mut PoolPellet,
    progress: &mut Progress,
    shot: &KnownShot,
    watermarks: &Watermarks,
    effects: &mut Vec<Effect>,
) {
    let source = shot.source(pellet);
    if course.marks.iter().any(|mark| mark.invalidated || mark.finder == Finder::Prediction) {
        drop_mistakes(course, watermarks.confirmed_until(shot), source, effects);
    }

    let dynamics = course.dynamics;
    if std::mem::take(&mut progress.turned) || progress.curve.start > 0.0 {
        progress.curve = Curve::new(&course.launch(), dynamics);
    }
    (pellet.landed, progress.place.streak_from, progress.review_at) = (None, 0.0, f64::INFINITY);
    progress.place.first_mark = f64::INFINITY;
    for mark in course.marks.iter_mut() {
        let awaits_server =
            mark.finder == Finder::Prediction && (watermarks.endings.is_some() || pellet.age < mark.age + MEMORY);
        if mark.invalidated || awaits_server {
            progress.review_at = f64::NEG_INFINITY;
        }
        if mark.invalidated {
            continue;
        }
        progress.place.first_mark = progress.place.first_mark.min(mark.age);
        if pellet.landed.is_none() {
            if mark.age > pellet.age {
                progress.review_at = progress.review_at.min(mark.age);
                continue;
            }
            progress.curve.reach(mark.age, dynamics);
            (progress.place.position, progress.place.velocity) =
                (progress.curve.position(mark.age), progress.curve.velocity(mark.age));
        } else if mark.what != Happening::Blast {
            if mark.finder != Finder::Server {
                retract(mark, source, effects);
            }
            continue;
        }
        let at = mark.at.unwrap_or(progress.place.position);
        if mark.showing == Showing::Due {
            mark.showing = showing(mark, at, pellet, shot, watermarks);
            let predicted = shot.own && mark.finder != Finder::Server && mark.age > watermarks.confirmed_until(shot);
            match (mark.showing, mark.what) {
                (Showing::Due, _) => progress.review_at = f64::NEG_INFINITY,
                (Showing::Shown(_), Happening::Impact(struck, outcome)) => {
                    let facing = (mark.normal, progress.place.velocity);
                    effects.push(impact((struck, outcome), at, facing, dynamics.entry, source, predicted));
                }
                (Showing::Shown(_), _) => effects.push(Effect::Blast { source, at: at.into() }),
                (Showing::Skipped, _) => {}
            }
        }
        if let Some(leg) = mark.next {
            (progress.curve, progress.turned) = (Curve::new(&leg, dynamics), true);
            if !matches!(mark.what, Happening::Impact(_, Outcome::Pierced)) {
                progress.place.streak_from = mark.age;
            }
        } else if mark.ends_flight() && pellet.landed.is_none() {
            let cause =
                if matches!(mark.what, Happening::Impact(..)) { ReleaseCause::Impact } else { ReleaseCause::Expired };
            (pellet.landed, pellet.end, progress.place.position) = (Some(cause), mark.age, at);
        }
    }
}

/// The age by which a tracer has left the muzzle's line, if it meets nothing sooner.
pub(crate) fn convergence(entry: &WeaponEntry) -> f64 {
    CONVERGE_SECONDS.min(CONVERGE_METRES / entry.speed)
}

pub(crate) fn retract(mark: &mut PathEvent, source: Source, effects: &mut Vec<Effect>) {
    if let (Showing::Shown(at), Happening::Impact(..)) = (mark.showing, mark.what) {
        effects.push(Effect::Retract { source, at: at.into() });
        mark.showing = Showing::Due;
    }
}

/// Drops the predictions that the server has passed over, and the invalidated marks that tracing has not found again.
fn drop_mistakes(course: &mut Course<'_>, confirmed_until: f64, source: Source, effects: &mut Vec<Effect>) {
    course
        .withdraw(|mark| mark.age + if mark.target().is_some() { HIT_MARGIN } else { MOVER_MARGIN } <= confirmed_until);
    course.marks.retain_mut(|mark| {
        let mistaken = mark.invalidated && (mark.finder == Finder::Prediction || mark.age < course.survey.traced);
        if mistaken {
            retract(mark, source, effects);
        }
        !mistaken
    });
}

fn showing(mark: &PathEvent, at: DVec3, pellet: &PoolPellet, shot: &KnownShot, watermarks: &Watermarks) -> Showing {
    if mark.what == Happening::Expiry || watermarks.is_too_late(shot, mark.age, pellet.age) {
        return Showing::Skipped;
    }
    let waits = mark.finder == Finder::Level && !shot.own && !watermarks.has_heard(shot, mark.age);
    if waits { Showing::Due } else { Showing::Shown(at) }
}

/// A target has no normal, and faces the pellet.
#[inline]
pub(crate) fn impact(
    (struck, outcome): (Struck, Outcome),
    at: DVec3,
    (normal, velocity): (Option<DVec3>, DVec3),
    entry: &WeaponEntry,
    source: Source,
    predicted: bool,
) -> Effect {
    let cue = entry.cue(source.style, struck.material());
    let normal = normal.unwrap_or_else(|| -velocity.normalize_or_zero());
    Effect::Impact(Impact { source, cue, at: at.into(), normal: normal.into(), struck, outcome, predicted })
}
