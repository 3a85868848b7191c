//! Replays a recording whose packets are of another protocol. They cannot be judged again, so the stored verdicts
//! stand, and the shots that the recorded server accepted are flown. Their claims are judged again.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use tracerline::playback::{Entry, Pose, steps_per_second};
use tracerline::{ActorId, Error, Event, Level, Resolver, ServerSettings, Shot, ShotId, Weapons};

use super::answers::RecordedRules;
use super::claim_ages::ClaimAges;

/// A server with no link. It calls its resolver just where a whole one would.
pub(super) struct FlightsOnly {
    resolver: Resolver,
    max_clients: usize,
    /// At most `max_clients`.
    clients: HashSet<ActorId>,
    /// The game's own shooters that have fired since the last step. No client can take their ids until the next.
    fired: HashSet<ActorId>,
    claim_ages: ClaimAges,
}

impl FlightsOnly {
    pub fn new(settings: ServerSettings, path: &Path) -> Result<Self, Error> {
        let resolver = Resolver::new(Weapons::new(), settings.resolver)?;
        Ok(Self {
            resolver,
            max_clients: settings.link.max_clients,
            clients: HashSet::new(),
            fired: HashSet::new(),
            claim_ages: ClaimAges::new(path),
        })
    }

    pub fn call(&mut self, entry: Entry) -> Result<(), Error> {
        match entry {
            Entry::Weapon(weapon) => _ = self.resolver.add_weapon(*weapon)?,
            Entry::ClaimSteps(weapon, recorded) => {
                let current = steps_per_second(self.resolver.weapons(), weapon).unwrap_or(recorded);
                self.claim_ages.add_weapon(weapon, recorded, current);
            }
            Entry::Word(mut word) => {
                self.claim_ages.convert(&mut word, self.resolver.history().newest_time().unwrap_or_default());
                word.give_to(&mut self.resolver)?;
            }
            Entry::Change(shot, pellet, time, change) => self.resolver.change(shot, pellet, time, change)?,
            Entry::Commands(commands) => commands.give_to(&mut self.resolver)?,
            Entry::Died(client, time) if self.clients.contains(&client) => self.resolver.died(client, time)?,
            Entry::Join(client) => self.join(client),
            Entry::Leave(client) => self.leave(client),
            Entry::Poses(time, poses) => self.resolver.record(time, &Vec::from_iter(poses.iter().map(Pose::target)))?,
            Entry::Fire(shot, terms) => {
                self.resolver.fire(&shot, &terms)?;
                self.fired.insert(shot.id().shooter);
            }
            Entry::LevelChanged(bounds) => self.resolver.level_changed(bounds)?,
            _ => {}
        }
        Ok(())
    }

    /// Gives the stored events of the link, and the resolver's new ones, in a whole server's order.
    pub fn step(&mut self, level: &mut dyn Level, rules: &mut RecordedRules, stored: &[Event]) -> Vec<Event> {
        // The resolver fires children itself, but a game that has none may use their id for a shooter.
        let has_children = !self.fired.contains(&ActorId::CHILDREN);
        self.fired.clear();
        let failed = self.fire_accepted(rules, stored);
        let stands = |event: &&Event| match event {
            Event::Shot { shot, .. } if shot.id().shooter == ActorId::CHILDREN && has_children => false,
            Event::Shot { shot, .. } => !failed.contains(&shot.id()),
            other => matches!(other, Event::Refused { .. }),
        };
        let mut found: Vec<Event> = stored.iter().filter(stands).copied().collect();
        self.resolver.step_with(level, rules);
        found.extend(self.resolver.events());
        for &event in stored {
            if let Event::Dropped { client, .. } = event {
                self.leave(client);
                found.push(event);
            }
        }
        found
    }

    /// Fires the clients' shots, and gives those that fail. The game's own have no ruling, and their calls fired them.
    fn fire_accepted(&mut self, rules: &RecordedRules, stored: &[Event]) -> HashSet<ShotId> {
        let mut accepted: HashMap<ShotId, Shot> = HashMap::new();
        for event in stored {
            if let Event::Shot { shot, .. } = event {
                accepted.insert(shot.id(), *shot);
            }
        }
        // Not in the events' order: each claim teaches the server its shooter's lag, so the order of flights matters.
        let mut failed = HashSet::new();
        for (id, terms) in rules.terms() {
            if accepted.get(&id).is_some_and(|shot| self.resolver.fire(shot, terms).is_err()) {
                failed.insert(id);
            }
        }
        failed
    }

    /// Joins and leaves are recorded even if they were refused, and must then leave the actor's flights alone.
    fn join(&mut self, client: ActorId) {
        if self.clients.len() < self.max_clients && !self.fired.contains(&client) && self.clients.insert(client) {
            self.resolver.shooter_left(client);
        }
    }

    fn leave(&mut self, client: ActorId) {
        if self.clients.remove(&client) {
            self.resolver.shooter_left(client);
        }
    }
}
