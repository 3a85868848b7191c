//! The physics space as the level.

use std::cell::RefCell;

use glam::DVec3;
use godot::classes::ClassDb;
use godot::global::Error as Code;
use godot::prelude::*;
use tracerline::{Level, Material, Ray, RayHit};

use crate::convert::{array, vector};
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
    query: Gd<Object>,
    ends: [StringName; 2],
    intersect_ray: StringName,
    material_meta: StringName,
    keys: [Variant; 3],
}

impl Physics {
    pub fn new() -> Self {
        Self {
            query: ClassDb::singleton().instantiate("PhysicsRayQueryParameters3D").to(),
            ends: ["from", "to"].map(StringName::from),
            intersect_ray: "intersect_ray".into(),
            material_meta: "tracerline_material".into(),
            keys: ["position", "normal", "collider"].map(|key| key.to_variant()),
        }
    }

    pub fn level<'a>(&'a mut self, space: Space, bodies: &[Rid], names: &'a RefCell<Names>) -> SpaceLevel<'a> {
        self.query.set("collision_mask", &space.mask.to_variant());
        self.query.set("exclude", &bodies.iter().copied().collect::<Array<Rid>>().to_variant());
        SpaceLevel { physics: self, state: space.state, names }
    }
}

/// A `PhysicsDirectSpaceState3D`, and the layers that are cover.
pub struct Space {
    state: Gd<Object>,
    mask: u32,
}

impl Space {
    pub fn of(node: &Node, mask: u32) -> Fallible<Self> {
        let state = world_of(node)?.call("get_direct_space_state", &[]).try_to();
        let locked = |_| Failure::new(Code::ERR_LOCKED, "the physics space answers rays only in _physics_process");
        Ok(Self { state: state.map_err(locked)?, mask })
    }
}

pub struct SpaceLevel<'a> {
    physics: &'a mut Physics,
    state: Gd<Object>,
    names: &'a RefCell<Names>,
}

impl SpaceLevel<'_> {
    fn nearest(&mut self, ray: &Ray) -> Option<RayHit> {
        let Physics { query, ends: [from, to], intersect_ray, material_meta, keys } = &mut *self.physics;
        let (origin, direction) = (DVec3::from(ray.origin), DVec3::from(ray.direction));
        query.set(&*from, &vector(ray.origin).to_variant());
        query.set(&*to, &vector((origin + direction * ray.length).into()).to_variant());
        let found: VarDictionary = self.state.call(&*intersect_ray, &[query.to_variant()]).try_to().ok()?;
        let [position, normal, collider] = keys;
        let position = DVec3::from(array(found.get(&*position)?.try_to().ok()?));
        let collider = found.get(&*collider).and_then(|collider| collider.try_to::<Gd<Object>>().ok());
        let named = collider.as_ref().filter(|collider| collider.has_meta(&*material_meta));
        let name = named.map(|collider| StringName::from(&collider.get_meta(&*material_meta).stringify()));
        Some(RayHit::new(
            // Far from the origin, the engine's 32-bit positions can round to beyond the ray's ends.
            (position - origin).dot(direction).clamp(0.0, ray.length),
            array(found.get(&*normal)?.try_to().ok()?),
            name.map_or(Material::DEFAULT, |name| Material(self.names.borrow_mut().id(&name))),
            collider.map_or(0, |collider| collider.instance_id().to_i64() as u64),
        ))
    }
}

impl Level for SpaceLevel<'_> {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        rays.iter().zip(hits).for_each(|(ray, hit)| *hit = self.nearest(ray));
    }
}
