//! Takes a recording apart, chunk by chunk.

use std::io::{self, Read};

use crate::record::chunk::{MAGIC, MAX_CHUNK_BYTES, Tag, VERSION};
use crate::record::entry::Entry;
use crate::record::field::Get;
use crate::record::poses::PoseCoder;

/// Why a recording cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Tracerline recording")]
    NotARecording,
    #[error("it is a recording of format {0}, and this release reads format {VERSION}; use a later release")]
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
    chunk: Vec<u8>,
    taken: usize,
    /// The bytes of the file that the chunk covers.
    span: [u64; 2],
    poses: PoseCoder,
    over: bool,
    shortfall: Option<Shortfall>,
}

impl<R: Read> Reader<R> {
    pub fn new(mut source: R) -> Result<Self, ReadError> {
        let mut header = Vec::new();
        source.by_ref().take(MAGIC.len() as u64 + 4).read_to_end(&mut header)?;
        let version = header.strip_prefix(&MAGIC).and_then(|rest| rest.try_into().ok()).map(u32::from_le_bytes);
        match version.ok_or(ReadError::NotARecording)? {
            VERSION => {}
            other => return Err(ReadError::Version(other)),
        }
        let (span, poses) = ([header.len() as u64; 2], PoseCoder::default());
        Ok(Self { source, chunk: Vec::new(), taken: 0, span, poses, over: false, shortfall: None })
    }

    /// Known once the last entry has been given.
    pub fn shortfall(&self) -> Option<Shortfall> {
        self.shortfall
    }

    pub fn bytes_read(&self) -> u64 {
        self.span[1]
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>, ReadError> {
        while !self.over {
            if self.taken == self.chunk.len() {
                self.shortfall = self.next_chunk()?;
                self.over = self.shortfall.is_some();
                continue;
            }
            let (mut rest, malformed) = (&self.chunk[self.taken..], || ReadError::Malformed(self.span[0]));
            let (code, length) = <(u8, usize)>::get(&mut rest).ok_or_else(malformed)?;
            let mut body = rest.split_off(..length).ok_or_else(malformed)?;
            self.taken = self.chunk.len() - rest.len();
            match Tag::get(&mut &[code][..]) {
                Some(Tag::End) => self.over = true,
                Some(tag) => return Entry::read(tag, &mut body, &mut self.poses).map(Some).ok_or_else(malformed),
                // A later release wrote it.
                None => {}
            }
        }
        Ok(None)
    }

    fn next_chunk(&mut self) -> io::Result<Option<Shortfall>> {
        let start = self.span[1];
        if !self.fill(8)? {
            return Ok(Some(Shortfall::CutOff(start)));
        }
        let [length, sum] = [0, 1].map(|word| u32::from_le_bytes(self.chunk.as_chunks().0[word]));
        // After a crash a file may end in zeros, which would pass as empty chunks.
        if !(1..=MAX_CHUNK_BYTES).contains(&(length as usize)) {
            return Ok(Some(Shortfall::Damaged(start)));
        }
        if !self.fill(length.into())? {
            return Ok(Some(Shortfall::CutOff(start)));
        }
        if crc32fast::hash(&self.chunk) != sum {
            return Ok(Some(Shortfall::Damaged(start)));
        }
        (self.taken, self.span) = (0, [start, start + 8 + u64::from(length)]);
        Ok(None)
    }

    /// Memory grows with the bytes that are there, not with the length that is claimed.
    fn fill(&mut self, length: u64) -> io::Result<bool> {
        self.chunk.clear();
        Ok(self.source.by_ref().take(length).read_to_end(&mut self.chunk)? as u64 == length)
    }
}
