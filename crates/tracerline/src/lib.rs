//! Projectiles for multiplayer games.
//!
//! Bullets are local, pooled and only for show. The server finds damage with rays, against the poses that the shooter
//! saw. Only a tiny shot message crosses the network, and a late one is fast-forwarded. The game keeps its own physics,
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

// The layers, lowest first. Each imports only those before it, which `.ci/layers` checks.
mod base;

mod geometry;

mod model;

mod flight;

mod rewind;

mod net;

#[cfg(feature = "server")]
mod server;

#[cfg(feature = "client")]
mod client;

#[cfg(feature = "record")]
mod record;

mod api;

pub use base::error::Error;
pub use base::id::{ActorId, ShotId, Team, WeaponId};
pub use base::name::{Cue, Material, Style, Zone};
#[cfg(feature = "toml")]
pub use base::toml_reader::FileError;
pub use flight::aids::{ArcPoint, Ballistics, Solution};
pub use flight::aiming::Trajectory;
pub use geometry::level::{Bounds, Level, NoLevel, Ray, RayHit};
pub use geometry::shape::{Hitbox, Shape};
pub use model::change::{Change, Relaunch};
pub use model::claim::{ClaimSettings, Tolerance};
pub use model::contact::Outcome;
pub use model::ending::Ending;
pub use model::environment::Environment;
pub use model::shooter::{Fire, Shooter};
pub use model::shot::{Lock, Shot, Source};
pub use model::target::Target;
pub use model::verdict::{Confirm, Reason};
pub use model::warning::{Warning, WarningKind};
pub use model::weapon::abilities::{Affects, Burst, Homing, OnCover, OnTarget, Proximity, Thrust};
pub use model::weapon::definition::{Drag, Heat, Resistance, Ricochet, Speed, Splash, Weapon};
pub use model::weapon::table::Weapons;
pub use net::protocol::PROTOCOL_VERSION;
#[cfg(feature = "record")]
pub use record::recorder::Recorder;
pub use rewind::history::History;
pub use rewind::query::hitbox::{WorldHitbox, WorldShape};
pub use rewind::query::near::NearTarget;
pub use rewind::query::pose::TargetPose;
pub use rewind::query::ray::TargetHit;
#[cfg(feature = "client")]
pub use {
    api::client::{Client, ClientSettings},
    client::clock::{ViewClock, ViewTime},
    client::effect::{Effect, Impact, ReleaseCause, Struck, Tracer, TracerHandle},
    client::link::{ClientLink, ClientLinkSettings},
    client::pool::TracerPool,
    client::pool::frame::Frame,
    client::pool::settings::{PoolCounts, PoolSettings},
    net::receiver::delivery::Delivery,
};
#[cfg(feature = "server")]
pub use {
    api::server::Server,
    server::checks::request::Request,
    server::checks::standalone::Checks,
    server::encounter::Encounter,
    server::event::{Blast, ChangeOutcome, Changed, DropReason, Event, Hit, Strike},
    server::link::ServerLink,
    server::link::settings::{ClientCounts, ServerLinkSettings},
    server::resolver::Resolver,
    server::resolver::claims::conduct::ClaimCounts,
    server::resolver::query::{Projectile, Projectiles},
    server::resolver::settings::ResolverSettings,
    server::rules::Rules,
    server::settings::ServerSettings,
    server::terms::Terms,
};

// What follows is shared with this project's other crates, and is not part of the public API.
#[doc(hidden)]
pub use base::prefetch::prefetch_item;
#[doc(hidden)]
pub use base::text;
#[cfg(feature = "toml")]
#[doc(hidden)]
pub use {base::toml_reader, model::weapon::file::Materials};

/// Reads recordings, and hashes events.
#[cfg(all(feature = "record", feature = "server"))]
#[doc(hidden)]
pub mod playback {
    pub use crate::base::time::SIMULTANEOUS;
    pub use crate::geometry::segment::nearest_fraction;
    pub use crate::record::cast::{Cast, ray_checksum};
    pub use crate::record::changes::{Commands, Meeting};
    pub use crate::record::digest::Digest;
    pub use crate::record::entry::{Entry, Pose, PredictedStop, Ruling, same_event, with_weapon};
    pub use crate::record::open_flight::{Knot, OpenFlight};
    pub use crate::record::reader::{ReadError, Reader, Shortfall};
    pub use crate::record::target_path::TargetPath;
    pub use crate::record::word::{ClaimedHit, Word, steps_per_second, takes_claims};
    pub use crate::server::resolver::claims::finding::{Denial, Finding};
    pub use crate::server::resolver::claims::hearing::PASS_SECONDS;
}
