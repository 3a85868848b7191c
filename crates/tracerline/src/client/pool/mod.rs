//! The picture of shots: pooled tracers and their effects. Nothing here can do damage.

pub(crate) mod course;
pub(crate) mod frame;
pub(crate) mod known;
pub(crate) mod mark;
pub(crate) mod pellet;
pub(crate) mod plain;
pub(crate) mod poses;
pub(crate) mod review;
pub(crate) mod settings;
pub(crate) mod slots;
pub(crate) mod trace;

use std::collections::VecDeque;

use crate::base::error::Error;
use crate::base::id::{ShotId, WeaponId};
use crate::base::limits;
use crate::base::prefetch::prefetch;
use crate::client::effect::{Effect, ReleaseCause, Tracer, TracerHandle};
use crate::client::pool::frame::AFTER_STALL;
use crate::client::pool::known::{MEMORY, ShotStore};
use crate::client::pool::pellet::{Ease, Stage};
use crate::client::pool::plain::Query;
use crate::client::pool::poses::Poses;
use crate::client::pool::review::{Watermarks, retract};
use crate::client::pool::settings::{PoolCounts, PoolSettings};
use crate::client::pool::slots::Slots;
use crate::client::pool::trace::TRACE_AHEAD;
use crate::geometry::level::Bounds;
use crate::geometry::ray_batch::RayBatch;
use crate::model::ending::Ending;
use crate::model::environment::Environment;
use crate::model::shot::Shot;
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;

/// Endings that came before their shots. Beyond this many, the oldest are dropped.
const MAX_ORPHANS: usize = 1024;
/// After watermarks nothing for longer than this, in seconds, what passed meanwhile is dropped.
const LONG_SILENCE: f64 = 1.0;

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
    known: ShotStore,
    slots: Slots,
    poses: Poses,
    /// This player's own pellets that are active.
    own: Vec<u32>,
    /// Each with the view time of the first frame after it came.
    orphans: VecDeque<(Option<f64>, Ending)>,
    watermarks: Watermarks,
    view_time: Option<f64>,
    body_lead: f64,
    fetched: bool,
    batch: RayBatch,
    /// The plain pellets that have a ray in the batch, in its order.
    queries: VecDeque<Query>,
    worklist: Vec<u32>,
    /// The tracers that were drawn for the last time in the last frame.
    landed: Vec<TracerHandle>,
    tracers: Vec<Tracer>,
    effects: Vec<Effect>,
    /// The effects of the next frame.
    coming: Vec<Effect>,
    counts: PoolCounts,
}

impl TracerPool {
    /// A pool with every slot made and free. The environment must be the server's.
    pub fn new(weapons: Weapons, environment: Environment, settings: PoolSettings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            settings,
            known: ShotStore::new(weapons, environment.check()?, settings.max_pellets),
            slots: Slots::new(settings.capacity),
            poses: Poses::new()?,
            own: Vec::with_capacity(settings.max_pellets),
            orphans: VecDeque::with_capacity(MAX_ORPHANS),
            watermarks: Watermarks::NOTHING,
            view_time: None,
            body_lead: 0.0,
            fetched: false,
            batch: RayBatch::new(),
            queries: VecDeque::with_capacity(settings.max_pellets),
            worklist: Vec::with_capacity(settings.max_pellets),
            landed: Vec::with_capacity(settings.capacity),
            tracers: Vec::with_capacity(settings.capacity),
            effects: Vec::with_capacity(4096),
            coming: Vec::with_capacity(4096),
            counts: PoolCounts { capacity: settings.capacity, ..PoolCounts::default() },
        })
    }

    /// The weapon table.
    pub fn weapons(&self) -> &Weapons {
        &self.known.weapons
    }

    /// Appends a weapon in mid-match.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId, Error> {
        self.known.weapons.add(weapon)
    }

    /// Shows this player's own shot in the next frame, and predicts its hits until the server's word comes.
    pub fn predict(&mut self, shot: &Shot, tag: u64) -> Result<(), Error> {
        if self.known.slot(shot.id).is_none() {
            let slot = self.add(shot, true)?;
            self.known.shots[slot].tag = tag;
            self.known.each_pellet(slot, |_, pellet| self.own.push(pellet));
        }
        Ok(())
    }

    /// Shows a shot that the server accepted. An early one waits, and a late one is fast-forwarded.
    ///
    /// A shot that is already known is not shown again. If it is this player's own, it takes on the server's changes.
    pub fn show(&mut self, shot: &Shot) -> Result<(), Error> {
        self.show_as(shot, false)
    }

    /// Shows a shot that was already in the air when this viewer came: with no flash, and only if it still flies.
    pub fn show_in_air(&mut self, shot: &Shot) -> Result<(), Error> {
        self.show_as(shot, true)
    }

    /// Takes an ending. It may come before its shot, and more than once.
    pub fn end(&mut self, ending: &Ending) {
        let Some(slot) = self.known.slot(ending.shot) else {
            if self.orphans.len() == MAX_ORPHANS {
                self.orphans.pop_front();
                self.counts.endings_dropped += 1;
            }
            return self.orphans.push_back((None, *ending));
        };
        if self.known.shots[slot].stage != Stage::Cancelled {
            self.known.each_pellet(slot, |known, pellet| {
                if known.pellets[pellet].index == ending.pellet && !known.end_plain(pellet, ending) {
                    known.edit(pellet, |course, _, _, _| course.end(ending));
                }
            });
        }
    }

    /// Withdraws a shot that the server refused: its tracers are released and its impacts retracted.
    pub fn cancel(&mut self, shot: ShotId) {
        let Some(slot) = self.known.slot(shot) else { return };
        self.known.shots[slot].stage = Stage::Cancelled;
        self.known.each_pellet(slot, |_, pellet| self.worklist.push(pellet));
        while let Some(pellet) = self.worklist.pop() {
            self.free_slot(pellet, ReleaseCause::Cancelled);
            let source = self.known.source(pellet);
            self.known.edit(pellet, |course, _, _, _| {
                course.marks.iter_mut().for_each(|mark| retract(mark, source, &mut self.coming));
            });
        }
    }

    /// Says that every shot and ending up to this server time has been passed in.
    ///
    /// Predicted hits that the server has not matched by then are retracted, and other players' impacts on the level
    /// wait for it. If it is never called, a prediction is retracted only when an ending contradicts it.
    pub fn settle(&mut self, time: f64) -> Result<(), Error> {
        limits::time("the settled time", time)?;
        self.endings_heard(time);
        self.verdicts_heard(time);
        Ok(())
    }

    /// Says that this machine's level has changed inside a box. Only flights that cross it are traced again.
    pub fn level_changed(&mut self, bounds: Bounds) -> Result<(), Error> {
        let bounds = bounds.check()?;
        // The server may yet tell of a strike on what this level has just lost.
        let doubted_until = self.view_time.map_or(f64::NEG_INFINITY, |now| now + MEMORY);
        self.known.forgetful_from = self.known.forgetful_from.max(doubted_until);
        for position in 0..self.known.active.len() {
            let index = self.known.active[position];
            if self.known.pellets[index].landed.is_none() {
                self.known.edit(index, |course, pellet, _, _| course.level_changed(&bounds, pellet.age));
            }
        }
        Ok(())
    }

    /// Says that the view time has jumped, either way. Tracers ease to their new places.
    pub fn jump_to(&mut self, view_time: f64) -> Result<(), Error> {
        limits::time("the view time", view_time)?;
        let Some(previous) = self.view_time.replace(view_time) else { return Ok(()) };
        for shot in self.known.shots.slots_mut() {
            let lag = shot.ease.lag(previous) + view_time - previous;
            match shot.stage {
                Stage::Started => shot.ease = Ease::new(lag, view_time, self.settings.catch_up),
                Stage::Waiting => shot.late |= shot.time < view_time,
                Stage::Cancelled => {}
            }
        }
        self.known.shift_time(view_time - previous);
        self.orphans.iter_mut().for_each(|(came, _)| *came = None);
        self.watermarks.quiet_before = self.watermarks.quiet_before.min(view_time - AFTER_STALL);
        self.poses.clear();
        Ok(())
    }

    /// The last frame's tracers, densely packed.
    pub fn tracers(&self) -> &[Tracer] {
        &self.tracers
    }

    /// The last frame's effects, in the order that they must be applied.
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    /// One of the last frame's tracers; `None` if the handle is stale.
    pub fn tracer(&self, handle: TracerHandle) -> Option<&Tracer> {
        self.tracers.get(self.slots.get(handle)?.1)
    }

    /// Stops drawing a tracer. Its impacts still come. A stale handle does nothing.
    pub fn release(&mut self, handle: TracerHandle) {
        if let Some((pellet, _)) = self.slots.get(handle) {
            self.known.pellets[pellet].hidden = true;
            self.free_slot(pellet, ReleaseCause::Cancelled);
        }
    }

    /// Changes [`PoolSettings::catch_up`] for the tracers that start from now on.
    pub fn set_catch_up(&mut self, seconds: f64) -> Result<(), Error> {
        limits::within("catch_up", seconds, 0.0, 60.0).map(|seconds| self.settings.catch_up = seconds)
    }

    /// How full the pool is, and has been.
    pub fn counts(&self) -> PoolCounts {
        PoolCounts { free: self.slots.free(), rays_cast: self.batch.cast, ..self.counts }
    }

    pub(crate) fn environment(&self) -> &Environment {
        &self.known.environment
    }

    /// Drops every shot, for a new connection. A link delivers nothing twice.
    pub(crate) fn restart(&mut self, environment: Environment) {
        (0..self.known.active.len())
            .for_each(|position| self.free_slot(self.known.active[position], ReleaseCause::Cancelled));
        if self.known.shots.len() > 0 {
            self.known = ShotStore::new(self.known.weapons.clone(), environment, self.settings.max_pellets);
        }
        (self.known.environment, self.watermarks) = (environment, Watermarks::NOTHING);
        self.known.forgetful_from = f64::NEG_INFINITY;
        self.orphans.clear();
        self.landed.clear();
        self.own.clear();
    }

    /// How many shots of this weapon would fit, up to `wanted`.
    pub(crate) fn room_for(&mut self, weapon: WeaponId, wanted: usize) -> Result<usize, Error> {
        let pellets = self.known.weapons.entry(weapon)?.weapon.pellets as usize;
        self.known.make_room(pellets);
        match ((self.settings.max_pellets - self.known.pellets.len()) / pellets).min(wanted) {
            0 => Err(Error::Full { limit: "max_pellets", capacity: self.settings.max_pellets }),
            room => Ok(room),
        }
    }

    pub(crate) fn accept(&mut self, shot: ShotId) {
        if let Some(slot) = self.known.slot(shot) {
            self.known.shots[slot].accepted = true;
        }
    }

    pub(crate) fn tag(&self, shot: ShotId) -> u64 {
        self.known.slot(shot).map_or(0, |slot| self.known.shots[slot].tag)
    }

    pub(crate) fn coming(&mut self) -> &mut Vec<Effect> {
        &mut self.coming
    }

    pub(crate) fn endings_heard(&mut self, time: f64) {
        if self.watermarks.endings.is_some_and(|heard| time - heard > LONG_SILENCE) {
            self.watermarks.quiet_before = self.watermarks.quiet_before.max(time - AFTER_STALL - TRACE_AHEAD);
        }
        self.watermarks.endings = Some(self.watermarks.endings.map_or(time, |heard| heard.max(time)));
    }

    pub(crate) fn verdicts_heard(&mut self, time: f64) {
        self.watermarks.verdicts = self.watermarks.verdicts.max(time);
    }

    /// Takes on the server's changes to this player's own shot.
    pub(crate) fn amend(&mut self, shot: &Shot) {
        let Some(slot) = self.known.slot(shot.id) else { return };
        let known = &mut self.known.shots[slot];
        let before = known.shot;
        if !known.own || known.stage == Stage::Cancelled || before.weapon != shot.weapon || before == *shot {
            return;
        }
        (known.shot, known.time) = (*shot, shot.time());
        if before.timestamp != shot.timestamp {
            // The poses on screen are no longer the ones that the server tests it against.
            known.friends = None;
            if let Some(now) = self.view_time.filter(|_| known.stage == Stage::Started) {
                known.ease = Ease::new(known.ease.lag(now) + before.time() - shot.time(), now, self.settings.catch_up);
            }
        }
        let launch_of =
            |shot: &Shot| (shot.origin, shot.aim, shot.options.spread, shot.options.speed, shot.options.velocity);
        if launch_of(&before) != launch_of(shot) {
            self.known.each_pellet(slot, |known, pellet| {
                known.edit(pellet, |course, _, progress, _| {
                    progress.turned = true;
                    course.relaunch();
                });
            });
        }
    }

    /// Once for each frame.
    fn prefetch(&mut self) {
        if !std::mem::replace(&mut self.fetched, true) {
            self.known.prefetch();
            self.slots.prefetch();
            self.poses.prefetch();
            prefetch(&self.tracers);
            prefetch(&self.landed);
            prefetch(&self.own);
            self.known.prefetch_shots();
        }
    }

    fn show_as(&mut self, shot: &Shot, in_air: bool) -> Result<(), Error> {
        self.prefetch();
        if self.known.slot(shot.id).is_some() {
            self.amend(shot);
            self.accept(shot.id);
            return Ok(());
        }
        let slot = self.add(shot, false)?;
        let late = self.view_time.is_none_or(|now| self.known.shots[slot].age(now, self.body_lead) > 0.0);
        (self.known.shots[slot].late, self.known.shots[slot].quiet_until) = (late, in_air.then_some(0.0));
        Ok(())
    }

    #[inline]
    fn add(&mut self, shot: &Shot, own: bool) -> Result<u32, Error> {
        let pellets = self.known.weapons.entry(shot.weapon)?.weapon.pellets as usize;
        if self.known.pellets.len() + pellets > self.settings.max_pellets {
            self.room_for(shot.weapon, 1).inspect_err(|_| self.counts.shots_dropped += 1)?;
        }
        let slot = self.known.add(shot, own);
        while let Some(index) = self.orphans.iter().position(|(_, ending)| ending.shot == shot.id)
            && let Some((_, ending)) = self.orphans.remove(index)
        {
            self.end(&ending);
        }
        Ok(slot)
    }
}
