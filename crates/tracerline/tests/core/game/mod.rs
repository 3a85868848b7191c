//! A game in which `ANN` shoots and `CAT` watches, with the link or without it. Her screen may differ from the record.

pub mod linked;
pub mod netcode;
pub mod unlinked;

use std::any::Any;
use std::collections::VecDeque;
use std::rc::Rc;

use tracerline::*;

use crate::game::linked::Linked;
use crate::game::netcode::{Netcode, Verdict};
use crate::game::unlinked::Unlinked;
use crate::mock_level::Blocks;
use crate::rig::*;

pub const TICK: f64 = 1.0 / 60.0;
/// Ticks that a packet takes.
const DELAY: u32 = 3;
const WARM_UP: u32 = 180;
const VIEW_LAG: f64 = 0.15;
/// How old an honest shot is when it arrives.
pub const SHOT_LAG: f64 = VIEW_LAG + (DELAY + 1) as f64 * TICK;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    Linked,
    Unlinked,
}

pub const ROUTES: [Route; 2] = [Route::Linked, Route::Unlinked];

/// The poses at each time. Unless it has them, `ANN` stands at the origin and `CAT` 50 m south.
#[derive(Clone)]
pub struct Scene(Rc<dyn Fn(f64) -> Vec<Target<'static>>>);

impl Scene {
    pub fn moving(poses: impl Fn(f64) -> Vec<Target<'static>> + 'static) -> Self {
        Self(Rc::new(poses))
    }

    pub fn still(poses: &[Target<'static>]) -> Self {
        let poses = poses.to_vec();
        Self::moving(move |_| poses.clone())
    }

    /// As a screen draws it that is so many seconds behind the time that it reports.
    pub fn late(&self, seconds: f64) -> Self {
        let scene = self.clone();
        Self::moving(move |time| scene.at(time - seconds))
    }

    pub fn at(&self, time: f64) -> Vec<Target<'static>> {
        let mut poses = self.0(time);
        for (id, position) in [(ANN, [0.0; 3]), (CAT, [0.0, 0.0, 50.0])] {
            if poses.iter().all(|pose| pose.id != id) {
                poses.push(ball(id, position));
            }
        }
        poses
    }
}

pub fn ball(id: ActorId, position: [f64; 3]) -> Target<'static> {
    Target::new(id, position, &BALL)
}

#[derive(Clone)]
pub struct Setup {
    /// `ANN` is given the first.
    pub weapons: Weapons,
    pub settings: ServerSettings,
    pub record: Scene,
    pub level: Blocks,
    /// What `ANN` has in place of the record and the level.
    pub screen: Option<Scene>,
    pub her_level: Option<Blocks>,
    /// How far her view time is behind the server's.
    pub view_lag: f64,
}

impl Setup {
    /// `BOB` stands 20 m east.
    pub fn new(weapons: Weapons) -> Self {
        Self {
            weapons,
            settings: ServerSettings::default(),
            record: Scene::still(&[ball(BOB, [20.0, 0.0, 0.0])]),
            level: Blocks::default(),
            screen: None,
            her_level: None,
            view_lag: VIEW_LAG,
        }
    }

    /// Both have been connected for three seconds, and an honest view time is 0.
    pub fn start(&self, route: Route) -> Game {
        let now = VIEW_LAG - f64::from(WARM_UP) * TICK;
        let mut netcode: Box<dyn Netcode> = match route {
            Route::Linked => Box::new(Linked::new(&self.weapons, self.settings)),
            Route::Unlinked => Box::new(Unlinked::new(&self.weapons, self.settings, now)),
        };
        netcode.give(&[GUN]);
        let mut game = Game {
            setup: self.clone(),
            netcode,
            rules: Box::new(|_| {}),
            uplink: Uplink::Open,
            jitter: 0,
            paused: false,
            now,
            verdicts: Vec::new(),
            events: Vec::new(),
            reported_at: Vec::new(),
            shooter_saw: Vec::new(),
            watcher_saw: Vec::new(),
            watcher_drew_to: 0.0,
            route,
            tick: 0,
            random: fastrand::Rng::with_seed(1),
            up: VecDeque::new(),
            down: VecDeque::new(),
        };
        game.run(WARM_UP);
        game
    }
}

/// What becomes of `ANN`'s packets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Uplink {
    Open,
    /// They are lost. The channel of a game without the link is reliable, and sends them later.
    Losing,
    /// They all arrive once it is open again.
    Holding,
}

struct Packet {
    due: u32,
    player: ActorId,
    bytes: Vec<u8>,
}

pub struct Game {
    pub setup: Setup,
    pub netcode: Box<dyn Netcode>,
    pub rules: Box<dyn FnMut(&mut Request)>,
    pub uplink: Uplink,
    /// Up to so many ticks are added to the delay of each packet to the server.
    pub jitter: u32,
    pub paused: bool,
    pub now: f64,
    pub verdicts: Vec<Verdict>,
    /// Hits, strikes and blasts.
    pub events: Vec<Event>,
    /// The server's time at each of the events.
    pub reported_at: Vec<f64>,
    pub shooter_saw: Vec<Effect>,
    pub watcher_saw: Vec<Effect>,
    /// The furthest east that `CAT` has drawn a tracer.
    pub watcher_drew_to: f64,
    pub route: Route,
    tick: u32,
    random: fastrand::Rng,
    up: VecDeque<Packet>,
    down: VecDeque<Packet>,
}

impl Game {
    pub fn linked(&mut self) -> &mut Linked {
        (self.netcode.as_mut() as &mut dyn Any).downcast_mut().unwrap()
    }

    pub fn unlinked(&mut self) -> &mut Unlinked {
        (self.netcode.as_mut() as &mut dyn Any).downcast_mut().unwrap()
    }

    /// `ANN`'s honest aim to the east.
    pub fn aim(&self) -> Fire {
        Fire::new(GUN, self.now - self.setup.view_lag, [0.0; 3], EAST)
    }

    pub fn fire(&mut self, change: impl FnOnce(&mut Fire)) -> Shot {
        let mut fire = self.aim();
        change(&mut fire);
        self.netcode.fire(&fire).unwrap()
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.tick += 1;
            self.now += if self.paused { 0.0 } else { TICK };
            self.serve();
            self.draw();
        }
    }

    pub fn hits(&self) -> Vec<Hit> {
        hits(&self.events)
    }

    pub fn accepted(&self) -> Vec<Shot> {
        self.verdicts.iter().filter(|verdict| verdict.refusal.is_none()).map(|verdict| verdict.shot).collect()
    }

    pub fn refusals(&self) -> Vec<Reason> {
        self.verdicts.iter().filter_map(|verdict| verdict.refusal).collect()
    }

    fn serve(&mut self) {
        let (is_reliable, is_open) = (self.route == Route::Unlinked, self.uplink == Uplink::Open);
        let loses = self.uplink == Uplink::Losing && !is_reliable;
        self.up.retain(|packet| !(loses && packet.player == ANN && packet.due <= self.tick));
        let mut waits = false;
        self.up.retain(|packet| {
            waits = (waits && is_reliable) || packet.due > self.tick || (packet.player == ANN && !is_open);
            if !waits {
                self.netcode.server_receives(packet.player, &packet.bytes);
            }
            waits
        });
        let poses = (!self.paused).then(|| self.setup.record.at(self.now));
        let (verdicts, events) = self.netcode.step(self.now, poses.as_deref(), &mut self.setup.level, &mut self.rules);
        self.verdicts.extend(verdicts);
        self.events.extend(events);
        self.reported_at.resize(self.events.len(), self.now);
        let due = self.tick + DELAY;
        self.down.extend(self.netcode.server_sends().into_iter().map(|(player, bytes)| Packet { due, player, bytes }));
    }

    fn draw(&mut self) {
        while let Some(packet) = self.down.pop_front_if(|packet| packet.due <= self.tick) {
            self.netcode.player_receives(packet.player, &packet.bytes);
        }
        let Setup { record, level, screen, her_level, view_lag, .. } = &mut self.setup;
        let (her_time, his_time) = (self.now - *view_lag, self.now - VIEW_LAG);
        let her_poses = screen.as_ref().unwrap_or(record).at(her_time);
        let hers = self.netcode.draw(ANN, &Frame::new(her_time, &her_poses), her_level.as_mut().unwrap_or(level));
        let his = self.netcode.draw(CAT, &Frame::new(his_time, &record.at(his_time)), level);
        self.shooter_saw.extend(hers.effects);
        self.watcher_saw.extend(his.effects);
        self.watcher_drew_to = his.tracers.iter().fold(self.watcher_drew_to, |x, tracer| x.max(tracer.head[0].into()));
        for (player, messages) in [(ANN, hers.messages), (CAT, his.messages)] {
            let due = self.tick + DELAY + self.random.u32(..=self.jitter);
            self.up.extend(messages.into_iter().map(|bytes| Packet { due, player, bytes }));
        }
    }
}
