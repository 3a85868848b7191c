//! The pellets in flight, and which of them a step flies.
//!
//! A pellet sleeps through the steps in which nothing can happen to it. It is stepped when it is fired, when it reaches
//! the end of what has been traced, and when the broadphase finds it near a target.

use crate::base::error::Error;
use crate::base::id::ActorId;
use crate::base::limits;
use crate::base::name::Material;
use crate::flight::cover_bounds::CoverBounds;
use crate::flight::curve::{Curve, Dynamics};
use crate::geometry::level::Level;
use crate::geometry::ray_batch::RayBatch;
use crate::model::claim::ClaimSettings;
use crate::model::command::Command;
use crate::model::weapon::table::Weapons;
use crate::rewind::history::History;
use crate::server::resolver::airspace::Airspace;
use crate::server::resolver::broadphase::Broadphase;
use crate::server::resolver::claims::book::ClaimBook;
use crate::server::resolver::controls::Pilot;
use crate::server::resolver::fly::{Targets, fly};
use crate::server::resolver::level_changes::LevelChanges;
use crate::server::resolver::level_trace::{LevelTrace, MAX_TRACES};
use crate::server::resolver::pellet::RESERVED_FOR_ABILITIES;
use crate::server::resolver::pellet::{Due, RESERVED, TraceEnd, Wake};
use crate::server::resolver::pellet_step::PelletStep;
use crate::server::resolver::pellets::Pellets;
use crate::server::resolver::settings::ResolverSettings;
use crate::server::resolver::splash::Splashes;
use crate::server::resolver::step_output::StepOutput;
use crate::server::resolver::stretch::Stretch;
use crate::server::resolver::wake_timers::{WakeTimers, timer_reading};
use crate::server::rules::{NoRules, Rules};

#[derive(Debug)]
pub(crate) struct Flights {
    pub weapons: Weapons,
    pub settings: ResolverSettings,
    pub history: History,
    /// The newest record at the last step. Every sleeping pellet has been flown up to it.
    pub resolved: f64,
    /// The time of the last record with a field.
    last_field: f64,
    /// That record is still in the history.
    has_fields: bool,
    /// Between steps each is in `fired` or in `resumed`, asleep with its timer set, or waiting in the book of claims.
    pub pellets: Pellets,
    pub fired: Vec<u32>,
    pub(super) resumed: Vec<u32>,
    /// Those that have been given an order since the last step.
    pub ordered: Vec<u32>,
    /// The shooters', since the last step.
    pub commands: Vec<Command>,
    /// The number of the next shot of [`ActorId::CHILDREN`].
    pub next_child: u32,
    /// The resting pellets near which the level has changed since the last step.
    pub(super) shaken: Vec<u32>,
    /// The sleeping pellets whose traces have been given up since then.
    pub(super) retraced: Vec<u32>,
    pub(super) airspace: Airspace,
    /// The pellets that may cross a box. Empty between calls.
    pub(super) crossing: Vec<u32>,
    pub(super) timers: WakeTimers,
    /// Holds only sleeping pellets.
    broadphase: Broadphase,
    /// The pellets of this step. Empty between steps.
    pub(super) due: Vec<Due>,
    /// Reused from round to round, so the list only grows.
    traces: Vec<LevelTrace>,
    /// Those of the traces that need no more rays.
    finished_traces: Vec<u32>,
    pub batch: RayBatch,
    /// For the rays that a pellet needs at once, while others wait in `batch`.
    pub sight_lines: RayBatch,
    pub(super) changes: LevelChanges,
    pub splashes: Splashes,
    pub output: StepOutput,
    pub claims: Option<Box<ClaimBook>>,
}

impl Flights {
    pub fn new(weapons: Weapons, settings: ResolverSettings) -> Result<Self, Error> {
        settings.environment.check()?;
        settings.claims.iter().try_for_each(ClaimSettings::check)?;
        let capacity = limits::capacity("max_pellets", settings.max_pellets)?;
        Ok(Self {
            weapons,
            settings,
            history: History::new(settings.history)?,
            resolved: f64::NEG_INFINITY,
            last_field: f64::NEG_INFINITY,
            has_fields: false,
            ordered: Vec::with_capacity(RESERVED_FOR_ABILITIES),
            commands: Vec::with_capacity(RESERVED_FOR_ABILITIES),
            next_child: 0,
            pellets: Pellets::with_capacity(capacity),
            fired: Vec::with_capacity(capacity.min(RESERVED)),
            resumed: Vec::with_capacity(if settings.claims.is_some() {
                capacity.min(RESERVED)
            } else {
                RESERVED_FOR_ABILITIES
            }),
            shaken: Vec::with_capacity(capacity.min(RESERVED)),
            retraced: Vec::with_capacity(capacity.min(RESERVED)),
            airspace: Airspace::with_capacity(capacity.min(RESERVED)),
            crossing: Vec::with_capacity(capacity.min(RESERVED)),
            timers: WakeTimers::with_capacity(capacity),
            broadphase: Broadphase::with_capacity(capacity.min(RESERVED)),
            due: Vec::with_capacity(capacity.min(RESERVED)),
            traces: Vec::with_capacity(MAX_TRACES),
            finished_traces: Vec::with_capacity(MAX_TRACES),
            batch: RayBatch::new(),
            sight_lines: RayBatch::new(),
            changes: LevelChanges::new(),
            splashes: Splashes::new(),
            output: StepOutput::new(),
            claims: settings.claims.map(|claims| Box::new(ClaimBook::new(claims, capacity.min(RESERVED)))),
        })
    }

    pub fn step(&mut self, level: &mut dyn Level, rules: &mut dyn Rules) {
        self.output.begin_step();
        self.claims.iter_mut().flat_map(|book| &mut book.findings).for_each(Vec::clear);
        let Some(newest) = self.history.newest_time() else { return };
        self.changes.begin_step(newest);
        self.airspace.forget_before(self.resolved);
        self.hasten_retraced();
        self.drop_unsupported(level);
        let previous = std::mem::replace(&mut self.resolved, newest);
        self.note_fields(previous);
        self.obey_commands();
        self.wake_for_orders();
        self.wake_for_claims();
        self.due.extend(self.resumed.drain(..).map(|slot| Due { slot, wake: Wake::Resumed }));
        if newest > previous {
            self.wake_sleepers(previous);
        }
        // However many children there are of children, a step fires no more than could be in flight at once.
        let mut room_for_children = self.settings.max_pellets;
        loop {
            self.due.extend(self.fired.drain(..).map(|slot| Due { slot, wake: Wake::Fired }));
            self.step_pellets(previous, level, rules);
            if self.output.births.is_empty() {
                break;
            }
            self.fire_children(&mut room_for_children, level);
        }
        self.splashes.resolve(newest, &self.history, &mut self.batch, level, (&self.weapons, rules), &mut self.output);
        self.output.end_step();
    }

    pub fn shooter_left(&mut self, shooter: ActorId) {
        let now = self.history.newest_time().unwrap_or(f64::NEG_INFINITY);
        let mut its_own = std::mem::take(&mut self.due);
        let is_its_own = |&slot: &u32| {
            let pellet = &self.pellets.all[slot];
            pellet.shot.shooter == shooter || pellet.owner(self.pellets.extras(slot)) == shooter
        };
        its_own.extend(self.live().filter(is_its_own).map(|slot| Due { slot, wake: Wake::Unchecked }));
        self.due = its_own;
        let endings = self.output.endings.len();
        while let Some(Due { slot, .. }) = self.due.pop() {
            if self.pellets.all[slot].owner(self.pellets.extras(slot)) == shooter {
                let extras = self.pellets.extras_mut(slot);
                extras.shooter_left = extras.shooter_left.min(now);
            }
            if self.pellets.all[slot].shot.shooter != shooter {
                continue;
            }
            let extras = self.pellets.extras(slot);
            let open = extras.open;
            if let Some(controls) = extras.controls {
                self.pellets.controls[controls].pilot = Pilot::Nobody;
            }
            if let (Some(book), Some(index)) = (&mut self.claims, open)
                && book.stop_waiting(index)
            {
                self.resumed.push(slot);
            }
            self.pellet_step(slot, &mut NoRules).close();
        }
        // The holds that this has undone belong to the next step.
        self.output.between_steps.extend(self.output.endings.drain(endings..));
        if let Some(book) = &mut self.claims {
            book.forget(shooter);
        }
        self.splashes.shooter_left(shooter);
    }

    /// The slots of all pellets, between steps.
    pub fn live(&self) -> impl Iterator<Item = u32> {
        self.timers.sleeping().chain(self.fired.iter().copied()).chain(paused(&self.resumed, self.claims.as_deref()))
    }

    #[inline(always)]
    pub fn dynamics(&self, slot: u32) -> Dynamics<'_> {
        self.pellets.dynamics(slot, &self.weapons, &self.settings.environment)
    }

    /// Goes on from `next_slot`, and at most once round.
    pub fn stretches_ahead(
        &self,
        next_slot: &mut u32,
        mut pellets: usize,
        seconds: f64,
        mut visit: impl FnMut(Stretch),
    ) {
        let slots = self.pellets.all.slots().len() as u32;
        for slot in (*next_slot..slots).chain(0..*next_slot).filter(|&slot| self.timers.is_set(slot)) {
            if pellets == 0 {
                *next_slot = slot;
                return;
            }
            pellets -= 1;
            let pellet = &self.pellets.all[slot];
            let curve = pellet.traced_curve(self.pellets.extras(slot), self.dynamics(slot));
            let age = pellet.age_at(self.resolved);
            let start = age.max(curve.start);
            Stretch::cut(pellet.shot, &curve, [start, pellet.traced.clamp(start, start + seconds)], age, &mut visit);
        }
    }

    /// Has the pellets whose traces were given up wake in this step.
    fn hasten_retraced(&mut self) {
        if self.retraced.is_empty() {
            return;
        }
        // Only these leave the broadphase. Any other would be taken as clear of all targets when it wakes.
        self.retraced.iter().for_each(|&slot| self.timers.unset(slot));
        self.broadphase.retain(|slot| self.timers.is_set(slot));
        for slot in self.retraced.drain(..) {
            self.timers.set(slot, timer_reading(self.resolved));
        }
    }

    /// Looks for fields in the records that are newer than `previous`.
    fn note_fields(&mut self, previous: f64) {
        let new_records = self.history.records.iter().rev().take_while(|record| record.time > previous);
        let mut with_movers = new_records.filter(|record| record.has_movers);
        if let Some(record) =
            with_movers.find(|record| record.bodies.iter().any(|body| body.material == Some(Material::FIELD)))
        {
            self.last_field = record.time;
        }
        self.has_fields = self.history.oldest_time().is_some_and(|oldest| self.last_field >= oldest);
    }

    /// Lists the sleeping pellets that have a new order.
    fn wake_for_orders(&mut self) {
        for slot in self.ordered.drain(..) {
            if self.timers.is_set(slot) {
                self.timers.unset(slot);
                self.due.push(Due { slot, wake: Wake::Unchecked });
            }
        }
        if !self.due.is_empty() {
            self.broadphase.retain(|slot| self.timers.is_set(slot));
        }
    }

    /// Lists the pellets that have a new claim, and those whose wait is over.
    fn wake_for_claims(&mut self) {
        let Some(book) = &mut self.claims else { return };
        book.deliver(self.resolved, |slot| {
            if self.timers.is_set(slot) {
                self.timers.unset(slot);
                self.due.push(Due { slot, wake: Wake::Unchecked });
            }
        });
        if !self.due.is_empty() {
            self.broadphase.retain(|slot| self.timers.is_set(slot));
        }
        book.resume(self.resolved, |slot| self.resumed.push(slot));
    }

    /// Lists the sleeping pellets to which something may have happened since the record at `previous`.
    fn wake_sleepers(&mut self, previous: f64) {
        let first = self.history.index_at(previous);
        // The broadphase's 32 bits of time are good for about a minute.
        if self.history.records[first].time != previous || self.resolved - previous > 60.0 {
            self.broadphase.clear();
            return self.timers.expire_all(|slot| self.due.push(Due { slot, wake: Wake::Unchecked }));
        }
        let last = self.history.records.len() - 1;
        for index in first..last {
            self.wake_where_targets_have_come(index, previous);
            // A pellet whose timer expires is flown to the end of the step, and must be followed that far.
            let now = if index + 1 == last { self.resolved } else { previous - 1.0 };
            self.broadphase.cull(&self.history, index, now, |slot| {
                self.timers.unset(slot);
                self.due.push(Due { slot, wake: Wake::Unchecked });
            });
        }
        self.timers.expire(timer_reading(self.resolved), |slot| self.due.push(Due { slot, wake: Wake::InTheClear }));
    }

    /// Fits the regions to a record, and lists the pellets that may cross what those have gained.
    fn wake_where_targets_have_come(&mut self, index: usize, previous: f64) {
        for piece in 0..self.broadphase.regions.fit(&self.history.records[index].boxes) {
            let entered = self.broadphase.regions.entered[piece];
            self.find_crossing(&entered, previous, 0.0);
        }
        if self.crossing.is_empty() {
            return;
        }
        for slot in self.crossing.drain(..) {
            if self.timers.is_set(slot) {
                self.timers.unset(slot);
                self.due.push(Due { slot, wake: Wake::Unchecked });
            }
        }
        self.broadphase.retain(|slot| self.timers.is_set(slot));
    }

    /// Flies the pellets that are due. Those that need rays are gathered, so that the level gets them in batches.
    fn step_pellets(&mut self, previous: f64, level: &mut dyn Level, rules: &mut dyn Rules) {
        let cover = CoverBounds::of(level);
        let mut traces = std::mem::take(&mut self.traces);
        let mut open_traces = 0;
        for position in 0..self.due.len() {
            self.pellets.prefetch(&self.due[position..]);
            let Due { slot, wake } = self.due[position];
            let pellet = &self.pellets.all[slot];
            let runs_out = pellet.trace_end == TraceEnd::Fizzles && pellet.traced <= pellet.age_at(self.resolved);
            if wake == Wake::InTheClear && runs_out {
                self.output.finished.push(pellet.shot);
                self.pellets.remove(slot);
                continue;
            }
            let (mut curve, slept_at) = self.progress(slot, previous);
            let (swept, targets) = match wake {
                Wake::Fired => (curve.start, Targets::Unchecked),
                Wake::Unchecked => (slept_at, Targets::Unchecked),
                Wake::InTheClear => (slept_at, Targets::RuledOut),
                Wake::Resumed => (self.pellets.extras(slot).paused_at, Targets::Awaited),
            };
            let mut step = self.pellet_step(slot, rules);
            step.is_on_a_new_way = wake == Wake::Resumed;
            let Some(request) = fly(&mut step, &mut curve, swept, targets, level) else { continue };
            match traces.get_mut(open_traces) {
                Some(trace) => trace.restart(slot, &curve, &request),
                None => traces.push(LevelTrace::new(slot, &curve, &request)),
            }
            self.queue_trace(open_traces as u32, &mut traces[open_traces], &cover);
            open_traces += 1;
            if open_traces == MAX_TRACES {
                self.run_traces(&mut traces, level, rules, &cover);
                open_traces = 0;
            }
        }
        self.run_traces(&mut traces, level, rules, &cover);
        self.traces = traces;
        self.due.clear();
    }

    /// A pellet's arc, and its age at the record of `time`.
    #[inline(always)]
    pub(super) fn progress(&self, slot: u32, time: f64) -> (Curve, f64) {
        let pellet = &self.pellets.all[slot];
        let curve = pellet.curve(self.pellets.extras(slot), self.dynamics(slot));
        (curve, pellet.age_at(time).max(curve.start))
    }

    #[inline(always)]
    fn queue_trace(&mut self, index: u32, trace: &mut LevelTrace, cover: &CoverBounds) {
        match trace.next_ray(cover) {
            Some(ray) => self.batch.push(index, ray),
            None => self.finished_traces.push(index),
        }
    }

    /// Casts one batch of rays in each round, and lets each pellet whose trace is finished fly on.
    #[inline(never)]
    fn run_traces(
        &mut self,
        traces: &mut [LevelTrace],
        level: &mut dyn Level,
        rules: &mut dyn Rules,
        cover: &CoverBounds,
    ) {
        while !self.batch.is_empty() || !self.finished_traces.is_empty() {
            self.batch.cast_and_follow(level, |index, hit| {
                let trace = &mut traces[index as usize];
                // Only a ray that hits needs the weapon, and looking it up costs a cache miss.
                let dynamics = || self.pellets.dynamics(trace.slot, &self.weapons, &self.settings.environment);
                trace.flight.answer(hit, dynamics);
                let ray = trace.next_ray(cover);
                if ray.is_none() {
                    self.finished_traces.push(index);
                }
                ray
            });
            while let Some(index) = self.finished_traces.pop() {
                let trace = &mut traces[index as usize];
                let mut step = self.pellet_step(trace.slot, rules);
                step.take_trace(trace);
                if let Some(request) = fly(&mut step, &mut trace.flight.curve, trace.swept, Targets::Unchecked, level) {
                    let curve = trace.flight.curve;
                    trace.restart(trace.slot, &curve, &request);
                    self.queue_trace(index, trace, cover);
                }
            }
        }
    }

    #[inline]
    pub(super) fn pellet_step<'a>(&'a mut self, slot: u32, rules: &'a mut dyn Rules) -> PelletStep<'a> {
        PelletStep {
            slot,
            newest: self.resolved,
            dynamics: self.pellets.dynamics(slot, &self.weapons, &self.settings.environment),
            weapons: &self.weapons,
            has_fields: self.has_fields,
            rules,
            resumed: &mut self.resumed,
            history: &self.history,
            pellets: &mut self.pellets,
            sight_lines: &mut self.sight_lines,
            timers: &mut self.timers,
            broadphase: &mut self.broadphase,
            airspace: &mut self.airspace,
            changes: &mut self.changes,
            splashes: &mut self.splashes,
            output: &mut self.output,
            claims: self.claims.as_deref_mut(),
            is_on_a_new_way: false,
        }
    }
}

/// The pellets that have stopped to wait for their shooters, and have not flown on yet.
pub(super) fn paused<'a>(resumed: &'a [u32], claims: Option<&'a ClaimBook>) -> impl Iterator<Item = u32> + 'a {
    resumed.iter().copied().chain(claims.into_iter().flat_map(ClaimBook::waits).map(|wait| wait.slot))
}
