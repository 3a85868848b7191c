//! The server half: it records poses, judges shots and finds damage.

mod bots;
mod encounter;
mod flights;
mod inspect;
mod messages;
mod players;
mod rewind;
mod step;

use bevy::prelude::*;
use tracerline::{Error, Server, ServerSettings};

pub use encounter::Encounter;
pub use flights::{ChangeFlight, Flight, FlightChange, Flights, Relaunch};
pub use inspect::Inspected;
pub use messages::{Blast, ClientDropped, FlightChanged, Hit, ShotFired, ShotRefused, ShotRequest, Strike};
pub use players::{Arsenal, HiddenFrom, RemotePlayer};
pub use rewind::{Rewind, RewoundHit};

use crate::level::UpdateLevel;
use crate::packets::Packets;
use crate::plugin::SharedPlugin;
use crate::pose::Poses;
use crate::problem::Problems;
use crate::{Recording, Role, TracerlineSystems, WeaponTable};

/// Decides hits, in `FixedPostUpdate`, while this app's [`Role`] is `Authority`.
#[derive(Clone, Copy, Debug)]
pub struct TracerlineServerPlugin {
    /// Gravity, bounds, claims, and the checks on clients.
    pub settings: ServerSettings,
    /// Poses are recorded, and packets sent, once in this many fixed ticks. Default 2.
    pub ticks_per_send: u32,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

impl Default for TracerlineServerPlugin {
    fn default() -> Self {
        Self { settings: ServerSettings::default(), ticks_per_send: 2, __non_exhaustive: () }
    }
}

impl Plugin for TracerlineServerPlugin {
    fn build(&self, app: &mut App) {
        SharedPlugin::add_to(app);
        let tell = (messages::write, inspect::inspect).run_if(|server: Res<TracerlineServer>| server.stepped);
        let tick =
            (players::number_actors, players::seat, flights::change, step::record, bots::work_guns, step::step, tell);
        app.insert_resource(TracerlineServer::new(*self))
            .add_plugins(messages::plugin)
            .add_message::<ChangeFlight>()
            .add_systems(First, |mut server: ResMut<TracerlineServer>| server.outbox.clear())
            .add_systems(
                FixedPostUpdate,
                (follow_role, tick.chain().run_if(resource_equals(Role::Authority)))
                    .chain()
                    .after(UpdateLevel)
                    .in_set(TracerlineSystems::Resolve),
            );
    }
}

/// The server's state, and its end of your transport.
#[derive(Resource, Debug)]
pub struct TracerlineServer {
    plugin: TracerlineServerPlugin,
    core: Option<Server>,
    seats: Vec<players::Seat>,
    bots: bots::Bots,
    ticks: u32,
    recorded: bool,
    /// Whether this tick's step was taken. The core's events are otherwise those of an earlier one.
    stepped: bool,
    /// The core is in the middle of its step, and so is not here.
    stepping: bool,
    /// The newest record.
    pub(crate) poses: Poses,
    /// Whether poses are recorded at the precision of the `replicon` feature.
    pub(crate) rounded: bool,
    /// By connection; `None` is this app's own client.
    pub(crate) outbox: Packets<Option<Entity>>,
    /// This tick's marks for the overlays of remote players.
    pub(crate) evidence: Vec<(Entity, crate::evidence::Evidence)>,
}

impl TracerlineServer {
    fn new(plugin: TracerlineServerPlugin) -> Self {
        Self {
            plugin,
            core: None,
            seats: Vec::new(),
            bots: default(),
            ticks: 0,
            recorded: false,
            stepped: false,
            stepping: false,
            poses: default(),
            rounded: false,
            outbox: default(),
            evidence: Vec::new(),
        }
    }

    /// Takes a packet from the client of a [`RemotePlayer`]. One from any other connection is ignored.
    pub fn receive(&mut self, connection: Entity, packet: &[u8]) -> Result<(), Error> {
        self.receive_from(Some(connection), packet)
    }

    /// This frame's packets, each with its connection. Send them unreliably.
    pub fn packets(&self) -> impl Iterator<Item = (Entity, &[u8])> {
        self.outbox.iter().filter_map(|(to, packet)| Some((to?, packet)))
    }

    /// The server time of the poses that this fixed tick recorded, if it did. Replicate just those.
    pub fn recorded_at(&self) -> Option<f64> {
        self.recorded.then_some(self.poses.time)
    }

    /// The core's server, for its counts. `None` before the first tick, while the role is `Remote`, and in an observer
    /// of [`ShotRequest`] or [`Encounter`].
    pub fn core(&self) -> Option<&Server> {
        self.core.as_ref()
    }

    fn for_queries(&self) -> Option<&Server> {
        if self.stepping {
            error_once!(
                "`Flights` and `Rewind` find nothing in an observer of the server's step; read `ShotFired` or `Hit`"
            );
        }
        self.core()
    }

    pub(crate) fn receive_from(&mut self, connection: Option<Entity>, packet: &[u8]) -> Result<(), Error> {
        let seat = self.seats.iter().find(|seat| seat.connection == connection && !seat.dropped);
        self.core.as_mut().zip(seat).map_or(Ok(()), |(core, seat)| core.receive(seat.id, packet))
    }
}

fn follow_role(
    role: Res<Role>,
    table: Res<WeaponTable>,
    recording: Option<Res<Recording>>,
    mut server: ResMut<TracerlineServer>,
    mut problems: ResMut<Problems>,
) {
    if role.is_changed() {
        *server = TracerlineServer { rounded: server.rounded, ..TracerlineServer::new(server.plugin) };
        if *role == Role::Authority {
            server.core = problems.check(Server::new(default(), server.plugin.settings));
        }
    }
    if let Some(core) = &mut server.core {
        // A recording that was there before this match began is an earlier match's.
        if let Some(recording) = recording.filter(|recording| recording.is_changed()) {
            problems.check(core.set_recorder(&recording));
        }
        for weapon in table.beyond(core.weapons().len()) {
            problems.check(core.add_weapon(weapon));
        }
    }
}
