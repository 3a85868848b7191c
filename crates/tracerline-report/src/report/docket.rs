//! The shots that are still being gathered, in the order of their first mention.

use std::collections::{HashMap, VecDeque};

use tracerline::playback::{ClaimedHit, Ruling};
use tracerline::{Event, Reason, Shot, ShotId, Terms};

use crate::study::Case;

/// How long a claim is kept for a shot that has not been mentioned, in seconds. No server keeps one for as long.
const LONGEST_EARLY: f64 = 3.0;

#[derive(Default)]
pub(super) struct Docket {
    /// Each with the time of its first mention.
    cases: VecDeque<(f64, Case)>,
    closed: usize,
    places: HashMap<ShotId, usize>,
    /// The claims that are not with their shots yet, each with the time at which it came.
    claims: Vec<(f64, ClaimedHit)>,
    /// A client's shots that differ from the server's of the same number.
    pub strangers: u64,
}

impl Docket {
    pub fn oldest(&self) -> Option<&(f64, Case)> {
        self.cases.front()
    }

    pub fn close_oldest(&mut self) -> Option<Case> {
        let (_, case) = self.cases.pop_front()?;
        if self.places.get(&case.requested.id()) == Some(&self.closed) {
            self.places.remove(&case.requested.id());
        }
        self.closed += 1;
        Some(case)
    }

    pub fn find(&mut self, shot: ShotId) -> Option<&mut Case> {
        self.cases.get_mut(self.places.get(&shot)? - self.closed).map(|(_, case)| case)
    }

    /// A client fired it.
    pub fn fired(&mut self, shot: Shot) {
        match self.find(shot.id()) {
            Some(case) if same_aim(&case.requested, &shot) => case.seen = true,
            Some(case) if !case.seen => self.strangers += 1,
            _ => self.open(shot, shot.time()).seen = true,
        }
    }

    /// The game ruled on it, or fired it itself.
    pub fn ruled(&mut self, requested: Shot, terms: Terms, now: f64) {
        let case = self.unjudged(requested, now);
        (case.requested, case.terms) = (requested, terms);
    }

    pub fn ruling(&mut self, ruling: &Ruling, now: f64) {
        self.ruled(ruling.requested, ruling.terms, now);
    }

    pub fn claimed(&mut self, claim: ClaimedHit, now: f64) {
        self.claims.push((now, claim));
    }

    /// Gives the claims to their shots, after a step. They come before the step that judges those, or sooner still.
    pub fn file_claims(&mut self, now: f64) {
        for (came, claim) in std::mem::take(&mut self.claims) {
            match self.find(claim.shot) {
                Some(case) => case.claims.push(claim),
                None if now < came + LONGEST_EARLY => self.claims.push((came, claim)),
                None => {}
            }
        }
    }

    pub fn event(&mut self, event: Event, now: f64) {
        match event {
            Event::Shot { shot, .. } => self.judged(shot, Ok(shot), now),
            Event::Refused { shot, reason, .. } => self.judged(shot, Err(reason), now),
            Event::Hit(hit) => self.find(hit.source.shot).into_iter().for_each(|case| case.hits.push(hit)),
            Event::Strike(strike) => {
                self.find(strike.source.shot).into_iter().for_each(|case| case.strikes.push(strike))
            }
            Event::Blast(blast) => self.find(blast.source.shot).into_iter().for_each(|case| case.blasts.push(blast)),
            Event::Changed(change) => {
                self.find(change.source.shot).into_iter().for_each(|case| case.changes.push(change))
            }
            _ => {}
        }
    }

    fn judged(&mut self, shot: Shot, verdict: Result<Shot, Reason>, now: f64) {
        let case = self.unjudged(shot, now);
        case.requested = if verdict.is_ok() { case.requested } else { shot };
        (case.judged, case.arrived) = (Some(verdict), now);
    }

    /// A game's own shooter may use a number again.
    fn unjudged(&mut self, shot: Shot, now: f64) -> &mut Case {
        let waiting =
            self.find(shot.id()).filter(|case| case.judged.is_none()).map(|case| same_aim(&case.requested, &shot));
        self.strangers += u64::from(waiting == Some(false));
        match self.places.get(&shot.id()) {
            Some(place) if waiting == Some(true) => &mut self.cases[place - self.closed].1,
            _ => self.open(shot, now),
        }
    }

    fn open(&mut self, shot: Shot, now: f64) -> &mut Case {
        let index = self.cases.len();
        self.places.insert(shot.id(), self.closed + index);
        self.cases.push_back((now, Case::new(shot, now)));
        &mut self.cases[index].1
    }
}

/// The server may change a shot's time, spread and style, but not these.
fn same_aim(first: &Shot, second: &Shot) -> bool {
    first.origin() == second.origin() && first.direction() == second.direction()
}
