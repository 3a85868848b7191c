//! The handle that a game holds on a recording.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::base::id::ActorId;
use crate::model::target::Target;
use crate::record::chunk::{ChunkWriter, Tag};
use crate::record::field::Put;
use crate::record::poses::{Grain, PoseCoder};

/// A crash loses at most this many seconds of the match.
const FLUSH_SECONDS: f64 = 1.0;

/// Writes a match to a file that `tracerline report` and `tracerline replay` read.
///
/// Give it to a server, and to any clients whose screens should be in the report. Its clones are the same recording.
/// It writes on the caller's thread, in chunks of about 64 KiB. If a write fails, the recording stops and the match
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
pub struct Recorder(Arc<Mutex<Tape>>);

struct Tape {
    /// `None` once the recording is over.
    chunks: Option<ChunkWriter>,
    failure: Option<io::Error>,
    poses: PoseCoder,
    flushed_at: f64,
    has_server: bool,
}

impl Recorder {
    /// A recording with nothing in it yet. The writer needs no buffer.
    pub fn new(writer: impl Write + Send + 'static) -> Self {
        let (chunks, poses) = (Some(ChunkWriter::new(Box::new(writer))), PoseCoder::default());
        Self(Arc::new(Mutex::new(Tape { chunks, failure: None, poses, flushed_at: f64::MIN, has_server: false })))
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
        self.tape().failure.as_ref().map_or(Ok(()), |error| Err(io::Error::new(error.kind(), error.to_string())))
    }

    /// Ends the recording, drops the writer, and [checks](Self::check). Dropping the last clone ends it too.
    pub fn finish(&self) -> io::Result<()> {
        self.tape().finish();
        self.check()
    }

    pub(crate) fn is_running(&self) -> bool {
        self.tape().chunks.is_some()
    }

    /// False if it has a server already.
    pub(crate) fn claim_for_server(&self) -> bool {
        !std::mem::replace(&mut self.tape().has_server, true)
    }

    pub(crate) fn write(&self, tag: Tag, value: &dyn Put) {
        self.write_with(tag, |out| value.put(out));
    }

    pub(crate) fn write_with(&self, tag: Tag, fill: impl FnOnce(&mut Vec<u8>)) {
        self.tape().attempt(|chunks, _| chunks.entry(tag, fill));
    }

    pub(crate) fn write_poses<'a>(
        &self,
        (tag, grain): (Tag, Grain),
        head: &dyn Put,
        targets: impl Iterator<Item = Target<'a>> + Clone,
    ) {
        self.tape().attempt(|chunks, poses| {
            chunks.entry(tag, |out| {
                (head, targets.clone().count()).put(out);
                targets.for_each(|target| poses.put(&target, grain, out));
            })
        });
    }

    /// Says that the match has reached `time`.
    pub(crate) fn flush_if_due(&self, time: f64) {
        let mut tape = self.tape();
        if time >= tape.flushed_at + FLUSH_SECONDS {
            tape.flushed_at = time;
            tape.attempt(|chunks, _| chunks.flush());
        }
    }

    fn tape(&self) -> MutexGuard<'_, Tape> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tape {
    fn attempt(&mut self, work: impl FnOnce(&mut ChunkWriter, &mut PoseCoder) -> io::Result<()>) {
        // Taken out, so that a writer that panics is not used again.
        let Some(mut chunks) = self.chunks.take() else { return };
        match work(&mut chunks, &mut self.poses) {
            Ok(()) => self.chunks = Some(chunks),
            Err(error) => self.failure = Some(error),
        }
    }

    fn finish(&mut self) {
        self.chunks.take_if(|chunks| chunks.is_blank());
        self.attempt(|chunks, _| chunks.entry(Tag::End, |_| {}).and_then(|()| chunks.flush()));
        self.chunks = None;
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.finish();
    }
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Recorder").finish_non_exhaustive()
    }
}
