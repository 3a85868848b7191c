//! Adds ping and loss to a player's connection, and counts its bytes.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;

#[derive(Resource, Default)]
pub struct Lag {
    /// Seconds that are added to the round trip.
    pub ping: f64,
    /// The share of unreliable messages that is dropped, each way.
    pub loss: f32,
    /// Bytes so far, with no transport's headers.
    pub sent: u64,
    pub received: u64,
    up: Line,
    down: Line,
}

/// Messages with the time that they are due and their channel. None overtakes another.
#[derive(Default)]
struct Line(VecDeque<(f64, usize, Bytes)>);

impl Line {
    fn put(&mut self, due: f64, loss: f32, channels: &[Channel], (channel, message): (usize, Bytes)) {
        if !matches!(channels[channel], Channel::Unreliable) || fastrand::f32() >= loss {
            self.0.push_back((due, channel, message));
        }
    }

    fn take(&mut self, now: f64) -> Option<(usize, Bytes)> {
        self.0.pop_front_if(|(due, ..)| *due <= now).map(|(_, channel, message)| (channel, message))
    }
}

pub fn plugin(app: &mut App) {
    let joined = || in_state(ClientState::Connected);
    app.init_resource::<Lag>()
        .add_systems(
            PreUpdate,
            down.run_if(joined()).after(ClientSystems::ReceivePackets).before(ClientSystems::Receive),
        )
        .add_systems(PostUpdate, up.run_if(joined()).after(ClientSystems::Send).before(ClientSystems::SendPackets));
}

fn down(
    mut lag: ResMut<Lag>,
    mut messages: ResMut<ClientMessages>,
    mut stats: ResMut<ClientStats>,
    channels: Res<RepliconChannels>,
    time: Res<Time<Real>>,
) {
    let (now, channels, Lag { ping, loss, received, down, .. }) =
        (time.elapsed_secs_f64(), channels.server_channels(), &mut *lag);
    for channel in 0..channels.len() {
        messages
            .drain_received(channel)
            .for_each(|message| down.put(now + *ping / 2.0, *loss, channels, (channel, message)));
    }
    while let Some((channel, message)) = down.take(now) {
        *received += message.len() as u64;
        messages.insert_received(channel, message);
    }
    stats.rtt += *ping;
}

fn up(
    mut lag: ResMut<Lag>,
    mut messages: ResMut<ClientMessages>,
    channels: Res<RepliconChannels>,
    time: Res<Time<Real>>,
) {
    let (now, Lag { ping, loss, sent, up, .. }) = (time.elapsed_secs_f64(), &mut *lag);
    for message in messages.drain_sent() {
        *sent += message.1.len() as u64;
        up.put(now + *ping / 2.0, *loss, channels.client_channels(), message);
    }
    while let Some((channel, message)) = up.take(now) {
        messages.send(channel, message);
    }
}
