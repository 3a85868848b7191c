//! The command line.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use tracerline::{ClaimSettings, Tolerance};

/// Projectiles for multiplayer games. With no command, plays a match between bots.
#[derive(Debug, Parser)]
#[command(name = "tracerline", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Units are metres, seconds and degrees. Exit status: 0 done, 1 an expectation failed or a replay differs, 2 bad input."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub default: MatchArguments,
    /// Print only JSON on standard output
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Play a match between bots on a virtual network, and print its figures
    Match(MatchArguments),
    /// Play scenarios, and say whether each expectation held
    Run(RunArguments),
    /// Write a recording's hit report: one HTML file that says why each shot hit or missed
    Report(ReportArguments),
    /// Do a recorded server's work again, and name any events that differ
    Replay(ReplayArguments),
    /// Print what a weapons file or a level holds
    Check(CheckArguments),
    /// Print a level shot's time, speed, drop, drift and damage by range
    Range(RangeArguments),
    /// Host the match over UDP
    Serve(ServeArguments),
    /// Join a match over UDP with bots
    Bots(BotsArguments),
    /// Make a secret key for a server
    Key(KeyArguments),
    /// Make connect tokens for players from a server's key
    Token(TokenArguments),
}

#[derive(Debug, Args)]
pub struct Content {
    /// A .glb, .gltf or .obj level [default: the built-in arena]
    #[arg(long, value_name = "FILE")]
    pub level: Option<PathBuf>,
    /// A weapons file [default: the built-in weapons]
    #[arg(long, value_name = "FILE")]
    pub weapons: Option<PathBuf>,
}

impl Content {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.level.iter().chain(&self.weapons)
    }
}

#[derive(Debug, Args)]
pub struct Claims {
    /// Let shooters claim the hits that their screens show
    #[arg(long)]
    claims: bool,
    /// How far a claimed hit may lie from the recorded hitbox
    #[arg(long, requires = "claims", default_value_t = Tolerance::default().slack, value_name = "METRES")]
    slack: f64,
    /// How far, either way, the recorded pose may be taken from a claimed hit's time
    #[arg(long, requires = "claims", default_value_t = Tolerance::default().window, value_name = "SECONDS")]
    window: f64,
}

impl Claims {
    pub fn settings(&self) -> Option<ClaimSettings> {
        let mut settings = ClaimSettings::default();
        settings.tolerance = Tolerance::new(self.slack, self.window);
        self.claims.then_some(settings)
    }
}

#[derive(Debug, Args)]
#[command(allow_negative_numbers = true)]
pub struct MatchArguments {
    /// How many bots play
    #[arg(long, default_value_t = 64)]
    pub players: usize,
    /// How long they fire for
    #[arg(long, default_value_t = 10.0)]
    pub seconds: f64,
    /// Each player's round trip, in seconds
    #[arg(long, default_value_t = 0.1)]
    pub ping: f64,
    /// Spread the pings evenly from --ping to this much more
    #[arg(long, default_value_t = 0.0, value_name = "SECONDS")]
    pub ping_spread: f64,
    /// How far each packet's delay varies either way, in seconds
    #[arg(long, default_value_t = 0.01)]
    pub jitter: f64,
    /// The share of packets that are lost, each way
    #[arg(long, default_value_t = 0.01)]
    pub loss: f64,
    /// The same seed gives the same match
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub content: Content,
    /// Replace every weapon's max_rewind
    #[arg(long, value_name = "SECONDS")]
    pub max_rewind: Option<f64>,
    /// Tracers for each viewer
    #[arg(long, default_value_t = 4096)]
    pub pool: usize,
    /// How bots draw each other
    #[arg(long, value_enum, default_value_t = Smoothing::Interpolated)]
    pub smoothing: Smoothing,
    /// Who moves the bots' limbs
    #[arg(long, value_enum, default_value_t = Animation::Shared)]
    pub animation: Animation,
    /// Screens draw this long before the view time that they report
    #[arg(long, default_value_t = 0.0, value_name = "SECONDS")]
    pub view_error: f64,
    /// Send a viewer only the shots that come this near [default: all shots]
    #[arg(long, value_name = "METRES")]
    pub relevance: Option<f64>,
    #[command(flatten)]
    pub claims: Claims,
    /// So many bots claim the best hit that the server would grant. Needs --claims
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub cheats: usize,
    /// Write a recording, for `report` and `replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Smoothing {
    /// Between two snapshots, 0.1 s in the past
    Interpolated,
    /// Eased towards the newest snapshot
    Exponential,
    /// The newest snapshot as it is, as Godot's synchronizer draws
    Newest,
    /// Carried forward by its velocity, with corrections eased away, as Unreal draws
    Extrapolated,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Animation {
    /// The server does, and screens draw what it sends
    Shared,
    /// The server does, but each screen animates at its own phase
    Local,
    /// Only the screens do; the server records place, facing and crouch
    Still,
}

#[derive(Debug, Args)]
pub struct RunArguments {
    /// With --json, only one: every event is printed, one object a line
    #[arg(required = true, value_name = "SCENARIO.toml")]
    pub scenarios: Vec<PathBuf>,
    /// Write a recording, for `report` and `replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct ReportArguments {
    /// A server's recording, and any that its clients made of the same match
    #[arg(required = true, value_name = "RECORDING")]
    pub recordings: Vec<PathBuf>,
    /// The page to write [default: the first recording's name, with .html]
    #[arg(short, long, value_name = "FILE.html")]
    pub output: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct ReplayArguments {
    /// A server's recording
    pub recording: PathBuf,
}

#[derive(Debug, Args)]
pub struct CheckArguments {
    /// A weapons file (.toml) or a level (.glb, .gltf, .obj)
    pub file: PathBuf,
    /// Warn of materials that the weapons name and this level lacks
    #[arg(long, value_name = "FILE")]
    pub level: Option<PathBuf>,
}

#[derive(Debug, Args)]
#[command(allow_negative_numbers = true)]
pub struct RangeArguments {
    /// A weapons file
    #[arg(value_name = "WEAPONS.toml")]
    pub weapons: PathBuf,
    /// The weapon's name
    pub name: String,
    /// Metres between two rows
    #[arg(long, default_value_t = 50.0)]
    pub step: f64,
    /// The last row's range
    #[arg(long, default_value_t = 500.0)]
    pub to: f64,
    /// Metres a second, across the line of fire
    #[arg(long, default_value_t = 0.0)]
    pub crosswind: f64,
    /// Kilograms a cubic metre
    #[arg(long, default_value_t = 1.225)]
    pub air_density: f64,
    /// Also draw drop, speed and damage
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
}

#[derive(Debug, Args)]
#[command(allow_negative_numbers = true)]
pub struct ServeArguments {
    /// Any address but loopback needs --key and --public-address, or --insecure
    #[arg(long, default_value = "127.0.0.1:5000", value_name = "ADDRESS")]
    pub listen: SocketAddr,
    /// End the match after this long [default: at Ctrl-C]
    #[arg(long)]
    pub seconds: Option<f64>,
    /// The most players at once
    #[arg(long, default_value_t = 64)]
    pub players: usize,
    /// Decides the bots' paths and the spread
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub content: Content,
    #[command(flatten)]
    pub claims: Claims,
    /// Admit only players with a token made from this key file
    #[arg(long, value_name = "FILE", conflicts_with = "insecure")]
    pub key: Option<PathBuf>,
    /// The address that players connect to, as their tokens name it
    #[arg(long, value_name = "ADDRESS")]
    pub public_address: Option<SocketAddr>,
    /// Admit anyone, on any address
    #[arg(long)]
    pub insecure: bool,
    /// Write a recording, for `report` and `replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

#[derive(Debug, Args)]
#[command(allow_negative_numbers = true)]
pub struct BotsArguments {
    /// The server. Any address but loopback needs --tokens or --insecure
    #[arg(long, value_name = "ADDRESS")]
    pub connect: SocketAddr,
    /// How many bots join
    #[arg(long, default_value_t = 8)]
    pub players: usize,
    /// How long they fire for
    #[arg(long, default_value_t = 10.0)]
    pub seconds: f64,
    #[command(flatten)]
    pub content: Content,
    /// A file with a connect token for each bot
    #[arg(long, value_name = "FILE", conflicts_with = "insecure")]
    pub tokens: Option<PathBuf>,
    /// Connect with no token, to any address
    #[arg(long)]
    pub insecure: bool,
    /// Write what the bots draw, for `report` to read beside the server's recording
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct KeyArguments {
    /// The file to make. It must not exist yet
    pub file: PathBuf,
}

#[derive(Debug, Args)]
pub struct TokenArguments {
    /// The server's key file
    #[arg(long, value_name = "FILE")]
    pub key: PathBuf,
    /// The address that players connect to
    #[arg(long, value_name = "ADDRESS")]
    pub public_address: SocketAddr,
    /// How many tokens to make. Each admits one player
    #[arg(long, default_value_t = 1)]
    pub players: usize,
    /// How long they can be used for, in seconds
    #[arg(long, default_value_t = 3600)]
    pub expires: u32,
    /// The file to make. It must not exist yet
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
}
