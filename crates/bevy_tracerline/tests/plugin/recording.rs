use bevy::prelude::*;
use bevy_replicon::test_app::ServerTestAppExt;
use bevy_tracerline::tracerline::Recorder;
use bevy_tracerline::*;
use tracerline_report::{Replay, Report};

use crate::support::*;

fn recording(file: &str) -> Recording {
    Recording(Recorder::new(std::fs::File::create(file).unwrap()))
}

fn exit(app: &mut App) {
    app.world_mut().write_message(AppExit::Success);
    app.update();
}

#[test]
fn a_recording_replays_and_its_report_has_the_actors_names() {
    let file = concat!(env!("CARGO_TARGET_TMPDIR"), "/bevy.tlr");
    let mut app = solo(FRAME, |app| _ = app.insert_resource(recording(file)));
    app.dummy([0.0, 0.0, -5.0], Name::new("Bob"));
    armed(&mut app);
    app.shoot("rifle");
    app.frames(30);
    exit(&mut app);

    let (replay, report) = (Replay::run(file, |_| {}).unwrap(), Report::read(&[file], |_| {}).unwrap());
    assert_eq!((replay.digest, replay.warnings, app.problems()), (replay.recorded_digest, vec![], vec![]));
    assert_eq!((report.shots[0].target.as_deref(), report.figures.agreement), (Some("Bob"), Some(1.0)));
}

#[test]
fn a_clients_recording_takes_in_nothing_of_its_next_match() {
    let files = ["server", "client"].map(|name| format!("{}/bevy-{name}.tlr", env!("CARGO_TARGET_TMPDIR")));
    let mut game = Match::new(2);
    game.server.insert_resource(recording(&files[0]));
    game.clients[0].insert_resource(recording(&files[1]));
    game.play(32);
    game.clients[0].shoot("rifle");
    game.play(48);

    // It is now its own server.
    game.server.disconnect_client(&mut game.clients[0]);
    let alone = &mut game.clients[0];
    alone.frames(16);
    alone.shoot("rifle");
    alone.frames(32);
    assert_eq!(alone.damage(), [10.0]);
    exit(alone);
    exit(&mut game.server);

    let report = Report::read(&files, |_| {}).unwrap();
    assert_eq!((report.shots.len(), report.figures.agreement), (1, Some(1.0)));
}
