//! What the server asks the game, and what it tells it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tracerline::{
    ChangeOutcome, DropReason, Event, Material, Outcome, Reason, Shot, Source, Style, Team, Tolerance, Zone,
};

use super::TracerlineServer;
use crate::space::vec3;
use crate::{Actors, Life};

/// Triggered on a shooter for each of its shots that has passed the server's checks, a bot's too.
///
/// Observe it to spend ammunition, refuse the shot, or set its terms.
#[derive(EntityEvent, Debug)]
pub struct ShotRequest {
    /// Who fires.
    #[event_target]
    pub shooter: Entity,
    /// As it will be flown. Changing it here does nothing.
    pub shot: Shot,
    /// Multiplies its damage, splash included.
    pub damage_scale: f32,
    /// Starts as the client fired it. Set it if styles matter. A bot's shot keeps the style of its gun.
    pub style: Option<Style>,
    /// The least spread scale that a player gets for this shot.
    pub least_spread_scale: f64,
    /// Actors that it passes through.
    pub ignore: [Option<Entity>; 4],
    /// The game's own value. It comes back in the `source` of the shot's hits and strikes.
    pub tag: u64,
    /// The team that it passes by, if not that of its owner.
    pub team: Option<Team>,
    /// Who has the credit, if not the shooter, such as a turret's builder. The shot passes through both.
    pub owner: Option<Entity>,
    /// How far its shooter's claims are believed; `None` leaves it to the server. It starts as the match's.
    pub claims: Option<Tolerance>,
    pub(super) refused: bool,
}

impl ShotRequest {
    /// The shot does nothing, and its shooter's tracer is withdrawn.
    pub fn refuse(&mut self) {
        self.refused = true;
    }

    /// Whether an earlier observer has refused it.
    pub fn is_refused(&self) -> bool {
        self.refused
    }
}

/// The server accepted a shot. There is none for a weapon's `children`.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShotFired {
    /// Who fired.
    pub shooter: Entity,
    /// As it is flown.
    pub shot: Shot,
    /// Its time was moved up, because it lay too far in the past.
    pub clamped: bool,
}

/// The server or the game refused a shot.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShotRefused {
    /// Who fired.
    pub shooter: Entity,
    /// As it was fired.
    pub shot: Shot,
    /// Why.
    pub reason: Reason,
}

/// A pellet did damage. There is none for a target that has been despawned or has respawned meanwhile.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// The actor that was hit. It may have died since the moment that the shooter saw.
    pub target: Entity,
    /// Who fired, or has the credit in its place; `None` if it has been despawned.
    pub shooter: Option<Entity>,
    /// With every multiplier applied.
    pub damage: f32,
    /// The hitbox's zone.
    pub zone: Zone,
    /// Where, at `time`.
    pub at: Vec3,
    /// The unit vector along which the bullet or the blast arrived.
    pub direction: Vec3,
    /// Whether it was splash, and not a direct hit.
    pub splash: bool,
    /// Whether it is what the shooter claimed, and not the server's own finding.
    pub claimed: bool,
    /// The [`Life::number`] that was hit.
    pub life: u32,
    /// When, as the elapsed seconds of `Time<Fixed>`.
    pub time: f64,
    /// The shot, pellet, weapon and style.
    pub source: Source,
}

/// A pellet met cover.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Strike {
    /// The mesh, the collider or the moving actor; `None` if that has been despawned.
    pub cover: Option<Entity>,
    /// Who fired, or has the credit in its place; `None` if it has been despawned.
    pub shooter: Option<Entity>,
    /// What it would have done to a target there, for cover that can break.
    pub damage: f32,
    /// Where.
    pub at: Vec3,
    /// The surface's unit normal, facing the pellet.
    pub normal: Vec3,
    /// What the cover is made of.
    pub material: Material,
    /// What became of the pellet.
    pub outcome: Outcome,
    /// The shot, pellet, weapon and style.
    pub source: Source,
}

/// A pellet with splash burst. Its hits are messages of their own.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Blast {
    /// Who fired, or has the credit in its place; `None` if it has been despawned.
    pub shooter: Option<Entity>,
    /// Where.
    pub at: Vec3,
    /// The shot, pellet, weapon and style.
    pub source: Source,
}

/// A flight was changed: by the game, its shooter, its fuse, its homing or what it stuck to.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FlightChanged {
    /// Who has the credit from now on; `None` if it has been despawned.
    pub shooter: Option<Entity>,
    /// What became of it.
    pub kind: ChangeOutcome,
    /// Where.
    pub at: Vec3,
    /// How it flies on; zero if it does not.
    pub velocity: Vec3,
    /// The actor that it has stuck to.
    pub carrier: Option<Entity>,
    /// When, as the elapsed seconds of `Time<Fixed>`.
    pub time: f64,
    /// The shot, pellet and style, and its weapon from now on.
    pub source: Source,
}

/// The server gave up on a player's client. Close its connection; the `replicon` feature does.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ClientDropped {
    /// Its actor.
    pub player: Entity,
    /// Why.
    pub reason: DropReason,
}

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ShotFired>()
        .add_message::<ShotRefused>()
        .add_message::<Hit>()
        .add_message::<Strike>()
        .add_message::<Blast>()
        .add_message::<FlightChanged>()
        .add_message::<ClientDropped>();
}

#[derive(SystemParam)]
pub(super) struct Writers<'w> {
    fired: MessageWriter<'w, ShotFired>,
    refused: MessageWriter<'w, ShotRefused>,
    hits: MessageWriter<'w, Hit>,
    strikes: MessageWriter<'w, Strike>,
    blasts: MessageWriter<'w, Blast>,
    changed: MessageWriter<'w, FlightChanged>,
    dropped: MessageWriter<'w, ClientDropped>,
}

pub(super) fn refuse_bot(world: &mut World, shot: Shot) {
    if let Some(shooter) = world.resource::<Actors>().entity(shot.id().shooter) {
        world.write_message(ShotRefused { shooter, shot, reason: Reason::Game });
    }
}

pub(super) fn write(
    server: Res<TracerlineServer>,
    actors: Res<Actors>,
    lives: Query<&Life>,
    entities: &bevy::ecs::entity::Entities,
    mut out: Writers,
) {
    let shooter_of = |source: Source| actors.entity(source.owner);
    for &event in server.core.iter().flat_map(|core| core.events()) {
        match event {
            Event::Shot { shot, clamped, .. } => {
                out.fired.write_batch(actors.entity(shot.id().shooter).map(|shooter| ShotFired {
                    shooter,
                    shot,
                    clamped,
                }));
            }
            Event::Refused { shot, reason, .. } => {
                let shooter = actors.entity(shot.id().shooter);
                out.refused.write_batch(shooter.map(|shooter| ShotRefused { shooter, shot, reason }));
            }
            Event::Hit(hit) => {
                let same_life = |&target: &Entity| lives.get(target).is_ok_and(|life| life.number() == hit.life);
                out.hits.write_batch(actors.entity(hit.target).filter(same_life).map(|target| Hit {
                    target,
                    shooter: shooter_of(hit.source),
                    damage: hit.damage as f32,
                    zone: hit.zone,
                    at: vec3(hit.at),
                    direction: vec3(hit.direction),
                    splash: hit.splash,
                    claimed: hit.claimed,
                    life: hit.life,
                    time: hit.time,
                    source: hit.source,
                }));
            }
            Event::Strike(strike) => {
                let cover = strike.mover.map_or(Entity::try_from_bits(strike.surface), |mover| actors.entity(mover));
                out.strikes.write(Strike {
                    cover: cover.filter(|&cover| entities.contains_spawned(cover)),
                    shooter: shooter_of(strike.source),
                    damage: strike.damage as f32,
                    at: vec3(strike.at),
                    normal: vec3(strike.normal),
                    material: strike.material,
                    outcome: strike.outcome,
                    source: strike.source,
                });
            }
            Event::Blast(blast) => {
                out.blasts.write(Blast { shooter: shooter_of(blast.source), at: vec3(blast.at), source: blast.source });
            }
            Event::Changed(changed) => {
                out.changed.write(FlightChanged {
                    shooter: shooter_of(changed.source),
                    kind: changed.kind,
                    at: vec3(changed.at),
                    velocity: vec3(changed.velocity),
                    carrier: changed.carrier.and_then(|carrier| actors.entity(carrier)),
                    time: changed.time,
                    source: changed.source,
                });
            }
            Event::Dropped { client, reason, .. } => {
                out.dropped.write_batch(actors.entity(client).map(|player| ClientDropped { player, reason }));
            }
            _ => {}
        }
    }
}
