//! Why a scenario or a match could not be played.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use tracerline::text::excerpt_ends;

/// Why a scenario or a match could not be played. It prints as one line.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// A file cannot be read, or has a mistake.
    #[error("{}: {cause}", excerpt_ends(&path.to_string_lossy()))]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong, with the line and the key where there are any.
        cause: String,
    },
    /// A level cannot be read.
    #[error(transparent)]
    Level(#[from] tracerline_level::LevelError),
    /// A setting is outside its limits, or does not go with another.
    #[error("{0}")]
    Setting(String),
    /// A socket or a connection failed.
    #[error("{0}")]
    Network(String),
    /// The library refused a call.
    #[error(transparent)]
    Library(#[from] tracerline::Error),
}

impl SimError {
    /// A fault in the file at `path`.
    #[doc(hidden)]
    pub fn file(path: &Path, cause: impl Display) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}

pub(crate) fn check_setting(what: &str, value: f64, min: f64, max: f64) -> Result<(), SimError> {
    if (min..=max).contains(&value) {
        return Ok(());
    }
    Err(SimError::Setting(format!("{what} is {value}, but must be from {min} to {max}")))
}
