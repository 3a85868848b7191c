//! The pool's calls by which a shooter changes its own flights.

use crate::base::error::Error;
use crate::base::id::ShotId;
use crate::base::limits;
use crate::base::quantise::{self, Point};
use crate::client::pool::TracerPool;
use crate::client::pool::shot::ShotStage;
use crate::client::pool::steering;
use crate::model::command::{Command, CommandKind, MAX_COMMANDS};
use crate::model::shot::Lock;

impl TracerPool {
    /// Bursts this player's own shot of a `remote` weapon where this screen has it at `view_time`, and asks the server to.
    ///
    /// The blast is retracted if the server's pellet has hit something in the meantime.
    pub fn detonate(&mut self, shot: ShotId, view_time: f64) -> Result<(), Error> {
        let timestamp = quantise::timestamp_of(limits::time("the view time", view_time)?);
        let slot = self.own_flying(shot)?;
        let mut is_remote = false;
        self.store.for_each_pellet(slot, |store, pellet| {
            is_remote |= store.weapons.known(store.source(pellet).weapon).weapon.remote
        });
        if !is_remote {
            return Err(Error::NotAllowed("only a weapon with `remote = true` can be detonated"));
        }
        if !self.predictor.pilot.ask(Command { shot, timestamp, kind: CommandKind::Detonate }) {
            return Err(Error::Full { limit: "commands that wait for a send", capacity: MAX_COMMANDS });
        }
        let age = quantise::time_of(timestamp - self.store.shots[slot].shot.timestamp).max(0.0);
        self.store.for_each_pellet(slot, |store, pellet| {
            if store.pellets[pellet].is_flying() {
                store.edit_path(pellet, |path| {
                    let course = path.course_at(age);
                    if course.owner == path.shot.owner && path.weapons.known(course.weapon).weapon.remote {
                        steering::detonate(path, age);
                    }
                });
            }
        });
        Ok(())
    }

    /// Gives the point that this player's own shot with [`Lock::Steered`] turns to. Call it in each frame, before `trace`.
    pub fn steer(&mut self, shot: ShotId, point: [f64; 3]) -> Result<(), Error> {
        let point = Point::nearest(limits::position("the point to steer to", point)?);
        let slot = self.own_flying(shot)?;
        if self.store.shots[slot].shot.lock() != Some(Lock::Steered) {
            return Err(Error::NotAllowed(
                "only a shot of a weapon with `homing`, fired with a steered lock, can be steered",
            ));
        }
        self.store.for_each_pellet(slot, |store, pellet| {
            if store.pellets[pellet].is_flying() {
                store.edit_path(pellet, |path| path.altered_mut().steering.point = Some(point));
            }
        });
        Ok(())
    }

    /// Appends what this player has asked of its flights since the last call to `bytes`, or nothing if there is nothing.
    ///
    /// Call it after each frame. Send the bytes reliably and after their shots, for `Resolver::receive_commands`.
    pub fn take_commands(&mut self, bytes: &mut Vec<u8>) {
        let pilot = &mut self.predictor.pilot;
        if pilot.commands().next().is_some() {
            Command::write_bytes(pilot.commands(), bytes);
            pilot.forget_commands();
        }
    }

    /// The commands that the server may lack.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &Command> {
        self.predictor.pilot.commands()
    }

    /// Says that the link has sent them once more.
    pub(crate) fn note_send(&mut self, view_time: f64) {
        self.predictor.pilot.note_send(view_time);
    }

    /// The slot of a shot of this player's that has a pellet in flight.
    fn own_flying(&mut self, shot: ShotId) -> Result<u32, Error> {
        let slot = self.store.slot(shot).ok_or(Error::NotInFlight(shot))?;
        if !self.store.shots[slot].is_own() {
            return Err(Error::NotAllowed("a player can command only its own shots"));
        }
        let mut is_flying = false;
        self.store.for_each_pellet(slot, |store, pellet| is_flying |= store.pellets[pellet].is_flying());
        if is_flying && self.store.shots[slot].stage != ShotStage::Cancelled {
            Ok(slot)
        } else {
            Err(Error::NotInFlight(shot))
        }
    }
}
