//! A match with claims whose results are plain. Ann fires along +X from the origin, and her screen may misplace Bob.

use tracerline::*;

use crate::support::recorded;

pub const ANN: ActorId = ActorId(1);
pub const BOB: ActorId = ActorId(2);
const CY: ActorId = ActorId(3);
pub const RAIL: WeaponId = WeaponId(0);
pub const RIFLE: WeaponId = WeaponId(1);
pub const SHOTGUN: WeaponId = WeaponId(2);
/// A new round begins after so many ticks.
const ROUND: u32 = 60;

/// One shot. Bob's head has a radius of 12 cm, and is 20 m away.
#[derive(Clone, Copy)]
pub struct Round {
    pub weapon: WeaponId,
    /// How far Bob is beside the line of fire, on the server and on Ann's screen.
    pub recorded: f64,
    pub drawn: f64,
    /// What the game's rules give the shot.
    pub tolerance: Option<Tolerance>,
    /// Cy stands in the line of fire, behind Bob.
    pub backstop: bool,
}

pub fn round(weapon: WeaponId, recorded: f64, drawn: f64) -> Round {
    Round { weapon, recorded, drawn, tolerance: Some(Tolerance::new(0.2, 0.1)), backstop: false }
}

pub struct Duel {
    pub rounds: Vec<Round>,
    pub records_screen: bool,
    /// Ann leaves and joins again before each round.
    pub rejoins: bool,
    /// None of her packets arrives from this tick on.
    pub silent_from: u32,
    pub ticks: u32,
}

impl Duel {
    pub fn of(rounds: &[Round]) -> Self {
        let ticks = ROUND * rounds.len() as u32 + 10;
        Self { rounds: rounds.into(), records_screen: true, rejoins: false, silent_from: u32::MAX, ticks }
    }

    pub fn record(&self) -> Vec<u8> {
        recorded(|recorder| self.play(recorder))
    }

    fn play(&self, recorder: &Recorder) {
        let mut weapons = Weapons::new();
        let mut shotgun = Weapon::new("shotgun", Speed::Finite(400.0), 5.0);
        shotgun.pellets = 4;
        for mut weapon in
            [Weapon::new("rail", Speed::Instant, 90.0), Weapon::new("rifle", Speed::Finite(100.0), 20.0), shotgun]
        {
            (weapon.range, weapon.gravity_scale) = (40.0, 0.0);
            weapons.add(weapon).unwrap();
        }
        let mut settings = ServerSettings::default();
        settings.resolver.claims = Some(ClaimSettings::default());
        let mut server = Server::new(weapons.clone(), settings).unwrap();
        server.set_recorder(recorder).unwrap();
        recorder.add_name("head");
        for (actor, name) in [(ANN, "Ann"), (BOB, "Bob"), (CY, "Cy")] {
            recorder.name_actor(actor, name);
        }
        let mut client = self.join(&mut server, recorder);
        let head = [Hitbox::sphere(Zone::named("head"), [0.0; 3], 0.12)];
        for tick in 0..self.ticks {
            let now = f64::from(tick) / 60.0;
            let index = ((tick / ROUND) as usize).min(self.rounds.len() - 1);
            let (round, tick_of_round) = (self.rounds[index], tick - ROUND * index as u32);
            if self.rejoins && index > 0 && tick_of_round == 0 {
                server.leave(ANN).unwrap();
                client = self.join(&mut server, recorder);
            }
            let poses = |beside: f64| {
                let cy = if round.backstop { 0.0 } else { 30.0 };
                [(ANN, [0.0; 3]), (BOB, [20.0, 0.0, beside]), (CY, [25.0, 0.0, cy])]
                    .map(|(id, at)| Target::new(id, at, &head))
            };
            server.record(now, &poses(round.recorded)).unwrap();
            let mut rules = |request: &mut Request| request.terms.claims = round.tolerance;
            server.step_with(now, &mut NoLevel, &mut rules).unwrap();
            server.send(|_, packet| client.receive(packet).unwrap());

            let view_time = now - 0.05;
            client
                .trigger(tick_of_round == 20, &Fire::new(round.weapon, view_time, [0.0; 3], [1.0, 0.0, 0.0]))
                .unwrap();
            client.trace(view_time, &mut NoLevel).unwrap();
            client.update(&Frame::new(view_time, &poses(round.drawn))).unwrap();
            client.send(|packet| {
                if tick < self.silent_from {
                    server.receive(ANN, packet).unwrap();
                }
            });
        }
    }

    fn join(&self, server: &mut Server, recorder: &Recorder) -> Client {
        server.join(ANN).unwrap();
        server.give(ANN, &[RAIL, RIFLE, SHOTGUN]).unwrap();
        let mut client = Client::new(server.weapons().clone(), ClientSettings::default()).unwrap();
        if self.records_screen {
            client.set_recorder(recorder);
        }
        client
    }
}
