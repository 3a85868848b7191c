//! One pellet's turn in a step: its flight through the level, swept against the recorded targets.

use glam::DVec3;

use crate::base::quantise::{self, Point, TIME_UNITS_PER_SECOND};
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::response::Approach;
use crate::flight::tracing::NextTrace;
use crate::model::contact::Contact;
use crate::model::ending::{Ending, EndingKind};
use crate::model::leg::{Leg, Wear};
use crate::model::shot::Source;
use crate::rewind::history::History;
use crate::rewind::sweep::{Sweep, Touch};
use crate::server::event::{Blast, Event, Hit, Strike};
use crate::server::resolver::broadphase::Broadphase;
use crate::server::resolver::level_changes::LevelChanges;
use crate::server::resolver::level_trace::{LevelTrace, TraceRequest};
use crate::server::resolver::pellet::Pellets;
use crate::server::resolver::splash::Splashes;
use crate::server::resolver::step_output::StepOutput;
use crate::server::resolver::wake_timers::{FURTHEST, WakeTimers};

/// Everything that a pellet reads and writes in its turn.
pub(crate) struct PelletStep<'a> {
    pub slot: u32,
    pub newest: f64,
    pub dynamics: Dynamics<'a>,
    pub history: &'a History,
    pub pellets: &'a mut Pellets,
    pub timers: &'a mut WakeTimers,
    pub watch: &'a mut Broadphase,
    pub changes: &'a mut LevelChanges,
    pub splashes: &'a mut Splashes,
    pub output: &'a mut StepOutput,
}

impl PelletStep<'_> {
    /// Flies on from the age `swept` until the pellet has caught up or ended, or else gives the request for its scout.
    /// `watched` says that no target came near to it in this step, as far as it had been traced.
    pub fn fly(&mut self, curve: &mut Curve, mut swept: f64, mut watched: bool) -> Option<TraceRequest> {
        let (launch, horizon) = (self.pellets.all[self.slot].launch(), self.horizon());
        loop {
            let (pellet, extras) = (&self.pellets.all[self.slot], self.pellets.extras(self.slot));
            let traced = pellet.traced;
            if horizon < swept {
                self.wait(curve, swept);
                return None;
            }
            if traced <= horizon && traced < curve.end && !pellet.has_contact() {
                return Some(TraceRequest { wear: extras.wear(), leg_path: extras.leg_path, traced, swept, horizon });
            }
            let (start, end) = (swept.min(traced), horizon.min(traced));
            let sweep = Sweep {
                launch,
                curve,
                start,
                end,
                radius: self.dynamics.entry.weapon.radius,
                grid: Some(&self.watch.grid),
            };
            let goes_on = match if std::mem::take(&mut watched) { None } else { self.sweep(&sweep) } {
                Some(touch) => self.touch(&touch, curve, &mut swept),
                None if horizon < traced => {
                    self.flown(curve, swept, horizon);
                    self.wait(curve, horizon);
                    return None;
                }
                None => self.finish_arc(curve, &mut swept),
            };
            if !goes_on {
                self.output.finished.push(self.pellets.all[self.slot].shot);
                self.pellets.remove(self.slot);
                return None;
            }
        }
    }

    /// Takes what its scout has found.
    #[inline]
    pub fn hear(&mut self, LevelTrace { flight, swept, .. }: &LevelTrace) {
        match flight.next() {
            NextTrace::Contact(contact) => self.pellets.set_contact(self.slot, contact),
            _ => {
                let runs_out = flight.curve.last && flight.chord().end >= flight.curve.end;
                let unnoticed = self.dynamics.entry.weapon.splash.is_none() && self.output.stretches.is_none();
                self.pellets.all[self.slot].set_traced(flight.chord().end, runs_out && unnoticed);
            }
        }
        if self.changes.crosses(&flight.curve, *swept, flight.chord().end) {
            let ending = self.narrate(*swept);
            self.output.endings.extend(ending);
        }
    }

    /// The ending that tells viewers to trust the server's strikes from `age` on, unless they have had it.
    pub fn narrate(&mut self, age: f64) -> Option<Ending> {
        let first = !std::mem::replace(&mut self.pellets.extras_mut(self.slot).server_traced, true);
        first.then(|| self.ending(age, EndingKind::ServerTraced))
    }

    #[inline]
    fn horizon(&self) -> f64 {
        self.pellets.all[self.slot].horizon(self.newest)
    }

    /// Its next turn comes when it reaches the end of what has been traced, or comes near a target.
    #[inline]
    fn wait(&mut self, curve: &Curve, swept: f64) {
        let pellet = &self.pellets.all[self.slot];
        let due = pellet.timestamp + (pellet.traced * TIME_UNITS_PER_SECOND) as i64;
        let due = self.timers.set(self.slot, due.min(quantise::timestamp_of(self.newest) + FURTHEST) as i32);
        if pellet.traced > swept && !self.pellets.extras(self.slot).wear().resting {
            let radius = self.dynamics.entry.weapon.radius;
            self.watch.add(self.slot, pellet.timestamp, curve, (swept, pellet.traced), due, radius);
        }
    }

    #[inline(never)]
    fn sweep(&self, sweep: &Sweep<'_>) -> Option<Touch> {
        let (pellet, extras) = (&self.pellets.all[self.slot], self.pellets.extras(self.slot));
        if extras.wear().resting {
            return None;
        }
        self.history.sweep(sweep, |body, time| {
            pellet.reach(extras).meets(body, time) && self.pellets.struck.iter(extras.struck).all(|&id| id != body.id)
        })
    }

    /// Each of these returns whether the flight goes on.
    #[inline]
    fn finish_arc(&mut self, curve: &mut Curve, swept: &mut f64) -> bool {
        if let Some(contact) = self.pellets.take_contact(self.slot) {
            return self.strike(&contact, curve, swept);
        }
        self.flown(curve, *swept, curve.end);
        if curve.last {
            return self.end(curve.end, curve.position(curve.end), None, curve);
        }
        let next = curve.leg_at(curve.end, Wear { emerged: false, ..self.pellets.extras(self.slot).wear() });
        self.follow(&next, curve, swept)
    }

    fn follow(&mut self, leg: &Leg, curve: &mut Curve, swept: &mut f64) -> bool {
        self.pellets.take_contact(self.slot);
        (self.pellets.extras_mut(self.slot).arc, self.pellets.all[self.slot].traced) = (Some(*leg), leg.age);
        (*curve, *swept) = (Curve::new(leg, self.dynamics), leg.age);
        true
    }

    #[inline(never)]
    fn touch(&mut self, touch: &Touch, curve: &mut Curve, swept: &mut f64) -> bool {
        if let Some(contact) =
            touch.cover.and_then(|_| self.approach(curve, touch.age).meet_mover(touch, self.dynamics))
        {
            return self.strike(&contact, curve, swept);
        }
        let (entry, extras) = (self.dynamics.entry, self.pellets.extras(self.slot));
        let stops = self.pellets.struck.iter(extras.struck).count() >= entry.weapon.pierce as usize;
        let at = extras.turned.then(|| Point::nearest(touch.at));
        let ending = self.ending(touch.age, EndingKind::Hit { target: touch.target, stops, at });
        let hit = Hit {
            source: self.source(),
            time: self.time(touch.age),
            target: touch.target,
            life: touch.life,
            zone: touch.zone,
            damage: self.damage(curve, touch.age) * entry.zone_multiplier(touch.zone),
            at: touch.at.into(),
            direction: curve.velocity(touch.age).normalize_or_zero().into(),
            splash: false,
            ending: (ending.progress, stops),
        };
        self.output.report(hit.source, hit.time, Event::Hit(hit));
        self.output.endings.push(ending);
        if !stops || entry.weapon.splash.is_some() {
            self.pellets.note_hit(self.slot, touch.target);
        }
        self.flown(curve, std::mem::replace(swept, touch.age), touch.age);
        !stops || self.end(touch.age, touch.at, None, curve)
    }

    fn strike(&mut self, contact: &Contact, curve: &mut Curve, swept: &mut f64) -> bool {
        let &Contact { age, at, normal, material, surface, mover, outcome, next } = contact;
        let (source, time, damage) = (self.source(), self.time(age), self.damage(curve, age));
        let strike =
            Strike { source, time, at: at.into(), normal: normal.into(), material, surface, mover, outcome, damage };
        self.output.report(source, time, Event::Strike(strike));

        let notice = self.ending(age, EndingKind::ServerTraced);
        if self.pellets.extras(self.slot).server_traced || mover.is_some() {
            self.pellets.extras_mut(self.slot).turned = true;
            self.output.endings.push(Ending { kind: contact.into(), ..notice });
        } else {
            self.changes.remember_strike(time, &notice, contact);
        }
        self.flown(curve, *swept, age);
        let Some(leg) = next else { return self.end(age, at, Some(contact), curve) };
        self.pellets.extras_mut(self.slot).leg_path = leg.path;
        self.follow(&leg, curve, swept)
    }

    #[inline]
    fn end(&mut self, age: f64, at: DVec3, cover: Option<&Contact>, curve: &Curve) -> bool {
        let Some(splash) = self.dynamics.entry.weapon.splash else { return false };
        let blast = Blast { source: self.source(), time: self.time(age), at: at.into() };
        self.output.report(blast.source, blast.time, Event::Blast(blast));
        let mut ending = self.ending(age, EndingKind::Blast { at: Point::nearest(at) });
        // Rounded up, so that on screen it follows the impact that caused it.
        ending.progress += 1;
        self.output.endings.push(ending);
        let open_air = cover.map_or(at, |contact| self.approach(curve, age).stand_off(contact));
        self.splashes.add(&blast, open_air, splash, self.slot, self.pellets, self.history);
        false
    }

    #[inline]
    fn flown(&mut self, curve: &Curve, start: f64, end: f64) {
        if let Some(stretches) = &mut self.output.stretches {
            stretches.push((self.pellets.all[self.slot].shot, curve.position(start), curve.position(end)));
        }
    }

    fn approach(&self, curve: &Curve, age: f64) -> Approach {
        let extras = self.pellets.extras(self.slot);
        Approach::on(curve, age, extras.wear(), extras.leg_path)
    }

    #[inline]
    fn damage(&self, curve: &Curve, age: f64) -> f64 {
        let (weapon, extras) = (&self.dynamics.entry.weapon, self.pellets.extras(self.slot));
        let unworn = if weapon.falloff.is_empty() { weapon.damage } else { weapon.damage_at(curve.path_at(age)) };
        unworn * extras.wear().damage_left(weapon) * extras.terms.damage_scale
    }

    #[inline]
    fn time(&self, age: f64) -> f64 {
        self.pellets.all[self.slot].launch() + age
    }

    #[inline]
    fn source(&self) -> Source {
        self.pellets.all[self.slot].source(self.pellets.extras(self.slot))
    }

    #[inline]
    fn ending(&self, age: f64, kind: EndingKind) -> Ending {
        let (pellet, progress) = (&self.pellets.all[self.slot], (age * self.dynamics.entry.steps_per_second()) as u64);
        Ending { shot: pellet.shot, pellet: pellet.index, progress, kind }
    }
}
