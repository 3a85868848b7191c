//! Finds what shots hit, with rays and sweeps. It knows nothing of clients or packets.
//!
//! A pellet sleeps through the steps in which nothing can happen to it. It is stepped when it is fired, when it reaches
//! the end of what has been traced, and when the broadphase finds it near a target.

pub(crate) mod broadphase;
pub(crate) mod claims;
pub(crate) mod level_changes;
pub(crate) mod level_trace;
pub(crate) mod pellet;
pub(crate) mod pellet_step;
pub(crate) mod splash;
pub(crate) mod step_output;
pub(crate) mod wake_timers;

use glam::DVec3;

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::limits;
use crate::flight::cover_bounds::CoverBounds;
use crate::flight::curve::{Curve, Dynamics};
use crate::geometry::level::{Bounds, Level};
use crate::geometry::ray_batch::RayBatch;
use crate::model::claim::{ClaimBatch, ClaimReceipt, ClaimSettings, Tolerance};
use crate::model::ending::Ending;
use crate::model::environment::Environment;
use crate::model::shot::Shot;
use crate::model::target::Target;
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;
use crate::rewind::history::History;
use crate::rewind::sweep::FriendFilter;
use crate::server::event::Event;
use crate::server::resolver::broadphase::{Broadphase, Culled};
use crate::server::resolver::claims::book::ClaimBook;
use crate::server::resolver::claims::conduct::ClaimCounts;
use crate::server::resolver::claims::hearing::SHORT_WAIT;
use crate::server::resolver::claims::open_pellet::OpenPellet;
use crate::server::resolver::level_changes::LevelChanges;
use crate::server::resolver::level_trace::{LevelTrace, MAX_TRACES};
use crate::server::resolver::pellet::{Due, Pellet, PelletExtras, Pellets, RESERVED, TraceEnd, Wake};
use crate::server::resolver::pellet_step::{PelletStep, Targets};
use crate::server::resolver::splash::Splashes;
use crate::server::resolver::step_output::{EXPECTED, StepOutput};
use crate::server::resolver::wake_timers::{WakeTimers, timer_reading};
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
    /// Turns claims on. Off by default.
    pub claims: Option<ClaimSettings>,
}

impl Default for ResolverSettings {
    fn default() -> Self {
        Self { environment: Environment::default(), max_pellets: 16_384, history: 2.0, claims: None }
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
    /// The newest record at the last step. Every sleeping pellet has been flown up to it.
    resolved: f64,
    /// Between steps each is in `fired` or in `resumed`, asleep with its timer set, or waiting in the book of claims.
    pellets: Pellets,
    fired: Vec<u32>,
    resumed: Vec<u32>,
    timers: WakeTimers,
    /// Holds only sleeping pellets.
    broadphase: Broadphase,
    /// The pellets of this step. Empty between steps.
    due: Vec<Due>,
    /// Reused from round to round, so the list only grows.
    traces: Vec<LevelTrace>,
    /// Those of the traces that need no more rays.
    finished_traces: Vec<u32>,
    batch: RayBatch,
    changes: LevelChanges,
    splashes: Splashes,
    output: StepOutput,
    claims: Option<Box<ClaimBook>>,
}

impl Resolver {
    /// A resolver with no poses and no shots.
    pub fn new(weapons: Weapons, settings: ResolverSettings) -> Result<Self, Error> {
        settings.environment.check()?;
        settings.claims.iter().try_for_each(ClaimSettings::check)?;
        let capacity = limits::capacity("max_pellets", settings.max_pellets)?;
        Ok(Self {
            weapons,
            settings,
            history: History::new(settings.history)?,
            resolved: f64::NEG_INFINITY,
            pellets: Pellets::with_capacity(capacity),
            fired: Vec::with_capacity(capacity.min(RESERVED)),
            resumed: Vec::with_capacity(if settings.claims.is_some() { capacity.min(RESERVED) } else { 0 }),
            timers: WakeTimers::with_capacity(capacity),
            broadphase: Broadphase::with_capacity(capacity.min(RESERVED)),
            due: Vec::with_capacity(capacity.min(RESERVED)),
            traces: Vec::with_capacity(MAX_TRACES),
            finished_traces: Vec::with_capacity(MAX_TRACES),
            batch: RayBatch::new(),
            changes: LevelChanges::new(),
            splashes: Splashes::new(),
            output: StepOutput::new(),
            claims: settings.claims.map(|claims| Box::new(ClaimBook::new(claims, capacity.min(RESERVED)))),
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

    /// Starts a shot's flights. It is trusted, so a player's shot should pass the link or [`Checks`](crate::Checks) first.
    pub fn fire(&mut self, shot: &Shot, terms: &Terms) -> Result<(), Error> {
        let entry = self.weapons.entry(shot.weapon)?;
        limits::within("the damage scale", terms.damage_scale, 0.0, 1e6)?;
        limits::within("the body's lead", terms.body_lead, 0.0, 60.0)?;
        terms.claims.iter().try_for_each(Tolerance::check)?;
        let pellets = entry.weapon.pellets;
        if self.pellets.all.len() + pellets as usize > self.settings.max_pellets {
            return Err(Error::Full { limit: "max_pellets", capacity: self.settings.max_pellets });
        }
        let environment = &self.settings.environment;
        let dynamics = Dynamics { entry, environment };
        let open = match &mut self.claims {
            Some(book) => book.template(shot, terms, entry, self.history.newest_time())?,
            None => None,
        };
        let friends = FriendFilter::of(shot.id.shooter, shot.time(), &self.history, environment.friendly_fire);
        let team = terms.team.filter(|_| !environment.friendly_fire).or(friends.team);
        // What has been used up or will not be read is cleared, so that most pellets need no extras.
        let body_lead = if entry.weapon.splash.is_some() { terms.body_lead } else { 0.0 };
        let terms = Terms { team: None, body_lead, claims: None, rewind_left: f64::INFINITY, ..*terms };
        let (style, rides) = (shot.style(), friends.rides);
        let needs_extras = terms != Terms::DEFAULT || style.is_some() || rides.is_some();
        for index in 0..pellets as u16 {
            let slot = self.pellets.all.insert(Pellet::new(shot, index, team, dynamics));
            if needs_extras {
                *self.pellets.extras_mut(slot) = PelletExtras { terms, style, rides, ..PelletExtras::NONE };
            }
            if let (Some(book), Some(open)) = (&mut self.claims, &open) {
                let leg = self.pellets.all[slot].first_leg();
                self.pellets.extras_mut(slot).open = Some(book.open(index, OpenPellet { slot, leg, ..*open }));
            }
            self.fired.push(slot);
            self.pellets.all.prefetch_vacant(8);
        }
        Ok(())
    }

    /// Flies every pellet up to the newest record, and replaces the events and endings with what it finds.
    pub fn step(&mut self, level: &mut dyn Level) {
        self.output.begin_step();
        let Some(newest) = self.history.newest_time() else { return };
        self.changes.forget_before(newest);
        let previous = std::mem::replace(&mut self.resolved, newest);
        self.wake_for_claims();
        if newest > previous {
            self.wake_sleepers(previous);
        }
        self.due.extend(self.fired.drain(..).map(|slot| Due { slot, wake: Wake::Fired }));
        self.step_pellets(previous, level);
        self.splashes.resolve(newest, &self.history, &mut self.batch, level, &mut self.output);
        self.output.end_step();
    }

    /// Takes what [`TracerPool::take_claims`](crate::TracerPool::take_claims) wrote on a shooter's machine.
    ///
    /// Only shots whose [`Terms::claims`] is given wait for it. A repeat changes nothing.
    pub fn receive_claims(&mut self, shooter: ActorId, bytes: &[u8]) -> Result<(), Error> {
        let book = self.claims.as_deref_mut().ok_or(Error::ClaimsOff)?;
        book.take_bytes(shooter, bytes)
    }

    /// What a shooter has claimed, and whether it seems to cheat. `None` until it has fired or claimed with claims on.
    pub fn claim_counts(&self, shooter: ActorId) -> Option<&ClaimCounts> {
        self.claims.as_ref()?.counts(shooter)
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
        let now = timer_reading(self.resolved);
        self.due.extend(self.timers.sleeping().map(|slot| Due { slot, wake: Wake::Unchecked }));
        self.due.extend(paused(&self.resumed, self.claims.as_deref()).map(|slot| Due { slot, wake: Wake::Resumed }));
        while let Some(Due { slot, wake }) = self.due.pop() {
            let (curve, swept) = self.progress(slot, self.resolved);
            let traced = self.pellets.all[slot].traced;
            let resting = self.pellets.extras(slot).wear().resting;
            if traced > swept && !resting && curve.crosses(swept, traced, &bounds) {
                self.pellets.forget_trace(slot, swept);
                if wake != Wake::Resumed {
                    self.timers.set(slot, now);
                }
                let ending = self.pellet_step(slot).take_over_tracing(swept);
                self.output.between_steps.extend(ending);
            }
        }
        self.broadphase.retain(|slot| !self.timers.is_due(slot, now));
        Ok(())
    }

    /// Says that a shooter has left. Its shots keep their credit and team, but do not spare whoever takes its id.
    pub fn shooter_left(&mut self, shooter: ActorId) {
        let now = self.history.newest_time().unwrap_or(f64::NEG_INFINITY);
        let slots = self
            .timers
            .sleeping()
            .chain(self.fired.iter().copied())
            .chain(paused(&self.resumed, self.claims.as_deref()));
        let its_own = slots.filter(|&slot| self.pellets.all[slot].shot.shooter == shooter);
        self.due.extend(its_own.map(|slot| Due { slot, wake: Wake::Unchecked }));
        let endings = self.output.endings.len();
        while let Some(Due { slot, .. }) = self.due.pop() {
            let extras = self.pellets.extras_mut(slot);
            extras.shooter_left = extras.shooter_left.min(now);
            if let (Some(book), Some(index)) = (&mut self.claims, extras.open)
                && book.stop_waiting(index)
            {
                self.resumed.push(slot);
            }
            self.pellet_step(slot).close();
        }
        // The holds that this has undone belong to the next step.
        self.output.between_steps.extend(self.output.endings.drain(endings..));
        if let Some(book) = &mut self.claims {
            book.forget(shooter);
        }
        self.splashes.shooter_left(shooter);
    }

    /// How many pellets are in flight, counting blasts that still wait for their shooter's body.
    pub fn in_flight(&self) -> usize {
        self.pellets.all.len() + self.splashes.waiting()
    }

    /// How many rays the level has been asked for so far.
    pub fn rays_cast(&self) -> u64 {
        self.batch.cast + self.claims.as_ref().map_or(0, |book| book.batch.cast)
    }

    /// The shot of each pellet that ended in the last step.
    pub(crate) fn finished(&self) -> &[ShotId] {
        &self.output.finished
    }

    /// The endings that level changes have caused since the last step. Any that are left come out with the next.
    pub(crate) fn endings_between_steps(&mut self) -> &mut Vec<Ending> {
        &mut self.output.between_steps
    }

    /// Makes room for a shooter's claims, so that its first shot allocates nothing.
    pub(crate) fn expect_claims(&mut self, shooter: ActorId) -> Result<(), Error> {
        self.claims.iter_mut().try_for_each(|book| book.enrol(shooter).map(drop))
    }

    /// Gives how much of the shooter's word there now is, if claims are on.
    pub(crate) fn take_claims(&mut self, shooter: ActorId, batch: &ClaimBatch) -> Result<Option<ClaimReceipt>, Error> {
        self.claims.as_deref_mut().map_or(Ok(None), |book| book.take(shooter, batch))
    }

    /// The shot of each pellet that waits for a word about its first moments, which will come soon after the shot did.
    pub(crate) fn briefly_waiting(&self) -> impl Iterator<Item = ShotId> {
        let waits = self.claims.iter().flat_map(|book| book.waits());
        waits.filter(|wait| wait.needs <= SHORT_WAIT).map(|wait| wait.shot)
    }

    pub(crate) fn keep_stretches(&mut self) {
        self.output.stretches = Some(Vec::with_capacity(EXPECTED));
    }

    /// What was flown in the last step, and the next stretch of each flight that is known to be clear.
    pub(crate) fn stretches(&self) -> impl Iterator<Item = (ShotId, DVec3, DVec3)> {
        let ahead = self.timers.sleeping().map(|slot| {
            let pellet = &self.pellets.all[slot];
            let (curve, swept) = self.progress(slot, self.resolved);
            let end = swept + (pellet.traced - swept) / f64::from(curve.chords_in(pellet.traced - swept));
            (pellet.shot, curve.position(swept), curve.position(end))
        });
        self.output.stretches.iter().flatten().copied().chain(ahead)
    }

    /// Lists the pellets that have a new claim, and those whose wait is over.
    fn wake_for_claims(&mut self) {
        let Some(book) = &mut self.claims else { return };
        book.deliver(self.resolved, |slot| {
            if self.timers.is_set(slot) {
                self.timers.unset(slot);
                self.due.push(Due { slot, wake: Wake::Unchecked });
            }
        });
        if !self.due.is_empty() {
            self.broadphase.retain(|slot| self.timers.is_set(slot));
        }
        book.resume(self.resolved, |slot| self.resumed.push(slot));
        self.due.extend(self.resumed.drain(..).map(|slot| Due { slot, wake: Wake::Resumed }));
    }

    /// Lists the sleeping pellets to which something may have happened since the record at `previous`.
    fn wake_sleepers(&mut self, previous: f64) {
        let culled = self.broadphase.cull(&self.history, previous, |slot| {
            self.timers.unset(slot);
            self.due.push(Due { slot, wake: Wake::Unchecked });
        });
        match culled {
            Culled::Some => {
                let now = timer_reading(self.resolved);
                self.timers.expire(now, |slot| self.due.push(Due { slot, wake: Wake::InTheClear }));
            }
            Culled::None => self.timers.expire_all(|slot| self.due.push(Due { slot, wake: Wake::Unchecked })),
        }
    }

    /// Flies the pellets that are due. Those that need rays are gathered, so that the level gets them in batches.
    fn step_pellets(&mut self, previous: f64, level: &mut dyn Level) {
        let cover = CoverBounds::of(level);
        let mut traces = std::mem::take(&mut self.traces);
        let mut open_traces = 0;
        for position in 0..self.due.len() {
            self.pellets.prefetch(&self.due[position..]);
            let Due { slot, wake } = self.due[position];
            let pellet = &self.pellets.all[slot];
            let runs_out = pellet.trace_end == TraceEnd::Fizzles && pellet.traced <= pellet.age_at(self.resolved);
            if wake == Wake::InTheClear && runs_out {
                self.output.finished.push(pellet.shot);
                self.pellets.remove(slot);
                continue;
            }
            let (mut curve, slept_at) = self.progress(slot, previous);
            let (swept, targets) = match wake {
                Wake::Fired => (curve.start, Targets::Unchecked),
                Wake::Unchecked => (slept_at, Targets::Unchecked),
                Wake::InTheClear => (slept_at, Targets::RuledOut),
                Wake::Resumed => (self.pellets.extras(slot).paused_at, Targets::Awaited),
            };
            let Some(request) = self.pellet_step(slot).fly(&mut curve, swept, targets, level) else { continue };
            match traces.get_mut(open_traces) {
                Some(trace) => trace.restart(slot, &curve, &request),
                None => traces.push(LevelTrace::new(slot, &curve, &request)),
            }
            self.queue_trace(open_traces as u32, &mut traces[open_traces], &cover);
            open_traces += 1;
            if open_traces == MAX_TRACES {
                self.run_traces(&mut traces, level, &cover);
                open_traces = 0;
            }
        }
        self.run_traces(&mut traces, level, &cover);
        self.traces = traces;
        self.due.clear();
    }

    /// A pellet's arc, and its age at the record of `time`.
    #[inline(always)]
    fn progress(&self, slot: u32, time: f64) -> (Curve, f64) {
        let pellet = &self.pellets.all[slot];
        let dynamics = Dynamics { entry: self.weapons.known(pellet.weapon), environment: &self.settings.environment };
        let curve = pellet.curve(self.pellets.extras(slot), dynamics);
        (curve, pellet.age_at(time).max(curve.start))
    }

    #[inline(always)]
    fn queue_trace(&mut self, index: u32, trace: &mut LevelTrace, cover: &CoverBounds) {
        match trace.next_ray(cover) {
            Some(ray) => self.batch.push(index, ray),
            None => self.finished_traces.push(index),
        }
    }

    /// Casts one batch of rays in each round, and lets each pellet whose trace is finished fly on.
    #[inline(never)]
    fn run_traces(&mut self, traces: &mut [LevelTrace], level: &mut dyn Level, cover: &CoverBounds) {
        while !self.batch.is_empty() || !self.finished_traces.is_empty() {
            self.batch.cast_and_follow(level, |index, hit| {
                let trace = &mut traces[index as usize];
                // Only a ray that hits needs the weapon, and looking it up costs a cache miss.
                let dynamics = || Dynamics {
                    entry: self.weapons.known(self.pellets.all[trace.slot].weapon),
                    environment: &self.settings.environment,
                };
                trace.flight.answer(hit, dynamics);
                let ray = trace.next_ray(cover);
                if ray.is_none() {
                    self.finished_traces.push(index);
                }
                ray
            });
            while let Some(index) = self.finished_traces.pop() {
                let trace = &mut traces[index as usize];
                let mut step = self.pellet_step(trace.slot);
                step.take_trace(trace);
                if let Some(request) = step.fly(&mut trace.flight.curve, trace.swept, Targets::Unchecked, level) {
                    let curve = trace.flight.curve;
                    trace.restart(trace.slot, &curve, &request);
                    self.queue_trace(index, trace, cover);
                }
            }
        }
    }

    #[inline]
    fn pellet_step(&mut self, slot: u32) -> PelletStep<'_> {
        let entry = self.weapons.known(self.pellets.all[slot].weapon);
        PelletStep {
            slot,
            newest: self.resolved,
            dynamics: Dynamics { entry, environment: &self.settings.environment },
            history: &self.history,
            pellets: &mut self.pellets,
            timers: &mut self.timers,
            broadphase: &mut self.broadphase,
            changes: &mut self.changes,
            splashes: &mut self.splashes,
            output: &mut self.output,
            claims: self.claims.as_deref_mut(),
        }
    }
}

/// The pellets that have stopped to wait for their shooters, and have not flown on yet.
fn paused<'a>(resumed: &'a [u32], claims: Option<&'a ClaimBook>) -> impl Iterator<Item = u32> + 'a {
    resumed.iter().copied().chain(claims.into_iter().flat_map(ClaimBook::waits).map(|wait| wait.slot))
}
