//! Avian's static colliders, and the moving ones that are marked as cover, as the level. Nothing is added to its world.

use avian3d::collider_tree::ColliderTrees;
use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tracerline::{Material, Ray, RayHit};

use super::bodies::{MoverColliders, find_movers};
use super::solids::Solids;
use super::{LevelChanges, Sees, UpdateLevel};
use crate::TracerlineSystems;
use crate::space::vec3;

#[derive(SystemParam)]
pub(super) struct Colliders<'w, 's> {
    query: SpatialQuery<'w, 's>,
    solids: Solids<'w, 's>,
    movers: Res<'w, MoverColliders>,
}

impl Colliders<'_, '_> {
    pub fn cast(&self, rays: &[Ray], hits: &mut [Option<RayHit>], sees: Sees) {
        let filter = SpatialQueryFilter::default();
        let is_level = |collider: Entity| {
            (sees == Sees::AllCover || !self.movers.now.contains(&collider)) && self.solids.material(collider).is_some()
        };
        for (ray, hit) in rays.iter().zip(hits) {
            let (origin, length) = (vec3(ray.origin), ray.length as f32);
            let Ok(direction) = Dir3::new(vec3(ray.direction)) else { continue };
            let found = self.query.cast_ray_predicate(origin, direction, length, true, &filter, &is_level);
            *hit = found.map(|found| {
                RayHit::new(
                    f64::from(found.distance).min(ray.length),
                    // A ray that starts inside a collider has no normal.
                    found.normal.normalize_or(-*direction).as_dvec3().into(),
                    self.solids.material(found.entity).unwrap_or(Material::DEFAULT),
                    found.entity.to_bits(),
                )
            });
        }
    }
}

/// The level's colliders as they last were, so that the place of one that has gone is known.
#[derive(Resource, Default)]
struct Known(EntityHashMap<(ColliderAabb, Material)>);

/// Whether Avian is in the app.
pub(super) fn install(app: &mut App) -> bool {
    let present = app.world().contains_resource::<ColliderTrees>();
    if present {
        app.init_resource::<Known>()
            .init_resource::<MoverColliders>()
            .configure_sets(FixedPostUpdate, TracerlineSystems::Resolve.after(PhysicsSystems::Last))
            .add_systems(FixedPostUpdate, (find_movers, find_changes).chain().in_set(UpdateLevel))
            .add_systems(PostUpdate, (find_movers, find_changes).chain().in_set(UpdateLevel));
        #[cfg(all(feature = "server", feature = "replicon"))]
        app.add_systems(
            FixedPostUpdate,
            super::bodies::number_replicated
                .run_if(resource_equals(crate::Role::Authority))
                .before(find_movers)
                .in_set(UpdateLevel),
        );
    }
    present
}

type Touched =
    Or<(Changed<ColliderAabb>, Changed<Collider>, Changed<ColliderOf>, Added<Sensor>, Added<ColliderDisabled>)>;

#[derive(SystemParam)]
struct Suspects<'w, 's> {
    touched: Query<'w, 's, Entity, (With<Collider>, Touched)>,
    roots: Query<'w, 's, Entity, Or<(Changed<RigidBody>, Changed<crate::Cover>, Added<crate::Actor>)>>,
    children: Query<'w, 's, &'static Children>,
    colliders: RemovedComponents<'w, 's, Collider>,
    sensors: RemovedComponents<'w, 's, Sensor>,
    disabled: RemovedComponents<'w, 's, ColliderDisabled>,
    covers: RemovedComponents<'w, 's, crate::Cover>,
}

fn find_changes(
    mut suspects: Suspects,
    solids: Solids,
    boxes: Query<&ColliderAabb>,
    movers: Res<MoverColliders>,
    mut known: ResMut<Known>,
    mut changes: ResMut<LevelChanges>,
) {
    let Suspects { touched, roots, children, colliders, sensors, disabled, covers } = &mut suspects;
    let roots = roots.iter().chain(covers.read());
    let families = roots.flat_map(|root| children.iter_descendants(root).chain([root]));
    let removed = colliders.read().chain(sensors.read()).chain(disabled.read());
    for entity in touched.iter().chain(removed).chain(families).chain(movers.switched()) {
        let aabb = boxes.get(entity).ok().filter(|_| !movers.now.contains(&entity));
        let now = aabb.and_then(|&aabb| Some((aabb, solids.material(entity)?)));
        let before = match now {
            Some(now) => known.0.insert(entity, now),
            None => known.0.remove(&entity),
        };
        match (before, now) {
            _ if before == now => {}
            // A body that has moved a little costs one look through the flights, not two.
            (Some((from, _)), Some((to, _))) if from.intersects(&to) => {
                changes.add(from.min.min(to.min), from.max.max(to.max));
            }
            _ => before.into_iter().chain(now).for_each(|(aabb, _)| changes.add(aabb.min, aabb.max)),
        }
    }
}
