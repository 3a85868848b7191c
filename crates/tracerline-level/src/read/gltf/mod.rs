//! glTF 2, as text or as GLB.

mod accessor;
mod buffers;
mod census;
mod document;
#[cfg(feature = "draco")]
mod draco;
mod glb;
mod json;
#[cfg(feature = "meshopt")]
mod meshopt;
mod pose;
mod primitive;
mod scene;
mod transform;
mod vertices;

use tracerline::text;

use self::buffers::{Buffers, ReadBuffer};
use self::document::Document;
use super::budget::Budget;
use crate::{Cause, LevelError, Mesh};

pub fn read(bytes: &[u8], read_buffer: ReadBuffer, budget: &Budget) -> Result<Mesh, LevelError> {
    let chunks = glb::unpack(bytes)?;
    budget.spend(text::memory_to_decode(chunks.json))?;
    let json = text::decode(chunks.json).map_err(|error| Cause::malformed(error.to_string()).at_line(error.line))?;
    // Some writers pad a GLB's JSON with zeros in place of spaces.
    let json = json.trim_end_matches('\0');
    census::pay_for(json.as_bytes(), budget)?;
    let document = Document::parse(json)?;
    scene::flatten(&Buffers::new(&document, chunks.binary, read_buffer, budget)?)
}
