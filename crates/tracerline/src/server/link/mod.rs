//! The server's end of the link: requests in and checked, shots and endings out.

pub(crate) mod client_slots;
pub(crate) mod connection;
pub(crate) mod settings;

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::limits;
use crate::base::quantise;
use crate::geometry::level::Level;
use crate::geometry::ray_batch::RayBatch;
use crate::model::ending::{Ending, EndingKind};
use crate::model::environment::Environment;
use crate::model::shot::Shot;
use crate::model::verdict::{Confirm, Reason, Verdict};
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;
use crate::net::messages::downlink::Welcome;
use crate::net::protocol::MAX_OPEN_REQUESTS;
use crate::net::sender::news_log::NewsLog;
use crate::rewind::history::History;
use crate::server::checks::origin::check_origin;
use crate::server::checks::request::Request;
use crate::server::event::{DropReason, Hit};
use crate::server::link::client_slots::{ClientSlots, set_bit};
use crate::server::link::connection::{Clock, Connection, Dispatch, PacketBuilder};
use crate::server::link::settings::{ClientCounts, ServerLinkSettings};

/// The server's end of the link: it turns packets into checked requests, and shots and endings into packets.
///
/// A [`Server`](crate::Server) has one inside. Use it alone if the game finds hits its own way. Each tick, call
/// [`receive`](Self::receive) for each packet, [`check`](Self::check), the `send_*` calls, and [`send`](Self::send).
#[derive(Debug)]
pub struct ServerLink {
    weapons: Weapons,
    environment: Environment,
    settings: ServerLinkSettings,
    seats: ClientSlots,
    log: NewsLog,
    requests: Vec<Request>,
    answered: bool,
    clock: Option<Clock>,
    resolved: f64,
    joins: u8,
    sends: u32,
    /// A bit for each seat that is to get the next item.
    audience: Vec<u64>,
    decoded: Vec<Shot>,
    batch: RayBatch,
    builder: PacketBuilder,
}

impl ServerLink {
    /// A link with no clients.
    pub fn new(weapons: Weapons, environment: Environment, settings: ServerLinkSettings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            weapons,
            environment: environment.check()?,
            settings,
            seats: ClientSlots::new(settings.max_clients),
            log: NewsLog::new(settings.max_news, settings.max_clients),
            requests: Vec::with_capacity(1024),
            answered: true,
            clock: None,
            resolved: 0.0,
            joins: 0,
            sends: 0,
            audience: vec![0; settings.max_clients.div_ceil(64)],
            decoded: Vec::with_capacity(MAX_OPEN_REQUESTS),
            batch: RayBatch::new(),
            builder: PacketBuilder::new(settings.max_packet_bytes),
        })
    }

    /// Appends a weapon in mid-match.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId, Error> {
        self.weapons.add(weapon)
    }

    /// Starts a connection for the actor with this id. It holds no weapon yet.
    pub fn join(&mut self, client: ActorId) -> Result<(), Error> {
        let first_shot = ShotId { shooter: client, number: self.log.next_number(client) };
        let (welcome, epoch) = (Welcome { first_shot, environment: self.environment }, self.joins.wrapping_add(1));
        self.seats.take(client, |seat| Connection::new(welcome, epoch, seat, &self.log, &self.settings))?;
        self.joins = epoch;
        Ok(())
    }

    /// Ends a connection. Its id and its seat are free at once.
    pub fn leave(&mut self, client: ActorId) -> Result<(), Error> {
        self.answer();
        self.seats.vacate(client)
    }

    /// Sets the weapons that a client may fire.
    pub fn give(&mut self, client: ActorId, weapons: &[WeaponId]) -> Result<(), Error> {
        weapons.iter().try_for_each(|&weapon| self.weapons.entry(weapon).map(drop))?;
        self.peer(client).map(|peer| peer.checks.give(weapons))
    }

    /// Says that a client's player died at `time`. Its later shots are refused until it respawns.
    pub fn died(&mut self, client: ActorId, time: f64) -> Result<(), Error> {
        limits::time("the time of death", time)?;
        self.peer(client).map(|peer| peer.checks.die(time))
    }

    /// Says that a dead client's player is alive again from `time`.
    pub fn respawned(&mut self, client: ActorId, time: f64) -> Result<(), Error> {
        limits::time("the time of the respawn", time)?;
        self.peer(client).map(|peer| peer.checks.respawn(time))
    }

    /// Caps a client's rewind below its weapons' `max_rewind`, or lifts the cap.
    pub fn limit_rewind(&mut self, client: ActorId, seconds: Option<f64>) -> Result<(), Error> {
        let seconds = limits::within("the rewind's limit", seconds.unwrap_or(60.0), 0.0, 60.0)?;
        self.peer(client).map(|peer| peer.checks.rewind_limit = seconds)
    }

    /// What a client has done since it joined.
    pub fn client_counts(&self, client: ActorId) -> Option<&ClientCounts> {
        self.seats.peer(client).map(|peer| &peer.counts)
    }

    /// Takes one packet from a client. A bad one is dropped whole and counted.
    pub fn receive(&mut self, client: ActorId, packet: &[u8]) -> Result<(), Error> {
        let peer = self.seats.peer_mut(client).ok_or(Error::UnknownClient(client))?;
        let clock = self.clock.unwrap_or(Clock { now: 0.0, running: false });
        peer.receive(packet, clock, &mut self.decoded, &self.settings)
    }

    /// Checks the requests that have arrived by `now`, and gives each one once, in time spec.
    ///
    /// The game may refuse or change those that passed. Their clients are answered by the next call to this link.
    pub fn check(&mut self, now: f64, history: &History, level: &mut dyn Level) -> Result<&mut [Request], Error> {
        let previous = self.clock.map_or(f64::NEG_INFINITY, |clock| clock.now);
        limits::not_before("the step's time", now, previous)?;
        self.answer();
        self.clock = Some(Clock { now, running: now > previous });
        self.resolved = history.newest_time().unwrap_or(now);
        self.requests.clear();
        for peer in self.seats.peers() {
            peer.claims.first().into_iter().for_each(|claim| history.prefetch_trail(peer.id, claim.shot.time()));
        }
        for peer in self.seats.peers_mut() {
            let arrival = peer.begin_step(now);
            for (index, claim) in peer.claims.iter().enumerate() {
                let (weapon, later) = (self.weapons.get(claim.shot.weapon), &peer.claims[index + 1..]);
                let mut request = peer.checks.judge(claim, later, weapon, arrival, &self.settings);
                if request.refusal.is_none()
                    && let Some(eye) =
                        check_origin(&mut request, self.weapons.known(claim.shot.weapon), now, history, &self.settings)
                {
                    self.batch.push_between(self.requests.len() as u32, eye, claim.shot.origin.position());
                }
                self.requests.push(request);
            }
            peer.claims.truncate(0);
        }
        self.batch.cast(level, |index, hit| {
            if hit.is_some() {
                self.requests[index as usize].refuse_for(Reason::Origin);
            }
        });
        self.requests
            .sort_unstable_by_key(|request| (request.held.timestamp, request.claimed.timestamp, request.claimed.id));
        self.answered = false;
        Ok(&mut self.requests)
    }

    /// Queues a shot for each client that `shows` accepts, except the one that fired it. Call it once a shot.
    pub fn send_shot(&mut self, shot: &Shot, shows: impl FnMut(ActorId) -> bool) -> Result<(), Error> {
        self.weapons.entry(shot.weapon)?;
        self.choose(shows);
        self.shot_message(shot, false, true);
        Ok(())
    }

    /// Queues an ending for each client that `shows` accepts. A shooter learns of its hits from [`Self::send_hit`].
    pub fn send_ending(&mut self, ending: &Ending, shows: impl FnMut(ActorId) -> bool) {
        self.choose(shows);
        self.ending(ending);
    }

    /// Confirms a hit to the client that fired it, if that is still connected.
    pub fn send_hit(&mut self, hit: &Hit) {
        self.answer();
        let (shot, pellet, damage) = (hit.source.shot, hit.source.pellet, hit.damage.min(f32::MAX.into()) as f32);
        if let Some(peer) = self.seats.peer_mut(shot.shooter).filter(|peer| peer.fired(shot)) {
            let confirm = Confirm { shot, pellet, target: hit.target, zone: hit.zone, damage, splash: hit.splash };
            peer.backlog.push(Verdict::Confirmed(confirm, hit.ending.0, hit.ending.1));
        }
    }

    /// Gives at least one packet for each client, once there has been a check. Call it at the game's send rate.
    pub fn send(&mut self, mut send: impl FnMut(ActorId, &[u8])) {
        self.answer();
        let Some(Clock { now, .. }) = self.clock else { return };
        self.sends = self.sends.wrapping_add(1);
        self.log.begin_send(now);
        self.builder.sections.begin_send();
        let (log, weapons, settings) = (&self.log, &self.weapons, &self.settings);
        let (timestamp, round) = (quantise::timestamp_of(self.resolved), self.sends);
        let dispatch = Dispatch { log, weapons, settings, now, timestamp, round };
        for peer in self.seats.peers_mut().filter(|peer| !peer.backlog.overflowed) {
            let id = peer.id;
            peer.send(&dispatch, &mut self.builder, |packet| send(id, packet));
        }
    }

    /// A client that the link has given up on. It gets no more packets; call [`Self::leave`] for it.
    pub fn failed_client(&self) -> Option<(ActorId, DropReason)> {
        self.seats.peers().find(|peer| peer.backlog.overflowed).map(|peer| (peer.id, DropReason::Backlog))
    }

    pub(crate) fn seats(&self) -> &ClientSlots {
        &self.seats
    }

    pub(crate) fn rays_cast(&self) -> u64 {
        self.batch.cast
    }

    /// Queues a shot for the seats whose bits are set. `fresh` is false if other seats have had it before.
    pub(crate) fn shot_to(&mut self, shot: &Shot, in_air: bool, fresh: bool, seats: &[u64]) {
        self.audience.copy_from_slice(seats);
        self.shot_message(shot, in_air, fresh);
    }

    pub(crate) fn ending_to(&mut self, ending: &Ending, seats: &[u64]) {
        self.audience.copy_from_slice(seats);
        self.ending(ending);
    }

    fn shot_message(&mut self, shot: &Shot, in_air: bool, fresh: bool) {
        let private = self.is_private(Some(shot.id));
        self.log.add_shot(shot, in_air, fresh, self.now(), private.then_some(&self.audience));
    }

    fn ending(&mut self, ending: &Ending) {
        let private = self.is_private(matches!(ending.kind, EndingKind::Hit { .. }).then_some(ending.shot));
        self.log.add_ending(ending, self.now(), private.then_some(&self.audience));
    }

    fn now(&self) -> f64 {
        self.clock.map_or(f64::NEG_INFINITY, |clock| clock.now)
    }

    fn choose(&mut self, mut shows: impl FnMut(ActorId) -> bool) {
        self.audience.copy_from_slice(self.seats.taken());
        self.seats.retain(&mut self.audience, |_, client| shows(client));
    }

    /// Whether anyone is left out of the audience. The client that fired `unneeded` has no use for the item: it gets
    /// and drops a public one, so that its packets can be copies of the others', and is spared a private one.
    #[inline]
    fn is_private(&mut self, unneeded: Option<ShotId>) -> bool {
        let leaves_out = |audience: &[u64]| audience.iter().zip(self.seats.taken()).any(|(word, all)| word != all);
        if !leaves_out(&self.audience) {
            return false;
        }
        let shooter = unneeded.and_then(|shot| self.seats.peer(shot.shooter).filter(|peer| peer.fired(shot)));
        let Some(seat) = shooter.map(|peer| peer.window.seat) else { return true };
        set_bit(&mut self.audience, seat, true);
        let private = leaves_out(&self.audience);
        set_bit(&mut self.audience, seat, false);
        private
    }

    /// Issues the verdicts on the last check's requests, now that the game has had its say.
    pub(crate) fn answer(&mut self) {
        if std::mem::replace(&mut self.answered, true) {
            return;
        }
        for request in &self.requests {
            let Some(peer) = self.seats.peer_mut(request.claimed.id.shooter) else { continue };
            if let Some(reason) = request.refusal {
                peer.counts.refused[reason as usize] += 1;
                peer.backlog.push(Verdict::Refused(request.claimed.id, reason));
                continue;
            }
            peer.counts.accepted += 1;
            peer.counts.clamped += u64::from(request.is_clamped());
            if request.shot() != request.claimed {
                peer.backlog.push(Verdict::Amended(request.shot()));
            }
        }
    }

    fn peer(&mut self, client: ActorId) -> Result<&mut Connection, Error> {
        self.seats.peer_mut(client).ok_or(Error::UnknownClient(client))
    }
}
