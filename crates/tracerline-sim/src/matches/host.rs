//! The server's side of a match: the bots' true bodies, the library's server, and its counts.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use tracerline::playback::Digest;
use tracerline::{ActorId, Error, Event, Recorder, Server, ServerSettings};

use super::{Cheats, Setup, Stopwatch};
use crate::bots::{Snapshot, TICK_RATE, TICKS_PER_SEND, weapon_of};
use crate::{Animation, Grounds, Pose, Walker};

/// Shots and hits are those of honest bots.
#[derive(Debug, Default)]
pub(crate) struct Counts {
    pub accepted: u64,
    pub clamped: u64,
    pub rejected: u64,
    pub pellets: u64,
    pub hits: u64,
    pub claimed_hits: u64,
    pub bytes: u64,
    pub digest: Digest,
}

pub(crate) struct Host {
    pub server: Server,
    pub counts: Counts,
    pub stopwatch: Stopwatch,
    recorder: Option<Recorder>,
    grounds: Rc<Grounds>,
    animation: Animation,
    cheats: Cheats,
    bodies: BTreeMap<ActorId, Walker>,
    /// The last tick's packets, back to back, so that carrying them is not timed as the library's work.
    bytes: Vec<u8>,
    packets: Vec<(ActorId, Range<usize>)>,
}

impl Host {
    pub fn new(setup: &Setup) -> Result<Self, Error> {
        let mut settings = ServerSettings::default();
        (settings.resolver.environment, settings.resolver.max_pellets) = (setup.environment, setup.max_pellets);
        settings.relevance = setup.relevance;
        settings.resolver.claims = setup.claims;
        settings.link.max_clients = setup.players;
        settings.link.max_news = settings.link.max_news.max(setup.max_pellets / 2).min(1 << 16);
        let mut server = Server::new(setup.weapons.clone(), settings)?;
        if let Some((recorder, mesh)) = &setup.recording {
            server.set_recorder(recorder)?;
            crate::recording::describe_level(recorder, mesh);
        }
        Ok(Self {
            server,
            recorder: setup.recording.as_ref().map(|(recorder, _)| recorder.clone()),
            counts: Counts::default(),
            stopwatch: Stopwatch::default(),
            grounds: Rc::clone(&setup.grounds),
            animation: setup.drawing.animation,
            cheats: setup.cheats,
            bodies: BTreeMap::new(),
            bytes: Vec::new(),
            packets: Vec::new(),
        })
    }

    /// Its body takes its first step in the next tick.
    pub fn join(&mut self, id: ActorId) -> Result<(), Error> {
        self.server.join(id)?;
        self.recorder.iter().for_each(|recorder| recorder.name_actor(id, &format!("Bot {}", id.0)));
        self.bodies.insert(id, Walker::new(&self.grounds, id.0));
        self.server.give(id, &[weapon_of(self.server.weapons(), id)])
    }

    #[cfg(feature = "udp")]
    pub fn leave(&mut self, id: ActorId) {
        self.bodies.remove(&id);
        // The link may have dropped it already.
        _ = self.server.leave(id);
    }

    /// The server counts a packet that it cannot take.
    pub fn receive(&mut self, id: ActorId, packet: &[u8]) {
        _ = self.stopwatch.time(|| self.server.receive(id, packet));
    }

    /// Moves the bodies and steps the server. Gives the poses, if this is a tick that sends them.
    pub fn tick(&mut self, tick: i64) -> Result<Option<Rc<Snapshot>>, Error> {
        let now = tick as f64 / TICK_RATE;
        self.bodies.values_mut().for_each(|body| body.step(&self.grounds));
        let snapshot = (tick % TICKS_PER_SEND == 0).then(|| Rc::new(self.snapshot(now)));
        let targets = snapshot.as_deref().map(Snapshot::targets);
        self.bytes.clear();
        self.packets.clear();
        self.stopwatch.time(|| {
            // Only the poses that are sent are recorded, so the server interpolates just what the screens do.
            targets.iter().try_for_each(|targets| self.server.record(now, targets))?;
            self.server.step(now, &mut self.grounds.level())?;
            if targets.is_some() {
                self.server.send(|to, packet| {
                    self.packets.push((to, self.bytes.len()..self.bytes.len() + packet.len()));
                    self.bytes.extend_from_slice(packet);
                });
            }
            Ok::<(), Error>(())
        })?;
        self.count();
        Ok(snapshot)
    }

    /// What the last tick sends.
    pub fn packets(&self) -> impl Iterator<Item = (ActorId, &[u8])> {
        self.packets.iter().map(|(to, range)| (*to, &self.bytes[range.clone()]))
    }

    fn snapshot(&self, now: f64) -> Snapshot {
        let pose = |body: &Walker| match self.animation {
            Animation::Shared | Animation::Local => body.pose(),
            Animation::Still => Pose { stride: 0.0, ..body.pose() },
        };
        let poses = self.bodies.iter().map(|(&id, body)| (id, pose(body))).collect();
        Snapshot::new(now, poses, self.bodies.values().map(|body| body.velocity().into()).collect())
    }

    fn count(&mut self) {
        let counts = &mut self.counts;
        counts.bytes += self.bytes.len() as u64;
        for event in self.server.events() {
            counts.digest.add(event);
            if self.cheats.caused(event) {
                continue;
            }
            match event {
                Event::Shot { shot, clamped, .. } => {
                    counts.accepted += 1;
                    counts.clamped += u64::from(*clamped);
                    counts.pellets +=
                        self.server.weapons().get(shot.weapon()).map_or(0, |weapon| weapon.pellets.into());
                }
                Event::Refused { .. } => counts.rejected += 1,
                Event::Hit(hit) => {
                    counts.hits += 1;
                    counts.claimed_hits += u64::from(hit.claimed);
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Match;

    #[test]
    fn only_a_still_server_records_no_stride() {
        let strides = [Animation::Shared, Animation::Local, Animation::Still].map(|animation| {
            let mut host = Host::new(&Match { players: 1, animation, ..Match::default() }.prepare().unwrap()).unwrap();
            host.join(ActorId(0)).unwrap();
            let snapshots = (0..60).filter_map(|tick| host.tick(tick).unwrap());
            snapshots.map(|snapshot| snapshot.poses[0].1.stride.abs()).fold(0.0, f32::max)
        });
        assert!(strides[0] > 0.1 && strides[1] == strides[0] && strides[2] == 0.0, "{strides:?}");
    }
}
