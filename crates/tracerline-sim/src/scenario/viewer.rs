//! One player's machine in a scenario.

use glam::{DVec3, Vec3};
use tracerline::{ActorId, Client, ClientSettings, Error, Fire, Frame};
use tracerline::{Change, Lock};

use super::play::Cover;
use super::script::{Aim, FlightChange, Heading, Player, Pull};
use super::{LogEvent, Scenario};
use crate::network::{SAME_MOMENT, seed_for};
use crate::{Pipe, SimError};

/// More than the rounding of a time after a century of uptime.
const CLOCK_ROUNDING: f64 = 1e-6;

pub(super) struct Viewer<'a> {
    pub player: &'a Player,
    pub uplink: Pipe<Vec<u8>>,
    pub downlink: Pipe<Vec<u8>>,
    scenario: &'a Scenario,
    client: Client,
    cover: Cover<'a>,
    /// How far the view time is behind the server's.
    delay: f64,
    next_frame: i64,
    view_time: f64,
    /// The pulls that are not over, each with the earliest time of its next shot.
    pulls: Vec<(&'a Pull, f64)>,
    /// What it has yet to ask for.
    asks: Vec<&'a FlightChange>,
}

impl<'a> Viewer<'a> {
    pub fn new(scenario: &'a Scenario, player: &'a Player, cover: Cover<'a>, now: f64) -> Result<Self, SimError> {
        let mut settings = ClientSettings::default();
        settings.pool.capacity = scenario.settings.pool;
        settings.pool.max_pellets = settings.pool.max_pellets.max(4 * scenario.settings.pool);
        settings.pool.catch_up = scenario.settings.catch_up;
        let delay = if player.host { 0.0 } else { 0.5 * player.link.ping + scenario.settings.interpolation };
        let pipe =
            |purpose: u8| Pipe::new(player.link, seed_for(scenario.settings.environment.seed, player.id.0, purpose));
        let mut client = Client::new(scenario.weapons.clone(), settings)?;
        scenario.recorder.iter().for_each(|recorder| client.set_recorder(recorder));
        Ok(Self {
            player,
            uplink: pipe(0),
            downlink: pipe(1),
            scenario,
            client,
            cover,
            delay,
            next_frame: ((now - delay - SAME_MOMENT) * player.frame_rate).ceil() as i64,
            view_time: f64::NEG_INFINITY,
            asks: scenario
                .flight_changes
                .iter()
                .filter(|change| change.asked && change.shot.shooter == player.id)
                .collect(),
            pulls: scenario.pulls.iter().filter(|pull| pull.by == player.id).map(|pull| (pull, pull.time)).collect(),
        })
    }

    pub fn has_seen_the_end(&self) -> bool {
        self.view_time + SAME_MOMENT >= self.scenario.settings.duration
    }

    /// Draws the frames that fall by the server's tick at `now`, then sends.
    pub fn run_until(&mut self, now: f64, log: &mut dyn FnMut(LogEvent)) -> Result<(), SimError> {
        while let due = self.next_frame as f64 / self.player.frame_rate
            && due + self.delay <= now + SAME_MOMENT
        {
            self.next_frame += 1;
            // The host's view time is the newest record, so it has at most one frame in a tick.
            let view_time = if self.player.host { now } else { due };
            if view_time > self.view_time {
                self.receive(view_time + self.delay)?;
                self.frame(view_time, log)?;
            }
        }
        self.receive(now)?;
        self.client.send(|packet| self.uplink.send(now, packet.to_vec()));
        Ok(())
    }

    fn receive(&mut self, now: f64) -> Result<(), SimError> {
        while let Some(packet) = self.downlink.receive(now) {
            crate::unless_full(self.client.receive(&packet))?;
        }
        Ok(())
    }

    fn frame(&mut self, view_time: f64, log: &mut dyn FnMut(LogEvent)) -> Result<(), SimError> {
        let (scenario, clock) = (self.scenario, self.scenario.settings.start + view_time);
        self.fire_until(view_time)?;
        self.ask_until(view_time);
        self.client.trace(clock, &mut &*self.cover.level)?;

        let targets = scenario.drawn_by(self.player, self.view_time.max(view_time - 1.0), view_time);
        let muzzles: Vec<(ActorId, [f64; 3])> = (targets.iter())
            .filter_map(|target| {
                Some((target.id, (scenario.players.get(target.id.0 as usize)?.muzzle + DVec3::from(target.eye)).into()))
            })
            .collect();
        let eye = self.player.eye(view_time);
        let mut frame = Frame::new(clock, &targets);
        frame.body_time = clock + self.delay + 0.5 * self.player.link.ping;
        (frame.muzzles, frame.listener, frame.origin) = (&muzzles, Some(eye.into()), eye.into());
        self.client.update(&frame)?;
        self.view_time = view_time;

        let effects = self.client.effects().iter();
        effects.filter_map(|effect| scenario.viewer_event(self.player.id, view_time, effect)).for_each(&mut *log);
        for tracer in self.client.tracers() {
            let at = eye + Vec3::from(tracer.head).as_dvec3();
            log(scenario.tracer_event(self.player.id, view_time, tracer, at.into()));
        }
        while let Some(bounds) = self.cover.change(view_time)? {
            self.client.level_changed(bounds)?;
        }
        Ok(())
    }

    /// Fires, in time order, every shot that has fallen due. A client that cannot fire yet tries again next frame.
    fn fire_until(&mut self, view_time: f64) -> Result<(), SimError> {
        while self.client.id().is_some()
            && let Some((index, time)) = self.next_shot().filter(|&(_, time)| time <= view_time + CLOCK_ROUNDING)
        {
            let pull = self.pulls[index].0;
            let released = |time: f64| pull.hold.is_some_and(|hold| time + CLOCK_ROUNDING >= pull.time + hold);
            if !released(time) {
                let fired = crate::unless_full(self.fire(pull, time));
                let place = &pull.place;
                let cause = |error| format!("line {}: `{}` cannot be fired: {error}", place.line, place.key);
                if !fired.map_err(|error| SimError::file(&self.scenario.path, cause(error)))? {
                    break;
                }
            }
            // With no rate to keep to, a held trigger fires in every frame.
            self.pulls[index].1 = if pull.forged { view_time + 1.0 / self.player.frame_rate } else { time };
            if pull.hold.is_none() || released(time) {
                self.pulls.remove(index);
            }
        }
        Ok(())
    }

    fn fire(&mut self, pull: &Pull, time: f64) -> Result<(), Error> {
        let Some(shot) = self.client.fire(&self.aim(pull, time))? else { return Ok(()) };
        if let (Some(Aim::Point(point)), Some(Lock::Steered)) = (pull.lock, shot.lock()) {
            self.client.steer(shot.id(), point.into())?;
        }
        pull.claim.map_or(Ok(()), |forgery| forgery.claim(&shot, self.scenario, &self.cover.level, &mut self.client))
    }

    /// Asks for the changes that are due. What a shooter cannot ask for, or asks for too late, comes to nothing.
    fn ask_until(&mut self, view_time: f64) {
        for ask in self.asks.extract_if(.., |ask| ask.time <= view_time + CLOCK_ROUNDING) {
            _ = match ask.change {
                Change::Burst => self.client.detonate(ask.shot, self.scenario.settings.start + ask.time),
                Change::Steer(point) => self.client.steer(ask.shot, point),
                _ => Ok(()),
            };
        }
    }

    fn next_shot(&self) -> Option<(usize, f64)> {
        let times = self.pulls.iter().map(|&(pull, earliest)| match pull.hold {
            Some(_) if !pull.forged => earliest.max(self.client.ready_at(pull.weapon) - self.scenario.settings.start),
            _ => earliest,
        });
        times.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn aim(&self, pull: &Pull, time: f64) -> Fire {
        const MOMENT: f64 = 1e-4;
        let origin = pull.from.unwrap_or(self.player.eye(time));
        let direction = match pull.heading {
            Heading::Toward(point) => point - origin,
            Heading::Along(direction) => direction,
        };
        let mut fire = Fire::new(pull.weapon, self.scenario.settings.start + time, origin.into(), direction.into());
        (fire.style, fire.speed, fire.spread_scale) = (self.player.style, pull.speed, pull.spread_scale);
        fire.fuse = pull.fuse;
        fire.lock =
            pull.lock.map(|aim| if let Aim::Player(target) = aim { Lock::Target(target) } else { Lock::Steered });
        let velocity = (self.player.eye(time + MOMENT) - self.player.eye(time)) / MOMENT;
        (fire.velocity, fire.ignore_rate) = (velocity.clamp_length_max(1000.0).into(), pull.forged);
        fire
    }
}
