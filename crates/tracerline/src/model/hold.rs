//! Whether a trigger stayed down between two calls, so that the shots which fell due in between are owed.
//!
//! A game need not say that it has let go: it may call for another weapon, or call only while the button is down. But
//! it may also hold two triggers at once, or call less often than it draws. The rhythm of its calls tells them apart.

use crate::base::time::LONGEST_FRAME;

/// Calls this many seconds apart belong to one frame, as those for a gun in each hand do.
const SAME_FRAME: f64 = 0.002;
/// A gap with another weapon's calls in it is a switch if it is so many times as long as the gap before it.
const SWITCH_RATIO: f64 = 1.5;
/// A gap with frames in it is a release if it is so many times as long as any before it, in seconds and in frames.
const RELEASE_RATIO: u32 = 3;
/// No fixed step is likely to be longer than this, in seconds.
const LONGEST_STEP: f64 = 0.11;

/// When a call was made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub time: f64,
    /// How many frames had been drawn. It stays 0 for a shooter that is not told of them.
    pub frame: u64,
}

/// What lay between two calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    Held,
    /// Taken as held, though frames were drawn in it for so long that it may lie between two short taps.
    Doubtful,
    /// A release, a switch of weapons, a stall or a jump back.
    Broken,
}

/// The calls so far for one trigger.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hold {
    last: Moment,
    /// The time of the first call for another weapon in a later frame, or else infinity.
    passed_over_at: f64,
    last_gap: f64,
    /// Of the gaps since it was last broken. Both are 0 until there is one.
    longest_gap: f64,
    most_frames: u64,
}

impl Hold {
    pub fn new(now: Moment) -> Self {
        Self { last: now, passed_over_at: f64::INFINITY, last_gap: 0.0, longest_gap: 0.0, most_frames: 0 }
    }

    /// Notes a call for another weapon.
    pub fn pass_over(&mut self, time: f64) {
        if time > self.last.time + SAME_FRAME {
            self.passed_over_at = self.passed_over_at.min(time);
        }
    }

    /// Notes the next call for this weapon.
    pub fn follow(&mut self, now: Moment) -> Gap {
        let seconds = now.time - self.last.time;
        let frames = now.frame - self.last.frame;
        if !(0.0..=LONGEST_FRAME).contains(&seconds) {
            *self = Self::new(now);
            return Gap::Broken;
        }
        let switched = self.passed_over_at < now.time - SAME_FRAME && seconds > SWITCH_RATIO * self.last_gap;
        let released = self.longest_gap > 0.0
            && seconds > f64::from(RELEASE_RATIO) * self.longest_gap
            && frames > u64::from(RELEASE_RATIO) * self.most_frames.max(1);
        let last_gap = if seconds > 0.0 { seconds } else { self.last_gap };
        if switched || released {
            *self = Self { last_gap, ..Self::new(now) };
            return Gap::Broken;
        }
        let (longest_gap, most_frames) = (self.longest_gap.max(seconds), self.most_frames.max(frames));
        *self = Self { last_gap, longest_gap, most_frames, ..Self::new(now) };
        if seconds > LONGEST_STEP && frames > u64::from(RELEASE_RATIO) { Gap::Doubtful } else { Gap::Held }
    }
}
