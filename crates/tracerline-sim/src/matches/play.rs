//! Plays a match on a virtual network.

use std::rc::Rc;

use tracerline::{ActorId, Error};

use super::tally::Tally;
use super::{Figures, Host, Match, Setup};
use crate::bots::{Bot, INTERPOLATION, Moment, Snapshot, TICK_RATE, TICKS_PER_SEND};
use crate::network::{SAME_MOMENT, seed_for};
use crate::{LinkQuality, Pipe, SimError};

/// Bots are connected for this many ticks before they fire.
const LEAD_IN: i64 = 60;
/// The longest that the link goes on repeating a shot message, in seconds.
const RESENDING: f64 = 1.0;
/// A link that loses nearly everything is given up on after this many more seconds.
const PATIENCE: f64 = 30.0;

/// A bot, with its connection to the server and the timing of its frames.
struct ConnectedBot {
    bot: Bot,
    uplink: Pipe<Vec<u8>>,
    downlink: Pipe<Vec<u8>>,
    poses: Pipe<Rc<Snapshot>>,
    ping: f64,
    /// How far an interpolating screen's view time is behind the server's.
    delay: f64,
    next_frame: i64,
}

pub(super) fn play(game: &Match, setup: &Setup, mut progress: impl FnMut(f64)) -> Result<Figures, SimError> {
    let (mut host, mut tally) = (Host::new(setup)?, Tally::new(setup)?);
    let players = (0..game.players as u32).map(|number| ConnectedBot::new(game, setup, &mut host, ActorId(number)));
    let mut players: Vec<ConnectedBot> = players.collect::<Result<_, _>>()?;

    let delay = players.iter().map(|player| player.delay).fold(0.0, f64::max);
    let calm = RESENDING + 2.0 * (delay + game.link.jitter);
    let mut busy_at = game.seconds + delay;
    for tick in -LEAD_IN.. {
        let now = tick as f64 / TICK_RATE;
        for player in &mut players {
            while player.next_frame as f64 / TICK_RATE + player.delay <= now + SAME_MOMENT {
                player.frame([0.0, game.seconds], &mut tally)?;
            }
        }
        serve(tick, &mut host, &mut players, &mut tally)?;
        let spent = host.stopwatch.take();
        if (0.0..game.seconds).contains(&(now - delay)) {
            tally.server_ticks.add(spent);
        }
        if host.server.in_flight() > 0 || players.iter().any(|player| !player.bot.is_idle()) {
            busy_at = busy_at.max(now);
        }
        if now > busy_at.min(game.seconds + setup.longest_flight + PATIENCE) + calm {
            break;
        }
        progress((now / (game.seconds + delay)).clamp(0.0, 1.0));
    }
    let bots: Vec<&Bot> = players.iter().map(|player| &player.bot).collect();
    Ok(tally.figures(&host, &bots))
}

fn serve(tick: i64, host: &mut Host, players: &mut [ConnectedBot], tally: &mut Tally) -> Result<(), Error> {
    let now = tick as f64 / TICK_RATE;
    for player in players.iter_mut() {
        while let Some(packet) = player.uplink.receive(now) {
            host.receive(player.bot.id, &packet);
        }
    }
    if let Some(snapshot) = host.tick(tick)? {
        players.iter_mut().for_each(|player| player.poses.send(now, Rc::clone(&snapshot)));
    }
    host.packets().for_each(|(to, packet)| players[to.0 as usize].downlink.send(now, packet.to_vec()));
    tally.server_step(&host.server, now);
    Ok(())
}

impl ConnectedBot {
    fn new(game: &Match, setup: &Setup, host: &mut Host, id: ActorId) -> Result<Self, Error> {
        host.join(id)?;
        let seed = |purpose: u8| seed_for(game.seed, id.0, purpose);
        let ping = game.link.ping + game.ping_spread * f64::from(id.0) / (game.players - 1).max(1) as f64;
        let (link, delay) = (LinkQuality { ping, ..game.link }, 0.5 * ping + INTERPOLATION);
        Ok(Self {
            bot: Bot::new(setup, id, -LEAD_IN - 1)?,
            uplink: Pipe::new(link, seed(0)),
            downlink: Pipe::new(link, seed(1)),
            poses: Pipe::new(link, seed(4)),
            ping,
            delay,
            next_frame: (-delay * TICK_RATE) as i64 - LEAD_IN,
        })
    }

    fn frame(&mut self, firing: [f64; 2], tally: &mut Tally) -> Result<(), Error> {
        let view_time = self.next_frame as f64 / TICK_RATE;
        let (now, bot) = (view_time + self.delay, &mut self.bot);
        while let Some((arrived, snapshot)) = self.poses.receive_timed(now) {
            bot.see(snapshot, arrived, now)?;
        }
        while let Some(packet) = self.downlink.receive(now) {
            bot.receive(&packet)?;
        }
        if bot.frame(Moment { local_time: now, view_time, body_time: now + 0.5 * self.ping, firing })? {
            tally.frame(bot);
        }
        if self.next_frame % TICKS_PER_SEND == 0 {
            bot.send(|packet| self.uplink.send(now, packet.to_vec()));
        }
        let spent = bot.take_time();
        if !tally.cheats.has(bot.id) && (firing[0]..firing[1]).contains(&view_time) {
            tally.client_frames.add(spent);
        }
        self.next_frame += 1;
        Ok(())
    }
}
