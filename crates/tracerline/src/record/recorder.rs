//! The handle that a game holds on a recording.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::base::id::ActorId;
use crate::model::target::Target;
use crate::record::chunk::{ChunkWriter, Tag};
use crate::record::field::Put;
use crate::record::poses::{PoseCoder, Precision};

/// A crash loses at most this many seconds of the match.
const FLUSH_SECONDS: f64 = 1.0;

/// Writes a match to a file that `tracerline report` and `tracerline replay` read.
///
/// Give it to a server, and to any clients whose screens should be in the report. Its clones are the same recording.
/// It deflates and writes on the caller's thread, about 16 KiB at a time. If a write fails, the recording stops and the match
/// goes on.
///
/// ```
/// # #[cfg(feature = "server")] {
/// use tracerline::*;
///
/// let recorder = Recorder::new(std::io::sink()); // Such as `File::create("match.tlr")?`.
/// let mut server = Server::new(Weapons::new(), ServerSettings::default())?;
/// server.set_recorder(&recorder)?;
/// recorder.name_actor(ActorId(1), "Ann");
/// // Play the match.
/// recorder.finish()?;
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Recorder(Arc<Mutex<Recording>>);

/// What a recorder's clones share.
struct Recording {
    state: State,
    poses: PoseCoder,
    /// The match's time at the last flush that was due to time.
    flushed_at: f64,
    has_server: bool,
}

/// A recording never runs again once it has stopped.
enum State {
    Running(ChunkWriter),
    /// It was finished, or its writer panicked.
    Stopped,
    Failed(io::Error),
}

impl Recorder {
    /// A recording with nothing in it yet. The writer needs no buffer.
    pub fn new(writer: impl Write + Send + 'static) -> Self {
        let state = State::Running(ChunkWriter::new(Box::new(writer)));
        let recording = Recording { state, poses: PoseCoder::default(), flushed_at: f64::MIN, has_server: false };
        Self(Arc::new(Mutex::new(recording)))
    }

    /// Says what the report calls an actor from now on.
    pub fn name_actor(&self, actor: ActorId, name: &str) {
        self.write(Tag::ActorName, &(actor, name));
    }

    /// Tells the report the name of a zone or a material, whose ids are only hashes. It knows those that weapons name.
    pub fn add_name(&self, name: &str) {
        self.write(Tag::Name, &name);
    }

    /// Gives the report triangles to draw as the level. They replace those that were given for the same `part`.
    ///
    /// With none at all, the report draws the places where rays met the level.
    pub fn set_level(&self, part: u32, triangles: &[[[f64; 3]; 3]]) {
        self.write(Tag::LevelPart, &(part, triangles));
    }

    /// The failure of the writer that stopped the recording, if there was one.
    pub fn check(&self) -> io::Result<()> {
        match &self.lock().state {
            State::Running(_) | State::Stopped => Ok(()),
            // An `io::Error` cannot be cloned.
            State::Failed(error) => Err(io::Error::new(error.kind(), error.to_string())),
        }
    }

    /// Ends the recording, drops the writer, and [checks](Self::check). Dropping the last clone ends it too.
    pub fn finish(&self) -> io::Result<()> {
        self.lock().finish();
        self.check()
    }

    pub(crate) fn is_running(&self) -> bool {
        matches!(self.lock().state, State::Running(_))
    }

    /// False if it has a server already.
    pub(crate) fn attach_server(&self) -> bool {
        !std::mem::replace(&mut self.lock().has_server, true)
    }

    pub(crate) fn write(&self, tag: Tag, value: &dyn Put) {
        self.write_with(tag, |out| value.put(out));
    }

    pub(crate) fn write_with(&self, tag: Tag, fill: impl FnOnce(&mut Vec<u8>)) {
        self.lock().attempt(|chunks, _| chunks.entry(tag, fill));
    }

    /// Writes an entry of `head` and then the poses.
    pub(crate) fn write_poses<'a>(
        &self,
        tag: Tag,
        precision: Precision,
        head: &dyn Put,
        targets: impl Iterator<Item = Target<'a>> + Clone,
    ) {
        self.lock().attempt(|chunks, poses| {
            chunks.entry(tag, |out| {
                (head, targets.clone().count()).put(out);
                for target in targets {
                    poses.put(&target, precision, out);
                }
            })
        });
    }

    /// Says that the match has reached `time`.
    pub(crate) fn flush_if_due(&self, time: f64) {
        let mut recording = self.lock();
        if time >= recording.flushed_at + FLUSH_SECONDS {
            recording.flushed_at = time;
            recording.attempt(|chunks, _| chunks.flush());
        }
    }

    fn lock(&self) -> MutexGuard<'_, Recording> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Recording {
    /// Does `work` if the recording is running, and stops it if that fails.
    fn attempt(&mut self, work: impl FnOnce(&mut ChunkWriter, &mut PoseCoder) -> io::Result<()>) {
        // Stopped meanwhile, so that a writer that panics is not used again.
        self.state = match std::mem::replace(&mut self.state, State::Stopped) {
            State::Running(mut chunks) => match work(&mut chunks, &mut self.poses) {
                Ok(()) => State::Running(chunks),
                Err(error) => State::Failed(error),
            },
            over => over,
        };
    }

    fn finish(&mut self) {
        self.attempt(|chunks, _| chunks.finish());
        if let State::Running(_) = self.state {
            self.state = State::Stopped;
        }
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.finish();
    }
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Recorder").finish_non_exhaustive()
    }
}
