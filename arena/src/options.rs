//! The command line.

use std::net::SocketAddr;
use std::path::PathBuf;

use bevy::prelude::Resource;
use clap::{ArgGroup, Parser};

/// A first-person match against bots. With no option it starts at once, and opens no socket.
#[derive(Parser, Resource, Clone, Debug)]
#[command(version, group(ArgGroup::new("server").args(["host", "headless"])))]
#[command(group(ArgGroup::new("network").args(["host", "headless", "join"])))]
pub struct Options {
    /// Play, and let others join over UDP
    #[arg(long)]
    pub host: bool,
    /// Run a dedicated server, with no window
    #[arg(long)]
    pub headless: bool,
    /// Join a server. Any address but loopback needs --tokens or --insecure
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["bots", "firefight", "json", "listen", "key", "public_address", "slow"])]
    pub join: Option<SocketAddr>,
    /// Any address but loopback needs --key and --public-address, or --insecure
    #[arg(long, default_value = "127.0.0.1:5000", value_name = "ADDRESS", requires = "server")]
    pub listen: SocketAddr,
    /// Admit only players with a token made from this file of `tracerline key`
    #[arg(long, value_name = "FILE", requires = "server", conflicts_with = "insecure")]
    pub key: Option<PathBuf>,
    /// The address that players connect to, as their tokens name it
    #[arg(long, value_name = "ADDRESS", requires = "server")]
    pub public_address: Option<SocketAddr>,
    /// A file of connect tokens from the server's owner, made by `tracerline token`. The first is used
    #[arg(long, value_name = "FILE", requires = "join", conflicts_with_all = ["insecure", "server"])]
    pub tokens: Option<PathBuf>,
    /// Admit anyone on any address, or join any address with no token
    #[arg(long, requires = "network")]
    pub insecure: bool,
    /// How many bots play
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u8).range(..=64))]
    pub bots: u8,
    /// Start with the firefight of 64 bots
    #[arg(long)]
    pub firefight: bool,
    /// Run the match this many times slower, for every player
    #[arg(long, default_value_t = 1, value_name = "TIMES", value_parser = clap::value_parser!(u8).range(1..=100))]
    pub slow: u8,
    /// A weapons file, which is read again whenever it changes. Every machine needs the same
    #[arg(long, value_name = "FILE")]
    pub weapons: Option<PathBuf>,
    /// Print the players' figures once a second, as a line of JSON
    #[arg(long)]
    pub json: bool,
    /// Your name in the kill feed
    #[arg(long, default_value = "player", conflicts_with = "headless")]
    pub name: String,
    /// Let the computer play for you
    #[arg(long, conflicts_with = "headless")]
    pub autopilot: bool,
    /// Draw a small window with no shadows or smoothing, for a slow machine
    #[arg(long, conflicts_with = "headless")]
    pub low: bool,
}
