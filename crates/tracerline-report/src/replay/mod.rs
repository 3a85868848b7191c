//! Does a recorded server's work again.

mod answers;
mod claim_ages;
mod compare;
mod engine;
mod flights_only;

use std::path::Path;

use serde::Serialize;
use tracerline::playback::{Digest, Entry};
use tracerline::{Event, PROTOCOL_VERSION};

use crate::RecordingError;
use crate::names::Names;
use crate::source::Source;
use answers::{RecordedLevel, RecordedRules};
use engine::Engine;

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
    /// Of those, the ones that only moved by under 1 cm, or whose damage changed by under 0.1 %.
    pub differing_slightly: u64,
    /// Up to 1,000 of the events that differ, each in a line. The slight ones come last.
    pub differences: Vec<String>,
    /// Rays that the recorded server never asked for. They are answered from the places where its own met the level.
    pub unrecorded_rays: u64,
    /// Such as that the file was cut off.
    pub warnings: Vec<String>,
}

struct Run {
    engine: Engine,
    now: f64,
    level: RecordedLevel,
    rules: RecordedRules,
    digests: [Digest; 2],
    slight: Vec<String>,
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
                    let engine = Engine::new(*settings, protocol == PROTOCOL_VERSION, path.as_ref())
                        .map_err(|error| source.error(error))?;
                    let mut replay = Self { recorded_by: release, ..Self::default() };
                    if protocol != PROTOCOL_VERSION {
                        let cause =
                            format!("its packets are of protocol {protocol}, so only the flights are done again");
                        replay.warnings.push(source.error(cause).to_string());
                    }
                    let (level, rules) = (RecordedLevel::new(path.as_ref()), RecordedRules::default());
                    run = Some(Run {
                        engine,
                        now: f64::MIN,
                        level,
                        rules,
                        digests: Default::default(),
                        slight: Vec::new(),
                        replay,
                    });
                }
                (Entry::Events(events), Some(run)) => {
                    run.step(&events, &names);
                    progress(source.share_read());
                }
                (entry, Some(run)) => run.call(entry, &mut names),
                (_, None) => {}
            }
        }
        let Run { mut replay, level, slight, digests: [recorded, found], .. } =
            run.ok_or_else(|| source.no_server())?;
        (replay.recorded_digest, replay.digest, replay.unrecorded_rays) =
            (recorded.hex(), found.hex(), level.unrecorded);
        replay.differences.extend(slight.into_iter().take(MOST_NAMED - replay.differences.len()));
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
        if let Entry::Weapon(weapon) = &entry {
            names.learn_weapon(weapon);
        }
        match entry {
            Entry::Step(now, bounds) => {
                (self.now, self.rules) = (now, RecordedRules::default());
                self.level.begin_step(now, bounds);
            }
            Entry::Rays(rays) => self.level.add(&rays),
            Entry::Ruling(ruling) => self.rules.add(ruling),
            Entry::Meeting(meeting) => self.rules.add_meeting(meeting),
            Entry::Hidden(shot, viewer) => self.rules.hide(shot, viewer),
            call => self.engine.call(call),
        }
    }

    fn step(&mut self, stored: &[Event], names: &Names) {
        let found = &self.engine.step(self.now, &mut self.level, &mut self.rules, stored)[..];
        let replay = &mut self.replay;
        for (digest, events) in self.digests.iter_mut().zip([stored, found]) {
            events.iter().for_each(|event| digest.add(event));
        }
        (replay.steps, replay.events) = (replay.steps + 1, replay.events + stored.len() as u64);
        for difference in compare::differences(stored, found) {
            replay.differing += 1;
            let slight = compare::is_slight(difference);
            replay.differing_slightly += u64::from(slight);
            let lines = if slight { &mut self.slight } else { &mut replay.differences };
            if lines.len() < MOST_NAMED {
                lines.push(compare::describe(difference, names, self.now));
            }
        }
    }
}
