use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use tempfile::NamedTempFile;
use tracerline::Recorder;
use tracerline_report::{RecordingError, Replay, Report};
use tracerline_sim::{Figures, Match, Scenario};

/// Holds so many bytes, and is then full.
#[derive(Clone)]
pub struct Disk(Arc<Mutex<Vec<u8>>>, usize);

impl Disk {
    pub fn of(size: usize) -> (Self, Recorder) {
        let disk = Self(Arc::default(), size);
        (disk.clone(), Recorder::new(disk))
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.lock().unwrap().clone()
    }
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut held = self.0.lock().unwrap();
        match self.1 - held.len() {
            0 => Err(io::ErrorKind::StorageFull.into()),
            room => held.write(&bytes[..room.min(bytes.len())]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn recorded(play: impl FnOnce(&Recorder)) -> Vec<u8> {
    let (disk, recorder) = Disk::of(usize::MAX);
    play(&recorder);
    recorder.finish().unwrap();
    disk.bytes()
}

pub fn run(mut scenario: Scenario) -> Vec<u8> {
    recorded(|recorder| {
        scenario.set_recorder(recorder);
        scenario.run(|_| {}).unwrap();
    })
}

pub fn play(recorder: Option<&Recorder>, change: impl FnOnce(&mut Match)) -> Figures {
    let mut game = Match::default();
    (game.players, game.seconds, game.recorder) = (8, 3.0, recorder.cloned());
    change(&mut game);
    game.play(|_| {}).unwrap()
}

pub fn file(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

pub fn replay(bytes: &[u8]) -> Result<Replay, RecordingError> {
    Replay::run(file(bytes), |_| {})
}

pub fn report(bytes: &[u8]) -> Result<Report, RecordingError> {
    Report::read(&[file(bytes)], |_| {})
}

pub fn verdicts(report: &Report) -> Vec<&str> {
    report.shots.iter().map(|shot| shot.verdict.as_str()).collect()
}

pub const HEADER: usize = 16;

/// Each chunk's entries, as docs/hit-report.md lays them out.
pub fn chunks(bytes: &[u8]) -> Vec<Vec<u8>> {
    let (mut rest, mut chunks) = (&bytes[HEADER..], Vec::new());
    while let Some(head) = rest.split_off(..8) {
        let length = u32::from_le_bytes(head[..4].try_into().unwrap()) as usize;
        chunks.push(rest.split_off(..length).unwrap().to_vec());
    }
    chunks
}

/// A recording with its chunks changed, and their checksums made right again.
pub fn edited(bytes: &[u8], edit: impl FnOnce(&mut Vec<Vec<u8>>)) -> Vec<u8> {
    let (mut chunks, mut file) = (chunks(bytes), bytes[..HEADER].to_vec());
    edit(&mut chunks);
    for chunk in chunks {
        file.extend([chunk.len() as u32, crc32fast::hash(&chunk)].map(u32::to_le_bytes).as_flattened());
        file.extend(chunk);
    }
    file
}

/// A recording in which the first `from` has become `to`, which is as long.
pub fn with_number_changed(bytes: &[u8], from: f64, to: f64) -> Vec<u8> {
    let [from, to] = [from, to].map(|number| {
        let bits = number.to_bits().swap_bytes();
        let count = (64 - bits.leading_zeros()).div_ceil(7);
        (0..count)
            .map(|place| (bits >> (7 * place)) as u8 & 0x7f | u8::from(place + 1 < count) << 7)
            .collect::<Vec<u8>>()
    });
    edited(bytes, |chunks| {
        let place = chunks[0].windows(from.len()).position(|bytes| bytes == from).unwrap();
        chunks[0][place..place + from.len()].copy_from_slice(&to);
    })
}

/// Replays a recording as a release with another protocol would, and expects the stored events.
pub fn assert_flights_replay(bytes: &[u8], what: &str) {
    let Replay { recorded_by: release, unrecorded_rays, .. } = replay(bytes).unwrap();
    let foreign = edited(bytes, |chunks| {
        // The protocol follows the release's name, and none has the number 0.
        let place = chunks[0].windows(release.len()).position(|bytes| bytes == release.as_bytes()).unwrap();
        chunks[0][place + release.len()] = 0;
    });
    let replay = replay(&foreign).unwrap();
    assert!(replay.events > 0 && replay.warnings[0].contains("only the flights"), "{what}");
    assert_eq!((replay.differences, replay.unrecorded_rays), (vec![], unrecorded_rays), "{what}");
    assert_eq!(replay.digest, replay.recorded_digest, "{what}");
}
