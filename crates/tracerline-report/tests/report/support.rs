use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;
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
/// The tag of a step's events.
pub const EVENTS: u8 = 34;

/// Each chunk's entries, as docs/hit-report.md lays them out.
pub fn chunks(bytes: &[u8]) -> Vec<Vec<u8>> {
    let (mut rest, mut chunks) = (&bytes[HEADER..], Vec::new());
    while let Some(head) = rest.split_off(..8) {
        let length = u32::from_le_bytes(head[..4].try_into().unwrap()) as usize;
        let stored = rest.split_off(..length).unwrap();
        chunks.push(if is_deflated(bytes) { decompress_to_vec(stored).unwrap() } else { stored.to_vec() });
    }
    chunks
}

/// A recording with its chunks changed, and their checksums made right again.
pub fn edited(bytes: &[u8], edit: impl FnOnce(&mut Vec<Vec<u8>>)) -> Vec<u8> {
    let (mut chunks, mut file) = (chunks(bytes), bytes[..HEADER].to_vec());
    edit(&mut chunks);
    for chunk in chunks {
        file.extend(framed(&if is_deflated(bytes) { compress_to_vec(&chunk, 0) } else { chunk }));
    }
    file
}

/// A chunk's stored bytes, after their length and their checksum.
pub fn framed(stored: &[u8]) -> Vec<u8> {
    [[stored.len() as u32, crc32fast::hash(stored)].map(u32::to_le_bytes).as_flattened(), stored].concat()
}

fn is_deflated(recording: &[u8]) -> bool {
    recording[HEADER - 4] > 1
}

/// Takes a number in LEB128 off the front.
pub fn take_number(bytes: &mut &[u8]) -> u64 {
    let length = bytes.iter().position(|&byte| byte < 0x80).unwrap() + 1;
    bytes.split_off(..length).unwrap().iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f))
}

/// In LEB128.
pub fn numbers(numbers: &[u64]) -> Vec<u8> {
    let bytes = numbers.iter().flat_map(|&number| {
        let count = (64 - number.leading_zeros()).div_ceil(7).max(1);
        (0..count).map(move |place| (number >> (7 * place)) as u8 & 0x7f | u8::from(place + 1 < count) << 7)
    });
    bytes.collect()
}

pub fn with_length(bytes: Vec<u8>) -> Vec<u8> {
    [numbers(&[bytes.len() as u64]), bytes].concat()
}

/// A recording in which the fields of each entry with this tag have been changed.
pub fn with_entries_changed(bytes: &[u8], tag: u8, mut change: impl FnMut(&mut Vec<u8>)) -> Vec<u8> {
    edited(bytes, |chunks| {
        for chunk in chunks {
            let mut rest = &std::mem::take(chunk)[..];
            while let Some(&found) = rest.split_off_first() {
                let length = take_number(&mut rest) as usize;
                let mut fields = rest.split_off(..length).unwrap().to_vec();
                if found == tag {
                    change(&mut fields);
                }
                chunk.push(found);
                chunk.extend(with_length(fields));
            }
        }
    })
}

/// A recording in which the first `from` has become `to`, which is as long.
pub fn with_number_changed(bytes: &[u8], from: f64, to: f64) -> Vec<u8> {
    let [from, to] = [from, to].map(|number| numbers(&[number.to_bits().swap_bytes()]));
    edited(bytes, |chunks| {
        let place = chunks[0].windows(from.len()).position(|bytes| bytes == from).unwrap();
        chunks[0][place..place + from.len()].copy_from_slice(&to);
    })
}

/// A recording as a release with another protocol sees it.
pub fn with_another_protocol(bytes: &[u8]) -> Vec<u8> {
    const SERVER: u8 = 10;
    // The protocol follows the release's name, and none has the number 0.
    with_entries_changed(bytes, SERVER, |fields| {
        let place = 1 + usize::from(fields[0]);
        fields[place] = 0;
    })
}

/// Replays a recording as a release with another protocol would, and expects the stored events.
pub fn assert_flights_replay(bytes: &[u8], what: &str) {
    let unrecorded_rays = replay(bytes).unwrap().unrecorded_rays;
    let replay = replay(&with_another_protocol(bytes)).unwrap();
    assert!(replay.events > 0 && replay.warnings[0].contains("only the flights"), "{what}");
    assert_eq!((replay.differences, replay.unrecorded_rays), (vec![], unrecorded_rays), "{what}");
    assert_eq!(replay.digest, replay.recorded_digest, "{what}");
}
