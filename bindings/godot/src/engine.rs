//! The engine's methods that are called for every bone, ray or event.
//!
//! The `godot` crate is built without their classes, and a call by name costs several times the method itself.
#![allow(unsafe_code, reason = "pointer calls; each method's class and signature are fixed here, beside its hash")]

use godot::classes::Engine;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

#[derive(Clone, Copy)]
struct Method(sys::GDExtensionMethodBindPtr);

impl Method {
    /// The hash stands for the signature, so an engine that has changed that gives nothing.
    fn find(class: &str, name: &str, hash: i64) -> Option<Self> {
        let (class, name) = (StringName::from(class), StringName::from(name));
        let find = sys::interface_fn!(classdb_get_method_bind);
        // SAFETY: both names outlive the call.
        let method = unsafe { find(class.string_sys(), name.string_sys(), hash) };
        (!method.is_null()).then_some(Self(method))
    }

    /// # Safety
    /// The object is alive and of the method's class. The arguments and the result have the method's types.
    unsafe fn call<T: GodotClass>(
        self,
        object: &Gd<T>,
        arguments: &[sys::GDExtensionConstTypePtr],
        result: sys::GDExtensionTypePtr,
    ) {
        let call = sys::interface_fn!(object_method_bind_ptrcall);
        // SAFETY: the caller vouches for all of it.
        unsafe { call(self.0, object.obj_sys(), arguments.as_ptr(), result) }
    }
}

/// The 4 of Godot 4.4.
pub fn minor_version() -> u8 {
    godot::init::GdextBuild::godot_runtime_version_triple().1
}

pub fn project_settings() -> Option<Gd<Object>> {
    Engine::singleton().get_singleton("ProjectSettings")
}

/// A `Skeleton3D`, which may have been freed since.
#[derive(Clone)]
pub struct Skeleton {
    node: Gd<Node3D>,
    bone_pose: Method,
    bone_count: Method,
}

impl Skeleton {
    pub fn of(node: Gd<Node3D>) -> Option<Self> {
        let bone_pose = Method::find("Skeleton3D", "get_bone_global_pose", 1_965_739_696)?;
        let bone_count = Method::find("Skeleton3D", "get_bone_count", 3_905_245_786)?;
        node.is_class("Skeleton3D").then_some(Self { node, bone_pose, bone_count })
    }

    /// `None` while it is freed or outside the tree.
    pub fn node(&self) -> Option<&Gd<Node3D>> {
        Some(&self.node).filter(|node| node.is_instance_valid() && node.is_inside_tree())
    }

    /// Gives each bone's pose in the skeleton's own space; `None` for a bone that it does not have.
    pub fn poses(&self, bones: impl Iterator<Item = i64>) -> impl Iterator<Item = Option<Transform3D>> {
        let mut count = 0_i64;
        if self.node.is_instance_valid() {
            // SAFETY: `of` has checked the class. It takes nothing, and gives an integer.
            unsafe { self.bone_count.call(&self.node, &[], count.sys_mut()) };
        }
        bones.map(move |bone| {
            (0..count).contains(&bone).then(|| {
                let mut pose = Transform3D::IDENTITY;
                // SAFETY: it has bones, so it is alive. It takes an integer, and gives a transform.
                unsafe { self.bone_pose.call(&self.node, &[bone.sys()], pose.sys_mut()) };
                pose
            })
        })
    }
}

/// Physics interpolation in 3D, which came with Godot 4.4.
#[derive(Clone, Copy)]
pub struct Interpolation(Method);

impl Interpolation {
    pub fn find() -> Option<Self> {
        let find = || Method::find("Node3D", "get_global_transform_interpolated", 4_183_770_049);
        (minor_version() >= 4).then(find).flatten().map(Self)
    }

    pub fn transform(self, node: &Gd<Node3D>) -> Transform3D {
        let mut transform = Transform3D::IDENTITY;
        if node.is_instance_valid() {
            // SAFETY: it is a live `Node3D`. It takes nothing, and gives a transform.
            unsafe { self.0.call(node, &[], transform.sys_mut()) };
        }
        transform
    }
}

/// Tells whether anyone listens to a signal.
#[derive(Clone, Copy)]
pub struct Connections(Option<Method>);

impl Connections {
    pub fn find() -> Self {
        let find = || Method::find("Object", "has_connections", 2_619_796_661);
        Self((minor_version() >= 4).then(find).flatten())
    }

    pub fn any<T: Inherits<Object>>(self, object: &Gd<T>, signal: &StringName) -> bool {
        if !object.is_instance_valid() {
            return false;
        }
        let Some(method) = self.0 else {
            return !object.clone().upcast::<Object>().get_signal_connection_list(signal).is_empty();
        };
        let mut any = false;
        // SAFETY: it is a live `Object`. It takes a `StringName`, and gives a boolean.
        unsafe { method.call(object, &[signal.sys()], any.sys_mut()) };
        any
    }
}

/// The ends of a `PhysicsRayQueryParameters3D`.
pub struct RayQuery {
    query: Gd<RefCounted>,
    ends: [Method; 2],
}

impl RayQuery {
    pub fn new() -> Option<Self> {
        const CLASS: &str = "PhysicsRayQueryParameters3D";
        let ends = [Method::find(CLASS, "set_from", 3_460_891_852)?, Method::find(CLASS, "set_to", 3_460_891_852)?];
        Some(Self { query: godot::classes::ClassDb::singleton().instantiate(CLASS).try_to().ok()?, ends })
    }

    pub fn set(&mut self, property: &str, value: &Variant) {
        self.query.set(property, value);
    }

    pub fn to_variant(&self) -> Variant {
        self.query.to_variant()
    }

    pub fn aim(&mut self, from: Vector3, to: Vector3) {
        for (setter, end) in self.ends.into_iter().zip([from, to]) {
            // SAFETY: `new` made it, and this holds a reference. It takes a vector, and gives nothing.
            unsafe { setter.call(&self.query, &[end.sys()], std::ptr::null_mut()) };
        }
    }
}
