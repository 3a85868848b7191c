use std::path::Path;

use tracerline::playback::Digest;
use tracerline::*;
use tracerline_report::ShotOutcome;
use tracerline_sim::{Scenario, Smoothing};

use crate::game::Game;
use crate::support::*;

fn own_game() -> (Game, Vec<u8>) {
    let mut game = Game::new();
    let bytes = recorded(|recorder| {
        game.server.set_recorder(recorder).unwrap();
        game.client.set_recorder(recorder);
        recorder.name_actor(ActorId(1), "Ann");
        game.play(0..130);
    });
    (game, bytes)
}

#[test]
fn a_game_with_its_own_physics_and_rules_is_replayed_to_the_bit() {
    let (game, bytes) = own_game();
    let mut digest = Digest::default();
    game.events.iter().for_each(|event| digest.add(event));
    for reason in [Reason::Game, Reason::Dead] {
        assert!(game.events.iter().any(|event| matches!(event, Event::Refused { reason: why, .. } if *why == reason)));
    }
    let replay = replay(&bytes).unwrap();
    assert_eq!((replay.steps, replay.events), (130, game.events.len() as u64));
    assert_eq!([replay.digest, replay.recorded_digest], [digest.hex(), digest.hex()]);
    assert_eq!((replay.differences, replay.warnings), (vec![], vec![]));

    let report = report(&bytes).unwrap();
    let verdicts = verdicts(&report);
    assert_eq!(verdicts[0], "hit actor 2's body for 16.7 damage, through wood");
    assert!(
        verdicts[3].starts_with("passed through actor 2's body, which the game's rules made it ignore"),
        "{verdicts:#?}"
    );
}

#[test]
fn events_that_differ_are_named_and_the_report_keeps_the_stored_ones() {
    let (game, bytes) = own_game();
    let rifle_hit = |event: &&Event| matches!(event, Event::Hit(hit) if hit.source.weapon.0 == 0);
    let stored_hits = game.events.iter().filter(rifle_hit).count() as u64;
    // A weaker rifle stands in for a release that works out damage otherwise.
    let changed = with_number_changed(&bytes, 25.0, 24.0);
    let replay = replay(&changed).unwrap();
    assert!(replay.digest != replay.recorded_digest && replay.differing == replay.differences.len() as u64);
    assert_eq!(replay.differing - replay.differing_slightly, stored_hits);
    let hit = replay.differences.iter().find(|line| line.contains("a hit")).unwrap();
    assert!(hit.contains("Ann's shot 0, pellet 0: recorded a hit on actor 2's body for 16.6"), "{hit}");
    assert!(
        hit.contains("now a hit on actor 2's body for 1") && !hit.contains("now a hit on actor 2's body for 16.6"),
        "{hit}"
    );
    assert_eq!(report(&changed).unwrap().shots, report(&bytes).unwrap().shots);
}

#[test]
fn rays_that_were_not_recorded_still_meet_the_level() {
    let replay = replay(&with_number_changed(&own_game().1, 300.0, 301.0)).unwrap();
    assert!(replay.unrecorded_rays > 0 && replay.warnings.len() == 1);
    // The first shot is still slowed by the whole thickness of the wall.
    let first: Vec<&String> = replay.differences.iter().filter(|line| line.contains("shot 0,")).collect();
    assert!(first.iter().any(|line| line.contains("now a hit on actor 2's body for 16.6")), "{first:#?}");
}

#[test]
fn the_flights_of_a_release_with_another_protocol_are_still_done_again() {
    let mut settings = ServerSettings::default();
    settings.relevance = Some(5.0);
    let mut game = Game::new();
    game.server = Server::new(game.server.weapons().clone(), settings).unwrap();
    let with_relevance = recorded(|recorder| {
        game.server.set_recorder(recorder).unwrap();
        game.play(0..130);
    });
    for bytes in [own_game().1, with_relevance, recorded(|recorder| _ = play(Some(recorder), |_| {}))] {
        assert_flights_replay(&bytes, "a match");
    }
}

#[test]
fn a_join_or_a_leave_that_was_refused_changes_no_flight_under_another_protocol() {
    let (ann, turret) = (ActorId(1), ActorId(9));
    let weapons =
        Weapons::from_toml("weapon.rocket = { speed = 20, damage = 9, splash = { radius = 5, damage = 50 } }");
    let mut server = Server::new(weapons.unwrap(), ServerSettings::default()).unwrap();
    let body = [Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.5)];
    let poses =
        |time: f64| [Target::new(turret, [-2.0 * time, 0.0, 0.0], &body), Target::new(ann, [3.0, 0.0, 0.0], &body)];
    let fire = Fire::new(WeaponId(0), 0.0, [0.0; 3], [1.0, 0.0, 0.0]);
    let shot = Shooter::new(turret).fire(server.weapons(), &fire).unwrap().unwrap();
    // A shooter's own splash meets it later than it meets a stranger, which is what a leave would make it.
    let mut terms = Terms::default();
    terms.body_lead = 0.2;
    let bytes = recorded(|recorder| {
        server.set_recorder(recorder).unwrap();
        server.record(0.0, &poses(0.0)).unwrap();
        server.fire(&shot, &terms).unwrap();
        server.join(turret).unwrap_err();
        server.step(0.0, &mut NoLevel).unwrap();
        server.leave(turret).unwrap_err();
        server.record(0.5, &poses(0.5)).unwrap();
        server.step(0.5, &mut NoLevel).unwrap();
    });
    assert!(server.events().iter().any(|event| matches!(event, Event::Hit(hit) if hit.target == turret)));
    assert_flights_replay(&bytes, "a turret");
}

#[test]
fn a_recording_from_mid_match_gives_a_report_but_no_replay() {
    let mut game = Game::new();
    game.play(0..30);
    let bytes = recorded(|recorder| {
        game.server.set_recorder(recorder).unwrap();
        game.play(30..60);
    });
    assert!(replay(&bytes).unwrap_err().cause.contains("mid-match"));
    let report = report(&bytes).unwrap();
    assert!(report.shots.iter().any(|shot| shot.outcome == ShotOutcome::Hit) && report.figures.agreement.is_none());
}

#[test]
fn matches_replay_and_their_reports_have_their_figures() {
    for (loss, max_rewind, smoothing) in [
        (0.01, None, Smoothing::Interpolated),
        (0.3, Some(0.15), Smoothing::Interpolated),
        (0.0, None, Smoothing::Exponential),
    ] {
        let play = |recorder| {
            play(recorder, |game| (game.link.loss, game.max_rewind, game.smoothing) = (loss, max_rewind, smoothing))
        };
        let (disk, recorder) = Disk::of(usize::MAX);
        let played = play(Some(&recorder));
        recorder.finish().unwrap();
        assert_eq!(played.digest, play(None).digest);
        let (replay, report) = (replay(&disk.bytes()).unwrap(), report(&disk.bytes()).unwrap());
        assert_eq!((&replay.digest, replay.differing, replay.unrecorded_rays), (&played.digest, 0, 0));
        let told = &report.figures;
        assert_eq!(
            (&told.digest, told.shots_accepted, told.shots_clamped, told.pellets, told.hits, report.shots.len() as u64),
            (
                &played.digest,
                played.shots_accepted,
                played.shots_clamped,
                played.pellets,
                played.hits,
                played.shots_fired
            )
        );
        // The match finds its figure with a resolver on each screen, and the report with its own geometry.
        let counts = &played.hit_counts;
        let agreement = counts.kept as f64 / (counts.seen + counts.unseen) as f64;
        assert!((told.agreement.unwrap() - agreement).abs() < 0.02, "{told:?} {played:?}");
        assert_eq!(verdicts(&report).iter().find(|verdict| verdict.contains("with no hit")), None);
    }
}

#[test]
fn every_scenario_replays() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tracerline-sim/tests/cases");
    let files = cases.read_dir().unwrap().flat_map(|folder| folder.unwrap().path().read_dir().unwrap());
    let scenarios: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "toml").collect();
    assert!(scenarios.len() > 40);
    for path in scenarios {
        let bytes = run(Scenario::read(&path).unwrap());
        let (replay, report) = (replay(&bytes).unwrap(), report(&bytes).unwrap());
        assert_eq!((replay.differences, replay.warnings, &report.warnings), (vec![], vec![], &vec![]), "{path:?}");
        assert!(!report.shots.is_empty() && !verdicts(&report).concat().contains("with no hit"), "{path:?}");
        assert_flights_replay(&bytes, &path.to_string_lossy());
    }
}
