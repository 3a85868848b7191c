//! The triangles of one primitive: a list, a strip or a fan.

use glam::DAffine3;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{self, item};
use crate::mesh::check_material_name;
use crate::{Cause, LevelError, Mesh};

#[derive(Clone, Copy, PartialEq)]
enum Topology {
    List,
    Strip,
    Fan,
}

pub struct Primitive<'a> {
    pub triangle_count: usize,
    key: String,
    material: &'a str,
    topology: Topology,
    positions: Accessor<'a, 3>,
    indices: Option<Accessor<'a, 1>>,
}

impl<'a> Primitive<'a> {
    /// `None` if it has no triangles, as with points and lines.
    pub fn new(buffers: &'a Buffers, source: &document::Primitive, key: String) -> Result<Option<Self>, LevelError> {
        let topology = match source.mode.map_or(4, |mode| mode.0) {
            0..=3 => return Ok(None),
            4 => Topology::List,
            5 => Topology::Strip,
            6 => Topology::Fan,
            mode => return Err(Cause::malformed(format!("{mode} is not a mode")).at_key(format_args!("{key}.mode"))),
        };
        let Some(position) = source.attributes.position else { return Ok(None) };
        let positions = Accessor::new(buffers, position, &format!("{key}.attributes.POSITION"))?;
        if source.extensions.draco.is_some() && !positions.has_data() {
            return Err(Cause::UnsupportedExtension("KHR_draco_mesh_compression".into()).at_key(key));
        }
        let indices =
            source.indices.map(|index| Accessor::of_indices(buffers, index, &format!("{key}.indices"))).transpose()?;

        let corners = indices.map_or(positions.count, |indices| indices.count);
        if topology == Topology::List && !corners.is_multiple_of(3) {
            return Err(Cause::malformed(format!("{corners} corners do not make whole triangles")).at_key(key));
        }
        let triangle_count = if topology == Topology::List { corners / 3 } else { corners.saturating_sub(2) };

        let materials = &buffers.document.materials;
        let material = source.material.map(|index| item(materials, "materials", index, format_args!("{key}.material")));
        let material = material.transpose()?.and_then(|material| material.name.as_deref()).unwrap_or_default().trim();
        check_material_name(material).map_err(|cause| cause.at_key(format_args!("{key}.material")))?;
        Ok((triangle_count > 0).then_some(Self { triangle_count, key, material, topology, positions, indices }))
    }

    /// Adds one instance to `mesh`, as a part.
    pub fn place(&self, transform: &DAffine3, mesh: &mut Mesh) -> Result<(), LevelError> {
        let part = mesh.open_part(self.material);
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        let corner = |at: usize| self.position(at).map(|point| transform.transform_point3(point.into()).to_array());
        let mut add_triangle = |at: usize| {
            let [a, b, c] = match self.topology {
                Topology::List => [3 * at, 3 * at + 1, 3 * at + 2],
                Topology::Strip => [at, at + 1 + at % 2, at + 2 - at % 2],
                Topology::Fan => [0, at + 1, at + 2],
            };
            let (b, c) = if is_mirrored { (c, b) } else { (b, c) };
            mesh.push([corner(a)?, corner(b)?, corner(c)?], part)
        };
        (0..self.triangle_count).try_for_each(&mut add_triangle).map_err(|cause| cause.at_key(&self.key))
    }

    fn position(&self, corner: usize) -> Result<[f64; 3], Cause> {
        let vertex =
            self.indices.as_ref().and_then(|indices| indices.get(corner)).map_or(corner, |[index]| index as usize);
        self.positions.get(vertex).ok_or_else(|| {
            Cause::malformed(format!("there is no vertex {vertex}; the primitive has {}", self.positions.count))
        })
    }
}
