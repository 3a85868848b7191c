//! The clauses that tell of a blast.

use tracerline::Hit;

use super::units::length;
use super::{Clauses, ShotOutcome};
use crate::study::{Burst, FAR, Manner, Pass};

impl Clauses<'_> {
    /// Where it went off.
    pub(super) fn burst(&self, burst: &Burst) -> (ShotOutcome, String) {
        let last = self.focus.flight.contacts.last();
        let lay_on = last.filter(|contact| contact.manner == Manner::Stopped).map(|contact| contact.strike);
        let on = lay_on.map(|strike| format!(" on {}", self.struck(&strike)));
        let near = match burst.chief() {
            Some(pass) => format!("{} from {}", length(pass.gap), self.part(&pass)),
            None => format!("with nobody within {}", length(burst.radius + FAR)),
        };
        let outcome = if burst.shielded.is_empty() { ShotOutcome::Miss } else { ShotOutcome::Blocked };
        (outcome, format!("burst{} {near}{}", on.unwrap_or_default(), self.route_so_far(self.focus, burst.age)))
    }

    /// Whom its blasts hurt, and who was in reach but saved.
    pub(super) fn splash(&self) -> Vec<String> {
        let case = self.subject.case;
        let hits: Vec<&Hit> = case.hits().filter(|hit| hit.splash).collect();
        let saved = |passes: fn(&Burst) -> &[Pass]| {
            let passes = self.study.pellets.iter().flat_map(|pellet| &pellet.burst).flat_map(passes);
            let unhurt = passes.map(|pass| pass.target).filter(|&id| case.hits().all(|hit| hit.target != id));
            Some(self.targets(unhurt)).filter(|names| !names.is_empty())
        };
        let mut clauses = Vec::from_iter((!hits.is_empty()).then(|| format!("its splash hit {}", self.victims(&hits))));
        clauses.extend(saved(|burst| &burst.shielded).map(|whom| format!("cover shielded {whom} from its splash")));
        clauses.extend(saved(|burst| &burst.spared).map(|whom| format!("the game's rules spared {whom} its splash")));
        if let Some(Burst { short_of: Some(pass), radius, .. }) = &self.focus.burst
            && clauses.is_empty()
            && case.hits().next().is_none()
        {
            clauses.push(format!("its splash fell {} short of {}", length(pass.gap - radius), self.actor(pass.target)));
        }
        clauses
    }
}
