//! One tick: record the poses, fire the bots, and let the game judge each shot.

use std::cell::RefCell;

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use tracerline::{ActorId, Bounds, Level, Ray, RayHit, Request, Rules, Shooter, Shot, ShotId, Terms};

use super::players::Seat;
use super::{HiddenFrom, RemotePlayer, ShotRequest, TracerlineServer};
use crate::gun::Trigger;
use crate::level::LevelChanges;
use crate::pose::Rigs;
use crate::problem::Problems;
use crate::{ActorNumber, Actors, Gun, LevelRays, LocalPlayer, Problem, WeaponTable};

#[derive(Debug, Default)]
pub(super) struct Bots {
    shooters: EntityHashMap<Shooter>,
    /// This tick's shots, with their tags.
    shots: Vec<(Shot, u64)>,
}

pub(super) fn record(
    mut server: ResMut<TracerlineServer>,
    rigs: Rigs,
    mut guns: Query<&mut Gun, (Without<RemotePlayer>, Without<LocalPlayer>)>,
    table: Res<WeaponTable>,
    time: Res<Time>,
    mut problems: ResMut<Problems>,
) {
    let TracerlineServer { core: Some(core), plugin, ticks, recorded, poses, rounded, bots, .. } = &mut *server else {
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

    bots.shooters
        .retain(|&entity, shooter| poses.get(shooter.next_shot().shooter).is_some_and(|pose| pose.entity == entity));
    for pose in &poses.actors {
        let Ok(mut gun) = guns.get_mut(pose.entity) else { continue };
        let trigger = gun.bypass_change_detection().take_trigger(pose);
        let Some(weapon) = problems.check(table.find(&gun.weapon)).flatten() else { continue };
        // Numbered from the clock, so that a bot which takes over a player's actor repeats none of its numbers.
        let first = ShotId { shooter: pose.id, number: (now * 1024.0) as u64 as u32 };
        let shooter = bots.shooters.entry(pose.entity).or_insert_with(|| Shooter::starting_at(first));
        let fire = gun.aim(weapon, now, pose);
        // A burst goes on with the trigger up, but not after its shooter's death.
        let mut keep = |shot: Shot| bots.shots.extend(pose.life.is_alive().then_some((shot, fire.tag)));
        let fired = shooter.trigger(&table, trigger == Trigger::Held, &fire, &mut keep).and_then(|_| match trigger {
            Trigger::Pulled => shooter.fire(&table, &fire).map(|shot| shot.into_iter().for_each(keep)),
            Trigger::Up | Trigger::Held => Ok(()),
        });
        problems.check(fired.map_err(|cause| Problem::Actor { entity: pose.entity, cause }));
    }
}

/// Exclusive, because the game's observers judge each shot in the middle of the core's step.
pub(super) fn step(world: &mut World, rays: &mut SystemState<LevelRays>) {
    let now = world.resource::<Time>().elapsed_secs_f64();
    let mut server = world.resource_mut::<TracerlineServer>();
    let Some(mut core) = server.core.take() else { return };
    let (mut seats, mut shots) = (std::mem::take(&mut server.seats), std::mem::take(&mut server.bots.shots));
    let mut errors: Vec<_> =
        world.resource_mut::<LevelChanges>().server.drain(..).filter_map(|at| core.level_changed(at).err()).collect();

    for (shot, tag) in shots.drain(..) {
        let mut terms = Terms::default();
        terms.tag = tag;
        match ask(world, shot, &mut terms, 1.0) {
            Some(_) => errors.extend(core.fire(&shot, &terms).err()),
            None => super::messages::refuse_bot(world, shot),
        }
    }
    let bounds = rays.get(world).ok().and_then(|level| level.bounds());
    let shared = RefCell::new(&mut *world);
    let mut rules = GameRules { world: &shared, seats: &seats };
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
    (server.core, server.seats, server.bots.shots, server.stepped) = (Some(core), seats, shots, stepped);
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
        refused: false,
    };
    world.trigger_ref(&mut request);
    world.flush();
    (terms.damage_scale, terms.tag) = (request.damage_scale.into(), request.tag);
    terms.ignore = request.ignore.map(|entity| world.get::<ActorNumber>(entity?).map(|number| number.id()));
    (!request.refused).then_some(request)
}

struct GameRules<'a, 'w> {
    world: &'a RefCell<&'w mut World>,
    seats: &'a [Seat],
}

impl Rules for GameRules<'_, '_> {
    fn judge(&mut self, request: &mut Request) {
        match ask(&mut self.world.borrow_mut(), request.shot(), &mut request.terms, request.least_spread_scale) {
            Some(answer) => (request.style, request.least_spread_scale) = (answer.style, answer.least_spread_scale),
            None => request.refuse(),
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
        if let Ok(mut level) = self.rays.get(&self.world.borrow()) {
            level.cast(rays, hits);
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }
}
