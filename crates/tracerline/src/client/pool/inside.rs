//! The stretches of a path that lie inside cover.

use crate::client::effect::Struck;
use crate::client::pool::path::Path;
use crate::client::pool::path_event::{FoundBy, PathEvent, PathEventKind};
use crate::flight::curve::Curve;
use crate::flight::interior::Interior;
use crate::flight::response::Approach;
use crate::model::contact::Outcome;
use crate::model::leg::Leg;

/// As [`Path::find_on_arcs`], for the stretches between those arcs and after the last.
pub(crate) fn find_inside_cover<T>(
    path: &Path<'_>,
    from: f64,
    to: f64,
    mut test: impl FnMut(&Curve, f64, f64) -> Option<T>,
) -> Option<T> {
    let to = to.min(last_age(path));
    let mut leg = path.launch();
    for event in path.events.iter().filter(|event| !event.invalidated && event.age <= to) {
        let end = event.next.map_or(event.spent_at(), |next| next.age);
        if end > from
            && end > event.age
            && let Some((entry, interior)) = interior(path, &leg, event)
            && let Some(found) = test(&interior.curve(&entry), from.max(event.age), to.min(end))
        {
            return Some(found);
        }
        leg = event.next.unwrap_or(leg);
    }
    None
}

/// Works out what the server leaves unsaid: how long the pellet goes on in cover that stops it, and where in cover a
/// confirmed hit lies.
pub(crate) fn complete_told_events(path: &mut Path<'_>) {
    let mut leg = path.launch();
    for index in 0..path.events.len() {
        let PathEvent { age, kind, at, next, sinks_for, found_by, invalidated, .. } = path.events[index];
        match kind {
            _ if found_by != FoundBy::Server => {}
            PathEventKind::Impact(Struck::Target(_), _) if at.is_none() => {
                path.events[index].at = find_inside_cover(path, age, age, |curve, _, _| Some(curve.position(age)));
            }
            PathEventKind::Impact(Struck::Target(_), _) => {}
            PathEventKind::Impact(cover, _) if next.is_none() && sinks_for == 0.0 => {
                let material = cover.material();
                let is_sheet = matches!(cover, Struck::Level { .. })
                    && path.dynamics.entry.resistance(material).is_some_and(|material| material.thickness.is_some());
                let seconds = approach(path, &leg, age).sinking_time(age, material, f64::INFINITY, path.dynamics);
                path.events[index].sinks_for = seconds.filter(|_| !is_sheet).unwrap_or(0.0);
            }
            _ => {}
        }
        leg = next.filter(|_| !invalidated).unwrap_or(leg);
    }
}

/// The age after which the pellet meets nothing more, as far as is known.
pub(crate) fn last_age(path: &Path<'_>) -> f64 {
    // A blast is at the entry even of a pellet that goes on inside.
    let ends = |event: &&PathEvent| !event.invalidated && event.ends_flight() && event.kind != PathEventKind::Blast;
    path.events.iter().filter(ends).map(PathEvent::spent_at).fold(f64::INFINITY, f64::min)
}

/// `leg` is the one that comes to the strike.
fn interior(path: &Path<'_>, leg: &Leg, strike: &PathEvent) -> Option<(Leg, Interior)> {
    let (PathEventKind::Impact(struck, outcome), Some(at)) = (strike.kind, strike.at) else { return None };
    let approach = approach(path, leg, strike.age);
    match &strike.next {
        Some(exit) if outcome == Outcome::Pierced => Interior::crossed(&approach, strike.age, at, exit),
        Some(_) => None,
        None => Interior::stopping(
            &approach,
            strike.age,
            at,
            struck.material(),
            strike.sinks_for,
            path.dynamics_at(leg.age),
        ),
    }
}

fn approach(path: &Path<'_>, leg: &Leg, age: f64) -> Approach {
    let dynamics = path.dynamics_at(leg.age);
    let mut curve = Curve::new(leg, dynamics);
    curve.advance_to(age, dynamics);
    Approach::on(&curve, age, leg.wear, leg.path)
}
