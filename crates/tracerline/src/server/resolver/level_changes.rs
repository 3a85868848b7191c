//! Recent changes to the level. Viewers learn of a change at other times than the server, so near one they cannot be
//! left to find impacts themselves.

use std::collections::VecDeque;

use fearless_simd::Level as Instructions;
use glam::DVec3;

use crate::base::id::ShotId;
use crate::flight::chord::CHANGE_MARGIN;
use crate::flight::curve::Curve;
use crate::geometry::boxes::Boxes;
use crate::geometry::extent::{Extent, FatSegment, Hull};
use crate::geometry::level::Bounds;
use crate::model::contact::Contact;
use crate::model::ending::Ending;
use crate::model::shot::Source;
use crate::server::event::Strike;

/// How long a viewer's level may differ from the server's, in seconds.
const MAY_DIFFER_FOR: f64 = 2.0;
/// Each period of so many seconds keeps so many boxes. A further one is merged into the one that it grows least.
const PERIOD: f64 = 0.5;
const BOXES_IN_A_PERIOD: usize = 64;
const MAX_BOXES: usize = BOXES_IN_A_PERIOD * ((MAY_DIFFER_FOR / PERIOD) as usize + 2);
const MAX_STRIKES: usize = 1024;

#[derive(Debug)]
pub(crate) struct LevelChanges {
    /// By their periods, the oldest first.
    boxes: Vec<ChangedBox>,
    /// The same boxes, as they were at the start of the step.
    lanes: Boxes,
    lanes_are_stale: bool,
    instructions: Instructions,
    /// Strikes that viewers were left to find. Glass breaks after its strike, and a viewer may get the break first.
    untold_strikes: VecDeque<UntoldStrike>,
    /// Holds those, and maybe earlier ones.
    struck: Hull,
}

#[derive(Clone, Copy, Debug)]
struct ChangedBox {
    /// Of the last change in it.
    time: f64,
    bounds: Bounds,
    hull: Hull,
}

#[derive(Clone, Copy, Debug)]
struct UntoldStrike {
    time: f64,
    shot: ShotId,
    pellet: u16,
    progress: u64,
    contact: Contact,
}

impl LevelChanges {
    pub fn new() -> Self {
        let mut lanes = Boxes::default();
        lanes.resize(MAX_BOXES);
        Self {
            boxes: Vec::with_capacity(MAX_BOXES),
            lanes,
            lanes_are_stale: true,
            instructions: Instructions::new(),
            untold_strikes: VecDeque::with_capacity(MAX_STRIKES),
            struck: Hull::EMPTY,
        }
    }

    /// Notes a change, and gives endings for the recent strikes inside it. `now` is `None` before the first record.
    pub fn add(&mut self, bounds: Bounds, now: Option<f64>, endings: &mut Vec<Ending>) {
        let hull = Extent::of_bounds(&bounds, CHANGE_MARGIN).hull();
        if self.struck.overlaps(hull) {
            let Bounds { min, max } = bounds.grown(CHANGE_MARGIN);
            self.untold_strikes.retain(|&UntoldStrike { shot, pellet, progress, ref contact, .. }| {
                let inside = (contact.at.cmpge(min.into()) & contact.at.cmple(max.into())).all();
                if inside {
                    endings.push(Ending { shot, pellet, progress, kind: contact.into() });
                }
                !inside
            });
        }
        if let Some(time) = now {
            self.keep(ChangedBox { time, bounds, hull });
        }
    }

    fn keep(&mut self, new: ChangedBox) {
        self.lanes_are_stale = true;
        let period_start = (new.time / PERIOD).floor() * PERIOD;
        let first = self.boxes.partition_point(|kept| kept.time < period_start);
        let of_this_period = &mut self.boxes[first..];
        if of_this_period.len() < BOXES_IN_A_PERIOD {
            return self.boxes.push(new);
        }
        let (mut nearest, mut least) = (0, f32::INFINITY);
        for (index, kept) in of_this_period.iter().enumerate() {
            let growth = (kept.hull.join(new.hull).size() - kept.hull.size()).element_sum();
            if growth < least {
                (nearest, least) = (index, growth);
            }
        }
        let kept = &mut of_this_period[nearest];
        kept.bounds.min = DVec3::from(kept.bounds.min).min(new.bounds.min.into()).into();
        kept.bounds.max = DVec3::from(kept.bounds.max).max(new.bounds.max.into()).into();
        (kept.time, kept.hull) = (new.time, kept.hull.join(new.hull));
    }

    /// Forgets what every viewer knows by `now`.
    pub fn begin_step(&mut self, now: f64) {
        let count = self.boxes.len();
        self.boxes.retain(|kept| kept.time >= now - MAY_DIFFER_FOR);
        if std::mem::take(&mut self.lanes_are_stale) || self.boxes.len() < count {
            self.lanes.resize(self.boxes.len());
            for (index, ChangedBox { hull, .. }) in self.boxes.iter().enumerate() {
                self.lanes.set(index, Extent::between(hull.min, hull.max));
            }
        }
        while self.untold_strikes.pop_front_if(|strike| strike.time < now - 0.5 * MAY_DIFFER_FOR).is_some() {}
        if self.untold_strikes.is_empty() {
            self.struck = Hull::EMPTY;
        }
    }

    /// Whether an arc crosses a box between two ages. `way` holds it between those.
    #[inline]
    pub fn crosses(&self, curve: &Curve, start: f64, end: f64, way: &FatSegment) -> bool {
        let mut crosses = false;
        self.lanes.visit(self.instructions, way, |index| {
            crosses = crosses || curve.crosses(start, end, &self.boxes[index].bounds);
        });
        crosses
    }

    #[inline]
    pub fn remember_strike(&mut self, strike: &Strike, progress: u64, contact: &Contact) {
        if self.untold_strikes.len() == MAX_STRIKES {
            self.untold_strikes.pop_front();
        }
        self.struck = self.struck.join(Hull { min: contact.at.as_vec3a(), max: contact.at.as_vec3a() });
        let Source { shot, pellet, .. } = strike.source;
        self.untold_strikes.push_back(UntoldStrike { time: strike.time, shot, pellet, progress, contact: *contact });
    }
}
