//! Tracers as transforms, and as a `MultiMesh`.

use glam::Vec3;
use godot::prelude::*;
use tracerline::Tracer;

use crate::failure::{Failure, Fallible};

/// A transform's three rows, and custom data.
const FLOATS: usize = 16;
/// A streak is never flat, since lighting needs its transform's inverse.
const SHORTEST: f32 = 1e-3;
/// `MultiMesh.TRANSFORM_3D`.
const TRANSFORM_3D: i64 = 1;

/// Unit axes, with -Z along `forward` and Y as near to up as may be.
fn axes(forward: Vec3) -> [Vec3; 3] {
    let z = -forward.normalize_or(Vec3::NEG_Z);
    let x = Vec3::Y.cross(z).normalize_or(Vec3::X);
    [x, z.cross(x), z]
}

pub fn bullet(tracer: &Tracer) -> Transform3D {
    let [x, y, z] = axes(tracer.velocity.into()).map(|axis| Vector3::from_array(axis.into()));
    Transform3D::from_cols(x, y, z, Vector3::from_array(tracer.head))
}

fn instance(tracer: &Tracer) -> [f32; FLOATS] {
    let head = Vec3::from(tracer.head);
    let streak = head - Vec3::from(tracer.tail);
    let [x, y, z] = axes(if streak.length() < SHORTEST { tracer.velocity.into() } else { streak });
    let z = z * streak.length().max(SHORTEST);
    let middle = head + z / 2.0;
    let (slot, weapon, own) = (tracer.handle.slot as f32, tracer.source.weapon.0.into(), tracer.own.into());
    [x.x, y.x, z.x, middle.x, x.y, y.y, z.y, middle.y, x.z, y.z, z.z, middle.z, tracer.age, slot, weapon, own]
}

/// A buffer with room for `instances`.
pub fn buffer(tracers: &[Tracer], instances: usize) -> PackedFloat32Array {
    let mut buffer = PackedFloat32Array::new();
    buffer.resize(instances * FLOATS);
    let (used, spare) = buffer.as_mut_slice().split_at_mut(tracers.len() * FLOATS);
    used.chunks_exact_mut(FLOATS).zip(tracers).for_each(|(floats, tracer)| floats.copy_from_slice(&instance(tracer)));
    spare.fill(0.0);
    buffer
}

pub fn draw(tracers: &[Tracer], multimesh: Option<Gd<Resource>>) -> Fallible {
    let multimesh = multimesh.filter(|given| given.is_class("MultiMesh"));
    let mut multimesh = multimesh.ok_or_else(|| Failure::invalid("`draw` takes a MultiMesh"))?;
    let format = [
        ("transform_format", TRANSFORM_3D.to_variant()),
        ("use_colors", false.to_variant()),
        ("use_custom_data", true.to_variant()),
    ];
    let mut instances = multimesh.get("instance_count").to::<u32>() as usize;
    if instances < tracers.len().max(1) || format.iter().any(|(property, value)| multimesh.get(*property) != *value) {
        // The format can change only while it is empty. It grows by doubling, since each growth is a new GPU buffer.
        instances = tracers.len().max(64).next_power_of_two();
        multimesh.set("instance_count", &0.to_variant());
        format.iter().for_each(|(property, value)| multimesh.set(*property, value));
        multimesh.set("instance_count", &(instances as u32).to_variant());
    }
    multimesh.set("visible_instance_count", &(tracers.len() as u32).to_variant());
    multimesh.set("buffer", &buffer(tracers, instances).to_variant());
    Ok(())
}
