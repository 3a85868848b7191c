use avian3d::prelude::*;
use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::RunSystemOnce;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy_replicon::prelude::{AppRuleExt, Replicated, RepliconPlugins};
use bevy_tracerline::*;

use crate::support::*;

fn mesh(app: &mut App, mesh: impl Into<Mesh>) -> Mesh3d {
    Mesh3d(app.world_mut().resource_mut::<Assets<Mesh>>().add(mesh))
}

fn at(z: f32) -> Transform {
    Transform::from_xyz(0.0, 0.0, z)
}

/// Fires a rail, and gives what the server and the screen agree that it met first.
fn first_met(app: &mut App) -> Entity {
    app.frames(8);
    let before = (app.seen::<Strike>().len(), app.seen::<Hit>().len(), app.impacts().len());
    app.shoot("rail");
    app.frames(8);
    let strike = app.seen::<Strike>().get(before.0).and_then(|strike| strike.cover);
    let met = strike.unwrap_or_else(|| app.seen::<Hit>()[before.1].target);
    assert_eq!(app.impacts()[before.2..].iter().map(|impact| impact.struck).collect::<Vec<_>>(), [Some(met)]);
    met
}

#[test]
fn meshes_are_cover_while_they_are_marked() {
    let mut app = solo(FRAME, |_| {});
    let (target, cube) = (app.dummy([0.0, 0.0, -20.0], ()), mesh(&mut app, Cuboid::default()));
    armed(&mut app);
    let pane = app.world_mut().spawn((cube.clone(), at(-5.0))).id();
    assert_eq!(first_met(&mut app), target);
    app.world_mut().entity_mut(pane).insert(Cover::new("glass"));
    assert_eq!(first_met(&mut app), pane);
    assert_eq!(app.seen::<Strike>()[0].material, CoverMaterial::named("glass"));
    app.world_mut().entity_mut(pane).remove::<Cover>();
    assert_eq!(first_met(&mut app), target);
    app.world_mut().entity_mut(pane).insert(Cover::new("glass"));
    assert_eq!(first_met(&mut app), pane);
    app.world_mut().despawn(pane);
    assert_eq!(first_met(&mut app), target);

    // As in a scene from a file: the mark is on an ancestor, and the meshes come later.
    let scene = app.world_mut().spawn((Cover::default(), at(-4.0).with_scale(Vec3::splat(2.0)))).id();
    let late = app.world().resource::<Assets<Mesh>>().reserve_handle();
    let wall = app.world_mut().spawn((ChildOf(scene), Mesh3d(late.clone()), at(-1.0))).id();
    assert_eq!(first_met(&mut app), target);
    app.world_mut()
        .resource_mut::<Assets<Mesh>>()
        .insert(&late, Mesh::from(Cuboid::default()).with_duplicated_vertices())
        .unwrap();
    assert_eq!(first_met(&mut app), wall);
    assert_eq!(app.seen::<Strike>().last().unwrap().at.z, -5.0);
    app.part::<Transform>(scene).translation.x = 5.0;
    assert_eq!(first_met(&mut app), target);
    app.world_mut().resource_mut::<Assets<Mesh>>().insert(&late, Cuboid::new(9.0, 1.0, 1.0).into()).unwrap();
    assert_eq!(first_met(&mut app), wall);
    assert!(app.problems().is_empty());
}

#[test]
fn a_mesh_follows_its_ancestors_on_a_server_that_propagates_no_transforms() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), TracerlinePlugins));
    let mut app = ready(app);
    let cube = mesh(&mut app, Cuboid::default());
    let [house, street] = [(); 2].map(|()| app.world_mut().spawn((Cover::default(), at(0.0))).id());
    let room = app.world_mut().spawn((ChildOf(house), at(0.0))).id();
    app.world_mut().spawn((ChildOf(room), cube, at(-5.0)));
    let mut after = |entity: Entity, change: &dyn Fn(&mut EntityWorldMut)| {
        change(&mut app.world_mut().entity_mut(entity));
        app.update();
        distance(&mut app, Vec3::ZERO, 100.0)
    };
    assert_eq!(after(house, &|_| {}), Some(4.5));
    assert_eq!(after(room, &|room| _ = room.insert(at(-1.0))), Some(5.5));
    assert_eq!(after(room, &|room| _ = room.insert(ChildOf(street))), Some(5.5));
    assert_eq!(after(street, &|street| _ = street.insert(at(-2.0))), Some(7.5));
    assert_eq!(after(room, &|room| _ = room.remove::<ChildOf>()), None);
    assert_eq!(after(room, &|room| _ = room.insert(ChildOf(house))), Some(5.5));
    assert_eq!(after(house, &|house| _ = house.insert(Actor::default())), None);
}

/// To the level, along -Z.
fn distance(app: &mut App, origin: Vec3, length: f32) -> Option<f32> {
    let cast = move |level: LevelRays| level.ray(origin, Dir3::NEG_Z, length).map(|hit| hit.distance);
    app.world_mut().run_system_once(cast).unwrap()
}

#[test]
fn a_ray_may_be_endless_and_one_that_is_not_valid_meets_nothing() {
    for mut app in [solo(FRAME, |_| {}), with_avian()] {
        let cube = mesh(&mut app, Cuboid::default());
        app.world_mut().spawn((cube, Cover::default(), Collider::cuboid(1.0, 1.0, 1.0), RigidBody::Static, at(-5.0)));
        app.frames(4);
        let found = [f32::INFINITY, 5.0, 4.0, -1.0, f32::NAN].map(|length| distance(&mut app, Vec3::ZERO, length));
        assert_eq!(found, [Some(4.5), Some(4.5), None, None, None]);
        assert_eq!(distance(&mut app, Vec3::NAN, 5.0), None);
    }
}

#[test]
fn a_mesh_that_cannot_be_cover_is_named() {
    let mut app = solo(FRAME, |_| {});
    let lines = Mesh::new(PrimitiveTopology::LineList, RenderAssetUsages::default());
    let bad = [mesh(&mut app, lines), mesh(&mut app, Mesh::from(Cuboid::default()).translated_by(Vec3::NAN))];
    let bad = bad.map(|mesh| app.world_mut().spawn((mesh, Cover::default())).id());
    let cube = mesh(&mut app, Cuboid::default());
    let wall = app.world_mut().spawn((cube, Cover::default(), at(-5.0))).id();
    armed(&mut app);
    assert_eq!(first_met(&mut app), wall);
    let problems = app.problems();
    assert!(bad.iter().all(|entity| problems.iter().any(|text| text.starts_with(&format!("the mesh of {entity} ")))));
}

fn with_avian() -> App {
    solo(FRAME, |app| {
        _ = app.init_asset::<Mesh>().add_plugins(PhysicsPlugins::default()).insert_resource(Gravity::ZERO)
    })
}

#[test]
fn cover_that_changes_while_a_bullet_flies_is_respected() {
    for avian in [false, true] {
        for appears in [false, true] {
            let mut app = if avian { with_avian() } else { solo(FRAME, |_| {}) };
            let cube = mesh(&mut app, Cuboid::default());
            let wall =
                || (cube.clone(), Cover::default(), Collider::cuboid(1.0, 1.0, 1.0), RigidBody::Static, at(-6.0));
            app.dummy([0.0, 0.0, -10.0], ());
            // The wall lies outside the bounds of the rest of the level.
            app.world_mut().spawn((cube.clone(), Cover::default(), at(20.0)));
            let there = (!appears).then(|| app.world_mut().spawn(wall()).id());
            armed(&mut app);
            app.shoot("orb");
            // The wall is now within the stretch that both halves have traced ahead.
            app.frames(32);
            match there {
                Some(wall) => _ = app.world_mut().despawn(wall),
                None => _ = app.world_mut().spawn(wall()),
            }
            app.frames(64);
            let ends: Vec<_> = app.impacts().iter().map(|impact| (impact.at.z * 10.0).round()).collect();
            let expected = if appears { (vec![], vec![-55.0]) } else { (vec![20.0], vec![-95.0]) };
            assert_eq!((app.damage(), ends), expected, "avian: {avian}");
        }
    }
}

#[test]
fn only_avians_static_solid_colliders_are_the_level_and_nothing_is_added() {
    let mut app = with_avian();
    let target = app.dummy([0.0, 0.0, -30.0], ());
    armed(&mut app);
    let mut spawn = |body: RigidBody, z: f32| app.world_mut().spawn((body, Collider::sphere(0.5), at(z))).id();
    let [_, _, sensor, turret, wall] = [
        (RigidBody::Dynamic, -2.0),
        (RigidBody::Kinematic, -4.0),
        (RigidBody::Static, -6.0),
        (RigidBody::Static, -8.0),
        (RigidBody::Static, -10.0),
    ]
    .map(|(body, z)| spawn(body, z));
    app.world_mut().entity_mut(sensor).insert(Sensor);
    app.world_mut().entity_mut(turret).insert(Actor::default());
    app.world_mut().entity_mut(wall).insert(Cover::new("brick"));
    let bodiless = app.world_mut().spawn((Collider::sphere(0.5), at(-12.0))).id();
    app.frames(4);
    let count = |app: &mut App| {
        let world = app.world_mut();
        (world.query::<&Collider>().iter(world).count(), world.query::<&Transform>().iter(world).count())
    };
    let before = count(&mut app);
    assert_eq!((first_met(&mut app), before.0), (wall, 6));
    assert_eq!(app.seen::<Strike>()[0].material, CoverMaterial::named("brick"));
    app.world_mut().entity_mut(wall).insert(ColliderDisabled);
    assert_eq!(first_met(&mut app), bodiless);
    app.world_mut().entity_mut(bodiless).insert(Sensor);
    assert_eq!((first_met(&mut app), count(&mut app)), (target, before));
}

fn is_recorded(app: &App, number: ActorNumber) -> bool {
    let history = app.world().resource::<TracerlineServer>().core().unwrap().history();
    history.pose_at(number.id(), history.newest_time().unwrap()).unwrap().is_some()
}

#[test]
fn a_bullet_meets_a_moving_body_where_that_is_when_it_arrives() {
    for (body, is_numbered) in [(RigidBody::Dynamic, false), (RigidBody::Kinematic, false), (RigidBody::Dynamic, true)]
    {
        // The orb gets there after 0.75 s, by when the crate has slid 3 m out of its way, or into it.
        for (x, expected) in [(0.0, (vec![20.0], vec![-115.0])), (-3.0, (vec![], vec![-75.0]))] {
            let mut app = with_avian();
            app.dummy([0.0, 0.0, -12.0], ());
            let place = Transform::from_xyz(x, 0.0, -8.0);
            let moving = app.world_mut().spawn((body, Collider::cuboid(1.0, 1.0, 1.0), Cover::new("wood"), place)).id();
            if is_numbered {
                app.world_mut().entity_mut(moving).insert(ActorNumber(1000));
            }
            armed(&mut app);
            assert_eq!(is_recorded(&app, ActorNumber(1000)), is_numbered);
            app.shoot("orb");
            app.part::<LinearVelocity>(moving).x = 4.0;
            app.frames(96);
            let ends: Vec<_> = app.impacts().iter().map(|impact| (impact.at.z * 10.0).round()).collect();
            assert_eq!((app.damage(), ends), expected, "{body:?} from {x}");
            let strikes: Vec<_> = app.seen::<Strike>().iter().map(|strike| strike.cover).collect();
            assert_eq!(strikes, Vec::from_iter((x != 0.0).then_some(Some(moving))));
        }
    }
}

#[test]
fn a_recorded_body_has_the_shape_of_its_colliders() {
    let lying = Collider::capsule_endpoints(0.25, Vec3::ZERO, Vec3::X);
    let pair =
        vec![(Vec3::Y * 3.0, Quat::IDENTITY, Collider::sphere(0.1)), (Vec3::X, Quat::IDENTITY, Collider::sphere(0.5))];
    // Each with how far it reaches along X, which the body's turn points at the shooter.
    for (shape, reach, is_simple) in [
        (Collider::cuboid(3.0, 1.0, 1.0), 1.5, true),
        (lying, 1.25, true),
        (Collider::compound(pair), 1.5, true),
        (Collider::cylinder(0.5, 1.0), 0.5, false),
    ] {
        for offset in [None, Some(1.0)] {
            let mut app = with_avian();
            let place =
                at(-20.0).with_rotation(Quat::from_rotation_y(-90f32.to_radians())).with_scale(Vec3::splat(2.0));
            let mut body = app.world_mut().spawn((RigidBody::Kinematic, Cover::new("wood"), ActorNumber(1000), place));
            match offset {
                None => body.insert(shape.clone()),
                Some(x) => body.with_child((shape.clone(), Transform::from_xyz(x, 0.0, 0.0))),
            };
            armed(&mut app);
            app.shoot("rail");
            app.frames(8);
            let wanted = 20.0 - 2.0 * (reach + offset.unwrap_or(0.0));
            let seen = distance(&mut app, Vec3::ZERO, 50.0).unwrap();
            let found = [-app.seen::<Strike>()[0].at.z, -app.impacts()[0].at.z, seen];
            assert!(found.iter().all(|found| (found - wanted).abs() < 0.01), "{found:?}, not {wanted}: {shape:?}");
            assert_eq!((is_recorded(&app, ActorNumber(1000)), app.problems()), (is_simple, vec![]));
        }
    }
}

#[test]
fn a_replicated_body_is_numbered_and_keeps_its_own_place() {
    let mut server = bare(FRAME);
    let dedicated = TracerlinePlugins.build().disable::<TracerlineClientPlugin>();
    server.add_plugins((AssetPlugin::default(), RepliconPlugins, dedicated, game)).replicate::<Dummy>();
    server.init_asset::<Mesh>().add_plugins(PhysicsPlugins::default());
    let mut game = Match::on(ready(server), 2, any_app);
    let body = (Replicated, RigidBody::Kinematic, Collider::sphere(1.0), Cover::new("wood"), at(-5.0));
    let body = game.server.world_mut().spawn(body).id();
    game.play(16);
    let mirror = game.mirror(0, body);
    game.clients[0].world_mut().entity_mut(mirror).insert(at(-5.5));
    game.play(16);
    game.clients[0].shoot("rail");
    game.play(32);
    assert!(is_recorded(&game.server, *game.server.world().get(body).unwrap()));
    assert_eq!((game.server.seen::<Strike>()[0].cover, game.drawn_at(0, body).z), (Some(body), -5.5));
}
