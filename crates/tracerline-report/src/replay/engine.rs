//! The server that does the work again.

use std::path::Path;

use tracerline::playback::{Entry, Pose};
use tracerline::{Error, Event, Level, Server, ServerSettings, Weapons};

use super::answers::RecordedRules;
use super::flights_only::FlightsOnly;

pub(super) enum Engine {
    Whole(Box<Server>),
    FlightsOnly(Box<FlightsOnly>),
}

impl Engine {
    pub fn new(settings: ServerSettings, reads_packets: bool, path: &Path) -> Result<Self, Error> {
        if reads_packets {
            return Ok(Self::Whole(Box::new(Server::new(Weapons::new(), settings)?)));
        }
        Ok(Self::FlightsOnly(Box::new(FlightsOnly::new(settings, path)?)))
    }

    /// A call that was refused in the match is refused again, and any other refusal shows in the events.
    pub fn call(&mut self, entry: Entry) {
        _ = match self {
            Self::Whole(server) => call_server(server, entry),
            Self::FlightsOnly(flights) => flights.call(entry),
        };
    }

    pub fn step(&mut self, now: f64, level: &mut dyn Level, rules: &mut RecordedRules, stored: &[Event]) -> Vec<Event> {
        match self {
            Self::Whole(server) => {
                server.step_with(now, level, rules).map_or(Vec::new(), |()| server.events().to_vec())
            }
            Self::FlightsOnly(flights) => flights.step(level, rules, stored),
        }
    }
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
        Entry::Poses(time, poses) => server.record(time, &Vec::from_iter(poses.iter().map(Pose::target)))?,
        Entry::Fire(shot, terms) => server.fire(&shot, &terms)?,
        Entry::LevelChanged(bounds) => server.level_changed(bounds)?,
        Entry::Change(shot, pellet, time, change) => server.change(shot, pellet, time, change)?,
        Entry::Send => server.send(|_, _| {}),
        _ => {}
    }
    Ok(())
}
