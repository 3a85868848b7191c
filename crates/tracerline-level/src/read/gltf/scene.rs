//! Walks the scene twice, without recursion: first to check and count it, then to place its triangles.

use std::slice;

use glam::DAffine3;

use super::buffers::Buffers;
use super::json::{Whole, item};
use super::pose::{Pose, Poser};
use super::primitive::Primitive;
use super::transform::{self, Instances};
use crate::limits::MAX_NODES;
use crate::mesh::check_triangle_count;
use crate::read::open_part;
use crate::{Cause, LevelError, Mesh};

pub fn flatten<'a>(buffers: &'a Buffers<'a>) -> Result<Mesh, LevelError> {
    let (document, budget) = (buffers.document, buffers.budget);
    let mut scene = Scene {
        buffers,
        models: budget.defaults(document.meshes.len())?,
        nodes: budget.defaults(document.nodes.len())?,
    };
    let roots = roots(buffers)?;
    let (mut total, mut path) = (Size::default(), Vec::new());
    for &root in &roots {
        scene.survey(root, &mut path)?;
        total = total.plus(scene.nodes[root.0].size).map_err(|cause| cause.at_key(format_args!("nodes[{root}]")))?;
    }
    let mut mesh = Mesh::new();
    budget.reserve(&mut mesh.triangles, total.triangles)?;
    scene.place(&roots, &mut mesh).map(|()| mesh)
}

/// The default scene's nodes; with no scene at all, every node that has no parent.
fn roots(buffers: &Buffers) -> Result<Vec<Whole>, LevelError> {
    let (document, budget, mut roots) = (buffers.document, buffers.budget, Vec::new());
    if document.scenes.is_empty() {
        let mut has_parent: Vec<bool> = budget.defaults(document.nodes.len())?;
        let children = document.nodes.iter().flat_map(|node| node.children.iter());
        children.filter(|child| child.0 < document.nodes.len()).for_each(|child| has_parent[child.0] = true);
        let mut parentless = (0..document.nodes.len()).filter(|&node| !has_parent[node]);
        parentless.try_for_each(|node| budget.push(&mut roots, Whole(node)))?;
        return Ok(roots);
    }
    let index = document.scene.unwrap_or_default();
    for &root in item(&document.scenes, "scenes", index, "scene")?.nodes.iter() {
        item(&document.nodes, "nodes", root, format_args!("scenes[{index}].nodes"))?;
        budget.push(&mut roots, root)?;
    }
    Ok(roots)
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

struct Scene<'a> {
    buffers: &'a Buffers<'a>,
    /// Opened when a node first uses them.
    models: Vec<Option<Model<'a>>>,
    nodes: Vec<Survey<'a>>,
}

impl<'a> Scene<'a> {
    /// Counts each node once, however many paths lead to it, so that a scene that is too large is refused at once.
    fn survey(&mut self, root: Whole, path: &mut Vec<(Whole, slice::Iter<'a, Whole>)>) -> Result<(), LevelError> {
        let nodes = &self.buffers.document.nodes;
        self.buffers.budget.push(path, (root, nodes[root.0].children.iter()))?;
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
            self.buffers.budget.push(path, (child, grandchildren))?;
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
                self.buffers.budget.push(&mut model.primitives, primitive)?;
            }
        }
        Ok(self.models[index.0].insert(model).triangles)
    }

    fn place(&self, roots: &[Whole], mesh: &mut Mesh) -> Result<(), LevelError> {
        let mut poser = Poser::new(self.buffers);
        // For each node of the path, its children that are still to come, and its transform.
        let mut path = vec![(roots.iter(), DAffine3::IDENTITY)];
        while let Some((children, parent)) = path.last_mut() {
            let Some(&index) = children.find(|child| self.nodes[child.0].size.triangles > 0) else {
                path.pop();
                continue;
            };
            let node = &self.buffers.document.nodes[index.0];
            let world = *parent * transform::of_node(node);
            // So that a long chain of only children takes no memory.
            if children.len() == 0 {
                path.pop();
            }
            self.place_node(index, &world, &mut poser, mesh)?;
            self.buffers.budget.push(&mut path, (node.children.iter(), world))?;
        }
        Ok(())
    }

    fn place_node(
        &self,
        index: Whole,
        world: &DAffine3,
        poser: &mut Poser<'a>,
        mesh: &mut Mesh,
    ) -> Result<(), LevelError> {
        let Some(source) = self.buffers.document.nodes[index.0].mesh else { return Ok(()) };
        let primitives = self.models[source.0].as_ref().map_or(&[][..], |model| &model.primitives);
        let instances = self.nodes[index.0].instances.as_deref();
        for instance in 0..instances.map_or(1, |all| all.count) {
            let own = instances.map(|all| all.transform(instance));
            let transform = own.map_or(*world, |own| *world * own);
            for primitive in primitives {
                let part = open_part(mesh, primitive.material, self.buffers.budget)?;
                let posed = poser.pose(index, source, primitive).and_then(|pose| {
                    let transform = if pose.is_skinned() { own.unwrap_or_default() } else { transform };
                    primitive.place(&pose, &transform, part, mesh)
                });
                // Release 0.1 looks at no pose, and its files must keep opening, so a fault in one is only a warning.
                if let Err(fault) = posed {
                    primitive.place(&Pose::default(), &transform, part, mesh)?;
                    mesh.warn(|| format!("nodes[{index}] is placed without its skin and morph weights: {fault}"));
                }
            }
        }
        Ok(())
    }
}
