//! The frame of a recording: a header, then checked chunks of tagged entries.

use std::io::{self, Write};

use crate::record::field::{Put, choice};

pub(crate) const MAGIC: [u8; 12] = *b"\x89Tracerline\n";
/// Rises only for a change that an older reader would misread. New tags and new last fields do not count.
pub(crate) const VERSION: u32 = 1;
/// Room for the largest record of poses.
pub(crate) const MAX_CHUNK_BYTES: usize = 1 << 31;
const FULL_BYTES: usize = 64 * 1024;

choice! {
    /// What an entry holds. The numbers are part of the format.
    pub(crate) enum Tag {
        End = 0, Name = 1, ActorName = 2, LevelPart = 3,
        Server = 10, Weapon = 11, Join = 12, Leave = 13, Give = 14, Died = 15, Respawned = 16, LimitRewind = 17,
        Receive = 18, Poses = 19, Fire = 20, LevelChanged = 21, Send = 22,
        Step = 30, Rays = 31, Ruling = 32, Hidden = 33, Events = 34,
        Fired = 40, Drawn = 41, PredictedHit = 42,
    }
}

pub(crate) struct ChunkWriter {
    writer: Box<dyn Write + Send>,
    started: bool,
    chunk: Vec<u8>,
    entry: Vec<u8>,
}

impl ChunkWriter {
    pub fn new(writer: Box<dyn Write + Send>) -> Self {
        let [chunk, entry] = [4 * FULL_BYTES, 2 * FULL_BYTES].map(Vec::with_capacity);
        Self { writer, started: false, chunk, entry }
    }

    pub fn is_blank(&self) -> bool {
        !self.started && self.chunk.is_empty()
    }

    pub fn entry(&mut self, tag: Tag, fill: impl FnOnce(&mut Vec<u8>)) -> io::Result<()> {
        self.entry.clear();
        fill(&mut self.entry);
        (tag, self.entry.len()).put(&mut self.chunk);
        self.chunk.extend_from_slice(&self.entry);
        if self.chunk.len() >= FULL_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if self.chunk.is_empty() {
            return Ok(());
        }
        if self.chunk.len() > MAX_CHUNK_BYTES {
            return Err(io::Error::other("one entry of the recording is over 2 GiB"));
        }
        if !std::mem::replace(&mut self.started, true) {
            self.writer.write_all(&MAGIC)?;
            self.writer.write_all(&VERSION.to_le_bytes())?;
        }
        let head = [self.chunk.len() as u32, crc32fast::hash(&self.chunk)].map(u32::to_le_bytes);
        self.writer.write_all(head.as_flattened())?;
        self.writer.write_all(&self.chunk)?;
        self.chunk.clear();
        self.writer.flush()
    }
}
