//! A scenario's events, with names in place of ids.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tracerline::{ActorId, Effect, Event, Material, Outcome, ReleaseCause, ShotId, Source, Struck, Tracer};

use super::Scenario;

#[rustfmt::skip]
pub(super) const EVENTS: &[&str] = &[
    "shot", "rejected", "hit", "strike", "muzzle", "activate", "release", "tracer", "impact", "retract", "blast",
    "confirm", "refuse", "near_miss", "change",
];

/// One event of a scenario, with the keys that `docs/scenarios.md` lists. It prints as one line of JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LogEvent(Map<String, Value>);

impl LogEvent {
    /// The text of a key such as `"event"` or `"target"`.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// The number of a key such as `"time"` or `"pellet"`.
    pub fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.as_f64()
    }

    /// The truth of a key such as `"clamped"`.
    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)?.as_bool()
    }

    /// The vector of a key such as `"at"` or `"direction"`.
    pub fn vector(&self, key: &str) -> Option<[f64; 3]> {
        Deserialize::deserialize(self.get(key)?).ok()
    }

    pub(super) fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key)
    }

    fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.0.insert(key.into(), json!(value));
        self
    }
}

impl fmt::Display for LogEvent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

/// The names behind the hashes of materials, zones and cues.
#[derive(Debug)]
pub(super) struct Names(HashMap<u32, String>);

impl Default for Names {
    fn default() -> Self {
        let mut names = Self(HashMap::new());
        ["default", "body"].into_iter().for_each(|name| names.learn(name));
        names
    }
}

impl Names {
    pub fn learn(&mut self, name: &str) {
        self.0.insert(Material::named(name).0, name.into());
    }

    /// In order, so that a scenario's recording is the same every time.
    pub fn all(&self) -> BTreeSet<&String> {
        self.0.values().collect()
    }

    pub fn of(&self, hash: u32) -> Option<&String> {
        self.0.get(&hash)
    }
}

impl Scenario {
    pub(super) fn server_event(&self, event: &Event) -> Option<LogEvent> {
        let of_shot = |name: &str, time: f64, shot: ShotId, owner: ActorId| {
            self.event(name, time - self.settings.start, shot, owner)
        };
        let of_pellet = |name: &str, time: f64, source: Source| {
            of_shot(name, time, source.shot, source.owner).with("pellet", source.pellet)
        };
        Some(match *event {
            Event::Shot { shot, clamped, owner, .. } => of_shot("shot", shot.time(), shot.id(), owner)
                .with("weapon", &self.weapons.get(shot.weapon())?.name)
                .with("from", shot.origin())
                .with("direction", shot.direction())
                .with("clamped", clamped),
            Event::Refused { shot, reason, .. } => {
                of_shot("rejected", shot.time(), shot.id(), shot.id().shooter).with("reason", reason.name())
            }
            Event::Hit(hit) => of_pellet("hit", hit.time, hit.source)
                .with("target", self.name_of(hit.target))
                .with("zone", self.names.of(hit.zone.0))
                .with("damage", hit.damage)
                .with("at", hit.at)
                .with("splash", hit.splash)
                .with("claimed", hit.claimed),
            Event::Strike(strike) => of_pellet("strike", strike.time, strike.source)
                .with("material", self.names.of(strike.material.0))
                .with("at", strike.at)
                .with("outcome", outcome_name(strike.outcome)),
            Event::Changed(changed) => of_pellet("change", changed.time, changed.source)
                .with("to", CHANGES.get(changed.kind as usize))
                .with("at", changed.at)
                .with("velocity", changed.velocity),
            _ => return None,
        })
    }

    pub(super) fn viewer_event(&self, viewer: ActorId, time: f64, effect: &Effect) -> Option<LogEvent> {
        let of_shot = |name: &str, shot: ShotId, owner: ActorId| {
            self.event(name, time, shot, owner).with("viewer", self.name_of(viewer))
        };
        let of_pellet =
            |name: &str, source: Source| of_shot(name, source.shot, source.owner).with("pellet", source.pellet);
        Some(match *effect {
            Effect::Muzzle { source, at, .. } => of_shot("muzzle", source.shot, source.owner).with("at", at),
            Effect::Activate { source, handle, .. } => {
                of_pellet("activate", source).with("slot", handle.slot).with("generation", handle.generation)
            }
            Effect::Release { source, handle, cause, .. } => of_pellet("release", source)
                .with("slot", handle.slot)
                .with("generation", handle.generation)
                .with("cause", cause_name(cause)),
            Effect::Impact(impact) => {
                let event = of_pellet("impact", impact.source)
                    .with("cue", self.names.of(impact.cue.0))
                    .with("at", impact.at)
                    .with("predicted", impact.predicted);
                match impact.struck {
                    Struck::Target(target) => event.with("target", self.name_of(target)),
                    cover => event.with("material", self.names.of(cover.material().0)),
                }
            }
            Effect::Retract { source, at, .. } => of_pellet("retract", source).with("at", at),
            Effect::Blast { source, at, .. } => of_pellet("blast", source).with("at", at),
            Effect::NearMiss { source, at, .. } => of_pellet("near_miss", source).with("at", at),
            Effect::Confirm { hit, .. } => of_shot("confirm", hit.shot, viewer)
                .with("pellet", hit.pellet)
                .with("target", self.name_of(hit.target))
                .with("zone", self.names.of(hit.zone.0))
                .with("damage", hit.damage)
                .with("splash", hit.splash),
            Effect::Refuse { shot, reason, .. } => of_shot("refuse", shot, viewer).with("reason", reason.name()),
            _ => return None,
        })
    }

    pub(super) fn tracer_event(&self, viewer: ActorId, time: f64, tracer: &Tracer, at: [f64; 3]) -> LogEvent {
        self.event("tracer", time, tracer.source.shot, tracer.source.owner)
            .with("viewer", self.name_of(viewer))
            .with("pellet", tracer.source.pellet)
            .with("slot", tracer.handle.slot)
            .with("at", at)
    }

    /// Children have no name of their own, so their owner stands for their shooter.
    fn event(&self, name: &str, time: f64, shot: ShotId, owner: ActorId) -> LogEvent {
        let shooter = if shot.shooter == ActorId::CHILDREN { owner } else { shot.shooter };
        LogEvent(Map::new())
            .with("event", name)
            .with("time", time)
            .with("shooter", self.name_of(shooter))
            .with("shot", shot.number)
            .with("owner", self.name_of(owner))
    }

    fn name_of(&self, id: ActorId) -> Option<&String> {
        self.players.get(id.0 as usize).map(|player| &player.name)
    }
}

pub(super) const OUTCOMES: &[&str] = &["stopped", "pierced", "bounced"];
pub(super) const CAUSES: &[&str] = &["impact", "expired", "evicted", "cancelled", "ended"];
pub(super) const CHANGES: &[&str] = &["end", "burst", "relaunch", "steer", "attach", "drop"];

fn outcome_name(outcome: Outcome) -> &'static str {
    OUTCOMES[outcome as usize]
}

fn cause_name(cause: ReleaseCause) -> Option<&'static str> {
    CAUSES.get(cause as usize).copied()
}
