//! Bots that join a match over UDP.

use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use renet::RenetClient;
use renet_netcode::NetcodeClientTransport;
use serde::Serialize;
use tracerline::{ActorId, Effect, ViewClock};

use super::messages::{self, Hello, NOTICES, Notice, PACKETS, POSES};
use super::{Connect, Metronome, TIMEOUT};
use crate::bots::{Bot, INTERPOLATION, Moment, TICK_RATE};
use crate::matches::{Agreement, Setup};
use crate::{Match, SimError};

/// A bot lets its clock settle for this long before it fires, in seconds.
const WARM_UP: f64 = 0.5;
/// It stays this long after its last flight, for the server's last word on it.
const CALM: f64 = 1.0;
/// No honest server's clock is further than this from a bot's own count since it joined.
const WORST_DRIFT: f64 = 600.0;

/// What a match over UDP came to for the bots of one process.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BotsFigures {
    /// Bots that got into the match.
    pub players_joined: u64,
    /// Of those, the ones whose connection ended before they were done.
    pub players_dropped: u64,
    /// By the bots.
    pub shots_fired: u64,
    /// As the server told them.
    pub shots_accepted: u64,
    /// As the server told them.
    pub shots_rejected: u64,
    /// That the server confirmed to them.
    pub hits: u64,
    /// Of the pellets that hit on their shooter's screen or on the server, the share with the same first target on both.
    pub agreement: Option<f64>,
}

struct Player {
    renet: RenetClient,
    transport: NetcodeClientTransport,
    clock: ViewClock,
    bot: Option<Bot>,
    /// The server's time at the hello, less the local time.
    hello_offset: f64,
    /// The view times between which it fires, once they are known.
    firing: Option<[f64; 2]>,
    told_to_stop: bool,
    view_time: f64,
    busy_at: f64,
    /// Why its connection ended, if it has.
    ended: Option<String>,
}

struct Squad {
    game: Match,
    setup: Option<Setup>,
    agreement: Agreement,
    figures: BotsFigures,
}

/// Joins a server with the match's `players`, which fire for its `seconds` or until `stop` is set. The match's level
/// and weapons must be the server's.
pub fn run_bots(game: &Match, connect: &Connect, stop: &AtomicBool) -> Result<BotsFigures, SimError> {
    crate::error::check_setting("seconds", game.seconds, 0.0, 86_400.0)?;
    let transports = connect.open(game.players)?;
    let mut players: Vec<Player> = transports.into_iter().map(Player::new).collect::<Result<_, _>>()?;
    let mut squad =
        Squad { game: game.clone(), setup: None, agreement: Agreement::default(), figures: BotsFigures::default() };
    let played = play(&mut players, &mut squad, stop);
    players.iter_mut().for_each(|player| player.transport.disconnect());
    played?;

    let mut figures = BotsFigures { agreement: squad.agreement.share(|_| true), ..squad.figures };
    for (player, bot) in players.iter().filter_map(|player| Some((player, player.bot.as_ref()?))) {
        figures.players_joined += 1;
        figures.players_dropped += u64::from(player.ended.is_some() && !player.is_done());
        figures.shots_fired += bot.shots_fired;
        figures.shots_accepted += bot.shots_fired - bot.client.unanswered() as u64;
    }
    figures.shots_accepted = figures.shots_accepted.saturating_sub(figures.shots_rejected);
    match players.first().and_then(|player| player.ended.as_ref()).filter(|_| figures.players_joined == 0) {
        Some(cause) => Err(SimError::Network(format!("cannot join the server at {}: {cause}", connect.address))),
        None => Ok(figures),
    }
}

fn play(players: &mut [Player], squad: &mut Squad, stop: &AtomicBool) -> Result<(), SimError> {
    let mut metronome = Metronome::start();
    for frame in 0_u64.. {
        let (_, elapsed) = metronome.wait();
        metronome.skip_missed();
        for player in players.iter_mut().filter(|player| player.ended.is_none()) {
            player.told_to_stop |= stop.load(Ordering::Relaxed);
            player.listen(metronome.seconds(), elapsed, squad)?;
            player.frame(metronome.seconds(), squad)?;
            player.speak(frame.is_multiple_of(2));
        }
        if players.iter().all(|player| player.ended.is_some() || player.is_done()) {
            break;
        }
    }
    Ok(())
}

impl Squad {
    fn bot(&mut self, hello: &Hello) -> Result<Bot, SimError> {
        let setup = match self.setup.take() {
            Some(setup) => setup,
            None => Match { players: hello.players.into(), seed: hello.seed, ..self.game.clone() }.prepare()?,
        };
        let setup = self.setup.insert(setup);
        if (setup.level_mark, setup.weapons.len()) != (hello.level, hello.weapons) {
            return Err(SimError::Setting(
                "the server has another level or other weapons; give the same --level and --weapons".into(),
            ));
        }
        Ok(Bot::new(setup, ActorId(hello.id), hello.born.into())?)
    }
}

impl Player {
    fn new(transport: NetcodeClientTransport) -> Result<Self, SimError> {
        Ok(Self {
            renet: RenetClient::new(messages::channels()),
            transport,
            clock: ViewClock::new(INTERPOLATION)?,
            bot: None,
            hello_offset: 0.0,
            firing: None,
            told_to_stop: false,
            view_time: f64::NEG_INFINITY,
            busy_at: f64::INFINITY,
            ended: None,
        })
    }

    fn is_done(&self) -> bool {
        self.view_time > self.busy_at + CALM || (self.told_to_stop && self.firing.is_none())
    }

    fn listen(&mut self, local_time: f64, elapsed: Duration, squad: &mut Squad) -> Result<(), SimError> {
        self.renet.update(elapsed);
        self.ended = match self.transport.update(elapsed, &mut self.renet) {
            Err(error) => Some(error.to_string()),
            Ok(()) if self.transport.time_since_last_received_packet() > TIMEOUT => {
                Some(format!("no answer for {} s; is it running, and does it want tokens?", TIMEOUT.as_secs()))
            }
            Ok(()) => None,
        };
        let garbled = || SimError::Network("the server sent a message that this build cannot read".into());
        while let Some(notice) = self.renet.receive_message(NOTICES) {
            match serde_json::from_slice(&notice).map_err(|_| garbled())? {
                Notice::Hello(hello) if self.bot.is_none() => {
                    (self.bot, self.hello_offset) =
                        (Some(squad.bot(&hello)?), f64::from(hello.born) / TICK_RATE - local_time);
                }
                Notice::Hello(_) => return Err(garbled()),
                Notice::Over => self.told_to_stop = true,
            }
        }
        let Some(bot) = &mut self.bot else { return Ok(()) };
        while let Some(bytes) = self.renet.receive_message(POSES) {
            let plausible = |time: f64| (time - local_time - self.hello_offset).abs() < WORST_DRIFT;
            let snapshot =
                messages::read_snapshot(&bytes).filter(|snapshot| plausible(snapshot.time)).ok_or_else(garbled)?;
            self.clock.observe(local_time, snapshot.time)?;
            bot.see(Rc::new(snapshot), local_time, local_time)?;
        }
        while let Some(packet) = self.renet.receive_message(PACKETS) {
            bot.receive(&packet)?;
            if bot.client.id().is_some() {
                bot.client.check_weapons()?;
            }
        }
        Ok(())
    }

    fn frame(&mut self, local_time: f64, squad: &mut Squad) -> Result<(), SimError> {
        let Some((bot, view)) = self.bot.as_mut().zip(self.clock.advance(local_time)?) else { return Ok(()) };
        if view.jumped {
            bot.client.jump_to(view.time)?;
        }
        let firing = self.firing.get_or_insert([view.time + WARM_UP, view.time + WARM_UP + squad.game.seconds]);
        if self.told_to_stop {
            firing[1] = firing[1].min(view.time);
        }
        self.view_time = view.time;
        // The transport's round trip counts a tick of waiting on each side.
        let ping = (self.renet.rtt() - 1.0 / TICK_RATE).clamp(0.0, 1.0);
        let body_time = view.time + INTERPOLATION + ping;
        if bot.frame(Moment { local_time, view_time: view.time, body_time, firing: *firing })? {
            bot.seen_hits().for_each(|hit| squad.agreement.screen_saw(hit));
            for effect in bot.client.effects() {
                if let Effect::Confirm { hit, .. } = effect {
                    squad.figures.hits += 1;
                    if !hit.splash {
                        squad.agreement.server_found(hit.shot, hit.pellet, hit.target, hit.zone);
                    }
                }
                squad.figures.shots_rejected += u64::from(matches!(effect, Effect::Refuse { .. }));
            }
        }
        self.busy_at = if bot.is_idle() { self.busy_at.min(view.time) } else { view.time }.max(firing[1]);
        Ok(())
    }

    fn speak(&mut self, sends: bool) {
        if let Some(bot) = self.bot.as_mut().filter(|_| sends) {
            bot.send(|packet| self.renet.send_message(PACKETS, packet.to_vec()));
        }
        if self.renet.is_connected() && self.ended.is_none() {
            self.ended = self.transport.send_packets(&mut self.renet).err().map(|error| error.to_string());
        }
    }
}
