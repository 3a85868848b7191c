//! What the server and the clients share.

pub mod body;
pub mod map;
pub mod movement;
pub mod protocol;
pub mod weapons;

use std::time::Duration;

use bevy::prelude::*;

use crate::options::Options;

/// Fixed ticks a second.
pub const TICK_RATE: f64 = 60.0;
pub const TEAM_NAMES: [&str; 2] = ["Tide", "Ember"];

pub fn add_to(app: &mut App, options: &Options) {
    app.insert_resource(options.clone())
        .insert_resource(Time::<Fixed>::from_hz(TICK_RATE))
        // Both sides keep up with the real clock even at a frame a second.
        .insert_resource(Time::<Virtual>::from_max_delta(Duration::from_secs(1)))
        .add_plugins((protocol::plugin, weapons::plugin, map::plugin, movement::plugin, body::plugin));
}
