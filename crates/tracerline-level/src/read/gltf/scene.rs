//! Walks the scene twice, without recursion: first to check and count it, then to place its triangles.

use std::collections::HashSet;

use glam::DAffine3;

use super::buffers::Buffers;
use super::document::{Document, Whole, item};
use super::primitive::Primitive;
use super::transform::{self, Instances};
use crate::limits::MAX_NODES;
use crate::mesh::check_triangle_count;
use crate::{Cause, LevelError, Mesh};

pub fn flatten(buffers: &Buffers) -> Result<Mesh, LevelError> {
    let document = buffers.document;
    let mut scene = Scene {
        buffers,
        models: document.meshes.iter().map(|_| None).collect(),
        nodes: document.nodes.iter().map(|_| Survey::default()).collect(),
    };
    let roots = roots(document)?;
    let mut total = Size::default();
    for &root in &roots {
        scene.survey(root)?;
        total = total.plus(scene.nodes[root.0].size).map_err(|cause| cause.at_key(format_args!("nodes[{root}]")))?;
    }
    scene.place(&roots)
}

/// The default scene's nodes; with no scene at all, every node that has no parent.
fn roots(document: &Document) -> Result<Vec<Whole>, LevelError> {
    if document.scenes.is_empty() {
        let children: HashSet<_> = document.nodes.iter().flat_map(|node| &node.children).collect();
        return Ok((0..document.nodes.len()).map(Whole).filter(|node| !children.contains(node)).collect());
    }
    let index = document.scene.unwrap_or_default();
    let roots = &item(&document.scenes, "scenes", index, "scene")?.nodes;
    for &root in roots {
        item(&document.nodes, "nodes", root, format_args!("scenes[{index}].nodes"))?;
    }
    Ok(roots.clone())
}

/// What a node and all below it come to.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    triangles: usize,
}

impl Size {
    fn plus(self, other: Self) -> Result<Self, Cause> {
        let sum = Self { nodes: self.nodes + other.nodes, triangles: self.triangles.saturating_add(other.triangles) };
        check_triangle_count(sum.triangles)?;
        Cause::check_limit(sum.nodes, MAX_NODES, "nodes").map(|()| sum)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Unseen,
    Entered,
    Counted,
}

#[derive(Default)]
struct Survey<'a> {
    progress: Progress,
    size: Size,
    instances: Option<Box<Instances<'a>>>,
}

/// One of the file's meshes.
#[derive(Default)]
struct Model<'a> {
    primitives: Vec<Primitive<'a>>,
    triangles: usize,
}

struct Scene<'a, 'file> {
    buffers: &'a Buffers<'file>,
    /// Opened when a node first uses them.
    models: Vec<Option<Model<'a>>>,
    nodes: Vec<Survey<'a>>,
}

impl<'a> Scene<'a, '_> {
    /// Counts each node once, however many paths lead to it, so that a scene that is too large is refused at once.
    fn survey(&mut self, root: Whole) -> Result<(), LevelError> {
        let nodes = &self.buffers.document.nodes;
        let mut path = vec![(root, nodes[root.0].children.iter())];
        while let Some((index, children)) = path.last_mut() {
            let index = *index;
            if self.nodes[index.0].progress == Progress::Counted {
                path.pop();
                continue;
            }
            self.nodes[index.0].progress = Progress::Entered;
            let Some(&child) = children.next() else {
                self.count(index)?;
                continue;
            };
            let key = format_args!("nodes[{index}].children");
            let grandchildren = item(nodes, "nodes", child, key)?.children.iter();
            if self.nodes[child.0].progress == Progress::Entered {
                return Err(Cause::malformed(format!("nodes[{child}] is its own ancestor")).at_key(key));
            }
            path.push((child, grandchildren));
        }
        Ok(())
    }

    fn count(&mut self, index: Whole) -> Result<(), LevelError> {
        let node = &self.buffers.document.nodes[index.0];
        let each = node.mesh.map_or(Ok(0), |mesh| self.open_model(mesh, index))?;
        let instances = if each > 0 { Instances::of_node(self.buffers, node, index)? } else { None };
        let own = Size { nodes: 1, triangles: each.saturating_mul(instances.as_ref().map_or(1, |all| all.count)) };
        let size = (node.children.iter().map(|child| self.nodes[child.0].size).chain([own]))
            .try_fold(Size::default(), Size::plus)
            .map_err(|cause| cause.at_key(format_args!("nodes[{index}]")))?;
        self.nodes[index.0] = Survey { progress: Progress::Counted, size, instances };
        Ok(())
    }

    /// Returns how many triangles it has.
    fn open_model(&mut self, index: Whole, node: Whole) -> Result<usize, LevelError> {
        let source = item(&self.buffers.document.meshes, "meshes", index, format_args!("nodes[{node}].mesh"))?;
        if let Some(model) = &self.models[index.0] {
            return Ok(model.triangles);
        }
        let mut model = Model::default();
        for (number, source) in source.primitives.iter().enumerate() {
            if let Some(primitive) =
                Primitive::new(self.buffers, source, format!("meshes[{index}].primitives[{number}]"))?
            {
                model.triangles = model.triangles.saturating_add(primitive.triangle_count);
                model.primitives.push(primitive);
            }
        }
        Ok(self.models[index.0].insert(model).triangles)
    }

    fn place(&self, roots: &[Whole]) -> Result<Mesh, LevelError> {
        let mut mesh = Mesh::new();
        let mut pending: Vec<_> = roots.iter().rev().map(|&root| (root, DAffine3::IDENTITY)).collect();
        while let Some((index, parent)) = pending.pop() {
            let (node, survey) = (&self.buffers.document.nodes[index.0], &self.nodes[index.0]);
            if survey.size.triangles == 0 {
                continue;
            }
            let world = parent * transform::of_node(node);
            if let Some(model) = node.mesh.and_then(|mesh| self.models[mesh.0].as_ref()) {
                let instances = survey.instances.as_deref();
                for instance in 0..instances.map_or(1, |all| all.count) {
                    let transform = instances.map_or(world, |all| world * all.transform(instance));
                    model.primitives.iter().try_for_each(|primitive| primitive.place(&transform, &mut mesh))?;
                }
            }
            pending.extend(node.children.iter().rev().map(|&child| (child, world)));
        }
        Ok(mesh)
    }
}
