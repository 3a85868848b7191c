//! Predicted, lag-compensated, pooled projectiles for Bevy.
//!
//! Add [`TracerlinePlugins`] and fill the [`WeaponTable`]. Give whatever shoots or can be hit an [`Actor`], with
//! [`Hitbox`]es on it or on its bones, and give shooters a [`Gun`]. The server writes `Hit` messages, and each client
//! writes `ShotEffect` messages. [`TracerlineSystems`] says when. `docs/bevy.md` is the guide.
//!
//! | feature | default | adds |
//! |---|---|---|
//! | `server`, `client` | on | the two halves |
//! | `mesh` | on | a level built from meshes that are marked as [`Cover`] |
//! | `avian` | | Avian's static colliders as the level |
//! | `replicon` | | packets, poses and the view clock over Replicon |
//! | `render` | | tracers, flashes, sparks, decals, pooled bullet entities and the overlay |
// Both halves draw on the shared modules, so a build with one half leaves parts of them unused.
#![cfg_attr(not(all(feature = "server", feature = "render", feature = "replicon")), allow(dead_code, unused_imports))]
// A system's queries are its signature.
#![allow(clippy::type_complexity)]

mod actor;
#[cfg(feature = "client")]
mod client;
mod evidence;
mod gun;
mod hitbox;
mod level;
mod packets;
mod plugin;
mod pose;
mod problem;
mod recording;
#[cfg(feature = "render")]
mod render;
#[cfg(feature = "replicon")]
mod replicon;
#[cfg(feature = "server")]
mod server;
mod weapons;

pub use actor::{Actor, ActorNumber, Actors, Eye, Life, LocalPlayer, Muzzle, Rides, SentBone};
#[cfg(feature = "client")]
pub use client::{Impact, ShotEffect, TracerlineClient, TracerlineClientPlugin, ViewTime, Viewer};
pub use gun::Gun;
pub use hitbox::Hitbox;
pub use level::{Cover, LevelHit, LevelRays};
pub use plugin::{Role, TracerlinePlugins, TracerlineSystems};
pub use problem::Problem;
pub use recording::Recording;
#[cfg(feature = "render")]
pub use render::*;
#[cfg(feature = "replicon")]
pub use replicon::*;
#[cfg(feature = "server")]
pub use server::*;
/// The core library, for its settings and ids.
pub use tracerline;
pub use tracerline::{Cue, Material as CoverMaterial, Outcome, Reason, Style, Zone};
pub use weapons::{WeaponFile, WeaponTable};

/// The guide's code is compiled with the tests.
#[cfg(all(doctest, feature = "server", feature = "render", feature = "replicon"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Guide;
