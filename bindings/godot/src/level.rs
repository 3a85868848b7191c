//! The physics space as the level.

use std::cell::RefCell;

use glam::DVec3;
use godot::classes::Engine;
use godot::global::Error as Code;
use godot::prelude::*;
use tracerline::{Bounds, Level, Ray, RayHit};

use crate::convert::{array, bounds, vector};
use crate::engine::{RayQuery, SpaceState, project_settings};
use crate::failure::{Failure, Fallible};
use crate::materials::Materials;
use crate::names::Names;

fn outside_the_tree() -> Failure {
    Failure::new(Code::ERR_UNCONFIGURED, "the node is not in the scene tree")
}

pub fn tree_of(node: &Node) -> Fallible<Gd<SceneTree>> {
    node.is_inside_tree().then(|| node.get_tree()).ok_or_else(outside_the_tree)
}

/// The `World3D` that a node is in.
pub fn world_of(node: &Node) -> Fallible<Gd<Object>> {
    let viewport = node.is_inside_tree().then(|| node.get_viewport()).flatten();
    let world = viewport.and_then(|mut viewport| viewport.call("find_world_3d", &[]).try_to().ok());
    world.ok_or_else(outside_the_tree)
}

/// One query and the names that each ray needs, which are slow to make.
pub struct Physics {
    query: RayQuery,
    pub materials: Materials,
    /// Those that the query has now.
    mask: Option<u32>,
    excluded: Vec<Rid>,
    is_threaded: bool,
    keys: [Variant; 4],
}

impl Physics {
    pub fn new() -> Fallible<Self> {
        let query =
            RayQuery::new().ok_or_else(|| Failure::new(Code::ERR_CANT_CREATE, "this engine has no 3D physics"))?;
        let threaded = project_settings().map(|settings| settings.get("physics/3d/run_on_separate_thread"));
        Ok(Self {
            query,
            materials: Materials::new(),
            mask: None,
            excluded: Vec::new(),
            is_threaded: threaded.is_some_and(|threaded| threaded.booleanize()),
            keys: ["position", "normal", "collider_id", "shape"].map(|key| key.to_variant()),
        })
    }

    /// Physics that has a thread of its own answers rays only during a tick.
    pub fn answers_now(&self) -> bool {
        !self.is_threaded || Engine::singleton().is_in_physics_frame()
    }

    pub fn level<'a>(&'a mut self, space: Space, bodies: &[Rid], names: &'a RefCell<Names>) -> SpaceLevel<'a> {
        if self.mask.replace(space.mask) != Some(space.mask) {
            self.query.set("collision_mask", &space.mask.to_variant());
        }
        if self.excluded != bodies {
            bodies.clone_into(&mut self.excluded);
            self.query.set("exclude", &bodies.iter().copied().collect::<Array<Rid>>().to_variant());
        }
        self.materials.count_frame();
        SpaceLevel { physics: self, space, names }
    }
}

/// A `PhysicsDirectSpaceState3D`, the layers that are cover, and a box that holds it all.
pub struct Space {
    state: SpaceState,
    mask: u32,
    bounds: Option<Bounds>,
}

impl Space {
    pub fn of(node: &Node, mask: u32, level_bounds: Aabb) -> Fallible<Self> {
        let state = SpaceState::of(&mut world_of(node)?);
        let locked = || Failure::new(Code::ERR_LOCKED, "the physics space answers rays only in _physics_process");
        let bounds = (level_bounds.size != Vector3::ZERO && level_bounds.is_finite()).then(|| bounds(level_bounds));
        Ok(Self { state: state.ok_or_else(locked)?, mask, bounds })
    }
}

pub struct SpaceLevel<'a> {
    physics: &'a mut Physics,
    space: Space,
    names: &'a RefCell<Names>,
}

impl SpaceLevel<'_> {
    pub fn nearest(&mut self, ray: &Ray) -> Option<RayHit> {
        let Physics { query, materials, keys, .. } = &mut *self.physics;
        let (origin, direction) = (DVec3::from(ray.origin), DVec3::from(ray.direction));
        let end = origin + direction * ray.length;
        let found = query.cast(&self.space.state, vector(ray.origin), vector(end.into()))?;
        let [position, normal, collider, shape] = keys.each_ref().map(|key| found.get_or_nil(key));
        let position = DVec3::from(array(position.try_to().ok()?));
        let collider: i64 = collider.try_to().ok()?;
        Some(RayHit::new(
            // Far from the origin, the engine's 32-bit positions can round to beyond the ray's ends.
            (position - origin).dot(direction).clamp(0.0, ray.length),
            array(normal.try_to().ok()?),
            materials.of(collider, shape.try_to().ok()?, &mut self.names.borrow_mut()),
            collider as u64,
        ))
    }
}

impl Level for SpaceLevel<'_> {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        rays.iter().zip(hits).for_each(|(ray, hit)| *hit = self.nearest(ray));
    }

    fn bounds(&self) -> Option<Bounds> {
        self.space.bounds
    }
}
