//! Puts a study in one sentence, and in a few facts.

use glam::DVec3;
use serde::Serialize;
use tracerline::{ActorId, Hit, Outcome, Reason, Strike};

use super::Study;
use super::claims;
use super::flight::End;
use super::passes::Pass;
use super::pellet::{FAR, Pellet, TOLERANCE};
use super::scene::Subject;
use super::search::first_where;
use super::units::{amount, duration, length};
use crate::names::Names;

/// What a shot came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ShotOutcome {
    /// A pellet hit a target.
    Hit,
    /// Only its splash did damage.
    Splash,
    /// It was on its way to a target, and met cover first.
    Blocked,
    /// It did no damage, for any other reason.
    Miss,
    /// The server refused it.
    Refused,
    /// The recording has no end to it: the server never judged it, or it was still in flight.
    Unresolved,
}

/// Ages this near to each other, in seconds, are of one event.
const SAME_AGE: f64 = 1e-3;

pub(crate) struct Verdict {
    pub outcome: ShotOutcome,
    pub sentence: String,
    /// How far the shooter drew the target from the server's place for it, in metres and in words.
    pub drawn_offset: Option<(f64, String)>,
    /// In a match with claims, how far the shot's were believed.
    pub tolerance: Option<String>,
}

/// Words the clauses of a verdict.
struct Clauses<'a> {
    subject: Subject<'a>,
    study: &'a Study<'a>,
    names: &'a Names,
    focus: &'a Pellet,
}

impl Verdict {
    pub fn new(study: &Study<'_>, names: &Names) -> Self {
        let case = study.subject.case;
        let clauses = Clauses { subject: study.subject, study, names, focus: study.focus() };
        let offset = clauses.focus.pass.and_then(|pass| study.drawn_offset(&pass));
        let (outcome, first) = match case.judged {
            None => (ShotOutcome::Unresolved, "was never judged by the server".into()),
            Some(Err(reason)) => (ShotOutcome::Refused, format!("was refused: {}", clauses.refusal(reason))),
            Some(Ok(_)) => clauses.flight(),
        };
        let late = case.shot().time() - case.requested.time();
        let clamp = (late > 0.0).then(|| format!("the rewind was clamped by {}", duration(late)));
        let splashed = case.hits.iter().any(|hit| hit.splash && hit.target != case.requested.id().shooter);
        let (seen_misses, refused) = (claims::seen_misses(study, names), claims::refused(study, names));
        let parts = [Some(first), clauses.splash(outcome), seen_misses, clamp, refused, clauses.screen(offset)];
        Self {
            outcome: if splashed && outcome != ShotOutcome::Hit { ShotOutcome::Splash } else { outcome },
            sentence: parts.into_iter().flatten().collect::<Vec<_>>().join("; "),
            drawn_offset: offset.map(|metres| (metres, length(metres))),
            tolerance: claims::tolerance(&study.subject),
        }
    }
}

impl Clauses<'_> {
    fn actor(&self, id: ActorId) -> String {
        self.names.actor(id, self.subject.case.arrived)
    }

    fn part(&self, pass: &Pass) -> String {
        format!("{}'s {}", self.actor(pass.target), self.names.zone(pass.zone))
    }

    fn cover(&self, strike: &Strike) -> String {
        let material = self.names.material(strike.material);
        match strike.mover {
            Some(mover) if self.names.actors.contains_key(&mover.0) => self.actor(mover),
            Some(_) => format!("moving {material}"),
            None => material,
        }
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

    fn flight(&self) -> (ShotOutcome, String) {
        let count = self.study.pellets.len();
        let direct: Vec<&Hit> = self.subject.case.hits.iter().filter(|hit| !hit.splash).collect();
        let hitting = self.study.pellets.iter().filter(|pellet| pellet.hit.is_some()).count();
        let claimed = claims::granted(&direct);
        match direct[..] {
            [] if count == 1 => self.miss(),
            [] => {
                let (outcome, words) = self.miss();
                let which = if self.focus.disagrees() || self.focus.pass.is_none() { "one" } else { "the nearest" };
                (outcome, format!("none of its {count} pellets hit; {which} {words}"))
            }
            [hit] if count == 1 => {
                let (target, zone) = (self.actor(hit.target), self.names.zone(hit.zone));
                (
                    ShotOutcome::Hit,
                    format!("hit {target}'s {zone} for {} damage{}{claimed}", amount(hit.damage), self.route()),
                )
            }
            _ if count == 1 => (ShotOutcome::Hit, format!("hit {}{claimed}", self.victims(&direct))),
            _ => (ShotOutcome::Hit, format!("{hitting} of its {count} pellets hit {}{claimed}", self.victims(&direct))),
        }
    }

    /// What it met before its one hit.
    fn route(&self) -> String {
        let case = self.subject.case;
        let hit = case.direct_hits(0).next().map_or(f64::MAX, |hit| hit.time);
        let passed_through = self.focus.flight.end != End::Target;
        let before = |strike: &&Strike| strike.time < hit || !passed_through;
        match case.strikes.iter().rfind(before) {
            Some(strike) if strike.outcome == Outcome::Bounced => format!(", off {}", self.cover(strike)),
            // Cover that stops a pellet before its hit holds the target.
            Some(strike) => format!(", through {}", self.cover(strike)),
            None => String::new(),
        }
    }

    fn victims(&self, hits: &[&Hit]) -> String {
        let mut targets: Vec<ActorId> = Vec::new();
        for hit in hits {
            if !targets.contains(&hit.target) {
                targets.push(hit.target);
            }
        }
        let names: Vec<String> = targets.iter().take(3).map(|&target| self.actor(target)).collect();
        let who = match &names[..] {
            _ if targets.len() > 3 => format!("{} targets", targets.len()),
            [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
            one => one.concat(),
        };
        format!("{who} for {} damage", amount(hits.iter().map(|hit| hit.damage).sum()))
    }

    fn miss(&self) -> (ShotOutcome, String) {
        let Pellet { flight, pass, cut_short, on_screen, .. } = self.focus;
        if self.focus.is_undecided() {
            return (ShotOutcome::Unresolved, "was still in flight when the recording ended".into());
        }
        let ending = match &flight.obstacle {
            _ if flight.end == End::Ended => "was ended or set off on its way".into(),
            _ if flight.end == End::Carried => "stuck to a body".into(),
            Some(strike) if strike.outcome == Outcome::Bounced => format!("bounced off {}", self.cover(strike)),
            Some(strike) => format!("was stopped by {}", self.cover(strike)),
            None if flight.last().path >= 0.999 * self.subject.weapon.range => "ran out of range".into(),
            None => "reached the end of its lifetime".into(),
        };
        let Some(pass) = pass else {
            let words = match on_screen.target() {
                Some(target) => format!("missed {}, who had no hitboxes on the server", self.actor(target)),
                None => format!("passed nobody within {FAR} m and {ending}"),
            };
            return (ShotOutcome::Miss, words);
        };
        let part = self.part(pass);
        let ended_at = DVec3::from(flight.beyond.first().map_or(flight.last().position, |knot| knot.position));
        let words = match (cut_short, pass.gap) {
            (true, ..=0.0) => {
                let outcome = if flight.obstacle.is_some() { ShotOutcome::Blocked } else { ShotOutcome::Miss };
                return (outcome, format!("{ending} {} short of {part}", length(self.way_in(pass, ended_at))));
            }
            (true, gap) => format!("{ending}, and would have missed {part} by {}", length(gap)),
            (false, _) if self.focus.is_explained_by_seen_miss() => claims::seen_miss(self.focus, &part, "it"),
            (false, _) if self.spared(pass).is_none() && self.focus.is_out_of_sight(&self.subject, pass.target) => {
                format!("reached {part} only with its rim, through cover or behind its start")
            }
            (false, gap) if flight.end == End::Ended && pass.age >= flight.last().age - SAME_AGE && gap > 0.0 => {
                format!("{ending}, {} from {part}", length(gap))
            }
            (false, _) if flight.end == End::Carried && pass.gap <= TOLERANCE => format!("stuck to {part}"),
            (false, gap) => match self.spared(pass).or((gap < -TOLERANCE).then_some(" with no hit")) {
                Some(why) => format!("passed through {part}{why}"),
                None => format!("missed {part} by {}", length(gap)),
            },
        };
        (ShotOutcome::Miss, words)
    }

    /// From where the flight ended to where it would have entered the hitbox.
    fn way_in(&self, pass: &Pass, from: DVec3) -> f64 {
        let Subject { case, scene, weapon } = self.subject;
        let distance = from.distance(pass.at);
        let Some((path, fraction)) = pass.path_in(scene.server, case.shot().time()) else { return distance };
        let gap = |along: f64| path.distance(pass.hitbox, fraction, from.lerp(pass.at, along));
        // A wide pellet's rim may reach through the cover, and then its centre's way counts.
        let radius = if gap(0.0) > weapon.radius { weapon.radius } else { 0.0 };
        let touches = |along: f64| gap(along) <= radius;
        distance * first_where(touches, 1.0)
    }

    /// Why the pellet could not hit the target of a pass, if it could not.
    fn spared(&self, pass: &Pass) -> Option<&'static str> {
        let Subject { case, scene, .. } = self.subject;
        if case.terms.ignore.contains(&Some(pass.target)) {
            return Some(", which the game's rules made it ignore");
        }
        let pose = scene.server.last_pose(pass.target, case.shot().time() + pass.age)?;
        self.subject.is_teammate(&pose).then_some(", since they are teammates")
    }

    fn splash(&self, outcome: ShotOutcome) -> Option<String> {
        let case = self.subject.case;
        let radius = self.subject.weapon.splash?.radius;
        let hits: Vec<&Hit> = case.hits.iter().filter(|hit| hit.splash).collect();
        if !hits.is_empty() {
            return Some(format!("its splash hit {}", self.victims(&hits)));
        }
        if outcome == ShotOutcome::Hit {
            return None;
        }
        let blast = case.blasts.iter().find(|blast| blast.source.pellet == self.focus.number)?;
        let nearest = self.study.nearest_to(blast)?;
        let target = self.actor(nearest.target);
        Some(match nearest.gap - radius {
            short if short < -TOLERANCE => format!("cover shielded {target} from its splash"),
            short => format!("its splash fell {} short of {target}", length(short)),
        })
    }

    /// What the shooter saw instead, if that differs. `offset` is how far off it drew the target.
    fn screen(&self, offset: Option<f64>) -> Option<String> {
        if !self.focus.disagrees() {
            return None;
        }
        let on_screen = self.focus.on_screen.target();
        let pellet =
            if self.study.pellets.len() > 1 { format!(" for pellet {}", self.focus.number) } else { String::new() };
        let shown = on_screen.map_or("a miss".into(), |target| format!("a hit on {}", self.actor(target)));
        let drawn = self.focus.pass.zip(offset.filter(|&offset| offset > TOLERANCE)).map(|(pass, offset)| {
            let whom = if on_screen == Some(pass.target) {
                String::new()
            } else {
                format!(" with {}", self.actor(pass.target))
            };
            format!(",{whom} drawn {} from the server's pose", length(offset))
        });
        Some(format!("the shooter's screen showed {shown}{pellet}{}", drawn.unwrap_or_default()))
    }
}
