//! Works out what happened to one shot, from its stored events and the poses around it.

mod flight;
mod passes;
mod solid;
mod timeline;
mod verdict;

use std::collections::VecDeque;

use serde::Serialize;
use tracerline::playback::{Knot, OpenFlight};
use tracerline::{ActorId, Blast, Environment, Hit, Reason, Shot, Strike, Terms, Weapon, Weapons};

use crate::patch::Patch;
pub(crate) use flight::{End, Flight};
pub(crate) use passes::Pass;
use passes::Search;
use solid::Solid;
pub(crate) use timeline::{Body, Timeline};
pub(crate) use verdict::Verdict;

/// A pellet that comes no nearer than this to anyone has missed nobody in particular, in metres.
const FAR: f64 = 5.0;
/// Nearer to a hitbox's surface than this, the report's own rounding cannot tell a hit from a miss.
const DOUBT: f64 = 0.003;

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

/// All that the recordings hold about one shot.
#[derive(Debug)]
pub(crate) struct Case {
    /// As its shooter fired it.
    pub claimed: Shot,
    /// As the server flew it, or why that refused it.
    pub judged: Option<Result<Shot, Reason>>,
    /// The time of the step that judged it, or until then that of its first mention.
    pub arrived: f64,
    pub terms: Terms,
    /// Its shooter's screen was recorded.
    pub seen: bool,
    pub hits: Vec<Hit>,
    pub strikes: Vec<Strike>,
    pub blasts: Vec<Blast>,
    /// By pellet, the targets that the shooter's client drew an impact on before the server had spoken.
    pub predicted: Vec<(u16, ActorId)>,
}

impl Case {
    pub fn new(claimed: Shot, arrived: f64) -> Self {
        let (hits, strikes, blasts, predicted) = Default::default();
        Self { claimed, judged: None, arrived, terms: Terms::default(), seen: false, hits, strikes, blasts, predicted }
    }

    pub fn flown(&self) -> Option<Shot> {
        self.judged.and_then(Result::ok)
    }

    pub fn shot(&self) -> Shot {
        self.flown().unwrap_or(self.claimed)
    }

    pub fn direct_hits(&self, pellet: u16) -> impl Iterator<Item = &Hit> {
        self.hits.iter().filter(move |hit| !hit.splash && hit.source.pellet == pellet)
    }
}

/// The part of the match that a shot is studied against.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub weapons: &'a Weapons,
    pub environment: &'a Environment,
    pub server: &'a Timeline,
    /// What the shot's own shooter drew.
    pub screen: Option<&'a Timeline>,
    pub patches: &'a VecDeque<Patch>,
}

#[derive(Debug)]
pub(crate) struct Pellet {
    pub number: u16,
    pub flight: Flight,
    /// The first target that it hit on the server.
    pub hit: Option<ActorId>,
    /// The first target that it hit on its shooter's screen, if the recording tells.
    pub on_screen: Option<Option<ActorId>>,
    /// Where it met its first target, or else came nearest to one on the server.
    pub pass: Option<Pass>,
    /// That pass lies on the part of the flight that cover or its range cut off.
    pub cut_short: bool,
}

impl Pellet {
    /// The recording ends before it has hit or passed anyone.
    pub fn is_undecided(&self) -> bool {
        let left_behind = |pass: Pass| pass.at.distance(self.flight.last().position.into()) > pass.gap.max(0.5);
        self.flight.end == End::Unfinished && self.hit.is_none() && !self.pass.is_some_and(left_behind)
    }

    pub fn disagrees(&self) -> bool {
        self.on_screen.is_some_and(|on_screen| on_screen != self.hit)
    }
}

/// A shot, worked out.
pub(crate) struct Study<'a> {
    pub case: &'a Case,
    pub scene: Scene<'a>,
    pub weapon: &'a Weapon,
    /// Never empty.
    pub pellets: Vec<Pellet>,
}

impl<'a> Study<'a> {
    /// `None` if the recording lacks its weapon.
    pub fn new(case: &'a Case, scene: Scene<'a>) -> Option<Self> {
        let weapon = scene.weapons.get(case.claimed.weapon())?;
        let course = OpenFlight::new(scene.weapons, case.claimed.weapon(), scene.environment).ok()?;
        let mut study = Self { case, scene, weapon, pellets: Vec::new() };
        study.pellets = (0..weapon.pellets as u16).map(|number| study.follow(number, &course)).collect();
        Some(study)
    }

    /// The pellet that says most about the shot: one that the two sides disagree on, a hit, or the nearest miss.
    pub fn focus(&self) -> &Pellet {
        let rank = |pellet: &Pellet| (!pellet.disagrees(), pellet.hit.is_none());
        let gap = |pellet: &Pellet| pellet.pass.map_or(f64::MAX, |pass| pass.gap);
        let best = self.pellets.iter().min_by(|a, b| rank(a).cmp(&rank(b)).then(gap(a).total_cmp(&gap(b))));
        best.unwrap_or(&self.pellets[0])
    }

    /// How far from the server's place for it the shooter drew the target of a pass, in metres.
    pub fn drawn_offset(&self, pass: &Pass) -> Option<f64> {
        let center = |timeline: &Timeline, shot: Shot| {
            let (motion, share) = timeline.motion_at(pass.target, shot.time() + pass.age)?;
            motion.solid(pass.hitbox, share).map(|solid| motion.to_world(solid.center, share))
        };
        Some(center(self.scene.server, self.case.shot())?.distance(center(self.scene.screen?, self.case.claimed)?))
    }

    /// The target that is nearest to a blast, of those that its splash may hurt.
    pub fn nearest_to(&self, blast: &Blast) -> Option<Pass> {
        let knot = Knot { age: 0.0, position: blast.at, velocity: [0.0; 3], path: 0.0 };
        let search = Search { time: blast.time, radius: 0.0, reach: self.weapon.splash?.radius + FAR };
        search.nearest(&[knot, knot], self.scene.server, |body| self.may_hit(body))
    }

    pub fn is_teammate(&self, body: &Body) -> bool {
        let shooter = || self.scene.server.body_at(self.case.claimed.id().shooter, self.case.shot().time())?.team;
        !self.scene.environment.friendly_fire
            && body.team.is_some()
            && body.team == self.case.terms.team.or_else(shooter)
    }

    fn is_other_target(&self, body: &Body) -> bool {
        body.material.is_none() && body.id != self.case.claimed.id().shooter
    }

    fn may_hit(&self, body: &Body) -> bool {
        self.is_other_target(body) && !self.is_teammate(body) && !self.case.terms.ignore.contains(&Some(body.id))
    }

    fn follow(&self, number: u16, course: &OpenFlight<'_>) -> Pellet {
        let flight = Flight::join(self, number, course);
        let hit = self.case.direct_hits(number).next();
        let mut pellet =
            Pellet { number, flight, hit: hit.map(|hit| hit.target), on_screen: None, pass: None, cut_short: false };
        if self.case.flown().is_some() {
            pellet.on_screen = self.on_screen(&pellet);
        }
        (pellet.pass, pellet.cut_short) = match hit {
            Some(hit) => (Some(Pass::of_hit(hit, self.case.shot().time(), self.scene.server)), false),
            None => self.nearest_miss(&pellet),
        };
        if pellet.is_undecided() {
            pellet.on_screen = None;
        }
        pellet
    }

    fn on_screen(&self, pellet: &Pellet) -> Option<Option<ActorId>> {
        let predicted = self.case.predicted.iter().find(|(number, _)| *number == pellet.number);
        if let Some(&(_, target)) = predicted.filter(|_| self.case.seen) {
            return Some(Some(target));
        }
        let screen = self.scene.screen.filter(|_| self.case.seen)?;
        let search = Search { time: self.case.claimed.time(), radius: self.weapon.radius, reach: DOUBT };
        let mut touches = search.all(&pellet.flight.through_its_target(), screen, |body| self.may_hit(body));
        touches.retain(|pass| pass.gap < -DOUBT || Some(pass.target) == pellet.hit);
        // Where two bodies overlap, the one that it went deepest into first need not be the one that it met first.
        let first = touches.iter().min_by(|a, b| a.age.total_cmp(&b.age));
        let overlaps = |pass: &&Pass| {
            Some(pass.target) == pellet.hit && first.is_some_and(|first| first.at.distance(pass.at) < 1.0)
        };
        let covered = screen.newest_frame >= self.case.claimed.time() + pellet.flight.last().age;
        (covered || first.is_some()).then(|| touches.iter().find(overlaps).or(first).map(|pass| pass.target))
    }

    fn nearest_miss(&self, pellet: &Pellet) -> (Option<Pass>, bool) {
        let (aimed_at, flight) = (pellet.on_screen.flatten(), &pellet.flight);
        let reach = if aimed_at.is_some() { f64::MAX } else { FAR };
        let search = Search { time: self.case.shot().time(), radius: self.weapon.radius, reach };
        let counts = |body: &Body| aimed_at.map_or_else(|| self.may_hit(body), |target| body.id == target);
        let flown = search.nearest(&flight.knots, self.scene.server, counts);
        let narrow = Search { reach: 0.0, ..search };
        let denied = narrow.all(&flight.beyond, self.scene.server, counts);
        if let Some(first) = denied.into_iter().min_by(|a, b| a.age.total_cmp(&b.age)) {
            return (Some(first), true);
        }
        let spared = |body: &Body| aimed_at.is_none() && self.is_other_target(body) && !self.may_hit(body);
        if let Some(through) = narrow.nearest(&flight.knots, self.scene.server, spared) {
            return (Some(through), false);
        }
        // A flight that ends in front of a target has not passed it, so the gap is taken where it would have.
        let wider = Search { reach: flown.map_or(reach, |pass| pass.gap - DOUBT), ..search };
        match wider.nearest(&flight.beyond, self.scene.server, counts) {
            Some(pass) => (Some(pass), true),
            None => (flown, false),
        }
    }
}
