//! The words for what happened on a pellet's way: the cover that it met, and the changes to its flight.

use tracerline::{Change, ChangeOutcome, Changed};

use super::units::duration;
use super::{Clauses, MOST_NAMED, listed};
use crate::names::isolated;
use crate::study::{Contact, End, Manner, Pellet, distinct};

/// A route names at most so many kinds of cover in a row, and counts the rest.
const MOST_COVER: usize = 6;

impl Clauses<'_> {
    /// Such as "was stopped by wood".
    pub(super) fn contact(&self, Contact { strike, manner, .. }: &Contact) -> String {
        let verb = match manner {
            Manner::Pierced => "passed through",
            Manner::Bounced => "bounced off",
            Manner::Slid => "slid down",
            Manner::Stopped => "was stopped by",
        };
        format!("{verb} {}", self.struck(strike))
    }

    /// Such as ", through wood and glass": all that its pellets met before their last hits.
    pub(super) fn route_to_hits(&self) -> String {
        let mut met = Vec::new();
        for pellet in &self.study.pellets {
            let Some(hit) = self.subject.case.direct_hits(pellet.number).last() else { continue };
            let age = if pellet.flight.end == End::Target { f64::MAX } else { pellet.age_of(hit) };
            met.extend(pellet.flight.contacts.iter().filter(|contact| contact.age < age));
        }
        // Cover that stops a pellet before its hit holds the target.
        let preposition = |manner| match manner {
            Manner::Pierced | Manner::Stopped => Some("through"),
            Manner::Bounced => Some("off"),
            Manner::Slid => Some("down"),
        };
        self.stretches(met, preposition).map_or(String::new(), |words| format!(", {words}"))
    }

    /// Such as ", after passing through wood": all that a pellet went on from before an age.
    pub(super) fn route_so_far(&self, pellet: &Pellet<'_>, age: f64) -> String {
        self.route(pellet.flight.contacts.iter().filter(|contact| contact.age < age))
    }

    pub(super) fn route<'c>(&self, contacts: impl IntoIterator<Item = &'c Contact>) -> String {
        let verb = |manner| match manner {
            Manner::Pierced => Some("passing through"),
            Manner::Bounced => Some("bouncing off"),
            Manner::Slid => Some("sliding down"),
            Manner::Stopped => None,
        };
        self.stretches(contacts, verb).map_or(String::new(), |words| format!(", after {words}"))
    }

    /// Each `lead` once, with all the cover that has it.
    fn stretches<'c>(
        &self,
        contacts: impl IntoIterator<Item = &'c Contact>,
        lead: impl Fn(Manner) -> Option<&'static str>,
    ) -> Option<String> {
        let met = distinct(
            contacts
                .into_iter()
                .filter_map(|Contact { strike, manner, .. }| Some((lead(*manner)?, self.struck(strike)))),
        );
        let stretches = distinct(met.iter().map(|(lead, _)| *lead)).into_iter().map(|lead| {
            let mut names = Vec::from_iter(met.iter().filter(|(its, _)| *its == lead).map(|(_, name)| name.clone()));
            if names.len() > MOST_COVER {
                let rest = names.split_off(MOST_COVER - 1);
                names.push(format!("{} more", rest.len()));
            }
            format!("{lead} {}", listed(names))
        });
        (!met.is_empty()).then(|| stretches.collect::<Vec<_>>().join(", and "))
    }

    /// What changed the flight that the verdict is about.
    pub(super) fn changes(&self) -> Vec<String> {
        let (turns, others): (Vec<_>, Vec<_>) =
            self.focus.flight.changes.iter().partition(|(_, change)| change.kind == ChangeOutcome::Steered);
        let mut clauses = match turns.len() {
            0 => Vec::new(),
            1 => vec!["its homing turned it once".into()],
            2 => vec!["its homing turned it twice".into()],
            count => vec![format!("its homing turned it {count} times")],
        };
        // The last ones say what became of it.
        let (earlier, last) = others.split_at(others.len().saturating_sub(MOST_NAMED));
        if !earlier.is_empty() {
            clauses.push(format!("its flight was changed {} times", others.len()));
        }
        let timed = |&&(age, change): &&(f64, Changed)| {
            format!("{} after {}", self.change(self.focus, age, &change), duration(age))
        };
        clauses.extend(last.iter().map(timed));
        clauses
    }

    pub(super) fn change(&self, pellet: &Pellet<'_>, age: f64, change: &Changed) -> String {
        let case = self.subject.case;
        match change.kind {
            ChangeOutcome::Ended => "the game ended it".into(),
            ChangeOutcome::Burst => {
                let is_ordered = case.orders_for(pellet.number).any(|order| order.change == Change::Burst);
                let has_fuse = pellet.flight.courses.last().weapon.proximity.is_some();
                let causes =
                    [(is_ordered, "the game"), (case.detonated, "its shooter"), (has_fuse, "its proximity fuse")];
                let cause = causes.into_iter().find(|(may_have, _)| *may_have).map_or("the game", |(_, cause)| cause);
                format!("{cause} set it off")
            }
            ChangeOutcome::Relaunched => {
                let courses = &pellet.flight.courses;
                let (before, after) = (courses.at(age.next_down()), courses.at(age));
                let weapon =
                    (after.weapon_id != before.weapon_id).then(|| format!(" as {}", isolated(&after.weapon.name)));
                let owner = (after.owner != before.owner).then(|| format!(" for {}", self.actor(after.owner)));
                format!("the game relaunched it{}{}", weapon.unwrap_or_default(), owner.unwrap_or_default())
            }
            ChangeOutcome::Steered => "its homing turned it".into(),
            ChangeOutcome::Attached => {
                let mut strikes = pellet.flight.contacts.iter().map(|contact| &contact.strike);
                let mover = strikes.rfind(|strike| strike.mover == change.carrier).map(|strike| self.struck(strike));
                format!("it stuck to {}", mover.or(change.carrier.map(|id| self.actor(id))).unwrap_or_default())
            }
            ChangeOutcome::Dropped => "it fell off".into(),
            _ => "its flight was changed".into(),
        }
    }
}
