//! `format-1.tlr` was made by release 0.1.0 from `format-1.toml`. It is never made again: every release must read it.
//! `format-1.txt` is what the report says of it, and changes only with the report's wording.

use crate::game::Game;
use crate::support::*;

pub const FIXTURE: &[u8] = include_bytes!("../files/format-1.tlr");

#[test]
fn the_first_format_opens_whole() {
    let report = report(FIXTURE).unwrap();
    let figures = &report.figures;
    assert_eq!(
        (&report.warnings, figures.digest.as_str(), figures.recorded_by.as_str()),
        (&vec![], "59485868dd29b1be", "0.1.0")
    );
    let lines =
        report.shots.iter().map(|shot| format!("{:.2} {} {} {}", shot.time, shot.shooter, shot.weapon, shot.verdict));
    assert_eq!(lines.collect::<Vec<_>>(), include_str!("../files/format-1.txt").lines().collect::<Vec<_>>());

    // A later release may find other events, but it goes through all the stored ones.
    let replay = replay(FIXTURE).unwrap();
    assert_eq!((replay.steps, replay.events, &replay.recorded_digest), (126, 20, &figures.digest));
    if env!("CARGO_PKG_VERSION") == figures.recorded_by {
        assert_eq!(replay.digest, figures.digest);
    }
}

#[test]
fn the_first_formats_flights_replay_whatever_the_protocol() {
    assert_flights_replay(FIXTURE, "format-1.tlr");
}

#[test]
fn what_a_later_release_adds_is_passed_over() {
    let unknown_entry = [200, 3, 1, 2, 3];
    let name_with_another_field = [1, 4, 2, b'h', b'i', 77];
    let later = edited(FIXTURE, |chunks| chunks.insert(1, [&unknown_entry[..], &name_with_another_field].concat()));
    let (later, first) = (report(&later).unwrap(), report(FIXTURE).unwrap());
    assert_eq!((later.shots, later.figures, later.warnings), (first.shots, first.figures, vec![]));
}

#[test]
fn a_setting_that_a_later_release_adds_is_passed_over() {
    let bytes = recorded(|recorder| {
        let mut game = Game::new();
        game.server.set_recorder(recorder).unwrap();
        game.play(0..60);
    });
    assert_eq!(bytes[12..HEADER], [2, 0, 0, 0]);
    let later = edited(&bytes, |chunks| {
        // The first entry is the server's: its tag and length, the release, the protocol, a flag, and the settings.
        let entry = &mut chunks[0];
        let length_of_entry = 1;
        let length_of_settings = 3 + usize::from(entry[2]) + 2;
        // The settings start with the resolver's, which start with the environment. Others follow each of them.
        let lengths = [length_of_entry, length_of_settings, length_of_settings + 1, length_of_settings + 2];
        assert!(entry[0] == 10 && entry[length_of_entry] < 127, "a length has grown to two bytes");
        let end_of_environment = lengths[3] + 1 + usize::from(entry[lengths[3]]);
        entry.insert(end_of_environment, 77);
        lengths.into_iter().for_each(|length| entry[length] += 1);
    });
    let (later, first) = (replay(&later).unwrap(), replay(&bytes).unwrap());
    assert!(first.events > 0);
    assert_eq!((later.digest, later.differences, later.warnings), (first.digest, vec![], vec![]));
}
