//! Matches with claims, replayed and reported.

use tracerline::playback::{Entry, Reader};
use tracerline::*;
use tracerline_report::ShotOutcome;
use tracerline_sim::{Animation, Match, Scenario, Smoothing};

use crate::duel::*;
use crate::game::Game;
use crate::support::*;

const WORD: u8 = 23;
const CLAIM_STEPS: u8 = 24;

fn entries(bytes: &[u8]) -> Vec<Entry> {
    let mut reader = Reader::new(bytes).unwrap();
    std::iter::from_fn(|| reader.next_entry().unwrap()).collect()
}

fn hits(bytes: &[u8]) -> Vec<Hit> {
    let events =
        entries(bytes).into_iter().flat_map(|entry| if let Entry::Events(events) = entry { events } else { vec![] });
    events.filter_map(|event| if let Event::Hit(hit) = event { Some(hit) } else { None }).collect()
}

fn rough(game: &mut Match, seed: u64, smoothing: Smoothing, animation: Animation, loss: f64) {
    (game.players, game.seed, game.claims) = (12, seed, Some(ClaimSettings::default()));
    (game.smoothing, game.animation, game.view_error) = (smoothing, animation, 0.03);
    (game.link.ping, game.link.jitter, game.link.loss, game.link.duplicate) = (0.15, 0.03, loss, 0.05);
}

#[test]
fn rough_matches_replay_with_their_packets_and_without() {
    for (seed, smoothing, animation, loss) in [
        (1, Smoothing::Exponential, Animation::Local, 0.05),
        (2, Smoothing::Newest, Animation::Still, 0.3),
        (3, Smoothing::Extrapolated, Animation::Local, 0.0),
    ] {
        let (disk, recorder) = Disk::of(usize::MAX);
        let played = play(Some(&recorder), |game| rough(game, seed, smoothing, animation, loss));
        recorder.finish().unwrap();
        let bytes = disk.bytes();
        assert!(hits(&bytes).iter().filter(|hit| hit.claimed).count() > 20);
        let replay = replay(&bytes).unwrap();
        assert_eq!((&replay.digest, replay.differences, replay.warnings), (&played.digest, vec![], vec![]));
        assert_flights_replay(&bytes, &format!("seed {seed}"));

        // Packets repeat a claim until it is acknowledged, and the recording has it once.
        let claims = |entry: &Entry| if let Entry::Word(word) = entry { word.hits().count() as u64 } else { 0 };
        assert_eq!(entries(&bytes).iter().map(claims).sum::<u64>(), played.claims.made);

        let report = report(&bytes).unwrap();
        let count = |words: &str| verdicts(&report).iter().filter(|verdict| verdict.contains(words)).count() as u64;
        assert!(count("as claimed") > 0);
        assert_eq!(verdicts(&report).iter().find(|verdict| verdict.contains("with no hit")), None);
        assert!(count("its claim of") <= played.claims.refused);
        let mut all_granted =
            report.shots.iter().filter(|shot| shot.verdict.contains(", as claimed") && shot.weapon != "shotgun");
        assert!(all_granted.all(|shot| shot.outcome == ShotOutcome::Hit && !shot.disagrees));
    }
}

#[test]
fn each_shots_own_tolerance_is_replayed_and_shown() {
    let tolerances = [Some(Tolerance::new(0.5, 0.05)), Some(Tolerance::new(0.1, 0.2)), None];
    let rounds = tolerances.map(|tolerance| Round { tolerance, ..round(RIFLE, 0.4, 0.0) });
    for rejoins in [false, true] {
        let bytes = Duel { rejoins, ..Duel::of(&[rounds, rounds].concat()) }.record();
        assert_eq!(
            Vec::from_iter(hits(&bytes).iter().map(|hit| (hit.time as u32, hit.claimed))),
            [(0, true), (3, true)]
        );
        let replay = replay(&bytes).unwrap();
        assert_eq!((replay.digest, replay.differences), (replay.recorded_digest, vec![]));
        assert_flights_replay(&bytes, "a duel");
        let shown: Vec<_> = report(&bytes).unwrap().shots.iter().map(|shot| shot.tolerance).collect();
        assert_eq!(shown, [tolerances, tolerances].concat());
    }
}

#[test]
fn the_games_own_shot_waits_for_no_word() {
    let mut settings = ServerSettings::default();
    settings.resolver.claims = Some(ClaimSettings::default());
    let weapons = Weapons::from_toml("weapon.gun = { speed = 900, damage = 9 }").unwrap();
    let shot = Shooter::new(ANN).fire(&weapons, &Fire::new(WeaponId(0), 0.0, [0.0; 3], [1.0, 0.0, 0.0]));
    let mut server = Server::new(weapons, settings).unwrap();
    let mut terms = Terms::default();
    terms.claims = Some(Tolerance::new(1.0, 0.1));
    let bytes = recorded(|recorder| {
        server.set_recorder(recorder).unwrap();
        server.fire(&shot.unwrap().unwrap(), &terms).unwrap();
        let body = [Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.5)];
        server.record(0.1, &[Target::new(BOB, [20.0, 0.0, 0.0], &body)]).unwrap();
        server.step(0.1, &mut NoLevel).unwrap();
    });
    assert_eq!((hits(&bytes).len(), report(&bytes).unwrap().shots[0].tolerance), (1, None));
    assert_flights_replay(&bytes, "a turret");
}

#[test]
fn a_hit_that_is_no_longer_claimed_differs() {
    let bytes = Duel::of(&[round(RIFLE, 0.0, 0.0)]).record();
    // The hit is its step's only event, and `claimed` its last field.
    let changed = with_entries_changed(&bytes, EVENTS, |fields| {
        if fields.starts_with(&[1, 2]) {
            *fields.last_mut().unwrap() = 0;
        }
    });
    assert_eq!([&bytes, &changed].map(|bytes| hits(bytes)[0].claimed), [true, false]);
    let replay = replay(&changed).unwrap();
    assert!(replay.digest != replay.recorded_digest);
    assert_eq!((replay.differing, replay.differing_slightly), (1, 0));
    let line = &replay.differences[0];
    assert!(
        line.contains("recorded a hit on Bob's head") && line.contains("now a claimed hit on Bob's head"),
        "{line}"
    );
}

#[test]
fn ages_that_another_protocol_counted_in_other_steps_are_converted() {
    let rounds = [round(RIFLE, 0.2, 0.0), round(SHOTGUN, 0.2, 0.0), round(RAIL, 0.2, 0.0)];
    // After each join the shots are numbered from 0 again.
    let bytes = Duel { rejoins: true, ..Duel::of(&rounds) }.record();
    // Its steps were a half, a third and a quarter as long, by weapon.
    let factor = |weapon: u64| weapon + 2;
    let mut weapon_of_claim = [1, 2, 2, 2, 2, 0].into_iter();
    let other_ages = with_entries_changed(&bytes, WORD, |fields| {
        let mut rest = &fields[..];
        let head: Vec<u64> = (0..5).map(|_| take_number(&mut rest)).collect();
        let mut changed = numbers(&head);
        for _ in 0..head[4] {
            take_number(&mut rest);
            let mut claim: Vec<u64> = (0..8).map(|_| take_number(&mut rest)).collect();
            claim[3] *= factor(weapon_of_claim.next().unwrap());
            changed.extend(with_length(numbers(&claim)));
        }
        *fields = changed;
    });
    assert!(replay(&with_another_protocol(&other_ages)).unwrap().differing >= 6);
    let other_steps = with_entries_changed(&other_ages, CLAIM_STEPS, |fields| {
        let mut rest = &fields[..];
        let (weapon, steps) = (take_number(&mut rest), f64::from_bits(take_number(&mut rest).swap_bytes()));
        *fields = numbers(&[weapon, (steps * factor(weapon) as f64).to_bits().swap_bytes()]);
    });
    assert_flights_replay(&other_steps, "other steps");
}

#[test]
fn with_claims_off_nothing_of_them_is_written() {
    let bytes = recorded(|recorder| {
        let mut game = Game::new();
        game.server.set_recorder(recorder).unwrap();
        game.play(0..130);
    });
    assert!(!entries(&bytes).iter().any(|entry| matches!(entry, Entry::Word(_) | Entry::ClaimSteps(..))));
}

/// `on_screen` is what a recording of the shooter's screen adds.
#[track_caller]
fn check(round: Round, outcome: ShotOutcome, sentence: &str, on_screen: &str) {
    for (records_screen, added) in [(false, ""), (true, on_screen)] {
        let report = report(&Duel { records_screen, ..Duel::of(&[round]) }.record()).unwrap();
        assert_eq!((verdicts(&report), report.shots[0].outcome), (vec![&*format!("{sentence}{added}")], outcome));
        assert_eq!(report.shots[0].disagrees, !added.is_empty());
    }
}

#[test]
fn a_claimed_hit_is_no_miss_and_no_disagreement() {
    let hit = |round, sentence: &str| check(round, ShotOutcome::Hit, sentence, "");
    hit(round(RAIL, 0.1, 0.0), "hit Bob's head for 90 damage, as claimed");
    hit(round(RIFLE, 0.2, 0.0), "hit Bob's head for 20 damage, as claimed, 8 cm off the server's hitbox");
    let sentence = "4 of its 4 pellets hit Bob for 20 damage, as claimed, up to 8 cm off the server's hitbox";
    hit(round(SHOTGUN, 0.2, 0.0), sentence);
}

#[test]
fn a_miss_that_the_shooter_saw_says_so() {
    let passed = "passed through Bob's head on the server, but its shooter saw";
    for weapon in [RAIL, RIFLE] {
        check(round(weapon, 0.08, 0.2), ShotOutcome::Miss, &format!("{passed} it miss"), "");
    }
    let sentence = format!("hit Cy's head for 20 damage, as claimed; it {passed} that miss");
    check(Round { backstop: true, ..round(RIFLE, 0.08, 0.2) }, ShotOutcome::Hit, &sentence, "");
    let sentence = "4 of its 4 pellets hit Cy for 20 damage, as claimed; \
                    4 of its pellets passed through Bob on the server, but its shooter saw them miss";
    check(Round { backstop: true, ..round(SHOTGUN, 0.08, 0.2) }, ShotOutcome::Hit, sentence, "");
}

#[test]
fn a_refused_claim_is_named() {
    let screen = "; the shooter's screen showed a hit on Bob, drawn 1.1 m from the server's pose";
    let sentence = "missed Bob's head by 98 cm; its claim of Bob's head was refused: \
                    it lay 98 cm from the hitbox, beyond the slack of 20 cm";
    check(round(RAIL, 1.1, 0.0), ShotOutcome::Miss, sentence, screen);
    let sentence = "none of its 4 pellets hit; the nearest missed Bob's head by 98 cm; \
                    its claim of Bob's head was refused, with 3 more: \
                    it lay 98 cm from the hitbox, beyond the slack of 20 cm";
    let bytes = Duel { records_screen: false, ..Duel::of(&[round(SHOTGUN, 1.1, 0.0)]) }.record();
    assert_eq!(verdicts(&report(&bytes).unwrap()), [sentence]);
}

#[test]
fn a_pellet_that_still_waits_for_its_word_has_not_missed() {
    // The shot arrives in tick 21, and reaches Bob in tick 29.
    let silent = |ticks| Duel { silent_from: 22, ticks, ..Duel::of(&[round(RIFLE, 0.08, 0.08)]) }.record();
    assert_eq!(verdicts(&report(&silent(35)).unwrap()), ["was still in flight when the recording ended"]);
    assert_eq!(verdicts(&report(&silent(120)).unwrap()), ["hit Bob's head for 20 damage"]);
    assert_flights_replay(&silent(120), "a silent shooter");
}

#[test]
fn a_refusal_says_why() {
    let fence = "block = [{ min = [5, -5, 0.02], max = [25, 5, 0.04] }]";
    let wall = "block = [{ min = [19.75, -5, -5], max = [19.8, 5, 5] }]";
    for (settings, weapon, shooter, rest, why) in [
        ("", "", "", fence, "the hitbox was behind cover, or behind the pellet's start"),
        ("", "", "", wall, "the hitbox was behind cover, or behind the pellet's start"),
        ("horizon = 0.1", "", "", "", "the pellet was older than the horizon"),
        ("", "max_rewind = 0.1", "", "", "a clamped shot takes no claims"),
        ("", "homing = { turn = 90 }", "", "", "its weapon takes no claims"),
        ("", "", "sees_off = [0, 0, -0.2], outage = [0.75, 1.5]", "", "it came after the deadline"),
    ] {
        // A cheat's claim comes with its shot, so it is never late.
        let cheat = if shooter.is_empty() { r#"claim = { target = "B", zone = "body" }"# } else { "" };
        let text = format!(
            r#"claims = {{ slack = 0.3, {settings} }}
               weapon.gun = {{ speed = 100, damage = 20, range = 30, {weapon} }}
               player = [{{ name = "A", at = [0, 0, 0], ping = 0.1, {shooter} }},
                         {{ name = "B", at = [20, 0, 0.2], radius = 0.1 }}]
               {rest}
               [[fire]]
               by = "A"
               weapon = "gun"
               time = 0.5
               direction = [1, 0, 0]
               {cheat}"#
        );
        let report = report(&run(Scenario::from_toml(text, "case.toml").unwrap())).unwrap();
        let verdict = verdicts(&report)[0];
        assert!(verdict.contains(&format!("its claim of B's body was refused: {why}")), "{why}: {verdict}");
    }
}
