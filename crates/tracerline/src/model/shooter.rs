//! Turns a trigger into numbered shots at a weapon's exact rate.

use glam::DVec3;

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::limits;
use crate::base::name::Style;
use crate::base::quantise::{self, Aim, Point};
use crate::model::cadence::{Cadence, Pace};
use crate::model::heat::Barrel;
use crate::model::hold::{Gap, Hold, Moment};
use crate::model::shot::{Lock, Shot, ShotOptions};
use crate::model::warning::{Cause, Warnings};
use crate::model::weapon::entry::WeaponEntry;
use crate::model::weapon::table::Weapons;

/// A shot may be this many seconds early, which forgives the rounding in a sum of frame times.
const RATE_TOLERANCE: f64 = 1e-6;
/// A shot that lies over so many seconds ahead of a later call had a wrong time. By default a server would not take both.
const MOST_AHEAD: f64 = 2.0;

/// A shooter's aim at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fire {
    /// What to fire.
    pub weapon: WeaponId,
    /// The shooter's view time; for the server's own shooters, the time of the newest record.
    pub time: f64,
    /// Where the rays start: the eye, not the drawn muzzle.
    pub origin: [f64; 3],
    /// Of any length but zero.
    pub direction: [f64; 3],
    /// Chooses among the weapon's impact cues.
    pub style: Option<Style>,
    /// Multiplies the spread, heat included: under 1 when aiming, over 1 when moving. Default 1.
    pub spread_scale: f64,
    /// For a weapon with a `min_speed`; by default its full speed.
    pub speed: Option<f64>,
    /// The shooter's velocity, for a weapon with `inherit_velocity`.
    pub velocity: [f64; 3],
    /// The game's own value, such as a prediction key. It comes back on this client's effects for the shot.
    pub tag: u64,
    /// Fires even if the weapon is not ready. The server still checks the rate; this is for testing that it does.
    pub ignore_rate: bool,
    /// This shot's lifetime in seconds, as of a cooked grenade. It is held to the weapon's.
    pub fuse: Option<f64>,
    /// For a weapon with `homing`. With none, the shot flies straight.
    pub lock: Option<Lock>,
}

impl Fire {
    /// An aim with every other field at its default.
    pub fn new(weapon: WeaponId, time: f64, origin: [f64; 3], direction: [f64; 3]) -> Self {
        Self {
            weapon,
            time,
            origin,
            direction,
            style: None,
            spread_scale: 1.0,
            speed: None,
            velocity: [0.0; 3],
            tag: 0,
            ignore_rate: false,
            fuse: None,
            lock: None,
        }
    }

    fn check(&self, entry: &WeaponEntry) -> Result<AimSample, Error> {
        limits::within("the spread scale", self.spread_scale, 0.0, 1e6)?;
        if let Some(fuse) = self.fuse {
            limits::within("the shot's fuse", fuse, 0.0, f64::MAX)?;
        }
        if let Some(speed) = self.speed {
            limits::within("the shot's speed", speed, entry.min_speed(), entry.speed)?;
        }
        Ok(AimSample {
            time: limits::time("the shot's time", self.time)?,
            origin: limits::position("the shot's origin", self.origin)?,
            direction: limits::direction("the shot's direction", self.direction)?,
            velocity: limits::vector("the shooter's velocity", self.velocity, limits::MAX_BODY_SPEED)?,
        })
    }
}

/// The part of a [`Fire`] that changes smoothly between frames.
#[derive(Clone, Copy, Debug)]
struct AimSample {
    time: f64,
    origin: DVec3,
    direction: DVec3,
    velocity: DVec3,
}

impl AimSample {
    /// The aim at a time between this one and `next`.
    fn interpolate(&self, next: &Self, time: f64) -> Self {
        let fraction = if time < next.time { (time - self.time) / (next.time - self.time) } else { 1.0 };
        Self {
            time,
            origin: self.origin.lerp(next.origin, fraction),
            direction: self.direction.lerp(next.direction, fraction).normalize_or(next.direction),
            velocity: self.velocity.lerp(next.velocity, fraction),
        }
    }
}

/// A trigger that was down at the last call, or whose burst goes on.
#[derive(Clone, Copy, Debug)]
struct Firing {
    aim: AimSample,
    hold: Hold,
}

/// A weapon's wait, and what it falls back on if its last shot turns out to have had a wrong time.
#[derive(Clone, Copy, Debug)]
struct Cooldown {
    cadence: Cadence,
    /// As if that shot had come as early as it could, which is how the server charges for one from the future.
    fallback: Cadence,
    last_shot: f64,
    shot_before: f64,
}

impl Cooldown {
    const READY: Self = Self {
        cadence: Cadence::READY,
        fallback: Cadence::READY,
        last_shot: f64::NEG_INFINITY,
        shot_before: f64::NEG_INFINITY,
    };

    /// Starts the wait after a shot.
    fn shoot(&mut self, pace: &Pace, time: f64) {
        self.fallback = self.cadence;
        self.fallback.shoot(pace, self.cadence.ready_at, RATE_TOLERANCE);
        self.cadence.shoot(pace, time, RATE_TOLERANCE);
        self.shot_before = std::mem::replace(&mut self.last_shot, time);
    }

    /// Without the waits of shots that lie far ahead of `now`.
    fn seen_from(self, now: f64) -> Self {
        if self.last_shot <= now + MOST_AHEAD {
            self
        } else if self.shot_before <= now + MOST_AHEAD {
            Self { cadence: self.fallback, last_shot: self.shot_before, ..self }
        } else {
            Self::READY
        }
    }
}

/// One shooter's state on one weapon.
#[derive(Clone, Copy, Debug)]
struct Gun {
    weapon: WeaponId,
    pace: Pace,
    /// The same in every gun of a rate group.
    cooldown: Cooldown,
    barrel: Barrel,
    firing: Option<Firing>,
    /// It has begun a burst, which goes on whether or not the trigger is down.
    bursting: bool,
}

impl Gun {
    fn let_go(&mut self) {
        self.firing = None;
        self.bursting = false;
    }

    /// Undoes what shots with a wrong time, far ahead of `now`, have left behind.
    fn recover(&mut self, now: f64) {
        if self.cooldown.last_shot > now + MOST_AHEAD {
            self.cooldown = self.cooldown.seen_from(now);
            self.barrel.fired_by(now);
            self.let_go();
        }
    }
}

/// One actor's trigger finger: it numbers the shots, and keeps each weapon's rate and heat.
///
/// A client has one inside. Make your own for the server's bots and turrets, or for a game that skips the link.
///
/// ```
/// use tracerline::{ActorId, Fire, Shooter, Speed, Weapon, Weapons};
///
/// let mut weapons = Weapons::new();
/// let rifle = weapons.add(Weapon::new("rifle", Speed::Finite(900.0), 25.0))?;
/// let mut turret = Shooter::new(ActorId(7));
/// let mut times = Vec::new();
/// for frame in [0.0, 0.25] {
///     let aim = Fire::new(rifle, frame, [0.0; 3], [1.0, 0.0, 0.0]);
///     turret.trigger(&weapons, true, &aim, |shot| times.push(shot.time()))?;
/// }
/// assert_eq!(times, [0.0, 0.1, 0.2]);
/// # Ok::<(), tracerline::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shooter {
    next: ShotId,
    /// One for each weapon that it has used, and for each that has a rate group.
    guns: Vec<Gun>,
    /// How many of the table's weapons have been looked through for those.
    weapons_seen: usize,
    /// How many frames it has been told of, and how many at its last shot.
    frames: u64,
    frames_at_shot: u64,
    /// The game has called with the trigger up, so it does not call only while the button is down.
    has_been_released: bool,
    /// How many gaps were taken as held though they may have been releases, and the seconds of the last.
    doubtful_gaps: (u64, f64),
}

impl Shooter {
    /// A shooter whose first shot is number 0.
    pub fn new(id: ActorId) -> Self {
        Self::starting_at(ShotId { shooter: id, number: 0 })
    }

    /// A shooter that takes over an id whose earlier shots may still be in the air.
    pub fn starting_at(first: ShotId) -> Self {
        Self {
            next: first,
            guns: Vec::with_capacity(16),
            weapons_seen: 0,
            frames: 0,
            frames_at_shot: 0,
            has_been_released: false,
            doubtful_gaps: (0, 0.0),
        }
    }

    /// The id that the next shot will have.
    pub fn next_shot(&self) -> ShotId {
        self.next
    }

    /// The earliest time at which the weapon fires again; minus infinity if neither it nor its rate group has fired.
    pub fn ready_at(&self, weapon: WeaponId) -> f64 {
        self.find(weapon).map_or(f64::NEG_INFINITY, |gun| gun.cooldown.cadence.ready_at)
    }

    /// Pulls the trigger once, for one shot. A pull that comes too early fires nothing.
    ///
    /// The rest of a burst comes from the calls of [`Self::trigger`] that follow.
    pub fn fire(&mut self, weapons: &Weapons, fire: &Fire) -> Result<Option<Shot>, Error> {
        let entry = weapons.entry(fire.weapon)?;
        let aim = fire.check(entry)?;
        let index = self.take_up(weapons, fire.weapon, aim.time);
        if !fire.ignore_rate && aim.time + RATE_TOLERANCE < self.guns[index].cooldown.cadence.ready_at {
            return Ok(None);
        }
        let shot = self.shoot(index, entry, fire, aim);
        let gun = &mut self.guns[index];
        if gun.bursting {
            gun.firing = Some(Firing { aim, hold: Hold::new(Moment { time: aim.time, frame: self.frames }) });
        }
        Ok(Some(shot))
    }

    /// Automatic fire. Call it every frame with the state of the trigger.
    ///
    /// While the trigger is down, shots fall at exact multiples of the weapon's interval. Those that fell due since
    /// the last call are aimed from where the shooter was at their own times. A burst that has begun goes on with the
    /// trigger up. Calling for another weapon instead lets go of this one. Returns how many were fired.
    pub fn trigger(
        &mut self,
        weapons: &Weapons,
        down: bool,
        fire: &Fire,
        fired: impl FnMut(Shot),
    ) -> Result<usize, Error> {
        self.trigger_at_most(usize::MAX, weapons, down, fire, fired)
    }

    /// As [`Self::trigger`], for a caller that has room for only so many shots.
    pub(crate) fn trigger_at_most(
        &mut self,
        most: usize,
        weapons: &Weapons,
        down: bool,
        fire: &Fire,
        mut fired: impl FnMut(Shot),
    ) -> Result<usize, Error> {
        let entry = weapons.entry(fire.weapon)?;
        let now = fire.check(entry)?;
        let index = self.take_up(weapons, fire.weapon, now.time);
        let (since, gap, hold) = self.follow_hold(index, now);
        self.has_been_released |= !down;
        let mut count = 0;
        while count < most && (down || self.guns[index].bursting) {
            let due = self.guns[index].cooldown.cadence.ready_at.max(since.time);
            if due > now.time + RATE_TOLERANCE {
                break;
            }
            fired(self.shoot(index, entry, fire, since.interpolate(&now, due)));
            count += 1;
        }
        let gun = &mut self.guns[index];
        gun.firing = (down || gun.bursting).then_some(Firing { aim: now, hold });
        if gap == Gap::Doubtful && count > 1 && !self.has_been_released {
            self.doubtful_gaps = (self.doubtful_gaps.0 + 1, now.time - since.time);
        }
        Ok(count)
    }

    /// As [`Self::ready_at`], for one whose last frame was at `view_time`, and whose table may have grown.
    pub(crate) fn ready_seen_from(&self, weapons: &Weapons, weapon: WeaponId, view_time: f64) -> f64 {
        // A frame from before the last shot says nothing of that shot's time: a stall may lie between them.
        let now = if self.frames > self.frames_at_shot { view_time } else { f64::INFINITY };
        let gun = self.find(weapon).or_else(|| self.peer(&Pace::of(weapons.get(weapon)?)));
        gun.map_or(f64::NEG_INFINITY, |gun| gun.cooldown.seen_from(now).cadence.ready_at)
    }

    /// Whether the weapon may fire with its trigger up.
    pub(crate) fn is_bursting(&self, weapon: WeaponId) -> bool {
        self.find(weapon).is_some_and(|gun| gun.bursting)
    }

    /// Frames that pass with no call tell a released button from a hitch.
    pub(crate) fn count_frame(&mut self) {
        self.frames += 1;
    }

    /// After a jump in time, held triggers start afresh.
    pub(crate) fn jump_to(&mut self, time: f64) {
        for gun in &mut self.guns {
            gun.recover(time);
            gun.let_go();
        }
    }

    pub(crate) fn warnings(&self) -> Warnings {
        let (count, seconds) = self.doubtful_gaps;
        Warnings::default().with(count, Cause::TriggerGap { seconds })
    }

    /// Gives the aim from which shots are owed. A fresh pull owes none for the time before it.
    fn follow_hold(&mut self, index: usize, now: AimSample) -> (AimSample, Gap, Hold) {
        let moment = Moment { time: now.time, frame: self.frames };
        let gun = &mut self.guns[index];
        let Some(Firing { aim, mut hold }) = gun.firing else { return (now, Gap::Broken, Hold::new(moment)) };
        let gap = hold.follow(moment);
        if gap == Gap::Broken {
            gun.let_go();
            return (now, gap, hold);
        }
        (aim, gap, hold)
    }

    fn shoot(&mut self, index: usize, entry: &WeaponEntry, fire: &Fire, aim: AimSample) -> Shot {
        let weapon = &entry.weapon;
        let timestamp = quantise::timestamp_of(aim.time);
        let gun = &mut self.guns[index];
        // Heat goes by the rounded time, which is all that the server's check has.
        let sent_time = quantise::time_of(timestamp);
        let spread = gun.barrel.spread(weapon, sent_time) * fire.spread_scale;
        gun.barrel.fire(weapon, sent_time);
        // A shot that was forgiven for being early does not bring the next one forward.
        let wait_from = if fire.ignore_rate { aim.time } else { aim.time.max(gun.cooldown.cadence.ready_at) };
        gun.cooldown.shoot(&gun.pace, wait_from);
        let Gun { pace, cooldown, .. } = *gun;
        for peer in self.guns.iter_mut().filter(|peer| peer.pace.shares_group(&pace)) {
            peer.cooldown = cooldown;
            peer.bursting = false;
        }
        self.guns[index].bursting = pace.burst.is_some() && cooldown.cadence.is_in_burst(wait_from, RATE_TOLERANCE);
        let options = ShotOptions {
            style: fire.style,
            spread: quantise::spread_steps(spread, weapon.spread),
            speed: fire.speed.filter(|&speed| speed < entry.speed).map(quantise::speed_steps),
            velocity: if weapon.inherit_velocity > 0.0 { quantise::velocity_steps(aim.velocity) } else { [0; 3] },
            fuse: fire.fuse.filter(|&fuse| fuse < weapon.lifetime).map(quantise::fuse_units),
            lock: fire.lock.filter(|_| weapon.homing.is_some()),
        };
        self.frames_at_shot = self.frames;
        let id = self.next;
        self.next.number = id.number.wrapping_add(1);
        let origin = Point::nearest(aim.origin);
        Shot { id, weapon: fire.weapon, timestamp, origin, aim: Aim::nearest(aim.direction), options }
    }

    /// Starts a call for a weapon that is in the table, and gives the index of its gun.
    fn take_up(&mut self, weapons: &Weapons, weapon: WeaponId, time: f64) -> usize {
        // A group's weapons get their guns before their first use, so that `ready_at` knows their wait.
        for id in (self.weapons_seen..weapons.len()).map(|id| WeaponId(id as u16)) {
            if weapons.known(id).weapon.rate_group.is_some() {
                self.gun_index(weapons, id);
            }
        }
        self.weapons_seen = self.weapons_seen.max(weapons.len());
        let index = self.gun_index(weapons, weapon);
        // The game may pass another table than last time.
        let pace = Pace::of(&weapons.known(weapon).weapon);
        self.guns[index].pace = pace;
        for gun in &mut self.guns {
            if gun.weapon == weapon || gun.pace.shares_group(&pace) {
                gun.recover(time);
            }
            if let Some(firing) = gun.firing.as_mut().filter(|_| gun.weapon != weapon) {
                firing.hold.pass_over(time);
            }
        }
        index
    }

    /// Adds the gun if there is none.
    fn gun_index(&mut self, weapons: &Weapons, weapon: WeaponId) -> usize {
        self.guns.iter().position(|gun| gun.weapon == weapon).unwrap_or_else(|| {
            let pace = Pace::of(&weapons.known(weapon).weapon);
            let cooldown = self.peer(&pace).map_or(Cooldown::READY, |peer| peer.cooldown);
            self.guns.push(Gun { weapon, pace, cooldown, barrel: Barrel::COLD, firing: None, bursting: false });
            self.guns.len() - 1
        })
    }

    fn find(&self, weapon: WeaponId) -> Option<&Gun> {
        self.guns.iter().find(|gun| gun.weapon == weapon)
    }

    /// Any gun of the same rate group.
    fn peer(&self, pace: &Pace) -> Option<&Gun> {
        self.guns.iter().find(|gun| gun.pace.shares_group(pace))
    }
}
