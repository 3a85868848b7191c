//! Has flights traced again where the level has changed.

use crate::flight::chord::CHANGE_MARGIN;
use crate::geometry::extent::Extent;
use crate::geometry::level::{Bounds, Level};
use crate::geometry::segments::Segments;
use crate::server::resolver::flights::{Flights, paused};
use crate::server::resolver::wake_timers::timer_reading;
use crate::server::rules::NoRules;

/// A level that has changed is likely to again, so the list of ways is kept up for so many seconds.
const KEPT_FOR: f64 = 5.0;

impl Flights {
    pub fn level_changed(&mut self, bounds: Bounds) {
        self.changes.add(bounds, self.history.newest_time(), &mut self.output.between_steps);
        self.find_crossing(&Extent::of_bounds(&bounds, CHANGE_MARGIN), self.resolved, KEPT_FOR);
        for position in 0..self.crossing.len() {
            let slot = self.crossing[position];
            let is_asleep = self.timers.is_set(slot);
            if !is_asleep && paused(&self.resumed, self.claims.as_deref()).all(|paused| paused != slot) {
                self.airspace.ways.set(slot, &Segments::NOTHING);
            } else if self.trace_again(slot, &bounds) && is_asleep {
                self.retraced.push(slot);
            }
        }
        self.crossing.clear();
    }

    /// Adds to `crossing` the slots whose traced ways may cross a box after the record of `time`. Some may be free.
    /// It stays quick to do again for `seconds`.
    pub(super) fn find_crossing(&mut self, extent: &Extent, time: f64, seconds: f64) {
        if !self.airspace.may_cross(extent) {
            return;
        }
        if !self.airspace.keep_ways(time + seconds) {
            self.list_ways(time);
        }
        self.airspace.ways.find(extent, &mut self.crossing);
    }

    #[inline(never)]
    fn list_ways(&mut self, time: f64) {
        let Self { airspace, pellets, weapons, settings, .. } = self;
        airspace.ways.clear();
        let mut list = |slot: u32| {
            let (pellet, dynamics) = (&pellets.all[slot], pellets.dynamics(slot, weapons, &settings.environment));
            let curve = pellet.traced_curve(pellets.extras(slot), dynamics);
            let swept = pellet.age_at(time).max(curve.start);
            if swept < pellet.traced {
                airspace.ways.set(slot, &curve.fat_segment(swept, pellet.traced, dynamics.widest_by(pellet.traced)));
            }
        };
        self.timers.sleeping().for_each(&mut list);
        // Those that this step has woken may go back to sleep on the same way.
        self.due.iter().map(|due| due.slot).for_each(&mut list);
        paused(&self.resumed, self.claims.as_deref()).for_each(list);
    }

    /// Gives up what has been traced ahead of a pellet, if that crosses a box. Returns whether it did.
    fn trace_again(&mut self, slot: u32, bounds: &Bounds) -> bool {
        let (curve, swept) = self.progress(slot, self.resolved);
        let traced = self.pellets.all[slot].traced;
        if traced <= swept || self.pellets.extras(slot).inside.is_some() || !curve.crosses(swept, traced, bounds) {
            return false;
        }
        let extras = self.pellets.extras(slot);
        if extras.wear().resting {
            if extras.support.is_some() && !self.shaken.contains(&slot) {
                self.shaken.push(slot);
            }
            return false;
        }
        self.pellets.forget_trace(slot, swept);
        let ending = self.pellet_step(slot, &mut NoRules).take_over_tracing(swept);
        self.output.between_steps.extend(ending);
        true
    }

    /// Lets the shaken pellets fall that nothing holds up any more. They wake in this step.
    pub(super) fn drop_unsupported(&mut self, level: &mut dyn Level) {
        while let Some(slot) = self.shaken.pop() {
            let (mut curve, mut swept) = self.progress(slot, self.resolved);
            let support = self.pellets.extras(slot).support;
            if support.is_none_or(|support| support.holds(curve.position(swept), &mut self.batch, level)) {
                continue;
            }
            self.pellet_step(slot, &mut NoRules).fall(&mut curve, &mut swept);
            if self.timers.is_set(slot) {
                self.timers.unset(slot);
                self.timers.set(slot, timer_reading(self.resolved));
            }
        }
    }
}
