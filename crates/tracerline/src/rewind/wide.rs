//! Sweeps a wide pellet, which hits only what its centre can see and nothing behind its start.
//!
//! While all that it overlaps is hidden, it looks again at short steps, since it may be coming round a corner.

use glam::DVec3;

use crate::base::time::SIMULTANEOUS;
use crate::model::leg::Leg;
use crate::rewind::body::Body;
use crate::rewind::history::History;
use crate::rewind::sweep::{Sweep, Touch};

/// The way from one look to the next, as a share of the radius and at least in metres.
const LOOK_SHARE: f64 = 0.25;
const SHORTEST_STEP: f64 = 0.02;
/// Two points of a hitbox this near to each other need only one line of sight, in metres.
const SAME_POINT: f64 = 0.002;

/// Whether a point that a pellet of this `radius` reaches after `path` metres lies behind where it was launched.
pub(crate) fn is_behind_launch(launch: &Leg, path: f64, radius: f64, point: DVec3) -> bool {
    path <= radius && (point - launch.position).dot(launch.velocity) < 0.0
}

impl History {
    /// As [`Self::sweep`], for a pellet that was launched as `launch`. `is_clear` says whether the level leaves a line
    /// from one point to another clear.
    pub(crate) fn sweep_in_sight(
        &self,
        sweep: &Sweep<'_>,
        launch: &Leg,
        meets: impl Fn(&Body, f64) -> bool,
        is_clear: &mut dyn FnMut(DVec3, DVec3) -> bool,
    ) -> Option<Touch> {
        let mut sees = |touch: &Touch| {
            let Touch { age, at, point, .. } = *touch;
            // Both ways, since an engine may be blind to a wall that a ray starts in, or to one side of a sheet.
            at == point
                || (!is_behind_launch(launch, sweep.curve.path_at(age), sweep.radius, point)
                    && self.mover_between(at, point, sweep.launch + age, &meets).is_none()
                    && is_clear(at, point)
                    && is_clear(point, at))
        };
        let mut start = sweep.start;
        loop {
            let touch = self.sweep(&Sweep { start, ..*sweep }, &meets)?;
            if sees(&touch) {
                return Some(touch);
            }
            let other = self.nearest_in_sight(sweep, &touch, &meets, &mut sees);
            if other.is_some() || touch.age >= sweep.end {
                return other;
            }
            start = self.next_look(sweep, touch.age).min(sweep.end);
            // What its centre runs into until then needs no line of sight.
            let head_on = self.sweep(&Sweep { start: touch.age, end: start, radius: 0.0, ..*sweep }, &meets);
            if head_on.is_some() {
                return head_on;
            }
        }
    }

    /// The nearest hitbox that the pellet overlaps and sees, where it touches one that is `hidden`.
    fn nearest_in_sight(
        &self,
        sweep: &Sweep<'_>,
        hidden: &Touch,
        meets: &impl Fn(&Body, f64) -> bool,
        sees: &mut impl FnMut(&Touch) -> bool,
    ) -> Option<Touch> {
        let time = sweep.launch + hidden.age;
        let rank = |touch: &Touch| (touch.point.distance(touch.at), touch.target);
        let mut nearest: Option<Touch> = None;
        self.visit_hitboxes_near(hidden.at, sweep.radius, time, |body, near| {
            let touch = Touch { target: body.id, life: body.life, zone: near.zone, point: near.point, ..*hidden };
            let is_candidate = body.material.is_none()
                && near.point.distance(hidden.point) > SAME_POINT
                && nearest.is_none_or(|nearest| rank(&touch) < rank(&nearest));
            if is_candidate && meets(body, time) && sees(&touch) {
                nearest = Some(touch);
            }
        });
        nearest
    }

    /// Looks fall at even steps along the arc and at each record, so that none depends on when steps are taken.
    fn next_look(&self, sweep: &Sweep<'_>, age: f64) -> f64 {
        let curve = sweep.curve;
        let step = (LOOK_SHARE * sweep.radius).max(SHORTEST_STEP) / curve.velocity(curve.start).length();
        let on_arc = curve.start + step * (((age - curve.start) / step + 1e-3).floor() + 1.0);
        let next_record = self.records.get(self.index_at(sweep.launch + age) + 1);
        let at_record = next_record.map_or(f64::INFINITY, |next| next.time - sweep.launch + SIMULTANEOUS);
        on_arc.min(at_record).max(age.next_up())
    }
}
