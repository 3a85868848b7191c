//! The battle by hand: a `Vec` of bullets on each machine, and a server that passes every cue on, unchanged.

use std::mem;

use super::PLAYERS;
use super::game::{Counts, Game};
use super::network::{Lag, Outbox, Post};
use super::script::Script;
use crate::rivals::Cue;
use crate::rivals::by_hand::Bullets;
use crate::timing::Meter;
use crate::workload::Hits;

#[derive(Default)]
struct Machine {
    bullets: Bullets,
    /// Cues for the next packet.
    unsent: Vec<u8>,
}

impl Machine {
    fn receive(&mut self, mut packet: &[u8], player: Option<usize>, script: &Script) -> postcard::Result<()> {
        while !packet.is_empty() {
            let cue: Cue;
            (cue, packet) = postcard::take_from_bytes(packet)?;
            if player != Some(cue.shooter.into()) {
                self.bullets.fire(&cue, &script.stage.rules, &script.shots.spreads);
            }
        }
        Ok(())
    }

    fn send(&mut self, players: impl IntoIterator<Item = usize>, outbox: &mut Outbox) {
        if !self.unsent.is_empty() {
            players.into_iter().for_each(|player| outbox.push(player, &self.unsent));
            self.unsent.clear();
        }
    }
}

pub struct ByHand<'a> {
    script: &'a Script<'a>,
    lag: Lag,
    server: Machine,
    clients: Vec<Machine>,
    outbox: Outbox,
    up: Post<Vec<u8>>,
    down: Post<Vec<u8>>,
    bytes_to_clients: u64,
}

impl<'a> ByHand<'a> {
    pub fn new(script: &'a Script, lag: Lag) -> Self {
        let (server, clients) = (Machine::default(), (0..PLAYERS).map(|_| Machine::default()).collect());
        let (up, down) = (Post::new(lag), Post::new(lag));
        Self { script, lag, server, clients, outbox: Outbox::default(), up, down, bytes_to_clients: 0 }
    }
}

impl Game for ByHand<'_> {
    fn serve(&mut self, tick: usize, meter: &mut Meter) -> anyhow::Result<()> {
        let (arrived, hitboxes) = (self.up.deliver(tick), self.script.hitboxes(self.lag.rewound(tick))?);
        meter.server(|| {
            for packet in arrived.iter().flatten() {
                self.server.receive(packet, None, self.script)?;
                self.server.unsent.extend_from_slice(packet);
            }
            self.server.bullets.fly(&self.script.stage.rules, &hitboxes);
            if self.lag.server_sends(tick) {
                self.server.send(0..PLAYERS, &mut self.outbox);
            }
            anyhow::Ok(())
        })?;
        self.bytes_to_clients += self.outbox.flush(tick, &mut self.down);
        Ok(())
    }

    fn draw(&mut self, tick: usize, meter: &mut Meter) -> anyhow::Result<()> {
        let (view, script) = (self.lag.view(tick), self.script);
        let (arrived, hitboxes, fired) = (self.down.deliver(tick), script.hitboxes(view)?, script.cues_by_player(view));
        meter.clients(|| {
            for (player, client) in self.clients.iter_mut().enumerate() {
                arrived[player].iter().try_for_each(|packet| client.receive(packet, Some(player), script))?;
                client.bullets.fly(&script.stage.rules, &hitboxes);
                client.bullets.findings.hits.clear();
                for cue in &fired[player] {
                    client.bullets.fire(cue, &script.stage.rules, &script.shots.spreads);
                    client.unsent = postcard::to_extend(cue, mem::take(&mut client.unsent))?;
                }
                if self.lag.client_sends(tick, player) {
                    client.send([player], &mut self.outbox);
                }
            }
            anyhow::Ok(())
        })?;
        self.outbox.flush(tick, &mut self.up);
        Ok(())
    }

    fn counts(&self) -> Counts {
        Counts {
            bytes_to_clients: self.bytes_to_clients,
            server_rays: self.server.bullets.findings.level_rays,
            client_rays: self.clients.iter().map(|client| client.bullets.findings.level_rays).sum(),
            shown: self.clients.iter().map(|client| client.bullets.launched).sum(),
            ..Counts::default()
        }
    }

    fn hits(&self) -> &Hits {
        &self.server.bullets.findings.hits
    }
}
