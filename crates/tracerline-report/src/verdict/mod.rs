//! Puts a study in words: one sentence, and a line for each event.

mod blast;
mod claims;
mod flight;
mod marks;
mod route;
mod units;

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec3;
use serde::Serialize;
use tracerline::{ActorId, Hit, Material, Reason, Strike, Zone};

use crate::names::{Names, isolated};
use crate::study::{End, KeyMoment, OnScreen, Pass, Pellet, Study, Subject, TOLERANCE, distinct};
pub(crate) use marks::{Kind, Mark};
use units::{amount, duration, length};

/// What a shot came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ShotOutcome {
    /// A pellet hit a target.
    Hit,
    /// Only its splash did damage.
    Splash,
    /// It was on its way to a target, or its blast had one in reach, and cover came between.
    Blocked,
    /// It did no damage to others, for any other reason.
    Miss,
    /// The server refused it.
    Refused,
    /// The recording has no end to it: the server never judged it, or it was still in flight.
    Unresolved,
}

/// A list names at most so many, and counts the rest.
const MOST_NAMED: usize = 3;

/// All its names are [`isolated`].
pub(crate) struct Verdict {
    pub outcome: ShotOutcome,
    pub sentence: String,
    pub key_moment: KeyMoment,
    /// How far the shooter drew the key moment's target from the server's place for it, in metres and in words.
    pub drawn_offset: Option<(f64, String)>,
    /// In a match with claims, how far the shot's were believed.
    pub tolerance: Option<String>,
    /// By rising age.
    pub marks: Vec<Mark>,
}

/// Words the clauses of a verdict.
struct Clauses<'a> {
    subject: Subject<'a>,
    study: &'a Study<'a>,
    names: &'a Names,
    focus: &'a Pellet<'a>,
}

impl Verdict {
    pub fn new(study: &Study<'_>, names: &Names) -> Self {
        let subject = study.subject;
        let clauses = Clauses { subject, study, names, focus: study.focus() };
        let (outcome, first) = match subject.case.judged {
            None => (ShotOutcome::Unresolved, "was never judged by the server".into()),
            Some(Err(reason)) => (ShotOutcome::Refused, format!("was refused: {}", clauses.refusal(reason))),
            Some(Ok(_)) => clauses.flown(),
        };
        let clamp = (subject.clamp() > 0.0).then(|| format!("the rewind was clamped by {}", duration(subject.clamp())));
        let mut parts = vec![first];
        parts.extend(clauses.splash());
        parts.extend(clauses.changes());
        parts.extend([clauses.seen_misses(), clamp, clauses.refused_claim(), clauses.screen()].into_iter().flatten());
        let key_moment = study.key_moment();
        let offset = key_moment.pass.and_then(|pass| study.drawn_offset(&pass));
        Self {
            outcome,
            sentence: parts.join("; "),
            key_moment,
            drawn_offset: offset.map(|metres| (metres, length(metres))),
            tolerance: clauses.tolerance(),
            marks: clauses.marks(),
        }
    }
}

impl Clauses<'_> {
    fn actor(&self, id: ActorId) -> String {
        isolated(&self.names.actor(id, self.subject.case.arrived))
    }

    fn zone_of(&self, target: ActorId, zone: Zone) -> String {
        format!("{}'s {}", self.actor(target), isolated(&self.names.zone(zone)))
    }

    fn part(&self, pass: &Pass) -> String {
        self.zone_of(pass.target, pass.zone)
    }

    fn cover(&self, material: Material, mover: Option<ActorId>) -> String {
        let name = isolated(&self.names.material(material));
        match mover {
            Some(mover) if material == Material::TARGET || self.names.actors.contains_key(&mover.0) => {
                self.actor(mover)
            }
            Some(_) => format!("moving {name}"),
            None => name,
        }
    }

    /// The same, but level ground with no material of its own is told from other cover.
    fn struck(&self, strike: &Strike) -> String {
        let down = DVec3::from(self.subject.scene.environment.gravity).normalize_or_zero();
        let is_level = -down.dot(strike.normal.into()) > FRAC_1_SQRT_2;
        match (strike.material, strike.mover) {
            (Material::DEFAULT, None) if is_level => "the ground".into(),
            (material, mover) => self.cover(material, mover),
        }
    }

    fn targets(&self, ids: impl IntoIterator<Item = ActorId>) -> String {
        match &distinct(ids)[..] {
            many if many.len() > MOST_NAMED => format!("{} targets", many.len()),
            few => listed(few.iter().map(|&target| self.actor(target)).collect()),
        }
    }

    fn victims(&self, hits: &[&Hit]) -> String {
        let damage = amount(hits.iter().map(|hit| hit.damage).sum());
        format!("{} for {damage} damage", self.targets(hits.iter().map(|hit| hit.target)))
    }

    fn refusal(&self, reason: Reason) -> String {
        let case = self.subject.case;
        let age = case.arrived - case.requested.time();
        match reason {
            Reason::Rate => "it came sooner than the weapon's rate allows".into(),
            Reason::Origin => "it started too far from its shooter's eye, or beyond cover".into(),
            Reason::Future => format!("its time was {} ahead of the server's", duration(-age)),
            Reason::Stale => format!("it was {} old when it arrived", duration(age)),
            Reason::Dead => "its shooter was dead when it was fired, or for too long when it arrived".into(),
            Reason::Game => "the game's rules said no".into(),
            Reason::Weapon => "its shooter had not been given that weapon".into(),
            Reason::Overload => "the server had no room for more pellets".into(),
            Reason::Repeat => "it had come before, or came after a later shot".into(),
            other => other.to_string(),
        }
    }

    /// A hit stands whatever follows it. Anything else is final only once every pellet has ended.
    fn flown(&self) -> (ShotOutcome, String) {
        let splashed = self.subject.case.hits().any(|hit| hit.splash && hit.target != hit.source.owner);
        let (outcome, words) = match self.hits() {
            Some(words) => (ShotOutcome::Hit, words),
            None if splashed => (ShotOutcome::Splash, self.no_hit().1),
            None => self.no_hit(),
        };
        let Some(unfinished) = self.unfinished() else { return (outcome, words) };
        if matches!(outcome, ShotOutcome::Hit | ShotOutcome::Splash) {
            let it = if self.study.pellets.len() > 1 { "" } else { "it " };
            return (outcome, format!("{words}; {it}{unfinished}"));
        }
        let has_news = self.focus.burst.is_some()
            || (self.focus.pass.is_some() && !self.focus.is_undecided() && self.focus.flight.end != End::Waiting);
        let words = match self.study.pellets.len() {
            _ if !has_news => unfinished + &self.route_so_far(self.focus, f64::MAX),
            1 => format!("{unfinished}; until then it {words}"),
            _ => format!("{unfinished}; until then {words}"),
        };
        (ShotOutcome::Unresolved, words)
    }

    fn unfinished(&self) -> Option<String> {
        let ends = self.study.pellets.iter().map(|pellet| &pellet.flight).filter(|flight| flight.is_unfinished());
        let ends: Vec<End> = ends.map(|flight| flight.end).collect();
        let state = match (ends.len(), ends.contains(&End::Flying)) {
            (0, _) => return None,
            (_, false) => "had not burst",
            (1, true) => "was still in flight",
            (_, true) => "were still in flight",
        };
        Some(match self.study.pellets.len() {
            1 => format!("{state} when the recording ended"),
            _ => format!("{} of its pellets {state} when the recording ended", ends.len()),
        })
    }

    /// What the shooter saw instead, if that differs.
    fn screen(&self) -> Option<String> {
        let Pellet { number, on_screen, pass, .. } = self.focus;
        let (shown, pass) = match *on_screen {
            _ if !self.focus.disagrees() => return None,
            OnScreen::Hit(target) => (format!("a hit on {}", self.actor(target)), *pass),
            OnScreen::OtherZone(target, zone) => (format!("a hit on {}", self.zone_of(target, zone)), *pass),
            OnScreen::Stopped(stop) => {
                (format!("it stopped by {}", self.cover(stop.material, stop.mover)), stop.pass())
            }
            OnScreen::Missed | OnScreen::Unknown => ("a miss".into(), *pass),
        };
        let pellet = if self.study.pellets.len() > 1 { format!(" for pellet {number}") } else { String::new() };
        let drawn = pass.and_then(|pass| {
            let offset = self.study.drawn_offset(&pass).filter(|&offset| offset > TOLERANCE)?;
            let is_named = on_screen.target() == Some(pass.target) || matches!(on_screen, OnScreen::Stopped(_));
            let whom = if is_named { String::new() } else { format!(" with {}", self.actor(pass.target)) };
            Some(format!(",{whom} drawn {} from the server's pose", length(offset)))
        });
        Some(format!("the shooter's screen showed {shown}{pellet}{}", drawn.unwrap_or_default()))
    }
}

/// As "a, b and c".
fn listed(names: Vec<String>) -> String {
    match &names[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        one => one.concat(),
    }
}
