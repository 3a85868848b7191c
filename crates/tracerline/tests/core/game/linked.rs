//! The netcode of a game that uses a `Server` and its `Client`s.

use tracerline::*;

use crate::game::netcode::{Drawn, Netcode, Verdict};
use crate::rig::*;

pub struct Linked {
    pub server: Server,
    pub shooter: Client,
    pub watcher: Client,
}

impl Linked {
    pub fn new(weapons: &Weapons, settings: ServerSettings) -> Self {
        let mut server = Server::new(weapons.clone(), settings).unwrap();
        let [shooter, watcher] = [ANN, CAT].map(|id| {
            server.join(id).unwrap();
            Client::new(weapons.clone(), ClientSettings::default()).unwrap()
        });
        Self { server, shooter, watcher }
    }

    /// With a new client, which knows nothing.
    pub fn rejoin(&mut self, player: ActorId) {
        self.server.leave(player).and_then(|()| self.server.join(player)).unwrap();
        *self.client(player) = Client::new(self.server.weapons().clone(), ClientSettings::default()).unwrap();
    }

    fn client(&mut self, player: ActorId) -> &mut Client {
        if player == ANN { &mut self.shooter } else { &mut self.watcher }
    }
}

impl Netcode for Linked {
    fn give(&mut self, weapons: &[WeaponId]) {
        self.server.give(ANN, weapons).unwrap();
    }

    fn limit_rewind(&mut self, seconds: f64) {
        self.server.limit_rewind(ANN, Some(seconds)).unwrap();
    }

    fn level_changed(&mut self, bounds: Bounds) {
        self.server.level_changed(bounds).unwrap();
        self.shooter.level_changed(bounds).and_then(|()| self.watcher.level_changed(bounds)).unwrap();
    }

    fn leave(&mut self) {
        self.server.leave(ANN).unwrap();
    }

    fn in_flight(&self) -> usize {
        self.server.in_flight()
    }

    fn claim_counts(&self) -> ClaimCounts {
        *self.server.claim_counts(ANN).unwrap()
    }

    fn server_receives(&mut self, player: ActorId, bytes: &[u8]) {
        let received = self.server.receive(player, bytes);
        // A long backlog counts as a flood, and a player may have left.
        assert!(matches!(received, Ok(()) | Err(Error::Full { .. } | Error::UnknownClient(_))), "{received:?}");
    }

    fn step(
        &mut self,
        now: f64,
        poses: Option<&[Target]>,
        level: &mut dyn Level,
        mut rules: &mut dyn FnMut(&mut Request),
    ) -> (Vec<Verdict>, Vec<Event>) {
        poses.into_iter().for_each(|poses| self.server.record(now, poses).unwrap());
        self.server.step_with(now, level, &mut rules).unwrap();
        let (mut verdicts, mut findings) = (Vec::new(), Vec::new());
        for &event in self.server.events() {
            match event {
                Event::Shot { shot, .. } => verdicts.push(Verdict { shot, refusal: None, at: now }),
                Event::Refused { shot, reason, .. } => verdicts.push(Verdict { shot, refusal: Some(reason), at: now }),
                _ => findings.push(event),
            }
        }
        (verdicts, findings)
    }

    fn server_sends(&mut self) -> Vec<(ActorId, Vec<u8>)> {
        let mut packets = Vec::new();
        self.server.send(|to, packet| packets.push((to, packet.to_vec())));
        packets
    }

    fn fire(&mut self, fire: &Fire) -> Option<Shot> {
        self.shooter.fire(fire).unwrap()
    }

    fn hold_trigger(&mut self, fire: &Fire) -> Vec<Shot> {
        self.shooter.trigger(true, fire).unwrap().to_vec()
    }

    fn jump_to(&mut self, view_time: f64) {
        self.shooter.jump_to(view_time).unwrap();
    }

    fn player_receives(&mut self, player: ActorId, bytes: &[u8]) {
        self.client(player).receive(bytes).unwrap();
    }

    fn draw(&mut self, player: ActorId, frame: &Frame, level: &mut dyn Level) -> Drawn {
        let (client, mut messages) = (self.client(player), Vec::new());
        client.trace(frame.view_time, level).and_then(|()| client.update(frame)).unwrap();
        client.send(|packet| messages.push(packet.to_vec()));
        Drawn { effects: client.effects().to_vec(), tracers: client.tracers().to_vec(), messages }
    }
}
