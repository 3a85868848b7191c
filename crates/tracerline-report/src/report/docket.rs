//! The shots that are still being gathered, in the order of their first mention.

use std::collections::{HashMap, VecDeque};

use tracerline::playback::{ClaimedHit, Meeting, Ruling};
use tracerline::{Blast, Changed, Event, Hit, Reason, Shot, ShotId, Strike, Terms};

use crate::study::{Case, Order};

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
    /// By the index of their file.
    pub screens: HashMap<usize, Tally>,
}

/// How the clients' shots of one file compare with the server's.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub fired: u64,
    pub judged: u64,
    /// The server has another shot of the same number.
    pub contradicted: u64,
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
        if let Some(file) = case.screen_file {
            self.screens.entry(file).or_default().judged += u64::from(case.judged.is_some());
        }
        Some(case)
    }

    fn find(&mut self, shot: ShotId) -> Option<&mut Case> {
        self.cases.get_mut(self.places.get(&shot)? - self.closed).map(|(_, case)| case)
    }

    /// Does `work` on a shot that is still being gathered.
    pub fn amend(&mut self, shot: ShotId, work: impl FnOnce(&mut Case)) {
        if let Some(case) = self.find(shot) {
            work(case);
        }
    }

    /// A client fired it, as the file with this index says.
    pub fn fired(&mut self, shot: Shot, file: usize) {
        match self.find(shot.id()) {
            Some(case) if is_same_request(&case.requested, &shot) => {
                // Two files may have the same screen.
                if *case.screen_file.get_or_insert(file) != file {
                    return;
                }
            }
            Some(case) if !case.is_seen() => self.screens.entry(file).or_default().contradicted += 1,
            _ => self.open(shot, shot.time()).screen_file = Some(file),
        }
        self.screens.entry(file).or_default().fired += 1;
    }

    /// The game ruled on it, or fired it itself.
    pub fn ruled(&mut self, requested: Shot, terms: Terms, now: f64) {
        let case = self.unjudged(requested, now, is_same_request);
        (case.requested, case.terms) = (requested, terms);
    }

    pub fn ruling(&mut self, ruling: &Ruling, now: f64) {
        self.ruled(ruling.requested, ruling.terms, now);
    }

    pub fn meeting(&mut self, meeting: Meeting) {
        let (shot, pellet) = meeting.pellet();
        self.amend(shot, |case| {
            case.orders.extend(meeting.change().map(|(time, change)| Order { pellet: Some(pellet), time, change }));
            case.meetings.push(meeting);
        });
    }

    pub fn claimed(&mut self, claim: ClaimedHit, now: f64) {
        self.claims.push((now, claim));
    }

    /// Gives the claims to their shots, after a step. They come before the step that judges those, or sooner still.
    pub fn file_claims(&mut self, now: f64) {
        for (came, claim) in std::mem::take(&mut self.claims) {
            match self.find(claim.shot) {
                Some(case) => case.claims.push((came, claim)),
                None if now < came + LONGEST_EARLY => self.claims.push((came, claim)),
                None => {}
            }
        }
    }

    pub fn event(&mut self, event: Event, now: f64) {
        match event {
            Event::Shot { shot, owner, .. } => self.judged(shot, Ok(shot), now).terms.owner = Some(owner),
            Event::Refused { shot, reason, .. } => self.judged(shot, Err(reason), now).requested = shot,
            Event::Hit(Hit { source, .. })
            | Event::Strike(Strike { source, .. })
            | Event::Blast(Blast { source, .. })
            | Event::Changed(Changed { source, .. }) => self.amend(source.shot, |case| case.events.push(event)),
            _ => {}
        }
    }

    fn judged(&mut self, shot: Shot, verdict: Result<Shot, Reason>, now: f64) -> &mut Case {
        let case = self.unjudged(shot, now, if verdict.is_ok() { has_same_aim } else { is_same_request });
        (case.judged, case.arrived) = (Some(verdict), now);
        case
    }

    /// A game's own shooter may use a number again.
    fn unjudged(&mut self, shot: Shot, now: f64, is_same: fn(&Shot, &Shot) -> bool) -> &mut Case {
        let index = self.places.get(&shot.id()).map(|place| place - self.closed);
        let Some(index) = index.filter(|&index| self.cases[index].1.judged.is_none()) else {
            return self.open(shot, now);
        };
        if is_same(&self.cases[index].1.requested, &shot) {
            return &mut self.cases[index].1;
        }
        if let Some(file) = self.cases[index].1.screen_file {
            self.screens.entry(file).or_default().contradicted += 1;
        }
        self.open(shot, now)
    }

    fn open(&mut self, shot: Shot, now: f64) -> &mut Case {
        let index = self.cases.len();
        self.places.insert(shot.id(), self.closed + index);
        self.cases.push_back((now, Case::new(shot, now)));
        &mut self.cases[index].1
    }
}

/// The server may change a shot's time, spread and style, but not these.
fn has_same_aim(first: &Shot, second: &Shot) -> bool {
    first.origin() == second.origin() && first.direction() == second.direction()
}

fn is_same_request(first: &Shot, second: &Shot) -> bool {
    has_same_aim(first, second) && first.time() == second.time()
}
