//! Entities that are lent to bullets which need a model, a trail or a light.

use std::borrow::Cow;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use tracerline::{Source, Tracer, TracerHandle};

use crate::{TracerlineClient, WeaponTable};

/// Makes an entity part of a weapon's pool. Spawn as many as may fly at once, with any model, light or children.
///
/// While a bullet has it, it is shown at the bullet and faces along its flight. Otherwise it is hidden. A bullet that
/// finds none free keeps its tracer, and gets the next that is.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility::Hidden)]
pub struct PooledBullet {
    weapon: Cow<'static, str>,
    tracer: Option<Tracer>,
}

impl PooledBullet {
    /// For the weapon of this name.
    pub fn new(weapon: impl Into<Cow<'static, str>>) -> Self {
        Self { weapon: weapon.into(), tracer: None }
    }

    /// The bullet that has it now.
    pub fn tracer(&self) -> Option<&Tracer> {
        self.tracer.as_ref()
    }
}

/// Triggered on a [`PooledBullet`] when a new bullet has taken it, before it is drawn. Clear its trail here.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BulletReset {
    /// The pooled entity.
    pub entity: Entity,
    /// The pellet that has it.
    pub source: Source,
}

pub(super) fn lend(
    mut commands: Commands,
    client: Res<TracerlineClient>,
    table: Res<WeaponTable>,
    mut pool: Query<(Entity, &mut PooledBullet, &mut Transform, &mut Visibility)>,
    mut served: Local<HashSet<TracerHandle>>,
    mut free: Local<Vec<Entity>>,
) {
    served.clear();
    free.clear();
    for (entity, mut bullet, mut transform, mut visibility) in &mut pool {
        // A new match starts its handles afresh, and a pellet can be relaunched as another weapon.
        let key = |tracer: &Tracer| (tracer.source.shot, tracer.source.weapon);
        let same = |old: Tracer| client.core()?.tracer(old.handle).filter(|new| key(new) == key(&old));
        match bullet.tracer.and_then(same) {
            Some(tracer) => {
                served.insert(tracer.handle);
                follow(tracer, &mut bullet, &mut transform);
            }
            None => {
                if visibility.set_if_neq(Visibility::Hidden) || bullet.tracer.is_some() {
                    bullet.tracer = None;
                    *transform = Transform::from_scale(transform.scale);
                }
                free.push(entity);
            }
        }
    }
    // Tracers of one weapon tend to come in runs, and most weapons have no pool.
    let mut none_for = None;
    for tracer in client.tracers() {
        if free.is_empty() || none_for == Some(tracer.source.weapon) || served.contains(&tracer.handle) {
            continue;
        }
        let name = table.name(tracer.source.weapon);
        let fits = |&entity: &Entity| pool.get(entity).is_ok_and(|(_, bullet, ..)| bullet.weapon == name);
        let Some(index) = free.iter().position(fits) else {
            none_for = Some(tracer.source.weapon);
            continue;
        };
        if let Ok((entity, mut bullet, mut transform, mut visibility)) = pool.get_mut(free.swap_remove(index)) {
            follow(tracer, &mut bullet, &mut transform);
            *visibility = Visibility::Inherited;
            commands.trigger(BulletReset { entity, source: tracer.source });
        }
    }
}

fn follow(tracer: &Tracer, bullet: &mut PooledBullet, transform: &mut Transform) {
    bullet.tracer = Some(*tracer);
    transform.translation = tracer.head.into();
    // A grenade at rest keeps the way that it last faced.
    if let Ok(direction) = Dir3::new(tracer.velocity.into()) {
        transform.look_to(direction, Vec3::Y);
    }
}
