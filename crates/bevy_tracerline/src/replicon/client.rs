//! A remote client's end.

use bevy::prelude::*;
use bevy_replicon::prelude::*;

use super::*;
use crate::client::{Clock, FollowRole};
use crate::problem::Problems;
use crate::{Role, TracerlineClient, ViewTime};

pub(super) fn plugin(app: &mut App) {
    let joined = || resource_exists::<TracerlineClient>.and_then(in_state(ClientState::Connected));
    app.init_resource::<PoseInterpolator>()
        .configure_sets(PreUpdate, (ClientSystems::Receive, FollowRole, TracerlineSystems::Receive).chain())
        .configure_sets(PostUpdate, TracerlineSystems::Send.before(ClientSystems::Send))
        .add_systems(OnExit(ClientState::Disconnected), |mut role: ResMut<Role>| *role = Role::Remote)
        .add_systems(OnEnter(ClientState::Disconnected), resume)
        .add_systems(PreUpdate, (receive, interpolate::receive).run_if(joined()).in_set(TracerlineSystems::Receive))
        .add_systems(
            PreUpdate,
            interpolate::pose_actors.run_if(joined()).after(Clock).in_set(TracerlineSystems::Interpolate),
        )
        .add_systems(PostUpdate, send.run_if(joined()).in_set(TracerlineSystems::Send));
}

/// As in Replicon, an app that is connected to no server is its own authority.
fn resume(world: &mut World) {
    #[cfg(feature = "server")]
    if world.contains_resource::<crate::TracerlineServer>() {
        world.resource_mut::<Role>().set_if_neq(Role::Authority);
        return;
    }
    world.resource_mut::<Role>().set_changed();
}

fn receive(
    mut packets: ResMut<Messages<DownPacket>>,
    mut client: ResMut<TracerlineClient>,
    (mut view, stats): (ResMut<ViewTime>, Res<ClientStats>),
    mut traffic: ResMut<Traffic>,
    mut problems: ResMut<Problems>,
) {
    for DownPacket(packet) in packets.drain() {
        traffic.received += packet.len() as u64;
        problems.check(client.receive(&packet));
    }
    // The view is half a trip and the delay behind the server, and the body is half a trip ahead of it.
    view.body_lead = (client.delay() + stats.rtt).clamp(0.0, 2.0);
}

fn send(client: Res<TracerlineClient>, mut out: MessageWriter<UpPacket>, mut traffic: ResMut<Traffic>) {
    for packet in client.packets() {
        traffic.sent += packet.len() as u64;
        out.write(UpPacket(packet.to_vec()));
    }
}
