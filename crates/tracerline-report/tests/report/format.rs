//! `format-1.tlr` was made by release 0.1.0 from `format-1.toml`. It is never made again: every release must read it.
//! `format-1.txt` is what that release's report said of it.
//!
//! Nor are the files of format 2, whichever release they name. `format-2.tlr` is a duel with claims, and
//! `format-2-rules.tlr` a match whose rules decide touches. The others are recordings of `changes.toml` and
//! `choices.toml`, the scenarios of release 0.2.

use tracerline::playback::{Entry, Reader};
use tracerline_report::Report;

use crate::game::Game;
use crate::support::*;

pub const FIXTURE: &[u8] = include_bytes!("../files/format-1.tlr");
pub const WITH_CLAIMS: &[u8] = include_bytes!("../files/format-2.tlr");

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
    // A grenade's verdict is now about its blast.
    let expected = include_str!("../files/format-1.txt").replace(
        "passed nobody within 5 m and bounced off concrete",
        "burst 6.7 m from Dee's body, after bouncing off concrete",
    );
    assert_eq!(lines.collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());

    // A later release may find other events, but it goes through all the stored ones.
    let replay = replay(FIXTURE).unwrap();
    assert_eq!((replay.steps, replay.events, &replay.recorded_digest), (126, 20, &figures.digest));
}

#[test]
fn the_first_formats_flights_replay_whatever_the_protocol() {
    assert_flights_replay(FIXTURE, "format-1.tlr");
}

#[test]
fn the_second_format_opens_whole() {
    assert_eq!(WITH_CLAIMS[12..HEADER], [2, 0, 0, 0]);
    let report = report(WITH_CLAIMS).unwrap();
    let expected = [
        "hit Bob's head for 90 damage, as claimed, 8 cm off the server's hitbox",
        "passed through Bob's head on the server, but its shooter saw it miss",
        "4 of its 4 pellets hit Bob for 20 damage, as claimed, up to 8 cm off the server's hitbox",
        "missed Bob's head by 98 cm; its claim of Bob's head was refused: \
         it lay 98 cm from the hitbox, beyond the slack of 20 cm; \
         the shooter's screen showed a hit on Bob, drawn 1.1 m from the server's pose",
    ];
    assert_eq!((verdicts(&report), &report.warnings), (expected.to_vec(), &vec![]));
}

#[test]
fn the_second_formats_claims_replay_whatever_the_protocol() {
    let replay = replay(&with_another_protocol(WITH_CLAIMS)).unwrap();
    assert!(replay.warnings[0].contains("only the flights"));
    // A later release may fit a claim to the record more finely, but it grants and refuses the same ones.
    assert_eq!((replay.steps, replay.events, replay.differing), (250, 9, replay.differing_slightly), "{replay:#?}");
}

#[test]
fn the_second_formats_changed_flights_open_whole() {
    let changes: &[u8] = include_bytes!("../files/format-2-changes.tlr");
    let with_claims: &[u8] = include_bytes!("../files/format-2-choices.tlr");
    for (bytes, steps, events, digest) in
        [(changes, 310, 19, "aae5a6778e9e9017"), (with_claims, 220, 15, "c83129612c41f0fb")]
    {
        let Report { figures, warnings, .. } = report(bytes).unwrap();
        assert_eq!((figures.digest.as_str(), warnings), (digest, vec![]));
        assert_eq!((figures.shots_accepted, figures.hits, figures.agreement), (6, 3, Some(1.0)), "{digest}");

        // A later release may move an event slightly, but it makes the same changes.
        for bytes in [bytes, &with_another_protocol(bytes)] {
            let replay = replay(bytes).unwrap();
            assert_eq!((replay.steps, replay.events, replay.recorded_digest.as_str()), (steps, events, digest));
            assert_eq!(replay.differing, replay.differing_slightly, "{replay:#?}");
        }
    }
}

#[test]
fn the_second_formats_decisions_open_whole() {
    let bytes: &[u8] = include_bytes!("../files/format-2-rules.tlr");
    let Report { figures, warnings, .. } = report(bytes).unwrap();
    assert_eq!((figures.digest.as_str(), warnings), ("9eccd0b4269a632f", vec![]));
    assert_eq!((figures.shots_accepted, figures.hits), (34, 26));

    let mut reader = Reader::new(bytes).unwrap();
    assert!(std::iter::from_fn(|| reader.next_entry().unwrap()).any(|entry| matches!(entry, Entry::Meeting(_))));
    let replay = replay(&with_another_protocol(bytes)).unwrap();
    assert_eq!((replay.steps, replay.events, replay.differing), (90, 155, replay.differing_slightly), "{replay:#?}");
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
