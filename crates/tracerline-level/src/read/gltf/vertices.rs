//! Opens a primitive's positions, indices and joints, whether they are plain or compressed by Draco.

use std::collections::BTreeMap;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document;
use super::json::{Unparsed, Whole};
use crate::{Cause, LevelError};

/// Four joints for each vertex, and how much each moves it.
pub struct Influences<'a> {
    pub joints: Accessor<'a, 4>,
    pub weights: Accessor<'a, 4>,
}

pub struct Vertices<'a> {
    pub positions: Accessor<'a, 3>,
    pub indices: Option<Accessor<'a, 1>>,
    /// Draco gives a list of triangles, whatever the primitive's mode.
    pub is_decoded: bool,
    /// Or why they cannot be read, which matters only to a node with a skin.
    pub influences: Result<Vec<Influences<'a>>, String>,
}

impl<'a> Vertices<'a> {
    /// `None` if it has no positions. `key` is the primitive's.
    pub fn open(buffers: &'a Buffers, source: &document::Primitive, key: &str) -> Result<Option<Self>, LevelError> {
        let attributes = source.attributes.parse(buffers.budget, format_args!("{key}.attributes"))?;
        let attributes = Attributes { buffers, key, accessors: attributes };
        let Some(positions) = attributes.plain::<3>("POSITION")? else { return Ok(None) };
        // A file may hold the plain data too, for readers with no decoder.
        if let Some(extension) = source.extensions.draco.filter(|_| !positions.has_data()) {
            return attributes.decode(extension);
        }
        let indices = source.indices.map(|index| Accessor::of_indices(buffers, index, &format!("{key}.indices")));
        let influences = attributes.influences(|name| attributes.plain(name));
        Ok(Some(Self { positions, indices: indices.transpose()?, is_decoded: false, influences }))
    }
}

struct Attributes<'a, 'file, 'source> {
    buffers: &'a Buffers<'file>,
    /// The primitive's.
    key: &'source str,
    accessors: BTreeMap<String, Option<Unparsed<'source>>>,
}

impl<'a> Attributes<'a, '_, '_> {
    fn plain<const N: usize>(&self, name: &str) -> Result<Option<Accessor<'a, N>>, LevelError> {
        let Some(Some(index)) = self.accessors.get(name) else { return Ok(None) };
        let key = format!("{}.attributes.{name}", self.key);
        Accessor::new(self.buffers, index.parse::<Whole>(self.buffers.budget, &key)?, &key).map(Some)
    }

    fn influences(
        &self,
        open: impl Fn(&str) -> Result<Option<Accessor<'a, 4>>, LevelError>,
    ) -> Result<Vec<Influences<'a>>, String> {
        let mut sets = Vec::new();
        let mut open_all = || -> Result<(), LevelError> {
            while let Some(joints) = open(&format!("JOINTS_{}", sets.len()))? {
                let name = format!("WEIGHTS_{}", sets.len());
                let weights = open(&name)?
                    .ok_or_else(|| Cause::malformed(format!("it has joints, but no {name}")).at_key(self.key))?;
                self.buffers.budget.push(&mut sets, Influences { joints, weights })?;
            }
            Ok(())
        };
        if self.buffers.document.skins.is_some() {
            open_all().map_err(|error| error.to_string())?;
        }
        Ok(sets)
    }

    #[cfg(feature = "draco")]
    fn decode(&self, extension: Unparsed) -> Result<Option<Vertices<'a>>, LevelError> {
        let decoded = super::draco::Decoded::new(self.buffers, extension, self.key)?;
        let Some(positions) = self.decoded(&decoded, "POSITION")?.filter(Accessor::has_data) else {
            return Err(Cause::malformed("its Draco data has no POSITION").at_key(self.key));
        };
        Ok(Some(Vertices {
            positions,
            indices: Some(decoded.indices(self.buffers.budget)?),
            is_decoded: true,
            influences: self.influences(|name| self.decoded(&decoded, name)),
        }))
    }

    #[cfg(feature = "draco")]
    fn decoded<const N: usize>(
        &self,
        decoded: &super::draco::Decoded,
        name: &str,
    ) -> Result<Option<Accessor<'a, N>>, LevelError> {
        let Some(accessor) = self.plain(name)? else { return Ok(None) };
        Ok(Some(match decoded.attribute(name, N, self.buffers.budget)? {
            Some(floats) => accessor.with_decoded_floats(floats),
            None => accessor,
        }))
    }

    #[cfg(not(feature = "draco"))]
    fn decode(&self, _: Unparsed) -> Result<Option<Vertices<'a>>, LevelError> {
        Err(Cause::UnsupportedExtension("KHR_draco_mesh_compression".into()).at_key(self.key))
    }
}
