//! Turns a step's events into signals.

use godot::prelude::*;
use tracerline::Event;

use crate::event::TracerlineEvent;
use crate::facts::{Facts, event_signal};
use crate::half::Running;

/// Makes an object only for an event that someone listens to.
pub fn post_events<T>(running: &mut Running<T>, events: fn(&T) -> &[Event], node: &Gd<Node>) {
    let Running { core, names, poses, listeners, outbox, .. } = running;
    let (names, me) = (names.get_mut(), node.instance_id());
    listeners.forget();
    for event in events(core) {
        if let Event::Dropped { client, .. } = event {
            outbox.push(me, names.word("dropped"), [client.0.to_variant()]);
        }
        let signal = event_signal(event).filter(|signal| listeners.any(node, signal, names));
        let victim = if let Event::Hit(hit) = event { poses.actor(hit.target) } else { None };
        let victim = victim.filter(|actor| listeners.connections.any(&actor.node, names.word("was_hit")));
        if signal.is_none() && victim.is_none() {
            continue;
        }
        let object = TracerlineEvent::of(&Facts::of_event(event, poses), names);
        if let Some(signal) = signal {
            outbox.push(me, names.word(signal), [object.clone()]);
        }
        if let Some(victim) = victim {
            outbox.push(victim.node.instance_id(), names.word("was_hit"), [object]);
        }
    }
}
