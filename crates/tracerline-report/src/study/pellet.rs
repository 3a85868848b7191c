//! What one pellet hit or missed on the server.

use glam::DVec3;
use tracerline::playback::OpenFlight;
use tracerline::{ActorId, Hit, Speed, TargetPose};

use super::blast::Burst;
use super::course::{Course, Spared};
use super::flight::{End, Flight, Manner};
use super::passes::{BESIDE, Pass, Search};
use super::scene::Subject;
use super::screen::OnScreen;
use super::search::first_where;
use super::walk;

/// A pellet that comes no nearer than this to anyone has missed nobody in particular, in metres.
pub(crate) const FAR: f64 = 5.0;
/// Nearer to a hitbox's surface than this, the report's own rounding cannot tell a hit from a miss.
pub(crate) const TOLERANCE: f64 = 0.003;
/// Ages this near to each other, in seconds, are of one event.
pub(crate) const SAME_AGE: f64 = 1e-3;
/// A pellet has left a pass behind once it is this far on, or as far as the gap was wide.
const LEFT_BEHIND: f64 = 0.5;
/// A miss by less than this, in metres, is worth telling even of a pellet that went on to burst.
const CLOSE: f64 = 1.0;

pub(crate) struct Pellet<'a> {
    pub(super) subject: Subject<'a>,
    pub number: u16,
    pub flight: Flight<'a>,
    /// The first target that it hit on the server.
    pub hit: Option<ActorId>,
    pub on_screen: OnScreen,
    /// Where it met its first target, or else came nearest to the one that it missed.
    pub pass: Option<Pass>,
    /// That pass lies on the part of the flight that cover or its range cut off.
    pub cut_short: bool,
    /// Where it went through a recorded target with no hit, since its shooter vouched for a miss.
    pub seen_to_miss: Option<Pass>,
    pub burst: Option<Burst>,
}

impl<'a> Pellet<'a> {
    pub(super) fn follow(subject: Subject<'a>, number: u16, open_air: OpenFlight<'a>) -> Self {
        let hit = subject.case.direct_hits(number).next();
        let mut pellet = Self {
            subject,
            number,
            flight: walk::join(subject, number, open_air),
            hit: hit.map(|hit| hit.target),
            on_screen: OnScreen::Unknown,
            pass: hit.map(|hit| Pass::of_hit(hit, subject.case.shot().time(), subject.scene.server)),
            cut_short: false,
            seen_to_miss: None,
            burst: None,
        };
        if pellet.flight.end == End::NotFlown {
            return pellet;
        }
        pellet.on_screen = pellet.find_on_screen();
        pellet.burst = pellet.find_burst();
        if subject.tolerance().is_some() {
            pellet.seen_to_miss = pellet.find_seen_miss();
        }
        if hit.is_none() {
            (pellet.pass, pellet.cut_short) = pellet.find_miss();
        }
        if pellet.is_undecided() && !matches!(pellet.on_screen, OnScreen::Stopped(_)) {
            pellet.on_screen = OnScreen::Unknown;
        }
        pellet
    }

    /// The recording ends before it has hit or passed anyone.
    pub fn is_undecided(&self) -> bool {
        let left_behind = |pass: Pass| pass.at.distance(self.flight.last().position.into()) > pass.gap.max(LEFT_BEHIND);
        self.flight.end == End::Flying && self.hit.is_none() && !self.pass.is_some_and(left_behind)
    }

    /// It hit nobody, and its pass is the one that its shooter saw miss.
    pub fn is_explained_by_seen_miss(&self) -> bool {
        self.hit.is_none()
            && self.seen_to_miss.is_some_and(|pass| self.on_screen.target().is_none_or(|drawn| drawn == pass.target))
    }

    /// Whether it burst, and nothing on its way there is worth telling: it hit nobody on either side, and was not
    /// about to. Whom a grenade rolls past is not.
    pub fn is_its_blast(&self) -> bool {
        let Some(burst) = &self.burst else { return false };
        if self.hit.is_some() || self.on_screen.target().is_some() {
            return false;
        }
        let Some(pass) = self.pass.filter(|pass| self.flight.courses.at(pass.age).weapon.damage > 0.0) else {
            return true;
        };
        let obstacle = self.flight.obstacle();
        if self.cut_short {
            return pass.gap > 0.0 || obstacle.is_none_or(|obstacle| obstacle.manner != Manner::Stopped);
        }
        let has_bounced = obstacle.is_some_and(|obstacle| obstacle.age < pass.age);
        pass.gap > CLOSE || has_bounced || (pass.gap > TOLERANCE && pass.at.distance(burst.at) < CLOSE)
    }

    /// Whether it counts towards agreement: its shooter's screen is known, and it hit someone on either side.
    pub fn is_compared(&self) -> bool {
        self.disagrees() || self.on_screen.target().is_some()
    }

    pub fn disagrees(&self) -> bool {
        match self.on_screen {
            OnScreen::Unknown => false,
            OnScreen::Missed | OnScreen::Hit(_) => self.on_screen.target() != self.hit,
            OnScreen::OtherZone(..) | OnScreen::Stopped(_) => true,
        }
    }

    /// Why it could not hit the target of a pass, if it could not.
    pub fn spared(&self, pass: &Pass) -> Option<Spared> {
        let Subject { case, scene, .. } = self.subject;
        let pose = scene.server.last_pose(pass.target, case.shot().time() + pass.age)?;
        self.flight.courses.at(pass.age).spares(&self.subject, &pose)
    }

    /// Whether it came within [`FAR`] of anyone that it may hit, in its line of fire or not.
    pub fn came_near_anyone(&self) -> bool {
        self.on_server().within(FAR).nearest(&self.flight.knots, |pose, course| self.may_hit(pose, course)).is_some()
    }

    /// Whether only its rim met a target, with no hit, on the server and on any screen. Its centre did not see that.
    pub fn is_out_of_sight(&self, target: ActorId) -> bool {
        let meets_with_rim = |search: Search<'_>| {
            let radius = |pass: &Pass| self.flight.courses.at(pass.age).radius_at(pass.age);
            let pass = search.within(-TOLERANCE).nearest(&self.flight.knots, |pose, _| pose.id() == target);
            pass.is_some_and(|pass| pass.gap > -radius(&pass))
        };
        // Where the screen is not known, a miss that the shooter saw explains it as well.
        self.is_wide()
            && self.subject.case.direct_hits(self.number).all(|hit| hit.target != target)
            && meets_with_rim(self.on_server())
            && (self.subject.tolerance().is_none() || self.on_drawn_poses().is_some_and(meets_with_rim))
    }

    /// From where the flight was cut short to where it would have entered the hitbox of a pass, in metres.
    pub fn way_in(&self, pass: &Pass) -> f64 {
        let Subject { case, scene, .. } = self.subject;
        let from = DVec3::from(self.flight.beyond.first().unwrap_or(&self.flight.last()).position);
        let distance = from.distance(pass.at);
        let Some((path, fraction)) = pass.path_in(scene.server, case.shot().time()) else { return distance };
        let gap = |along: f64| path.distance(pass.hitbox, fraction, from.lerp(pass.at, along));
        // A wide pellet's rim may reach through the cover, and then its centre's way counts.
        let radius = Some(self.flight.courses.at(pass.age).radius_at(pass.age)).filter(|&radius| gap(0.0) > radius);
        distance * first_where(|along| gap(along) <= radius.unwrap_or(0.0), 1.0)
    }

    /// The age of one of its hits.
    pub fn age_of(&self, hit: &Hit) -> f64 {
        let by_time = hit.time - self.subject.case.shot().time();
        match self.subject.weapon.speed {
            // An instant flight is shorter than the rounding of its time.
            Speed::Instant => self.flight.age_near(hit.at.into(), TOLERANCE).unwrap_or(by_time),
            Speed::Finite(_) => by_time,
        }
    }

    /// A search for touches on the server's poses.
    pub(super) fn on_server(&self) -> Search<'_> {
        let Subject { case, scene, .. } = self.subject;
        let courses = &self.flight.courses;
        Search { timeline: scene.server, fired: case.shot().time(), courses, from_rim: true, max_gap: 0.0 }
    }

    /// The same on the poses that its shooter drew.
    pub(super) fn on_drawn_poses(&self) -> Option<Search<'_>> {
        Some(Search { timeline: self.subject.screen()?, fired: self.subject.case.requested.time(), ..self.on_server() })
    }

    pub(super) fn may_hit(&self, pose: &TargetPose<'_>, course: &Course<'_>) -> bool {
        course.may_hit(&self.subject, pose)
    }

    fn is_wide(&self) -> bool {
        [self.flight.courses.at(0.0), self.flight.courses.last()].iter().any(|course| course.radius_at(1.0) > 0.0)
    }

    /// Nothing else but the game's rules or its shooter's word takes a pellet through a target that it may hit.
    fn find_seen_miss(&self) -> Option<Pass> {
        let case = self.subject.case;
        let was_met = |target: ActorId| {
            case.direct_hits(self.number).any(|hit| hit.target == target)
                || case.rules_spared(self.number, target, false)
        };
        let search = self.on_server().within(-TOLERANCE);
        let pass = search.nearest(&self.flight.knots, |pose, course| self.may_hit(pose, course) && !was_met(pose.id()));
        pass.filter(|pass| !self.is_out_of_sight(pass.target))
    }

    /// The pass that best explains a miss, and whether the flight was cut short of it.
    fn find_miss(&self) -> (Option<Pass>, bool) {
        let Flight { knots, beyond, .. } = &self.flight;
        if self.is_explained_by_seen_miss() {
            return (self.seen_to_miss, false);
        }
        // If the screen showed a hit, only that target counts.
        let aimed_at = self.on_screen.target();
        let counts = |pose: &TargetPose<'_>, course: &Course<'_>| {
            aimed_at.map_or_else(|| self.may_hit(pose, course), |target| pose.id() == target)
        };
        if let Some(pass) = self.find_harmless_touch().filter(|pass| aimed_at.is_none_or(|id| id == pass.target)) {
            return (Some(pass), false);
        }
        // It would have hit someone, but for cover or its range.
        let touching = self.on_server();
        if let Some(pass) = touching.all(beyond, counts).into_iter().min_by(|a, b| a.age.total_cmp(&b.age)) {
            return (Some(pass), true);
        }
        if let Some(pass) = self.find_spared_touch().filter(|_| aimed_at.is_none()) {
            return (Some(pass), false);
        }
        let [flown, unflown] = [knots, beyond].map(|knots| match aimed_at {
            Some(_) => touching.within(f64::MAX).nearest(knots, counts),
            None => touching.within(FAR).likeliest(knots, counts),
        });
        // A flight that ends in front of a target has not passed it, so the gap is taken where it would have.
        let is_better = |unflown: &Pass| match flown {
            Some(flown) if flown.target == unflown.target => unflown.gap < flown.gap - TOLERANCE,
            Some(flown) => unflown.aim_error() < flown.aim_error(),
            None => true,
        };
        match unflown.filter(is_better) {
            Some(pass) => (Some(pass), true),
            // With nobody in its line of fire, its rim may still have met someone at its start.
            None => (flown.or_else(|| touching.nearest(knots, counts)), false),
        }
    }

    /// Where it bounced off a target, or the game's rules kept it from hitting one.
    fn find_harmless_touch(&self) -> Option<Pass> {
        let case = self.subject.case;
        if case.meetings.is_empty() && self.flight.contacts.iter().all(|contact| contact.strike.mover.is_none()) {
            return None;
        }
        let was_met = |id: ActorId| self.has_struck(id) || case.rules_spared(self.number, id, false);
        // A claimed touch may lie as far off as the slack.
        let search = self.on_server().within(FAR);
        search.nearest(&self.flight.knots, |pose, _| pose.material().is_none() && was_met(pose.id()))
    }

    /// Where it went through someone that it may not hit.
    fn find_spared_touch(&self) -> Option<Pass> {
        let is_spared = |pose: &TargetPose<'_>, course: &Course<'_>| {
            pose.material().is_none() && course.spares(&self.subject, pose).is_some_and(|why| why != Spared::Own)
        };
        self.on_server().nearest(&self.flight.knots, is_spared).filter(|pass| pass.path > BESIDE)
    }

    /// Whether it met a mover or a target as cover.
    pub fn has_struck(&self, id: ActorId) -> bool {
        self.flight.contacts.iter().any(|contact| contact.strike.mover == Some(id))
    }
}
