use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::ServerTestAppExt;
use bevy_tracerline::*;

use crate::support::*;

/// Runs along X at 8 m/s.
#[derive(Component)]
struct Runner;

fn runner(game: &mut Match, more: impl Bundle) -> Entity {
    game.server.add_systems(FixedUpdate, |mut runners: Query<&mut Transform, With<Runner>>, time: Res<Time>| {
        runners.iter_mut().for_each(|mut runner| runner.translation.x += 8.0 * time.delta_secs());
    });
    let runner = game.server.dummy([-6.0, 0.0, 12.0], (Replicated, Runner, more));
    game.play(48);
    runner
}

/// The first client fires a rail at where it draws the actor in the next frame.
fn snipe(game: &mut Match, actor: Entity) {
    let before = game.drawn_at(0, actor);
    game.play(1);
    game.clients[0].gun().direction = Some(2.0 * game.drawn_at(0, actor) - before);
    game.clients[0].shoot("rail");
    game.play(48);
}

#[test]
fn a_shot_does_damage_once_and_is_seen_once_on_both_clients() {
    let mut game = Match::new(4);
    game.clients[0].shoot("rifle");
    game.play(1);
    assert_eq!((game.clients[0].muzzles(), game.server.seen::<ShotFired>().len()), (1, 0), "it is predicted");
    game.play(64);

    let hits = game.server.seen::<Hit>();
    let found: Vec<_> = hits.iter().map(|hit| (hit.shooter, hit.target, hit.damage, hit.zone)).collect();
    assert_eq!(found, [(Some(game.players[0]), game.players[1], 10.0, Zone::named("body"))]);
    for client in 0..2 {
        let victim = game.mirror(client, game.players[1]);
        let app = &mut game.clients[client];
        assert_eq!(app.muzzles(), 1);
        assert_eq!(app.impacts().iter().map(|impact| impact.struck).collect::<Vec<_>>(), [Some(victim)]);
        assert_eq!(app.count(|effect| matches!(effect, ShotEffect::Confirm { .. })), 1 - client);
        assert!(app.seen::<Hit>().is_empty() && app.problems().is_empty());
    }
}

#[test]
fn a_running_target_is_hit_where_it_was_drawn_unless_rewind_is_off() {
    for (max_rewind, damage) in [(None, &[50.0][..]), (Some(0.0), &[])] {
        let mut game = Match::new(6);
        game.server.part::<RemotePlayer>(game.players[0]).max_rewind = max_rewind;
        let runner = runner(&mut game, ());
        assert!(game.server.part::<Transform>(runner).translation.x - game.drawn_at(0, runner).x > 1.0);
        snipe(&mut game, runner);
        assert_eq!(game.server.damage(), damage);
    }
}

#[test]
fn a_door_is_rewound_and_stops_the_tracer() {
    let mut game = Match::new(6);
    let door = runner(&mut game, Cover::new("steel"));
    snipe(&mut game, door);
    let strikes: Vec<_> = game.server.seen::<Strike>().iter().map(|strike| (strike.cover, strike.material)).collect();
    assert_eq!((strikes, game.server.damage()), (vec![(Some(door), CoverMaterial::named("steel"))], vec![]));
    for client in 0..2 {
        let struck: Vec<_> = game.clients[client].impacts().iter().map(|impact| impact.struck).collect();
        assert_eq!(struck, [Some(game.mirror(client, door))]);
    }
}

#[test]
fn a_shooter_predicts_no_hit_on_its_team_or_on_what_it_rides() {
    let mut game = Match::new(4);
    let [friend, lift] = [-3.0, -6.0].map(|z| game.server.dummy([0.0, 0.0, z], Replicated));
    game.server.world_mut().entity_mut(friend).insert(Actor::on_team(Team(3)));
    game.server.world_mut().entity_mut(game.players[0]).insert((Actor::on_team(Team(3)), Rides(lift)));
    game.play(32);
    game.clients[0].shoot("rail");
    game.play(32);
    let struck: Vec<_> = game.clients[0].impacts().iter().map(|impact| impact.struck).collect();
    assert_eq!(struck, [Some(game.mirror(0, game.players[1]))]);
    assert_eq!(game.server.seen::<Hit>().iter().map(|hit| hit.target).collect::<Vec<_>>(), [game.players[1]]);
}

#[test]
fn a_hitbox_follows_a_bone_on_every_machine() {
    let mut game = Match::new(4);
    let bone = game.server.world().get::<Children>(game.players[1]).unwrap()[0];
    game.server.part::<Transform>(bone).rotation = Quat::from_rotation_z(-std::f32::consts::FRAC_PI_2);
    game.play(32);
    game.clients[0].gun().direction = Some(Vec3::new(2.0, 0.0, -10.0));
    game.clients[0].shoot("rifle");
    game.play(48);
    assert_eq!(game.server.damage(), [30.0]);
    assert_eq!(game.clients[0].impacts().iter().map(|impact| impact.predicted).collect::<Vec<_>>(), [true]);
}

#[test]
fn a_head_that_only_the_shooter_animates_is_hit_if_claims_are_on() {
    let on = tracerline::ClaimSettings::default();
    for (claims, expected) in [(None, &[][..]), (Some(on), &[(30.0, true)])] {
        let mut plugin = TracerlineServerPlugin::default();
        plugin.settings.resolver.claims = claims;
        let dedicated = TracerlinePlugins.set(plugin).disable::<TracerlineClientPlugin>();
        let mut game = Match::on(networked(dedicated, AuthMethod::ProtocolCheck), 4, any_app);
        let victim = game.mirror(0, game.players[1]);
        let shooter = &mut game.clients[0];
        let bone = shooter.world().get::<Children>(victim).unwrap()[0];
        let head = shooter.world().get::<Children>(bone).unwrap()[0];
        // The shot passes the server's head by half the slack.
        let aside = 0.25 + on.tolerance.slack as f32 / 2.0;
        shooter.part::<Transform>(head).translation.x = aside;
        game.play(32);
        game.clients[0].gun().direction = Some(Vec3::new(aside, 2.0, -10.0));
        game.clients[0].shoot("rifle");
        game.play(64);

        let hits: Vec<_> = game.server.seen::<Hit>().iter().map(|hit| (hit.damage, hit.claimed)).collect();
        assert_eq!(hits, expected);
        let world = game.server.world();
        let id = world.get::<ActorNumber>(game.players[0]).unwrap().id();
        let counts = world.resource::<TracerlineServer>().core().unwrap().claim_counts(id);
        assert_eq!(counts.map(|counts| (counts.made, counts.refused)), claims.map(|_| (1, 0)));
    }
}

#[test]
fn the_server_records_the_pose_that_it_sends() {
    let mut game = Match::new(2);
    game.server.part::<Transform>(game.players[1]).translation.z = -10.0004;
    game.play(32);
    game.clients[0].shoot("rail");
    game.play(32);
    assert_eq!(game.drawn_at(0, game.players[1]).z, -10.0);
    assert!((game.server.seen::<Hit>()[0].at.z + 9.5).abs() < 0.000_05);
}

#[test]
fn more_actors_than_fit_one_packet_are_all_posed() {
    let mut game = Match::new(1);
    let crowd: Vec<_> = (0..100).map(|index| game.server.dummy([index as f32, 5.0, 5.0], Replicated)).collect();
    game.play(24);
    game.server.frames(2);
    assert!(game.server.world().resource::<ServerMessages>().iter_sent().all(|(.., message)| message.len() <= 1200));
    assert!(crowd.iter().enumerate().all(|(index, &actor)| game.drawn_at(1, actor).x == index as f32));
}

#[test]
fn the_interpolator_can_be_replaced() {
    let mut game = Match::new(2);
    let newest = |poses: &[SentPose], _: f64, drawn: &mut SentPose| *drawn = poses[poses.len() - 1].clone();
    game.clients[1].insert_resource(PoseInterpolator::new(newest));
    let runner = runner(&mut game, ());
    let ahead = game.drawn_at(1, runner).x - game.drawn_at(0, runner).x;
    assert!((0.5..1.0).contains(&ahead), "a tenth of a second at 8 m/s, not {ahead}");
}

#[test]
fn a_teleport_is_not_drawn_in_between() {
    let mut game = Match::new(2);
    game.server.part::<Transform>(game.players[1]).translation.x = 40.0;
    game.server.part::<Life>(game.players[1]).teleport();
    let mut places: Vec<_> = (0..32).map(|_| (game.play(1), game.drawn_at(0, game.players[1]).x).1).collect();
    places.dedup();
    assert_eq!(places, [0.0, 40.0]);
}

#[test]
fn shots_do_not_wait_for_replication_and_survive_loss() {
    let mut game = Match::new(3);
    // Replicon's own two channels fail altogether, and ours lose a third.
    game.loses = |frame, channel| channel < 2 || frame % 3 == 0;
    game.server.world_mut().spawn(Replicated);
    game.clients[0].gun().held = true;
    game.play(62);
    game.clients[0].gun().held = false;
    game.play(64);
    assert_eq!((game.server.damage().len(), game.clients[1].muzzles(), game.clients[1].impacts().len()), (10, 10, 10));
}

#[test]
fn a_client_hears_nothing_until_it_is_authorised() {
    let [mut server, mut client] = [(); 2].map(|()| networked(TracerlinePlugins, AuthMethod::Custom));
    server.connect_client(&mut client);
    server.dummy([0.0; 3], (Replicated, RemotePlayer::new(connection(&client))));
    server.frames(16);
    assert_eq!(server.world().resource::<ServerMessages>().iter_sent().len(), 0);
    server.world_mut().entity_mut(connection(&client)).insert(AuthorizedClient);
    server.frames(4);
    server.exchange_with_client(&mut client);
    client.frames(2);
    assert!(client.world().resource::<Traffic>().received > 0);
    assert_eq!(client.gun().weapon, "rifle");
}

#[test]
fn a_hidden_actor_sends_neither_shots_nor_poses() {
    let mut game = Match::new(2);
    let hidden = HiddenFrom(vec![connection(&game.clients[1])]);
    let bot = game.server.dummy([5.0, 0.0, 0.0], (Replicated, hidden));
    game.play(2);
    game.server.part::<Gun>(bot).pull();
    game.play(32);
    assert_eq!(
        [0, 1].map(|client| (game.clients[client].muzzles(), game.drawn_at(client, bot).x)),
        [(1, 5.0), (0, 0.0)]
    );
}

#[test]
fn the_game_refuses_shots_and_sets_their_terms() {
    let mut game = Match::new(2);
    game.server.add_observer(|mut request: On<ShotRequest>, mut spent: Local<u32>| {
        *spent += 1;
        (request.damage_scale, request.style) = (2.0, Some(Style::named("hot")));
        if *spent > 2 {
            request.refuse();
        }
    });
    game.clients[0].gun().held = true;
    game.play(24);
    game.clients[0].gun().held = false;
    game.play(48);
    assert_eq!(game.server.damage(), [20.0, 20.0]);
    assert_eq!(game.server.seen::<ShotRefused>().len(), 2);
    assert_eq!(game.clients[0].count(|effect| matches!(effect, ShotEffect::Refuse { reason: Reason::Game, .. })), 2);
    let styles: Vec<_> = game.clients[1].impacts().iter().map(|impact| impact.source.style).collect();
    assert_eq!(styles, [Some(Style::named("hot")); 2]);
}

#[test]
fn the_dead_neither_fire_nor_stop_bullets_and_a_new_life_takes_no_old_damage() {
    let mut game = Match::new(6);
    game.clients[0].shoot("rail");
    game.play(3);
    game.server.part::<Life>(game.players[1]).respawn();
    game.play(32);
    assert_eq!((game.server.seen::<ShotFired>().len(), game.server.damage()), (1, vec![]));

    game.server.part::<Life>(game.players[1]).die();
    game.play(32);
    game.clients.iter_mut().for_each(|client| client.shoot("rail"));
    game.play(32);
    assert_eq!((game.server.seen::<ShotFired>().len(), game.server.damage()), (2, vec![]));

    game.server.part::<Life>(game.players[1]).respawn();
    game.play(32);
    game.clients[1].gun().direction = Some(Vec3::Z);
    game.clients.iter_mut().for_each(|client| client.shoot("rail"));
    game.play(32);
    assert_eq!(game.server.damage(), [50.0, 50.0]);
}

#[test]
fn a_listen_server_plays_with_its_clients() {
    let mut game = Match::on(any_app(), 3, any_app);
    let host = game.server.dummy([0.0, 0.0, -20.0], (Replicated, LocalPlayer));
    game.play(16);
    game.server.gun().direction = Some(Vec3::Z);
    game.server.shoot("rifle");
    game.clients[0].shoot("rifle");
    game.play(48);
    let shooters: Vec<_> = game.server.seen::<Hit>().iter().map(|hit| hit.shooter.unwrap()).collect();
    assert_eq!(shooters, [game.players[0], host], "the remote shot is rewound, and so is the earlier");
    assert_eq!((game.server.impacts().len(), game.clients[1].impacts().len()), (2, 2));
}

#[test]
fn a_client_that_leaves_keeps_its_shot_in_the_air_and_can_play_alone() {
    let mut game = Match::new(0);
    game.clients[0].shoot("orb");
    game.play(16);
    let (left, mirrors) = (game.players[0], game.players.map(|player| game.mirror(0, player)));
    game.server.disconnect_client(&mut game.clients[0]);
    game.server.world_mut().despawn(left);
    game.play(80);
    assert_eq!(game.server.seen::<Hit>().iter().map(|hit| hit.shooter).collect::<Vec<_>>(), [None]);

    let alone = &mut game.clients[0];
    mirrors.into_iter().for_each(|mirror| _ = alone.world_mut().try_despawn(mirror));
    alone.dummy([0.0, 0.0, -5.0], ());
    armed(alone);
    alone.shoot("rail");
    alone.frames(16);
    assert_eq!(alone.damage(), [50.0]);
}

#[test]
fn packets_can_go_over_any_transport() {
    let (mut server, mut client) = (solo(FRAME, |_| {}), solo(FRAME, |app| _ = app.insert_resource(Role::Remote)));
    let connection = server.world_mut().spawn_empty().id();
    server.dummy([0.0; 3], (ActorNumber(7), RemotePlayer::new(connection)));
    client.dummy([0.0; 3], ActorNumber(7));
    [&mut server, &mut client].into_iter().for_each(|app| _ = app.dummy([0.0, 0.0, -5.0], ActorNumber(8)));
    for frame in 0..64 {
        if frame == 32 {
            client.shoot("rifle");
        }
        server.update();
        client.update();
        let (mut server, mut client) = (
            server.world_mut().resource_mut::<TracerlineServer>(),
            client.world_mut().resource_mut::<TracerlineClient>(),
        );
        server.packets().for_each(|(_, packet)| client.receive(packet).unwrap());
        client.packets().for_each(|packet| server.receive(connection, packet).unwrap());
        assert!(server.receive(connection, b"\xff\xff rubbish").is_err() || frame == 0);
    }
    assert_eq!((server.damage(), client.impacts().len()), (vec![10.0], 1));
}

#[test]
fn a_rollback_that_sets_the_trigger_again_fires_nothing_twice() {
    let mut game = Match::new(3);
    // Every frame replays the last eight ticks. The trigger is down for a quarter of a second.
    #[derive(Resource, Default)]
    struct Tick(i32);
    let trigger = |tick: Res<Tick>, mut gun: Single<&mut Gun, With<LocalPlayer>>| gun.held = (8..24).contains(&tick.0);
    let roll_back = |world: &mut World| {
        world.resource_mut::<Tick>().0 -= 7;
        for _ in 0..8 {
            world.resource_mut::<Tick>().0 += 1;
            world.run_schedule(bevy::app::FixedMain);
        }
    };
    game.clients[0].init_resource::<Tick>().add_systems(FixedUpdate, trigger).add_systems(Update, roll_back);
    game.play(96);
    assert_eq!((game.clients[0].muzzles(), game.server.damage().len(), game.clients[1].muzzles()), (3, 3, 3));
}
