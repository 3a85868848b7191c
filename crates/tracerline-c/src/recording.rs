//! A recorder that writes to memory, where its bytes wait for the game.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tracerline::Recorder;

const MOST_WAITING_BYTES: usize = 256 << 20;

pub(crate) struct Recording {
    pub recorder: Recorder,
    waiting: Waiting,
    /// What the game took last, and may still be reading.
    taken: Vec<u8>,
}

impl Recording {
    pub fn new() -> Self {
        let waiting = Waiting::default();
        Self { recorder: Recorder::new(waiting.clone()), waiting, taken: Vec::new() }
    }

    /// The bytes since the last take. A failure is told only once all that was written before it has been taken.
    pub fn take(&mut self) -> io::Result<&[u8]> {
        self.taken.clear();
        std::mem::swap(&mut self.taken, &mut self.waiting.bytes());
        if self.taken.is_empty() {
            self.recorder.check()?;
        }
        Ok(&self.taken)
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        // Servers and clients still hold it, and nobody is left to take what they write.
        _ = self.recorder.finish();
    }
}

#[derive(Clone, Default)]
struct Waiting(Arc<Mutex<Vec<u8>>>);

impl Waiting {
    fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Waiting {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut waiting = self.bytes();
        if waiting.len() + bytes.len() > MOST_WAITING_BYTES {
            return Err(io::Error::other("over 256 MiB were waiting for tl_recorder_take"));
        }
        waiting.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
