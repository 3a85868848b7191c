//! Recent changes to the level. Viewers learn of a change at other times than the server, so near one they cannot be
//! left to find impacts themselves.

use std::collections::VecDeque;

use glam::DVec3;

use crate::flight::Chord;
use crate::{Bounds, Ending};

/// How long a viewer's level may differ from the server's, in seconds.
const DOUBT: f64 = 2.0;
/// Further boxes are merged into the newest.
const MAX_BOXES: usize = 64;
const MAX_STRIKES: usize = 1024;

#[derive(Debug)]
pub(super) struct Changes {
    boxes: VecDeque<(f64, Bounds)>,
    /// Strikes that viewers were left to find. Glass breaks after its strike, and a viewer may get the break first.
    untold_strikes: VecDeque<(f64, DVec3, Ending)>,
}

impl Changes {
    pub fn new() -> Self {
        Self { boxes: VecDeque::with_capacity(MAX_BOXES), untold_strikes: VecDeque::with_capacity(MAX_STRIKES) }
    }

    pub fn add(&mut self, mut bounds: Bounds, now: Option<f64>, endings: &mut Vec<Ending>) {
        self.untold_strikes.retain(|&(_, at, ending)| {
            let inside = Chord { start: 0.0, end: 0.0, from: at, to: at }.crosses(&bounds);
            endings.extend(inside.then_some(ending));
            !inside
        });
        if self.boxes.len() == MAX_BOXES
            && let Some((_, newest)) = self.boxes.pop_back()
        {
            bounds.min = DVec3::from(bounds.min).min(newest.min.into()).into();
            bounds.max = DVec3::from(bounds.max).max(newest.max.into()).into();
        }
        self.boxes.extend(now.map(|now| (now, bounds)));
    }

    pub fn forget_before(&mut self, now: f64) {
        while self.boxes.pop_front_if(|(time, _)| *time < now - DOUBT).is_some() {}
        while self.untold_strikes.pop_front_if(|(time, ..)| *time < now - 0.5 * DOUBT).is_some() {}
    }

    #[inline]
    pub fn crosses(&self, chord: &Chord) -> bool {
        self.boxes.iter().any(|(_, bounds)| chord.crosses(bounds))
    }

    pub fn remember_strike(&mut self, time: f64, at: DVec3, ending: Ending) {
        if self.untold_strikes.len() == MAX_STRIKES {
            self.untold_strikes.pop_front();
        }
        self.untold_strikes.push_back((time, at, ending));
    }
}
