//! Whatever shoots or can be hit, and the marks on its parts.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tracerline::{ActorId, Team};

/// Something that shoots or can be hit: a player, a bot, a turret. With [`Cover`](crate::Cover) it is a door or a lift.
///
/// Its [`Hitbox`](crate::Hitbox)es, its [`Eye`] and its [`Muzzle`] are on it or on any of its descendants.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[require(Transform, Life)]
#[non_exhaustive]
pub struct Actor {
    /// Shots pass by their shooter's team, unless friendly fire is on.
    #[serde(with = "team_number")]
    pub team: Option<Team>,
}

impl Actor {
    /// An actor on a team. The default is on none.
    pub const fn on_team(team: Team) -> Self {
        Self { team: Some(team) }
    }
}

/// The core does not use Serde.
mod team_number {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use tracerline::Team;

    pub fn serialize<S: Serializer>(team: &Option<Team>, out: S) -> Result<S::Ok, S::Error> {
        team.map(|team| team.0).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Team>, D::Error> {
        Ok(Option::deserialize(from)?.map(Team))
    }
}

/// An actor's number, the same on every machine. The server gives one to each actor that has none, and never twice.
///
/// It also names a physics body that is moving [`Cover`](crate::Cover).
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[component(immutable, on_insert = index_actor, on_discard = forget_actor)]
pub struct ActorNumber(pub u32);

impl ActorNumber {
    /// As the core has it, such as in a shot's `source`.
    pub const fn id(self) -> ActorId {
        ActorId(self.0)
    }
}

/// Finds an actor's entity from the id that the core gives.
#[derive(Resource, Debug, Default)]
pub struct Actors {
    entities: HashMap<u32, Entity>,
    highest: u32,
}

impl Actors {
    /// `None` if it has been despawned, or has not been replicated yet.
    pub fn entity(&self, id: ActorId) -> Option<Entity> {
        self.entities.get(&id.0).copied()
    }

    pub(crate) fn unused_number(&mut self) -> ActorNumber {
        loop {
            self.highest = self.highest.wrapping_add(1);
            if !self.entities.contains_key(&self.highest) {
                return ActorNumber(self.highest);
            }
        }
    }
}

fn index_actor(mut world: DeferredWorld, context: HookContext) {
    if let Some(&ActorNumber(number)) = world.get(context.entity)
        && let Some(mut actors) = world.get_resource_mut::<Actors>()
    {
        actors.entities.insert(number, context.entity);
    }
}

fn forget_actor(mut world: DeferredWorld, context: HookContext) {
    if let Some(&ActorNumber(number)) = world.get(context.entity)
        && let Some(mut actors) = world.get_resource_mut::<Actors>()
        && actors.entities.get(&number) == Some(&context.entity)
    {
        actors.entities.remove(&number);
    }
}

/// Whether an actor is alive, and in which of its lives. Change it on the server.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Life {
    number: u32,
    teleports: u8,
    dead: bool,
}

impl Life {
    /// It can no longer fire or be hit. Its shots in flight live on.
    pub fn die(&mut self) {
        self.dead = true;
    }

    /// Starts its next life, wherever it now is. It takes no damage that was meant for the last.
    pub fn respawn(&mut self) {
        (self.number, self.dead) = (self.number.wrapping_add(1), false);
    }

    /// Says that it jumped to where it now is, and was nowhere in between.
    pub fn teleport(&mut self) {
        self.teleports = self.teleports.wrapping_add(1);
    }

    /// Whether it can fire and be hit.
    pub fn is_alive(&self) -> bool {
        !self.dead
    }

    /// How many times it has respawned.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Whether it moved here smoothly from where it was at `earlier`.
    pub(crate) fn continues(&self, earlier: &Self) -> bool {
        (self.number, self.teleports) == (earlier.number, earlier.teleports)
    }
}

/// The actor that this app's player controls. Its [`Gun`](crate::Gun) is predicted, and it is never interpolated.
///
/// Insert it on a listen server and in single player, which see no shots without one. A remote client's is inserted
/// for it. A spectator is a player with no hitboxes.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Actor)]
pub struct LocalPlayer;

/// Where an actor's shots start, and which way they go. Without one, the actor's own transform is used.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Eye;

/// Where an actor's tracers and flashes are seen to start. It changes no hit.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Muzzle;

/// The actor that this one rides or stands on. Its shots pass through that.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rides(#[entities] pub Entity);

/// A descendant of an actor whose rotation the `replicon` feature sends with the actor's pose, such as an aiming spine.
///
/// Every machine must have the same ones, in the same order. The first 64 of an actor are sent.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct SentBone;
