//! Projectiles for multiplayer games.
//!
//! Bullets are local, pooled and only for show. The server finds damage with rays, against the poses that the shooter
//! saw. Only a tiny fire cue crosses the network, and a late cue is fast-forwarded. The game keeps its own physics,
//! clock and transport.
//!
//! | part | takes | gives |
//! |---|---|---|
//! | `Resolver` | shots, poses | hits and strikes |
//! | `TracerPool` | shots and their endings | tracers and effects |
//! | `ServerLink`, `ClientLink` | shots and endings, or packets | each of them once, and checked requests |
//!
//! `Server` and `Client` put them together, and most games use only those two. A `Recorder` writes a match down
//! for the hit report. The features `server`, `client`, `toml` and `record` are on by default. Units are metres, seconds
//! and degrees, and every time is a server time.
//!
#![cfg_attr(
    all(feature = "server", feature = "client", feature = "toml"),
    doc = concat!("```\n", include_str!("../examples/three_players.rs"), "```")
)]
// Both halves draw on the shared modules, so a build with one half leaves parts of them unused.
#![cfg_attr(not(all(feature = "server", feature = "client")), allow(dead_code, unused_imports))]

#[cfg(feature = "client")]
mod client;
mod error;
mod flight;
mod id;
mod limits;
mod name;
#[cfg(all(feature = "record", feature = "server"))]
#[doc(hidden)]
pub mod playback;
#[cfg(feature = "record")]
mod record;
#[cfg(feature = "server")]
mod server;
mod shot;
mod store;
#[doc(hidden)]
pub mod text;
#[cfg(feature = "toml")]
#[doc(hidden)]
pub mod toml_reader;
mod weapon;
mod wire;
mod world;

#[cfg(feature = "client")]
pub use client::*;
pub use error::Error;
pub use flight::{ArcPoint, Ballistics, Environment, Solution, Trajectory};
pub use id::{ActorId, ShotId, Team, WeaponId};
pub use name::{Cue, Material, Style, Zone};
#[cfg(feature = "record")]
pub use record::Recorder;
#[cfg(feature = "server")]
pub use server::*;
pub use shot::{Confirm, Ending, Fire, Outcome, Reason, Shooter, Shot, Source};
#[cfg(feature = "toml")]
pub use toml_reader::FileError;
pub use weapon::{Drag, Heat, Resistance, Ricochet, Speed, Splash, Weapon, Weapons};
pub use wire::PROTOCOL_VERSION;
pub use world::{Bounds, History, Hitbox, Level, NoLevel, Ray, RayHit, Shape, Target};
