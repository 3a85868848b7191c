//! Finds what shots hit, with rays and sweeps. It knows nothing of clients or packets.

mod changes;
mod findings;
mod pellet;
mod splash;

use glam::DVec3;

use super::Event;
use crate::flight::{Dynamics, RayBatch};
use crate::store::{Chains, Slab};
use crate::world::{Body, Viewpoint};
use crate::{ActorId, Bounds, Ending, Environment, Error, History, Level, Shot, ShotId, Target, Team, Weapon};
use crate::{WeaponId, Weapons, limits};
use changes::Changes;
use findings::Findings;
use pellet::{Pellet, Progress, Scene};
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

impl Default for Terms {
    fn default() -> Self {
        Self { damage_scale: 1.0, tag: 0, ignore: [None; 4], team: None, body_lead: 0.0 }
    }
}

/// A shot with pellets in flight.
#[derive(Clone, Copy, Debug)]
struct LiveShot {
    shot: Shot,
    terms: Terms,
    viewpoint: Viewpoint,
    /// After this time the shooter's id belongs to someone else.
    shooter_left: f64,
    pellets: u32,
}

impl LiveShot {
    fn is_shooter(&self, body: &Body, time: f64) -> bool {
        body.id == self.viewpoint.shooter && time <= self.shooter_left
    }

    fn meets(&self, body: &Body, time: f64) -> bool {
        !self.is_shooter(body, time) && !self.viewpoint.spares(body) && !self.terms.ignore.contains(&Some(body.id))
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
    shots: Slab<LiveShot>,
    pellets: Vec<Pellet>,
    /// The targets that each pellet has hit.
    struck: Chains<ActorId>,
    batch: RayBatch,
    answered: Vec<u32>,
    ended: Vec<u32>,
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
            shots: Slab::with_capacity(capacity),
            pellets: Vec::with_capacity(capacity),
            struck: Chains::with_capacity(capacity),
            batch: RayBatch::new(),
            answered: Vec::with_capacity(capacity),
            ended: Vec::with_capacity(capacity),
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
        if self.pellets.len() + pellets as usize > self.settings.max_pellets {
            return Err(Error::Full { limit: "max_pellets", capacity: self.settings.max_pellets });
        }
        let environment = &self.settings.environment;
        let mut viewpoint = Viewpoint::of(shot.id.shooter, shot.time(), &self.history, environment.friendly_fire);
        viewpoint.team = terms.team.filter(|_| !environment.friendly_fire).or(viewpoint.team);
        let live = LiveShot { shot: *shot, terms: *terms, viewpoint, shooter_left: f64::INFINITY, pellets };
        let slot = self.shots.insert(live);
        let dynamics = Dynamics { entry, environment };
        self.pellets.extend((0..pellets as u16).map(|index| Pellet::launch(slot, shot, index, dynamics)));
        Ok(())
    }

    /// Flies every pellet up to the newest record, and replaces the events and endings with what it finds.
    pub fn step(&mut self, level: &mut dyn Level) {
        self.findings.begin_step();
        let Some(newest) = self.history.newest_time() else { return };
        self.changes.forget_before(newest);
        (0..self.pellets.len() as u32).for_each(|index| self.advance(index, newest));
        while !self.batch.is_empty() {
            self.batch.cast(level, |index, hit| {
                let pellet = &mut self.pellets[index as usize];
                let entry = self.weapons.known(self.shots[pellet.shot].shot.weapon);
                pellet.flight.answer(hit, Dynamics { entry, environment: &self.settings.environment });
                self.answered.push(index);
            });
            while let Some(index) = self.answered.pop() {
                self.advance(index, newest);
            }
        }
        self.splashes.resolve(newest, &self.history, &mut self.batch, level, &mut self.findings);
        self.remove_ended();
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
        for pellet in &mut self.pellets {
            let live = &self.shots[pellet.shot];
            let dynamics =
                Dynamics { entry: self.weapons.known(live.shot.weapon), environment: &self.settings.environment };
            self.findings.between_steps.extend(pellet.level_changed(&bounds, live, dynamics));
        }
        Ok(())
    }

    /// Says that a shooter has left. Its shots keep their credit and team, but do not spare whoever takes its id.
    pub fn shooter_left(&mut self, shooter: ActorId) {
        let now = self.history.newest_time().unwrap_or(f64::NEG_INFINITY);
        for live in self.shots.slots_mut().iter_mut().filter(|live| live.shot.id.shooter == shooter) {
            live.shooter_left = live.shooter_left.min(now);
        }
        self.splashes.shooter_left(shooter);
    }

    /// How many pellets are in flight, counting blasts that still wait for their shooter's body.
    pub fn in_flight(&self) -> usize {
        self.pellets.len() + self.splashes.waiting()
    }

    /// How many rays the level has been asked for so far.
    pub fn rays_cast(&self) -> u64 {
        self.batch.cast
    }

    /// The shots whose last pellet ended in the last step.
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

    /// What was flown in the last step, and what has been traced ahead.
    pub(super) fn stretches(&self) -> impl Iterator<Item = (ShotId, DVec3, DVec3)> {
        let ahead = self.pellets.iter().map(|pellet| (self.shots[pellet.shot].shot.id, pellet.flight.chord));
        self.findings.stretches.iter().flatten().copied().chain(ahead.map(|(id, chord)| (id, chord.from, chord.to)))
    }

    fn advance(&mut self, index: u32, newest: f64) {
        let pellet = &mut self.pellets[index as usize];
        let live = &self.shots[pellet.shot];
        let mut scene = Scene {
            live,
            dynamics: Dynamics { entry: self.weapons.known(live.shot.weapon), environment: &self.settings.environment },
            history: &self.history,
            struck: &mut self.struck,
            changes: &mut self.changes,
            splashes: &mut self.splashes,
            findings: &mut self.findings,
        };
        match pellet.advance(newest, &mut scene) {
            Progress::NeedsRay(ray) => self.batch.push(index, ray),
            Progress::Ended => self.ended.push(index),
            Progress::CaughtUp => {}
        }
    }

    fn remove_ended(&mut self) {
        self.ended.sort_unstable();
        while let Some(index) = self.ended.pop() {
            let mut pellet = self.pellets.swap_remove(index as usize);
            self.struck.clear(&mut pellet.struck);
            let live = &mut self.shots[pellet.shot];
            live.pellets -= 1;
            if live.pellets == 0 {
                self.findings.finished.push(live.shot.id);
                self.shots.remove(pellet.shot);
            }
        }
    }
}
