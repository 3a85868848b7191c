//! The projectile component, which moves and sweeps on every machine, and a pool of entities that have it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Game, Tally};
use crate::rivals::bullet::{Bullet, Launch};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    /// A new entity.
    #[default]
    Spawned,
    /// Taken from a pool.
    Reused,
    Flying,
    /// Hidden, and waiting to be despawned or parked.
    Landed,
    /// In a pool.
    Parked,
}

/// Its phase is a field, since a marker component would move the entity between tables.
#[derive(Component, Default)]
pub struct Flight {
    pub phase: Phase,
    pub bullet: Bullet,
    /// The server has sent it. It is kept until then, or viewers would never see a short flight.
    pub sent: bool,
}

pub fn fly(game: Res<Game>, mut tally: ResMut<Tally>, mut bullets: Query<(&Launch, &mut Flight)>) {
    let (game, tally) = (&*game, &mut *tally);
    for (launch, mut flight) in &mut bullets {
        let flight = flight.bypass_change_detection();
        if flight.phase == Phase::Spawned {
            *if game.player == Some(launch.shooter) { &mut tally.own_spawns } else { &mut tally.other_spawns } += 1;
        }
        if matches!(flight.phase, Phase::Spawned | Phase::Reused) {
            (flight.bullet, flight.phase) = (Bullet::new(launch, &game.rules), Phase::Flying);
            tally.launched += 1;
        }
        if flight.phase == Phase::Flying && !flight.bullet.fly(&game.rules, &game.hitboxes, &mut tally.findings) {
            flight.phase = Phase::Landed;
        }
    }
}

/// The parked entities.
#[derive(Resource, Default)]
pub struct Parked(pub Vec<Entity>);

/// It grows to the most bullets that were ever needed, and no further.
#[derive(SystemParam)]
pub struct Pool<'w, 's> {
    pub commands: Commands<'w, 's>,
    parked: ResMut<'w, Parked>,
    bullets: Query<'w, 's, (&'static mut Launch, &'static mut Flight)>,
}

impl Pool<'_, '_> {
    /// Launches a parked entity, or else a new one that also has `extra`.
    pub fn take(&mut self, launch: Launch, extra: impl Bundle) -> Entity {
        if let Some(entity) = self.parked.0.pop()
            && let Ok((mut place, mut flight)) = self.bullets.get_mut(entity)
        {
            (*place, flight.phase, flight.sent) = (launch, Phase::Reused, false);
            return entity;
        }
        self.commands.spawn((launch, Flight::default(), extra)).id()
    }
}

/// Marks an entity that belongs to a pool which the network knows nothing of.
#[derive(Component)]
pub struct Unshared;

pub fn take_for_own_shots(game: Res<Game>, mut pool: Pool) {
    for launch in game.fired.iter().flat_map(|cue| game.launches(cue)) {
        pool.take(launch, Unshared);
    }
}

pub fn park_landed(mut parked: ResMut<Parked>, mut bullets: Query<(Entity, &mut Flight), With<Unshared>>) {
    for (entity, mut flight) in &mut bullets {
        if flight.phase == Phase::Landed {
            flight.phase = Phase::Parked;
            parked.0.push(entity);
        }
    }
}
