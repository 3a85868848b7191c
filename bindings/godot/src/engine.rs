//! The engine's methods that are called for every bone, ray or event.
//!
//! The `godot` crate is built without most of their classes, and a call by name costs several times the method itself.
//! So do the checks that it makes at each call of its own.
#![allow(unsafe_code, reason = "pointer calls; each method's class and signature are fixed here, beside its hash")]

use godot::classes::Engine;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

type PointerCall = unsafe extern "C" fn(
    sys::GDExtensionMethodBindPtr,
    sys::GDExtensionObjectPtr,
    *const sys::GDExtensionConstTypePtr,
    sys::GDExtensionTypePtr,
);

#[derive(Clone, Copy)]
struct Method {
    bind: sys::GDExtensionMethodBindPtr,
    call: PointerCall,
}

impl Method {
    /// The hash stands for the signature, so an engine that has changed that gives nothing.
    fn find(class: &str, name: &str, hash: i64) -> Option<Self> {
        let (class, name) = (StringName::from(class), StringName::from(name));
        let find = sys::interface_fn!(classdb_get_method_bind);
        // SAFETY: both names outlive the call.
        let bind = unsafe { find(class.string_sys(), name.string_sys(), hash) };
        (!bind.is_null()).then_some(Self { bind, call: sys::interface_fn!(object_method_bind_ptrcall) })
    }

    /// # Safety
    /// The object is alive and of the method's class. The arguments and the result have the method's types.
    unsafe fn call<T: GodotClass>(
        self,
        object: &Gd<T>,
        arguments: &[sys::GDExtensionConstTypePtr],
        result: sys::GDExtensionTypePtr,
    ) {
        // SAFETY: the caller vouches for all of it. A `Gd` cannot leave the main thread.
        unsafe { (self.call)(self.bind, object.obj_sys(), arguments.as_ptr(), result) }
    }
}

/// The 4 of Godot 4.4.
pub fn minor_version() -> u8 {
    godot::init::GdextBuild::godot_runtime_version_triple().1
}

pub fn project_settings() -> Option<Gd<Object>> {
    Engine::singleton().get_singleton("ProjectSettings")
}

/// Finds where nodes are.
#[derive(Clone, Copy)]
pub struct Locator {
    is_inside_tree: Method,
    global_transform: Method,
}

impl Locator {
    pub fn find() -> Option<Self> {
        Some(Self {
            is_inside_tree: Method::find("Node", "is_inside_tree", 36_873_697)?,
            global_transform: Method::find("Node3D", "get_global_transform", 3_229_777_777)?,
        })
    }

    /// `None` while the node is freed or outside the tree.
    pub fn transform<T: Inherits<Node3D>>(&self, node: &Gd<T>) -> Option<Transform3D> {
        let (mut is_inside, mut transform) = (false, Transform3D::IDENTITY);
        if node.is_instance_valid() {
            // SAFETY: it is a live `Node`. It takes nothing, and gives a boolean.
            unsafe { self.is_inside_tree.call(node, &[], is_inside.sys_mut()) };
        }
        is_inside.then(|| {
            // SAFETY: it is a live `Node3D`. It takes nothing, and gives a transform.
            unsafe { self.global_transform.call(node, &[], transform.sys_mut()) };
            transform
        })
    }
}

/// A `Skeleton3D`, which may have been freed since.
#[derive(Clone)]
pub struct Skeleton {
    pub node: Gd<Node3D>,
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
    pub fn in_tree(&self) -> Option<&Gd<Node3D>> {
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

/// A `PhysicsDirectSpaceState3D`, which the physics server owns.
pub struct SpaceState(Gd<Object>);

impl SpaceState {
    /// `None` while the physics of this `World3D` answers no rays.
    pub fn of(world: &mut Gd<Object>) -> Option<Self> {
        let state: Gd<Object> = world.call("get_direct_space_state", &[]).try_to().ok()?;
        state.is_class("PhysicsDirectSpaceState3D").then_some(Self(state))
    }
}

/// A `PhysicsRayQueryParameters3D`, and the last answer to it.
pub struct RayQuery {
    query: Gd<RefCounted>,
    ends: [Method; 2],
    intersect_ray: Method,
    answer: VarDictionary,
}

impl RayQuery {
    pub fn new() -> Option<Self> {
        const CLASS: &str = "PhysicsRayQueryParameters3D";
        Some(Self {
            query: godot::classes::ClassDb::singleton().instantiate(CLASS).try_to().ok()?,
            ends: [Method::find(CLASS, "set_from", 3_460_891_852)?, Method::find(CLASS, "set_to", 3_460_891_852)?],
            intersect_ray: Method::find("PhysicsDirectSpaceState3D", "intersect_ray", 3_957_970_750)?,
            answer: VarDictionary::new(),
        })
    }

    pub fn set(&mut self, property: &str, value: &Variant) {
        self.query.set(property, value);
    }

    /// What `intersect_ray` gives, unless that is empty.
    pub fn cast(&mut self, space: &SpaceState, from: Vector3, to: Vector3) -> Option<&VarDictionary> {
        if !space.0.is_instance_valid() {
            return None;
        }
        for (setter, end) in self.ends.into_iter().zip([from, to]) {
            // SAFETY: `new` made it, and this holds a reference. It takes a vector, and gives nothing.
            unsafe { setter.call(&self.query, &[end.sys()], std::ptr::null_mut()) };
        }
        let query = self.query.obj_sys();
        // SAFETY: the space is alive, and `of` has checked its class. It takes the address of a query's pointer, and
        // assigns to a dictionary.
        unsafe { self.intersect_ray.call(&space.0, &[(&raw const query).cast()], self.answer.sys_mut()) };
        Some(&self.answer).filter(|answer| !answer.is_empty())
    }
}
