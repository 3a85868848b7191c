//! The server's end of the link: requests in and checked, shots and endings out.

pub(crate) mod client_slots;
pub(crate) mod connection;
pub(crate) mod repair;
pub(crate) mod restating;
pub(crate) mod settings;
pub(crate) mod silence;

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::limits;
use crate::base::quantise;
use crate::geometry::level::Level;
use crate::geometry::ray_batch::RayBatch;
use crate::model::claim::{ClaimBatch, ClaimReceipt, ClaimSettings};
use crate::model::command::Command;
use crate::model::ending::{Ending, EndingKind};
use crate::model::environment::Environment;
use crate::model::shot::{Shot, Source};
use crate::model::state::Telling;
use crate::model::verdict::{Confirm, Verdict};
use crate::model::warning::{Warning, Warnings};
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;
use crate::net::messages::downlink::Welcome;
use crate::net::protocol::precedes;
use crate::net::sender::client_set::ClientSet;
use crate::net::sender::news_log::{Audience, IfLost, NewsLog};
use crate::rewind::history::History;
use crate::server::checks::origin::{check_origin, refuse_hidden};
use crate::server::checks::request::Request;
use crate::server::event::{DropReason, Hit};
use crate::server::link::client_slots::ClientSlots;
use crate::server::link::connection::{Clock, Connection, Decoded, PacketBuilder, SendContext};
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
    /// Only a [`Server`](crate::Server)'s link has them.
    claims: Option<ClaimSettings>,
    clients: ClientSlots,
    log: NewsLog,
    /// Those of the last check.
    requests: Vec<Request>,
    /// Their verdicts have been issued.
    answered: bool,
    /// `None` before the first check.
    clock: Option<Clock>,
    /// The newest record at the last check.
    resolved: f64,
    /// How many connections there have been. The count wraps.
    joins: u32,
    sends: u32,
    /// The last send found a client whose repair is due.
    has_gaps: bool,
    /// How many more items of states may go into the log now.
    allowance: f64,
    /// Who is to get the next item.
    audience: ClientSet,
    decoded: Decoded,
    batch: RayBatch,
    builder: PacketBuilder,
    warnings: Warnings,
}

impl ServerLink {
    /// A link with no clients.
    pub fn new(weapons: Weapons, environment: Environment, settings: ServerLinkSettings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            weapons,
            environment: environment.check()?,
            settings,
            claims: None,
            clients: ClientSlots::new(settings.max_clients),
            log: NewsLog::new(settings.max_news, settings.max_clients),
            requests: Vec::with_capacity(1024),
            answered: true,
            clock: None,
            resolved: 0.0,
            joins: 0,
            sends: 0,
            has_gaps: false,
            allowance: 0.0,
            audience: ClientSet::with_capacity(settings.max_clients),
            decoded: Decoded::new(),
            batch: RayBatch::new(),
            builder: PacketBuilder::new(settings.max_packet_bytes),
            warnings: Warnings::default(),
        })
    }

    /// Appends a weapon in mid-match.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId, Error> {
        self.weapons.add(weapon)
    }

    /// Starts a connection for the actor with this id. It holds no weapon yet.
    pub fn join(&mut self, client: ActorId) -> Result<(), Error> {
        self.join_after(client, std::iter::empty())
    }

    /// As [`Self::join`]. Its numbers also follow those of `unlogged`, accepted shots that may not have gone out yet.
    pub(crate) fn join_after(&mut self, client: ActorId, unlogged: impl Iterator<Item = ShotId>) -> Result<(), Error> {
        let mut first_shot = ShotId { shooter: client, number: self.log.next_number(client) };
        for shot in unlogged.filter(|shot| shot.shooter == client) {
            if !precedes(shot.number, first_shot.number) {
                first_shot.number = shot.number.wrapping_add(1);
            }
        }
        let joins = self.joins.wrapping_add(1);
        let welcome = Welcome {
            lap: joins >> u8::BITS,
            first_shot,
            environment: self.environment,
            claim_horizon: self.claims.map(|claims| claims.horizon),
        };

        self.clients.take(client, |slot| Connection::new(welcome, joins as u8, slot, &self.log, &self.settings))?;
        self.joins = joins;
        Ok(())
    }

    /// Ends a connection. Its id and its slot are free at once.
    pub fn leave(&mut self, client: ActorId) -> Result<(), Error> {
        self.answer();
        self.clients.vacate(client)
    }

    /// Sets the weapons that a client may fire.
    pub fn give(&mut self, client: ActorId, weapons: &[WeaponId]) -> Result<(), Error> {
        self.clients.get_mut(client).ok_or(Error::UnknownClient(client))?.checks.give(weapons, &self.weapons)
    }

    /// Says that a client's player died at `time`. Its later shots are refused until it respawns.
    pub fn died(&mut self, client: ActorId, time: f64) -> Result<(), Error> {
        self.connection(client)?.checks.die(time)
    }

    /// Says that a dead client's player is alive again from `time`.
    pub fn respawned(&mut self, client: ActorId, time: f64) -> Result<(), Error> {
        self.connection(client)?.checks.respawn(time)
    }

    /// Caps a client's rewind below its weapons' `max_rewind`, or lifts the cap.
    pub fn limit_rewind(&mut self, client: ActorId, seconds: Option<f64>) -> Result<(), Error> {
        self.connection(client)?.checks.limit_rewind(seconds)
    }

    /// What a client has done since it joined.
    pub fn client_counts(&self, client: ActorId) -> Option<&ClientCounts> {
        self.clients.get(client).map(|connection| &connection.counts)
    }

    /// The likely mistakes that it has seen so far, one of each kind. Log each kind once.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> + use<> {
        self.warnings.clone().with_answers_to(&self.batch).into_each()
    }

    /// Takes one packet from a client. A bad one is dropped whole and counted.
    pub fn receive(&mut self, client: ActorId, packet: &[u8]) -> Result<(), Error> {
        let connection = self.clients.get_mut(client).ok_or(Error::UnknownClient(client))?;
        let clock = self.clock.unwrap_or(Clock { now: 0.0, running: false });
        connection.receive(packet, clock, &mut self.decoded, &self.settings)
    }

    /// Checks the requests that have arrived by `now`, and gives each one once, in time order.
    ///
    /// The game may refuse or change those that passed. Their clients are answered by the next call to this link.
    pub fn check(&mut self, now: f64, history: &History, level: &mut dyn Level) -> Result<&mut [Request], Error> {
        let previous = self.clock.map_or(f64::NEG_INFINITY, |clock| clock.now);
        limits::not_before("the step's time", now, previous)?;
        self.answer();
        self.clock = Some(Clock { now, running: now > previous });
        self.allow_states(now - previous);
        self.resolved = history.newest_time().unwrap_or(now);
        self.requests.clear();
        for connection in self.clients.iter() {
            connection
                .requests
                .first()
                .into_iter()
                .for_each(|queued| history.prefetch_trail(connection.id, queued.shot.time()));
        }
        for connection in self.clients.iter_mut() {
            let arrival = connection.begin_step(now);
            for (index, queued) in connection.requests.iter().enumerate() {
                let later = &connection.requests[index + 1..];
                let mut request = connection.checks.judge(queued, later, &self.weapons, arrival, &self.settings);
                // A bare `ClientLink` never claims, and nothing should wait for it.
                request.terms.claims = connection.receipt.and(self.claims).map(|claims| claims.tolerance);
                if request.refusal.is_none()
                    && let Some(eye) = check_origin(
                        &mut request,
                        self.weapons.known(queued.shot.weapon),
                        now,
                        history,
                        &self.settings,
                        &mut self.warnings,
                    )
                {
                    self.batch.push_between(self.requests.len() as u32, eye, queued.shot.origin.position());
                }
                self.requests.push(request);
            }
            connection.requests.truncate(0);
        }
        self.batch.cast(level, |index, hit| {
            if hit.is_some() {
                refuse_hidden(&mut self.requests[index as usize], &mut self.warnings);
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
        self.log_shot(shot, Telling::Fired, true);
        Ok(())
    }

    /// Queues an ending for each client that `shows` accepts. A shooter learns of its hits from [`Self::send_hit`].
    pub fn send_ending(&mut self, ending: &Ending, shows: impl FnMut(ActorId) -> bool) {
        self.choose(shows);
        self.log_ending(ending, IfLost::TracerFliesOn);
    }

    /// Confirms a hit to the client that owns it, if that is still connected.
    pub fn send_hit(&mut self, hit: &Hit) {
        self.answer();
        let Source { shot, pellet, owner, .. } = hit.source;
        let now = self.now();
        let Some(connection) = self.clients.get_mut(owner) else { return };
        let damage = hit.damage.min(f32::MAX.into()) as f32;
        let confirm = Confirm { shot, pellet, target: hit.target, zone: hit.zone, damage, splash: hit.splash };
        if connection.fired(shot) {
            connection.confirm(Verdict::Confirmed(confirm, hit.ending.0, hit.ending.1), now);
        } else if owner != shot.shooter && !hit.owner_has_left {
            connection.confirm(Verdict::Credited(confirm), now);
        }
    }

    /// Gives at least one packet for each client, once there has been a check. Call it at the game's send rate.
    pub fn send(&mut self, mut send: impl FnMut(ActorId, &[u8])) {
        self.answer();
        let Some(Clock { now, .. }) = self.clock else { return };
        self.sends = self.sends.wrapping_add(1);
        self.log.begin_send(now);
        self.builder.sections.begin_send();
        let context = SendContext {
            log: &self.log,
            weapons: &self.weapons,
            settings: &self.settings,
            now,
            timestamp: quantise::timestamp_of(self.resolved),
            number: self.sends,
        };
        for connection in self.clients.iter_mut().filter(|connection| !connection.verdicts.overflowed) {
            let id = connection.id;
            connection.send(&context, &mut self.builder, |packet| send(id, packet));
            self.has_gaps |= connection.repair.is_due(&connection.news);
        }
    }

    /// A client that the link has given up on. It gets no more packets; call [`Self::leave`] for it.
    pub fn failed_client(&self) -> Option<(ActorId, DropReason)> {
        self.clients
            .iter()
            .find(|connection| connection.verdicts.overflowed)
            .map(|connection| (connection.id, DropReason::Backlog))
    }

    pub(crate) fn set_claims(&mut self, claims: Option<ClaimSettings>) {
        self.claims = claims;
    }

    /// Passes on the claims of the packet that has just been received, if it had any.
    #[inline]
    pub(crate) fn pass_claims(
        &mut self,
        client: ActorId,
        take: impl FnOnce(&ClaimBatch) -> Result<Option<ClaimReceipt>, Error>,
    ) -> Result<(), Error> {
        if let Some(batch) = self.decoded.claims() {
            let receipt = take(batch)?;
            self.connection(client)?.receipt = receipt;
        }
        Ok(())
    }

    /// Those of the packet that has just been received that have passed the checks.
    pub(crate) fn commands(&self) -> &[Command] {
        &self.decoded.commands
    }

    pub(crate) fn clients(&self) -> &ClientSlots {
        &self.clients
    }

    pub(crate) fn rays_cast(&self) -> u64 {
        self.batch.cast
    }

    /// Queues a shot for some clients. `first_time` is false if others have had it before.
    pub(crate) fn shot_to(&mut self, shot: &Shot, first_time: bool, clients: &ClientSet) {
        self.audience.clone_from(clients);
        self.log_shot(shot, Telling::Fired, first_time);
    }

    pub(crate) fn ending_to(&mut self, ending: &Ending, if_lost: IfLost, clients: &ClientSet) {
        self.audience.clone_from(clients);
        self.log_ending(ending, if_lost);
    }

    fn log_shot(&mut self, shot: &Shot, telling: Telling, first_time: bool) {
        let private = self.is_private(Some(shot.id));
        let audience = if private { Audience::Only(&self.audience) } else { Audience::Everyone };
        self.log.add_shot(shot, telling, first_time, self.now(), audience);
    }

    fn log_ending(&mut self, ending: &Ending, if_lost: IfLost) {
        // A shooter learns of its hits from their confirmations.
        let is_hit = matches!(ending.kind, EndingKind::Hit { .. });
        let private = self.is_private(is_hit.then_some(ending.shot));
        let audience = if private { Audience::Only(&self.audience) } else { Audience::Everyone };
        self.log.add_ending(ending, if_lost, self.now(), audience);
    }

    pub(crate) fn now(&self) -> f64 {
        self.clock.map_or(f64::NEG_INFINITY, |clock| clock.now)
    }

    fn choose(&mut self, shows: impl FnMut(ActorId) -> bool) {
        self.clients.choose(self.clients.taken(), &mut self.audience, shows);
    }

    /// Whether anyone is left out of the audience. The client that fired `unneeded` has no use for the item: it gets
    /// and drops a public one, so that its packets can be copies of the others', and is spared a private one.
    #[inline]
    fn is_private(&mut self, unneeded: Option<ShotId>) -> bool {
        let everyone = self.clients.taken();
        if everyone.is_subset(&self.audience) {
            return false;
        }
        let shooter =
            unneeded.and_then(|shot| self.clients.get(shot.shooter).filter(|connection| connection.fired(shot)));
        let Some(shooter) = shooter else { return true };
        self.audience.remove(shooter.news.client_slot);
        everyone.difference_count(&self.audience) > 1
    }

    /// Issues the verdicts on the last check's requests, now that the game has had its say.
    pub(crate) fn answer(&mut self) {
        if self.answered {
            return;
        }
        self.answered = true;
        for request in &self.requests {
            let Some(connection) = self.clients.get_mut(request.claimed.id.shooter) else { continue };
            if let Some(reason) = request.refusal {
                connection.counts.refused[reason as usize] += 1;
                connection.verdicts.push(Verdict::Refused(request.claimed.id, reason));
                continue;
            }
            connection.counts.accepted += 1;
            connection.counts.clamped += u64::from(request.is_clamped());
            if request.shot() != request.claimed {
                connection.verdicts.push(Verdict::Amended(request.shot()));
                self.warnings.note_widening(&request.claimed, &request.shot(), request.weapon_spread);
            }
        }
    }

    fn connection(&mut self, client: ActorId) -> Result<&mut Connection, Error> {
        self.clients.get_mut(client).ok_or(Error::UnknownClient(client))
    }
}
