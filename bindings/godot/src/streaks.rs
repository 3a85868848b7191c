//! Tracers as transforms, and as a `MultiMesh`.

use glam::Vec3;
use godot::classes::RenderingServer;
use godot::prelude::*;
use tracerline::Tracer;

use crate::engine::minor_version;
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

fn fill(buffer: &mut PackedFloat32Array, tracers: &[Tracer]) {
    let floats = buffer.as_mut_slice().as_chunks_mut::<FLOATS>().0;
    floats.iter_mut().zip(tracers).for_each(|(floats, tracer)| *floats = instance(tracer));
}

pub fn buffer(tracers: &[Tracer]) -> PackedFloat32Array {
    let mut buffer = PackedFloat32Array::new();
    buffer.resize(tracers.len() * FLOATS);
    fill(&mut buffer, tracers);
    buffer
}

/// Fills a `MultiMesh` in each frame.
pub struct Streaks {
    floats: PackedFloat32Array,
    /// The last frame's, whose format is right.
    multimesh: Option<InstanceId>,
    format: [(StringName, Variant); 3],
    instance_count: StringName,
    visible_instance_count: StringName,
    buffer: StringName,
    /// A method that no other resource has.
    is_multimesh: StringName,
    /// The engine would blend each instance with the one that had its index, which was another tracer.
    set_interpolated: Option<StringName>,
}

impl Streaks {
    pub fn new() -> Self {
        Self {
            floats: PackedFloat32Array::new(),
            multimesh: None,
            format: [
                ("transform_format".into(), TRANSFORM_3D.to_variant()),
                ("use_colors".into(), false.to_variant()),
                ("use_custom_data".into(), true.to_variant()),
            ],
            instance_count: "instance_count".into(),
            visible_instance_count: "visible_instance_count".into(),
            buffer: "buffer".into(),
            is_multimesh: "set_instance_custom_data".into(),
            set_interpolated: (minor_version() >= 4).then(|| "multimesh_set_physics_interpolated".into()),
        }
    }

    pub fn draw(&mut self, tracers: &[Tracer], multimesh: Option<Gd<Resource>>) -> Fallible {
        let is_multimesh = |given: &Gd<Resource>| self.is_known(given) || given.has_method(&self.is_multimesh);
        let mut multimesh =
            multimesh.filter(is_multimesh).ok_or_else(|| Failure::invalid("`draw` takes a MultiMesh"))?;
        if let Some(method) = &self.set_interpolated {
            RenderingServer::singleton().call(method, &[multimesh.get_rid().to_variant(), false.to_variant()]);
        }
        let floats = self.make_room(&mut multimesh, tracers.len()) * FLOATS;
        if self.floats.len() != floats {
            self.floats.resize(floats);
            self.floats.as_mut_slice().fill(0.0);
        }
        fill(&mut self.floats, tracers);
        multimesh.set(&self.visible_instance_count, &(tracers.len() as u32).to_variant());
        multimesh.set(&self.buffer, &self.floats.to_variant());
        Ok(())
    }

    fn is_known(&self, multimesh: &Gd<Resource>) -> bool {
        self.multimesh == Some(multimesh.instance_id_unchecked())
    }

    /// Gives its number of instances.
    fn make_room(&mut self, multimesh: &mut Gd<Resource>, tracers: usize) -> usize {
        let instances = multimesh.get(&self.instance_count).to::<u32>() as usize;
        let is_as_left = self.is_known(multimesh) && instances * FLOATS == self.floats.len();
        let has_format = is_as_left || self.format.iter().all(|(property, value)| multimesh.get(property) == *value);
        self.multimesh = Some(multimesh.instance_id_unchecked());
        if has_format && instances >= tracers.max(1) {
            return instances;
        }
        // Each growth is a new GPU buffer, but all of the buffer is uploaded in every frame.
        let instances = (tracers + tracers / 8).max(1).next_multiple_of(64);
        // The format can change only while it is empty.
        multimesh.set(&self.instance_count, &0.to_variant());
        self.format.iter().for_each(|(property, value)| multimesh.set(property, value));
        multimesh.set(&self.instance_count, &(instances as u32).to_variant());
        instances
    }
}
