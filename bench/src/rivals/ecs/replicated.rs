//! Replicated: the server spawns an entity for each bullet, and its owner spawns a predicted copy.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

use super::flight::{Flight, Phase, fly};
use super::{Game, Requests, requested, sending};
use crate::rivals::bullet::Launch;

/// The server's position of a bullet. Every machine can work it out, so only the streamed variant sends it.
#[derive(Component, Default, PartialEq, Serialize, Deserialize)]
pub struct Position([f32; 3]);

pub fn add(app: &mut App, server: bool, streamed: bool) {
    app.register_required_components::<Launch, Flight>();
    if streamed {
        app.register_required_components::<Launch, Position>().replicate::<Position>();
    }
    app.replicate_once::<Launch>();
    if server {
        app.add_systems(Update, (spawn_requested, fly, (despawn_landed, copy_positions).run_if(sending)).chain());
    } else {
        // A copy that has landed stays, hidden, until the server despawns it.
        app.add_systems(Update, (fly, spawn_predicted).chain());
    }
}

fn spawn_predicted(game: Res<Game>, mut commands: Commands) {
    for launch in game.fired.iter().flat_map(|cue| game.launches(cue)) {
        commands.spawn((launch, Signature::from(launch.pellet)));
    }
}

fn spawn_requested(game: Res<Game>, mut requests: MessageReader<FromClient<Requests>>, mut commands: Commands) {
    for (owner, cue) in requested(&mut requests) {
        for launch in game.launches(cue) {
            commands.spawn((launch, Replicated, Signature::from(launch.pellet).for_client(owner)));
        }
    }
}

pub fn despawn_landed(mut bullets: Query<(Entity, &mut Flight)>, mut commands: Commands) {
    for (entity, mut flight) in &mut bullets {
        if flight.phase == Phase::Landed && flight.sent {
            commands.entity(entity).despawn();
        }
        flight.sent = true;
    }
}

pub fn copy_positions(mut bullets: Query<(&Flight, &mut Position)>) {
    for (flight, mut position) in &mut bullets {
        position.set_if_neq(Position(flight.bullet.position.into()));
    }
}
