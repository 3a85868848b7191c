//! Pairs a step's stored events with those that were found again, and words the pairs that differ.

use std::collections::{BTreeMap, VecDeque};

use glam::DVec3;
use tracerline::playback::same_event;
use tracerline::{ActorId, Event, Outcome, ShotId};

use crate::names::Names;

/// The stored event and the new one. Either may be missing.
pub(super) type Difference<'a> = [Option<&'a Event>; 2];

pub(super) fn differences<'a>(stored: &'a [Event], found: &'a [Event]) -> Vec<Difference<'a>> {
    if stored.len() == found.len() && stored.iter().zip(found).all(|(stored, found)| same_event(stored, found)) {
        return Vec::new();
    }
    let mut by_subject: BTreeMap<_, [VecDeque<&Event>; 2]> = BTreeMap::new();
    for (side, events) in [stored, found].into_iter().enumerate() {
        events.iter().for_each(|event| by_subject.entry(subject(event)).or_default()[side].push_back(event));
    }
    let mut differences = Vec::new();
    for [mut stored, mut found] in by_subject.into_values() {
        stored.retain(|stored| {
            found.iter().position(|found| same_event(stored, found)).and_then(|same| found.remove(same)).is_none()
        });
        differences.extend(
            (0..stored.len().max(found.len()))
                .map(|index| [stored.get(index), found.get(index)].map(|event| event.copied())),
        );
    }
    differences
}

/// Whether both are there, and differ by no more than a player could notice.
pub(super) fn is_slight(pair: Difference<'_>) -> bool {
    let near = |a: [f64; 3], b: [f64; 3]| DVec3::from(a).distance(b.into()) < 0.01;
    match pair {
        [Some(Event::Hit(a)), Some(Event::Hit(b))] => {
            let same_damage = (a.damage - b.damage).abs() <= 1e-3 * a.damage;
            (a.target, a.zone, a.splash, a.claimed) == (b.target, b.zone, b.splash, b.claimed)
                && same_damage
                && near(a.at, b.at)
        }
        [Some(Event::Strike(a)), Some(Event::Strike(b))] => {
            (a.material, a.outcome) == (b.material, b.outcome) && near(a.at, b.at)
        }
        [Some(Event::Blast(a)), Some(Event::Blast(b))] => near(a.at, b.at),
        _ => false,
    }
}

pub(super) fn describe(pair: Difference<'_>, names: &Names, now: f64) -> String {
    let whose = match pair.into_iter().flatten().next().and_then(subject) {
        Some((shot, pellet)) => {
            let pellet = pellet.map_or(String::new(), |pellet| format!(", pellet {pellet}"));
            format!("{}'s shot {}{pellet}", names.actor(shot.shooter, now), shot.number)
        }
        None => "the link".into(),
    };
    let [stored, found] = pair.map(|event| event.map_or("nothing".into(), |event| words(event, names, now)));
    if stored == found {
        return format!("at {now:.3} s, {whose}: {stored}, now with a finer detail changed");
    }
    format!("at {now:.3} s, {whose}: recorded {stored}; now {found}")
}

fn subject(event: &Event) -> Option<(ShotId, Option<u16>)> {
    let source = match event {
        Event::Shot { shot, .. } | Event::Refused { shot, .. } => return Some((shot.id(), None)),
        Event::Hit(hit) => hit.source,
        Event::Strike(strike) => strike.source,
        Event::Blast(blast) => blast.source,
        _ => return None,
    };
    Some((source.shot, Some(source.pellet)))
}

fn words(event: &Event, names: &Names, now: f64) -> String {
    let (place, actor) =
        (|[x, y, z]: [f64; 3]| format!("({x:.4}, {y:.4}, {z:.4})"), |id: ActorId| names.actor(id, now));
    match *event {
        Event::Shot { shot, clamped, .. } => {
            format!("a shot of {:.4} s{}", shot.time(), if clamped { ", clamped" } else { "" })
        }
        Event::Refused { reason, .. } => format!("a refusal for `{reason}`"),
        Event::Hit(hit) => {
            let kind = match (hit.splash, hit.claimed) {
                (true, _) => "splash",
                (false, true) => "a claimed hit",
                (false, false) => "a hit",
            };
            let zone = names.zone(hit.zone);
            format!("{kind} on {}'s {zone} for {:.3} at {}", actor(hit.target), hit.damage, place(hit.at))
        }
        Event::Strike(strike) => {
            let kind = match strike.outcome {
                Outcome::Stopped => "a stop in",
                Outcome::Pierced => "a pass through",
                Outcome::Bounced => "a bounce off",
            };
            format!("{kind} {} at {}", names.material(strike.material), place(strike.at))
        }
        Event::Blast(blast) => format!("a blast at {}", place(blast.at)),
        Event::Dropped { client, .. } => format!("the dropping of {}", actor(client)),
        _ => "another event".into(),
    }
}
