use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_tracerline::*;

use crate::support::*;

const ABILITIES: &str = r#"
weapon.missile = { speed = 10, damage = 30, range = 60, homing = { turn = 180 } }
weapon.bomb = { speed = 20, damage = 1, lifetime = 20, on_target = "stick", remote = true, splash = { radius = 3, damage = 40 } }
weapon.shard = { speed = "instant", damage = 7, range = 30 }
weapon.cluster = { speed = 10, damage = 0, lifetime = 5, children = "shard" }
"#;

fn learn(app: &mut App) {
    app.world_mut().resource_mut::<WeaponTable>().add_toml(ABILITIES).unwrap();
}

/// At 156 ms of ping. The first player holds every weapon.
fn online() -> Match {
    let mut game = Match::new(5);
    game.clients.iter_mut().chain([&mut game.server]).for_each(learn);
    *game.server.part(game.players[0]) = Arsenal::new(["rifle", "orb", "missile", "bomb", "cluster"]);
    game.play(64);
    game
}

fn flights(app: &mut App) -> Vec<Flight> {
    app.world_mut().run_system_once(|flights: Flights| flights.iter().collect::<Vec<_>>()).unwrap()
}

fn hits(app: &mut App) -> Vec<(Option<Entity>, Entity, f32)> {
    app.seen::<Hit>().iter().map(|hit| (hit.shooter, hit.target, hit.damage)).collect()
}

fn tracers(app: &App) -> usize {
    app.world().resource::<TracerlineClient>().tracers().len()
}

fn blasts(app: &mut App) -> usize {
    app.count(|effect| matches!(effect, ShotEffect::Blast { .. }))
}

fn bot(app: &mut App, weapon: &'static str, more: impl Bundle) -> Entity {
    let bot = app.dummy([0.0; 3], more);
    app.frames(4);
    let mut gun = app.part::<Gun>(bot);
    gun.weapon = weapon.into();
    gun.pull();
    bot
}

#[test]
fn a_missile_homes_on_its_lock_with_one_flash_and_one_impact_on_each_screen() {
    let mut game = online();
    let aside = game.server.dummy([6.0, 0.0, -9.0], Replicated);
    game.play(32);
    game.clients[0].gun().lock = Some(Lock::Actor(game.mirror(0, aside)));
    game.clients[0].shoot("missile");
    game.play(128);
    assert_eq!(hits(&mut game.server), [(Some(game.players[0]), aside, 30.0)]);
    for client in 0..2 {
        let (victim, app) = (game.mirror(client, aside), &mut game.clients[client]);
        let struck: Vec<_> = app.impacts().iter().map(|impact| impact.struck).collect();
        assert_eq!((app.muzzles(), struck, app.problems()), (1, vec![Some(victim)], vec![]));
    }
}

#[test]
fn a_player_and_a_bot_steer_a_missile_that_is_in_flight() {
    let (first, then) = (Vec3::new(0.0, 0.0, -40.0), Vec3::new(-7.0, 0.0, -9.0));
    let mut game = online();
    let aside = game.server.dummy(then.into(), Replicated);
    game.clients[0].gun().lock = Some(Lock::Point(first));
    game.clients[0].shoot("missile");
    game.play(20);
    game.clients[0].gun().lock = Some(Lock::Point(then));
    game.play(128);
    assert_eq!(hits(&mut game.server), [(Some(game.players[0]), aside, 30.0)]);

    let mut app = solo(FRAME, learn);
    let (aside, bot) = (app.dummy(then.into(), ()), bot(&mut app, "missile", ()));
    app.part::<Gun>(bot).lock = Some(Lock::Point(first));
    app.frames(20);
    app.part::<Gun>(bot).lock = Some(Lock::Point(then));
    app.frames(128);
    assert_eq!((hits(&mut app), app.problems()), (vec![(Some(bot), aside, 30.0)], vec![]));
}

#[test]
fn a_bomb_sticks_rides_and_bursts_at_once_for_whoever_detonates_it() {
    let mut game = online();
    game.clients[0].shoot("bomb");
    game.play(64);
    let changes: Vec<_> = game.server.seen::<FlightChanged>().iter().map(|it| (it.kind, it.carrier)).collect();
    assert_eq!(changes, [(ChangeOutcome::Attached, Some(game.players[1]))]);
    game.server.part::<Transform>(game.players[1]).translation.x = 2.0;
    game.clients[1].gun().detonate();
    game.play(32);
    let stuck = flights(&mut game.server)[0];
    assert!(stuck.carrier == Some(game.players[1]) && stuck.at.distance(Vec3::new(2.0, 0.0, -9.5)) < 0.02, "{stuck:?}");

    game.clients[0].gun().detonate();
    game.play(1);
    assert_eq!((blasts(&mut game.clients[0]), game.server.seen::<Blast>().len()), (1, 0), "it is predicted");
    game.play(64);
    assert_eq!(game.server.damage().iter().map(|damage| damage.round()).collect::<Vec<_>>(), [1.0, 40.0]);
    for app in &mut game.clients {
        let retracted = app.count(|effect| matches!(effect, ShotEffect::Retract { .. }));
        assert_eq!((blasts(app), retracted, tracers(app), app.problems()), (1, 0, 0, vec![]));
    }
}

#[test]
fn a_bot_detonates_only_its_remote_shots_and_only_while_it_lives() {
    let mut app = solo(FRAME, learn);
    let bot = bot(&mut app, "bomb", ());
    app.frames(8);
    let mut gun = app.part::<Gun>(bot);
    gun.weapon = "orb".into();
    gun.pull();
    app.frames(8);
    for (act, left) in [(Life::die as fn(&mut Life), 2), (Life::respawn, 1)] {
        act(&mut app.part(bot));
        app.part::<Gun>(bot).detonate();
        app.frames(8);
        assert_eq!((flights(&mut app).len(), app.seen::<Blast>().len()), (left, 2 - left));
    }
}

#[test]
fn a_cooked_cluster_bursts_early_and_its_children_keep_the_credit() {
    let mut game = online();
    game.clients[0].gun().fuse = Some(0.25);
    game.clients[0].shoot("cluster");
    game.play(48);
    assert_eq!(hits(&mut game.server), [(Some(game.players[0]), game.players[1], 7.0)]);
    assert_eq!(game.clients.each_mut().map(Play::muzzles), [1, 1]);
}

#[test]
fn the_game_ends_a_flight_where_it_saw_it_and_a_second_change_does_nothing() {
    let mut game = online();
    game.clients[0].shoot("orb");
    game.play(32);
    let orb = flights(&mut game.server)[0];
    let find = move |flights: Flights| {
        let near = [0.5, 2.0, f32::INFINITY, f32::NAN].map(|radius| flights.near(orb.at + Vec3::X, radius).count());
        (near, flights.of(orb.source.shot).collect::<Vec<_>>())
    };
    assert_eq!(game.server.world_mut().run_system_once(find).unwrap(), ([0, 1, 1, 0], vec![orb]));
    for _ in 0..2 {
        game.server.world_mut().write_message(ChangeFlight::pellet(orb.source, FlightChange::End));
        game.play(48);
    }
    let changes = game.server.seen::<FlightChanged>();
    assert!(
        matches!(changes[..], [it] if it.kind == ChangeOutcome::Ended && it.at.distance(orb.at) < 0.02),
        "{changes:?}"
    );
    assert_eq!((game.server.damage(), game.server.problems()), (vec![], vec![]));
    for app in &mut game.clients {
        assert_eq!((app.count(|effect| matches!(effect, ShotEffect::Ended { .. })), tracers(app)), (1, 0));
    }
}

#[test]
fn a_bad_change_is_named_and_the_flight_goes_on() {
    let mut app = solo(FRAME, learn);
    app.dummy([0.0, 0.0, -10.0], ());
    bot(&mut app, "missile", ());
    app.frames(8);
    let (shot, stranger) = (flights(&mut app)[0].source.shot, app.world_mut().spawn_empty().id());
    let changes = [FlightChange::Lock(stranger), FlightChange::Steer(Vec3::NAN)];
    app.world_mut().write_message_batch(changes.map(|change| ChangeFlight::shot(shot, change)));
    app.frames(80);
    let problems = app.problems();
    assert!(problems[0].starts_with(&format!("{stranger} cannot")) && problems[1].contains("steer"), "{problems:?}");
    assert_eq!(app.damage(), [30.0]);
}

#[test]
fn a_deflect_sends_a_shot_back_with_the_credit() {
    let mut game = online();
    game.server.world_mut().entity_mut(game.players[1]).observe(|mut met: On<Encounter>| {
        let mut back = Relaunch::new(-met.velocity);
        back.owner = Some(met.target);
        met.change(FlightChange::Relaunch(back));
    });
    game.clients[0].shoot("orb");
    game.play(192);
    assert_eq!(hits(&mut game.server), [(Some(game.players[1]), game.players[0], 20.0)]);
    let confirms = game.clients.each_mut().map(|app| app.count(|effect| matches!(effect, ShotEffect::Confirm { .. })));
    assert_eq!(confirms, [0, 1]);
}

#[test]
fn a_field_boosts_what_flies_through_it_and_the_shooter_is_told() {
    let mut game = online();
    let field = game.server.dummy([0.0, 0.0, -5.0], (Replicated, Cover::FIELD));
    game.server.world_mut().entity_mut(field).observe(|mut met: On<Encounter>| met.damage_scale = 2.5);
    game.play(32);
    game.clients[0].shoot("rifle");
    game.play(48);
    assert_eq!(game.server.damage(), [25.0]);
    assert_eq!(game.clients[0].count(|effect| matches!(effect, ShotEffect::Confirm { damage: 25.0, .. })), 1);
}

#[test]
fn a_barrier_stops_blocking_at_the_hit_that_breaks_it() {
    let mut app = solo(FRAME, |_| {});
    let (barrier, mut health) = (app.dummy([0.0, 0.0, -5.0], Cover::default()), 90.0);
    app.world_mut().entity_mut(barrier).observe(
        move |mut met: On<Encounter>| {
            if health > 0.0 { health -= met.damage } else { met.pass() }
        },
    );
    app.dummy([0.0, 0.0, -10.0], ());
    // All five meet it in one step.
    (0..5).for_each(|_| _ = app.dummy([0.0; 3], ()));
    let world = app.world_mut();
    for (mut gun, place, mut actor) in world.query::<(&mut Gun, &Transform, &mut Actor)>().iter_mut(world) {
        if place.translation == Vec3::ZERO {
            (gun.weapon, *actor) = ("rail".into(), Actor::on_team(Team(1)));
            gun.pull();
        }
    }
    app.frames(8);
    assert_eq!((app.seen::<Strike>().len(), app.damage()), (2, vec![50.0; 3]));
}

#[test]
fn a_request_sets_its_team_or_its_owner() {
    for case in 0..3 {
        let mut app = solo(FRAME, |_| {});
        let [near, far] = [-5.0, -10.0].map(|z| app.dummy([0.0, 0.0, z], ()));
        let builder = app.dummy([5.0, 0.0, 0.0], ());
        for friend in [near, builder] {
            *app.part(friend) = Actor::on_team(Team(3));
        }
        let player = armed(&mut app);
        app.add_observer(move |mut request: On<ShotRequest>| {
            (request.team, request.owner) = ((case == 1).then_some(Team(3)), (case == 2).then_some(builder));
        });
        app.shoot("rail");
        app.frames(8);
        let (shooter, target) = [(player, near), (player, far), (builder, far)][case];
        assert_eq!(hits(&mut app), [(Some(shooter), target, 50.0)]);
    }
}
