//! Puts a path's old bounces aside, so that a frame costs no more after many than after few.
//!
//! The events that are left still hold a bounce that says all about the flight from there on. An edit that reaches back
//! before it gets the others again.

use crate::base::chains::{Chain, Chains};
use crate::client::effect::Struck;
use crate::client::pool::path_event::{FoundBy, PathEvent, PathEventKind, SAME_AGE, Showing};
use crate::model::contact::Outcome;

/// A path with no more events than this keeps them all at hand.
const FEW_EVENTS: usize = 3;
/// The next frame's edits reach back no further than this many seconds, unless it is a long one.
const RECENT: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PastEvents {
    /// The newest first.
    chain: Chain,
    pub count: u32,
    /// Nothing that happens from this age on depends on them.
    until: f64,
}

impl PastEvents {
    pub const NONE: Self = Self { chain: Chain::EMPTY, count: 0, until: f64::NEG_INFINITY };

    /// Takes from a path's events what has been played for good by the age `drawn`.
    #[inline]
    pub fn put_aside(&mut self, events: &mut Vec<PathEvent>, drawn: f64, all: &mut Chains<PathEvent>) {
        if events.len() <= FEW_EVENTS {
            return;
        }
        let settled = events.iter().take_while(|event| event.age < drawn - RECENT && is_settled(event)).count();
        let is_bounce = |event: &PathEvent| matches!(event.kind, PathEventKind::Impact(_, Outcome::Bounced));
        let Some(last_bounce) = events[..settled].iter().rposition(is_bounce) else { return };
        let until = events[last_bounce].age + SAME_AGE;
        // Hits, movers and changes are looked for all along a path.
        for event in events.extract_if(..last_bounce, |event| is_a_turn_by_the_level(event)) {
            all.push_front(&mut self.chain, event);
            (self.count, self.until) = (self.count + 1, until);
        }
    }

    /// Gives them back to the path's events, if an edit from this age on may need them.
    #[inline]
    pub fn restore_for(&mut self, age: f64, events: &mut Vec<PathEvent>, all: &mut Chains<PathEvent>) {
        if age < self.until {
            self.restore(events, all);
        }
    }

    pub fn clear(&mut self, all: &mut Chains<PathEvent>) {
        all.clear(&mut self.chain);
    }

    #[cold]
    fn restore(&mut self, events: &mut Vec<PathEvent>, all: &mut Chains<PathEvent>) {
        events.reverse();
        events.extend(std::iter::from_fn(|| all.pop_front(&mut self.chain)));
        events.reverse();
        // Only the few that were left among them are out of order, and a stable sort would allocate.
        for index in self.count as usize..events.len() {
            let place = events[..index].partition_point(|earlier| earlier.age <= events[index].age);
            events[place..=index].rotate_right(1);
        }
        *self = Self::NONE;
    }
}

fn is_settled(event: &PathEvent) -> bool {
    let awaits_showing = event.is_impact() && event.showing == Showing::Pending;
    let may_be_undone = event.invalidated || event.found_by == FoundBy::Prediction || event.is_about_a_hold();
    !(awaits_showing || may_be_undone || event.ends_flight())
}

fn is_a_turn_by_the_level(event: &PathEvent) -> bool {
    matches!(event.kind, PathEventKind::Impact(Struck::Level { .. }, _)) && event.next.is_some()
}
