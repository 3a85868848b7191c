//! The battle by hand: a `Vec` of bullets on each machine, and a server that passes every cue on, unchanged. The scheme
//! `rewinding` has the same clients, and a careful server.

use std::mem;

use super::PLAYERS;
use super::game::{Counts, Game};
use super::network::{Lag, Outbox, Post};
use super::script::Script;
use crate::rivals::by_hand::Bullets;
use crate::rivals::rewinding::{Request, RewindingServer};
use crate::rivals::{Cue, Findings};
use crate::timing::Meter;
use crate::workload::{Hits, targets};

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
    /// Given if it serves in place of `server`.
    rewinding: Option<RewindingServer<'a>>,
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
        Self { script, lag, server, rewinding: None, clients, outbox: Outbox::default(), up, down, bytes_to_clients: 0 }
    }

    pub fn rewinding(script: &'a Script, lag: Lag) -> anyhow::Result<Self> {
        let server = RewindingServer::new(script.stage, script.shots.spreads.clone(), PLAYERS, None)?;
        Ok(Self { rewinding: Some(server), ..Self::new(script, lag) })
    }

    fn findings(&self) -> &Findings {
        self.rewinding.as_ref().map_or(&self.server.bullets.findings, |server| &server.findings)
    }

    fn serve_carelessly(&mut self, tick: usize, meter: &mut Meter) -> anyhow::Result<()> {
        let (arrived, hitboxes) = (self.up.deliver(tick), self.script.hitboxes(self.lag.rewound(tick)));
        meter.server(|| {
            for packet in arrived.iter().flatten() {
                self.server.receive(packet, None, self.script)?;
                self.server.unsent.extend_from_slice(packet);
            }
            self.server.bullets.fly(&self.script.stage.rules, &hitboxes);
            if self.lag.server_sends(tick) {
                self.server.send(0..PLAYERS, &mut self.outbox);
            }
            Ok(())
        })
    }
}

impl Game for ByHand<'_> {
    fn serve(&mut self, tick: usize, meter: &mut Meter) -> anyhow::Result<()> {
        if let Some(server) = &mut self.rewinding {
            let (arrived, targets) = (self.up.deliver(tick), targets(self.script.poses(tick)));
            let sends = self.lag.server_sends(tick);
            meter.server(|| {
                server.tick(tick, &targets, arrived.iter().flatten(), sends, |to, packet| self.outbox.push(to, packet))
            })?;
        } else {
            self.serve_carelessly(tick, meter)?;
        }
        self.bytes_to_clients += self.outbox.flush(tick, &mut self.down);
        Ok(())
    }

    fn draw(&mut self, tick: usize, meter: &mut Meter) -> anyhow::Result<()> {
        let (view, script) = (self.lag.view(tick), self.script);
        let (arrived, hitboxes, fired) = (self.down.deliver(tick), script.hitboxes(view), script.cues_by_player(view));
        meter.clients(|| {
            for (player, client) in self.clients.iter_mut().enumerate() {
                for packet in &arrived[player] {
                    let cues = if self.rewinding.is_some() { RewindingServer::cues_of(packet) } else { packet };
                    client.receive(cues, Some(player), script)?;
                }
                client.bullets.fly(&script.stage.rules, &hitboxes);
                client.bullets.findings.hits.clear();
                for cue in &fired[player] {
                    client.bullets.fire(cue, &script.stage.rules, &script.shots.spreads);
                    let unsent = mem::take(&mut client.unsent);
                    client.unsent = match self.rewinding {
                        Some(_) => postcard::to_extend(&Request { tick: view as u32, cue: *cue }, unsent)?,
                        None => postcard::to_extend(cue, unsent)?,
                    };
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
            server_rays: self.findings().level_rays,
            client_rays: self.clients.iter().map(|client| client.bullets.findings.level_rays).sum(),
            shown: self.clients.iter().map(|client| client.bullets.launched).sum(),
            ..Counts::default()
        }
    }

    fn hits(&self) -> &Hits {
        &self.findings().hits
    }
}
