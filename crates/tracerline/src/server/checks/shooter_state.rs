//! What the checks remember of one client, and their order: weapon, time, death and rate.

use crate::base::error::Error;
use crate::base::id::WeaponId;
use crate::base::limits;
use crate::base::quantise::{self, TIME_ROUNDING};
use crate::model::command::Command;
use crate::model::shot::Shot;
use crate::model::verdict::Reason;
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;
use crate::server::checks::rate::{Holdings, JITTER, RewindLimit};
use crate::server::checks::request::Request;
use crate::server::link::settings::ServerLinkSettings;

/// The least lag is forgotten at so many seconds a second, which is too slow for a stall to show in it.
const LAG_DRIFT: f64 = 0.05;
/// A silence counts for at most so many seconds of that, or the backlog that ends it would look like the usual lag.
const LONGEST_DRIFT: f64 = 0.25;

/// A request as it arrived.
#[derive(Clone, Copy, Debug)]
pub(crate) struct QueuedRequest {
    pub shot: Shot,
    /// The numbers before it that the client never sent.
    pub skipped: u32,
    /// The client's view time when it sent the packet.
    pub sent_at: f64,
}

impl QueuedRequest {
    pub const UNUSED: Self = Self { shot: Shot::UNUSED, skipped: 0, sent_at: 0.0 };
}

/// How long the client's packets take, and so how old an honest shot can be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival {
    pub now: f64,
    pub round_trip: f64,
    /// The longest recent wait for a packet from it.
    pub silence: f64,
}

#[derive(Clone, Copy, Debug)]
enum Life {
    NeverDied,
    Dead { died: f64 },
    Respawned { died: f64, respawned: f64 },
}

/// What every packet and step reads comes first, so that it takes fewer cache lines.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct ShooterState {
    /// When it joined, or else the first step after that. It has fired nothing before.
    joined: Option<f64>,
    /// How far its view has lately been behind the server at the least, and when that was last brought up to date.
    least_lag: f64,
    lag_noted: f64,
    life: Life,
    rewind_limit: f64,
    holdings: Holdings,
}

impl ShooterState {
    pub fn new() -> Self {
        Self {
            holdings: Holdings::new(),
            life: Life::NeverDied,
            rewind_limit: f64::INFINITY,
            joined: None,
            least_lag: f64::INFINITY,
            lag_noted: f64::NEG_INFINITY,
        }
    }

    /// Says that the client is there at this time. Only the first call counts.
    #[inline]
    pub fn note_presence(&mut self, now: f64) {
        self.joined.get_or_insert(now);
    }

    pub fn give(&mut self, weapons: &[WeaponId], table: &Weapons) -> Result<(), Error> {
        for &weapon in weapons {
            table.entry(weapon)?;
        }
        self.holdings.give(weapons, table);
        Ok(())
    }

    pub fn die(&mut self, time: f64) -> Result<(), Error> {
        let died = limits::time("the time of death", time)?;
        if !matches!(self.life, Life::Dead { .. }) {
            self.life = Life::Dead { died };
        }
        Ok(())
    }

    pub fn respawn(&mut self, time: f64) -> Result<(), Error> {
        let respawned = limits::time("the time of the respawn", time)?;
        if let Life::Dead { died } = self.life {
            self.life = Life::Respawned { died, respawned };
        }
        Ok(())
    }

    pub fn limit_rewind(&mut self, seconds: Option<f64>) -> Result<(), Error> {
        self.rewind_limit = limits::within("the rewind's limit", seconds.unwrap_or(60.0), 0.0, 60.0)?;
        Ok(())
    }

    #[inline]
    pub fn note_view_time(&mut self, view_time: f64, now: f64) {
        // A wrong time would take hours to drift out again.
        if view_time > now + JITTER {
            return;
        }
        let drifted = self.least_lag + LAG_DRIFT * (now - self.lag_noted).clamp(0.0, LONGEST_DRIFT);
        self.least_lag = drifted.min(now - view_time);
        self.lag_noted = now;
    }

    /// `later` holds the requests that arrived with this one and follow it. Its origin is still to be checked.
    pub fn judge(
        &mut self,
        queued: &QueuedRequest,
        later: &[QueuedRequest],
        weapons: &Weapons,
        arrival: Arrival,
        settings: &ServerLinkSettings,
    ) -> Request {
        let mut request = Request::new(&queued.shot, settings);
        // Before any refusal, or a cheat would use up numbers with requests that are refused anyway.
        let in_turn = self.spend_numbers(queued, arrival.now, settings);
        let admitted = match weapons.get(queued.shot.weapon) {
            Some(weapon) => self
                .check_request(&queued.shot, in_turn, arrival.now, settings)
                .and_then(|()| self.hold(&mut request, queued, later, weapon, arrival, settings)),
            None => Err(Reason::Weapon),
        };
        request.refusal = admitted.err();
        request
    }

    /// Holds a command to the rewind that its client's link explains. Returns false if it comes from the dead or the future.
    pub fn hold_command(&self, command: &mut Command, arrival: Arrival, settings: &ServerLinkSettings) -> bool {
        let explained = arrival.round_trip + arrival.silence + settings.max_interpolation;
        command.timestamp =
            command.timestamp.max(quantise::timestamp_of(arrival.now - explained.min(self.rewind_limit)));
        let time = quantise::time_of(command.timestamp);
        time <= arrival.now + settings.stale_after && self.life.can_fire(time, arrival.now, settings)
    }

    /// Returns whether the request came in its turn.
    fn spend_numbers(&mut self, queued: &QueuedRequest, now: f64, settings: &ServerLinkSettings) -> bool {
        if queued.skipped > 0 {
            let from = queued.shot.time().clamp(now - settings.stale_after, now);
            self.holdings.waste_numbers(queued.skipped, from, now);
        }
        let earliest = *self.joined.get_or_insert(now) - settings.stale_after;
        self.holdings.spend_number(&queued.shot, is_ahead(&queued.shot, now, settings), earliest.min(now), now)
    }

    /// The checks on the shot as it was requested.
    fn check_request(
        &mut self,
        shot: &Shot,
        in_turn: bool,
        now: f64,
        settings: &ServerLinkSettings,
    ) -> Result<(), Reason> {
        let time = shot.time();
        if !self.holdings.is_given(shot.weapon) {
            Err(Reason::Weapon)
        } else if is_ahead(shot, now, settings) {
            Err(Reason::Future)
        } else if time < now - settings.stale_after {
            Err(Reason::Stale)
        } else if !self.life.can_fire(time, now, settings) {
            Err(Reason::Dead)
        } else if !in_turn {
            Err(Reason::Rate)
        } else {
            Ok(())
        }
    }

    /// Holds the shot to the rewind limit. One that is moved must be a shot that could have been fired at its new time.
    fn hold(
        &mut self,
        request: &mut Request,
        queued: &QueuedRequest,
        later: &[QueuedRequest],
        weapon: &Weapon,
        arrival: Arrival,
        settings: &ServerLinkSettings,
    ) -> Result<(), Reason> {
        let (shot, now) = (&queued.shot, arrival.now);
        let explained = arrival.round_trip + arrival.silence + settings.max_interpolation;
        let rewind = weapon.max_rewind.min(explained).min(self.rewind_limit);
        let oldest = quantise::timestamp_of(now - rewind);
        let on_time = |next: &&QueuedRequest| {
            next.shot.timestamp >= oldest && self.holdings.wait_together(next.shot.weapon, shot.weapon)
        };
        let limit = RewindLimit {
            oldest,
            next_on_time: later.iter().find(on_time).map(|next| next.shot.time()),
            always_late: self.least_lag > rewind - JITTER,
        };
        request.held.timestamp = self.holdings.place(shot, limit).ok_or(Reason::Rate)?;
        let time = request.held.time();
        if !self.life.can_fire(time, now, settings) {
            return Err(Reason::Dead);
        }
        request.terms.rewind_left =
            if request.is_clamped() { -1.0 } else { quantise::time_of(shot.timestamp - oldest) };
        request.weapon_spread = weapon.spread;
        request.heated_spread = self.holdings.fly(shot, weapon, time).ok_or(Reason::Weapon)?;

        // The packet's own delay, so that the time for which a request was repeated does not count.
        let body_time = shot.time() + (now - queued.sent_at.max(shot.time())).clamp(0.0, explained);
        request.terms.body_lead = (body_time - time).clamp(0.0, settings.stale_after);
        Ok(())
    }
}

fn is_ahead(shot: &Shot, now: f64, settings: &ServerLinkSettings) -> bool {
    shot.time() > now + settings.future_tolerance + TIME_ROUNDING
}

impl Life {
    /// Whether a shot at `time` counts, if it arrives at `now`.
    fn can_fire(self, time: f64, now: f64, settings: &ServerLinkSettings) -> bool {
        let traded =
            |died: f64| time <= died + 0.5 * TIME_ROUNDING && now <= died + settings.trade_window + TIME_ROUNDING;
        match self {
            Self::NeverDied => true,
            Self::Dead { died } => traded(died),
            // A player learns of its respawn while its view is still a little before it.
            Self::Respawned { died, respawned } => {
                traded(died) || time >= (respawned - settings.max_interpolation).max(died)
            }
        }
    }
}
