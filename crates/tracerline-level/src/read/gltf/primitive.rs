//! The triangles of one primitive: a list, a strip or a fan.

use glam::{DAffine3, DVec3};

use super::buffers::Buffers;
use super::document;
use super::json::{Unparsed, item};
use super::pose::Pose;
use super::vertices::{Influences, Vertices};
use crate::mesh::check_material_name;
use crate::{Cause, LevelError, Mesh, Part};

#[derive(Clone, Copy, PartialEq)]
enum Topology {
    List,
    Strip,
    Fan,
}

pub struct Primitive<'a> {
    pub triangle_count: usize,
    pub key: String,
    pub material: &'a str,
    /// Its morph targets.
    pub targets: Option<Unparsed<'a>>,
    topology: Topology,
    vertices: Vertices<'a>,
}

impl<'a> Primitive<'a> {
    /// `None` if it has no triangles, as with points and lines.
    pub fn new(buffers: &'a Buffers, source: &'a document::Primitive, key: String) -> Result<Option<Self>, LevelError> {
        let topology = match source.mode.map_or(4, |mode| mode.0) {
            0..=3 => return Ok(None),
            4 => Topology::List,
            5 => Topology::Strip,
            6 => Topology::Fan,
            mode => return Err(Cause::malformed(format!("{mode} is not a mode")).at_key(format_args!("{key}.mode"))),
        };
        let Some(vertices) = Vertices::open(buffers, source, &key)? else { return Ok(None) };
        let topology = if vertices.is_decoded { Topology::List } else { topology };

        let corners = vertices.indices.as_ref().map_or(vertices.positions.count, |indices| indices.count);
        if topology == Topology::List && !corners.is_multiple_of(3) {
            return Err(Cause::malformed(format!("{corners} corners do not make whole triangles")).at_key(key));
        }
        let triangle_count = if topology == Topology::List { corners / 3 } else { corners.saturating_sub(2) };

        let materials = &buffers.document.materials;
        let material = source.material.map(|index| item(materials, "materials", index, format_args!("{key}.material")));
        let material = material.transpose()?.and_then(|material| material.name.as_deref()).unwrap_or_default().trim();
        check_material_name(material).map_err(|cause| cause.at_key(format_args!("{key}.material")))?;
        buffers.budget.spend(2 * key.len() + vertices.influences.as_ref().map_or_else(|why| 2 * why.len(), |_| 0))?;
        let targets = source.targets;
        Ok((triangle_count > 0).then_some(Self { triangle_count, key, material, targets, topology, vertices }))
    }

    pub fn influences(&self) -> Result<&[Influences<'a>], Cause> {
        self.vertices.influences.as_deref().map_err(Cause::malformed)
    }

    /// Adds one instance to `mesh`. After an error, none of its triangles are there.
    pub fn place(&self, pose: &Pose, transform: &DAffine3, part: Part, mesh: &mut Mesh) -> Result<(), LevelError> {
        let count_before = mesh.triangle_count();
        let placed = (0..self.triangle_count).try_for_each(|triangle| {
            let [a, b, c] = self.corners(triangle).map(|corner| self.corner(corner, pose, transform));
            let ((a, is_mirrored), (b, _), (c, _)) = (a?, b?, c?);
            mesh.push(if is_mirrored { [a, c, b] } else { [a, b, c] }, part)
        });
        placed.map_err(|cause| {
            mesh.triangles.truncate(count_before);
            cause.at_key(&self.key)
        })
    }

    fn corners(&self, triangle: usize) -> [usize; 3] {
        let at = triangle;
        match self.topology {
            Topology::List => [3 * at, 3 * at + 1, 3 * at + 2],
            Topology::Strip => [at, at + 1 + at % 2, at + 2 - at % 2],
            Topology::Fan => [0, at + 1, at + 2],
        }
    }

    /// Its place in the world, and whether what put it there mirrors.
    fn corner(&self, corner: usize, pose: &Pose, transform: &DAffine3) -> Result<([f64; 3], bool), Cause> {
        let Vertices { positions, indices, .. } = &self.vertices;
        let vertex = indices.as_ref().and_then(|indices| indices.get(corner)).map_or(corner, |[index]| index as usize);
        let position = positions.get(vertex).ok_or_else(|| {
            Cause::malformed(format!("there is no vertex {vertex}; the primitive has {}", positions.count))
        })?;
        let transform = if pose.is_skinned() { *transform * pose.skinning(vertex)? } else { *transform };
        let position = transform.transform_point3(pose.morph(vertex, DVec3::from(position))?);
        Ok((position.to_array(), transform.matrix3.determinant() < 0.0))
    }
}
