//! The rule for addresses: loopback is open, and any other needs connect tokens or an explicit word.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::path::PathBuf;

use renet_netcode::{ClientAuthentication, NetcodeClientTransport, NetcodeServerTransport};
use renet_netcode::{ServerAuthentication, ServerConfig};

use super::keys::{PROTOCOL_ID, random_id, read_key, read_tokens, unix_time};
use crate::SimError;
use crate::error::check_setting;

/// Where a server listens, and whom it admits.
#[derive(Clone, Debug)]
pub struct Listen {
    /// The socket's address. Port 0 takes a free one.
    pub address: SocketAddr,
    /// A file from [`write_key`](super::write_key). With one, only players with a token get in.
    pub key: Option<PathBuf>,
    /// The address in the players' tokens. On loopback it is `address` by default.
    pub public_address: Option<SocketAddr>,
    /// Lets anyone in, on any address.
    pub insecure: bool,
}

impl Listen {
    /// Checks the rule, then binds the socket. Gives the address that it got.
    pub fn open(&self, max_clients: usize) -> Result<(NetcodeServerTransport, SocketAddr), SimError> {
        check_setting("players", max_clients as f64, 1.0, 1024.0)?;
        let secured = self.key.is_some() && self.public_address.is_some();
        if !(is_loopback(self.address) || secured || (self.insecure && self.key.is_none())) {
            return Err(SimError::Setting(format!(
                "{} is not a loopback address; give --key and --public-address, or --insecure to admit anyone",
                self.address
            )));
        }
        if self.public_address.is_some() && self.key.is_none() && !self.insecure {
            return Err(SimError::Setting("--public-address is for connect tokens, so it needs --key".into()));
        }
        let authentication = match &self.key {
            Some(path) => ServerAuthentication::Secure { private_key: read_key(path)? },
            None => ServerAuthentication::Unsecure,
        };
        let failed = |error: std::io::Error| SimError::Network(format!("cannot listen on {}: {error}", self.address));
        let socket = UdpSocket::bind(self.address).map_err(failed)?;
        let bound = socket.local_addr().map_err(failed)?;
        let public_addresses = vec![self.public_address.unwrap_or(bound)];
        let config = ServerConfig {
            current_time: unix_time(),
            max_clients,
            protocol_id: PROTOCOL_ID,
            public_addresses,
            authentication,
        };
        Ok((NetcodeServerTransport::new(config, socket).map_err(failed)?, bound))
    }
}

/// The server that players join, and what gets them in.
#[derive(Clone, Debug)]
pub struct Connect {
    /// The server's.
    pub address: SocketAddr,
    /// A file from [`write_tokens`](super::write_tokens), with a token for each player.
    pub tokens: Option<PathBuf>,
    /// Connects with no token, to any address.
    pub insecure: bool,
}

impl Connect {
    /// Checks the rule, then gives each player a socket and a random id of its own.
    pub fn open(&self, players: usize) -> Result<Vec<NetcodeClientTransport>, SimError> {
        check_setting("players", players as f64, 1.0, 1024.0)?;
        let server_addr = self.address;
        let passes: Vec<ClientAuthentication> = match &self.tokens {
            Some(path) => {
                let tokens = read_tokens(path, players, server_addr)?.into_iter();
                tokens.map(|connect_token| ClientAuthentication::Secure { connect_token }).collect()
            }
            None if is_loopback(server_addr) || self.insecure => (0..players)
                .map(|_| ClientAuthentication::Unsecure {
                    protocol_id: PROTOCOL_ID,
                    client_id: random_id(),
                    server_addr,
                    user_data: None,
                })
                .collect(),
            None => {
                let advice = "give --tokens from the server's owner, or --insecure";
                return Err(SimError::Setting(format!("{server_addr} is not a loopback address; {advice}")));
            }
        };
        let local: IpAddr = match (server_addr, is_loopback(server_addr)) {
            (_, true) => server_addr.ip(),
            (SocketAddr::V4(_), false) => Ipv4Addr::UNSPECIFIED.into(),
            (SocketAddr::V6(_), false) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let failed = |error: &dyn std::fmt::Display| {
            SimError::Network(format!("cannot open a socket to {server_addr}: {error}"))
        };
        let open = |pass: ClientAuthentication| {
            let socket = UdpSocket::bind((local, 0)).map_err(|error| failed(&error))?;
            NetcodeClientTransport::new(unix_time(), pass, socket).map_err(|error| failed(&error))
        };
        passes.into_iter().map(open).collect()
    }
}

fn is_loopback(address: SocketAddr) -> bool {
    address.ip().to_canonical().is_loopback()
}
