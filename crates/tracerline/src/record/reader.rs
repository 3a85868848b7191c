//! Takes a recording apart, chunk by chunk.

use std::io::{self, Read};
use std::ops::Range;

use miniz_oxide::inflate::decompress_to_vec_with_limit;

use crate::record::chunk::{CHUNK_HEADER_BYTES, HEADER_BYTES, MAGIC, MAX_CHUNK_BYTES, MAX_INFLATION, Tag};
use crate::record::entry::Entry;
use crate::record::field::{Format, Input};
use crate::record::layout::Choice;
use crate::record::poses::PoseCoder;

/// Why a recording cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Tracerline recording")]
    NotARecording,
    #[error(
        "it is a recording of format {0}, and this release reads formats 1 to {latest}; use a later release",
        latest = Format::LATEST as u32
    )]
    Version(u32),
    #[error("the chunk at byte {0} has an entry that cannot be read")]
    Malformed(u64),
}

/// Why a recording ends early, with the number of its bytes that are sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Shortfall {
    #[error("the recording was cut off; it is read up to its last whole chunk, which ends at byte {0}")]
    CutOff(u64),
    #[error("the recording is damaged; it is read up to its last sound chunk, which ends at byte {0}")]
    Damaged(u64),
}

/// Gives a recording's entries in order, and holds only one chunk at a time.
pub struct Reader<R> {
    source: R,
    format: Format,
    state: Progress,
    /// While reading, the entries of a chunk whose checksum was right.
    chunk: Vec<u8>,
    /// Where the next entry starts in `chunk`.
    next: usize,
    /// The bytes of the file that the last sound chunk covers.
    span: Range<u64>,
    poses: PoseCoder,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Reading,
    Ended,
    EndedEarly(Shortfall),
}

impl<R: Read> Reader<R> {
    pub fn new(mut source: R) -> Result<Self, ReadError> {
        let mut header = Vec::new();
        source.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut header)?;
        let number = header.strip_prefix(&MAGIC).and_then(|rest| rest.try_into().ok()).map(u32::from_le_bytes);
        let number = number.ok_or(ReadError::NotARecording)?;
        Ok(Self {
            source,
            format: Format::numbered(number).ok_or(ReadError::Version(number))?,
            state: Progress::Reading,
            chunk: Vec::new(),
            next: 0,
            span: HEADER_BYTES as u64..HEADER_BYTES as u64,
            poses: PoseCoder::default(),
        })
    }

    /// Known once the last entry has been given.
    pub fn shortfall(&self) -> Option<Shortfall> {
        match self.state {
            Progress::Reading | Progress::Ended => None,
            Progress::EndedEarly(shortfall) => Some(shortfall),
        }
    }

    pub fn bytes_read(&self) -> u64 {
        self.span.end
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>, ReadError> {
        while self.state == Progress::Reading {
            if self.next == self.chunk.len() {
                self.state = self.next_chunk()?;
                continue;
            }
            let malformed = || ReadError::Malformed(self.span.start);
            let mut rest = Input::new(&self.chunk[self.next..], self.format);
            let code: u8 = rest.get().ok_or_else(malformed)?;
            let mut fields = rest.section().ok_or_else(malformed)?;
            self.next = self.chunk.len() - rest.bytes_left();
            match Tag::from_code(code) {
                Some(Tag::End) => self.state = Progress::Ended,
                Some(tag) => return Entry::read(tag, &mut fields, &mut self.poses).map(Some).ok_or_else(malformed),
                // A later release wrote it.
                None => {}
            }
        }
        Ok(None)
    }

    fn next_chunk(&mut self) -> Result<Progress, ReadError> {
        let start = self.span.end;
        let cut_off = Progress::EndedEarly(Shortfall::CutOff(start));
        let damaged = Progress::EndedEarly(Shortfall::Damaged(start));
        if !self.fill(CHUNK_HEADER_BYTES)? {
            return Ok(cut_off);
        }
        let (words, _) = self.chunk.as_chunks();
        let length = u32::from_le_bytes(words[0]) as usize;
        let checksum = u32::from_le_bytes(words[1]);
        // After a crash a file may end in zeros, which would pass as empty chunks.
        if !(1..=MAX_CHUNK_BYTES).contains(&length) {
            return Ok(damaged);
        }
        if !self.fill(length)? {
            return Ok(cut_off);
        }
        if crc32fast::hash(&self.chunk) != checksum {
            return Ok(damaged);
        }
        if self.format != Format::One {
            let limit = length.saturating_mul(MAX_INFLATION).min(MAX_CHUNK_BYTES);
            self.chunk = decompress_to_vec_with_limit(&self.chunk, limit).map_err(|_| ReadError::Malformed(start))?;
        }
        self.next = 0;
        self.span = start..start + (CHUNK_HEADER_BYTES + length) as u64;
        Ok(Progress::Reading)
    }

    /// False if the file ends first. Memory grows with the bytes that are there, not with the length that is stated.
    fn fill(&mut self, length: usize) -> io::Result<bool> {
        self.chunk.clear();
        Ok(self.source.by_ref().take(length as u64).read_to_end(&mut self.chunk)? == length)
    }
}
