//! glTF 2, as text or as GLB.

mod accessor;
mod buffers;
mod document;
mod glb;
mod primitive;
mod scene;
mod transform;

use self::buffers::{Buffers, ReadBuffer};
use self::document::Document;
use crate::{LevelError, Mesh};

pub fn read(bytes: &[u8], read_buffer: ReadBuffer) -> Result<Mesh, LevelError> {
    let chunks = glb::unpack(bytes)?;
    let document = Document::parse(chunks.json)?;
    scene::flatten(&Buffers::new(&document, chunks.binary, read_buffer))
}
