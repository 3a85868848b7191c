//! The game's say when a pellet touches an actor.

use bevy::prelude::*;
use tracerline::{Material, Source, Team, Zone};

use super::FlightChange;
use crate::problem::Problems;
use crate::space::vec3;
use crate::{ActorNumber, Actors, Life};

/// Triggered on an actor that a pellet or its splash has reached, before any damage, blast or confirmation.
///
/// Observe it for a barrier, a deflect or a field. If no observer says otherwise, the weapon decides. Like a
/// [`Hit`](crate::Hit), it is not triggered on an actor that has been despawned or has respawned meanwhile.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct Encounter {
    /// The actor: a target, moving cover or a field.
    #[event_target]
    pub target: Entity,
    /// Who has the credit; `None` if it has been despawned.
    pub shooter: Option<Entity>,
    /// The team that the pellet passes by.
    pub team: Option<Team>,
    /// The hitbox's zone.
    pub zone: Zone,
    /// That of the actor's [`Cover`](crate::Cover), if it has one.
    pub material: Option<Material>,
    /// The pellet's centre; for splash, the hitbox's nearest point.
    pub at: Vec3,
    /// The pellet's; zero for splash.
    pub velocity: Vec3,
    /// What it would do here, before `damage_scale`.
    pub damage: f32,
    /// Whether it is the pellet's splash, and not the pellet.
    pub splash: bool,
    /// When, as the elapsed seconds of `Time<Fixed>`.
    pub time: f64,
    /// The shot, pellet, weapon and style.
    pub source: Source,
    /// Set it to multiply the pellet's damage from here on; for splash, that of this one hit.
    pub damage_scale: f32,
    passes: bool,
    change: Option<FlightChange>,
}

impl Encounter {
    /// Lets it through for good, with no damage and no impact. Cover that lets splash through shields nobody from it.
    pub fn pass(&mut self) {
        self.passes = true;
    }

    /// Changes the flight here, in place of the hit. Splash has no flight to change.
    pub fn change(&mut self, change: FlightChange) {
        self.change = Some(change);
    }
}

pub(super) fn ask(world: &mut World, met: &mut tracerline::Encounter<'_>) {
    let actors = world.resource::<Actors>();
    let same_life = |&target: &Entity| world.get::<Life>(target).is_some_and(|life| life.number() == met.life);
    let Some(target) = actors.entity(met.target).filter(same_life) else { return };
    let mut encounter = Encounter {
        target,
        shooter: actors.entity(met.source.owner),
        team: met.team,
        zone: met.zone,
        material: met.material,
        at: vec3(met.at),
        velocity: vec3(met.velocity),
        damage: met.damage as f32,
        splash: met.splash,
        time: met.time,
        source: met.source,
        damage_scale: 1.0,
        passes: false,
        change: None,
    };
    world.trigger_ref(&mut encounter);
    world.flush();
    let change = encounter.change.map(|change| change.to_core(|entity| world.get::<ActorNumber>(entity).copied()));
    let mut problems = world.resource_mut::<Problems>();
    problems.check(met.scale_damage(encounter.damage_scale.into()));
    if encounter.passes {
        met.pass();
    }
    if let Some(change) = change.and_then(|change| problems.check(change)) {
        problems.check(met.change(change));
    }
}
