//! What one pellet hit or missed, on the server and on its shooter's screen.

use tracerline::playback::OpenFlight;
use tracerline::{ActorId, TargetPose};

use super::flight::{End, Flight};
use super::passes::{Pass, Search};
use super::scene::Subject;

/// A pellet that comes no nearer than this to anyone has missed nobody in particular, in metres.
pub(super) const FAR: f64 = 5.0;
/// Nearer to a hitbox's surface than this, the report's own rounding cannot tell a hit from a miss.
pub(super) const TOLERANCE: f64 = 0.003;
/// Two passes this near to each other may be of bodies that overlap, in metres.
const OVERLAP: f64 = 1.0;
/// A pellet has left a pass behind once it is this far on, or as far as the gap was wide.
const LEFT_BEHIND: f64 = 0.5;

/// What a pellet did on its shooter's screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnScreen {
    /// The recording does not tell.
    Unknown,
    Missed,
    /// The first target that it hit.
    Hit(ActorId),
}

impl OnScreen {
    pub fn target(self) -> Option<ActorId> {
        match self {
            Self::Hit(target) => Some(target),
            Self::Unknown | Self::Missed => None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Pellet {
    pub number: u16,
    pub flight: Flight,
    /// The first target that it hit on the server.
    pub hit: Option<ActorId>,
    pub on_screen: OnScreen,
    /// Where it met its first target, or else came nearest to one on the server.
    pub pass: Option<Pass>,
    /// That pass lies on the part of the flight that cover or its range cut off.
    pub cut_short: bool,
    /// Where it went through a recorded target with no hit, since its shooter vouched for a miss.
    pub seen_to_miss: Option<Pass>,
}

impl Pellet {
    pub(super) fn follow(subject: &Subject<'_>, number: u16, open_air: &OpenFlight<'_>) -> Self {
        let hit = subject.case.direct_hits(number).next();
        let mut pellet = Self {
            number,
            flight: Flight::join(subject, number, open_air),
            hit: hit.map(|hit| hit.target),
            on_screen: OnScreen::Unknown,
            pass: None,
            cut_short: false,
            seen_to_miss: None,
        };
        if subject.case.flown().is_some() {
            pellet.on_screen = pellet.find_on_screen(subject);
        }
        if subject.tolerance().is_some() {
            pellet.seen_to_miss = pellet.find_seen_miss(subject);
        }
        match hit {
            Some(hit) => pellet.pass = Some(Pass::of_hit(hit, subject.case.shot().time(), subject.scene.server)),
            None => pellet.find_nearest_miss(subject),
        }
        if pellet.is_undecided() {
            pellet.on_screen = OnScreen::Unknown;
        }
        pellet
    }

    /// The recording ends before it has hit or passed anyone.
    pub fn is_undecided(&self) -> bool {
        let left_behind = |pass: Pass| pass.at.distance(self.flight.last().position.into()) > pass.gap.max(LEFT_BEHIND);
        self.flight.end == End::Unfinished && self.hit.is_none() && !self.pass.is_some_and(left_behind)
    }

    /// It hit nobody, and its pass is the one that its shooter saw miss.
    pub fn is_explained_by_seen_miss(&self) -> bool {
        self.hit.is_none()
            && self.seen_to_miss.is_some_and(|pass| self.on_screen.target().is_none_or(|drawn| drawn == pass.target))
    }

    /// Whether it counts towards agreement: its shooter's screen is known, and it hit someone on either side.
    pub fn is_compared(&self) -> bool {
        self.on_screen != OnScreen::Unknown && self.on_screen.target().or(self.hit).is_some()
    }

    pub fn disagrees(&self) -> bool {
        self.on_screen != OnScreen::Unknown && self.on_screen.target() != self.hit
    }

    /// Takes the client's own prediction, or else flies the pellet through the poses that the client drew.
    fn find_on_screen(&self, subject: &Subject<'_>) -> OnScreen {
        let case = subject.case;
        let predicted = case.predicted.iter().find(|(number, _)| *number == self.number);
        if let Some(&(_, target)) = predicted.filter(|_| case.seen) {
            return OnScreen::Hit(target);
        }
        let Some(screen) = subject.screen() else { return OnScreen::Unknown };
        let fired = case.requested.time();
        let search = Search { timeline: screen, fired, radius: subject.weapon.radius, max_gap: TOLERANCE };
        let mut touches = search.all(&self.flight.through_its_target(), |pose| subject.may_hit(pose));
        touches.retain(|pass| !self.is_out_of_sight(subject, pass.target));
        // A graze that is too close to call goes the server's way.
        touches.retain(|pass| pass.gap < -TOLERANCE || Some(pass.target) == self.hit);
        let Some(first) = touches.iter().min_by(|a, b| a.age.total_cmp(&b.age)) else {
            let drawn_to_its_end = screen.known_until >= fired + self.flight.last().age;
            return if drawn_to_its_end { OnScreen::Missed } else { OnScreen::Unknown };
        };
        // Where two bodies overlap, the one that it went deepest into first need not be the one that it met first.
        let overlapping =
            touches.iter().find(|pass| Some(pass.target) == self.hit && first.at.distance(pass.at) < OVERLAP);
        OnScreen::Hit(overlapping.unwrap_or(first).target)
    }

    /// Whether only its rim met a target, with no hit, on the server and on any screen. Its centre did not see that.
    pub(super) fn is_out_of_sight(&self, subject: &Subject<'_>, target: ActorId) -> bool {
        let Subject { case, scene, weapon } = *subject;
        let meets_with_rim = |timeline, fired| {
            let search = Search { timeline, fired, radius: weapon.radius, max_gap: -TOLERANCE };
            search.nearest(&self.flight.knots, |pose| pose.id() == target).is_some_and(|pass| pass.gap > -weapon.radius)
        };
        // Where the screen is not known, a miss that the shooter saw explains it as well.
        let on_screen = |screen| meets_with_rim(screen, case.requested.time());
        weapon.radius > 0.0
            && case.direct_hits(self.number).all(|hit| hit.target != target)
            && meets_with_rim(scene.server, case.shot().time())
            && (subject.tolerance().is_none() || subject.screen().is_some_and(on_screen))
    }

    /// Nothing else but its shooter's word takes a pellet through a target that it may hit.
    fn find_seen_miss(&self, subject: &Subject<'_>) -> Option<Pass> {
        let Subject { case, scene, weapon } = *subject;
        let was_hit = |target: ActorId| case.direct_hits(self.number).any(|hit| hit.target == target);
        let search =
            Search { timeline: scene.server, fired: case.shot().time(), radius: weapon.radius, max_gap: -TOLERANCE };
        search
            .nearest(&self.flight.knots, |pose| subject.may_hit(pose) && !was_hit(pose.id()))
            .filter(|pass| !self.is_out_of_sight(subject, pass.target))
    }

    /// Sets `pass` and `cut_short` to what best explains a miss. If the screen showed a hit, only that target counts.
    fn find_nearest_miss(&mut self, subject: &Subject<'_>) {
        let aimed_at = self.on_screen.target();
        let counts =
            |pose: &TargetPose<'_>| aimed_at.map_or_else(|| subject.may_hit(pose), |target| pose.id() == target);
        let Flight { knots, beyond, .. } = &self.flight;
        let (timeline, fired) = (subject.scene.server, subject.case.shot().time());
        let touching = Search { timeline, fired, radius: subject.weapon.radius, max_gap: 0.0 };

        if self.is_explained_by_seen_miss() {
            self.pass = self.seen_to_miss;
            return;
        }
        // It would have hit someone, but for cover or its range.
        self.pass = touching.all(beyond, counts).into_iter().min_by(|a, b| a.age.total_cmp(&b.age));
        if self.pass.is_some() {
            self.cut_short = true;
            return;
        }
        // It went through someone that it may not hit.
        let is_spared = |pose: &TargetPose<'_>| subject.is_other_target(pose) && !subject.may_hit(pose);
        if aimed_at.is_none()
            && let Some(through) = touching.nearest(knots, is_spared)
        {
            self.pass = Some(through);
            return;
        }
        let max_gap = if aimed_at.is_some() { f64::MAX } else { FAR };
        let flown = Search { max_gap, ..touching }.nearest(knots, counts);
        // A flight that ends in front of a target has not passed it, so the gap is taken where it would have.
        let max_gap = flown.map_or(max_gap, |pass| pass.gap - TOLERANCE);
        let nearer_beyond = Search { max_gap, ..touching }.nearest(beyond, counts);
        self.pass = nearer_beyond.or(flown);
        self.cut_short = nearer_beyond.is_some();
    }
}
