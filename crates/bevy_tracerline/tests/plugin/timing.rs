use bevy::prelude::*;
use bevy_tracerline::*;

use crate::support::*;

#[test]
fn nothing_is_lost_between_fixed_and_frame_updates() {
    #[derive(Resource, Default)]
    struct ReadInFixed([usize; 2]);

    for rate in [9, 64, 500] {
        let mut app = solo(1.0 / rate as f64, |app| {
            let read = |mut hits: MessageReader<Hit>,
                        mut effects: MessageReader<ShotEffect>,
                        mut read: ResMut<ReadInFixed>| {
                read.0[0] += hits.read().count();
                read.0[1] += effects.read().count();
            };
            app.init_resource::<ReadInFixed>().add_systems(FixedUpdate, read);
        });
        app.dummy([0.0, 0.0, -5.0], ());
        let bot = app.dummy([0.0, 0.0, -9.0], ());
        app.part::<Gun>(bot).direction = Some(Vec3::Z);
        armed(&mut app);
        for _ in 0..5 {
            app.shoot("rifle");
            app.part::<Gun>(bot).pull();
            app.frames(rate / 3);
        }
        app.frames(rate);
        // Ten flashes, ten impacts and five confirmations.
        assert_eq!((app.damage().len(), app.seen::<ShotEffect>().len()), (10, 25), "at {rate} frames a second");
        assert_eq!(app.world().resource::<ReadInFixed>().0, [10, 25], "at {rate} frames a second");
    }
}

#[test]
fn a_held_trigger_keeps_the_rate_at_any_frame_rate() {
    for rate in [8, 64, 256] {
        let mut app = solo(1.0 / rate as f64, |_| {});
        let (bot, player) = (app.dummy([5.0, 0.0, 0.0], ()), armed(&mut app));
        for held in [true, false] {
            [bot, player].into_iter().for_each(|shooter| app.part::<Gun>(shooter).held = held);
            app.frames(2 * rate);
        }
        for shooter in [bot, player] {
            let fired = app.seen::<ShotFired>().into_iter().filter(|fired| fired.shooter == shooter);
            let times: Vec<_> = fired.map(|fired| fired.shot.time()).collect();
            assert!(times.len() >= 19, "{times:?}");
            assert!(times.windows(2).all(|pair| (pair[1] - pair[0] - 0.1).abs() < 0.002), "{times:?}");
        }
    }
}

fn head(app: &App) -> f32 {
    -app.world().resource::<TracerlineClient>().tracers()[0].head[2]
}

fn clock(app: &mut App) -> Mut<'_, Time<Virtual>> {
    app.world_mut().resource_mut()
}

#[test]
fn a_pause_holds_a_bullet_and_slow_motion_slows_it() {
    let mut app = solo(FRAME, |_| {});
    app.dummy([0.0, 0.0, -10.0], ());
    armed(&mut app);
    app.shoot("orb");
    app.frames(33);
    assert!((head(&app) - 5.0).abs() < 0.02);
    clock(&mut app).pause();
    app.frames(200);
    assert!((head(&app) - 5.0).abs() < 0.02 && app.damage().is_empty());
    clock(&mut app).unpause();
    clock(&mut app).set_relative_speed(0.25);
    app.frames(64);
    assert!((head(&app) - 7.5).abs() < 0.02 && app.damage().is_empty());
    app.frames(100);
    assert_eq!((app.damage(), app.impacts().len(), app.problems()), (vec![20.0], 1, vec![]));
}

#[test]
fn a_remote_client_waits_while_its_server_is_paused() {
    let mut game = Match::new(2);
    game.clients[0].shoot("orb");
    game.play(24);
    clock(&mut game.server).pause();
    game.play(32);
    let held = head(&game.clients[1]);
    game.play(128);
    assert_eq!(head(&game.clients[1]), held);
    clock(&mut game.server).unpause();
    game.play(128);
    assert_eq!((game.server.damage(), game.clients[1].impacts().len()), (vec![20.0], 1));
}

/// How far the first client's view is behind the server.
fn view_lag(game: &mut Match) -> f64 {
    clock(&mut game.server).elapsed_secs_f64() - game.clients[0].world().resource::<ViewTime>().get().unwrap()
}

#[test]
fn a_remote_view_is_on_time_after_a_frame_longer_than_bevys_cap() {
    // Hitches of 0.7 s and of 0.33 s. What the cap takes from the last two is no more than jitter might.
    for (frames, speed) in [(45, 1.0), (21, 1.0), (45, 0.2)] {
        let mut game = Match::new(2);
        for app in game.clients.iter_mut().chain([&mut game.server]) {
            assert!(clock(app).max_delta().as_secs_f64() < frames as f64 * FRAME);
            clock(app).set_relative_speed(speed);
        }
        game.play(320);
        let usual = view_lag(&mut game);
        game.hitch(frames);
        game.clients[0].shoot("rail");
        for frame in 0..64 {
            let lag = view_lag(&mut game);
            assert!((lag - usual).abs() < 0.01, "{lag} and not {usual}, {frame} frames after {frames} at {speed}");
            game.play(1);
        }
        let client = &mut game.clients[0];
        let retractions = client.count(|effect| matches!(effect, ShotEffect::Retract { .. }));
        assert_eq!((game.server.damage(), retractions, client.problems()), (vec![50.0], 0, vec![]));
    }
}

#[test]
fn a_view_time_of_the_games_own_may_go_back() {
    let mut app = solo(FRAME, |app| {
        app.add_systems(Update, |mut view: ResMut<ViewTime>, time: Res<Time>| {
            view.set(time.elapsed_secs_f64() - if time.elapsed_secs() < 0.5 { 0.0 } else { 0.2 });
        });
    });
    app.dummy([0.0, 0.0, -10.0], ());
    armed(&mut app);
    app.shoot("orb");
    app.frames(128);
    assert_eq!((app.damage(), app.impacts().len(), app.problems()), (vec![20.0], 1, vec![]));
}

#[test]
fn a_fixed_clock_that_goes_back_is_named_and_repeats_no_hit() {
    let mut app = solo(FRAME, |_| {});
    app.dummy([0.0, 0.0, -5.0], ());
    armed(&mut app);
    app.frames(32);
    app.shoot("rail");
    assert!((0..8).any(|_| (app.update(), !app.damage().is_empty()).1));
    app.insert_resource(Time::<Fixed>::default());
    app.frames(8);
    assert_eq!(app.damage(), [50.0]);
    assert!(app.problems().iter().any(|text| text.contains("does not follow")), "{:?}", app.problems());
}

#[test]
fn an_actor_that_is_not_valid_is_named_and_spoils_no_other() {
    let mut app = solo(FRAME, |_| {});
    let lost = app.dummy([f32::NAN, 0.0, 0.0], ());
    let inside_out = app.world_mut().spawn((Actor::default(), Hitbox::sphere("body", -1.0))).id();
    app.world_mut().spawn((
        Actor::default(),
        Hitbox::cuboid("body", Vec3::ONE),
        Transform::from_xyz(9.0, 0.0, 0.0).with_scale(Vec3::ZERO),
    ));
    app.dummy([0.0, 0.0, -5.0], ());
    armed(&mut app);
    app.shoot("rail");
    app.frames(16);
    assert_eq!((app.damage(), app.impacts().len()), (vec![50.0], 1));
    let named = app.seen::<Problem>().into_iter().map(|problem| match problem {
        Problem::Actor { entity, .. } => entity,
        other => panic!("{other}"),
    });
    assert_eq!(named.collect::<Vec<_>>(), [lost, inside_out]);
}

#[test]
fn a_bad_setting_is_named() {
    let (mut app, mut plugin) = (bare(FRAME), TracerlineServerPlugin::default());
    plugin.settings.link.max_clients = 0;
    app.add_plugins((TracerlinePlugins.set(plugin), game));
    let mut app = ready(app);
    app.frames(4);
    assert_eq!(app.problems(), ["max_clients is 0, but must be from 1 to 4096"]);
}
