//! Finds what shots hit, with rays and sweeps. It knows nothing of clients or packets.

pub(crate) mod airspace;
pub(crate) mod appointments;
pub(crate) mod broadphase;
pub(crate) mod bursting;
pub(crate) mod changing;
pub(crate) mod claims;
pub(crate) mod controls;
pub(crate) mod firing;
pub(crate) mod flights;
pub(crate) mod fly;
pub(crate) mod grid_point;
pub(crate) mod level_changes;
pub(crate) mod level_trace;
pub(crate) mod meeting;
pub(crate) mod orders;
pub(crate) mod outline;
pub(crate) mod pellet;
pub(crate) mod pellet_step;
pub(crate) mod pellets;
pub(crate) mod query;
pub(crate) mod regions;
pub(crate) mod retracing;
pub(crate) mod settings;
pub(crate) mod splash;
pub(crate) mod state;
pub(crate) mod step_output;
pub(crate) mod stretch;
pub(crate) mod support;
pub(crate) mod wake_timers;

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::geometry::level::{Bounds, Level};
use crate::model::change::Change;
use crate::model::claim::{ClaimBatch, ClaimReceipt};
use crate::model::command::{Command, MAX_COMMANDS};
use crate::model::ending::Ending;
use crate::model::shot::Shot;
use crate::model::target::Target;
use crate::model::warning::{Warning, Warnings};
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;
use crate::rewind::history::History;
use crate::server::event::Event;
use crate::server::mistakes::{ReadMark, ZoneCheck};
use crate::server::resolver::claims::conduct::ClaimCounts;
#[cfg(feature = "record")]
use crate::server::resolver::claims::finding::Finding;
use crate::server::resolver::claims::hearing::SHORT_WAIT;
use crate::server::resolver::flights::Flights;
use crate::server::resolver::query::Projectiles;
use crate::server::resolver::settings::ResolverSettings;
use crate::server::resolver::step_output::EXPECTED;
use crate::server::resolver::stretch::Stretch;
use crate::server::rules::{NoRules, Rules};
use crate::server::terms::Terms;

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
    flights: Flights,
    zones: ZoneCheck,
    events_read: ReadMark,
    warnings: Warnings,
}

impl Resolver {
    /// A resolver with no poses and no shots.
    pub fn new(weapons: Weapons, settings: ResolverSettings) -> Result<Self, Error> {
        let flights = Flights::new(weapons, settings)?;
        Ok(Self { flights, zones: ZoneCheck::new(), events_read: ReadMark::default(), warnings: Warnings::default() })
    }

    /// The weapon table.
    pub fn weapons(&self) -> &Weapons {
        &self.flights.weapons
    }

    /// Appends a weapon in mid-match.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId, Error> {
        self.flights.weapons.add(weapon)
    }

    /// Adds every target's pose at `time`. Flights are resolved up to the newest record, so record even an empty world.
    pub fn record(&mut self, time: f64, targets: &[Target<'_>]) -> Result<(), Error> {
        self.flights.history.record(time, targets)
    }

    /// The recorded poses.
    pub fn history(&self) -> &History {
        &self.flights.history
    }

    /// Starts a shot's flights. It is trusted, so a player's shot should pass the link or [`Checks`](crate::Checks) first.
    pub fn fire(&mut self, shot: &Shot, terms: &Terms) -> Result<(), Error> {
        self.flights.fire(shot, terms)?;
        self.zones.fired(shot.weapon, &self.flights.weapons, &self.flights.history, &mut self.warnings);
        Ok(())
    }

    /// Flies every pellet up to the newest record, and replaces the events and endings with what it finds.
    pub fn step(&mut self, level: &mut dyn Level) {
        self.step_with(level, &mut NoRules);
    }

    /// As [`Self::step`], with the game's own rules. Only [`Rules::meet`] is called.
    pub fn step_with(&mut self, level: &mut dyn Level, rules: &mut impl Rules) {
        self.events_read.replace(&self.flights.output.events, &mut self.warnings);
        self.flights.step(level, rules);
    }

    /// Changes one pellet of a shot in flight, or with `None` all of them. The step that reaches `time` does it.
    ///
    /// A time that has passed is rewound to, but never past a hit. A pellet that ends before `time` is not changed.
    pub fn change(&mut self, shot: ShotId, pellet: Option<u16>, time: f64, change: Change) -> Result<(), Error> {
        self.flights.change(shot, pellet, time, change)
    }

    /// The pellets in flight, as they are at `time`.
    pub fn projectiles_at(&self, time: f64) -> Result<Projectiles<'_>, Error> {
        Projectiles::new(&self.flights, time)
    }

    /// Says that an actor died at `time`: what is stuck to it drops, and what homes on it loses its lock.
    ///
    /// That happens by itself to a target that leaves the record, loses its hitboxes or gets a new `life`.
    pub fn died(&mut self, actor: ActorId, time: f64) -> Result<(), Error> {
        self.flights.died(actor, time)
    }

    /// Takes what `TracerPool::take_commands` wrote on a shooter's machine.
    ///
    /// A command counts only for that shooter's own shots, as far as their weapons allow it and within `max_rewind`.
    pub fn receive_commands(&mut self, shooter: ActorId, bytes: &[u8]) -> Result<(), Error> {
        let mut commands = [Command::UNUSED; MAX_COMMANDS];
        let count = Command::read_bytes(shooter, bytes, &mut commands)?;
        self.take_commands(&commands[..count])
    }

    /// Takes what `TracerPool::take_claims` wrote on a shooter's machine.
    ///
    /// Only shots whose [`Terms::claims`] is given wait for it. A repeat changes nothing.
    pub fn receive_claims(&mut self, shooter: ActorId, bytes: &[u8]) -> Result<(), Error> {
        let book = self.flights.claims.as_deref_mut().ok_or(Error::ClaimsOff)?;
        book.take_bytes(shooter, bytes)
    }

    /// What a shooter has claimed, and whether it seems to cheat. `None` until it has fired or claimed with claims on.
    pub fn claim_counts(&self, shooter: ActorId) -> Option<&ClaimCounts> {
        self.flights.claims.as_ref()?.counts(shooter)
    }

    /// The hits, strikes, blasts, changes and children's shots of the last step, in time order.
    pub fn events(&self) -> &[Event] {
        self.events_read.set();
        &self.flights.output.events
    }

    /// What viewers must be told about the last step.
    pub fn endings(&self) -> &[Ending] {
        &self.flights.output.endings
    }

    /// Says that the level has changed inside a box. Only flights that cross it are traced again.
    pub fn level_changed(&mut self, bounds: Bounds) -> Result<(), Error> {
        self.flights.level_changed(bounds.check()?);
        Ok(())
    }

    /// Says that a shooter has left. Its shots keep their credit and team, but do not spare whoever takes its id.
    pub fn shooter_left(&mut self, shooter: ActorId) {
        self.flights.shooter_left(shooter);
    }

    /// How many pellets are in flight, counting blasts that still wait for their shooter's body.
    pub fn in_flight(&self) -> usize {
        self.flights.pellets.all.len() + self.flights.splashes.waiting()
    }

    /// How many rays the level has been asked for so far.
    pub fn rays_cast(&self) -> u64 {
        self.flights.batch.cast
            + self.flights.sight_lines.cast
            + self.flights.claims.as_ref().map_or(0, |book| book.batch.cast)
    }

    /// The likely mistakes that it has seen so far, one of each kind. Log each kind once.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> + use<> {
        let batches =
            self.flights.claims.iter().map(|book| &book.batch).chain([&self.flights.batch, &self.flights.sight_lines]);
        batches.fold(self.warnings.clone(), Warnings::with_answers_to).into_each()
    }

    pub(crate) fn take_commands(&mut self, commands: &[Command]) -> Result<(), Error> {
        self.flights.take_commands(commands)
    }

    /// The shot of each pellet that ended in the last step.
    pub(crate) fn finished(&self) -> &[ShotId] {
        &self.flights.output.finished
    }

    /// The endings that level changes have caused since the last step. Any that are left come out with the next.
    pub(crate) fn endings_between_steps(&mut self) -> &mut Vec<Ending> {
        &mut self.flights.output.between_steps
    }

    /// Makes room for a shooter's claims, so that its first shot allocates nothing.
    pub(crate) fn expect_claims(&mut self, shooter: ActorId) -> Result<(), Error> {
        self.flights.claims.iter_mut().try_for_each(|book| book.enrol(shooter).map(drop))
    }

    /// Gives how much of the shooter's word there now is, if claims are on.
    pub(crate) fn take_claims(&mut self, shooter: ActorId, batch: &ClaimBatch) -> Result<Option<ClaimReceipt>, Error> {
        self.flights.claims.as_deref_mut().map_or(Ok(None), |book| book.take(shooter, batch))
    }

    /// The shot of each pellet that waits for a word about its first moments, which will come soon after the shot did.
    pub(crate) fn briefly_waiting(&self) -> impl Iterator<Item = ShotId> {
        let waits = self.flights.claims.iter().flat_map(|book| book.waits());
        waits.filter(|wait| wait.needs <= SHORT_WAIT).map(|wait| wait.shot)
    }

    #[cfg(feature = "record")]
    pub(crate) fn keep_findings(&mut self) {
        self.flights.claims.iter_mut().for_each(|book| book.findings = Some(Vec::with_capacity(EXPECTED)));
    }

    /// What came of the claims that the last step heard, if they are kept.
    #[cfg(feature = "record")]
    pub(crate) fn findings(&self) -> &[Finding] {
        self.flights.claims.as_ref().and_then(|book| book.findings.as_deref()).unwrap_or_default()
    }

    pub(crate) fn keep_stretches(&mut self) {
        self.flights.output.stretches = Some(Vec::with_capacity(EXPECTED));
    }

    /// The ways that the last step has found to be clear, whether they have been flown yet or not.
    pub(crate) fn new_stretches(&self) -> &[Stretch] {
        self.flights.output.stretches.as_deref().unwrap_or_default()
    }

    /// Gives the next `seconds` of the ways of up to `pellets`, and leaves `next_slot` at the pellet after those.
    pub(crate) fn stretches_ahead(
        &self,
        next_slot: &mut u32,
        pellets: usize,
        seconds: f64,
        visit: impl FnMut(Stretch),
    ) {
        self.flights.stretches_ahead(next_slot, pellets, seconds, visit);
    }
}
