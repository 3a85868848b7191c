//! A bot's machine: a client, a screen, and its own predicted body.

use std::rc::Rc;
use std::time::Duration;

use glam::DVec3;
use tracerline::{ActorId, Client, ClientSettings, Environment, Error, Event, Fire, Frame, Hit, Resolver};
use tracerline::{ResolverSettings, Terms, WeaponId, Weapons};

use super::cheat::Cheat;
use super::gunner::{Gunner, Sight};
use super::screen::Screen;
use super::{Grounds, Snapshot, TICK_RATE, Walker};
use crate::matches::{Setup, Stopwatch};
use crate::network::seed_for;

/// The times of one frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    /// On the bot's own clock.
    pub local_time: f64,
    /// That of a screen that interpolates. The others estimate their own.
    pub view_time: f64,
    pub body_time: f64,
    /// The view times between which it may fire.
    pub firing: [f64; 2],
}

pub(crate) struct Bot {
    pub id: ActorId,
    pub client: Client,
    pub shots_fired: u64,
    grounds: Rc<Grounds>,
    environment: Environment,
    screen: Screen,
    gunner: Gunner,
    body: Walker,
    /// The tick that its body has been predicted to, and its eye a tick before.
    body_tick: i64,
    eye_before: DVec3,
    /// Flies its shots through the poses on screen, with no word from the server.
    witness: Resolver,
    cheat: Option<Cheat>,
    stopwatch: Stopwatch,
}

impl Bot {
    /// `born` is the tick at which the server placed its body.
    pub fn new(setup: &Setup, id: ActorId, born: i64) -> Result<Self, Error> {
        let mut settings = ClientSettings::default();
        settings.pool.capacity = setup.pool;
        settings.pool.max_pellets = setup.max_pellets;
        settings.link.max_deliveries = settings.link.max_deliveries.max(setup.max_pellets);
        let mut witness = ResolverSettings::default();
        (witness.environment, witness.history) = (setup.environment, 0.0);
        let weapon = weapon_of(&setup.weapons, id);
        let definition = setup.weapons.get(weapon).ok_or(Error::UnknownWeapon(weapon))?;
        let cheat = (setup.claims.filter(|_| setup.cheats.has(id)))
            .map(|claims| Cheat::new(claims, definition, setup.environment, Rc::clone(&setup.grounds)));
        let body = Walker::new(&setup.grounds, id.0);
        let mut client = Client::new(setup.weapons.clone(), settings)?;
        setup.recording.iter().for_each(|(recorder, _)| client.set_recorder(recorder));
        Ok(Self {
            id,
            client,
            shots_fired: 0,
            grounds: Rc::clone(&setup.grounds),
            environment: setup.environment,
            screen: Screen::new(setup.drawing, seed_for(setup.environment.seed, id.0, 5))?,
            gunner: Gunner::new(id, weapon, definition.pellets, seed_for(setup.environment.seed, id.0, 3)),
            eye_before: body.pose().eye().into(),
            body,
            body_tick: born,
            witness: Resolver::new(setup.weapons.clone(), witness)?,
            cheat: cheat.transpose()?,
            stopwatch: Stopwatch::default(),
        })
    }

    /// Takes a snapshot that came at `arrived`, in the frame at `local_time`.
    pub fn see(&mut self, snapshot: Rc<Snapshot>, arrived: f64, local_time: f64) -> Result<(), Error> {
        if let Some(cheat) = &mut self.cheat {
            cheat.see(Rc::clone(&snapshot))?;
        }
        self.screen.receive(snapshot, arrived, local_time)
    }

    pub fn receive(&mut self, packet: &[u8]) -> Result<(), Error> {
        crate::unless_full(self.stopwatch.time(|| self.client.receive(packet))).map(drop)
    }

    pub fn send(&mut self, send: impl FnMut(&[u8])) {
        self.stopwatch.time(|| self.client.send(send));
    }

    /// The time spent inside the library since the last call.
    pub fn take_time(&mut self) -> Duration {
        self.stopwatch.take()
    }

    /// Whether none of its own shots is unanswered or still flying.
    pub fn is_idle(&self) -> bool {
        self.client.unanswered() == 0 && self.witness.in_flight() == 0
    }

    /// The hits that its own screen showed in the last frame.
    pub fn seen_hits(&self) -> impl Iterator<Item = &Hit> {
        self.witness.events().iter().filter_map(|event| if let Event::Hit(hit) = event { Some(hit) } else { None })
    }

    /// Aims, fires and draws. False if it has nothing to draw yet.
    pub fn frame(&mut self, moment: Moment) -> Result<bool, Error> {
        let Some(view) = self.screen.draw(moment.local_time, moment.view_time)? else { return Ok(false) };
        let view_time = view.time;
        if view.jumped {
            self.client.jump_to(view_time)?;
        }
        let eye = self.predict_eye(moment.body_time);
        let shots = self.shoot(view_time, eye, (moment.firing[0]..moment.firing[1]).contains(&view_time))?;

        let (targets, mut level) = (self.screen.targets(), self.grounds.level());
        // With nobody to predict against, a cheat's pool makes no honest claims.
        let mut frame = Frame::new(view_time, if self.cheat.is_some() { &[] } else { &targets });
        (frame.body_time, frame.listener) = (moment.body_time.clamp(view_time, view_time + 60.0), Some(eye.into()));
        self.stopwatch.time(|| self.client.trace(view_time, &mut level).and_then(|()| self.client.update(&frame)))?;
        if let Some(cheat) = &mut self.cheat {
            cheat.claim(view_time, &mut self.client)?;
        }

        if self.witness.history().newest_time().is_none_or(|newest| view_time > newest) {
            self.witness.record(view_time, &targets)?;
        }
        self.witness.step(&mut level);
        self.gunner.learn(shots, self.seen_hits().count());
        Ok(true)
    }

    fn predict_eye(&mut self, body_time: f64) -> DVec3 {
        while (self.body_tick as f64) < body_time * TICK_RATE {
            self.eye_before = self.body.pose().eye().into();
            self.body.step(&self.grounds);
            self.body_tick += 1;
        }
        DVec3::from(self.body.pose().eye())
            .lerp(self.eye_before, (self.body_tick as f64 - body_time * TICK_RATE).min(1.0))
    }

    fn shoot(&mut self, view_time: f64, eye: DVec3, may_fire: bool) -> Result<usize, Error> {
        if !may_fire || self.client.id().is_none() {
            return Ok(0);
        }
        let (fire, down): (Fire, bool) = self.gunner.aim(&Sight {
            screen: &self.screen,
            level: self.grounds.level(),
            weapons: self.client.weapons(),
            environment: self.environment,
            view_time,
            eye,
            velocity: self.body.velocity(),
        })?;
        let shots = match self.stopwatch.time(|| self.client.trigger(down, &fire)) {
            Err(Error::Full { .. }) => Vec::new(),
            fired => fired?.to_vec(),
        };
        for shot in &shots {
            crate::unless_full(self.witness.fire(shot, &Terms::default()))?;
            if let Some(cheat) = &mut self.cheat {
                cheat.follow(shot, &self.client)?;
            }
        }
        self.shots_fired += shots.len() as u64;
        Ok(shots.len())
    }
}

/// Bots carry the weapons in equal shares.
pub(crate) fn weapon_of(weapons: &Weapons, id: ActorId) -> WeaponId {
    WeaponId((id.0 as usize % weapons.len().max(1)) as u16)
}
