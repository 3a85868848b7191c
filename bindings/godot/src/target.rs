//! The node that marks an actor.

use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::notify::Node3DNotification;
use godot::global::Error as Code;
use godot::prelude::*;

use crate::convert::alive;
use crate::engine::Skeleton;
use crate::event::TracerlineEvent;
use crate::failure::{Failure, Fallible};
use crate::level::world_of;
use crate::limbs::Limbs;

/// Counts the times that a target has entered or left a tree, so that a steady frame need not list them.
static COMINGS_AND_GOINGS: AtomicU64 = AtomicU64::new(0);

/// An actor that can shoot or be hit: a player, a bot, a door.
///
/// Every server and client node of the same `World3D` reads its pose. Put `TracerlineHitbox` nodes under it, or use a
/// `TracerlineActor`, which takes them from a skeleton. Rays pass through its own body, so that only the hitboxes
/// count: its parent if that is a physics body, or else the nearest character or rigid body above it.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct TracerlineTarget {
    /// Who it is, the same on every machine. A player's peer id will do.
    #[export]
    pub actor_id: i64,
    /// 1 to 65,535, or 0 for no team.
    #[export]
    pub team: i64,
    /// Change it at each respawn. A hit names the life that it struck.
    #[export]
    pub life: i64,
    /// Turn it off while the actor is dead: it then has no hitboxes.
    #[export]
    #[init(val = true)]
    pub hittable: bool,
    /// Where its shots start. By default, this node.
    #[export]
    pub eye: Option<Gd<Node3D>>,
    /// Where its gun is drawn. Without one, tracers start at the shot's origin.
    #[export]
    pub muzzle: Option<Gd<Node3D>>,
    /// Makes it a mover: cover of this material that is rewound, such as a door or a shield. With `<field>` it
    /// stops nothing, and the server's `meet` hears of each pellet that enters.
    #[export]
    pub cover_material: StringName,
    /// The id of what it rides or stands on, or -1. Its own shots pass through that.
    #[export]
    #[init(val = -1)]
    pub rides: i64,
    /// A count, so that each server and client sees each jump once.
    pub teleports: u32,
    pub body: Option<(InstanceId, Rid)>,
    /// Those of its ragdoll.
    pub more_bodies: Vec<Rid>,
    /// Its `TracerlineHitbox` nodes, which enrol themselves.
    pub parts: Vec<InstanceId>,
    pub limbs: Option<Limbs>,
    /// Counts the changes to its parts and limbs.
    pub revision: u32,
    group: StringName,
    base: Base<Node3D>,
}

/// Groups find the nodes with no registry of ours, and forget those that leave.
pub fn targets_group(world: InstanceId) -> StringName {
    format!("_tracerline_targets_{world}").as_str().into()
}

pub fn comings_and_goings() -> u64 {
    COMINGS_AND_GOINGS.load(Ordering::Relaxed)
}

#[godot_api]
impl TracerlineTarget {
    /// On the server: a pellet did damage to this target. The event is that of the server's `hit`.
    #[signal]
    fn was_hit(event: Gd<TracerlineEvent>);

    /// Says that it has jumped to where it is now, and was nowhere in between.
    #[func]
    fn teleported(&mut self) {
        self.teleports = self.teleports.wrapping_add(1);
    }

    /// Sets the `Skeleton3D` that `add_bone_hitbox` refers to, or none, and drops the hitboxes of the last.
    #[func]
    fn use_skeleton(&mut self, skeleton: Option<Gd<Node3D>>) -> Code {
        let checked = |node| Skeleton::of(node).ok_or_else(|| Failure::invalid("`use_skeleton` takes a Skeleton3D"));
        let used = skeleton.map(checked).transpose().map(|skeleton| {
            self.limbs = skeleton.map(Limbs::new);
            self.more_bodies.clear();
        });
        self.revised(used)
    }

    /// Hangs a sphere, a capsule or a box from a bone, at `offset` in the bone's space. Its sizes are read now.
    #[func]
    fn add_bone_hitbox(
        &mut self,
        bone: i64,
        shape: Option<Gd<Resource>>,
        offset: Transform3D,
        zone: StringName,
    ) -> Code {
        let limbs = self.limbs.as_mut().ok_or_else(|| Failure::invalid("call `use_skeleton` first"));
        let added = limbs.and_then(|limbs| limbs.add(bone, shape, offset, zone));
        self.revised(added)
    }

    /// Keeps the bones as they are now, until the next call. Connect the skeleton's `skeleton_updated` to it if that
    /// has modifiers, such as IK or a ragdoll: their work can be read at no other moment.
    #[func]
    fn capture_bones(&mut self) {
        self.limbs.iter_mut().for_each(Limbs::capture);
    }

    /// Makes rays pass through one more physics body, such as a physical bone, until the next `use_skeleton`.
    #[func]
    fn add_own_body(&mut self, body: Rid) {
        self.more_bodies.push(body);
    }

    /// The physics body that it stands for, or null.
    #[func]
    fn get_own_body(&self) -> Option<Gd<Node>> {
        alive(self.body.map(|(body, _)| body))
    }
}

impl TracerlineTarget {
    /// It may have been freed.
    pub fn skeleton(&self) -> Option<&Gd<Node3D>> {
        self.limbs.as_ref().map(|limbs| &limbs.skeleton.node)
    }

    pub fn revise(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }

    fn revised(&mut self, result: Fallible) -> Code {
        self.revise();
        let Err(failure) = result else { return Code::OK };
        let failure = failure.within(self.base().get_name());
        failure.print();
        failure.code
    }

    /// A static body further up is more likely the floor that it stands on, and one beyond another target is that one's.
    fn own_body(&self) -> Option<Gd<Node>> {
        let parent = self.base().get_parent()?;
        if parent.is_class("CollisionObject3D") {
            return Some(parent);
        }
        std::iter::successors(Some(parent), |node| node.get_parent())
            .take_while(|node| !node.is_class("TracerlineTarget") && !node.is_class("Viewport"))
            .find(|node| node.is_class("CharacterBody3D") || node.is_class("RigidBody3D"))
    }
}

#[godot_api]
impl INode3D for TracerlineTarget {
    // A script's own `_enter_tree` would replace ours, but notifications reach both.
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            let Ok(world) = world_of(&self.base()) else { return };
            let with_rid = |mut body: Gd<Node>| Some((body.instance_id(), body.call("get_rid", &[]).try_to().ok()?));
            self.body = self.own_body().and_then(with_rid);
            let group = targets_group(world.instance_id());
            self.base_mut().add_to_group(&group);
            self.group = group;
            COMINGS_AND_GOINGS.fetch_add(1, Ordering::Relaxed);
        } else if what == Node3DNotification::EXIT_TREE {
            let group = std::mem::take(&mut self.group);
            self.base_mut().remove_from_group(&group);
            COMINGS_AND_GOINGS.fetch_add(1, Ordering::Relaxed);
        }
    }
}
