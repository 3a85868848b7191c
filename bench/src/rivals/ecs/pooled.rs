//! Pooled: the server and the owner take entities from pools. Replication still spawns them on other clients.

use bevy::prelude::*;
use bevy_replicon::prelude::*;

use super::flight::{Flight, Parked, Phase, Pool, fly, park_landed, take_for_own_shots};
use super::{Game, Requests, requested, sending};
use crate::rivals::bullet::Launch;

/// Hiding an entity is what despawns it on clients while the server keeps it.
#[derive(Component)]
#[component(immutable)]
enum Audience {
    Nobody,
    /// The owner draws its own.
    AllBut(Entity),
}

impl VisibilityFilter for Audience {
    type ClientComponent = Self;
    type Scope = Entity;

    fn is_visible(&self, client: Entity, _: Option<&Self>) -> bool {
        matches!(*self, Self::AllBut(owner) if owner != client)
    }
}

pub fn add(app: &mut App, server: bool) {
    app.register_required_components::<Launch, Flight>().replicate_once::<Launch>().init_resource::<Parked>();
    if server {
        app.add_visibility_filter::<Audience>()
            .add_systems(Update, (take_for_requests, fly, hide_landed.run_if(sending)).chain());
    } else {
        app.add_systems(Update, (fly, park_landed, take_for_own_shots).chain());
    }
}

fn take_for_requests(game: Res<Game>, mut requests: MessageReader<FromClient<Requests>>, mut pool: Pool) {
    for (owner, cue) in requested(&mut requests) {
        for launch in game.launches(cue) {
            let entity = pool.take(launch, Replicated);
            pool.commands.entity(entity).insert(Audience::AllBut(owner));
        }
    }
}

/// Runs just before a send, so that clients have lost an entity before it is taken again.
fn hide_landed(mut parked: ResMut<Parked>, mut bullets: Query<(Entity, &mut Flight)>, mut commands: Commands) {
    for (entity, mut flight) in &mut bullets {
        if flight.phase == Phase::Landed && flight.sent {
            flight.phase = Phase::Parked;
            commands.entity(entity).insert(Audience::Nobody);
            parked.0.push(entity);
        }
        flight.sent = true;
    }
}
