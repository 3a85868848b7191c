//! What one step finds, and its fixed order.

use glam::DVec3;

use crate::base::id::ShotId;
use crate::base::id::WeaponId;
use crate::model::ending::Ending;
use crate::model::shot::Source;
use crate::server::event::Event;
use crate::server::resolver::stretch::Stretch;
use crate::server::terms::Terms;

/// Room reserved for one step. A busier step grows the lists once; `max_pellets` bounds them.
pub(crate) const EXPECTED: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct EventOrder {
    time: f64,
    shot: ShotId,
    pellet: u16,
    /// One pellet's events are found in the order that they happen.
    found: u32,
}

/// A shot of a weapon's `children`, which is yet to be fired.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Birth {
    pub parent: Source,
    pub weapon: WeaponId,
    pub time: f64,
    /// Where the parent ended, just off any surface, and that surface's normal.
    pub open_air: DVec3,
    pub normal: Option<DVec3>,
    /// The way that the parent was flying.
    pub heading: DVec3,
    pub terms: Terms,
    pub owner_left: f64,
    pub generation: u8,
}

#[derive(Debug)]
pub(crate) struct StepOutput {
    /// Empty between steps.
    pub births: Vec<Birth>,
    pub events: Vec<Event>,
    pub endings: Vec<Ending>,
    /// Endings that calls have caused since the last step.
    pub between_steps: Vec<Ending>,
    /// The shot of each pellet that ended.
    pub finished: Vec<ShotId>,
    /// What was newly found to be clear, flown or not. Kept only for relevance.
    pub stretches: Option<Vec<Stretch>>,
    unsorted: Vec<Event>,
    order: Vec<EventOrder>,
}

impl StepOutput {
    pub fn new() -> Self {
        Self {
            events: Vec::with_capacity(EXPECTED),
            endings: Vec::with_capacity(EXPECTED),
            between_steps: Vec::with_capacity(EXPECTED),
            finished: Vec::with_capacity(EXPECTED),
            stretches: None,
            births: Vec::with_capacity(EXPECTED / 32),
            unsorted: Vec::with_capacity(EXPECTED),
            order: Vec::with_capacity(EXPECTED),
        }
    }

    pub fn begin_step(&mut self) {
        self.events.clear();
        self.endings.clear();
        self.endings.append(&mut self.between_steps);
        self.finished.clear();
        self.stretches.iter_mut().for_each(Vec::clear);
    }

    pub fn report(&mut self, source: Source, time: f64, event: Event) {
        self.order.push(EventOrder {
            time,
            shot: source.shot,
            pellet: source.pellet,
            found: self.unsorted.len() as u32,
        });
        self.unsorted.push(event);
    }

    pub fn end_step(&mut self) {
        self.order.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        self.events.extend(self.order.drain(..).map(|order| self.unsorted[order.found as usize]));
        self.unsorted.clear();
        self.endings.sort_unstable_by_key(|ending| (ending.shot, ending.pellet, ending.progress, ending.key()));
    }
}
