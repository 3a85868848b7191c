//! Reads level files.

mod gltf;
mod obj;
mod polygon;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::limits::MAX_FILE_BYTES;
use crate::{Cause, LevelError, Mesh};

impl Mesh {
    /// Reads an `.obj`, `.gltf` or `.glb` file. Material libraries and textures are never opened.
    ///
    /// # Errors
    /// If the file cannot be read, is malformed, has no triangles or is past the [`limits`](crate::limits).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, LevelError> {
        let path = path.as_ref();
        read_by_extension(path).map_err(|error| error.in_file(path))
    }

    /// Reads Wavefront OBJ text. Each material of each object and group becomes a part.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn from_obj(bytes: &[u8]) -> Result<Self, LevelError> {
        check_size(bytes.len())?;
        obj::read(bytes).and_then(refuse_empty)
    }

    /// Reads the default scene of glTF 2 text or a GLB. Each instance of each primitive becomes a part.
    ///
    /// `read_buffer` is asked once for each external buffer that holds geometry, by its decoded relative path. That
    /// path may contain `..`.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn from_gltf(
        bytes: &[u8],
        mut read_buffer: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, LevelError> {
        check_size(bytes.len())?;
        gltf::read(bytes, &mut read_buffer).and_then(refuse_empty)
    }
}

fn read_by_extension(path: &Path) -> Result<Mesh, LevelError> {
    let bytes = || {
        read_file(path).map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => Cause::TooLarge { what: "bytes", limit: MAX_FILE_BYTES },
            _ => Cause::Io(error),
        })
    };
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("obj") => Mesh::from_obj(&bytes()?),
        Some("gltf" | "glb") => {
            let folder = path.parent().unwrap_or(Path::new(""));
            Mesh::from_gltf(&bytes()?, |relative| read_file(&folder.join(relative)))
        }
        _ => Err(Cause::UnknownFormat.into()),
    }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    // Before opening it, since opening a pipe or a device can block.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
    }
    if metadata.len() > MAX_FILE_BYTES as u64 {
        let why = format!("more than the limit of {MAX_FILE_BYTES} bytes");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn check_size(bytes: usize) -> Result<(), Cause> {
    Cause::check_limit(bytes, MAX_FILE_BYTES, "bytes")
}

fn refuse_empty(mesh: Mesh) -> Result<Mesh, LevelError> {
    if mesh.triangle_count() == 0 { Err(Cause::NoTriangles.into()) } else { Ok(mesh) }
}

/// The start of a piece of a file, short enough to quote in a message.
fn excerpt(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
