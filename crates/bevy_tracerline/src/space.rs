//! Places in the world.

use bevy::ecs::system::SystemParam;
use bevy::math::{Affine3A, DVec3};
use bevy::prelude::*;

pub(crate) fn vec3(value: [f64; 3]) -> Vec3 {
    DVec3::from(value).as_vec3()
}

/// A transform that is scaled to nothing has no rotation of its own.
pub(crate) fn scale_and_rotation(affine: &Affine3A) -> (Vec3, Quat) {
    if !affine.matrix3.determinant().is_normal() {
        return (Vec3::ZERO, Quat::IDENTITY);
    }
    let (scale, rotation, _) = affine.to_scale_rotation_translation();
    (scale, rotation.normalize())
}

/// Where entities are now, before transforms have been propagated.
#[derive(SystemParam)]
pub(crate) struct Places<'w, 's> {
    links: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>,
}

impl Places<'_, '_> {
    pub fn of(&self, entity: Entity) -> Option<Affine3A> {
        let (transform, parent) = self.links.get(entity).ok()?;
        let above = parent.and_then(|parent| self.of(parent.parent()));
        Some(above.map_or(transform.compute_affine(), |above| above * transform.compute_affine()))
    }
}
