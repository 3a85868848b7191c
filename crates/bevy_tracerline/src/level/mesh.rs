//! A level built from the meshes that are marked as cover.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use tracerline::{Bounds, Level, Material, Ray, RayHit};
use tracerline_level::{Part, TriangleLevel};

use super::{Covering, Covers, LevelChanges, UpdateLevel};
use crate::problem::Problems;
use crate::space::{Places, vec3};
use crate::{Actor, Cover, Problem};

#[derive(Resource, Default)]
pub(super) struct MeshLevel {
    level: Option<TriangleLevel>,
    /// By part.
    owners: Vec<(Entity, Material)>,
    pieces: EntityHashMap<Piece>,
    /// The pieces and their ancestors. `GlobalTransform` cannot tell what moved, since a server may not propagate it.
    carriers: EntityHashSet,
}

#[derive(Clone, Copy, PartialEq)]
struct Shape {
    mesh: AssetId<Mesh>,
    place: Affine3A,
    material: Material,
}

struct Piece {
    shape: Shape,
    /// Kept, so that a mesh which has since moved to the GPU can be built in again.
    triangles: Vec<[Vec3; 3]>,
    part: Option<Part>,
    solid: bool,
}

impl MeshLevel {
    pub fn cast(&self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        let Some(mut level) = self.level.as_ref() else { return };
        Level::cast(&mut level, rays, hits);
        for hit in hits.iter_mut().flatten() {
            if let Some(&(entity, material)) =
                level.part_of(hit.surface).and_then(|part| self.owners.get(part.0 as usize))
            {
                (hit.surface, hit.material) = (entity.to_bits(), material);
            }
        }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        Level::bounds(self.level.as_ref()?)
    }

    /// Cover that breaks, or comes back as it was, needs no new build.
    fn set_solid(&mut self, entity: Entity, solid: bool, changes: &mut LevelChanges) {
        let Some(piece) = self.pieces.get_mut(&entity).filter(|piece| piece.solid != solid) else { return };
        piece.solid = solid;
        if let Some((level, part)) = self.level.as_mut().zip(piece.part)
            && let Ok(bounds) = level.set_solid(part, solid)
        {
            changes.add(vec3(bounds.min), vec3(bounds.max));
        }
    }

    fn build(&mut self, changes: &mut LevelChanges, problems: &mut Problems) {
        self.pieces.retain(|_, piece| piece.solid);
        self.owners.clear();
        let (mut mesh, mut fresh) = (tracerline_level::Mesh::new(), Vec::new());
        let mut pieces: Vec<_> = self.pieces.iter_mut().filter(|(_, piece)| !piece.triangles.is_empty()).collect();
        pieces.sort_unstable_by_key(|&(&entity, _)| entity);
        for (&entity, piece) in pieces {
            let corner = |at: Vec3| piece.shape.place.transform_point3(at).as_dvec3().into();
            let added = mesh.add("", piece.triangles.iter().map(|corners| corners.map(corner)));
            let part = problems.check(added.map_err(|error| Problem::Mesh { entity, cause: error.to_string() }));
            fresh.extend(part.filter(|_| piece.part.is_none()));
            self.owners.extend(part.map(|_| (entity, piece.shape.material)));
            piece.part = part;
        }
        let level = self.level.insert(TriangleLevel::new(&mesh));
        for bounds in fresh.into_iter().filter_map(|part| level.set_solid(part, true).ok()) {
            changes.add(vec3(bounds.min), vec3(bounds.max));
        }
    }
}

pub(super) fn install(app: &mut App) {
    if !app.world().contains_resource::<Assets<Mesh>>() {
        if !app.world().contains_resource::<AssetServer>() {
            return;
        }
        app.init_asset::<Mesh>();
    }
    app.init_resource::<MeshLevel>()
        .add_systems(FixedPostUpdate, update.in_set(UpdateLevel))
        .add_systems(PostUpdate, update.in_set(UpdateLevel));
}

/// The entities whose part in the level may have changed.
#[derive(SystemParam)]
struct Suspects<'w, 's> {
    touched: Query<'w, 's, Entity, Changed<Mesh3d>>,
    moved: Query<'w, 's, Entity, Changed<Transform>>,
    /// These hold for descendants too.
    marked: Query<'w, 's, Entity, Or<(Changed<Cover>, Added<Actor>, Changed<ChildOf>)>>,
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    unmarked: RemovedComponents<'w, 's, Cover>,
    detached: RemovedComponents<'w, 's, ChildOf>,
    removed: RemovedComponents<'w, 's, Mesh3d>,
}

#[derive(SystemParam)]
struct Shapes<'w, 's> {
    meshes: Query<'w, 's, &'static Mesh3d>,
    covers: Covers<'w, 's>,
    places: Places<'w, 's>,
}

impl Shapes<'_, '_> {
    fn of(&self, entity: Entity) -> Option<Shape> {
        let mesh = self.meshes.get(entity).ok()?.id();
        let Covering::Marked(material) = self.covers.of(entity) else { return None };
        Some(Shape { mesh, place: self.places.of(entity)?, material })
    }
}

fn update(
    mut level: ResMut<MeshLevel>,
    mut suspects: Suspects,
    shapes: Shapes,
    (assets, mut events): (Res<Assets<Mesh>>, MessageReader<AssetEvent<Mesh>>),
    mut changes: ResMut<LevelChanges>,
    mut problems: ResMut<Problems>,
    // Suspects stay here while their meshes load.
    mut waiting: Local<EntityHashSet>,
) {
    let Suspects { touched, moved, marked, children, parents, unmarked, detached, removed } = &mut suspects;
    let moved = moved.iter().filter(|entity| level.carriers.contains(entity));
    let roots = marked.iter().chain(unmarked.read()).chain(detached.read()).chain(moved);
    let families = roots.flat_map(|root| children.iter_descendants(root).chain([root]));
    waiting.extend(touched.iter().chain(families).chain(removed.read()));
    // A modified asset marks its `Mesh3d`s as changed only where Bevy's `MeshPlugin` runs.
    let mut edited = Vec::new();
    for event in events.read() {
        let users = level.pieces.iter().filter(|(_, piece)| event.is_modified(piece.shape.mesh));
        edited.extend(users.map(|(&entity, _)| entity));
    }
    waiting.extend(edited.iter().copied());

    let (mut stale, line) = (false, |entity: Entity| parents.iter_ancestors(entity).chain([entity]));
    waiting.retain(|&entity| {
        let (shape, old) = (shapes.of(entity), level.pieces.get(&entity).filter(|_| !edited.contains(&entity)));
        let Some(shape) = shape.filter(|&shape| old.is_none_or(|old| old.shape != shape)) else {
            // It may have a new parent, and yet be where it was.
            level.carriers.extend(shape.into_iter().flat_map(|_| line(entity)));
            level.set_solid(entity, shape.is_some(), &mut changes);
            return false;
        };
        let triangles = match (old.filter(|old| old.shape.mesh == shape.mesh), assets.get(shape.mesh)) {
            (Some(old), _) => old.triangles.clone(),
            (None, Some(mesh)) => {
                problems.check(triangles(mesh).map_err(|cause| Problem::Mesh { entity, cause })).unwrap_or_default()
            }
            (None, None) => return true,
        };
        level.set_solid(entity, false, &mut changes);
        level.pieces.insert(entity, Piece { shape, triangles, part: None, solid: true });
        stale = true;
        false
    });
    if stale {
        level.build(&mut changes, &mut problems);
        level.carriers = level.pieces.keys().copied().flat_map(line).collect();
    }
}

fn triangles(mesh: &Mesh) -> Result<Vec<[Vec3; 3]>, String> {
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(|error| error.to_string())?;
    match (positions.as_float3(), mesh.try_indices_option(), mesh.primitive_topology()) {
        (Some(corners), Ok(None), PrimitiveTopology::TriangleList) => {
            Ok(corners.as_chunks().0.iter().map(|corners| corners.map(Vec3::from)).collect())
        }
        _ => Ok(mesh.triangles().map_err(|error| error.to_string())?.map(|triangle| triangle.vertices).collect()),
    }
}
