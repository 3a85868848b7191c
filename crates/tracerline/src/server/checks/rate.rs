//! The weapons that one client holds, and how fast it may fire them.
//!
//! Each weapon, or each rate group, keeps two timelines. On that of the *requested* times every shot number costs its
//! wait, whether it is fired, refused or skipped. So a cheat reaches a lucky spread no sooner than by firing at the
//! air. On that of the *flown* times, a late shot has to find a place of its own.

use crate::base::id::WeaponId;
use crate::base::inline_vec::InlineVec;
use crate::base::quantise::{self, TIME_ROUNDING, TIME_UNITS_PER_SECOND};
use crate::model::cadence::{Cadence, Pace};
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
struct Holding {
    weapon: WeaponId,
    pace: Pace,
    possession: Possession,
    /// The index of its own, or of its group's.
    timelines: usize,
    /// The heat on each timeline.
    requested_barrel: Barrel,
    flown_barrel: Barrel,
}

impl Holding {
    fn new(weapon: WeaponId, pace: Pace, timelines: usize) -> Self {
        let cold = Barrel::COLD;
        Self { weapon, pace, possession: Possession::Given, timelines, requested_barrel: cold, flown_barrel: cold }
    }

    fn has_lapsed(&self, now: f64) -> bool {
        matches!(self.possession, Possession::Lapsing { at } if now >= at)
    }
}

/// What decides where a late shot may go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RewindLimit {
    /// The timestamp of the oldest shot that is on time.
    pub oldest: i64,
    /// The time of the next request of this weapon or its group that is on time, if that has arrived.
    pub next_on_time: Option<f64>,
    /// The client's next requests will be late too.
    pub always_late: bool,
}

/// Those of one weapon, or of one rate group.
#[derive(Clone, Copy, Debug)]
struct Timelines {
    requested: Cadence,
    /// The soonest after the last request, in turn or not, that a held trigger would make the next.
    next_paced: f64,
    /// The earliest next shot on the flown timeline.
    next_flown: f64,
    /// The end of the pause after the last flown shot of a burst. It holds once the requests have left that burst.
    flown_pause_ends: f64,
    /// The greatest among its weapons.
    longest_wait: f64,
    mean_wait: f64,
}

impl Timelines {
    const UNUSED: Self = Self {
        requested: Cadence::READY,
        next_paced: f64::NEG_INFINITY,
        next_flown: f64::NEG_INFINITY,
        flown_pause_ends: f64::NEG_INFINITY,
        longest_wait: 0.0,
        mean_wait: 0.0,
    };

    /// The timestamp at which a shot is flown, if there is room for it.
    fn place(&self, shot: &Shot, pace: &Pace, limit: RewindLimit) -> Option<i64> {
        // One late shot can push the timeline this far into the shots that follow, which must not pay for it.
        let leeway = self.longest_wait.max(JITTER) + TIME_ROUNDING;
        let on_time = shot.timestamp >= limit.oldest;
        if on_time && shot.time() >= self.next_flown - leeway {
            return Some(shot.timestamp);
        }
        let timestamp = limit.oldest.max((self.next_flown * TIME_UNITS_PER_SECOND).floor() as i64);
        let (time, oldest) = (quantise::time_of(timestamp), quantise::time_of(limit.oldest));
        let free_until = match limit.next_on_time {
            _ if on_time => shot.time() + LONGEST_QUEUE + leeway,
            // So far on, it may be of a later burst.
            Some(next) if next >= shot.time() + pace.longest_wait() - TIME_ROUNDING => {
                next - pace.longest_wait() + TIME_ROUNDING
            }
            Some(next) => next - pace.interval + TIME_ROUNDING,
            None if limit.always_late => oldest + LONGEST_QUEUE,
            None => oldest,
        };
        // A shot that only jitter has made late is not lost, even if it then crowds the next.
        (time <= free_until.max(shot.time() + JITTER)).then_some(timestamp)
    }

    /// Charges for a request that came in its turn.
    fn take_turn(&mut self, pace: &Pace, from: f64, now: f64) {
        let time = self.requested.ready_at.max(from);
        if !self.requested.is_in_burst(time, TIME_ROUNDING) {
            self.next_flown = self.next_flown.max(self.flown_pause_ends);
        }
        self.requested.shoot(pace, time, TIME_ROUNDING);
        self.limit_lock(now);
    }

    fn waste(&mut self, numbers: f64, from: f64, now: f64) {
        self.charge(numbers * self.mean_wait, from, now);
    }

    fn charge(&mut self, seconds: f64, from: f64, now: f64) {
        self.requested.delay(from, seconds);
        self.limit_lock(now);
    }

    fn limit_lock(&mut self, now: f64) {
        self.requested.limit(now + LONGEST_LOCK.max(2.0 * self.longest_wait));
    }
}

#[derive(Debug)]
pub(crate) struct Holdings {
    /// Every weapon that was ever given.
    list: InlineVec<Holding, 2>,
    timelines: InlineVec<Timelines, 2>,
    last_forgiven: f64,
}

impl Holdings {
    pub fn new() -> Self {
        let unused = Holding::new(WeaponId(0), Pace { interval: 0.0, burst: None, group: None }, 0);
        Self {
            list: InlineVec::with_capacity(16, unused),
            timelines: InlineVec::with_capacity(16, Timelines::UNUSED),
            last_forgiven: f64::NEG_INFINITY,
        }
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
            if self.index_of(weapon).is_none() {
                self.add(weapon, Pace::of(&table.known(weapon).weapon));
            }
        }
    }

    pub fn is_given(&self, weapon: WeaponId) -> bool {
        self.index_of(weapon).is_some_and(|index| self.list[index].possession == Possession::Given)
    }

    /// Whether they are one weapon, or have both been given and are of one rate group.
    pub fn wait_together(&self, a: WeaponId, b: WeaponId) -> bool {
        let timelines = |weapon| self.index_of(weapon).map(|index| self.list[index].timelines);
        a == b || timelines(a).is_some_and(|index| timelines(b) == Some(index))
    }

    /// The timestamp at which a shot is flown, if its weapon has been given and there is room for it.
    pub fn place(&self, shot: &Shot, limit: RewindLimit) -> Option<i64> {
        let holding = &self.list[self.index_of(shot.weapon)?];
        self.timelines[holding.timelines].place(shot, &holding.pace, limit)
    }

    /// Notes a shot that is flown at `time`, and gives its least spread. Only one that was moved pays for moved ones.
    pub fn fly(&mut self, shot: &Shot, weapon: &Weapon, time: f64) -> Option<f64> {
        let index = self.index_of(shot.weapon)?;
        let holding = &mut self.list[index];
        let barrel = if time == shot.time() { &holding.requested_barrel } else { &holding.flown_barrel };
        let spread = barrel.spread(weapon, time);
        holding.requested_barrel.fire(weapon, shot.time());
        holding.flown_barrel.fire(weapon, time);

        let timelines = &mut self.timelines[holding.timelines];
        let start = timelines.next_flown.max(time);
        timelines.next_flown = start + holding.pace.interval;
        if let Some(burst) = holding.pace.burst {
            timelines.flown_pause_ends = start + burst.pause;
        }
        Some(spread)
    }

    /// Charges for a request's number, and returns whether it came in its turn. No time before `earliest` is free.
    ///
    /// One that `is_ahead` of the server has a time that means nothing. It takes the first free turn up to now, which
    /// locks no weapon for a glitch, and which a cheat could have asked for anyway.
    pub fn spend_number(&mut self, shot: &Shot, is_ahead: bool, earliest: f64, now: f64) -> bool {
        let time = if is_ahead { now } else { shot.time() };
        if self.is_given(shot.weapon) {
            for holding in self.list.iter_mut().filter(|holding| holding.possession == Possession::Taken) {
                holding.possession = Possession::Lapsing { at: now + HANDOVER };
            }
        }
        let mut paced = None;
        if let Some(holding) =
            self.list.iter().find(|holding| holding.weapon == shot.weapon && !holding.has_lapsed(now))
        {
            let timelines = &mut self.timelines[holding.timelines];
            let next_paced = timelines.next_paced;
            if !is_ahead {
                timelines.next_paced = next_paced.max(time.clamp(earliest, now + JITTER) + holding.pace.interval);
            }
            if time >= timelines.requested.ready_at - TIME_ROUNDING {
                timelines.take_turn(&holding.pace, if is_ahead { earliest } else { time.max(earliest) }, now);
                return true;
            }
            let keeps_rate = !is_ahead && (next_paced - TIME_ROUNDING..=now + JITTER).contains(&time);
            paced = keeps_rate.then_some((timelines, holding.pace));
        }
        if now >= self.last_forgiven + FORGIVEN_EVERY {
            self.last_forgiven = now;
        } else if let Some((timelines, pace)) = paced {
            timelines.charge(PACED_COST * pace.mean_wait(), time, now);
        } else {
            self.waste_numbers(1, time.clamp(earliest, now), now);
        }
        false
    }

    /// Charges every weapon for numbers that no honest client would have used, since any may be the one shopped for.
    pub fn waste_numbers(&mut self, count: u32, from: f64, now: f64) {
        for timelines in self.timelines.iter_mut() {
            timelines.waste(count.into(), from, now);
        }
    }

    fn index_of(&self, weapon: WeaponId) -> Option<usize> {
        self.list.iter().position(|holding| holding.weapon == weapon)
    }

    fn add(&mut self, weapon: WeaponId, pace: Pace) {
        let peer = self.list.iter().find(|holding| holding.pace.shares_group(&pace));
        let index = peer.map_or(self.timelines.len(), |peer| peer.timelines);
        if index == self.timelines.len() {
            self.timelines.push(Timelines::UNUSED);
        }
        let timelines = &mut self.timelines[index];
        timelines.longest_wait = timelines.longest_wait.max(pace.longest_wait());
        timelines.mean_wait = timelines.mean_wait.max(pace.mean_wait());
        self.list.push(Holding::new(weapon, pace, index));
    }
}
