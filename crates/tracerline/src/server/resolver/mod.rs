//! Finds what shots hit, with rays and sweeps. It knows nothing of clients or packets.
//!
//! A pellet gets a turn only in the steps in which something can happen to it: when it starts, when it reaches the end
//! of what has been traced, and when the watch sees it near a target.

mod advance;
mod alarms;
mod changes;
mod findings;
mod pellet;
mod scout;
mod splash;

use std::ops::Range;

use glam::DVec3;

use super::Event;
use crate::flight::{CoverBounds, Curve, Dynamics, RayBatch};
use crate::world::{Viewpoint, Watch, clock};
use crate::{ActorId, Bounds, Ending, Environment, Error, History, Level, Shot, ShotId, Target, Team, Weapon};
use crate::{WeaponId, Weapons, limits};
use advance::Turn;
use alarms::Alarms;
use changes::Changes;
use findings::Findings;
use pellet::{Extras, Pellet, Pellets, RESERVED};
use scout::{MAX_SCOUTS, Scout};
use splash::Splashes;

/// The size of a [`Resolver`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ResolverSettings {
    /// Gravity, air, the seed and friendly fire.
    pub environment: Environment,
    /// The most pellets in flight. A shot that does not fit is refused. Default 16,384.
    pub max_pellets: usize,
    /// Seconds of poses that are kept. An older shot meets the oldest. Default 2.
    pub history: f64,
}

impl Default for ResolverSettings {
    fn default() -> Self {
        Self { environment: Environment::default(), max_pellets: 16_384, history: 2.0 }
    }
}

/// What the game decides about one shot. None of it goes over the network.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terms {
    /// Multiplies its damage, splash included. Default 1.
    pub damage_scale: f64,
    /// The game's own value, such as a damage effect. It comes back on the server's events for the shot.
    pub tag: u64,
    /// Targets and movers that it passes through.
    pub ignore: [Option<ActorId>; 4],
    /// The team that it passes by; by default, that of the shooter's recorded pose.
    pub team: Option<Team>,
    /// How far the shooter's own body is ahead of the shot's time. Its splash meets the body there.
    pub body_lead: f64,
}

impl Terms {
    const PLAIN: Self = Self { damage_scale: 1.0, tag: 0, ignore: [None; 4], team: None, body_lead: 0.0 };
}

impl Default for Terms {
    fn default() -> Self {
        Self::PLAIN
    }
}

/// The part of the server that finds damage: it takes shots and poses, and gives hits and strikes.
///
/// Use it alone in single player, or where the game replicates shots its own way.
///
/// ```
/// use tracerline::*;
///
/// let mut weapons = Weapons::new();
/// let rail = weapons.add(Weapon::new("rail", Speed::Instant, 90.0))?;
/// let mut resolver = Resolver::new(weapons.clone(), ResolverSettings::default())?;
/// let body = [Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.5)];
/// resolver.record(0.0, &[Target::new(ActorId(2), [20.0, 0.0, 0.0], &body)])?;
///
/// let shot = Shooter::new(ActorId(1)).fire(&weapons, &Fire::new(rail, 0.0, [0.0; 3], [1.0, 0.0, 0.0]))?;
/// resolver.fire(&shot.unwrap(), &Terms::default())?;
/// resolver.step(&mut NoLevel);
/// assert!(matches!(resolver.events(), [Event::Hit(hit)] if hit.target == ActorId(2) && hit.damage == 90.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Resolver {
    weapons: Weapons,
    settings: ResolverSettings,
    history: History,
    /// The newest record at the last step. Every pellet that is not fresh has been flown up to it.
    resolved: f64,
    pellets: Pellets,
    fresh: Vec<u32>,
    alarms: Alarms,
    watch: Watch,
    due: Vec<u32>,
    /// Each is used again and again. Those in `returned` have traced far enough.
    scouts: Vec<Scout>,
    returned: Vec<u32>,
    batch: RayBatch,
    changes: Changes,
    splashes: Splashes,
    findings: Findings,
}

impl Resolver {
    /// A resolver with no poses and no shots.
    pub fn new(weapons: Weapons, settings: ResolverSettings) -> Result<Self, Error> {
        settings.environment.check()?;
        let capacity = limits::capacity("max_pellets", settings.max_pellets)?;
        Ok(Self {
            weapons,
            settings,
            history: History::new(settings.history)?,
            resolved: f64::NEG_INFINITY,
            pellets: Pellets::with_capacity(capacity),
            fresh: Vec::with_capacity(capacity.min(RESERVED)),
            alarms: Alarms::with_capacity(capacity),
            watch: Watch::with_capacity(capacity.min(RESERVED)),
            due: Vec::with_capacity(capacity.min(RESERVED)),
            scouts: Vec::with_capacity(MAX_SCOUTS),
            returned: Vec::with_capacity(MAX_SCOUTS),
            batch: RayBatch::new(),
            changes: Changes::new(),
            splashes: Splashes::new(),
            findings: Findings::new(),
        })
    }

    /// The weapon table.
    pub fn weapons(&self) -> &Weapons {
        &self.weapons
    }

    /// Appends a weapon in mid-match.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId, Error> {
        self.weapons.add(weapon)
    }

    /// Adds every target's pose at `time`. Flights are resolved up to the newest record, so record even an empty world.
    pub fn record(&mut self, time: f64, targets: &[Target<'_>]) -> Result<(), Error> {
        self.history.record(time, targets)
    }

    /// The recorded poses.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Starts a shot's flights. It is trusted: the checks on a client's request are the link's.
    pub fn fire(&mut self, shot: &Shot, terms: &Terms) -> Result<(), Error> {
        let entry = self.weapons.entry(shot.weapon)?;
        limits::within("the damage scale", terms.damage_scale, 0.0, 1e6)?;
        limits::within("the body's lead", terms.body_lead, 0.0, 60.0)?;
        let pellets = entry.weapon.pellets;
        if self.pellets.all.len() + pellets as usize > self.settings.max_pellets {
            return Err(Error::Full { limit: "max_pellets", capacity: self.settings.max_pellets });
        }
        let environment = &self.settings.environment;
        let viewpoint = Viewpoint::of(shot.id.shooter, shot.time(), &self.history, environment.friendly_fire);
        let team = terms.team.filter(|_| !environment.friendly_fire).or(viewpoint.team);
        let terms = Terms { team: None, body_lead: entry.weapon.splash.map_or(0.0, |_| terms.body_lead), ..*terms };
        let (style, rides) = (shot.style(), viewpoint.rides);
        for index in 0..pellets as u16 {
            let slot = self.pellets.all.insert(Pellet::new(shot, index, team, Dynamics { entry, environment }));
            if terms != Terms::PLAIN || style.is_some() || rides.is_some() {
                *self.pellets.extras_mut(slot) = Extras { terms, style, rides, ..Extras::PLAIN };
            }
            self.fresh.push(slot);
            self.pellets.all.prefetch_vacant(8);
        }
        Ok(())
    }

    /// Flies every pellet up to the newest record, and replaces the events and endings with what it finds.
    pub fn step(&mut self, level: &mut dyn Level) {
        self.findings.begin_step();
        let Some(newest) = self.history.newest_time() else { return };
        self.changes.forget_before(newest);
        let (now, previous) = (clock(newest), std::mem::replace(&mut self.resolved, newest));
        let mut watched_from = usize::MAX;
        if newest > previous {
            let sure = self.watch.look(&mut self.history, previous, |slot| {
                self.alarms.unset(slot);
                self.due.push(slot);
            });
            watched_from = if sure { self.due.len() } else { usize::MAX };
            self.alarms.ring(sure.then_some(now), &mut self.due);
        }
        let waited = self.due.len();
        self.due.append(&mut self.fresh);
        self.take_turns(waited, watched_from..waited, previous, level);
        self.splashes.resolve(newest, &self.history, &mut self.batch, level, &mut self.findings);
        self.findings.end_step();
    }

    /// The hits, strikes and blasts of the last step, in time order.
    pub fn events(&self) -> &[Event] {
        &self.findings.events
    }

    /// What viewers must be told about the last step.
    pub fn endings(&self) -> &[Ending] {
        &self.findings.endings
    }

    /// Says that the level has changed inside a box. Only flights that cross it are traced again.
    pub fn level_changed(&mut self, bounds: Bounds) -> Result<(), Error> {
        let bounds = bounds.check()?;
        self.changes.add(bounds, self.history.newest_time(), &mut self.findings.between_steps);
        self.due.extend(self.alarms.waiting());
        let now = clock(self.resolved);
        while let Some(slot) = self.due.pop() {
            let ((curve, swept), traced) = (self.progress(slot, self.resolved), self.pellets.all[slot].traced);
            if traced > swept && !self.pellets.extras(slot).wear().resting && curve.crosses(swept, traced, &bounds) {
                self.pellets.take_contact(slot);
                self.pellets.all[slot].traced = swept;
                self.alarms.set(slot, now);
                let ending = self.turn(slot).narrate(swept);
                self.findings.between_steps.extend(ending);
            }
        }
        self.watch.retain(|slot| !self.alarms.is_due(slot, now));
        Ok(())
    }

    /// Says that a shooter has left. Its shots keep their credit and team, but do not spare whoever takes its id.
    pub fn shooter_left(&mut self, shooter: ActorId) {
        let now = self.history.newest_time().unwrap_or(f64::NEG_INFINITY);
        for slot in self.alarms.waiting().chain(self.fresh.iter().copied()) {
            if self.pellets.all[slot].shot.shooter == shooter {
                let left = &mut self.pellets.extras_mut(slot).shooter_left;
                *left = left.min(now);
            }
        }
        self.splashes.shooter_left(shooter);
    }

    /// How many pellets are in flight, counting blasts that still wait for their shooter's body.
    pub fn in_flight(&self) -> usize {
        self.pellets.all.len() + self.splashes.waiting()
    }

    /// How many rays the level has been asked for so far.
    pub fn rays_cast(&self) -> u64 {
        self.batch.cast
    }

    /// The shot of each pellet that ended in the last step.
    pub(super) fn finished(&self) -> &[ShotId] {
        &self.findings.finished
    }

    /// The endings that level changes have caused since the last step. Any that are left come out with the next.
    pub(super) fn endings_between_steps(&mut self) -> &mut Vec<Ending> {
        &mut self.findings.between_steps
    }

    pub(super) fn keep_stretches(&mut self) {
        self.findings.stretches = Some(Vec::with_capacity(findings::EXPECTED));
    }

    /// What was flown in the last step, and the next stretch of each flight that is known to be clear.
    pub(super) fn stretches(&self) -> impl Iterator<Item = (ShotId, DVec3, DVec3)> {
        let ahead = self.alarms.waiting().map(|slot| {
            let (pellet, (curve, swept)) = (&self.pellets.all[slot], self.progress(slot, self.resolved));
            let end = swept + (pellet.traced - swept) / f64::from(curve.chords_in(pellet.traced - swept));
            (pellet.shot, curve.position(swept), curve.position(end))
        });
        self.findings.stretches.iter().flatten().copied().chain(ahead)
    }

    /// The first so many of those that are due have waited since the record at `previous`, and the rest are fresh.
    /// No target came near to those that are `watched`.
    fn take_turns(&mut self, waited: usize, watched: Range<usize>, previous: f64, level: &mut dyn Level) {
        let (cover, mut scouts, mut sent) = (CoverBounds::of(level), std::mem::take(&mut self.scouts), 0);
        for position in 0..self.due.len() {
            self.pellets.prefetch(&self.due[position..]);
            let (slot, watched) = (self.due[position], watched.contains(&position));
            let pellet = &self.pellets.all[slot];
            if watched && pellet.fizzles() && pellet.traced <= pellet.horizon(self.resolved) {
                self.findings.finished.push(pellet.shot);
                self.pellets.remove(slot);
                continue;
            }
            let (mut curve, swept) = self.progress(slot, if position < waited { previous } else { f64::NEG_INFINITY });
            let Some(errand) = self.turn(slot).fly(&mut curve, swept, watched) else { continue };
            match scouts.get_mut(sent) {
                Some(scout) => scout.send_again(slot, &curve, &errand),
                None => scouts.push(Scout::new(slot, &curve, &errand)),
            }
            self.set_out(sent as u32, &mut scouts[sent], &cover);
            sent = (sent + 1) % MAX_SCOUTS;
            if sent == 0 {
                self.run_scouts(&mut scouts, level, &cover);
            }
        }
        self.run_scouts(&mut scouts, level, &cover);
        self.scouts = scouts;
        self.due.clear();
    }

    /// A pellet's arc, and its age at the record of `time`.
    #[inline(always)]
    fn progress(&self, slot: u32, time: f64) -> (Curve, f64) {
        let pellet = &self.pellets.all[slot];
        let dynamics = Dynamics { entry: self.weapons.known(pellet.weapon), environment: &self.settings.environment };
        let curve = pellet.curve(self.pellets.extras(slot), dynamics);
        (curve, pellet.horizon(time).max(curve.start))
    }

    #[inline(always)]
    fn set_out(&mut self, index: u32, scout: &mut Scout, cover: &CoverBounds) {
        match scout.trace(cover) {
            Some(ray) => self.batch.push(index, ray),
            None => self.returned.push(index),
        }
    }

    /// Answers the scouts, with one batch of rays in each round, and lets each pellet fly on.
    #[inline(never)]
    fn run_scouts(&mut self, scouts: &mut [Scout], level: &mut dyn Level, cover: &CoverBounds) {
        while !self.batch.is_empty() || !self.returned.is_empty() {
            self.batch.cast_and_follow(level, |index, hit| {
                let (scout, environment) = (&mut scouts[index as usize], &self.settings.environment);
                let entry = || self.weapons.known(self.pellets.all[scout.slot].weapon);
                scout.flight.answer(hit, || Dynamics { entry: entry(), environment });
                let ray = scout.trace(cover);
                self.returned.extend(ray.is_none().then_some(index));
                ray
            });
            while let Some(index) = self.returned.pop() {
                let scout = &mut scouts[index as usize];
                let (slot, mut turn) = (scout.slot, self.turn(scout.slot));
                turn.hear(scout);
                if let Some(errand) = turn.fly(&mut scout.flight.curve, scout.swept, false) {
                    scout.send_again(slot, &{ scout.flight.curve }, &errand);
                    self.set_out(index, scout, cover);
                }
            }
        }
    }

    #[inline]
    fn turn(&mut self, slot: u32) -> Turn<'_> {
        let entry = self.weapons.known(self.pellets.all[slot].weapon);
        Turn {
            slot,
            newest: self.resolved,
            dynamics: Dynamics { entry, environment: &self.settings.environment },
            history: &self.history,
            pellets: &mut self.pellets,
            alarms: &mut self.alarms,
            watch: &mut self.watch,
            changes: &mut self.changes,
            splashes: &mut self.splashes,
            findings: &mut self.findings,
        }
    }
}
