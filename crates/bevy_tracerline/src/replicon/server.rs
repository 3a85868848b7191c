//! The server's end.

use bevy::prelude::*;
use bevy_replicon::prelude::*;

use super::*;
use crate::pose::Pose;
use crate::{ClientDropped, HiddenFrom, RemotePlayer, TracerlineServer};

/// A message is kept under this many bytes, since a longer one is split and then lost if any part is.
const POSE_PACKET_BYTES: usize = 1100;
/// The most that an actor and a bone take in it.
const ACTOR_BYTES: usize = 36;
const BONE_BYTES: usize = 8;

pub(super) fn plugin(app: &mut App) {
    let serving = || resource_exists::<TracerlineServer>.and_then(in_state(ServerState::Running));
    app.configure_sets(PreUpdate, TracerlineSystems::Receive.after(ServerSystems::Receive))
        .configure_sets(PostUpdate, TracerlineSystems::Send.before(ServerSystems::Send))
        .add_systems(PreUpdate, receive.run_if(serving()).in_set(TracerlineSystems::Receive))
        .add_systems(FixedLast, (send_poses, send_evidence).run_if(serving()))
        .add_systems(PostUpdate, (send, disconnect_dropped).run_if(serving()).in_set(TracerlineSystems::Send));
}

fn to<T>(connection: Entity, message: T) -> ToClients<T> {
    ToClients { targets: SendTargets::Single(connection.into()), message }
}

fn receive(
    mut packets: ResMut<Messages<FromClient<UpPacket>>>,
    authorised: Query<(), With<AuthorizedClient>>,
    mut server: ResMut<TracerlineServer>,
    mut traffic: ResMut<Traffic>,
) {
    for FromClient { client_id, message } in packets.drain() {
        if let Some(connection) = client_id.entity().filter(|&connection| authorised.contains(connection)) {
            traffic.received += message.0.len() as u64;
            // The core counts bad packets in the client's record. Logging them would let a client fill the log.
            _ = server.receive(connection, &message.0);
        }
    }
}

// Replicon itself sends independent messages to clients that are not authorised, so each sender here checks.
fn send(
    server: Res<TracerlineServer>,
    authorised: Query<(), With<AuthorizedClient>>,
    mut out: MessageWriter<ToClients<DownPacket>>,
    mut traffic: ResMut<Traffic>,
) {
    for (connection, packet) in server.packets().filter(|&(connection, _)| authorised.contains(connection)) {
        traffic.sent += packet.len() as u64;
        out.write(to(connection, DownPacket(packet.to_vec())));
    }
}

fn send_poses(
    server: Res<TracerlineServer>,
    authorised: Query<Entity, With<AuthorizedClient>>,
    replicated: Query<Option<&HiddenFrom>, (With<Replicated>, With<crate::Actor>)>,
    mut out: MessageWriter<ToClients<PosePacket>>,
) {
    let Some(time) = server.recorded_at() else { return };
    for connection in &authorised {
        let shown = |pose: &&Pose| {
            replicated.get(pose.entity).is_ok_and(|hidden| hidden.is_none_or(|hidden| !hidden.0.contains(&connection)))
        };
        let (mut poses, mut bytes) = (Vec::new(), 0);
        for pose in server.poses.actors.iter().filter(shown) {
            let size = ACTOR_BYTES + BONE_BYTES * pose.bones.len();
            if bytes + size > POSE_PACKET_BYTES {
                out.write(to(connection, PosePacket { time, poses: std::mem::take(&mut poses) }));
                bytes = 0;
            }
            bytes += size;
            poses.push(PackedPose {
                actor: pose.id.0,
                life: pose.life,
                position: PackedPosition::new(pose.position),
                rotation: pose.packed_rotation,
                bones: server.poses.bones[pose.bones.clone()].to_vec(),
            });
        }
        out.write(to(connection, PosePacket { time, poses }));
    }
}

fn send_evidence(
    mut server: ResMut<TracerlineServer>,
    authorised: Query<(), With<AuthorizedClient>>,
    mut out: MessageWriter<ToClients<Evidence>>,
) {
    let evidence = server.evidence.drain(..).filter(|&(connection, _)| authorised.contains(connection));
    out.write_batch(evidence.map(|(connection, evidence)| to(connection, evidence)));
}

fn disconnect_dropped(
    mut dropped: MessageReader<ClientDropped>,
    players: Query<&RemotePlayer>,
    connections: Query<(), With<ConnectedClient>>,
    mut out: MessageWriter<DisconnectRequest>,
) {
    for ClientDropped { player, reason, .. } in dropped.read() {
        if let Some(remote) = players.get(*player).ok().filter(|remote| connections.contains(remote.connection)) {
            warn!("disconnecting the client of {player}: {reason:?}");
            out.write(DisconnectRequest { client: remote.connection });
        }
    }
}
