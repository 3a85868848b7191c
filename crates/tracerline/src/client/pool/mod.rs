//! The picture of shots: pooled tracers and their effects. Nothing here can do damage.
//!
//! Shots and endings go into the [`store`]. [`trace`] finds where their pellets meet the level, and [`prediction`]
//! where this player's own meet targets. In each frame [`advance`] moves the pellets, plays what they have met, and
//! puts tracers and effects on the [`screen`]. Most pellets are [`simple`]; the others have a [`path`].

pub(crate) mod advance;
pub(crate) mod age;
pub(crate) mod altered;
pub(crate) mod blast;
pub(crate) mod claiming;
pub(crate) mod commands;
pub(crate) mod drag_profile;
pub(crate) mod draw;
pub(crate) mod editing;
pub(crate) mod frame;
pub(crate) mod inside;
pub(crate) mod level_changes;
pub(crate) mod maybe_index;
pub(crate) mod near_miss;
pub(crate) mod orphans;
pub(crate) mod outbox;
pub(crate) mod past_events;
pub(crate) mod path;
pub(crate) mod path_event;
pub(crate) mod path_trace;
pub(crate) mod pellet;
pub(crate) mod play_events;
pub(crate) mod poses;
pub(crate) mod prediction;
pub(crate) mod repair;
pub(crate) mod retention;
pub(crate) mod screen;
pub(crate) mod settings;
pub(crate) mod shot;
pub(crate) mod simple;
pub(crate) mod simple_trace;
pub(crate) mod slots;
pub(crate) mod steering;
pub(crate) mod store;
pub(crate) mod trace;
pub(crate) mod watermarks;

use crate::base::error::Error;
use crate::base::id::{ShotId, WeaponId};
use crate::base::limits;
use crate::base::time::LONGEST_FRAME;
use crate::client::effect::{Effect, ReleaseCause, Tracer, TracerHandle};
use crate::client::pool::advance::Advance;
use crate::client::pool::frame::Frame;
use crate::client::pool::level_changes::WaysAhead;
use crate::client::pool::orphans::Orphans;
use crate::client::pool::play_events::retract_all;
use crate::client::pool::prediction::Predictor;
use crate::client::pool::screen::Screen;
use crate::client::pool::settings::{PoolCounts, PoolSettings};
use crate::client::pool::shot::{Lateness, Ownership, ShotStage};
use crate::client::pool::store::ShotStore;
use crate::client::pool::trace::TraceQueue;
use crate::client::pool::watermarks::Watermarks;
use crate::geometry::level::{Bounds, Level};
use crate::model::ending::Ending;
use crate::model::environment::Environment;
use crate::model::shot::Shot;
use crate::model::warning::{Warning, Warnings};
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;
use crate::model::weapon::validate::MAX_PELLETS;

/// With no link to say how far the server has got with this player's claims, it is taken to wait this long at most.
const LONGEST_WAIT: f64 = 1.0;

/// The part of the client that draws: it takes shots and their endings, in any order, and gives tracers and effects.
///
/// A [`Client`](crate::Client) has one inside. Use it alone where the game carries shots its own way.
///
/// ```
/// use tracerline::*;
///
/// let mut weapons = Weapons::new();
/// let plasma = weapons.add(Weapon::new("plasma", Speed::Finite(50.0), 20.0))?;
/// let shot = Shooter::new(ActorId(1)).fire(&weapons, &Fire::new(plasma, 0.0, [0.0; 3], [1.0, 0.0, 0.0]))?;
/// let mut bytes = Vec::new();
/// shot.unwrap().to_bytes(&weapons, &mut bytes)?;
///
/// let mut pool = TracerPool::new(weapons, Environment::default(), PoolSettings::default())?;
/// pool.show(&Shot::from_bytes(pool.weapons(), &bytes)?)?;
/// for view_time in [0.0, 0.1, 0.2] {
///     pool.trace(view_time, &mut NoLevel)?;
///     pool.update(&Frame::new(view_time, &[]))?;
/// }
/// assert_eq!(pool.tracers()[0].head, [10.0, 0.0, 0.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct TracerPool {
    settings: PoolSettings,
    store: ShotStore,
    orphans: Orphans,
    watermarks: Watermarks,
    traces: TraceQueue,
    ways_ahead: WaysAhead,
    predictor: Predictor,
    screen: Screen,
    /// That of the last frame or jump.
    view_time: Option<f64>,
    /// How far this player's body was ahead of the view time in the last frame. Never negative.
    body_lead: f64,
    /// The next frame's memory has been asked for.
    prefetched: bool,
    /// The pellets of the shot that is being cancelled. Empty between calls.
    cancelling: Vec<u32>,
    warnings: Warnings,
}

impl TracerPool {
    /// A pool with every slot made and free. The environment must be the server's.
    pub fn new(weapons: Weapons, environment: Environment, settings: PoolSettings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            settings,
            store: ShotStore::new(weapons, environment.check()?, settings.max_pellets),
            orphans: Orphans::new(),
            watermarks: Watermarks { claim_horizon: settings.claims.map(|claims| claims.horizon), ..Watermarks::NONE },
            traces: TraceQueue::new(settings.max_pellets),
            ways_ahead: WaysAhead::with_capacity(settings.max_pellets.min(settings.capacity)),
            predictor: Predictor::new(settings.max_pellets)?,
            screen: Screen::new(settings.capacity),
            view_time: None,
            body_lead: 0.0,
            prefetched: false,
            cancelling: Vec::with_capacity(MAX_PELLETS as usize),
            warnings: Warnings::default(),
        })
    }

    /// The weapon table.
    pub fn weapons(&self) -> &Weapons {
        &self.store.weapons
    }

    /// Appends a weapon in mid-match.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId, Error> {
        self.store.weapons.add(weapon)
    }

    /// Shows this player's own shot in the next frame, and predicts its hits until the server's word comes.
    pub fn predict(&mut self, shot: &Shot, tag: u64) -> Result<(), Error> {
        if self.store.slot(shot.id).is_none() {
            let slot = self.add(shot, Ownership::OwnUnanswered)?;
            self.store.shots[slot].tag = tag;
            self.store.for_each_pellet(slot, |_, pellet| {
                self.predictor.add_pellet(pellet);
                self.predictor.pilot.homing.extend(shot.lock().map(|_| pellet));
            });
            self.predictor.outbox.next_shot = shot.id.number.wrapping_add(1);
        }
        Ok(())
    }

    /// Shows a shot that the server accepted. An early one waits, and a late one is fast-forwarded.
    ///
    /// A shot that is already known is not shown again. If it is this player's own, it takes on the server's changes.
    pub fn show(&mut self, shot: &Shot) -> Result<(), Error> {
        let Some(slot) = self.take_accepted(shot)? else { return Ok(()) };
        let stored = &mut self.store.shots[slot];
        if let Some(now) = self.view_time.filter(|_| shot.lock().is_some()) {
            stored.delay_if_steered(now - stored.time, self.store.weapons.known(shot.weapon));
        }
        if self.view_time.is_none_or(|now| stored.age(now, self.body_lead) > 0.0) {
            stored.stage = ShotStage::Waiting(Lateness::Late);
        }
        Ok(())
    }

    /// Shows a shot that was already in the air when this viewer came: with no flash, and only if it still flies.
    pub fn show_in_air(&mut self, shot: &Shot) -> Result<(), Error> {
        if let Some(slot) = self.take_accepted(shot)? {
            let (stored, entry) = (&mut self.store.shots[slot], self.store.weapons.known(shot.weapon));
            stored.stage = ShotStage::Waiting(Lateness::InAir);
            stored.delay_if_steered(0.5 * entry.weapon.max_rewind, entry);
        }
        Ok(())
    }

    /// Takes an ending. It may come before its shot, and more than once.
    pub fn end(&mut self, ending: &Ending) {
        self.ways_ahead.are_listed = false;
        match self.store.slot(ending.shot) {
            Some(slot) => self.store.take_ending(slot, ending),
            None => self.orphans.push(ending),
        }
    }

    /// Withdraws a shot that the server refused: its tracers are released, and its impacts and blasts retracted.
    pub fn cancel(&mut self, shot: ShotId) {
        let Some(slot) = self.store.slot(shot) else { return };
        self.store.shots[slot].stage = ShotStage::Cancelled;
        // The stack turns the list round, so that the effects come in the pellets' order.
        self.store.for_each_pellet(slot, |_, pellet| self.cancelling.push(pellet));
        while let Some(pellet) = self.cancelling.pop() {
            self.screen.release(&mut self.store, pellet, ReleaseCause::Cancelled);
            self.store.edit_path(pellet, |path| retract_all(path, &mut self.screen.next_effects));
        }
    }

    /// Says that every shot and ending up to this server time has been passed in.
    ///
    /// Predicted hits that the server has not matched by then are retracted, and other players' impacts on the level
    /// wait for it. If it is never called, a prediction is retracted only when an ending contradicts it.
    pub fn settle(&mut self, time: f64) -> Result<(), Error> {
        limits::time("the settled time", time)?;
        self.watermarks.raise_endings(time);
        self.watermarks.raise_verdicts(time);
        self.watermarks.claims = self.watermarks.verdicts - LONGEST_WAIT;
        Ok(())
    }

    /// Says that this machine's level has changed inside a box. Only flights that cross it are traced again.
    pub fn level_changed(&mut self, bounds: Bounds) -> Result<(), Error> {
        let bounds = bounds.check()?;
        if let Some(now) = self.view_time {
            self.store.retention.level_changed(now);
        }
        self.ways_ahead.level_changed(&mut self.store, &bounds);
        Ok(())
    }

    /// Says that the view time has jumped, either way. Tracers ease to their new places.
    pub fn jump_to(&mut self, view_time: f64) -> Result<(), Error> {
        limits::time("the view time", view_time)?;
        let Some(previous) = self.view_time.replace(view_time) else { return Ok(()) };
        for shot in self.store.shots.slots_mut() {
            shot.jump(previous, view_time, self.settings.catch_up);
        }
        self.store.retention.shift_time(view_time - previous);
        self.orphans.view_jumped();
        self.watermarks.view_jumped(view_time);
        self.predictor.forget_poses();
        Ok(())
    }

    /// Traces every flight a little beyond `view_time`. Call it before each frame, or in each physics step.
    ///
    /// A tracer is never drawn further than it has been traced.
    pub fn trace(&mut self, view_time: f64, level: &mut dyn Level) -> Result<(), Error> {
        limits::time("the view time", view_time)?;
        self.prefetch_once();
        self.ways_ahead.are_listed = false;
        self.predictor.look(&mut self.store, &self.watermarks, &mut |from, to| self.traces.batch.sees(level, from, to));
        self.predictor.pilot.foresee(&mut self.store, view_time, &self.watermarks);
        self.traces.trace_all(&mut self.store, view_time, self.body_lead, level);
        Ok(())
    }

    /// Draws a frame: replaces the tracers and the effects. It needs no level.
    ///
    /// The view time may stand still, but goes back only through [`Self::jump_to`].
    pub fn update(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        frame.check(self.view_time)?;
        let frame_time = self.view_time.map_or(0.0, |previous| frame.view_time - previous);
        self.predictor.take_poses(&mut self.store, frame, frame_time)?;

        self.view_time = Some(frame.view_time);
        self.body_lead = (frame.body_time - frame.view_time).max(0.0);
        self.traces.note_frame(&self.store, frame_time);
        let stalled = frame_time > LONGEST_FRAME;
        if stalled {
            self.watermarks.frame_stalled(frame.view_time);
        }

        let Self { settings, watermarks, body_lead, .. } = *self;
        let advance = Advance { frame: *frame, settings, watermarks, body_lead, stalled };
        self.screen.begin_frame(&mut self.store);
        advance.run(&mut self.store, &mut self.screen, &mut self.predictor);
        self.screen.end_frame();

        self.predictor.drop_inactive_pellets(&self.store);
        self.store.forget_expired(frame.view_time, &self.watermarks);
        self.orphans.expire(frame.view_time);
        self.prefetched = false;
        self.ways_ahead.are_listed = false;
        Ok(())
    }

    /// The last frame's tracers, densely packed.
    pub fn tracers(&self) -> &[Tracer] {
        &self.screen.tracers
    }

    /// The last frame's effects, in the order that they must be applied.
    pub fn effects(&self) -> &[Effect] {
        &self.screen.effects
    }

    /// One of the last frame's tracers; `None` if the handle is stale.
    pub fn tracer(&self, handle: TracerHandle) -> Option<&Tracer> {
        self.screen.tracers.get(self.screen.slots.drawn_at(handle)?)
    }

    /// Stops drawing a tracer. Its impacts still come. A stale handle does nothing.
    pub fn release(&mut self, handle: TracerHandle) {
        if let Some(pellet) = self.screen.slots.pellet(handle) {
            self.screen.hide(&mut self.store, pellet, ReleaseCause::Cancelled);
        }
    }

    /// Changes [`PoolSettings::catch_up`] for the tracers that start from now on.
    pub fn set_catch_up(&mut self, seconds: f64) -> Result<(), Error> {
        self.settings.catch_up = limits::within("catch_up", seconds, 0.0, 60.0)?;
        Ok(())
    }

    /// How full the pool is, and has been.
    pub fn counts(&self) -> PoolCounts {
        PoolCounts {
            capacity: self.settings.capacity,
            free: self.screen.slots.free(),
            peak: self.screen.peak,
            evicted: self.screen.evicted,
            shots_dropped: self.screen.shots_dropped,
            endings_dropped: self.orphans.dropped,
            rays_cast: self.traces.rays_cast(),
        }
    }

    /// The likely mistakes that it has seen so far, one of each kind. Log each kind once.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> + use<> {
        self.traces.warnings().and(self.warnings.clone().into_each()).into_each()
    }

    pub(crate) fn environment(&self) -> &Environment {
        &self.store.environment
    }

    /// Whether a shot is in flight, or still remembered.
    pub(crate) fn knows(&self, shot: ShotId) -> bool {
        self.store.slot(shot).is_some()
    }

    /// Drops every shot, for a new connection.
    pub(crate) fn restart(&mut self, environment: Environment) {
        self.screen.release_all(&mut self.store);
        if self.store.shots.len() > 0 {
            self.store = ShotStore::new(self.store.weapons.clone(), environment, self.settings.max_pellets);
        }
        self.ways_ahead.are_listed = false;
        self.store.environment = environment;
        self.store.retention.trust_link();
        self.watermarks = Watermarks::NONE;
        self.orphans.clear();
        self.predictor.drop_all_pellets();
    }

    /// How many of this player's shots of this weapon would fit, up to `wanted`. Other players' give way to them.
    pub(crate) fn room_for(&mut self, weapon: WeaponId, wanted: usize) -> Result<usize, Error> {
        let pellets = self.store.weapons.entry(weapon)?.weapon.pellets as usize;
        self.store.make_room(pellets);
        match (self.store.room_for_own() / pellets).min(wanted) {
            0 => Err(self.store.full()),
            room => Ok(room),
        }
    }

    /// Says that the server has accepted this player's own shot.
    pub(crate) fn accept(&mut self, shot: ShotId) {
        if let Some(slot) = self.store.slot(shot)
            && self.store.shots[slot].is_own()
        {
            self.store.shots[slot].ownership = Ownership::OwnAccepted;
        }
    }

    /// Takes on the server's changes to this player's own shot.
    pub(crate) fn amend(&mut self, shot: &Shot) {
        let Some(slot) = self.store.slot(shot.id) else { return };
        let fired = self.store.shots[slot].shot;
        if self.store.shots[slot].amend(shot, self.view_time, self.settings.catch_up) {
            self.warnings.note_widening(&fired, shot, self.store.weapons.known(shot.weapon).weapon.spread);
            self.store.for_each_pellet(slot, |store, pellet| store.edit_path(pellet, |path| path.launch_again()));
        }
    }

    /// The tag that a shot was fired with, or 0 if it has been forgotten.
    pub(crate) fn tag(&self, shot: ShotId) -> u64 {
        self.store.slot(shot).map_or(0, |slot| self.store.shots[slot].tag)
    }

    pub(crate) fn watermarks_mut(&mut self) -> &mut Watermarks {
        &mut self.watermarks
    }

    /// Adds an effect to the next frame's.
    pub(crate) fn push_effect(&mut self, effect: Effect) {
        self.screen.next_effects.push(effect);
    }

    /// How many effects wait for the next frame.
    pub(crate) fn waiting_effects(&self) -> usize {
        self.screen.next_effects.len()
    }

    /// The rest of the game has had the cache since the last frame, so the first call that needs the pool fetches it.
    fn prefetch_once(&mut self) {
        if self.prefetched {
            return;
        }
        self.prefetched = true;
        self.store.prefetch();
        self.screen.prefetch();
        self.predictor.prefetch();
        self.store.prefetch_shots();
    }

    /// Takes a shot that the server accepted. Returns its slot if it is new.
    #[inline]
    fn take_accepted(&mut self, shot: &Shot) -> Result<Option<u32>, Error> {
        self.prefetch_once();
        if self.store.slot(shot.id).is_some() {
            self.amend(shot);
            self.accept(shot.id);
            return Ok(None);
        }
        self.add(shot, Ownership::Other).map(Some)
    }

    /// Stores a new shot, with the endings that came before it.
    #[inline]
    fn add(&mut self, shot: &Shot, ownership: Ownership) -> Result<u32, Error> {
        let pellets = self.store.weapons.entry(shot.weapon)?.weapon.pellets as usize;
        if self.store.room() < pellets {
            self.screen.make_room(&mut self.store, pellets, ownership)?;
        }
        let slot = self.store.add(shot, ownership);
        while let Some(ending) = self.orphans.pop(shot.id) {
            self.store.take_ending(slot, &ending);
        }
        Ok(slot)
    }
}
