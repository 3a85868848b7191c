//! Which actors are players, what they may fire, and whether they are alive.

use std::borrow::Cow;

use bevy::prelude::*;
use tracerline::{ActorId, Error, Server, WeaponId};

use super::TracerlineServer;
use crate::problem::Problems;
use crate::{Actor, ActorNumber, Actors, Gun, Life, LocalPlayer, Problem, WeaponTable};

/// After a reload, requests that were made with the old definition are still on their way for this long, in seconds.
const RELOAD_GRACE: f64 = 1.0;

/// On the server: this actor's shots come from a client, which sees everyone's. A connection has one such actor.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Actor)]
#[non_exhaustive]
pub struct RemotePlayer {
    /// Any entity that stands for the connection. With Replicon, the one that has `AuthorizedClient`.
    pub connection: Entity,
    /// Caps how far its shots are rewound, in seconds, below their weapons' `max_rewind`.
    pub max_rewind: Option<f64>,
}

impl RemotePlayer {
    /// A player whose rewind only its weapons limit.
    pub fn new(connection: Entity) -> Self {
        Self { connection, max_rewind: None }
    }
}

/// On the server: the weapons that a player may fire, by name. Without it, only the one in the server's [`Gun`].
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
pub struct Arsenal(pub Vec<Cow<'static, str>>);

impl Arsenal {
    /// From any list of names.
    pub fn new(names: impl IntoIterator<Item = impl Into<Cow<'static, str>>>) -> Self {
        Self(names.into_iter().map(Into::into).collect())
    }
}

/// On the server: the connections that get neither this actor's shots nor, over Replicon, its poses.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
pub struct HiddenFrom(pub Vec<Entity>);

#[derive(Debug)]
pub(super) struct Seat {
    pub entity: Entity,
    pub id: ActorId,
    /// `None` for this app's own player.
    pub connection: Option<Entity>,
    /// The link gave up on it, and it stays out until the game seats it anew.
    pub dropped: bool,
    life: Life,
    /// Each with the last time at which it was the newest of its name.
    given: Vec<(WeaponId, f64)>,
}

pub(super) fn number_actors(
    mut commands: Commands,
    mut actors: ResMut<Actors>,
    new: Query<Entity, (With<Actor>, Without<ActorNumber>)>,
) {
    for entity in &new {
        commands.entity(entity).try_insert(actors.unused_number());
    }
}

type Player<'a> = (Entity, &'a ActorNumber, &'a Life, Option<&'a RemotePlayer>, Option<&'a Arsenal>, Option<&'a Gun>);

pub(super) fn seat(
    mut server: ResMut<TracerlineServer>,
    players: Query<Player, Or<(With<RemotePlayer>, With<LocalPlayer>)>>,
    table: Res<WeaponTable>,
    time: Res<Time>,
    mut problems: ResMut<Problems>,
    mut wanted: Local<Vec<WeaponId>>,
) {
    let TracerlineServer { core: Some(core), seats, .. } = &mut *server else { return };
    let now = time.elapsed_secs_f64();
    seats.retain(|seat| {
        let stays = players.get(seat.entity).is_ok_and(|(_, number, _, remote, ..)| {
            (seat.id, seat.connection) == (number.id(), remote.map(|remote| remote.connection))
        });
        if !stays && !seat.dropped {
            problems.check(core.leave(seat.id));
        }
        stays
    });
    for (entity, number, &life, remote, arsenal, gun) in &players {
        let (id, connection) = (number.id(), remote.map(|remote| remote.connection));
        let blame = |cause: Error| Problem::Actor { entity, cause };
        let index = match seats.iter().position(|seat| seat.connection == connection) {
            Some(index) if seats[index].entity == entity => index,
            Some(_) => {
                problems.report(blame(Error::Full { limit: "players of one connection", capacity: 1 }));
                continue;
            }
            None if problems.check(core.join(id).map_err(blame)).is_none() => continue,
            None => {
                seats.push(Seat { entity, id, connection, dropped: false, life: default(), given: Vec::new() });
                seats.len() - 1
            }
        };
        if seats[index].dropped {
            continue;
        }
        let names = arsenal.map_or(gun.map_or(&[][..], |gun| std::slice::from_ref(&gun.weapon)), |arsenal| &arsenal.0);
        wanted.clear();
        wanted.extend(names.iter().filter_map(|name| problems.check(table.find(name)).flatten()));
        problems.check(seats[index].arm(core, &table, &mut wanted, now).map_err(blame));
        problems.check(seats[index].live(core, life, now).map_err(blame));
        problems.check(core.limit_rewind(id, remote.and_then(|remote| remote.max_rewind)).map_err(blame));
    }
}

impl Seat {
    fn arm(
        &mut self,
        core: &mut Server,
        table: &WeaponTable,
        wanted: &mut Vec<WeaponId>,
        now: f64,
    ) -> Result<(), Error> {
        self.given.retain(|&(old, until)| {
            let reloaded = !wanted.contains(&old) && wanted.iter().any(|&new| table.name(new) == table.name(old));
            reloaded && now <= until + RELOAD_GRACE
        });
        self.given.extend(wanted.drain(..).map(|weapon| (weapon, now)));
        wanted.extend(self.given.iter().map(|&(weapon, _)| weapon));
        core.give(self.id, wanted)
    }

    fn live(&mut self, core: &mut Server, life: Life, now: f64) -> Result<(), Error> {
        match (std::mem::replace(&mut self.life, life).is_alive(), life.is_alive()) {
            (true, false) => core.died(self.id, now),
            (false, true) => core.respawned(self.id, now),
            _ => Ok(()),
        }
    }
}
