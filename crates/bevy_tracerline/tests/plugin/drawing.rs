use bevy::gizmos::{GizmoHandles, GizmoPlugin};
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_tracerline::*;

use crate::support::*;

fn drawing(more: impl FnOnce(&mut App)) -> App {
    let mut app = solo(FRAME, |app| {
        app.init_asset::<Mesh>().init_asset::<Image>().init_asset::<StandardMaterial>();
        more(app);
    });
    let cube = app.world_mut().resource_mut::<Assets<Mesh>>().add(Cuboid::new(90.0, 9.0, 1.0));
    app.world_mut().spawn((Name::new("Wall"), Mesh3d(cube), Cover::default(), Transform::from_xyz(0.0, 0.0, -12.0)));
    armed(&mut app);
    app
}

fn named(app: &mut App, name: &str) -> Entity {
    let world = app.world_mut();
    world.query::<(Entity, &Name)>().iter(world).find(|(_, other)| other.as_str() == name).unwrap().0
}

fn corners(app: &mut App, batch: &str) -> Vec<Vec3> {
    let entity = named(app, batch);
    let mesh = app.world().resource::<Assets<Mesh>>().get(app.world().get::<Mesh3d>(entity).unwrap()).unwrap();
    mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap().iter().map(|&at| at.into()).collect()
}

fn pools(app: &App) -> &EffectPools {
    app.world().resource()
}

#[test]
fn under_steady_fire_nothing_is_spawned_or_despawned() {
    #[derive(Resource, Default)]
    struct Churn(usize, usize);

    let mut app = drawing(|_| {});
    app.world_mut().spawn_batch([(); 12].map(|()| PooledBullet::new("orb")));
    for index in 1..16 {
        let bot = app.dummy([2.0 * index as f32, 0.0, 0.0], ());
        app.dummy([2.0 * index as f32, 0.0, if index % 2 == 0 { -6.0 } else { 6.0 }], ());
        app.part::<Gun>(bot).held = true;
    }
    (app.gun().weapon, app.gun().held) = ("orb".into(), true);
    app.init_resource::<Churn>()
        .add_observer(|_: On<BulletReset>, mut churn: ResMut<Churn>| churn.1 += 1)
        .add_observer(|_: On<Add, Transform>, mut churn: ResMut<Churn>| churn.0 += 1)
        .add_observer(|_: On<Despawn>, mut churn: ResMut<Churn>| churn.0 += 1);
    app.frames(8);
    let all = |app: &mut App| {
        let mut entities: Vec<_> = app.world().iter_entities().map(|entity| entity.id()).collect();
        entities.sort();
        (
            entities,
            app.world().resource::<Assets<Mesh>>().len(),
            app.world().resource::<Assets<StandardMaterial>>().len(),
        )
    };
    let before = all(&mut app);
    for _ in 0..512 {
        app.update();
        assert!(all(&mut app) == before);
    }
    let &Churn(changes, models_lent) = app.world().resource();
    assert!(changes == 0 && models_lent > 70, "{changes} {models_lent}");
    assert!(app.impacts().len() > 1200 && pools(&app).particles().0 > 200);
    assert_eq!(pools(&app).decals(), (512, 512));
    let tracers = app.world().resource::<TracerlineClient>().tracers().to_vec();
    let glow = corners(&mut app, "Tracerline Glow");
    let drawn = |head: Vec3| glow.as_chunks::<4>().0.iter().any(|quad| quad[1].midpoint(quad[2]).distance(head) < 1e-4);
    assert!(tracers.len() > 12, "{}", tracers.len());
    assert!(tracers.iter().all(|tracer| drawn(tracer.head.into())));
}

#[test]
fn a_headless_app_with_materials_and_no_images_plays_and_draws_nothing() {
    let mut app = solo(FRAME, |app| _ = app.init_asset::<StandardMaterial>());
    app.dummy([0.0, 0.0, -5.0], ());
    armed(&mut app);
    app.shoot("rail");
    app.frames(4);
    assert_eq!((app.damage(), pools(&app).particles().0), (vec![50.0], 0));
}

#[test]
fn a_pooled_entity_follows_its_bullet_and_is_hidden_and_reset_between_uses() {
    #[derive(Component, Default)]
    struct Uses(Vec<u32>);

    let mut app = drawing(|_| {});
    let [model, other] =
        ["orb", "rail"].map(|name| app.world_mut().spawn((PooledBullet::new(name), Uses::default())).id());
    app.add_observer(|reset: On<BulletReset>, mut uses: Query<&mut Uses>| {
        uses.get_mut(reset.entity).unwrap().0.push(reset.source.shot.number);
    });
    let state = |app: &mut App| (*app.part::<Visibility>(model), app.part::<Transform>(model).translation.z.round());
    assert_eq!(state(&mut app), (Visibility::Hidden, 0.0));
    for _ in 0..2 {
        app.shoot("orb");
        app.frames(32);
    }
    assert_eq!(state(&mut app), (Visibility::Inherited, -10.0));
    app.frames(20);
    assert_eq!(state(&mut app), (Visibility::Inherited, -8.0), "the second bullet waited for it");
    app.frames(40);
    assert_eq!(state(&mut app), (Visibility::Hidden, 0.0));
    assert!(app.part::<PooledBullet>(model).tracer().is_none());
    assert_eq!((app.part::<Uses>(model).0.len(), app.part::<Uses>(other).0.len()), (2, 0));
}

#[test]
fn a_decal_moves_with_its_door_and_goes_with_its_wall() {
    let mut app = drawing(|_| {});
    let door = app.dummy([0.0, 0.0, -5.0], Cover::default());
    for _ in 0..2 {
        app.frames(8);
        app.shoot("rail");
        app.frames(8);
        app.part::<Transform>(door).translation.x = 3.0;
    }
    let quads = corners(&mut app, "Tracerline Decals");
    let middles: Vec<_> = quads.chunks(4).map(|quad| (quad[0].midpoint(quad[2]).xz() * 2.0).round() / 2.0).collect();
    assert_eq!(middles, [Vec2::new(3.0, -4.5), Vec2::new(0.0, -11.5)]);
    let wall = named(&mut app, "Wall");
    app.world_mut().entity_mut(wall).remove::<Cover>();
    app.update();
    assert_eq!(pools(&app).decals().0, 1);
}

#[test]
fn an_actor_that_has_moved_on_gets_no_decal_in_the_air() {
    let mut app = drawing(|_| {});
    let target = app.dummy([0.0, 0.0, -5.0], ());
    app.frames(4);
    app.shoot("rail");
    app.frames(8);
    let late = ShotEffect::Impact(app.impacts()[0]);
    for (x, decals) in [(0.1, 2), (1.0, 2)] {
        app.part::<Transform>(target).translation.x = x;
        app.world_mut().write_message(late);
        app.update();
        assert_eq!(pools(&app).decals().0, decals, "at {x}");
    }
}

#[test]
fn a_refused_shot_takes_its_decal_back() {
    let mut app = drawing(|app| _ = app.add_observer(|mut request: On<ShotRequest>| request.refuse()));
    app.shoot("rail");
    app.update();
    assert_eq!(pools(&app).decals().0, 1);
    app.frames(8);
    assert_eq!(pools(&app).decals().0, 0);
}

/// The points of the overlay's red lines, and of its green ones.
fn overlay(app: &mut App) -> [Vec<Vec3>; 2] {
    let handles = app.world().resource::<GizmoHandles>().handles();
    let Some(handle) = &handles[&std::any::TypeId::of::<OverlayGizmos>()] else { return default() };
    let lines = app.world().resource::<Assets<GizmoAsset>>().get(handle).unwrap().buffer();
    let points = || {
        lines.list_positions.iter().zip(&lines.list_colors).chain(lines.strip_positions.iter().zip(&lines.strip_colors))
    };
    [1.0, 0.0].map(|red| points().filter(|(at, color)| at.is_finite() && color.red == red).map(|(&at, _)| at).collect())
}

#[test]
fn the_overlay_shows_both_sides_and_the_servers_only_by_its_leave() {
    let mut game = Match::with_clients(4, || {
        let mut app = bare(FRAME);
        app.add_plugins((
            AssetPlugin::default(),
            bevy::mesh::MeshPlugin,
            GizmoPlugin,
            RepliconPlugins,
            TracerlinePlugins,
            game,
        ))
        .replicate::<Dummy>();
        ready(app)
    });
    let head = Vec3::new(0.0, 2.0, -10.0);
    let mut shoot = |enabled: bool, inspected: bool| {
        game.clients[0].world_mut().resource_mut::<Overlay>().enabled = enabled;
        if inspected {
            game.server.world_mut().entity_mut(game.players[0]).insert(Inspected);
        }
        game.play(32);
        game.clients[0].shoot("rail");
        game.play(24);
        // Whether each side has a ray that ends on the body, and the hitbox of the head.
        overlay(&mut game.clients[0]).map(|points| {
            [(Vec3::Z * -9.5, 0.001), (head, 0.3)]
                .map(|(at, within)| points.iter().any(|point| point.distance(at) < within))
        })
    };
    assert_eq!(shoot(false, false), [[false; 2]; 2]);
    assert_eq!(shoot(true, false), [[false; 2], [true; 2]]);
    assert_eq!(shoot(true, true), [[true; 2]; 2]);
}
