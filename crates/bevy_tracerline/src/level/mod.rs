//! The level: Avian's colliders if its plugins are in the app, and otherwise the meshes that are marked as cover.
#![cfg_attr(not(any(feature = "avian", feature = "mesh")), allow(dead_code))]

#[cfg(feature = "avian")]
mod avian;
#[cfg(feature = "avian")]
mod bodies;
#[cfg(feature = "mesh")]
mod mesh;
#[cfg(feature = "avian")]
mod solids;

use std::marker::PhantomData;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tracerline::{Bounds, Level, Material, Ray, RayHit};

use crate::TracerlineSystems;
use crate::space::vec3;

/// Says that something stops bullets, and what it is made of. It holds for the entity's descendants too.
///
/// - On a mesh it makes that mesh part of the level. Remove it, or despawn the entity, when the glass breaks.
/// - With Avian every static collider is part of the level, and this only names its material. A dynamic or
///   kinematic body stops bullets only with this. One of boxes, balls and capsules that has an
///   [`ActorNumber`](crate::ActorNumber) is recorded and rewound, which costs much less.
/// - On an [`Actor`](crate::Actor) it turns the hitboxes into cover that moves and is rewound, such as a door.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cover(u32);

impl Cover {
    /// Makes an [`Actor`](crate::Actor) a field. It stops nothing, and gets an `Encounter` for each pellet that enters it.
    pub const FIELD: Self = Self(Material::FIELD.0);
    /// Cover of a material that weapons files can name, such as `"glass"`.
    pub const fn new(material: &str) -> Self {
        Self(Material::named(material).0)
    }

    /// What it is made of.
    pub const fn material(&self) -> Material {
        Material(self.0)
    }
}

impl Default for Cover {
    fn default() -> Self {
        Self(Material::DEFAULT.0)
    }
}

/// Where a ray met the level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelHit {
    /// The mesh or the collider.
    pub entity: Entity,
    /// From the ray's origin.
    pub distance: f32,
    /// The surface's unit normal. It may face either way.
    pub normal: Vec3,
    /// What it is made of.
    pub material: Material,
}

/// Casts rays against the same level as bullets, for a bot's line of sight or a third-person aim. Actors are not in it.
///
/// It is also a [`Level`], for the core's `Ballistics`.
#[derive(SystemParam)]
pub struct LevelRays<'w, 's> {
    #[cfg(feature = "avian")]
    avian: Option<avian::Colliders<'w, 's>>,
    #[cfg(feature = "mesh")]
    mesh: Option<Res<'w, mesh::MeshLevel>>,
    lifetimes: PhantomData<(&'w (), &'s ())>,
}

impl LevelRays<'_, '_> {
    /// The nearest cover within `length` metres, which may be infinite. A ray with a NaN in it meets nothing.
    pub fn ray(&self, origin: Vec3, direction: Dir3, length: f32) -> Option<LevelHit> {
        let length = (origin.is_finite() && length > 0.0).then(|| length.min(f32::MAX))?;
        let ray = Ray::new(origin.as_dvec3().into(), direction.as_dvec3().into(), length.into());
        let mut hits = [None];
        self.answer(&[ray], &mut hits, Sees::AllCover);
        let RayHit { distance, normal, material, surface, .. } = hits[0]?;
        Some(LevelHit {
            entity: Entity::try_from_bits(surface)?,
            distance: distance as f32,
            normal: vec3(normal),
            material,
        })
    }

    /// The level as the core must see it, since that meets movers by itself.
    pub(crate) fn without_movers(&self) -> impl Level {
        WithoutMovers(self)
    }

    /// A hit's `surface` is its entity's bits.
    #[cfg_attr(not(feature = "avian"), expect(unused_variables))]
    fn answer(&self, rays: &[Ray], hits: &mut [Option<RayHit>], sees: Sees) {
        #[cfg(feature = "avian")]
        if let Some(colliders) = &self.avian {
            colliders.cast(rays, hits, sees);
        }
        #[cfg(feature = "mesh")]
        if let Some(level) = &self.mesh {
            level.cast(rays, hits);
        }
    }
}

impl Level for LevelRays<'_, '_> {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        self.answer(rays, hits, Sees::AllCover);
    }

    #[cfg(feature = "mesh")]
    fn bounds(&self) -> Option<Bounds> {
        self.mesh.as_ref()?.bounds()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Sees {
    AllCover,
    AllButMovers,
}

struct WithoutMovers<'a, 'w, 's>(&'a LevelRays<'w, 's>);

impl Level for WithoutMovers<'_, '_, '_> {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        self.0.answer(rays, hits, Sees::AllButMovers);
    }

    fn bounds(&self) -> Option<Bounds> {
        self.0.bounds()
    }
}

/// The boxes in which the level has changed, that each half has yet to hear of.
#[derive(Resource, Default)]
pub(crate) struct LevelChanges {
    pub server: Vec<Bounds>,
    pub client: Vec<Bounds>,
}

impl LevelChanges {
    /// Further boxes are merged into the newest, so a list that nothing reads stays short.
    const MOST: usize = 64;
    /// The core's largest coordinate. An endless plane is cut to it.
    const REACH: f32 = 1e6;

    fn add(&mut self, min: Vec3, max: Vec3) {
        if !min.cmple(max).all() {
            return;
        }
        for list in [&mut self.server, &mut self.client] {
            let newest = if list.len() == Self::MOST { list.pop() } else { None };
            let (min, max) = newest.map_or((min, max), |other| (min.min(vec3(other.min)), max.max(vec3(other.max))));
            let corner = |at: Vec3| at.clamp(Vec3::splat(-Self::REACH), Vec3::splat(Self::REACH)).as_dvec3().into();
            list.push(Bounds { min: corner(min - 0.001), max: corner(max + 0.001) });
        }
    }
}

/// Brings the level up to date, just before each half casts rays.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UpdateLevel;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<LevelChanges>()
        .init_resource::<crate::pose::Movers>()
        .configure_sets(FixedPostUpdate, UpdateLevel.in_set(TracerlineSystems::Resolve))
        .configure_sets(PostUpdate, UpdateLevel.in_set(TracerlineSystems::Predict));
}

/// Runs when all plugins have been added, so their order does not matter.
#[cfg_attr(not(any(feature = "avian", feature = "mesh")), expect(unused_variables))]
pub(crate) fn finish(app: &mut App) {
    #[cfg(feature = "avian")]
    if avian::install(app) {
        #[cfg(feature = "mesh")]
        return;
    }
    #[cfg(feature = "mesh")]
    mesh::install(app);
}

/// Finds the [`Cover`] that holds for an entity.
#[derive(SystemParam)]
struct Covers<'w, 's> {
    links: Query<'w, 's, (Option<&'static Cover>, Has<crate::Actor>, Option<&'static ChildOf>)>,
}

enum Covering {
    /// It belongs to an actor, and so is no part of the level.
    Actor,
    Marked(Material),
    Unmarked,
}

impl Covers<'_, '_> {
    fn of(&self, entity: Entity) -> Covering {
        let (mut next, mut nearest) = (Some(entity), None);
        while let Some((cover, actor, parent)) = next.and_then(|entity| self.links.get(entity).ok()) {
            if actor {
                return Covering::Actor;
            }
            (next, nearest) = (parent.map(ChildOf::parent), nearest.or(cover));
        }
        nearest.map_or(Covering::Unmarked, |cover| Covering::Marked(cover.material()))
    }
}
