//! The recording for the hit report.

use std::fs::File;

use godot::global::Error as Code;
use godot::prelude::*;
use tracerline::Recorder;

use crate::convert::actor;
use crate::engine::project_settings;
use crate::failure::{Failure, Fallible};

/// Writes a match to a file for `tracerline report`. Give it to the `set_recorder` of a server, of clients, or of both.
#[derive(GodotClass)]
#[class(no_init)]
pub struct TracerlineRecorder {
    recorder: Recorder,
}

pub fn read_recorder(given: Option<Gd<TracerlineRecorder>>) -> Fallible<Recorder> {
    Ok(given.ok_or_else(|| Failure::invalid("the TracerlineRecorder is null"))?.bind().recorder.clone())
}

fn reported(result: Fallible) -> Code {
    result.inspect_err(Failure::print).map_or_else(|failure| failure.code, |()| Code::OK)
}

#[godot_api]
impl TracerlineRecorder {
    /// Starts a file, such as `user://match.tlr`; null if it cannot be written.
    #[func]
    fn create(path: GString) -> Option<Gd<Self>> {
        let global = project_settings()?.call("globalize_path", &[path.to_variant()]).to_string();
        let file = File::create(global).map_err(|error| Failure::new(Code::ERR_FILE_CANT_WRITE, error.to_string()));
        let file = file.map_err(|failure| failure.within(&path)).inspect_err(Failure::print).ok()?;
        Some(Gd::from_object(Self { recorder: Recorder::new(file) }))
    }

    /// Says what the report calls an actor from now on.
    #[func]
    fn name_actor(&self, id: i64, name: GString) -> Code {
        reported(actor(id).map(|id| self.recorder.name_actor(id, &name.to_string())))
    }

    /// Ends the file, and says whether all of it was written. It also ends when the last node that uses it is freed.
    #[func]
    fn finish(&self) -> Code {
        let failed = |error| Failure::new(Code::ERR_FILE_CANT_WRITE, format!("the recording has stopped: {error}"));
        reported(self.recorder.finish().map_err(failed))
    }
}
