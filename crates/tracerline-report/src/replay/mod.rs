//! Does a recorded server's work again.

mod answers;
mod compare;

use std::path::Path;

use serde::Serialize;
use tracerline::playback::{Entry, Pose};
use tracerline::{Event, PROTOCOL_VERSION, Server, Weapons};
use tracerline_sim::Digest;

use crate::RecordingError;
use crate::names::Names;
use crate::source::Source;
use answers::{RecordedLevel, RecordedRules};

const MOST_NAMED: usize = 1000;

/// What a recorded server's work came to when this release did it again.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// A hash of the events that were found now.
    pub digest: String,
    /// The same hash of the stored events.
    pub recorded_digest: String,
    /// The release that made the recording.
    pub recorded_by: String,
    /// The server's steps.
    pub steps: u64,
    /// The stored events.
    pub events: u64,
    /// Events that are changed, missing or new.
    pub differing: u64,
    /// The first 1,000 of those, each in a line.
    pub differences: Vec<String>,
    /// Rays that the recorded server never asked for. They are answered from the places where its own met the level.
    pub unrecorded_rays: u64,
    /// Such as that the file was cut off.
    pub warnings: Vec<String>,
}

struct Run {
    server: Server,
    now: f64,
    level: RecordedLevel,
    rules: RecordedRules,
    digests: [Digest; 2],
    replay: Replay,
}

impl Replay {
    /// Gives a new server the recorded calls, rays and rulings. `progress` is given the share that is done.
    pub fn run(path: impl AsRef<Path>, mut progress: impl FnMut(f64)) -> Result<Self, RecordingError> {
        let (mut source, mut names) = (Source::open(path.as_ref())?, Names::default());
        let mut run: Option<Run> = None;
        while let Some(entry) = source.next()? {
            match (entry, &mut run) {
                (Entry::Name(name), _) => names.learn(&name),
                (Entry::ActorName(actor, name), run) => {
                    names.name_actor(actor, name, run.as_ref().map_or(f64::MIN, |run| run.now));
                }
                (Entry::Server { mid_match: true, .. }, _) => {
                    return Err(source.error("it began in mid-match, so it gives a report but cannot be replayed"));
                }
                (Entry::Server { release, protocol, settings, .. }, None) => {
                    let server = Server::new(Weapons::new(), *settings).map_err(|error| source.error(error))?;
                    let mut replay = Self { recorded_by: release, ..Self::default() };
                    if protocol != PROTOCOL_VERSION {
                        let cause = format!("its packets are of protocol {protocol}, which this release refuses");
                        replay.warnings.push(source.error(cause).to_string());
                    }
                    let (level, rules) = (RecordedLevel::new(path.as_ref()), RecordedRules::default());
                    run = Some(Run { server, now: f64::MIN, level, rules, digests: Default::default(), replay });
                }
                (Entry::Events(events), Some(run)) => {
                    run.step(&events, &names);
                    progress(source.share_read());
                }
                (entry, Some(run)) => run.call(entry, &mut names),
                (_, None) => {}
            }
        }
        let Run { mut replay, level, digests: [recorded, found], .. } = run.ok_or_else(|| source.no_server())?;
        (replay.recorded_digest, replay.digest, replay.unrecorded_rays) =
            (recorded.hex(), found.hex(), level.unrecorded);
        replay.warnings.extend(source.warning());
        if level.unrecorded > 0 {
            let count = level.unrecorded;
            replay
                .warnings
                .push(format!("{count} rays are not in the recording, and were answered from those that are"));
        }
        Ok(replay)
    }
}

impl Run {
    fn call(&mut self, entry: Entry, names: &mut Names) {
        let server = &mut self.server;
        // A call that was refused in the match is refused again, and any other refusal shows in the events.
        _ = match entry {
            Entry::Weapon(weapon) => {
                names.learn_weapon(&weapon);
                server.add_weapon(*weapon).map(drop)
            }
            Entry::Join(client) => server.join(client),
            Entry::Leave(client) => server.leave(client),
            Entry::Give(client, weapons) => server.give(client, &weapons),
            Entry::Died(client, time) => server.died(client, time),
            Entry::Respawned(client, time) => server.respawned(client, time),
            Entry::LimitRewind(client, seconds) => server.limit_rewind(client, seconds),
            Entry::Receive(client, packet) => server.receive(client, &packet),
            Entry::Poses(time, poses) => server.record(time, &poses.iter().map(Pose::target).collect::<Vec<_>>()),
            Entry::Fire(shot, terms) => server.fire(&shot, &terms),
            Entry::LevelChanged(bounds) => server.level_changed(bounds),
            Entry::Send => return server.send(|_, _| {}),
            Entry::Step(now, bounds) => {
                (self.now, self.rules) = (now, RecordedRules::default());
                return self.level.begin_step(now, bounds);
            }
            Entry::Rays(rays) => return self.level.add(rays),
            Entry::Ruling(ruling) => return self.rules.add(ruling),
            Entry::Hidden(shot, viewer) => return self.rules.hide(shot, viewer),
            _ => return,
        };
    }

    fn step(&mut self, stored: &[Event], names: &Names) {
        let stepped = self.server.step_with(self.now, &mut self.level, &mut self.rules);
        let (found, replay) = (stepped.map_or(&[][..], |()| self.server.events()), &mut self.replay);
        for (digest, events) in self.digests.iter_mut().zip([stored, found]) {
            events.iter().for_each(|event| digest.add(event));
        }
        (replay.steps, replay.events) = (replay.steps + 1, replay.events + stored.len() as u64);
        for difference in compare::differences(stored, found) {
            replay.differing += 1;
            if replay.differences.len() < MOST_NAMED {
                replay.differences.push(compare::describe(difference, names, self.now));
            }
        }
    }
}
