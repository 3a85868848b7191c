//! Packets and poses over Replicon.

#[cfg(feature = "client")]
mod client;
#[cfg(feature = "client")]
mod interpolate;
#[cfg(feature = "server")]
mod server;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

#[cfg(feature = "client")]
pub use interpolate::{OwnSmoothing, PoseInterpolator, SentPose, SentPoses};

use crate::evidence::Evidence;
use crate::plugin::SharedPlugin;
use crate::pose::{PackedPosition, PackedRotation};
use crate::{Actor, ActorNumber, Cover, Life, Rides, TracerlineSystems};

/// Carries shots and poses over Replicon, and poses a remote client's actors. Add it after `RepliconPlugins`.
///
/// It replicates [`Actor`], [`ActorNumber`], [`Cover`] and [`Rides`]. Do not replicate an actor's `Transform` or
/// [`Life`] yourself.
#[derive(Clone, Copy, Debug, Default)]
pub struct TracerlineRepliconPlugin;

impl Plugin for TracerlineRepliconPlugin {
    fn build(&self, app: &mut App) {
        SharedPlugin::add_to(app);
        // Another crate may turn the feature on for an app that has no use for it.
        if !app.is_plugin_added::<RepliconSharedPlugin>() {
            return;
        }
        // Any other server message waits for the replication of its tick, which a lost packet holds up.
        app.replicate::<Actor>()
            .replicate::<ActorNumber>()
            .replicate::<Cover>()
            .replicate::<Rides>()
            .add_client_message::<UpPacket>(Channel::Unreliable)
            .add_server_message::<DownPacket>(Channel::Unreliable)
            .make_message_independent::<DownPacket>()
            .add_server_message::<PosePacket>(Channel::Unreliable)
            .make_message_independent::<PosePacket>()
            .add_server_message::<Evidence>(Channel::Unreliable)
            .make_message_independent::<Evidence>()
            .init_resource::<Traffic>();
        #[cfg(feature = "client")]
        app.add_plugins(client::plugin);
        #[cfg(feature = "server")]
        app.add_plugins(server::plugin);
    }

    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<RepliconSharedPlugin>() && !app.world().contains_resource::<Traffic>() {
            error!("add `RepliconPlugins` before `TracerlinePlugins`, or no shot can cross the network");
        }
        #[cfg(feature = "server")]
        if app.world().contains_resource::<Traffic>()
            && let Some(mut server) = app.world_mut().get_resource_mut::<crate::TracerlineServer>()
        {
            server.rounded = true;
        }
    }
}

/// The bytes of shot packets that have crossed Replicon so far, with no transport's headers and no poses.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// From this app.
    pub sent: u64,
    /// To this app.
    pub received: u64,
}

#[derive(Message, Serialize, Deserialize)]
struct UpPacket(Vec<u8>);

#[derive(Message, Serialize, Deserialize)]
struct DownPacket(Vec<u8>);

/// Some of the actors of one record.
#[derive(Message, Clone, Serialize, Deserialize)]
struct PosePacket {
    time: f64,
    poses: Vec<PackedPose>,
}

#[derive(Clone, Serialize, Deserialize)]
struct PackedPose {
    actor: u32,
    life: Life,
    position: PackedPosition,
    rotation: PackedRotation,
    bones: Vec<PackedRotation>,
}
