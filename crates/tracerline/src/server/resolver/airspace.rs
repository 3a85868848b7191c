//! Finds the pellets whose traced way crosses a box, without a look at each for every box.

use crate::geometry::extent::{Extent, FatSegment, Hull};
use crate::geometry::segments::Segments;

/// A box round some pellets' ways, and the time by which they have all been flown.
#[derive(Clone, Copy, Debug)]
struct Generation {
    hull: Hull,
    until: f64,
}

impl Generation {
    const EMPTY: Self = Self { hull: Hull::EMPTY, until: f64::NEG_INFINITY };
}

#[derive(Debug)]
pub(crate) struct Airspace {
    /// Only the newer grows, so that the older runs out in time and the airspace can shrink.
    newer: Generation,
    older: Generation,
    /// By slot, the way that was traced last, even if its pellet has ended.
    pub ways: Segments,
    /// Until when they are kept up. `None` while they are not, as in a match whose level never changes.
    listed_until: Option<f64>,
}

impl Airspace {
    pub fn with_capacity(pellets: usize) -> Self {
        let ways = Segments::with_capacity(pellets);
        Self { newer: Generation::EMPTY, older: Generation::EMPTY, ways, listed_until: None }
    }

    /// Has the ways kept up until a time. Returns whether they were already; if not, the caller must list them all.
    pub fn keep_ways(&mut self, until: f64) -> bool {
        let before = self.listed_until;
        self.listed_until = Some(before.map_or(until, |before| before.max(until)));
        before.is_some()
    }

    /// Takes in a pellet's way that has just been traced, and is flown by the time `until`.
    #[inline]
    pub fn add(&mut self, slot: u32, way: &FatSegment, until: f64) {
        self.newer = Generation { hull: self.newer.hull.join(way.hull()), until: self.newer.until.max(until) };
        if self.listed_until.is_some() {
            self.ways.set(slot, way);
        }
    }

    /// Says that every pellet has been flown up to this time.
    pub fn forget_before(&mut self, time: f64) {
        self.listed_until.take_if(|until| *until < time);
        if self.older.until < time {
            self.older = std::mem::replace(&mut self.newer, Generation::EMPTY);
        }
    }

    pub fn may_cross(&self, extent: &Extent) -> bool {
        self.newer.hull.overlaps(extent.hull()) || self.older.hull.overlaps(extent.hull())
    }
}
