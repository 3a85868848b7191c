//! A smooth view time for games that have none.
//!
//! The clock estimates the *offset*, which is server time minus local time, and the view slews towards what that gives.
//! A view that is late loses hits, since the server rewinds only so far. So it never slews away what a stall has cost.

use crate::base::error::Error;
use crate::base::limits;

/// The fraction of its error by which each ordinary stamp moves the offset.
const SMOOTHING: f64 = 0.05;
/// The most that the view time runs fast or slow while it corrects itself.
const SLEW: f64 = 0.1;
/// Jitter makes a stamp early or late by up to this, in seconds. Anything more is a stall, a pause or a hitch.
const MAX_JITTER: f64 = 0.1;
/// Stamps that stay late for this long are no backlog: the server has paused, or the route is slower.
const LONGEST_BACKLOG: f64 = 4.0;
/// A view that is later than this jumps ahead, whatever the cause.
const MAX_LATENESS: f64 = 0.25;
/// The same, when a stall has just ended.
const MAX_LATENESS_AFTER_STALL: f64 = 0.03;

/// A frame's view time, from a [`ViewClock`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewTime {
    /// It never goes back.
    pub time: f64,
    /// It leapt ahead, as it does after a stall. Pass it to [`Client::jump_to`](crate::Client::jump_to).
    pub jumped: bool,
}

/// Turns the time stamps of incoming packets into a smooth view time that never goes back.
///
/// It never passes the newest stamp, so it waits through a stall or a pause. When a stall ends it jumps to where it
/// would have been. The local time must count every frame whole, however long. For slow motion, scale it.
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
    /// `None` until the first stamp.
    estimate: Option<ClockEstimate>,
    last_frame: Option<ClockFrame>,
    /// A stamp since the last frame has ended a stall, or a part of one.
    stall_ended: bool,
}

#[derive(Clone, Copy, Debug)]
struct ClockFrame {
    local_time: f64,
    view_time: f64,
}

impl ViewClock {
    /// The view stays `delay` seconds behind the stamps as they typically arrive.
    pub fn new(delay: f64) -> Result<Self, Error> {
        let delay = limits::within("the delay", delay, 0.0, 60.0)?;
        Ok(Self { delay, estimate: None, last_frame: None, stall_ended: false })
    }

    /// Takes the server time of a packet or a snapshot that arrived at `local_time`. Any order will do.
    pub fn observe(&mut self, local_time: f64, server_time: f64) -> Result<(), Error> {
        let sample = limits::time("the server time", server_time)? - limits::time("the local time", local_time)?;
        let Some(estimate) = &mut self.estimate else {
            self.estimate = Some(ClockEstimate { offset: sample, newest: server_time, flow: StampFlow::Steady });
            return Ok(());
        };
        if server_time <= estimate.newest {
            return Ok(());
        }
        // With little or no delay the view waits for every stamp, which is no stall.
        let silence = local_time + estimate.offset - estimate.newest;
        let view_waited = silence > self.delay && silence > MAX_JITTER;
        estimate.newest = server_time;
        let offset_leapt = estimate.take_sample(local_time, sample);
        self.stall_ended |= view_waited || offset_leapt;
        Ok(())
    }

    /// The view time for a frame at `local_time`; `None` until the first stamp.
    pub fn advance(&mut self, local_time: f64) -> Result<Option<ViewTime>, Error> {
        let earliest = self.last_frame.map_or(f64::NEG_INFINITY, |last| last.local_time);
        limits::not_before("the local time", local_time, earliest)?;
        let Some(ClockEstimate { offset, newest, .. }) = self.estimate else { return Ok(None) };
        let wanted = (local_time + offset - self.delay).min(newest);
        let last = self.last_frame.unwrap_or(ClockFrame { local_time, view_time: wanted });

        let elapsed = local_time - last.local_time;
        let lateness = wanted - (last.view_time + elapsed);
        let jumped = lateness > if self.stall_ended { MAX_LATENESS_AFTER_STALL } else { MAX_LATENESS };
        let slewed = last.view_time + elapsed + lateness.clamp(-SLEW * elapsed, SLEW * elapsed);
        let time = if jumped { wanted } else { slewed.min(newest).max(last.view_time) };

        self.stall_ended = false;
        self.last_frame = Some(ClockFrame { local_time, view_time: time });
        Ok(Some(ViewTime { time, jumped }))
    }
}

/// How the stamps have been coming.
#[derive(Clone, Copy, Debug)]
enum StampFlow {
    /// Within [`MAX_JITTER`] of the offset, which is their average.
    Steady,
    /// Much later than `usual_offset` has them. Until the local time `until`, they may be a backlog that drains.
    Late { usual_offset: f64, until: f64 },
}

#[derive(Clone, Copy, Debug)]
struct ClockEstimate {
    offset: f64,
    /// The newest stamp. The view never passes it.
    newest: f64,
    flow: StampFlow,
}

impl ClockEstimate {
    /// Takes the offset that one new stamp shows. Returns whether the estimate has risen at once, with no smoothing.
    fn take_sample(&mut self, local_time: f64, sample: f64) -> bool {
        let before = self.offset;
        let usual_offset = match self.flow {
            StampFlow::Late { usual_offset, until } if local_time < until => Some(usual_offset),
            StampFlow::Late { .. } | StampFlow::Steady => None,
        };
        if sample < before - MAX_JITTER {
            // A backlog and a pause begin alike, so believe the stamp, but keep the way back.
            let usual_offset = usual_offset.unwrap_or(before);
            self.flow = StampFlow::Late { usual_offset, until: local_time + LONGEST_BACKLOG };
            self.offset = sample;
        } else if sample > usual_offset.unwrap_or(before) + MAX_JITTER {
            // No packet comes before it is sent, so the estimate was wrong, or the local clock has missed some time.
            self.flow = StampFlow::Steady;
            self.offset = sample;
        } else if let Some(usual_offset) = usual_offset {
            if sample >= usual_offset - MAX_JITTER {
                // The backlog has drained.
                self.flow = StampFlow::Steady;
                self.offset = usual_offset;
            } else {
                self.offset = before.max(sample);
            }
        } else {
            self.flow = StampFlow::Steady;
            self.offset += SMOOTHING * (sample - before);
            return false;
        }
        self.offset > before
    }
}
