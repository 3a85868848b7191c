//! The core's events and effects in one plain form, from which an event object or a batch is made.

use godot::prelude::*;
use tracerline::{
    ActorId, Client, Effect, Event, Material, Outcome, ReleaseCause, Shot, ShotId, Source, Struck, Style,
};
use tracerline::{ChangeOutcome, Encounter, Lock, Projectile, Team, TracerHandle, WeaponId};

use crate::names::Names;
use crate::own_shots::OwnShots;
use crate::poses::Poses;

/// Names are still hashes here, so it costs nothing to make.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub shooter: u32,
    pub shot: u32,
    pub pellet: u16,
    pub owner: u32,
    pub weapon: Option<WeaponId>,
    pub style: Option<Style>,
    pub tag: u64,
    pub time: f64,
    pub position: [f64; 3],
    pub direction: [f64; 3],
    pub velocity: [f64; 3],
    pub age: f64,
    pub team: Option<Team>,
    pub fuse: Option<f64>,
    pub lock: Option<Lock>,
    pub normal: [f64; 3],
    pub target: Option<ActorId>,
    pub target_node: Option<InstanceId>,
    pub collider: Option<InstanceId>,
    pub life: u32,
    pub zone: Option<u32>,
    pub damage: f64,
    pub splash: bool,
    pub claimed: bool,
    pub material: Option<u32>,
    pub cue: Option<u32>,
    pub outcome: &'static str,
    pub reason: &'static str,
    pub cause: &'static str,
    pub predicted: bool,
    pub clamped: bool,
    pub slot: u32,
    pub generation: u32,
}

/// The name of an event's signal.
pub fn event_signal(event: &Event) -> Option<&'static str> {
    Some(match event {
        Event::Shot { .. } => "shot",
        Event::Refused { .. } => "refused",
        Event::Hit(_) => "hit",
        Event::Strike(_) => "strike",
        Event::Blast(_) => "blast",
        Event::Changed(_) => "changed",
        _ => return None,
    })
}

pub fn effect_signal(effect: &Effect) -> Option<&'static str> {
    Some(match effect {
        Effect::Muzzle { .. } => "muzzle",
        Effect::Activate { .. } => "activate",
        Effect::Release { .. } => "release",
        Effect::Impact(_) => "impact",
        Effect::Retract { .. } => "retract",
        Effect::Blast { .. } => "blast",
        Effect::NearMiss { .. } => "near_miss",
        Effect::Confirm { .. } => "confirm",
        Effect::Refuse { .. } => "refuse",
        Effect::MissingWeapon { .. } => "missing_weapon",
        _ => return None,
    })
}

fn outcome_name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Stopped => "stopped",
        Outcome::Pierced => "pierced",
        Outcome::Bounced => "bounced",
    }
}

fn cause_name(cause: ReleaseCause) -> &'static str {
    match cause {
        ReleaseCause::Impact => "impact",
        ReleaseCause::Expired => "expired",
        ReleaseCause::Evicted => "evicted",
        ReleaseCause::Ended => "ended",
        _ => "cancelled",
    }
}

fn change_name(kind: ChangeOutcome) -> &'static str {
    match kind {
        ChangeOutcome::Ended => "ended",
        ChangeOutcome::Burst => "burst",
        ChangeOutcome::Steered => "steered",
        ChangeOutcome::Attached => "attached",
        ChangeOutcome::Dropped => "dropped",
        _ => "relaunched",
    }
}

impl Facts {
    pub fn of_event(event: &Event, poses: &Poses) -> Self {
        match *event {
            Event::Shot { shot, clamped, tag, owner, .. } => {
                Self { clamped, tag, owner: owner.0, ..Self::of_shot(&shot) }
            }
            Event::Refused { shot, reason, .. } => Self { reason: reason.name(), ..Self::of_shot(&shot) },
            Event::Hit(hit) => Self {
                time: hit.time,
                direction: hit.direction,
                life: hit.life,
                zone: Some(hit.zone.0),
                damage: hit.damage,
                splash: hit.splash,
                claimed: hit.claimed,
                ..Self::placed(hit.source, hit.at).on(Some(hit.target), poses)
            },
            Event::Strike(strike) => Self {
                time: strike.time,
                normal: strike.normal,
                material: Some(strike.material.0),
                outcome: outcome_name(strike.outcome),
                damage: strike.damage,
                ..Self::placed(strike.source, strike.at).on_level(strike.surface).on(strike.mover, poses)
            },
            Event::Blast(blast) => Self { time: blast.time, ..Self::placed(blast.source, blast.at) },
            Event::Changed(changed) => Self {
                time: changed.time,
                velocity: changed.velocity,
                cause: change_name(changed.kind),
                ..Self::placed(changed.source, changed.at).on(changed.carrier, poses)
            },
            _ => Self::default(),
        }
    }

    pub fn of_encounter(encounter: &Encounter<'_>, poses: &Poses) -> Self {
        let Encounter { team, time, life, velocity, damage, splash, .. } = *encounter;
        let (zone, material) = (Some(encounter.zone.0), Some(encounter.material.unwrap_or(Material::TARGET).0));
        let placed = Self::placed(encounter.source, encounter.at).on(Some(encounter.target), poses);
        Self { team, time, life, velocity, damage, splash, zone, material, ..placed }
    }

    pub fn of_projectile(projectile: &Projectile, time: f64, poses: &Poses) -> Self {
        let Projectile { source, team, age, position, velocity, carrier, .. } = *projectile;
        Self { time, team, age, velocity, ..Self::placed(source, position).on(carrier, poses) }
    }

    pub fn of_shot(shot: &Shot) -> Self {
        Self {
            weapon: Some(shot.weapon()),
            style: shot.style(),
            time: shot.time(),
            fuse: shot.fuse(),
            lock: shot.lock(),
            position: shot.origin(),
            direction: shot.direction(),
            ..Self::of_id(shot.id())
        }
    }

    pub fn placed(source: Source, position: [f64; 3]) -> Self {
        let Source { pellet, style, tag, .. } = source;
        Self {
            pellet,
            owner: source.owner.0,
            weapon: Some(source.weapon),
            style,
            tag,
            position,
            ..Self::of_id(source.shot)
        }
    }

    pub fn on(self, target: Option<ActorId>, poses: &Poses) -> Self {
        let Some(actor) = target.and_then(|id| poses.actor(id)) else { return Self { target, ..self } };
        let collider = actor.body.filter(|_| actor.is_mover());
        Self { target, target_node: Some(actor.node.instance_id_unchecked()), collider, ..self }
    }

    fn on_level(self, surface: u64) -> Self {
        Self { collider: InstanceId::try_from_i64(surface as i64), ..self }
    }

    fn of_id(id: ShotId) -> Self {
        Self { shooter: id.shooter.0, owner: id.shooter.0, shot: id.number, ..Self::default() }
    }

    fn slotted(source: Source, handle: TracerHandle, head: Option<[f32; 3]>) -> Self {
        let position = head.unwrap_or_default().map(f64::from);
        Self { slot: handle.slot, generation: handle.generation, ..Self::placed(source, position) }
    }
}

/// What a client knows beside an effect itself.
pub struct Screen<'a> {
    pub client: &'a Client,
    pub own: &'a OwnShots,
    /// Where each slot's tracer was in the frame before.
    pub last_heads: &'a [[f32; 3]],
    pub poses: &'a mut Poses,
    pub names: &'a mut Names,
}

impl Screen<'_> {
    pub fn facts(&mut self, effect: &Effect) -> Facts {
        match *effect {
            Effect::Muzzle { source, at, direction, .. } => Facts { direction, ..Facts::placed(source, at) },
            Effect::Activate { source, handle, .. } => {
                Facts::slotted(source, handle, self.client.tracer(handle).map(|tracer| tracer.head))
            }
            Effect::Release { source, handle, cause, .. } => {
                let head = self.last_heads.get(handle.slot as usize).copied();
                Facts { cause: cause_name(cause), ..Facts::slotted(source, handle, head) }
            }
            Effect::Impact(impact) => {
                let facts = Facts {
                    cue: Some(impact.cue.0),
                    direction: impact.direction,
                    normal: impact.normal,
                    material: Some(impact.struck.material().0),
                    outcome: outcome_name(impact.outcome),
                    predicted: impact.predicted,
                    ..Facts::placed(impact.source, impact.at)
                };
                match impact.struck {
                    Struck::Level { surface, .. } => facts.on_level(surface),
                    Struck::Mover { id, .. } => facts.on(Some(id), self.poses),
                    Struck::Target(id) => {
                        let zone = self.poses.fresh_actor(id, self.names).and_then(|actor| actor.zone_at(impact.at));
                        Facts { zone: zone.map(|zone| zone.0), ..facts.on(Some(id), self.poses) }
                    }
                }
            }
            Effect::Retract { source, at, .. } | Effect::Blast { source, at, .. } => Facts::placed(source, at),
            Effect::NearMiss { source, at, .. } => Facts::placed(source, at),
            Effect::Confirm { hit, tag, .. } => {
                let middle = || Some(self.poses.fresh_actor(hit.target, self.names)?.middle_of(hit.zone));
                Facts {
                    position: self.own.shown_at(&hit).or_else(middle).unwrap_or_default(),
                    pellet: hit.pellet,
                    zone: Some(hit.zone.0),
                    damage: hit.damage.into(),
                    splash: hit.splash,
                    ..self.of_own(hit.shot, tag).on(Some(hit.target), self.poses)
                }
            }
            Effect::Refuse { shot, reason, tag, .. } => Facts { reason: reason.name(), ..self.of_own(shot, tag) },
            Effect::MissingWeapon { shot, .. } => Facts::of_id(shot),
            _ => Facts::default(),
        }
    }

    fn of_own(&self, id: ShotId, tag: u64) -> Facts {
        Facts {
            tag,
            owner: self.client.id().unwrap_or(id.shooter).0,
            ..self.own.shot(id).map_or(Facts::of_id(id), Facts::of_shot)
        }
    }
}
