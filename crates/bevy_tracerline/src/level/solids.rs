//! Which of Avian's colliders stop bullets.

use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tracerline::Material;

use super::{Covering, Covers};

#[derive(SystemParam)]
pub(super) struct Solids<'w, 's> {
    colliders: Query<'w, 's, Option<&'static ColliderOf>, (With<Collider>, Without<Sensor>, Without<ColliderDisabled>)>,
    bodies: Query<'w, 's, &'static RigidBody>,
    covers: Covers<'w, 's>,
}

impl Solids<'_, '_> {
    /// `None` if the collider stops none. One with no body is static.
    pub fn material(&self, collider: Entity) -> Option<Material> {
        let body = self.colliders.get(collider).ok()?.and_then(|of| self.bodies.get(of.body).ok());
        match self.covers.of(collider) {
            Covering::Actor => None,
            Covering::Marked(material) => Some(material),
            // Debris or a character's capsule may be on one machine only.
            Covering::Unmarked => body.is_none_or(|body| body.is_static()).then_some(Material::DEFAULT),
        }
    }
}
