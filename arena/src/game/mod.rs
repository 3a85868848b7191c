//! What the server and the clients share.

pub mod body;
pub mod map;
pub mod movement;
pub mod protocol;
pub mod weapons;

use bevy::prelude::*;

use crate::options::Options;
use protocol::SlowMotion;

/// Fixed ticks a second.
pub const TICK_RATE: f64 = 60.0;
pub const TEAM_NAMES: [&str; 2] = ["Tide", "Ember"];

pub fn add_to(app: &mut App, options: &Options) {
    app.insert_resource(options.clone())
        .insert_resource(Time::<Fixed>::from_hz(TICK_RATE))
        .add_systems(Update, keep_pace)
        .add_plugins((protocol::plugin, weapons::plugin, map::plugin, movement::plugin, body::plugin));
}

/// The plugin follows virtual time, so this slows the bullets too.
fn keep_pace(slow: Single<&SlowMotion, Changed<SlowMotion>>, mut time: ResMut<Time<Virtual>>) {
    time.set_relative_speed(1.0 / f32::from(slow.0.max(1)));
}
