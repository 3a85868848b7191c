//! Between the engine's values and the core's. Their units and axes are the same.

use glam::DAffine3;
use godot::prelude::*;
use tracerline::{ActorId, Bounds};

use crate::failure::{Failure, Fallible};

pub fn array(vector: Vector3) -> [f64; 3] {
    vector.to_array().map(f64::from)
}

pub fn vector(array: [f64; 3]) -> Vector3 {
    Vector3::from_array(array.map(|number| number as f32))
}

pub fn affine(transform: Transform3D) -> DAffine3 {
    let [x, y, z] = transform.basis.to_cols();
    DAffine3::from_cols_array_2d(&[x, y, z, transform.origin].map(array))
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

/// The object with this id, unless it has been freed.
pub fn alive<T: GodotClass>(id: Option<InstanceId>) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id?).ok()
}
