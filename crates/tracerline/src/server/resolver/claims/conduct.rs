//! How one shooter's claims differ from the record: by a steady lag and a little noise, or by leaning on the tolerance.

/// What one shooter has claimed since it joined.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClaimCounts {
    /// Hits that it has claimed.
    pub made: u64,
    /// Of those, the ones that the server did not grant, or that came after the deadline.
    pub refused: u64,
    /// How far its screen is behind the view time that it reports, as its claims show, in seconds.
    pub lag: f64,
    /// How far its recent claims lay from the record at that lag, on average, as a fraction of the slack up to 1.
    pub lean: f64,
    /// The evidence that it leans on the tolerance. It falls with each honest claim, and stays near 0 for honest play.
    pub suspicion: f64,
    /// Its suspicion has reached 1 at some time.
    pub suspected: bool,
}

/// A claim leans if it lies more than this fraction of the slack from the record, at the shooter's own lag.
const LEANING: f64 = 0.5;
/// How often the claims of the roughest honest screen lean, and of a cheat that takes all it can.
const HONEST_LEANS: f64 = 0.1;
const CHEAT_LEANS: f64 = 0.5;
/// The log of the odds against honest play at which a shooter is suspected.
const PROOF: f64 = 18.0;
/// The lag is this much of the way to each claim's best fit, once it has settled.
const LEARNING_RATE: f64 = 0.1;
/// The first so many claims only teach the lag.
const WARM_UP: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Conduct {
    pub counts: ClaimCounts,
    /// How many claims have been weighed, and how many have moved the lag.
    weighed: f64,
    lessons: f64,
}

impl Conduct {
    /// Takes the lag at which a claim fitted best, which was not the steady one.
    pub fn learn_lag(&mut self, lag: f64) {
        self.lessons += 1.0;
        self.counts.lag += (lag - self.counts.lag) * LEARNING_RATE.max(1.0 / self.lessons);
    }

    /// Takes a claim's gap at the steady lag, as a fraction of the slack. This is a cumulative sum test.
    ///
    /// The pellets of one shot err alike, so each has a `weight` under 1.
    pub fn weigh(&mut self, lean: f64, weight: f64) {
        self.weighed += weight;
        let counts = &mut self.counts;
        counts.lean += (lean.min(1.0) - counts.lean) * weight * 0.02_f64.max(1.0 / self.weighed.max(1.0));
        if self.weighed <= WARM_UP {
            return;
        }
        let odds = if lean > LEANING { CHEAT_LEANS / HONEST_LEANS } else { (1.0 - CHEAT_LEANS) / (1.0 - HONEST_LEANS) };
        counts.suspicion = (counts.suspicion + weight * libm::log(odds) / PROOF).clamp(0.0, 2.0);
        counts.suspected |= counts.suspicion >= 1.0;
    }
}
