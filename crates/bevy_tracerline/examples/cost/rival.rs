//! An entity for each bullet, with one of Avian's casts in each tick. It has no network, and rewinds and checks nothing.

use std::cell::RefCell;

use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_tracerline::Zone;

use crate::figure::{Figure, Limb};
use crate::scheme::{Counts, Scheme, Side};
use crate::script::{DAMAGE, Script, ScriptedShot};

/// It holds a figure in any pose of its stride.
const FIGURE_BOX: Vec3 = Vec3::new(0.7, 1.9, 1.5);

#[derive(Component)]
struct Bullet {
    shot: ScriptedShot,
    flown: f32,
}

/// On a collider that stands for one hitbox, or with no zone for a whole figure.
#[derive(Component, Clone, Copy)]
struct Part {
    figure: Entity,
    player: usize,
    zone: Option<Zone>,
}

/// On a figure whose hitboxes are in no tree.
#[derive(Component)]
struct Limbs(Vec<(Entity, Limb, Collider)>);

fn collider_of(limb: &Limb) -> Collider {
    if limb.length == 0.0 { Collider::sphere(limb.radius) } else { Collider::capsule(limb.radius, limb.length) }
}

pub fn add_to(app: &mut App, scheme: Scheme, side: Side) {
    let world = app.world_mut();
    let mut figures = world.query::<(Entity, &Figure)>();
    let figures: Vec<_> =
        figures.iter(world).map(|(root, figure)| (root, figure.player, figure.limbs.clone())).collect();
    // With no body and no filter, they cost the solver and the narrow phase nothing.
    let layers = CollisionLayers::new(LayerMask::DEFAULT, LayerMask::NONE);
    for (figure, player, limbs) in figures {
        if scheme == Scheme::EntitiesTuned {
            let shape = Collider::cuboid(FIGURE_BOX.x, FIGURE_BOX.y, FIGURE_BOX.z);
            let place = Transform::from_xyz(0.0, FIGURE_BOX.y / 2.0, 0.0);
            world.spawn((ChildOf(figure), place, shape, layers, Part { figure, player, zone: None }));
            let limbs = limbs.into_iter().map(|(bone, limb)| (bone, limb, collider_of(&limb)));
            world.entity_mut(figure).insert(Limbs(limbs.collect()));
            continue;
        }
        for (bone, limb) in limbs {
            let part = Part { figure, player, zone: Some(Zone::named(limb.zone)) };
            world.spawn((ChildOf(bone), Transform::from_translation(limb.center), collider_of(&limb), layers, part));
        }
    }
    let spawn_bullets = move |commands: Commands, script: Res<Script>, time: Res<Time>, next: Local<usize>| {
        spawn(commands, &script, time.elapsed_secs_f64(), next, side);
    };
    app.add_systems(FixedPostUpdate, (spawn_bullets, fly).chain().after(PhysicsSystems::Last));
}

/// Only a client's bullets have a `Transform`.
fn spawn(mut commands: Commands, script: &Script, now: f64, mut next: Local<usize>, side: Side) {
    let due = script.shots[*next..].iter().take_while(|shot| shot.time < now);
    let bullets: Vec<_> = due.map(|&shot| Bullet { shot, flown: 0.0 }).collect();
    *next += bullets.len();
    match side {
        Side::Server => commands.spawn_batch(bullets),
        Side::Client => commands.spawn_batch(
            bullets.into_iter().map(|bullet| (Transform::IDENTITY.looking_to(bullet.shot.direction, Dir3::Y), bullet)),
        ),
    }
}

enum Struck {
    Level,
    Figure(Entity, Zone),
}

#[derive(SystemParam)]
struct Caster<'w, 's> {
    space: SpatialQuery<'w, 's>,
    parts: Query<'w, 's, &'static Part>,
    limbs: Query<'w, 's, &'static Limbs>,
    bones: Query<'w, 's, &'static GlobalTransform>,
    near: Local<'s, RefCell<Vec<Entity>>>,
    filter: Local<'s, SpatialQueryFilter>,
}

impl Caster<'_, '_> {
    fn cast(&self, ray: Ray3d, length: f32, shooter: usize) -> Option<Struck> {
        let is_solid = |collider: Entity| match self.parts.get(collider) {
            Ok(part) if part.player == shooter => false,
            Ok(&Part { figure, zone: None, .. }) => {
                self.near.borrow_mut().push(figure);
                false
            }
            _ => true,
        };
        let hit = self.space.cast_ray_predicate(ray.origin, ray.direction, length, true, &self.filter, &is_solid);
        let mut length = hit.map_or(length, |hit| hit.distance);
        let mut struck = hit.map(|hit| match self.parts.get(hit.entity) {
            Ok(&Part { figure, zone: Some(zone), .. }) => Struck::Figure(figure, zone),
            _ => Struck::Level,
        });
        for figure in self.near.borrow_mut().drain(..) {
            for (bone, limb, collider) in self.limbs.get(figure).into_iter().flat_map(|limbs| &limbs.0) {
                if let Some(distance) = self.cast_at_limb(ray, length, *bone, limb, collider) {
                    (length, struck) = (distance, Some(Struck::Figure(figure, Zone::named(limb.zone))));
                }
            }
        }
        struck
    }

    fn cast_at_limb(&self, ray: Ray3d, length: f32, bone: Entity, limb: &Limb, collider: &Collider) -> Option<f32> {
        let place = self.bones.get(bone).ok()?;
        let center = place.transform_point(limb.center);
        let nearest = ray.get_point((center - ray.origin).dot(*ray.direction).clamp(0.0, length));
        if nearest.distance_squared(center) > (limb.radius + limb.length / 2.0).powi(2) {
            return None;
        }
        let hit = collider.cast_ray(center, place.rotation(), ray.origin, *ray.direction, length, true);
        hit.map(|(distance, _)| distance)
    }
}

fn fly(
    mut commands: Commands,
    mut bullets: Query<(Entity, &mut Bullet, Option<&mut Transform>)>,
    mut figures: Query<&mut Figure>,
    caster: Caster,
    (script, time): (Res<Script>, Res<Time>),
    mut counts: ResMut<Counts>,
) {
    counts.in_flight = 0;
    for (entity, mut bullet, transform) in &mut bullets {
        let ScriptedShot { key, time: fired, origin, direction } = bullet.shot;
        let age = (time.elapsed_secs_f64() - fired) as f32;
        let reached = script.speed * age.min(script.lifetime);
        let struck =
            caster.cast(Ray3d::new(origin + direction * bullet.flown, direction), reached - bullet.flown, key.0);
        if let Some(Struck::Figure(figure, zone)) = struck
            && let Ok(mut figure) = figures.get_mut(figure)
        {
            figure.health -= DAMAGE;
            counts.hits += 1;
            counts.found.iter_mut().for_each(|found| found.push((key, figure.player, zone.0)));
        }
        if struck.is_some() || age >= script.lifetime {
            commands.entity(entity).despawn();
            continue;
        }
        bullet.flown = reached;
        counts.in_flight += 1;
        if let Some(mut transform) = transform {
            transform.translation = origin + direction * reached;
        }
    }
}
