//! What a pool keeps of each pellet.

use glam::DVec3;

use crate::base::id::ActorId;
use crate::client::effect::{ReleaseCause, TracerHandle};
use crate::client::pool::maybe_index::MaybeIndex;
use crate::client::pool::path_event::Visibility;

/// What is known of a pellet's way. All but the last are simple: one leg that stops at the first thing it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// It has met nothing as far as it has been traced.
    Open,
    /// It ends on the level, with the slot of its wall.
    Wall(u32),
    /// It ends on a target, as the server has said.
    Target(ActorId),
    /// With the slot of its path. It never becomes simple again.
    Complex(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TracerState {
    /// It has no tracer, and gets one when it is next in flight.
    Absent,
    Drawn(TracerHandle),
    /// It was in the air when this viewer was told of it, and stays unmoved until the server has said where.
    AwaitsState,
    /// It was evicted or released, and never gets one again.
    Hidden,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PoolPellet {
    /// The slot of its shot.
    pub shot: u32,
    /// Which of that shot's pellets it is.
    pub index: u16,
    pub route: Route,
    pub launch_velocity: DVec3,
    /// The slot of the drag profile that a simple one flies by: its shot's, or one of its own.
    pub profile: MaybeIndex,
    /// The age that has been drawn. No frame takes it beyond `traced`.
    pub age: f64,
    /// The age up to which the level has been traced; infinite once the flight's end is known.
    pub traced: f64,
    /// The age at which it has landed. For a simple one that has not, the age at which it will if nothing new is found.
    pub end: f64,
    /// How its flight ended, once that has been drawn. A complex one flies again if that proves wrong.
    pub landed: Option<ReleaseCause>,
    /// Whether a simple one's end has been shown. `Pending` until it has landed.
    pub end_visibility: Visibility,
    pub tracer: TracerState,
    /// Some frame has moved it.
    pub moved: bool,
    /// The server has given its state, or said that it is gone.
    pub has_state: bool,
    /// It has given its one near miss.
    pub near_missed: bool,
    /// It is in the store's list of active pellets.
    pub active: bool,
    /// The next pellet of its shot.
    pub next: MaybeIndex,
}

// Every frame reads every active pellet, so their size is much of a frame's cost.
const _: () = assert!(size_of::<PoolPellet>() <= 88);

impl PoolPellet {
    #[inline(always)]
    pub fn is_flying(&self) -> bool {
        self.landed.is_none()
    }

    #[inline(always)]
    pub fn is_traced_to_end(&self) -> bool {
        self.traced == f64::INFINITY
    }

    /// Says that the flight's end is known, so that it needs no more rays.
    #[inline(always)]
    pub fn finish_tracing(&mut self) {
        self.traced = f64::INFINITY;
    }

    /// Its age goes on after it has landed, to tell how late its effects are. Its tracer stays at the end.
    #[inline(always)]
    pub fn tracer_age(&self) -> f64 {
        if self.is_flying() { self.age } else { self.end }
    }

    #[inline(always)]
    pub fn handle(&self) -> Option<TracerHandle> {
        match self.tracer {
            TracerState::Drawn(handle) => Some(handle),
            TracerState::Absent | TracerState::AwaitsState | TracerState::Hidden => None,
        }
    }
}

/// Where a pellet is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub position: DVec3,
    pub velocity: DVec3,
    /// The age of its launch or its last bounce, behind which its streak never reaches.
    pub streak_from: f64,
    /// The age of the first thing that is known to happen to it; infinite if nothing is.
    pub first_event: f64,
}
