//! The battle with Tracerline's `Server` and `Client`, at their default settings.

use std::hint::black_box;

use anyhow::bail;
use tracerline::{ActorId, ClaimSettings, Client, ClientSettings, Effect, Event, Frame, Server, ServerSettings};

use super::PLAYERS;
use super::game::{Counts, Game};
use super::network::{Lag, Outbox, Post};
use super::script::Script;
use crate::timing::Meter;
use crate::workload::{Hits, POSE_EVERY, targets, time_of};

pub struct Ours<'a> {
    script: &'a Script<'a>,
    lag: Lag,
    server: Server,
    clients: Vec<Client>,
    outbox: Outbox,
    up: Post<Vec<u8>>,
    down: Post<Vec<u8>>,
    counts: Counts,
    hits: Hits,
}

impl<'a> Ours<'a> {
    pub fn new(script: &'a Script, lag: Lag, claims: Option<ClaimSettings>) -> anyhow::Result<Self> {
        let mut settings = ServerSettings::default();
        settings.resolver.claims = claims;
        let weapons = &script.stage.weapons;
        let mut server = Server::new(weapons.clone(), settings)?;
        let mut clients = Vec::new();
        for player in 0..PLAYERS {
            server.join(ActorId(player as u32))?;
            server.give(ActorId(player as u32), script.weapon_of(player).as_slice())?;
            clients.push(Client::new(weapons.clone(), ClientSettings::default())?);
        }
        let (up, down, counts) = (Post::new(lag), Post::new(lag), Counts::default());
        Ok(Self { script, lag, server, clients, outbox: Outbox::default(), up, down, counts, hits: Hits::new() })
    }
}

impl Game for Ours<'_> {
    fn serve(&mut self, tick: usize, meter: &mut Meter) -> anyhow::Result<()> {
        let (arrived, targets) = (self.up.deliver(tick), targets(self.script.poses(tick)));
        meter.server(|| {
            for (player, packets) in (0..).zip(&arrived) {
                packets.iter().try_for_each(|packet| self.server.receive(ActorId(player), packet))?;
            }
            if tick.is_multiple_of(POSE_EVERY) {
                self.server.record(time_of(tick), &targets)?;
            }
            self.server.step(time_of(tick), &mut &self.script.stage.level)?;
            black_box(self.server.events());
            if self.lag.server_sends(tick) {
                self.server.send(|to, packet| self.outbox.push(to.0 as usize, packet));
            }
            anyhow::Ok(())
        })?;
        self.counts.bytes_to_clients += self.outbox.flush(tick, &mut self.down);
        for event in self.server.events() {
            if matches!(event, Event::Refused { .. } | Event::Dropped { .. }) {
                bail!("our server did not take the whole workload: {event:?}");
            }
        }
        self.script.shots.note_hits(self.server.events(), &mut self.hits)
    }

    fn draw(&mut self, tick: usize, meter: &mut Meter) -> anyhow::Result<()> {
        let view = self.lag.view(tick);
        let (arrived, targets) = (self.down.deliver(tick), targets(self.script.poses(view)));
        let (frame, triggers) = (Frame::new(time_of(view), &targets), &self.script.triggers[view]);
        meter.clients(|| {
            for (player, client) in self.clients.iter_mut().enumerate() {
                arrived[player].iter().try_for_each(|packet| client.receive(packet))?;
                if let Some(fire) = &triggers[player] {
                    client.trigger(true, fire)?;
                }
                client.trace(frame.view_time, &mut &self.script.stage.level)?;
                client.update(&frame)?;
                black_box((client.tracers(), client.effects()));
                if self.lag.client_sends(tick, player) {
                    client.send(|packet| self.outbox.push(player, packet));
                }
            }
            anyhow::Ok(())
        })?;
        self.outbox.flush(tick, &mut self.up);
        let effects = self.clients.iter().flat_map(Client::effects);
        self.counts.shown += effects.filter(|effect| matches!(effect, Effect::Activate { .. })).count() as u64;
        Ok(())
    }

    fn counts(&self) -> Counts {
        let client_rays = self.clients.iter().map(|client| client.pool_counts().rays_cast).sum();
        Counts { server_rays: self.server.rays_cast(), client_rays, ..self.counts }
    }

    fn hits(&self) -> &Hits {
        &self.hits
    }
}
