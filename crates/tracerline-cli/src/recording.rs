//! `--record`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tracerline::Recorder;

use crate::output::{Failure, cannot_write, refuse_to_overwrite, tell};

/// The recording that the command line asks for, if it asks for one.
pub struct Recording(Option<Recorder>);

impl Recording {
    pub fn open<'a>(path: Option<&Path>, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self, Failure> {
        let Some(path) = path else { return Ok(Self(None)) };
        refuse_to_overwrite(path, inputs)?;
        let file = File::options().create(true).append(true).open(path).map_err(|error| cannot_write(path, &error))?;
        Ok(Self(Some(Recorder::new(RecordingFile { file, path: path.into(), emptied: false }))))
    }

    pub fn recorder(&self) -> Option<Recorder> {
        self.0.clone()
    }

    pub fn finish(self) {
        // The file has told of any failure, when it happened.
        _ = self.0.map(|recorder| recorder.finish());
    }
}

/// It is emptied only by the first write, so a match that never starts leaves an earlier recording as it was.
struct RecordingFile {
    file: File,
    path: PathBuf,
    emptied: bool,
}

impl RecordingFile {
    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !std::mem::replace(&mut self.emptied, true) && self.file.metadata()?.is_file() {
            self.file = File::create(&self.path)?;
        }
        self.file.write_all(bytes)
    }
}

impl Write for RecordingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.append(bytes).map(|()| bytes.len()).inspect_err(|error| {
            tell(
                "warning",
                format!("{}: the recording has stopped, and the match goes on: {error}", self.path.display()),
            );
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
