//! What a pellet does when the recorded target that it touches is cover.

use crate::flight::curve::Dynamics;
use crate::flight::response::{Approach, CLEARANCE};
use crate::model::contact::{Contact, Outcome};
use crate::rewind::sweep::Touch;

impl Approach {
    /// What the pellet does to a recorded target that it touches here, if that is a mover.
    pub fn meet_mover(&self, touch: &Touch, dynamics: Dynamics<'_>) -> Option<Contact> {
        let cover = touch.cover?;
        let mut contact = Contact {
            age: touch.age,
            at: touch.at,
            normal: cover.normal,
            material: cover.material,
            surface: 0,
            mover: Some(touch.target),
            outcome: Outcome::Stopped,
            next: None,
        };
        if !self.bounce(&mut contact, cover.velocity, dynamics) && self.reach(cover.material, dynamics).is_some() {
            self.cross(&mut contact, cover.depth, cover.depth + CLEARANCE, dynamics);
        }
        Some(contact)
    }
}
