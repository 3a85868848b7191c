use bevy::animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy::prelude::*;
use bevy_tracerline::*;

use crate::support::*;

/// An actor whose hand an `AnimationPlayer` moves along X, at 4 m/s from -2 m, ten metres before the origin.
fn waving(app: &mut App) -> (Entity, Entity) {
    let id = AnimationTargetId::from_name(&Name::new("Hand"));
    let sweep = EasingCurve::new(Vec3::X * -2.0, Vec3::X * 2.0, EaseFunction::Linear);
    let mut clip = AnimationClip::default();
    clip.add_curve_to_target(id, AnimatableCurve::new(animated_field!(Transform::translation), sweep));

    let world = app.world_mut();
    let (graph, node) = AnimationGraph::from_clip(world.add_asset(clip));
    let (graph, mut player) = (AnimationGraphHandle(world.add_asset(graph)), AnimationPlayer::default());
    player.play(node);
    let actor = world.spawn((Actor::default(), Transform::from_xyz(0.0, 0.0, -10.0), graph, player)).id();
    let arm = world.spawn((ChildOf(actor), Transform::default())).id();
    (actor, world.spawn((ChildOf(arm), id, AnimatedBy(actor), Hitbox::sphere("hand", 0.15))).id())
}

#[test]
fn a_hitbox_on_an_animated_bone_is_hit_where_the_clip_has_it() {
    let mut app = solo(FRAME, |app| _ = app.add_plugins(AnimationPlugin));
    armed(&mut app);
    let (actor, hand) = waving(&mut app);
    app.frames(8);
    app.shoot("rail");
    while app.part::<Transform>(hand).translation.x < 1.0 {
        app.update();
    }
    assert_eq!((app.damage(), app.impacts().len()), (vec![], 0), "the hand had not yet come by");

    // Aimed at where the next frame draws it. Only a ray through its middle meets it a whole radius early.
    let drawn = Vec3::new(app.part::<Transform>(hand).translation.x + 4.0 * FRAME as f32, 0.0, -10.0);
    app.gun().direction = Some(drawn);
    app.shoot("rail");
    app.frames(8);
    let hits: Vec<_> = app.seen::<Hit>().iter().map(|hit| (hit.target, hit.zone)).collect();
    assert_eq!(hits, [(actor, Zone::named("hand"))]);
    let predicted = app.impacts()[0].at;
    assert!((predicted.length() - (drawn.length() - 0.15)).abs() < 0.003, "{predicted} {drawn}");
}
