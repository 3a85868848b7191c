//! The age at which a tracer is drawn: how a late one catches up, and quick comparisons.

/// How far a tracer is drawn behind its true age. The lag shrinks evenly to nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ease {
    /// The view time at which no lag is left.
    until: f64,
    /// The lag that is lost in a second. Always over -1, so that no tracer flies backwards.
    rate: f64,
}

impl Ease {
    pub const NONE: Self = Self { until: 0.0, rate: 0.0 };

    /// Loses `lag` within `catch_up` seconds of the view time `from`.
    pub fn new(lag: f64, from: f64, catch_up: f64) -> Self {
        // A tracer that is ahead of its true place takes longer, so that it keeps a fifth of its speed.
        let until = from + catch_up.max(-1.25 * lag);
        if catch_up > 0.0 && until > from { Self { until, rate: lag / (until - from) } } else { Self::NONE }
    }

    #[inline]
    pub fn lag(&self, view_time: f64) -> f64 {
        if self.until > view_time { self.rate * (self.until - view_time) } else { 0.0 }
    }
}

/// As `f64::max`, which takes several instructions more for the sake of NaNs. No age is one.
#[inline(always)]
pub(crate) fn later(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// As `f64::min`.
#[inline(always)]
pub(crate) fn earlier(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
