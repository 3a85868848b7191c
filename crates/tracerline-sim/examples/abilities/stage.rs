//! A server, a shooter and a watcher, at 150 ms and 5 % loss.

use std::sync::LazyLock;

use tracerline::*;
use tracerline_level::{Mesh, TriangleLevel};
use tracerline_sim::{LinkQuality, Pipe};

use crate::screen::Screen;

pub const TICK: f64 = 1.0 / 60.0;
/// A screen is so many ticks behind the server: half the ping, and 0.1 s to interpolate.
const VIEW_LAG: i32 = 11;

/// She shoots, he watches, and Bob is the server's.
pub const ANN: ActorId = ActorId(1);
pub const WES: ActorId = ActorId(2);
pub const BOB: ActorId = ActorId(3);
pub const RED: Team = Team(0);
pub const BLUE: Team = Team(1);
/// The height of every eye above the floor. Ann's is over the origin.
pub const EYE: f64 = 1.5;
pub const EAST: [f64; 3] = [1.0, 0.0, 0.0];
const BODY: [Hitbox; 1] = [Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.5)];

static WEAPONS: LazyLock<Weapons> =
    LazyLock::new(|| Weapons::from_toml(include_str!("weapons.toml")).expect("the example's weapons"));

pub fn weapon(name: &str) -> WeaponId {
    WEAPONS.id(name).expect("one of the example's weapons")
}

pub fn enemy(id: ActorId, x: f64, z: f64) -> Target<'static> {
    let mut enemy = Target::new(id, [x, EYE, z], &BODY);
    enemy.team = Some(BLUE);
    enemy
}

pub fn ally(id: ActorId, x: f64, z: f64) -> Target<'static> {
    let mut ally = enemy(id, x, z);
    ally.team = Some(RED);
    ally
}

/// The poses at each time. Unless it has them, Ann stands at the origin and Wes 30 m south.
type Scene = Box<dyn Fn(f64) -> Vec<Target<'static>>>;

pub struct Player {
    pub client: Client,
    pub screen: Screen,
    up: Pipe<Vec<u8>>,
    down: Pipe<Vec<u8>>,
}

impl Player {
    fn join(server: &mut Server, id: ActorId, seed: u64) -> Result<Self, Error> {
        server.join(id)?;
        server.give(id, &Vec::from_iter(WEAPONS.iter().map(|(id, _)| id)))?;
        let mut settings = ClientSettings::default();
        (settings.pool.capacity, settings.pool.max_pellets, settings.kill_cam) = (64, 256, 5.0);
        let mut link = LinkQuality::default();
        (link.ping, link.loss) = (0.15, 0.05);
        let client = Client::new(WEAPONS.clone(), settings)?;
        Ok(Self { client, screen: Screen::default(), up: Pipe::new(link, seed), down: Pipe::new(link, !seed) })
    }
}

pub struct Stage {
    pub server: Server,
    pub ann: Player,
    pub wes: Player,
    /// A floor, and a wall 60 m east.
    pub level: TriangleLevel,
    pub events: Vec<Event>,
    scene: Scene,
    tick: i32,
}

impl Stage {
    /// Both players have been connected for a second, and their next frame is at the view time 0.
    pub fn new(seed: u64, scene: impl Fn(f64) -> Vec<Target<'static>> + 'static) -> Result<Self, Error> {
        let mut mesh = Mesh::new();
        for (min, max) in [([-99.0, -1.0, -99.0], [99.0, 0.0, 99.0]), ([60.0, 0.0, -99.0], [61.0, 20.0, 99.0])] {
            mesh.add_box("stone", Bounds { min, max }).expect("a sound box");
        }
        let mut settings = ServerSettings::default();
        (settings.resolver.max_pellets, settings.link.max_clients) = (256, 2);
        let mut server = Server::new(WEAPONS.clone(), settings)?;
        let mut stage = Self {
            ann: Player::join(&mut server, ANN, 2 * seed)?,
            wes: Player::join(&mut server, WES, 2 * seed + 1)?,
            server,
            level: TriangleLevel::new(&mesh),
            events: Vec::new(),
            scene: Box::new(scene),
            tick: -60,
        };
        stage.run_to(0.0)?;
        Ok(stage)
    }

    /// The time of the server's last step.
    pub fn now(&self) -> f64 {
        f64::from(self.tick) * TICK
    }

    /// That of the next frame.
    pub fn view_time(&self) -> f64 {
        f64::from(self.tick - VIEW_LAG) * TICK
    }

    /// Ann's aim in the next frame.
    pub fn aim(&self, name: &str, direction: [f64; 3]) -> Fire {
        Fire::new(weapon(name), self.view_time(), [0.0, EYE, 0.0], direction)
    }

    pub fn fire(&mut self, name: &str, direction: [f64; 3]) -> Result<ShotId, Error> {
        let fire = self.aim(name, direction);
        Ok(self.ann.client.fire(&fire)?.expect("a weapon that is ready").id())
    }

    pub fn poses(&self, time: f64) -> Vec<Target<'static>> {
        let mut poses = (self.scene)(time);
        for player in [ally(ANN, 0.0, 0.0), enemy(WES, 0.0, 30.0)] {
            if poses.iter().all(|pose| pose.id != player.id) {
                poses.push(player);
            }
        }
        poses
    }

    pub fn run_to(&mut self, view_time: f64) -> Result<(), Error> {
        self.play_to(view_time, |_| Ok(()))
    }

    /// Calls `game` between each step and the next frame.
    pub fn play_to(
        &mut self,
        view_time: f64,
        mut game: impl FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        while self.is_before(view_time) {
            game(self)?;
            self.draw()?;
            self.serve(&mut |_: &mut Request| {})?;
        }
        Ok(())
    }

    pub fn rule_to(&mut self, view_time: f64, rules: &mut impl Rules) -> Result<(), Error> {
        while self.is_before(view_time) {
            self.draw()?;
            self.serve(rules)?;
        }
        Ok(())
    }

    fn is_before(&self, view_time: f64) -> bool {
        self.view_time() < view_time - 0.5 * TICK
    }

    fn draw(&mut self) -> Result<(), Error> {
        let (now, view_time) = (self.now(), self.view_time());
        let poses = self.poses(view_time);
        for Player { client, screen, up, down } in [&mut self.ann, &mut self.wes] {
            while let Some(packet) = down.receive(now) {
                client.receive(&packet)?;
            }
            client.trace(view_time, &mut self.level)?;
            client.update(&Frame::new(view_time, &poses))?;
            screen.note(view_time, client.tracers(), client.effects());
            client.send(|packet| up.send(now, packet.to_vec()));
        }
        Ok(())
    }

    fn serve(&mut self, rules: &mut impl Rules) -> Result<(), Error> {
        self.tick += 1;
        let now = self.now();
        for (id, player) in [(ANN, &mut self.ann), (WES, &mut self.wes)] {
            while let Some(packet) = player.up.receive(now) {
                self.server.receive(id, &packet)?;
            }
        }
        self.server.record(now, &self.poses(now))?;
        self.server.step_with(now, &mut self.level, rules)?;
        self.events.extend_from_slice(self.server.events());
        self.server.send(|to, packet| {
            let player = if to == ANN { &mut self.ann } else { &mut self.wes };
            player.down.send(now, packet.to_vec());
        });
        Ok(())
    }
}
