//! A player's window. It decides nothing: it predicts its own fighter, and draws what the server says.

mod abilities;
mod autopilot;
mod avatars;
mod camera;
mod controls;
mod drawing;
mod hud;
mod looks;
mod models;
mod panel;
mod predict;
mod props;
mod scenery;
#[cfg(feature = "sound")]
mod sound;
#[cfg(test)]
mod tests;

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::netcode::NetcodeClientTransport;
use bevy_tracerline::{TracerlinePlugins, TracerlineServerPlugin};

use crate::options::Options;
use crate::{game, net};

pub const TEAM_COLORS: [LinearRgba; 2] = [LinearRgba::rgb(0.02, 0.55, 1.0), LinearRgba::rgb(1.0, 0.2, 0.02)];
pub const OVERCHARGE_COLOR: LinearRgba = LinearRgba::rgb(0.8, 0.08, 1.0);

/// The order of a frame's `Update`. The plugin then fires the gun and draws the shots.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Frame {
    Place,
    Aim,
}

pub fn app(options: &Options, bevy: PluginGroupBuilder) -> App {
    let size = if options.low { (960, 540) } else { (1280, 720) };
    let window = Window { title: "Tracerline arena".into(), resolution: size.into(), ..default() };
    let mut app = App::new();
    app.add_plugins((
        bevy.set(WindowPlugin { primary_window: Some(window), ..default() }).set(game::weapons::asset_plugin(options)),
        RepliconPlugins,
        TracerlinePlugins.build().disable::<TracerlineServerPlugin>(),
    ));
    game::add_to(&mut app, options);
    app.insert_resource(bevy::winit::WinitSettings::continuous())
        .configure_sets(Update, (Frame::Place, Frame::Aim).chain())
        .add_plugins((net::lag::plugin, controls::plugin, predict::plugin, camera::plugin, autopilot::plugin))
        .add_plugins((scenery::plugin, props::plugin, avatars::plugin, looks::plugin, hud::plugin, panel::plugin))
        .add_plugins((abilities::plugin, drawing::plugin))
        .add_systems(OnExit(ClientState::Disconnected), |mut commands: Commands| commands.insert_resource(Started))
        .add_systems(OnEnter(ClientState::Disconnected), quit.run_if(resource_exists::<Started>));
    #[cfg(feature = "sound")]
    app.add_plugins(sound::plugin);
    app
}

/// The app has begun to connect.
#[derive(Resource)]
struct Started;

fn quit(transport: Option<Res<NetcodeClientTransport>>, mut exit: MessageWriter<AppExit>) {
    match transport.and_then(|transport| transport.disconnect_reason()) {
        Some(reason) => eprintln!("error: no connection to the server: {reason}"),
        None => eprintln!("error: the server has gone"),
    }
    exit.write(AppExit::error());
}
