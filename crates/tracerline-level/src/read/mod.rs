//! Reads level files.

mod budget;
mod gltf;
mod obj;
mod polygon;

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use self::budget::Budget;
use crate::limits::MAX_FILE_BYTES;
use crate::{Cause, LevelError, Mesh, Part};

/// A material's name is kept twice, in a list and in a map. Each copy takes this much beside its text.
const BYTES_PER_NAME: usize = 128;

impl Mesh {
    /// Reads an `.obj`, `.gltf` or `.glb` file. Material libraries and textures are never opened. See
    /// [`warnings`](Self::warnings) for what was skipped.
    ///
    /// # Errors
    /// If the file cannot be read, is malformed, has no triangles or is past the [`limits`](crate::limits).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, LevelError> {
        let path = path.as_ref();
        read_by_extension(path).and_then(refuse_empty).map_err(|error| error.in_file(path))
    }

    /// Reads Wavefront OBJ text. Each material of each object and group becomes a part.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn from_obj(bytes: &[u8]) -> Result<Self, LevelError> {
        obj::read(bytes.into(), &budget_for(bytes)?).and_then(refuse_empty)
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
        gltf::read(bytes, &mut |path, _| read_buffer(path), &budget_for(bytes)?).and_then(refuse_empty)
    }
}

fn read_by_extension(path: &Path) -> Result<Mesh, LevelError> {
    let bytes = || {
        read_file(path, MAX_FILE_BYTES).map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => Cause::TooLarge { what: "bytes", limit: MAX_FILE_BYTES },
            _ => Cause::Io(error),
        })
    };
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("obj") => {
            let bytes = bytes()?;
            let budget = budget_for(&bytes)?;
            obj::read(Cow::Owned(bytes), &budget)
        }
        Some("gltf" | "glb") => {
            let (bytes, folder) = (bytes()?, path.parent().unwrap_or(Path::new("")));
            gltf::read(&bytes, &mut |relative, room| read_file(&folder.join(relative), room), &budget_for(&bytes)?)
        }
        _ => Err(Cause::UnknownFormat.into()),
    }
}

/// `room` is the memory that is left for it.
fn read_file(path: &Path, room: usize) -> io::Result<Vec<u8>> {
    // Before opening it, since opening a pipe or a device can block.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
    }
    if metadata.len() > MAX_FILE_BYTES as u64 {
        let why = format!("more than the limit of {MAX_FILE_BYTES} bytes");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
    }
    if metadata.len() > room as u64 {
        return Err(io::Error::new(io::ErrorKind::OutOfMemory, Budget::exhausted()));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(metadata.len() as usize)?;
    File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A budget from which the file itself has been paid.
fn budget_for(file: &[u8]) -> Result<Budget, Cause> {
    Cause::check_limit(file.len(), MAX_FILE_BYTES, "bytes")?;
    let budget = Budget::default();
    budget.spend(file.len()).map(|()| budget)
}

/// Starts a part of `mesh`, and pays for it and for a new material.
fn open_part(mesh: &mut Mesh, material: &str, budget: &Budget) -> Result<Part, Cause> {
    let materials_before = mesh.materials().len();
    let part = mesh.open_part(material);
    let new_materials = mesh.materials().len() - materials_before;
    budget.spend(2 * size_of::<usize>() + new_materials * 2 * (material.len() + BYTES_PER_NAME)).map(|()| part)
}

fn refuse_empty(mesh: Mesh) -> Result<Mesh, LevelError> {
    if mesh.triangle_count() == 0 { Err(Cause::NoTriangles.into()) } else { Ok(mesh) }
}
