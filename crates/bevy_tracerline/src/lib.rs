//! Predicted, lag-compensated, pooled projectiles for Bevy.
//!
//! Add [`TracerlinePlugins`] and fill the [`WeaponTable`]. Give whatever shoots or can be hit an [`Actor`], with
//! [`Hitbox`]es on it or on its bones, and give shooters a [`Gun`]. The server writes `Hit` messages, and each client
//! writes `ShotEffect` messages. [`TracerlineSystems`] says when. The README is the guide.
//!
//! | feature | default | adds |
//! |---|---|---|
//! | `server`, `client` | on | the two halves |
//! | `mesh` | on | a level built from meshes that are marked as [`Cover`] |
//! | `avian` | | Avian's colliders as the level |
//! | `replicon` | | packets, poses and the view clock over Replicon |
//! | `render` | | tracers, flashes, sparks, decals, pooled bullet entities and the overlay |
//!
//! A turret shoots a target, with no window:
//!
//! ```
//! # #[cfg(feature = "server")] {
//! use bevy::{prelude::*, time::TimeUpdateStrategy};
//! use bevy_tracerline::*;
//!
//! #[derive(Component)]
//! struct Health(f32);
//!
//! fn take_damage(mut hits: MessageReader<Hit>, mut targets: Query<&mut Health>) {
//!     for hit in hits.read() {
//!         if let Ok(mut health) = targets.get_mut(hit.target) {
//!             health.0 -= hit.damage;
//!         }
//!     }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, TracerlinePlugins)).add_systems(Update, take_damage);
//! let world = app.world_mut();
//! world.resource_mut::<WeaponTable>().add_toml("weapon.rifle = { speed = 90, damage = 20 }").unwrap();
//!
//! let mut gun = Gun::new("rifle");
//! gun.pull();
//! world.spawn(gun);
//! let body = (Hitbox::sphere("body", 0.5), Transform::from_xyz(0.0, 0.0, -10.0));
//! let target = world.spawn((Actor::default(), body, Health(100.0))).id();
//!
//! // A game calls `app.run()`. This plays half a second.
//! app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1)).finish();
//! (0..32).for_each(|_| app.update());
//! assert_eq!(app.world().get::<Health>(target).unwrap().0, 80.0);
//! # }
//! ```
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
#[cfg(all(feature = "server", feature = "client"))]
mod host;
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
mod space;
mod weapons;

pub use actor::{Actor, ActorNumber, Actors, Eye, Life, LocalPlayer, Muzzle, Rides, SentBone};
#[cfg(feature = "client")]
pub use client::{Impact, ShotEffect, TracerlineClient, TracerlineClientPlugin, ViewTime, Viewer};
pub use gun::{Gun, Lock};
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
#[cfg(feature = "server")]
pub use tracerline::ChangeOutcome;
// Bevy's prelude has a `Material` of its own.
pub use tracerline::{Cue, Material as CoverMaterial, Outcome, Reason, Style, Team, Zone};
pub use weapons::{WeaponFile, WeaponTable};

/// The guide's code is compiled with the tests.
#[cfg(all(doctest, feature = "server", feature = "render", feature = "replicon"))]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Guide;
