//! The pose that a file gives a mesh before any animation: its default morph weights, and its skin's joints.

use std::collections::HashMap;

use glam::{DAffine3, DMat4, DVec3};
use serde::Deserialize;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::json::{List, Unparsed, Whole, item};
use super::primitive::Primitive;
use super::transform;
use super::vertices::Influences;
use crate::limits::MAX_POSE_STEPS;
use crate::{Cause, LevelError};

/// Opening an accessor takes about as long as this many steps.
const STEPS_TO_OPEN: usize = 32;
/// An entry of `Poser::worlds`, with the spare room of a map that is growing.
const BYTES_PER_WORLD: usize = 400;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Skin {
    joints: List<Whole>,
    inverse_bind_matrices: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct MorphTarget {
    position: Option<Whole>,
}

/// How one node moves the vertices of one primitive. The default leaves them alone.
#[derive(Default)]
pub struct Pose<'a> {
    /// The offsets of each morph target in use, and its weight.
    morphs: Vec<(Accessor<'a, 3>, f64)>,
    /// For each joint, from the mesh's space to the world's. Empty without a skin.
    joints: &'a [DAffine3],
    influences: &'a [Influences<'a>],
}

impl Pose<'_> {
    /// The transform of a skinned mesh's own node does not count.
    pub fn is_skinned(&self) -> bool {
        !self.influences.is_empty()
    }

    pub fn morph(&self, vertex: usize, position: DVec3) -> Result<DVec3, Cause> {
        self.morphs.iter().try_fold(position, |sum, (offsets, weight)| {
            Ok(sum + DVec3::from(offsets.get(vertex).ok_or_else(|| too_short("a morph target", vertex))?) * *weight)
        })
    }

    /// The weighted mean of the vertex's joints. Files round their weights, so those need not add up to 1.
    pub fn skinning(&self, vertex: usize) -> Result<DAffine3, Cause> {
        let (mut sum, mut total) = (DMat4::ZERO, 0.0);
        for set in self.influences {
            let both = set.joints.get(vertex).zip(set.weights.get(vertex));
            let (joints, weights) = both.ok_or_else(|| too_short("a list of joints or weights", vertex))?;
            for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
                let matrix = self.joints.get(joint as usize).ok_or_else(|| {
                    Cause::malformed(format!("there is no joint {joint}; the skin has {}", self.joints.len()))
                })?;
                (sum, total) = (sum + DMat4::from(*matrix) * weight, total + weight);
            }
        }
        // A vertex with no weights stays where it was bound.
        Ok(if total == 0.0 { DAffine3::IDENTITY } else { DAffine3::from_mat4(sum / total) })
    }
}

fn too_short(what: &str, vertex: usize) -> Cause {
    Cause::malformed(format!("{what} ends before vertex {vertex}"))
}

/// Works out poses, and keeps what they share.
pub struct Poser<'a> {
    buffers: &'a Buffers<'a>,
    steps: usize,
    skins: Option<List<Unparsed<'a>>>,
    /// By skin, what [`Pose::joints`] holds.
    joints: HashMap<Whole, Vec<DAffine3>>,
    /// By node. Empty until a skin needs it.
    parents: Vec<Option<u32>>,
    /// The world transforms of joints and their ancestors.
    worlds: HashMap<Whole, DAffine3>,
}

impl<'a> Poser<'a> {
    pub fn new(buffers: &'a Buffers<'a>) -> Self {
        Self { buffers, steps: 0, skins: None, joints: HashMap::new(), parents: Vec::new(), worlds: HashMap::new() }
    }

    /// The pose that the node `index` gives a primitive of its `mesh`.
    pub fn pose<'p>(
        &'p mut self,
        index: Whole,
        mesh: Whole,
        primitive: &'p Primitive<'a>,
    ) -> Result<Pose<'p>, LevelError> {
        let document = self.buffers.document;
        let (node, mut pose) = (&document.nodes[index.0], Pose::default());
        let weights = match node.weights {
            Some(weights) => Some((weights, "nodes", index)),
            None => document.meshes[mesh.0].weights.map(|weights| (weights, "meshes", mesh)),
        };
        if let Some((weights, list, owner)) = weights {
            let weights: List<f64> = self.parse(weights, &format!("{list}[{owner}].weights"))?;
            pose.morphs = self.morphs(primitive, &weights)?;
        }
        let mut skin = None;
        if let Some(unparsed) = node.skin {
            let key = format!("nodes[{index}].skin");
            pose.influences = primitive.influences()?;
            skin = Some(self.parse(unparsed, &key).and_then(|skin| self.open_skin(skin, &key).map(|()| skin))?);
        }
        let steps_per_corner = pose.morphs.len() + 4 * pose.influences.len();
        self.take_steps(steps_per_corner.saturating_mul(3 * primitive.triangle_count))?;
        pose.joints = skin.map_or(&[], |skin| &self.joints[&skin]);
        Ok(pose)
    }

    fn morphs(
        &mut self,
        primitive: &Primitive<'a>,
        weights: &[f64],
    ) -> Result<Vec<(Accessor<'a, 3>, f64)>, LevelError> {
        let Some(targets) = primitive.targets.filter(|_| weights.iter().any(|&weight| weight != 0.0)) else {
            return Ok(Vec::new());
        };
        let targets: List<MorphTarget> = self.parse(targets, &format!("{}.targets", primitive.key))?;
        self.buffers.budget.check(targets.len().saturating_mul(2 * size_of::<(Accessor<3>, f64)>()))?;
        let mut morphs = Vec::new();
        for (number, (target, &weight)) in targets.iter().zip(weights).enumerate() {
            if let Some(offsets) = target.position.filter(|_| weight != 0.0) {
                self.take_steps(STEPS_TO_OPEN)?;
                let key = format!("{}.targets[{number}].POSITION", primitive.key);
                morphs.push((Accessor::new(self.buffers, offsets, &key)?, weight));
            }
        }
        Ok(morphs)
    }

    /// `key` is where `index` stands.
    fn open_skin(&mut self, index: Whole, key: &str) -> Result<(), LevelError> {
        if self.joints.contains_key(&index) {
            return Ok(());
        }
        let (buffers, owner) = (self.buffers, format!("skins[{index}]"));
        if let (None, Some(skins)) = (&self.skins, buffers.document.skins) {
            let skins: List<Unparsed> = self.parse(skins, "skins")?;
            buffers.budget.spend(size_of_val(&*skins))?;
            self.skins = Some(skins);
        }
        let skin: Skin = self.parse(*item(self.skins.as_deref().unwrap_or_default(), "skins", index, key)?, &owner)?;
        let key = format!("{owner}.inverseBindMatrices");
        let binds = skin.inverse_bind_matrices.map(|binds| Accessor::<16>::new(buffers, binds, &key)).transpose()?;
        let mut matrices = Vec::new();
        buffers.budget.spend(BYTES_PER_WORLD)?;
        buffers.budget.reserve(&mut matrices, skin.joints.len())?;
        for (number, &joint) in skin.joints.iter().enumerate() {
            item(&buffers.document.nodes, "nodes", joint, format_args!("{owner}.joints"))?;
            let bind = binds.as_ref().map_or(Some(DMat4::IDENTITY.to_cols_array()), |binds| binds.get(number));
            let bind = bind.ok_or_else(|| Cause::malformed("there are fewer than joints").at_key(&key))?;
            matrices.push(self.world(joint)? * DAffine3::from_mat4(DMat4::from_cols_array(&bind)));
        }
        self.joints.insert(index, matrices);
        Ok(())
    }

    fn world(&mut self, joint: Whole) -> Result<DAffine3, LevelError> {
        let (nodes, budget) = (&self.buffers.document.nodes, self.buffers.budget);
        self.find_parents()?;
        let (mut lineage, mut next) = (Vec::new(), Some(joint));
        while let Some(node) = next.filter(|node| !self.worlds.contains_key(node)) {
            if lineage.len() == nodes.len() {
                return Err(Cause::malformed("it is its own ancestor").at_key(format_args!("nodes[{node}]")));
            }
            self.take_steps(1)?;
            lineage.push(node);
            budget.check(lineage.len().saturating_mul(BYTES_PER_WORLD))?;
            next = self.parents[node.0].map(|parent| Whole(parent as usize));
        }
        budget.spend(lineage.len() * BYTES_PER_WORLD)?;
        let mut world = next.map_or(DAffine3::IDENTITY, |known| self.worlds[&known]);
        for node in lineage.into_iter().rev() {
            world *= transform::of_node(&nodes[node.0]);
            self.worlds.insert(node, world);
        }
        Ok(world)
    }

    fn find_parents(&mut self) -> Result<(), Cause> {
        let nodes = &self.buffers.document.nodes;
        if self.parents.is_empty() {
            self.parents = self.buffers.budget.defaults(nodes.len())?;
            for (parent, node) in (0..).zip(nodes.iter()) {
                let children = node.children.iter().filter(|child| child.0 < nodes.len());
                children.for_each(|child| self.parents[child.0] = Some(parent));
            }
        }
        Ok(())
    }

    fn parse<T: Deserialize<'a>>(&mut self, value: Unparsed<'a>, key: &str) -> Result<T, LevelError> {
        self.take_steps(value.text_length())?;
        value.parse(self.buffers.budget, key)
    }

    fn take_steps(&mut self, steps: usize) -> Result<(), Cause> {
        self.steps = self.steps.saturating_add(steps);
        Cause::check_limit(self.steps, MAX_POSE_STEPS, "steps of morphing and skinning")
    }
}
