//! A match with abilities, the game's changes, its rules' decisions and its shooters' commands.

use tracerline::playback::Digest;
use tracerline::*;

use crate::meddler::{ABILITIES, Meddler, assert_taken_or_refused, count_changes, props};
use crate::support::*;

const PLAYERS: u32 = 3;
const BODY: [Hitbox; 1] = [Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.8)];

/// At the height 0.
struct Floor;

impl Level for Floor {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        for (ray, hit) in rays.iter().zip(hits) {
            let distance = -ray.origin[1] / ray.direction[1];
            let meets = ray.direction[1] < 0.0 && (0.0..=ray.length).contains(&distance);
            *hit = meets.then(|| RayHit::new(distance, [0.0, 1.0, 0.0], Material::DEFAULT, 0));
        }
    }
}

fn poses(time: f64) -> Vec<Target<'static>> {
    let player = |id| {
        let (sine, cosine) = (2.1 * f64::from(id) + 0.2 * time).sin_cos();
        Target::new(ActorId(id), [7.0 * cosine, 1.5, 7.0 * sine], &BODY)
    };
    (0..PLAYERS).map(player).chain(props(time)).collect()
}

/// Gives the server's events.
fn play_abilities(seed: u64, recorder: &Recorder) -> Vec<Event> {
    let weapons = Weapons::from_toml(ABILITIES).unwrap();
    let all = Vec::from_iter(weapons.iter().map(|(id, _)| id));
    let mut level = Floor;
    let mut settings = ServerSettings::default();
    settings.resolver.claims = (seed % 2 == 1).then(ClaimSettings::default);
    let mut server = Server::new(weapons.clone(), settings).unwrap();
    server.set_recorder(recorder).unwrap();
    let mut players = Vec::from_iter((0..PLAYERS).map(ActorId).map(|id| {
        server.join(id).and_then(|()| server.give(id, &all)).unwrap();
        let mut client = Client::new(weapons.clone(), ClientSettings::default()).unwrap();
        client.set_recorder(recorder);
        (id, client, Vec::new())
    }));
    let (mut meddler, mut events) = (Meddler::new(seed, &weapons, PLAYERS), Vec::new());
    for tick in 0..300 {
        let (now, view_time) = (tick as f64 / 30.0, tick as f64 / 30.0 - 0.1);
        server.record(now, &poses(now)).and_then(|()| server.step_with(now, &mut level, &mut meddler)).unwrap();
        events.extend_from_slice(server.events());
        if let Some((shot, pellet, time, change)) = meddler.order(server.projectiles_at(now).unwrap(), now) {
            server.change(shot, pellet, time, change).unwrap();
        }
        if tick == 200 {
            server.died(ActorId(0), now).unwrap();
        }
        server.send(|to, packet| players[to.0 as usize].1.receive(packet).unwrap());
        let drawn = poses(view_time);
        for (id, client, fired) in &mut players {
            let seat = id.0 as usize;
            let (from, to) = (drawn[seat].eye, drawn[(seat + 1 + tick % 3) % 4].eye);
            let direction = [to[0] - from[0], 0.8, to[2] - from[2]];
            let mut fire = Fire::new(all[(tick / 20 + seat) % all.len()], view_time, from, direction);
            meddler.aim(&mut fire);
            fired.extend(client.trigger((5..230).contains(&tick), &fire).unwrap().iter().map(Shot::id));
            match meddler.command(fired) {
                Some((shot, Some(point))) => assert_taken_or_refused(client.steer(shot, point)),
                Some((shot, None)) => assert_taken_or_refused(client.detonate(shot, view_time)),
                None => {}
            }
            client.trace(view_time, &mut level).and_then(|()| client.update(&Frame::new(view_time, &drawn))).unwrap();
            client.send(|packet| server.receive(*id, packet).unwrap());
        }
    }
    events
}

#[test]
fn changes_are_replayed_to_the_bit_and_reported() {
    let mut counts = [0; 7];
    for seed in 0..4 {
        let (mut events, mut digest) = (Vec::new(), Digest::default());
        let bytes = recorded(|recorder| events = play_abilities(seed, recorder));
        events.iter().for_each(|event| digest.add(event));
        count_changes(&events, &mut counts);

        let replay = replay(&bytes).unwrap();
        assert_eq!((replay.differences, replay.warnings), (vec![], vec![]), "seed {seed}");
        assert_eq!([replay.digest, replay.recorded_digest], [digest.hex(), digest.hex()], "seed {seed}");
        assert_flights_replay(&bytes, &format!("seed {seed}"));

        let report = report(&bytes).unwrap();
        let hits = events.iter().filter(|event| matches!(event, Event::Hit(_))).count() as u64;
        assert_eq!((report.figures.digest, report.figures.hits, report.warnings), (digest.hex(), hits, vec![]));
    }
    assert!(counts.iter().all(|&count| count > 0), "{counts:?}");
}
