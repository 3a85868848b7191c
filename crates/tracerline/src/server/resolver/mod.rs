//! Finds what shots hit, with rays and sweeps. It knows nothing of clients or packets.
//!
//! A pellet gets a turn only in the steps in which something can happen to it: when it starts, when it reaches the end
//! of what has been traced, and when the watch sees it near a target.

pub(crate) mod broadphase;
pub(crate) mod level_changes;
pub(crate) mod level_trace;
pub(crate) mod pellet;
pub(crate) mod pellet_step;
pub(crate) mod splash;
pub(crate) mod step_output;
pub(crate) mod wake_timers;

use std::ops::Range;

use glam::DVec3;

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::limits;
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::stretch::CoverBounds;
use crate::geometry::level::{Bounds, Level};
use crate::geometry::ray_batch::RayBatch;
use crate::model::ending::Ending;
use crate::model::environment::Environment;
use crate::model::shot::Shot;
use crate::model::target::Target;
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;
use crate::rewind::history::History;
use crate::rewind::sweep::FriendFilter;
use crate::server::event::Event;
use crate::server::resolver::broadphase::{Broadphase, clock};
use crate::server::resolver::level_changes::LevelChanges;
use crate::server::resolver::level_trace::{LevelTrace, MAX_TRACES};
use crate::server::resolver::pellet::{Pellet, PelletExtras, Pellets, RESERVED};
use crate::server::resolver::pellet_step::PelletStep;
use crate::server::resolver::splash::Splashes;
use crate::server::resolver::step_output::{EXPECTED, StepOutput};
use crate::server::resolver::wake_timers::WakeTimers;
use crate::server::terms::Terms;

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
    timers: WakeTimers,
    watch: Broadphase,
    due: Vec<u32>,
    /// Each is used again and again. Those in `returned` have traced far enough.
    scouts: Vec<LevelTrace>,
    returned: Vec<u32>,
    batch: RayBatch,
    changes: LevelChanges,
    splashes: Splashes,
    output: StepOutput,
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
            timers: WakeTimers::with_capacity(capacity),
            watch: Broadphase::with_capacity(capacity.min(RESERVED)),
            due: Vec::with_capacity(capacity.min(RESERVED)),
            scouts: Vec::with_capacity(MAX_TRACES),
            returned: Vec::with_capacity(MAX_TRACES),
            batch: RayBatch::new(),
            changes: LevelChanges::new(),
            splashes: Splashes::new(),
            output: StepOutput::new(),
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
        let friends = FriendFilter::of(shot.id.shooter, shot.time(), &self.history, environment.friendly_fire);
        let team = terms.team.filter(|_| !environment.friendly_fire).or(friends.team);
        let terms = Terms { team: None, body_lead: entry.weapon.splash.map_or(0.0, |_| terms.body_lead), ..*terms };
        let (style, rides) = (shot.style(), friends.rides);
        for index in 0..pellets as u16 {
            let slot = self.pellets.all.insert(Pellet::new(shot, index, team, Dynamics { entry, environment }));
            if terms != Terms::PLAIN || style.is_some() || rides.is_some() {
                *self.pellets.extras_mut(slot) = PelletExtras { terms, style, rides, ..PelletExtras::PLAIN };
            }
            self.fresh.push(slot);
            self.pellets.all.prefetch_vacant(8);
        }
        Ok(())
    }

    /// Flies every pellet up to the newest record, and replaces the events and endings with what it finds.
    pub fn step(&mut self, level: &mut dyn Level) {
        self.output.begin_step();
        let Some(newest) = self.history.newest_time() else { return };
        self.changes.forget_before(newest);
        let (now, previous) = (clock(newest), std::mem::replace(&mut self.resolved, newest));
        let mut watched_from = usize::MAX;
        if newest > previous {
            let sure = self.watch.look(&self.history, previous, |slot| {
                self.timers.unset(slot);
                self.due.push(slot);
            });
            watched_from = if sure { self.due.len() } else { usize::MAX };
            self.timers.ring(sure.then_some(now), &mut self.due);
        }
        let waited = self.due.len();
        self.due.append(&mut self.fresh);
        self.take_turns(waited, watched_from..waited, previous, level);
        self.splashes.resolve(newest, &self.history, &mut self.batch, level, &mut self.output);
        self.output.end_step();
    }

    /// The hits, strikes and blasts of the last step, in time order.
    pub fn events(&self) -> &[Event] {
        &self.output.events
    }

    /// What viewers must be told about the last step.
    pub fn endings(&self) -> &[Ending] {
        &self.output.endings
    }

    /// Says that the level has changed inside a box. Only flights that cross it are traced again.
    pub fn level_changed(&mut self, bounds: Bounds) -> Result<(), Error> {
        let bounds = bounds.check()?;
        self.changes.add(bounds, self.history.newest_time(), &mut self.output.between_steps);
        self.due.extend(self.timers.waiting());
        let now = clock(self.resolved);
        while let Some(slot) = self.due.pop() {
            let ((curve, swept), traced) = (self.progress(slot, self.resolved), self.pellets.all[slot].traced);
            if traced > swept && !self.pellets.extras(slot).wear().resting && curve.crosses(swept, traced, &bounds) {
                self.pellets.take_contact(slot);
                self.pellets.all[slot].traced = swept;
                self.timers.set(slot, now);
                let ending = self.turn(slot).narrate(swept);
                self.output.between_steps.extend(ending);
            }
        }
        self.watch.retain(|slot| !self.timers.is_due(slot, now));
        Ok(())
    }

    /// Says that a shooter has left. Its shots keep their credit and team, but do not spare whoever takes its id.
    pub fn shooter_left(&mut self, shooter: ActorId) {
        let now = self.history.newest_time().unwrap_or(f64::NEG_INFINITY);
        for slot in self.timers.waiting().chain(self.fresh.iter().copied()) {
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
    pub(crate) fn finished(&self) -> &[ShotId] {
        &self.output.finished
    }

    /// The endings that level changes have caused since the last step. Any that are left come out with the next.
    pub(crate) fn endings_between_steps(&mut self) -> &mut Vec<Ending> {
        &mut self.output.between_steps
    }

    pub(crate) fn keep_stretches(&mut self) {
        self.output.stretches = Some(Vec::with_capacity(EXPECTED));
    }

    /// What was flown in the last step, and the next stretch of each flight that is known to be clear.
    pub(crate) fn stretches(&self) -> impl Iterator<Item = (ShotId, DVec3, DVec3)> {
        let ahead = self.timers.waiting().map(|slot| {
            let (pellet, (curve, swept)) = (&self.pellets.all[slot], self.progress(slot, self.resolved));
            let end = swept + (pellet.traced - swept) / f64::from(curve.chords_in(pellet.traced - swept));
            (pellet.shot, curve.position(swept), curve.position(end))
        });
        self.output.stretches.iter().flatten().copied().chain(ahead)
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
                self.output.finished.push(pellet.shot);
                self.pellets.remove(slot);
                continue;
            }
            let (mut curve, swept) = self.progress(slot, if position < waited { previous } else { f64::NEG_INFINITY });
            let Some(request) = self.turn(slot).fly(&mut curve, swept, watched) else { continue };
            match scouts.get_mut(sent) {
                Some(scout) => scout.send_again(slot, &curve, &request),
                None => scouts.push(LevelTrace::new(slot, &curve, &request)),
            }
            self.set_out(sent as u32, &mut scouts[sent], &cover);
            sent = (sent + 1) % MAX_TRACES;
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
    fn set_out(&mut self, index: u32, scout: &mut LevelTrace, cover: &CoverBounds) {
        match scout.trace(cover) {
            Some(ray) => self.batch.push(index, ray),
            None => self.returned.push(index),
        }
    }

    /// Answers the scouts, with one batch of rays in each round, and lets each pellet fly on.
    #[inline(never)]
    fn run_scouts(&mut self, scouts: &mut [LevelTrace], level: &mut dyn Level, cover: &CoverBounds) {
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
                if let Some(request) = turn.fly(&mut scout.flight.curve, scout.swept, false) {
                    scout.send_again(slot, &{ scout.flight.curve }, &request);
                    self.set_out(index, scout, cover);
                }
            }
        }
    }

    #[inline]
    fn turn(&mut self, slot: u32) -> PelletStep<'_> {
        let entry = self.weapons.known(self.pellets.all[slot].weapon);
        PelletStep {
            slot,
            newest: self.resolved,
            dynamics: Dynamics { entry, environment: &self.settings.environment },
            history: &self.history,
            pellets: &mut self.pellets,
            timers: &mut self.timers,
            watch: &mut self.watch,
            changes: &mut self.changes,
            splashes: &mut self.splashes,
            output: &mut self.output,
        }
    }
}
