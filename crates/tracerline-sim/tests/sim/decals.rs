//! Finds decals that watchers drew for a pellet which a victim had already stopped.

use std::collections::{HashMap, HashSet};

use tracerline::*;

#[derive(Default)]
pub struct Decals {
    /// The server's, by pellet.
    strikes: HashMap<(ShotId, u16), Vec<[f64; 3]>>,
    hits: HashSet<(ShotId, u16)>,
    /// Even if they were retracted, but for a rocket that is drawn ahead, which cannot wait for the server.
    shown: Vec<Impact>,
}

impl Decals {
    pub fn server_event(&mut self, event: &Event) {
        match event {
            Event::Strike(Strike { source, at, .. }) => {
                self.strikes.entry((source.shot, source.pellet)).or_default().push(*at);
            }
            Event::Hit(hit) if !hit.splash => _ = self.hits.insert((hit.source.shot, hit.source.pellet)),
            _ => {}
        }
    }

    pub fn frame(&mut self, client: &Client) {
        for effect in client.effects() {
            if let Effect::Impact(impact) = effect
                && !matches!(impact.struck, Struck::Target(_))
                && Some(impact.source.shot.shooter) != client.id()
            {
                self.shown.push(*impact);
            }
            if let Effect::Retract { source, at, .. } = *effect
                && client
                    .weapons()
                    .get(source.weapon)
                    .is_some_and(|weapon| weapon.lead > 0.0 && weapon.splash.is_some())
                && Some(source.shot.shooter) != client.id()
                && let Some(index) = self.shown.iter().position(|impact| (impact.source, impact.at) == (source, at))
            {
                self.shown.swap_remove(index);
            }
        }
    }

    /// Those of a pellet that hit somebody, and that the server did not find.
    pub fn behind_victims(&self) -> Vec<&Impact> {
        let is_behind = |impact: &&Impact| {
            let pellet = (impact.source.shot, impact.source.pellet);
            let is_there = |at: &[f64; 3]| at.iter().zip(impact.at).all(|(found, shown)| (found - shown).abs() < 0.1);
            self.hits.contains(&pellet) && !self.strikes.get(&pellet).is_some_and(|found| found.iter().any(is_there))
        };
        self.shown.iter().filter(is_behind).collect()
    }
}
