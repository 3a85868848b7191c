//! The first clause of a shot that the server flew: what it hit, or how it missed.

use tracerline::Hit;

use super::units::{amount, length};
use super::{Clauses, ShotOutcome};
use crate::study::{End, FAR, Manner, Pass, Pellet, SAME_AGE, Spared, TOLERANCE};

impl Clauses<'_> {
    /// `None` if no pellet hit anyone.
    pub(super) fn hits(&self) -> Option<String> {
        let pellets = &self.study.pellets;
        let direct: Vec<&Hit> = self.subject.case.hits().filter(|hit| !hit.splash).collect();
        let hitting = pellets.iter().filter(|pellet| pellet.hit.is_some()).count();
        let words = match (&direct[..], pellets.len()) {
            ([], _) => return None,
            ([hit], 1) => format!("hit {} for {} damage", self.zone_of(hit.target, hit.zone), amount(hit.damage)),
            (_, 1) => format!("hit {}", self.victims(&direct)),
            (_, count) => format!("{hitting} of its {count} pellets hit {}", self.victims(&direct)),
        };
        Some(format!("{words}{}{}", self.route_to_hits(), self.granted(&direct)))
    }

    pub(super) fn no_hit(&self) -> (ShotOutcome, String) {
        let pellet = self.focus;
        let (outcome, words) = match (&pellet.burst, &pellet.pass) {
            (Some(burst), _) if pellet.is_its_blast() => self.burst(burst),
            (_, Some(pass)) if pellet.cut_short => self.cut_short(pass),
            (_, Some(pass)) => (ShotOutcome::Miss, self.passed(pass) + &self.route_so_far(pellet, pass.age - 1e-12)),
            (_, None) => (ShotOutcome::Miss, self.passed_nobody()),
        };
        let which =
            if pellet.disagrees() || pellet.pass.is_none() || pellet.is_its_blast() { "one" } else { "the nearest" };
        match self.study.pellets.len() {
            1 => (outcome, words),
            count => (outcome, format!("none of its {count} pellets hit; {which} {words}")),
        }
    }

    fn cut_short(&self, pass: &Pass) -> (ShotOutcome, String) {
        let obstacle = self.focus.flight.obstacle();
        let ending = obstacle.map_or_else(|| self.ran_out().into(), |contact| self.contact(contact));
        let route =
            self.route(self.focus.flight.contacts.iter().take_while(|contact| contact.manner == Manner::Pierced));
        let part = self.part(pass);
        if pass.gap > 0.0 {
            return (
                ShotOutcome::Miss,
                format!("{ending}{route}, and would have missed {part} by {}", length(pass.gap)),
            );
        }
        let outcome = if obstacle.is_some() { ShotOutcome::Blocked } else { ShotOutcome::Miss };
        (outcome, format!("{ending} {} short of {part}{route}", length(self.focus.way_in(pass))))
    }

    fn passed(&self, pass: &Pass) -> String {
        let (pellet @ Pellet { flight, .. }, part) = (self.focus, self.part(pass));
        if pellet.is_explained_by_seen_miss() {
            return self.seen_miss(pellet, &part, "it");
        }
        if self.subject.case.rules_spared(pellet.number, pass.target, false) {
            return format!("reached {part}, but the game's rules kept it from hitting");
        }
        if pellet.has_struck(pass.target) {
            return format!("bounced off {part}");
        }
        let ends_there = matches!(flight.end, End::Ended | End::Carried) && pass.age >= flight.last().age - SAME_AGE;
        match pellet.spared(pass).filter(|_| pass.gap <= 0.0) {
            Some(Spared::Own) => format!("passed through {part}, since it was on its owner's side"),
            Some(Spared::Ignored) => format!("passed through {part}, which the game's rules made it ignore"),
            Some(Spared::Teammate) => format!("passed through {part}, since they are teammates"),
            Some(Spared::NoAlly) => format!("passed through {part}, since it affects only allies"),
            None if pellet.is_out_of_sight(pass.target) => {
                format!("reached {part} only with its rim, through cover or behind its start")
            }
            None if pass.gap < -TOLERANCE => format!("passed through {part} with no hit"),
            None if ends_there => format!("came within {} of {part}", length(pass.gap)),
            None => format!("missed {part} by {}", length(pass.gap)),
        }
    }

    fn passed_nobody(&self) -> String {
        let Pellet { flight, on_screen, .. } = self.focus;
        if let Some(target) = on_screen.target() {
            return format!("missed {}, who had no hitboxes on the server", self.actor(target));
        }
        let nobody = match self.focus.came_near_anyone() {
            true => "had nobody in its line of fire".into(),
            false => format!("passed nobody within {FAR} m"),
        };
        let ending = match (flight.end, flight.contacts.last()) {
            (End::Cover, Some(contact)) => format!(" and {}", self.contact(contact)),
            (End::Range | End::Lifetime, _) => format!(" and {}", self.ran_out()),
            _ => String::new(),
        };
        format!("{nobody}{ending}{}", self.route_so_far(self.focus, f64::MAX))
    }

    fn ran_out(&self) -> &'static str {
        if self.focus.flight.end == End::Range { "ran out of range" } else { "reached the end of its lifetime" }
    }
}
