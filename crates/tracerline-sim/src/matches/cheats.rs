//! Which of a match's bots cheat.

use tracerline::{ActorId, Event};

/// The first so many do. Weapons are dealt round in turn, so that spreads the cheats over them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cheats(pub usize);

impl Cheats {
    pub fn has(self, id: ActorId) -> bool {
        (id.0 as usize) < self.0
    }

    /// Whether an event is a cheat's shot, its refusal or its hit.
    pub fn caused(self, event: &Event) -> bool {
        match event {
            Event::Shot { shot, .. } | Event::Refused { shot, .. } => self.has(shot.id().shooter),
            Event::Hit(hit) => self.has(hit.source.shot.shooter),
            _ => false,
        }
    }
}
