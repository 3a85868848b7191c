//! The core's effects, as messages that name entities.

use bevy::prelude::*;
use tracerline::{Cue, Effect, Error, Material, Outcome, Reason, ReleaseCause, ShotId, Source, Struck, Zone};

use super::TracerlineClient;
use crate::problem::Problems;
use crate::space::vec3;
use crate::{Actors, LevelRays, Problem};

/// How far to either side of an impact its surface is looked for, in metres.
const PROBE: f32 = 0.02;

/// Something to show or play, once. They come in the order that they must be applied.
///
/// A `shooter` or a `target` is `None` if this app has no such entity.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShotEffect {
    /// A shot leaves its gun.
    #[non_exhaustive]
    Muzzle {
        /// Who fires.
        shooter: Option<Entity>,
        /// The shot.
        source: Source,
        /// The drawn muzzle, or else the shot's origin.
        at: Vec3,
        /// The unit vector that it is fired along.
        direction: Vec3,
    },
    /// A pellet meets cover or a target.
    Impact(Impact),
    /// What a pellet showed at a place did not happen: its impact, its blast, or both. Remove its decal.
    #[non_exhaustive]
    Retract {
        /// The pellet.
        source: Source,
        /// The place that its impact or its blast gave.
        at: Vec3,
    },
    /// A pellet with splash bursts.
    #[non_exhaustive]
    Blast {
        /// The pellet.
        source: Source,
        /// Where.
        at: Vec3,
    },
    /// Another player's pellet passes the [`Viewer`](crate::Viewer).
    #[non_exhaustive]
    NearMiss {
        /// The pellet.
        source: Source,
        /// Where it is nearest.
        at: Vec3,
    },
    /// The server found that this player's pellet did damage. Show the hit marker.
    #[non_exhaustive]
    Confirm {
        /// Who was hit.
        target: Option<Entity>,
        /// Where on the target.
        zone: Zone,
        /// How much damage the server found.
        damage: f32,
        /// Whether it was splash, and not a direct hit.
        splash: bool,
        /// The gun's tag when it fired.
        tag: u64,
    },
    /// The server refused this player's shot. Its tracers are withdrawn and its impacts retracted.
    #[non_exhaustive]
    Refuse {
        /// The shot.
        shot: ShotId,
        /// Why.
        reason: Reason,
        /// The gun's tag when it fired.
        tag: u64,
    },
    /// A pellet's tracer has gone, because the server's game, its shooter or its proximity fuse ended it.
    #[non_exhaustive]
    Ended {
        /// The pellet.
        source: Source,
    },
}

/// A pellet meeting cover or a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The actor, the mesh or the collider; `None` if this app does not have it there, as with glass that has broken.
    pub struck: Option<Entity>,
    /// What it is made of; `TARGET` for an actor that takes damage.
    pub material: Material,
    /// The effect that the weapon names for this material and style.
    pub cue: Cue,
    /// Where.
    pub at: Vec3,
    /// The surface's unit normal; on a target, the way that the pellet came from.
    pub normal: Vec3,
    /// What became of the pellet.
    pub outcome: Outcome,
    /// It is this player's own, and the server has not vouched for it yet. It may be retracted.
    pub predicted: bool,
    /// The pellet.
    pub source: Source,
}

pub(super) fn write(
    client: Res<TracerlineClient>,
    actors: Res<Actors>,
    level: LevelRays,
    mut problems: ResMut<Problems>,
    mut out: MessageWriter<ShotEffect>,
) {
    let Some(core) = client.core().filter(|_| client.fresh) else { return };
    for &effect in core.effects() {
        out.write(match effect {
            Effect::Muzzle { source, at, direction, .. } => {
                let shooter = actors.entity(source.shot.shooter);
                ShotEffect::Muzzle { shooter, source, at: vec3(at), direction: vec3(direction) }
            }
            Effect::Impact(tracerline::Impact { source, cue, at, normal, struck, outcome, predicted, .. }) => {
                let (at, normal, material) = (vec3(at), vec3(normal), struck.material());
                let struck = match struck {
                    Struck::Target(id) | Struck::Mover { id, .. } => actors.entity(id),
                    // Its surface id may be the server's, whose entities are not ours.
                    Struck::Level { .. } => Dir3::new(-normal)
                        .ok()
                        .and_then(|inwards| level.ray(at + normal * PROBE, inwards, 2.0 * PROBE))
                        .map(|hit| hit.entity),
                };
                ShotEffect::Impact(Impact { struck, material, cue, at, normal, outcome, predicted, source })
            }
            Effect::Retract { source, at, .. } => ShotEffect::Retract { source, at: vec3(at) },
            Effect::Blast { source, at, .. } => ShotEffect::Blast { source, at: vec3(at) },
            Effect::NearMiss { source, at, .. } => ShotEffect::NearMiss { source, at: vec3(at) },
            Effect::Confirm { hit: tracerline::Confirm { target, zone, damage, splash, .. }, tag, .. } => {
                ShotEffect::Confirm { target: actors.entity(target), zone, damage, splash, tag }
            }
            Effect::Refuse { shot, reason, tag, .. } => {
                if reason == Reason::Weapon {
                    problems.report(Problem::NotGiven);
                }
                ShotEffect::Refuse { shot, reason, tag }
            }
            Effect::Release { source, cause: ReleaseCause::Ended, .. } => ShotEffect::Ended { source },
            Effect::MissingWeapon { fingerprint, .. } => {
                problems.report(Error::MissingWeapon(fingerprint));
                continue;
            }
            _ => continue,
        });
    }
}
