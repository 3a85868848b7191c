use std::io::{self, ErrorKind};

use tracerline::{ActorId, ClaimSettings, Client, Error, Recorder, Server, ServerSettings};
use tracerline_report::Report;

use crate::game::Game;
use crate::support::*;

#[test]
fn a_full_disk_stops_the_recording_and_not_the_match() {
    let (disk, recorder) = Disk::of(recorded(|recorder| _ = play(Some(recorder), |_| {})).len() - 30_000);
    assert_eq!(play(Some(&recorder), |_| {}).digest, play(None, |_| {}).digest);
    assert_eq!([recorder.check(), recorder.finish()].map(|done| done.unwrap_err().kind()), [ErrorKind::StorageFull; 2]);
    let replay = replay(&disk.bytes()).unwrap();
    assert!(replay.events > 0 && replay.differing == 0 && replay.warnings[0].contains("cut off"));
}

#[test]
fn a_crash_loses_at_most_a_second() {
    let (mut game, (disk, recorder)) = (Game::new(), Disk::of(usize::MAX));
    game.server.set_recorder(&recorder).unwrap();
    game.play(0..200);
    assert!((140..200).contains(&replay(&disk.bytes()).unwrap().steps));
    drop((game, recorder));
    let replay = replay(&disk.bytes()).unwrap();
    assert_eq!((replay.steps, replay.warnings), (200, vec![]));
}

#[test]
fn steady_recording_allocates_nothing() {
    for claims in [None, Some(ClaimSettings::default())] {
        let (mut game, recorder) = (Game::new(), Recorder::new(io::sink()));
        let mut settings = ServerSettings::default();
        settings.resolver.claims = claims;
        game.server = Server::new(game.server.weapons().clone(), settings).unwrap();
        game.server.set_recorder(&recorder).unwrap();
        game.client.set_recorder(&recorder);
        game.play(0..600);
        assert_eq!((600..900).map(|tick| game.tick(tick)).sum::<u64>(), 0);
    }
}

#[test]
fn a_recording_holds_one_server_and_goes_between_threads() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Server, Client, Recorder)>();
    let recorder = Recorder::new(io::sink());
    Game::new().server.set_recorder(&recorder).unwrap();
    assert!(matches!(Game::new().server.set_recorder(&recorder), Err(Error::Full { .. })));
}

#[test]
fn a_clients_own_file_is_read_beside_the_servers() {
    let (mut together, mut apart, mut client) = (Game::new(), Game::new(), Vec::new());
    let both = recorded(|recorder| {
        together.server.set_recorder(recorder).unwrap();
        together.client.set_recorder(recorder);
        together.play(0..600);
    });
    let server = recorded(|recorder| {
        apart.server.set_recorder(recorder).unwrap();
        client = recorded(|recorder| {
            apart.client.set_recorder(recorder);
            apart.play(0..600);
        });
    });
    let read = |files: [&[u8]; 2]| Report::read(&files.map(file), |_| {});
    let by_time = |mut report: Report| {
        report.shots.sort_by(|a, b| a.time.total_cmp(&b.time).then(a.shooter.cmp(&b.shooter)));
        report
    };
    let whole = by_time(report(&both).unwrap());
    assert!(whole.figures.disagreements > 0);
    for merged in [[&server[..], &client], [&client, &server]].map(|files| by_time(read(files).unwrap())) {
        assert_eq!((&merged.shots, &merged.figures, &merged.warnings), (&whole.shots, &whole.figures, &vec![]));
    }
    assert!(report(&client).unwrap_err().cause.contains("no server"));
    assert!(read([&server, &both]).unwrap_err().cause.contains("second server"));
    let other = recorded(|recorder| _ = play(Some(recorder), |_| {}));
    assert!(read([&other, &client]).unwrap().warnings[0].contains("of one match?"));
}

#[test]
fn an_id_that_passes_to_another_player_changes_its_name() {
    let mut game = Game::new();
    let bytes = recorded(|recorder| {
        game.server.set_recorder(recorder).unwrap();
        recorder.name_actor(ActorId(1), "Ann");
        game.play(0..30);
        recorder.name_actor(ActorId(1), "Zoe");
        game.play(30..60);
    });
    let shooters: Vec<String> = report(&bytes).unwrap().shots.into_iter().map(|shot| shot.shooter).collect();
    assert_eq!(shooters[..5], ["Ann", "Ann", "Ann", "Zoe", "Zoe"]);
}
