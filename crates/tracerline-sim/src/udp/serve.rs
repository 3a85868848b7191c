//! The server of a match over UDP.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};

use renet::{ClientId, RenetServer, ServerEvent};
use renet_netcode::NetcodeServerTransport;
use serde::Serialize;
use tracerline::{ActorId, Event};

use super::messages::{self, Hello, NOTICES, Notice, PACKETS, POSES};
use super::{Listen, Metronome, TIMEOUT};
use crate::bots::TICK_RATE;
use crate::matches::{Host, Setup, Timings};
use crate::{Match, SimError, Timing};

/// After the last flight, players have this long to hear of it and leave, in seconds.
const FAREWELL: f64 = 3.0;

/// What a match over UDP came to on its server.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ServerFigures {
    /// Players that connected.
    pub players_joined: u64,
    /// Of those, the ones that fell silent or too far behind, and were dropped.
    pub players_dropped: u64,
    /// Shots that counted.
    pub shots_accepted: u64,
    /// Shots that did not.
    pub shots_rejected: u64,
    /// Of the accepted shots.
    pub pellets: u64,
    /// Direct and splash.
    pub hits: u64,
    /// Of those, the ones that were their shooter's claim.
    pub claimed_hits: u64,
    /// The time inside the library, for each tick with a player.
    pub server_tick_us: Timing,
    /// A hash of all the server's events.
    pub digest: String,
}

/// A server that is bound to its address, and has not started yet.
pub struct Hosting {
    address: SocketAddr,
    setup: Setup,
    seconds: f64,
    host: Host,
    renet: RenetServer,
    transport: NetcodeServerTransport,
    players: BTreeMap<ClientId, ActorId>,
    figures: ServerFigures,
}

impl Hosting {
    /// Takes the match's level, weapons, claims and seed, and its `players` as the most at once. It lasts for `seconds`, or
    /// else until it is stopped.
    pub fn open(game: &Match, listen: &Listen, seconds: Option<f64>) -> Result<Self, SimError> {
        crate::error::check_setting("seconds", seconds.unwrap_or(0.0), 0.0, 1e7)?;
        let setup = game.prepare()?;
        let (transport, address) = listen.open(game.players)?;
        Ok(Self {
            address,
            seconds: seconds.unwrap_or(f64::INFINITY),
            host: Host::new(&setup)?,
            setup,
            renet: RenetServer::new(messages::channels()),
            transport,
            players: BTreeMap::new(),
            figures: ServerFigures::default(),
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Hosts the match until its time is up or `stop` is set, and then until its last flight is over.
    pub fn run(mut self, stop: &AtomicBool) -> Result<ServerFigures, SimError> {
        let (mut metronome, mut ticks) = (Metronome::start(), Timings::default());
        let mut closes_at: Option<f64> = None;
        loop {
            let (tick, elapsed) = metronome.wait();
            let now = tick as f64 / TICK_RATE;
            if closes_at.is_none() && (now >= self.seconds || stop.load(Ordering::Relaxed)) {
                closes_at = Some(now + self.setup.longest_flight + FAREWELL);
                self.transport.set_max_clients(0);
                self.renet.broadcast_message(NOTICES, Notice::Over.to_bytes());
            }
            self.renet.update(elapsed);
            let heard = self.transport.update(elapsed, &mut self.renet);
            heard.map_err(|error| SimError::Network(format!("the socket at {} failed: {error}", self.address)))?;
            self.meet_players(tick)?;
            self.tick(tick)?;
            let spent = self.host.stopwatch.take();
            if !self.players.is_empty() {
                ticks.add(spent);
            } else if closes_at.is_some() {
                break;
            }
            if closes_at.is_some_and(|closes_at| now >= closes_at) {
                break;
            }
        }
        self.transport.disconnect_all(&mut self.renet);
        let counts = &self.host.counts;
        Ok(ServerFigures {
            shots_accepted: counts.accepted,
            shots_rejected: counts.rejected,
            pellets: counts.pellets,
            hits: counts.hits,
            claimed_hits: counts.claimed_hits,
            server_tick_us: ticks.summary(),
            digest: counts.digest.hex(),
            ..self.figures
        })
    }

    fn meet_players(&mut self, tick: i64) -> Result<(), SimError> {
        while let Some(event) = self.renet.get_event() {
            match event {
                ServerEvent::ClientConnected { client_id } => self.admit(client_id, tick)?,
                ServerEvent::ClientDisconnected { client_id, .. } => {
                    self.players.remove(&client_id).into_iter().for_each(|id| self.host.leave(id));
                }
            }
        }
        for (&client, &id) in &self.players {
            while let Some(packet) = self.renet.receive_message(client, PACKETS) {
                self.host.receive(id, &packet);
            }
            // Without tokens a client names its own timeout, so the server keeps one too.
            if self.transport.time_since_last_received_packet(client).is_some_and(|silence| silence > TIMEOUT) {
                self.renet.disconnect(client);
                self.figures.players_dropped += 1;
            }
        }
        Ok(())
    }

    fn admit(&mut self, client: ClientId, tick: i64) -> Result<(), SimError> {
        let free =
            (0..self.setup.players as u32).map(ActorId).find(|id| self.players.values().all(|taken| taken != id));
        let Some(id) = free else {
            self.renet.disconnect(client);
            return Ok(());
        };
        self.host.join(id)?;
        self.players.insert(client, id);
        self.figures.players_joined += 1;
        let Setup { environment, players, level_mark, weapons, .. } = &self.setup;
        let (born, seed, players) = (tick as u32 - 1, environment.seed, *players as u16);
        let hello = Hello { id: id.0, born, seed, players, level: *level_mark, weapons: weapons.len() };
        self.renet.send_message(client, NOTICES, Notice::Hello(hello).to_bytes());
        Ok(())
    }

    fn tick(&mut self, tick: i64) -> Result<(), SimError> {
        if let Some(snapshot) = self.host.tick(tick)? {
            self.renet.broadcast_message(POSES, messages::write_snapshot(&snapshot));
        }
        let clients: BTreeMap<ActorId, ClientId> = self.players.iter().map(|(&client, &id)| (id, client)).collect();
        for (client, packet) in self.host.packets().filter_map(|(to, packet)| Some((*clients.get(&to)?, packet))) {
            self.renet.send_message(client, PACKETS, packet.to_vec());
        }
        for event in self.host.server.events() {
            if let Event::Dropped { client, .. } = event {
                clients.get(client).into_iter().for_each(|&client| self.renet.disconnect(client));
                self.figures.players_dropped += 1;
            }
        }
        self.transport.send_packets(&mut self.renet);
        Ok(())
    }
}
