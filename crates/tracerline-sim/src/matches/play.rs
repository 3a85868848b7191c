//! Plays a match on a virtual network.

use std::rc::Rc;

use tracerline::{ActorId, Error, Event};

use super::ledger::Ledger;
use super::{Agreement, Figures, Host, Match, PoolFigures, Setup, Timings};
use crate::bots::{Bot, INTERPOLATION, Moment, Snapshot, TICK_RATE, TICKS_PER_SEND};
use crate::network::{SAME_MOMENT, seed_for};
use crate::{Pipe, SimError};

/// Bots are connected for this many ticks before they fire.
const LEAD_IN: i64 = 60;
/// The longest that the link goes on repeating a cue, in seconds.
const RESENDING: f64 = 1.0;
/// A link that loses nearly everything is given up on after this many more seconds.
const PATIENCE: f64 = 30.0;

struct Seat {
    bot: Bot,
    uplink: Pipe<Vec<u8>>,
    downlink: Pipe<Vec<u8>>,
    poses: Pipe<Rc<Snapshot>>,
}

#[derive(Default)]
struct Tally {
    ledger: Ledger,
    agreement: Agreement,
    server_ticks: Timings,
    client_frames: Timings,
}

pub(super) fn play(game: &Match, setup: &Setup, mut progress: impl FnMut(f64)) -> Result<Figures, SimError> {
    let (mut host, mut tally) = (Host::new(setup)?, Tally::default());
    let seats = (0..game.players as u32).map(|number| Seat::new(game, setup, &mut host, ActorId(number)));
    let mut seats: Vec<Seat> = seats.collect::<Result<_, _>>()?;

    let delay = 0.5 * game.link.ping + INTERPOLATION;
    let calm = RESENDING + 2.0 * (delay + game.link.jitter);
    let (mut frame, mut busy_at) = ((-delay * TICK_RATE) as i64 - LEAD_IN, game.seconds + delay);
    for tick in -LEAD_IN.. {
        let now = tick as f64 / TICK_RATE;
        while frame as f64 / TICK_RATE + delay <= now + SAME_MOMENT {
            let view_time = frame as f64 / TICK_RATE;
            let moment =
                Moment { view_time, body_time: view_time + delay + 0.5 * game.link.ping, firing: [0.0, game.seconds] };
            for seat in &mut seats {
                seat.frame(view_time + delay, moment, frame % TICKS_PER_SEND == 0, &mut tally)?;
            }
            frame += 1;
        }
        serve(tick, &mut host, &mut seats, &mut tally)?;
        let spent = host.stopwatch.take();
        if (0.0..game.seconds).contains(&(now - delay)) {
            tally.server_ticks.add(spent);
        }
        if host.server.in_flight() > 0 || seats.iter().any(|seat| !seat.bot.is_idle()) {
            busy_at = busy_at.max(now);
        }
        if now > busy_at.min(game.seconds + setup.longest_flight + PATIENCE) + calm {
            break;
        }
        progress((now / (game.seconds + delay)).clamp(0.0, 1.0));
    }
    Ok(figures(&host, &seats, &tally))
}

fn serve(tick: i64, host: &mut Host, seats: &mut [Seat], tally: &mut Tally) -> Result<(), Error> {
    let now = tick as f64 / TICK_RATE;
    for seat in seats.iter_mut() {
        while let Some(packet) = seat.uplink.receive(now) {
            host.receive(seat.bot.id, &packet);
        }
    }
    if let Some(snapshot) = host.tick(tick)? {
        seats.iter_mut().for_each(|seat| seat.poses.send(now, Rc::clone(&snapshot)));
    }
    host.packets().for_each(|(to, packet)| seats[to.0 as usize].downlink.send(now, packet.to_vec()));
    for event in host.server.events() {
        tally.ledger.found(event);
        if let Event::Hit(hit) = event
            && !hit.splash
        {
            tally.agreement.server_found(hit.source.shot, hit.source.pellet, hit.target);
        }
    }
    Ok(())
}

impl Seat {
    fn new(game: &Match, setup: &Setup, host: &mut Host, id: ActorId) -> Result<Self, Error> {
        host.join(id)?;
        let seed = |purpose: u8| seed_for(game.seed, id.0, purpose);
        Ok(Self {
            bot: Bot::new(setup, id, -LEAD_IN - 1)?,
            uplink: Pipe::new(game.link, seed(0)),
            downlink: Pipe::new(game.link, seed(1)),
            poses: Pipe::new(game.link, seed(4)),
        })
    }

    fn frame(&mut self, now: f64, moment: Moment, sends: bool, tally: &mut Tally) -> Result<(), Error> {
        let bot = &mut self.bot;
        while let Some(snapshot) = self.poses.receive(now) {
            bot.see(snapshot);
        }
        while let Some(packet) = self.downlink.receive(now) {
            bot.receive(&packet)?;
        }
        if bot.frame(moment)? {
            bot.client.effects().iter().for_each(|effect| tally.ledger.shown(bot.id, effect));
            bot.seen_hits().for_each(|hit| tally.agreement.screen_saw(hit));
        }
        if sends {
            bot.send(|packet| self.uplink.send(now, packet.to_vec()));
        }
        let spent = bot.take_time();
        if (moment.firing[0]..moment.firing[1]).contains(&moment.view_time) {
            tally.client_frames.add(spent);
        }
        Ok(())
    }
}

fn figures(host: &Host, seats: &[Seat], tally: &Tally) -> Figures {
    let (counts, ledger) = (&host.counts, &tally.ledger);
    let pairs = counts.accepted * seats.len() as u64;
    let per_pair = |count: u64| (pairs > 0).then(|| count as f64 / pairs as f64);
    Figures {
        shots_fired: seats.iter().map(|seat| seat.bot.shots_fired).sum(),
        shots_accepted: counts.accepted,
        shots_rejected: counts.rejected,
        shots_clamped: counts.clamped,
        pellets: counts.pellets,
        hits: counts.hits,
        agreement: tally.agreement.share(),
        shown: per_pair(ledger.muzzles()),
        duplicate_effects: ledger.duplicates,
        impacts: ledger.impacts(true) + ledger.impacts(false),
        false_impacts: ledger.impacts(false),
        bytes_per_shot: per_pair(counts.bytes),
        server_tick_us: tally.server_ticks.summary(),
        client_frame_us: tally.client_frames.summary(),
        pool: seats.iter().map(|seat| seat.bot.client.pool_counts()).fold(PoolFigures::default(), PoolFigures::worst),
        digest: counts.digest.hex(),
    }
}
