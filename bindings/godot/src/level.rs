//! The physics space as the level.

use std::cell::RefCell;

use glam::DVec3;
use godot::classes::Engine;
use godot::global::Error as Code;
use godot::prelude::*;
use tracerline::{Bounds, Level, Material, Ray, RayHit};

use crate::convert::{array, bounds, vector};
use crate::engine::{RayQuery, project_settings};
use crate::failure::{Failure, Fallible};
use crate::names::Names;

/// The `World3D` that a node is in.
pub fn world_of(node: &Node) -> Fallible<Gd<Object>> {
    let viewport = node.is_inside_tree().then(|| node.get_viewport()).flatten();
    let world = viewport.and_then(|mut viewport| viewport.call("find_world_3d", &[]).try_to().ok());
    world.ok_or_else(|| Failure::new(Code::ERR_UNCONFIGURED, "the node is not in the scene tree"))
}

/// One query and the names that each ray needs, which are slow to make.
pub struct Physics {
    query: RayQuery,
    /// The query, as a call takes it.
    argument: [Variant; 1],
    /// Those that the query has now.
    mask: Option<u32>,
    excluded: Vec<Rid>,
    is_threaded: bool,
    intersect_ray: StringName,
    shape_find_owner: StringName,
    shape_owner_get_owner: StringName,
    material_meta: StringName,
    keys: [Variant; 4],
}

impl Physics {
    pub fn new() -> Fallible<Self> {
        let query =
            RayQuery::new().ok_or_else(|| Failure::new(Code::ERR_CANT_CREATE, "this engine has no 3D physics"))?;
        let threaded = project_settings().map(|settings| settings.get("physics/3d/run_on_separate_thread"));
        Ok(Self {
            argument: [query.to_variant()],
            query,
            mask: None,
            excluded: Vec::new(),
            is_threaded: threaded.is_some_and(|threaded| threaded.booleanize()),
            intersect_ray: "intersect_ray".into(),
            shape_find_owner: "shape_find_owner".into(),
            shape_owner_get_owner: "shape_owner_get_owner".into(),
            material_meta: "tracerline_material".into(),
            keys: ["position", "normal", "collider", "shape"].map(|key| key.to_variant()),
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
        SpaceLevel { physics: self, space, names }
    }

    /// That of the shape's own node, or else that of its body.
    fn material(&self, collider: &mut Gd<Object>, shape: Variant) -> Option<StringName> {
        let named = |node: &Gd<Object>| {
            let name = node.has_meta(&self.material_meta).then(|| node.get_meta(&self.material_meta))?;
            Some(name.try_to().unwrap_or_else(|_| StringName::from(&name.stringify())))
        };
        let shape_node = Some(shape).filter(|_| collider.has_method(&self.shape_find_owner)).and_then(|shape| {
            let owner = collider.call(&self.shape_find_owner, &[shape]);
            collider.call(&self.shape_owner_get_owner, &[owner]).try_to::<Gd<Object>>().ok()
        });
        shape_node.as_ref().and_then(named).or_else(|| named(collider))
    }
}

/// A `PhysicsDirectSpaceState3D`, the layers that are cover, and a box that holds it all.
pub struct Space {
    state: Gd<Object>,
    mask: u32,
    bounds: Option<Bounds>,
}

impl Space {
    pub fn of(node: &Node, mask: u32, level_bounds: Aabb) -> Fallible<Self> {
        let state = world_of(node)?.call("get_direct_space_state", &[]).try_to();
        let locked = |_| Failure::new(Code::ERR_LOCKED, "the physics space answers rays only in _physics_process");
        let bounds = (level_bounds.size != Vector3::ZERO && level_bounds.is_finite()).then(|| bounds(level_bounds));
        Ok(Self { state: state.map_err(locked)?, mask, bounds })
    }
}

pub struct SpaceLevel<'a> {
    physics: &'a mut Physics,
    space: Space,
    names: &'a RefCell<Names>,
}

impl SpaceLevel<'_> {
    pub fn nearest(&mut self, ray: &Ray) -> Option<RayHit> {
        let (origin, direction) = (DVec3::from(ray.origin), DVec3::from(ray.direction));
        self.physics.query.aim(vector(ray.origin), vector((origin + direction * ray.length).into()));
        let physics = &*self.physics;
        let found: VarDictionary = self.space.state.call(&physics.intersect_ray, &physics.argument).try_to().ok()?;
        if found.is_empty() {
            return None;
        }
        let [position, normal, collider, shape] = physics.keys.each_ref().map(|key| found.get_or_nil(key));
        let position = DVec3::from(array(position.try_to().ok()?));
        let mut collider = collider.try_to::<Gd<Object>>().ok();
        let name = collider.as_mut().and_then(|collider| physics.material(collider, shape));
        Some(RayHit::new(
            // Far from the origin, the engine's 32-bit positions can round to beyond the ray's ends.
            (position - origin).dot(direction).clamp(0.0, ray.length),
            array(normal.try_to().ok()?),
            name.map_or(Material::DEFAULT, |name| Material(self.names.borrow_mut().id(&name))),
            collider.map_or(0, |collider| collider.instance_id().to_i64() as u64),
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
