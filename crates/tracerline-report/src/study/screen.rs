//! What one pellet did on its shooter's screen.

use glam::DVec3;
use tracerline::playback::PredictedStop;
use tracerline::{ActorId, Material, Zone};

use super::flight::Manner;
use super::passes::{Pass, Search};
use super::pellet::{Pellet, TOLERANCE};

/// Two passes this near to each other may be of bodies that overlap, in metres.
const OVERLAP: f64 = 1.0;
/// Two machines' flights are the same while they are this near to each other, in metres.
const SAME_FLIGHT: f64 = 0.05;
/// Two machines' strikes this near to each other are on the same cover, in metres.
const SAME_COVER: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(crate) enum OnScreen {
    /// The recording does not tell.
    Unknown,
    Missed,
    /// The first target that it hit.
    Hit(ActorId),
    /// It hit the same target as on the server, but in this zone.
    OtherZone(ActorId, Zone),
    /// Before any hit, cover that it did not meet on the server stopped or turned it.
    Stopped(Stop),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub age: f64,
    pub at: DVec3,
    pub material: Material,
    pub mover: Option<ActorId>,
}

impl OnScreen {
    pub fn target(self) -> Option<ActorId> {
        match self {
            Self::Hit(target) | Self::OtherZone(target, _) => Some(target),
            Self::Unknown | Self::Missed | Self::Stopped(_) => None,
        }
    }
}

impl Stop {
    /// As a pass of its mover's first hitbox.
    pub fn pass(&self) -> Option<Pass> {
        let Self { age, at, .. } = *self;
        Some(Pass { target: self.mover?, hitbox: 0, zone: Zone(0), gap: 0.0, age, path: 0.0, at, surface: at })
    }
}

impl Pellet<'_> {
    /// Takes the client's own prediction, or else flies the pellet through the poses that the client drew.
    pub(super) fn find_on_screen(&self) -> OnScreen {
        let Some(drawn) = self.on_drawn_poses() else { return OnScreen::Unknown };
        if let Some(&(_, target)) = self.subject.case.predicted.iter().find(|(number, _)| *number == self.number) {
            return self.hit_on_screen(drawn, target);
        }
        // Cover behind the server's first hit is not why the screen differs.
        let first_hit = self.subject.case.direct_hits(self.number).next();
        let reached = first_hit.map_or(self.flight.last().age, |hit| self.age_of(hit));
        let stop = self.predicted_stop().or_else(|| self.drawn_mover(drawn)).filter(|stop| stop.age < reached);
        let touch = self.first_touch(drawn).filter(|touch| stop.is_none_or(|stop| touch.age < stop.age));
        match (touch, stop) {
            (Some(touch), _) => self.hit_on_screen(drawn, touch.target),
            (None, Some(stop)) => OnScreen::Stopped(stop),
            (None, None) if drawn.timeline.known_until >= drawn.fired + self.flight.last().age => OnScreen::Missed,
            (None, None) => OnScreen::Unknown,
        }
    }

    fn first_touch(&self, drawn: Search<'_>) -> Option<Pass> {
        let knots = self.flight.through_its_target();
        let mut touches = drawn.within(TOLERANCE).all(&knots, |pose, course| self.may_hit(pose, course));
        touches.retain(|pass| !self.is_out_of_sight(pass.target) && !self.has_struck(pass.target));
        // A graze that is too close to call goes the server's way.
        touches.retain(|pass| pass.gap < -TOLERANCE || Some(pass.target) == self.hit);
        let first = touches.iter().min_by(|a, b| a.age.total_cmp(&b.age))?;
        // Where two bodies overlap, the one that it went deepest into first need not be the one that it met first.
        let overlaps = |pass: &&Pass| Some(pass.target) == self.hit && first.at.distance(pass.at) < OVERLAP;
        Some(*touches.iter().find(overlaps).unwrap_or(first))
    }

    /// The first stop that the client showed and the server did not find, while both had the same flight.
    fn predicted_stop(&self) -> Option<Stop> {
        let strikes = self.flight.contacts.iter().filter(|contact| contact.manner != Manner::Pierced);
        let is_near = |stop: &PredictedStop, metres: f64| {
            strikes.clone().any(|contact| DVec3::from(contact.strike.at).distance(stop.at.into()) < metres)
        };
        let mut stops = self.subject.case.predicted_stops.iter().filter(|stop| stop.pellet == self.number);
        let stop = stops.find(|stop| !is_near(stop, SAME_FLIGHT))?;
        let is_same_mover = stop.mover.is_some() && strikes.clone().any(|contact| contact.strike.mover == stop.mover);
        if is_same_mover || is_near(stop, SAME_COVER) {
            return None;
        }
        let (at, PredictedStop { material, mover, .. }) = (stop.at.into(), *stop);
        Some(Stop { age: self.flight.age_near(at, SAME_FLIGHT)?, at, material, mover })
    }

    /// The first drawn mover that would have stopped it, of those that it did not meet on the server.
    fn drawn_mover(&self, drawn: Search<'_>) -> Option<Stop> {
        let search = Search { from_rim: false, max_gap: -TOLERANCE, ..drawn };
        let entries = search.entries(&self.flight.knots, |pose, course| {
            course.cannot_pierce(&self.subject, pose) && !self.has_struck(pose.id())
        });
        let Pass { target, age, at, .. } = entries.into_iter().min_by(|a, b| a.age.total_cmp(&b.age))?;
        let material = drawn.timeline.bare_pose(target, drawn.fired + age)?.material?;
        Some(Stop { age, at, material, mover: Some(target) })
    }

    fn hit_on_screen(&self, drawn: Search<'_>, target: ActorId) -> OnScreen {
        let Some(hit) = self.pass.filter(|hit| hit.target == target) else { return OnScreen::Hit(target) };
        // A cheat's claim comes before its screen's own.
        let mut claims = self.subject.case.claims.iter().map(|(_, claim)| claim);
        let zone = match claims.rfind(|claim| (claim.pellet, claim.target) == (self.number, target)) {
            Some(claim) => Some(claim.zone).filter(|&zone| zone != hit.zone),
            // If the server's own poses give that zone too, cover or rounding chose, and not the screen.
            None => self.other_zone(drawn, &hit).filter(|&zone| self.other_zone(self.on_server(), &hit) != Some(zone)),
        };
        zone.map_or(OnScreen::Hit(target), |zone| OnScreen::OtherZone(target, zone))
    }

    /// The zone that it plainly hits on some poses, if that is not the zone of the server's hit.
    fn other_zone(&self, poses: Search<'_>, hit: &Pass) -> Option<Zone> {
        let priority = &self.flight.courses.at(hit.age).weapon.priority;
        let rank = |pass: &Pass| priority.iter().position(|name| Zone::named(name) == pass.zone).unwrap_or(usize::MAX);
        let order = |a: &Pass, b: &Pass| rank(a).cmp(&rank(b)).then(a.age.total_cmp(&b.age));
        let knots = self.flight.through_its_target();
        let entries = |max_gap| poses.within(max_gap).entries(&knots, |pose, _| pose.id() == hit.target).into_iter();
        let other = entries(-TOLERANCE).min_by(order).filter(|first| first.zone != hit.zone)?;
        let same = entries(TOLERANCE).filter(|pass| pass.zone == hit.zone).min_by(order);
        same.is_none_or(|same| order(&other, &same).is_lt()).then_some(other.zone)
    }
}
