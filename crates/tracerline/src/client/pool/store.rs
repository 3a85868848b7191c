//! The shots that a pool knows of, with their pellets and paths. Each is kept for longer than it flies.

use glam::Vec3;

use crate::base::chains::Chains;
use crate::base::error::Error;
use crate::base::id::ShotId;
use crate::base::prefetch::prefetch;
use crate::base::slab::Slab;
use crate::base::slot_index::SlotIndex;
use crate::client::pool::altered::Altered;
use crate::client::pool::drag_profile::{DragProfile, Exhausted};
use crate::client::pool::frame::Frame;
use crate::client::pool::maybe_index::MaybeIndex;
use crate::client::pool::path::{NextPlay, PathTrace, StoredPath};
use crate::client::pool::path_event::{PathEvent, Visibility};
use crate::client::pool::pellet::{Place, PoolPellet, Route, TracerState};
use crate::client::pool::retention::Retention;
use crate::client::pool::shot::{Ownership, ShotStage, StoredShot};
use crate::client::pool::simple::{self, Wall};
use crate::client::pool::watermarks::Watermarks;
use crate::flight::curve::{Curve, Dynamics};
use crate::model::ending::Ending;
use crate::model::ending::EndingKind;
use crate::model::environment::Environment;
use crate::model::leg::Leg;
use crate::model::shot::{Shot, Source};
use crate::model::weapon::table::Weapons;

/// Room is reserved for so many pellets whose flights have been changed. Beyond that it grows with use.
const RESERVED_ALTERED: usize = 256;
/// The same, for drag profiles.
const RESERVED_PROFILES: usize = 1024;
/// Fetching more pellets than this would push the first of them out of the cache.
const MAX_PREFETCHED: usize = 512;

#[derive(Debug)]
pub(crate) struct ShotStore {
    /// Has the weapon of every stored shot.
    pub weapons: Weapons,
    pub environment: Environment,
    pub shots: Slab<StoredShot>,
    /// At most `capacity`. A shot's pellets come and go together.
    pub pellets: Slab<PoolPellet>,
    /// The pellets that have anything left to do, oldest first: just those whose `active` is set.
    pub active: Vec<u32>,
    /// One for each pellet whose route is [`Route::Wall`].
    pub walls: Slab<Wall>,
    /// One for each pellet whose route is [`Route::Complex`].
    pub paths: Slab<StoredPath>,
    pub altered: Slab<Altered>,
    /// One for each shot whose pellets began as simple ones with drag, and for each of those that has left it.
    pub profiles: Slab<DragProfile>,
    pub retention: Retention,
    pub(super) traces: Slab<PathTrace>,
    pub(super) events: Chains<PathEvent>,
    /// The events of the path that is being edited.
    pub(super) open_events: Vec<PathEvent>,
    slot_of: SlotIndex<ShotId>,
    capacity: usize,
    /// How many of the pellets are this player's.
    own_pellets: usize,
}

impl ShotStore {
    pub fn new(weapons: Weapons, environment: Environment, capacity: usize) -> Self {
        Self {
            weapons,
            environment,
            shots: Slab::with_capacity(capacity),
            pellets: Slab::with_capacity(capacity),
            active: Vec::with_capacity(capacity),
            walls: Slab::with_capacity(capacity),
            paths: Slab::with_capacity(capacity),
            altered: Slab::with_capacity(capacity.min(RESERVED_ALTERED)),
            profiles: Slab::with_capacity(capacity.min(RESERVED_PROFILES)),
            retention: Retention::new(capacity),
            traces: Slab::with_capacity(capacity),
            events: Chains::with_capacity(4 * capacity),
            open_events: Vec::with_capacity(64),
            slot_of: SlotIndex::with_capacity(capacity),
            capacity,
            own_pellets: 0,
        }
    }

    /// Starts to fetch what every frame uses.
    pub fn prefetch(&self) {
        self.slot_of.prefetch();
        prefetch(&self.active);
        self.shots.prefetch_free();
        self.pellets.prefetch_free();
        self.walls.prefetch_free();
        for &pellet in self.active.iter().take(MAX_PREFETCHED) {
            self.pellets.prefetch_slot(pellet);
        }
    }

    /// Starts to fetch the active pellets' shots. It reads the pellets, so it is best done after a while.
    pub fn prefetch_shots(&self) {
        for &pellet in self.active.iter().take(MAX_PREFETCHED) {
            self.shots.prefetch_slot(self.pellets[pellet].shot);
        }
    }

    #[inline]
    pub fn slot(&self, id: ShotId) -> Option<u32> {
        self.slot_of.get(id)
    }

    #[inline]
    pub fn source(&self, pellet: u32) -> Source {
        let pellet = &self.pellets[pellet];
        let source = self.shots[pellet.shot].source(pellet);
        self.altered(pellet).map_or(source, |altered| altered.course.stamp(source))
    }

    #[inline(always)]
    pub fn altered(&self, pellet: &PoolPellet) -> Option<&Altered> {
        let Route::Complex(path) = pellet.route else { return None };
        self.paths[path].altered.get().map(|slot| &self.altered[slot])
    }

    /// Those of a pellet's launch.
    #[inline]
    pub fn dynamics(&self, pellet: u32) -> Dynamics<'_> {
        Dynamics::of(&self.shots[self.pellets[pellet].shot].shot, &self.weapons, &self.environment)
    }

    /// Moves a complex pellet that is in flight to its age, and puts it where it is to be drawn.
    #[inline]
    pub fn move_playhead(&mut self, index: u32, path: u32, frame: &Frame<'_>) {
        let (pellet, StoredPath { playhead, altered, .. }) = (&self.pellets[index], &mut self.paths[path]);
        playhead.drawn_age = pellet.age;
        let age = pellet.age.min(playhead.held_at);
        let Some(altered) = altered.get().map(|slot| &mut self.altered[slot]) else {
            return playhead
                .move_to(age, Dynamics::of(&self.shots[pellet.shot].shot, &self.weapons, &self.environment));
        };
        playhead.move_to(age, Dynamics::on(&altered.course, &self.weapons, &self.environment));
        altered.adjust(&mut playhead.place, pellet.age, frame);
    }

    /// Where a pellet was last drawn.
    #[inline(always)]
    pub fn place(&self, pellet: &PoolPellet) -> Place {
        match pellet.route {
            Route::Complex(path) => self.paths[path].playhead.place,
            _ => simple::place(pellet, &self.shots[pellet.shot], &self.environment, &self.profiles, &self.walls),
        }
    }

    /// The normal of the first cover that a pellet is known to meet; zero if it first meets something else.
    pub fn first_normal(&self, pellet: &PoolPellet) -> Vec3 {
        match pellet.route {
            Route::Complex(path) => self.paths[path].playhead.first_normal,
            Route::Wall(wall) => self.walls[wall].normal.as_vec3(),
            Route::Open | Route::Target(_) => Vec3::ZERO,
        }
    }

    /// How many more of this player's pellets fit, if other players' give way.
    pub fn room_for_own(&self) -> usize {
        self.capacity - self.own_pellets
    }

    /// The slot of another player's shot: the one that has been active for longest.
    pub fn oldest_of_others(&self) -> Option<u32> {
        self.active.iter().map(|&pellet| self.pellets[pellet].shot).find(|&slot| !self.shots[slot].is_own())
    }

    /// Finishes a shot at once, as if long ago. None of its pellets may have a tracer.
    pub fn abandon(&mut self, slot: u32) {
        self.active.retain(|&pellet| self.pellets[pellet].shot != slot);
        self.for_each_pellet(slot, |store, pellet| {
            if store.pellets[pellet].active {
                store.deactivate(pellet, f64::NEG_INFINITY);
            }
        });
    }

    /// How many more pellets fit.
    #[inline]
    pub fn room(&self) -> usize {
        self.capacity - self.pellets.len()
    }

    pub fn full(&self) -> Error {
        Error::Full { limit: "max_pellets", capacity: self.capacity }
    }

    /// Forgets finished shots early, if that is the only way to fit so many more pellets.
    pub fn make_room(&mut self, wanted: usize) {
        while self.room() < wanted
            && let Some(slot) = self.retention.pop_oldest(&self.shots)
        {
            self.forget(slot);
        }
    }

    /// Returns the new shot's slot. The caller has made room, and has checked the weapon.
    pub fn add(&mut self, shot: &Shot, ownership: Ownership) -> u32 {
        let dynamics = Dynamics::of(shot, &self.weapons, &self.environment);
        let count = dynamics.entry.weapon.pellets as u16;
        debug_assert!(usize::from(count) <= self.room() && self.slot(shot.id).is_none());
        let slot = self.shots.insert(StoredShot::new(shot, ownership, dynamics.entry));
        let is_simple = ownership == Ownership::Other && simple::suits(dynamics.entry);
        let drag = dynamics.entry.weapon.drag;
        for index in 0..count {
            let launch = Leg::launch(shot, index, dynamics);
            let pellet = self.pellets.insert(PoolPellet {
                shot: slot,
                index,
                route: Route::Open,
                launch_velocity: launch.velocity,
                age: 0.0,
                traced: 0.0,
                profile: MaybeIndex::NONE,
                end: if is_simple && drag.is_none() { Curve::new(&launch, dynamics).end } else { dynamics.lifetime },
                landed: None,
                end_visibility: Visibility::Pending,
                tracer: TracerState::Absent,
                moved: false,
                has_state: false,
                near_missed: false,
                active: true,
                next: self.shots[slot].first_pellet,
            });
            self.shots[slot].first_pellet = MaybeIndex::some(pellet);
            self.active.push(pellet);
        }
        if !is_simple {
            self.for_each_pellet(slot, |store, pellet| {
                store.make_complex(pellet);
            });
        } else if let Some(drag) = drag {
            let added = &self.active[self.active.len() - usize::from(count)..];
            let velocities = added.iter().map(|&pellet| self.pellets[pellet].launch_velocity);
            let profile = MaybeIndex::some(self.profiles.insert(DragProfile::new(velocities, drag, dynamics)));
            self.shots[slot].profile = profile;
            added.iter().for_each(|&pellet| self.pellets[pellet].profile = profile);
        }
        if ownership != Ownership::Other {
            self.own_pellets += usize::from(count);
        }
        self.slot_of.insert(shot.id, slot);
        slot
    }

    /// Works out a simple pellet's drag profile up to an age, if it has one. Returns whether it is still simple.
    #[inline]
    pub fn extend_profile(&mut self, index: u32, age: f64) -> bool {
        let pellet = &mut self.pellets[index];
        let Some(mut profile) = pellet.profile.get() else { return true };
        let dynamics = Dynamics::of(&self.shots[pellet.shot].shot, &self.weapons, &self.environment);
        let Some(drag) = dynamics.entry.weapon.drag else { return true };
        let mut reached = self.profiles[profile].reach(age, drag, dynamics);
        if reached == Err(Exhausted::Scattered) && pellet.profile == self.shots[pellet.shot].profile {
            profile = self.profiles.insert(DragProfile::new([pellet.launch_velocity].into_iter(), drag, dynamics));
            pellet.profile = MaybeIndex::some(profile);
            reached = self.profiles[profile].reach(age, drag, dynamics);
        }
        pellet.end = pellet.end.min(self.profiles[profile].end);
        if reached.is_err() {
            self.make_complex(index);
        }
        reached.is_ok()
    }

    /// Calls `visit` for each of a shot's pellets, from the highest index down.
    #[inline]
    pub fn for_each_pellet(&mut self, shot: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut next = self.shots[shot].first_pellet;
        while let Some(pellet) = next.get() {
            visit(self, pellet);
            next = self.pellets[pellet].next;
        }
    }

    /// Gives an ending to the pellet that it names, if the shot has such a one.
    #[inline]
    pub fn take_ending(&mut self, shot: u32, ending: &Ending) {
        if self.shots[shot].stage == ShotStage::Cancelled {
            return;
        }
        if let EndingKind::OwnedBy(owner) = ending.kind {
            self.shots[shot].owner = owner;
            return;
        }
        let Some(index) = self.find_pellet(shot, ending.pellet) else { return };
        let entry = self.weapons.known(self.shots[shot].shot.weapon);
        match &ending.kind {
            EndingKind::State(state) => return self.take_state(index, ending.age(entry), Some(state)),
            EndingKind::Gone => return self.take_state(index, 0.0, None),
            _ => {}
        }
        let age = ending.age(entry);
        if self.pellets[index].route == Route::Open && matches!(ending.kind, EndingKind::Hit { .. }) {
            self.extend_profile(index, age);
        }
        let stays_simple = simple::take_ending(&mut self.pellets[index], ending, age, &mut self.walls);
        if !stays_simple {
            self.edit_path_from(index, age, |path| path.take_ending(ending));
        }
    }

    /// Whether a pellet has nothing left to draw or to show.
    #[inline]
    pub fn is_done(&self, index: u32) -> bool {
        let pellet = &self.pellets[index];
        if self.shots[pellet.shot].stage == ShotStage::Cancelled {
            return true;
        }
        if pellet.handle().is_some() || pellet.is_flying() {
            return false;
        }
        match pellet.route {
            Route::Complex(path) => self.paths[path].playhead.next_play == NextPlay::NEVER,
            _ => pellet.end_visibility != Visibility::Pending,
        }
    }

    /// The caller takes the pellet off the list of active ones.
    #[inline]
    pub fn deactivate(&mut self, index: u32, view_time: f64) {
        let pellet = &mut self.pellets[index];
        debug_assert!(pellet.active && pellet.handle().is_none());
        pellet.active = false;
        let shot = &mut self.shots[pellet.shot];
        shot.active_pellets -= 1;
        if shot.active_pellets == 0 {
            self.retention.finish(pellet.shot, shot, view_time);
        }
    }

    /// Forgets the shots that nothing more can come for.
    pub fn forget_expired(&mut self, view_time: f64, watermarks: &Watermarks) {
        while let Some(slot) = self.retention.pop_expired(&self.shots, view_time, watermarks) {
            self.forget(slot);
        }
    }

    #[inline]
    fn find_pellet(&self, shot: u32, index_in_shot: u16) -> Option<u32> {
        let mut pellet = self.shots[shot].first_pellet.get()?;
        while self.pellets[pellet].index != index_in_shot {
            pellet = self.pellets[pellet].next.get()?;
        }
        Some(pellet)
    }

    #[inline]
    fn forget(&mut self, slot: u32) {
        self.slot_of.remove(slot);
        if self.shots[slot].is_own() {
            self.own_pellets -= self.weapons.known(self.shots[slot].shot.weapon).weapon.pellets as usize;
        }
        self.for_each_pellet(slot, Self::forget_pellet);
        if let Some(profile) = self.shots[slot].profile.get() {
            self.profiles.remove(profile);
        }
        self.shots.remove(slot);
    }

    /// Its `next` can still be read afterwards, since a slab leaves a freed value in place.
    #[inline]
    fn forget_pellet(&mut self, index: u32) {
        let PoolPellet { shot, profile, active, .. } = self.pellets[index];
        debug_assert!(!active);
        if let Some(own) = profile.get().filter(|_| profile != self.shots[shot].profile) {
            self.profiles.remove(own);
        }
        match self.pellets[index].route {
            Route::Open | Route::Target(_) => {}
            Route::Wall(wall) => self.walls.remove(wall),
            Route::Complex(slot) => {
                let path = &mut self.paths[slot];
                self.events.clear(&mut path.events);
                path.past.clear(&mut self.events);
                if let Some(trace) = path.tracing.trace {
                    self.traces.remove(trace);
                }
                if let Some(altered) = path.altered.get() {
                    self.altered.remove(altered);
                }
                self.paths.remove(slot);
            }
        }
        self.pellets.remove(index);
    }
}
