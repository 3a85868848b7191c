//! A first-person match against bots.
//!
//! `game` is what both sides share, `server` has the rules, and `view` is a player's window. A player who hosts runs the
//! server on a second thread and joins it through a pipe, so added ping and loss work in a match against bots too.
// A system's queries are its signature.
#![allow(clippy::type_complexity)]
// A dedicated server leaves the client's share of the common modules unused.
#![cfg_attr(not(feature = "window"), allow(dead_code))]

mod game;
mod net;
mod options;
mod server;
#[cfg(feature = "window")]
mod view;

use bevy::prelude::*;
use clap::Parser;

use options::Options;

/// A cause that is ready to print.
type Failure = Box<dyn std::error::Error>;

fn main() -> AppExit {
    run(Options::parse()).unwrap_or_else(|cause| fail(&cause))
}

fn fail(cause: &dyn std::fmt::Display) -> ! {
    eprintln!("error: {cause}");
    std::process::exit(2)
}

fn run(options: Options) -> Result<AppExit, Failure> {
    game::weapons::check_file(&options)?;
    if options.headless {
        let listener = net::udp::listen(&options)?;
        let mut app = App::new();
        app.add_plugins((bevy::log::LogPlugin::default(), bevy::app::TerminalCtrlCHandlerPlugin));
        return Ok(server::run(app, &options, Some(listener), None));
    }
    play(options)
}

#[cfg(feature = "window")]
fn play(options: Options) -> Result<AppExit, Failure> {
    explain_missing_screen();
    if options.join.is_some() {
        let transport = net::udp::connect(&options)?;
        let mut app = view::app(&options, DefaultPlugins.build());
        net::udp::join(&mut app, transport);
        return Ok(app.run());
    }
    let listener = options.host.then(|| net::udp::listen(&options)).transpose()?;
    let (near, far) = net::pipe::pair();
    let mut app = view::app(&options, DefaultPlugins.build());
    net::pipe::join(&mut app, near);
    let server = std::thread::spawn(move || server::run(App::new(), &options, listener, Some(far)));
    // The server stops when the window's end of the pipe is dropped.
    let exit = app.run();
    drop(app);
    Ok(if server.join().is_ok() { exit } else { AppExit::error() })
}

/// Bevy panics if it finds no display or no GPU, and has no way to ask first.
#[cfg(feature = "window")]
fn explain_missing_screen() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let cause = match panic.payload_as_str().unwrap_or_default() {
            text if text.starts_with("Failed to build event loop") => match std::env::var("DISPLAY") {
                Ok(display) if !display.is_empty() => format!("the display `{display}` cannot be opened"),
                _ => "there is no display, as DISPLAY is not set".into(),
            },
            text if text.starts_with("Unable to find a GPU") => "no graphics driver was found".into(),
            _ => return usual(panic),
        };
        fail(&format_args!("{cause}; pass --headless to run a server"))
    }));
}

#[cfg(not(feature = "window"))]
fn play(_: Options) -> Result<AppExit, Failure> {
    Err("this build has no window; pass --headless, or build with the `window` feature".into())
}
