//! The client half: it predicts this player's shots, and flies everyone's tracers.

mod effects;
mod frame;
mod view_time;

use bevy::prelude::*;
use tracerline::{Client, ClientSettings, Error, Tracer};

pub use effects::{Impact, ShotEffect};
pub use view_time::ViewTime;

use crate::level::UpdateLevel;
use crate::packets::Packets;
use crate::plugin::SharedPlugin;
use crate::pose::Poses;
use crate::problem::Problems;
use crate::{Actors, LocalPlayer, Recording, Role, TracerlineSystems, WeaponTable};

/// Fires the [`LocalPlayer`]'s gun and flies all tracers, in `PostUpdate`. It draws nothing itself.
#[derive(Clone, Copy, Debug)]
pub struct TracerlineClientPlugin {
    /// The size of the pool, and the bounds of the link.
    pub settings: ClientSettings,
    /// How far a remote client's view stays behind the server's packets, in seconds. Default 0.1.
    pub delay: f64,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

impl Default for TracerlineClientPlugin {
    fn default() -> Self {
        Self { settings: ClientSettings::default(), delay: 0.1, __non_exhaustive: () }
    }
}

impl Plugin for TracerlineClientPlugin {
    fn build(&self, app: &mut App) {
        SharedPlugin::add_to(app);
        app.insert_resource(TracerlineClient::new(*self))
            .init_resource::<ViewTime>()
            .add_message::<ShotEffect>()
            .add_systems(First, |mut client: ResMut<TracerlineClient>| client.outbox.clear())
            .configure_sets(PreUpdate, Clock.in_set(TracerlineSystems::Interpolate))
            .add_systems(PreUpdate, follow_role.before(TracerlineSystems::Receive).in_set(FollowRole))
            .add_systems(PreUpdate, (add_weapons, find_player, view_time::follow_server).in_set(Clock))
            .add_systems(RunFixedMainLoop, view_time::follow_ticks.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
            .add_systems(
                PostUpdate,
                (add_weapons.before(HearHost), frame::predict.after(HearHost), effects::write)
                    .chain()
                    .after(UpdateLevel)
                    .in_set(TracerlineSystems::Predict),
            );
    }
}

/// Starts afresh when the role has changed.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FollowRole;

/// Sets a remote client's view time, and finds its player.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Clock;

/// Takes in the packets of this app's own server.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HearHost;

/// Marks the camera. Near misses are heard from it, and tracers and sparks face it.
///
/// Without one, the first active 3D camera is drawn for, and the local player's eye listens.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Viewer;

/// The client's state, and its end of your transport.
#[derive(Resource, Debug)]
pub struct TracerlineClient {
    plugin: TracerlineClientPlugin,
    core: Option<Client>,
    /// The view time of the last frame.
    drawn_at: Option<f64>,
    /// In virtual time.
    sent_at: f64,
    /// Whether this frame was drawn. The core's effects are otherwise those of an earlier one.
    fresh: bool,

    outbox: Packets<()>,
    /// The poses on screen.
    pub(crate) poses: Poses,
}

impl TracerlineClient {
    fn new(plugin: TracerlineClientPlugin) -> Self {
        Self {
            plugin,
            core: None,
            drawn_at: None,
            sent_at: f64::NEG_INFINITY,
            fresh: false,

            outbox: default(),
            poses: default(),
        }
    }

    /// Takes a packet from the server.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), Error> {
        self.core.as_mut().map_or(Ok(()), |core| core.receive(packet))
    }

    /// This frame's packets for a remote server. Send them unreliably.
    pub fn packets(&self) -> impl Iterator<Item = &[u8]> {
        self.outbox.iter().map(|((), packet)| packet)
    }

    /// Every bullet on screen, in world coordinates.
    pub fn tracers(&self) -> &[Tracer] {
        self.core.as_ref().map_or(&[], Client::tracers)
    }

    /// Sets how soon a late tracer is fast-forwarded to its true place, from 0 to 60 seconds. It holds for later
    /// matches too.
    pub fn set_catch_up(&mut self, seconds: f64) -> Result<(), Error> {
        self.core.as_mut().map_or(Ok(()), |core| core.set_catch_up(seconds))?;
        self.plugin.settings.pool.catch_up = seconds;
        Ok(())
    }

    /// The core's client, for its counts. `None` before the first frame.
    pub fn core(&self) -> Option<&Client> {
        self.core.as_ref()
    }

    pub(crate) fn delay(&self) -> f64 {
        self.plugin.delay
    }
}

fn follow_role(
    role: Res<Role>,
    table: Res<WeaponTable>,
    recording: Option<Res<Recording>>,
    mut client: ResMut<TracerlineClient>,
    mut view: ResMut<ViewTime>,
    mut problems: ResMut<Problems>,
    // Whether the recording has had its match.
    mut spent: Local<bool>,
) {
    if role.is_changed() {
        *spent |= client.core().and_then(Client::id).is_some();
        let plugin = client.plugin;
        *client = TracerlineClient::new(plugin);
        client.core = problems.check(Client::new(table.clone(), plugin.settings));
        *view = ViewTime::with_clock(problems.check(tracerline::ViewClock::new(plugin.delay)));
    }
    if let Some(recording) = recording.filter(|recording| recording.is_changed() || (role.is_changed() && !*spent)) {
        *spent = false;
        client.core.iter_mut().for_each(|core| core.set_recorder(&recording));
    }
}

fn add_weapons(table: Res<WeaponTable>, mut client: ResMut<TracerlineClient>, mut problems: ResMut<Problems>) {
    if let Some(core) = &mut client.core {
        for weapon in table.beyond(core.weapons().len()) {
            problems.check(core.add_weapon(weapon));
        }
    }
}

fn find_player(
    mut commands: Commands,
    role: Res<Role>,
    client: Res<TracerlineClient>,
    actors: Res<Actors>,
    marked: Query<Entity, With<LocalPlayer>>,
) {
    let player = client.core().and_then(Client::id).and_then(|id| actors.entity(id));
    if let Some(player) = player.filter(|&player| *role == Role::Remote && !marked.contains(player)) {
        marked.iter().for_each(|earlier| _ = commands.entity(earlier).try_remove::<LocalPlayer>());
        commands.entity(player).try_insert(LocalPlayer);
    }
}
