//! One pellet on the server: its flight through the level, swept against the recorded targets.

use glam::DVec3;

use super::{Changes, Findings, LiveShot, Splashes};
use crate::flight::{Contact, Dynamics, Flight, Leg, Next};
use crate::shot::quantise::{Aim, Point};
use crate::shot::{CoverEnding, EndingKind};
use crate::store::{Chain, Chains};
use crate::world::{SIMULTANEOUS, Sweep, Touch};
use crate::{ActorId, Blast, Bounds, Ending, Event, History, Hit, Ray, Shot, Source, Strike};

/// Everything that a pellet reads and writes while it advances.
pub(super) struct Scene<'a> {
    pub live: &'a LiveShot,
    pub dynamics: Dynamics<'a>,
    pub history: &'a History,
    pub struck: &'a mut Chains<ActorId>,
    pub changes: &'a mut Changes,
    pub splashes: &'a mut Splashes,
    pub findings: &'a mut Findings,
}

pub(super) enum Progress {
    NeedsRay(Ray),
    CaughtUp,
    Ended,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pellet {
    pub flight: Flight,
    pub shot: u32,
    pub struck: Chain,
    /// The age up to which it has been tested against targets.
    swept: f64,
    index: u16,
    /// Viewers are told of each of its strikes.
    narrated: bool,
    /// Viewers know its path only if they have all of its earlier endings.
    turned: bool,
}

impl Pellet {
    pub fn launch(slot: u32, shot: &Shot, index: u16, dynamics: Dynamics<'_>) -> Self {
        let flight = Flight::new(&Leg::launch(shot, index, dynamics), dynamics);
        Self { flight, shot: slot, struck: Chain::EMPTY, swept: 0.0, index, narrated: false, turned: false }
    }

    pub fn advance(&mut self, newest: f64, scene: &mut Scene<'_>) -> Progress {
        let launch = scene.live.shot.time();
        let horizon = newest - launch + SIMULTANEOUS;
        loop {
            if let Next::Ray(ray) = self.flight.next() {
                return Progress::NeedsRay(ray);
            }
            if self.swept <= self.flight.chord.start && scene.changes.crosses(&self.flight.chord) {
                scene.findings.endings.extend(self.narrate(scene.live, scene.dynamics));
            }
            if horizon < self.swept {
                return Progress::CaughtUp;
            }
            let goes_on = match self.sweep(launch, horizon, scene) {
                Some(touch) => self.touch(&touch, scene),
                None if horizon < self.flight.chord.end => {
                    self.swept = horizon;
                    return Progress::CaughtUp;
                }
                None => self.finish_chord(scene),
            };
            if !goes_on {
                return Progress::Ended;
            }
        }
    }

    /// Traces it again if it is yet to cross the box. Gives the ending that tells viewers so.
    pub fn level_changed(&mut self, bounds: &Bounds, live: &LiveShot, dynamics: Dynamics<'_>) -> Option<Ending> {
        if self.flight.wear.resting || !self.flight.chord.between(self.swept, f64::INFINITY).crosses(bounds) {
            return None;
        }
        self.flight.restart_at(self.swept, dynamics);
        self.narrate(live, dynamics)
    }

    fn narrate(&mut self, live: &LiveShot, dynamics: Dynamics<'_>) -> Option<Ending> {
        let first = !std::mem::replace(&mut self.narrated, true);
        first.then(|| self.ending(live, dynamics, self.swept, EndingKind::Narrated))
    }

    fn sweep(&self, launch: f64, horizon: f64, scene: &Scene<'_>) -> Option<Touch> {
        if self.flight.wear.resting {
            return None;
        }
        let chord = self.flight.chord.between(self.swept, horizon);
        let sweep = Sweep { launch, chord, radius: scene.dynamics.entry.weapon.radius };
        scene.history.sweep(&sweep, |body, time| {
            scene.live.meets(body, time) && scene.struck.iter(self.struck).all(|&struck| struck != body.id)
        })
    }

    /// Each of these returns whether the flight goes on.
    fn finish_chord(&mut self, scene: &mut Scene<'_>) -> bool {
        let chord = self.flight.chord;
        if let Next::Contact(&contact) = self.flight.next() {
            return self.strike(&contact, scene);
        }
        self.flown_to(chord.to, scene);
        self.swept = chord.end;
        self.flight.next_chord(scene.dynamics) || self.end(chord.end, chord.to, chord.to, scene)
    }

    fn touch(&mut self, touch: &Touch, scene: &mut Scene<'_>) -> bool {
        if let Some(contact) = self.flight.meet_mover(touch, scene.dynamics) {
            return self.strike(&contact, scene);
        }
        let stops = scene.struck.iter(self.struck).count() >= scene.dynamics.entry.weapon.pierce as usize;
        scene.struck.push_front(&mut self.struck, touch.target);
        let kind = EndingKind::Hit { target: touch.target, stops, at: self.turned.then(|| Point::nearest(touch.at)) };
        let ending = self.ending(scene.live, scene.dynamics, touch.age, kind);
        let hit = Hit {
            source: self.source(scene.live),
            time: scene.live.shot.time() + touch.age,
            target: touch.target,
            life: touch.life,
            zone: touch.zone,
            damage: self.damage(touch.age, scene) * scene.dynamics.entry.zone_multiplier(touch.zone),
            at: touch.at.into(),
            direction: self.flight.velocity(touch.age).normalize_or_zero().into(),
            splash: false,
            ending: (ending.progress, stops),
        };
        scene.findings.report(hit.source, hit.time, Event::Hit(hit));
        scene.findings.endings.push(ending);
        self.flown_to(touch.at, scene);
        self.swept = touch.age;
        !stops || self.end(touch.age, touch.at, touch.at, scene)
    }

    fn strike(&mut self, contact: &Contact, scene: &mut Scene<'_>) -> bool {
        let &Contact { age, at, normal, material, surface, mover, outcome, next } = contact;
        let (source, time, damage) = (self.source(scene.live), scene.live.shot.time() + age, self.damage(age, scene));
        let strike =
            Strike { source, time, at: at.into(), normal: normal.into(), material, surface, mover, outcome, damage };
        scene.findings.report(source, time, Event::Strike(strike));

        let cover = CoverEnding {
            at: Point::nearest(at),
            normal: Aim::nearest(normal),
            material,
            surface,
            mover,
            outcome,
            next,
        };
        let ending = self.ending(scene.live, scene.dynamics, age, EndingKind::Cover(cover));
        if self.narrated || mover.is_some() {
            self.turned = true;
            scene.findings.endings.push(ending);
        } else {
            scene.changes.remember_strike(time, at, ending);
        }
        self.flown_to(at, scene);
        let Some(leg) = next else { return self.end(age, at, self.flight.stand_off(contact), scene) };
        (self.flight, self.swept) = (Flight::new(&leg, scene.dynamics), leg.age);
        true
    }

    /// `open_air` is a point beside `at` from which a blast's rays can start.
    fn end(&self, age: f64, at: DVec3, open_air: DVec3, scene: &mut Scene<'_>) -> bool {
        if let Some(splash) = scene.dynamics.entry.weapon.splash {
            let blast = Blast { source: self.source(scene.live), time: scene.live.shot.time() + age, at: at.into() };
            scene.findings.report(blast.source, blast.time, Event::Blast(blast));
            let mut ending = self.ending(scene.live, scene.dynamics, age, EndingKind::Blast { at: Point::nearest(at) });
            // Rounded up, so that on screen it follows the impact that caused it.
            ending.progress += 1;
            scene.findings.endings.push(ending);
            scene.splashes.add(&blast, open_air, splash, scene.live, self.struck, scene.struck, scene.history);
        }
        false
    }

    fn flown_to(&self, point: DVec3, scene: &mut Scene<'_>) {
        if let Some(stretches) = &mut scene.findings.stretches {
            stretches.push((scene.live.shot.id, self.flight.chord.from, point));
        }
    }

    fn damage(&self, age: f64, scene: &Scene<'_>) -> f64 {
        let unworn = scene.dynamics.entry.weapon.damage_at(self.flight.path_at(age));
        unworn * self.flight.damage_left(scene.dynamics) * scene.live.terms.damage_scale
    }

    fn source(&self, live: &LiveShot) -> Source {
        Source::of(&live.shot, self.index, live.terms.tag)
    }

    fn ending(&self, live: &LiveShot, dynamics: Dynamics<'_>, age: f64, kind: EndingKind) -> Ending {
        Ending {
            shot: live.shot.id,
            pellet: self.index,
            progress: (age * dynamics.entry.steps_per_second()) as u64,
            kind,
        }
    }
}
