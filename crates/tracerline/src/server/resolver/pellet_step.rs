//! What can happen to one pellet in a step: it hits, strikes, moves on to its next arc, sleeps or ends.

use glam::DVec3;

use crate::base::name::Material;
use crate::base::quantise::{self, Point, TIME_UNITS_PER_SECOND};
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::interior::Interior;
use crate::flight::response::Approach;
use crate::flight::tracing::NextTrace;
use crate::geometry::extent::FatSegment;
use crate::geometry::level::Level;
use crate::geometry::ray_batch::RayBatch;
use crate::model::contact::{Contact, Outcome};
use crate::model::ending::{Ending, EndingKind};
use crate::model::leg::{Leg, Wear};
use crate::model::shot::Source;
use crate::model::weapon::abilities::OnTarget;
use crate::model::weapon::table::Weapons;
use crate::rewind::body::Body;
use crate::rewind::history::History;
use crate::rewind::mover::is_met_inside_cover;
use crate::rewind::sweep::{Sweep, Touch};
use crate::server::event::{Event, Hit, Strike};
use crate::server::resolver::airspace::Airspace;
use crate::server::resolver::broadphase::Broadphase;
use crate::server::resolver::claims::book::ClaimBook;
use crate::server::resolver::claims::open_pellet::OpenPellet;
use crate::server::resolver::controls::PastLeg;
use crate::server::resolver::level_changes::LevelChanges;
use crate::server::resolver::level_trace::LevelTrace;
use crate::server::resolver::pellet::{TargetFilter, TraceEnd};
use crate::server::resolver::pellets::Pellets;
use crate::server::resolver::splash::{DirectHit, Splashes};
use crate::server::resolver::step_output::StepOutput;
use crate::server::resolver::stretch::Stretch;
use crate::server::resolver::support::{self, Support};
use crate::server::resolver::wake_timers::{FURTHEST, WakeTimers};
use crate::server::rules::Rules;

/// A shooter's command can lie back on so many legs.
const TRAIL_LEGS: usize = 12;

/// What a pellet does after something has happened to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Then {
    FliesOn,
    Ends,
}

/// What ends a flight.
#[derive(Clone, Copy)]
pub(crate) enum StoppedBy<'a> {
    /// Its range or its lifetime runs out.
    Nothing,
    /// The game, its shooter or its proximity fuse.
    Change,
    Cover(&'a Contact),
    Target(DirectHit),
}

/// Everything that a pellet reads and writes in its step.
pub(crate) struct PelletStep<'a> {
    pub slot: u32,
    /// The time of the record that the step ends at.
    pub newest: f64,
    pub dynamics: Dynamics<'a>,
    pub weapons: &'a Weapons,
    pub history: &'a History,
    /// Some record has a field.
    pub has_fields: bool,
    pub rules: &'a mut dyn Rules,
    /// The pellets that fly on in the next step from where they have stopped.
    pub resumed: &'a mut Vec<u32>,
    pub pellets: &'a mut Pellets,
    pub sight_lines: &'a mut RayBatch,
    pub timers: &'a mut WakeTimers,
    pub broadphase: &'a mut Broadphase,
    pub airspace: &'a mut Airspace,
    pub changes: &'a mut LevelChanges,
    pub splashes: &'a mut Splashes,
    pub output: &'a mut StepOutput,
    /// Given in a match with claims.
    pub claims: Option<&'a mut ClaimBook>,
    /// Relevance has not heard of its way, since that has just been traced, or the pellet has waited there.
    pub is_on_a_new_way: bool,
}

impl PelletStep<'_> {
    /// Takes what a trace of the level has found.
    #[inline]
    pub fn take_trace(&mut self, LevelTrace { flight, swept, .. }: &LevelTrace) {
        let traced = flight.chord().end;
        if let NextTrace::Contact(contact) = flight.next() {
            self.pellets.set_contact(self.slot, contact);
        } else {
            let runs_out = flight.curve.last && traced >= flight.curve.end;
            let unnoticed = self.dynamics.entry.weapon.splash.is_none()
                && self.dynamics.entry.weapon.children.is_none()
                && self.output.stretches.is_none()
                && self.claims.is_none()
                && self.pellets.controls(self.slot).is_none();
            let pellet = &mut self.pellets.all[self.slot];
            pellet.traced = traced;
            pellet.trace_end = if runs_out && unnoticed { TraceEnd::Fizzles } else { TraceEnd::Open };
        }
        let way = self.note_way(&flight.curve, *swept, traced);
        if self.changes.crosses(&flight.curve, *swept, traced, &way) {
            let ending = self.take_over_tracing(*swept);
            self.output.endings.extend(ending);
        }
    }

    /// Takes a stretch of an arc that is now known to be open to the pellet, and gives a segment that holds it.
    #[inline]
    fn note_way(&mut self, curve: &Curve, start: f64, end: f64) -> FatSegment {
        let way = curve.fat_segment(start, end, self.dynamics.widest_by(end));
        self.airspace.add(self.slot, &way, self.time(end));
        self.is_on_a_new_way = true;
        way
    }

    /// The ending that tells viewers to trust the server's strikes from `age` on, unless they have had it.
    pub fn take_over_tracing(&mut self, age: f64) -> Option<Ending> {
        let extras = self.pellets.extras_mut(self.slot);
        if extras.server_traced {
            return None;
        }
        extras.server_traced = true;
        Some(self.ending(age, EndingKind::ServerTraced))
    }

    /// It wakes when it reaches the end of what has been traced, a claim or an appointment, or comes near a target.
    #[inline]
    pub fn sleep(&mut self, curve: &Curve, swept: f64) {
        let pellet = &self.pellets.all[self.slot];
        let mut until = self.next_claim_age().map_or(pellet.traced, |age| age.min(pellet.traced));
        if self.pellets.controls(self.slot).is_some() {
            until = until.min(if self.follows_records() { swept } else { self.next_appointment(swept) });
        }
        let due = pellet.timestamp + (until * TIME_UNITS_PER_SECOND) as i64;
        let due = self.timers.set(self.slot, due.min(quantise::timestamp_of(self.newest) + FURTHEST) as i32);
        if pellet.traced > swept && !self.pellets.extras(self.slot).wear().resting {
            let radius = self.dynamics.widest_by(pellet.traced);
            self.broadphase.add(self.slot, pellet.timestamp, curve, swept..pellet.traced, due, radius);
        }
        self.flown(curve, swept, self.pellets.all[self.slot].traced.max(swept));
    }

    /// Leaves it at an age, to fly on from there in the next step.
    pub fn pause(&mut self, swept: f64) {
        self.pellets.extras_mut(self.slot).paused_at = swept;
        self.resumed.push(self.slot);
    }

    #[inline]
    pub fn finish(&mut self) {
        if self.claims.is_some() {
            self.close();
        }
        self.output.finished.push(self.pellets.all[self.slot].shot);
        self.pellets.remove(self.slot);
    }

    pub fn release(&mut self) {
        if let Some(progress) = self.open_mut().and_then(|open| open.held.take()) {
            self.output.endings.push(Ending { progress, ..self.ending(0.0, EndingKind::Released) });
        }
    }

    /// Leaves the rest of the flight to the server alone.
    pub fn close(&mut self) {
        self.release();
        if let (Some(book), Some(index)) = (&mut self.claims, self.pellets.extras(self.slot).open) {
            book.close(index);
            self.pellets.extras_mut(self.slot).open = None;
        }
    }

    #[inline]
    pub fn open_mut(&mut self) -> Option<&mut OpenPellet> {
        let book = self.claims.as_deref_mut()?;
        Some(&mut book.open[self.pellets.extras(self.slot).open?])
    }

    #[inline]
    fn next_claim_age(&self) -> Option<f64> {
        self.claims.as_deref()?.next_claim_age(self.pellets.extras(self.slot).open?)
    }

    #[inline(never)]
    pub fn sweep(&mut self, curve: &Curve, start: f64, end: f64, level: &mut dyn Level) -> Option<Touch> {
        let pellet = &self.pellets.all[self.slot];
        let extras = self.pellets.extras(self.slot);
        if extras.wear().resting {
            return None;
        }
        let meets = |body: &Body, time: f64| {
            pellet.target_filter(extras, self.dynamics).meets(body, time)
                && !self.pellets.is_done_with(extras, body.id)
                && (extras.inside.is_none() || is_met_inside_cover(body, self.dynamics))
        };
        let narrow =
            Sweep { launch: pellet.launch(), curve, start, end, radius: 0.0, grid: Some(&self.broadphase.grid) };
        if extras.radius(self.dynamics, end) == 0.0 {
            return self.history.sweep(&narrow, meets);
        }
        self.dynamics.find_by_radius(start, end, |start, end, radius| {
            let is_clear = &mut |from, to| self.sight_lines.sees(level, from, to);
            self.history.sweep_in_sight(&Sweep { start, end, radius, ..narrow }, &pellet.first_leg(), meets, is_clear)
        })
    }

    /// The pellet has reached the end of what was traced: cover, the end of its flight, or its next arc.
    #[inline]
    pub fn finish_arc(&mut self, curve: &mut Curve, swept: &mut f64) -> Then {
        if let Some(contact) = self.pellets.take_contact(self.slot) {
            if self.pellets.extras(self.slot).inside.is_none() {
                return self.strike(&contact, curve, swept);
            }
            self.flown(curve, *swept, curve.end);
            self.pellets.extras_mut(self.slot).inside = None;
            return self.leave_cover(&contact, curve, swept);
        }
        self.flown(curve, *swept, curve.end);
        if curve.last {
            let at = self.perch(curve.end).map_or(curve.position(curve.end), |perch| perch.position);
            return self.end(curve.end, at, StoppedBy::Nothing, curve);
        }
        let next = curve.leg_at(curve.end, Wear { emerged: false, ..self.pellets.extras(self.slot).wear() });
        self.follow(&next, curve, swept)
    }

    fn follow(&mut self, leg: &Leg, curve: &mut Curve, swept: &mut f64) -> Then {
        self.pellets.forget_trace(self.slot, leg.age);
        self.pellets.extras_mut(self.slot).arc = Some(*leg);
        *curve = Curve::new(leg, self.dynamics);
        *swept = leg.age;
        Then::FliesOn
    }

    /// Deals the damage of a touch on `arc`, which is `curve` or an earlier one.
    pub fn hit(&mut self, touch: &Touch, arc: &Curve, claimed: bool, curve: &mut Curve, swept: &mut f64) -> Then {
        let entry = self.dynamics.entry;
        let extras = self.pellets.extras(self.slot);
        let is_spent = self.pellets.targets.iter(extras.struck).count() >= entry.weapon.pierce as usize;
        let sticks = is_spent && entry.weapon.on_target == OnTarget::Stick;
        let (source, target, stops) = (self.source(), touch.target, is_spent && !sticks);
        let kind = if source.owner == source.shot.shooter {
            EndingKind::Hit {
                target,
                stops,
                at: (extras.turned || extras.inside.is_some()).then(|| Point::nearest(touch.at)),
            }
        } else {
            EndingKind::CreditedHit { target, stops, at: Point::nearest(touch.at) }
        };
        let ending = self.ending(touch.age, kind);
        let hit = Hit {
            source,
            time: self.time(touch.age),
            target: touch.target,
            life: touch.life,
            zone: touch.zone,
            damage: self.damage(arc, touch.age) * entry.zone_multiplier(touch.zone),
            at: touch.at.into(),
            direction: arc.velocity(touch.age).normalize_or_zero().into(),
            splash: false,
            claimed,
            ending: (ending.progress, stops),
            owner_has_left: extras.shooter_left < f64::INFINITY,
        };
        self.output.report(hit.source, hit.time, Event::Hit(hit));
        self.output.endings.push(ending);
        // The rest of its flight does not meet that target again.
        if !stops {
            self.pellets.note_hit(self.slot, touch.target);
            self.pellets.extras_mut(self.slot).settled = touch.age;
        }
        if let Some(open) = self.open_mut() {
            open.settle(touch.age);
            // The hit undoes the hold.
            open.held.take_if(|_| stops);
        }
        if sticks {
            let rest = self.approach(arc, touch.age).rest(touch.age, touch.point);
            self.pellets.extras_mut(self.slot).inside = None;
            self.turn(&rest, curve, swept);
            self.attach(target, &rest);
        }
        let direct = DirectHit { target, damage: hit.damage };
        if stops { self.end(touch.age, touch.at, StoppedBy::Target(direct), arc) } else { Then::FliesOn }
    }

    pub fn strike(&mut self, contact: &Contact, curve: &mut Curve, swept: &mut f64) -> Then {
        let &Contact { age, at, normal, material, surface, mover, outcome, .. } = contact;
        let strike = Strike {
            source: self.source(),
            time: self.time(age),
            at: at.into(),
            normal: normal.into(),
            material,
            surface,
            mover,
            outcome,
            damage: self.strike_damage(contact, curve),
        };
        self.output.report(strike.source, strike.time, Event::Strike(strike));

        // Viewers find strikes on an unchanged level themselves.
        if self.pellets.extras(self.slot).server_traced || mover.is_some() {
            self.pellets.extras_mut(self.slot).turned = true;
            self.output.endings.push(self.ending(age, contact.into()));
        } else {
            self.changes.remember_strike(&strike, self.progress(age), contact);
        }
        self.flown(curve, *swept, age);
        let Some((entry, interior)) = self.interior(contact, curve) else {
            return self.leave_cover(contact, curve, swept);
        };
        self.pellets.take_contact(self.slot);
        self.pellets.set_contact(self.slot, contact);
        self.pellets.all[self.slot].traced = interior.end;
        let extras = self.pellets.extras_mut(self.slot);
        (extras.arc, extras.inside) = (Some(entry), Some(interior));
        self.begin_leg(&entry);
        (*curve, *swept) = (interior.curve(&entry), age);
        self.note_way(curve, age, interior.end);
        Then::FliesOn
    }

    /// The pellet's way inside the cover that it has struck, if it gets in.
    #[inline]
    fn interior(&self, contact: &Contact, curve: &Curve) -> Option<(Leg, Interior)> {
        let &Contact { age, at, material, sinks_for, .. } = contact;
        match &contact.next {
            Some(exit) if contact.outcome == Outcome::Pierced => {
                Interior::crossed(&self.approach(curve, age), age, at, exit)
            }
            None if sinks_for > 0.0 => {
                Interior::stopping(&self.approach(curve, age), age, at, material, sinks_for, self.dynamics)
            }
            _ => None,
        }
    }

    /// Flies on from cover. A pellet that is spent inside ends where it entered.
    #[inline]
    fn leave_cover(&mut self, contact: &Contact, curve: &mut Curve, swept: &mut f64) -> Then {
        let Some(leg) = contact.next else {
            return self.end(contact.age, contact.at, StoppedBy::Cover(contact), curve);
        };
        let extras = self.pellets.extras_mut(self.slot);
        (extras.support, extras.normal) = (Support::at(contact, self.dynamics), contact.normal.as_vec3());
        self.turn(&leg, curve, swept);
        if let Some(mover) = contact.mover.filter(|_| leg.wear.resting) {
            self.attach(mover, &leg);
        }
        Then::FliesOn
    }

    /// Lets a resting pellet fall from the age `swept`, and tells viewers.
    pub fn fall(&mut self, curve: &mut Curve, swept: &mut f64) {
        let leg = support::fall(&curve.leg_at(*swept, self.pellets.extras(self.slot).wear()), *swept);
        let ending = self.take_over_tracing(leg.age);
        self.output.endings.extend(ending);
        self.output.endings.push(self.ending(leg.age, (&support::fall_as_contact(&leg)).into()));
        let extras = self.pellets.extras_mut(self.slot);
        (extras.turned, extras.support) = (true, None);
        self.turn(&leg, curve, swept);
    }

    /// Starts a new leg.
    pub fn turn(&mut self, &leg: &Leg, curve: &mut Curve, swept: &mut f64) {
        let extras = self.pellets.extras_mut(self.slot);
        (extras.leg_path, extras.leg_age) = (leg.path, leg.age);
        if let Some(controls) = extras.controls.filter(|_| self.dynamics.entry.weapon.remote) {
            let trail = &mut self.pellets.controls[controls].trail;
            self.pellets.trails.push_front(trail, PastLeg { leg, heading: self.dynamics.heading });
            self.pellets.trails.truncate(trail, TRAIL_LEGS);
        }
        self.begin_leg(&leg);
        self.follow(&leg, curve, swept);
    }

    /// Nothing that the pellet passed before this leg can be taken up again.
    fn begin_leg(&mut self, leg: &Leg) {
        self.pellets.forget_passes(self.slot);
        if let Some(open) = self.open_mut() {
            open.leg = *leg;
            open.settle(leg.age);
        }
    }

    /// The flight has come to its natural end.
    #[inline]
    fn end(&mut self, age: f64, at: DVec3, stopped_by: StoppedBy<'_>, curve: &Curve) -> Then {
        let weapon = &self.dynamics.entry.weapon;
        if weapon.splash.is_some() {
            let mut ending = self.ending(age, EndingKind::Blast { at: Point::nearest(at) });
            // Rounded up, so that on screen it follows the impact that caused it.
            ending.progress += 1;
            self.output.endings.push(ending);
        }
        if weapon.splash.is_some() || weapon.children.is_some() {
            self.burst(age, at, stopped_by, curve);
        }
        Then::Ends
    }

    #[inline]
    pub fn filter(&self) -> TargetFilter {
        self.pellets.all[self.slot].target_filter(self.pellets.extras(self.slot), self.dynamics)
    }

    /// Splash meets its owner apart from the others, and a proximity fuse never does.
    pub fn splash_filter(&self) -> TargetFilter {
        TargetFilter { hits_shooter: false, ..self.filter() }
    }

    /// A pellet that bounces off a target does it no damage.
    pub fn strike_damage(&self, contact: &Contact, curve: &Curve) -> f64 {
        let is_on_a_target = contact.mover.is_some() && contact.material == Material::TARGET;
        if is_on_a_target && self.dynamics.entry.weapon.on_target == OnTarget::Bounce {
            0.0
        } else {
            self.damage(curve, contact.age)
        }
    }

    /// Notes a stretch of the flight that has been flown or is known to be clear, if relevance needs it.
    #[inline]
    pub fn flown(&mut self, curve: &Curve, start: f64, end: f64) {
        if let Some(stretches) = self.output.stretches.as_mut().filter(|_| self.is_on_a_new_way) {
            let pellet = &self.pellets.all[self.slot];
            Stretch::cut(pellet.shot, curve, [start, end], pellet.age_at(self.newest), |piece| stretches.push(piece));
        }
    }

    pub fn approach(&self, curve: &Curve, age: f64) -> Approach {
        let extras = self.pellets.extras(self.slot);
        Approach::on(curve, age, extras.wear(), extras.leg_path)
    }

    #[inline]
    pub fn damage(&self, curve: &Curve, age: f64) -> f64 {
        let weapon = &self.dynamics.entry.weapon;
        let extras = self.pellets.extras(self.slot);
        let unworn = if weapon.falloff.is_empty() { weapon.damage } else { weapon.damage_at(curve.path_at(age)) };
        let mut wear = extras.wear();
        if let Some(interior) = extras.inside {
            let depth = curve.position(age).distance(curve.position(curve.start));
            wear.energy = (wear.energy - interior.spent(depth)).max(0.0);
        }
        unworn * wear.damage_left(weapon) * extras.terms.damage_scale
    }

    #[inline]
    pub fn time(&self, age: f64) -> f64 {
        self.pellets.all[self.slot].launch() + age
    }

    #[inline]
    pub fn source(&self) -> Source {
        self.pellets.all[self.slot].source(self.pellets.extras(self.slot))
    }

    #[inline]
    fn progress(&self, age: f64) -> u64 {
        let controls = self.pellets.controls(self.slot);
        (age * controls.map_or_else(|| self.dynamics.entry.steps_per_second(), |controls| controls.steps_per_second))
            as u64
    }

    #[inline]
    pub fn ending(&self, age: f64, kind: EndingKind) -> Ending {
        let pellet = &self.pellets.all[self.slot];
        Ending { shot: pellet.shot, pellet: pellet.index, progress: self.progress(age), kind }
    }
}
