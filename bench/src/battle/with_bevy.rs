//! The battle with a Bevy app for each machine. Only their updates are timed.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::{App, Entity};
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::{ClientMessages, ServerMessages};
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};

use super::PLAYERS;
use super::game::{Counts, Game};
use super::network::{Lag, Post};
use super::script::Script;
use crate::rivals::Design;
use crate::rivals::ecs::{self, Tally};
use crate::timing::Meter;
use crate::workload::Hits;

/// A channel and a message.
pub type Packet = (usize, Bytes);

pub struct WithBevy<'a> {
    script: &'a Script<'a>,
    lag: Lag,
    server: App,
    clients: Vec<App>,
    /// Each player's entity on the server.
    connections: Vec<Entity>,
    players: HashMap<Entity, usize>,
    up: Post<Packet>,
    down: Post<Packet>,
    bytes_to_clients: u64,
}

impl<'a> WithBevy<'a> {
    pub fn new(script: &'a Script, lag: Lag, design: Design) -> Self {
        let app = |player| ecs::app(design, player, script.stage.rules.clone(), script.shots.spreads.clone());
        let mut server = app(None);
        let mut clients: Vec<_> = (0..PLAYERS as u16).map(|player| app(Some(player))).collect();
        clients.iter_mut().for_each(|client| server.connect_client(client));
        let connections: Vec<_> = clients.iter().map(|app| **app.world().resource::<TestClientEntity>()).collect();
        let players = connections.iter().copied().zip(0..).collect();
        let (up, down) = (Post::new(lag), Post::new(lag));
        Self { script, lag, server, clients, connections, players, up, down, bytes_to_clients: 0 }
    }
}

impl Game for WithBevy<'_> {
    fn serve(&mut self, tick: usize, meter: &mut Meter) -> anyhow::Result<()> {
        let mut messages = self.server.world_mut().resource_mut::<ServerMessages>();
        for (&connection, packets) in self.connections.iter().zip(self.up.deliver(tick)) {
            packets.into_iter().for_each(|(channel, bytes)| messages.insert_received(connection, channel, bytes));
        }
        let mut game = self.server.world_mut().resource_mut::<ecs::Game>();
        (game.hitboxes, game.sending) =
            (Arc::new(self.script.hitboxes(self.lag.rewound(tick))), self.lag.server_sends(tick));

        meter.server(|| self.server.update());

        for (connection, channel, bytes) in self.server.world_mut().resource_mut::<ServerMessages>().drain_sent() {
            self.bytes_to_clients += bytes.len() as u64;
            self.down.send(tick, self.players[&connection], (channel, bytes));
        }
        Ok(())
    }

    fn draw(&mut self, tick: usize, meter: &mut Meter) -> anyhow::Result<()> {
        let view = self.lag.view(tick);
        let hitboxes = Arc::new(self.script.hitboxes(view));
        let inputs = self.down.deliver(tick).into_iter().zip(self.script.cues_by_player(view));
        for (player, (client, (packets, fired))) in self.clients.iter_mut().zip(inputs).enumerate() {
            let mut messages = client.world_mut().resource_mut::<ClientMessages>();
            packets.into_iter().for_each(|(channel, bytes)| messages.insert_received(channel, bytes));
            let mut game = client.world_mut().resource_mut::<ecs::Game>();
            (game.hitboxes, game.sending, game.fired) = (hitboxes.clone(), self.lag.client_sends(tick, player), fired);
        }

        meter.clients(|| self.clients.iter_mut().for_each(App::update));

        for (player, client) in self.clients.iter_mut().enumerate() {
            client.world_mut().resource_mut::<Tally>().findings.hits.clear();
            for packet in client.world_mut().resource_mut::<ClientMessages>().drain_sent() {
                self.up.send(tick, player, packet);
            }
        }
        Ok(())
    }

    fn counts(&self) -> Counts {
        let server = self.server.world().resource::<Tally>();
        let clients = |count: fn(&Tally) -> u64| self.clients.iter().map(|app| count(app.world().resource())).sum();
        Counts {
            bytes_to_clients: self.bytes_to_clients,
            server_rays: server.findings.level_rays,
            client_rays: clients(|tally| tally.findings.level_rays),
            server_spawns: server.other_spawns,
            own_spawns: clients(|tally| tally.own_spawns),
            other_spawns: clients(|tally| tally.other_spawns),
            shown: clients(|tally| tally.launched),
        }
    }

    fn hits(&self) -> &Hits {
        &self.server.world().resource::<Tally>().findings.hits
    }
}
