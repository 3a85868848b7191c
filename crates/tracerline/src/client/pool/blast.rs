//! A pellet's blast on screen. It follows from whichever event ends the flight, whoever found that.

use glam::DVec3;

use crate::client::effect::Effect;
use crate::client::pool::path::{NextPlay, Path, Spot};
use crate::client::pool::path_event::{FoundBy, PathEvent, PathEventKind, SAME_PLACE, Showing, Visibility};
use crate::client::pool::watermarks::Watermarks;

/// A blast that was shown this near to the true one, in metres, was right.
const SAME_BLAST: f64 = 0.5;

/// Where the playing of a path has left its pellet.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Progress {
    Flying,
    /// It waits for the server to hear its shooter.
    Held,
    /// The server's game has ended it with no blast.
    Vanished,
    /// `tentative` as in [`Watermarks::visibility`].
    Ended {
        spot: Spot,
        tentative: bool,
    },
}

/// Where the server says that the pellet burst, if it has.
pub(crate) fn told(events: &[PathEvent]) -> Option<Spot> {
    let blast = events.iter().rfind(|event| event.kind == PathEventKind::Blast)?;
    Some(Spot { age: blast.age, at: blast.at? })
}

/// Whether an event at `at` of a pellet with splash must wait until the server has told of that moment.
///
/// One that is drawn ahead cannot, or it would vanish long before it bursts.
pub(crate) fn is_tentative(event: &PathEvent, at: DVec3, lead: f64, told: Option<Spot>) -> bool {
    let is_sure_enough = lead > 0.0 || told.is_some_and(|blast| blast.at.distance(at) < SAME_PLACE);
    event.found_by == FoundBy::LevelTrace && !(event.ends_flight() && is_sure_enough)
}

/// Whether the blast on screen is known to be wrong.
pub(crate) fn is_mistaken(path: &Path<'_>, progress: Progress) -> bool {
    let Some(shown) = path.playhead.blast else { return false };
    match (told(path.events), progress) {
        (Some(spot), _) | (None, Progress::Ended { spot, .. }) => spot.at.distance(shown.at) > SAME_BLAST,
        // A path that is being traced again may yet end there.
        (None, Progress::Flying) => path.pellet.traced > shown.age && path.pellet.age > shown.age,
        (None, Progress::Held) => false,
        (None, Progress::Vanished) => true,
    }
}

/// Forgets a blast whose impact is retracted among these effects, since a retraction takes back all at its place.
pub(crate) fn follow_retractions(path: &mut Path<'_>, effects: &[Effect]) {
    let is_at = |effect: &Effect, place: DVec3| matches!(*effect, Effect::Retract { at, .. } if place == at.into());
    path.playhead.blast.take_if(|shown| effects.iter().any(|effect| is_at(effect, shown.at)));
}

/// Takes back the blast on screen, if there is one, and with it the impact at its place.
pub(crate) fn retract(path: &mut Path<'_>, effects: &mut Vec<Effect>) {
    let Some(Spot { at, .. }) = path.playhead.blast.take() else { return };
    effects.push(Effect::Retract { source: path.source(), at: at.into() });
    for event in path.events.iter_mut().filter(|event| event.showing == Showing::Shown(at)) {
        event.showing = Showing::Pending;
    }
}

/// Shows the blast of a flight that has ended, unless it is on screen.
pub(crate) fn show(path: &mut Path<'_>, progress: Progress, watermarks: &Watermarks, effects: &mut Vec<Effect>) {
    let (None, Progress::Ended { spot, tentative }) = (path.playhead.blast, progress) else { return };
    let (spot, tentative) = told(path.events).map_or((spot, tentative), |spot| (spot, false));
    if spot.age - path.slack() > path.pellet.age {
        return path.playhead.next_play.no_later_than(spot.age);
    }
    match watermarks.visibility(spot.age, tentative, path.shot, path.pellet.age) {
        Visibility::Pending => path.playhead.next_play = NextPlay::NEXT_FRAME,
        Visibility::Shown => {
            path.playhead.blast = Some(spot);
            effects.push(Effect::Blast { source: path.source(), at: spot.at.into() });
        }
        Visibility::Skipped => {}
    }
}
