//! Signals that wait until their node is unbound, since a handler may call the node again, or free it.

use godot::prelude::*;

use crate::convert::alive;
use crate::engine::Connections;
use crate::names::Names;

struct Emission {
    from: InstanceId,
    signal: StringName,
    arguments: [Variant; 2],
    count: usize,
}

#[derive(Default)]
pub struct Outbox(Vec<Emission>);

impl Outbox {
    pub fn push<const N: usize>(&mut self, from: InstanceId, signal: &StringName, given: [Variant; N]) {
        let mut arguments = [Variant::nil(), Variant::nil()];
        arguments.iter_mut().zip(given).for_each(|(argument, value)| *argument = value);
        self.0.push(Emission { from, signal: signal.clone(), arguments, count: N });
    }

    pub fn emit(&mut self) {
        for Emission { from, signal, arguments, count } in self.0.drain(..) {
            if let Some(mut node) = alive::<Object>(Some(from)) {
                node.emit_signal(&signal, &arguments[..count]);
            }
        }
    }
}

/// Which of a node's signals anyone listens to. Each is asked for once in a step or a frame.
pub struct Listeners {
    pub connections: Connections,
    known: Vec<(&'static str, bool)>,
}

impl Listeners {
    pub fn new() -> Self {
        Self { connections: Connections::find(), known: Vec::with_capacity(16) }
    }

    pub fn forget(&mut self) {
        self.known.clear();
    }

    pub fn any(&mut self, node: &Gd<Node>, signal: &'static str, names: &mut Names) -> bool {
        if let Some(&(_, any)) = self.known.iter().find(|(known, _)| *known == signal) {
            return any;
        }
        let any = self.connections.any(node, names.word(signal));
        self.known.push((signal, any));
        any
    }
}
