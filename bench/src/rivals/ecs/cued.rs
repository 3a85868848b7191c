//! Cued: only the shot is sent. Every machine takes an entity from its pool, and the server's deals the damage.

use std::mem;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

use super::flight::{Parked, Pool, Unshared, fly, park_landed, take_for_own_shots};
use super::{Game, Requests, requested};
use crate::rivals::Cue;

/// Every shot since the last packet: one message, written once for all clients.
#[derive(Message, Serialize, Deserialize)]
struct Cues(Vec<Cue>);

pub fn add(app: &mut App, server: bool) {
    app.add_server_message::<Cues>(Channel::Unordered).make_message_independent::<Cues>().init_resource::<Parked>();
    if server {
        app.add_systems(Update, (take_and_tell, fly, park_landed).chain());
    } else {
        app.add_systems(Update, (take_for_cues, fly, park_landed, take_for_own_shots).chain());
    }
}

fn take_and_tell(
    game: Res<Game>,
    mut requests: MessageReader<FromClient<Requests>>,
    mut pool: Pool,
    mut waiting: Local<Vec<Cue>>,
    mut cues: MessageWriter<ToClients<Cues>>,
) {
    for (_, cue) in requested(&mut requests) {
        game.launches(cue).for_each(|launch| _ = pool.take(launch, Unshared));
        waiting.push(*cue);
    }
    if game.sending && !waiting.is_empty() {
        cues.write(ToClients { targets: SendTargets::CLIENTS_ONLY, message: Cues(mem::take(&mut waiting)) });
    }
}

fn take_for_cues(game: Res<Game>, mut cues: MessageReader<Cues>, mut pool: Pool) {
    for cue in cues.read().flat_map(|Cues(cues)| cues).filter(|cue| game.player != Some(cue.shooter)) {
        game.launches(cue).for_each(|launch| _ = pool.take(launch, Unshared));
    }
}
