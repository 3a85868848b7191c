//! Recent changes to the level. Viewers learn of a change at other times than the server, so near one they cannot be
//! left to find impacts themselves.

use std::collections::VecDeque;

use glam::DVec3;

use crate::base::id::ShotId;
use crate::flight::chord::Chord;
use crate::flight::curve::Curve;
use crate::geometry::level::Bounds;
use crate::model::contact::Contact;
use crate::model::ending::Ending;
use crate::model::shot::Source;
use crate::server::event::Strike;

/// How long a viewer's level may differ from the server's, in seconds.
const MAY_DIFFER_FOR: f64 = 2.0;
/// Further boxes are merged into the newest.
const MAX_BOXES: usize = 64;
const MAX_STRIKES: usize = 1024;

#[derive(Debug)]
pub(crate) struct LevelChanges {
    /// Each with the time of the change, oldest first.
    boxes: VecDeque<(f64, Bounds)>,
    /// Strikes that viewers were left to find. Glass breaks after its strike, and a viewer may get the break first.
    untold_strikes: VecDeque<UntoldStrike>,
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
        Self { boxes: VecDeque::with_capacity(MAX_BOXES), untold_strikes: VecDeque::with_capacity(MAX_STRIKES) }
    }

    /// Notes a change, and gives endings for the recent strikes inside it. `now` is `None` before the first record.
    pub fn add(&mut self, mut bounds: Bounds, now: Option<f64>, endings: &mut Vec<Ending>) {
        self.untold_strikes.retain(|&UntoldStrike { shot, pellet, progress, ref contact, .. }| {
            let inside = Chord { start: 0.0, end: 0.0, from: contact.at, to: contact.at }.crosses(&bounds);
            if inside {
                endings.push(Ending { shot, pellet, progress, kind: contact.into() });
            }
            !inside
        });
        if self.boxes.len() == MAX_BOXES
            && let Some((_, newest)) = self.boxes.pop_back()
        {
            bounds.min = DVec3::from(bounds.min).min(newest.min.into()).into();
            bounds.max = DVec3::from(bounds.max).max(newest.max.into()).into();
        }
        if let Some(now) = now {
            self.boxes.push_back((now, bounds));
        }
    }

    pub fn forget_before(&mut self, now: f64) {
        while self.boxes.pop_front_if(|(time, _)| *time < now - MAY_DIFFER_FOR).is_some() {}
        while self.untold_strikes.pop_front_if(|strike| strike.time < now - 0.5 * MAY_DIFFER_FOR).is_some() {}
    }

    #[inline]
    pub fn crosses(&self, curve: &Curve, start: f64, end: f64) -> bool {
        self.boxes.iter().any(|(_, bounds)| curve.crosses(start, end, bounds))
    }

    #[inline]
    pub fn remember_strike(&mut self, strike: &Strike, progress: u64, contact: &Contact) {
        if self.untold_strikes.len() == MAX_STRIKES {
            self.untold_strikes.pop_front();
        }
        let Source { shot, pellet, .. } = strike.source;
        self.untold_strikes.push_back(UntoldStrike { time: strike.time, shot, pellet, progress, contact: *contact });
    }
}
