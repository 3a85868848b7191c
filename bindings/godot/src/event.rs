//! The argument of the nodes' signals.

use godot::prelude::*;
use tracerline::Lock;

use crate::convert::{alive, vector};
use crate::facts::Facts;
use crate::names::Names;
use crate::target::TracerlineTarget;

/// Something that a server found, or that a client shows. Each signal says which properties it sets beside `shooter`,
/// `shot`, `pellet`, `owner`, `weapon`, `style` and `tag`.
#[derive(GodotClass)]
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
    /// Who has the credit: the shooter, unless a turret's owner, a parent or a relaunch says otherwise.
    #[var(no_set)]
    owner: i64,
    /// What fired it, or what it has been relaunched as.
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
    /// Metres a second.
    #[var(no_set)]
    velocity: Vector3,
    /// Seconds since its shot.
    #[var(no_set)]
    age: f64,
    /// Its owner's team, or 0.
    #[var(no_set)]
    team: i64,
    /// The lifetime that its shooter asked for, or `INF`.
    #[var(no_set)]
    fuse: f64,
    /// The id of the target that its shooter locked it on, or -1.
    #[var(no_set)]
    lock: i64,
    /// Whether its shooter steers it.
    #[var(no_set)]
    steered: bool,
    /// The surface's unit normal, facing the pellet.
    #[var(no_set)]
    normal: Vector3,
    /// The id of the target or the mover that was met, or -1.
    #[var(no_set)]
    target: i64,
    /// Its node, or null.
    #[var(get, no_set)]
    target_node: PhantomVar<Option<Gd<TracerlineTarget>>>,
    /// The part of the level that was met, or the mover's body, or null.
    #[var(get, no_set)]
    collider: PhantomVar<Option<Gd<Object>>>,
    /// The life that was hit. Ignore the hit if the target has respawned since.
    #[var(no_set)]
    life: i64,
    /// The hitbox's zone. For an `impact` it is that of the nearest hitbox on this screen.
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
    /// Why the slot was freed: `impact`, `expired`, `ended`, `evicted` or `cancelled`. What a change has made of a flight:
    /// `ended`, `burst`, `relaunched`, `steered`, `attached` or `dropped`.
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
    collider_instance: Option<InstanceId>,
}

#[godot_api]
impl TracerlineEvent {
    #[func]
    fn get_target_node(&self) -> Option<Gd<TracerlineTarget>> {
        alive(self.target_instance)
    }

    #[func]
    fn get_collider(&self) -> Option<Gd<Object>> {
        alive(self.collider_instance)
    }
}

impl TracerlineEvent {
    pub fn of(facts: &Facts, names: &mut Names) -> Variant {
        Self::object(facts, names).to_variant()
    }

    pub fn object(facts: &Facts, names: &mut Names) -> Gd<Self> {
        let event = Self {
            owner: facts.owner.into(),
            velocity: vector(facts.velocity),
            age: facts.age,
            team: facts.team.map_or(0, |team| team.0.into()),
            fuse: facts.fuse.unwrap_or(f64::INFINITY),
            lock: if let Some(Lock::Target(id)) = facts.lock { id.0.into() } else { -1 },
            steered: facts.lock == Some(Lock::Steered),
            shooter: facts.shooter.into(),
            shot: facts.shot.into(),
            pellet: facts.pellet.into(),
            weapon: names.weapon(facts.weapon).clone(),
            style: names.style(facts.style).clone(),
            tag: facts.tag as i64,
            time: facts.time,
            position: vector(facts.position),
            direction: vector(facts.direction),
            normal: vector(facts.normal),
            target: facts.target.map_or(-1, |id| id.0.into()),
            target_node: PhantomVar::default(),
            collider: PhantomVar::default(),
            life: facts.life.into(),
            zone: names.text(facts.zone).clone(),
            damage: facts.damage,
            splash: facts.splash,
            claimed: facts.claimed,
            material: names.text(facts.material).clone(),
            cue: names.text(facts.cue).clone(),
            outcome: names.word(facts.outcome).clone(),
            reason: names.word(facts.reason).clone(),
            cause: names.word(facts.cause).clone(),
            predicted: facts.predicted,
            clamped: facts.clamped,
            slot: facts.slot.into(),
            generation: facts.generation.into(),
            target_instance: facts.target_node,
            collider_instance: facts.collider,
        };
        Gd::from_object(event)
    }
}
