//! Looks out for two mistakes that nothing else would show: a misspelt zone, and hits that nobody reads.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::base::id::WeaponId;
use crate::base::name::Zone;
use crate::model::warning::{Cause, Warnings};
use crate::model::weapon::table::{MAX_WEAPONS, Weapons};
use crate::rewind::history::History;
use crate::server::event::Event;

/// Compares each weapon's zones with the hitboxes once, at its first shot among any.
#[derive(Debug)]
pub(crate) struct ZoneCheck {
    /// By weapon.
    done: Vec<bool>,
}

impl ZoneCheck {
    pub fn new() -> Self {
        Self { done: vec![false; MAX_WEAPONS] }
    }

    /// The weapon is in the table.
    #[inline]
    pub fn fired(&mut self, weapon: WeaponId, weapons: &Weapons, history: &History, warnings: &mut Warnings) {
        let done = &mut self.done[usize::from(weapon.0)];
        if *done || history.newest_zones().next().is_none() {
            return;
        }
        *done = true;
        let entry = weapons.shared(weapon);
        for (index, zone) in entry.weapon.zones.keys().map(|name| Zone::named(name)).enumerate() {
            if history.newest_zones().all(|recorded| recorded != zone) {
                warnings.note(Cause::Zone { entry: entry.clone(), index });
            }
        }
    }
}

/// Whether the last step's events have been asked for. It is atomic because they are read through a shared reference.
#[derive(Debug, Default)]
pub(crate) struct ReadMark(AtomicBool);

impl ReadMark {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Says that these events are about to be replaced.
    pub fn replace(&mut self, events: &[Event], warnings: &mut Warnings) {
        if std::mem::take(self.0.get_mut()) {
            return;
        }
        let hits = events.iter().filter(|event| matches!(event, Event::Hit(_))).count();
        if hits > 0 {
            warnings.note(Cause::EventsUnread { hits });
        }
    }
}
