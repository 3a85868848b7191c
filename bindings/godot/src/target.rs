//! The node that marks an actor.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use crate::level::world_of;

/// An actor that can shoot or be hit: a player, a bot, a door.
///
/// Every server and client node of the same `World3D` reads its pose. Put `TracerlineHitbox` nodes under it.
/// If its parent is a physics body, rays pass through that body, so that only the hitboxes count.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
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
    /// Makes it a mover: cover of this material that is rewound, such as a door or a shield.
    #[export]
    pub cover_material: StringName,
    /// The id of what it rides or stands on, or -1. Its own shots pass through that.
    #[export]
    #[init(val = -1)]
    pub rides: i64,
    /// A count, so that each server and client sees each jump once.
    pub teleports: u32,
    pub body: Option<Rid>,
    group: StringName,
    base: Base<Node3D>,
}

/// Groups find the nodes with no registry of ours, and forget those that leave.
pub fn targets_group(world: &Gd<Object>) -> StringName {
    format!("_tracerline_targets_{}", world.instance_id()).as_str().into()
}

pub fn hitboxes_group(target: InstanceId) -> StringName {
    format!("_tracerline_hitboxes_{target}").as_str().into()
}

#[godot_api]
impl TracerlineTarget {
    /// Says that it has jumped to where it is now, and was nowhere in between.
    #[func]
    fn teleported(&mut self) {
        self.teleports = self.teleports.wrapping_add(1);
    }
}

#[godot_api]
impl INode3D for TracerlineTarget {
    // A script's own `_enter_tree` would replace ours, but notifications reach both.
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            let Ok(world) = world_of(&self.base()) else { return };
            let parent = self.base().get_parent().filter(|parent| parent.is_class("CollisionObject3D"));
            self.body = parent.and_then(|mut body| body.call("get_rid", &[]).try_to().ok());
            let group = targets_group(&world);
            self.base_mut().add_to_group(&group);
            self.group = group;
        } else if what == Node3DNotification::EXIT_TREE {
            let group = std::mem::take(&mut self.group);
            self.base_mut().remove_from_group(&group);
        }
    }
}
