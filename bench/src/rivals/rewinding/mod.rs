//! By hand, with what a careful game adds to its server: a ring of poses, checks of rate and origin, and confirmed hits.

mod flight;
mod gun;
mod ring;

use std::mem;

use parry3d::math::Vector;
use serde::Serialize;
use tracerline::Target;

use self::flight::{Bullet, Field};
use self::gun::Gun;
use self::ring::Ring;
use super::Cue;
use super::bullet::Findings;
use crate::workload::{POSE_EVERY, Spreads, Stage};

/// How far from its shooter's eye a shot may start, in metres.
const ORIGIN_TOLERANCE: f32 = 1.0;

/// A cue, and the tick of the poses that its shooter saw.
#[derive(Clone, Copy, Serialize)]
pub struct Request {
    pub tick: u32,
    pub cue: Cue,
}

#[derive(Clone, Default)]
struct Player {
    /// The tick from which its weapon is ready.
    ready: f32,
    /// What only it is to be sent: its confirmed hits, and under relevance the cues that come near to it.
    confirms: Vec<u8>,
    cues: Vec<u8>,
}

pub struct RewindingServer<'a> {
    stage: &'a Stage,
    spreads: Spreads,
    guns: Vec<Gun>,
    relevance: Option<f32>,
    ring: Ring,
    bullets: Vec<Bullet>,
    players: Vec<Player>,
    /// The cues for everyone's next packet.
    cues: Vec<u8>,
    confirms: Vec<(u16, u32, u16, f32)>,
    packet: Vec<u8>,
    pub findings: Findings,
}

impl<'a> RewindingServer<'a> {
    pub fn new(stage: &'a Stage, spreads: Spreads, players: usize, relevance: Option<f32>) -> anyhow::Result<Self> {
        let guns = stage.weapons.iter().map(|(_, weapon)| Gun::new(weapon, &stage.mesh)).collect::<Result<_, _>>()?;
        let (ring, bullets, cues, confirms, packet, findings) = Default::default();
        let players = vec![Player::default(); players];
        Ok(Self { stage, spreads, guns, relevance, ring, bullets, players, cues, confirms, packet, findings })
    }

    /// It sends only if `sends`.
    pub fn tick<'p>(
        &mut self,
        now: usize,
        targets: &[Target],
        mut packets: impl Iterator<Item = &'p Vec<u8>>,
        sends: bool,
        send: impl FnMut(usize, &[u8]),
    ) -> postcard::Result<()> {
        if now.is_multiple_of(POSE_EVERY) {
            self.ring.record(now, targets);
        }
        packets.try_for_each(|packet| self.receive(now, packet))?;
        self.fly()?;
        if sends {
            self.send(send);
        }
        Ok(())
    }

    fn receive(&mut self, now: usize, mut packet: &[u8]) -> postcard::Result<()> {
        while !packet.is_empty() {
            let tick: u32;
            (tick, packet) = postcard::take_from_bytes(packet)?;
            let (cue, rest) = postcard::take_from_bytes::<Cue>(packet)?;
            if self.admits(now, tick as usize, &cue) {
                let gun = &self.guns[usize::from(cue.weapon)];
                let start = (tick as usize).max(now.saturating_sub(gun.rewind_ticks));
                let launches = self.stage.rules.launches(&cue, &self.spreads);
                self.bullets.extend(launches.map(|launch| Bullet::new(&launch, gun, start)));
                self.pass_on(&cue, &packet[..packet.len() - rest.len()]);
            }
            packet = rest;
        }
        Ok(())
    }

    /// Flies every bullet up to the newest record.
    fn fly(&mut self) -> postcard::Result<()> {
        let level = &self.stage.rules.level;
        let mut field = Field { level, ring: &self.ring, findings: &mut self.findings, confirms: &mut self.confirms };
        let mut index = 0;
        while let Some(bullet) = self.bullets.get_mut(index) {
            if bullet.tick >= self.ring.newest {
                index += 1;
            } else if !bullet.fly(&self.guns[usize::from(bullet.weapon)], &mut field) {
                self.bullets.swap_remove(index);
            }
        }
        for (shooter, pellet, target, damage) in self.confirms.drain(..) {
            let confirms = &mut self.players[usize::from(shooter)].confirms;
            *confirms = postcard::to_extend(&(pellet, target, damage), mem::take(confirms))?;
        }
        Ok(())
    }

    /// A packet has the length of its confirmations, those, and its cues.
    fn send(&mut self, mut send: impl FnMut(usize, &[u8])) {
        for (index, player) in self.players.iter_mut().enumerate() {
            if player.confirms.len() + player.cues.len() + self.cues.len() > 0 {
                self.packet.clear();
                self.packet.extend((player.confirms.len() as u16).to_le_bytes());
                self.packet.append(&mut player.confirms);
                self.packet.append(&mut player.cues);
                self.packet.extend_from_slice(&self.cues);
                send(index, &self.packet);
            }
        }
        self.cues.clear();
    }

    /// The cues of one of its packets.
    pub fn cues_of(packet: &[u8]) -> &[u8] {
        &packet[2 + usize::from(u16::from_le_bytes([packet[0], packet[1]]))..]
    }

    fn admits(&mut self, now: usize, tick: usize, cue: &Cue) -> bool {
        let (player, gun) = (&mut self.players[usize::from(cue.shooter)], &self.guns[usize::from(cue.weapon)]);
        let eye = self.ring.roots(tick)[usize::from(cue.shooter)].eye;
        // Shots fall between ticks, so one may seem a tick early.
        let is_ready = tick as f32 + 1.0 >= player.ready;
        let admits = tick <= now && is_ready && eye.distance(cue.origin.into()) <= ORIGIN_TOLERANCE;
        if admits {
            player.ready = player.ready.max(tick as f32 - 1.0) + gun.interval_ticks;
        }
        admits
    }

    /// Under relevance it goes by the straight line of the aim, and so needs no flight.
    fn pass_on(&mut self, cue: &Cue, bytes: &[u8]) {
        let Some(distance) = self.relevance else { return self.cues.extend_from_slice(bytes) };
        let gun = &self.guns[usize::from(cue.weapon)];
        let (origin, aim) = (Vector::from(cue.origin), Vector::from(cue.aim));
        for (player, root) in self.players.iter_mut().zip(self.ring.roots(self.ring.newest)) {
            let offset = root.eye - origin;
            if (offset - aim * offset.dot(aim).clamp(0.0, gun.reach)).length_squared() <= distance * distance {
                player.cues.extend_from_slice(bytes);
            }
        }
    }
}
