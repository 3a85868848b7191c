//! A pellet whose turn waits for the level's answers.

use crate::Ray;
use crate::flight::{CoverBounds, Curve, Flight, Next, Wear};

/// So many pellets wait for rays together: enough for a good batch, and few enough to stay in the cache.
pub(super) const MAX_SCOUTS: usize = 256;
/// The most chords that are traced beyond the step. More would spare turns, but waste rays on pellets that hit.
const CHORDS_AHEAD: u32 = 11;

#[derive(Clone, Copy, Debug)]
pub(super) struct Scout {
    pub slot: u32,
    pub flight: Flight,
    /// The age up to which it has been tested against targets, and the age at which the step ends.
    pub swept: f64,
    horizon: f64,
    chords_left: u32,
}

/// Where a pellet's tracing is to be taken up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Errand {
    pub wear: Wear,
    pub leg_path: f64,
    pub traced: f64,
    pub swept: f64,
    pub horizon: f64,
}

impl Scout {
    pub fn new(slot: u32, curve: &Curve, errand: &Errand) -> Self {
        let flight = Flight::resume(curve, errand.wear, errand.leg_path, errand.traced);
        Self { slot, flight, swept: errand.swept, horizon: errand.horizon, chords_left: CHORDS_AHEAD }
    }

    /// As [`Self::new`], but it writes only what a new scout reads, which is half of it.
    #[inline(always)]
    pub fn send_again(&mut self, slot: u32, curve: &Curve, errand: &Errand) {
        self.flight.resume_in_place(curve, errand.wear, errand.leg_path, errand.traced);
        (self.slot, self.swept, self.horizon, self.chords_left) = (slot, errand.swept, errand.horizon, CHORDS_AHEAD);
    }

    /// Traces on within its arc, until it needs a ray, has met cover or has gone far enough.
    #[inline(always)]
    pub fn trace(&mut self, cover: &CoverBounds) -> Option<Ray> {
        let flight = &mut self.flight;
        loop {
            flight.pass_outside(cover);
            match flight.next() {
                Next::Ray(ray) => return Some(ray),
                Next::Open if flight.chord().end < flight.curve.end && self.chords_left > 0 => {
                    self.chords_left -= u32::from(flight.chord().end > self.horizon);
                    flight.next_chord_of_arc();
                }
                Next::Open | Next::Contact(_) => return None,
            }
        }
    }
}
