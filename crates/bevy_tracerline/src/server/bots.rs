//! The guns of actors that are no players.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use tracerline::{ActorId, Change, Error, Lock, Server, Shooter, Shot, ShotId, Terms};

use super::{RemotePlayer, TracerlineServer};
use crate::gun::Trigger;
use crate::problem::Problems;
use crate::{Gun, LocalPlayer, Problem, WeaponTable};

#[derive(Debug, Default)]
pub(super) struct Bots {
    shooters: EntityHashMap<Shooter>,
    /// This tick's shots, with their tags.
    pub shots: Vec<(Shot, u64)>,
    leashes: Vec<Leash>,
}

/// A shot in flight that its gun can detonate or steer.
#[derive(Clone, Copy, Debug)]
struct Leash {
    shot: ShotId,
    /// At first. A pellet that has been given another no longer obeys.
    owner: ActorId,
    is_steered: bool,
}

impl Bots {
    pub fn launch(&mut self, core: &mut Server, shot: &Shot, terms: &Terms) -> Result<(), Error> {
        core.fire(shot, terms)?;
        let is_steered = shot.lock() == Some(Lock::Steered);
        if is_steered || core.weapons().get(shot.weapon()).is_some_and(|weapon| weapon.remote) {
            self.leashes.push(Leash { shot: shot.id(), owner: terms.owner.unwrap_or(shot.id().shooter), is_steered });
        }
        Ok(())
    }
}

impl Leash {
    /// `pellets` is scratch room.
    fn command(
        self,
        core: &mut Server,
        now: f64,
        (detonates, point): (bool, Option<[f64; 3]>),
        pellets: &mut Vec<(u16, Change)>,
    ) -> Result<(), Error> {
        let steer = point.filter(|_| self.is_steered).map(Change::Steer);
        let sources = core.projectiles_at(now)?.of(self.shot).map(|pellet| pellet.source);
        pellets.extend(sources.filter(|source| source.owner == self.owner).filter_map(|source| {
            let bursts = detonates && core.weapons().get(source.weapon).is_some_and(|weapon| weapon.remote);
            Some((source.pellet, if bursts { Change::Burst } else { steer? }))
        }));
        pellets.drain(..).try_for_each(|(pellet, change)| core.change(self.shot, Some(pellet), now, change))
    }
}

pub(super) fn work_guns(
    mut server: ResMut<TracerlineServer>,
    mut guns: Query<&mut Gun, (Without<RemotePlayer>, Without<LocalPlayer>)>,
    table: Res<WeaponTable>,
    mut problems: ResMut<Problems>,
    mut pellets: Local<Vec<(u16, Change)>>,
) {
    let TracerlineServer { core: Some(core), recorded: true, poses, bots, .. } = &mut *server else { return };
    let now = poses.time;
    bots.shooters
        .retain(|&entity, shooter| poses.get(shooter.next_shot().shooter).is_some_and(|pose| pose.entity == entity));
    bots.leashes.retain(|leash| core.projectiles_at(now).is_ok_and(|all| all.of(leash.shot).next().is_some()));
    for pose in &poses.actors {
        let Ok(mut gun) = guns.get_mut(pose.entity) else { continue };
        let blame = |cause: Error| Problem::Actor { entity: pose.entity, cause };
        let gun = gun.bypass_change_detection();
        let (trigger, orders) = (gun.take_trigger(pose), (gun.take_detonator(pose), gun.steers_to(pose)));
        if orders != (false, None) {
            for leash in bots.leashes.iter().filter(|leash| leash.shot.shooter == pose.id) {
                problems.check(leash.command(core, now, orders, &mut pellets).map_err(blame));
            }
        }
        let Some(weapon) = problems.check(table.find(&gun.weapon)).flatten() else { continue };
        // Numbered from the clock, so that a bot which takes over a player's actor repeats none of its numbers.
        let first = ShotId { shooter: pose.id, number: (now * 1024.0) as u64 as u32 };
        let shooter = bots.shooters.entry(pose.entity).or_insert_with(|| Shooter::starting_at(first));
        let fire = gun.aim(weapon, pose, poses);
        // A burst goes on with the trigger up, but not after its shooter's death.
        let mut keep = |shot: Shot| bots.shots.extend(pose.life.is_alive().then_some((shot, fire.tag)));
        let fired = shooter.trigger(&table, trigger == Trigger::Held, &fire, &mut keep).and_then(|_| match trigger {
            Trigger::Pulled => shooter.fire(&table, &fire).map(|shot| shot.into_iter().for_each(keep)),
            Trigger::Up | Trigger::Held => Ok(()),
        });
        problems.check(fired.map_err(blame));
    }
}
