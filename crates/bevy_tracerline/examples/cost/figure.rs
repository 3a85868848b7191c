//! A humanoid of sixteen bones and twelve hitboxes, which an `AnimationPlayer` makes run. It faces -Z.

use std::f32::consts::TAU;

use bevy::animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy::prelude::*;

const STRIDE_SECONDS: f32 = 0.7;
const KEYS: usize = 12;

/// A hitbox on a bone: a capsule along the bone's Y axis, or with no length a ball.
#[derive(Clone, Copy)]
pub struct Limb {
    pub zone: &'static str,
    pub center: Vec3,
    pub radius: f32,
    pub length: f32,
}

/// On a figure's root.
#[derive(Component)]
pub struct Figure {
    pub player: usize,
    /// Each with its bone.
    pub limbs: Vec<(Entity, Limb)>,
    pub health: f32,
}

struct Bone {
    parent: Option<usize>,
    offset: Vec3,
    limb: Option<Limb>,
    /// Its turn about X at one phase of a stride.
    swing: Option<fn(f32) -> f32>,
}

fn bones() -> Vec<Bone> {
    let limb = |zone, length: f32, radius| Limb { zone, center: Vec3::Y * length / 2.0, radius, length: length.abs() };
    let bone = |parent, x, y, limb, swing| Bone { parent, offset: Vec3::new(x, y, 0.0), limb, swing };
    let head = Limb { zone: "head", center: Vec3::Y * 0.1, radius: 0.12, length: 0.0 };
    let mut bones = vec![
        bone(None, 0.0, 0.95, Some(limb("body", 0.07, 0.16)), Some(|phase| 0.02 * (2.0 * phase).cos())),
        bone(Some(0), 0.0, 0.13, Some(limb("body", 0.12, 0.145)), Some(|phase| 0.03 * phase.sin() - 0.12)),
        bone(Some(1), 0.0, 0.19, Some(limb("body", 0.08, 0.17)), Some(|phase| 0.015 * phase.sin())),
        bone(Some(2), 0.0, 0.31, Some(head), None),
    ];
    let left: [fn(f32) -> f32; 4] =
        [|_| 1.1, |_| 0.5, |phase| 0.15 + 0.6 * phase.sin(), |phase| -0.5 - 0.5 * phase.cos()];
    let right: [fn(f32) -> f32; 4] =
        [|_| 0.3, |_| 1.6, |phase| 0.15 - 0.6 * phase.sin(), |phase| 0.5 * phase.cos() - 0.5];
    for (side, [shoulder, elbow, hip, knee]) in [(-1.0, left), (1.0, right)] {
        let first = bones.len();
        bones.extend([
            bone(Some(2), side * 0.22, 0.17, Some(limb("arm", -0.28, 0.06)), Some(shoulder)),
            bone(Some(first), 0.0, -0.28, Some(limb("arm", -0.26, 0.05)), Some(elbow)),
            bone(Some(first + 1), 0.0, -0.26, None, None),
            bone(Some(0), side * 0.1, -0.02, Some(limb("leg", -0.42, 0.088)), Some(hip)),
            bone(Some(first + 3), 0.0, -0.42, Some(limb("leg", -0.43, 0.068)), Some(knee)),
            bone(Some(first + 4), 0.0, -0.43, None, None),
        ]);
    }
    bones
}

fn target_id(bone: usize) -> AnimationTargetId {
    AnimationTargetId::from_name(&Name::new(bone.to_string()))
}

/// The stride, which all figures share.
pub struct Gait {
    graph: Handle<AnimationGraph>,
    node: AnimationNodeIndex,
}

impl Gait {
    pub fn new(world: &mut World) -> Result<Self> {
        let mut clip = AnimationClip::default();
        for (index, bone) in bones().iter().enumerate() {
            let Some(swing) = bone.swing else { continue };
            let fractions = (0..=KEYS).map(|key| key as f32 / KEYS as f32);
            let keys = fractions.map(|at| (at * STRIDE_SECONDS, Quat::from_rotation_x(swing(at * TAU))));
            let curve = AnimatableCurve::new(animated_field!(Transform::rotation), AnimatableKeyframeCurve::new(keys)?);
            clip.add_curve_to_target(target_id(index), curve);
        }
        let (graph, node) = AnimationGraph::from_clip(world.add_asset(clip));
        Ok(Self { graph: world.add_asset(graph), node })
    }

    pub fn spawn(&self, world: &mut World, player: usize, place: Transform, is_frozen: bool) {
        let mut animation = AnimationPlayer::default();
        let speed = if is_frozen { 0.0 } else { 1.0 };
        animation.play(self.node).repeat().set_speed(speed).set_seek_time(0.01 * player as f32);
        let root = world.spawn((place, animation, AnimationGraphHandle(self.graph.clone()))).id();
        let (mut entities, mut limbs) = (Vec::new(), Vec::new());
        for (index, bone) in bones().into_iter().enumerate() {
            let parent = ChildOf(bone.parent.map_or(root, |parent| entities[parent]));
            let place = Transform::from_translation(bone.offset);
            let entity = world.spawn((parent, place, target_id(index), AnimatedBy(root))).id();
            entities.push(entity);
            limbs.extend(bone.limb.map(|limb| (entity, limb)));
        }
        world.entity_mut(root).insert(Figure { player, limbs, health: 0.0 });
    }
}
