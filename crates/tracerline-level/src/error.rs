//! Why a level was refused, and where.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use tracerline::text::excerpt_ends;

use crate::limits::MAX_COORDINATE;

/// A refusal. It prints as one line: the file, the line or key, and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct LevelError {
    /// The file, if the level came from one.
    pub file: Option<PathBuf>,
    /// Where in the file.
    pub place: Option<Place>,
    /// What is wrong.
    pub cause: Cause,
}

/// A place in a level file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line, counted from 1.
    Line(usize),
    /// A path into glTF's JSON, such as `accessors[2].count`.
    Key(String),
}

/// What is wrong with a level.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The file could not be read.
    #[error("{0}")]
    Io(io::Error),
    /// A glTF file's external buffer could not be read.
    #[error("cannot read the buffer {:?}: {error}", excerpt_ends(path))]
    #[non_exhaustive]
    Buffer {
        /// Its path, relative to the glTF file.
        path: String,
        /// Why not.
        error: io::Error,
    },
    /// The file is of some other format.
    #[error("not a level file; expected .obj, .gltf or .glb")]
    UnknownFormat,
    /// The file breaks its format's rules.
    #[error("{0}")]
    Malformed(String),
    /// The file's geometry needs this glTF extension.
    #[error("the extension {0} is not supported; {cure}", cure = cure_for(.0))]
    UnsupportedExtension(String),
    /// A buffer's URI is a URL, an absolute path or a device.
    #[error("{0:?} is not a data URI or the relative path of a file")]
    ForbiddenUri(String),
    /// One of the [`limits`](crate::limits) was passed.
    #[error("more than the limit of {limit} {what}")]
    #[non_exhaustive]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// The most allowed.
        limit: usize,
    },
    /// A coordinate is NaN, infinite or too large.
    #[error("the coordinate {0:?} is not a number within {MAX_COORDINATE:e} m of the origin")]
    BadCoordinate(f64),
    /// A box has its `min` above its `max`.
    #[error("the box's min is above its max")]
    InvertedBox,
    /// A file or a new part has no triangles.
    #[error("no triangles were found")]
    NoTriangles,
    /// The part is not from the mesh that the level was made of.
    #[error("the level has no such part")]
    UnknownPart,
}

fn cure_for(extension: &str) -> &'static str {
    match extension {
        "KHR_draco_mesh_compression" => {
            "turn on the feature `draco` of tracerline-level, or export the level with compression off"
        }
        "EXT_meshopt_compression" | "KHR_meshopt_compression" => {
            "turn on the feature `meshopt` of tracerline-level, or run gltfpack without -c or -cc"
        }
        _ => "export the level without it",
    }
}

impl Cause {
    pub(crate) fn at_line(self, line: usize) -> LevelError {
        LevelError { place: Some(Place::Line(line)), ..self.into() }
    }

    pub(crate) fn at_key(self, key: impl fmt::Display) -> LevelError {
        LevelError { place: Some(Place::Key(key.to_string())), ..self.into() }
    }

    pub(crate) fn malformed(why: impl Into<String>) -> Self {
        Self::Malformed(why.into())
    }

    pub(crate) fn check_limit(count: usize, limit: usize, what: &'static str) -> Result<(), Self> {
        if count <= limit { Ok(()) } else { Err(Self::TooLarge { what, limit }) }
    }
}

impl LevelError {
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { file: Some(path.to_owned()), ..self }
    }
}

impl From<Cause> for LevelError {
    fn from(cause: Cause) -> Self {
        Self { file: None, place: None, cause }
    }
}

impl fmt::Display for LevelError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(out, "{}: ", excerpt_ends(&file.to_string_lossy()))?;
        }
        match &self.place {
            Some(Place::Line(line)) => write!(out, "line {line}: {}", self.cause),
            Some(Place::Key(key)) => write!(out, "{key}: {}", self.cause),
            None => self.cause.fmt(out),
        }
    }
}
