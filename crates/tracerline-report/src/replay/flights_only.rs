//! Replays a recording whose packets are of another protocol. They cannot be judged again, so the stored verdicts
//! stand, and the shots that the recorded server accepted are flown.

use std::collections::HashSet;

use tracerline::playback::{Entry, Pose};
use tracerline::{ActorId, Error, Event, Level, Resolver, ServerSettings, Weapons};

use super::answers::RecordedRules;

/// A server with no link. It calls its resolver just where a whole one would.
pub(super) struct FlightsOnly {
    resolver: Resolver,
    max_clients: usize,
    /// At most `max_clients`.
    clients: HashSet<ActorId>,
    /// The game's own shooters that have fired since the last step. No client can take their ids until the next.
    fired: HashSet<ActorId>,
}

impl FlightsOnly {
    pub fn new(settings: ServerSettings) -> Result<Self, Error> {
        let resolver = Resolver::new(Weapons::new(), settings.resolver)?;
        Ok(Self { resolver, max_clients: settings.link.max_clients, clients: HashSet::new(), fired: HashSet::new() })
    }

    pub fn call(&mut self, entry: Entry) -> Result<(), Error> {
        match entry {
            Entry::Weapon(weapon) => _ = self.resolver.add_weapon(*weapon)?,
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
    pub fn step(&mut self, level: &mut dyn Level, rules: &RecordedRules, stored: &[Event]) -> Vec<Event> {
        self.fired.clear();
        let mut found = Vec::new();
        for &event in stored {
            match event {
                Event::Shot { shot, .. } => {
                    // The game's own shots have no ruling, and their calls have fired them.
                    let fired = rules.terms(shot.id()).map_or(Ok(()), |terms| self.resolver.fire(&shot, terms));
                    if fired.is_ok() {
                        found.push(event);
                    }
                }
                Event::Refused { .. } => found.push(event),
                _ => {}
            }
        }
        self.resolver.step(level);
        found.extend(self.resolver.events());
        for &event in stored {
            if let Event::Dropped { client, .. } = event {
                self.leave(client);
                found.push(event);
            }
        }
        found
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
