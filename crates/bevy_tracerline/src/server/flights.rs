//! The pellets in flight, and the game's changes to them.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tracerline::{Change, Error, Projectile, Projectiles, ShotId, Source, Team, WeaponId};

use super::TracerlineServer;
use crate::problem::Problems;
use crate::space::vec3;
use crate::{ActorNumber, Actors, Problem};

/// What the server's game can do to a pellet in flight. Clients are told, and the tracer keeps its slot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FlightChange {
    /// It ends, with no splash and no children.
    End,
    /// It ends with both.
    Burst,
    /// It flies on from where it is. One that is stuck or at rest comes loose.
    Relaunch(Relaunch),
    /// If its weapon has `homing`, it turns towards this actor from now on.
    Lock(Entity),
    /// If its weapon has `homing`, it turns towards this point from now on.
    Steer(Vec3),
}

/// How a pellet flies on after [`FlightChange::Relaunch`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Relaunch {
    /// Metres a second. Of an instant weapon's, only the direction counts.
    pub velocity: Vec3,
    /// Who has the credit from now on. It spares that actor's team, and can hit all others anew.
    pub owner: Option<Entity>,
    /// The weapon that it flies by from now on. Its range, lifetime, bounces and hits start afresh.
    pub weapon: Option<WeaponId>,
}

impl Relaunch {
    /// With the owner and the weapon that it has.
    pub const fn new(velocity: Vec3) -> Self {
        Self { velocity, owner: None, weapon: None }
    }
}

impl FlightChange {
    pub(super) fn to_core(self, number: impl Fn(Entity) -> Option<ActorNumber>) -> Result<Change, Problem> {
        let id = |entity: Entity| number(entity).map(ActorNumber::id).ok_or(Problem::NoActor(entity));
        Ok(match self {
            Self::End => Change::End,
            Self::Burst => Change::Burst,
            Self::Relaunch(Relaunch { velocity, owner, weapon }) => {
                let mut relaunch = tracerline::Relaunch::new(velocity.as_dvec3().into());
                (relaunch.owner, relaunch.weapon) = (owner.map(id).transpose()?, weapon);
                Change::Relaunch(relaunch)
            }
            Self::Lock(target) => Change::Lock(id(target)?),
            Self::Steer(point) => Change::Steer(point.as_dvec3().into()),
        })
    }
}

/// Write it on the server, in any schedule, to change a flight. One that has ended meanwhile is left alone.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChangeFlight {
    /// Whose pellets.
    pub shot: ShotId,
    /// One of them, or with `None` all.
    pub pellet: Option<u16>,
    /// What becomes of them.
    pub change: FlightChange,
    /// When, as the elapsed seconds of `Time<Fixed>`. By default, where [`Flights`] has them.
    pub time: Option<f64>,
}

impl ChangeFlight {
    /// Changes every pellet of a shot.
    pub const fn shot(shot: ShotId, change: FlightChange) -> Self {
        Self { shot, pellet: None, change, time: None }
    }

    /// Changes one pellet.
    pub const fn pellet(source: Source, change: FlightChange) -> Self {
        Self { shot: source.shot, pellet: Some(source.pellet), change, time: None }
    }
}

/// A pellet in flight on the server.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flight {
    /// Who has the credit; `None` if it has been despawned.
    pub shooter: Option<Entity>,
    /// The team that it passes by.
    pub team: Option<Team>,
    /// Where it is.
    pub at: Vec3,
    /// Zero while it rests or is stuck.
    pub velocity: Vec3,
    /// Seconds since its shot.
    pub age: f32,
    /// The actor that it is stuck to.
    pub carrier: Option<Entity>,
    /// The shot, pellet, weapon and style.
    pub source: Source,
}

/// The server's pellets in flight, as they were when poses were last recorded.
///
/// There are none on a remote client. An observer of a `ShotRequest` or an `Encounter` cannot use it.
#[derive(SystemParam)]
pub struct Flights<'w> {
    server: Res<'w, TracerlineServer>,
    actors: Res<'w, Actors>,
}

impl Flights<'_> {
    /// Every one.
    pub fn iter(&self) -> impl Iterator<Item = Flight> {
        self.projectiles().into_iter().flat_map(Projectiles::all).map(|pellet| self.flight(pellet))
    }

    /// Those of one shot. It is spared a look at all others.
    pub fn of(&self, shot: ShotId) -> impl Iterator<Item = Flight> {
        self.projectiles().into_iter().flat_map(move |all| all.of(shot)).map(|pellet| self.flight(pellet))
    }

    /// Those in a sphere.
    pub fn near(&self, center: Vec3, radius: f32) -> impl Iterator<Item = Flight> {
        let near =
            self.projectiles().and_then(|all| all.near(center.as_dvec3().into(), radius.min(f32::MAX).into()).ok());
        near.filter(|_| !radius.is_nan()).into_iter().flatten().map(|pellet| self.flight(pellet))
    }

    fn projectiles(&self) -> Option<Projectiles<'_>> {
        self.server.for_queries()?.projectiles_at(self.server.poses.time).ok()
    }

    fn flight(&self, Projectile { source, team, age, position, velocity, carrier, .. }: Projectile) -> Flight {
        Flight {
            shooter: self.actors.entity(source.owner),
            team,
            at: vec3(position),
            velocity: vec3(velocity),
            age: age as f32,
            carrier: carrier.and_then(|carrier| self.actors.entity(carrier)),
            source,
        }
    }
}

/// Runs before the tick's record, so that a change is made just where the game saw the pellet.
pub(super) fn change(
    mut server: ResMut<TracerlineServer>,
    mut changes: MessageReader<ChangeFlight>,
    numbers: Query<&ActorNumber>,
    mut problems: ResMut<Problems>,
) {
    let TracerlineServer { core: Some(core), poses, .. } = &mut *server else { return };
    for &ChangeFlight { shot, pellet, change, time } in changes.read() {
        let Some(change) = problems.check(change.to_core(|entity| numbers.get(entity).ok().copied())) else { continue };
        match core.change(shot, pellet, time.unwrap_or(poses.time), change) {
            Ok(()) | Err(Error::NotInFlight(_)) => {}
            Err(error) => problems.report(error),
        }
    }
}
