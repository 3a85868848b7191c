//! A shooter whose view time comes from a `ViewClock`, behind a downlink that stalls.

use fastrand::Rng;
use tracerline::*;

use crate::rig::*;

const FRAME: f64 = 1.0 / 60.0;
const STALL_FROM: f64 = 2.0;

/// What becomes of the packets that are due during a stall.
#[derive(Clone, Copy, Debug)]
enum Backlog {
    Lost,
    AllAtOnce,
    /// They come at twice their usual rate, with the later ones queued behind them.
    Drained,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    ping: f64,
    jitter: f64,
    stall: f64,
    backlog: Backlog,
}

impl Link {
    fn trip(&self, random: &mut Rng) -> f64 {
        0.5 * self.ping + self.jitter * random.f64()
    }

    /// When a packet of the server's comes, that would have come at `due`.
    fn arrival(&self, due: f64) -> Option<f64> {
        if !(STALL_FROM..self.recovered()).contains(&due) {
            return Some(due);
        }
        match self.backlog {
            Backlog::Lost => None,
            Backlog::AllAtOnce => Some(self.recovered()),
            Backlog::Drained => Some(0.5 * (due + self.recovered())),
        }
    }

    /// From this time on packets come as they did before the stall.
    fn recovered(&self) -> f64 {
        STALL_FROM + self.stall * if matches!(self.backlog, Backlog::Drained) { 2.0 } else { 1.0 }
    }
}

/// Of the shots that were fired once packets came on time again.
#[derive(Debug, Default, PartialEq)]
struct Tally {
    fired: usize,
    hits: usize,
    clamped: usize,
    retracted: usize,
}

/// `BOB` runs across `ANN`'s view.
fn poses(time: f64) -> [Target<'static>; 2] {
    [Target::new(ANN, [0.0; 3], &BALL), Target::new(BOB, [20.0, 0.0, 8.0 * time - 25.0], &BALL)]
}

/// `ANN` holds her trigger, and aims at `BOB` as she sees him.
fn play(link: Link, seed: u64) -> Tally {
    let weapons = gun("speed = 'instant'\ndamage = 1\nrate = 1800");
    let mut server = Server::new(weapons.clone(), ServerSettings::default()).unwrap();
    server.join(ANN).and_then(|()| server.give(ANN, &[GUN])).unwrap();
    let mut client = Client::new(weapons, ClientSettings::default()).unwrap();
    let mut clock = ViewClock::new(0.1).unwrap();
    let mut random = Rng::with_seed(seed);
    let mut up: Vec<(f64, Vec<u8>)> = Vec::new();
    let mut down: Vec<(f64, Vec<u8>)> = Vec::new();
    let mut has_recovered = false;
    let mut counted = Vec::new();
    let mut tally = Tally::default();

    let cease_fire = link.recovered() + 1.5;
    for tick in 0..((cease_fire + 1.0) / FRAME) as u32 {
        let now = f64::from(tick) * FRAME;
        for (_, packet) in up.extract_if(.., |(due, _)| *due <= now) {
            server.receive(ANN, &packet).unwrap();
        }
        server.record(now, &poses(now)).and_then(|()| server.step(now, &mut NoLevel)).unwrap();
        tally.hits += hits(server.events()).iter().filter(|hit| counted.contains(&hit.source.shot)).count();
        for event in server.events() {
            if let Event::Shot { shot, clamped: true, .. } = event {
                tally.clamped += usize::from(counted.contains(&shot.id()));
            }
        }
        if tick % 2 == 0 {
            server.send(|_, packet| {
                if let Some(arrival) = link.arrival(now + link.trip(&mut random)) {
                    down.push((arrival, packet.to_vec()));
                }
            });
        }

        for (arrival, packet) in down.extract_if(.., |(due, _)| *due <= now) {
            client.receive(&packet).unwrap();
            clock.observe(now, client.server_time().unwrap()).unwrap();
            has_recovered |= arrival >= link.recovered();
        }
        let Some(view) = clock.advance(now).unwrap() else { continue };
        if view.jumped {
            client.jump_to(view.time).unwrap();
        }
        let drawn = poses(view.time);
        let aim = Fire::new(GUN, view.time, [0.0; 3], drawn[1].position);
        let shots = client.trigger((1.0..cease_fire).contains(&now), &aim).unwrap();
        if has_recovered {
            counted.extend(shots.iter().map(Shot::id));
        }
        client.trace(view.time, &mut NoLevel).and_then(|()| client.update(&Frame::new(view.time, &drawn))).unwrap();
        for effect in client.effects() {
            if let Effect::Retract { source, .. } = effect {
                tally.retracted += usize::from(counted.contains(&source.shot));
            }
        }
        client.send(|packet| up.push((now + link.trip(&mut random), packet.to_vec())));
    }
    Tally { fired: counted.len(), ..tally }
}

#[test]
fn no_stall_of_up_to_a_second_costs_a_hit_after_it_has_ended() {
    let mut failures = Vec::new();
    for backlog in [Backlog::Lost, Backlog::AllAtOnce, Backlog::Drained] {
        for (ping, jitter) in [(0.02, 0.0), (0.05, 0.06), (0.15, 0.03), (0.25, 0.03), (0.3, 0.0)] {
            for twentieths in 0..=20 {
                let link = Link { ping, jitter, stall: twentieths as f64 / 20.0, backlog };
                let tally = play(link, twentieths);
                if tally.fired < 35 || tally != (Tally { fired: tally.fired, hits: tally.fired, ..Tally::default() }) {
                    failures.push(format!("{link:?}: {tally:?}"));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}
