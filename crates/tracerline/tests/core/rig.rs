//! A server and its clients on a link with a fixed delay, and short ways to fly one shot.

use std::collections::VecDeque;

use glam::DVec3;
use tracerline::*;

use crate::mock_level::Blocks;

pub const BALL: [Hitbox; 1] = [Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.5)];
pub const EAST: [f64; 3] = [1.0, 0.0, 0.0];
pub const ANN: ActorId = ActorId(0);
pub const BOB: ActorId = ActorId(1);
pub const CAT: ActorId = ActorId(2);
/// The first weapon of a table.
pub const GUN: WeaponId = WeaponId(0);
pub const RIFLE: &str = "speed = 900\ndamage = 25";

/// A table whose first weapon has these keys.
pub fn gun(keys: &str) -> Weapons {
    Weapons::from_toml(format!("[weapon.gun]\n{keys}")).unwrap()
}

pub fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    DVec3::from(a).distance(b.into())
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}

pub fn shot(weapons: &Weapons, shooter: ActorId, fire: &Fire) -> Shot {
    Shooter::new(shooter).fire(weapons, fire).unwrap().unwrap()
}

pub fn hits(events: &[Event]) -> Vec<Hit> {
    events.iter().filter_map(|event| if let Event::Hit(hit) = event { Some(*hit) } else { None }).collect()
}

pub fn strikes(events: &[Event]) -> Vec<Strike> {
    events.iter().filter_map(|event| if let Event::Strike(strike) = event { Some(*strike) } else { None }).collect()
}

/// Every event of one shot by `ANN`, among the given poses at `rate` records a second.
pub fn fly<'a>(
    weapons: &Weapons,
    fire: &Fire,
    level: &mut dyn Level,
    rate: f64,
    poses: impl Fn(f64) -> Vec<Target<'a>>,
) -> Vec<Event> {
    let mut resolver = Resolver::new(weapons.clone(), ResolverSettings::default()).unwrap();
    resolver.record(0.0, &poses(0.0)).unwrap();
    resolver.fire(&shot(weapons, ANN, fire), &Terms::default()).unwrap();
    let (mut events, mut tick) = (Vec::new(), 0.0);
    while resolver.in_flight() > 0 {
        tick += 1.0;
        resolver.record(tick / rate, &poses(tick / rate)).unwrap();
        resolver.step(level);
        events.extend_from_slice(resolver.events());
    }
    events
}

/// A client, its packets on the way, and all that it has shown.
pub struct Player {
    pub id: ActorId,
    pub client: Client,
    pub effects: Vec<Effect>,
    pub hears: bool,
    pub is_heard: bool,
    up: VecDeque<(u32, Vec<u8>)>,
    down: VecDeque<(u32, Vec<u8>)>,
}

/// `ANN` stands at the origin, `BOB` 20 m east of her and `CAT` 50 m south.
pub struct Rig {
    pub server: Server,
    pub players: Vec<Player>,
    pub poses: Vec<Target<'static>>,
    pub level: Blocks,
    pub events: Vec<Event>,
    /// Ticks that a packet takes.
    pub delay: u32,
    /// Game seconds in a tick.
    pub pace: f64,
    pub now: f64,
    /// Every packet so far: its client, whether that sent it, and its bytes.
    pub packets: Vec<(ActorId, bool, Vec<u8>)>,
    tick: u32,
}

impl Rig {
    pub fn new(keys: &str) -> Self {
        Self::with(gun(keys), ServerSettings::default())
    }

    /// Everyone has been connected for a second.
    pub fn with(weapons: Weapons, settings: ServerSettings) -> Self {
        let places = [(ANN, [0.0; 3]), (BOB, [20.0, 0.0, 0.0]), (CAT, [0.0, 0.0, 50.0])];
        let mut rig = Self {
            server: Server::new(weapons.clone(), settings).unwrap(),
            players: Vec::new(),
            poses: places.map(|(id, at)| Target::new(id, at, &BALL)).into(),
            level: Blocks::default(),
            events: Vec::new(),
            delay: 3,
            pace: 1.0 / 60.0,
            now: 0.0,
            packets: Vec::new(),
            tick: 0,
        };
        places.iter().for_each(|&(id, _)| rig.join(id, weapons.clone()));
        rig.run(60);
        rig
    }

    /// Takes the place of an earlier client with this id.
    pub fn join(&mut self, id: ActorId, weapons: Weapons) {
        if self.server.client_counts(id).is_some() {
            self.server.leave(id).unwrap();
        }
        self.server.join(id).unwrap();
        self.server.give(id, &[GUN]).unwrap();
        let client = Client::new(weapons, ClientSettings::default()).unwrap();
        self.players.retain(|player| player.id != id);
        let (up, down) = Default::default();
        self.players.push(Player { id, client, effects: Vec::new(), hears: true, is_heard: true, up, down });
    }

    pub fn player(&mut self, id: ActorId) -> &mut Player {
        self.players.iter_mut().find(|player| player.id == id).unwrap()
    }

    pub fn view_time(&self) -> f64 {
        self.now - 0.15
    }

    /// `ANN`'s honest aim at `BOB`.
    pub fn aim(&self) -> Fire {
        Fire::new(GUN, self.view_time(), [0.0; 3], EAST)
    }

    pub fn fire(&mut self, change: impl FnOnce(&mut Fire)) -> Shot {
        let mut fire = self.aim();
        change(&mut fire);
        self.player(ANN).client.fire(&fire).unwrap().unwrap()
    }

    pub fn run(&mut self, ticks: u32) {
        self.run_with(ticks, &mut |_: &mut Request| {});
    }

    pub fn run_with(&mut self, ticks: u32, rules: &mut impl Rules) {
        for _ in 0..ticks {
            (self.tick, self.now) = (self.tick + 1, self.now + self.pace);
            self.serve(rules);
            self.draw();
        }
    }

    pub fn refusals(&self) -> Vec<Reason> {
        let reason = |event: &Event| if let Event::Refused { reason, .. } = event { Some(*reason) } else { None };
        self.events.iter().filter_map(reason).collect()
    }

    pub fn accepted(&self) -> Vec<Shot> {
        let shot = |event: &Event| if let Event::Shot { shot, .. } = event { Some(*shot) } else { None };
        self.events.iter().filter_map(shot).collect()
    }

    pub fn seen(&mut self, viewer: ActorId, is: impl Fn(&Effect) -> bool) -> usize {
        self.player(viewer).effects.iter().filter(|effect| is(effect)).count()
    }

    fn serve(&mut self, rules: &mut impl Rules) {
        for player in &mut self.players {
            while let Some((_, packet)) = player.up.pop_front_if(|(due, _)| *due <= self.tick) {
                if self.server.client_counts(player.id).is_some() {
                    self.server.receive(player.id, &packet).unwrap();
                }
            }
        }
        if self.pace > 0.0 {
            self.server.record(self.now, &self.poses).unwrap();
        }
        self.server.step_with(self.now, &mut self.level, rules).unwrap();
        self.events.extend_from_slice(self.server.events());
        self.server.send(|to, packet| {
            self.packets.push((to, false, packet.to_vec()));
            if let Some(player) = self.players.iter_mut().find(|player| player.id == to && player.hears) {
                player.down.push_back((self.tick + self.delay, packet.to_vec()));
            }
        });
    }

    fn draw(&mut self) {
        let view_time = self.view_time();
        for player in &mut self.players {
            while let Some((_, packet)) = player.down.pop_front_if(|(due, _)| *due <= self.tick) {
                player.client.receive(&packet).unwrap();
            }
            player.client.trace(view_time, &mut self.level).unwrap();
            player.client.update(&Frame::new(view_time, &self.poses)).unwrap();
            player.effects.extend_from_slice(player.client.effects());
            player.client.send(|packet| {
                self.packets.push((player.id, true, packet.to_vec()));
                player.up.extend(player.is_heard.then(|| (self.tick + self.delay, packet.to_vec())));
            });
        }
    }
}

pub fn is_muzzle(effect: &Effect) -> bool {
    matches!(effect, Effect::Muzzle { .. })
}

pub fn is_impact(effect: &Effect) -> bool {
    matches!(effect, Effect::Impact(_))
}

pub fn is_confirm(effect: &Effect) -> bool {
    matches!(effect, Effect::Confirm { .. })
}
