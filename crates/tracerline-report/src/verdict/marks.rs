//! A shot's events, each with its place and a line of words.

use glam::DVec3;
use serde::Serialize;

use super::Clauses;
use super::units::length;
use crate::study::{Contact, Manner, OnScreen, Pellet};

pub(crate) struct Mark {
    pub pellet: u16,
    pub age: f64,
    pub at: DVec3,
    pub kind: Kind,
    pub words: String,
}

/// The page draws each in its own way.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Cover,
    Change,
    Claim,
    Hit,
    /// Cover on the shooter's screen alone.
    Screen,
    Blast,
    Splash,
    /// In reach of a blast, and not hurt.
    Saved,
}

impl Clauses<'_> {
    pub(super) fn marks(&self) -> Vec<Mark> {
        let mut marks = Vec::new();
        for pellet in &self.study.pellets {
            let mut add = |age, at, kind, words| marks.push(Mark { pellet: pellet.number, age, at, kind, words });
            self.mark_flight(pellet, &mut add);
            self.mark_blast(pellet, &mut add);
        }
        marks.sort_by(|a, b| a.age.total_cmp(&b.age));
        marks
    }

    fn mark_flight(&self, pellet: &Pellet<'_>, add: &mut impl FnMut(f64, DVec3, Kind, String)) {
        let is_one_slide = |a: &Contact, b: &Contact| {
            [a.manner, b.manner] == [Manner::Slid; 2] && a.strike.material == b.strike.material
        };
        for contact in pellet.flight.contacts.chunk_by(is_one_slide).map(|contacts| &contacts[0]) {
            add(contact.age, contact.strike.at.into(), Kind::Cover, self.contact(contact));
        }
        if let OnScreen::Stopped(stop) = pellet.on_screen {
            let words = format!("was stopped by {} on the shooter's screen", self.cover(stop.material, stop.mover));
            add(stop.age, stop.at, Kind::Screen, words);
        }
        for claim in self.study.claims.iter().filter(|claim| claim.pellet == pellet.number) {
            add(claim.age, pellet.flight.place_at(claim.age), Kind::Claim, self.claim(claim));
        }
        for hit in self.subject.case.direct_hits(pellet.number) {
            let claimed = if hit.claimed { ", as claimed" } else { "" };
            let words = format!("hit {}, {:.1} damage{claimed}", self.zone_of(hit.target, hit.zone), hit.damage);
            add(pellet.age_of(hit), hit.at.into(), Kind::Hit, words);
        }
        for (age, change) in &pellet.flight.changes {
            add(*age, change.at.into(), Kind::Change, self.change(pellet, *age, change));
        }
    }

    fn mark_blast(&self, pellet: &Pellet<'_>, add: &mut impl FnMut(f64, DVec3, Kind, String)) {
        let Some(burst) = &pellet.burst else { return };
        add(burst.age, burst.at, Kind::Blast, format!("burst, with a reach of {}", length(burst.radius)));
        for hit in self.subject.case.hits().filter(|hit| hit.splash && hit.source.pellet == pellet.number) {
            let words = format!("splashed {}, {:.1} damage", self.zone_of(hit.target, hit.zone), hit.damage);
            add(burst.age, hit.at.into(), Kind::Splash, words);
        }
        for (passes, cause) in [(&burst.shielded, "cover shielded"), (&burst.spared, "the game's rules spared")] {
            for pass in passes {
                let words = format!("{cause} {}, {} away", self.actor(pass.target), length(pass.gap));
                add(burst.age, pass.surface, Kind::Saved, words);
            }
        }
    }
}
