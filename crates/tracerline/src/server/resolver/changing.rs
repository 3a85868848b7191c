//! Carries out a change to one pellet: it ends, bursts, is relaunched, sticks to a carrier or drops off it.

use glam::DVec3;

use crate::base::id::ActorId;
use crate::base::quantise::Point;
use crate::flight::curve::{Curve, Dynamics};
use crate::geometry::level::Level;
use crate::model::change::{Change, Relaunch};
use crate::model::course::{Course, CourseChange};
use crate::model::ending::{Ending, EndingKind};
use crate::model::leg::{Leg, Wear};
use crate::model::relaunched::{Offset, Relaunched};
use crate::rewind::surface::Perch;
use crate::rewind::sweep::FriendFilter;
use crate::server::event::{ChangeOutcome, Changed, Event};
use crate::server::resolver::controls::{Controls, OrderKind, Pilot, Quarry};
use crate::server::resolver::grid_point::{CLEAR_OF_ROUNDING, grid_point_in_sight};
use crate::server::resolver::pellet_step::{PelletStep, StoppedBy, Then};
use crate::server::resolver::support;

/// A pellet that the game relaunches once more than this ends instead.
const MAX_RELAUNCHES: u16 = 256;

impl PelletStep<'_> {
    /// Makes a change at an age that the pellet has reached.
    #[inline(never)]
    pub fn obey(
        &mut self,
        order: OrderKind,
        age: f64,
        curve: &mut Curve,
        swept: &mut f64,
        level: &mut dyn Level,
    ) -> Then {
        if age > *swept {
            self.flown(curve, *swept, age);
        }
        match order {
            OrderKind::Change(Change::End) => return self.cut_short(age, ChangeOutcome::Ended),
            OrderKind::Change(Change::Burst) => return self.cut_short(age, ChangeOutcome::Burst),
            OrderKind::Change(Change::Relaunch(relaunch)) => {
                return self.relaunch_as_told(&relaunch, age, curve, swept, level);
            }
            OrderKind::Change(Change::Lock(id)) => self.chase(Quarry::Target { id, life: None }, *swept),
            OrderKind::Change(Change::Steer(point)) => self.chase(Quarry::Point(Some(point.into())), *swept),
            OrderKind::Died(actor) => {
                let controls = self.controls_mut();
                controls.quarry.take_if(|quarry| matches!(*quarry, Quarry::Target { id, .. } if id == actor));
                if controls.anchor.is_some_and(|(anchor, _)| anchor.carrier == actor) {
                    return self.drop_off(age, curve, swept, level);
                }
            }
        }
        Then::FliesOn
    }

    /// Ends the flight before its time. Viewers know where it is, so they are told only when.
    pub fn cut_short(&mut self, age: f64, kind: ChangeOutcome) -> Then {
        let (arc, age) = self.pellets.arc_at(self.slot, age, self.dynamics);
        let at = self.perch(age).map_or(arc.position(age), |perch| perch.position);
        let bursts = kind == ChangeOutcome::Burst;
        self.report_change(kind, age, at, DVec3::ZERO);
        let mut ending = self.ending(age, EndingKind::Ended { bursts });
        // It follows whatever else has happened at this age.
        ending.progress += 1;
        self.output.endings.push(ending);
        if bursts {
            self.burst(age, at, StoppedBy::Change, &arc);
        }
        Then::Ends
    }

    /// Lets go of its carrier, from where that last had it.
    pub fn drop_off(&mut self, age: f64, curve: &mut Curve, swept: &mut f64, level: &mut dyn Level) -> Then {
        let leg = self.leg_to_relaunch(age);
        self.relaunch(
            &support::fall(&leg, leg.age),
            CourseChange::default(),
            ChangeOutcome::Dropped,
            curve,
            swept,
            level,
        );
        self.pellets.extras_mut(self.slot).settled = *swept;
        Then::FliesOn
    }

    /// Has a target or a mover carry the pellet, which has come to rest on it as `rest`.
    #[inline(never)]
    pub fn attach(&mut self, carrier: ActorId, rest: &Leg) {
        let time = self.time(rest.age);
        let Some(anchor) = self.history.anchor_at(carrier, time, rest.position) else { return };
        let Some(perch) = self.history.perch(&anchor, time) else { return };
        self.close();
        let offset = Offset::between(self.pellets.all[self.slot].origin, Point::nearest(rest.position));
        let mut ending = self.ending(rest.age, EndingKind::Attached { offset, anchor });
        // It follows the hit or the strike that caused it.
        ending.progress = (ending.progress + 1).max(self.controls_mut().next_progress);
        self.output.endings.push(ending);
        let controls = self.controls_mut();
        (controls.anchor, controls.next_progress) = (Some((anchor, perch.life)), ending.progress + 1);
        self.pellets.extras_mut(self.slot).turned = true;
        self.report_change(ChangeOutcome::Attached, rest.age, rest.position, DVec3::ZERO);
    }

    /// Where its carrier has it at an age. `None` if it is loose then, or the carrier is gone.
    pub fn perch(&self, age: f64) -> Option<Perch> {
        self.pellets.perch(self.slot, age, self.history)
    }

    /// Rounds a leg, tells viewers, and flies on along it.
    pub fn relaunch(
        &mut self,
        leg: &Leg,
        change: CourseChange,
        kind: ChangeOutcome,
        curve: &mut Curve,
        swept: &mut f64,
        level: &mut dyn Level,
    ) {
        self.close();
        let Controls { steps_per_second, next_progress, lifetime, heading, anchor, .. } = *self.controls_mut();
        // The level is asked, but nothing else would keep the rounding from putting it inside its carrier, or a mover
        // that it is just bouncing off.
        let extras = self.pellets.extras(self.slot);
        let is_bouncing = kind == ChangeOutcome::Relaunched && leg.age <= extras.leg_age && extras.wear().bounces > 0;
        let lift =
            if anchor.is_some() || is_bouncing { extras.normal.as_dvec3() * CLEAR_OF_ROUNDING } else { DVec3::ZERO };
        let point = grid_point_in_sight(leg.position, leg.position + lift, self.sight_lines, level);
        let pellet = self.pellets.all[self.slot];
        let rounded = Relaunched::nearest(leg, Offset::between(pellet.origin, point), self.dynamics.entry);
        let relaunched = Relaunched { course: change, ..rounded };
        let progress = Relaunched::progress(leg.age, steps_per_second).max(next_progress);
        let leg = relaunched.leg(progress as f64 / steps_per_second, pellet.origin, self.dynamics.entry);
        self.output.endings.push(Ending { progress, ..self.ending(0.0, EndingKind::Relaunched(relaunched)) });

        let owner = pellet.owner(self.pellets.extras(self.slot));
        let course = Course { weapon: pellet.weapon, owner, lifetime, heading }.after(change, leg.age, self.weapons);
        self.pellets.all[self.slot].weapon = course.weapon;
        self.dynamics = Dynamics::on(&course, self.weapons, self.dynamics.environment);
        let controls = self.controls_mut();
        (controls.lifetime, controls.heading) = (course.lifetime, course.heading);
        (controls.anchor, controls.next_progress) = (None, progress + 1);
        controls.guidance.skip_to(leg.age);
        let extras = self.pellets.extras_mut(self.slot);
        (extras.turned, extras.support, extras.inside) = (true, None, None);
        self.turn(&leg, curve, swept);
        self.report_change(kind, leg.age, leg.position, leg.velocity);
    }

    pub fn controls_mut(&mut self) -> &mut Controls {
        self.pellets.controls_mut(self.slot, self.weapons)
    }

    fn relaunch_as_told(
        &mut self,
        relaunch: &Relaunch,
        age: f64,
        curve: &mut Curve,
        swept: &mut f64,
        level: &mut dyn Level,
    ) -> Then {
        if self.controls_mut().relaunches == MAX_RELAUNCHES {
            return self.cut_short(age, ChangeOutcome::Ended);
        }
        self.controls_mut().relaunches += 1;
        let mut leg = self.leg_to_relaunch(age);
        // An instant weapon's may be of any length, and must not round to nothing.
        let velocity = DVec3::from(relaunch.velocity);
        leg.velocity =
            if self.dynamics.entry.is_instant() { velocity / velocity.abs().max_element() } else { velocity };
        leg.wear.resting = false;
        if relaunch.weapon.is_some() {
            (leg.path, leg.wear) = (0.0, Wear::NONE);
        }
        if relaunch.weapon.is_some() || relaunch.owner.is_some() {
            self.pellets.forget_targets(self.slot);
        }
        if let Some(owner) = relaunch.owner {
            self.hand_over(owner, leg.age);
        }
        let weapon = relaunch.weapon.map(|weapon| self.weapons.known(weapon).fingerprint);
        let change = CourseChange { heading: None, owner: relaunch.owner, weapon };
        self.relaunch(&leg, change, ChangeOutcome::Relaunched, curve, swept, level);
        self.pellets.extras_mut(self.slot).settled = *swept;
        Then::FliesOn
    }

    /// Its state at an age, but not before its leg began: viewers may have been told of that turn.
    fn leg_to_relaunch(&self, age: f64) -> Leg {
        let extras = self.pellets.extras(self.slot);
        let (arc, age) = self.pellets.arc_at(self.slot, age.max(extras.leg_age), self.dynamics);
        let leg = arc.leg_at(age, extras.wear());
        Leg { position: self.perch(age).map_or(leg.position, |perch| perch.position), ..leg }
    }

    fn hand_over(&mut self, owner: ActorId, age: f64) {
        let friends = FriendFilter::of(owner, self.time(age), self.history);
        self.pellets.all[self.slot].team = friends.team;
        let extras = self.pellets.extras_mut(self.slot);
        (extras.terms.owner, extras.terms.body_lead) = (Some(owner), 0.0);
        (extras.rides, extras.shooter_left) = (friends.rides, f64::INFINITY);
        let controls = self.controls_mut();
        (controls.quarry, controls.pilot) = (None, Pilot::Nobody);
    }

    fn chase(&mut self, quarry: Quarry, age: f64) {
        let controls = self.controls_mut();
        if controls.quarry.replace(quarry).is_none() {
            controls.guidance.skip_to(age);
        }
        if matches!((quarry, controls.pilot), (Quarry::Target { .. }, Pilot::Steering { .. })) {
            controls.pilot = Pilot::Watching;
        }
    }

    fn report_change(&mut self, kind: ChangeOutcome, age: f64, at: DVec3, velocity: DVec3) {
        let anchor = self.pellets.controls(self.slot).and_then(|controls| controls.anchor);
        let (source, time, carrier) = (self.source(), self.time(age), anchor.map(|(anchor, _)| anchor.carrier));
        let changed = Changed { source, time, at: at.into(), velocity: velocity.into(), kind, carrier };
        self.output.report(source, time, Event::Changed(changed));
    }
}
