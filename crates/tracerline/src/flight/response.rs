//! What a pellet does when it meets cover: bounce, pass through, or stop.

use glam::DVec3;

use crate::base::name::Material;
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::slope::{Hop, Slip, Slope};
use crate::model::contact::{Contact, Outcome};
use crate::model::leg::{Leg, Wear};
use crate::model::weapon::abilities::OnCover;

/// How far from a surface a flight goes on, so that its next ray does not meet that surface again.
pub(crate) const CLEARANCE: f64 = 0.001;
/// A bounce that leaves less speed than this ends at rest, where the surface holds the pellet.
const RESTING_SPEED: f64 = 0.5;
/// The most pieces of cover that one pellet passes through.
const MAX_PENETRATIONS: u8 = 32;
/// The thickest solid that is probed, in metres.
const MAX_DEPTH: f64 = 100.0;

/// The pellet's side of a [`Contact`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach {
    /// The direction of the ray that found the contact.
    pub heading: DVec3,
    pub velocity: DVec3,
    /// Metres flown up to the contact.
    pub path: f64,
    /// Metres of open air that are known to lie behind the contact.
    pub room: f64,
    pub wear: Wear,
    /// `None` if it has flown from its launch, or for longer than an arc.
    pub hop: Option<Hop>,
}

impl Approach {
    /// `leg_path` is the metres flown at the start of the leg.
    pub fn on(curve: &Curve, age: f64, wear: Wear, leg_path: f64) -> Self {
        let velocity = curve.velocity(age);
        let path = curve.path_at(age);
        // One that meets cover at its very launch counts as having left it, or it could slip there for ever.
        let left_cover = (curve.start > 0.0 || age <= 0.0) && curve.path_at(curve.start) == leg_path;
        let hop = left_cover.then(|| Hop {
            seconds: age - curve.start,
            span: curve.position(age) - curve.position(curve.start),
            velocity: curve.velocity(curve.start),
        });
        Self { heading: velocity.normalize_or(DVec3::X), velocity, path, room: 0.5 * (path - leg_path), wear, hop }
    }

    /// A point in the open just before the contact. It lies back along the ray, which is known to be clear, where a
    /// step along the normal could cross the other wall of a wedge.
    pub fn stand_off(&self, contact: &Contact) -> DVec3 {
        const FURTHEST_BACK: f64 = 0.02;
        let steepness = self.steepness(contact);
        if self.room.min(FURTHEST_BACK) * steepness >= CLEARANCE {
            contact.at - self.heading * (CLEARANCE / steepness)
        } else if self.room > FURTHEST_BACK {
            contact.at - self.heading * FURTHEST_BACK + contact.normal * (CLEARANCE - FURTHEST_BACK * steepness)
        } else {
            contact.at - self.heading * self.room
        }
    }

    /// Bounces off, slips down or comes to rest on a surface that moves at `surface_velocity`, if the weapon and the angle allow it.
    /// Returns whether it did, and has then set the outcome and the next leg of `contact`.
    pub fn bounce(&self, contact: &mut Contact, surface_velocity: DVec3, dynamics: Dynamics<'_>) -> bool {
        let Some(ricochet) = dynamics.entry.weapon.ricochet else { return false };
        // Only the surface's motion along its normal carries the pellet.
        let carried = contact.normal * surface_velocity.dot(contact.normal);
        let relative = self.velocity - carried;
        let closing = (-relative.dot(contact.normal)).max(0.0);
        let too_steep = closing > relative.length() * (dynamics.entry.ricochet_sine + 1e-9);
        if too_steep || ricochet.count == 0 || !dynamics.entry.bounces_off(contact.material) {
            return false;
        }
        let restitution = if dynamics.entry.is_instant() { 1.0 } else { ricochet.restitution };
        let rebound = (relative + contact.normal * (2.0 * closing)) * restitution;
        // In the very crease of a wedge there is no room to turn round.
        let spent = rebound.length() < RESTING_SPEED || self.room < 0.1 * CLEARANCE;
        let has_bounces = u32::from(self.wear.bounces) < ricochet.count;
        let slope = slippery(contact.normal, dynamics);
        // With no way onward it rests.
        let (onward, bounces) = match slope.and_then(|slope| slope.slip(relative, spent, self.hop)) {
            Some(Slip::Free(velocity)) => (Some(velocity), 0),
            Some(Slip::Cornered(velocity)) if has_bounces => (Some(velocity), 1),
            Some(Slip::Cornered(_)) if slope.is_some_and(|slope| slope.leans()) => (None, 1),
            Some(Slip::Wedged) => (None, 1),
            None if has_bounces => ((!spent).then_some(rebound), 1),
            Some(Slip::Cornered(_)) | None => return false,
        };
        let resting = onward.is_none();
        let wear = Wear { bounces: self.wear.bounces.saturating_add(bounces), emerged: false, resting, ..self.wear };
        let velocity = onward.map_or(DVec3::ZERO, |velocity| velocity + carried);
        let leg = Leg { age: contact.age, position: self.stand_off(contact), velocity, path: self.path, wear };
        contact.outcome = if resting { Outcome::Stopped } else { Outcome::Bounced };
        // An instant shot has no time to lie there.
        contact.next = if resting && dynamics.entry.is_instant() { None } else { Some(leg) };
        true
    }

    /// Leaves a pellet on the cover that has stopped it, if its weapon sticks.
    pub fn stick(&self, contact: &mut Contact, dynamics: Dynamics<'_>) {
        if contact.next.is_none() && dynamics.entry.weapon.on_cover == OnCover::Stick {
            contact.next = Some(self.rest(contact.age, self.stand_off(contact)));
            contact.sinks_for = 0.0;
        }
    }

    /// The leg on which the pellet lies still.
    pub fn rest(&self, age: f64, position: DVec3) -> Leg {
        let wear = Wear { emerged: false, resting: true, ..self.wear };
        Leg { age, position, velocity: DVec3::ZERO, path: self.path, wear }
    }

    /// The longest path inside `material` that the pellet has energy for, if it can enter it at all.
    pub fn max_depth(&self, material: Material, dynamics: Dynamics<'_>) -> Option<f64> {
        let resistance = dynamics.entry.resistance(material)?.resistance;
        let budget = self.wear.energy * dynamics.entry.weapon.penetration;
        (self.wear.penetrations < MAX_PENETRATIONS).then(|| (budget / resistance).min(MAX_DEPTH))
    }

    /// Passes through a sheet of this thickness, if the energy lasts.
    pub fn cross_sheet(&self, contact: &mut Contact, thickness: f64, dynamics: Dynamics<'_>) {
        let steepness = self.steepness(contact).max(1e-6);
        self.cross(contact, thickness / steepness, CLEARANCE / steepness.max(0.05), dynamics);
        // A sheet has no far side, so the next back face is not that of a solid behind it.
        if let Some(leg) = &mut contact.next {
            leg.wear.emerged = false;
        }
    }

    /// Pays for `depth` metres inside the cover and goes on from `resume` metres beyond the entry, if the energy lasts.
    pub fn cross(&self, contact: &mut Contact, depth: f64, resume: f64, dynamics: Dynamics<'_>) {
        debug_assert!(self.wear.penetrations < MAX_PENETRATIONS, "`max_depth` comes first");
        let Some(material) = dynamics.entry.resistance(contact.material) else { return };
        let energy = self.wear.energy - depth * material.resistance / dynamics.entry.weapon.penetration;
        // Energy goes with the square of the speed.
        let slowing = if dynamics.entry.is_instant() { 1.0 } else { (energy.max(0.0) / self.wear.energy).sqrt() };
        let mean_speed = self.velocity.length() * 0.5 * (1.0 + slowing);
        let age = contact.age + resume / mean_speed;
        let path = self.path + resume;
        if energy > 1e-9 && age < dynamics.entry.weapon.lifetime && path < dynamics.entry.weapon.range {
            let wear = Wear { energy, penetrations: self.wear.penetrations + 1, emerged: true, ..self.wear };
            let position = contact.at + self.heading * resume;
            contact.outcome = Outcome::Pierced;
            contact.next = Some(Leg { age, position, velocity: self.velocity * slowing, path, wear });
        }
    }

    /// The sine of the angle between the ray and the surface.
    fn steepness(&self, contact: &Contact) -> f64 {
        (-self.heading.dot(contact.normal)).max(0.0)
    }
}

/// The surface, if this weapon's pellets cannot rest on it alone. Those with no restitution stick anywhere.
pub(crate) fn slippery(normal: DVec3, dynamics: Dynamics<'_>) -> Option<Slope> {
    let sticks = dynamics.entry.weapon.ricochet.is_none_or(|ricochet| ricochet.restitution == 0.0);
    let sticks = sticks || dynamics.entry.weapon.on_cover == OnCover::Stick;
    if sticks || dynamics.entry.is_instant() { None } else { Slope::steep(normal, dynamics.gravity()) }
}
