//! Goes through the recordings once, and studies each shot as soon as nothing more can be said of it.

use std::collections::{HashMap, VecDeque};

use tracerline::playback::{Digest, Entry, with_weapon};
use tracerline::{ActorId, ClaimSettings, Environment, Event, Speed, Weapons};

use super::docket::Docket;
use super::{Figures, Report, ShotSummary};
use crate::names::Names;
use crate::page::PageBuilder;
use crate::patch::Patch;
use crate::study::{Case, Origin, Scene, Study, Timeline, Verdict};

/// The longest that a shot's first mention follows its time, or its last one the end of its flight, in seconds.
const MARGIN: f64 = 3.0;
/// How long a client's shot may take to reach the server before it counts as lost.
const PATIENCE: f64 = 15.0;
/// Shots are studied as they arrived, which is seldom further than this from the order of their times.
const OUT_OF_ORDER: f64 = 0.5;

#[derive(Default)]
pub(super) struct Reading {
    environment: Option<Environment>,
    claims: Option<ClaimSettings>,
    weapons: Weapons,
    /// The times of the first step and of the latest.
    steps: Option<[f64; 2]>,
    names: Names,
    server: Timeline,
    screens: HashMap<ActorId, Timeline>,
    patches: VecDeque<Patch>,
    docket: Docket,
    digest: Digest,
    figures: Figures,
    /// Pellets that hit on either side, and those of them on which the sides agree.
    compared: [u64; 2],
    shots: Vec<ShotSummary>,
    page: PageBuilder,
}

impl Reading {
    /// Gives the time that the entry's file has reached, if the entry tells.
    pub fn take(&mut self, entry: Entry) -> Result<Option<f64>, String> {
        let now = self.steps.map_or(f64::MIN, |[_, now]| now);
        match entry {
            Entry::Name(name) => self.names.learn(&name),
            Entry::ActorName(actor, name) => self.names.name_actor(actor, name, now),
            Entry::LevelPart(part, triangles) => self.page.scenery.set_part(part, &triangles, now),
            Entry::Server { .. } if self.environment.is_some() => {
                return Err("it holds a second server; a report is of one match".into());
            }
            Entry::Server { release, settings, .. } => {
                (self.environment, self.figures.recorded_by) = (Some(settings.resolver.environment), release);
                self.claims = settings.resolver.claims;
            }
            Entry::Weapon(weapon) => {
                self.names.learn_weapon(&weapon);
                self.weapons.add(*weapon).map_err(|error| error.to_string())?;
            }
            Entry::Poses(time, poses) => {
                self.page.add_poses(time, self.server.add(time, Origin::Server, poses));
            }
            Entry::Step(now, _) if now.is_finite() => {
                self.steps = Some([self.steps.map_or(now, |[first, _]| first), now])
            }
            Entry::Rays(rays) => Patch::all(now, &rays).for_each(|patch| {
                self.page.scenery.add_patch(&patch);
                self.patches.push_back(patch);
            }),
            Entry::Fire(shot, terms) => self.docket.ruled(shot, terms, shot.time().max(now)),
            Entry::Ruling(ruling) => self.docket.ruling(&ruling, now),
            Entry::Word(word) => word.hits().for_each(|claim| self.docket.claimed(claim, now)),
            Entry::Events(events) => {
                events.into_iter().for_each(|event| self.event(event, now));
                self.docket.file_claims(now);
                self.close_cases(now);
                return Ok(Some(now));
            }
            Entry::Fired(shot, fingerprint) => {
                let known = self.weapons.iter().find(|&(id, _)| self.weapons.fingerprint(id) == Some(fingerprint));
                self.docket.fired(known.map_or(shot, |(id, _)| with_weapon(shot, id)));
                let screen = self.screens.entry(shot.id().shooter).or_default();
                screen.known_until = screen.known_until.max(shot.time());
                return Ok(Some(shot.time()));
            }
            Entry::Drawn { viewer, frame, time, poses } => {
                self.screens.entry(viewer).or_default().add(time, Origin::Frame(frame), poses);
                return Ok(Some(time));
            }
            Entry::PredictedHit { shot, pellet, target } => {
                self.docket.find(shot).into_iter().for_each(|case| case.predicted.push((pellet, target)));
            }
            _ => {}
        }
        Ok(None)
    }

    /// `None` if there was no server.
    pub fn finish(mut self) -> Option<Report> {
        let environment = self.environment?;
        while let Some(case) = self.docket.close_oldest() {
            self.study(&case);
        }
        let ([first, last], [compared, agreed]) = (self.steps.unwrap_or_default(), self.compared);
        let agreement = (compared > 0).then(|| agreed as f64 / compared as f64);
        let figures = Figures { seconds: last - first, agreement, digest: self.digest.hex(), ..self.figures };
        let strangers = self.docket.strangers;
        let warning = format!("{strangers} of the clients' shots are not the server's; are the files of one match?");
        let warnings = Vec::from_iter((strangers > 0).then_some(warning));
        Some(Report { figures, shots: self.shots, warnings, page: self.page.finish(&environment, self.names, first) })
    }

    fn event(&mut self, event: Event, now: f64) {
        let figures = &mut self.figures;
        match event {
            Event::Shot { shot, clamped, .. } => {
                figures.shots_accepted += 1;
                figures.shots_clamped += u64::from(clamped);
                figures.pellets += self.weapons.get(shot.weapon()).map_or(0, |weapon| weapon.pellets.into());
            }
            Event::Refused { .. } => figures.shots_rejected += 1,
            Event::Hit(_) => figures.hits += 1,
            _ => {}
        }
        self.digest.add(&event);
        self.docket.event(event, now);
    }

    fn close_cases(&mut self, now: f64) {
        // Flights are resolved up to the newest poses, which may lag the steps.
        let resolved = now.min(self.server.known_until);
        while self.docket.oldest().is_some_and(|(_, case)| case.arrived + self.longest_wait(case) < resolved) {
            self.docket.close_oldest().iter().for_each(|case| self.study(case));
        }
        let needed = self.docket.oldest().map_or(now, |(mentioned, _)| mentioned.min(now)) - MARGIN;
        self.screens.values_mut().chain([&mut self.server]).for_each(|timeline| timeline.forget_before(needed));
        while self.patches.pop_front_if(|patch| patch.clock < needed).is_some() {}
    }

    fn longest_wait(&self, case: &Case) -> f64 {
        let weapon = self.weapons.get(case.requested.weapon()).filter(|weapon| weapon.speed != Speed::Instant);
        if case.judged.is_some() { weapon.map_or(0.0, |weapon| weapon.lifetime) + MARGIN } else { PATIENCE }
    }

    fn study(&mut self, case: &Case) {
        let Some(environment) = &self.environment else { return };
        let (id, time) = (case.requested.id(), case.requested.time());
        for timeline in self.screens.get_mut(&id.shooter).into_iter().chain([&mut self.server]) {
            timeline.release_before(time - OUT_OF_ORDER);
        }
        let (weapons, server, screen) = (&self.weapons, &self.server, self.screens.get(&id.shooter));
        let scene = Scene { weapons, environment, claims: self.claims, server, screen, patches: &self.patches };
        let Some(study) = Study::new(case, scene) else { return };
        let (verdict, focus) = (Verdict::new(&study, &self.names), study.focus());
        for pellet in study.pellets.iter().filter(|pellet| pellet.is_compared()) {
            self.compared = [self.compared[0] + 1, self.compared[1] + u64::from(!pellet.disagrees())];
        }
        self.figures.disagreements += u64::from(focus.disagrees());
        self.page.add_shot(&study, &verdict, &self.names);
        let target = focus.pass.map(|pass| pass.target).or(focus.on_screen.target());
        self.shots.push(ShotSummary {
            time,
            shooter: self.names.actor(id.shooter, case.arrived),
            number: id.number,
            weapon: study.subject.weapon.name.clone(),
            outcome: verdict.outcome,
            verdict: verdict.sentence,
            target: target.map(|target| self.names.actor(target, case.arrived)),
            damage: case.hits.iter().fold(0.0, |sum, hit| sum + hit.damage),
            rewind: case.flown().map(|shot| case.arrived - shot.time()),
            clamped: case.shot().time() > time,
            tolerance: study.subject.tolerance(),
            disagrees: focus.disagrees(),
        });
    }
}
