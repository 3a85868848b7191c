//! The argument of the nodes' signals.

use godot::prelude::*;
use tracerline::{ActorId, Effect, Event, Outcome, ReleaseCause, Shot, ShotId, Source, Struck, TracerHandle, Weapons};

use crate::convert::{alive, vector};
use crate::names::Names;
use crate::poses::Poses;
use crate::target::TracerlineTarget;

/// Something that a server found, or that a client shows. Each signal says which properties it sets beside `shooter`,
/// `shot`, `pellet`, `weapon`, `style` and `tag`.
#[derive(GodotClass, Default)]
#[class(no_init)]
pub struct TracerlineEvent {
    /// Who fired it.
    #[var(no_set)]
    shooter: i64,
    /// Counts that shooter's shots. With `shooter`, it names the shot on every machine.
    #[var(no_set)]
    shot: i64,
    /// Which of the shot's pellets.
    #[var(no_set)]
    pellet: i64,
    /// What fired it.
    #[var(no_set)]
    weapon: StringName,
    /// The shooter's style when it was fired.
    #[var(no_set)]
    style: StringName,
    /// The value that the game gave the shot on this machine.
    #[var(no_set)]
    tag: i64,
    /// When, on a server.
    #[var(no_set)]
    time: f64,
    /// Where, in the world.
    #[var(no_set)]
    position: Vector3,
    /// The unit vector along which the shot left, or the bullet or the blast arrived.
    #[var(no_set)]
    direction: Vector3,
    /// The surface's unit normal, facing the pellet.
    #[var(no_set)]
    normal: Vector3,
    /// The id of the target or the mover that was met, or -1.
    #[var(no_set)]
    target: i64,
    /// Its node, or null.
    #[var(get, no_set)]
    target_node: PhantomVar<Option<Gd<TracerlineTarget>>>,
    /// The part of the level that was met, or null.
    #[var(get, no_set)]
    collider: PhantomVar<Option<Gd<Object>>>,
    /// The life that was hit. Ignore the hit if the target has respawned since.
    #[var(no_set)]
    life: i64,
    /// The hitbox's zone.
    #[var(no_set)]
    zone: StringName,
    /// With every multiplier applied.
    #[var(no_set)]
    damage: f64,
    /// Whether it was splash, and not a direct hit.
    #[var(no_set)]
    splash: bool,
    /// Whether the hit is what the shooter claimed, and not the server's own finding.
    #[var(no_set)]
    claimed: bool,
    /// What was met; `target` for a target that takes damage.
    #[var(no_set)]
    material: StringName,
    /// The effect that the weapon names for this material and style.
    #[var(no_set)]
    cue: StringName,
    /// `stopped`, `pierced` or `bounced`.
    #[var(no_set)]
    outcome: StringName,
    /// Why the shot was refused: `rate`, `origin`, `future`, `stale`, `dead`, `game`, `weapon` or `overload`.
    #[var(no_set)]
    reason: StringName,
    /// Why the slot was freed: `impact`, `expired`, `evicted` or `cancelled`.
    #[var(no_set)]
    cause: StringName,
    /// The server has not vouched for this impact yet, and it may be retracted.
    #[var(no_set)]
    predicted: bool,
    /// The shot's time was moved up, because it lay too far in the past.
    #[var(no_set)]
    clamped: bool,
    /// The tracer's slot. It is under the client's `capacity`, so it can index a pool of models.
    #[var(no_set)]
    slot: i64,
    /// Counts the slot's uses.
    #[var(no_set)]
    generation: i64,
    target_instance: Option<InstanceId>,
    surface: u64,
}

#[godot_api]
impl TracerlineEvent {
    #[func]
    fn get_target_node(&self) -> Option<Gd<TracerlineTarget>> {
        alive(self.target_instance)
    }

    #[func]
    fn get_collider(&self) -> Option<Gd<Object>> {
        alive(InstanceId::try_from_i64(self.surface as i64))
    }
}

/// A signal's name and its argument.
pub type Emission = (&'static str, Variant);

/// Puts the core's events and effects into a script's terms.
pub struct Describer<'a> {
    pub names: &'a Names,
    pub poses: &'a Poses,
    pub weapons: &'a Weapons,
}

fn outcome_name(outcome: Outcome) -> StringName {
    StringName::from(match outcome {
        Outcome::Stopped => "stopped",
        Outcome::Pierced => "pierced",
        Outcome::Bounced => "bounced",
    })
}

fn cause_name(cause: ReleaseCause) -> StringName {
    StringName::from(match cause {
        ReleaseCause::Impact => "impact",
        ReleaseCause::Expired => "expired",
        ReleaseCause::Evicted => "evicted",
        _ => "cancelled",
    })
}

fn of_id(ShotId { shooter, number }: ShotId, tag: u64) -> TracerlineEvent {
    TracerlineEvent {
        shooter: shooter.0.into(),
        shot: number.into(),
        tag: tag as i64,
        target: -1,
        ..Default::default()
    }
}

impl Describer<'_> {
    pub fn event(&self, event: &Event) -> Option<Emission> {
        let (signal, described) = match *event {
            Event::Shot { shot, clamped, tag, .. } => ("shot", TracerlineEvent { clamped, ..self.of_shot(&shot, tag) }),
            Event::Refused { shot, reason, .. } => {
                ("refused", TracerlineEvent { reason: reason.name().into(), ..self.of_shot(&shot, 0) })
            }
            Event::Hit(hit) => {
                let described = TracerlineEvent {
                    time: hit.time,
                    direction: vector(hit.direction),
                    life: hit.life.into(),
                    zone: self.names.text(hit.zone.0),
                    damage: hit.damage,
                    splash: hit.splash,
                    claimed: hit.claimed,
                    ..self.placed(hit.source, hit.at)
                };
                ("hit", self.on(Some(hit.target), described))
            }
            Event::Strike(strike) => {
                let described = TracerlineEvent {
                    time: strike.time,
                    normal: vector(strike.normal),
                    material: self.names.text(strike.material.0),
                    surface: strike.surface,
                    outcome: outcome_name(strike.outcome),
                    damage: strike.damage,
                    ..self.placed(strike.source, strike.at)
                };
                ("strike", self.on(strike.mover, described))
            }
            Event::Blast(blast) => {
                ("blast", TracerlineEvent { time: blast.time, ..self.placed(blast.source, blast.at) })
            }
            Event::Dropped { client, .. } => return Some(("dropped", client.0.to_variant())),
            _ => return None,
        };
        Some((signal, Gd::from_object(described).to_variant()))
    }

    pub fn effect(&self, effect: &Effect) -> Option<Emission> {
        let (signal, described) = match *effect {
            Effect::Muzzle { source, at, direction, .. } => {
                ("muzzle", TracerlineEvent { direction: vector(direction), ..self.placed(source, at) })
            }
            Effect::Activate { source, handle, .. } => ("activate", self.slotted(source, handle)),
            Effect::Release { source, handle, cause, .. } => {
                ("release", TracerlineEvent { cause: cause_name(cause), ..self.slotted(source, handle) })
            }
            Effect::Impact(impact) => {
                let (target, surface) = match impact.struck {
                    Struck::Target(id) | Struck::Mover { id, .. } => (Some(id), 0),
                    Struck::Level { surface, .. } => (None, surface),
                };
                let described = TracerlineEvent {
                    surface,
                    cue: self.names.text(impact.cue.0),
                    normal: vector(impact.normal),
                    material: self.names.text(impact.struck.material().0),
                    outcome: outcome_name(impact.outcome),
                    predicted: impact.predicted,
                    ..self.placed(impact.source, impact.at)
                };
                ("impact", self.on(target, described))
            }
            Effect::Retract { source, at, .. } => ("retract", self.placed(source, at)),
            Effect::Blast { source, at, .. } => ("blast", self.placed(source, at)),
            Effect::NearMiss { source, at, .. } => ("near_miss", self.placed(source, at)),
            Effect::Confirm { hit, tag, .. } => {
                let described = TracerlineEvent {
                    pellet: hit.pellet.into(),
                    zone: self.names.text(hit.zone.0),
                    damage: hit.damage.into(),
                    splash: hit.splash,
                    ..of_id(hit.shot, tag)
                };
                ("confirm", self.on(Some(hit.target), described))
            }
            Effect::Refuse { shot, reason, tag, .. } => {
                ("refuse", TracerlineEvent { reason: reason.name().into(), ..of_id(shot, tag) })
            }
            Effect::MissingWeapon { shot, .. } => ("missing_weapon", of_id(shot, 0)),
            _ => return None,
        };
        Some((signal, Gd::from_object(described).to_variant()))
    }

    pub fn of_shot(&self, shot: &Shot, tag: u64) -> TracerlineEvent {
        TracerlineEvent {
            weapon: self.names.weapon_text(self.weapons, shot.weapon()),
            style: self.names.style_text(shot.style()),
            time: shot.time(),
            position: vector(shot.origin()),
            direction: vector(shot.direction()),
            ..of_id(shot.id(), tag)
        }
    }

    fn placed(&self, source: Source, at: [f64; 3]) -> TracerlineEvent {
        TracerlineEvent {
            pellet: source.pellet.into(),
            weapon: self.names.weapon_text(self.weapons, source.weapon),
            style: self.names.style_text(source.style),
            position: vector(at),
            ..of_id(source.shot, source.tag)
        }
    }

    fn slotted(&self, source: Source, handle: TracerHandle) -> TracerlineEvent {
        let (slot, generation) = (handle.slot.into(), handle.generation.into());
        TracerlineEvent { slot, generation, ..self.placed(source, [0.0; 3]) }
    }

    fn on(&self, target: Option<ActorId>, event: TracerlineEvent) -> TracerlineEvent {
        let Some(id) = target else { return event };
        TracerlineEvent { target: id.0.into(), target_instance: self.poses.node_of(id), ..event }
    }
}
