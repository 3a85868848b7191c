//! Real UDP, on `renet`. The rule for addresses is that of `tracerline serve`, and so are the keys and tokens.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::netcode::{NetcodeClientTransport, NetcodeServerTransport};
use bevy_replicon_renet::renet::ConnectionConfig;
use bevy_replicon_renet::{
    RenetChannelsExt, RenetClient, RenetServer, RepliconRenetClientPlugin, RepliconRenetServerPlugin,
};
use tracerline_sim::udp::{Connect, Listen};

use crate::Failure;
use crate::options::Options;

const MOST_PLAYERS: usize = 32;

pub type Listener = NetcodeServerTransport;

pub fn listen(options: &Options) -> Result<Listener, Failure> {
    let &Options { listen: address, public_address, insecure, .. } = options;
    let (transport, address) =
        Listen { address, key: options.key.clone(), public_address, insecure }.open(MOST_PLAYERS)?;
    eprintln!("listening on {address}");
    Ok(NetcodeServerTransport(transport))
}

pub fn connect(options: &Options) -> Result<NetcodeClientTransport, Failure> {
    let address = options.join.ok_or("give --join an address")?;
    let mut transports = Connect { address, tokens: options.tokens.clone(), insecure: options.insecure }.open(1)?;
    Ok(NetcodeClientTransport(transports.pop().ok_or("no socket was opened")?))
}

/// Call it when every message has been registered, since each has a channel.
fn channels(app: &App) -> ConnectionConfig {
    let channels = app.world().resource::<RepliconChannels>();
    ConnectionConfig {
        server_channels_config: channels.server_configs(),
        client_channels_config: channels.client_configs(),
        ..default()
    }
}

pub fn serve(app: &mut App, listener: Listener) {
    let server = RenetServer::new(channels(app));
    app.add_plugins(RepliconRenetServerPlugin).insert_resource(server).insert_resource(listener);
}

pub fn join(app: &mut App, transport: NetcodeClientTransport) {
    let client = RenetClient::new(channels(app));
    app.add_plugins(RepliconRenetClientPlugin).insert_resource(client).insert_resource(transport);
}
