//! A team's barrier: it has health, takes splash, and stops blocking at the hit that breaks it.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_tracerline::{Actor, Cover, Encounter, Life, Team};

use super::Tick;
use crate::game::movement::Body;
use crate::game::protocol::{Barrier, Fighter};

/// It stands for less than its cooldown, so a fighter has one at most.
const STANDS_SECONDS: f32 = 10.0;
const COOLDOWN_SECONDS: f32 = 12.0;
/// Metres before its fighter.
const AHEAD: f32 = 3.0;

/// A fighter asks for its barrier.
#[derive(EntityEvent)]
pub struct Raise(pub Entity);

/// On a fighter: the elapsed seconds from which it can raise another.
#[derive(Component)]
struct ReadyAt(f64);

/// Seconds left.
#[derive(Component)]
struct Standing(f32);

pub fn plugin(app: &mut App) {
    app.add_observer(raise).add_systems(FixedUpdate, fall.in_set(Tick::Rules));
}

fn raise(
    asked: On<Raise>,
    mut commands: Commands,
    fighters: Query<(&Fighter, &Body, &Life, Option<&ReadyAt>)>,
    time: Res<Time<Fixed>>,
) {
    let Ok((&Fighter { team, .. }, body, life, ready)) = fighters.get(asked.0) else { return };
    let now = time.elapsed_secs_f64();
    if !life.is_alive() || ready.is_some_and(|ready| now < ready.0) {
        return;
    }
    let center = body.feet + Quat::from_rotation_y(body.yaw) * Vec3::new(0.0, 0.5 * Barrier::SIZE.y, -AHEAD);
    let barrier = Barrier { team, center, yaw: body.yaw, health: Barrier::FULL_HEALTH };
    // Shots pass through their own team's cover.
    let cover = (Actor::on_team(Team(team as u16)), Cover::new("barrier"));
    commands.spawn((Replicated, barrier, cover, Standing(STANDS_SECONDS))).observe(absorb);
    commands.entity(asked.0).insert(ReadyAt(now + f64::from(COOLDOWN_SECONDS)));
}

fn absorb(mut met: On<Encounter>, mut barriers: Query<&mut Barrier>) {
    match barriers.get_mut(met.target) {
        Ok(mut barrier) if barrier.health > 0.0 => barrier.health -= met.damage,
        _ => met.pass(),
    }
}

fn fall(mut commands: Commands, mut barriers: Query<(Entity, &Barrier, &mut Standing)>, time: Res<Time>) {
    for (entity, barrier, mut standing) in &mut barriers {
        standing.0 -= time.delta_secs();
        if standing.0 <= 0.0 || barrier.health <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
