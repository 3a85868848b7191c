//! One frame: fire, trace, fly, send.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tracerline::{ActorId, Client, Error, Frame, WeaponId};

use super::{TracerlineClient, ViewTime, Viewer};
use crate::gun::Trigger;
use crate::level::LevelChanges;
use crate::pose::{Pose, Rigs};
use crate::problem::Problems;
use crate::space::Places;
use crate::{Gun, LevelRays, Problem, WeaponTable};

/// Packets go out at once for a shot, and otherwise this many seconds apart.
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
    mut muzzles: Local<Vec<(ActorId, [f64; 3])>>,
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

    let mut fired = false;
    if let Some(pose) = player
        && let Ok(mut gun) = guns.get_mut(pose.entity)
        && let trigger = gun.bypass_change_detection().take_trigger(pose)
        && let Some(weapon) = problems.check(table.find(&gun.weapon)).flatten()
    {
        let shots = pull(core, &gun, trigger, weapon, now, pose);
        fired =
            problems.check(shots.map_err(|cause| Problem::Actor { entity: pose.entity, cause })).is_some_and(|n| n > 0);
    }

    scene.changes.client.drain(..).for_each(|bounds| _ = problems.check(core.level_changed(bounds)));
    problems.check(core.trace(now, &mut scene.level));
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
    if fired || scene.time.elapsed_secs_f64() >= *sent_at + SEND_INTERVAL {
        *sent_at = scene.time.elapsed_secs_f64();
        core.send(|packet| outbox.push((), packet));
    }
}

/// A muzzle or a camera that is nowhere must not cost the frame.
fn usable(at: Vec3) -> Option<[f64; 3]> {
    at.abs().cmplt(Vec3::splat(1e6)).all().then(|| at.as_dvec3().into())
}

/// Gives the number of shots. It uses the newest definition that the server is known to have too.
fn pull(
    core: &mut Client,
    gun: &Gun,
    trigger: Trigger,
    newest: WeaponId,

    now: f64,
    pose: &Pose,
) -> Result<usize, Error> {
    let (mut weapon, mut tried) = (newest, WeaponId(u16::MAX));
    loop {
        let fire = gun.aim(weapon, now, pose);
        let shots = core.trigger(trigger == Trigger::Held, &fire).map(<[_]>::len).and_then(|shots| match trigger {
            Trigger::Pulled => core.fire(&fire).map(|shot| usize::from(shot.is_some())),
            Trigger::Up | Trigger::Held => Ok(shots),
        });
        if let Err(Error::WeaponMismatch(name)) = &shots {
            let older = core.weapons().iter().filter(|&(id, other)| id < tried && id != newest && other.name == *name);
            if let Some((id, _)) = older.last() {
                (weapon, tried) = (id, id);
                continue;
            }
        }
        return shots;
    }
}
