//! What a pellet does at a target, a mover or a field, and what sets off its proximity fuse. The game's rules come first.

use glam::DVec3;

use crate::base::name::Material;
use crate::flight::curve::Curve;
use crate::geometry::level::Level;
use crate::model::change::Change;
use crate::model::contact::Outcome;
use crate::model::weapon::abilities::OnTarget;
use crate::rewind::body::Body;
use crate::rewind::sweep::{Sweep, Touch};
use crate::server::encounter::{Decision, Encounter};
use crate::server::event::ChangeOutcome;
use crate::server::resolver::controls::OrderKind;
use crate::server::resolver::pellet_step::{PelletStep, Then};
use crate::server::terms::MAX_DAMAGE_SCALE;

/// A proximity fuse reaches this much further than its sweep, in metres, so that rounding cannot lose the target.
const FUSE_MARGIN: f64 = 0.002;

/// Something in open air that a pellet stops for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Interruption {
    Field(Touch),
    /// With the age at which it goes off.
    Fuse(f64),
}

impl Interruption {
    pub fn age(&self) -> f64 {
        match *self {
            Self::Field(touch) => touch.age,
            Self::Fuse(age) => age,
        }
    }
}

impl PelletStep<'_> {
    /// The pellet has touched a target or a mover, as the server has found.
    #[inline(never)]
    pub fn touch(&mut self, touch: &Touch, curve: &mut Curve, swept: &mut f64, level: &mut dyn Level) -> Then {
        let mut touch = *touch;
        let entry = self.dynamics.entry;
        if touch.cover.is_none() && !entry.priority.is_empty() {
            self.prefer_zones(&mut touch, curve, level);
        }
        let arc = *curve;
        if let Some(then) = self.ask_rules(&touch, &arc, curve, swept, level) {
            return then;
        }
        let bounces_off_target = touch.cover.is_none() && entry.weapon.on_target == OnTarget::Bounce;
        if bounces_off_target {
            touch =
                self.history.as_cover(&touch, self.time(touch.age), curve.velocity(touch.age).normalize_or(DVec3::X));
        }
        let Some(stop) = touch.stop() else {
            self.flown(curve, *swept, touch.age);
            *swept = touch.age;
            return self.hit(&touch, &arc, false, curve, swept);
        };
        let is_inside = self.pellets.extras(self.slot).inside.is_some();
        let met = if is_inside { None } else { self.approach(curve, touch.age).meet_mover(&touch, self.dynamics) };
        let contact = met.unwrap_or(stop);
        let then = self.strike(&contact, curve, swept);
        // A body is made of several hitboxes, between which it would rattle.
        if bounces_off_target && contact.outcome == Outcome::Bounced {
            self.pellets.note_pass(self.slot, touch.target);
        }
        then
    }

    /// The shooter's claim of this touch, which lies on `arc`, has been granted.
    pub fn touch_as_claimed(
        &mut self,
        touch: &Touch,
        arc: &Curve,
        curve: &mut Curve,
        swept: &mut f64,
        level: &mut dyn Level,
    ) -> Then {
        self.flown(curve, *swept, touch.age.max(*swept));
        match self.ask_rules(touch, arc, curve, swept, level) {
            Some(then) => {
                self.release();
                then
            }
            None => self.hit(touch, arc, true, curve, swept),
        }
    }

    /// The first field or proximity fuse between two ages.
    #[inline(never)]
    pub fn find_interruption(
        &mut self,
        curve: &Curve,
        start: f64,
        end: f64,
        level: &mut dyn Level,
    ) -> Option<Interruption> {
        let field = self.has_fields.then(|| self.find_field(curve, start, end)).flatten();
        let fuse = self.find_fuse(curve, start, field.map_or(end, |touch| touch.age), level);
        fuse.map(Interruption::Fuse).or(field.map(Interruption::Field))
    }

    /// The pellet has come to it.
    pub fn interrupt(
        &mut self,
        interruption: Interruption,
        curve: &mut Curve,
        swept: &mut f64,
        level: &mut dyn Level,
    ) -> Then {
        match interruption {
            Interruption::Fuse(age) => self.cut_short(age, ChangeOutcome::Burst),
            Interruption::Field(touch) => {
                self.ask_rules(&touch, &curve.clone(), curve, swept, level).unwrap_or_else(|| {
                    self.pellets.ignore(self.slot, touch.target);
                    Then::FliesOn
                })
            }
        }
    }

    /// Does what the rules say about a touch on `arc`. `None` if they leave it to the weapon.
    #[inline]
    fn ask_rules(
        &mut self,
        touch: &Touch,
        arc: &Curve,
        curve: &mut Curve,
        swept: &mut f64,
        level: &mut dyn Level,
    ) -> Option<Then> {
        let entry = self.dynamics.entry;
        let multiplier = match (touch.cover, entry.weapon.on_target) {
            (Some(_), _) => 1.0,
            (None, OnTarget::Bounce) => 0.0,
            (None, _) => entry.zone_multiplier(touch.zone),
        };
        let mut encounter = Encounter {
            source: self.source(),
            team: self.pellets.all[self.slot].team,
            time: self.time(touch.age),
            target: touch.target,
            life: touch.life,
            zone: touch.zone,
            material: touch.cover.map(|cover| cover.material),
            at: touch.at.into(),
            velocity: arc.velocity(touch.age).into(),
            damage: self.damage(arc, touch.age) * multiplier,
            splash: false,
            weapons: self.weapons,
            decision: Decision::NONE,
        };
        self.rules.meet(&mut encounter);
        let Decision { damage_scale, passes, change } = encounter.decision;
        if damage_scale != 1.0 {
            let scale = &mut self.pellets.extras_mut(self.slot).terms.damage_scale;
            *scale = (*scale * damage_scale).min(MAX_DAMAGE_SCALE);
        }
        let then = match change {
            Some(change) => self.change_at_touch(change, touch.age, curve, swept, level),
            None if passes => Then::FliesOn,
            None => return None,
        };
        self.pellets.ignore(self.slot, touch.target);
        Some(then)
    }

    fn change_at_touch(
        &mut self,
        change: Change,
        age: f64,
        curve: &mut Curve,
        swept: &mut f64,
        level: &mut dyn Level,
    ) -> Then {
        // The rules can write to the encounter's source, by which the change was checked.
        let is_sound = change.check(self.weapons, self.pellets.all[self.slot].weapon).is_ok();
        if is_sound { self.obey(OrderKind::Change(change), age, curve, swept, level) } else { Then::FliesOn }
    }

    /// Gives a touch the best zone that the path goes on to meet in its target, unless cover comes first.
    fn prefer_zones(&mut self, touch: &mut Touch, curve: &Curve, level: &mut dyn Level) {
        let (time, heading) = (self.time(touch.age), curve.velocity(touch.age).normalize_or_zero());
        let extras = self.pellets.extras(self.slot);
        let radius = extras.radius(self.dynamics, touch.age);
        let Some((zone, metres)) =
            self.history.better_zone(touch, time, heading, radius, &self.dynamics.entry.priority)
        else {
            return;
        };
        let there = touch.at + heading * metres;
        let filter = self.filter();
        let is_shielded =
            self.history.mover_between(touch.at, there, time, |body, time| filter.meets(body, time)).is_some();
        if extras.inside.is_some() || (!is_shielded && self.sight_lines.sees(level, touch.at, there)) {
            touch.zone = zone;
        }
    }

    fn find_field(&self, curve: &Curve, start: f64, end: f64) -> Option<Touch> {
        let extras = self.pellets.extras(self.slot);
        let launch = self.pellets.all[self.slot].launch();
        self.history.sweep(&Sweep { launch, curve, start, end, radius: 0.0, grid: None }, |body, _| {
            body.material == Some(Material::FIELD)
                && !self.pellets.is_ignored(extras, body.id)
                && !extras.terms.ignore.contains(&Some(body.id))
        })
    }

    /// The two ages lie between two records. A target that is near but hidden is looked for again at the second.
    fn find_fuse(&mut self, curve: &Curve, start: f64, end: f64, level: &mut dyn Level) -> Option<f64> {
        let fuse = self.dynamics.entry.weapon.proximity?;
        let start = Some(start.max(fuse.arming)).filter(|&start| start < end)?;
        let (launch, filter) = (self.pellets.all[self.slot].launch(), self.splash_filter());
        let extras = self.pellets.extras(self.slot);
        let meets = |body: &Body, time: f64| filter.meets(body, time) && !self.pellets.is_ignored(extras, body.id);
        let sets_off = |body: &Body, time: f64| body.material.is_none() && meets(body, time);
        let near =
            self.history.sweep(&Sweep { launch, curve, start, end, radius: fuse.radius, grid: None }, sets_off)?;
        // At the start it has been looked for already, unless the fuse has only just been armed.
        let is_new = near.age > start || start == fuse.arming;
        is_new.then_some(near.age).into_iter().chain([end]).find(|&age| {
            let (eye, time, reach) = (curve.position(age), launch + age, fuse.radius + FUSE_MARGIN);
            let mut is_seen = false;
            self.history.visit_hitboxes_near(eye, reach, time, |body, hitbox| {
                let from = hitbox.frame.to_local(eye);
                let facing = hitbox.frame.to_world(from * (1.0 - hitbox.solid.enter(from, -from, 0.0).unwrap_or(1.0)));
                is_seen = is_seen
                    || sets_off(body, time)
                        && [hitbox.point, facing].into_iter().any(|point| {
                            point.distance(eye) <= reach
                                && self.history.mover_between(eye, point, time, meets).is_none()
                                && self.sight_lines.sees(level, eye, point)
                        });
            });
            is_seen
        })
    }
}
