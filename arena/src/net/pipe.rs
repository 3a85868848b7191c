//! Joins the host's window to the server thread. To Replicon it is one more connection.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use bevy::prelude::*;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::backend::connected_client::NetworkId;

/// One end. Each message goes with its channel.
#[derive(Resource)]
pub struct Pipe {
    out: Sender<(usize, Bytes)>,
    incoming: Mutex<Receiver<(usize, Bytes)>>,
}

pub fn pair() -> (Pipe, Pipe) {
    let ((up, from_client), (down, from_server)) = (channel(), channel());
    (Pipe { out: up, incoming: from_server.into() }, Pipe { out: down, incoming: from_client.into() })
}

impl Pipe {
    /// Whether the other end is still there.
    fn read(&mut self, mut take: impl FnMut(usize, Bytes)) -> bool {
        loop {
            match self.incoming.get_mut().map_or(Err(TryRecvError::Disconnected), |incoming| incoming.try_recv()) {
                Ok((channel, message)) => take(channel, message),
                Err(cause) => return cause == TryRecvError::Empty,
            }
        }
    }
}

pub fn serve(app: &mut App, pipe: Pipe) {
    // The UDP backend expects an id on every connection.
    let host = app.world_mut().spawn((ConnectedClient { max_size: 1200 }, NetworkId::new(fastrand::u64(..)))).id();
    let receive =
        move |mut pipe: ResMut<Pipe>, mut messages: ResMut<ServerMessages>, mut exit: MessageWriter<AppExit>| {
            if !pipe.read(|channel, message| messages.insert_received(host, channel, message)) {
                exit.write(AppExit::Success);
            }
        };
    let send = move |pipe: Res<Pipe>, mut messages: ResMut<ServerMessages>| {
        messages.retain_sent(|(to, channel, message)| {
            if *to == host {
                _ = pipe.out.send((*channel, message.clone()));
            }
            *to != host
        });
    };
    app.insert_resource(pipe)
        .add_systems(Startup, |mut state: ResMut<NextState<ServerState>>| state.set(ServerState::Running))
        .add_systems(PreUpdate, receive.run_if(in_state(ServerState::Running)).in_set(ServerSystems::ReceivePackets))
        .add_systems(PostUpdate, send.after(ServerSystems::Send).before(ServerSystems::SendPackets));
}

pub fn join(app: &mut App, pipe: Pipe) {
    let receive =
        |mut pipe: ResMut<Pipe>, mut messages: ResMut<ClientMessages>, mut state: ResMut<NextState<ClientState>>| {
            if !pipe.read(|channel, message| messages.insert_received(channel, message)) {
                state.set(ClientState::Disconnected);
            }
        };
    let send = |pipe: Res<Pipe>, mut messages: ResMut<ClientMessages>, mut stats: ResMut<ClientStats>| {
        messages.drain_sent().for_each(|message| _ = pipe.out.send(message));
        stats.rtt = 0.0;
    };
    app.insert_resource(pipe)
        .add_systems(Startup, |mut state: ResMut<NextState<ClientState>>| state.set(ClientState::Connected))
        .add_systems(PreUpdate, receive.in_set(ClientSystems::ReceivePackets))
        .add_systems(PostUpdate, send.in_set(ClientSystems::SendPackets));
}
