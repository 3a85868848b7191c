//! Files that are cut off, damaged, or no recordings at all.

use std::path::Path;

use tracerline_sim::Scenario;

use crate::format::{FIXTURE, WITH_CLAIMS};
use crate::support::*;

#[test]
fn a_cut_file_opens_up_to_its_last_whole_chunk() {
    let (mut end, mut steps) = (HEADER, 0);
    let chunks = chunks(FIXTURE);
    assert!(chunks.len() > 3);
    for pair in chunks.windows(2) {
        end += 8 + pair[0].len();
        let whole = replay(&FIXTURE[..end]).unwrap();
        assert!(whole.steps > steps);
        steps = whole.steps;
        for cut in [end, end + 3, end + 8, end + 7 + pair[1].len()] {
            let (replay, report) = (replay(&FIXTURE[..cut]).unwrap(), report(&FIXTURE[..cut]).unwrap());
            assert_eq!((replay.steps, &report.figures.digest), (steps, &whole.recorded_digest));
            let warned = |warning: &String| warning.contains("cut off") && warning.ends_with(&format!("byte {end}"));
            assert!(replay.warnings.iter().any(warned) && report.warnings.iter().any(warned));
        }
    }
}

#[test]
fn a_changed_bit_or_a_tail_of_zeros_ends_the_reading_there() {
    let end = HEADER + chunks(FIXTURE)[..2].iter().map(|chunk| 8 + chunk.len()).sum::<usize>();
    let mut flipped = FIXTURE.to_vec();
    flipped[end + 100] ^= 4;
    for bytes in [flipped, [&FIXTURE[..end], &[0; 4096]].concat()] {
        let damaged = report(&bytes).unwrap();
        assert!(damaged.warnings[0].contains("damaged"));
        assert_eq!(damaged.figures, report(&FIXTURE[..end]).unwrap().figures);
    }
}

#[test]
fn other_files_are_refused_by_name() {
    let later = [&FIXTURE[..12], &[99, 0, 0, 0], &FIXTURE[HEADER..]].concat();
    let nonsense = edited(FIXTURE, |chunks| chunks.insert(1, vec![12, 90]));
    let cases: [(&[u8], &str); 5] = [
        (b"", "not a Tracerline recording"),
        (b"duration = 2 # a scenario", "not a Tracerline recording"),
        (&later, "format 99"),
        (&FIXTURE[..40], "cut off"),
        (&nonsense, "cannot be read"),
    ];
    for (bytes, cause) in cases {
        assert!(replay(bytes).unwrap_err().cause.contains(cause) && report(bytes).unwrap_err().cause.contains(cause));
    }
}

#[test]
fn nonsense_with_a_right_checksum_never_panics() {
    let scenario = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/format-1.toml");
    mutate(FIXTURE);
    mutate(&with_another_protocol(WITH_CLAIMS));
    mutate(&run(Scenario::read(&scenario).unwrap()));
}

fn mutate(recording: &[u8]) {
    let seeds = std::env::var("TRACERLINE_MUTATIONS").map_or(150, |count| count.parse().unwrap());
    let mut opened = 0;
    for seed in 0..seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let bytes = edited(recording, |chunks| {
            for _ in 0..random.usize(1..6) {
                let chunk = random.choice(chunks.iter_mut()).unwrap();
                let byte = random.choice(chunk.iter_mut()).unwrap();
                // Most changes to the top bit only break the entry's layout.
                *byte ^= random.u8(..) & if random.u8(..10) == 0 { 0xff } else { 0x7f };
            }
        });
        _ = replay(&bytes);
        opened += report(&bytes).map_or(0, |report| report.write_html(std::io::sink()).map_or(0, |()| 1));
    }
    assert!(opened > seeds / 10, "{opened}");
}

#[test]
fn a_deflated_file_opens_wherever_it_is_cut() {
    let bytes = recorded(|recorder| _ = play(Some(recorder), |game| game.seconds = 1.0));
    let steps =
        [3, 5, 7, 9].map(|tenths| replay(&bytes[..bytes.len() - (10 - tenths) * 6_000]).unwrap()).map(|replay| {
            assert!(replay.differing == 0 && replay.warnings[0].contains("cut off"));
            replay.steps
        });
    assert!(steps.is_sorted() && steps[0] < steps[3], "{steps:?}");
}

#[test]
fn a_chunk_inflates_no_further_than_its_bound() {
    // The writer keeps to the bound, however well its entries deflate.
    let flat = recorded(|recorder| {
        recorder.set_level(0, &vec![[[0.0; 3]; 3]; 100_000]);
        play(Some(recorder), |game| game.seconds = 0.0);
    });
    assert_eq!(replay(&flat).unwrap().warnings, [""; 0]);
    let unpadded = miniz_oxide::deflate::compress_to_vec(&chunks(&flat)[0], 6);
    for stored in [&unpadded[..], b"no stream"] {
        let cause = report(&[&flat[..HEADER], &framed(stored)].concat()).unwrap_err().cause;
        assert_eq!(cause, "the chunk at byte 16 has an entry that cannot be read");
    }
}
