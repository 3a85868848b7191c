//! One frame: fire, trace, fly, send.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tracerline::{ActorId, Client, Error, Fire, Frame, Shot, ShotId, WeaponId};

use super::{TracerlineClient, ViewTime, Viewer};
use crate::gun::Trigger;
use crate::level::LevelChanges;
use crate::pose::Rigs;
use crate::problem::Problems;
use crate::space::Places;
use crate::{Gun, LevelRays, Problem, WeaponTable};

/// Packets go out at once for a shot or a detonation, and otherwise this many seconds apart.
const SEND_INTERVAL: f64 = 1.0 / 40.0;

#[derive(SystemParam)]
pub(super) struct Scene<'w, 's> {
    rigs: Rigs<'w, 's>,
    places: Places<'w, 's>,
    viewers: Query<'w, 's, Entity, With<Viewer>>,
    level: LevelRays<'w, 's>,
    changes: ResMut<'w, LevelChanges>,
    time: Res<'w, Time>,
}

pub(super) fn predict(
    mut client: ResMut<TracerlineClient>,
    mut view: ResMut<ViewTime>,
    mut scene: Scene,
    mut guns: Query<&mut Gun>,
    table: Res<WeaponTable>,
    mut problems: ResMut<Problems>,
    (mut muzzles, mut shots): (Local<Vec<(ActorId, [f64; 3])>>, Local<Vec<ShotId>>),
) {
    client.fresh = false;
    let TracerlineClient { core: Some(core), drawn_at, sent_at, fresh, outbox, poses, .. } = &mut *client else {
        return;
    };
    let Some(now) = view.get() else { return };
    if (view.take_jump() || drawn_at.is_some_and(|drawn| now < drawn)) && problems.check(core.jump_to(now)).is_none() {
        return;
    }
    scene.rigs.read(poses, now, false);
    let player = core.id().and_then(|id| poses.get(id));

    let mut is_urgent = false;
    if let Some(pose) = player
        && let Ok(mut gun) = guns.get_mut(pose.entity)
    {
        let blame = |cause: Error| Problem::Actor { entity: pose.entity, cause };
        let gun = gun.bypass_change_detection();
        let (trigger, detonates, point) = (gun.take_trigger(pose), gun.take_detonator(pose), gun.steers_to(pose));
        shots.clear();
        if detonates || point.is_some() {
            list_own_shots(core, &mut shots);
        }
        if detonates {
            problems.check(command(&shots, |shot| core.detonate(shot, now)).map_err(blame));
        }
        let earlier = shots.len();
        if let Some(weapon) = problems.check(table.find(&gun.weapon)).flatten() {
            problems.check(pull(core, gun.aim(weapon, pose, poses), trigger, &mut shots).map_err(blame));
        }
        if let Some(point) = point {
            problems.check(command(&shots, |shot| core.steer(shot, point)).map_err(blame));
        }
        is_urgent = detonates || shots.len() > earlier;
    }

    scene.changes.client.drain(..).for_each(|bounds| _ = problems.check(core.level_changed(bounds)));
    problems.check(core.trace(now, &mut scene.level.without_movers()));
    let camera = scene.viewers.iter().find_map(|viewer| scene.places.of(viewer)).map(|place| place.translation.into());
    let listener = camera.or(player.map(|pose| pose.eye)).and_then(usable);
    muzzles.clear();
    muzzles.extend(poses.actors.iter().filter_map(|pose| Some((pose.id, usable(pose.muzzle?)?))));
    *fresh = poses.submit(&mut problems, |targets| {
        let mut frame = Frame::new(now, targets);
        (frame.body_time, frame.muzzles, frame.listener) = (now + view.body_lead, &muzzles, listener);
        core.update(&frame)
    });
    problems.warn(core.warnings());
    if *fresh {
        *drawn_at = Some(now);
    }
    if is_urgent || scene.time.elapsed_secs_f64() >= *sent_at + SEND_INTERVAL {
        *sent_at = scene.time.elapsed_secs_f64();
        core.send(|packet| outbox.push((), packet));
    }
}

/// A muzzle or a camera that is nowhere must not cost the frame.
fn usable(at: Vec3) -> Option<[f64; 3]> {
    at.abs().cmplt(Vec3::splat(1e6)).all().then(|| at.as_dvec3().into())
}

fn list_own_shots(core: &Client, shots: &mut Vec<ShotId>) {
    shots.extend(core.tracers().iter().filter(|tracer| tracer.own).map(|tracer| tracer.source.shot));
    shots.sort_unstable();
    shots.dedup();
}

/// Asks the same of each shot that is still in flight and allows it.
fn command(shots: &[ShotId], mut ask: impl FnMut(ShotId) -> Result<(), Error>) -> Result<(), Error> {
    shots.iter().try_for_each(|&shot| match ask(shot) {
        Err(Error::NotInFlight(_) | Error::NotAllowed(_)) => Ok(()),
        answer => answer,
    })
}

/// Appends the shots that it fires. It uses the newest definition that the server is known to have too.
fn pull(core: &mut Client, mut fire: Fire, trigger: Trigger, fired: &mut Vec<ShotId>) -> Result<(), Error> {
    let (newest, mut tried) = (fire.weapon, WeaponId(u16::MAX));
    loop {
        let held = core.trigger(trigger == Trigger::Held, &fire).map(|shots| fired.extend(shots.iter().map(Shot::id)));
        let shots = held.and_then(|()| match trigger {
            Trigger::Pulled => core.fire(&fire).map(|shot| fired.extend(shot.map(|shot| shot.id()))),
            Trigger::Up | Trigger::Held => Ok(()),
        });
        if let Err(Error::WeaponMismatch(name)) = &shots {
            let older = core.weapons().iter().filter(|&(id, other)| id < tried && id != newest && other.name == *name);
            if let Some((id, _)) = older.last() {
                (fire.weapon, tried) = (id, id);
                continue;
            }
        }
        return shots;
    }
}
