use bevy::prelude::*;
use bevy_tracerline::tracerline::Recorder;
use bevy_tracerline::*;
use tracerline_report::{Replay, Report};

use crate::support::*;

#[test]
fn a_recording_replays_and_its_report_has_the_actors_names() {
    let file = concat!(env!("CARGO_TARGET_TMPDIR"), "/bevy.tlr");
    let mut app =
        solo(FRAME, |app| _ = app.insert_resource(Recording(Recorder::new(std::fs::File::create(file).unwrap()))));
    app.dummy([0.0, 0.0, -5.0], Name::new("Bob"));
    armed(&mut app);
    app.shoot("rifle");
    app.frames(30);
    app.world_mut().write_message(AppExit::Success);
    app.frames(1);

    let (replay, report) = (Replay::run(file, |_| {}).unwrap(), Report::read(&[file], |_| {}).unwrap());
    assert_eq!((replay.digest, replay.warnings, app.problems()), (replay.recorded_digest, vec![], vec![]));
    assert_eq!((report.shots[0].target.as_deref(), report.figures.agreement), (Some("Bob"), Some(1.0)));
}
