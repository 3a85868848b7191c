//! Reads the poses of a world's target nodes. One that is at fault is skipped, so that the match goes on.

use std::collections::{HashMap, HashSet};

use godot::global::Error as Code;
use godot::prelude::*;
use tracerline::{ActorId, Error, History, Target};

use crate::actor::{Actor, Reading, Side};
use crate::engine::Locator;
use crate::failure::{Failure, Fallible};
use crate::level::world_of;
use crate::names::Names;
use crate::target::{comings_and_goings, targets_group};

type Muzzle = (ActorId, [f64; 3]);

/// A client reads and measures each target's hitboxes at least once in so many frames.
const MEASURE_EVERY: usize = 32;
/// Another player's muzzle is carried with its body, and read again once in so many frames.
const MUZZLE_EVERY: usize = 4;

pub struct Poses {
    /// The physics bodies that the targets stand for, which are not part of the level.
    pub bodies: Vec<Rid>,
    actors: Vec<Actor>,
    /// The world, and the count of comings and goings, that `actors` was listed at.
    listed: Option<(InstanceId, u64)>,
    by_id: HashMap<ActorId, usize>,
    /// Always empty: only its memory is kept.
    spare_targets: Vec<Target<'static>>,
    muzzles: Vec<Muzzle>,
    readings: usize,
    faults: Faults,
    locator: Locator,
}

#[derive(Default)]
struct Faults {
    /// The last of this reading.
    last: Option<Failure>,
    /// The nodes that have been complained of.
    told: HashSet<InstanceId>,
}

impl Faults {
    fn add(&mut self, node: InstanceId, failure: Failure) {
        if self.told.insert(node) {
            godot_error!("Tracerline: {}. It is skipped until that is mended", failure.message);
        }
        self.last = Some(failure.printed());
    }

    fn skip(&mut self, actor: &mut Actor, failure: Failure) {
        actor.skip();
        self.add(actor.node.instance_id(), failure.within(actor.node.get_path()));
    }

    fn read_hitboxes(&mut self, actor: &mut Actor, names: &mut Names) {
        if let Err((part, failure)) = actor.read_hitboxes(names) {
            self.add(part, failure);
        }
    }
}

impl Poses {
    pub fn new() -> Fallible<Self> {
        let unknown = || Failure::new(Code::ERR_CANT_CREATE, "this engine's Node3D is not that of Godot 4");
        Ok(Self {
            bodies: Vec::new(),
            actors: Vec::new(),
            listed: None,
            by_id: HashMap::new(),
            spare_targets: Vec::new(),
            muzzles: Vec::new(),
            readings: 0,
            faults: Faults::default(),
            locator: Locator::find().ok_or_else(unknown)?,
        })
    }

    pub fn actor(&self, id: ActorId) -> Option<&Actor> {
        self.by_id.get(&id).map(|&index| &self.actors[index])
    }

    /// An actor with its hitboxes as they are now, unless the scene has changed since it was read.
    pub fn fresh_actor(&mut self, id: ActorId, names: &mut Names) -> Option<&Actor> {
        let actor = &mut self.actors[*self.by_id.get(&id)?];
        if !actor.is_fresh && actor.is_as_read() {
            self.faults.read_hitboxes(actor, names);
        }
        Some(actor)
    }

    /// Reads every target in the world of `reader`. A client reads only the hitboxes of those that `matters` picks.
    pub fn read(
        &mut self,
        reader: &Node,
        side: Side,
        names: &mut Names,
        mut matters: impl FnMut(&mut Actor) -> bool,
    ) -> Fallible {
        self.list(reader)?;
        self.bodies.clear();
        self.by_id.clear();
        self.faults.last = None;
        self.readings += 1;
        for (index, actor) in self.actors.iter_mut().enumerate() {
            let turn = index + self.readings;
            let reading = Reading { side, locator: &self.locator, is_muzzle_due: turn.is_multiple_of(MUZZLE_EVERY) };
            let read = actor.read_place(reading, names, &mut self.bodies).and_then(|is_revised| match actor.id() {
                Some(id) if *self.by_id.entry(id).or_insert(index) != index => Err(Error::IdInUse(id).into()),
                _ => Ok(is_revised),
            });
            match read {
                Err(failure) => self.faults.skip(actor, failure),
                Ok(is_revised) => {
                    let is_due = is_revised || turn.is_multiple_of(MEASURE_EVERY);
                    if is_due {
                        self.faults.read_hitboxes(actor, names);
                        actor.measure();
                    }
                    if matters(actor) && !is_due {
                        self.faults.read_hitboxes(actor, names);
                    }
                }
            }
        }
        Ok(())
    }

    /// Lends `work` what was read. If the core refuses some of the targets, it is tried again without them.
    pub fn lend<T>(&mut self, mut work: impl FnMut(&[Target<'_>], &[Muzzle]) -> Result<T, Error>) -> Fallible<T> {
        let first_try = self.lend_once(&mut work);
        Ok(if first_try.is_err() && self.skip_refused()? { self.lend_once(&mut work) } else { first_try }?)
    }

    /// Says that the core has kept what was read.
    pub fn mark_taken(&mut self) {
        self.actors.iter_mut().for_each(Actor::mark_taken);
    }

    /// The fault of something that the last reading skipped.
    pub fn fault(&mut self) -> Fallible {
        self.faults.last.take().map_or(Ok(()), Err)
    }

    pub fn end_tick(&mut self) {
        self.actors.iter_mut().for_each(|actor| actor.end_tick(&self.locator));
    }

    fn lend_once<T>(&mut self, work: &mut impl FnMut(&[Target<'_>], &[Muzzle]) -> T) -> T {
        let mut targets: Vec<Target<'_>> = std::mem::take(&mut self.spare_targets);
        targets.extend(self.actors.iter().filter_map(Actor::target));
        self.muzzles.clear();
        self.muzzles.extend(self.actors.iter().filter_map(|actor| actor.id().zip(actor.muzzle())));
        let result = work(&targets, &self.muzzles);
        targets.clear();
        // This ends the borrow, and the standard library reuses the memory.
        self.spare_targets = targets.into_iter().map(|target| Target::new(target.id, [0.0; 3], &[])).collect();
        result
    }

    /// Tries each target alone, and says whether any was refused.
    fn skip_refused(&mut self) -> Fallible<bool> {
        let (mut trial, mut any) = (History::new(0.0)?, false);
        for (index, actor) in self.actors.iter_mut().enumerate() {
            if let Some(Err(error)) = actor.target().map(|target| trial.record(index as f64, &[target])) {
                self.faults.skip(actor, error.into());
                any = true;
            }
        }
        Ok(any)
    }

    fn list(&mut self, reader: &Node) -> Fallible {
        let world = world_of(reader)?.instance_id();
        let now = Some((world, comings_and_goings()));
        if self.listed == now {
            return Ok(());
        }
        self.listed = now;
        let mut known: HashMap<_, _> =
            self.actors.drain(..).map(|actor| (actor.node.instance_id_unchecked(), actor)).collect();
        for node in reader.get_tree().get_nodes_in_group(&targets_group(world)).iter_shared() {
            let actor = known.remove(&node.instance_id()).or_else(|| node.try_cast().ok().map(Actor::new));
            self.actors.extend(actor);
        }
        self.faults.told.retain(|node| node.lookup_validity());
        Ok(())
    }
}
