//! Between the engine's values and the core's. Their units and axes are the same.

use glam::{Affine3A, Vec3A};
use godot::prelude::*;
use tracerline::{ActorId, Bounds, Team};

use crate::failure::{Failure, Fallible};

pub fn array(vector: Vector3) -> [f64; 3] {
    vector.to_array().map(f64::from)
}

pub fn vector(array: [f64; 3]) -> Vector3 {
    Vector3::from_array(array.map(|number| number as f32))
}

pub fn wide(vector: Vec3A) -> [f64; 3] {
    vector.to_array().map(f64::from)
}

#[inline]
pub fn affine(transform: Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.rows;
    let column = Vec3A::new;
    let origin = transform.origin.to_array().into();
    Affine3A::from_cols(column(x.x, y.x, z.x), column(x.y, y.y, z.y), column(x.z, y.z, z.z), origin)
}

pub fn bounds(aabb: Aabb) -> Bounds {
    let aabb = aabb.abs();
    Bounds { min: array(aabb.position), max: array(aabb.position + aabb.size) }
}

/// A script's integers have 64 bits, and must not wrap round in silence.
pub fn narrowed<T: TryFrom<i64>>(what: &str, number: i64) -> Fallible<T> {
    let most = i64::MAX >> (63 - (8 * size_of::<T>()).min(63));
    T::try_from(number).map_err(|_| Failure::invalid(format!("{what} is {number}, but must be from 0 to {most}")))
}

pub fn actor(id: i64) -> Fallible<ActorId> {
    narrowed("an actor's id", id).map(ActorId)
}

/// -1 stands for none.
pub fn optional_actor(id: i64) -> Fallible<Option<ActorId>> {
    (id != -1).then(|| actor(id)).transpose()
}

/// 0 stands for none.
pub fn team(number: i64) -> Fallible<Option<Team>> {
    Ok(Some(Team(narrowed("team", number)?)).filter(|team| team.0 != 0))
}

/// The object with this id, unless it has been freed.
pub fn alive<T: GodotClass>(id: Option<InstanceId>) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id?).ok()
}
