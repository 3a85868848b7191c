//! The checks on one client's requests: weapon, time, death and rate.

use crate::base::id::WeaponId;
use crate::base::inline_vec::InlineVec;
use crate::base::quantise::{self, TIME_ROUNDING};
use crate::model::heat::Barrel;
use crate::model::shot::Shot;
use crate::model::verdict::Reason;
use crate::model::weapon::definition::Weapon;
use crate::server::checks::request::Request;
use crate::server::link::settings::ServerLinkSettings;
use crate::server::terms::Terms;

/// Even with no rewind, a bad link delivers this many seconds of honest shots in one clump.
const LEAST_CLUMP: f64 = 0.25;
/// Skipped numbers lock a weapon for at most this long, in seconds.
const LONGEST_LOCK: f64 = 60.0;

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

#[derive(Clone, Copy, Debug)]
struct Holding {
    weapon: WeaponId,
    given: bool,
    /// The earliest next shot by the shots' own times, and by the server's clock.
    ready_at: f64,
    ready_on_arrival: f64,
    barrel: Barrel,
}

impl Holding {
    fn new(weapon: WeaponId) -> Self {
        let never = f64::NEG_INFINITY;
        Self { weapon, given: true, ready_at: never, ready_on_arrival: never, barrel: Barrel::COLD }
    }
}

/// How long the client's packets take, and so how old an honest shot can be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival {
    pub now: f64,
    pub round_trip: f64,
    /// The longest recent wait for a packet from it.
    pub silence: f64,
}

#[derive(Debug)]
pub(crate) struct Checks {
    holdings: InlineVec<Holding, 2>,
    died: Option<f64>,
    respawned: Option<f64>,
    pub rewind_limit: f64,
}

impl Checks {
    pub fn new() -> Self {
        let holdings = InlineVec::with_capacity(16, Holding::new(WeaponId(0)));
        Self { holdings, died: None, respawned: None, rewind_limit: f64::INFINITY }
    }

    /// A weapon that is taken away keeps its rate and heat, in case it is given back.
    pub fn give(&mut self, weapons: &[WeaponId]) {
        self.holdings.iter_mut().for_each(|holding| holding.given = weapons.contains(&holding.weapon));
        for &weapon in weapons {
            if self.holdings.iter().all(|holding| holding.weapon != weapon) {
                self.holdings.push(Holding::new(weapon));
            }
        }
    }

    pub fn die(&mut self, time: f64) {
        if self.died.is_none() || self.respawned.is_some() {
            (self.died, self.respawned) = (Some(time), None);
        }
    }

    pub fn respawn(&mut self, time: f64) {
        self.respawned = self.respawned.or(self.died.map(|_| time));
    }

    /// `later` holds the claims that arrived with this one and follow it. `weapon` is `None` if the table lacks it.
    pub fn judge(
        &mut self,
        claim: &QueuedRequest,
        later: &[QueuedRequest],
        weapon: Option<&Weapon>,
        arrival: Arrival,
        settings: &ServerLinkSettings,
    ) -> Request {
        let mut request = Request {
            terms: Terms::default(),
            style: claim.shot.style(),
            least_spread_scale: settings.least_spread_scale,
            claimed: claim.shot,
            held: claim.shot,
            spreads: (0.0, 0.0),
            refusal: None,
        };
        request.refusal = self.admit(&mut request, claim, later, weapon, arrival, settings).err();
        request
    }

    fn admit(
        &mut self,
        request: &mut Request,
        claim: &QueuedRequest,
        later: &[QueuedRequest],
        weapon: Option<&Weapon>,
        arrival: Arrival,
        settings: &ServerLinkSettings,
    ) -> Result<(), Reason> {
        let (time, now) = (claim.shot.time(), arrival.now);
        // Before any refusal, or a cheat would skip with a request that is refused anyway.
        if claim.skipped > 0 {
            let cost = f64::from(claim.skipped) * weapon.map_or(LONGEST_LOCK, Weapon::interval);
            let lock =
                |ready_at: f64| ready_at.max(time.clamp(now - settings.stale_after, now)) + cost.min(LONGEST_LOCK);
            self.holdings.iter_mut().for_each(|holding| holding.ready_at = lock(holding.ready_at));
        }
        let alive = self.was_alive(time, now, settings);
        let holding = self.holdings.iter_mut().find(|holding| holding.given && holding.weapon == claim.shot.weapon);
        let (holding, weapon) = holding.zip(weapon).ok_or(Reason::Weapon)?;
        unless(time > now + settings.future_tolerance + TIME_ROUNDING, Reason::Future)?;
        unless(time < now - settings.stale_after, Reason::Stale)?;
        unless(!alive, Reason::Dead)?;
        unless(time < holding.ready_at - TIME_ROUNDING, Reason::Rate)?;

        let explained = arrival.round_trip + arrival.silence + settings.max_interpolation;
        let oldest = quantise::timestamp_of(now - weapon.max_rewind.min(explained).min(self.rewind_limit));
        // In a clump that is too long, the shots that keep their own times come first.
        let rivals = if claim.shot.timestamp < oldest { later } else { &[] };
        let reserved = rivals.iter().filter(|rival| rival.shot.weapon == claim.shot.weapon).count() as f64;
        let due = holding.ready_on_arrival.max(now);
        let clump = weapon.max_rewind.max(LEAST_CLUMP) + TIME_ROUNDING;
        unless(due + reserved * weapon.interval() > now + clump, Reason::Rate)?;

        holding.ready_at = holding.ready_at.max(time) + weapon.interval();
        holding.ready_on_arrival = due + weapon.interval();
        request.spreads = (weapon.spread, holding.barrel.spread(weapon, time));
        holding.barrel.fire(weapon, time);
        request.held.timestamp = claim.shot.timestamp.max(oldest);
        // The packet's own delay, so that the time for which a request was repeated does not count.
        let body_time = time + (now - claim.sent_at.max(time)).clamp(0.0, explained);
        request.terms.body_lead = (body_time - request.held.time()).clamp(0.0, settings.stale_after);
        Ok(())
    }

    fn was_alive(&self, time: f64, now: f64, settings: &ServerLinkSettings) -> bool {
        let Some(died) = self.died else { return true };
        // A player learns of its respawn while its view is still a little before it.
        let reborn = self.respawned.is_some_and(|respawned| time >= (respawned - settings.max_interpolation).max(died));
        let traded = time <= died + 0.5 * TIME_ROUNDING && now <= died + settings.trade_window + TIME_ROUNDING;
        reborn || traded
    }
}

fn unless(fails: bool, reason: Reason) -> Result<(), Reason> {
    if fails { Err(reason) } else { Ok(()) }
}
