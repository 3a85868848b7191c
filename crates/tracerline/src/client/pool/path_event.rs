//! The things that happen along one pellet's flight, whoever found them.

use glam::DVec3;

use crate::base::id::ActorId;
use crate::base::name::Material;
use crate::base::quantise::Point;
use crate::client::effect::{Effect, Impact, ReleaseCause, Struck};
use crate::model::anchor::Anchor;
use crate::model::contact::{Contact, Outcome};
use crate::model::course::CourseChange;
use crate::model::ending::{Ending, EndingKind};
use crate::model::leg::Leg;
use crate::model::leg::Wear;
use crate::model::shot::Source;
use crate::model::weapon::abilities::OnTarget;
use crate::model::weapon::entry::WeaponEntry;
use crate::model::weapon::validate::{MAX_LIFETIME, MAX_SPEED};

/// Two strikes on the level this near to each other, in metres and in seconds, are the same one.
pub(crate) const SAME_PLACE: f64 = 0.05;
pub(crate) const SAME_AGE: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FoundBy {
    /// This machine's own rays.
    LevelTrace,
    /// This machine's test of its own shot against the poses on screen.
    Prediction,
    /// Only this is never taken back.
    Server,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PathEventKind {
    Impact(Struck, Outcome),
    /// The server's word on where the pellet burst. Any event that ends the flight sets the blast off.
    Blast,
    /// It has lost what it rested on, or is taken up from a state on its first course.
    Fall,
    /// It flies on in another way.
    Relaunch(CourseChange),
    /// A target or a mover carries it from here on.
    Attach(Anchor),
    /// The server's game, its shooter or its proximity fuse ends it.
    Ended {
        bursts: bool,
    },
    /// The flight's range or lifetime runs out.
    Expiry,
    /// The server waits for the shooter's word. Until that is undone, the pellet is drawn no further.
    Hold,
    /// Undoes the hold of the same age, even if that comes later.
    Release,
}

/// Whether an event's effect is given to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visibility {
    /// Not yet.
    Pending,
    Shown,
    /// Never: it came too late, or has no effect.
    Skipped,
}

/// A [`Visibility`], with the place that the game was given, which a retraction must repeat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Showing {
    Pending,
    Shown(DVec3),
    Skipped,
}

impl Showing {
    #[inline]
    pub fn new(visibility: Visibility, at: DVec3) -> Self {
        match visibility {
            Visibility::Pending => Self::Pending,
            Visibility::Shown => Self::Shown(at),
            Visibility::Skipped => Self::Skipped,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PathEvent {
    pub age: f64,
    pub kind: PathEventKind,
    /// `None` where the place is to be read from the curve.
    pub at: Option<DVec3>,
    /// Only cover has one.
    pub normal: Option<DVec3>,
    /// How the pellet flies on, after it has bounced off cover or gone through.
    pub next: Option<Leg>,
    /// For so many seconds it goes on unseen inside cover that stops it, and can meet targets there.
    pub sinks_for: f64,
    /// A state stands for every turn before this age. Negative for any other event.
    pub replaces_until: f32,
    pub found_by: FoundBy,
    pub showing: Showing,
    /// It lies on a path that has been given up. It is retracted unless the new path finds it again.
    /// Never true of the server's.
    pub invalidated: bool,
}

impl PathEvent {
    #[inline]
    pub fn new(age: f64, kind: PathEventKind, at: Option<DVec3>, found_by: FoundBy) -> Self {
        Self {
            age,
            kind,
            at,
            normal: None,
            next: None,
            sinks_for: 0.0,
            replaces_until: -1.0,
            found_by,
            showing: Showing::Pending,
            invalidated: false,
        }
    }

    #[inline]
    pub fn expiry(age: f64) -> Self {
        Self::new(age, PathEventKind::Expiry, None, FoundBy::LevelTrace)
    }

    pub fn of_contact(contact: &Contact, found_by: FoundBy) -> Self {
        let kind = PathEventKind::Impact(cover(contact.material, contact.surface, contact.mover), contact.outcome);
        let event = Self::new(contact.age, kind, Some(contact.at), found_by);
        Self { normal: Some(contact.normal), next: contact.next, sinks_for: contact.sinks_for, ..event }
    }

    /// `None` for an ending that is no event, and for a leg that this weapon's pellets cannot fly.
    pub fn of_ending(ending: &Ending, origin: Point, entry: &WeaponEntry) -> Option<Self> {
        let age = ending.age(entry);
        match ending.kind {
            EndingKind::Hit { target, stops, at } => Some(Self::told_hit(age, target, stops, at)),
            EndingKind::CreditedHit { target, stops, at } => Some(Self::told_hit(age, target, stops, Some(at))),
            EndingKind::Ended { bursts } => {
                Some(Self::new(age, PathEventKind::Ended { bursts }, None, FoundBy::Server))
            }
            EndingKind::Relaunched(relaunched) => {
                Some(Self::relaunch(relaunched.leg(age, origin, entry), relaunched.course, FoundBy::Server))
            }
            EndingKind::Attached { offset, anchor } => {
                Some(Self::attach(age, offset.position(origin), anchor, FoundBy::Server))
            }
            EndingKind::Cover(strike) => {
                if strike.next.is_some_and(|leg| !can_fly(&leg, age, entry)) {
                    return None;
                }
                let falls = strike.outcome == Outcome::Stopped && strike.next.is_some_and(|leg| !leg.wear.resting);
                let struck = cover(strike.material, strike.surface, strike.mover);
                let kind = if falls { PathEventKind::Fall } else { PathEventKind::Impact(struck, strike.outcome) };
                let event = Self::new(age, kind, Some(strike.at.position()), FoundBy::Server);
                Some(Self { normal: Some(strike.normal.direction()), next: strike.next, ..event })
            }
            EndingKind::Blast { at } => {
                Some(Self::new(age, PathEventKind::Blast, Some(at.position()), FoundBy::Server))
            }
            EndingKind::Held | EndingKind::Released => {
                let kind = if ending.kind == EndingKind::Held { PathEventKind::Hold } else { PathEventKind::Release };
                // A step early, or rounding could put a hold behind the strike that it is to keep back.
                Some(Self::new((age - entry.steps_per_second().recip()).max(0.0), kind, None, FoundBy::Server))
            }
            EndingKind::ServerTraced | EndingKind::OwnedBy(_) | EndingKind::State(_) | EndingKind::Gone => None,
        }
    }

    pub fn relaunch(leg: Leg, change: CourseChange, found_by: FoundBy) -> Self {
        Self { next: Some(leg), ..Self::new(leg.age, PathEventKind::Relaunch(change), None, found_by) }
    }

    pub fn attach(age: f64, at: DVec3, anchor: Anchor, found_by: FoundBy) -> Self {
        let rest = Leg { age, wear: Wear { resting: true, ..Wear::NONE }, ..Leg::new(at, DVec3::ZERO) };
        Self { next: Some(rest), ..Self::new(age, PathEventKind::Attach(anchor), None, found_by) }
    }

    fn told_hit(age: f64, target: ActorId, stops: bool, at: Option<Point>) -> Self {
        let kind =
            PathEventKind::Impact(Struck::Target(target), if stops { Outcome::Stopped } else { Outcome::Pierced });
        Self::new(age, kind, at.map(Point::position), FoundBy::Server)
    }

    /// Whether it is a change to the flight, and no work of cover's or of the weapon's limits.
    #[inline]
    pub fn is_change(&self) -> bool {
        matches!(self.kind, PathEventKind::Relaunch(_) | PathEventKind::Attach(_) | PathEventKind::Ended { .. })
    }

    pub fn is_state(&self) -> bool {
        self.replaces_until >= 0.0
    }

    pub fn only_steers(&self) -> bool {
        matches!(self.kind, PathEventKind::Relaunch(change) if change.only_steers())
    }

    pub fn ends_flight(&self) -> bool {
        let pierces = matches!(self.kind, PathEventKind::Impact(Struck::Target(_), Outcome::Pierced));
        self.next.is_none() && !pierces && !self.is_about_a_hold()
    }

    /// The age up to which the pellet can meet targets, if this ends its flight.
    pub fn spent_at(&self) -> f64 {
        self.age + self.sinks_for
    }

    pub fn is_about_a_hold(&self) -> bool {
        matches!(self.kind, PathEventKind::Hold | PathEventKind::Release)
    }

    #[inline]
    pub fn is_impact(&self) -> bool {
        matches!(self.kind, PathEventKind::Impact(..))
    }

    /// Whether it undoes `hold`.
    pub fn releases(&self, hold: &Self) -> bool {
        let is_final_hit = self.found_by == FoundBy::Server && self.target().is_some() && self.ends_flight();
        hold.kind == PathEventKind::Hold
            && (is_final_hit || (self.kind == PathEventKind::Release && self.age == hold.age))
    }

    /// Why the tracer is released, if this ends the flight.
    #[inline]
    pub fn release_cause(&self) -> ReleaseCause {
        match self.kind {
            PathEventKind::Impact(..) => ReleaseCause::Impact,
            PathEventKind::Ended { .. } => ReleaseCause::Ended,
            _ => ReleaseCause::Expired,
        }
    }

    pub fn is_shown(&self) -> bool {
        matches!(self.showing, Showing::Shown(_))
    }

    /// The target that it is a hit on.
    pub fn target(&self) -> Option<ActorId> {
        if let PathEventKind::Impact(Struck::Target(target), _) = self.kind { Some(target) } else { None }
    }

    /// Whether it is the same ending, delivered again.
    pub fn repeats(&self, other: &Self) -> bool {
        self.found_by == other.found_by && self.age == other.age && self.kind == other.kind && self.next == other.next
    }

    /// Whether the two are one impact or one change, found twice.
    pub fn matches(&self, other: &Self) -> bool {
        let (PathEventKind::Impact(struck, _), PathEventKind::Impact(other_struck, _)) = (self.kind, other.kind) else {
            return match (self.kind, other.kind) {
                (PathEventKind::Attach(_), PathEventKind::Attach(_))
                | (PathEventKind::Ended { .. }, PathEventKind::Ended { .. }) => true,
                (PathEventKind::Relaunch(_), _) => self.kind == other.kind && self.next == other.next,
                _ => false,
            };
        };
        match (struck, other_struck) {
            // Surface ids may differ between machines, so the place decides.
            (Struck::Level { material, .. }, Struck::Level { material: other_material, .. }) => {
                let near = self.at.zip(other.at).is_some_and(|(at, other_at)| at.distance(other_at) < SAME_PLACE);
                material == other_material && near && (self.age - other.age).abs() < SAME_AGE
            }
            _ => struck == other_struck,
        }
    }

    /// A path has a bounce off a target as one off a mover, and a hit that sticks as one that flies on.
    #[inline(always)]
    fn impact_as_shown(&self, entry: &WeaponEntry) -> Option<(Struck, Outcome)> {
        let PathEventKind::Impact(struck, outcome) = self.kind else { return None };
        Some(match (struck, entry.weapon.on_target) {
            (Struck::Mover { material: Material::TARGET, id }, OnTarget::Bounce) => (Struck::Target(id), outcome),
            (Struck::Target(_), OnTarget::Stick) if entry.weapon.pierce == 0 => (struck, Outcome::Stopped),
            _ => (struck, outcome),
        })
    }

    /// Gives the game its impact, for a pellet that comes to `at` with this velocity.
    #[inline(always)]
    pub fn show(
        &self,
        at: DVec3,
        velocity: DVec3,
        source: Source,
        entry: &WeaponEntry,
        predicted: bool,
        effects: &mut Vec<Effect>,
    ) {
        if let Some((struck, outcome)) = self.impact_as_shown(entry) {
            let cue = entry.cue(source.style, struck.material());
            let direction = velocity.normalize_or_zero();
            // A target has no normal, and faces the pellet.
            let normal = self.normal.unwrap_or(-direction).into();
            let (at, direction) = (at.into(), direction.into());
            effects.push(Effect::Impact(Impact { source, cue, at, normal, direction, struck, outcome, predicted }));
        }
    }

    /// Takes back its impact, if that was shown.
    pub fn retract(&mut self, source: Source, effects: &mut Vec<Effect>) {
        if let (Showing::Shown(at), PathEventKind::Impact(..)) = (self.showing, self.kind) {
            effects.push(Effect::Retract { source, at: at.into() });
            self.showing = Showing::Pending;
        }
    }
}

/// A leg comes from a packet, and a wild one would take for ever to trace.
pub(crate) fn can_fly(leg: &Leg, after: f64, entry: &WeaponEntry) -> bool {
    let in_time = leg.age + 1e-9 >= after && leg.age <= MAX_LIFETIME;
    in_time && (entry.is_instant() || leg.velocity.length() <= 10.0 * MAX_SPEED)
}

fn cover(material: Material, surface: u64, mover: Option<ActorId>) -> Struck {
    match mover {
        Some(id) => Struck::Mover { material, id },
        None => Struck::Level { material, surface },
    }
}
