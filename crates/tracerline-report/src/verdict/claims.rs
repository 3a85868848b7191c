//! The words for a shooter's claims.

use tracerline::Hit;
use tracerline::playback::{Denial, Finding};

use super::Clauses;
use super::units::{duration, length};
use crate::study::{Claim, Fate, Pellet, TOLERANCE, Unheard};

/// A claim's age is rounded, so a pose this near to it, in seconds, is its own.
const SAME_POSE: f64 = 0.005;

impl Clauses<'_> {
    /// What to add to the words for a shot's direct hits.
    pub(super) fn granted(&self, hits: &[&Hit]) -> String {
        let granted = self.study.claims.iter().filter_map(|claim| match &claim.fate {
            Fate::Heard(finding) if finding.denial.is_none() => Some(finding),
            _ => None,
        });
        let gap = match granted.max_by(|a, b| a.gap.total_cmp(&b.gap)) {
            Some(widest) if widest.gap > TOLERANCE => {
                let up_to = if hits.len() > 1 { "up to " } else { "" };
                format!(", {up_to}{} off the server's hitbox{}", length(widest.gap), when(widest))
            }
            Some(widest) if !when(widest).is_empty() => format!(", on the server's hitbox{}", when(widest)),
            _ => String::new(),
        };
        match hits.iter().filter(|hit| hit.claimed).count() {
            0 => String::new(),
            count if count == hits.len() => format!(", as claimed{gap}"),
            count => format!(", {count} of the {} hits as claimed{gap}", hits.len()),
        }
    }

    pub(super) fn seen_miss(&self, pellet: &Pellet<'_>, part: &str, pronoun: &str) -> String {
        // A client can leave a hit on the poses that it drew unclaimed. The clause about its screen then tells of that.
        if pellet.on_screen.target() == pellet.seen_to_miss.map(|pass| pass.target) {
            return format!("passed through {part} on the server, but its shooter claimed no such hit");
        }
        format!("passed through {part} on the server, but its shooter saw {pronoun} miss")
    }

    /// The pellets that their shooter's word took through a target, unless the verdict's first clause says it all.
    pub(super) fn seen_misses(&self) -> Option<String> {
        let pellets = &self.study.pellets;
        let missed: Vec<_> = pellets.iter().filter_map(|pellet| Some((pellet, pellet.seen_to_miss?))).collect();
        let &(pellet, first) = missed.first()?;
        if missed.len() > 1 {
            let whom = self.targets(missed.iter().map(|(_, pass)| pass.target));
            return Some(format!("{} of its pellets {}", missed.len(), self.seen_miss(pellet, &whom, "them")));
        }
        let is_told = self.focus.is_explained_by_seen_miss() && !self.focus.is_its_blast();
        if is_told && pellets.iter().all(|pellet| pellet.hit.is_none()) {
            return None;
        }
        let which = if pellets.len() > 1 { format!("pellet {}", pellet.number) } else { "it".into() };
        Some(format!("{which} {}", self.seen_miss(pellet, &self.part(&first), "that")))
    }

    /// Names the first claim that did not come true. One that the server's own finding bore out has lost nothing.
    pub(super) fn refused_claim(&self) -> Option<String> {
        self.subject.case.flown()?;
        let mut refused = self.study.claims.iter().filter(|claim| claim.is_refused() && !claim.came_true);
        let first = refused.next()?;
        let others = match refused.count() {
            0 => String::new(),
            count => format!(", with {count} more"),
        };
        Some(format!(
            "its claim of {} was refused{others}: {}",
            self.zone_of(first.target, first.zone),
            self.why(first)
        ))
    }

    /// A line for the list of events.
    pub(super) fn claim(&self, claim: &Claim) -> String {
        let fate = match claim.fate {
            Fate::Open => "had not been heard when the recording ended".into(),
            _ if claim.is_refused() => format!("was refused: {}", self.why(claim)),
            _ => format!("was granted: {}", self.why(claim)),
        };
        format!("the claim of {} {fate}", self.zone_of(claim.target, claim.zone))
    }

    /// `None` in a match without claims, or if the server did not fly the shot.
    pub(super) fn tolerance(&self) -> Option<String> {
        self.subject.scene.claims.and(self.subject.case.flown())?;
        Some(match self.subject.tolerance() {
            Some(tolerance) => {
                format!("believed within {} and {}", length(tolerance.slack), duration(tolerance.window))
            }
            None => "none taken: the server judged it alone".into(),
        })
    }

    fn why(&self, claim: &Claim) -> String {
        const LATE: &str = "it came after the deadline";
        const FLIGHT_OVER: &str = "the pellet did not get that far";
        let words = match claim.fate {
            Fate::Heard(finding) => match finding.denial {
                None | Some(Denial::TooFar) => return self.fit(&finding),
                Some(Denial::Late) => LATE,
                Some(Denial::Absent) => "the server had no such hitbox then, in that life",
                Some(Denial::Spared) => "the pellet may not hit that target",
                Some(Denial::Stopped) => FLIGHT_OVER,
                Some(Denial::Hidden) => "the hitbox was behind cover, or behind the pellet's start",
            },
            Fate::Unheard(why) => match why {
                Unheard::ShotRefused => "the server refused its shot",
                Unheard::Clamped => "a clamped shot takes no claims",
                Unheard::Weapon => "its weapon takes no claims",
                Unheard::Rules => "the game's rules took no claims for this shot",
                Unheard::Horizon => "the pellet was older than the horizon",
                Unheard::Relaunched => "a relaunched pellet takes no claims",
                Unheard::Late => LATE,
                Unheard::SecondGuess => "the pellet had been claimed for already",
                Unheard::FlightOver => FLIGHT_OVER,
                Unheard::Decided => "the server had decided already",
            },
            Fate::Open => "",
        };
        words.into()
    }

    /// Such as "it lay 8 cm from the hitbox of 60 ms earlier, within the slack of 15 cm".
    fn fit(&self, finding: &Finding) -> String {
        let (gap, when) = (length(finding.gap), when(finding));
        let slack = length(self.subject.tolerance().map_or(0.0, |tolerance| tolerance.slack));
        let side = match finding.denial {
            None if finding.gap <= TOLERANCE => return format!("it met the hitbox{when}"),
            None => "within",
            Some(_) if gap == slack => "just beyond",
            Some(_) => "beyond",
        };
        format!("it lay {gap} from the hitbox{when}, {side} the slack of {slack}")
    }
}

/// Which pose a claim was measured against, unless that is the one of its own time.
fn when(&Finding { offset, .. }: &Finding) -> String {
    match offset {
        _ if offset.abs() < SAME_POSE => String::new(),
        ..0.0 => format!(" of {} earlier", duration(-offset)),
        _ => format!(" of {} later", duration(offset)),
    }
}
