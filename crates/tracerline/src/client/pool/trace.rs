//! Asks the level for the rays that the next frames need, in as few batches as it can.

use std::collections::VecDeque;

use crate::client::pool::draw::CONVERGE_SECONDS;
use crate::client::pool::path_trace::trace_path;
use crate::client::pool::pellet::{Route, TracerState};
use crate::client::pool::simple_trace::SimpleTrace;
use crate::client::pool::store::ShotStore;
use crate::client::pool::watermarks::TRACE_AHEAD;
use crate::flight::cover_bounds::CoverBounds;
use crate::geometry::level::{Level, Ray};
use crate::geometry::ray_batch::RayBatch;
use crate::model::warning::{Cause, Warnings};

/// A pellet slower than this, in metres a second, may not pass its own muzzle within [`TRACE_AHEAD`].
const SLOW: f64 = 30.0;

/// Shots that are drawn for so many seconds with no tracing are warned of.
const LONGEST_UNTRACED: f64 = 0.25;

/// The pellets that are being traced. Between calls of [`Self::trace_all`] there are none.
#[derive(Debug)]
pub(crate) struct TraceQueue {
    pub batch: RayBatch,
    /// The simple pellets that have a ray in the batch, in its order.
    simple: VecDeque<SimpleTrace>,
    /// The complex pellets whose rays have been answered, and which are to be traced on.
    answered: Vec<u32>,
    /// The seconds of frames with shots since the last tracing. `None` before the first such frame.
    untraced: Option<f64>,
    /// The frames that came too long after one.
    untraced_frames: u64,
}

impl TraceQueue {
    pub fn new(max_pellets: usize) -> Self {
        Self {
            batch: RayBatch::new(),
            simple: VecDeque::with_capacity(max_pellets),
            answered: Vec::with_capacity(max_pellets),
            untraced: None,
            untraced_frames: 0,
        }
    }

    pub fn rays_cast(&self) -> u64 {
        self.batch.cast
    }

    /// Notes a frame, so many seconds after the last. Only one with pellets counts.
    pub fn note_frame(&mut self, store: &ShotStore, frame_time: f64) {
        if store.active.is_empty() {
            return;
        }
        // One long frame may fall between two physics steps, and says nothing.
        let untraced = self.untraced.map_or(0.0, |seconds| seconds + frame_time.min(TRACE_AHEAD));
        self.untraced = Some(untraced);
        self.untraced_frames += u64::from(untraced > LONGEST_UNTRACED);
    }

    pub fn warnings(&self) -> Warnings {
        Warnings::default().with(self.untraced_frames, Cause::NotTraced).with_answers_to(&self.batch)
    }

    /// Traces every active pellet to [`TRACE_AHEAD`] beyond its age at `view_time`.
    pub fn trace_all(&mut self, store: &mut ShotStore, view_time: f64, body_lead: f64, level: &mut dyn Level) {
        self.untraced = None;
        let cover = &CoverBounds::of(level);
        for position in 0..store.active.len() {
            self.trace_pellet(store, store.active[position], view_time, body_lead, cover);
        }
        while !self.batch.is_empty() {
            self.cast(store, level, cover);
            while let Some(index) = self.answered.pop() {
                self.trace_pellet(store, index, view_time, body_lead, cover);
            }
        }
        debug_assert!(self.simple.is_empty());
        // Starts the ring at its beginning again, which keeps the memory in use small.
        self.simple.clear();
    }

    /// Traces on until the pellet needs a ray, and adds that to the batch.
    #[inline(always)]
    fn trace_pellet(&mut self, store: &mut ShotStore, index: u32, view_time: f64, body_lead: f64, cover: &CoverBounds) {
        let pellet = &store.pellets[index];
        if pellet.is_traced_to_end() {
            return;
        }
        let mut until = store.shots[pellet.shot].age(view_time, body_lead).max(pellet.age) + TRACE_AHEAD;
        // Where its tracer starts depends on the cover that it meets before it has joined the ray.
        if until < CONVERGE_SECONDS && pellet.launch_velocity.length_squared() < SLOW * SLOW {
            until = CONVERGE_SECONDS;
        }
        if pellet.traced >= until || pellet.tracer == TracerState::AwaitsState {
            return;
        }
        if pellet.route == Route::Open {
            if let Some((trace, ray)) = SimpleTrace::start(store, index, until, cover) {
                self.batch.push(index, ray);
                self.simple.push_back(trace);
            }
        } else if let Some(ray) = trace_complex(store, index, until, cover) {
            self.batch.push(index, ray);
        }
    }

    /// Casts the batch. A simple pellet's next ray takes the place of its last at once.
    #[inline]
    fn cast(&mut self, store: &mut ShotStore, level: &mut dyn Level, cover: &CoverBounds) {
        self.batch.cast_and_follow(level, |index, hit| {
            if let Route::Complex(path) = store.pellets[index].route {
                store.answer_path(index, path, hit);
                self.answered.push(index);
                return None;
            }
            let mut trace = self.simple.pop_front()?;
            let next_ray = trace.answer(store, hit, cover)?;
            self.simple.push_back(trace);
            Some(next_ray)
        });
    }
}

/// Kept out of line, so that the loop over simple pellets stays small.
#[inline(never)]
fn trace_complex(store: &mut ShotStore, index: u32, until: f64, cover: &CoverBounds) -> Option<Ray> {
    store.edit_path_from(index, store.pellets[index].traced, |path| trace_path(path, until, cover))
}
