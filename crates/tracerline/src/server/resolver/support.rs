//! What a resting pellet lies on, and its fall when the level loses that.

use glam::{DVec3, Vec3};

use crate::base::name::Material;
use crate::flight::curve::Dynamics;
use crate::flight::response::slippery;
use crate::geometry::level::Level;
use crate::geometry::ray_batch::RayBatch;
use crate::model::contact::{Contact, Outcome};
use crate::model::leg::{Leg, Wear};

/// How far under its surface a support is felt for, in metres.
const DEPTH: f64 = 0.01;

/// The part of the level that holds a pellet still.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Support {
    /// One surface, with the way from the pellet to a point just under it.
    Surface(Vec3),
    /// The sides of a gully. No one ray can tell that they all stand, so the pellet is let go to find out.
    Gully,
}

impl Support {
    /// `None` unless the pellet comes to rest on the level, and has a weight that could make it fall.
    #[inline]
    pub fn at(contact: &Contact, dynamics: Dynamics<'_>) -> Option<Self> {
        let leg = contact.next.filter(|leg| leg.wear.resting && contact.mover.is_none())?;
        if dynamics.gravity() == DVec3::ZERO {
            return None;
        }
        Some(match slippery(contact.normal, dynamics) {
            Some(_) => Self::Gully,
            None => Self::Surface((contact.at - contact.normal * DEPTH - leg.position).as_vec3()),
        })
    }

    pub fn holds(self, position: DVec3, batch: &mut RayBatch, level: &mut dyn Level) -> bool {
        match self {
            Self::Surface(under) => !batch.sees(level, position, position + under.as_dvec3()),
            Self::Gully => false,
        }
    }
}

/// The leg on which a resting pellet falls from `age` on. It gets back the bounce that it came to rest with.
pub(crate) fn fall(rest: &Leg, age: f64) -> Leg {
    let wear = Wear { resting: false, bounces: rest.wear.bounces.saturating_sub(1), ..rest.wear };
    Leg { age, wear, ..*rest }
}

/// How viewers are told of a fall: as a stop from which the pellet flies on, which no strike is.
pub(crate) fn fall_as_contact(leg: &Leg) -> Contact {
    Contact {
        age: leg.age,
        at: leg.position,
        normal: DVec3::Y,
        material: Material::DEFAULT,
        surface: 0,
        mover: None,
        outcome: Outcome::Stopped,
        next: Some(*leg),
        sinks_for: 0.0,
    }
}
