//! Avian's moving bodies of simple shapes, as movers. Tracing flights again whenever one moves would cost far more.

use avian3d::parry::shape::{Shape, TypedShape};
use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashSet;
use bevy::math::Affine3A;
use bevy::prelude::*;
use tracerline::Material;

use super::solids::Solids;
use crate::pose::{Mover, Movers};
use crate::{Actor, ActorNumber, Hitbox};

/// The most hitboxes that a target may have.
const MOST_SHAPES: usize = 256;
const ZONE: &str = "body";

/// The colliders that movers stand for, which bullets' rays pass through.
#[derive(Resource, Default)]
pub(super) struct MoverColliders {
    pub now: EntityHashSet,
    before: EntityHashSet,
}

impl MoverColliders {
    /// Those that have just left the level, or come back to it.
    pub fn switched(&self) -> impl Iterator<Item = Entity> {
        self.now.symmetric_difference(&self.before).copied()
    }
}

/// Replicon takes the number to the clients.
#[cfg(all(feature = "server", feature = "replicon"))]
pub(super) fn number_replicated(
    mut commands: Commands,
    bodies: Query<
        (Entity, &RigidBody, &RigidBodyColliders),
        (With<bevy_replicon::prelude::Replicated>, Without<ActorNumber>),
    >,
    solids: Solids,
    mut actors: ResMut<crate::Actors>,
) {
    for (entity, body, colliders) in &bodies {
        if !body.is_static() && colliders.iter().any(|collider| solids.material(collider).is_some()) {
            commands.entity(entity).try_insert(actors.unused_number());
        }
    }
}

pub(super) fn find_movers(
    bodies: Query<(Entity, &RigidBody, &ActorNumber, &RigidBodyColliders), Without<Actor>>,
    shapes: Query<(&Collider, &ColliderTransform)>,
    solids: Solids,
    mut movers: ResMut<Movers>,
    mut taken: ResMut<MoverColliders>,
    mut parts: Local<Vec<(Entity, Material)>>,
) {
    let (Movers { bodies: found, hitboxes }, MoverColliders { now, before }) = (&mut *movers, &mut *taken);
    std::mem::swap(now, before);
    now.clear();
    found.clear();
    hitboxes.clear();
    for (entity, _, number, colliders) in bodies.iter().filter(|(_, body, ..)| !body.is_static()) {
        parts.clear();
        parts.extend(colliders.iter().filter_map(|collider| Some((collider, solids.material(collider)?))));
        let Some(&(_, material)) = parts.first() else { continue };
        let first = hitboxes.len();
        let suits = parts.iter().all(|&(part, own_material)| {
            let Ok((collider, offset)) = shapes.get(part) else { return false };
            let offset = Affine3A::from_rotation_translation(offset.rotation.0, offset.translation);
            let place = if part == entity { Affine3A::IDENTITY } else { offset };
            own_material == material && add_hitboxes(&**collider.shape_scaled(), place, hitboxes)
        });
        if suits && hitboxes.len() - first <= MOST_SHAPES {
            found.push(Mover { entity, id: number.id(), material, hitboxes: first..hitboxes.len() });
            now.extend(parts.iter().map(|&(part, _)| part));
        } else {
            hitboxes.truncate(first);
        }
    }
}

/// Says whether all of the shape is boxes, balls and capsules.
fn add_hitboxes(shape: &dyn Shape, place: Affine3A, hitboxes: &mut Vec<Hitbox>) -> bool {
    let hitbox = match shape.as_typed_shape() {
        TypedShape::Ball(ball) => Hitbox::sphere(ZONE, ball.radius),
        TypedShape::Cuboid(cuboid) => Hitbox::cuboid(ZONE, 2.0 * cuboid.half_extents),
        TypedShape::Capsule(capsule) => {
            let (a, b) = (capsule.segment.a, capsule.segment.b);
            let turn = Quat::from_rotation_arc(Vec3::Y, (b - a).normalize_or(Vec3::Y));
            let along = Affine3A::from_rotation_translation(turn, a.midpoint(b));
            Hitbox::capsule(ZONE, capsule.radius, a.distance(b)).through(&along)
        }
        TypedShape::Compound(compound) => {
            return compound.shapes().iter().all(|(offset, part)| {
                let offset = Affine3A::from_rotation_translation(offset.rotation, offset.translation);
                add_hitboxes(&**part, place * offset, hitboxes)
            });
        }
        _ => return false,
    };
    hitboxes.push(hitbox.through(&place));
    true
}
