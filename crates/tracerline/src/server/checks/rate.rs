//! The weapons that one client holds, and how fast it may fire them.
//!
//! Each weapon keeps two timelines. On that of the *requested* times every shot number costs an interval, whether it is
//! fired, refused or skipped. So a cheat reaches a lucky spread no sooner than by firing at the air. On that of the
//! *flown* times, a late shot has to find a place of its own.

use crate::base::id::WeaponId;
use crate::base::inline_vec::InlineVec;
use crate::base::quantise::{self, TIME_ROUNDING, TIME_UNITS_PER_SECOND};
use crate::model::heat::Barrel;
use crate::model::shot::Shot;
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;

/// Jitter and a lost packet or two make a request this much later than usual, in seconds.
pub(crate) const JITTER: f64 = 0.1;
/// How far the shots of a client that is always late are spaced out beyond its rewind limit, in seconds.
const LONGEST_QUEUE: f64 = 0.25;
/// Wasted numbers lock a weapon for at most this long, in seconds.
const LONGEST_LOCK: f64 = 60.0;
/// One request out of turn is forgiven in so many seconds, so that a glitch costs only itself.
const FORGIVEN_EVERY: f64 = 10.0;
/// What a locked weapon's request costs if it keeps the rate, in intervals. At 1 a held trigger would stay locked.
const PACED_COST: f64 = 0.75;
/// How long a client that has moved on to another weapon may still fire one that was taken from it, in seconds.
const HANDOVER: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Possession {
    Given,
    /// The client may not know yet.
    Taken,
    /// From this time on its requests are wasted numbers, or a cheat would skip bad spreads at its rate.
    Lapsing {
        at: f64,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Holding {
    weapon: WeaponId,
    interval: f64,
    possession: Possession,
    last_requested: f64,
    /// The earliest next shot on each timeline.
    next_requested: f64,
    next_flown: f64,
    /// The heat on each timeline.
    requested_barrel: Barrel,
    flown_barrel: Barrel,
}

/// What decides where a late shot may go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RewindLimit {
    /// The timestamp of the oldest shot that is on time.
    pub oldest: i64,
    /// The time of this weapon's next request that is on time, if that has arrived.
    pub next_on_time: Option<f64>,
    /// The client's next requests will be late too.
    pub always_late: bool,
}

impl Holding {
    fn new(weapon: WeaponId, interval: f64) -> Self {
        let never = f64::NEG_INFINITY;
        Self {
            weapon,
            interval,
            possession: Possession::Given,
            last_requested: never,
            next_requested: never,
            next_flown: never,
            requested_barrel: Barrel::COLD,
            flown_barrel: Barrel::COLD,
        }
    }

    /// The timestamp at which a shot is flown, if there is room for it.
    pub fn place(&self, shot: &Shot, limit: RewindLimit) -> Option<i64> {
        // One late shot can push the timeline this far into the shots that follow, which must not pay for it.
        let leeway = self.interval.max(JITTER) + TIME_ROUNDING;
        let on_time = shot.timestamp >= limit.oldest;
        if on_time && shot.time() >= self.next_flown - leeway {
            return Some(shot.timestamp);
        }
        let timestamp = limit.oldest.max((self.next_flown * TIME_UNITS_PER_SECOND).floor() as i64);
        let (time, oldest) = (quantise::time_of(timestamp), quantise::time_of(limit.oldest));
        let free_until = match limit.next_on_time {
            _ if on_time => shot.time() + LONGEST_QUEUE + leeway,
            Some(next) => next - self.interval + TIME_ROUNDING,
            None if limit.always_late => oldest + LONGEST_QUEUE,
            None => oldest,
        };
        // A shot that only jitter has made late is not lost, even if it then crowds the next.
        (time <= free_until.max(shot.time() + JITTER)).then_some(timestamp)
    }

    /// Notes a shot that is flown at `time`, and gives its least spread. Only one that was moved pays for moved ones.
    pub fn fly(&mut self, weapon: &Weapon, requested: f64, time: f64) -> f64 {
        let barrel = if time == requested { &self.requested_barrel } else { &self.flown_barrel };
        let spread = barrel.spread(weapon, time);
        self.requested_barrel.fire(weapon, requested);
        self.flown_barrel.fire(weapon, time);
        self.next_flown = self.next_flown.max(time) + self.interval;
        spread
    }

    fn has_lapsed(&self, now: f64) -> bool {
        matches!(self.possession, Possession::Lapsing { at } if now >= at)
    }

    fn spend(&mut self, numbers: f64, from: f64, now: f64) {
        let next = self.next_requested.max(from) + numbers * self.interval;
        self.next_requested = next.min(now + LONGEST_LOCK.max(2.0 * self.interval));
    }
}

#[derive(Debug)]
pub(crate) struct Holdings {
    /// Every weapon that was ever given.
    list: InlineVec<Holding, 2>,
    last_forgiven: f64,
}

impl Holdings {
    pub fn new() -> Self {
        Self { list: InlineVec::with_capacity(16, Holding::new(WeaponId(0), 0.0)), last_forgiven: f64::NEG_INFINITY }
    }

    /// A weapon that is taken away keeps its rate and heat, in case it is given back. All are in the table.
    pub fn give(&mut self, weapons: &[WeaponId], table: &Weapons) {
        for holding in self.list.iter_mut() {
            if weapons.contains(&holding.weapon) {
                holding.possession = Possession::Given;
            } else if holding.possession == Possession::Given {
                holding.possession = Possession::Taken;
            }
        }
        for &weapon in weapons {
            if self.list.iter().all(|holding| holding.weapon != weapon) {
                self.list.push(Holding::new(weapon, table.known(weapon).weapon.interval()));
            }
        }
    }

    pub fn given(&mut self, weapon: WeaponId) -> Option<&mut Holding> {
        self.list.iter_mut().find(|holding| holding.possession == Possession::Given && holding.weapon == weapon)
    }

    /// Charges for a request's number, and returns whether it came in its turn. No time before `earliest` is free.
    pub fn spend_number(&mut self, shot: &Shot, earliest: f64, now: f64) -> bool {
        let time = shot.time();
        if self.given(shot.weapon).is_some() {
            for holding in self.list.iter_mut().filter(|holding| holding.possession == Possession::Taken) {
                holding.possession = Possession::Lapsing { at: now + HANDOVER };
            }
        }
        let mut paced = None;
        if let Some(holding) =
            self.list.iter_mut().find(|holding| holding.weapon == shot.weapon && !holding.has_lapsed(now))
        {
            let last = holding.last_requested;
            holding.last_requested = last.max(time.clamp(earliest, now + JITTER));
            if time >= holding.next_requested - TIME_ROUNDING {
                holding.spend(1.0, time.max(earliest), now);
                return true;
            }
            paced = (last + holding.interval - TIME_ROUNDING..=now + JITTER).contains(&time).then_some(holding);
        }
        if now >= self.last_forgiven + FORGIVEN_EVERY {
            self.last_forgiven = now;
        } else if let Some(holding) = paced {
            holding.spend(PACED_COST, time, now);
        } else {
            self.waste_numbers(1, time.clamp(earliest, now), now);
        }
        false
    }

    /// Charges every weapon for numbers that no honest client would have used, since any may be the one shopped for.
    pub fn waste_numbers(&mut self, count: u32, from: f64, now: f64) {
        for holding in self.list.iter_mut() {
            holding.spend(count.into(), from, now);
        }
    }
}
