//! A smooth view time for games that have none.

use crate::base::error::Error;
use crate::base::limits;

/// The fraction of its error by which each time stamp moves the estimate.
const SMOOTHING: f64 = 0.05;
/// The most that the view time runs fast or slow while it corrects itself.
const SLEW: f64 = 0.1;
/// An error beyond this is corrected at once, in seconds.
const JUMP: f64 = 0.5;

/// A frame's view time, from a [`ViewClock`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewTime {
    /// It never goes back.
    pub time: f64,
    /// It leapt ahead, to correct a large error. Pass it to [`Client::jump_to`](crate::Client::jump_to).
    pub jumped: bool,
}

/// Turns the time stamps of incoming packets into a smooth view time that never goes back.
///
/// It never passes the newest stamp, so it waits through an outage or a pause. For slow motion, scale the local time.
///
/// ```
/// let mut clock = tracerline::ViewClock::new(0.1)?;
/// clock.observe(3.0, 500.0)?;
/// assert_eq!(clock.advance(3.0)?.unwrap().time, 499.9);
/// # Ok::<(), tracerline::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ViewClock {
    delay: f64,
    /// Server time minus local time, and the newest stamp.
    estimate: Option<(f64, f64)>,
    /// The local time and the view time of the last frame.
    shown: Option<(f64, f64)>,
}

impl ViewClock {
    /// The view stays `delay` seconds behind the stamps as they typically arrive.
    pub fn new(delay: f64) -> Result<Self, Error> {
        Ok(Self { delay: limits::within("the delay", delay, 0.0, 60.0)?, estimate: None, shown: None })
    }

    /// Takes the server time of a packet or a snapshot that arrived at `local_time`. Any order will do.
    pub fn observe(&mut self, local_time: f64, server_time: f64) -> Result<(), Error> {
        let sample = limits::time("the server time", server_time)? - limits::time("the local time", local_time)?;
        self.estimate = Some(match self.estimate {
            Some((offset, newest)) if server_time <= newest => (offset, newest),
            Some((offset, _)) if (sample - offset).abs() < JUMP => {
                (offset + SMOOTHING * (sample - offset), server_time)
            }
            _ => (sample, server_time),
        });
        Ok(())
    }

    /// The view time for a frame at `local_time`; `None` until the first stamp.
    pub fn advance(&mut self, local_time: f64) -> Result<Option<ViewTime>, Error> {
        limits::not_before("the local time", local_time, self.shown.map_or(f64::NEG_INFINITY, |(local, _)| local))?;
        let Some((offset, newest)) = self.estimate else { return Ok(None) };
        let wanted = (local_time + offset - self.delay).min(newest);
        let (time, jumped) = self.shown.map_or((wanted, false), |(local, shown)| {
            let elapsed = local_time - local;
            let error = wanted - (shown + elapsed);
            let time =
                if error > JUMP { wanted } else { shown + elapsed + error.clamp(-SLEW * elapsed, SLEW * elapsed) };
            (time.min(newest).max(shown), error > JUMP)
        });
        self.shown = Some((local_time, time));
        Ok(Some(ViewTime { time, jumped }))
    }
}
