//! The checks as a part of their own, for games that carry shots their own way.

use crate::base::error::Error;
use crate::base::hash::{ByActor, reserved_map};
use crate::base::id::{ActorId, WeaponId};
use crate::base::limits;
use crate::geometry::level::Level;
use crate::geometry::ray_batch::RayBatch;
use crate::model::claim::ClaimSettings;
use crate::model::shot::Shot;
use crate::model::verdict::Reason;
use crate::model::warning::{Warning, Warnings};
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;
use crate::net::protocol::{precedes, require};
use crate::rewind::history::History;
use crate::server::checks::origin::{check_origin, refuse_hidden};
use crate::server::checks::rate::JITTER;
use crate::server::checks::request::Request;
use crate::server::checks::shooter_state::{Arrival, QueuedRequest, ShooterState};
use crate::server::settings::ServerSettings;

#[derive(Debug)]
struct CheckedClient {
    state: ShooterState,
    round_trip: f64,
    /// `None` before its first shot.
    next_number: Option<u32>,
}

/// The link's checks on clients' shots, for a game that carries them its own way.
///
/// Send each client's shots reliably and in order. One that comes again, or after a later one, is refused, and a
/// number that is left out costs the client an interval of each weapon.
///
/// ```
/// use tracerline::*;
///
/// let mut weapons = Weapons::new();
/// let rail = weapons.add(Weapon::new("rail", Speed::Instant, 90.0))?;
/// let settings = ServerSettings::default();
/// let mut resolver = Resolver::new(weapons.clone(), settings.resolver)?;
/// let mut checks = Checks::new(weapons.clone(), settings)?;
/// let player = ActorId(1);
/// checks.join(player, 0.0)?;
/// checks.give(player, &[rail])?;
/// resolver.record(1.0, &[Target::new(player, [0.0; 3], &[])])?;
///
/// let shot = Shooter::new(player).fire(&weapons, &Fire::new(rail, 0.9, [0.0; 3], [1.0, 0.0, 0.0]))?.unwrap();
/// for expected in [None, Some(Reason::Repeat)] {
///     let request = checks.check(player, &shot, 1.0, resolver.history(), &mut NoLevel)?;
///     assert_eq!(request.refusal(), expected);
///     if request.refusal().is_none() {
///         resolver.fire(&request.shot(), &request.terms)?;
///     }
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Checks {
    weapons: Weapons,
    settings: ServerSettings,
    clients: ByActor<CheckedClient>,
    now: f64,
    batch: RayBatch,
    warnings: Warnings,
}

impl Checks {
    /// Checks with no clients. They use the link's tolerances and its `max_clients`, and the resolver's `claims`.
    pub fn new(weapons: Weapons, settings: ServerSettings) -> Result<Self, Error> {
        settings.link.check()?;
        settings.resolver.claims.iter().try_for_each(ClaimSettings::check)?;
        let clients = reserved_map(settings.link.max_clients);
        Ok(Self {
            weapons,
            settings,
            clients,
            now: f64::NEG_INFINITY,
            batch: RayBatch::new(),
            warnings: Warnings::default(),
        })
    }

    /// Appends a weapon in mid-match.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId, Error> {
        self.weapons.add(weapon)
    }

    /// Starts to check the shots of the actor with this id, at the server's time `now`. It holds no weapon yet.
    pub fn join(&mut self, client: ActorId, now: f64) -> Result<(), Error> {
        limits::time("the time of joining", now)?;
        if self.clients.contains_key(&client) {
            return Err(Error::IdInUse(client));
        }
        if self.clients.len() == self.settings.link.max_clients {
            return Err(Error::Full { limit: "max_clients", capacity: self.clients.len() });
        }
        let mut state = ShooterState::new();
        state.note_presence(now);
        self.clients.insert(client, CheckedClient { state, round_trip: 0.0, next_number: None });
        Ok(())
    }

    /// Forgets a client. Its id is free at once.
    pub fn leave(&mut self, client: ActorId) -> Result<(), Error> {
        self.clients.remove(&client).map(drop).ok_or(Error::UnknownClient(client))
    }

    /// Sets the weapons that a client may fire.
    pub fn give(&mut self, client: ActorId, weapons: &[WeaponId]) -> Result<(), Error> {
        find(&mut self.clients, client)?.state.give(weapons, &self.weapons)
    }

    /// Says that a client's player died at `time`. Its later shots are refused until it respawns.
    pub fn died(&mut self, client: ActorId, time: f64) -> Result<(), Error> {
        find(&mut self.clients, client)?.state.die(time)
    }

    /// Says that a dead client's player is alive again from `time`.
    pub fn respawned(&mut self, client: ActorId, time: f64) -> Result<(), Error> {
        find(&mut self.clients, client)?.state.respawn(time)
    }

    /// Caps a client's rewind below its weapons' `max_rewind`, or lifts the cap.
    pub fn limit_rewind(&mut self, client: ActorId, seconds: Option<f64>) -> Result<(), Error> {
        find(&mut self.clients, client)?.state.limit_rewind(seconds)
    }

    /// Gives a client's round trip, as the game measures it. Until then only `max_interpolation` explains a rewind.
    pub fn set_round_trip(&mut self, client: ActorId, seconds: f64) -> Result<(), Error> {
        let seconds = limits::within("the round trip", seconds, 0.0, 60.0)?;
        find(&mut self.clients, client).map(|checked| checked.round_trip = seconds)
    }

    /// The likely mistakes that it has seen so far, one of each kind. Log each kind once.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> + use<> {
        self.warnings.clone().with_answers_to(&self.batch).into_each()
    }

    /// Judges a shot that has come from `client` at the server's time `now`.
    ///
    /// Unless the request has a refusal, give its shot and its terms to the resolver. The game may change them first.
    pub fn check(
        &mut self,
        client: ActorId,
        shot: &Shot,
        now: f64,
        history: &History,
        level: &mut dyn Level,
    ) -> Result<Request, Error> {
        let checked = find(&mut self.clients, client)?;
        require(shot.id.shooter == client, "the shot names another shooter than the client that sent it")?;
        self.now = limits::not_before("the check's time", now, self.now)?;
        let settings = &self.settings.link;
        let expected = checked.next_number.unwrap_or(shot.id.number);
        if shot.id.number != expected && !precedes(expected, shot.id.number) {
            let mut request = Request::new(shot, settings);
            request.refuse_for(Reason::Repeat);
            return Ok(request);
        }
        if checked.next_number.is_none() {
            // The first shot may be part of a backlog, so the round trip gives the usual lag to begin with.
            checked.state.note_view_time(now - checked.round_trip - JITTER, now);
        }
        checked.next_number = Some(shot.id.number.wrapping_add(1));

        let queued =
            QueuedRequest { shot: *shot, skipped: shot.id.number.wrapping_sub(expected), sent_at: shot.time() };
        // A reliable channel takes another round trip to repeat what it has lost.
        let arrival = Arrival { now, round_trip: checked.round_trip, silence: checked.round_trip };
        checked.state.note_view_time(shot.time(), now);
        let mut request = checked.state.judge(&queued, &[], &self.weapons, arrival, settings);
        if request.refusal.is_none()
            && let Some(eye) =
                check_origin(&mut request, self.weapons.known(shot.weapon), now, history, settings, &mut self.warnings)
            && !self.batch.sees(level, eye, shot.origin.position())
        {
            refuse_hidden(&mut request, &mut self.warnings);
        }
        request.terms.claims = self.settings.resolver.claims.map(|claims| claims.tolerance);
        Ok(request)
    }
}

fn find(clients: &mut ByActor<CheckedClient>, client: ActorId) -> Result<&mut CheckedClient, Error> {
    clients.get_mut(&client).ok_or(Error::UnknownClient(client))
}
