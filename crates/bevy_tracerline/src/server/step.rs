//! One tick: record the poses, and let the game judge each shot and each touch.

use std::cell::RefCell;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use tracerline::{ActorId, Bounds, Level, Ray, RayHit, Request, Rules, Shot, Terms};

use super::players::Seat;
use super::{Encounter, HiddenFrom, ShotRequest, TracerlineServer};
use crate::level::LevelChanges;
use crate::pose::Rigs;
use crate::problem::Problems;
use crate::{ActorNumber, Actors, LevelRays, Problem};

pub(super) fn record(
    mut server: ResMut<TracerlineServer>,
    rigs: Rigs,
    time: Res<Time>,
    mut problems: ResMut<Problems>,
) {
    let TracerlineServer { core: Some(core), plugin, ticks, recorded, poses, rounded, .. } = &mut *server else {
        return;
    };
    *recorded = *ticks == 0;
    *ticks = (*ticks + 1) % plugin.ticks_per_send.max(1);
    if !*recorded {
        return;
    }
    let now = time.elapsed_secs_f64();
    rigs.read(poses, now, *rounded);
    *recorded = poses.submit(&mut problems, |targets| core.record(now, targets));
}

/// Exclusive, because the game's observers judge each shot in the middle of the core's step.
pub(super) fn step(world: &mut World, rays: &mut SystemState<LevelRays>) {
    let now = world.resource::<Time>().elapsed_secs_f64();
    let mut server = world.resource_mut::<TracerlineServer>();
    let Some(mut core) = server.core.take() else { return };
    server.stepping = true;
    let (mut seats, mut bots) = (std::mem::take(&mut server.seats), std::mem::take(&mut server.bots));
    let mut shots = std::mem::take(&mut bots.shots);
    let mut errors: Vec<_> =
        world.resource_mut::<LevelChanges>().server.drain(..).filter_map(|at| core.level_changed(at).err()).collect();

    for (shot, tag) in shots.drain(..) {
        let mut terms = Terms::default();
        terms.tag = tag;
        match ask(world, shot, &mut terms, 1.0) {
            Some(_) => errors.extend(bots.launch(&mut core, &shot, &terms).err()),
            None => super::messages::refuse_bot(world, shot),
        }
    }
    bots.shots = shots;
    let is_observed = world.event_key::<Encounter>().is_some();
    let bounds = rays.get(world).ok().and_then(|level| level.bounds());
    let shared = RefCell::new(&mut *world);
    let mut rules = GameRules { world: &shared, seats: &seats, is_observed };
    let result = core.step_with(now, &mut WorldLevel { world: &shared, rays, bounds }, &mut rules);
    let stepped = result.map_err(|error| errors.push(error)).is_ok();
    errors.into_iter().for_each(|error| world.resource_mut::<Problems>().report(error));

    world.resource_mut::<Problems>().warn(core.warnings());

    for event in core.events().iter().filter(|_| stepped) {
        if let tracerline::Event::Dropped { client, .. } = event {
            seats.iter_mut().filter(|seat| seat.id == *client).for_each(|seat| seat.dropped = true);
        }
    }
    let mut server = world.resource_mut::<TracerlineServer>();
    if server.recorded {
        core.send(|to, packet| {
            seats.iter().filter(|seat| seat.id == to).for_each(|seat| server.outbox.push(seat.connection, packet));
        });
    }
    (server.core, server.seats, server.bots) = (Some(core), seats, bots);
    (server.stepping, server.stepped) = (false, stepped);
}

/// Gives the game's answer, unless it refuses the shot.
fn ask(world: &mut World, shot: Shot, terms: &mut Terms, least_spread_scale: f64) -> Option<ShotRequest> {
    let mut request = ShotRequest {
        shooter: world.resource::<Actors>().entity(shot.id().shooter)?,
        shot,
        damage_scale: 1.0,
        style: shot.style(),
        least_spread_scale,
        ignore: [None; 4],
        tag: terms.tag,
        team: None,
        owner: None,
        claims: terms.claims,
        refused: false,
    };
    world.trigger_ref(&mut request);
    world.flush();
    (terms.damage_scale, terms.tag) = (request.damage_scale.into(), request.tag);
    terms.ignore = request.ignore.map(|entity| world.get::<ActorNumber>(entity?).map(|number| number.id()));
    (terms.team, terms.claims) = (request.team, request.claims);
    if let Some(owner) = request.owner {
        terms.owner = world.get::<ActorNumber>(owner).map(|number| number.id());
        world.resource_mut::<Problems>().check(terms.owner.ok_or(Problem::NoActor(owner)));
    }
    (!request.refused).then_some(request)
}

struct GameRules<'a, 'w> {
    world: &'a RefCell<&'w mut World>,
    seats: &'a [Seat],
    /// Whether the game has ever added an observer of encounters. One that has not pays nothing for them.
    is_observed: bool,
}

impl Rules for GameRules<'_, '_> {
    fn judge(&mut self, request: &mut Request) {
        match ask(&mut self.world.borrow_mut(), request.shot(), &mut request.terms, request.least_spread_scale) {
            Some(answer) => (request.style, request.least_spread_scale) = (answer.style, answer.least_spread_scale),
            None => request.refuse(),
        }
    }

    fn meet(&mut self, encounter: &mut tracerline::Encounter<'_>) {
        if self.is_observed {
            super::encounter::ask(&mut self.world.borrow_mut(), encounter);
        }
    }

    fn shows(&mut self, shot: &Shot, viewer: ActorId) -> bool {
        let world = self.world.borrow();
        let shooter = world.resource::<Actors>().entity(shot.id().shooter);
        shooter.and_then(|shooter| world.get::<HiddenFrom>(shooter)).is_none_or(|hidden| {
            let seat = self.seats.iter().find(|seat| seat.id == viewer);
            seat.and_then(|seat| seat.connection).is_none_or(|connection| !hidden.0.contains(&connection))
        })
    }
}

struct WorldLevel<'a, 'w> {
    world: &'a RefCell<&'w mut World>,
    rays: &'a mut SystemState<LevelRays<'static, 'static>>,
    bounds: Option<Bounds>,
}

impl Level for WorldLevel<'_, '_> {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        if let Ok(level) = self.rays.get(&self.world.borrow()) {
            level.without_movers().cast(rays, hits);
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }
}
