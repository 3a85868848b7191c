//! Reads the poses of a world's target nodes.

use std::collections::HashMap;
use std::ops::Range;

use glam::DAffine3;
use godot::prelude::*;
use tracerline::{ActorId, Hitbox, Material, Target, Team};

use crate::convert::{actor, affine, array, narrowed};
use crate::failure::{Failure, Fallible};
use crate::hitbox::TracerlineHitbox;
use crate::level::world_of;
use crate::names::Names;
use crate::target::{TracerlineTarget, hitboxes_group, targets_group};

type Muzzle = (ActorId, [f64; 3]);

struct Seen {
    node: InstanceId,
    teleports: u32,
    hitboxes_group: StringName,
}

#[derive(Default)]
pub struct Poses {
    /// The physics bodies that the targets stand for, which are not part of the level.
    pub bodies: Vec<Rid>,
    /// As of the last poses that the core took.
    seen: HashMap<ActorId, Seen>,
    seeing: HashMap<ActorId, Seen>,
    targets: Vec<(Target<'static>, Range<usize>)>,
    hitboxes: Vec<Hitbox>,
    muzzles: Vec<Muzzle>,
}

pub fn place_of(node: &Option<Gd<Node3D>>) -> Option<[f64; 3]> {
    let node = node.as_ref().filter(|node| node.is_instance_valid() && node.is_inside_tree())?;
    Some(array(node.get_global_position()))
}

impl Poses {
    pub fn node_of(&self, id: ActorId) -> Option<InstanceId> {
        self.seen.get(&id).map(|seen| seen.node)
    }

    /// Lends `work` the poses of every target in the world of `reader`.
    pub fn read(
        &mut self,
        reader: &Node,
        names: &mut Names,
        work: impl FnOnce(&[Target<'_>], &[Muzzle]) -> Fallible,
    ) -> Fallible {
        let group = targets_group(&world_of(reader)?);
        self.bodies.clear();
        self.seeing.clear();
        self.targets.clear();
        self.hitboxes.clear();
        self.muzzles.clear();
        for node in reader.get_tree().get_nodes_in_group(&group).iter_shared() {
            let Ok(target) = node.try_cast::<TracerlineTarget>() else { continue };
            self.add(&target, names).map_err(|failure| failure.within(target.get_path()))?;
        }
        let targets = self.targets.iter().map(|(target, own)| {
            let mut target: Target<'_> = *target;
            target.hitboxes = &self.hitboxes[own.clone()];
            target
        });
        work(&targets.collect::<Vec<_>>(), &self.muzzles)?;
        std::mem::swap(&mut self.seen, &mut self.seeing);
        Ok(())
    }

    fn add(&mut self, node: &Gd<TracerlineTarget>, names: &mut Names) -> Fallible {
        let given = node.bind();
        let id = actor(given.actor_id)?;
        if self.seeing.contains_key(&id) {
            return Err(Failure::from(tracerline::Error::IdInUse(id)));
        }
        let (_, rotation, position) = affine(node.get_global_transform()).to_scale_rotation_translation();
        // One that is scaled to nothing has no rotation.
        let rotation = if rotation.is_finite() { rotation.normalize() } else { Default::default() };
        let before = self.seen.get(&id);
        let same = before.filter(|seen| seen.node == node.instance_id());

        let mut target = Target::new(id, position.into(), &[]);
        target.rotation = rotation.as_quat().to_array();
        target.eye = place_of(&given.eye).unwrap_or(target.position);
        target.life = narrowed("life", given.life)?;
        target.team = Some(Team(narrowed("team", given.team)?)).filter(|team| team.0 != 0);
        target.teleported = before.is_some() && same.is_none_or(|seen| seen.teleports != given.teleports);
        target.material = (!given.cover_material.is_empty()).then(|| Material(names.id(&given.cover_material)));
        target.rides = (given.rides >= 0).then(|| actor(given.rides)).transpose()?;

        let group = same.map_or_else(|| hitboxes_group(node.instance_id()), |seen| seen.hitboxes_group.clone());
        let (first, world_to_target) =
            (self.hitboxes.len(), DAffine3::from_rotation_translation(rotation, position).inverse());
        for part in node.get_tree().get_nodes_in_group(&group).iter_shared() {
            let Ok(part) = part.try_cast::<TracerlineHitbox>() else { continue };
            let part = part.bind();
            if given.hittable && !part.disabled {
                self.hitboxes.extend(part.to_core(world_to_target, names)?);
            }
        }
        self.targets.push((target, first..self.hitboxes.len()));
        self.muzzles.extend(place_of(&given.muzzle).map(|at| (id, at)));
        self.bodies.extend(given.body);
        self.seeing.insert(id, Seen { node: node.instance_id(), teleports: given.teleports, hitboxes_group: group });
        Ok(())
    }
}
