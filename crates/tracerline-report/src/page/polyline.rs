//! A flight as the page draws it: a line through as few knots as no view can tell from the whole.

use glam::DVec3;
use tracerline::playback::Knot;

use super::numbers::{deltas, microseconds, point};

/// How far the line may lie from a knot at the focus, in metres, and how much more for each metre from there.
const ERROR_AT_FOCUS: f64 = 0.002;
const ERROR_PER_METRE: f64 = 0.002;

/// An age and a place for each knot that is kept, each as its change from the one before. `knots` is not empty.
pub(super) fn polyline(knots: &[Knot], focus: DVec3) -> Vec<i64> {
    deltas(simplify(knots, focus).into_iter().map(|index| {
        let [x, y, z] = point(knots[index].position);
        [microseconds(knots[index].age), x, y, z]
    }))
}

/// The indices of the knots to keep, by the Douglas-Peucker method.
fn simplify(knots: &[Knot], focus: DVec3) -> Vec<usize> {
    let mut kept = vec![0];
    let mut pending = vec![(0, knots.len() - 1)];
    while let Some((first, last)) = pending.pop() {
        let errors = (first + 1..last).map(|index| (index, relative_error(knots, first, last, index, focus)));
        match errors.max_by(|(_, a), (_, b)| a.total_cmp(b)) {
            // The earlier half goes on top, so that knots are kept in order.
            Some((worst, error)) if error > 1.0 => pending.extend([(worst, last), (first, worst)]),
            _ => kept.push(last),
        }
    }
    kept
}

/// How far a knot lies from where the line from `first` to `last` is at its age, over how far it may.
fn relative_error(knots: &[Knot], first: usize, last: usize, index: usize, focus: DVec3) -> f64 {
    let (from, to, knot) = (&knots[first], &knots[last], &knots[index]);
    let fraction = (knot.age - from.age) / (to.age - from.age).max(1e-300);
    let on_line = DVec3::from(from.position).lerp(to.position.into(), fraction);
    let distances = knots[index - 1..=index + 1].iter().map(|knot| focus.distance(knot.position.into()));
    let allowed = ERROR_AT_FOCUS + ERROR_PER_METRE * distances.fold(f64::MAX, f64::min);
    on_line.distance(knot.position.into()) / allowed
}
