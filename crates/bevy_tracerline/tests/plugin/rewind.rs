use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_tracerline::*;

use crate::support::*;

/// It runs along X at 8 m/s, and has passed the origin's line of sight when this returns.
fn runner(game: &mut Match) -> Entity {
    let runner = game.server.dummy([-6.0, 0.0, 12.0], Replicated);
    game.server.add_systems(FixedUpdate, move |mut places: Query<&mut Transform>, time: Res<Time>| {
        places.get_mut(runner).unwrap().translation.x += 8.0 * time.delta_secs();
    });
    game.play(64);
    runner
}

#[test]
fn queries_find_an_actor_where_a_client_drew_it_until_it_respawns() {
    let mut game = Match::new(6);
    let runner = runner(&mut game);
    let (drawn, time) = (game.drawn_at(0, runner), game.clients[0].world().resource::<ViewTime>().get().unwrap());
    assert!(game.server.part::<Transform>(runner).translation.distance(drawn) > 1.0);
    let (attacker, ray) = (game.players[0], Ray3d::new(Vec3::ZERO, Dir3::new(drawn).unwrap()));
    // The game's system may write lives too.
    let ask = move |In(time): In<f64>, rewind: Rewind, _: Query<&mut Life>| {
        let stab = rewind.cast(time, ray, f32::INFINITY, 0.1, |actor| actor != attacker);
        (rewind.place(time, runner), stab, rewind.near(time, drawn + Vec3::Y * 3.0, 1.0).collect::<Vec<_>>())
    };
    let (place, stab, near) = game.server.world_mut().run_system_once_with(ask, time).unwrap();
    assert!(drawn.distance(place.unwrap().translation.into()) < 0.001);
    let found: Vec<_> = stab.iter().chain(&near).map(|hit| (hit.actor, hit.zone)).collect();
    assert_eq!(found, [(runner, Zone::named("body")), (runner, Zone::named("head"))]);
    assert!((stab.unwrap().distance - (drawn.length() - 0.6)).abs() < 0.01 && (near[0].distance - 0.75).abs() < 0.01);

    let nothing = (None, None, vec![]);
    assert_eq!(game.server.world_mut().run_system_once_with(ask, f64::NAN).unwrap(), nothing);
    assert_eq!(game.clients[0].world_mut().run_system_once_with(ask, time).unwrap(), nothing);
    game.server.part::<Life>(runner).respawn();
    game.play(2);
    assert_eq!(game.server.world_mut().run_system_once_with(ask, time).unwrap(), nothing);
}

#[test]
fn an_actor_that_the_game_smooths_is_hit_where_it_is_drawn_only_with_claims() {
    for believed in [true, false] {
        let mut plugin = TracerlineServerPlugin::default();
        plugin.settings.resolver.claims = Some(default());
        let dedicated = TracerlinePlugins.set(plugin).disable::<TracerlineClientPlugin>();
        let mut game = Match::on(networked(dedicated, AuthMethod::ProtocolCheck), 4, any_app);
        game.server
            .add_observer(move |mut request: On<ShotRequest>| request.claims = request.claims.filter(|_| believed));
        let runner = runner(&mut game);
        let mirror = game.mirror(0, runner);
        game.clients[0].world_mut().entity_mut(mirror).insert(OwnSmoothing);
        let left_at = game.drawn_at(0, runner);
        game.play(4);
        assert_eq!(game.drawn_at(0, runner), left_at);

        let smooth = |actor: Single<(&mut Transform, &SentPoses), With<OwnSmoothing>>,
                      mut gun: Single<&mut Gun, With<LocalPlayer>>| {
            let (mut transform, sent) = actor.into_inner();
            transform.translation = transform.translation.lerp(sent.last().unwrap().translation, 0.5);
            // Its leading edge, where the server's record has only air.
            gun.direction = Some(transform.translation + Vec3::X * 0.35);
        };
        game.clients[0].add_systems(Update, smooth);
        game.play(8);
        game.clients[0].shoot("rail");
        game.play(48);
        let hits: Vec<_> = game.server.seen::<Hit>().iter().map(|hit| (hit.target, hit.claimed)).collect();
        assert_eq!(hits, Vec::from_iter(believed.then_some((runner, true))));
    }
}
