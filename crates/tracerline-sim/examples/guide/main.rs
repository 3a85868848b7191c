//! Plays the code of docs/guide.md: Ann shoots at Bob, who strafes, over a link with 150 ms of ping and 2 % loss.

mod game;

use std::collections::BTreeMap;

use glam::DVec3;
use tracerline::{ActorId, Client, ClientSettings};
use tracerline_sim::{LinkQuality, Pipe};

use game::{GameClient, GameServer, Input, Player, Snapshots};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const ANN: ActorId = ActorId(1);
const BOB: ActorId = ActorId(2);
const TICK: f64 = 1.0 / 60.0;

#[derive(Clone)]
enum Message {
    Snapshot(f64, Vec<Player>),
    Packet(Vec<u8>),
}

/// The server, Ann's machine, and the network between them.
struct Stage {
    server: GameServer,
    ann: GameClient,
    up: Pipe<Vec<u8>>,
    down: Pipe<Message>,
    /// Ann's own clock, and the server's.
    local_time: f64,
    server_time: f64,
    /// Her screen draws Bob this far from where the server had him.
    drawing_error: DVec3,
    /// How often her screen has played each effect.
    played: BTreeMap<&'static str, u32>,
}

impl Stage {
    fn new(screens_are_exact: bool, drawing_error: DVec3) -> Result<Self> {
        let weapons = game::weapons()?;
        let weapon = weapons.id("rifle").ok_or("no rifle")?;
        let mut server = GameServer::new(weapons.clone(), screens_are_exact)?;
        server.connected(ANN, &[weapon])?;
        let client = Client::new(weapons, ClientSettings::default())?;
        let ann = GameClient { client, snapshots: Snapshots::new()?, weapon, view_time: None };
        let (up, down, played) = (pipe(1), pipe(2), BTreeMap::new());
        Ok(Self { server, ann, up, down, local_time: 0.0, server_time: 500.0, drawing_error, played })
    }

    /// Ann holds the trigger for a time, and aims `height` above the feet of the Bob that she sees.
    fn fire(&mut self, seconds: f64, height: f64) -> Result {
        self.played.clear();
        self.server.damage_taken.clear();
        for tick in 0..((seconds + 2.0) / TICK) as u32 {
            (self.local_time, self.server_time) = (self.local_time + TICK, self.server_time + TICK);
            self.server_tick()?;
            self.anns_frame((1.0..1.0 + seconds).contains(&(f64::from(tick) * TICK)), height)?;
        }
        Ok(())
    }

    fn server_tick(&mut self) -> Result {
        while let Some(packet) = self.up.receive(self.local_time) {
            self.server.server.receive(ANN, &packet)?;
        }
        let player = |id: ActorId, feet: DVec3| Player { id, feet, life: 0 };
        let mut players = vec![player(ANN, DVec3::ZERO), player(BOB, bob_at(self.server_time))];
        let send = |_, packet: &[u8]| self.down.send(self.local_time, Message::Packet(packet.into()));
        self.server.tick(self.server_time, &players, send)?;
        players[1].feet += self.drawing_error;
        self.down.send(self.local_time, Message::Snapshot(self.server_time, players));
        Ok(())
    }

    fn anns_frame(&mut self, trigger_down: bool, height: f64) -> Result {
        while let Some(message) = self.down.receive(self.local_time) {
            match message {
                Message::Snapshot(time, players) => self.ann.snapshots.receive(self.local_time, time, players)?,
                Message::Packet(packet) => self.ann.client.receive(&packet)?,
            }
        }
        // She leads him by the bullet's time of flight.
        let (eye, arrival) = (DVec3::Y * 1.65, self.ann.view_time.unwrap_or_default() + TICK + 20.0 / 900.0);
        let aim = bob_at(arrival) + self.drawing_error + DVec3::Y * height - eye;
        let input = Input { trigger_down, eye: eye.into(), aim: aim.into() };
        self.ann.frame(self.local_time, &input, |packet| self.up.send(self.local_time, packet.into()))?;
        game::show(&self.ann.client, |_, _| {}, |effect| *self.played.entry(effect).or_default() += 1);
        Ok(())
    }

    fn reconnect(&mut self) -> Result {
        (self.up, self.down) = (pipe(3), pipe(4));
        self.server.connected(ANN, &[self.ann.weapon])?;
        Ok(self.ann.reconnected()?)
    }

    /// Prints and checks Bob's damage and what Ann's screen played.
    #[track_caller]
    fn expect(&self, title: &str, damage: f64, played: &[(&str, u32)]) {
        let taken = self.server.damage_taken.get(&BOB).copied().unwrap_or_default();
        println!("{title}: Bob takes {taken}, and Ann's screen plays {:?}", self.played);
        assert_eq!((taken, &self.played), (damage, &played.iter().copied().collect()));
        assert_eq!(self.server.server.warnings().chain(self.ann.client.warnings()).count(), 0);
    }
}

fn bob_at(time: f64) -> DVec3 {
    DVec3::new(20.0, 0.0, 3.0 * (2.0 * time).sin())
}

fn pipe<T: Clone>(seed: u64) -> Pipe<T> {
    let mut link = LinkQuality::default();
    (link.ping, link.loss) = (0.15, 0.02);
    Pipe::new(link, seed)
}

fn main() -> Result {
    let five_hits = [("flash", 5), ("blood", 5), ("hit marker", 5)];
    let mut stage = Stage::new(true, DVec3::ZERO)?;
    stage.fire(0.45, 1.65)?;
    stage.expect("five headshots", 100.0, &five_hits);
    stage.fire(0.45, 3.0)?;
    stage.expect("five into the wall", 0.0, &[("flash", 5), ("dust", 5)]);

    stage.reconnect()?;
    stage.fire(2.15, 1.0)?;
    let refused = [("flash", 22), ("blood", 22), ("hit marker", 20), ("dry click", 2), ("remove the decal", 2)];
    stage.expect("22 shots with 20 rounds, after reconnecting", 200.0, &refused);

    (stage.server, stage.server_time) = (GameServer::new(game::weapons()?, true)?, 0.0);
    stage.reconnect()?;
    stage.fire(0.45, 1.0)?;
    stage.expect("after the server has restarted", 50.0, &five_hits);

    let mut stage = Stage::new(true, DVec3::Y * 0.2)?;
    stage.fire(0.45, 1.65)?;
    let lost = [("flash", 5), ("blood", 5), ("remove the decal", 5), ("dust", 5)];
    stage.expect("a head drawn 20 cm too high", 0.0, &lost);
    let mut stage = Stage::new(false, DVec3::Y * 0.2)?;
    stage.fire(0.45, 1.65)?;
    stage.expect("the same, with claims", 100.0, &five_hits);
    Ok(())
}

#[test]
fn the_guide_plays() {
    main().unwrap();
}
