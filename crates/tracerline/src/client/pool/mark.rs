//! The things that happen along one pellet's flight, whoever found them.

use glam::DVec3;

use crate::base::id::ActorId;
use crate::base::name::Material;
use crate::client::effect::Struck;
use crate::model::contact::{Contact, Outcome};
use crate::model::ending::{Ending, EndingKind};
use crate::model::leg::Leg;
use crate::model::weapon::entry::WeaponEntry;
use crate::model::weapon::validate::MAX_SPEED;

/// Two strikes on the level this near to each other, in metres and in seconds, are the same one.
const SAME_PLACE: f64 = 0.05;
const SAME_AGE: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finder {
    /// This machine's own rays.
    Level,
    /// This machine's test of its own shot against the poses on screen.
    Prediction,
    Server,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Happening {
    Impact(Struck, Outcome),
    Blast,
    Expiry,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Showing {
    Due,
    /// With the place that the game was given.
    Shown(DVec3),
    /// It came too late to be worth showing.
    Skipped,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PathEvent {
    pub age: f64,
    pub what: Happening,
    /// `None` where the place is to be read from the curve.
    pub at: Option<DVec3>,
    pub normal: Option<DVec3>,
    pub next: Option<Leg>,
    pub finder: Finder,
    pub showing: Showing,
    /// It lies on a path that has been given up. It is retracted unless the new path finds it again.
    pub invalidated: bool,
}

impl PathEvent {
    pub fn new(age: f64, what: Happening, at: Option<DVec3>, finder: Finder) -> Self {
        Self { age, what, at, normal: None, next: None, finder, showing: Showing::Due, invalidated: false }
    }

    pub fn of_contact(contact: &Contact, finder: Finder) -> Self {
        let what = Happening::Impact(cover(contact.material, contact.surface, contact.mover), contact.outcome);
        Self {
            normal: Some(contact.normal),
            next: contact.next,
            ..Self::new(contact.age, what, Some(contact.at), finder)
        }
    }

    /// `None` for a notice, and for a turn that this weapon's flights cannot take.
    pub fn of_ending(ending: &Ending, entry: &WeaponEntry) -> Option<Self> {
        let age = ending.age(entry);
        let mark = |what: Happening, at: Option<DVec3>| Self::new(age, what, at, Finder::Server);
        match ending.kind {
            EndingKind::Hit { target, stops, at } => {
                let outcome = if stops { Outcome::Stopped } else { Outcome::Pierced };
                Some(mark(Happening::Impact(Struck::Target(target), outcome), at.map(|at| at.position())))
            }
            EndingKind::Cover(strike) => {
                let what = Happening::Impact(cover(strike.material, strike.surface, strike.mover), strike.outcome);
                let (normal, next) = (Some(strike.normal.direction()), strike.next);
                let flyable = |leg: Leg| {
                    let in_time = leg.age + 1e-9 >= age && leg.age <= entry.weapon.lifetime;
                    in_time && (entry.is_instant() || leg.velocity.length() <= 10.0 * MAX_SPEED)
                };
                next.is_none_or(flyable).then(|| Self { normal, next, ..mark(what, Some(strike.at.position())) })
            }
            EndingKind::Blast { at } => Some(mark(Happening::Blast, Some(at.position()))),
            EndingKind::ServerTraced => None,
        }
    }

    pub fn ends_flight(&self) -> bool {
        self.next.is_none() && !matches!(self.what, Happening::Impact(Struck::Target(_), Outcome::Pierced))
    }

    pub fn is_shown(&self) -> bool {
        matches!(self.showing, Showing::Shown(_))
    }

    pub fn target(&self) -> Option<ActorId> {
        if let Happening::Impact(Struck::Target(target), _) = self.what { Some(target) } else { None }
    }

    /// Whether two finders have found the same thing.
    pub fn matches(&self, other: &Self) -> bool {
        let (Happening::Impact(struck, _), Happening::Impact(other_struck, _)) = (self.what, other.what) else {
            return false;
        };
        match (struck, other_struck) {
            (Struck::Level { material, .. }, Struck::Level { material: other_material, .. }) => {
                let near = self.at.zip(other.at).is_some_and(|(at, other_at)| at.distance(other_at) < SAME_PLACE);
                material == other_material && near && (self.age - other.age).abs() < SAME_AGE
            }
            _ => struck == other_struck,
        }
    }
}

fn cover(material: Material, surface: u64, mover: Option<ActorId>) -> Struck {
    mover.map_or(Struck::Level { material, surface }, |id| Struck::Mover { material, id })
}
