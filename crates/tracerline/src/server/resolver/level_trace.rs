//! A pellet whose step waits for the level's answers.

use crate::flight::cover_bounds::CoverBounds;
use crate::flight::curve::Curve;
use crate::flight::tracing::{Flight, NextTrace};
use crate::geometry::level::Ray;
use crate::model::leg::Wear;

/// So many pellets wait for rays together: enough for a good batch, and few enough to stay in the cache.
pub(crate) const MAX_TRACES: usize = 256;
/// The most chords that are traced beyond the step. More would spare steps, but waste rays on pellets that hit.
const CHORDS_AHEAD: u32 = 11;

#[derive(Clone, Copy, Debug)]
pub(crate) struct LevelTrace {
    pub slot: u32,
    pub flight: Flight,
    /// The age up to which it has been tested against targets.
    pub swept: f64,
    /// The age at which the step ends.
    goal: f64,
    /// How many more chords may be traced beyond that.
    chords_left: u32,
}

/// Where a pellet's tracing is to be taken up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TraceRequest {
    pub wear: Wear,
    pub leg_path: f64,
    pub traced: f64,
    pub swept: f64,
    pub goal: f64,
}

impl LevelTrace {
    pub fn new(slot: u32, curve: &Curve, request: &TraceRequest) -> Self {
        let flight = Flight::resume(curve, request.wear, request.leg_path, request.traced);
        Self { slot, flight, swept: request.swept, goal: request.goal, chords_left: CHORDS_AHEAD }
    }

    /// As [`Self::new`], but it writes only what a new trace reads, which is half of it.
    #[inline(always)]
    pub fn restart(&mut self, slot: u32, curve: &Curve, request: &TraceRequest) {
        self.flight.resume_in_place(curve, request.wear, request.leg_path, request.traced);
        self.slot = slot;
        self.swept = request.swept;
        self.goal = request.goal;
        self.chords_left = CHORDS_AHEAD;
    }

    /// Traces on within its arc, until it needs a ray, has met cover or has gone far enough.
    #[inline(always)]
    pub fn next_ray(&mut self, cover: &CoverBounds) -> Option<Ray> {
        let flight = &mut self.flight;
        loop {
            flight.pass_outside(cover);
            match flight.next() {
                NextTrace::Ray(ray) => return Some(ray),
                NextTrace::Open if flight.chord().end < flight.curve.end && self.chords_left > 0 => {
                    if flight.chord().end > self.goal {
                        self.chords_left -= 1;
                    }
                    flight.next_chord_of_arc();
                }
                NextTrace::Open | NextTrace::Contact(_) => return None,
            }
        }
    }
}
