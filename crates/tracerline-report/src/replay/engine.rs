//! The server that does the work again.

use tracerline::playback::{Entry, Pose};
use tracerline::{Error, Event, Level, Resolver, Server, ServerSettings, Target, Weapons};

use super::answers::RecordedRules;

pub(super) enum Engine {
    Whole(Box<Server>),
    /// For packets of another protocol: the shots that the recorded server accepted are flown again.
    FlightsOnly(Box<Resolver>),
}

impl Engine {
    pub fn new(settings: ServerSettings, reads_packets: bool) -> Result<Self, Error> {
        if reads_packets {
            return Ok(Self::Whole(Box::new(Server::new(Weapons::new(), settings)?)));
        }
        Ok(Self::FlightsOnly(Box::new(Resolver::new(Weapons::new(), settings.resolver)?)))
    }

    /// A call that was refused in the match is refused again, and any other refusal shows in the events.
    pub fn call(&mut self, entry: Entry) {
        _ = match self {
            Self::Whole(server) => call_server(server, entry),
            Self::FlightsOnly(resolver) => call_resolver(resolver, entry),
        };
    }

    pub fn step(&mut self, now: f64, level: &mut dyn Level, rules: &mut RecordedRules, stored: &[Event]) -> Vec<Event> {
        let resolver = match self {
            Self::Whole(server) => {
                return server.step_with(now, level, rules).map_or(Vec::new(), |()| server.events().to_vec());
            }
            Self::FlightsOnly(resolver) => resolver,
        };
        let mut found = Vec::new();
        for event in stored {
            if let Event::Shot { shot, .. } = event
                && let Some(terms) = rules.terms(shot.id())
                && resolver.fire(shot, terms).is_err()
            {
                continue;
            }
            found.extend(matches!(event, Event::Shot { .. } | Event::Refused { .. }).then_some(event));
        }
        resolver.step(level);
        found.extend(resolver.events());
        for event in stored {
            if let Event::Dropped { client, .. } = event {
                resolver.shooter_left(*client);
                found.push(*event);
            }
        }
        found
    }
}

fn targets(poses: &[Pose]) -> Vec<Target<'_>> {
    poses.iter().map(Pose::target).collect()
}

fn call_server(server: &mut Server, entry: Entry) -> Result<(), Error> {
    match entry {
        Entry::Weapon(weapon) => _ = server.add_weapon(*weapon)?,
        Entry::Join(client) => server.join(client)?,
        Entry::Leave(client) => server.leave(client)?,
        Entry::Give(client, weapons) => server.give(client, &weapons)?,
        Entry::Died(client, time) => server.died(client, time)?,
        Entry::Respawned(client, time) => server.respawned(client, time)?,
        Entry::LimitRewind(client, seconds) => server.limit_rewind(client, seconds)?,
        Entry::Receive(client, packet) => server.receive(client, &packet)?,
        Entry::Poses(time, poses) => server.record(time, &targets(&poses))?,
        Entry::Fire(shot, terms) => server.fire(&shot, &terms)?,
        Entry::LevelChanged(bounds) => server.level_changed(bounds)?,
        Entry::Send => server.send(|_, _| {}),
        _ => {}
    }
    Ok(())
}

fn call_resolver(resolver: &mut Resolver, entry: Entry) -> Result<(), Error> {
    match entry {
        Entry::Weapon(weapon) => _ = resolver.add_weapon(*weapon)?,
        Entry::Join(client) | Entry::Leave(client) => resolver.shooter_left(client),
        Entry::Poses(time, poses) => resolver.record(time, &targets(&poses))?,
        Entry::Fire(shot, terms) => resolver.fire(&shot, &terms)?,
        Entry::LevelChanged(bounds) => resolver.level_changed(bounds)?,
        _ => {}
    }
    Ok(())
}
