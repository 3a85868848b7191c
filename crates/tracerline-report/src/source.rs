//! A recording on disk.

use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};

use tracerline::playback::{Entry, Reader};

/// Why a recording cannot be used. It prints as one line.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct RecordingError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong.
    pub cause: String,
}

impl RecordingError {
    pub(crate) fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.into(), cause: cause.to_string() }
    }
}

pub(crate) struct Source {
    pub path: PathBuf,
    reader: Reader<File>,
    length: u64,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, RecordingError> {
        let file = File::open(path).map_err(|error| RecordingError::new(path, error))?;
        let length = file.metadata().map_or(0, |metadata| metadata.len());
        let reader = Reader::new(file).map_err(|error| RecordingError::new(path, error))?;
        Ok(Self { path: path.into(), reader, length })
    }

    pub fn next(&mut self) -> Result<Option<Entry>, RecordingError> {
        self.reader.next_entry().map_err(|error| self.error(error))
    }

    pub fn error(&self, cause: impl Display) -> RecordingError {
        RecordingError::new(&self.path, cause)
    }

    pub fn share_read(&self) -> f64 {
        (self.reader.bytes_read() as f64 / self.length.max(1) as f64).min(1.0)
    }

    /// Why it ended early, once it has been read.
    pub fn warning(&self) -> Option<String> {
        self.reader.shortfall().map(|shortfall| self.error(shortfall).to_string())
    }

    /// The error for a file that has been read without meeting a server.
    pub fn no_server(&self) -> RecordingError {
        match self.reader.shortfall() {
            Some(shortfall) => self.error(format!("no server's side was found, and {shortfall}")),
            None => self.error("it holds no server's side; give the server's recording"),
        }
    }
}
