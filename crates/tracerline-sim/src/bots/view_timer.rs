//! The view time that a bot's game reports, from the time stamps of its snapshots.

use tracerline::{Error, ViewClock};

use super::drawing::{CORRECTED, FRAME, Smoothing, eased};

/// A frame's view time.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub time: f64,
    /// Its clock leapt ahead.
    pub jumped: bool,
}

#[derive(Debug)]
pub(super) struct ViewTimer {
    smoothing: Smoothing,
    clock: ViewClock,
    newest: Option<f64>,
    /// How long the newest snapshot has been carried forward.
    carried: f64,
    reported: Option<f64>,
}

impl ViewTimer {
    pub fn new(smoothing: Smoothing) -> Result<Self, Error> {
        // A game that does not interpolate has no delay to give its clock.
        Ok(Self { smoothing, clock: ViewClock::new(0.0)?, newest: None, carried: 0.0, reported: None })
    }

    pub fn observe(&mut self, local_time: f64, stamp: f64) -> Result<(), Error> {
        if self.newest.is_none_or(|newest| stamp > newest) {
            (self.newest, self.carried) = (Some(stamp), 0.0);
        }
        self.clock.observe(local_time, stamp)
    }

    /// Moves on by a frame. `scheduled` is the view time of a game that interpolates. `None` until the first stamp.
    pub fn advance(&mut self, local_time: f64, scheduled: f64) -> Result<Option<View>, Error> {
        let Some(newest) = self.newest else { return Ok(None) };
        let time = match self.smoothing {
            Smoothing::Interpolated => scheduled,
            Smoothing::Exponential => self.reported.map_or(newest, |last| last + (newest - last) * eased()),
            Smoothing::Newest => {
                return Ok(self.clock.advance(local_time)?.map(|view| View { time: view.time, jumped: view.jumped }));
            }
            Smoothing::Extrapolated => {
                self.carried += FRAME;
                let capsule = newest + self.carried;
                self.reported.map_or(capsule, |last| {
                    let mesh = last + FRAME;
                    (mesh + (capsule - mesh) * CORRECTED).max(last)
                })
            }
        };
        self.reported = Some(time);
        Ok(Some(View { time, jumped: false }))
    }
}
