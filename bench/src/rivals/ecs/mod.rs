//! The schemes with an entity for each bullet, on Bevy's ECS and `bevy_replicon`.
//!
//! A bullet has no `Transform`, mesh or collider, and no hit is confirmed to its shooter.

mod cued;
mod flight;
pub mod missile;
mod pooled;
mod replicated;

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_replicon::prelude::*;
use bevy_replicon::server::increment_tick;
use serde::{Deserialize, Serialize};

use super::bullet::{Findings, Launch};
use super::{Cue, Design, Hitboxes, Rules};
use crate::workload::{Spreads, TICK_RATE};

/// What the rest of the game gives the bullets' systems.
#[derive(Resource)]
pub struct Game {
    rules: Arc<Rules>,
    spreads: Spreads,
    /// `None` on the server.
    player: Option<u16>,
    pub hitboxes: Arc<Hitboxes>,
    /// Whether packets go out at the end of this update.
    pub sending: bool,
    /// What this machine's player fires in this frame.
    pub fired: Vec<Cue>,
}

impl Game {
    fn launches(&self, cue: &Cue) -> impl Iterator<Item = Launch> + use<'_> {
        self.rules.launches(cue, &self.spreads)
    }
}

/// What this machine's bullets have done.
#[derive(Resource, Default)]
pub struct Tally {
    pub findings: Findings,
    pub launched: u64,
    /// Entities that were made for this machine's player's bullets.
    pub own_spawns: u64,
    pub other_spawns: u64,
}

/// A client's shots since its last packet.
#[derive(Message, Serialize, Deserialize)]
struct Requests(Vec<Cue>);

/// One machine's app: a client's, or with no player the server's.
pub fn app(design: Design, player: Option<u16>, rules: Arc<Rules>, spreads: Spreads) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, StatesPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / TICK_RATE)))
        .insert_resource(Game { rules, spreads, player, hitboxes: Arc::default(), sending: true, fired: Vec::new() })
        .init_resource::<Tally>();

    let replicon = RepliconPlugins.build();
    if player.is_some() {
        app.add_plugins(replicon.disable::<ServerPlugin>().disable::<ServerMessagePlugin>())
            .add_systems(Update, request);
    } else {
        let replicon = replicon.set(ServerPlugin { tick_schedule: None, ..default() });
        app.add_plugins(replicon.disable::<ClientPlugin>().disable::<ClientMessagePlugin>())
            .add_systems(PostUpdate, increment_tick.in_set(ServerSystems::IncrementTick).run_if(sending));
    }
    app.add_client_message::<Requests>(Channel::Unordered);

    let server = player.is_none();
    match design {
        Design::Replicated { streamed } => replicated::add(&mut app, server, streamed),
        Design::Homing => missile::add(&mut app, server),
        Design::Pooled => pooled::add(&mut app, server),
        Design::Cued => cued::add(&mut app, server),
    }
    app.finish();
    app
}

fn sending(game: Res<Game>) -> bool {
    game.sending
}

fn request(game: Res<Game>, mut waiting: Local<Vec<Cue>>, mut requests: MessageWriter<Requests>) {
    waiting.extend(&game.fired);
    if game.sending && !waiting.is_empty() {
        requests.write(Requests(mem::take(&mut waiting)));
    }
}

/// Each requested shot, with the connection that it came from. The server trusts them all.
fn requested<'a>(requests: &'a mut MessageReader<FromClient<Requests>>) -> impl Iterator<Item = (Entity, &'a Cue)> {
    let from_clients = requests.read().filter_map(|request| Some((request.client_id.entity()?, &request.message)));
    from_clients.flat_map(|(client, Requests(cues))| cues.iter().map(move |cue| (client, cue)))
}
