//! The frame of a recording: a header, then checked, deflated chunks of tagged entries.

use std::io::{self, Write};

use miniz_oxide::DataFormat;
use miniz_oxide::deflate::CompressionLevel;
use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, TDEFLStatus, compress_to_output};

use crate::record::field::{Format, Put, put_section};
use crate::record::layout::choice;

pub(crate) const MAGIC: [u8; 12] = *b"\x89Tracerline\n";
/// The magic, and the format's number.
pub(crate) const HEADER_BYTES: usize = MAGIC.len() + 4;
/// A chunk's length, and its checksum.
pub(crate) const CHUNK_HEADER_BYTES: usize = 8;
/// Room for the largest record of poses.
pub(crate) const MAX_CHUNK_BYTES: usize = 1 << 31;
/// A chunk's entries are at most this many times its length, so that a small file cannot ask for much memory.
pub(crate) const MAX_INFLATION: usize = 16;
/// A chunk is written as soon as it holds this much. A larger one would deflate better, but hold up one tick for longer.
const FULL_BYTES: usize = 16 * 1024;
/// The entry that fills a chunk runs past its end.
const RESERVED_BYTES: usize = 256 * 1024;

choice! {
    /// What an entry holds. The numbers are part of the format.
    pub(crate) enum Tag {
        End = 0, Name = 1, ActorName = 2, LevelPart = 3,
        Server = 10, Weapon = 11, Join = 12, Leave = 13, Give = 14, Died = 15, Respawned = 16, LimitRewind = 17,
        Receive = 18, Poses = 19, Fire = 20, LevelChanged = 21, Send = 22, Word = 23, ClaimSteps = 24,
        Change = 25, Commands = 26,
        Step = 30, Rays = 31, Ruling = 32, Hidden = 33, Events = 34, Meeting = 35, Findings = 36,
        Fired = 40, Drawn = 41, PredictedHit = 42, PredictedStop = 43,
    }
}

/// Gathers entries, and writes them a chunk at a time.
pub(crate) struct ChunkWriter {
    writer: Box<dyn Write + Send>,
    /// The header waits for the first chunk, so that a recording with nothing in it writes nothing.
    wrote_header: bool,
    /// Whole entries, and under `FULL_BYTES` of them between calls.
    chunk: Vec<u8>,
    compressor: Box<CompressorOxide>,
    /// The chunk as it is stored, kept for its memory.
    deflated: Vec<u8>,
}

impl ChunkWriter {
    pub fn new(writer: Box<dyn Write + Send>) -> Self {
        Self {
            writer,
            wrote_header: false,
            chunk: Vec::with_capacity(RESERVED_BYTES),
            compressor: Box::new(CompressorOxide::with_format_and_level(DataFormat::Raw, CompressionLevel::BestSpeed)),
            deflated: Vec::with_capacity(RESERVED_BYTES),
        }
    }

    /// Adds an entry, whose fields `fill` appends.
    pub fn entry(&mut self, tag: Tag, fill: impl FnOnce(&mut Vec<u8>)) -> io::Result<()> {
        debug_assert!(self.chunk.len() < FULL_BYTES);
        tag.put(&mut self.chunk);
        put_section(&mut self.chunk, fill);
        if self.chunk.len() >= FULL_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if self.chunk.is_empty() {
            return Ok(());
        }
        self.deflate()?;
        if self.chunk.len().max(self.deflated.len()) >= MAX_CHUNK_BYTES {
            return Err(io::Error::other("one entry of the recording is over 2 GiB"));
        }
        if !self.wrote_header {
            self.writer.write_all(&MAGIC)?;
            self.writer.write_all(&(Format::LATEST as u32).to_le_bytes())?;
            self.wrote_header = true;
        }
        let chunk_header = [self.deflated.len() as u32, crc32fast::hash(&self.deflated)].map(u32::to_le_bytes);
        self.writer.write_all(chunk_header.as_flattened())?;
        self.writer.write_all(&self.deflated)?;
        self.chunk.clear();
        self.writer.flush()
    }

    /// Marks the end, by which a reader knows that the file was not cut off.
    pub fn finish(&mut self) -> io::Result<()> {
        if self.wrote_header || !self.chunk.is_empty() {
            self.entry(Tag::End, |_| {})?;
        }
        self.flush()
    }

    /// Each chunk is a stream of its own, so a file that is cut off opens up to its last whole one.
    fn deflate(&mut self) -> io::Result<()> {
        self.deflated.clear();
        self.compressor.reset();
        let (status, _) = compress_to_output(&mut self.compressor, &self.chunk, TDEFLFlush::Finish, |bytes| {
            self.deflated.extend_from_slice(bytes);
            true
        });
        if status != TDEFLStatus::Done {
            return Err(io::Error::other("a chunk of the recording could not be deflated"));
        }
        // A reader passes over whatever follows the stream.
        let least = self.chunk.len() / MAX_INFLATION + 1;
        self.deflated.resize(self.deflated.len().max(least), 0);
        Ok(())
    }
}
