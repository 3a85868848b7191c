//! Takes the changes that the game and the shooters ask for between steps, and queues them on their pellets.

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId};
use crate::base::limits;
use crate::base::quantise;
use crate::base::slot_index::SlotIndex;
use crate::model::change::Change;
use crate::model::command::{Command, CommandKind};
use crate::server::resolver::controls::{Order, OrderKind, Pilot, Quarry};
use crate::server::resolver::flights::Flights;

/// The most orders that wait on one pellet. Its shooter gets only half, so that it cannot crowd out the game's.
const MAX_ORDERS: usize = 16;
/// The most commands in one step, from all shooters.
const MAX_WAITING_COMMANDS: usize = 1 << 16;

impl Flights {
    pub fn change(&mut self, shot: ShotId, pellet: Option<u16>, time: f64, change: Change) -> Result<(), Error> {
        limits::time("the change's time", time)?;
        let first = self.ordered.len();
        self.list_pellets(shot, pellet);
        let checked = self.ordered[first..].iter().try_for_each(|&slot| {
            if self.orders(slot).count() >= MAX_ORDERS {
                return Err(Error::Full { limit: "changes that wait for a pellet", capacity: MAX_ORDERS });
            }
            change.check(&self.weapons, self.pellets.all[slot].weapon)
        });
        if let Err(error) = checked {
            self.ordered.truncate(first);
            return Err(error);
        }
        for place in first..self.ordered.len() {
            let slot = self.ordered[place];
            self.add_order(slot, time - self.pellets.all[slot].launch(), OrderKind::Change(change));
        }
        if self.ordered.len() == first { Err(Error::NotInFlight(shot)) } else { Ok(()) }
    }

    pub fn died(&mut self, actor: ActorId, time: f64) -> Result<(), Error> {
        limits::time("the time of death", time)?;
        if self.pellets.controls.len() == 0 {
            return Ok(());
        }
        let mut ordered = std::mem::take(&mut self.ordered);
        let first = ordered.len();
        ordered.extend(self.live().filter(|&slot| {
            let is_bound = self.pellets.controls(slot).is_some_and(|controls| {
                controls.anchor.is_some_and(|(anchor, _)| anchor.carrier == actor)
                    || matches!(controls.quarry, Some(Quarry::Target { id, .. }) if id == actor)
            });
            is_bound && self.orders(slot).all(|order| order.kind != OrderKind::Died(actor))
        }));
        for &slot in &ordered[first..] {
            self.add_order(slot, time - self.pellets.all[slot].launch(), OrderKind::Died(actor));
        }
        self.ordered = ordered;
        Ok(())
    }

    /// Commands wait for the step, since their shots may be fired just before it.
    pub fn take_commands(&mut self, commands: &[Command]) -> Result<(), Error> {
        if self.commands.len() + commands.len() > MAX_WAITING_COMMANDS {
            return Err(Error::Full { limit: "commands in a step", capacity: MAX_WAITING_COMMANDS });
        }
        self.commands.extend_from_slice(commands);
        Ok(())
    }

    pub fn obey_commands(&mut self) {
        // No pellet could obey, and looking for them would make the directory.
        if self.pellets.controls.len() == 0 {
            self.commands.clear();
        }
        for index in 0..self.commands.len() {
            let command = self.commands[index];
            let first = self.ordered.len();
            self.list_pellets(command.shot, None);
            for place in (first..self.ordered.len()).rev() {
                if !self.obey_command(self.ordered[place], &command) {
                    self.ordered.swap_remove(place);
                }
            }
        }
        self.commands.clear();
    }

    /// The slots of a shot's pellets.
    pub fn pellets_of(&self, shot: ShotId) -> impl Iterator<Item = u32> {
        self.pellets.directory.get_or_init(|| self.make_directory()).all(shot)
    }

    /// Returns false if the pellet's weapon does not allow it, or it is a repeat.
    fn obey_command(&mut self, slot: u32, command: &Command) -> bool {
        let Some(controls) = self.pellets.extras(slot).controls else { return false };
        let pellet = &self.pellets.all[slot];
        let weapon = &self.weapons.known(pellet.weapon).weapon;
        let asked = quantise::time_of(command.timestamp - pellet.timestamp);
        let has_room = self.orders(slot).count() < MAX_ORDERS / 2;
        let is_bursting =
            self.orders(slot).any(|order| order.kind == OrderKind::Change(Change::Burst) && order.age <= asked);
        let (age, change) = match (command.kind, &mut self.pellets.controls[controls].pilot) {
            (CommandKind::Detonate, Pilot::Watching | Pilot::Steering { .. })
                if weapon.remote && has_room && !is_bursting =>
            {
                (asked.max(self.resolved - pellet.launch() - weapon.max_rewind), Some(Change::Burst))
            }
            (CommandKind::Steer(point), Pilot::Steering { heard, awaited }) if asked > *heard && has_room => {
                (*heard, *awaited) = (asked, true);
                (asked, point.map(|point| Change::Steer(point.position().into())))
            }
            _ => return false,
        };
        if let Some(change) = change {
            self.add_order(slot, age, OrderKind::Change(change));
        }
        true
    }

    /// Adds a shot's pellets, or one of them, to those that have been given an order.
    fn list_pellets(&mut self, shot: ShotId, pellet: Option<u16>) {
        let mut ordered = std::mem::take(&mut self.ordered);
        ordered.extend(
            self.pellets_of(shot).filter(|&slot| pellet.is_none_or(|index| self.pellets.all[slot].index == index)),
        );
        self.ordered = ordered;
    }

    fn orders(&self, slot: u32) -> impl Iterator<Item = &Order> {
        self.pellets.controls(slot).into_iter().flat_map(|controls| self.pellets.orders.iter(controls.orders))
    }

    fn add_order(&mut self, slot: u32, age: f64, kind: OrderKind) {
        let mut orders = self.pellets.controls_mut(slot, &self.weapons).orders;
        self.pellets.orders.insert_before(&mut orders, Order { age, kind }, |other| other.age > age);
        self.pellets.controls_mut(slot, &self.weapons).orders = orders;
    }

    #[cold]
    fn make_directory(&self) -> SlotIndex<ShotId> {
        let pellets = self.pellets.all.slots();
        let mut is_live = vec![false; pellets.len()];
        self.live().for_each(|slot| is_live[slot as usize] = true);
        let mut directory = SlotIndex::with_capacity(self.settings.max_pellets);
        for (slot, pellet) in (0..).zip(pellets) {
            directory.insert(pellet.shot, slot);
            if !is_live[slot as usize] {
                directory.remove(slot);
            }
        }
        directory
    }
}
