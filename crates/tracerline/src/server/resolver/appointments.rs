//! The ages at which a pellet with controls must stop on its way: for an order, a look of its homing, or its carrier.

use crate::base::time::SIMULTANEOUS;
use crate::flight::curve::Curve;
use crate::flight::guidance::{Goal, aim_point};
use crate::geometry::level::Level;
use crate::model::course::CourseChange;
use crate::server::event::ChangeOutcome;
use crate::server::resolver::controls::{Order, Pilot, Quarry};
use crate::server::resolver::pellet_step::{PelletStep, Then};

/// What follows the appointments that were due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kept {
    /// None was.
    Nothing,
    Changed(Then),
    /// It waits for its shooter to steer it.
    Waits,
}

impl PelletStep<'_> {
    /// Keeps the first appointment that is due by the age `swept`.
    #[inline(never)]
    pub fn keep_appointment(&mut self, curve: &mut Curve, swept: &mut f64, level: &mut dyn Level) -> Kept {
        if let Some(Order { age, kind }) = self.take_order(*swept) {
            return Kept::Changed(self.obey(kind, age, curve, swept, level));
        }
        if !self.follow_carrier(curve, *swept) {
            return Kept::Changed(self.drop_off(*swept, curve, swept, level));
        }
        if self.next_look().is_none_or(|look| look > *swept) {
            return Kept::Nothing;
        }
        if self.awaits_pilot() {
            return Kept::Waits;
        }
        self.look(curve, swept, level);
        Kept::Changed(Then::FliesOn)
    }

    /// The age of its next appointment after `swept`; infinite if it has none so far.
    #[inline(never)]
    pub fn next_appointment(&self, swept: f64) -> f64 {
        let pellet = &self.pellets.all[self.slot];
        let order =
            self.pellets.controls(self.slot).and_then(|controls| self.pellets.orders.iter(controls.orders).next());
        let next_record = self.history.records.get(self.history.index_at(pellet.launch() + swept) + 1);
        let record = next_record.filter(|_| self.follows_records()).map(|record| pellet.age_at(record.time));
        let ages = [order.map(|order| order.age), self.next_look(), record.filter(|&age| age > swept)];
        ages.into_iter().flatten().fold(f64::INFINITY, f64::min)
    }

    /// Whether it must see every record, since a target may move it or set it off.
    pub fn follows_records(&self) -> bool {
        let is_carried = self.pellets.controls(self.slot).is_some_and(|controls| controls.anchor.is_some());
        is_carried || self.dynamics.entry.weapon.proximity.is_some()
    }

    fn take_order(&mut self, swept: f64) -> Option<Order> {
        let controls = self.pellets.extras(self.slot).controls?;
        let orders = &mut self.pellets.controls[controls].orders;
        self.pellets.orders.iter(*orders).next().filter(|order| order.age <= swept)?;
        self.pellets.orders.pop_front(orders)
    }

    /// Moves a pellet that is stuck to where its carrier has it. Returns false if that is gone.
    fn follow_carrier(&mut self, curve: &mut Curve, age: f64) -> bool {
        if self.pellets.controls(self.slot).is_none_or(|controls| controls.anchor.is_none()) {
            return true;
        }
        let Some(perch) = self.perch(age) else { return false };
        let extras = self.pellets.extras_mut(self.slot);
        extras.normal = perch.normal.as_vec3();
        if let Some(rest) = &mut extras.arc {
            rest.position = perch.position;
            *curve = Curve::new(rest, self.dynamics);
        }
        true
    }

    fn next_look(&self) -> Option<f64> {
        let controls = self.pellets.controls(self.slot).filter(|controls| controls.quarry.is_some())?;
        let can_turn = self.dynamics.entry.weapon.homing.is_some() && !self.pellets.extras(self.slot).wear().resting;
        can_turn.then(|| controls.guidance.next_look())
    }

    /// A steered pellet keeps behind its shooter's view time, so that it flies just as it did on that screen.
    fn awaits_pilot(&mut self) -> bool {
        let lag = self.pellets.all[self.slot].age_at(self.newest);
        let patience = self.dynamics.entry.weapon.max_rewind;
        let controls = self.controls_mut();
        let look = controls.guidance.next_look();
        let Pilot::Steering { heard, awaited } = &mut controls.pilot else { return false };
        if *heard + SIMULTANEOUS >= look {
            return false;
        }
        *awaited &= lag < look + patience;
        *awaited
    }

    fn look(&mut self, curve: &mut Curve, swept: &mut f64, level: &mut dyn Level) {
        let age = *swept;
        let goal = self.goal(age).filter(|_| self.pellets.extras(self.slot).inside.is_none());
        let turn = self.dynamics.entry.weapon.homing.map_or(0.0, |homing| homing.turn);
        let current = self.dynamics.heading;
        let guidance = &mut self.controls_mut().guidance;
        let heading =
            goal.and_then(|goal| guidance.steer(curve.position(age), curve.velocity(age), current, turn, goal));
        guidance.pass_look();
        guidance.skip_to(age);
        if let Some(heading) = heading {
            let leg = curve.leg_at(age, self.pellets.extras(self.slot).wear());
            self.relaunch(&leg, CourseChange::steering(heading), ChangeOutcome::Steered, curve, swept, level);
        }
    }

    /// A lock is lost for good once its target is gone.
    fn goal(&mut self, age: f64) -> Option<Goal> {
        let (history, time) = (self.history, self.time(age));
        let quarry = &mut self.controls_mut().quarry;
        let (id, life) = match quarry.as_mut()? {
            Quarry::Point(point) => return point.map(Goal::Point),
            Quarry::Target { id, life } => (*id, life),
        };
        let pose = history.pose_of(id, time).filter(|pose| *life.get_or_insert(pose.life()) == pose.life());
        let point = pose.and_then(|pose| {
            let motion = pose.motion();
            Some(motion.transform(pose.fraction).to_world(aim_point(motion.hitboxes.shapes())?))
        });
        if point.is_none() {
            *quarry = None;
        }
        Some(Goal::Target { point: point?, velocity: history.velocity_of(id, time) })
    }
}
