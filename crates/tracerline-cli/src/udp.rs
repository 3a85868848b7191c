//! `tracerline serve`, `bots`, `key` and `token`.

use std::sync::atomic::{AtomicBool, Ordering};

use tracerline_sim::udp::{self, Connect, Hosting, Listen};

use crate::arguments::{BotsArguments, KeyArguments, ServeArguments, TokenArguments};
use crate::matches::{load, timing};
use crate::output::{Failure, Output, ratio, row, tell};
use crate::recording::Recording;

static STOP: AtomicBool = AtomicBool::new(false);

pub fn serve(arguments: &ServeArguments, output: &mut Output) -> Result<(), Failure> {
    let mut game = load(&arguments.content, arguments.record.is_some())?;
    (game.players, game.seed) = (arguments.players, arguments.seed);
    game.claims = arguments.claims.settings();
    let &ServeArguments { listen: address, public_address, insecure, .. } = arguments;
    let listen = Listen { address, key: arguments.key.clone(), public_address, insecure };
    let recording = Recording::open(arguments.record.as_deref(), arguments.content.files().chain(&arguments.key))?;
    game.recorder = recording.recorder();
    stop_at_ctrl_c()?;
    let hosting = Hosting::open(&game, &listen, arguments.seconds)?;
    tell("listening", hosting.address());
    let figures = hosting.run(&STOP)?;
    recording.finish();
    Ok(output.report(&figures, || {
        vec![
            row("players", format!("{} joined, {} dropped", figures.players_joined, figures.players_dropped)),
            row("shots", format!("{} accepted, {} rejected", figures.shots_accepted, figures.shots_rejected)),
            row("hits", format!("{} from {} pellets; {} claimed", figures.hits, figures.pellets, figures.claimed_hits)),
            row("server tick", timing(figures.server_tick_us)),
            row("digest", &figures.digest),
        ]
    })?)
}

pub fn bots(arguments: &BotsArguments, output: &mut Output) -> Result<(), Failure> {
    let mut game = load(&arguments.content, arguments.record.is_some())?;
    (game.players, game.seconds) = (arguments.players, arguments.seconds);
    let connect =
        Connect { address: arguments.connect, tokens: arguments.tokens.clone(), insecure: arguments.insecure };
    let recording = Recording::open(arguments.record.as_deref(), arguments.content.files().chain(&arguments.tokens))?;
    game.recorder = recording.recorder();
    stop_at_ctrl_c()?;
    let figures = udp::run_bots(&game, &connect, &STOP)?;
    recording.finish();
    if figures.players_joined < arguments.players as u64 || figures.players_dropped > 0 {
        let (joined, dropped) = (figures.players_joined, figures.players_dropped);
        tell("warning", format!("{joined} of {} bots got in, and {dropped} lost their connection", arguments.players));
    }
    let udp::BotsFigures { shots_fired, shots_accepted, shots_rejected, .. } = figures;
    Ok(output.report(&figures, || {
        vec![
            row("players", format!("{} joined, {} dropped", figures.players_joined, figures.players_dropped)),
            row("shots", format!("{shots_fired} fired, {shots_accepted} accepted, {shots_rejected} rejected")),
            row("hits", format!("{} confirmed", figures.hits)),
            row("agreement", ratio(figures.agreement, 4)),
        ]
    })?)
}

pub fn key(arguments: &KeyArguments) -> Result<(), Failure> {
    Ok(udp::write_key(&arguments.file)?)
}

pub fn token(arguments: &TokenArguments) -> Result<(), Failure> {
    let TokenArguments { key, public_address, players, expires, output } = arguments;
    Ok(udp::write_tokens(key, *public_address, *players, *expires, output)?)
}

/// The first Ctrl-C ends the match in good order. A second one does not wait for that.
fn stop_at_ctrl_c() -> Result<(), Failure> {
    let handled = ctrlc::set_handler(|| {
        if STOP.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
    handled.map_err(|error| Failure::setting(format!("cannot catch Ctrl-C: {error}")))
}
