//! What the game is given in a frame: which pellets have tracers, those tracers, and the effects.

use crate::base::error::Error;
use crate::base::prefetch::prefetch;
use crate::client::effect::{Effect, ReleaseCause, Tracer, TracerHandle};
use crate::client::pool::pellet::TracerState;
use crate::client::pool::shot::Ownership;
use crate::client::pool::slots::TracerSlots;
use crate::client::pool::store::ShotStore;

/// Room for the effects of a busy frame.
const USUAL_EFFECTS: usize = 4096;

#[derive(Debug)]
pub(crate) struct Screen {
    /// A slot is in use just while its pellet's tracer is [`TracerState::Drawn`].
    pub slots: TracerSlots,
    pub tracers: Vec<Tracer>,
    /// Those of the tracers that have landed, and so are drawn for the last time.
    landed: Vec<TracerHandle>,
    /// The last frame's effects.
    pub effects: Vec<Effect>,
    /// Those of the frame that is being drawn, or else of the next.
    pub next_effects: Vec<Effect>,
    /// The most tracers in one frame.
    pub peak: usize,
    /// Tracers that lost their slot to a newer one, or never got one.
    pub evicted: u64,
    /// Shots that found no room in the store, or gave way to this player's.
    pub shots_dropped: u64,
}

impl Screen {
    pub fn new(capacity: usize) -> Self {
        Self {
            slots: TracerSlots::new(capacity),
            tracers: Vec::with_capacity(capacity),
            landed: Vec::with_capacity(capacity),
            effects: Vec::with_capacity(USUAL_EFFECTS),
            next_effects: Vec::with_capacity(USUAL_EFFECTS),
            peak: 0,
            evicted: 0,
            shots_dropped: 0,
        }
    }

    pub fn prefetch(&self) {
        self.slots.prefetch();
        prefetch(&self.tracers);
        prefetch(&self.landed);
    }

    /// Frees the slots whose last frame has been drawn. That comes first, so that none is evicted in their stead.
    pub fn begin_frame(&mut self, store: &mut ShotStore) {
        for position in 0..self.landed.len() {
            if let Some(index) = self.slots.pellet(self.landed[position])
                && let Some(cause) = store.pellets[index].landed
            {
                self.release(store, index, cause);
            }
        }
        self.clear_tracers();
    }

    pub fn clear_tracers(&mut self) {
        self.tracers.clear();
        self.landed.clear();
    }

    #[inline(always)]
    pub fn push_tracer(&mut self, tracer: Tracer, has_landed: bool) {
        if has_landed {
            self.landed.push(tracer.handle);
        }
        self.slots.set_drawn_at(tracer.handle, self.tracers.len());
        self.tracers.push(tracer);
    }

    pub fn end_frame(&mut self) {
        self.peak = self.peak.max(self.tracers.len());
        std::mem::swap(&mut self.effects, &mut self.next_effects);
        self.next_effects.clear();
    }

    /// Gives a slot to a pellet that has none. If all are in use it evicts the oldest that it may, or is hidden itself.
    #[inline(never)]
    pub fn activate(&mut self, store: &mut ShotStore, index: u32) {
        debug_assert!(store.pellets[index].tracer == TracerState::Absent);
        let own = store.shots[store.pellets[index].shot].is_own();
        if self.slots.free() == 0 {
            self.evicted += 1;
            let victim = self.slots.victim(own).unwrap_or(index);
            self.hide(store, victim, ReleaseCause::Evicted);
        }
        if let Some(handle) = self.slots.take(index, own) {
            store.pellets[index].tracer = TracerState::Drawn(handle);
            self.next_effects.push(Effect::Activate { source: store.source(index), handle });
        }
    }

    /// Frees a pellet's slot, if it has one.
    pub fn release(&mut self, store: &mut ShotStore, index: u32, cause: ReleaseCause) {
        if let Some(handle) = store.pellets[index].handle() {
            store.pellets[index].tracer = TracerState::Absent;
            self.slots.release(handle);
            self.next_effects.push(Effect::Release { source: store.source(index), handle, cause });
        }
    }

    /// Frees a pellet's slot for good. Its impacts still come.
    pub fn hide(&mut self, store: &mut ShotStore, index: u32, cause: ReleaseCause) {
        self.release(store, index, cause);
        store.pellets[index].tracer = TracerState::Hidden;
    }

    /// Makes room in the store for a new shot. For this player's own, it drops other players' oldest.
    pub fn make_room(&mut self, store: &mut ShotStore, pellets: usize, ownership: Ownership) -> Result<(), Error> {
        store.make_room(pellets);
        let displaces = ownership != Ownership::Other && store.room_for_own() >= pellets;
        while store.room() < pellets {
            self.shots_dropped += 1;
            let victim = if displaces { store.oldest_of_others() } else { None }.ok_or(store.full())?;
            store.for_each_pellet(victim, |store, pellet| self.hide(store, pellet, ReleaseCause::Evicted));
            store.abandon(victim);
            store.make_room(pellets);
        }
        Ok(())
    }

    pub fn release_all(&mut self, store: &mut ShotStore) {
        for position in 0..store.active.len() {
            self.release(store, store.active[position], ReleaseCause::Cancelled);
        }
        self.landed.clear();
    }
}
