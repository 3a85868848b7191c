//! Primitives that Draco has compressed.

use std::collections::BTreeMap;

use draco_core::{DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder};
use serde::Deserialize;
use tracerline::text::excerpt_ends;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::json::{Unparsed, Whole};
use crate::limits::MAX_TRIANGLES;
use crate::read::budget::Budget;
use crate::{Cause, LevelError};

/// The most that the decoder takes while it works, for each face and for each byte of attributes that it gives.
const WORK_BYTES_PER_FACE: usize = 160;
const WORK_BYTES_PER_BYTE: usize = 4;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extension {
    buffer_view: Whole,
    /// Draco's ids, by glTF's names.
    attributes: BTreeMap<String, Whole>,
}

pub struct Decoded {
    key: String,
    ids: BTreeMap<String, Whole>,
    mesh: draco_core::Mesh,
}

impl Decoded {
    /// `primitive` is the key of the primitive that has the extension.
    pub fn new(buffers: &Buffers, extension: Unparsed, primitive: &str) -> Result<Self, LevelError> {
        let key = format!("{primitive}.extensions.KHR_draco_mesh_compression");
        let extension: Extension = extension.parse(buffers.budget, &key)?;
        let (bytes, _) = buffers.view(extension.buffer_view, &key)?;
        // Half of the memory that is left goes to the faces, and half to the attributes.
        let half = buffers.budget.room() / 2;
        let limits = DecodeLimits::default()
            .with_max_faces((half / WORK_BYTES_PER_FACE).min(MAX_TRIANGLES) as u64)
            .with_max_decoded_bytes((half / WORK_BYTES_PER_BYTE) as u64);
        let mut mesh = draco_core::Mesh::new();
        match MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh) {
            Ok(()) => Ok(Self { key, ids: extension.attributes, mesh }),
            Err(error) if error.kind() == ErrorKind::LimitExceeded => Err(Budget::exhausted().at_key(key)),
            Err(error) => {
                let why = format!("the Draco data cannot be decoded: {}", excerpt_ends(error.message()));
                Err(Cause::malformed(why).at_key(key))
            }
        }
    }

    /// Three for each triangle.
    pub fn indices(&self, budget: &Budget) -> Result<Accessor<'static, 1>, LevelError> {
        let mut bytes = Vec::new();
        budget.reserve(&mut bytes, self.mesh.num_faces() * size_of::<[u32; 3]>())?;
        bytes.extend(self.mesh.faces().as_flattened().iter().flat_map(|point| point.0.to_le_bytes()));
        Ok(Accessor::of_decoded_indices(bytes))
    }

    /// The attribute as 32-bit floats, `components` for each vertex. `None` if it is not among the compressed ones.
    pub fn attribute(&self, name: &str, components: usize, budget: &Budget) -> Result<Option<Vec<u8>>, LevelError> {
        let Some(id) = self.ids.get(name) else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id.0 as u32);
        let Some(attribute) = attribute.filter(|attribute| usize::from(attribute.num_components()) == components)
        else {
            let why = format!("the Draco data has no attribute {id} of {components} components");
            return Err(Cause::malformed(why).at_key(format_args!("{}.attributes.{name}", self.key)));
        };
        let (mut bytes, length) = (Vec::new(), self.mesh.num_points().saturating_mul(components * size_of::<f32>()));
        // The decoder's own copy and the floats are there at the same time.
        budget.check(length.saturating_mul(3))?;
        budget.reserve(&mut bytes, length)?;
        bytes.extend(attribute.read_f32s(self.mesh.num_points(), components).into_iter().flat_map(f32::to_le_bytes));
        Ok(Some(bytes))
    }
}
