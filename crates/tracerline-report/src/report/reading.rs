//! Goes through the recordings once, and studies each shot as soon as nothing more can be said of it.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use tracerline::playback::{Digest, Entry, with_weapon};
use tracerline::{ActorId, ChangeOutcome, ClaimSettings, Environment, Event, Speed, WeaponId, Weapons};

use super::docket::{Docket, Tally};
use super::{Figures, Report, ShotSummary};
use crate::names::{Names, without_isolates};
use crate::page::PageBuilder;
use crate::patch::Patch;
use crate::study::{Case, Order, Origin, Scene, Study, Timeline};
use crate::verdict::Verdict;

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
    claim_steps: HashMap<WeaponId, f64>,
    weapons: Weapons,
    /// The index of the server's file.
    server_file: usize,
    /// The time of the newest poses, as of the last step that has its events.
    resolved: Option<f64>,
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
    /// Gives the time that the entry's file, which has this index, has reached, if the entry tells.
    pub fn take(&mut self, entry: Entry, file: usize) -> Result<Option<f64>, String> {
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
                (self.claims, self.server_file) = (settings.resolver.claims, file);
            }
            Entry::Weapon(weapon) => {
                self.names.learn_weapon(&weapon);
                self.weapons.add(*weapon).map_err(|error| error.to_string())?;
            }
            Entry::ClaimSteps(weapon, steps) => _ = self.claim_steps.insert(weapon, steps),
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
            Entry::Events(events) => {
                events.into_iter().for_each(|event| self.event(event, now));
                self.docket.file_claims(now);
                self.resolved = Some(self.server.known_until);
                self.close_cases(now);
                return Ok(Some(now));
            }
            Entry::Fired(shot, fingerprint) => {
                let known = self.weapons.iter().find(|&(id, _)| self.weapons.fingerprint(id) == Some(fingerprint));
                self.docket.fired(known.map_or(shot, |(id, _)| with_weapon(shot, id)), file);
                let screen = self.screens.entry(shot.id().shooter).or_default();
                screen.known_until = screen.known_until.max(shot.time());
                return Ok(Some(shot.time()));
            }
            Entry::Drawn { viewer, frame, time, poses } => {
                self.screens.entry(viewer).or_default().add(time, Origin::Frame(frame), poses);
                return Ok(Some(time));
            }
            other => self.note(other, file, now),
        }
        Ok(None)
    }

    /// Takes an entry that is about one shot.
    fn note(&mut self, entry: Entry, file: usize, now: f64) {
        let docket = &mut self.docket;
        match entry {
            Entry::Fire(shot, terms) => docket.ruled(shot, terms, shot.time().max(now)),
            Entry::Ruling(ruling) => docket.ruling(&ruling, now),
            Entry::Word(word) => word.hits().for_each(|claim| docket.claimed(claim, now)),
            Entry::Findings(findings) => {
                findings.into_iter().for_each(|finding| docket.amend(finding.shot, |case| case.findings.push(finding)));
            }
            Entry::Change(shot, pellet, time, change) => {
                docket.amend(shot, |case| case.orders.push(Order { pellet, time, change }));
            }
            Entry::Commands(commands) => {
                commands.detonations().for_each(|shot| docket.amend(shot, |case| case.detonated = true));
            }
            Entry::Meeting(meeting) => docket.meeting(meeting),
            Entry::PredictedHit { shot, pellet, target } => docket.amend(shot, |case| {
                case.predicted.extend((case.screen_file == Some(file)).then_some((pellet, target)));
            }),
            Entry::PredictedStop(stop) => docket.amend(stop.shot, |case| {
                case.predicted_stops.extend((case.screen_file == Some(file)).then_some(stop));
            }),
            _ => {}
        }
    }

    /// `None` if there was no server.
    pub fn finish(mut self, paths: &[impl AsRef<Path>]) -> Option<Report> {
        let environment = self.environment?;
        while let Some(case) = self.docket.close_oldest() {
            self.study(&case);
        }
        let warnings = paths.iter().enumerate().filter_map(|(file, path)| self.mismatch(file, path.as_ref())).collect();
        let ([first, last], [compared, agreed]) = (self.steps.unwrap_or_default(), self.compared);
        let agreement = (compared > 0).then(|| agreed as f64 / compared as f64);
        let figures = Figures { seconds: last - first, agreement, digest: self.digest.hex(), ..self.figures };
        Some(Report { figures, shots: self.shots, warnings, page: self.page.finish(&environment, self.names, first) })
    }

    /// A warning if a file seems to be of another match than the server's. A network loses some shots, but not most.
    fn mismatch(&self, file: usize, path: &Path) -> Option<String> {
        let Tally { fired, judged, contradicted } = *self.docket.screens.get(&file)?;
        let is_strange = file != self.server_file && (contradicted > 0 || 2 * judged < fired);
        let (path, lacking) = (path.display(), fired.saturating_sub(judged));
        is_strange.then(|| {
            format!("{path}: the server's file lacks {lacking} of its {fired} shots; are the files of one match?")
        })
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
        while self.docket.oldest().is_some_and(|(_, case)| self.closing_time(case) < resolved) {
            self.docket.close_oldest().iter().for_each(|case| self.study(case));
        }
        let needed = self.docket.oldest().map_or(now, |(mentioned, _)| mentioned.min(now)) - MARGIN;
        self.screens.values_mut().chain([&mut self.server]).for_each(|timeline| timeline.forget_before(needed));
        while self.patches.pop_front_if(|patch| patch.clock < needed).is_some() {}
    }

    /// When nothing more can be said of a shot.
    fn closing_time(&self, case: &Case) -> f64 {
        if case.judged.is_none() {
            return case.arrived + PATIENCE;
        }
        let lifetime = |id: WeaponId| {
            self.weapons.get(id).filter(|weapon| weapon.speed != Speed::Instant).map_or(0.0, |weapon| weapon.lifetime)
        };
        // A relaunch may start a lifetime afresh.
        let ends = case.events.iter().filter_map(|event| match event {
            Event::Changed(change) if change.kind == ChangeOutcome::Relaunched => {
                Some(change.time + lifetime(change.source.weapon))
            }
            _ => None,
        });
        ends.fold(case.arrived + lifetime(case.requested.weapon()), f64::max) + MARGIN
    }

    fn study(&mut self, case: &Case) {
        let Some(environment) = &self.environment else { return };
        let (id, time) = (case.requested.id(), case.requested.time());
        for timeline in self.screens.get_mut(&id.shooter).into_iter().chain([&mut self.server]) {
            timeline.release_before(time - OUT_OF_ORDER);
        }
        let scene = Scene {
            weapons: &self.weapons,
            environment,
            claims: self.claims,
            claim_steps: &self.claim_steps,
            server: &self.server,
            resolved: self.resolved.unwrap_or(f64::MIN),
            screen: self.screens.get(&id.shooter),
            patches: &self.patches,
        };
        let Some(study) = Study::new(case, scene) else { return };
        let (verdict, disagrees) = (Verdict::new(&study, &self.names), study.focus().disagrees());
        for pellet in study.pellets.iter().filter(|pellet| pellet.is_compared()) {
            self.compared = [self.compared[0] + 1, self.compared[1] + u64::from(!pellet.disagrees())];
        }
        self.figures.disagreements += u64::from(disagrees);
        let name = |actor| self.names.actor(actor, case.arrived);
        let summary = ShotSummary {
            time,
            shooter: name(if case.is_child() { case.owner() } else { id.shooter }),
            number: id.number,
            weapon: study.subject.weapon.name.clone(),
            outcome: verdict.outcome,
            verdict: without_isolates(&verdict.sentence),
            target: study.targets(&verdict.key_moment).first().copied().map(name),
            damage: case.hits().fold(0.0, |sum, hit| sum + hit.damage),
            rewind: case.flown().filter(|_| !case.is_child()).map(|shot| case.arrived - shot.time()),
            clamped: study.subject.clamp() > 0.0,
            tolerance: study.subject.tolerance(),
            disagrees,
        };
        self.page.add_shot(&study, &verdict, &summary, &self.names);
        self.shots.push(summary);
    }
}
