//! The match: it has no window, and is the same on a host's second thread as on a dedicated server.

mod barriers;
mod bots;
mod combat;
mod players;
mod props;
mod report;

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_tracerline::{TracerlineClientPlugin, TracerlinePlugins, TracerlineServerPlugin};

#[cfg(all(test, feature = "window"))]
pub use {combat::fighter, report::Tally};

use crate::game::protocol::SlowMotion;
use crate::game::{self, TICK_RATE};
use crate::net::pipe::{self, Pipe};
use crate::net::udp::{self, Listener};
use crate::options::Options;

/// The order of a tick. The plugin then records the poses and resolves the shots.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Tick {
    Rules,
    Move,
}

pub fn run(mut app: App, options: &Options, listener: Option<Listener>, host: Option<Pipe>) -> AppExit {
    build(&mut app, options);
    listener.into_iter().for_each(|listener| udp::serve(&mut app, listener));
    host.into_iter().for_each(|host| pipe::serve(&mut app, host));
    // One match is one thread, which leaves the rest to the window.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app.run()
}

pub fn build(app: &mut App, options: &Options) {
    let mut tracerline = TracerlineServerPlugin::default();
    // A player at a few frames a second sends its steps in clumps, and may be two metres ahead of its last record.
    tracerline.settings.link.origin_tolerance = 2.0;
    // They count only for a player that has switched them on.
    tracerline.settings.resolver.claims = Some(default());
    app.add_plugins((
        MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_secs_f64(1.0 / TICK_RATE))),
        game::weapons::asset_plugin(options),
        StatesPlugin,
        RepliconPlugins,
        TracerlinePlugins.set(tracerline).disable::<TracerlineClientPlugin>(),
    ));
    game::add_to(app, options);
    app.world_mut().spawn((Replicated, SlowMotion(options.slow)));
    app.configure_sets(FixedUpdate, (Tick::Rules, Tick::Move).chain())
        .add_systems(FixedUpdate, game::body::animate.after(Tick::Move))
        .add_plugins((players::plugin, bots::plugin, combat::plugin, barriers::plugin, props::plugin, report::plugin));
}

#[cfg(test)]
mod tests;
